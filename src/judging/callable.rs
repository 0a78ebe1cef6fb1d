//! All that finding and proving need of an entry. Tests stand a script in for a real one.

use std::time::Duration;

use anyhow::Result;

use crate::runner::{Contestant, Response, Runner, Start};
use crate::sandbox::Budget;
use crate::shape::list::Variant;
use crate::shape::{Calling, Kind};
use crate::value::Value;

/// What is known of an entry without calling it.
pub struct Facts<'a> {
    pub code: &'a [u8],
    /// The limits on one call.
    pub budget: Budget,
    pub memory: u64,
    /// What a start of its runtime may take, if that is long.
    pub slow_start: Duration,
    /// The least time that a trial of it as a function needs.
    pub warm_up: Duration,
    /// What it may be, likeliest first.
    pub kinds: Vec<Kind>,
    /// Whether the likeliest calling of a kind is the only one.
    pub has_one_calling: bool,
    /// Whether every way to call it is, or will be, among its variants.
    pub offers_all: bool,
    /// Whether the source names something that may differ from one process to the next.
    pub names_chance: bool,
    /// Whether its top level makes data, which one call might leave for the next.
    pub keeps_data: bool,
    /// Whether the source names its command line, if that can be told.
    pub names_arguments: Option<bool>,
}

/// How well a calling suits an entry, by its source and by the calls so far.
#[derive(Clone, Copy, PartialEq)]
pub enum Fit {
    Never,
    Unlikely,
    Likely,
}

pub trait Callable: Sync {
    fn facts(&self) -> Facts<'_>;
    /// The ways to call it as this `kind` that are known by now, likeliest first.
    fn variants(&self, kind: Kind) -> Result<Vec<Variant>>;
    /// Compiles it in further ways. Tells whether that has added a variant.
    fn compile_more(&self) -> Result<bool>;
    fn fit(&self, calling: &Calling) -> Fit;
    /// One rough call that no other can affect. It never grants a pass.
    fn trial(&self, calling: &Calling, input: &[Value], time: Duration) -> Result<Response>;
    fn start<'s>(&'s self, calling: &'s Calling, start: Start) -> Box<dyn Process + 's>;
    /// Has every later start be an ordinary one.
    fn stop_shortcuts(&self);
}

/// One start of an entry. A function stays loaded from call to call.
pub trait Process {
    fn call(&mut self, input: &[Value], budget: Budget) -> Result<Response>;
    /// How many calls came before the last one, since the function was last loaded.
    fn earlier_calls(&self) -> usize;
}

impl Callable for Contestant<'_> {
    fn facts(&self) -> Facts<'_> {
        let setup = &self.setup;
        Facts {
            code: setup.code,
            budget: setup.budget(),
            memory: setup.limits.memory,
            slow_start: setup.language.description().start.map_or(Duration::ZERO, |it| it.0),
            warm_up: setup.language.warm_up(),
            kinds: self.kinds(),
            has_one_calling: self.has_one_calling(),
            offers_all: self.offers_all(),
            names_chance: self.names_chance(),
            keeps_data: self.keeps_data(),
            names_arguments: self.names_arguments(),
        }
    }

    fn variants(&self, kind: Kind) -> Result<Vec<Variant>> {
        self.variants(kind)
    }

    fn compile_more(&self) -> Result<bool> {
        self.compile_more()
    }

    fn fit(&self, calling: &Calling) -> Fit {
        match (self.suits(calling), self.is_plausible(calling)) {
            (false, _) => Fit::Never,
            (true, false) => Fit::Unlikely,
            (true, true) => Fit::Likely,
        }
    }

    fn trial(&self, calling: &Calling, input: &[Value], time: Duration) -> Result<Response> {
        self.trial(calling, input, time)
    }

    fn start<'s>(&'s self, calling: &'s Calling, start: Start) -> Box<dyn Process + 's> {
        Box::new(self.runner(calling, start))
    }

    fn stop_shortcuts(&self) {
        self.stop_shortcuts();
    }
}

impl Process for Runner<'_> {
    fn call(&mut self, input: &[Value], budget: Budget) -> Result<Response> {
        self.call(input, budget)
    }

    fn earlier_calls(&self) -> usize {
        self.earlier_calls()
    }
}
