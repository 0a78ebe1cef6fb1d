//! The typings to try for a function, likeliest first.

use std::collections::HashMap;

use itertools::Itertools;

use super::spelling::{Speller, bears_on};
use super::{Head, Spellings, StatedType, Typings};
use crate::language::description::TextPattern;
use crate::shape::{Calling, Slot};
use crate::value::text::from_bytes;
use crate::value::{Signature, Type};

/// The most typings in a family.
const MOST_ALIKE: usize = 64;

/// The most matches of one `if` that are tried.
const MOST_MATCHES: usize = 8;

/// Types for a function's parameters, with `_` for one that it declares, and for its result.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Typing {
    pub parameters: Vec<String>,
    pub returns: Option<String>,
}

/// Typings that would all behave alike, so that only the first to compile need be run.
pub struct Family {
    pub typings: Vec<Typing>,
    /// The callings that these typings suit.
    pub callings: Vec<Calling>,
}

/// Callings that give the same to each parameter whose type is left open.
struct AlikeCallings<'a> {
    slots: Vec<(Option<Slot>, &'a StatedType)>,
    callings: Vec<Calling>,
}

impl Typings {
    /// The families for `callings` of a function in `code`. The list stops once it is longer than `most`.
    pub fn families(
        &self,
        (code, head): (&[u8], &Head),
        signature: &Signature,
        callings: &[Calling],
        most: usize,
    ) -> Vec<Family> {
        let sets = alike(head, signature, callings);
        let choices = self.choices_for(code, &sets, head, signature);
        let (mut families, mut known) = (Vec::<Family>::new(), HashMap::new());
        for (picked, set) in choices.iter().multi_cartesian_product().cartesian_product(&sets) {
            if families.len() > most {
                break;
            }
            let speller = |chosen: Vec<_>| Speller {
                chosen: chosen.into_iter().chain([&self.types]).collect(),
                tables: &self.tables,
            };
            let spellers = picked.into_iter().multi_cartesian_product().map(speller).collect_vec();
            let typing = |speller| set.typing(speller, &spellers, head, signature);
            let typings =
                spellers.iter().filter_map(typing).unique().take(MOST_ALIKE).collect_vec();
            if typings.is_empty() {
                continue;
            }
            let index = *known.entry(typings.clone()).or_insert(families.len());
            if index == families.len() {
                families.push(Family { typings, callings: Vec::new() });
            }
            if !families[index].callings.contains(&set.callings[0]) {
                families[index].callings.extend_from_slice(&set.callings);
            }
        }
        families
    }

    /// The families of each choice, less what the source rules out and what makes no difference.
    fn choices_for(
        &self,
        code: &[u8],
        sets: &[AlikeCallings],
        head: &Head,
        signature: &Signature,
    ) -> Vec<Vec<Vec<Spellings>>> {
        let open = sets.iter().flat_map(|it| &it.slots).filter_map(|(it, _)| it.as_ref());
        let results = sets.iter().map(|it| it.callings[0].given_type(signature));
        let results = results.filter(|_| !head.declares_return).map(Slot::Answer).collect_vec();
        let matters = |key: &str| {
            key.ends_with("returns") && !head.declares_return
                || open.clone().chain(&results).any(|slot| match slot {
                    Slot::Input(ty) => bears_on(key, ty),
                    Slot::Changed(ty) | Slot::Answer(ty) => key == "changed" || bears_on(key, ty),
                    Slot::Length(_) => key == "length",
                    Slot::Unused => key == "unused",
                })
        };
        let keys = self.all_spellings().flat_map(Spellings::keys).unique();
        let keys = keys.filter(|key| matters(key)).collect_vec();
        // A match of `if` makes a family of its own, if that is all of the family.
        let matched = |spellings: &Spellings| {
            let mut kept = spellings.clone();
            kept.retain(|key, _| keys.contains(&key));
            let is_wanted = spellings
                .get("if-gives")
                .is_none_or(|kind| signature.answer.has(&|it: &Type| it.to_string() == *kind));
            let found = match spellings.get("if") {
                _ if !is_wanted => Vec::new(),
                Some(_) if kept.is_empty() => Vec::new(),
                Some(pattern) => matches(pattern, code),
                None => vec![String::new()],
            };
            let filled = |found: String| -> Spellings {
                kept.iter().map(|(key, it)| (key.clone(), it.replace("{match}", &found))).collect()
            };
            found.into_iter().map(filled).unique().collect_vec()
        };
        let families = |family: &Vec<Spellings>| match &family[..] {
            [only] => matched(only).into_iter().map(|it| vec![it]).collect(),
            _ => vec![family.iter().flat_map(&matched).unique().collect_vec()],
        };
        let choices = self.choices.iter().map(|it| it.families.iter().flat_map(&families));
        choices.map(|it| it.filter(|it| !it.is_empty()).unique().collect()).collect()
    }
}

impl AlikeCallings<'_> {
    /// A type that is partly stated has the first of the `others`' spellings that fits it.
    fn typing(
        &self,
        speller: &Speller,
        others: &[Speller],
        head: &Head,
        signature: &Signature,
    ) -> Option<Typing> {
        let parameter = |(slot, stated): &(Option<Slot>, &StatedType)| {
            let Some(slot) = slot else { return Some("_".to_owned()) };
            let StatedType::Partly(pattern) = stated else { return speller.parameter(slot) };
            let mut all = [speller].into_iter().chain(others).filter_map(|it| it.parameter(slot));
            all.find(|ty| fits(pattern, &ty.replace(' ', "")))
        };
        let calling = &self.callings[0];
        let returns = match head.declares_return {
            true => None,
            false => speller.returns(&calling.given_type(signature), calling.is_endless())?,
        };
        Some(Typing {
            parameters: self.slots.iter().map(parameter).collect::<Option<_>>()?,
            returns,
        })
    }
}

/// Whether `text` is `pattern` with something for each `_`.
fn fits(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('_') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('_').unwrap_or(("", rest));
    let inner = text.strip_prefix(start).and_then(|it| it.strip_suffix(end));
    let found = |text: &'_ str, part: &str| text.find(part).map(|at| at + part.len());
    inner.is_some_and(|inner| {
        middle.split('_').try_fold(0, |at, part| Some(at + found(&inner[at..], part)?)).is_some()
    })
}

fn matches(pattern: &str, code: &[u8]) -> Vec<String> {
    let Ok(pattern) = TextPattern(pattern.to_owned()).compiled() else { return Vec::new() };
    let found = pattern.find_iter(code).map(|it| from_bytes(it.as_bytes()).replace(' ', ""));
    found.unique().take(MOST_MATCHES).collect()
}

fn alike<'a>(
    head: &'a Head,
    signature: &Signature,
    callings: &[Calling],
) -> Vec<AlikeCallings<'a>> {
    let mut sets: Vec<AlikeCallings> = Vec::new();
    for calling in callings {
        let stated = head.groups.iter().flatten().chain(std::iter::repeat(head.unseen()));
        let open =
            |(slot, stated)| ((!matches!(stated, &StatedType::Fully(_))).then_some(slot), stated);
        let slots = calling.slots(signature).into_iter().zip(stated).map(open).collect_vec();
        let is_alike = |set: &&mut AlikeCallings| {
            (set.callings[0].grid, set.callings[0].terms, &set.slots)
                == (calling.grid, calling.terms, &slots)
        };
        match sets.iter_mut().find(is_alike) {
            Some(set) => set.callings.push(calling.clone()),
            None => sets.push(AlikeCallings { slots, callings: vec![calling.clone()] }),
        }
    }
    sets
}
