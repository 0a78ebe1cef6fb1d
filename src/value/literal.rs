//! Splits text into words, quoted strings and bracketed lists, as languages print them.

use super::text::clip;
use super::{Loose, MAX_DEPTH};

/// The items of `text`, which commas or blanks separate.
pub fn parse(text: &str) -> Result<Vec<Loose>, String> {
    Parser { rest: text }.items(None, 0)
}

struct Parser<'a> {
    rest: &'a str,
}

impl Parser<'_> {
    fn items(&mut self, closer: Option<char>, depth: usize) -> Result<Vec<Loose>, String> {
        if depth > MAX_DEPTH {
            return Err(format!("brackets nest more than {MAX_DEPTH} deep"));
        }
        let mut items = Vec::new();
        let mut comma_allowed = false;
        loop {
            self.rest = self.rest.trim_ascii_start();
            let next = self.rest.chars().next();
            if next == closer {
                self.next();
                return Ok(items);
            }
            match next {
                None => return Err(format!("a `{}` is missing", closer.unwrap_or(']'))),
                Some(',') if comma_allowed => drop(self.next()),
                Some(',') => return Err("an item is missing before a comma".to_owned()),
                Some(stray @ (']' | ')')) => return Err(format!("a `{stray}` closes nothing")),
                Some('{') => return Err("a set or hash is not a list".to_owned()),
                Some(first) => items.push(self.item(first, depth)?),
            }
            comma_allowed = next != Some(',');
        }
    }

    fn item(&mut self, first: char, depth: usize) -> Result<Loose, String> {
        match first {
            '[' | '(' => {
                self.refuse_abridged()?;
                self.next();
                let closer = if first == '[' { ']' } else { ')' };
                self.items(Some(closer), depth + 1).map(Loose::List)
            }
            '"' | '\'' | '`' => self.quoted(first).map(Loose::String),
            _ => {
                self.refuse_abridged()?;
                let end = self.rest.find(|c: char| c.is_ascii_whitespace() || ",[]()".contains(c));
                let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
                self.rest = rest;
                if let Some(list) = after_typed_array_label(word, rest) {
                    self.rest = list;
                    return self.item('[', depth);
                }
                Ok(Loose::Word(word.to_owned()))
            }
        }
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
        self.next();
        let mut text = String::new();
        loop {
            match self.next() {
                None => return Err(format!("a closing {quote} is missing")),
                Some('\\') => text.push(self.escape().ok_or("a string has a broken escape")?),
                Some(c) if c != quote => text.push(c),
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

/// Node prints a typed array as `Int32Array(3) [ 1, 2, 3 ]`. Gives the text from the `[` on.
fn after_typed_array_label<'a>(word: &str, rest: &'a str) -> Option<&'a str> {
    let length = rest.strip_prefix('(').filter(|_| word.ends_with("Array"))?;
    let list = length.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(") ")?;
    list.starts_with('[').then_some(list)
}
