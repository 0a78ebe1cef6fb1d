//! Places within a value, and copies of it that differ at one.

use super::Value;

/// The index to take at each level of lists and tuples.
pub type Place = Vec<usize>;

impl Value {
    /// Every place, outermost first, with what is there.
    pub(super) fn places(&self) -> Vec<(Place, &Value)> {
        let mut all = vec![(Place::new(), self)];
        let mut next = 0;
        while let Some((place, value)) = all.get(next).cloned() {
            all.extend(
                value
                    .items()
                    .iter()
                    .enumerate()
                    .map(|(index, item)| ([&place[..], &[index]].concat(), item)),
            );
            next += 1;
        }
        all
    }

    /// This value with `new` at `place`.
    pub(super) fn with(mut self, place: &[usize], new: Value) -> Value {
        let mut at = &mut self;
        for &index in place {
            at = match at {
                Value::List(items) | Value::Tuple(items) => &mut items[index],
                leaf => leaf,
            };
        }
        *at = new;
        self
    }

    /// A copy with `change` made to every `int` in it.
    pub(super) fn map_ints(&self, change: &dyn Fn(i64) -> i64) -> Value {
        let inner = |items: &[Value]| items.iter().map(|item| item.map_ints(change)).collect();
        match self {
            Value::Int(n) => Value::Int(change(*n)),
            Value::List(items) => Value::List(inner(items)),
            Value::Tuple(items) => Value::Tuple(inner(items)),
            other => other.clone(),
        }
    }

    pub(super) fn int(&self) -> Option<i64> {
        if let Value::Int(n) = self { Some(*n) } else { None }
    }
}
