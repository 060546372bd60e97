//! A frontier's degrees without its pairing, and where a step takes them.

use super::{
    Mates, SweepStep,
    program::{LinkChoice, Objections},
};

/// The degree in each of up to 64 slots. They sort by slot 0 first, then by slot 1, and so on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Degrees(u128);

impl Degrees {
    pub const SLOTS: usize = 64;

    pub fn of<const N: usize>(state: &Mates<N>) -> Self {
        (0..N as u8).fold(Self(0), |all, slot| all.raised(slot, state.degree(slot)))
    }

    #[inline]
    pub fn at(self, slot: u8) -> u8 {
        (self.0 >> Self::shift(slot)) as u8 & 3
    }

    #[inline]
    pub fn raised(self, slot: u8, by: u8) -> Self {
        Self(self.0 + (u128::from(by) << Self::shift(slot)))
    }

    #[inline]
    const fn shift(slot: u8) -> u8 {
        126 - 2 * slot
    }

    /// What taking `choice` adds to any degrees that allow it, modulo 2¹²⁸.
    fn gain(step: &SweepStep, choice: LinkChoice) -> u128 {
        let units = |slot, units: u128| units << Self::shift(slot);
        let joined = choice.joins.map_or(0, |(a, b)| units(a, 1) + units(b, 1));
        let passed = units(step.slot, 2 * u128::from(choice.passes_through));
        (joined + passed).wrapping_sub(units(step.slot, 2 * u128::from(!step.kept)))
    }
}

/// A test that the two colours have equal degrees in all, once an extra vertex has both its edges.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ColourBalance {
    extra: u8,
    /// A 1 in the slots of each colour.
    slots: [Degrees; 2],
    /// The degrees of each colour that the states no longer hold.
    settled: [u32; 2],
}

impl ColourBalance {
    /// The test for the `extra` vertex's slot, given the colour in each slot.
    pub fn new(extra: u8, colours: &[Option<usize>], settled: [u32; 2]) -> Self {
        let mut slots = [Degrees::default(); 2];
        for (slot, colour) in (0..).zip(colours) {
            if let &Some(colour) = colour {
                slots[colour] = slots[colour].raised(slot, 1);
            }
        }
        Self {
            extra,
            slots,
            settled,
        }
    }

    #[inline]
    fn allows(&self, degrees: Degrees) -> bool {
        let total = |colour: usize| {
            let [ones, twos] = [0, 1].map(|bit| degrees.0 >> bit & self.slots[colour].0);
            self.settled[colour] + ones.count_ones() + 2 * twos.count_ones()
        };
        degrees.at(self.extra) < 2 || total(0) == total(1)
    }
}

/// A choice that some degrees allow.
#[derive(Clone, Copy)]
pub(crate) struct Transition {
    /// The degrees after it.
    pub target: Degrees,
    /// The place in their list of the degrees before it.
    pub place: u32,
    pub(super) choice: LinkChoice,
}

/// A step's transitions from a list of degrees, and the buffers to find them.
#[derive(Default)]
pub(super) struct Transitions {
    /// Sorted by target.
    pub all: Vec<Transition>,
    sources: Vec<Degrees>,
    objections: Vec<Objections>,
}

impl Transitions {
    pub fn bytes(&self) -> usize {
        self.all.capacity() * size_of::<Transition>()
            + self.sources.capacity() * (size_of::<Degrees>() + size_of::<Objections>())
    }

    pub fn find(&mut self, sources: impl Iterator<Item = Degrees>, step: &SweepStep) {
        self.sources.clear();
        self.sources.extend(sources);
        self.objections.resize(self.sources.len(), 0);
        step.objections_by(&self.sources, |it, slot| it.at(slot), &mut self.objections);
        self.all.clear();
        step.for_each_choice(|choice| {
            let gain = Degrees::gain(step, choice);
            let toggled = choice.crossing.map_or(0, |slot| 2 << Degrees::shift(slot));
            let sources = (0..).zip(&self.sources).zip(&self.objections);
            let willing = sources.filter(|&(_, &objections)| choice.suits(objections));
            self.all
                .extend(willing.map(|((place, source), _)| Transition {
                    target: Degrees(source.0.wrapping_add(gain) ^ toggled),
                    place,
                    choice,
                }));
        });
        if let Some(balance) = &step.balance {
            self.all.retain(|it| balance.allows(it.target));
        }
        // Each choice has kept the sources' order, so this only merges a few runs.
        self.all.sort_by_key(|transition| transition.target);
    }
}
