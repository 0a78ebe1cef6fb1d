//! The text of a text challenge as a value with parts, so that it can be shrunk and damaged.

use itertools::Itertools;

use super::text::lines;
use super::{MAX_INT, Value};

/// A list of lines, each a list of words and integers. With more lines after it, the first line
/// usually holds counts, so it is set apart as a tuple.
pub fn split(text: &[u8]) -> Value {
    let word = |word: &str| {
        let number = word
            .parse::<i64>()
            .ok()
            .filter(|n| n.to_string() == word && n.unsigned_abs() <= MAX_INT as u64);
        number.map_or_else(|| Value::String(word.to_owned()), Value::Int)
    };
    let text = String::from_utf8_lossy(text);
    let mut all = lines(&text).map(|line| line.split(' ').map(word).collect_vec()).collect_vec();
    let head = if all.len() > 1 { all.remove(0) } else { Vec::new() };
    Value::Tuple(vec![Value::Tuple(head), Value::List(all.into_iter().map(Value::List).collect())])
}

/// The text of something that came from [`split`], ending as `like` does.
pub fn join(parts: &Value, like: &[u8]) -> Value {
    let word = |word: &Value| match word {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    };
    let (head, rest) = (&parts.items()[0], &parts.items()[1]);
    let all = Some(head).filter(|head| !head.items().is_empty()).into_iter().chain(rest.items());
    let mut text = all.map(|line| line.items().iter().map(word).join(" ") + "\n").join("");
    if !like.ends_with(b"\n") {
        text.pop();
    }
    Value::Text(text.into_bytes())
}
