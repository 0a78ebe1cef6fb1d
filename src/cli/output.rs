//! Results go to stdout; progress, warnings and errors go to stderr.

use std::io::{ErrorKind, Write};
use std::sync::OnceLock;
use std::time::Duration;

use anstyle::Style;
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use crate::league::Event;
use crate::render::json;
use crate::render::terminal::{BAD, WARNING, paint};
use crate::value::text::visible;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    #[value(alias = "text")]
    Table,
    Json,
    Markdown,
    Csv,
}

impl Format {
    /// Prints a result, as `data` in JSON or as `text` for people.
    pub fn print(self, data: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        match self {
            Format::Json => print(&json::render(data)?),
            _ => print(&text()),
        }
    }
}

pub fn print(text: &str) -> Result<()> {
    write(anstream::stdout().lock(), text)
}

/// Prints source code, of which no control character may be taken for a colour and dropped.
pub fn print_exactly(text: &str) -> Result<()> {
    write(std::io::stdout().lock(), text)
}

/// A reader that has seen enough and gone away is no error.
fn write(mut stdout: impl Write, text: &str) -> Result<()> {
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write the result"),
    }
}

pub fn warn(message: &str) {
    complain(WARNING, "warning", message);
}

pub fn error(message: &str) {
    complain(BAD, "error", message);
}

fn complain(style: Style, label: &str, message: &str) {
    // With stderr gone, there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{}: {}", paint(style, label), visible(message));
}

/// Shows a call's events. Its bar appears only on a terminal, and is gone when this is dropped.
#[derive(Default)]
pub struct Progress(OnceLock<ProgressBar>);

impl Progress {
    pub fn show(&self, event: Event) {
        let aside = |say: &dyn Fn()| self.0.get().map_or_else(say, |bar| bar.suspend(say));
        let judging = || bar("judging", "{pos}/{len} {elapsed}");
        match event {
            Event::Progress { done, total } => self.0.get_or_init(judging).update(|state| {
                state.set_len(total as u64);
                state.set_pos(done as u64);
            }),
            Event::Warning(message) => aside(&|| warn(&message)),
            Event::Broken(message) => aside(&|| error(&message)),
            Event::Examples(_) => {}
        }
    }
}

/// A bar with a word before it, and after it the `figures`, in indicatif's placeholders.
pub fn bar(doing: &str, figures: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(&format!("{{spinner}} {doing} [{{bar:30}}] {figures}"));
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
    let bar = ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(120));
    }
    bar
}
