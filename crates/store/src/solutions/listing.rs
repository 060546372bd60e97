//! Pages of solutions, in time that does not grow with how many are stored.

use knights_model::{Cursor, Filter, Solution};

use crate::{Db, Result};

/// A page ends once its solutions hold this many bytes.
const PAGE_BYTES: usize = 2 << 20;

impl Db<'_> {
    /// Up to `limit` solutions that follow `after`, and where to go on if there are more.
    pub fn solutions(
        self,
        filter: &Filter,
        after: Cursor,
        limit: usize,
    ) -> Result<(Vec<Solution>, Option<Cursor>)> {
        let places = self.places(filter, after, limit + 1)?;
        let (mut page, mut bytes) = (Vec::new(), 0);
        for place in places.iter().take(limit) {
            page.extend(
                self.solution(place.id)?
                    .inspect(|solution| bytes += solution.class.body.len()),
            );
            if bytes > PAGE_BYTES {
                break;
            }
        }
        let next = page
            .len()
            .checked_sub(1)
            .filter(|_| page.len() < places.len())
            .map(|last| places[last]);
        Ok((page, next))
    }

    /// The place after the first `count` solutions. This alone takes time in proportion to them.
    pub fn skip_solutions(self, filter: &Filter, count: usize) -> Result<Cursor> {
        let places = self.places(filter, Cursor::default(), count)?;
        Ok(places.last().copied().unwrap_or_default())
    }

    /// The first `limit` places after `after`.
    fn places(self, filter: &Filter, after: Cursor, limit: usize) -> Result<Vec<Cursor>> {
        let sorts: Vec<u32> = self.all(
            "SELECT DISTINCT traits FROM solution_counts
             WHERE family = ?1 AND traits & ?2 = ?2 AND traits & ?3 = 0 AND size = coalesce(?4, size)",
            (&filter.family, filter.with_traits, filter.without_traits, filter.size),
            |row| row.get(0),
        )?;
        // There are few sorts, and an index holds each in order: merge their heads.
        let mut places = Vec::new();
        for traits in sorts {
            places.extend(self.head(filter, traits, after, limit)?);
        }
        places.sort_unstable();
        places.truncate(limit);
        Ok(places)
    }

    /// The first `limit` places after `after` among solutions with exactly these traits.
    fn head(
        self,
        filter: &Filter,
        traits: u32,
        mut after: Cursor,
        limit: usize,
    ) -> Result<Vec<Cursor>> {
        let family = &filter.family;
        let sort = "FROM solutions WHERE family = ?1 AND traits = ?2";
        // SQLite seeks by row id only when every column before it is equal, so go group by group.
        let (rest_of_group, next_group) = if filter.by_clusters {
            (
                format!("SELECT id {sort} AND clusters = ?3 AND size = ?4 AND id > ?5 ORDER BY id LIMIT ?6"),
                format!(
                    "SELECT * FROM (SELECT clusters, size {sort} AND clusters = ?3 AND size > ?4 ORDER BY size LIMIT 1) UNION ALL
                     SELECT * FROM (SELECT clusters, size {sort} AND clusters > ?3 ORDER BY clusters, size LIMIT 1) ORDER BY 1"
                ),
            )
        } else {
            (
                format!("SELECT id {sort} AND size = ?4 AND id > ?5 ORDER BY id LIMIT ?6"),
                format!("SELECT ?3, size {sort} AND size > ?4 ORDER BY size LIMIT 1"),
            )
        };
        let mut places = Vec::new();
        loop {
            let Cursor { clusters, size, id } = after;
            if filter.size.is_none_or(|wanted| wanted == size) {
                let params = (family, traits, clusters, size, id, limit - places.len());
                let ids = self.all(&rest_of_group, params, |row| row.get(0))?;
                places.extend(ids.into_iter().map(|id| Cursor { id, ..after }));
            }
            let params = (family, traits, clusters, size);
            let next = self.first(&next_group, params, |row| row.try_into())?;
            let Some(group) = next.filter(|_| places.len() < limit) else {
                return Ok(places);
            };
            ((after.clusters, after.size), after.id) = (group, 0);
        }
    }
}
