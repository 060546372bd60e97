use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::CommandFactory;
use clap_complete::{Generator, Shell};
use clap_mangen::Man;

use super::Cli;
use crate::{
    exit::Exit,
    files::{self, Content},
};

/// Write the man pages and the shell completions
#[derive(clap::Args)]
#[command(hide = true, after_help = "Example:\n  knights manuals ~/.local/share")]
pub struct Args {
    /// A `share` folder, in which `man` and the shells look for them
    folder: PathBuf,
}

const COMPLETIONS: [(Shell, &str); 3] = [
    (Shell::Bash, "bash-completion/completions"),
    (Shell::Fish, "fish/vendor_completions.d"),
    (Shell::Zsh, "zsh/site-functions"),
];

impl Args {
    pub fn run(self) -> Result<Exit> {
        let mut root = Cli::command().disable_help_subcommand(true);
        root.build();
        let shown = root.get_subcommands().filter(|it| !it.is_hide_set());
        for page in shown.chain([&root]).cloned().map(Man::new) {
            let mut text = Vec::new();
            page.render(&mut text)?;
            write(&self.folder.join("man/man1"), &page.get_filename(), &text)?;
        }
        for (shell, folder) in COMPLETIONS {
            let mut text = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "knights", &mut text);
            write(
                &self.folder.join(folder),
                &shell.file_name("knights"),
                &text,
            )?;
        }
        Ok(Exit::Done)
    }
}

fn write(folder: &Path, name: &str, text: &[u8]) -> Result<()> {
    files::create_folder(folder)?;
    files::write(&folder.join(name), Content::Other, |out| {
        Ok(out.write_all(text)?)
    })
}
