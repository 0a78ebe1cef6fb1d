//! Calls one entry under one shape, warm or in a fresh process.
//!
//! Nothing here sees an expected answer, a rule or the seed: only a source and inputs go to an entry.

mod calls;
mod compiler;
mod contestant;
mod described;
mod described_function;
mod function;
mod harness;
mod jobs;
mod outliners;
mod program;
mod ready;
mod response;
mod rust;
mod rust_function;
mod rustc;
mod setup;
mod sifter;
mod together;
mod typed_callings;
mod typed_function;
mod warm;
mod wire;
mod wrapper;

pub use calls::{Paused, Runner};
pub use contestant::Contestant;
pub use outliners::Outliners;
pub use program::Start;
pub use response::{Ending, Fault, Response};
pub use setup::Setup;
pub use sifter::{Allowance, Sample, Seen, Sifted, Sifter};
pub use together::Prebuilt;
