//! Keeps floats out of an entry whose integers are exact, and may be huge.
//!
//! A float is exact up to 53 bits, which a product soon passes. An entry with a loop is too slow for
//! such inputs, so no fresh case would show that its short formula rounds.

use regex::Regex;

use super::rewrite::Grammar;
use crate::inputs::Width;
use crate::judging::Suite;
use crate::judging::fresh::inferred;
use crate::value::text::pattern;

/// What makes a float, and how often the entry has that.
pub struct FloatLimit {
    signs: Regex,
    most: usize,
}

impl FloatLimit {
    /// Nothing if the language's integers or the challenge's inputs are bounded.
    pub fn of(suite: &Suite, grammar: Grammar, entry: &str) -> Option<Self> {
        let signs = grammar.float_signs()?;
        let rules = |width| inferred(&suite.checker, &suite.cases, width).written();
        let is_open = !suite.checker.helpers.fixed_only
            && suite.checker.challenge.inputs.is_none()
            && rules(Width::Wide) != rules(Width::Widest);
        is_open.then(|| Self::new(signs, entry))
    }

    fn new(signs: &str, entry: &str) -> Self {
        let signs = pattern(signs);
        FloatLimit { most: signs.find_iter(entry).count(), signs }
    }

    pub fn allows(&self, code: &str) -> bool {
        self.signs.find_iter(code).nth(self.most).is_none()
    }
}

#[test]
fn a_version_may_keep_the_entrys_floats_and_bring_in_none() {
    for (grammar, entry, allowed, refused) in [
        (Grammar::Python, "n*n//6", "n//2//3 n**2", "n/6 n//2/3 n//6. n*.5 n%1e9 n*6**-1"),
        (Grammar::Python, "n**0.5//1", "n**.5", "n**.5/1"),
        (Grammar::Ruby, "(1..n).sum/6", "[*0...n] n/2/3 9.times", "n*0.5 n%1e9 n.fdiv(6) n.to_f"),
    ] {
        let limit = FloatLimit::new(grammar.float_signs().unwrap(), entry);
        allowed.split(' ').for_each(|code| assert!(limit.allows(code), "{code}"));
        refused.split(' ').for_each(|code| assert!(!limit.allows(code), "{code}"));
    }
}
