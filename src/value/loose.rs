//! A value whose type is not settled yet, and the one place that fits it to a type.
//!
//! Fitting is liberal about form and strict about value: it never rounds, flattens or drops.

use std::fmt;

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive, Zero};

use super::text::{clip, count, lines};
use super::{MAX_INT, Type, Value};

/// The most digits that an integer may have. Reading digits takes quadratic time.
const MAX_DIGITS: usize = 100_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Loose {
    /// Unquoted text, which the type reads as a number or a boolean.
    Word(String),
    Int(i64),
    Float(f64),
    Bool(bool),
    String(String),
    List(Vec<Loose>),
    /// Something that fits no type, as a phrase such as "a set" or "`nil`".
    Other(String),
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
}

impl Dialect {
    /// For values that people write: in case files, in `rules.js` and on the command line.
    pub const WRITTEN: Dialect =
        Dialect { bool_as_number: false, number_as_bool: false, quoted_digits: true };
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
            Loose::List(items) => items.iter().map(Loose::unwritten_digits).sum(),
            _ => 0,
        }
    }

    fn fit_parts(&self, ty: &Type, dialect: Dialect) -> Result<Value, String> {
        let mismatch = || format!("expected {ty}, found {self}");
        let within = |index: usize, problem: String| format!("item {}: {problem}", index + 1);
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
            (Type::String, _) => self.string().map(Value::String).ok_or_else(mismatch),
            (Type::Text, Loose::String(text)) => Ok(Value::Text(text.clone().into_bytes())),
            (Type::Grid, Loose::String(text)) => Ok(Value::Grid(lines(text).map_into().collect())),
            (Type::Grid, Loose::List(rows)) => {
                let row = |row: &Loose| row.string().filter(|row| !row.contains('\n'));
                rows.iter().map(row).collect::<Option<_>>().map(Value::Grid).ok_or_else(mismatch)
            }
            (Type::List(item), Loose::List(items)) => {
                let mut fitted = Vec::with_capacity(items.len());
                for (i, loose) in items.iter().enumerate() {
                    fitted.push(loose.fit_parts(item, dialect).map_err(|p| within(i, p))?);
                }
                Ok(Value::List(fitted))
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

    /// Whether, where `ty` wants an integer, this has a float too large to be sure of its last digits.
    pub fn is_rounded_for(&self, ty: &Type) -> bool {
        !ty.holds(&Type::Float) && self.may_be_rounded()
    }

    fn may_be_rounded(&self) -> bool {
        let large = |x: f64| x.is_finite() && x.abs() > MAX_INT as f64;
        match self {
            Loose::Float(x) => large(*x),
            Loose::Word(word) => word.contains(['.', 'e', 'E']) && word.parse().is_ok_and(large),
            Loose::List(items) => items.iter().any(Loose::may_be_rounded),
            _ => false,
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

    /// A string, or a list of single characters.
    fn string(&self) -> Option<String> {
        let character = |item: &Loose| match item {
            Loose::String(text) => text.chars().exactly_one().ok(),
            _ => None,
        };
        match self {
            Loose::String(text) => Some(text.clone()),
            Loose::List(items) => items.iter().map(character).collect(),
            _ => None,
        }
    }

    /// Writes the start of this value; a message has no room for more.
    fn sketch(&self, out: &mut String) {
        match self {
            Loose::Word(text) | Loose::Other(text) => out.push_str(&clip(text, 200)),
            Loose::Float(x) => out.push_str(format!("{x:?}").trim_end_matches(".0")),
            Loose::Int(n) => out.push_str(&n.to_string()),
            Loose::Bool(truth) => out.push_str(&truth.to_string()),
            Loose::String(text) => out.push_str(&format!("{:?}", clip(text, 200))),
            Loose::List(items) => {
                out.push('[');
                for (index, item) in items.iter().enumerate() {
                    if out.len() > 400 {
                        break;
                    }
                    out.push_str(if index == 0 { "" } else { ", " });
                    item.sketch(out);
                }
                out.push(']');
            }
        }
    }
}

impl fmt::Display for Loose {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::new();
        self.sketch(&mut text);
        match self {
            Loose::Other(_) => f.write_str(&text),
            Loose::String(_) => write!(f, "the string {}", clip(&text, 80)),
            _ => write!(f, "`{}`", clip(&text, 80)),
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
