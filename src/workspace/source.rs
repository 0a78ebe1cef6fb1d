//! An entry's bytes. What is counted here is exactly what runs.

use std::path::Path;

use bstr::ByteSlice;

use crate::language::CodePage;
use crate::value::text::{BOM, count, has_utf16_mark};

#[derive(Clone, Debug, Default)]
pub struct Source {
    pub code: Vec<u8>,
    pub bytes: u64,
    pub chars: u64,
    /// What was dropped, and how it was counted, where that is not plain to see.
    pub notes: Vec<String>,
    /// Why this cannot be run at all.
    pub refusal: Option<String>,
}

impl Source {
    /// A file as it was saved, but no more of it than it takes to see that it is over `limit`.
    pub(super) fn read(path: &Path, limit: u64) -> std::io::Result<Vec<u8>> {
        super::read_at_most(path, enough(limit))
    }

    pub(super) fn count(
        saved: Vec<u8>,
        length: u64,
        raw: bool,
        limit: u64,
        page: Option<&CodePage>,
    ) -> Self {
        let enough = enough(limit);
        let whole = (saved.len() as u64) < enough;
        let mut source = Source::new(saved, raw || !whole);
        if !whole {
            source.bytes = length.max(enough);
            source.chars = source.bytes;
        } else if let (Some(page), Ok(text)) = (page, str::from_utf8(&source.code)) {
            let (bytes, note) = page.measure(text);
            source.bytes = bytes;
            source.notes.extend(note);
        }
        if source.bytes > limit {
            source.code.clear();
            let limit = bytesize::ByteSize(limit);
            source.refusal = Some(format!("the entry is larger than the source limit of {limit}"));
        }
        source
    }

    fn new(saved: Vec<u8>, raw: bool) -> Self {
        let utf8 = saved.is_utf8();
        let (code, note) = if raw || !utf8 { (saved, None) } else { without_editor_marks(&saved) };
        let refusal = if code.is_empty() {
            Some("the entry is empty".to_owned())
        } else {
            (!raw && is_utf16(&code)).then(|| {
                "the file is UTF-16; save it as UTF-8, or pass --raw to run these very bytes"
                    .to_owned()
            })
        };
        let chars = if utf8 { code.chars().count() } else { code.len() };
        Source {
            bytes: code.len() as u64,
            chars: chars as u64,
            code,
            notes: Vec::from_iter(note),
            refusal,
        }
    }
}

/// A counted byte is saved as four at most, and the rest allows for blank lines at its end.
fn enough(limit: u64) -> u64 {
    limit * 4 + (64 << 10)
}

fn without_editor_marks(saved: &[u8]) -> (Vec<u8>, Option<String>) {
    let mut dropped = Vec::new();
    let mut code =
        saved.strip_prefix(BOM).inspect(|_| dropped.push("a BOM")).unwrap_or(saved).to_vec();
    let crlf = code.find_iter("\r\n").count();
    if crlf > 0 && crlf == code.find_iter("\n").count() {
        code = code.replace("\r\n", "\n");
        dropped.push("the CRs of CRLF line ends");
    }
    let end = code.trim_end_with(|c| c == '\n').len();
    match code.len() - end {
        0 => {}
        1 => dropped.push("a final newline"),
        _ => dropped.push("final newlines"),
    }
    code.truncate(end);
    let note =
        format!("{} not counted or run: {}", count(saved.len() - end, "byte"), dropped.join(", "));
    (code, Some(note).filter(|_| !dropped.is_empty()))
}

/// UTF-16 shows in its byte-order mark, or in ASCII where every other byte is NUL.
fn is_utf16(code: &[u8]) -> bool {
    let spaced = |nul: usize| {
        code.len() >= 8 && code.iter().enumerate().all(|(at, &byte)| (byte == 0) == (at % 2 == nul))
    };
    has_utf16_mark(code) || spaced(0) || spaced(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_what_runs() {
        for (saved, code, chars) in [
            (&b"a\nb"[..], &b"a\nb"[..], 3),
            (b"\xef\xbb\xbfa\r\nb\r\n\r\n", b"a\nb", 3),
            (b"a\r\nb\n", b"a\r\nb", 4),
            (b"a\rb \n\n", b"a\rb ", 4),
            (b"a\0", b"a\0", 2),
            ("😁\n".as_bytes(), "😁".as_bytes(), 1),
            (b"\xef\xbb\xbf\xff\r\n", b"\xef\xbb\xbf\xff\r\n", 6),
        ] {
            let source = Source::new(saved.to_vec(), false);
            assert_eq!(
                (&*source.code, source.bytes, source.chars),
                (code, code.len() as u64, chars)
            );
            assert_eq!(source.notes.is_empty(), saved == code);
            assert_eq!(Source::new(saved.to_vec(), true).code, saved);
        }
    }
}
