//! Steps that change several values at once, for arguments that are linked.
//!
//! Nothing says which are linked, so every plausible link is tried and `requires` sorts them out.

use itertools::{Itertools, iproduct};

use super::single::{drops, nearer_zero};
use crate::value::Value;
use crate::value::places::Place;

/// Pairs of numbers are tried only among this many, since there are so many pairs.
const FEW_NUMBERS: usize = 12;

/// The integers that are in no list, and so may be counts or sizes.
fn counts(whole: &Value) -> Vec<(Place, i64)> {
    let outside_lists = |place: &Place| {
        place
            .iter()
            .try_fold(whole, |value, &index| {
                matches!(value, Value::Tuple(_)).then(|| &value.items()[index])
            })
            .is_some()
    };
    numbers(whole).into_iter().filter(|(place, _)| outside_lists(place)).collect()
}

fn numbers(whole: &Value) -> Vec<(Place, i64)> {
    whole.places().filter_map(|(place, value)| Some((place, value.int()?))).collect()
}

/// The lengths that a count could be counting.
fn lengths(value: &Value) -> [usize; 2] {
    match value {
        Value::Grid(rows) => [rows.len(), rows.first().map_or(0, |row| row.chars().count())],
        Value::String(text) => [text.chars().count(), 0],
        other => [other.items().len(), 0],
    }
}

/// Drops items, and lowers a count by as many. Lists of one length also lose the same items.
pub fn drops_with_counts(whole: &Value) -> impl Iterator<Item = Value> {
    let sequences = whole
        .places()
        .filter(|(_, value)| lengths(value)[0] > 0 && !matches!(value, Value::Tuple(_)));
    let sequences = sequences.collect_vec();
    let counted = iproduct!(sequences.clone(), counts(whole)).flat_map(
        move |((place, value), (at, count))| {
            drops(value).map(move |fewer| {
                let gone: usize = lengths(value)
                    .iter()
                    .zip(lengths(&fewer))
                    .map(|(was, is)| was.saturating_sub(is))
                    .max()
                    .unwrap_or(0);
                whole
                    .clone()
                    .with(&place, fewer)
                    .with(&at, Value::Int(count - count.min(gone as i64).max(0)))
            })
        },
    );
    let kin = |(place, value): &(Place, &Value)| {
        (place.len(), lengths(value)[0], matches!(value, Value::List(_)))
    };
    let lists = sequences
        .into_iter()
        .filter(|(_, value)| matches!(value, Value::List(_)))
        .into_group_map_by(kin);
    let alike = lists
        .into_iter()
        .sorted_by_key(|(kin, _)| *kin)
        .map(|(_, lists)| lists)
        .filter(|lists| lists.len() > 1);
    let together = alike.flat_map(move |lists| {
        let (length, counts) = (lists[0].1.items().len(), counts(whole));
        let lowered = [None].into_iter().chain(counts.into_iter().map(Some)).collect_vec();
        iproduct!(0..length, lowered).map(move |(index, count)| {
            let shorter =
                |list: &Value| Value::List(super::single::without(list.items(), index..index + 1));
            let step = lists
                .iter()
                .fold(whole.clone(), |step, (place, list)| step.with(place, shorter(list)));
            count
                .into_iter()
                .fold(step, |step, (at, count)| step.with(&at, Value::Int(count - count.signum())))
        })
    });
    counted.chain(together)
}

/// Takes a band out of the space that a list's points lie in: points within the band go, and those
/// beyond it close up. A size shrinks with it, or none does.
pub fn lines_removed(whole: &Value) -> impl Iterator<Item = Value> {
    let lists = whole
        .places()
        .filter(|(_, value)| matches!(value, Value::List(items) if !items.is_empty()));
    lists.take(FEW_NUMBERS).flat_map(move |(place, list)| {
        let axes = numbers(&list.items()[0])
            .into_iter()
            .map(|(axis, _)| axis)
            .filter(|axis| axis.len() <= 1)
            .take(3)
            .collect_vec();
        // One axis, or all at once as in a square or a graph.
        let choices = axes
            .iter()
            .map(|axis| vec![axis.clone()])
            .chain(Some(axes.clone()).filter(|axes| axes.len() > 1))
            .collect_vec();
        let sizes = counts(whole).into_iter().map(Some).chain([None]).collect_vec();
        iproduct!(choices, sizes).flat_map(move |(axes, size)| {
            let used = list
                .items()
                .iter()
                .flat_map(|item| axes.iter().filter_map(|axis| coordinate(item, axis)))
                .collect_vec();
            let place = place.clone();
            bands(used, size.as_ref().map(|(_, size)| *size)).into_iter().map(
                move |(start, width)| {
                    let items =
                        list.items().iter().filter_map(|item| closed_up(item, &axes, start, width));
                    let step = whole.clone().with(&place, Value::List(items.collect()));
                    size.iter()
                        .fold(step, |step, (at, size)| step.with(at, Value::Int(size - width)))
                },
            )
        })
    })
}

fn coordinate(item: &Value, axis: &[usize]) -> Option<i64> {
    axis.iter().try_fold(item, |value, &index| value.items().get(index))?.int()
}

/// The start and width of each band worth taking out: the gaps between coordinates, whole and in
/// part, and each line that has a point on it.
fn bands(used: Vec<i64>, size: Option<i64>) -> Vec<(i64, i64)> {
    let edges = used.iter().copied().chain([-1]).chain(size).sorted().dedup().collect_vec();
    let gaps = edges.iter().tuple_windows().flat_map(|(&low, &high)| {
        let gap = high - low - 1;
        [gap, gap - 1, gap / 2, 1]
            .into_iter()
            .filter(move |&width| width > 0 && width <= gap)
            .map(move |width| (low + 1, width))
    });
    let lines = used.iter().filter(|_| size.is_some()).map(|&at| (at, 1));
    gaps.chain(lines).filter(|&(start, _)| start >= 0 || size.is_none()).unique().collect()
}

/// A point once a band is gone. Points move toward zero, from whichever side of it the band is on.
fn closed_up(item: &Value, axes: &[Place], start: i64, width: i64) -> Option<Value> {
    axes.iter().try_fold(item.clone(), |moved, axis| {
        let Some(at) = coordinate(item, axis) else { return Some(moved) };
        let shift = match start {
            _ if (start..start + width).contains(&at) => return None,
            0.. if at > start => -width,
            ..0 if at < start => width,
            _ => 0,
        };
        Some(moved.with(axis, Value::Int(at + shift)))
    })
}

/// Scales all numbers down, moves all of one column toward zero, or lowers equal numbers alike.
pub fn all_numbers(whole: &Value) -> impl Iterator<Item = Value> {
    let places =
        whole.places().filter(|(place, value)| place.len() <= 1 && !value.items().is_empty());
    let scaled =
        iproduct!(places, [10, 2, 3], [false, true]).map(move |((place, value), divisor, up)| {
            let scale = |n: i64| (n + if up { n.signum() * (divisor - 1) } else { 0 }) / divisor;
            whole.clone().with(&place, value.map_ints(&scale))
        });
    let all = numbers(whole);
    // The same argument and, within a list's items, the same position.
    let column = |(place, _): &(Place, i64)| (place[0], place.get(2).copied());
    let columns = all
        .iter()
        .cloned()
        .into_group_map_by(column)
        .into_iter()
        .sorted()
        .map(|(_, numbers)| numbers);
    let equals = all
        .iter()
        .cloned()
        .into_group_map_by(|(_, n)| *n)
        .into_iter()
        .sorted()
        .map(|(_, numbers)| numbers);
    let groups = columns.chain([all]).chain(equals).filter(|numbers| numbers.len() > 1);
    let moved = groups.flat_map(move |numbers| {
        let nearest = numbers.iter().map(|(_, n)| *n).min_by_key(|n| n.abs()).unwrap_or(0);
        let shifts = nearer_zero(nearest).map(move |to| to - nearest).chain([-1, 1]).unique();
        shifts.map(move |shift| {
            numbers.iter().fold(whole.clone(), |step, (at, n)| step.with(at, Value::Int(n + shift)))
        })
    });
    scaled.chain(moved)
}

/// Lowers two numbers by the same amount, which keeps their difference.
pub fn pairs(whole: &Value) -> impl Iterator<Item = Value> {
    let numbers = Some(numbers(whole)).filter(|all| all.len() <= FEW_NUMBERS).unwrap_or_default();
    numbers.into_iter().array_combinations().flat_map(move |[(here, a), (there, b)]| {
        let least = a.abs().min(b.abs());
        let amounts = [least - 1, least / 2, 1]
            .into_iter()
            .filter(move |amount| (1..=least).contains(amount))
            .unique();
        amounts.map(move |by| {
            whole
                .clone()
                .with(&here, Value::Int(a - by * a.signum()))
                .with(&there, Value::Int(b - by * b.signum()))
        })
    })
}
