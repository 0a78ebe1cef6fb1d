//! The shapes that one challenge takes.

use itertools::Itertools;

use super::{Calling, Choice, Reading, Said, Way};
use crate::value::{Type, Value};

#[derive(Clone, Debug, Default)]
pub struct Leeway {
    /// The names of the choices that the challenge turns on, and off.
    pub allow: Vec<&'static str>,
    pub refuse: Vec<&'static str>,
}

impl Leeway {
    /// The choices of a shape that the challenge does not take.
    pub fn refused(&self, calling: &Calling, reading: Reading) -> Vec<&'static Choice> {
        let is_off = |choice: &&Choice| {
            self.refuse.contains(&choice.name)
                || choice.is_off() && !self.allow.contains(&choice.name)
        };
        Choice::made(calling, reading).filter(is_off).collect()
    }

    pub fn permits(&self, calling: &Calling, reading: Reading) -> bool {
        self.refused(calling, reading).is_empty()
    }

    /// "`a` and `b`, which this challenge does not allow", if the shape makes such choices.
    pub fn objection(&self, calling: &Calling, reading: Reading) -> Option<String> {
        let names =
            self.refused(calling, reading).iter().map(|it| format!("`{}`", it.name)).join(" and ");
        (!names.is_empty()).then(|| format!("{names}, which this challenge does not allow"))
    }

    /// Every way to collect an answer of type `ty`, permitted or not. The default is first.
    pub fn readings(&self, calling: &Calling, ty: &Type) -> Vec<Reading> {
        calling.readings(ty)
    }

    /// The answer in what was `said`, and whether a number in it may have been rounded.
    pub fn read(
        &self,
        said: &Said,
        (calling, reading): Way,
        ty: &Type,
    ) -> Result<(Value, bool), String> {
        reading.read(said, calling, ty)
    }
}
