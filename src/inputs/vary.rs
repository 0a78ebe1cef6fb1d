//! Makes a small change to a value, whatever its rule.

use itertools::Itertools;
use num_bigint::BigInt;

use super::Random;
use super::allow::elements;
use crate::value::{MAX_INT, Value};

/// How many times a piece may be repeated.
const STRETCH: u64 = 64;

/// `value` with one change, for which it may take a part of `donor`. It keeps its type as a rule.
pub fn vary(value: &Value, donor: &Value, random: &mut Random) -> Value {
    let is_like = std::mem::discriminant(value) == std::mem::discriminant(donor);
    if !is_like && *value == Value::None || random.chance(0.05) {
        return donor.clone();
    }
    match value {
        Value::Int(n) => Value::Int(
            i64::try_from(number(&(*n).into(), random)).unwrap_or(*n).clamp(-MAX_INT, MAX_INT),
        ),
        Value::BigInt(n) => Value::BigInt(number(n, random)),
        Value::Float(x) => Value::Float(
            [x + 1.0, x - 1.0, x * 2.0, x / 2.0, -x, x.round()][random.index(6)]
                .clamp(-1e300, 1e300)
                + 0.0,
        ),
        Value::Bool(truth) => Value::Bool(!truth),
        Value::Char(_) | Value::None | Value::Text(_) => donor.clone(),
        Value::String(_) => {
            Value::String(sequence(value, donor, random).iter().map(Value::plain).collect())
        }
        Value::Grid(rows) => Value::Grid(grid(rows, donor, random)),
        Value::Tuple(items) => {
            let (at, mut items) = (random.index(items.len()), items.clone());
            items[at] = vary(&items[at], donor.items().get(at).unwrap_or(&items[at]), random);
            Value::Tuple(items)
        }
        Value::List(rows)
            if rows.first().is_some_and(|row| !row.items().is_empty()) && random.chance(0.3) =>
        {
            // The same change to each row keeps a table whole.
            let change = random.clone();
            value.map_items(|row| vary(row, row, &mut change.clone()))
        }
        _ => value.with_items(sequence(value, donor, random)),
    }
}

fn number(n: &BigInt, random: &mut Random) -> BigInt {
    let small = 1 + random.below(10);
    let mut digits = n.magnitude().to_radix_be(10);
    let (at, digit) = (random.index(digits.len()), small as u8 - 1);
    let respelled = |digits: &[u8]| BigInt::from_radix_be(n.sign(), digits, 10).unwrap_or_default();
    match random.below(16) {
        10..13 => {
            digits[at] = digit;
            respelled(&digits)
        }
        13 => {
            digits.insert(at + random.index(2), digit);
            respelled(&digits)
        }
        14 => n * n,
        15 => n ^ (BigInt::from(1) << random.below(n.bits() + 1)),
        0 | 1 => n + 1,
        2 | 3 => n - 1,
        4 => n + small,
        5 => n - small,
        6 => n * (small + 1),
        7 => n / (small + 1),
        8 => -n,
        _ => (small - 1).into(),
    }
}

fn sequence(value: &Value, donor: &Value, random: &mut Random) -> Vec<Value> {
    let (mut items, spare) = (elements(value).into_owned(), elements(donor));
    let Some(new) = (if random.chance(0.5) && !items.is_empty() {
        random.pick(&items)
    } else {
        random.pick(&spare)
    })
    .cloned() else {
        return items;
    };
    if items.is_empty() {
        return vec![new];
    }
    let [at, other] = [(); 2].map(|()| random.index(items.len()));
    let (piece, times) =
        (at.min(other)..at.max(other) + 1, 1 + (random.below(STRETCH) >> random.below(5)) as usize);
    match random.below(12) {
        0 => items.insert(at + random.index(2), new),
        1 => drop(items.remove(at)),
        2 => items.swap(at, other),
        3 => items[piece].reverse(),
        4 => drop(items.drain(piece)),
        5 => drop(items.splice(at..at, vec![items[at].clone(); times])),
        6 => drop(items.splice(at..at, items[piece].to_vec())),
        7 => drop(items.splice(at.., spare[random.index(spare.len() + 1)..].to_vec())),
        8 => items.extend(vec![new; times.min(1 + random.index(8))]),
        9 => items[at] = new,
        _ => items[at] = vary(&items[at], &new, random),
    }
    items
}

fn grid(rows: &[String], donor: &Value, random: &mut Random) -> Vec<String> {
    let mut cells = rows.iter().map(|row| row.chars().collect_vec()).collect_vec();
    let spare = elements(donor).iter().map(Value::plain).join("") + &rows.concat();
    let width = cells.first().map_or(0, Vec::len);
    let Some(&new) = random
        .pick(&spare.chars().collect_vec())
        .filter(|_| width > 0 && cells.iter().all(|row| row.len() == width))
    else {
        return rows.to_vec();
    };
    let (y, x) = (random.index(cells.len()), random.index(width));
    match random.below(9) {
        0 => cells.insert(y, cells[y].clone()),
        1 => cells.iter_mut().for_each(|row| row.insert(x, row[x])),
        2 if cells.len() > 1 => drop(cells.remove(y)),
        3 if width > 1 => cells.iter_mut().for_each(|row| _ = row.remove(x)),
        4 => cells = (0..width).map(|x| cells.iter().map(|row| row[x]).collect()).collect(),
        5 => cells[y].swap(x, random.index(width)),
        _ => cells[y][x] = new,
    }
    cells.iter().map(String::from_iter).collect()
}
