//! Lists the ways to call an entry, likeliest first.

use std::sync::Arc;

use itertools::{Itertools, iproduct};

use super::calling::ByKind;
use super::*;

/// Every order of six arguments.
const MAX_ORDERS: usize = 720;

/// Callings that differ only in the order of their arguments.
#[derive(Clone)]
pub struct Variant {
    /// The first of them.
    pub like: Calling,
    pub orders: Arc<[Vec<usize>]>,
}

impl Variant {
    pub fn only(calling: Calling) -> Self {
        Variant { orders: [calling.order.clone()].into(), like: calling }
    }

    pub fn calling(&self, index: usize) -> Calling {
        Calling { order: self.orders[index].clone(), ..self.like.clone() }
    }

    pub fn callings(&self) -> impl Iterator<Item = Calling> {
        (0..self.orders.len()).map(|index| self.calling(index))
    }

    /// How many orders come first: all for three arguments, and enough for each to have each place.
    pub fn leading(&self) -> usize {
        self.orders.len().min((self.like.order.len() + 1).max(6))
    }
}

/// Whether a variant has every order that the signature's parameters can be in.
pub fn has_every_order(signature: &Signature) -> bool {
    (1..=signature.parameters.len()).product::<usize>() <= MAX_ORDERS
}

/// The choices that only some languages have.
#[derive(Clone, Copy, Default)]
pub struct Abilities {
    pub big_ints: bool,
    pub tuples: bool,
    pub objects: bool,
    pub mutable_strings: bool,
    pub aliases: bool,
    /// The entry's types decide on the forms of sets and maps.
    pub typed: bool,
    /// No type suits a ragged list.
    pub lacks_ragged: bool,
    /// A number, a character or a boolean can be changed in place.
    pub references: bool,
}

/// Each of `calls` with each form of the arguments. Then the same with a list spread, and with the
/// answer left in an argument.
pub fn functions(signature: &Signature, options: Abilities, calls: Vec<Call>) -> Vec<Variant> {
    let ints = when([
        (true, Ints::Declared),
        (options.big_ints && signature.takes(&Type::Int), Ints::BigInt),
        (options.big_ints && signature.takes(&Type::BigInt), Ints::Number),
    ]);
    let tuples = options.tuples && signature.takes_any(|ty| matches!(ty, Type::Tuple(_)));
    let tuples = when([(true, Tuples::Tuples), (tuples, Tuples::Lists)]);
    let has_set = signature.takes_any(|ty| matches!(ty, Type::Set(_))) && !options.typed;
    let has_map = signature.takes_any(is_map) && !options.typed;
    let sets = when([(true, Sets::Native), (has_set, Sets::List)]);
    let objects = has_map && options.objects;
    let maps = when([(true, Maps::Native), (objects, Maps::Object), (has_map, Maps::Pairs)]);
    let as_text = options.lacks_ragged && signature.takes_any(Type::holds_ragged);
    let ragged = if as_text { Ragged::Text } else { Ragged::Lists };
    let mut grids = grids(signature);
    grids.extend(signature.takes(&Type::Grid).then_some(Grid::Lines));
    let forms = iproduct!(strings(signature, options), sets, maps, tuples, ints, grids);
    let forms = forms.map(|(like, sets, maps, tuples, ints, grid)| {
        let like = Calling { maps, grid, ..like };
        like.with_function(|it| {
            (it.sets, it.ragged, it.tuples, it.ints) = (sets, ragged, tuples, ints)
        })
    });
    let forms = forms.collect_vec();
    let whole = iproduct!(&forms, &calls)
        .map(|(like, call)| like.with_function(|it| it.call = call.clone()));

    let count = signature.parameters.len();
    let one_by_one = (count > 1).then(|| Call::grouped(vec![Group::of(1); count]));
    let spread = iproduct!(&forms, [Call::Plain].into_iter().chain(one_by_one));
    let spread = spread
        .filter(|(like, _)| !options.typed && like.function().sets == Sets::Native)
        .flat_map(|(like, call)| {
            let lists = like.spreadable(signature).into_iter();
            lists.map(move |index| {
                like.with_function(|it| (it.call, it.spread) = (call.clone(), Some(index)))
            })
        });

    let is_mutable = |like: &Calling| match signature.answer.present() {
        Type::String => {
            options.mutable_strings
                || like.function().strings != Strings::Text && !like.function().text_input
        }
        Type::Grid => options.mutable_strings || matches!(like.grid, Grid::Rows | Grid::Matrix),
        other => options.references || !other.is_scalar(),
    };
    let mutated =
        whole.clone().filter(|like| like.function().call != Call::List && is_mutable(like));
    let mutated = mutated.flat_map(|like| {
        mutable(signature).map(move |index| like.with_function(|it| it.mutated = Some(index)))
    });
    let aliased =
        spread.clone().filter(|like| options.aliases && like.function().call == Call::Plain);
    let aliased = aliased
        .filter(|like| mutable(signature).any(|index| like.function().spread == Some(index)));
    let aliased = aliased.map(|like| like.with_function(|it| it.mutated = it.spread));
    in_every_order(signature, whole.chain(spread).chain(mutated).chain(aliased))
}

/// The default calling of a function, with each form of its strings.
fn strings(signature: &Signature, options: Abilities) -> Vec<Calling> {
    let default = Calling::default_for(Kind::Function, signature);
    let takes = signature.takes_any(Type::is_textual);
    let gives = signature.answer.has(&|ty| ty.is_textual() || *ty == Type::Grid);
    let has_chars = signature.takes(&Type::String) && !options.typed;
    let chars = has_chars.then(|| default.with_function(|it| it.strings = Strings::Chars));
    let inputs = when([(takes || gives, false), (takes && gives, true)]);
    let codes = iproduct!(inputs, [Codes::Points, Codes::Bytes]).map(|(text_input, codes)| {
        default.with_function(|it| {
            (it.strings, it.codes, it.text_input) = (Strings::Codes, codes, text_input)
        })
    });
    [default.clone()].into_iter().chain(chars).chain(codes).collect()
}

/// The callings that a `pinned` one stands for. A bare `string=codes` may mean the answer's alone.
pub fn meant_by(pinned: Calling) -> Vec<Calling> {
    let twin = pinned.with_function(|it| it.text_input = true);
    let has_twin = pinned.function().strings == Strings::Codes && twin != pinned;
    [pinned].into_iter().chain(has_twin.then_some(twin)).collect()
}

/// Each variant in each shell.
pub fn in_shells(variants: &[Variant], shells: &[Shell]) -> Vec<Variant> {
    let in_shell = |(&shell, Variant { like, orders }): (&Shell, &Variant)| Variant {
        like: Calling { shell, ..like.clone() },
        orders: Arc::clone(orders),
    };
    iproduct!(shells, variants).map(in_shell).collect()
}

pub fn programs(signature: &Signature) -> Vec<Variant> {
    let mut default = Calling::default_for(Kind::Program, signature);
    // Only a word can be the key of a JSON object.
    let is_word = |key: &Type| key.is_scalar() && key == key.present();
    if signature.takes_any(|ty| matches!(ty, Type::Map(entry) if !is_word(&entry.inner()[0]))) {
        default.maps = Maps::Pairs;
    }
    if signature.is_text() || signature.parameters.is_empty() {
        return vec![Variant::only(default)];
    }
    // Bare numbers cannot show how a ragged list nests.
    let is_even = !signature.takes_any(Type::holds_ragged);
    let types = || signature.parameters.iter().map(|parameter| parameter.ty.present());
    let nested = is_even && types().any(|ty| !ty.inner().is_empty() || *ty == Type::Bool);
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
            ..default.with_program(|it| *it = ProgramCalling { channel, format, newline })
        });
    let lone_list = is_even && types().exactly_one().is_ok_and(|only| only.item().is_some());
    let rarer = when([
        (nested || is_even && signature.parameters.len() > 1, (Channel::Stdin, Format::Line)),
        (lone_list, (Channel::Stdin, Format::Row)),
        (lone_list, (Channel::Stdin, Format::Column)),
        (lone_list, (Channel::Argv, Format::Row)),
    ]);
    let rarer = rarer.into_iter().map(|(channel, format)| {
        default.with_program(|it| (it.channel, it.format) = (channel, format))
    });
    let pairs = [Channel::Stdin, Channel::Argv]
        .into_iter()
        .filter(|_| signature.takes_any(is_map) && default.maps != Maps::Pairs);
    let pairs = pairs.map(|channel| Calling {
        maps: Maps::Pairs,
        ..default.with_program(|it| it.channel = channel)
    });
    in_every_order(signature, variants.chain(pairs).chain(rarer))
}

/// The ways to call a function that reads its input as a program does.
pub fn reading_functions(signature: &Signature) -> Vec<Variant> {
    let is_usual = |it: &Variant| {
        let has_text = signature.takes_any(|ty| ty.is_textual() || *ty == Type::Grid);
        let is_apt = has_text || it.like.program().newline == Newline::Final;
        it.like.is_fed_on(Channel::Stdin) && is_apt && !it.like.order.is_empty()
    };
    let as_function = |Variant { like, orders }: Variant| {
        let own = FunctionCalling { stdin: Some(like.program()), ..Default::default() };
        Variant { like: Calling { by_kind: ByKind::Function(own), ..like }, orders }
    };
    programs(signature).into_iter().filter(is_usual).map(as_function).collect()
}

/// The further ways to run a program whose language evaluates its input.
pub fn evaluating_programs(signature: &Signature) -> Vec<Variant> {
    let default = Calling::default_for(Kind::Program, signature);
    let has_text = signature
        .parameters
        .iter()
        .any(|it| matches!(it.ty.present(), Type::String | Type::Char | Type::Grid));
    let formats = when([
        (has_text, Format::Quoted),
        (!signature.is_text() && signature.parameters.len() > 1, Format::Commas),
    ]);
    in_every_order(
        signature,
        formats.into_iter().map(|format| default.with_program(|it| it.format = format)),
    )
}

fn when<T, const N: usize>(choices: [(bool, T); N]) -> Vec<T> {
    choices.into_iter().filter_map(|(applies, choice)| applies.then_some(choice)).collect()
}

fn grids(signature: &Signature) -> Vec<Grid> {
    let any = signature.takes(&Type::Grid);
    when([(true, Grid::String), (any, Grid::Rows), (any, Grid::Matrix)])
}

fn is_map(ty: &Type) -> bool {
    matches!(ty, Type::Map(_))
}

fn in_every_order(signature: &Signature, variants: impl Iterator<Item = Calling>) -> Vec<Variant> {
    let orders: Arc<[_]> = orders(signature.parameters.len()).take(MAX_ORDERS).collect();
    let variant = |like| Variant {
        like: Calling { order: orders[0].clone(), ..like },
        orders: Arc::clone(&orders),
    };
    variants.map(variant).collect()
}

/// The signature's order, its reverse, its rotations, one argument moved, and then all the rest.
fn orders(count: usize) -> impl Iterator<Item = Vec<usize>> {
    let rotated = (1..count).map(move |by| (by..count).chain(0..by).collect());
    let moved = iproduct!(0..count, 0..count).map(move |(from, to)| {
        let mut order = (0..count).collect_vec();
        let argument = order.remove(from);
        order.insert(to, argument);
        order
    });
    let first = [(0..count).collect(), (0..count).rev().collect()];
    first.into_iter().chain(rotated).chain(moved).chain((0..count).permutations(count)).unique()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shape_reads_back_from_its_name() {
        let signature = Signature::parse(
            "(g: grid, n: list<string>, ps: map<set<bigint>, char>) -> list<string>?",
        )
        .unwrap();
        let spare = Group { size: 1, spare: true };
        let grouped = [vec![Group::of(2), spare], vec![Group::of(3), Group::of(0)]];
        let calls =
            [Call::Plain, Call::List, Call::Curried].into_iter().chain(grouped.map(Call::Grouped));
        let options = Abilities { big_ints: true, ..Abilities::default() };
        let all = functions(&signature, options, calls.collect());
        let all = [all, reading_functions(&signature), programs(&signature)].concat();
        let all = in_shells(&all, &[Shell::V8]);
        assert!(all.iter().flat_map(Variant::callings).all_unique());
        for calling in all.iter().flat_map(Variant::callings).step_by(7) {
            for reading in calling.readings(&signature.answer) {
                let shape = Shape { calling: calling.clone(), reading };
                assert_eq!(
                    Shape::parse(&shape.name(&signature), &signature, &Leeway::default()),
                    Ok(shape)
                );
            }
        }
    }

    #[test]
    fn six_parameters_have_every_order() {
        let signature =
            Signature::parse("(a: int, b: int, c: int, d: int, e: int, f: int) -> int").unwrap();
        let variant = &programs(&signature)[0];
        assert!(has_every_order(&signature) && variant.orders.iter().unique().count() == 720);
        for place in 0..6 {
            assert_eq!(
                variant.orders[..variant.leading()].iter().unique_by(|order| order[place]).count(),
                6
            );
        }
    }
}
