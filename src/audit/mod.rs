//! Finds what a challenge or an entry lacks.

mod fuzz;
mod harden;
mod lint;
mod trivial;

pub use fuzz::Fuzzed;
pub use harden::{Hardening, MissingCase};
pub use lint::Audit;
