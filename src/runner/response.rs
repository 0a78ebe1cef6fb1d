//! What came of running an entry on one input, in the judge's words.

use std::time::Duration;

use bstr::ByteSlice;
use bytesize::ByteSize;
use humantime::format_duration;

use crate::sandbox::{Budget, End, Outcome, Room};
use crate::value::{Loose, Verdict};

/// What the C library says when it may be the machine that has run short.
const SHORTAGES: [&str; 3] = ["No space left", "temporarily unavailable", "Cannot allocate memory"];

/// A reason to reject an entry that has nothing to do with the value of an answer.
#[derive(Clone, Debug)]
pub struct Fault {
    pub verdict: Verdict,
    pub message: String,
    /// It hangs on timing or on the machine, though its verdict does not say so.
    pub volatile: bool,
}

#[derive(Clone, Debug)]
pub struct Response {
    pub ending: Ending,
    /// What the language's `if` makes of the value that was returned, if that was asked.
    pub truthy: Option<bool>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// A program had input on stdin, and read none of it.
    pub stdin_unread: bool,
    pub signalled: bool,
    /// It came from a warm or a lean start, so an ordinary one must confirm it before it rejects an entry.
    pub is_shortcut: bool,
    /// The CPU time that counts against the limit.
    pub cpu: Duration,
    /// The time that the entry worked or slept, less what a start of its interpreter may take.
    pub work: Duration,
    /// About how long the judge was kept waiting.
    pub cost: Duration,
}

#[derive(Clone, Debug)]
pub enum Ending {
    Returned(Loose),
    /// A program ended by itself: cleanly, or with a fault that a right answer outweighs.
    Exited(Option<Fault>),
    /// A function threw, and can be called again.
    Threw(Fault),
    Failed(Fault),
    /// The wall clock ran out on a busy machine.
    Starved(Fault),
    /// This shape does not suit the entry or the input, for the reason given.
    Misfit(String),
    /// The system cannot put the input on a command line.
    TooLong,
    /// The source gives no function, so no shape of function can pass.
    NoFunction(Fault),
}

impl Fault {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Fault { verdict, message: message.into(), volatile: false }
    }

    pub fn out_of_memory() -> Self {
        Fault::new(Verdict::MemoryLimit, "it ran out of memory")
    }

    /// A crash, which is a `memory-limit` if the sandbox saw the job run short. What the entry
    /// `said` may keep the verdict out of the cache, but never changes it.
    pub fn crash(message: String, outcome: &Outcome, said: &[u8]) -> Self {
        match outcome.short_of_memory {
            true => Fault::out_of_memory(),
            false => Fault {
                volatile: SHORTAGES.iter().any(|sign| said.contains_str(sign)),
                ..Fault::new(Verdict::RuntimeError, message)
            },
        }
    }
}

impl Ending {
    /// How a process ended, when it ran with `budget` and `memory`.
    pub fn of(outcome: &Outcome, budget: Budget, memory: u64) -> Self {
        let mut ending = Self::by_end(outcome, budget, memory);
        if let Ending::Exited(Some(fault)) | Ending::Failed(fault) = &mut ending {
            // A machine that is short of memory or disk could be behind these.
            fault.volatile |=
                matches!(outcome.end, End::Signalled(libc::SIGKILL) | End::ScratchLimit);
        }
        ending
    }

    fn by_end(outcome: &Outcome, budget: Budget, memory: u64) -> Self {
        let time = |message: String| Fault::new(Verdict::TimeLimit, message);
        let crash =
            |message: String| Ending::Exited(Some(Fault::crash(message, outcome, &outcome.stderr)));
        Ending::Failed(match outcome.end {
            End::Exited(0) | End::Replied => return Ending::Exited(None),
            End::Exited(status) => return crash(format!("it exited with status {status}")),
            End::Signalled(signal) => {
                return crash(format!("it was ended by {}", signal_name(signal)));
            }
            End::Starved => {
                return Ending::Starved(time(
                    "the wall clock ran out, even with no other entry running".into(),
                ));
            }
            End::Stopped => {
                Fault::new(Verdict::WrongAnswer, "it was stopped, having printed enough")
            }
            End::CpuLimit => {
                time(format!("it used more than {} of CPU time", format_duration(budget.cpu)))
            }
            End::Asleep => {
                time(format!("it slept or waited for more than {}", format_duration(budget.idle())))
            }
            End::MemoryLimit => Fault::new(
                Verdict::MemoryLimit,
                format!("it used more than {} of memory", ByteSize(memory)),
            ),
            End::OutputLimit => Fault::new(
                Verdict::OutputLimit,
                format!("its output is larger than {}", ByteSize(budget.output)),
            ),
            End::ScratchLimit => Fault::new(Verdict::OutputLimit, Room::default().in_words()),
        })
    }

    pub fn fault(&self) -> Option<&Fault> {
        match self {
            Ending::Exited(fault) => fault.as_ref(),
            Ending::Failed(fault)
            | Ending::Threw(fault)
            | Ending::Starved(fault)
            | Ending::NoFunction(fault) => Some(fault),
            Ending::Returned(_) | Ending::Misfit(_) | Ending::TooLong => None,
        }
    }
}

impl Response {
    pub fn new(ending: Ending, outcome: Outcome) -> Self {
        Response {
            ending,
            truthy: None,
            stdout: outcome.stdout,
            stderr: outcome.stderr,
            stdin_unread: outcome.stdin_unread,
            signalled: matches!(outcome.end, End::Signalled(_)),
            is_shortcut: false,
            cpu: outcome.cpu,
            work: outcome.cpu + outcome.asleep,
            cost: outcome.cpu + outcome.asleep,
        }
    }

    /// For a call that was never made.
    pub fn silent(ending: Ending) -> Self {
        Response {
            ending,
            truthy: None,
            stdout: Vec::new(),
            stderr: Vec::new(),
            stdin_unread: false,
            signalled: false,
            is_shortcut: false,
            cpu: Duration::ZERO,
            work: Duration::ZERO,
            cost: Duration::ZERO,
        }
    }

    /// A copy that takes little room, with nothing that was printed or returned.
    pub fn without_output(&self) -> Self {
        let ending = match &self.ending {
            Ending::Returned(_) => Ending::Exited(None),
            other => other.clone(),
        };
        Response { ending, stdout: Vec::new(), stderr: Vec::new(), ..*self }
    }

    pub fn ran_long(&self) -> bool {
        self.has_verdict(Verdict::TimeLimit)
    }

    pub fn has_verdict(&self, verdict: Verdict) -> bool {
        self.ending.fault().is_some_and(|fault| fault.verdict == verdict)
    }
}

fn signal_name(signal: i32) -> String {
    match signal {
        libc::SIGSEGV => "a segmentation fault".to_owned(),
        libc::SIGABRT => "an abort".to_owned(),
        libc::SIGFPE => "an arithmetic fault".to_owned(),
        _ => format!("signal {signal}"),
    }
}
