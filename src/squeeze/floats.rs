//! Keeps floats out of an entry whose integers are exact.
//!
//! A float is exact up to 53 bits, which a product soon passes. An entry with a loop is too slow for
//! such inputs, so no fresh case would show that its short formula rounds.

use regex::Regex;

use super::rewrite::Grammar;
use crate::value::text::pattern;

/// What the patterns match only so as to pass over it.
const HARMLESS: [&str; 3] = ["//", "int(input", "gets.to_i"];

/// What makes a float, and what turns one into an integer.
pub struct FloatSigns {
    making: Regex,
    ending: Regex,
}

impl FloatSigns {
    /// Nothing unless the language's integers are exact at any size.
    pub fn of(grammar: Grammar) -> Option<Self> {
        let making = match grammar {
            Grammar::Python => r"/+|[0-9]\.[0-9]*|\.[0-9]|[0-9]e-?[0-9]|\*\*-|sqrt",
            Grammar::Ruby => r"[0-9]\.[0-9]|[0-9]e-?[0-9]|fdiv|to_f|sqrt",
            Grammar::JavaScript | Grammar::Rust | Grammar::C => return None,
        };
        let ending =
            pattern(r"\b(int|round|floor|ceil)\((input)?|(gets)?\.(to_i|round|floor|ceil)\b");
        Some(FloatSigns { making: pattern(making), ending })
    }

    /// Whether `new` makes a float that `old` does not, or keeps one that `old` turns into an integer.
    pub fn have_spread(&self, old: &str, new: &str) -> bool {
        let count = |signs: &Regex, code| {
            signs.find_iter(code).filter(|it| !HARMLESS.contains(&it.as_str())).count()
        };
        let [before, after] = [old, new].map(|it| count(&self.making, it));
        after > before
            || after > 0 && after + count(&self.ending, old) > before + count(&self.ending, new)
    }
}

#[test]
fn a_version_may_keep_the_floats_that_there_are_and_spread_none() {
    for (grammar, old, allowed, refused) in [
        (Grammar::Python, "int(n)//6", "n//2//3 n**2", "n/6 n//2/3 n//6. n*.5 n%1e9 n*6**-1"),
        (Grammar::Python, "n**0.5//2//3", "n**.5", "n**.5/2//3"),
        (Grammar::Python, "n/2//3", "n/6", "n/2/3"),
        (Grammar::Python, "n%int(1e3)", "n%1000", "n%1e3"),
        (Grammar::Python, "n:int=int(input())**.5", "n**.5", "n**.5/2"),
        (Grammar::Ruby, "n%1e3.to_i", "n%1000", "n%1e3"),
        (Grammar::Ruby, "(1..n).sum/6", "[*0...n] n/2/3 9.times", "n*0.5 n%1e9 n.fdiv(6) n.to_f"),
    ] {
        let signs = FloatSigns::of(grammar).unwrap();
        allowed.split(' ').for_each(|new| assert!(!signs.have_spread(old, new), "{new}"));
        refused.split(' ').for_each(|new| assert!(signs.have_spread(old, new), "{new}"));
    }
}
