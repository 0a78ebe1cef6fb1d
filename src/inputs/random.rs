//! Seeded randomness that is the same on every machine and in every release.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

#[derive(Clone)]
pub struct Random(ChaCha8Rng);

impl Random {
    /// A stream of its own for each seed, purpose and index. The seed cannot be worked out from it.
    pub fn new(seed: &str, purpose: &str, index: u64) -> Self {
        let key = blake3::hash(format!("{index}/{}/{purpose}{seed}", purpose.len()).as_bytes());
        Random(ChaCha8Rng::from_seed(key.into()))
    }

    /// Another stream, which this one does not follow from.
    pub fn split(&mut self) -> Self {
        Random(ChaCha8Rng::from_rng(&mut self.0))
    }

    /// An evenly drawn number from 0 up to, but not including, `bound`.
    pub fn below(&mut self, bound: u64) -> u64 {
        let fair = u64::MAX - u64::MAX % bound;
        loop {
            let drawn = self.0.next_u64();
            if drawn < fair {
                return drawn % bound;
            }
        }
    }

    pub fn index(&mut self, length: usize) -> usize {
        self.below(length as u64) as usize
    }

    /// From 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f64 {
        self.below(1 << 53) as f64 / (1u64 << 53) as f64
    }

    pub fn chance(&mut self, share: f64) -> bool {
        self.fraction() < share
    }

    pub fn pick<'a, T>(&mut self, all: &'a [T]) -> Option<&'a T> {
        all.get(self.index(all.len().max(1)))
    }
}
