//! Calls an entry in earnest, on input after input.

use anyhow::Result;

use super::contestant::Contestant;
use super::harness::{Harness, Manner};
use super::response::{Ending, Response};
use crate::sandbox::Budget;
use crate::shape::{Calling, Kind};
use crate::value::Value;

/// Calls an entry on input after input. A function stays loaded; a program starts anew each time.
pub struct Runner<'a> {
    contestant: &'a Contestant<'a>,
    calling: &'a Calling,
    /// Whether a program may run warm.
    warm: bool,
    harness: Option<Harness>,
    earlier: usize,
}

impl Contestant<'_> {
    /// A fresh start of the entry, to be called in one of the ways that it offered.
    pub fn runner<'r>(&'r self, calling: &'r Calling) -> Runner<'r> {
        Runner { contestant: self, calling, warm: true, harness: None, earlier: 0 }
    }

    /// One call in a process of its own.
    pub fn call_afresh(
        &self,
        calling: &Calling,
        input: &[Value],
        budget: Budget,
    ) -> Result<Response> {
        let call = |budget| Runner { warm: false, ..self.runner(calling) }.call(input, budget);
        match call(budget)? {
            Response { ending: Ending::Starved(_), .. } if calling.kind() == Kind::Function => {
                call(budget.alone())
            }
            response => Ok(response),
        }
    }
}

impl Runner<'_> {
    pub fn call(&mut self, input: &[Value], budget: Budget) -> Result<Response> {
        let Runner { contestant, calling, .. } = *self;
        let Some(function) = contestant.function_for(calling) else {
            return contestant.run(calling, input, budget, self.warm);
        };
        let mut harness = match self.harness.take() {
            Some(harness) => {
                self.earlier += 1;
                harness
            }
            None => {
                self.earlier = 0;
                match function.harness(calling, budget)? {
                    Ok(harness) => harness,
                    Err(response) => return Ok(response),
                }
            }
        };
        let response = function.call(&mut harness, (calling, input), budget, Manner::Real)?;
        self.harness = Some(harness).filter(Harness::is_sound);
        Ok(response)
    }

    /// How many calls the process that served the last call had served before it.
    pub fn earlier_calls(&self) -> usize {
        self.earlier
    }
}
