//! Seeded randomness that is the same on every machine and in every release.

use std::cell::RefCell;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rquickjs::{Ctx, Exception, Function, Object};

use crate::value::MAX_INT;

pub struct Random(ChaCha8Rng);

impl Random {
    /// A stream of its own for each seed, purpose and index. The seed cannot be worked out from it.
    pub fn new(seed: &str, purpose: &str, index: u64) -> Self {
        let key = blake3::hash(format!("{index}/{}/{purpose}{seed}", purpose.len()).as_bytes());
        Random(ChaCha8Rng::from_seed(key.into()))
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

    /// The `random` that `generate` is given.
    pub(super) fn into_object<'js>(self, ctx: &Ctx<'js>) -> rquickjs::Result<Object<'js>> {
        let random = RefCell::new(self);
        let int = move |ctx: Ctx, low: f64, high: f64| {
            let whole = |x: f64| x.fract() == 0.0 && x.abs() <= MAX_INT as f64;
            if !whole(low) || !whole(high) || low > high {
                let problem =
                    format!("random.int({low}, {high}) needs two integers, the lower first");
                return Err(Exception::throw_range(&ctx, &problem));
            }
            let (low, high) = (low as i64, high as i64);
            Ok((low + random.borrow_mut().below(high.abs_diff(low) + 1) as i64) as f64)
        };
        let build: Function =
            rquickjs::Module::import(ctx, "judge:random")?.finish::<Object>()?.get("default")?;
        build.call((Function::new(ctx.clone(), int)?,))
    }
}
