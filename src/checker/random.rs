//! The `random` that `generate` is given.

use std::cell::RefCell;

use rquickjs::{Ctx, Exception, Function, Object};

use crate::inputs::Random;
use crate::value::MAX_INT;

pub fn into_object<'js>(random: Random, ctx: &Ctx<'js>) -> rquickjs::Result<Object<'js>> {
    let random = RefCell::new(random);
    let int = move |ctx: Ctx, low: f64, high: f64| {
        let whole = |x: f64| x.fract() == 0.0 && x.abs() <= MAX_INT as f64;
        if !whole(low) || !whole(high) || low > high {
            let problem = format!("random.int({low}, {high}) needs two integers, the lower first");
            return Err(Exception::throw_range(&ctx, &problem));
        }
        let (low, high) = (low as i64, high as i64);
        Ok((low + random.borrow_mut().below(high.abs_diff(low) + 1) as i64) as f64)
    };
    let build: Function =
        rquickjs::Module::import(ctx, "judge:random")?.finish::<Object>()?.get("default")?;
    build.call((Function::new(ctx.clone(), int)?,))
}
