//! Calls an entry in earnest, on input after input.

use anyhow::Result;

use super::contestant::Contestant;
use super::harness::{Harness, Manner};
use super::program::Start;
use super::response::{Ending, Response};
use crate::sandbox::Budget;
use crate::shape::{Calling, Kind};
use crate::value::{Value, Verdict};

/// Calls an entry on input after input. A function stays loaded; a program starts anew each time.
pub struct Runner<'a> {
    contestant: &'a Contestant<'a>,
    calling: &'a Calling,
    start: Start,
    harness: Option<Harness>,
    earlier: usize,
}

impl Contestant<'_> {
    /// A new start of the entry, to be called in one of the ways that it offered.
    pub fn runner<'r>(&'r self, calling: &'r Calling, start: Start) -> Runner<'r> {
        Runner { contestant: self, calling, start, harness: None, earlier: 0 }
    }

    /// One call in an ordinary process of its own.
    pub fn call_afresh(
        &self,
        calling: &Calling,
        input: &[Value],
        budget: Budget,
    ) -> Result<Response> {
        let call = |budget| self.runner(calling, Start::Ordinary).call(input, budget);
        match call(budget)? {
            Response { ending: Ending::Starved(_), .. } if calling.kind() == Kind::Function => {
                call(budget.alone())
            }
            response => Ok(response),
        }
    }
}

/// A function that is loaded, between the runners that call it.
pub struct Paused(Harness);

impl Runner<'_> {
    /// Goes on with a function that a runner of the same calling has loaded.
    pub fn resumed(self, paused: Option<Paused>) -> Self {
        Runner { harness: paused.map(|it| it.0), ..self }
    }

    pub fn pause(self) -> Option<Paused> {
        self.harness.map(Paused)
    }

    pub fn call(&mut self, input: &[Value], budget: Budget) -> Result<Response> {
        let Runner { contestant, calling, .. } = *self;
        let Some(function) = contestant.function_for(calling) else {
            return contestant.run(calling, input, budget, self.start);
        };
        if calling.function().stdin.is_some() {
            return function.call_with_stdin(calling, input, budget);
        }
        self.earlier = if self.harness.is_some() { self.earlier + 1 } else { 0 };
        let mut harness = match self.harness.take() {
            Some(harness) => harness,
            None => match function.harness(calling, budget)? {
                Ok(harness) => harness,
                Err(response) => return Ok(response),
            },
        };
        let response = function.call(&mut harness, (calling, input), budget, Manner::Real)?;
        // The memory may be the garbage of earlier calls, which only a new process is sure to lack.
        if self.earlier > 0 && response.has_verdict(Verdict::MemoryLimit) {
            drop(harness);
            let again = self.call(input, budget)?;
            return Ok(Response { cost: response.cost + again.cost, ..again });
        }
        self.harness = Some(harness).filter(Harness::is_sound);
        Ok(response)
    }

    /// How many calls the process that served the last call had served before it.
    pub fn earlier_calls(&self) -> usize {
        self.earlier
    }
}
