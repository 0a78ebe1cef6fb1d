//! The closed list of Rust types that a shape may name.

use crate::value::MAX_DEPTH;

const NAMES: [&str; 21] = [
    "_", "i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "u128", "usize",
    "f32", "f64", "bool", "char", "String", "str", "Chars", "Bytes",
];

const GENERICS: [&str; 9] = [
    "Vec<",
    "VecDeque<",
    "IntoIter<",
    "Iter<",
    "Iterator<",
    "Box<",
    "Option<",
    "HashSet<",
    "BTreeSet<",
];

/// Refuses a type that is not on the closed list. With no paths, macros or expressions in it, a
/// type cannot carry code.
pub fn check(ty: &str) -> Result<(), String> {
    if skip_type(&ty.replace(' ', ""), 0) == Some("") {
        return Ok(());
    }
    let (names, generics) = (NAMES[1..].join(" "), GENERICS.join("T>, "));
    Err(format!(
        "`{ty}` is not among the allowed types: {names}, and {generics}T>, HashMap<K,V>, &T, &mut T, [T], [T;N] and tuples of them"
    ))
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
    } else if let Some(rest) = text.strip_prefix("()") {
        Some(rest)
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
