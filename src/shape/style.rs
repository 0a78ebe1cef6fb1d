//! Styles: the choices of shape that only one language has, and that its harness carries out.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde::Deserialize;

use super::Calling;
use super::list::Variant;
use crate::value::text::suggest;
use crate::value::{Signature, Type};

/// Styles of which a calling has one.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Styles {
    /// All of these must hold for there to be a choice.
    #[serde(default)]
    when: Vec<Condition>,
    /// If there are any, it is searched only for a source that has one of these words.
    #[serde(default)]
    signs: Vec<String>,
    /// Each is a name and its plain words. The first is the default, which a shape leaves out.
    choices: Vec<(String, String)>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Condition {
    TakesList,
    TakesTable,
    TakesText,
    GivesList,
    GivesNumber,
    GivesText,
    NotMutated,
}

impl Styles {
    fn apply_to(&self, calling: &Calling, signature: &Signature) -> bool {
        let (types, answer) = (calling.argument_types(signature), calling.given_type(signature));
        let takes = |test: fn(&Type) -> bool| types.iter().map(Type::present).any(test);
        let is_row = |item: &Type| item.item().is_some() || *item == Type::String;
        let holds = |condition: &Condition| match condition {
            Condition::TakesList => takes(|ty| ty.item().is_some()),
            Condition::TakesTable => types.iter().any(|ty| ty.present().item().is_some_and(is_row)),
            Condition::TakesText => takes(|ty| ty.has(&Type::is_textual)),
            Condition::GivesList => !answer.is_scalar(),
            Condition::GivesNumber => answer.is_scalar() && *answer.present() != Type::String,
            Condition::GivesText => answer.has(&|it| matches!(it, Type::String | Type::Grid)),
            Condition::NotMutated => calling.function().mutated.is_none(),
        };
        !calling.is_endless() && self.when.iter().all(holds)
    }

    fn names(&self) -> impl Iterator<Item = &String> + Clone {
        self.choices.iter().map(|(name, _)| name)
    }
}

/// Each variant in each of its styles, for a source with these `words`. Those with the fewest
/// besides the defaults come first.
pub fn in_styles(
    variants: Vec<Variant>,
    all: &[Styles],
    signature: &Signature,
    words: &BTreeSet<String>,
) -> Vec<Variant> {
    let is_signed =
        |it: &&Styles| it.signs.is_empty() || it.signs.iter().any(|it| words.contains(it));
    let styled = |Variant { like, orders }: Variant| {
        let open = all.iter().filter(is_signed).filter(|it| it.apply_to(&like, signature));
        let choices = open.map(|styles| [None].into_iter().chain(styles.names().skip(1).map(Some)));
        let chosen = choices.multi_cartesian_product().map(|names| Variant {
            like: like
                .with_function(|it| it.styles = names.into_iter().flatten().cloned().collect()),
            orders: orders.clone(),
        });
        chosen.collect_vec()
    };
    variants
        .into_iter()
        .flat_map(styled)
        .sorted_by_key(|it| it.like.function().styles.len())
        .collect()
}

/// Refuses the styles of a pinned calling, unless the search could have come to them.
pub fn check(calling: &Calling, all: &[Styles], signature: &Signature) -> Result<(), String> {
    let open = all.iter().filter(|styles| styles.apply_to(calling, signature)).collect_vec();
    let place = |name: &String| {
        open.iter().position(|styles| styles.names().contains(name)).ok_or_else(|| {
            let advice = suggest(name, open.iter().flat_map(|styles| styles.names()));
            format!("`{name}` is no style that this language has for such a function; {advice}")
        })
    };
    let places: Vec<usize> = calling.function().styles.iter().map(place).try_collect()?;
    match places.iter().all_unique() {
        true => Ok(()),
        false => Err("two of its styles rule each other out".to_owned()),
    }
}

/// The plain words for a calling's styles, the defaults included.
pub fn in_words<'a>(calling: &Calling, all: &'a [Styles], signature: &Signature) -> Vec<&'a str> {
    let chosen = |styles: &'a Styles| {
        let named =
            styles.choices.iter().find(|(name, _)| calling.function().styles.contains(name));
        Some(named.or(styles.choices.first())?.1.as_str()).filter(|words| !words.is_empty())
    };
    all.iter().filter(|styles| styles.apply_to(calling, signature)).filter_map(chosen).collect()
}
