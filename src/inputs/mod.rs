//! Which inputs are allowed: state, infer, draw, list and test them. Pure.

mod allow;
mod draw;
mod infer;
mod infer_strings;
mod infer_ties;
mod lines;
mod list;
mod near;
mod pattern;
mod random;
mod rule;
mod stray;
mod supply;
#[cfg(test)]
mod tests;
mod vary;
mod words;

use std::borrow::Cow;

use itertools::Itertools;

pub use infer::Width;
use near::Mentioned;
pub use near::Neighbours;
pub use random::Random;
pub use rule::Rule;
pub use stray::{minds_strays, stray};
pub use supply::{Origin, Proposal, Supply};

use crate::value::text::suggest;
use crate::value::{Signature, Type, Value, Weight, fingerprint};
use allow::{Others, amount};
use draw::Drawer;
use lines::LINES;

/// If no more inputs than this are allowed, a function faces them all.
pub const MOST_LISTED: usize = 1000;

/// How often a draw or a change is tried before it is given up.
const TRIES: usize = 40;

/// A rule for each parameter.
#[derive(Clone, Debug)]
pub struct Inputs {
    signature: Signature,
    rules: Vec<Rule>,
}

/// The type by which a parameter's rule goes.
fn ruled<'t>(ty: &'t Type, rule: &Rule) -> &'t Type {
    match ty {
        Type::Text
            if rule.pattern.is_some() || rule.characters.is_some() || rule.one_of.is_some() =>
        {
            &Type::String
        }
        Type::Text => &LINES,
        Type::String if rule.parts.is_some() || rule.items.is_some() => &LINES,
        _ => ty,
    }
}

/// An argument as a value of that type.
fn opened<'v>(value: &'v Value, ty: &Type) -> Cow<'v, Value> {
    match (value, ty) {
        (Value::Text(text), Type::String) => Cow::Owned(Value::String(
            String::from_utf8_lossy(text.strip_suffix(b"\n").unwrap_or(text)).into_owned(),
        )),
        (Value::Text(text), _) => Cow::Owned(lines::split(text)),
        (Value::String(text), Type::List(_)) => Cow::Owned(lines::split(text.as_bytes())),
        _ => Cow::Borrowed(value),
    }
}

/// TOML would give a string with a line break several lines, which a report indents.
fn on_one_line(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) if text.contains('\n') => {
            serde_json::Value::from(&**text).to_string().replace('\x7f', "\\u007f")
        }
        toml::Value::Array(all) => format!("[{}]", all.iter().map(on_one_line).join(", ")),
        toml::Value::Table(all) if !all.is_empty() => {
            format!(
                "{{ {} }}",
                all.iter().map(|(key, it)| format!("{key} = {}", on_one_line(it))).join(", ")
            )
        }
        _ => value.to_string(),
    }
}

impl Inputs {
    /// A parameter with no rule may be anything. The `args` of a text challenge are then none.
    pub fn new(
        signature: &Signature,
        named: impl IntoIterator<Item = (String, Rule)>,
    ) -> Result<Self, (String, String)> {
        let mut rules = vec![Rule::default(); signature.parameters.len()];
        if signature.is_text() {
            rules[1].length = Some(rule::SizeRange::Exactly(0));
        }
        for (name, rule) in named {
            let unknown = |name: &str| {
                format!("unknown parameter `{name}`; {}", suggest(name, signature.names()))
            };
            let Some(at) = signature.names().position(|it| it == name) else {
                return Err((name.clone(), unknown(&name)));
            };
            let is_other = |tie: &&str| *tie != name && signature.names().contains(tie);
            let checked = match rule.ties().into_iter().find(|tie| !is_other(tie)) {
                Some(tie) if tie == name => Err(format!("`{name}` is tied to itself")),
                Some(tie) => Err(unknown(tie)),
                None => rule.check(ruled(&signature.parameters[at].ty, &rule)),
            };
            checked.map_err(|problem| (name.clone(), format!("`{name}`: {problem}")))?;
            rules[at] = rule;
        }
        Ok(Inputs { signature: signature.clone(), rules })
    }

    /// What these inputs have in common.
    pub fn infer(signature: &Signature, inputs: &[&[Value]], width: Width) -> Self {
        let rule = |(at, ty): (usize, &Type)| {
            let values = inputs.iter().map(|input| &input[at]).collect_vec();
            let by_lines = || {
                let texts = values.iter().map(|it| opened(it, &LINES)).collect_vec();
                width.text(&texts.iter().map(|it| &**it).collect_vec())
            };
            let has_lines = |it: &&Value| it.plain().contains('\n') && !it.plain().ends_with('\n');
            match ty {
                Type::Text if !values.is_empty() => by_lines(),
                Type::String if !values.is_empty() && values.iter().all(has_lines) => {
                    Some(by_lines())
                        .filter(lines::has_count)
                        .unwrap_or_else(|| width.rule(ty, &values))
                }
                _ if signature.is_text() && values.iter().all(|it| it.items().is_empty()) => {
                    Width::Usual.rule(ty, &values)
                }
                _ => width.rule(ty, &values),
            }
        };
        let mut rules =
            signature.parameters.iter().map(|it| &it.ty).enumerate().map(rule).collect_vec();
        width.tie(&mut rules, signature, inputs);
        Inputs { signature: signature.clone(), rules }
    }

    /// These rules, with those of `given` in their place. A range, a length or an alphabet that a
    /// given rule leaves out stays as it is here.
    pub fn overridden_by(mut self, given: &Inputs) -> Self {
        let blank = Inputs::new(&self.signature, []).map(|it| it.rules).unwrap_or_default();
        for ((own, given), blank) in self.rules.iter_mut().zip(&given.rules).zip(blank) {
            if *given != blank {
                *own = given.completed_by(own);
            }
        }
        self
    }

    fn each(&self) -> impl Iterator<Item = (&str, &Rule, &Type)> {
        self.signature
            .parameters
            .iter()
            .zip(&self.rules)
            .map(|(it, rule)| (&*it.name, rule, ruled(&it.ty, rule)))
    }

    /// The index of the first parameter that `input` breaks the rule of.
    fn broken(&self, input: &[Value]) -> Option<usize> {
        let all = input.iter().map(Some).collect_vec();
        let others = Others { signature: &self.signature, input: &all };
        let breaks = |((_, rule, ty), value): ((&str, &Rule, &Type), &Value)| {
            let value = opened(value, ty);
            let is_miscounted = *ty == *LINES && {
                let head = rule.parts.as_ref().map_or(0, Vec::len);
                lines::recounted(&value, rule) != *value
                    || lines::counted_width(rule)
                        .is_some_and(|it| !lines::are_alike(value.items(), head, it))
            };
            is_miscounted || !rule.allows(&value, ty, others)
        };
        self.each().zip(input).position(breaks)
    }

    pub fn allows(&self, input: &[Value]) -> bool {
        self.broken(input).is_none()
    }

    /// The first rule that `input` breaks, in words.
    pub fn objection(&self, input: &[Value]) -> Option<String> {
        let (name, rule, ty) = self.each().nth(self.broken(input)?)?;
        Some(format!("{name} is {}", rule.in_words(ty)))
    }

    /// A sentence for each parameter that has a rule.
    pub fn in_words(&self) -> Vec<String> {
        self.stated().map(|(name, rule, ty)| format!("{name} is {}", rule.in_words(ty))).collect()
    }

    fn stated(&self) -> impl Iterator<Item = (&str, &Rule, &Type)> {
        let is_silent = |name: &str, rule: &Rule| {
            self.signature.is_text()
                && name == "args"
                && rule.length == Some(rule::SizeRange::Exactly(0))
        };
        self.each()
            .filter(move |(name, rule, _)| **rule != Rule::default() && !is_silent(name, rule))
    }

    pub fn to_toml(&self) -> toml::Table {
        self.stated().map(|(name, rule, _)| (name.to_owned(), rule.to_toml().into())).collect()
    }

    /// A line of TOML for each parameter that has a rule.
    pub fn written(&self) -> Vec<String> {
        self.to_toml()
            .iter()
            .map(|(name, rule)| format!("{} = {}", toml_edit::Key::new(name), on_one_line(rule)))
            .collect()
    }

    /// These rules, changed as little as it takes to rule out `input`. The `exact` ones allow the cases.
    pub fn without(&self, input: &[Value], exact: &Inputs) -> Self {
        let mut narrower = self.clone();
        match exact.broken(input) {
            Some(at) => narrower.rules[at] = exact.rules[at].clone(),
            None if input.is_empty() => {}
            None => {
                let at =
                    (0..input.len()).max_by_key(|&at| Weight::of(&input[at..=at])).unwrap_or(0);
                let ty = ruled(&self.signature.parameters[at].ty, &self.rules[at]);
                narrower.rules[at]
                    .except
                    .get_or_insert_default()
                    .push(opened(&input[at], ty).to_toml());
            }
        }
        narrower
    }

    /// The argument that a value of a rule's type stands for, with its order and its counts put right.
    fn closed(&self, at: usize, mut value: Value) -> Value {
        if let Value::List(items) = &mut value {
            self.rules[at].put_in_order(items);
        }
        match (&self.signature.parameters[at].ty, value) {
            (Type::Text, Value::String(text)) => Value::Text((text + "\n").into()),
            (Type::Text, all) => lines::join(&lines::recounted(&all, &self.rules[at])),
            (Type::String, all @ Value::List(_)) => {
                let text = lines::join(&lines::recounted(&all, &self.rules[at]));
                opened(&text, &Type::String).into_owned()
            }
            (_, value) => value,
        }
    }

    /// An allowed input of this `size`, unless those are hard to come by. `seen` numbers come more often.
    pub fn draw(&self, random: &mut Random, size: f64, seen: &[i64]) -> Option<Vec<Value>> {
        let each = self.each().collect_vec();
        let attempt = |tries: usize| {
            let mut input: Vec<Option<Value>> = vec![None; each.len()];
            for _ in 0..each.len() {
                let waits_for = |at: &usize| {
                    each[*at]
                        .1
                        .ties()
                        .iter()
                        .filter(|tie| {
                            self.signature
                                .names()
                                .zip(&input)
                                .any(|(name, it)| name == **tie && it.is_none())
                        })
                        .count()
                };
                let at = (0..each.len()).filter(|&at| input[at].is_none()).min_by_key(waits_for)?;
                let (drawn, (_, rule, ty)) =
                    (input.iter().map(Option::as_ref).collect_vec(), each[at]);
                let rule = &*lines::with_width(rule, random, size);
                // The rules may leave no input that is small.
                let size = size.max(tries as f64 / TRIES as f64 * 2.0 - 1.0);
                let others = Others { signature: &self.signature, input: &drawn };
                let value = Drawer { random, size, seen, others, parts: 0 }.value(rule, ty)?;
                input[at] = Some(self.closed(at, value));
            }
            self.accepted(input.into_iter().collect::<Option<_>>()?)
        };
        (0..TRIES).find_map(attempt)
    }

    /// An allowed input that is near `input`, and may have parts of `donor`.
    pub fn vary(
        &self,
        input: &[Value],
        donor: &[Value],
        random: &mut Random,
    ) -> Option<Vec<Value>> {
        let each = self.each().collect_vec();
        let attempt = |_| {
            let mut input = input.to_vec();
            for _ in 0..1 + random.index(3) {
                let (first, change, is_joint) =
                    (random.index(input.len().max(1)), random.split(), random.chance(0.3));
                // The same change to each argument keeps their lengths equal.
                for (at, (_, _, ty)) in
                    each.iter().enumerate().filter(|(at, _)| is_joint || *at == first)
                {
                    let value = vary::vary(
                        &opened(&input[at], ty),
                        &opened(&donor[at], ty),
                        &mut change.clone(),
                    );
                    input[at] = self.closed(at, value);
                }
            }
            self.accepted(input)
        };
        (0..TRIES / 4).find_map(attempt)
    }

    /// What is mentioned in `source`, or in these inputs.
    pub fn mentions<'v>(
        &self,
        source: &str,
        inputs: impl Iterator<Item = &'v [Value]>,
    ) -> Mentioned {
        Mentioned::new(source, inputs.map(|it| self.all_opened(it)))
    }

    fn all_opened(&self, input: &[Value]) -> Vec<Value> {
        self.each().zip(input).map(|((_, _, ty), it)| opened(it, ty).into_owned()).collect()
    }

    /// An allowed input that has something of `mentions` put into `input`, or two of its parts moved.
    pub fn near(
        &self,
        input: &[Value],
        mentions: &Mentioned,
        random: &mut Random,
    ) -> Option<Vec<Value>> {
        let mut input = self.all_opened(input);
        for _ in 0..if random.chance(0.8) { 1 } else { 2 } {
            match random.chance(0.25) {
                true => near::rearrange(&mut input, random),
                false => mentions.put_into(&mut input, random)?,
            }
        }
        self.accepted(input.into_iter().enumerate().map(|(at, it)| self.closed(at, it)).collect())
    }

    fn accepted(&self, input: Vec<Value>) -> Option<Vec<Value>> {
        let is_typed =
            input.iter().zip(&self.signature.parameters).all(|(value, it)| value.is_of(&it.ty));
        (is_typed && self.allows(&input)).then_some(input)
    }

    /// Every allowed input, the smallest first, unless there are more than [`MOST_LISTED`].
    pub fn list(&self) -> Option<Vec<Vec<Value>>> {
        let listed = |reach| self.each().map(|(_, rule, ty)| rule.list(ty, reach)).collect_vec();
        let mut lists = listed(None);
        if lists.iter().any(Option::is_none) {
            let amounts = lists
                .iter()
                .flatten()
                .flatten()
                .flat_map(|it| it.items().iter().chain([it]))
                .filter_map(amount);
            lists = listed(Some(amounts.map(|it| it.abs() as i64).max()?));
        }
        let lists = lists.into_iter().collect::<Option<Vec<_>>>()?;
        lists
            .iter()
            .try_fold(1usize, |count, it| count.checked_mul(it.len()))
            .filter(|&it| it <= list::CANDIDATES * 5)?;
        let closed = |input: Vec<&Value>| {
            self.accepted(
                input.into_iter().enumerate().map(|(at, it)| self.closed(at, it.clone())).collect(),
            )
        };
        let allowed =
            lists.iter().multi_cartesian_product().filter_map(closed).unique_by(fingerprint);
        let all = allowed.take(MOST_LISTED + 1).collect_vec();
        (all.len() <= MOST_LISTED)
            .then(|| all.into_iter().sorted_by_cached_key(|it| Weight::of(it)).collect())
    }
}
