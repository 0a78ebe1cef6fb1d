//! The tokens of a source in any language.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// A name that the source gives a value.
    Variable,
    Word,
    Number,
    /// What stands between quotes.
    Text,
    Comment,
    Sign,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub bytes: Range<usize>,
    pub class: Class,
}

pub fn is_wordy(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub fn class_of(token: &str) -> Class {
    match token.chars().next() {
        Some('0'..='9') => Class::Number,
        Some(c) if is_wordy(c) => Class::Word,
        _ => Class::Sign,
    }
}

/// Adds the tokens in these `bytes` of `text`: each word, each number, and each other character.
pub fn split(text: &str, bytes: Range<usize>, tokens: &mut Vec<Token>) {
    let mut at = bytes.start;
    while let Some(first) = text[at..bytes.end].chars().next() {
        let rest = &text[at..bytes.end];
        let length = match class_of(rest) {
            Class::Number => rest.find(|c: char| !c.is_ascii_digit()),
            Class::Word => rest.find(|c| !is_wordy(c)),
            _ => Some(first.len_utf8()),
        };
        let end = at + length.unwrap_or(rest.len());
        if !first.is_ascii_whitespace() {
            tokens.push(Token { bytes: at..end, class: class_of(rest) });
        }
        at = end;
    }
}

/// For each token that is a bracket, the one that goes with it.
pub fn partners(text: &str, tokens: &[Token]) -> Vec<Option<usize>> {
    let (mut partners, mut open) = (vec![None; tokens.len()], Vec::new());
    for (at, token) in tokens.iter().enumerate().filter(|(_, it)| it.class == Class::Sign) {
        match &text[token.bytes.clone()] {
            "(" | "[" | "{" | "${" | "#{" => open.push(at),
            ")" | "]" | "}" => {
                if let Some(opener) = open.pop() {
                    (partners[at], partners[opener]) = (Some(opener), Some(at));
                }
            }
            _ => {}
        }
    }
    partners
}
