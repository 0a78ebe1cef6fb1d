//! A value in a file of cases. It is read directly, since a `toml::Value` would be one more copy.

use std::fmt;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use crate::value::Loose;

pub struct Written(pub Loose);

impl<'de> Deserialize<'de> for Written {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Reader).map(Written)
    }
}

struct Reader;

impl<'de> Visitor<'de> for Reader {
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

    fn visit_f64<E: Error>(self, x: f64) -> Result<Loose, E> {
        Ok(Loose::Float(x))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Loose, E> {
        Ok(Loose::String(text.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Loose, A::Error> {
        let mut items = Vec::with_capacity(list.size_hint().unwrap_or(0));
        while let Some(Written(item)) = list.next_element()? {
            items.push(item);
        }
        Ok(Loose::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Loose, A::Error> {
        let other = toml::Value::deserialize(MapAccessDeserializer::new(map))?;
        Ok(Loose::Other(format!("a {}", other.type_str())))
    }
}
