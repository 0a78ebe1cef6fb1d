//! A rule in words, for golfers to read.

use itertools::Itertools;

use super::rule::{Counted, Rule, SizeRange, is_on, item_type};
use crate::value::Type;
use crate::value::text::{clip, count};

fn counted(span: SizeRange, noun: &str) -> String {
    match span.ends() {
        [least, most] if least == most => count(least, noun),
        [least, most] => format!(
            "{least} to {}",
            count(most.max(2), noun).replacen(&most.max(2).to_string(), &most.to_string(), 1)
        ),
    }
}

impl Rule {
    /// What a value of type `ty` is, as in "a list of 1 to 8 items (each an integer from 0 to 9), sorted".
    pub fn in_words(&self, ty: &Type) -> String {
        let listed = |all: &[toml::Value]| clip(&all.iter().join(", "), 200);
        let own = self.own_type(ty);
        let noun = self
            .one_of
            .as_ref()
            .map_or_else(|| self.noun(own.present()), |all| format!("one of {}", listed(all)));
        let switch = |switch, words: &str| is_on(switch).then(|| words.to_owned());
        let named = |name: &Option<String>, words: &str| {
            name.as_ref().map(|name| format!("{words} {name}"))
        };
        let details = [
            self.step.map(|step| format!("in steps of {step}")),
            self.digits
                .map(|digits| format!("with at most {}", count(digits.into(), "decimal place"))),
            self.balanced.as_ref().map(|pairs| format!("with `{pairs}` balanced")),
            self.once.as_ref().map(|once| format!("with each of `{once}` once")),
            self.depth.map(|depth| format!("nested {} deep", counted(depth, "level"))),
            switch(self.sorted, "sorted"),
            switch(self.descending, "in descending order"),
            switch(self.distinct, "all different"),
            self.first_of_permutation()
                .map(|first| format!("a permutation of the numbers from {first}")),
            switch(self.rectangle, "all equally long"),
            switch(self.square, "square"),
            named(&self.at_least, "at least"),
            named(&self.above, "above"),
            named(&self.at_most, "at most"),
            named(&self.below, "below"),
            named(&self.length_of, "the length of"),
            named(&self.index_of, "an index from 0 into"),
            named(&self.item_of, "found in"),
            named(&self.same_length_as, "as long as"),
            named(&self.same_shape_as, "shaped like"),
            self.counts.map(|it| match it {
                Counted::Lines => "the number of lines that follow".to_owned(),
                Counted::Words => "the number of words on the last line".to_owned(),
                Counted::Characters => "the length of the last line".to_owned(),
            }),
            self.except.as_ref().map(|all| format!("but not {}", listed(all))),
            (*own != *own.present()).then(|| "or none".to_owned()),
        ];
        [noun].into_iter().chain(details.into_iter().flatten()).join(", ")
    }

    fn noun(&self, ty: &Type) -> String {
        let of = |span: Option<SizeRange>, noun| {
            span.map(|it| format!(" of {}", counted(it, noun))).unwrap_or_default()
        };
        let range = match (&self.from, &self.to) {
            (Some(from), Some(to)) => format!(" from {from} to {to}"),
            (Some(from), None) => format!(" from {from} up"),
            (None, Some(to)) => format!(" up to {to}"),
            (None, None) => String::new(),
        };
        let from = self
            .characters
            .clone()
            .map(|all| format!(" from `{}`", String::from(all)))
            .unwrap_or_default();
        let matching = self
            .pattern
            .as_ref()
            .map(|it| format!(" that matches `{}`", it.text))
            .unwrap_or_default();
        let is_lines = ty.item().and_then(Type::item) == Some(&Type::Text);
        match ty {
            Type::Int | Type::BigInt => format!("an integer{range}"),
            Type::Float => format!("a number{range}"),
            Type::Bool => "true or false".to_owned(),
            Type::Char => format!("a character{from}{matching}"),
            Type::String | Type::Text => {
                format!("a string{}{from}{matching}", of(self.length, "character"))
            }
            Type::Grid => {
                format!("a grid{}{}{from}", of(self.height, "row"), of(self.width, "character"))
            }
            Type::List(_) if is_lines => {
                format!("a text{}{matching}{}", of(self.length, "line"), self.contents(ty))
            }
            Type::List(item) if **item == Type::Text => {
                format!("a line{}{}", of(self.length, "word"), self.contents(ty))
            }
            Type::Tuple(_) => format!("a tuple{}", self.contents(ty)),
            Type::Set(_) => format!("a set{}{}", of(self.length, "item"), self.contents(ty)),
            Type::Map(_) => format!("a map{}{}", of(self.length, "entry"), self.contents(ty)),
            Type::Ragged(_) => {
                format!("a ragged list{}{}", of(self.length, "item"), self.contents(ty))
            }
            Type::List(_) | Type::Maybe(_) => {
                format!("a list{}{}", of(self.length, "item"), self.contents(ty))
            }
        }
    }

    fn contents(&self, ty: &Type) -> String {
        let head = self.parts.as_ref().map_or(0, Vec::len);
        let words = |at: usize| Some(self.item(at).in_words(item_type(ty, at)?));
        let each = self.items.as_ref().and_then(|_| words(head)).map(|it| format!("each {it}"));
        let all = (0..head).filter_map(words).chain(each).join("; then ");
        if all.is_empty() { all } else { format!(" ({all})") }
    }
}
