//! Places within a value, and copies of it that differ at one.

use std::collections::VecDeque;

use super::Value;

/// The index to take at each level of lists, tuples, sets and maps.
pub type Place = Vec<usize>;

impl Value {
    /// Every place, outermost first, with what is there. A long list's are made as they are needed.
    pub(super) fn places(&self) -> impl Iterator<Item = (Place, &Value)> {
        let mut open = VecDeque::from([(Place::new(), self.items().iter().enumerate())]);
        let inner = std::iter::from_fn(move || {
            loop {
                let (outer, items) = open.front_mut()?;
                let Some((index, item)) = items.next() else {
                    open.pop_front();
                    continue;
                };
                let place = [&outer[..], &[index]].concat();
                if !item.items().is_empty() {
                    open.push_back((place.clone(), item.items().iter().enumerate()));
                }
                return Some((place, item));
            }
        });
        [(Place::new(), self)].into_iter().chain(inner)
    }

    /// A copy with `new` at `place`. What was there is not copied.
    pub(super) fn replaced(&self, place: &[usize], new: Value) -> Value {
        let Some((&at, inner)) = place.split_first() else { return new };
        let items = self.items();
        let (before, after) = (items[..at].iter().cloned(), items[at + 1..].iter().cloned());
        let items = before.chain([items[at].replaced(inner, new)]).chain(after).collect();
        self.with_items(items)
    }

    /// This value with `new` at `place`.
    pub(super) fn with(mut self, place: &[usize], new: Value) -> Value {
        let mut at = &mut self;
        for &index in place {
            at = match at {
                Value::List(items)
                | Value::Tuple(items)
                | Value::Set(items)
                | Value::Map(items) => &mut items[index],
                leaf => leaf,
            };
        }
        *at = new;
        self
    }

    /// A copy with `change` made to every `int` in it.
    pub(super) fn map_ints(&self, change: &dyn Fn(i64) -> i64) -> Value {
        match self {
            Value::Int(n) => Value::Int(change(*n)),
            other => other.map_items(|item| item.map_ints(change)),
        }
    }

    pub fn int(&self) -> Option<i64> {
        if let Value::Int(n) = self { Some(*n) } else { None }
    }
}
