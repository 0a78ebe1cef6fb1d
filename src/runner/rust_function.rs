//! A Rust function entry: finds the typings under which it compiles, a batch at a time.
//!
//! The first batch is the default typing alone, since that is nearly always the one. Later batches
//! are type-checked in one run of rustc, and only what passes is built.

use std::collections::{HashMap, VecDeque};

use anyhow::Result;
use itertools::Itertools;

use super::compiler;
use super::jobs::{self, BINARY};
use super::response::Fault;
use super::rustc::{compile_error, complaint, rustc};
use super::setup::Setup;
use crate::language::outline::{ChosenFunction, Names};
use crate::language::rust::diagnostics::{self, Error};
use crate::language::rust::syntax::ParsedFunction;
use crate::language::rust::types::{Family, Typing, families};
use crate::language::rust::unit::{FILE, Unit};
use crate::sandbox::{End, Job, JobFile};
use crate::shape::list::{self, Variant};
use crate::shape::{Call, Calling, Grid, Group, Strings};
use crate::value::text::{count, from_bytes};
use crate::value::{Signature, Type, Verdict};

const MAX_FAMILIES: usize = 96;
const BATCH: usize = 24;

pub struct RustFunction {
    source: String,
    pub choice: ChosenFunction,
    unit: Unit,
    untried: VecDeque<Family>,
    complete: bool,
    built: HashMap<(Vec<String>, Option<String>), Job>,
    /// The typing that came nearest to compiling, with its errors.
    nearest: Option<(Typing, Vec<Error>)>,
    /// What stopped the compiler whatever the typing.
    stopped: Option<Fault>,
    /// The callings that have been built.
    variants: Vec<Variant>,
    started: bool,
}

impl RustFunction {
    pub fn new(
        setup: &Setup,
        source: &str,
        function: &ParsedFunction,
        choice: ChosenFunction,
        words: &Names,
    ) -> Result<Self, Fault> {
        let wanted = setup.signature.parameters.len();
        let groups = if function.parameters.groups.is_empty() {
            vec![vec![false; wanted]]
        } else {
            function.parameters.groups.clone()
        };
        let declared = groups.concat();
        let refusal = |message: String| Fault::new(Verdict::CompileError, message);
        let call = match (declared.len(), groups.len()) {
            (1, 1) if wanted > 1 => Call::List,
            (0, 1) if setup.leeway.convention.wants_terms => Call::Plain,
            (taken, _) if taken != wanted => {
                let name =
                    choice.name.map_or("the function".to_owned(), |name| format!("`{name}`"));
                let taken = count(taken, "parameter");
                return Err(refusal(format!(
                    "{name} has {taken}, but the signature is {}",
                    setup.signature
                )));
            }
            _ => Call::grouped(groups.iter().map(|group| Group::of(group.len())).collect()),
        };
        let mut callings: Vec<Calling> = match setup.pinned {
            Some(pinned)
                if pinned.function().call == call
                    || pinned.function().call == Call::Curried && groups.len() > 1 =>
            {
                list::meant_by(pinned.with_function(|it| it.call = call))
            }
            Some(_) => Vec::new(),
            None => {
                let options = list::Abilities {
                    typed: true,
                    mutable_strings: true,
                    ..list::Abilities::default()
                };
                let variants = list::functions(setup.signature, options, vec![call]);
                setup.leeway.variants(variants, true).iter().flat_map(Variant::callings).collect()
            }
        };
        callings.retain(|calling| calling.order.is_empty() == declared.is_empty());
        // A row also fits a `Vec<char>`, which is better described as a matrix.
        callings.sort_by_key(|calling| {
            let is_rarer =
                calling.function().mutated.is_some() || calling.function().strings != Strings::Text;
            (is_rarer, calling.grid == Grid::Rows && declared.iter().all(|&declared| declared))
        });
        let declares_return = function.parameters.declares_return;
        let mut all =
            families(setup.signature, &callings, &declared, declares_return, words, MAX_FAMILIES);
        if let Some(pinned) = setup.pinned {
            if all.is_empty()
                || !pinned.function().types.is_empty()
                    && pinned.function().types.len() != declared.len()
            {
                return Err(refusal(
                    "the shape does not match the function's parameters".to_owned(),
                ));
            }
            for typing in all.iter_mut().flat_map(|family| &mut family.typings) {
                if !pinned.function().types.is_empty() {
                    *typing = Typing { parameters: pinned.function().types.clone(), returns: None };
                }
                typing.returns = pinned.function().returns.clone().or(typing.returns.take());
            }
            all = all.into_iter().unique_by(|family| family.typings.clone()).collect();
        }
        Ok(RustFunction {
            source: source.to_owned(),
            choice,
            unit: Unit::new(source, function, groups.iter().map(Vec::len).collect()),
            complete: all.len() <= MAX_FAMILIES,
            untried: all.into_iter().take(MAX_FAMILIES).collect(),
            built: HashMap::new(),
            nearest: None,
            stopped: None,
            started: false,
            variants: Vec::new(),
        })
    }

    /// Builds what compiles of `batch`.
    fn build(&mut self, setup: &Setup, mut batch: Vec<Family>) -> Result<()> {
        // Some errors show only once the others are gone, so each pass may find more.
        let mut checked = false;
        while !batch.is_empty() && self.stopped.is_none() {
            let all = batch.iter().flat_map(|family| &family.typings).collect_vec();
            checked |= all.len() == 1;
            let typings =
                if checked { batch.iter().map(|family| &family.typings[0]).collect() } else { all };
            let (binary, failed) = self.compile(setup, &typings, checked)?;
            if let Some(binary) = binary.filter(|_| checked) {
                self.adopt(setup, batch, binary);
                break;
            }
            checked = true;
            batch
                .iter_mut()
                .for_each(|family| family.typings.retain(|typing| !failed.contains(typing)));
            batch.retain(|family| !family.typings.is_empty());
        }
        Ok(())
    }

    /// Builds or only checks the entry under `typings`. Gives the binary, and the typings with errors.
    fn compile(
        &mut self,
        setup: &Setup,
        typings: &[&Typing],
        build: bool,
    ) -> Result<(Option<Vec<u8>>, Vec<Typing>)> {
        let harness = JobFile::new("judge_harness.rs", &*setup.language.files()["harness.rs"]);
        let files = vec![JobFile::new(FILE, self.unit.source(typings)), harness];
        let job = jobs::job(setup, rustc(setup, FILE, build)?, files);
        let outcome = match compiler::compile(setup, job, b"")? {
            Ok(outcome) => outcome,
            Err(fault) => {
                self.stopped = Some(fault);
                return Ok((None, Vec::new()));
            }
        };
        let errors = diagnostics::errors(&outcome.stderr, FILE).into_iter().map(|mut error| {
            let (copy, line) = error.line.map_or((usize::MAX, None), |line| self.unit.locate(line));
            error.line = line;
            (copy, error)
        });
        let mut by_copy = errors.into_group_map();
        let mut failed = Vec::new();
        for (copy, &typing) in typings.iter().enumerate() {
            let Some(errors) = by_copy.remove(&copy) else { continue };
            if typings.len() == 1 && errors.iter().any(Error::is_final) {
                self.stopped = Some(compile_error(&errors, &self.source));
            }
            if self.nearest.as_ref().is_none_or(|(_, fewest)| errors.len() < fewest.len()) {
                self.nearest = Some((typing.clone(), errors));
            }
            failed.push(typing.clone());
        }
        let is_done =
            if build { outcome.collected.is_some() } else { outcome.end == End::Exited(0) };
        if !is_done && failed.is_empty() {
            self.stopped =
                Some(complaint(&outcome, &by_copy.into_values().concat(), &self.source)?);
        }
        Ok((outcome.collected, failed))
    }

    fn adopt(&mut self, setup: &Setup, batch: Vec<Family>, binary: Vec<u8>) {
        let binary = JobFile::new(BINARY, binary);
        for (index, family) in batch.into_iter().enumerate() {
            let Typing { parameters, returns } = family.typings[0].clone();
            let types = if parameters.iter().all(|ty| ty == "_") { Vec::new() } else { parameters };
            let command = vec![BINARY.into(), index.to_string().into()];
            let job = jobs::job(setup, command, vec![binary.clone()]);
            self.built.entry((types.clone(), returns.clone())).or_insert(job);
            let unordered =
                |calling: &&Calling| Calling { order: Vec::new(), ..(*calling).clone() };
            for (_, callings) in &family.callings.iter().chunk_by(unordered) {
                let callings = callings.collect_vec();
                self.variants.push(Variant {
                    like: callings[0].with_function(|it| {
                        (it.types, it.returns) = (types.clone(), returns.clone())
                    }),
                    orders: callings.iter().map(|calling| calling.order.clone()).collect(),
                });
            }
        }
    }

    /// The callings that have been built. The first time, that takes compiling.
    pub fn variants(&mut self, setup: &Setup) -> Result<Vec<Variant>> {
        if let (false, Some(first)) =
            (std::mem::replace(&mut self.started, true), self.untried.front_mut())
        {
            let default =
                Family { typings: vec![first.typings.remove(0)], callings: first.callings.clone() };
            self.build(setup, vec![default])?;
            if !self.variants.is_empty() || self.untried[0].typings.is_empty() {
                self.untried.pop_front();
            }
            if self.variants.is_empty() {
                self.compile_more(setup)?;
            }
        }
        Ok(self.variants.clone())
    }

    /// Builds further typings until one compiles. Tells whether one did.
    pub fn compile_more(&mut self, setup: &Setup) -> Result<bool> {
        let before = self.variants.len();
        while self.variants.len() == before && !self.untried.is_empty() && self.stopped.is_none() {
            let batch = self.untried.drain(..BATCH.min(self.untried.len())).collect();
            self.build(setup, batch)?;
        }
        Ok(self.variants.len() > before)
    }

    /// Whether every typing is, or will be, tried.
    pub fn is_complete(&self) -> bool {
        self.complete && (self.stopped.is_none() || self.built.is_empty())
    }

    /// The harness that serves one of the callings.
    pub fn job(&self, calling: &Calling) -> Job {
        self.built
            .get(&(calling.function().types.clone(), calling.function().returns.clone()))
            .cloned()
            .unwrap_or_default()
    }

    /// Why no calling was built.
    pub fn fault(&self, signature: &Signature) -> Option<Fault> {
        self.stopped.clone().or_else(|| {
            let (typing, errors) = self.nearest.as_ref()?;
            let mut fault = compile_error(errors, &self.source);
            if typing.parameters.iter().any(|ty| ty != "_") {
                let types = typing.parameters.join(", ");
                fault.message += &format!("\nthat is with the parameter types ({types}); no others that were tried compile");
            }
            if signature.takes_any(Type::holds_ragged) {
                fault.message += "\nRust has no type for a ragged list, so it comes as its JSON text, such as \"[1,[2]]\"";
            }
            Some(fault)
        })
    }

    /// The harness's stderr, with its places turned into the entry's own.
    pub fn translate(&self, stderr: &[u8]) -> Vec<u8> {
        self.unit.translate(&from_bytes(stderr)).into_bytes()
    }
}
