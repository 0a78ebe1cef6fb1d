//! A function's harness: starting it, having it load the entry, and calling through it.
//!
//! The harness shares its process with the entry, but its own work is not held against the entry.
//! It starts, and reads a long request, on a clock of its own. The time that it takes to spell an
//! answer, and the memory that it may leave behind, are allowed for by the byte.

use std::sync::Mutex;
use std::time::Duration;

use anyhow::Result;

use super::jobs::with_arguments;
use super::response::{Ending, Fault, Response};
use super::setup::Setup;
use super::wire::{self, Reply};
use crate::language::description::Parser;
use crate::language::javascript;
use crate::language::outline::{ChosenFunction, FoundFunction, Outline};
use crate::pool::lock;
use crate::sandbox::{Budget, End, Job, Outcome, Session};
use crate::shape::{Calling, Chain, Shell};
use crate::value::text::{clip, from_bytes};
use crate::value::{Loose, Value, Verdict};

/// The time for a step in which none of the entry's code runs.
pub const OWN_TIME: Duration = Duration::from_secs(20);

/// A request of more bytes than this is read before the entry's clock starts.
const LONG_REQUEST: usize = 8 << 10;

/// What the harness may take to read a short request, and to spell one part of an answer.
const GRACE: Duration = Duration::from_millis(10);
const TIME_PER_BYTE: Duration = Duration::from_nanos(600);

/// The memory that the harness may need for itself, and for each byte that it has read or written.
const OWN_MEMORY: u64 = 2 << 20;
const MEMORY_PER_BYTE: u64 = 24;

/// What trials may leave in the process that they are copied from.
const COPIES_MEMORY: u64 = 256 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Manner {
    Real,
    /// In a copy of the harness.
    Copied,
}

pub struct Harness {
    session: Session,
    /// The number of the typing that it is built for, and the shell that it has.
    pub made_for: (Option<usize>, Shell),
    memory: u64,
    spare_memory: u64,
    calls: usize,
    lives: bool,
}

impl Harness {
    pub fn new(setup: &Setup, job: &Job, made_for: (Option<usize>, Shell)) -> Result<Self> {
        Ok(Harness {
            session: setup.sandbox.start(&with_arguments(job, made_for.1.word()))?,
            made_for,
            memory: job.memory,
            spare_memory: OWN_MEMORY,
            calls: 0,
            lives: true,
        })
    }

    pub fn lives(&self) -> bool {
        self.lives
    }

    /// Whether it is fit for another call. The memory that is allowed for must stay a small part
    /// of the limit, or the entry could have it.
    pub fn is_sound(&self) -> bool {
        self.lives && (self.calls < 2 || self.spare_memory <= OWN_MEMORY + self.memory / 4)
    }

    fn exchange(&mut self, request: &str, budget: Budget) -> Result<Outcome> {
        self.spare_memory += request.len() as u64 * MEMORY_PER_BYTE;
        let spare_memory = self.spare_memory + budget.spare_memory;
        let outcome =
            self.session.exchange(request.as_bytes(), Budget { spare_memory, ..budget })?;
        self.spare_memory += outcome.reply.len() as u64 * MEMORY_PER_BYTE;
        self.lives = outcome.lives_on;
        Ok(outcome)
    }

    /// A step on the way to a call. Its failure is that of the source as a function.
    pub fn step(&mut self, request: &str, budget: Budget) -> Result<Result<Reply, Response>> {
        let outcome = self.exchange(request, budget)?;
        let ending = match wire::read(&outcome) {
            Some(reply @ (Reply::Ready | Reply::Functions(_))) => return Ok(Ok(reply)),
            reply => match self.trouble(reply, &outcome, budget) {
                Ending::Failed(fault) | Ending::Threw(fault) => Ending::NoFunction(fault),
                other => other,
            },
        };
        Ok(Err(Response::new(ending, outcome)))
    }

    pub fn parse(&mut self, outline: &Outline, budget: Budget) -> Result<Result<Reply, Response>> {
        let own = Budget { cpu: OWN_TIME, ..budget };
        match self.step("", own)? {
            Ok(_) => self.step(&wire::parse(outline), own),
            failed => Ok(failed),
        }
    }

    /// Loads the source, and picks the function that is the entry. Its arity goes to `chain`.
    pub fn load(
        &mut self,
        (setup, outline): (&Setup, &Outline),
        chain: &Mutex<Chain>,
        budget: Budget,
    ) -> Result<Result<ChosenFunction, Response>> {
        let loaded = match self.parse(outline, budget)? {
            Ok(_) => self.step("load\n", budget)?,
            failed => failed,
        };
        let functions = match loaded {
            Ok(Reply::Functions(functions)) => functions,
            Ok(_) => Vec::new(),
            Err(response) => return Ok(Err(response)),
        };
        let candidate = |function: &wire::Offered| FoundFunction {
            name: function.name.clone(),
            parameters: function.arity.declared,
            takes_none: function.arity.most == 0,
            uses: match setup.language.description().parser {
                _ if outline.definitions.iter().any(|known| known.name == function.name) => {
                    Default::default()
                }
                Some(Parser::JavaScript) => javascript::outline(function.text.as_bytes())
                    .definitions
                    .into_iter()
                    .flat_map(|it| it.uses)
                    .collect(),
                None => function.text.split(' ').map(str::to_owned).collect(),
            },
        };
        let candidates: Vec<FoundFunction> = functions.iter().map(candidate).collect();
        let choice = match outline.choose(
            &candidates,
            setup.signature.parameters.len(),
            setup.pinned_entry(),
        ) {
            Ok(choice) => choice,
            Err(reason) => {
                return Ok(Err(Response::silent(Ending::NoFunction(Fault::new(
                    Verdict::WrongAnswer,
                    reason,
                )))));
            }
        };
        lock(chain).saw(vec![functions[choice.index].arity]);
        let picked =
            self.step(&format!("pick i{}\n", choice.index), Budget { cpu: OWN_TIME, ..budget })?;
        Ok(picked.map(|_| choice))
    }

    pub fn call(
        &mut self,
        (setup, chain): (&Setup, &Mutex<Chain>),
        calling: &Calling,
        input: &[Value],
        mut budget: Budget,
        manner: Manner,
    ) -> Result<Response> {
        budget.enough = setup.enough(calling, input);
        let arguments = match setup.arguments(calling, input) {
            Ok(arguments) => arguments,
            Err(reason) => return Ok(Response::silent(Ending::Misfit(reason))),
        };
        self.calls += 1;
        let mut request = format!("call{arguments}\n");
        if manner == Manner::Copied || arguments.len() > LONG_REQUEST {
            let verb = if manner == Manner::Copied { "try" } else { "hold" };
            budget.spare_memory = if manner == Manner::Copied { COPIES_MEMORY } else { 0 };
            let own = Budget { cpu: OWN_TIME, brief: false, ..budget };
            if let Err(response) = self.step(&format!("{verb}{arguments}\n"), own)? {
                // An argument that does not fit is no fault of the harness.
                self.lives &= matches!(response.ending, Ending::Misfit(_));
                return Ok(response);
            }
            request = wire::GO.to_owned();
        }
        drop(arguments);
        let outcome = self.hear_out(&request, budget)?;
        let mut chain = lock(chain);
        let mut truthy = None;
        let ending = match wire::read(&outcome) {
            Some(Reply::Value(value, truth)) => {
                truthy = truth;
                chain.ended_after(calling.groups().len());
                Ending::Returned(value)
            }
            Some(Reply::Function(stages)) => {
                chain.saw(stages);
                Ending::Misfit("it returned a function".to_owned())
            }
            Some(Reply::Ended(stages)) => {
                chain.ended_after(stages.len());
                chain.saw(stages);
                Ending::Misfit("it is not curried in this way".to_owned())
            }
            reply => {
                let mut said = outcome.stderr.clone();
                if let Some(Reply::Error(message, stages)) = &reply {
                    chain.saw(stages.clone());
                    said = message.clone().into_bytes();
                }
                setup.heeding_memory(self.trouble(reply, &outcome, budget), &said)
            }
        };
        drop(chain);
        Ok(Response { truthy, ..Response::new(ending, outcome) })
    }

    /// Makes a request, and puts the parts of its reply together as if it had come in one.
    fn hear_out(&mut self, request: &str, budget: Budget) -> Result<Outcome> {
        let grace = if budget.brief { Duration::ZERO } else { GRACE };
        let mut whole = self.exchange(request, Budget { cpu: budget.cpu + grace, ..budget })?;
        let mut spelled = Vec::new();
        while let (End::Replied, Some(part)) = (whole.end, whole.reply.strip_prefix(b"part")) {
            spelled.extend_from_slice(part);
            let cpu = whole.cpu.saturating_sub(TIME_PER_BYTE * part.len().min(1 << 15) as u32);
            let too_long = spelled.len() as u64 > budget.output * 3 + (1 << 19);
            if too_long || whole.asleep > budget.idle() {
                self.lives = false;
                return Ok(Outcome {
                    end: if too_long { End::OutputLimit } else { End::Asleep },
                    ..whole
                });
            }
            let output = budget.output.saturating_sub(whole.stdout.len() as u64);
            let left = (budget.cpu + grace * 2).saturating_sub(cpu);
            let mut next = self.exchange(wire::GO, Budget { cpu: left, output, ..budget })?;
            whole.stdout.append(&mut next.stdout);
            let stderr = if next.stderr.is_empty() { whole.stderr } else { next.stderr };
            whole = Outcome {
                cpu: cpu + next.cpu,
                asleep: whole.asleep + next.asleep,
                stdout: whole.stdout,
                stderr,
                ..next
            };
        }
        if let Some(rest) = whole.reply.strip_prefix(b"value").filter(|_| !spelled.is_empty()) {
            whole.reply = [b"value", &spelled[..], rest].concat();
        }
        Ok(whole)
    }

    /// What went wrong, when a request did not get the reply that it is for.
    fn trouble(&mut self, reply: Option<Reply>, outcome: &Outcome, budget: Budget) -> Ending {
        let failed = |verdict, message: String| Ending::Failed(Fault::new(verdict, message));
        let exited = || failed(Verdict::RuntimeError, "it exited before it returned".to_owned());
        if outcome.end != End::Replied {
            return match Ending::of(outcome, budget, self.memory) {
                Ending::Exited(Some(fault)) => Ending::Failed(fault),
                Ending::Exited(None) => exited(),
                limit => limit,
            };
        }
        match reply {
            Some(Reply::Error(message, _)) => {
                Ending::Threw(Fault::crash(clip(&message, 1000), outcome, message.as_bytes()))
            }
            // A compile error names no case, so one that came after an input could tell of a secret one.
            Some(Reply::Syntax(message)) if self.calls == 0 => {
                failed(Verdict::CompileError, clip(&message, 1000))
            }
            Some(Reply::Misfit(message)) => Ending::Misfit(clip(&message, 1000)),
            Some(Reply::Unfit(message)) => Ending::Returned(Loose::Other(message)),
            Some(Reply::Stopped) => exited(),
            _ => {
                self.lives = false;
                let found = clip(&from_bytes(&outcome.reply), 40);
                let message = format!("it wrote `{found}` to descriptor 3, which is the judge's");
                failed(Verdict::RuntimeError, message)
            }
        }
    }
}
