//! Each language's integer operators: their precedence, division, overflow and truth.

use crate::language::Grammar;

/// So many values are worked on at once, in vector registers.
pub const WIDTH: usize = 32;
pub type Lanes = [i32; WIDTH];

/// Stands for an error, a fraction, or a number that 32 bits do not hold.
pub const NONE: i32 = i32::MIN;

/// How tightly `+`, `*`, a sign and `**` bind, and a value that has none of them.
pub const SUM: u8 = 9;
pub const PRODUCT: u8 = 10;
pub const SIGNED: u8 = 11;
const POWER: u8 = 12;
pub const ATOM: u8 = 13;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Rest,
    Less,
    Greater,
    Equal,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Power,
    /// `&&` and `||`.
    Both,
    Either,
}

#[derive(Clone, Copy, Debug)]
pub struct Operator {
    pub sign: &'static str,
    pub level: u8,
    pub operation: Operation,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Division {
    Floored,
    Truncated,
    /// A quotient may be a fraction, and a remainder is as if truncated.
    Exact,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Overflow {
    /// An integer has any size.
    Grows,
    /// It has 32 bits, and a shift counts modulo 32.
    Wraps,
    /// Only a shift is so.
    ShiftsWrap,
    /// The width depends on a type, so nothing may come near it.
    ByType,
}

pub struct Arithmetic {
    pub operators: &'static [Operator],
    pub division: Division,
    pub overflow: Overflow,
    /// Whether a truth is a number, and a number a truth. If not, a comparison can only come last.
    pub truth_is_number: bool,
    /// Whether `&&` and `||` give an operand, and not 1.
    keeps_operand: bool,
    pub complement: &'static str,
    /// Whether `!` gives 1 for 0, and 0 for all else.
    pub has_not: bool,
    /// Whether a sign before `a**b` applies to the whole of it.
    pub signs_power: bool,
    /// Takes the code of the character at `$K` in the string `$Q`, and the item there in the list `$L`.
    pub lookups: &'static [&'static str],
}

/// The operators that are alike in all languages, and then those that follow.
macro_rules! operators {
    ($($sign:literal $level:tt $operation:ident),*) => {
        operators!(@ "*" PRODUCT Multiply, "%" PRODUCT Rest, "+" SUM Add, "-" SUM Subtract,
            "<<" 8 ShiftLeft, ">>" 8 ShiftRight, $($sign $level $operation),*)
    };
    (@ $($sign:literal $level:tt $operation:ident),*) => {
        &[$(Operator { sign: $sign, level: $level, operation: Operation::$operation }),*]
    };
}

const PYTHON: Arithmetic = Arithmetic {
    operators: operators!("**" POWER Power, "//" PRODUCT Divide, "&" 6 And, "^" 5 Xor, "|" 4 Or,
        "<" 3 Less, ">" 3 Greater, "==" 3 Equal),
    division: Division::Floored,
    overflow: Overflow::Grows,
    truth_is_number: true,
    keeps_operand: true,
    complement: "~",
    has_not: false,
    signs_power: true,
    lookups: &["b'$Q'[$K]", "int('$D'[$K])", "[$L][$K]"],
};

const RUBY: Arithmetic = Arithmetic {
    operators: operators!("**" POWER Power, "/" PRODUCT Divide, "&" 6 And, "^" 4 Xor, "|" 4 Or,
        "<" 3 Less, ">" 3 Greater, "==" 2 Equal),
    truth_is_number: false,
    signs_power: false,
    lookups: &["'$Q'[$K].ord", "[$L][$K]"],
    ..PYTHON
};

const JAVASCRIPT: Arithmetic = Arithmetic {
    operators: operators!("**" POWER Power, "/" PRODUCT Divide, "<" 7 Less, ">" 7 Greater,
        "==" 6 Equal, "&" 5 And, "^" 4 Xor, "|" 3 Or, "&&" 2 Both, "||" 1 Either),
    division: Division::Exact,
    overflow: Overflow::ShiftsWrap,
    truth_is_number: true,
    keeps_operand: true,
    complement: "~",
    has_not: true,
    signs_power: false,
    lookups: &["+'$D'[$K]", "Buffer('$Q')[$K]", "[$L][$K]"],
};

const C: Arithmetic = Arithmetic {
    operators: operators!("/" PRODUCT Divide, "<" 7 Less, ">" 7 Greater, "==" 6 Equal, "&" 5 And,
        "^" 4 Xor, "|" 3 Or, "&&" 2 Both, "||" 1 Either),
    division: Division::Truncated,
    overflow: Overflow::Wraps,
    keeps_operand: false,
    lookups: &["\"$Q\"[$K]", "\"$D\"[$K]-48"],
    ..JAVASCRIPT
};

const RUST: Arithmetic = Arithmetic {
    operators: operators!("/" PRODUCT Divide, "&" 6 And, "^" 5 Xor, "|" 4 Or, "<" 3 Less,
        ">" 3 Greater, "==" 3 Equal),
    division: Division::Truncated,
    overflow: Overflow::ByType,
    truth_is_number: false,
    keeps_operand: false,
    complement: "!",
    has_not: false,
    signs_power: false,
    lookups: &["b\"$Q\"[$K]", "[$L][$K]"],
};

impl Operator {
    pub fn compares(self) -> bool {
        matches!(self.operation, Operation::Less | Operation::Greater | Operation::Equal)
    }

    pub fn commutes(self) -> bool {
        use Operation::*;
        matches!(self.operation, Add | Multiply | Equal | And | Or | Xor)
    }

    /// How tightly its left and its right operand must bind. Comparisons are never chained.
    pub fn least_levels(self) -> [u8; 2] {
        match self.operation {
            Operation::Power => [ATOM, SIGNED],
            _ => [self.level + u8::from(self.compares()), self.level + 1],
        }
    }

    /// The other operand, if the result and one operand settle it.
    pub fn undo(self, result: i32, known: i32, is_left: bool) -> Option<i32> {
        match self.operation {
            Operation::Add => result.checked_sub(known),
            Operation::Subtract if is_left => known.checked_sub(result),
            Operation::Subtract => result.checked_add(known),
            Operation::Xor => Some(result ^ known),
            _ => None,
        }
    }
}

#[inline(always)]
fn each(a: &Lanes, b: &Lanes, work: impl Fn(i32, i32) -> i32) -> Lanes {
    let mut made = [0; WIDTH];
    for at in 0..WIDTH {
        made[at] = work(a[at], b[at]);
    }
    made
}

#[inline(always)]
fn unless(is_lost: bool, value: i32) -> i32 {
    if is_lost { NONE } else { value }
}

/// The truncated quotient and its remainder. Unlike integers, floats can be divided in vectors,
/// and a double's quotient of two such numbers never rounds across an integer.
#[inline(always)]
fn divided(a: i32, b: i32) -> (i32, i32) {
    let b = b | i32::from(b == 0);
    // Adding this leaves a whole number in the low bits. A cast would have to test its range.
    const TO_LOW_BITS: f64 = (3u64 << 51) as f64;
    let quotient = ((f64::from(a) / f64::from(b)).trunc() + TO_LOW_BITS).to_bits() as i32;
    (quotient, a.wrapping_sub(quotient.wrapping_mul(b)))
}

impl Arithmetic {
    pub fn of(grammar: Grammar) -> &'static Self {
        match grammar {
            Grammar::JavaScript => &JAVASCRIPT,
            Grammar::Python => &PYTHON,
            Grammar::Ruby => &RUBY,
            Grammar::Rust => &RUST,
            Grammar::C => &C,
        }
    }

    pub fn operator(&self, operation: Operation) -> Option<Operator> {
        self.operators.iter().copied().find(|it| it.operation == operation)
    }

    /// What `operation` makes of each pair. Neither may be [`NONE`].
    #[inline(always)]
    pub fn work(&self, operation: Operation, a: &Lanes, b: &Lanes) -> Lanes {
        let (checks, is_floored) =
            (self.overflow != Overflow::Wraps, self.division == Division::Floored);
        let wraps_shifts = matches!(self.overflow, Overflow::Wraps | Overflow::ShiftsWrap);
        let is_below = |rest: i32, b: i32| is_floored & (rest != 0) & ((rest ^ b) < 0);
        match operation {
            Operation::Add => each(a, b, |a, b| {
                let sum = a.wrapping_add(b);
                unless(checks & ((a ^ sum) & (b ^ sum) < 0), sum)
            }),
            Operation::Subtract => each(a, b, |a, b| {
                let difference = a.wrapping_sub(b);
                unless(checks & ((a ^ b) & (a ^ difference) < 0), difference)
            }),
            Operation::Multiply => each(a, b, |a, b| {
                unless(checks & ((a as f32 * b as f32).abs() > 2.147e9), a.wrapping_mul(b))
            }),
            Operation::Divide => each(a, b, |a, b| {
                let (quotient, rest) = divided(a, b);
                let is_fraction = (self.division == Division::Exact) & (rest != 0);
                unless((b == 0) | is_fraction, quotient.wrapping_sub(is_below(rest, b).into()))
            }),
            Operation::Rest => each(a, b, |a, b| {
                let (_, rest) = divided(a, b);
                unless(b == 0, rest.wrapping_add(if is_below(rest, b) { b } else { 0 }))
            }),
            Operation::Less => each(a, b, |a, b| (a < b).into()),
            Operation::Greater => each(a, b, |a, b| (a > b).into()),
            Operation::Equal => each(a, b, |a, b| (a == b).into()),
            Operation::And => each(a, b, |a, b| a & b),
            Operation::Or => each(a, b, |a, b| a | b),
            Operation::Xor => each(a, b, |a, b| a ^ b),
            Operation::ShiftLeft if wraps_shifts => each(a, b, |a, b| a << (b & 31)),
            Operation::ShiftLeft => each(a, b, |a, b| {
                let shifted = a << (b & 31);
                unless((b as u32 > 31) | (shifted >> (b & 31) != a), shifted)
            }),
            Operation::ShiftRight if wraps_shifts => each(a, b, |a, b| a >> (b & 31)),
            Operation::ShiftRight => {
                let most = if self.overflow == Overflow::Grows { i32::MAX as u32 } else { 31 };
                each(a, b, |a, b| unless(b as u32 > most, a >> (b as u32).min(31)))
            }
            Operation::Power => each(a, b, |a, b| match (a, b) {
                (_, ..0) | (..-1 | 2.., 32..) => NONE,
                _ => a.checked_pow(b as u32).unwrap_or(NONE),
            }),
            Operation::Both if self.keeps_operand => each(a, b, |a, b| if a == 0 { a } else { b }),
            Operation::Either if self.keeps_operand => {
                each(a, b, |a, b| if a == 0 { b } else { a })
            }
            Operation::Both => each(a, b, |a, b| ((a != 0) & (b != 0)).into()),
            Operation::Either => each(a, b, |a, b| (a | b != 0).into()),
        }
    }

    /// Whether an operator with this one operand could give `result` at all.
    pub fn could_give(&self, operator: Operator, result: i32, known: i32, is_left: bool) -> bool {
        let is_whole = self.overflow != Overflow::Wraps;
        match operator.operation {
            Operation::And => result & !known == 0,
            Operation::Or => known & !result == 0,
            Operation::Multiply if is_whole => result.checked_rem(known).unwrap_or(result) == 0,
            Operation::Rest if !is_left => result.unsigned_abs() < known.unsigned_abs(),
            Operation::ShiftLeft if !is_left => result.trailing_zeros() >= known as u32 & 31,
            Operation::ShiftRight | Operation::Divide if is_left => {
                result.unsigned_abs() <= known.unsigned_abs()
            }
            _ => !operator.compares() || result == 0 || result == 1,
        }
    }
}

/// Runs `work` with the widest vectors that pay on this processor. It must be inlined.
#[cfg_attr(target_arch = "x86_64", expect(unsafe_code, reason = "it asks the processor first"))]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        #[target_feature(enable = "avx2")]
        fn wide<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        // SAFETY: the processor has just been found to have it.
        return unsafe { wide(work) };
    }
    work()
}
