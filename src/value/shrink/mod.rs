//! The inputs that are one step smaller than a given one. It knows types, and no challenge.
//!
//! Every step lowers the input's [`Weight`], so shrinking ends. No step makes the largest number
//! larger, or brings in a character that a grid did not hold, so it stays within a challenge's reach.

mod joint;
mod single;

use num_bigint::BigUint;

use super::{Signature, Type, Value, tokens};

/// Values that are made only when they are asked for.
type Steps<'a> = Box<dyn Iterator<Item = Value> + 'a>;

/// How large an input is: by its number of parts, then by their sizes, then by their order.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Weight {
    parts: usize,
    total: BigUint,
    each: Vec<u64>,
}

impl Weight {
    pub fn of(input: &[Value]) -> Self {
        let mut weight = Weight::default();
        input.iter().for_each(|value| weight.add(value));
        weight
    }

    fn add(&mut self, value: &Value) {
        match value {
            Value::Int(n) => self.part(n.unsigned_abs() * 2 + u64::from(*n < 0)),
            Value::BigInt(n) => {
                self.total += n.magnitude() * 2u8;
                self.part(u64::from(n.sign() == num_bigint::Sign::Minus));
            }
            // Fewer digits first, and then the lesser magnitude, which is the order of its bits.
            Value::Float(x) => {
                self.total += BigUint::from(x.to_string().len()) << 64;
                self.part(x.abs().to_bits());
            }
            Value::Bool(truth) => self.part(u64::from(*truth)),
            Value::String(text) => text.chars().for_each(|c| self.part(single::rank(c))),
            Value::Grid(rows) => rows
                .iter()
                .flat_map(|row| row.chars().chain(['\0']))
                .for_each(|c| self.part(single::rank(c))),
            Value::Char(c) => self.part(single::rank(*c)),
            Value::None => {}
            Value::List(items) | Value::Set(items) | Value::Map(items) => {
                self.parts += items.len();
                items.iter().for_each(|item| self.add(item));
            }
            Value::Tuple(items) => items.iter().for_each(|item| self.add(item)),
            Value::Text(text) => {
                self.parts += text.len();
                self.add(&tokens::split(text));
            }
        }
    }

    fn part(&mut self, size: u64) {
        self.parts += 1;
        self.total += size;
        self.each.push(size);
    }
}

/// An input, ready to be shrunk.
pub struct Shrinker {
    /// The arguments as one tuple, with any text split into parts.
    whole: Value,
    /// Each argument that is a text, as it was.
    texts: Vec<Option<Vec<u8>>>,
    /// The type of `whole`, if a step could leave it: it has a choice of forms, or needs items to differ.
    ty: Option<Type>,
    weight: Weight,
    largest: Option<i64>,
}

/// A change to the input, which may or may not shrink it.
pub struct Change(Value);

impl Shrinker {
    pub fn new(input: &[Value], signature: &Signature) -> Self {
        let can_leave = signature.takes_any(|ty| {
            matches!(ty, Type::Maybe(_) | Type::Ragged(_) | Type::Set(_) | Type::Map(_))
        });
        let types = signature.parameters.iter().map(|parameter| parameter.ty.clone());
        let text = |value: &Value| matches!(value, Value::Text(_)).then(|| value.bytes().to_vec());
        let parts = |value: &Value| {
            if let Value::Text(text) = value { tokens::split(text) } else { value.clone() }
        };
        let whole = Value::Tuple(input.iter().map(parts).collect());
        Shrinker {
            largest: largest(&whole),
            whole,
            texts: input.iter().map(text).collect(),
            ty: can_leave.then(|| Type::Tuple(types.collect())),
            weight: Weight::of(input),
        }
    }

    /// Each step that might be taken, the boldest first. A position in this list means much the
    /// same from one input to the next.
    pub fn steps(&self) -> impl Iterator<Item = Change> {
        fn at_each_place(whole: &Value, moves: fn(&Value) -> Steps) -> Steps<'_> {
            Box::new(whole.places().flat_map(move |(place, value)| {
                moves(value).map(move |new| whole.replaced(&place, new))
            }))
        }
        // Each kind looks at the input only once those before it are used up.
        let kinds: [fn(&Value) -> Steps; 7] = [
            |whole| at_each_place(whole, single::drops),
            |whole| Box::new(joint::drops_with_counts(whole)),
            |whole| Box::new(joint::lines_removed(whole)),
            |whole| Box::new(joint::all_numbers(whole)),
            |whole| at_each_place(whole, single::simplifications),
            |whole| Box::new(joint::pairs(whole)),
            |whole| at_each_place(whole, single::swaps),
        ];
        let unwrapped =
            self.ty.iter().flat_map(|_| at_each_place(&self.whole, single::unwrappings));
        let mut kinds = kinds.into_iter().map(|kind| kind(&self.whole));
        kinds.next().into_iter().flatten().chain(unwrapped).chain(kinds.flatten()).map(Change)
    }

    /// The input that `step` leads to, unless it is no smaller.
    pub fn input_after(&self, Change(step): Change) -> Option<Vec<Value>> {
        let is_within = largest(&step) <= self.largest && self.ty.iter().all(|ty| step.is_of(ty));
        let Value::Tuple(arguments) = step else { return None };
        let rejoined = |(value, text): (Value, &Option<Vec<u8>>)| match text {
            Some(text) => tokens::join(&value, text),
            None => value,
        };
        let input: Vec<Value> = arguments.into_iter().zip(&self.texts).map(rejoined).collect();
        (is_within && Weight::of(&input) < self.weight).then_some(input)
    }
}

fn largest(value: &Value) -> Option<i64> {
    value.int().map(i64::abs).or_else(|| value.items().iter().filter_map(largest).max())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::value::tests::{seeded, typed_value};
    use crate::value::{Dialect, Form, Parameter, read_printed};

    /// Shrinks the values written in `start` for as long as they are `interesting`.
    fn smallest(
        signature: &str,
        start: &[&str],
        interesting: impl Fn(&serde_json::Value) -> bool,
    ) -> String {
        let signature = Signature::parse(signature).unwrap_or_else(|_| Signature::text());
        let read = |(text, ty): (&&str, _)| {
            read_printed(text.as_bytes(), ty, Dialect::WRITTEN, Form::Plain).unwrap().0
        };
        let mut input: Vec<Value> =
            start.iter().zip(signature.parameters.iter().map(|p| &p.ty)).map(read).collect();
        loop {
            let shrinker = Shrinker::new(&input, &signature);
            match shrinker
                .steps()
                .filter_map(|step| shrinker.input_after(step))
                .find(|step| interesting(&Value::Tuple(step.clone()).to_json()))
            {
                Some(step) => input = step,
                None => return Value::Tuple(input).to_string(),
            }
        }
    }

    #[test]
    fn a_list_shrinks_with_its_count() {
        let counted = |v: &serde_json::Value| {
            v[1].as_array()
                .is_some_and(|xs| v[0] == xs.len() && xs.iter().any(|x| x.as_i64() > Some(6)))
        };
        assert_eq!(
            smallest("(n: int, xs: list<int>) -> int", &["5", "3 90 -4 12 8"], counted),
            "(1, [7])"
        );
    }

    #[test]
    fn a_size_shrinks_with_the_points_inside_it() {
        let beside_the_corner = |v: &serde_json::Value| {
            let [n, m] = [0, 1].map(|side| v[side].as_i64().unwrap());
            n > 0 && m > 1 && v[2].as_array().unwrap().contains(&serde_json::json!([n - 1, m - 2]))
        };
        let signature = "(n: int, m: int, points: list<(int, int)>) -> int";
        assert_eq!(
            smallest(signature, &["20", "14", "3 3\n19 12\n7 0"], beside_the_corner),
            "(1, 2, [(0, 0)])"
        );
    }

    #[test]
    fn grids_strings_floats_and_texts_shrink() {
        let stacked = |v: &serde_json::Value| {
            v[0].as_array()
                .unwrap()
                .iter()
                .filter(|row| row.as_str().unwrap().contains('N'))
                .count()
                > 1
        };
        assert_eq!(smallest("(g: grid) -> int", &["#N##\n####\n###N"], stacked), r#"(["N", "N"])"#);
        let both =
            |v: &serde_json::Value| v[0].as_str().unwrap().len() > 1 && v[1].as_f64() > Some(2.5);
        assert_eq!(
            smallest("(s: string, x: float) -> int", &["Zebra", "817.2964"], both),
            r#"("aa", 3.0)"#
        );
        let counted = |v: &serde_json::Value| {
            let numbers: Vec<usize> =
                v[0].as_str().unwrap().split_whitespace().flat_map(str::parse).collect();
            numbers.len() > 2 && numbers[0] == numbers.len() - 1
        };
        assert_eq!(smallest("", &["4\n15 8 23 42\n", ""], counted), r#"("2\n0 0\n", [])"#);
    }

    #[test]
    fn ragged_lists_sets_maps_and_nones_shrink() {
        let has =
            |wanted: &'static str| move |v: &serde_json::Value| v.to_string().contains(wanted);
        assert_eq!(
            smallest("(x: ragged<int>) -> int", &["[1, [2, [[7, 3]], 4]]"], has("7")),
            "(7)"
        );
        assert_eq!(smallest("(x: ragged<int>) -> int", &["[1, [2, [[], 3]]]"], has("[]]")), "([])");
        let three = |v: &serde_json::Value| v[0].as_array().unwrap().len() > 2;
        assert_eq!(
            smallest("(x: set<int>) -> int", &["{9, 4, 30, 7}"], three).len(),
            "({0, 1, 2})".len() + 1
        );
        assert_eq!(
            smallest("(x: map<char, int?>, y: int?) -> int", &["{x: 5, y: 8}", "4"], has("[[[")),
            r#"({"a": null}, null)"#
        );
    }

    proptest! {
        #![proptest_config(seeded(60))]

        #[test]
        fn every_step_keeps_the_type((ty, value) in typed_value()) {
            let signature = Signature { parameters: vec![Parameter { name: "x".into(), ty: ty.clone() }], answer: Type::Int };
            let shrinker = Shrinker::new(&[value], &signature);
            for step in shrinker.steps().filter_map(|step| shrinker.input_after(step)).step_by(7).take(40) {
                let form = if ty.is_textual() { Form::Quoted } else { Form::typed(&ty) };
                let read = read_printed(step[0].to_string().as_bytes(), &ty, Dialect::WRITTEN, form);
                prop_assert_eq!(read.map(|(value, _)| value), Ok(step[0].clone()));
            }
        }
    }
}
