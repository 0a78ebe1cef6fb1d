//! The closed list of Rust types that a shape may name.

use crate::value::MAX_DEPTH;

pub const NAMES: [&str; 19] = [
    "_", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize",
    "f32", "f64", "bool", "char", "String", "str",
];

const GENERICS: [&str; 4] = ["Vec<", "IntoIter<", "Option<", "HashSet<"];

/// Splits a list of types at its commas, and refuses any that is not on the closed list. With no
/// paths, macros or expressions in it, a type cannot carry code.
pub fn parse_types(text: &str) -> Result<Vec<String>, String> {
    let refusal = || {
        let names = NAMES[1..].join(" ");
        format!(
            "`{text}` is not a list of allowed types: {names}, and Vec<T>, IntoIter<T>, Option<T>, HashSet<T>, HashMap<K,V>, &T, &mut T, [T], [T;N] and tuples of them"
        )
    };
    let (mut types, mut rest) = (Vec::new(), text);
    loop {
        let after = skip_type(rest, 0).ok_or_else(refusal)?;
        types.push(rest[..rest.len() - after.len()].replace("&mut", "&mut "));
        match after.strip_prefix(',') {
            Some(more) => rest = more,
            None if after.is_empty() => return Ok(types),
            None => return Err(refusal()),
        }
    }
}

fn skip_type(text: &str, depth: usize) -> Option<&str> {
    let inner = |text| if depth < MAX_DEPTH { skip_type(text, depth + 1) } else { None };
    if let Some(rest) = text.strip_prefix("&mut").or(text.strip_prefix('&')) {
        inner(rest)
    } else if let Some(rest) = GENERICS.iter().find_map(|name| text.strip_prefix(name)) {
        inner(rest)?.strip_prefix('>')
    } else if let Some(rest) = text.strip_prefix("HashMap<") {
        inner(inner(rest)?.strip_prefix(',')?)?.strip_prefix('>')
    } else if let Some(rest) = text.strip_prefix('[') {
        let rest = inner(rest)?;
        let length = rest
            .strip_prefix(';')
            .map(|length| length.trim_start_matches(|c: char| c.is_ascii_digit()));
        length.unwrap_or(rest).strip_prefix(']')
    } else if let Some(rest) = text.strip_prefix('(') {
        let mut rest = inner(rest)?;
        while let Some(more) = rest.strip_prefix(',') {
            rest = inner(more)?;
        }
        rest.strip_prefix(')')
    } else {
        let end = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
        NAMES.contains(&&text[..end]).then(|| &text[end..])
    }
}
