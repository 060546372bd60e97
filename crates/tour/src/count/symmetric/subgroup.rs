use std::collections::{BTreeMap, BTreeSet};

use knights_board::{Board, Square, Symmetry};
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::{Question, count::SymmetryType};

/// A group of symmetries of the square: a bit for each of [`Symmetry::ALL`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Subgroup(u8);

impl Subgroup {
    /// The identity alone.
    pub const TRIVIAL: Self = Self(1);

    /// The least group that holds `generators`.
    pub fn generated_by(generators: &[Symmetry]) -> Self {
        // Each symmetry takes this square somewhere else.
        let (board, probe) = (Board::new(4, 4), Square::new(0, 1));
        let mut orbit = BTreeSet::from([probe]);
        for generator in generators.repeat(4) {
            let images: Vec<_> = orbit.iter().map(|&at| generator.apply(board, at)).collect();
            orbit.extend(images);
        }
        let members = Symmetry::ALL.into_iter();
        let members = members.filter(|member| orbit.contains(&member.apply(board, probe)));
        Self(members.map(|member| 1 << member as u8).sum())
    }

    /// Every group that maps `question` to itself, each before those that hold it.
    pub fn all_of(question: &Question) -> Vec<Self> {
        let kept = question.symmetries();
        let pairs = kept.iter().flat_map(|&a| kept.iter().map(move |&b| [a, b]));
        let groups: BTreeSet<_> = pairs.map(|pair| Self::generated_by(&pair)).collect();
        groups.into_iter().collect()
    }

    /// The same group, for the transposed board.
    pub fn transposed(self) -> Self {
        Self::generated_by(&Vec::from_iter(self.members().map(Symmetry::transposed)))
    }

    /// Its symmetries, the identity first.
    pub fn members(self) -> impl Iterator<Item = Symmetry> + Clone {
        let members = Symmetry::ALL.into_iter();
        members.filter(move |&member| self.0 >> member as u8 & 1 == 1)
    }
}

/// The number of classes of each type that has any, from the tours that each of a question's
/// [groups](Subgroup::all_of) maps to themselves. It is `None` if no set of tours has such counts.
pub fn symmetry_classes(fixed: &[(Subgroup, BigUint)]) -> Option<BTreeMap<SymmetryType, BigUint>> {
    // The tours with a group's symmetries and no others, from the largest group down.
    let mut exact: Vec<(Subgroup, BigUint)> = Vec::new();
    for (group, tours) in fixed.iter().rev() {
        let larger = exact
            .iter()
            .filter(|(other, _)| other.0 & group.0 == group.0);
        let richer: BigUint = larger.map(|(_, tours)| tours).sum();
        exact.push((*group, (*tours >= richer).then(|| tours - richer)?));
    }
    // A class has as many tours as there are symmetries in all for each one of a tour.
    let all = exact.first()?.0.members().count();
    let mut weights = BTreeMap::<_, BigUint>::new();
    for (group, tours) in exact
        .into_iter()
        .filter(|(_, tours)| *tours != BigUint::ZERO)
    {
        let kind = group.members().fold(SymmetryType::None, SymmetryType::with);
        *weights.entry(kind).or_default() += tours * group.members().count();
    }
    let classes = |(kind, weight): (_, BigUint)| {
        (&weight % all == BigUint::ZERO).then(|| (kind, weight / all))
    };
    weights.into_iter().map(classes).collect()
}
