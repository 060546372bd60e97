//! Tries sixteen sites empty and occupied, to close a node, to narrow it, or to pick its fork.

use arrayvec::ArrayVec;
use knights_board::Budget;

use super::{
    bound::Probes,
    candidates::{CANDIDATES, Candidates},
    fault::Fault,
    graph::{Site, SiteGraph},
    lanes::LANES,
    node::{Choice, Closed, Occupancy, TreeNode},
    relaxation::Relaxation,
    stages::{Stage, Stages},
};

/// After this many choices have been forced at a node, it pays to look ahead again before forking.
const STALE: usize = 8;

/// A node leaves a stage once the squares left in it need fewer knights than this. They lie on
/// the ramp, where a knight costs so little that the stage cannot tell good ones from bad.
const NEARLY_COVERED: f64 = 3.5;

/// It also leaves once its best fork raises the bound by less than this, in the geometric mean of
/// the two sides, each with a little added.
const SLIGHT_RISE: f64 = 0.012;

/// What to do with a node that is not closed.
pub(super) enum Advice {
    /// It has changed too much for the bounds in hand.
    LookAgain,
    /// Fork on the site of this lane and the next.
    Fork(usize),
    /// This stage has nothing more to say.
    MoveOn,
}

/// Weights that ruled something out, for a proof that another program checks.
pub(super) struct Justification {
    pub stage: usize,
    pub weights: Vec<(Site, i16)>,
    /// The choice that they rule out, if that was on trial.
    pub against: Option<Choice>,
}

pub(super) struct Lookahead {
    probes: Probes,
    relaxation: Relaxation,
    /// For each stage, since a site that matters in one may cost nothing in another.
    candidates: Vec<Candidates>,
    /// If present, collects the reason for each deduction. A fork adds one for each side, last.
    pub reasons: Option<Vec<Justification>>,
}

impl Lookahead {
    pub fn new(graph: &SiteGraph, stages: &Stages) -> Self {
        Self {
            probes: Probes::default(),
            relaxation: Relaxation::new(graph),
            candidates: stages
                .all()
                .iter()
                .map(|_| Candidates::new(graph))
                .collect(),
            reasons: None,
        }
    }

    /// Bounds the node. If `due` matters to the stage, that is the site to fork on.
    pub fn advise(
        &mut self,
        graph: &SiteGraph,
        stage: &Stage,
        node: &mut TreeNode,
        due: Option<Site>,
        budget: &Budget,
    ) -> Result<Advice, Closed> {
        let probes = &mut self.probes;
        probes.restrict_to(graph, stage, node);
        if probes.placed > stage.limit {
            return Err(Closed);
        }
        if probes.sites.is_empty() {
            return Ok(Advice::MoveOn);
        }
        if node.bound.is_none() {
            return self.start_stage(graph, stage, node, budget);
        }
        let due = due.filter(|site| probes.sites.contains(site));
        let picked = self.candidates[node.stage].pick(node, &probes.sites);
        let sites = due
            .into_iter()
            .chain(picked.filter(|&site| Some(site) != due));
        let both_ways = |site| [(site, false), (site, true)];
        let choices = sites.take(CANDIDATES).flat_map(both_ways);
        probes.choices.extend(choices);
        budget.spend(self.relaxation.solve(graph, node, probes));
        self.apply_trials(graph, stage, node, due.is_some())
    }

    /// The first bound of a stage, with no choices on trial.
    fn start_stage(
        &mut self,
        graph: &SiteGraph,
        stage: &Stage,
        node: &mut TreeNode,
        budget: &Budget,
    ) -> Result<Advice, Closed> {
        budget.spend(self.relaxation.solve(graph, node, &self.probes));
        self.explain(node, 0, None);
        if self.relaxation.bounds[0] > stage.limit {
            return Err(Closed);
        }
        self.relaxation
            .inherit(graph, &self.probes, 0, stage.limit, node);
        Ok(Advice::LookAgain)
    }

    /// The trial rule: a choice whose bound is past the limit is wrong, so its opposite is made.
    fn apply_trials(
        &mut self,
        graph: &SiteGraph,
        stage: &Stage,
        node: &mut TreeNode,
        first_is_due: bool,
    ) -> Result<Advice, Closed> {
        let (bounds, lanes) = (self.relaxation.bounds, self.probes.choices.len());
        let least = bounds[..lanes].iter().copied().fold(i32::MAX, i32::min);
        let (mut forced, mut forks) = (ArrayVec::<_, LANES>::new(), ArrayVec::<_, LANES>::new());
        for lane in (0..lanes).step_by(2) {
            let (site, pair) = (self.probes.choices[lane].0, [lane, lane + 1]);
            let rises = pair.map(|lane| bounds[lane] - least);
            let merit = self.candidates[node.stage].learn(node, site, rises);
            match pair.map(|lane| bounds[lane] + Fault::Trial.margin() > stage.limit) {
                [true, true] => {
                    pair.iter().for_each(|&lane| self.explain_trial(node, lane));
                    return Err(Closed);
                }
                [true, false] => forced.push(lane + 1),
                [false, true] => forced.push(lane),
                [false, false] if lane == 0 && first_is_due => forks.push((f32::MAX, lane)),
                [false, false] => forks.push((merit, lane)),
            }
        }
        let knights = node.knights.len();
        for &lane in &forced {
            self.explain_trial(node, lane ^ 1);
            node.choose(graph, self.probes.choices[lane])?;
        }
        let best = forks.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));
        let is_fresh = node.knights.len() == knights && forced.len() < STALE;
        let is_free = |&lane: &usize| node.is(self.probes.choices[lane].0, Occupancy::Free);
        if let Some(lane) = best
            .map(|(_, lane)| lane)
            .filter(|lane| is_fresh && is_free(lane))
        {
            let knights = |cost: i32| f64::from(cost) / f64::from(graph.knight);
            let rise = |lane: usize| knights(bounds[lane] - least) + SLIGHT_RISE / 6.0;
            let is_spent = knights(least - self.probes.placed) < NEARLY_COVERED
                || rise(lane) * rise(lane + 1) < SLIGHT_RISE * SLIGHT_RISE;
            return Ok(match is_spent && !stage.is_whole {
                true => Advice::MoveOn,
                false => Advice::Fork(lane),
            });
        }
        // A lane's solution fits the node only if the node has made the lane's choice.
        let made = forced.into_iter().max_by_key(|&lane| bounds[lane]);
        let lane = made.expect("with nothing forced, every site is a fresh fork");
        if self
            .relaxation
            .inherit(graph, &self.probes, lane, stage.limit, node)
        {
            self.explain(node, lane, None);
        }
        Ok(Advice::LookAgain)
    }

    /// The site of `lane`, and the node with it occupied and with it empty.
    pub fn fork(
        &mut self,
        graph: &SiteGraph,
        stage: &Stage,
        node: TreeNode,
        lane: usize,
    ) -> (Site, [TreeNode; 2]) {
        let sides = [(node.clone(), lane + 1), (node, lane)].map(|(mut side, lane)| {
            side.choose(graph, self.probes.choices[lane])
                .expect("a free site has no occupied rival");
            self.relaxation
                .inherit(graph, &self.probes, lane, stage.limit, &mut side);
            self.explain(&side, lane, None);
            side
        });
        (self.probes.choices[lane].0, sides)
    }

    fn explain_trial(&mut self, node: &TreeNode, lane: usize) {
        self.explain(node, lane, Some(self.probes.choices[lane]));
    }

    fn explain(&mut self, node: &TreeNode, lane: usize, against: Option<Choice>) {
        if let Some(reasons) = &mut self.reasons {
            reasons.push(Justification {
                stage: node.stage,
                weights: self.relaxation.weights(&self.probes, lane),
                against,
            });
        }
    }
}
