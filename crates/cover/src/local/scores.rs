//! The knights in a window, and the incremental scores that steer the search.
//!
//! The loops over a node's nine neighbours have no branches, since none could be predicted.

use super::window::{Frame, FrameProblem};
use crate::node::{ByNode, NOWHERE, Node, table};

/// A knight's place in the compact table that is scanned for the cheapest one.
pub(super) type Slot = usize;

const SLOTS: usize = Frame::MAX_ORBITS;

/// The key of an empty slot.
const VACANT: u32 = u32::MAX;

/// With weights below this, a key cannot overflow: see [`Scores::keys`].
const MAX_WEIGHT: u32 = u32::MAX / (9 * 4 * SLOTS as u32);

#[derive(Clone, Copy)]
struct Coverage {
    weight: u32,
    coverers: u16,
    /// The xor of the coverers' slots, which names the coverer when there is only one.
    slots: u16,
}

/// A square that needs no cover: it never has fewer than two coverers.
const SETTLED: Coverage = Coverage {
    weight: 0,
    coverers: 2,
    slots: 0,
};

pub(super) struct Scores {
    pub window: FrameProblem,
    cells: ByNode<Coverage>,
    /// A node's weight while it is uncovered, and otherwise 0.
    reward: ByNode<u32>,
    /// The first `listed` hold every uncovered node, and stale ones until [`Self::reweigh`].
    uncovered: ByNode<Node>,
    listed: usize,
    /// For each knight, the weight that only it covers, times its `scale`, plus its slot. The
    /// least key thus names the knight that is cheapest to remove.
    keys: Box<[u32; SLOTS]>,
    /// `SLOTS` × 4 / the orbit's cost, so that orbits compare by their loss for each knight.
    scale: Box<[u32; SLOTS]>,
    nodes: Box<[Node; SLOTS]>,
    vacant: Vec<Slot>,
    slots_used: usize,
    size: u32,
}

impl Scores {
    pub fn new() -> Self {
        Self {
            window: FrameProblem::new(),
            cells: table(SETTLED),
            reward: table(0),
            uncovered: table(NOWHERE),
            listed: 0,
            keys: table(VACANT),
            scale: table(0),
            nodes: table(NOWHERE),
            vacant: Vec::with_capacity(SLOTS),
            slots_used: 0,
            size: 0,
        }
    }

    /// Starts on a newly opened window, with no knights and the same `weight` everywhere.
    pub fn reset(&mut self, weight: u32) {
        let nodes = self.window.leaders.len();
        self.cells[..nodes].fill(SETTLED);
        self.reward[..nodes].fill(0);
        for (at, &node) in self.window.needed.iter().enumerate() {
            let cell = &mut self.cells[usize::from(node)];
            (cell.weight, cell.coverers) = (weight, 0);
            self.reward[usize::from(node)] = weight;
            self.uncovered[at] = node;
        }
        self.listed = self.window.needed.len();
        self.keys[..self.slots_used].fill(VACANT);
        self.vacant.clear();
        (self.slots_used, self.size) = (0, 0);
    }

    /// The number of knights, images included.
    pub const fn size(&self) -> u32 {
        self.size
    }

    /// The uncovered nodes, if no knight was added since [`Self::reweigh`].
    #[inline(always)]
    pub fn uncovered(&self) -> &[Node] {
        &self.uncovered[..self.listed]
    }

    pub fn knights(&self) -> impl Iterator<Item = Node> {
        (0..self.slots_used)
            .filter(|&slot| self.keys[slot] != VACANT)
            .map(|slot| self.nodes[slot])
    }

    /// The weight that a knight on `node` would newly cover.
    #[inline(always)]
    pub fn gain(&self, node: Node) -> u32 {
        let neighbours = &self.window.neighbours[usize::from(node)];
        neighbours
            .iter()
            .map(|&other| self.reward[usize::from(other)])
            .sum()
    }

    /// Under the independent rule, the weight that depends on the knight that attacks `node`: 0 if
    /// none does, and `None` if several do.
    #[inline(always)]
    pub fn eviction_loss(&self, node: Node) -> Option<u32> {
        let cell = self.cells[usize::from(node)];
        let loss = self.keys[usize::from(cell.slots) % SLOTS] / (4 * SLOTS as u32);
        (cell.coverers < 2).then_some((loss * u32::from(cell.coverers)).saturating_sub(cell.weight))
    }

    /// Under the independent rule, the slot of a knight that attacks the empty `node`.
    #[inline(always)]
    pub fn attacker(&self, node: Node) -> Option<Slot> {
        let cell = self.cells[usize::from(node)];
        match cell.coverers {
            0 => None,
            1 => Some(cell.slots.into()),
            // No knight is attacked, so each is the only coverer of its own node.
            _ => self.window.neighbours[usize::from(node)]
                .iter()
                .find_map(|&other| {
                    let cell = self.cells[usize::from(other)];
                    let slot = usize::from(cell.slots) % SLOTS;
                    (cell.coverers == 1 && self.nodes[slot] == other).then_some(slot)
                }),
        }
    }

    /// The knight that covers the least weight alone, leaving out `spared`.
    #[inline(always)]
    pub fn cheapest(&mut self, spared: Option<Slot>) -> Option<Slot> {
        let hidden = spared.map(|slot| (slot, std::mem::replace(&mut self.keys[slot], VACANT)));
        let used = &self.keys[..self.slots_used.next_multiple_of(32)];
        let least = used.iter().copied().fold(VACANT, u32::min);
        if let Some((slot, key)) = hidden {
            self.keys[slot] = key;
        }
        (least != VACANT).then_some(least as usize % SLOTS)
    }

    #[inline(always)]
    pub fn add(&mut self, node: Node) -> Slot {
        let slot = self.vacant.pop().unwrap_or_else(|| {
            self.slots_used += 1;
            self.slots_used - 1
        }) % SLOTS;
        let mut loss = 0;
        for other in self.window.neighbours[usize::from(node)].map(usize::from) {
            let cell = self.cells[other];
            let (owner, share) = self.sole_share(cell);
            self.keys[owner] -= share;
            loss += std::mem::take(&mut self.reward[other]);
            self.cells[other].coverers = cell.coverers + 1;
            self.cells[other].slots = cell.slots ^ slot as u16;
        }
        let cost = u32::from(self.window.cost[usize::from(node)]);
        self.scale[slot] = (4 * SLOTS as u32) >> (cost / 2);
        self.keys[slot] = loss * self.scale[slot] + slot as u32;
        self.nodes[slot] = node;
        self.size += cost;
        slot
    }

    #[inline(always)]
    pub fn remove(&mut self, slot: Slot) -> Node {
        let node = self.nodes[slot % SLOTS];
        for other in self.window.neighbours[usize::from(node)] {
            let cell = &mut self.cells[usize::from(other)];
            cell.coverers -= 1;
            cell.slots ^= slot as u16;
            let cell = *cell;
            let (owner, share) = self.sole_share(cell);
            self.keys[owner] += share;
            let bare = cell.coverers == 0;
            self.reward[usize::from(other)] = cell.weight * u32::from(bare);
            self.uncovered[usize::from(self.listed as Node)] = other;
            self.listed += usize::from(bare);
        }
        self.keys[slot % SLOTS] = VACANT;
        self.vacant.push(slot);
        self.size -= u32::from(self.window.cost[usize::from(node)]);
        node
    }

    /// Drops covered nodes from the list, and adds `raise` to the weight of each one left.
    #[inline(always)]
    pub fn reweigh(&mut self, raise: u32) {
        let mut kept: Node = 0;
        for at in 0..self.listed as Node {
            let node = self.uncovered[usize::from(at)];
            let bare = self.reward[usize::from(node)] != 0;
            self.reward[usize::from(node)] += raise * u32::from(bare);
            self.cells[usize::from(node)].weight += raise * u32::from(bare);
            self.uncovered[usize::from(kept)] = node;
            kept += Node::from(bare);
        }
        self.listed = kept.into();
    }

    /// Halves the weights if `steps` more raises could overflow a key.
    pub fn make_room(&mut self, steps: u32) {
        let cells = &self.cells[..self.window.leaders.len()];
        if cells.iter().all(|cell| cell.weight + steps < MAX_WEIGHT) {
            return;
        }
        for node in 0..cells.len() {
            let cell = self.cells[node];
            let forgotten = cell.weight / 2;
            let (owner, share) = self.sole_share(Coverage {
                weight: forgotten,
                ..cell
            });
            self.keys[owner] -= share;
            self.cells[node].weight -= forgotten;
            self.reward[node] -= self.reward[node] / 2;
        }
    }

    /// A cell's only coverer, and the cell's share of its key. With none or several the share is 0.
    #[inline(always)]
    fn sole_share(&self, cell: Coverage) -> (Slot, u32) {
        let slot = usize::from(cell.slots) % SLOTS;
        let weight = cell.weight * u32::from(cell.coverers == 1);
        (slot, weight * self.scale[slot])
    }
}
