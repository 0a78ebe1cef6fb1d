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
    /// Whether the entry is so slow that even a candidate must be optimised.
    is_heavy: bool,
}

impl Builds {
    pub fn new(is_heavy: bool) -> Self {
        Builds { made: Mutex::default(), is_heavy }
    }

    /// Each source as it is built for `calling`, if it compiles.
    pub fn of(
        &self,
        setup: &Setup,
        calling: &Calling,
        sources: &[&str],
        is_optimised: bool,
    ) -> Result<Vec<Option<Prebuilt>>> {
        let is_optimised = is_optimised || self.is_heavy;
        let key = |source: &str| hash_of((source, calling, is_optimised));
        let known = sources.iter().map(|it| lock(&self.made).get(&key(it)).cloned()).collect_vec();
        let missing = sources.iter().zip(&known).filter(|(_, it)| it.is_none()).map(|(it, _)| *it);
        let missing = missing.collect_vec();
        let new = Prebuilt::all(setup, calling, &missing, is_optimised)?;
        let mut made = lock(&self.made);
        if made.len() > MOST_KEPT {
            made.clear();
        }
        made.extend(missing.into_iter().map(key).zip(new.iter().cloned()));
        let mut new = new.into_iter();
        Ok(known.into_iter().map(|it| it.or_else(|| new.next()).flatten()).collect())
    }
}
