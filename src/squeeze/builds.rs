//! The candidates that have been compiled together, so that none is compiled twice.

use std::collections::HashMap;
use std::sync::Mutex;

use anyhow::Result;
use itertools::Itertools;

use super::explore::hash_of;
use crate::pool::lock;
use crate::runner::{Prebuilt, Setup};
use crate::shape::Calling;

/// Each that is kept holds on to its batch's binary.
const MOST_KEPT: usize = 20_000;

pub struct Builds {
    made: Mutex<HashMap<u64, Option<Prebuilt>>>,
    /// Whether even a candidate is optimised.
    is_heavy: bool,
}

pub struct Witness<'a> {
    pub code: &'a str,
    pub works: &'a dyn Fn(&Prebuilt) -> Result<bool>,
}

type Built = Result<Vec<Option<Prebuilt>>>;

impl Witness<'_> {
    /// Builds `sources`, in smaller groups if the witness does not work beside them all.
    fn beside(&self, sources: &[&str], build: &dyn Fn(&[&str]) -> Built) -> Built {
        if sources.len() < 2 {
            return build(sources);
        }
        let mut built = build(&[sources, &[self.code]].concat())?;
        if built.pop().flatten().map_or(Ok(false), |it| (self.works)(&it))? {
            return Ok(built);
        }
        let halves = sources.chunks(sources.len().div_ceil(2));
        halves.map(|half| self.beside(half, build)).flatten_ok().collect()
    }
}

impl Builds {
    pub fn new(is_heavy: bool) -> Self {
        Builds { made: Mutex::default(), is_heavy }
    }

    /// Each source as it is built for `calling`, if it compiles. One may spoil a whole binary, as
    /// by what it does before `main`. A `witness`, which is known to work, is built along to show that.
    pub fn of(
        &self,
        setup: &Setup,
        calling: &Calling,
        sources: &[&str],
        is_optimised: bool,
        witness: &Witness,
    ) -> Result<Vec<Option<Prebuilt>>> {
        let is_optimised = is_optimised || self.is_heavy;
        let key = |source: &str| hash_of((source, calling, is_optimised));
        let known = sources.iter().map(|it| lock(&self.made).get(&key(it)).cloned()).collect_vec();
        let missing = sources.iter().zip(&known).filter(|(_, it)| it.is_none()).map(|(it, _)| *it);
        let missing = missing.collect_vec();
        let new =
            witness.beside(&missing, &|it| Prebuilt::all(setup, calling, it, is_optimised))?;
        let mut made = lock(&self.made);
        if made.len() > MOST_KEPT {
            made.clear();
        }
        made.extend(missing.into_iter().map(key).zip(new.iter().cloned()));
        let mut new = new.into_iter();
        Ok(known.into_iter().map(|it| it.or_else(|| new.next()).flatten()).collect())
    }
}
