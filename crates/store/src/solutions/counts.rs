//! Running counts of the stored solutions, so that nothing has to count them.

use knights_board::SolutionClass;
use knights_model::SolutionCount;

use crate::{Db, Result};

impl Db<'_> {
    /// Every sort of solution that is stored, of one family or of all.
    pub fn solution_counts(self, family: Option<&str>) -> Result<Vec<SolutionCount>> {
        let query = "SELECT * FROM solution_counts WHERE family = coalesce(?, family)";
        self.all(query, [family], |row| {
            let (family, traits, size, classes) = row.try_into()?;
            Ok(SolutionCount {
                family,
                traits,
                size,
                classes,
            })
        })
    }

    /// Adds to the count of solutions like `class`.
    pub(super) fn count_solutions(self, class: &SolutionClass, classes: u64) -> Result<()> {
        self.run(
            "INSERT INTO solution_counts VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET classes = classes + ?4",
            (&class.family, class.traits, class.size, classes),
        )
    }
}
