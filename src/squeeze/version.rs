//! One form of the entry, and the steps that led to it.

use std::sync::Arc;

use serde::Serialize;

use crate::runner::Sample;
use crate::shape::Shape;

/// How many characters a step shows on each side of what it changed.
const CONTEXT: usize = 12;

#[derive(Clone, Debug, Serialize)]
pub struct Step {
    pub trick: String,
    /// The size after it, and how much less that is than before. A step may cost something.
    pub size: usize,
    pub saved: isize,
    /// The stretch of the source that it changed, as it was and as it is.
    pub from: String,
    pub to: String,
}

#[derive(Clone)]
pub struct Version {
    pub code: String,
    pub size: usize,
    pub shape: Shape,
    /// The name that its function probably has.
    pub entry: String,
    /// The last version before it that passed the whole suite, and the steps since that one.
    pub base: Option<Arc<Version>>,
    pub steps: Vec<Step>,
}

impl Step {
    pub fn new(trick: &str, before: &Version, (code, size): (&str, usize)) -> Self {
        let (old, new): (Vec<char>, Vec<char>) =
            (before.code.chars().collect(), code.chars().collect());
        let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let backward = old[start..].iter().rev().zip(new[start..].iter().rev());
        let end = backward.take_while(|(a, b)| a == b).count().saturating_sub(CONTEXT);
        let (start, dots) = (start.saturating_sub(CONTEXT), |cut: usize| (cut > 0).then_some(&'…'));
        let stretch = |all: &[char]| {
            dots(start).into_iter().chain(&all[start..all.len() - end]).chain(dots(end)).collect()
        };
        let saved = before.size.cast_signed() - size.cast_signed();
        Step { trick: trick.to_owned(), size, saved, from: stretch(&old), to: stretch(&new) }
    }
}

impl Version {
    pub fn sample(&self) -> Sample<'_> {
        Sample { code: &self.code, entry: &self.entry }
    }

    /// This one, and each that was kept before it.
    pub fn lineage(self: &Arc<Self>) -> impl Iterator<Item = &Arc<Version>> {
        std::iter::successors(Some(self), |version| version.base.as_ref())
    }

    /// A start for those that are made from this one, once it has been kept.
    pub fn heir(self: &Arc<Self>) -> Version {
        Version { base: Some(Arc::clone(self)), steps: Vec::new(), ..Version::clone(self) }
    }

    /// What comes of one more step.
    pub fn then(&self, trick: &str, (code, size): (String, usize)) -> Version {
        let mut next = self.clone();
        next.steps.push(Step::new(trick, self, (&code, size)));
        Version { code, size, ..next }
    }
}
