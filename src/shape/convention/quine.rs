//! `quine`: a program prints its own source. It is run with no file of that source in reach.

use super::{Convention, NONE};

pub const CONVENTION: Convention = Convention {
    name: "quine",
    freedom: "be any program that prints exactly its own source without reading its file",
    needs: "no signature",
    suits: |signature| signature.is_text(),
    wants_source: true,
    ..NONE
};

pub const RULE: &str = "the output is the entry's own source";

/// What to say if `output` is the source but for a final newline, which the judge may have dropped.
pub fn advice(output: &[u8], source: &[u8]) -> Option<&'static str> {
    (output.strip_suffix(b"\n") == Some(source)).then_some(
        "it prints its source and a newline; if the file ends in that newline, pass --raw to count it",
    )
}
