//! Compresses a result where that pays, with the names that suit the compressor best.

use std::num::NonZeroU64;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use itertools::Itertools;

use super::Squeezer;
use super::audit::AuditState;
use super::rewrite::{Compressor, Draft, Grammar, Idioms};
use super::version::Version;
use crate::inputs::Random;
use crate::judging::Judge;
use crate::pool::lock;

/// The rounds of a compressor that are tried on a result. Its escapes make more of them no surer.
const ROUNDS: [u64; 4] = [1, 3, 15, 100];

/// Better names save up to about this share, so a source that is so near to paying gets them.
const NEAR: f64 = 1.06;

/// The shares of the time left at which names have been chosen, and audited. The rest is for further rounds.
const NAMED: [f64; 2] = [0.55, 0.8];

/// Whether compression pays for `code`, or nearly.
pub fn may_pay(idioms: &Idioms, code: &str) -> bool {
    let sizes = idioms.compressors.values().filter_map(|it| it.compress(code, NonZeroU64::MIN));
    sizes.into_iter().any(|it| (it.len() as f64) < code.len() as f64 * NEAR)
}

fn smallest(compressor: &Compressor, code: &str, end: Instant) -> Option<Vec<u8>> {
    let has_time = |rounds: &u64| {
        *rounds == 1 || compressor.heeds_names() && (*rounds < 10 || Instant::now() < end)
    };
    let rounds = ROUNDS.into_iter().take_while(has_time);
    rounds.filter_map(|it| compressor.compress(code, it.try_into().ok()?)).min_by_key(Vec::len)
}

/// Gives one variable at a time another letter, and keeps each change that costs nothing.
fn renamed(
    compressor: &Compressor,
    (version, grammar): (&Version, Option<Grammar>),
    mut random: Random,
    is_over: impl Fn() -> bool,
) -> String {
    let size =
        |code: &str| compressor.compress(code, NonZeroU64::MIN).map_or(usize::MAX, |it| it.len());
    let (mut variables, mut taken) = Draft::new(&version.code, grammar).letters();
    // Others call the function by its name.
    variables.retain(|it| version.code[it[0]..=it[0]] != version.entry);
    taken.extend(version.entry.bytes().filter(|_| version.entry.len() == 1));
    // A letter is cheap if the source has it often, and is then drawn often.
    let letters = version.code.bytes().filter(|it| it.is_ascii_lowercase() && !taken.contains(it));
    let (letters, mut best) = (letters.collect_vec(), (size(&version.code), version.code.clone()));
    while !variables.is_empty() && !letters.is_empty() && !is_over() {
        let mut code = best.1.clone().into_bytes();
        let old = code[variables[random.below(variables.len() as u64) as usize][0]];
        let new = letters[random.below(letters.len() as u64) as usize];
        for &at in variables.iter().flatten() {
            code[at] = if code[at] == old {
                new
            } else if code[at] == new {
                old
            } else {
                code[at]
            };
        }
        let Ok(code) = String::from_utf8(code) else { break };
        let made = (size(&code), code);
        best = if made.0 <= best.0 { made } else { best };
    }
    best.1
}

impl Squeezer<'_> {
    /// The best version or the given one, with the names that suit a compressor. It has until `end`.
    pub(super) fn named(&self, audit: &mut AuditState, end: Instant) -> Result<Option<String>> {
        let (start, best) = (Instant::now(), Arc::clone(&lock(&self.agenda).best));
        let Some(first) = self.idioms.compressors.values().next().filter(|it| it.heeds_names())
        else {
            return Ok(None);
        };
        let size = |code: &str| first.compress(code, NonZeroU64::MIN).map(|it| it.len());
        // What is shortest as it stands need not compress best.
        let versions = [&best, &self.given].into_iter().filter(|it| may_pay(self.idioms, &it.code));
        let Some(version) = versions.min_by_key(|it| size(&it.code)).filter(|_| start < end) else {
            return Ok(None);
        };
        let [named, audited] = NAMED.map(|share| start + (end - start).mul_f64(share));
        let is_over = || Instant::now() > named || self.is_told_to_stop();
        let (cores, seed) = (self.tester.examiner.cores, self.options.seed);
        let climbed = cores.map(&(0..cores.count).collect_vec(), |&core| {
            renamed(first, (version, self.grammar), Random::new(seed, "names", core as _), is_over)
        });
        let Some(code) = climbed.into_iter().min_by_key(|it| size(it)) else { return Ok(None) };
        let version = Version { code, ..Version::clone(version) };
        Ok(self.stands(audit, &version, audited)?.then_some(version.code))
    }
}

impl Judge<'_> {
    /// Compressed forms of `sources`, each with its compressor's name and its source. It has until `end`.
    pub(super) fn compressed<'i>(
        &self,
        idioms: &'i Idioms,
        sources: &[&'i str],
        end: Instant,
    ) -> Result<Vec<(&'i str, Vec<u8>, &'i str)>> {
        let sources = sources.iter().filter(|it| may_pay(idioms, it)).collect_vec();
        let all =
            idioms.compressors.iter().cartesian_product(sources.iter().unique().collect_vec());
        let made = self.cores.try_map(&all.collect_vec(), |((name, compressor), code)| {
            anyhow::Ok(smallest(compressor, code, end).map(|it| (name.as_str(), it, ***code)))
        })?;
        Ok(made.into_iter().flatten().collect())
    }
}
