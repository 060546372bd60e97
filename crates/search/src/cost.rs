use std::fmt;

use serde::{Deserialize, Serialize};

/// An estimate of the time that a whole search takes on one core, in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cost {
    /// How much of it is behind the search.
    pub spent: f64,
    /// The ends of a range that should hold the true cost, and the best guess within it.
    pub least: f64,
    /// See `least`.
    pub likely: f64,
    /// See `least`.
    pub most: f64,
}

/// The range, as in "3 to 27 core-minutes".
impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unit, seconds) = match self.least {
            ..60.0 => ("seconds", 1.0),
            ..3600.0 => ("minutes", 60.0),
            _ => ("hours", 3600.0),
        };
        let figure = |time: f64| match time / seconds {
            units @ ..10.0 => format!("{units:.1}"),
            units @ ..1e5 => format!("{units:.0}"),
            units => format!("{units:.1e}"),
        };
        write!(
            f,
            "{} to {} core-{unit}",
            figure(self.least),
            figure(self.most)
        )
    }
}
