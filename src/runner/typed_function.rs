//! A function in a typed language: finds the typings under which it compiles, a batch at a time.
//!
//! The first batch is small, since the likeliest typing is nearly always the one. Where the
//! compiler can check types alone, later batches get that first, and only what passes is built.

use std::collections::VecDeque;

use anyhow::Result;
use itertools::Itertools;

use super::jobs::BINARY;
use super::response::Fault;
use super::setup::Setup;
use super::typed_callings::callings;
use crate::language::outline::{ChosenFunction, Names};
use crate::language::typed::{Family, Head, Typing, Typings};
use crate::sandbox::{Job, JobFile};
use crate::shape::list::Variant;
use crate::shape::{Calling, Reading};
use crate::value::{Signature, Type, Verdict};

const MAX_FAMILIES: usize = 96;

/// Compiles one entry under several typings at once.
pub trait TypingCompiler: Send {
    /// Whether it can check types without building.
    fn checks(&self) -> bool;
    /// Each typing comes with the number of its family.
    fn compile(&self, setup: &Setup, typings: &[(usize, &Typing)], build: bool)
    -> Result<Compiled>;
    /// The harness for the typing at `index` among those that `binary` was built from.
    fn job(&self, setup: &Setup, binary: JobFile, index: usize) -> Result<Job>;
    /// The harness's stderr, with its places turned into the entry's own.
    fn translate(&self, stderr: Vec<u8>) -> Vec<u8> {
        stderr
    }
}

#[derive(Default)]
pub struct Compiled {
    pub binary: Option<Vec<u8>>,
    pub refused: Vec<RefusedTyping>,
    /// What stops the compiler whatever the typing.
    pub stopped: Option<Fault>,
}

pub struct RefusedTyping {
    pub index: usize,
    /// The fewer, the nearer it came to compiling.
    pub errors: usize,
    pub fault: Fault,
}

/// A typing that has been built.
struct BuiltTyping {
    /// As a shape has it.
    shown: Typing,
    parameters: usize,
    job: Job,
}

pub struct TypedFunction {
    pub choice: ChosenFunction,
    pub compiler: Box<dyn TypingCompiler>,
    untried: VecDeque<Family>,
    /// The sizes of the first batch and of later ones.
    sizes: (usize, usize),
    complete: bool,
    built: Vec<BuiltTyping>,
    /// The typing that came nearest to compiling.
    nearest: Option<(Typing, RefusedTyping)>,
    stopped: Option<Fault>,
    /// The callings that have been built.
    variants: Vec<Variant>,
    started: bool,
}

/// A typing as a shape has it, which names no types if the entry declares them all.
fn shown(typing: &Typing) -> Typing {
    let is_open = typing.parameters.iter().any(|ty| ty != "_");
    let parameters = typing.parameters.iter().filter(|_| is_open).cloned().collect();
    Typing { parameters, returns: typing.returns.clone() }
}

impl TypedFunction {
    pub fn new(
        setup: &Setup,
        typings: &Typings,
        (head, choice, words): (&Head, ChosenFunction, &Names),
        compiler: Box<dyn TypingCompiler>,
    ) -> Result<Self, Fault> {
        let refusal = |message: String| Fault::new(Verdict::CompileError, message);
        let callings = callings(setup, typings, (head, &choice), words).map_err(refusal)?;
        let most = MAX_FAMILIES * 2;
        let mut all = typings.families((setup.code, head), setup.signature, &callings, most);
        if setup.pinned.is_some() {
            all = pinned_families(setup, all, callings).map_err(refusal)?;
        }
        // A calling that the challenge refuses is tried only to explain a rejection.
        let is_permitted =
            |it: &Family| it.callings.iter().any(|it| setup.leeway.permits(it, Reading::default()));
        if all.iter().any(is_permitted) {
            all.retain(is_permitted);
        }
        if all.is_empty() {
            let signature = setup.signature;
            return Err(refusal(format!("no types are known that suit both it and {signature}")));
        }
        Ok(TypedFunction {
            choice,
            compiler,
            complete: all.len() <= MAX_FAMILIES,
            untried: all.into_iter().take(MAX_FAMILIES).collect(),
            sizes: (typings.first, typings.batch),
            built: Vec::new(),
            nearest: None,
            stopped: None,
            started: false,
            variants: Vec::new(),
        })
    }

    /// Builds the first typing that compiles in each family of `batch`. Tells which have one.
    fn build(&mut self, setup: &Setup, mut batch: Vec<Family>) -> Result<Vec<bool>> {
        let (checks, mut checked) = (self.compiler.checks(), false);
        // Some errors show only once the others are gone, so each pass may find more.
        while self.stopped.is_none() {
            let most = if checks && checked { 1 } else { usize::MAX };
            let numbered = batch.iter().enumerate();
            let all =
                numbered.flat_map(|(at, it)| it.typings.iter().take(most).map(move |it| (at, it)));
            let typings = all.collect_vec();
            if typings.is_empty() {
                break;
            }
            let build = checked || !checks || typings.len() == 1;
            let Compiled { binary, refused, stopped } =
                self.compiler.compile(setup, &typings, build)?;
            let mut typings =
                typings.into_iter().map(|(at, it)| Some((at, it.clone()))).collect_vec();
            for refused in refused {
                let Some((at, typing)) = typings.get_mut(refused.index).and_then(Option::take)
                else {
                    continue;
                };
                batch[at].typings.retain(|it| *it != typing);
                if self.nearest.as_ref().is_none_or(|(_, it)| refused.errors < it.errors) {
                    self.nearest = Some((typing, refused));
                }
            }
            (self.stopped, checked) = (stopped, true);
            if let Some(binary) = binary.filter(|_| build).map(|it| JobFile::new(BINARY, it)) {
                let left =
                    typings.into_iter().enumerate().filter_map(|(index, it)| Some((index, it?)));
                for (index, (at, typing)) in left.unique_by(|(_, (at, _))| *at) {
                    let job = self.compiler.job(setup, binary.clone(), index)?;
                    self.adopt(&typing, job, &batch[at].callings);
                }
                break;
            }
        }
        Ok(batch.iter().map(|it| !it.typings.is_empty()).collect())
    }

    fn adopt(&mut self, typing: &Typing, job: Job, callings: &[Calling]) {
        let Typing { parameters: types, returns } = shown(typing);
        let unordered = |calling: &&Calling| Calling { order: Vec::new(), ..(*calling).clone() };
        for (_, callings) in &callings.iter().chunk_by(unordered) {
            let callings = callings.collect_vec();
            let like = callings[0]
                .with_function(|it| (it.types, it.returns) = (types.clone(), returns.clone()));
            if self.variants.iter().all(|it| it.like != like) {
                let orders = callings.iter().map(|calling| calling.order.clone()).collect();
                self.variants.push(Variant { like, orders });
            }
        }
        let parameters = typing.parameters.len();
        self.built.push(BuiltTyping { shown: shown(typing), parameters, job });
    }

    /// The callings that have been built. The first time, that takes compiling.
    pub fn variants(&mut self, setup: &Setup) -> Result<Vec<Variant>> {
        if !std::mem::replace(&mut self.started, true) {
            let mut left = self.sizes.0;
            let first = |family: &mut Family| {
                let typings = family.typings.drain(..left.min(family.typings.len())).collect_vec();
                left -= typings.len();
                (!typings.is_empty()).then(|| Family { typings, callings: family.callings.clone() })
            };
            let batch = self.untried.iter_mut().map_while(first).collect();
            let mut served = self.build(setup, batch)?.into_iter();
            self.untried.retain(|it| served.next() != Some(true) && !it.typings.is_empty());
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
            let batch = self.untried.drain(..self.sizes.1.min(self.untried.len())).collect();
            self.build(setup, batch)?;
        }
        Ok(self.variants.len() > before)
    }

    /// Before anything is compiled: the typing that `calling` names, or else the likeliest.
    pub fn untried_for(&self, calling: &Calling) -> Option<&Typing> {
        let (own, all) = (calling.function(), self.untried.iter().flat_map(|it| &it.typings));
        let named = Typing { parameters: own.types.clone(), returns: own.returns.clone() };
        all.min_by_key(|it| shown(it) != named)
    }

    /// Whether every typing is, or will be, tried.
    pub fn is_complete(&self) -> bool {
        self.complete && (self.stopped.is_none() || self.built.is_empty())
    }

    /// The harness that serves one of the callings, and its number.
    pub fn job(&self, calling: &Calling, signature: &Signature) -> Option<(usize, &Job)> {
        let (own, count) = (calling.function(), calling.slots(signature).len());
        let serves = |it: &&BuiltTyping| {
            (&it.shown.parameters, &it.shown.returns, it.parameters)
                == (&own.types, &own.returns, count)
        };
        self.built.iter().find_position(serves).map(|(number, it)| (number, &it.job))
    }

    /// Why no calling was built.
    pub fn fault(&self, signature: &Signature, typings: &Typings) -> Option<Fault> {
        self.stopped.clone().or_else(|| {
            let (typing, RefusedTyping { fault, .. }) = self.nearest.as_ref()?;
            let mut message = match shown(typing).parameters.join(", ").as_str() {
                "" => fault.message.clone(),
                types => format!(
                    "it compiles with none of the parameter types that were tried, such as ({types}):\n{}",
                    fault.message
                ),
            };
            if signature.takes_any(Type::holds_ragged) && !typings.has("ragged") {
                message += "\nno type suits a ragged list, so it comes as its JSON text, such as \"[1,[2]]\"";
            }
            Some(Fault { message, ..fault.clone() })
        })
    }
}

/// The families with the types that the shape names. Rust may have any of its closed list. In
/// another language they must be among those that are searched, so that they carry no code.
fn pinned_families(
    setup: &Setup,
    mut all: Vec<Family>,
    callings: Vec<Calling>,
) -> Result<Vec<Family>, String> {
    let own = callings[0].function().clone();
    let is_named = !own.types.is_empty();
    if is_named && own.types.len() != callings[0].slots(setup.signature).len() {
        return Err("the shape does not match the function's parameters".to_owned());
    }
    if setup.language.description().engine.is_none() {
        let is_meant = |it: &Typing| {
            (!is_named || it.parameters == own.types)
                && (own.returns.is_none() || it.returns == own.returns)
        };
        all.iter_mut().for_each(|family| family.typings.retain(is_meant));
        all.retain(|family| !family.typings.is_empty());
        if all.is_empty() {
            return Err("the shape has types that are not tried for this function".to_owned());
        }
    } else if is_named {
        let typing = Typing { parameters: own.types, returns: own.returns };
        all = vec![Family { typings: vec![typing], callings }];
    } else {
        for typing in all.iter_mut().flat_map(|family| &mut family.typings) {
            typing.returns = own.returns.clone().or(typing.returns.take());
        }
    }
    Ok(all.into_iter().unique_by(|it| (it.typings.clone(), it.callings.clone())).collect())
}
