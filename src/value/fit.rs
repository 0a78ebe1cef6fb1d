//! The one place that fits a [`Loose`] value to a type.
//!
//! Fitting is liberal about form and strict about value: it never rounds, flattens or drops.

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive, Zero};

use super::text::{clip, count, lines};
use super::{Loose, MAX_INT, Type, Value, literal};

/// The most digits that an integer may have. Reading digits takes quadratic time.
const MAX_DIGITS: usize = 100_000;

/// How languages spell none.
const NONES: [&str; 4] = ["null", "nil", "none", "undefined"];

/// The numbers that may stand for text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Codes {
    #[default]
    Points,
    Bytes,
}

/// The liberties that the writer of a value may take.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dialect {
    /// `true` and `false` stand for 1 and 0.
    pub bool_as_number: bool,
    /// 1 and 0 stand for `true` and `false`.
    pub number_as_bool: bool,
    /// A string of digits stands for a `bigint`.
    pub quoted_digits: bool,
    /// An empty table stands for none, as in TOML.
    pub empty_as_none: bool,
    pub codes: Option<Codes>,
}

impl Dialect {
    /// For values that people write: in case files, in `rules.js` and on the command line.
    pub const WRITTEN: Dialect = Dialect {
        bool_as_number: false,
        number_as_bool: false,
        quoted_digits: true,
        empty_as_none: false,
        codes: None,
    };

    pub const TOML: Dialect = Dialect { empty_as_none: true, ..Self::WRITTEN };
}

impl Loose {
    /// The value of type `ty` that this stands for, or what was expected and what came.
    pub fn fit(&self, ty: &Type, dialect: Dialect) -> Result<Value, String> {
        let wants_integers = [Type::Int, Type::BigInt, Type::Bool].iter().any(|it| ty.holds(it));
        if wants_integers && self.unwritten_digits() > MAX_DIGITS as u64 {
            return Err(format!("the exponents in {self} stand for more than {MAX_DIGITS} digits"));
        }
        self.fit_parts(ty, dialect)
    }

    /// The digits that exponents stand for, beyond those that a float's could. Bounding them over
    /// the whole value keeps the cost of reading it in proportion to its length.
    fn unwritten_digits(&self) -> u64 {
        match self {
            Loose::Word(word) => {
                let exponent = word.trim_end_matches('n').rsplit_once(['e', 'E']);
                let exponent = exponent.and_then(|(_, exponent)| exponent.parse::<u32>().ok());
                exponent.map_or(0, |digits| digits.saturating_sub(f64::MAX_10_EXP as u32).into())
            }
            _ => self.items().iter().map(Loose::unwritten_digits).sum(),
        }
    }

    fn fit_parts(&self, ty: &Type, dialect: Dialect) -> Result<Value, String> {
        let mismatch = || format!("expected {ty}, found {self}");
        let within = |index: usize, problem: String| format!("item {}: {problem}", index + 1);
        let each = |items: &[Loose], fit: &dyn Fn(&Loose) -> Result<Value, String>| {
            let mut fitted = Vec::with_capacity(items.len());
            for (index, loose) in items.iter().enumerate() {
                fitted.push(fit(loose).map_err(|problem| within(index, problem))?);
            }
            Ok::<_, String>(fitted)
        };
        let distinct = |value: Value| match value.repeated() {
            Some(key) => Err(format!("expected {ty}, found {} twice", clip(&key.to_string(), 80))),
            None => Ok(value),
        };
        match (ty, self) {
            (Type::Int, Loose::Int(n)) if (-MAX_INT..=MAX_INT).contains(n) => Ok(Value::Int(*n)),
            (Type::Int, _) => {
                let number = self.integer(dialect)?.ok_or_else(mismatch)?;
                let small = number.to_i64().filter(|n| (-MAX_INT..=MAX_INT).contains(n));
                small
                    .map(Value::Int)
                    .ok_or_else(|| format!("{}, which is beyond ±2^53", mismatch()))
            }
            (Type::BigInt, Loose::String(digits)) if dialect.quoted_digits => {
                exact_integer(digits)?.map(Value::BigInt).ok_or_else(mismatch)
            }
            (Type::BigInt, _) => self.integer(dialect)?.map(Value::BigInt).ok_or_else(mismatch),
            (Type::Float, _) => self.float(dialect).map(Value::Float).ok_or_else(mismatch),
            (Type::Bool, _) => self.boolean(dialect).map(Value::Bool).ok_or_else(mismatch),
            (Type::String, _) => self.string(dialect).map(Value::String).ok_or_else(mismatch),
            (Type::Text, Loose::String(text)) => Ok(Value::Text(text.clone().into_bytes())),
            (Type::Grid, Loose::String(text)) => Ok(Value::Grid(lines(text).map_into().collect())),
            (Type::Grid, Loose::List(rows)) => {
                let row = |row: &Loose| row.string(dialect).filter(|row| !row.contains('\n'));
                rows.iter().map(row).collect::<Option<_>>().map(Value::Grid).ok_or_else(mismatch)
            }
            (Type::Char, _) => self.character(dialect).map(Value::Char).ok_or_else(mismatch),
            (Type::Maybe(_), _) if self.is_none(dialect) => Ok(Value::None),
            (Type::Maybe(inner), _) => self.fit_parts(inner, dialect),
            (Type::Ragged(leaf), Loose::List(items)) => {
                let list = each(items, &|item| item.fit_parts(ty, dialect)).map(Value::List);
                list.or_else(|problem| self.fit_parts(leaf, dialect).map_err(|_| problem))
            }
            (Type::Ragged(leaf), _) => self.fit_parts(leaf, dialect),
            (Type::List(item) | Type::Set(item), Loose::String(text)) if **item == Type::Char => {
                let characters = text.chars().map(|c| Loose::String(c.into()));
                Loose::List(characters.collect()).fit_parts(ty, dialect)
            }
            (Type::List(item), Loose::List(items)) => {
                each(items, &|loose| loose.fit_parts(item, dialect)).map(Value::List)
            }
            (Type::Set(item), Loose::List(items) | Loose::Set(items)) => {
                distinct(Value::Set(each(items, &|loose| loose.fit_parts(item, dialect))?))
            }
            // Most languages print an empty set and an empty map alike.
            (Type::Set(_), Loose::Map(entries)) if entries.is_empty() => Ok(Value::Set(Vec::new())),
            (Type::Map(entry), Loose::List(pairs) | Loose::Set(pairs)) => {
                distinct(Value::Map(each(pairs, &|pair| pair.fit_parts(entry, dialect))?))
            }
            (Type::Map(entry), Loose::Map(entries)) => {
                distinct(Value::Map(each(entries, &|it| it.fit_entry(entry, dialect))?))
            }
            (Type::List(_) | Type::Tuple(_), Loose::Set(_) | Loose::Map(_)) => {
                Err(format!("{}, which is not a list", mismatch()))
            }
            (Type::Tuple(types), Loose::List(items)) if types.len() == items.len() => {
                (items.iter().zip(types).enumerate())
                    .map(|(i, (loose, ty))| loose.fit_parts(ty, dialect).map_err(|p| within(i, p)))
                    .try_collect()
                    .map(Value::Tuple)
            }
            (Type::Tuple(_), Loose::List(items)) => {
                Err(format!("{}, which has {}", mismatch(), count(items.len(), "item")))
            }
            _ => Err(mismatch()),
        }
    }

    /// An object or a table turns each key into a string, and some print a key with no quotes.
    fn fit_entry(&self, ty: &Type, dialect: Dialect) -> Result<Value, String> {
        self.fit_parts(ty, dialect).or_else(|problem| {
            let key = match &self.items()[0] {
                Loose::Word(word) => Loose::String(word.clone()),
                Loose::String(text) if !ty.inner()[0].is_textual() => {
                    let parts = literal::parse(text).map_err(|_| problem.clone())?;
                    parts.into_iter().exactly_one().unwrap_or_else(|all| Loose::List(all.collect()))
                }
                _ => return Err(problem),
            };
            let key = key.fit(&ty.inner()[0], dialect).map_err(|_| problem)?;
            Ok(Value::Tuple(vec![key, self.items()[1].fit_parts(&ty.inner()[1], dialect)?]))
        })
    }

    pub fn is_none(&self, dialect: Dialect) -> bool {
        match self {
            Loose::None(_) => true,
            Loose::Word(word) => NONES.iter().any(|none| none.eq_ignore_ascii_case(word)),
            Loose::Map(entries) => dialect.empty_as_none && entries.is_empty(),
            _ => false,
        }
    }

    /// Whether, where `ty` wants an integer, this has a float too large to be sure of its last digits.
    pub fn is_rounded_for(&self, ty: &Type) -> bool {
        !ty.holds(&Type::Float) && self.may_be_rounded()
    }

    fn may_be_rounded(&self) -> bool {
        let large = |x: f64| x.is_finite() && x.abs() > MAX_INT as f64;
        match self {
            Loose::Float(x) => large(*x),
            Loose::Word(word) => word.contains(['.', 'e', 'E']) && word.parse().is_ok_and(large),
            _ => self.items().iter().any(Loose::may_be_rounded),
        }
    }

    fn truth(&self) -> Option<bool> {
        match self {
            Loose::Bool(truth) => Some(*truth),
            Loose::Word(word) if word.eq_ignore_ascii_case("true") => Some(true),
            Loose::Word(word) if word.eq_ignore_ascii_case("false") => Some(false),
            _ => None,
        }
    }

    fn integer(&self, dialect: Dialect) -> Result<Option<BigInt>, String> {
        if let Some(truth) = self.truth() {
            return Ok(dialect.bool_as_number.then(|| u8::from(truth).into()));
        }
        match self {
            Loose::Word(word) => exact_integer(word),
            Loose::Int(n) => Ok(Some((*n).into())),
            Loose::Float(x) if x.fract() == 0.0 => Ok(BigInt::from_f64(*x)),
            _ => Ok(None),
        }
    }

    fn float(&self, dialect: Dialect) -> Option<f64> {
        let number = match (self.truth(), self) {
            (Some(truth), _) => dialect.bool_as_number.then(|| u8::from(truth).into()),
            (_, Loose::Word(word)) => word.strip_suffix('n').unwrap_or(word).parse().ok(),
            (_, Loose::Int(n)) => Some(*n as f64),
            (_, Loose::Float(x)) => Some(*x),
            _ => None,
        };
        number.filter(|x: &f64| x.is_finite())
    }

    fn boolean(&self, dialect: Dialect) -> Option<bool> {
        self.truth().or_else(|| {
            let number = self.integer(dialect).ok()??.to_u8()?;
            (dialect.number_as_bool && number <= 1).then_some(number == 1)
        })
    }

    fn code(&self) -> Option<u32> {
        self.integer(Dialect::default()).ok()??.to_u32()
    }

    fn character(&self, dialect: Dialect) -> Option<char> {
        match self {
            Loose::String(text) => text.chars().exactly_one().ok(),
            _ => dialect.codes.and_then(|_| char::from_u32(self.code()?)),
        }
    }

    /// A string, or a list of single characters.
    fn string(&self, dialect: Dialect) -> Option<String> {
        let byte = |item: &Loose| u8::try_from(item.code()?).ok();
        match self {
            Loose::String(text) => Some(text.clone()),
            Loose::List(items) if dialect.codes == Some(Codes::Bytes) => {
                String::from_utf8(items.iter().map(byte).collect::<Option<_>>()?).ok()
            }
            Loose::List(items) => items.iter().map(|item| item.character(dialect)).collect(),
            _ => None,
        }
    }
}

/// The integer that a decimal such as `-12`, `12n`, `3.0` or `1e+21` is exactly, if it is one.
fn exact_integer(word: &str) -> Result<Option<BigInt>, String> {
    if let Ok(small) = word.parse::<i64>() {
        return Ok(Some(small.into()));
    }
    let unsigned = word.strip_prefix(['-', '+']).unwrap_or(word);
    let unsigned = unsigned.strip_suffix('n').unwrap_or(unsigned);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}");
    let Ok(exponent) = exponent.parse::<i32>() else {
        return Ok(None);
    };
    if digits.is_empty() || !digits.bytes().all(|b| b.is_ascii_digit()) {
        return Ok(None);
    }
    let significant = digits.trim_end_matches('0');
    if significant.is_empty() {
        return Ok(Some(BigInt::zero()));
    }
    let zeros = (digits.len() - significant.len()) as i64 - fraction.len() as i64;
    let Ok(zeros) = u32::try_from(zeros + i64::from(exponent)) else {
        return Ok(None);
    };
    if significant.len() + zeros as usize > MAX_DIGITS {
        return Err(format!("`{}` has more than {MAX_DIGITS} digits", clip(word, 20)));
    }
    let sign = if word.starts_with('-') { -1 } else { 1 };
    Ok(significant.parse::<BigInt>().ok().map(|n| n * BigInt::from(10).pow(zeros) * sign))
}
