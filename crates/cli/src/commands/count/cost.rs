//! What a count will take, said before it starts.

use std::time::Duration;

use anyhow::Result;
use indicatif::HumanDuration;
use knights_tour::count::{Counter, Enumerator};
use serde_json::json;

use super::method::CountSpec;
use crate::{
    exit::Exit,
    listing::{Record, record},
};

/// The seconds from which a cost is worth a note.
const NOTABLE: f64 = 10.0;
/// The seconds from which one machine will not do.
const HOPELESS: f64 = 86_400.0;
const YEAR: f64 = 365.25 * 86_400.0;

pub struct CountCost {
    method: &'static str,
    /// Of one core.
    seconds: f64,
    /// The least memory, if the method cannot cut its work to fit.
    bytes: Option<u64>,
    /// Whether `estimate` and `bound` are about the same tours.
    has_quick_answers: bool,
}

impl CountCost {
    pub const COLUMNS: &[&str] = &["boards", "method", "time", "least_memory"];

    /// The cost, or why the search would be refused.
    pub fn of(spec: &CountSpec) -> Result<Self> {
        let refused = |refusal: &dyn ToString| Exit::Usage.because(refusal.to_string());
        let (method, seconds) = match spec {
            CountSpec::Frontier(it) => (
                "frontier",
                Counter::admit(it).map(|()| Counter::seconds(it)),
            ),
            CountSpec::Transfer(it) => ("transfer", it.admit().map(|()| it.seconds())),
            CountSpec::Symmetric(it) => ("frontier", Ok(it.seconds().map_err(|it| refused(&it))?)),
            CountSpec::Enumerate(it) => (
                "enumerate",
                Enumerator::new(&it.question).map(|it| it.seconds()),
            ),
        };
        let bytes = match spec {
            CountSpec::Transfer(strip) => Some(strip.size().bytes()),
            _ => None,
        };
        let seconds = seconds.map_err(|it| refused(&it))?;
        Ok(Self {
            method,
            seconds,
            bytes,
            has_quick_answers: !matches!(spec, CountSpec::Symmetric(it) if it.symmetry.is_some()),
        })
    }

    fn time(&self) -> String {
        match self.seconds {
            ..1.0 => "under a second".into(),
            seconds if seconds < 1000.0 * YEAR => format!(
                "roughly {}",
                HumanDuration(Duration::from_secs_f64(seconds))
            ),
            seconds => format!("roughly {:.0e} years", seconds / YEAR),
        }
    }

    /// What to say of the search for `boards` before it runs.
    pub fn note(&self, boards: &str) -> Option<String> {
        let cost = format!("{boards} is estimated to take {} on one core", self.time());
        let advice = match self.has_quick_answers {
            true => {
                "; `knights estimate` answers in seconds, and for a knight so does `knights bound`"
            }
            false => "",
        };
        match self.seconds {
            ..NOTABLE => None,
            ..HOPELESS => Some(cost),
            _ => Some(format!(
                "{cost}, and perhaps far more, which is out of reach without a cluster{advice}"
            )),
        }
    }

    pub fn record(&self, boards: &str) -> Record {
        record(json!({
            "boards": boards,
            "method": self.method,
            "time": self.time(),
            "estimated_cpu_seconds": self.seconds,
            "least_memory": self.bytes.map(|bytes| format!("{}M", bytes.div_ceil(1_000_000))),
        }))
    }
}
