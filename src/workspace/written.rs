//! The values in a file of cases, which are most of a large league. They are read with no copies.

use std::collections::HashMap;
use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Unexpected, Visitor};

use crate::value::Loose;

pub struct Written(pub Loose);

impl<'de> Deserialize<'de> for Written {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(LooseVisitor).map(Written)
    }
}

/// A list of fewer bytes than this is not worth taking out.
const LONG: usize = 32;

/// Takes the long lists out of a TOML text, since a JSON parser reads the same list ten times faster.
/// Gives the text with a padded `0` in place of each, and the lists by where they start.
///
/// On a line with no quote and no comment, what follows `=` can only be a value, unless a string
/// of several lines is open.
pub fn take_lists(text: &str) -> (String, HashMap<usize, Written>) {
    let (mut rest, mut lists, mut start) = (text.to_owned(), HashMap::new(), 0);
    if ["\"\"\"", "'''", "each"].iter().any(|sign| text.contains(sign)) {
        return (rest, lists);
    }
    for line in text.split_inclusive('\n') {
        let is_plain = ['"', '\'', '#', '\r'].iter().all(|&sign| !line.contains(sign));
        for (at, _) in line.match_indices('=').filter(|_| is_plain) {
            let value = line[at + 1..].trim_start_matches(' ');
            let mut json = serde_json::Deserializer::from_str(value).into_iter();
            if let Some(Ok(list @ Written(Loose::List(_)))) = json.next()
                && let length @ LONG.. = json.byte_offset()
                && is_exact(&list.0)
            {
                let from = start + line.len() - value.len();
                rest.replace_range(
                    from..from + length,
                    &("0".to_owned() + &" ".repeat(length - 1)),
                );
                lists.insert(from, list);
            }
        }
        start += line.len();
    }
    (rest, lists)
}

/// The JSON parser makes floats of `-0` and of huge integers, which TOML does not. And it
/// takes objects that are no tables.
fn is_exact(loose: &Loose) -> bool {
    match loose {
        Loose::List(items) => items.iter().all(is_exact),
        other => matches!(other, Loose::Int(_) | Loose::Bool(_)),
    }
}

struct LooseVisitor;

impl<'de> Visitor<'de> for LooseVisitor {
    type Value = Loose;

    /// Only an integer can be refused.
    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("one that fits an i64")
    }

    fn visit_bool<E: Error>(self, truth: bool) -> Result<Loose, E> {
        Ok(Loose::Bool(truth))
    }

    fn visit_i64<E: Error>(self, n: i64) -> Result<Loose, E> {
        Ok(Loose::Int(n))
    }

    fn visit_u64<E: Error>(self, n: u64) -> Result<Loose, E> {
        n.try_into().map(Loose::Int).map_err(|_| E::invalid_value(Unexpected::Unsigned(n), &self))
    }

    fn visit_f64<E: Error>(self, x: f64) -> Result<Loose, E> {
        Ok(Loose::Float(x))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Loose, E> {
        Ok(Loose::String(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Loose, A::Error> {
        let mut items = Vec::with_capacity(list.size_hint().unwrap_or(16));
        while let Some(Written(item)) = list.next_element()? {
            items.push(item);
        }
        Ok(Loose::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Loose, A::Error> {
        let table = match toml::Value::deserialize(MapAccessDeserializer::new(map))? {
            toml::Value::Table(table) => table,
            other => return Ok(Loose::Other(format!("a {}", other.type_str()))),
        };
        let entry = |(key, value): (String, toml::Value)| {
            let Written(value) = value.try_into().map_err(A::Error::custom)?;
            Ok(Loose::List(vec![Loose::String(key), value]))
        };
        table.into_iter().map(entry).collect::<Result<_, _>>().map(Loose::Map)
    }
}
