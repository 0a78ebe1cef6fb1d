//! Steps that change one value, and leave the rest of the input alone.

use std::iter::{empty, successors};
use std::ops::Range;

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use super::Steps;
use crate::value::Value;

/// How simple a character is: marks, which are a grid's background, then letters from `a`, capitals,
/// digits, and all beyond ASCII.
pub fn rank(c: char) -> u64 {
    let plain = ('a'..='z').chain('A'..='Z').chain('0'..='9').position(|plain| plain == c);
    plain.map_or(if c.is_ascii() { u64::from(c) } else { u64::from(c) + 200 }, |index| {
        index as u64 + 128
    })
}

/// Stretches of a sequence to drop: all of it, each half, each quarter, and so on down to each item.
pub fn stretches(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = successors(Some(length).filter(|&size| size > 0), |&size| {
        (size > 1).then(|| size.div_ceil(2))
    });
    sizes.flat_map(move |size| {
        (0..length).step_by(size).map(move |start| start..length.min(start + size))
    })
}

pub fn without<T: Clone>(items: &[T], stretch: Range<usize>) -> Vec<T> {
    let kept = items.iter().enumerate().filter(|(index, _)| !stretch.contains(index));
    kept.map(|(_, item)| item.clone()).collect()
}

/// Numbers nearer to zero: zero, halfway there, a quarter of the way, and so on down to one step.
pub fn nearer_zero(n: i64) -> impl Iterator<Item = i64> {
    let distances =
        successors(Some(n), |distance| Some(distance / 2)).take_while(|&distance| distance != 0);
    distances
        .map(move |distance| n - distance)
        .chain([n.signum(), n - 2 * n.signum(), n.abs()])
        .unique()
}

fn cells(rows: &[String]) -> Vec<Vec<char>> {
    rows.iter().map(|row| row.chars().collect()).collect()
}

fn grid(cells: Vec<Vec<char>>) -> Value {
    Value::Grid(cells.into_iter().map(String::from_iter).collect())
}

fn positions(rows: &[String]) -> impl Iterator<Item = (usize, usize)> {
    rows.iter()
        .enumerate()
        .flat_map(|(row, text)| (0..text.chars().count()).map(move |column| (row, column)))
}

pub fn drops(value: &Value) -> Steps<'_> {
    match value {
        Value::List(items) | Value::Set(items) | Value::Map(items) => Box::new(
            stretches(items.len()).map(|stretch| value.with_items(without(items, stretch))),
        ),
        Value::String(text) => {
            let characters = text.chars().collect_vec();
            Box::new(stretches(characters.len()).map(move |stretch| {
                Value::String(String::from_iter(without(&characters, stretch)))
            }))
        }
        Value::Grid(rows) => {
            // A grid keeps a row and a column: with none, it could not be told from one with an empty row.
            let width = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0);
            let cut = |gone: Range<usize>, columns: Range<usize>| {
                grid(
                    without(&cells(rows), gone)
                        .iter()
                        .map(|row| without(row, columns.clone()))
                        .collect(),
                )
            };
            let fewer_rows = stretches(rows.len()).skip(1).map(move |stretch| cut(stretch, 0..0));
            let fewer_columns = stretches(width).skip(1).map(move |stretch| cut(0..0, stretch));
            // A square grid has to lose one of each.
            let square = (0..width).filter(move |_| width == rows.len() && width > 1);
            Box::new(
                fewer_rows
                    .chain(fewer_columns)
                    .chain(square.map(move |at| cut(at..at + 1, at..at + 1))),
            )
        }
        _ => Box::new(empty()),
    }
}

/// None, one item of a list in its place, or an inner list's items in that list's place. Only the type
/// can tell which of these may be.
pub fn unwrappings(value: &Value) -> Steps<'_> {
    let items = if let Value::List(items) = value { &items[..] } else { &[] };
    let spliced = items
        .iter()
        .positions(|item| matches!(item, Value::List(_)))
        .map(move |at| Value::List([&items[..at], items[at].items(), &items[at + 1..]].concat()));
    Box::new([Value::None].into_iter().chain(items.iter().cloned()).chain(spliced))
}

pub fn simplifications(value: &Value) -> Steps<'_> {
    match value {
        Value::Int(n) => Box::new(nearer_zero(*n).map(Value::Int)),
        Value::BigInt(n) => {
            let distances = successors(Some(n.clone()), |distance| Some(distance / 2))
                .take_while(|d: &BigInt| !d.is_zero());
            let shorter = [BigInt::from(1), n.abs(), n / 10, n.abs().sqrt()];
            Box::new(
                shorter
                    .into_iter()
                    .chain(distances.map(move |distance| n - distance))
                    .map(Value::BigInt),
            )
        }
        Value::Float(x) => {
            let rounded = (0..16).filter_map(move |digits| format!("{x:.digits$}").parse().ok());
            let whole = nearer_zero(x.clamp(-1e15, 1e15) as i64).map(|n| n as f64);
            let all = [0.0, 1.0, 0.5, x.abs(), x / 10.0].into_iter().chain(whole).chain(rounded);
            Box::new(all.filter(move |near: &f64| near.abs() <= x.abs().ceil()).map(Value::Float))
        }
        Value::Char(_) => Box::new("aA0bc".chars().map(Value::Char)),
        Value::Bool(_) => Box::new([Value::Bool(false)].into_iter()),
        Value::String(text) => {
            let characters = text.chars().collect_vec();
            // A blank or a mark would rank lower, but makes a string no easier to read.
            let simple = "aA0"
                .chars()
                .chain(text.chars().filter(|c| c.is_alphanumeric()))
                .unique()
                .sorted_by_key(|&c| rank(c));
            let simple = simple.take(6).collect_vec();
            let everywhere = text
                .chars()
                .unique()
                .cartesian_product(simple.clone())
                .map(|(old, new)| text.replace(old, &new.to_string()));
            let once = (0..characters.len()).cartesian_product(simple).map(move |(at, new)| {
                characters
                    .iter()
                    .enumerate()
                    .map(|(index, &old)| if index == at { new } else { old })
                    .collect()
            });
            Box::new(everywhere.chain(once).map(Value::String))
        }
        Value::Grid(rows) => {
            let simple = rows
                .iter()
                .flat_map(|row| row.chars())
                .unique()
                .sorted_by_key(|&c| rank(c))
                .take(4)
                .collect_vec();
            Box::new(positions(rows).cartesian_product(simple).map(|((row, column), new)| {
                let mut cells = cells(rows);
                cells[row][column] = new;
                grid(cells)
            }))
        }
        _ => Box::new(empty()),
    }
}

pub fn swaps(value: &Value) -> Steps<'_> {
    fn swapped<T: Clone>(items: &[T], at: usize) -> Vec<T> {
        let mut items = items.to_vec();
        items.swap(at - 1, at);
        items
    }
    match value {
        Value::List(items) => Box::new((1..items.len()).map(|at| Value::List(swapped(items, at)))),
        Value::String(text) => {
            let characters = text.chars().collect_vec();
            Box::new(
                (1..characters.len())
                    .map(move |at| Value::String(String::from_iter(swapped(&characters, at)))),
            )
        }
        Value::Grid(rows) => {
            let neighbours = positions(rows).cartesian_product([(0, 1), (1, 0)]).filter_map(
                |((row, column), (down, right))| {
                    let mut cells = cells(rows);
                    let (here, there) =
                        (cells[row][column], cells.get_mut(row + down)?.get_mut(column + right)?);
                    cells[row][column] = std::mem::replace(there, here);
                    Some(grid(cells))
                },
            );
            Box::new(neighbours.chain((1..rows.len()).map(|at| Value::Grid(swapped(rows, at)))))
        }
        _ => Box::new(empty()),
    }
}
