//! The small pieces of wording that messages everywhere share.

use bstr::ByteSlice;
use itertools::Itertools;
use regex::Regex;

pub const BOM: &[u8] = "\u{feff}".as_bytes();

/// `text` cut to `limit` characters, with an ellipsis where it was cut.
pub fn clip(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// A regular expression that is written in the source, where a test meets it.
pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("it is valid")
}

/// "1 case", "2 cases".
pub fn count(n: usize, noun: &str) -> String {
    match (n, noun.strip_suffix('y')) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{n} {stem}ies"),
        (_, None) => format!("{n} {noun}s"),
    }
}

/// What to say after "unknown …": the known name nearest to `name`, and the choice if it is short.
pub fn suggest<S: AsRef<str>>(name: &str, known: impl IntoIterator<Item = S>) -> String {
    let known: Vec<String> = known.into_iter().map(|s| s.as_ref().to_owned()).collect();
    let name = clip(name, 100).to_lowercase();
    let likeness = |candidate: &String| {
        let candidate = candidate.to_lowercase();
        // In a short name, Jaro's measure misses two letters that have changed places.
        let is_swap = name.chars().sorted().eq(candidate.chars().sorted());
        strsim::jaro_winkler(&name, &candidate) + f64::from(u8::from(is_swap))
    };
    let nearest = known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    let choice = known.iter().map(|name| format!("`{name}`")).join(", ");
    match nearest {
        None => "there are none".to_owned(),
        Some(nearest) if likeness(nearest) < 0.7 && known.len() <= 12 => format!("known: {choice}"),
        Some(nearest) => format!("did you mean `{nearest}`?"),
    }
}

/// The lines of `text`, where a final newline ends the last line and starts no other.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split_terminator('\n')
}

/// `bytes` as text, with whatever is not UTF-8 spelled `\xNN` so that no difference is lost.
pub fn from_bytes(bytes: &[u8]) -> String {
    bytes
        .utf8_chunks()
        .map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii()))
        .collect()
}

/// Whether `c` could drive a terminal, reorder text, or pass unseen. A newline is none of those.
pub fn is_invisible(c: char) -> bool {
    c != '\n' && c != ' ' && (c.is_control() || c.is_whitespace())
        || matches!(c, '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
        || matches!(
            c,
            '\u{115f}' | '\u{1160}' | '\u{3164}' | '\u{ffa0}' | '\u{e0000}'..='\u{e007f}'
        )
}

/// `text` with its invisible characters spelled out. Newlines stay.
pub fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            _ if !is_invisible(c) => shown.push(c),
            _ if c.is_ascii() => shown.extend((c as u8).escape_ascii().map(char::from)),
            _ => shown.extend(c.escape_unicode()),
        }
    }
    shown
}

/// Like [`visible`], for a name or any other text with room for one line. A joiner stays where it
/// is part of the spelling, as in Persian and in emoji.
pub fn one_line(text: &str) -> String {
    let characters: Vec<char> = text.chars().collect();
    let joins = |at: usize| characters.get(at).is_some_and(|&c| !c.is_ascii() && !is_invisible(c));
    let shown = |(at, &c): (usize, &char)| match c {
        '\n' => "\\n".to_owned(),
        '\u{200c}' | '\u{200d}' if joins(at.wrapping_sub(1)) && joins(at + 1) => c.to_string(),
        _ => visible(c.encode_utf8(&mut [0; 4])),
    };
    characters.iter().enumerate().map(shown).collect()
}

/// `text` cut to at most `height` lines of `width` characters, saying how many lines are left out.
pub fn excerpt(text: &str, height: usize, width: usize) -> String {
    let mut kept: Vec<String> = lines(text).take(height).map(|line| clip(line, width)).collect();
    match lines(text).count().saturating_sub(height) {
        0 => {}
        more => kept.push(format!("… {}", count(more, "more line"))),
    }
    kept.join("\n")
}

/// The backticks that can enclose `code` in Markdown: more than any run of them in it.
pub fn fence(code: &str) -> String {
    "`".repeat(code.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1)
}

/// Whether a file starts with UTF-16's byte-order mark.
pub fn has_utf16_mark(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff")
}

/// A file's text as it was before an editor gave it a BOM or CRLF line ends.
pub fn clean(bytes: &[u8]) -> Vec<u8> {
    bytes.strip_prefix(BOM).unwrap_or(bytes).replace("\r\n", "\n")
}
