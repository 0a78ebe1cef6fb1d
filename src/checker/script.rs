//! Runs a challenge's `rules.js` on QuickJS, with no I/O and within limits of time and memory.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use itertools::Itertools;
use rquickjs::loader::{BuiltinLoader, BuiltinResolver, ModuleLoader};
use rquickjs::object::Accessor;
use rquickjs::{
    Coerced, Context, Ctx, Exception, Function, IntoJs, Module, Object, Runtime, Value as Js,
};

use super::convert::{input_object, source_object, to_js, to_loose};
use super::helpers::Native;
use super::{Broken, random};
use crate::inputs::Random;
use crate::pool::Pool;
use crate::sandbox::thread_time;
use crate::value::text::{clip, suggest};
use crate::value::{Dialect, Signature, Type, Value};
use crate::workspace::{Case, Challenge};

const MEMORY: usize = 256 << 20;

/// Just under the most that `rquickjs` will watch over. Threads that run rules have more than this.
const STACK: usize = 15 << 20;

/// The global that keeps the module's exports from one call to the next.
const EXPORTS: &str = "rules.js";

const EXPORT_NAMES: [&str; 7] =
    ["rules", "sourceRules", "overallRules", "requires", "solve", "generate", "draw"];

const NO_OWN_RANDOM: &str = "Math.random = () => {
    throw new Error('Math.random would change the cases from run to run; use the `random` given to generate');
};";

#[derive(Default)]
pub struct Exports {
    pub rules: Vec<String>,
    pub source_rules: Vec<String>,
    pub overall_rules: Vec<String>,
    pub requires: Vec<String>,
    pub solve: bool,
    pub generate: bool,
    pub draw: bool,
}

pub struct Script {
    label: String,
    source: String,
    signature: Signature,
    time: Duration,
    /// Whether rules on a text may count on being given its right answer.
    expects_answers: bool,
    pub exports: Exports,
    /// Engines that no thread is using. One that has failed is not used again.
    idle: Pool<Interpreter>,
}

struct Interpreter {
    context: Context,
    /// The reading of the thread's CPU clock, in microseconds, at which to interrupt.
    deadline: Arc<AtomicU64>,
}

fn now() -> u64 {
    thread_time().as_micros() as u64
}

impl Script {
    /// A challenge with no `rules.js` has a script that exports nothing.
    pub fn load(challenge: &Challenge) -> Result<Self> {
        let mut script = Script {
            label: challenge.label("rules.js"),
            source: challenge.script.clone().unwrap_or_default(),
            signature: challenge.signature.clone(),
            time: challenge.limits.rules_time,
            expects_answers: challenge.signature.is_text() && challenge.has_answers(),
            exports: Exports::default(),
            idle: Pool::default(),
        };
        if challenge.script.is_some() {
            script.exports = script.call("loading", |_, exports| script.survey(exports))?;
        }
        Ok(script)
    }

    pub fn unmet(&self, input: &[Value]) -> Result<Option<Broken>> {
        self.first_broken("requires", &self.exports.requires, |ctx| {
            Ok((input_object(ctx, &self.signature, input)?.into_value(), None))
        })
    }

    pub fn broken(&self, case: &Case, answer: &Value) -> Result<Option<Broken>> {
        self.first_broken("rules", &self.exports.rules, |ctx| {
            let input = input_object(ctx, &self.signature, &case.input)?;
            match case.answer.as_ref().filter(|_| self.signature.is_text()) {
                Some(known) => input.set("answer", to_js(ctx, known)?)?,
                None if self.expects_answers => {
                    input.prop("answer", Accessor::new_get(unknown_answer))?
                }
                None => {}
            }
            Ok((input.into_value(), Some(to_js(ctx, answer)?)))
        })
    }

    pub fn broken_by_source(
        &self,
        source: (&[u8], u64),
        language: &str,
        flags: &[String],
    ) -> Result<Option<Broken>> {
        self.first_broken("sourceRules", &self.exports.source_rules, |ctx| {
            Ok((source_object(ctx, source, language, flags)?.into_value(), None))
        })
    }

    pub fn broken_overall(&self, calls: &[(Arc<Case>, Value)]) -> Result<Option<Broken>> {
        self.first_broken("overallRules", &self.exports.overall_rules, |ctx| {
            let call = |(case, answer): &(Arc<Case>, Value)| {
                let call = Object::new(ctx.clone())?;
                call.set("input", input_object(ctx, &self.signature, &case.input)?)?;
                call.set("answer", to_js(ctx, answer)?).map(|()| call)
            };
            Ok((calls.iter().map(call).collect::<rquickjs::Result<Vec<_>>>()?.into_js(ctx)?, None))
        })
    }

    /// Each rule gets `arguments` of its own, so one that sorts in place cannot mislead the next.
    fn first_broken(
        &self,
        table: &str,
        names: &[String],
        arguments: impl for<'js> Fn(&Ctx<'js>) -> rquickjs::Result<(Js<'js>, Option<Js<'js>>)>,
    ) -> Result<Option<Broken>> {
        for name in names {
            let evidence = self.call(&format!("\"{name}\""), |ctx, exports| {
                let rule: Function = exports.get::<_, Object>(table)?.get(name)?;
                let result: Js = rule.call(arguments(ctx)?)?;
                let evidence = result.as_string().and_then(|text| text.to_string().ok());
                Ok((result.as_bool() != Some(true))
                    .then(|| clip(&evidence.unwrap_or_default(), 2000)))
            })?;
            if let Some(evidence) = evidence {
                return Ok(Some(Broken { rule: name.clone(), evidence }));
            }
        }
        Ok(None)
    }

    /// It has the usual time, or the `most` if that is less.
    pub fn solve(&self, input: &[Value], most: Duration) -> Result<Option<Value>> {
        if !self.exports.solve {
            return Ok(None);
        }
        self.call_within(most.min(self.time), "`solve`", |ctx, exports| {
            let answer = exports.get::<_, Function>("solve")?.call((input_object(
                ctx,
                &self.signature,
                input,
            )?,))?;
            self.fit(&answer, &self.signature.answer, "solve", "a bad answer").map(Some)
        })
    }

    /// An input, and for a text challenge perhaps its answer.
    pub fn generate(&self, random: Random, size: f64) -> Result<(Vec<Value>, Option<Value>)> {
        self.call("`generate`", |ctx, exports| {
            let made: Js = exports
                .get::<_, Function>("generate")?
                .call((random::into_object(random, ctx)?, size))?;
            let text = self.signature.is_text();
            let Some(made) = made.into_object().filter(|made| !made.is_array()) else {
                let names = self.signature.names().join(", ");
                bail!(
                    "{}: `generate` must return an object such as {{ {names} }}",
                    self.place("generate")
                );
            };
            let known = || self.signature.names().chain(text.then_some("answer"));
            if let Some(key) =
                made.keys::<String>().flatten().find(|key| !known().contains(key.as_str()))
            {
                let (place, advice) = (self.place("generate"), suggest(&key, known()));
                bail!("{place}: `generate` returned the unknown key `{key}`; {advice}");
            }
            let field = |name: &str, ty: &Type| match made.get::<_, Js>(name)? {
                absent if text && absent.is_undefined() => Ok(None),
                value => self.fit(&value, ty, "generate", &format!("a bad `{name}`")).map(Some),
            };
            let mut input = Vec::new();
            for parameter in &self.signature.parameters {
                input.push(field(&parameter.name, &parameter.ty)?.unwrap_or(match parameter.ty {
                    Type::Text => Value::Text(Vec::new()),
                    _ => Value::List(Vec::new()),
                }));
            }
            Ok((input, if text { field("answer", &Type::Text)? } else { None }))
        })
    }

    pub fn draw(&self, input: &[Value], answer: Option<&Value>) -> Result<Option<String>> {
        if !self.exports.draw {
            return Ok(None);
        }
        self.call("`draw`", |ctx, exports| {
            let arguments = (
                input_object(ctx, &self.signature, input)?,
                answer.map(|a| to_js(ctx, a)).transpose()?,
            );
            let picture: Option<Coerced<String>> =
                exports.get::<_, Function>("draw")?.call(arguments)?;
            Ok(picture.map(|picture| picture.0).filter(|picture| !picture.is_empty()))
        })
    }

    fn fit(&self, value: &Js, ty: &Type, export: &str, what: &str) -> Result<Value> {
        let loose = to_loose(value)?;
        let fitted = match loose.is_rounded_for(ty) {
            true => Err("a Number this large is rounded; use BigInt".to_owned()),
            false => loose.fit(ty, Dialect::WRITTEN),
        };
        fitted.map_err(|problem| {
            anyhow!("{}: `{export}` returned {what}: {problem}", self.place(export))
        })
    }

    fn survey(&self, exports: &Object) -> Result<Exports> {
        let names: Vec<String> = exports.keys().try_collect()?;
        let absent =
            || EXPORT_NAMES.into_iter().filter(|known| !names.iter().any(|name| name == known));
        for name in names.iter().filter(|name| !EXPORT_NAMES.contains(&name.as_str())) {
            let slip = |known: &str| {
                strsim::damerau_levenshtein(&name.to_lowercase(), &known.to_lowercase()) <= 2
            };
            if name == "default" || absent().any(slip) {
                bail!("{}: unknown export `{name}`; {}", self.place(name), suggest(name, absent()));
            }
        }
        let function = |name: &str| match exports.get::<_, Js>(name)? {
            value if value.is_function() || value.is_undefined() => Ok(value.is_function()),
            _ => bail!("{}: `{name}` must be a function", self.place(name)),
        };
        let table = |name: &str| -> Result<Vec<String>> {
            let value: Js = exports.get(name)?;
            let table = value.as_object().filter(|_| !value.is_function() && !value.is_array());
            let rules = table.and_then(|table| {
                table.props::<String, Function>().map_ok(|(name, _)| name).try_collect().ok()
            });
            rules.or(value.is_undefined().then(Vec::new)).ok_or_else(|| {
                let example = "{ \"what must hold\": (input, answer) => true }";
                anyhow!(
                    "{}: `{name}` must be an object of named functions, such as {example}",
                    self.place(name)
                )
            })
        };
        Ok(Exports {
            rules: table("rules")?,
            source_rules: table("sourceRules")?,
            overall_rules: table("overallRules")?,
            requires: table("requires")?,
            solve: function("solve")?,
            generate: function("generate")?,
            draw: function("draw")?,
        })
    }

    /// The file, with the line that exports `name` if that can be seen.
    fn place(&self, name: &str) -> String {
        let declares = |line: &str| line.contains("export") && line.contains(name);
        match self.source.lines().position(declares) {
            Some(index) => format!("{}:{}", self.label, index + 1),
            None => self.label.clone(),
        }
    }

    fn call<T>(
        &self,
        what: &str,
        work: impl for<'js> FnOnce(&Ctx<'js>, &Object<'js>) -> Result<T>,
    ) -> Result<T> {
        self.call_within(self.time, what, work)
    }

    /// Does `work` with the module's exports, on an engine that no other thread is using.
    fn call_within<T>(
        &self,
        time: Duration,
        what: &str,
        work: impl for<'js> FnOnce(&Ctx<'js>, &Object<'js>) -> Result<T>,
    ) -> Result<T> {
        let engine = self.idle.take_or(Interpreter::new)?;
        let deadline = now() + time.as_micros() as u64;
        engine.deadline.store(deadline, Relaxed);
        let result = engine.context.with(|ctx| {
            let result = self.exports_in(&ctx).and_then(|exports| work(&ctx, &exports));
            let thrown = ctx.catch();
            if now() > deadline {
                let (place, limit) =
                    (self.thrown_at(&thrown), humantime::format_duration(self.time));
                bail!("{place}: {what} ran for more than the `rules_time` limit of {limit}");
            }
            result.map_err(|error| match error.downcast_ref::<rquickjs::Error>() {
                Some(rquickjs::Error::Exception) => {
                    anyhow!("{}: {what} threw {}", self.thrown_at(&thrown), describe(&thrown))
                }
                Some(other) => anyhow!("{}: {what} failed: {other}", self.label),
                None => error,
            })
        })?;
        self.idle.put_back(engine);
        Ok(result)
    }

    fn exports_in<'js>(&self, ctx: &Ctx<'js>) -> Result<Object<'js>> {
        if let Some(exports) = ctx.globals().get(EXPORTS)? {
            return Ok(exports);
        }
        ctx.eval::<(), _>(NO_OWN_RANDOM)?;
        let (module, evaluated) =
            Module::declare(ctx.clone(), &*self.label, &*self.source)?.eval()?;
        evaluated.finish::<()>()?;
        ctx.globals().set(EXPORTS, module.namespace()?)?;
        Ok(module.namespace()?)
    }

    /// The file, with the innermost line of it that a thrown error passed through.
    fn thrown_at(&self, thrown: &Js) -> String {
        let stack = thrown.as_exception().and_then(|error| error.stack()).unwrap_or_default();
        let after = stack.split(&format!("{}:", self.label)).nth(1).unwrap_or_default();
        match after.split(|c: char| !c.is_ascii_digit()).next() {
            Some("") | None => self.label.clone(),
            Some(line) => format!("{}:{line}", self.label),
        }
    }
}

fn unknown_answer(ctx: Ctx) -> rquickjs::Result<()> {
    Err(Exception::throw_message(
        &ctx,
        "the right answer to this input is not known; store it, or export `solve`",
    ))
}

fn describe(thrown: &Js) -> String {
    match thrown.get::<Coerced<String>>() {
        // QuickJS throws null when it has no room left even for an error.
        Ok(text) if thrown.is_null() || text.contains("out of memory") => {
            format!("an error: out of memory (rules have {} MiB)", MEMORY >> 20)
        }
        Ok(text) if text.contains("Error resolving module") => {
            format!("{}; only \"judge\" can be imported", text.0)
        }
        Ok(text) => clip(&text, 400),
        Err(_) => "a value that cannot be shown".to_owned(),
    }
}

impl Interpreter {
    fn new() -> Result<Self> {
        let runtime = Runtime::new()?;
        runtime.set_memory_limit(MEMORY);
        runtime.set_max_stack_size(STACK);
        let deadline = Arc::new(AtomicU64::new(u64::MAX));
        let watched = Arc::clone(&deadline);
        runtime.set_interrupt_handler(Some(Box::new(move || now() > watched.load(Relaxed))));
        runtime.set_loader(
            BuiltinResolver::default()
                .with_module("judge")
                .with_module("judge:native")
                .with_module("judge:random"),
            (
                BuiltinLoader::default()
                    .with_module("judge", include_str!("judge.js"))
                    .with_module("judge:random", include_str!("random.js")),
                ModuleLoader::default().with_module("judge:native", Native),
            ),
        );
        Ok(Interpreter { context: Context::full(&runtime)?, deadline })
    }
}
