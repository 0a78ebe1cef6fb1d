//! Tries many sources in one process. The protocol is in `docs/harnesses.md`.
//!
//! A source runs here among stand-ins and after others, so nothing that comes of it is a verdict.

use std::fmt::Write;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use bstr::ByteSlice;
use itertools::Itertools;

use super::harness::OWN_TIME;
use super::jobs::Jobs;
use super::response::{Ending, Fault, Response};
use super::setup::Setup;
use super::wire::{self, Reply};
use crate::sandbox::{Budget, End, IS_LINUX, Job, JobFile, Session};
use crate::shape::{Calling, Kind};
use crate::value::{Value, Verdict};

/// The file that a sifter writes to, which is read even if a source has ended the sifter.
const RESULTS: &str = "sifted";

/// What a request may take besides the time of one source.
const SPARE_TIME: Duration = Duration::from_millis(250);
const SPARE_MEMORY: u64 = 256 << 20;

/// What one call may take.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub time: Duration,
    /// The bytes that it may print, or spell its answer in.
    pub room: usize,
}

#[derive(Clone, Copy)]
pub struct Sample<'a> {
    pub code: &'a str,
    /// The name that its function probably has.
    pub entry: &'a str,
}

/// One value as a sifter reports it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Seen {
    Integer(i64),
    Truth(bool),
    /// A string or a list, as JSON in hexadecimal.
    Sequence(Arc<str>),
    Other,
}

pub struct Sifted {
    pub response: Response,
    /// The bytes of its room that it took.
    pub size: usize,
    /// What it handed to `judge_see`.
    pub rows: Vec<Vec<Seen>>,
}

pub struct Sifter<'a> {
    setup: Setup<'a>,
    job: Job,
    session: Option<Session>,
    /// Whether its process has run no source yet.
    pub is_new: bool,
}

impl<'a> Sifter<'a> {
    /// Nothing if the language has none, or the entry has a flag that changes its command.
    pub fn new(setup: Setup<'a>) -> Result<Option<Self>> {
        let (jobs, squeeze) = (Jobs::new(&setup), &setup.language.description().squeeze);
        let suits = !jobs.is_varied && (IS_LINUX || !squeeze.needs_linux);
        let Some(command) = squeeze.sifter.as_ref().filter(|_| suits) else {
            return Ok(None);
        };
        let mut job = Job { collect: Some(RESULTS.to_owned()), ..jobs.job(command, "", false)? };
        let files = setup.language.files().iter().filter(|(name, _)| squeeze.files.contains(name));
        job.files.extend(files.map(|(name, it)| JobFile::new(&format!("judge/{name}"), &**it)));
        job.environment.retain(|(name, _)| !squeeze.environment.contains_key(name));
        job.environment.extend(squeeze.environment.clone());
        Ok(Some(Sifter { setup, job, session: None, is_new: true }))
    }

    /// The calls that each of the first few `samples` made, which are at least one sample's. A
    /// sample makes none if it does not load, and no more once it runs out of time.
    pub fn sift(
        &mut self,
        calling: &Calling,
        inputs: &[(&[Value], Allowance)],
        samples: &[Sample],
    ) -> Result<Vec<Vec<Sifted>>> {
        let Some(mut request) = self.request(calling, inputs) else {
            return Ok(samples.iter().map(|_| Vec::new()).collect());
        };
        let spelled = samples.iter().map(|it| [it.entry, it.code].map(hex::encode).join(","));
        let _ = writeln!(request, "|{}", spelled.format(";"));
        let time = inputs.iter().map(|(_, allowance)| allowance.time).sum::<Duration>();
        let (is_whole, results) = self.exchange(&request, time)?;
        self.is_new = !is_whole;
        let lines = results.lines_with_terminator().filter_map(|line| line.strip_suffix(b"\n"));
        let calls = |line: &[u8]| line.split_str(";").map_while(read_call).collect_vec();
        let mut all = lines.take(samples.len()).map(calls).collect_vec();
        // The source that has no line is the one that ended the process.
        if all.len() < samples.len() && (!is_whole || all.is_empty()) {
            all.push(Vec::new());
        }
        Ok(all)
    }

    /// Gives later sources a process that no earlier one has touched.
    pub fn renew(&mut self) -> Result<()> {
        self.is_new = true;
        self.exchange("renew\n", Duration::ZERO).map(|_| ())
    }

    /// Whether the process lasted, and what it wrote.
    fn exchange(&mut self, request: &str, time: Duration) -> Result<(bool, Vec<u8>)> {
        let budget = |cpu| Budget { cpu, spare_memory: SPARE_MEMORY, ..self.setup.budget() };
        let mut session = match self.session.take() {
            Some(session) => session,
            None => {
                let mut session = self.setup.sandbox.start(&self.job)?;
                let started = session.exchange(b"", budget(OWN_TIME))?;
                let said = started.stderr.as_bstr();
                ensure!(started.end == End::Replied, "the sifter did not start: {said}");
                session
            }
        };
        let reading = Duration::from_micros(request.len() as u64);
        let outcome = session.exchange(request.as_bytes(), budget(time + reading + SPARE_TIME))?;
        let is_known = [&b"ready"[..], b"lost"].contains(&&*outcome.reply);
        self.session = (outcome.lives_on && is_known).then_some(session);
        let is_whole = self.session.is_some() && outcome.reply == b"ready";
        Ok((is_whole, outcome.collected.unwrap_or_default()))
    }

    /// The start of a request. Nothing if `calling` cannot pass one of the inputs.
    fn request(&self, calling: &Calling, inputs: &[(&[Value], Allowance)]) -> Option<String> {
        let mut line =
            if calling.kind() == Kind::Program { "program" } else { "function" }.to_owned();
        line.extend(calling.shell.word().map(|shell| format!("-{shell}")));
        for (index, (input, Allowance { time, room })) in inputs.iter().enumerate() {
            let given = match calling.kind() {
                Kind::Function => self.setup.arguments(calling, input).ok()?,
                Kind::Program => wire::texts(&self.setup.feed(calling, input)),
            };
            let parting = if index == 0 { '|' } else { ';' };
            let _ = write!(line, "{parting}{} {room}{given}", time.as_micros());
        }
        Some(line)
    }
}

fn read_call(call: &[u8]) -> Option<Sifted> {
    let (micros, reply, printed, rows) = str::from_utf8(call).ok()?.split('|').collect_tuple()?;
    let fault = |verdict| Fault::new(verdict, "");
    let (ending, truthy) = match (reply, wire::read_line(reply.as_bytes())) {
        (_, Some(Reply::Value(value, truthy))) => (Ending::Returned(value), truthy),
        (_, Some(Reply::Exit(0))) => (Ending::Exited(None), None),
        (_, Some(Reply::Exit(_))) => (Ending::Exited(Some(fault(Verdict::RuntimeError))), None),
        ("error", _) => (Ending::Threw(fault(Verdict::RuntimeError)), None),
        ("late", _) => (Ending::Failed(fault(Verdict::TimeLimit)), None),
        _ => (Ending::Failed(fault(Verdict::OutputLimit)), None),
    };
    let (stdout, cpu) = (hex::decode(printed).ok()?, Duration::from_micros(micros.parse().ok()?));
    let seen = |word: &str| match word {
        "T" | "F" => Seen::Truth(word == "T"),
        _ if word.starts_with('j') => Seen::Sequence(word[1..].into()),
        _ => word.parse().map_or(Seen::Other, Seen::Integer),
    };
    Some(Sifted {
        size: stdout.len().max(reply.len()),
        rows: rows.split_terminator(',').map(|row| row.split(' ').map(seen).collect()).collect(),
        response: Response { truthy, stdout, cpu, work: cpu, ..Response::silent(ending) },
    })
}
