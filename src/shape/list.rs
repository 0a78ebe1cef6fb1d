//! Lists the ways to call an entry, likeliest first, and keeps the list bounded.

use itertools::{Itertools, iproduct};

use super::{Call, Calling, Channel, Format, Grid, Ints, Kind, Newline, Tuples};
use crate::value::{Signature, Type};

/// Every order of five arguments.
const MAX_ORDERS: usize = 120;

/// The most callings of one kind.
const MAX_CALLINGS: usize = 720;

/// Callings, and whether they are all that there are.
pub struct Listed {
    pub callings: Vec<Calling>,
    pub complete: bool,
}

/// The choices that only some languages have.
#[derive(Clone, Copy, Default)]
pub struct Options {
    pub big_ints: bool,
    pub tuples: bool,
}

pub fn functions(signature: &Signature, options: Options) -> Listed {
    let several = signature.parameters.len() > 1;
    let calls = when([(true, Call::Plain), (several, Call::Curried), (several, Call::List)]);
    let ints = when([
        (true, Ints::Declared),
        (options.big_ints && signature.takes(&Type::Int), Ints::BigInt),
        (options.big_ints && signature.takes(&Type::BigInt), Ints::Number),
    ]);
    let tuples = options.tuples && signature.parameters.iter().any(|p| holds_tuple(&p.ty));
    let tuples = when([(true, Tuples::Tuples), (tuples, Tuples::Lists)]);
    let variants = iproduct!(tuples, ints, grids(signature), calls);
    in_every_order(
        signature,
        variants.map(|(tuples, ints, grid, call)| Calling {
            tuples,
            ints,
            grid,
            call,
            ..Calling::default()
        }),
    )
}

pub fn programs(signature: &Signature) -> Listed {
    let default = Calling::default_for(Kind::Program, signature);
    if signature.is_text() || signature.parameters.is_empty() {
        return Listed { callings: vec![default], complete: true };
    }
    let nested = signature
        .parameters
        .iter()
        .any(|p| matches!(p.ty, Type::List(_) | Type::Tuple(_) | Type::Bool));
    let formats = when([(true, Format::Json), (nested, Format::Numbers)]);
    let routes = [
        (Channel::Stdin, Newline::Final),
        (Channel::Argv, Newline::Final),
        (Channel::Stdin, Newline::None),
    ];
    let variants = iproduct!(grids(signature), routes, formats)
        .filter(|&(grid, _, format)| grid == Grid::String || format == Format::Json)
        .map(|(grid, (channel, newline), format)| Calling {
            grid,
            channel,
            newline,
            format,
            ..default.clone()
        });
    let lone_list = matches!(&signature.parameters[..], [only] if matches!(only.ty, Type::List(_)));
    let rarer = when([
        (nested || signature.parameters.len() > 1, (Channel::Stdin, Format::Line)),
        (lone_list, (Channel::Stdin, Format::Row)),
        (lone_list, (Channel::Stdin, Format::Column)),
        (lone_list, (Channel::Argv, Format::Row)),
    ]);
    let rarer =
        rarer.into_iter().map(|(channel, format)| Calling { channel, format, ..default.clone() });
    in_every_order(signature, variants.chain(rarer))
}

fn when<T, const N: usize>(choices: [(bool, T); N]) -> Vec<T> {
    choices.into_iter().filter_map(|(applies, choice)| applies.then_some(choice)).collect()
}

fn grids(signature: &Signature) -> Vec<Grid> {
    let any = signature.takes(&Type::Grid);
    when([(true, Grid::String), (any, Grid::Rows), (any, Grid::Matrix)])
}

fn holds_tuple(ty: &Type) -> bool {
    match ty {
        Type::List(item) => holds_tuple(item),
        other => matches!(other, Type::Tuple(_)),
    }
}

fn in_every_order(signature: &Signature, variants: impl Iterator<Item = Calling>) -> Listed {
    let (variants, mut orders) = (variants.collect_vec(), orders(signature.parameters.len()));
    let room = MAX_ORDERS.min(MAX_CALLINGS / variants.len());
    let kept = orders.by_ref().take(room).collect_vec();
    let callings =
        iproduct!(variants, kept).map(|(variant, order)| Calling { order, ..variant }).collect();
    Listed { callings, complete: orders.next().is_none() }
}

/// The signature's order, its reverse, one argument moved, and then all the rest.
fn orders(count: usize) -> impl Iterator<Item = Vec<usize>> {
    let moved = iproduct!(0..count, 0..count).map(move |(from, to)| {
        let mut order = (0..count).collect_vec();
        let argument = order.remove(from);
        order.insert(to, argument);
        order
    });
    let first = [(0..count).collect(), (0..count).rev().collect()];
    first.into_iter().chain(moved).chain((0..count).permutations(count)).unique()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shape::Shape;

    #[test]
    fn every_shape_reads_back_from_its_name() {
        let signature =
            Signature::parse("(g: grid, n: bigint, ps: list<(int, int)>) -> list<list<int>>")
                .unwrap();
        let all =
            [functions(&signature, Options { big_ints: true, tuples: true }), programs(&signature)];
        assert!(all.iter().all(|listed| listed.complete && listed.callings.iter().all_unique()));
        for calling in all.into_iter().flat_map(|listed| listed.callings) {
            for reading in calling.readings(&signature.answer) {
                let shape = Shape { calling: calling.clone(), reading };
                assert_eq!(Shape::parse(&shape.name(&signature), &signature), Ok(shape));
            }
        }
    }
}
