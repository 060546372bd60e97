//! An instance as tables of small numbers.

use arrayvec::ArrayVec;
use knights_board::Square;

use super::Parts;
use crate::Instance;

/// The number of an orbit, which is both a place for knights and a square to cover.
pub(super) type Site = u16;

/// The most sites, at which the cost of a whole board still fits in 32 bits many times over.
pub(super) const MAX_SITES: usize = 4096;

/// The cost of the largest orbit's knights. Nine such costs fit in 16 bits with their sign.
pub(super) const HEAVIEST: i16 = 3072;

pub(super) struct SiteGraph {
    pub instance: Instance,
    pub parts: Parts,
    /// Each site's leader, in reading order.
    pub squares: Vec<Square>,
    /// The sites that each one covers, which are also those that cover it.
    pub covers: Vec<ArrayVec<Site, 9>>,
    /// The sites that must stay empty while each one is occupied.
    pub conflicts: Vec<ArrayVec<Site, 9>>,
    /// The squares that need no cover.
    pub exempt: Vec<Site>,
    /// The cost of one knight.
    pub knight: i32,
}

impl SiteGraph {
    pub fn new(instance: Instance) -> Self {
        let squares: Vec<Square> = instance.leaders().collect();
        let table = |leaders: fn(Instance, Square) -> ArrayVec<Square, 9>| {
            let site = |leader| squares.partition_point(|&square| square < leader) as Site;
            let sites = |&at| leaders(instance, at).into_iter().map(site).collect();
            squares.iter().map(sites).collect()
        };
        let orbits = squares.iter().map(|&at| instance.orbit(at).len() as i32);
        Self {
            instance,
            parts: Parts::of(instance),
            covers: table(Instance::covers),
            conflicts: table(Instance::conflicts),
            exempt: Vec::new(),
            knight: i32::from(HEAVIEST) / orbits.fold(1, i32::max),
            squares,
        }
    }

    /// The site that a leader stands for.
    pub fn site(&self, leader: Square) -> Site {
        let site = self.squares.binary_search(&leader);
        site.expect("the square is a leader") as Site
    }

    /// The sites whose knights belong to `part`.
    pub fn sites_of(&self, part: usize) -> impl Iterator<Item = Site> {
        let sites = 0..self.len() as Site;
        sites.filter(move |&site| self.parts.of_knight(self.squares[usize::from(site)]) == part)
    }

    pub fn len(&self) -> usize {
        self.squares.len()
    }
}
