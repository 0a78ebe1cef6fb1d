//! Splits text into words, quoted strings, lists, sets and maps, as languages print them.

use super::text::clip;
use super::{Loose, MAX_DEPTH};

/// Who wrote a text. People curl their quotes, and leave them off strings.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Printed,
    /// A blank ends a word, in a list that has no commas.
    PastedWords,
    /// Only a comma or a bracket does.
    PastedPhrases,
}

/// The items of `text`, which commas or blanks separate.
pub fn parse(text: &str) -> Result<Vec<Loose>, String> {
    parse_as(text, Style::Printed)
}

pub fn parse_as(text: &str, style: Style) -> Result<Vec<Loose>, String> {
    match (LiteralParser { rest: text, style }).items(None, 0)? {
        Loose::List(items) => Ok(items),
        other => Ok(vec![other]),
    }
}

/// The quotes that people write, by the kind that closes them.
const QUOTES: [&str; 5] = ["\"", "'", "`", "“”„", "‘’"];

pub fn is_quote(c: char) -> bool {
    QUOTES.iter().any(|kind| kind.contains(c))
}

/// The text after the pasted string that `text` starts with, if that has an end.
pub fn after_quoted(text: &str) -> Option<&str> {
    let mut parser = LiteralParser { rest: text, style: Style::PastedWords };
    let quote = parser.next()?;
    loop {
        match parser.next()? {
            '\\' => drop(parser.next()),
            c if parser.closes(quote, c) => return Some(parser.rest),
            _ => {}
        }
    }
}

/// What Python, Ruby and Rust print around a value.
const WRAPPERS: [(&str, char); 6] = [
    ("set(", ')'),
    ("frozenset(", ')'),
    ("Counter(", ')'),
    ("Some(", ')'),
    ("#<Set:", '>'),
    ("Set[", ']'),
];

struct LiteralParser<'a> {
    rest: &'a str,
    style: Style,
}

impl<'a> LiteralParser<'a> {
    fn items(&mut self, closer: Option<char>, depth: usize) -> Result<Loose, String> {
        if depth > MAX_DEPTH {
            return Err(format!("brackets nest more than {MAX_DEPTH} deep"));
        }
        let (mut items, mut entries) = (Vec::new(), 0);
        let (mut comma_allowed, mut has_comma, mut lacks_comma) = (false, false, false);
        loop {
            let style = self.style;
            self.rest = self.rest.trim_start_matches(|c| is_blank(c, style));
            // Vyxal prints a list as `⟨ 1 | 2 ⟩`.
            let is_bar = closer == Some('⟩') && self.rest.starts_with('|');
            let next = if is_bar { Some(',') } else { self.rest.chars().next() };
            has_comma |= next == Some(',');
            lacks_comma |= comma_allowed && next != Some(',') && next != closer;
            if has_comma && lacks_comma && style != Style::Printed {
                return Err("a comma is missing".to_owned());
            }
            if next == closer {
                self.next();
                return match closer {
                    Some('}') if entries == items.len() => Ok(Loose::Map(items)),
                    Some('}') if entries > 0 => Err("a key has no value".to_owned()),
                    Some('}') => Ok(Loose::Set(items)),
                    _ => Ok(Loose::List(items)),
                };
            }
            match next {
                None => return Err(format!("a `{}` is missing", closer.unwrap_or(']'))),
                Some(',') if comma_allowed => drop(self.next()),
                Some(',') => return Err("an item is missing before a comma".to_owned()),
                Some(stray @ (']' | ')')) => return Err(format!("a `{stray}` closes nothing")),
                Some(_) => {
                    let item = self.item(closer == Some('}'), depth)?;
                    match self.after_key().filter(|_| closer == Some('}')) {
                        Some(rest) => {
                            (self.rest, entries) = (rest, entries + 1);
                            items.push(Loose::List(vec![item, self.item(true, depth)?]));
                        }
                        None => items.push(item),
                    }
                }
            }
            comma_allowed = next != Some(',');
        }
    }

    /// The text from a key's value on, if one follows.
    fn after_key(&self) -> Option<&'a str> {
        let rest = self.rest.trim_ascii_start();
        rest.strip_prefix(':').or_else(|| rest.strip_prefix("=>")).map(str::trim_ascii_start)
    }

    fn item(&mut self, in_braces: bool, depth: usize) -> Result<Loose, String> {
        self.refuse_abridged()?;
        if let Some(labelled) = self.labelled(depth) {
            return labelled;
        }
        let start = self.rest;
        match self.next() {
            Some('[') => self.items(Some(']'), depth + 1),
            Some('(') => self.items(Some(')'), depth + 1),
            Some('⟨') if self.style == Style::Printed => self.items(Some('⟩'), depth + 1),
            Some('{') => self.items(Some('}'), depth + 1),
            Some(quote)
                if is_quote(quote) && (quote.is_ascii() || self.style != Style::Printed) =>
            {
                self.quoted(quote).map(Loose::String)
            }
            _ => {
                let (ends, style) = (if in_braces { ",[]()}:=" } else { ",[]()" }, self.style);
                let parts = |c| style != Style::PastedPhrases && is_blank(c, style);
                let end = start.find(|c| parts(c) || ends.contains(c));
                let word;
                (word, self.rest) = start.split_at(end.unwrap_or(start.len()));
                match word {
                    "" => Err(format!("an item is missing at `{}`", clip(start, 12))),
                    _ if style == Style::Printed => Ok(Loose::Word(word.to_owned())),
                    _ => Ok(Loose::Word(word.trim_end().to_owned())),
                }
            }
        }
    }

    /// Whether `c`, which has just been read, ends a string. A curled `’` may be an apostrophe.
    fn closes(&self, quote: char, c: char) -> bool {
        let is_alike = c == quote
            || !quote.is_ascii()
                && QUOTES.iter().any(|kind| kind.contains(quote) && kind.contains(c));
        is_alike && !(c == '’' && self.rest.starts_with(char::is_alphanumeric))
    }

    /// A value that a language prints with the name of its type, if one comes next.
    fn labelled(&mut self, depth: usize) -> Option<Result<Loose, String>> {
        if !self.rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == '#') {
            return None;
        }
        if let Some(rest) = after_node_label(self.rest) {
            self.rest = rest;
            return Some(self.item(false, depth));
        }
        let (opener, closer) = WRAPPERS.iter().find(|(opener, _)| self.rest.starts_with(opener))?;
        self.rest = &self.rest[opener.len()..];
        Some(self.items(Some(*closer), depth + 1).map(|inside| match inside.items() {
            [only] if *closer != ']' => only.clone(),
            items => Loose::Set(items.to_vec()),
        }))
    }

    /// Node leaves out the end of a long list, and the inside of a deep one.
    fn refuse_abridged(&self) -> Result<(), String> {
        let counted = self.rest.strip_prefix("... ");
        let counted = counted.map(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()));
        if counted.is_some_and(|rest| rest.starts_with(" more item"))
            || self.rest.starts_with("[Array]")
        {
            let place = clip(self.rest.lines().next().unwrap_or_default(), 24);
            return Err(format!(
                "console.log cut the list short at `{place}`; print it with JSON.stringify or join"
            ));
        }
        Ok(())
    }

    fn quoted(&mut self, quote: char) -> Result<String, String> {
        let mut text = String::new();
        loop {
            match self.next() {
                None => return Err(format!("a closing {quote} is missing")),
                // In a post, as in `"\_/"`, such a backslash stands for itself.
                Some('\\')
                    if self.style != Style::Printed && self.rest.starts_with(is_unescaped) =>
                {
                    text.push('\\')
                }
                Some('\\') => text.push(self.escape().ok_or("a string has a broken escape")?),
                Some(c) if !self.closes(quote, c) => text.push(c),
                // Node breaks a long string into quoted lines with `+` between them.
                Some(_) => match self.rest.strip_prefix(" +\n").map(str::trim_ascii_start) {
                    Some(more) if more.starts_with(quote) => self.rest = &more[1..],
                    _ => return Ok(text),
                },
            }
        }
    }

    fn escape(&mut self) -> Option<char> {
        Some(match self.next()? {
            'n' => '\n',
            't' => '\t',
            'r' => '\r',
            '0' => '\0',
            'a' => '\x07',
            'b' => '\x08',
            'v' => '\x0b',
            'f' => '\x0c',
            'e' => '\x1b',
            'x' => char::from_u32(self.hex(2)?)?,
            'U' => char::from_u32(self.hex(8)?)?,
            'u' if self.rest.starts_with('{') => {
                let (digits, rest) = self.rest[1..].split_once('}')?;
                self.rest = rest;
                char::from_u32(u32::from_str_radix(digits, 16).ok()?)?
            }
            'u' => {
                let high = self.hex(4)?;
                if let Some(whole) = char::from_u32(high) {
                    return Some(whole);
                }
                self.rest = self.rest.strip_prefix("\\u")?;
                char::decode_utf16([high as u16, self.hex(4)? as u16]).next()?.ok()?
            }
            other if other.is_ascii_punctuation() => other,
            _ => return None,
        })
    }

    fn hex(&mut self, length: usize) -> Option<u32> {
        let (digits, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        u32::from_str_radix(digits, 16).ok()
    }

    fn next(&mut self) -> Option<char> {
        let mut chars = self.rest.chars();
        let next = chars.next();
        self.rest = chars.as_str();
        next
    }
}

fn is_unescaped(c: char) -> bool {
    !c.is_ascii_alphanumeric() && c != '\\' && !is_quote(c)
}

fn is_blank(c: char, style: Style) -> bool {
    c.is_ascii_whitespace() || style != Style::Printed && c.is_whitespace()
}

/// Node prints `Int32Array(2) [ 1, 2 ]` and `Set(2) { 1, 2 }`. Gives the text from the bracket on.
fn after_node_label(text: &str) -> Option<&str> {
    let (name, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric())?);
    let is_known = name.ends_with("Array") || name == "Set" || name == "Map";
    let length = rest.strip_prefix('(').filter(|_| is_known)?;
    let list = length.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(") ")?;
    list.starts_with(['[', '{']).then_some(list)
}
