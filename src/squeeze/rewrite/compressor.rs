//! Compresses a long source into a string, which code then expands and runs.

use std::collections::HashMap;
use std::num::NonZeroU64;

use bstr::ByteSlice;
use itertools::Itertools;
use serde::Deserialize;

/// The most that a source may expand to.
const MOST_BYTES: usize = 1 << 20;

/// The longest repeat that is given a character of its own.
const LONGEST_REPEAT: usize = 60;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Compressor {
    /// The code that expands and runs the literal `$Q`. `$T` has the characters that stand for repeats.
    to: String,
    method: CompressionMethod,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum CompressionMethod {
    /// A bare stream, in a literal with Python's escapes.
    Deflate,
    /// A stream with a header and a checksum, in a literal that escapes only `\` and `'`.
    Zlib,
    /// Each repeat is put at the end, after an unused character that takes its place.
    Crush,
}

impl Compressor {
    /// `rounds` is how hard to try, where that makes a difference.
    pub fn compress(&self, code: &str, rounds: NonZeroU64) -> Option<Vec<u8>> {
        let deflated = |format| {
            let options = zopfli::Options { iteration_count: rounds, ..Default::default() };
            let mut made = Vec::new();
            zopfli::compress(options, format, code.as_bytes(), &mut made).ok().map(|()| made)
        };
        let (literal, marks) = match self.method {
            CompressionMethod::Deflate => {
                (python_literal(&deflated(zopfli::Format::Deflate)?), Vec::new())
            }
            CompressionMethod::Zlib => {
                (plain_literal(&deflated(zopfli::Format::Zlib)?)?, Vec::new())
            }
            CompressionMethod::Crush => {
                let (text, marks) = crushed(code.into());
                let escaped = text.replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r");
                let quoted = |quote: &str| {
                    [
                        quote.as_bytes(),
                        &escaped.replace(quote, format!("\\{quote}")),
                        quote.as_bytes(),
                    ]
                    .concat()
                };
                (["'", "\""].map(quoted).into_iter().min_by_key(Vec::len)?, marks)
            }
        };
        let (start, end) = self.to.split_once("$Q")?;
        Some([start.as_bytes(), &literal, &end.as_bytes().replace("$T", marks)].concat())
    }

    /// Whether other names for the variables may make it shorter.
    pub fn heeds_names(&self) -> bool {
        self.method != CompressionMethod::Crush
    }

    /// What `code` would run, if it is compressed in this way. The code around its literal may be any.
    pub fn expand(&self, code: &[u8]) -> Option<String> {
        let has_escapes = self.method != CompressionMethod::Zlib;
        let (literal, rest) = longest_literal(code, has_escapes)?;
        let made = if self.method == CompressionMethod::Crush {
            let marks = longest_literal(rest, true).filter(|_| rest.contains_str("pop()"))?.0;
            marks.into_iter().try_fold(literal, |text, mark| {
                let (body, repeat) = text.rsplit_once_str(&[mark])?;
                let fits = body.len() * repeat.len() < MOST_BYTES * 16;
                fits.then(|| body.replace([mark], repeat)).filter(|it| it.len() < MOST_BYTES)
            })?
        } else {
            use miniz_oxide::inflate::{
                decompress_to_vec_with_limit, decompress_to_vec_zlib_with_limit,
            };
            code.find("zlib")?;
            let wrapped = decompress_to_vec_zlib_with_limit(&literal, MOST_BYTES);
            wrapped.or_else(|_| decompress_to_vec_with_limit(&literal, MOST_BYTES)).ok()?
        };
        String::from_utf8(made).ok()
    }
}

/// In the quotes that need the fewest escapes. Python keeps a `\` that starts no escape.
fn python_literal(bytes: &[u8]) -> Vec<u8> {
    let quoted = |quote: &[u8]| {
        let mut made = quote.to_vec();
        for (at, &byte) in bytes.iter().enumerate() {
            let next = bytes.get(at + 1);
            let ends_it = [&bytes[at..], quote].concat().starts_with(quote);
            match byte {
                0 if next.is_some_and(|it| (b'0'..b'8').contains(it)) => made.extend(b"\\000"),
                0 => made.extend(b"\\0"),
                b'\r' => made.extend(b"\\r"),
                b'\n' if quote.len() == 1 => made.extend(b"\\n"),
                b'\\' if next.is_none_or(|it| b"\0\r\n\\'\"abfnrtvxNuU01234567".contains(it)) => {
                    made.extend(b"\\\\")
                }
                _ if ends_it => made.extend([b'\\', byte]),
                _ => made.push(byte),
            }
        }
        [&made, quote].concat()
    };
    [&b"'"[..], b"\"", b"'''", b"\"\"\""]
        .map(quoted)
        .into_iter()
        .min_by_key(Vec::len)
        .unwrap_or_default()
}

/// Nothing if it has a CRLF, which would be read as a newline.
fn plain_literal(bytes: &[u8]) -> Option<Vec<u8>> {
    let escaped = |(at, &byte): (usize, &u8)| {
        let starts_escape = byte == b'\\' && bytes.get(at + 1).is_none_or(|it| b"\\'".contains(it));
        (starts_escape || byte == b'\'').then_some(b'\\').into_iter().chain([byte])
    };
    let inner = bytes.iter().enumerate().flat_map(escaped);
    (!bytes.contains_str("\r\n")).then(|| [b'\''].into_iter().chain(inner).chain([b'\'']).collect())
}

/// The value of the longest string literal, and the code after it.
fn longest_literal(mut code: &[u8], has_escapes: bool) -> Option<(Vec<u8>, &[u8])> {
    let mut all = Vec::new();
    while let Some(start) = code.find_byteset("'\"") {
        let is_triple = has_escapes && code[start..].starts_with(&[code[start]; 3]);
        let (quote, mut rest) = code[start..].split_at(if is_triple { 3 } else { 1 });
        let mut value = Vec::new();
        while !rest.starts_with(quote) {
            let (byte, length) = match *rest {
                [b'\\', byte @ (b'\\' | b'\''), ..] => (byte, 2),
                [b'\\', ..] if has_escapes => {
                    escape(&rest[1..]).map_or((b'\\', 1), |(it, length)| (it, length + 1))
                }
                _ => (*rest.first()?, 1),
            };
            value.push(byte);
            rest = &rest[length..];
        }
        code = &rest[quote.len()..];
        all.push((value, code));
    }
    all.into_iter().max_by_key(|(value, _)| value.len())
}

/// The byte that the escape after a `\` stands for, and the length of that escape.
fn escape(text: &[u8]) -> Option<(u8, usize)> {
    let number = |digits: &[u8], base| u8::from_str_radix(digits.to_str().ok()?, base).ok();
    let octal = text.iter().take(3).take_while(|it| (b'0'..b'8').contains(it)).count();
    match text.first()? {
        b'x' => Some((number(text.get(1..3)?, 16)?, 3)),
        _ if octal > 0 => Some((number(&text[..octal], 8)?, octal)),
        letter => Some((b"\"\x07\x08\x0c\n\r\t\x0b"[b"\"abfnrtv".find_byte(*letter)?], 1)),
    }
}

/// The text with its repeats taken out, and the characters for them in the order to put them back.
fn crushed(mut text: Vec<u8>) -> (Vec<u8>, Vec<u8>) {
    let is_free = |it: &u8| !b"\n\r\\'\"".contains(it) && !text.contains(it);
    let (free, mut marks) = ((1..127).rev().filter(is_free).collect_vec(), Vec::new());
    for mark in free {
        let (mut best, mut starts) = ((0, Vec::new()), (0..text.len()).collect_vec());
        // Only where a repeat starts can a longer one.
        for length in 2..=LONGEST_REPEAT {
            let mut places: HashMap<&[u8], Vec<usize>> = HashMap::new();
            for &at in starts.iter().filter(|&&at| at + length <= text.len()) {
                places.entry(&text[at..at + length]).or_default().push(at);
            }
            // A repeat must not cut a character in two.
            places.retain(|repeat, all| all.len() > 1 && repeat.is_ascii());
            for (repeat, all) in &places {
                let apart = all
                    .iter()
                    .copied()
                    .coalesce(|a, b| if b < a + length { Ok(a) } else { Err((a, b)) });
                let count = apart.count();
                best =
                    best.max((((count - 1) * length).saturating_sub(count + 2), repeat.to_vec()));
            }
            starts = places.into_values().flatten().collect();
        }
        if best.0 == 0 {
            break;
        }
        text = [text.replace(&best.1, [mark]), vec![mark], best.1].concat();
        marks.insert(0, mark);
    }
    (text, marks)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::value::tests::seeded(300))]

        #[test]
        fn a_literal_reads_back(bytes in prop::collection::vec(prop::sample::select(&b"\0\r\n\\'\"x7n\xe9q"[..]), 1..12)) {
            let literal = python_literal(&bytes);
            prop_assert_eq!(longest_literal(&literal, true), Some((bytes.clone(), &[][..])));
            if let Some(literal) = plain_literal(&bytes) {
                prop_assert_eq!(longest_literal(&literal, false), Some((bytes, &[][..])));
            }
        }
    }
}
