//! A value in the search over strings and lists.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use serde_json::Value as Json;

use crate::runner::Seen;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Item {
    Number(i64),
    Truth(bool),
    /// Its items are the codes of its characters.
    Text(Rc<Items>),
    List(Rc<Items>),
    /// What JavaScript and Ruby give for an item that is not there.
    Nothing,
}

/// It keeps its hash, so that a table is compared by its rows and not by its cells.
#[derive(Debug, Eq)]
pub struct Items {
    pub all: Vec<Item>,
    hash: u64,
}

impl PartialEq for Items {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
    }
}

impl Hash for Items {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.hash.hash(state);
    }
}

impl Ord for Items {
    fn cmp(&self, other: &Self) -> Ordering {
        self.all.cmp(&other.all)
    }
}

impl PartialOrd for Items {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Item {
    pub fn seen(seen: &Seen) -> Option<Self> {
        match seen {
            Seen::Integer(number) => Some(Item::Number(*number)),
            Seen::Truth(truth) => Some(Item::Truth(*truth)),
            Seen::Sequence(it) => {
                Self::of(&serde_json::from_slice(&hex::decode(&**it).ok()?).ok()?)
            }
            Seen::Other => None,
        }
    }

    pub fn of(json: &Json) -> Option<Self> {
        Some(match json {
            Json::Bool(truth) => Item::Truth(*truth),
            Json::Number(number) => Item::Number(number.as_i64()?),
            Json::String(text) => Item::text(text),
            Json::Array(all) => Item::list(all.iter().map(Item::of).collect::<Option<Vec<_>>>()?),
            Json::Null | Json::Object(_) => return None,
        })
    }

    pub fn text(text: &str) -> Self {
        Item::Text(Item::gathered(text.chars().map(|it| Item::Number(it as i64))))
    }

    pub fn list(all: impl IntoIterator<Item = Item>) -> Self {
        Item::List(Item::gathered(all))
    }

    /// A string if this is one, and otherwise a list.
    pub fn like(&self, all: impl IntoIterator<Item = Item>) -> Self {
        if self.is_text() { Item::Text(Item::gathered(all)) } else { Item::list(all) }
    }

    fn gathered(all: impl IntoIterator<Item = Item>) -> Rc<Items> {
        let all = Vec::from_iter(all);
        Rc::new(Items { hash: Item::hash_of(&all), all })
    }

    /// A truth has the hash of its number, as it equals that in a Python list.
    pub fn hash_of(all: &[Item]) -> u64 {
        let own = |item: &Item| match item {
            Item::Text(it) => !it.hash,
            Item::List(it) => it.hash,
            _ => item.number().unwrap_or(i64::MIN).cast_unsigned(),
        };
        let mix = |hash: u64, item| {
            (hash ^ own(item)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
        };
        all.iter().fold(0x243f_6a88_85a3_08d3, mix)
    }

    pub fn is_text(&self) -> bool {
        matches!(self, Item::Text(_))
    }

    pub fn number(&self) -> Option<i64> {
        match *self {
            Item::Number(number) => Some(number),
            Item::Truth(truth) => Some(truth.into()),
            _ => None,
        }
    }

    pub fn items(&self) -> Option<&[Item]> {
        match self {
            Item::Text(it) | Item::List(it) => Some(&it.all),
            _ => None,
        }
    }

    /// One of its items as the language gives it, which for a string is a string.
    pub fn element(&self, item: &Item) -> Item {
        if self.is_text() { self.like([item.clone()]) } else { item.clone() }
    }

    pub fn elements(&self) -> Option<impl Iterator<Item = Item>> {
        Some(self.items()?.iter().map(|it| self.element(it)))
    }
}
