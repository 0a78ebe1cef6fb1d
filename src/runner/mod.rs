//! Calls one entry under one shape, warm or in a fresh process.
//!
//! Nothing here sees an expected answer, a rule or the seed: only a source and inputs go to an entry.

mod calls;
mod compiler;
mod contestant;
mod described;
mod harness;
mod jobs;
mod outliners;
mod response;
mod rust;
mod sifter;
mod warm;
mod wire;

pub use calls::Runner;
pub use contestant::{Contestant, Setup};
pub use outliners::Outliners;
pub use response::{Ending, Fault, Response};
pub use sifter::{Allowance, Sample, Seen, Sifted, Sifter};
