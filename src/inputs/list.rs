//! Lists every value that a rule may allow, where those are few.

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::rule::{Bound, Rule, SizeRange, is_on, item_type, value_of};
use crate::value::{Type, Value};

/// The most values that are looked at, before ties and the like thin them out.
pub const CANDIDATES: usize = 20_000;

/// The most parts that all of them may have together.
const PARTS: usize = 400_000;

impl Rule {
    /// Every value that it allows, and perhaps more. Nothing if there are too many.
    /// An integer that a tie bounds is taken to be within `reach` of zero.
    pub fn list(&self, ty: &Type, reach: Option<i64>) -> Option<Vec<Value>> {
        if let Some(all) = &self.one_of {
            return all.iter().map(|it| value_of(it, ty).ok()).collect();
        }
        let lengths = |span: Option<SizeRange>| span.map(|it| it.ends()[0]..=it.ends()[1]);
        let all = match &*self.own_type(ty) {
            Type::Maybe(inner) => [vec![Value::None], self.list(inner, reach)?].concat(),
            Type::Int => self
                .integers(reach)?
                .iter()
                .map(|n| n.to_i64().map(Value::Int))
                .collect::<Option<_>>()?,
            Type::BigInt => self.integers(reach)?.into_iter().map(Value::BigInt).collect(),
            Type::Bool => [false, true].map(Value::Bool).into(),
            Type::Char => self
                .texts(Some(SizeRange::Exactly(1)))?
                .iter()
                .filter_map(|it| it.chars().next())
                .map(Value::Char)
                .collect(),
            Type::String => self.texts(self.length)?.into_iter().map(Value::String).collect(),
            Type::Grid => {
                let mut all = Vec::new();
                for (height, width) in lengths(self.height)?.cartesian_product(lengths(self.width)?)
                {
                    let rows = self
                        .texts(Some(SizeRange::Exactly(width)))?
                        .into_iter()
                        .map(Value::String)
                        .collect_vec();
                    let grids = self.sequences([height; 2], |_| Some(rows.clone()))?;
                    all.extend(
                        grids
                            .iter()
                            .map(|rows| Value::Grid(rows.iter().map(Value::plain).collect())),
                    );
                    (all.len() <= CANDIDATES).then_some(())?;
                }
                all
            }
            ty @ Type::Tuple(types) => self
                .sequences([types.len(); 2], |at| self.item(at).list(item_type(ty, at)?, reach))?
                .into_iter()
                .map(Value::Tuple)
                .collect(),
            Type::List(_) if self.first_of_permutation().is_some() => {
                let numbers =
                    |n| (self.first_of_permutation().unwrap_or(0)..).take(n).map(Value::Int);
                let all = lengths(self.length.filter(|it| it.ends()[1] < 8))?
                    .flat_map(|n| numbers(n).permutations(n));
                all.map(Value::List).collect()
            }
            Type::List(item) => self
                .sequences(self.length?.ends(), |at| self.item(at).list(item, reach))?
                .into_iter()
                .map(Value::List)
                .collect(),
            Type::Set(item) => {
                let rising = Rule { sorted: Some(true), distinct: Some(true), ..Rule::default() };
                let items = self.item(0).list(item, reach)?;
                rising
                    .sequences(self.length.map_or([0, items.len()], SizeRange::ends), |_| {
                        Some(items.clone())
                    })?
                    .into_iter()
                    .map(Value::Set)
                    .collect()
            }
            Type::Float | Type::Map(_) | Type::Ragged(_) | Type::Text => return None,
        };
        (all.len() <= CANDIDATES).then_some(all)
    }

    fn integers(&self, reach: Option<i64>) -> Option<Vec<BigInt>> {
        let end = |stated: &Option<Bound>, ties: [&Option<String>; 2], sign: i64| {
            let is_tied = ties
                .into_iter()
                .chain([&self.index_of, &self.length_of, &self.item_of])
                .any(Option::is_some);
            stated
                .as_ref()
                .and_then(Bound::integer)
                .or(reach.filter(|_| is_tied).map(|it| (it * sign).into()))
        };
        let least = end(&self.from, [&self.at_least, &self.above], -1)?;
        let most = end(&self.to, [&self.at_most, &self.below], 1)?;
        let step = self.step.filter(|_| self.from.is_some()).unwrap_or(1);
        let count = ((most - &least) / step).to_usize().filter(|&it| it < CANDIDATES)?;
        Some((0..=count).map(|at| &least + BigInt::from(at) * step).collect())
    }

    fn texts(&self, length: Option<SizeRange>) -> Option<Vec<String>> {
        if let Some(pattern) = &self.pattern {
            return pattern.list(CANDIDATES);
        }
        let named = self
            .characters
            .as_ref()
            .map(|it| it.0.clone())
            .or_else(|| Some(self.balanced.as_ref()?.chars().collect()))?;
        let alphabet = named
            .into_iter()
            .chain(self.once.iter().flat_map(|it| it.chars()))
            .unique()
            .map(Value::Char)
            .collect_vec();
        let all = self.sequences(length?.ends(), |_| Some(alphabet.clone()))?;
        Some(all.iter().map(|text| text.iter().map(Value::plain).collect()).collect())
    }

    fn sequences(
        &self,
        [least, most]: [usize; 2],
        choices: impl Fn(usize) -> Option<Vec<Value>>,
    ) -> Option<Vec<Vec<Value>>> {
        let (mut starts, mut all, mut parts) = (vec![Vec::new()], Vec::new(), 0);
        let has_order = [self.sorted, self.descending, self.distinct].into_iter().any(is_on);
        for at in 0..=most {
            all.extend(starts.iter().filter(|_| at >= least).cloned());
            if at == most || starts.is_empty() {
                break;
            }
            let choices = choices(at).filter(|it| it.len() * starts.len() <= CANDIDATES)?;
            let longer = starts
                .iter()
                .cartesian_product(&choices)
                .map(|(start, next)| [start, std::slice::from_ref(next)].concat());
            starts = longer.filter(|it| !has_order || self.may_start_with(it)).collect();
            parts += starts.iter().flatten().map(Value::size).sum::<usize>();
            (parts <= PARTS && all.len() <= CANDIDATES).then_some(())?;
        }
        Some(all)
    }
}
