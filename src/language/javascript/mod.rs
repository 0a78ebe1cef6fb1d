//! What JavaScript's sources mean.

mod outline;

use itertools::Itertools;

pub use outline::outline;

use super::outline::Outline;
use crate::shape::{Kind, Shell};

/// The shells that a source may need, likeliest first. A function is loaded in one only, since a
/// shell takes nothing away from it.
pub fn shells(outline: &Outline, kind: Kind) -> Vec<Shell> {
    let is_program = kind == Kind::Program;
    let needs_v8 = outline.lacks(&["print", "write", "readline"])
        || is_program && outline.lacks(&["arguments"]);
    // Packed code hides its names, and V8's `console.log` prints lists and BigInts unlike node's.
    let may_be_foreign = !outline.mentions(&["process", "require"]);
    let is_packed = may_be_foreign && outline.mentions(&["eval", "Function"]);
    let likely = [
        (needs_v8, Shell::V8),
        (outline.lacks(&["prompt", "alert"]), Shell::Browser),
        (true, Shell::Node),
        (is_packed || may_be_foreign && outline.mentions(&["console"]), Shell::V8),
        (is_packed, Shell::Browser),
    ];
    let likely = likely.into_iter().filter_map(|(is_likely, shell)| is_likely.then_some(shell));
    likely.unique().take(if is_program { usize::MAX } else { 1 }).collect()
}
