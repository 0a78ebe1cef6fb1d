//! Finds what a challenge or an entry lacks.

mod fuzz;
mod lint;
mod trivial;

pub use fuzz::Fuzzed;
pub use lint::Audit;
