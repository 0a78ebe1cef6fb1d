//! The callings that suit the parameters of a typed function.

use itertools::Itertools;

use super::setup::Setup;
use crate::language::outline::{ChosenFunction, Names};
use crate::language::typed::{Head, StatedType, Typings};
use crate::shape::list::{self, Abilities, Variant};
use crate::shape::{Call, Calling, FurtherArguments, Grid, Group, Strings};
use crate::value::Type;
use crate::value::text::count;

/// Likeliest first, or else why there are none. `words` are those of the source.
pub fn callings(
    setup: &Setup,
    typings: &Typings,
    (head, choice): (&Head, &ChosenFunction),
    words: &Names,
) -> Result<Vec<Calling>, String> {
    let most = head.groups.concat().len();
    let least = most - head.optional;
    let fits = |it: &Calling| {
        head.groups.is_empty() || (least..=most).contains(&it.slots(setup.signature).len())
    };
    let calls = calls(head, setup.signature.parameters.len());
    if let Some(pinned) = setup.pinned {
        let is_meant = |call: &Call| {
            *call == pinned.function().call
                || pinned.function().call == Call::Curried && head.groups.len() > 1
        };
        let meant = calls
            .into_iter()
            .filter(is_meant)
            .map(|call| pinned.with_function(|it| it.call = call));
        let meant = meant.flat_map(list::meant_by).filter(fits).collect_vec();
        let problem = || "the shape does not match the function's parameters".to_owned();
        return if meant.is_empty() { Err(problem()) } else { Ok(meant) };
    }
    let options = Abilities {
        typed: true,
        mutable_strings: !typings.has("constant"),
        lacks_ragged: !typings.has("ragged"),
        references: typings.may_change_numbers(setup.code),
        ..Abilities::default()
    };
    let mut variants = list::functions(setup.signature, options, calls);
    if least <= usize::from(typings.has("unused")) && setup.may_read_stdin(words) {
        variants.extend(list::reading_functions(setup.signature));
    }
    let variants = setup.leeway.variants(variants, true);
    let usual = variants.iter().flat_map(Variant::callings);
    let usual = usual.filter(|it| it.function().mutated.is_none() || !typings.has("constant"));
    let answer = &setup.signature.answer;
    let has_room = options.references || !answer.is_scalar() || *answer == Type::String;
    let with_extras = |calling: Calling| match fits(&calling) {
        true => vec![calling],
        false => extended(&calling, typings, head, has_room).into_iter().filter(fits).collect(),
    };
    let mut callings = usual
        .flat_map(with_extras)
        .unique_by(|it| {
            // With no list, there is no length to add.
            (it.with_function(|it| it.extras.lengths = false), it.slots(setup.signature).len())
        })
        .collect_vec();
    // A row also fits a list of characters, which is better described as a matrix.
    let is_declared = head.groups.iter().flatten().all(|it| matches!(it, StatedType::Fully(_)));
    callings.sort_by_key(|calling| {
        let own = calling.function();
        let is_rarer = own.mutated.is_some() || own.strings != Strings::Text || own.extras.unused;
        let is_list = own.call == Call::List && head.groups.is_empty();
        (is_list, is_rarer, calling.grid == Grid::Rows && is_declared)
    });
    if callings.is_empty() {
        let name = choice.name.as_ref().map_or("the function".to_owned(), |it| format!("`{it}`"));
        let taken = count(least, "parameter");
        return Err(format!("{name} has {taken}, but the signature is {}", setup.signature));
    }
    Ok(callings)
}

/// The ways in which the function could take `wanted` arguments.
fn calls(head: &Head, wanted: usize) -> Vec<Call> {
    let [earlier @ .., _] = &head.groups[..] else {
        return [Call::Plain].into_iter().chain((wanted > 1).then_some(Call::List)).collect();
    };
    let takes_one = head.groups.concat().len() - head.optional <= 1 && wanted > 1;
    match wanted.checked_sub(earlier.concat().len()) {
        _ if earlier.is_empty() => {
            [Call::Plain].into_iter().chain(takes_one.then_some(Call::List)).collect()
        }
        Some(last) => {
            let sizes = earlier.iter().map(Vec::len).chain([last]);
            vec![Call::grouped(sizes.map(Group::of).collect())]
        }
        None => Vec::new(),
    }
}

/// A calling with each set of further arguments that the language has types for. It `has_room`
/// if an argument could be changed into the answer.
fn extended(calling: &Calling, typings: &Typings, head: &Head, has_room: bool) -> Vec<Calling> {
    let own = calling.function();
    let (is_empty, is_whole) =
        (calling.order.is_empty() || own.stdin.is_some(), own.call != Call::List);
    let lengths = typings.has("length") && is_whole && head.groups.len() == 1 && !is_empty;
    let answer = has_room
        && is_whole
        && own.stdin.is_none()
        && own.mutated.is_none()
        && !calling.is_endless();
    let unused = typings.has("unused") && is_empty && head.groups.len() == 1;
    let none = FurtherArguments::default();
    let all = [
        (unused, FurtherArguments { unused, ..none }),
        (lengths, FurtherArguments { lengths, ..none }),
        (answer, FurtherArguments { answer, ..none }),
        (answer && lengths, FurtherArguments { answer, lengths, ..none }),
    ];
    let open = all.into_iter().filter(|(applies, _)| *applies);
    open.map(|(_, extras)| calling.with_function(|it| it.extras = extras)).collect()
}
