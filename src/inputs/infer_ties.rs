//! Finds the ties between parameters that hold in some inputs.

use std::cmp::Ordering;

use itertools::Itertools;

use super::allow::{amount, compare, is_item_of, length, row_lengths};
use super::infer::Width;
use super::rule::{Bound, Rule};
use crate::value::{Signature, Type, Value};

impl Width {
    /// Adds the ties that hold in every one of the `inputs`.
    pub fn tie(self, rules: &mut [Rule], signature: &Signature, inputs: &[&[Value]]) {
        let chance = |each: f64| {
            self.keeps(each.powi(inputs.len().min(99) as i32)).is_some() && inputs.len() > 1
        };
        let is_number = |ty: &Type| matches!(ty, Type::Int | Type::BigInt | Type::Float);
        let has_length = |ty: &Type| {
            matches!(ty, Type::String | Type::Grid | Type::List(_) | Type::Set(_) | Type::Map(_))
        };
        let numbered = || signature.parameters.iter().enumerate();
        for ((at, own), (other_at, other)) in
            numbered().cartesian_product(numbered()).filter(|(a, b)| a.0 != b.0)
        {
            let holds = |test: &dyn Fn(&Value, &Value) -> bool| {
                inputs.iter().all(|it| test(&it[at], &it[other_at]))
            };
            let is = |test: fn(Ordering) -> bool| holds(&|a, b| compare(a, b).is_some_and(test));
            let (name, is_later, rule) = (Some(other.name.clone()), at > other_at, &mut rules[at]);
            let is_whole = matches!(own.ty, Type::Int | Type::BigInt);
            if is_number(&own.ty) && own.ty == other.ty && is_later && chance(0.5) {
                if is(Ordering::is_ge) {
                    *(if is(Ordering::is_gt) && self < Width::Wide {
                        &mut rule.above
                    } else {
                        &mut rule.at_least
                    }) = name;
                } else if is(Ordering::is_le) {
                    *(if is(Ordering::is_lt) && self < Width::Wide {
                        &mut rule.below
                    } else {
                        &mut rule.at_most
                    }) = name;
                }
            } else if has_length(&own.ty)
                && has_length(&other.ty)
                && is_later
                && chance(0.3)
                && holds(&|a, b| length(a) == length(b))
            {
                let is_table =
                    |ty: &Type| *ty == Type::Grid || matches!(ty.item(), Some(Type::List(_)));
                let is_twin = is_table(&own.ty)
                    && is_table(&other.ty)
                    && holds(&|a, b| row_lengths(a) == row_lengths(b));
                *(if is_twin { &mut rule.same_shape_as } else { &mut rule.same_length_as }) = name;
            } else if is_whole && has_length(&other.ty) && chance(0.3) && is(Ordering::is_eq) {
                (rule.length_of, rule.from, rule.to, rule.step) = (name, None, None, None);
            } else if is_whole && has_length(&other.ty) && chance(0.4) && is(Ordering::is_le) {
                let is_index = is(Ordering::is_lt) && holds(&|a, _| amount(a) >= Some(0.0));
                *(if is_index { &mut rule.index_of } else { &mut rule.at_most }) = name;
            }
            let may_hold =
                other.ty.item() == Some(&own.ty) || other.ty == Type::String && own.ty.is_textual();
            if may_hold && rule.length_of.is_none() && chance(0.4) && holds(&is_item_of) {
                rule.item_of = Some(other.name.clone());
            }
            if other.ty == Type::Int && chance(0.4) && inputs.len() > 2 {
                let leaves = |it: &Value| {
                    it.items()
                        .iter()
                        .flat_map(|it| {
                            if it.items().is_empty() {
                                std::slice::from_ref(it)
                            } else {
                                it.items()
                            }
                        })
                        .filter_map(Value::int)
                        .max()
                };
                let most = inputs.iter().filter_map(|it| leaves(&it[at])).max();
                let binds = inputs.iter().any(|it| it[other_at].int() <= most);
                if binds && holds(&|a, b| leaves(a) <= b.int()) {
                    rule.bound_leaves(&other.name, holds(&|a, b| leaves(a) < b.int()), 2);
                }
            }
        }
    }
}

impl Rule {
    /// Ties the integers within it, up to so many `levels` down, to the parameter `name`.
    fn bound_leaves(&mut self, name: &str, is_strict: bool, levels: usize) {
        for inner in
            self.parts.iter_mut().flatten().chain(self.items.as_deref_mut()).filter(|_| levels > 0)
        {
            match inner.from {
                Some(Bound::Int(_)) if inner.digits.is_none() => {
                    *(if is_strict { &mut inner.below } else { &mut inner.at_most }) =
                        Some(name.to_owned())
                }
                _ => inner.bound_leaves(name, is_strict, levels - 1),
            }
        }
    }
}
