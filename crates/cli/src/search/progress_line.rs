use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::{logs::note, output::plain};

/// A live line on standard error, shown only on a terminal.
pub struct ProgressLine {
    bar: ProgressBar,
    noted: bool,
}

impl ProgressLine {
    pub fn start() -> Self {
        let style = ProgressStyle::with_template("{spinner} {elapsed:>3} {wide_msg}")
            .expect("the template is valid");
        let bar = ProgressBar::new_spinner()
            .with_style(style)
            .with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            bar.enable_steady_tick(Duration::from_millis(120));
        }
        Self { bar, noted: false }
    }

    pub fn is_hidden(&self) -> bool {
        self.bar.is_hidden()
    }

    pub fn show(&self, line: &str) {
        self.bar.set_message(plain(line).into_owned());
    }

    /// Writes the first `line` that there is, to stay, terminal or not.
    pub fn note_once(&mut self, line: Option<String>) {
        if let Some(line) = line.filter(|_| !std::mem::replace(&mut self.noted, true)) {
            self.bar.suspend(|| note(line));
        }
    }
}
