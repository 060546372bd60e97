//! Tests the counts of boards that are too large to finish, by a random sample of their patterns.
//!
//! A pattern that is drawn with probability q gives its tours, divided by q, as an unbiased estimate
//! of the count. Its work gives one of the cost in the same way. The probabilities are fitted to
//! random tours, which only lowers the variance.

use std::{cmp::Ordering, collections::HashMap};

use knights_board::{Board, Budget, Move, Shape, Square};
use num_traits::ToPrimitive;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};

use super::{Counter, cut::Halves, prefix::Prefix};
use crate::{Cache, Question, build::Walker, estimate::Estimator};

/// What the next degree is taken to depend on: the depth, the last few degrees, the surplus of one
/// colour, and which symmetries are still to be decided.
type Context = (usize, Vec<u8>, i32, [Ordering; 2]);

/// How often each degree followed each context.
struct PatternModel {
    board: Board,
    cut: Halves,
    seen: HashMap<Context, [f64; 3]>,
}

impl PatternModel {
    /// Fits the closed tours that a random walk among the open ones passes.
    fn fit(board: Board, rng: &mut Xoshiro256PlusPlus) -> Self {
        let shape = Shape::full(board);
        let (mut walker, budget) = (Walker::new(&shape), Budget::unlimited());
        let tour = std::iter::repeat_with(|| walker.attempt(rng, &budget).cloned());
        let mut path = Vec::from_iter(tour.flatten().next().unwrap().squares());
        let (cut, seen) = (Halves::new(&Question::closed(shape), true), HashMap::new());
        let mut model = Self { board, cut, seen };
        for _ in 0..300_000 {
            for _ in 0..300 {
                let next = board.step(path[0], *Move::ALL.choose(rng).unwrap());
                if let Some(place) = path.iter().position(|&it| Some(it) == next) {
                    path[..place].reverse();
                }
                if rng.random_bool(0.25) {
                    path.reverse();
                }
            }
            if Move::between(path[0], path[path.len() - 1]).is_some() {
                model.learn(&path);
            }
        }
        model
    }

    fn learn(&mut self, cycle: &[Square]) {
        let mut place = vec![0; cycle.len()];
        for (at, &square) in cycle.iter().enumerate() {
            place[self.board.index(square)] = at;
        }
        let mut degrees = vec![0; cycle.len()];
        for step in &self.cut.halves[0].program.steps {
            for link in &step.links {
                if [1, cycle.len() - 1].contains(&place[step.vertex].abs_diff(place[link.vertex])) {
                    degrees[step.vertex] += 1;
                    degrees[link.vertex] += 1;
                }
            }
        }
        let mut prefixes = vec![Prefix::around(&self.cut, 0, 0)];
        for (depth, &vertex) in self.cut.shared.iter().enumerate() {
            prefixes.push(prefixes[depth].child(&self.cut, degrees[vertex]));
        }
        let copies = f64::from(prefixes.pop().unwrap().copies());
        for prefix in prefixes {
            let degree = usize::from(degrees[self.cut.shared[prefix.depth]]);
            self.seen.entry(self.context(prefix)).or_default()[degree] += copies;
        }
    }

    fn context(&self, prefix: Prefix) -> Context {
        let degree = |depth: usize| prefix.degrees.at(depth as u8);
        let sign = |depth: usize| 1 - 2 * self.board.square(self.cut.shared[depth]).colour() as i32;
        let surplus = (0..prefix.depth).map(|it| sign(it) * i32::from(degree(it)));
        let last = (prefix.depth.saturating_sub(3)..prefix.depth).map(degree);
        (prefix.depth, last.collect(), surplus.sum(), prefix.images)
    }

    /// A pattern, and the probability of drawing it. None is impossible.
    fn draw(&self, rng: &mut Xoshiro256PlusPlus) -> (Prefix, f64) {
        let (mut prefix, mut probability) = (Prefix::around(&self.cut, 0, 0), 1.0);
        while prefix.depth < self.cut.shared.len() {
            let seen = self.seen.get(&self.context(prefix));
            let weights = seen.unwrap_or(&[0.0; 3]).map(|times| times + 0.2);
            let &degree = [0, 1, 2].choose_weighted(rng, |&it| weights[it]).unwrap();
            probability *= weights[degree] / weights.iter().sum::<f64>();
            prefix = prefix.child(&self.cut, degree as u8);
        }
        (prefix, probability)
    }
}

/// The mean of `values`, and its standard error.
fn mean(values: &[f64]) -> (f64, f64) {
    let len = values.len() as f64;
    let mean = values.iter().sum::<f64>() / len;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, (squares / len / (len - 1.0)).sqrt())
}

/// Counts some `patterns` of an upright board, each in 4 GB, and compares them with the estimator.
fn sample(board: Board, patterns: usize) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let question = Question::closed(Shape::full(board));
    let (model, memory) = (PatternModel::fit(board, &mut rng), 4_000_000_000);
    let (counter, budget) = (Counter::new(&question).unwrap(), Budget::unlimited());
    let trunks = counter.trunks(memory, &budget, &Cache::default()).unwrap();
    let count = |_| {
        let ((pattern, probability), budget) = (model.draw(&mut rng), Budget::unlimited());
        let range = pattern.start..pattern.end();
        let counted = counter.count(&trunks, range.into(), memory, &budget);
        let (tours, work) = (counted.tours.to_f64().unwrap(), budget.spent() as f64);
        let ends = pattern.ends.count_ones();
        println!("{ends} ends: {tours:.3e} tours, {work:.2e} units, probability {probability:.2e}");
        assert_eq!(counted.halt, None);
        (tours / probability, work / probability)
    };
    let (tours, work): (Vec<_>, Vec<_>) = (0..patterns).map(count).unzip();
    let estimator = Estimator::new(&question).unwrap();
    let run = |_| estimator.run(4_000, &mut rng, &budget).unwrap().value;
    let runs = Vec::from_iter((0..100).map(run).map(|it| it.to_f64().unwrap()));
    let [tours, work, runs] = [tours, work, runs].map(|values| mean(&values));
    println!("{board}: tours {tours:?}, work {work:?}, estimate {runs:?}, with standard errors");
    assert!((tours.0 - runs.0).abs() < 3.0 * tours.1.hypot(runs.1) && 2.0 * tours.1 < runs.0);
}

#[test]
#[ignore = "takes minutes"]
fn a_sample_of_9x10_agrees_with_the_estimate() {
    sample(Board::new(10, 9), 10);
}

#[test]
#[ignore = "takes an hour"]
fn a_sample_of_10x10_agrees_with_the_estimate() {
    sample(Board::new(10, 10), 30);
}
