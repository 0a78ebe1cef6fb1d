//! Copies of an answer with one small thing wrong, to see whether rules notice.

use itertools::Itertools;

use super::{MAX_INT, Type, Value, tokens};

/// How many places of one answer are damaged.
const PLACES: usize = 12;

/// Each copy is of type `ty`, like the answer.
pub fn damaged(answer: &Value, ty: &Type) -> Vec<Value> {
    let Value::Text(text) = answer else {
        let all = copies(answer, &others(ty)).into_iter();
        return all.filter(|copy| copy.is_of(ty) && copy.sorted() != answer.sorted()).collect();
    };
    let all = copies(&tokens::split(text), &[]).into_iter();
    all.map(|parts| tokens::join(&parts, text)).filter(|copy| copy != answer).collect()
}

/// What may stand at a place where the type leaves a choice.
fn others(ty: &Type) -> Vec<Value> {
    let own = match ty {
        Type::Maybe(inner) => vec![Value::None, Value::sample(inner, 0)],
        Type::Ragged(leaf) => vec![Value::List(Vec::new()), Value::sample(leaf, 0)],
        Type::Set(_) | Type::Map(_) => vec![Value::sample(ty, 0)],
        _ => Vec::new(),
    };
    own.into_iter().chain(ty.inner().iter().flat_map(others)).collect()
}

fn copies(answer: &Value, others: &[Value]) -> Vec<Value> {
    let places = answer.places().collect_vec();
    let spread = places.iter().step_by(places.len().div_ceil(PLACES)).chain(places.iter().take(3));
    let spread = spread.unique_by(|(place, _)| place.clone());
    let copies = spread.flat_map(|(place, value)| {
        let all = changes(value).into_iter().chain(others.iter().cloned());
        all.map(|new| answer.clone().with(place, new))
    });
    copies.collect()
}

fn changes(value: &Value) -> Vec<Value> {
    match value {
        Value::Int(n) => {
            [n + 1, n - 1].into_iter().filter(|n| n.abs() <= MAX_INT).map(Value::Int).collect()
        }
        Value::BigInt(n) => vec![Value::BigInt(n + 1), Value::BigInt(n - 1)],
        Value::Float(x) => [x * 0.99 + 0.01, x * 0.5 - 1.0].map(Value::Float).into(),
        Value::Bool(truth) => vec![Value::Bool(!truth)],
        Value::String(text) => strings(text).into_iter().map(Value::String).collect(),
        Value::Grid(rows) => {
            sequences(rows, |row| strings(row)).into_iter().map(Value::Grid).collect()
        }
        Value::Char(c) => nudged(c).into_iter().map(Value::Char).collect(),
        Value::List(items) | Value::Set(items) | Value::Map(items) => {
            let nudged = |item: &Value| {
                let leaves = item.places().filter(|(_, part)| part.collection().is_none());
                let each = leaves.take(2).flat_map(|(place, leaf)| {
                    changes(leaf).into_iter().map(move |new| item.clone().with(&place, new))
                });
                each.take(4).collect()
            };
            sequences(items, nudged).into_iter().map(|items| value.with_items(items)).collect()
        }
        // An item moves between two lists whose items are surely of one type.
        Value::Tuple(parts) => (0..parts.len())
            .permutations(2)
            .filter_map(|pair| {
                let (Value::List(from), Value::List(to)) = (&parts[pair[0]], &parts[pair[1]])
                else {
                    return None;
                };
                let (moved, rest) = from.split_first()?;
                let alike = moved.items().is_empty()
                    && std::mem::discriminant(moved) == std::mem::discriminant(to.first()?);
                let to = to.iter().chain([moved]).cloned().collect();
                let step = value
                    .clone()
                    .with(&pair[..1], Value::List(rest.to_vec()))
                    .with(&pair[1..], Value::List(to));
                (alike && !matches!(moved, Value::List(_))).then_some(step)
            })
            .collect(),
        Value::Text(_) | Value::None => Vec::new(),
    }
}

fn nudged(c: &char) -> Vec<char> {
    vec![if *c == 'a' { 'b' } else { 'a' }]
}

fn strings(text: &str) -> Vec<String> {
    let copies = sequences(&text.chars().collect_vec(), nudged).into_iter().map(String::from_iter);
    copies.chain([format!("{text}a")]).collect()
}

/// The sequence emptied, reversed, and with an item dropped, doubled, nudged, or joined by a nudged twin.
fn sequences<T: Clone>(items: &[T], nudged: impl Fn(&T) -> Vec<T>) -> Vec<Vec<T>> {
    let mut copies = vec![Vec::new(), items.iter().rev().cloned().collect()];
    for at in [0, items.len() / 2, items.len().saturating_sub(1)]
        .into_iter()
        .dedup()
        .filter(|&at| at < items.len())
    {
        let with = |middle: &[T]| [&items[..at], middle, &items[at + 1..]].concat();
        copies.extend([with(&[]), with(&[items[at].clone(), items[at].clone()])]);
        for near in nudged(&items[at]) {
            copies.extend([with(std::slice::from_ref(&near)), with(&[items[at].clone(), near])]);
        }
    }
    copies
}
