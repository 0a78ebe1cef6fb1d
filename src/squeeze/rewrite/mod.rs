//! Proposes other ways to write a source. Nothing here runs one, so no proposal is known to work.

mod caution;
mod compressor;
mod draft;
mod edit;
mod floats;
mod grammar;
mod idioms;
mod lend;
mod moves;
mod packer;
mod pattern;
#[cfg(test)]
mod tests;
mod tokens;
mod watch;

pub use caution::keep_cautious;
pub use compressor::Compressor;
pub use draft::Draft;
pub use edit::{Edit, Odds, apply};
pub use floats::spreads_floats;
pub use grammar::Grammar;
pub use idioms::Idioms;
pub use lend::lend;
pub use moves::propose;
pub use watch::{Watch, printed_rows, watches};
