//! A code-golf judge. Imports run one way:
//!
//! ```text
//! cli ──► server ──► league ──► judging ──► runner ──► language
//!  │        │          │           ├─► checker └─────► sandbox
//!  │        │          │           └─► rewrite
//!  │        │          ├─► ranking
//!  │        │          └─► workspace       shape and value are used by all
//!  └────────┴─► render
//! ```

mod cache;
mod checker;
mod cli;
mod judging;
mod language;
mod league;
mod pool;
mod ranking;
mod render;
mod rewrite;
mod runner;
mod sandbox;
mod server;
mod shape;
mod value;
mod workspace;

use std::process::ExitCode;

fn main() -> ExitCode {
    sandbox::serve_if_helper();
    // Rules may recurse deeply, and the main thread's stack is whatever the shell gave it.
    let work = std::thread::Builder::new().stack_size(league::STACK).spawn(cli::run);
    work.ok().and_then(|work| work.join().ok()).unwrap_or(ExitCode::from(2))
}
