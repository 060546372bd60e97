use std::collections::BTreeMap;

use knights_board::Symmetry;
use knights_tour::{Question, count::SymmetryType};
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::figures::at_least;

/// Where a count of tours stands. It has no count until that is exact.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CountAnswer {
    /// The tours that are counted.
    pub question: Question,
    /// If only those count that a symmetry maps to themselves, that symmetry.
    pub symmetry: Option<Symmetry>,
    /// How many there are, without direction.
    pub count: Option<BigUint>,
    /// Until then, how many are counted so far, if any.
    pub lower_bound: Option<BigUint>,
    /// Of closed tours that a half turn keeps, those that it shifts and does not reverse.
    pub shifted: Option<BigUint>,
    /// Whether it is to count their symmetry classes.
    pub classify: bool,
    /// The classes of each type of symmetry.
    pub types: Option<BTreeMap<SymmetryType, BigUint>>,
}

impl CountAnswer {
    /// The plain count of a question's tours, if it is known.
    pub const fn new(question: Question, count: Option<BigUint>) -> Self {
        Self {
            question,
            symmetry: None,
            count,
            lower_bound: None,
            shifted: None,
            classify: false,
            types: None,
        }
    }

    /// The count with directions.
    pub fn directed(&self) -> Option<BigUint> {
        // A path that must start somewhere, or has one square, has only one direction.
        let reversible = self.question.ends().is_empty() && self.question.shape().area() > 1;
        Some(self.count.as_ref()? << u8::from(reversible))
    }

    /// Of closed tours that a half turn keeps, those that it reverses.
    pub fn reversed(&self) -> Option<BigUint> {
        Some(self.count.as_ref()? - self.shifted.as_ref()?)
    }

    /// The classes of all types.
    pub fn classes(&self) -> Option<BigUint> {
        Some(self.types.as_ref()?.values().sum())
    }

    /// One line that says what is counted, or what is proved so far.
    pub fn headline(&self) -> String {
        let closed = self.question.is_closed();
        let mut tours = if closed { "closed tours" } else { "open tours" }.to_string();
        tours.extend(self.symmetry.map(|_| " with this symmetry"));
        let Some(count) = &self.count else {
            let bound = self.lower_bound.as_ref().map(at_least);
            let bound = bound.map(|bound| format!("; proved lower bound so far: {bound} {tours}"));
            return format!("not yet counted{}", bound.unwrap_or_default());
        };
        let mut headline = format!("exact count: {count} {tours}");
        let directed = self.directed().filter(|it| it != count && !closed);
        headline.extend(directed.map(|directed| format!(", or {directed} with directions")));
        headline.extend(
            self.classes()
                .map(|all| format!(", in {}", knights_board::plural(all, "class"))),
        );
        headline
    }

    /// Its keys in `--json` output.
    pub fn figures(&self) -> Map<String, Value> {
        let decimal = |number: Option<&BigUint>| json!(number.map(BigUint::to_string));
        // Classes are JSON numbers for as long as every reader keeps those whole.
        let number = |number: &BigUint| match u64::try_from(number) {
            Ok(small @ ..=0x20_0000_0000_0000) => small.into(),
            _ => decimal(Some(number)),
        };
        let mut keys = vec![
            ("closed", self.question.is_closed().into()),
            ("count", decimal(self.count.as_ref())),
            ("directed", decimal(self.directed().as_ref())),
        ];
        keys.extend(
            self.lower_bound
                .as_ref()
                .map(|bound| ("lower_bound", decimal(Some(bound)))),
        );
        if self.symmetry == Some(Symmetry::HalfTurn) && self.question.is_closed() {
            keys.push(("reversed", decimal(self.reversed().as_ref())));
            keys.push(("shifted", decimal(self.shifted.as_ref())));
        }
        if self.classify {
            let types = self.types.as_ref().map(|types| {
                Value::from_iter(
                    types
                        .iter()
                        .map(|(kind, classes)| (kind.name(), number(classes))),
                )
            });
            keys.push(("classes", self.classes().as_ref().map(number).into()));
            keys.push(("symmetry_types", types.into()));
        }
        keys.into_iter()
            .map(|(key, value)| (key.into(), value))
            .collect()
    }
}
