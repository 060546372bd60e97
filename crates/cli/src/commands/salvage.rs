use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use knights_board::Problem;
use knights_coordinator::LogEntry;
use knights_model::SearchId;
use knights_proto::{AuditRequest, Empty, steer_request::Action};
use knights_store::{Damage, Salvaged};

use super::backup;
use crate::{
    client::{Client, Rpc},
    exit::Exit,
    files,
    output::{plain, print},
};

/// Copy what is still sound in a corrupt database to a new one, and say what was lost
#[derive(clap::Args)]
#[command(after_help = "Example:\n  knights salvage damaged.db knights.db")]
pub struct Args {
    /// The corrupt database, with any -wal file beside it. It is only read
    damaged: PathBuf,
    /// The new database
    new: PathBuf,
}

impl Args {
    pub async fn run(self) -> Result<Exit> {
        backup::check_new(&self.new)?;
        let name = self.damaged.display();
        if !self.damaged.is_file() {
            return Err(Exit::Usage.because(format!("{name} is not a file; check the path")));
        }
        let scratch = tempfile::tempdir_in(files::folder_of(&self.new))?;
        let draft = scratch.path().join("draft.db");
        let mut salvaged = knights_store::salvage(&self.damaged, &draft, LogEntry::first_state)
            .with_context(|| format!("cannot salvage {name}"))?;
        self.finish(&draft, &mut salvaged).await?;
        report(&salvaged)?
            .iter()
            .try_for_each(|line| print(plain(line)))?;
        Ok(Exit::Done)
    }

    /// Repairs the searches, and only then gives the database its name.
    async fn finish(&self, draft: &Path, salvaged: &mut Salvaged) -> Result<()> {
        let client = Client::alone(draft)?;
        for (&search, (_, damage)) in &mut salvaged.searches {
            *damage = match *damage {
                // An audit would withdraw the work that the log no longer shows.
                Some(Damage::Log | Damage::Lost) => continue,
                None if adds_up(&client, search).await != Some(false) => None,
                None => Some(Damage::Progress),
                Some(Damage::Progress) if adds_up(&client, search).await.is_some() => continue,
                Some(Damage::Progress) => {
                    client.steer(search, Action::Forget(Empty {})).await?;
                    Some(Damage::Lost)
                }
            };
        }
        let written = backup::write(&client, &self.new).await;
        client.close().await;
        written
    }
}

/// Audits a search with no replays, which rebuilds it from its log if the two differ. `None` if
/// its log cannot do that.
async fn adds_up(client: &Client, search: SearchId) -> Option<bool> {
    let request = AuditRequest {
        search,
        fraction: 0.0,
    };
    let audit = client.call(request, Rpc::audit);
    audit.await.ok()?.adds_up
}

fn report(salvaged: &Salvaged) -> Result<Vec<String>> {
    let searches = salvaged.searches.values();
    let kept = searches.filter(|(_, damage)| *damage != Some(Damage::Lost));
    let mut lines = vec![format!(
        "kept {} solutions and {} searches",
        salvaged.solutions,
        kept.count()
    )];
    lines.extend(salvaged.tables.iter().map(|(table, lost)| match lost {
        Some(rows) => format!("the table {table} was damaged, and lost {rows} rows"),
        None => format!("the table {table} was damaged, and lost an unknown number of rows"),
    }));
    for (family, lost) in &salvaged.lost_solutions {
        let family: Problem = family.parse()?;
        let (what, board) = (family.solutions_name(), family.board());
        lines.push(format!("lost {lost} {what} of {board}"));
    }
    for (id, (title, damage)) in &salvaged.searches {
        let fate = match damage {
            None => continue,
            Some(Damage::Lost) => "is lost; its command starts it again",
            Some(Damage::Progress) => "was rebuilt from its log; resume it to redo any lost work",
            Some(Damage::Log) => {
                "keeps its result, but its log has gaps; an audit withdraws the work that is missing there"
            }
        };
        lines.push(format!("search {id} ({title}) {fate}"));
    }
    if lines.len() == 1 {
        lines.push("nothing was lost".into());
    }
    Ok(lines)
}
