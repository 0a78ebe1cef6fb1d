//! The one source of new inputs: for the suite, the proof, `fuzz`, `squeeze` and `harden`.
//!
//! It proposes inputs, and is told their answers. It then varies those whose answers are rare.

use std::collections::{HashMap, HashSet, VecDeque};

use itertools::Itertools;

use super::{Inputs, Neighbours, Random};
use crate::value::{Value, fingerprint};

/// The share of inputs that vary an earlier one, and the share that a generator leaves to the rules.
const VARIED: f64 = 0.35;
const BESIDE_GENERATOR: f64 = 0.3;

/// How many different answers are kept track of, how many inputs for each, and how large ones.
const ANSWERS: usize = 512;
const PER_ANSWER: usize = 8;
const LARGEST_KEPT: usize = 20_000;

/// How many numbers of the cases are kept, to be drawn more often.
const SEEN: usize = 256;

pub enum Proposal {
    /// The challenge's generator is to make one, of this size.
    Generate(Box<Random>, f64),
    Input(Vec<Value>),
}

/// Where inputs come from.
#[derive(Clone, Default)]
pub struct Origin {
    pub has_generator: bool,
    /// The rules to draw by, and to keep variations within. With none, there is only the generator.
    pub inputs: Option<Inputs>,
    /// Whether to draw by the rules though there is a generator, which knows better what is valid.
    pub goes_beyond: bool,
}

/// How often an answer has come, and some inputs that gave it.
type AnswerClass = (usize, Vec<Vec<Value>>);

pub struct Supply {
    origin: Origin,
    random: Random,
    known: HashSet<blake3::Hash>,
    /// Inputs that come before any is drawn.
    waiting: VecDeque<Vec<Value>>,
    classes: Vec<AnswerClass>,
    places: HashMap<blake3::Hash, usize>,
    seen: Vec<i64>,
    /// The largest size that is still drawn.
    ceiling: f64,
    /// By how much it grows with each proposal, until an input has taken too long.
    growth: f64,
    /// If it only proposes inputs near telling ones, what makes those.
    pub neighbours: Option<Neighbours>,
}

/// An input whose answer is rather rare, and any other.
fn rare_and_any<'c>(classes: &'c [AnswerClass], random: &mut Random) -> Option<[&'c [Value]; 2]> {
    let [a, b, c, any] = [(); 4].map(|()| random.pick(classes));
    let (_, rare) = [a?, b?, c?].into_iter().min_by_key(|(count, _)| *count)?;
    Some([rare, &any?.1].map(|all| &all[random.index(all.len())][..]))
}

impl Supply {
    pub fn new(origin: Origin, random: Random) -> Self {
        let (known, waiting, classes, places, seen, growth, neighbours) = Default::default();
        let ceiling = 1.0;
        Supply {
            origin,
            random,
            known,
            waiting,
            classes,
            places,
            seen,
            ceiling,
            growth,
            neighbours,
        }
    }

    /// From now on, proposes only inputs that are near a telling one, or near one with a rare answer.
    pub fn keep_near(&mut self, neighbours: Option<Neighbours>) {
        (self.neighbours, self.ceiling, self.origin.has_generator) = (neighbours, 1.0, false);
    }

    /// Has sizes rise from a first ceiling, since the largest may be far beyond what can be answered.
    pub fn start_small(&mut self, (ceiling, growth): (f64, f64)) {
        (self.ceiling, self.growth) = (ceiling, growth);
    }

    pub fn is_at_full_size(&self) -> bool {
        self.ceiling >= 1.0
    }

    /// They take turns with any that are waiting already, so that a short run meets some of each.
    pub fn start_with(&mut self, inputs: impl IntoIterator<Item = Vec<Value>>) {
        let new = inputs.into_iter().filter(|input| self.known.insert(fingerprint(&&input[..])));
        self.waiting = new.interleave(self.waiting.drain(..)).collect();
    }

    pub fn has_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Tells whether `input` is new. It will not be proposed from now on.
    pub fn note(&mut self, input: &[Value]) -> bool {
        self.known.insert(fingerprint(&input))
    }

    /// Takes in a case that later inputs may be like.
    pub fn learn(&mut self, input: &[Value], answer: Option<&Value>) {
        let numbers = input
            .iter()
            .flat_map(|it| it.items().iter().take(4).chain([it]))
            .filter_map(Value::int);
        let room = SEEN - self.seen.len();
        self.seen.extend(numbers.take(room));
        if self.origin.inputs.is_none()
            || input.iter().map(Value::size).sum::<usize>() > LARGEST_KEPT
        {
            return;
        }
        let next = self.classes.len();
        let at = match self.places.get(&fingerprint(&answer)) {
            Some(&at) => at,
            None if next == ANSWERS => return,
            None => {
                self.places.insert(fingerprint(&answer), next);
                self.classes.push((0, Vec::new()));
                next
            }
        };
        let (count, inputs) = &mut self.classes[at];
        match inputs.get_mut(*count % PER_ANSWER) {
            Some(old) => *old = input.to_vec(),
            None => inputs.push(input.to_vec()),
        }
        *count += 1;
    }

    /// Makes later inputs smaller, since one has taken too long.
    pub fn slow_down(&mut self) {
        (self.ceiling, self.growth) = (self.ceiling * 0.7, 0.0);
    }

    /// Nothing if this try has brought no new input.
    pub fn propose(&mut self) -> Option<Proposal> {
        if let Some(input) = self.waiting.pop_front() {
            return Some(Proposal::Input(input));
        }
        if self.neighbours.is_some() {
            return self.propose_near().map(Proposal::Input);
        }
        self.ceiling = (self.ceiling + self.growth).min(1.0);
        let Origin { has_generator, inputs, goes_beyond } = &self.origin;
        let random = &mut self.random;
        // A bound that is too tight shows on the largest inputs, and a lost guard on the smallest.
        let size =
            [1.0, random.fraction() * 0.15, random.fraction(), random.fraction()][random.index(4)];
        let size = (size * self.ceiling * 100.0).round() / 100.0;
        let input = match inputs {
            Some(inputs)
                if !self.classes.is_empty() && random.chance(VARIED * self.ceiling.max(0.5)) =>
            {
                let [input, donor] = rare_and_any(&self.classes, random)?;
                inputs.vary(input, donor, random)?
            }
            Some(inputs) if !has_generator || *goes_beyond && random.chance(BESIDE_GENERATOR) => {
                inputs.draw(random, size, &self.seen)?
            }
            _ => return has_generator.then(|| Proposal::Generate(random.split().into(), size)),
        };
        self.note(&input).then_some(Proposal::Input(input))
    }

    fn propose_near(&mut self) -> Option<Vec<Value>> {
        let may_grow = self.is_at_full_size();
        let earlier = |random: &mut Random| rare_and_any(&self.classes, random);
        let is_new = |input: &[Value]| self.known.insert(fingerprint(&input));
        self.neighbours.as_ref()?.propose(earlier, is_new, may_grow, &mut self.random)
    }

    /// Up to `count` proposals. None once new inputs are too hard to come by.
    pub fn propose_some(&mut self, count: usize) -> Vec<Proposal> {
        let count = if self.has_waiting() { count.min(self.waiting.len()) } else { count };
        (0..count * 10 + 100).filter_map(|_| self.propose()).take(count).collect_vec()
    }
}
