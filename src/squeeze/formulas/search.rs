//! Finds the expressions of one length that take given values.
//!
//! The last operator is tried on pairs from the store, a row at a time, so that nearly all pairs
//! end at the first rows. One that can be undone is not tried at all: the goal and one operand
//! give the other, which is looked up, or else becomes a goal of its own.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use itertools::Itertools;

use super::arithmetic::{ATOM, Lanes, NONE, Operator, SIGNED, WIDTH, vectorised};
use super::effort::FormulaEffort;
use super::store::{ExpressionStore, Pairing, lanes_of, mask_of};
use crate::pool::lock;

/// The longest operand that is undone to make a further goal.
const LONGEST_UNDONE: usize = 3;

/// What an expression must come to.
#[derive(Clone)]
pub struct Target {
    pub values: Vec<i32>,
    /// Whether it need only be zero where these are.
    pub is_loose: bool,
    pub is_truth: bool,
}

/// A target for a part of an expression, with the text around that part.
#[derive(Clone)]
struct Quest {
    target: Target,
    length: usize,
    least_level: u8,
    around: [String; 2],
    /// How many more operators may be undone.
    depth: usize,
}

enum SearchTask<'a> {
    Pairs(Pairing<'a>),
    Part(Quest),
}

pub struct Finder<'a> {
    pub store: &'a ExpressionStore,
    pub effort: &'a FormulaEffort<'a>,
    /// Once it has this many, the effort is paused.
    pub most: usize,
    pub found: Mutex<Vec<String>>,
}

impl Target {
    /// A bit for each lane that is right in this row.
    #[inline(always)]
    pub fn matches(&self, row: usize, lanes: &Lanes) -> u32 {
        match self.values[row] {
            wanted if !self.is_loose || wanted == 0 => mask_of(lanes, |it| it == wanted),
            _ => mask_of(lanes, |it| (it != 0) & (it != NONE)),
        }
    }
}

impl Quest {
    fn part(&self, values: Vec<i32>, least_level: u8, [before, after]: [&str; 2]) -> Self {
        Quest {
            target: Target { values, is_loose: false, is_truth: false },
            length: self.length - before.len() - after.len(),
            least_level,
            around: [self.around[0].clone() + before, after.to_owned() + &self.around[1]],
            depth: self.depth,
        }
    }
}

impl<'a> Finder<'a> {
    pub fn take(&self, text: String) {
        let mut found = lock(&self.found);
        if found.len() < self.most && !found.contains(&text) {
            found.push(text);
        }
        self.effort.is_paused.fetch_or(found.len() >= self.most, Relaxed);
    }

    /// Looks among the expressions of `length`. With `newest`, only among those that have a part of
    /// that length. It undoes up to `depth` operators where an operand is too long for the store.
    pub fn search(&self, target: &Target, length: usize, newest: Option<usize>, depth: usize) {
        let quest = Quest {
            target: target.clone(),
            length,
            least_level: 0,
            around: Default::default(),
            depth,
        };
        let mut tasks = self.tasks(&quest);
        tasks.retain(|task| match (task, newest) {
            (SearchTask::Pairs(it), Some(length)) => it.few.length.max(it.many.length) == length,
            _ => true,
        });
        self.effort.share(&tasks, || (), |(), task| self.perform(&quest, task));
    }

    fn perform(&self, quest: &Quest, task: &SearchTask) {
        match task {
            SearchTask::Pairs(pairing) => vectorised(
                #[inline(always)]
                || self.try_pairs(quest, pairing),
            ),
            SearchTask::Part(part) => {
                for task in self.tasks(part).iter().take_while(|_| !self.effort.has_stopped()) {
                    self.perform(part, task);
                }
            }
        }
    }

    fn report(&self, quest: &Quest, text: &str) {
        self.take([&quest.around[0], text, &quest.around[1]].concat());
    }

    fn tasks(&self, quest: &Quest) -> Vec<SearchTask<'a>> {
        let (store, Quest { target, length, least_level, .. }) = (self.store, quest);
        self.effort.spend(store.shelves.len() * 8);
        let is_number = store.arithmetic.truth_is_number || !target.is_truth;
        if *length <= store.length && is_number {
            self.look_up(quest);
            return Vec::new();
        }
        let is_wanted = |it: Operator| {
            let is_of_type = store.arithmetic.truth_is_number || it.compares() == target.is_truth;
            let is_bit = target.is_loose || target.values.iter().all(|it| (0..2).contains(it));
            it.level >= *least_level && is_of_type && (is_bit || !it.compares())
        };
        let is_undone = |it: Operator| !target.is_loose && it.undo(0, 0, true).is_some();
        let mut pairings = store.pairings(*length, is_wanted);
        pairings.retain(|it| !is_undone(it.operator.1) || it.blocks.start == 0);
        let mut tasks = pairings.into_iter().map(SearchTask::Pairs).collect_vec();
        if target.is_loose || !is_number {
            return tasks;
        }
        let mut parts = Vec::new();
        if *least_level <= SIGNED && *length > 1 {
            let undone = |(sign, work): (_, fn(i32) -> i32)| {
                quest.part(target.values.iter().copied().map(work).collect(), ATOM, [sign, ""])
            };
            parts.extend(store.signs().take(2).map(undone));
        }
        if *least_level > 0 && *length > 2 {
            parts.push(quest.part(target.values.clone(), 0, ["(", ")"]));
        }
        let operators = store.arithmetic.operators.iter().copied();
        for operator in operators.filter(|&it| quest.depth > 0 && is_wanted(it) && is_undone(it)) {
            parts.extend(self.undone(quest, operator));
        }
        tasks.extend(parts.into_iter().map(SearchTask::Part));
        tasks
    }

    /// The goals for the long operand of `operator`, one for each short one.
    fn undone(&self, quest: &Quest, operator: Operator) -> Vec<Quest> {
        let (store, levels, mut parts) = (self.store, operator.least_levels(), Vec::new());
        let longest = quest.length.saturating_sub(store.length + 2).min(LONGEST_UNDONE);
        for is_left in [false, true].into_iter().take(if operator.commutes() { 1 } else { 2 }) {
            let [own, other] = if is_left { levels } else { [levels[1], levels[0]] };
            for shelf in (1..=longest).flat_map(|length| store.of_length(length, own)) {
                for index in 0..shelf.count() {
                    let known = quest.target.values.iter().zip(shelf.values(index, store.rows));
                    let values = known.map(|(&result, it)| operator.undo(result, it, is_left));
                    let Some(values) = values.collect() else { continue };
                    let text = store.text(shelf.place(index));
                    let part = match is_left {
                        true => quest.part(values, other, [&(text + operator.sign), ""]),
                        false => {
                            quest.part(values, other, ["", &(operator.sign.to_owned() + &text)])
                        }
                    };
                    parts.push(Quest { depth: quest.depth - 1, ..part });
                }
            }
        }
        parts
    }

    fn look_up(&self, quest: &Quest) {
        let (store, Quest { target, length, least_level, .. }) = (self.store, quest);
        if !target.is_loose {
            let found = store.find(&target.values, *length, *least_level);
            return found.into_iter().for_each(|it| self.report(quest, &store.text(it)));
        }
        for shelf in store.of_length(*length, *least_level) {
            for block in shelf.blocks() {
                let (rows, used) = shelf.block(block, store.rows);
                let right = rows
                    .iter()
                    .enumerate()
                    .fold(used, |all, (row, it)| all & target.matches(row, it));
                lanes_of(right).for_each(|it| {
                    self.report(quest, &store.text(shelf.place(block * WIDTH + it)))
                });
            }
        }
    }

    #[inline(always)]
    fn try_pairs(&self, quest: &Quest, pairing: &Pairing) {
        let Pairing { operator: (_, operator), few, many, few_is_left, .. } = *pairing;
        let (store, target) = (self.store, &quest.target);
        let ExpressionStore { arithmetic, rows, .. } = *store;
        let report = |index: usize, other| {
            let mut texts = [store.text(few.place(index)), store.text(other)];
            texts.rotate_left(usize::from(!few_is_left));
            self.report(quest, &texts.join(operator.sign));
        };
        let (mut needed, mut work) = (Vec::new(), 0);
        for index in (0..few.count()).take_while(|_| !self.effort.is_paused.load(Relaxed)) {
            let mut known = target.values.iter().copied().zip(few.values(index, rows));
            if !target.is_loose && operator.undo(0, 0, true).is_some() {
                needed.clear();
                needed
                    .extend(known.map(|(result, it)| {
                        operator.undo(result, it, few_is_left).unwrap_or(NONE)
                    }));
                let level = operator.least_levels()[usize::from(few_is_left)];
                store
                    .find(&needed, many.length, level)
                    .into_iter()
                    .for_each(|it| report(index, it));
                work += 4;
                continue;
            }
            if !target.is_loose
                && !known
                    .all(|(result, it)| arithmetic.could_give(operator, result, it, few_is_left))
            {
                work += 1;
                continue;
            }
            for block in pairing.blocks.clone() {
                let (lanes, mut right) = many.block(block, rows);
                for (row, value) in few.values(index, rows).enumerate() {
                    let same = &[value; WIDTH];
                    let (a, b) =
                        if few_is_left { (same, &lanes[row]) } else { (&lanes[row], same) };
                    right &= target.matches(row, &arithmetic.work(operator.operation, a, b));
                    work += 1;
                    if right == 0 {
                        break;
                    }
                }
                lanes_of(right).for_each(|lane| report(index, many.place(block * WIDTH + lane)));
            }
        }
        self.effort.spend(work);
    }
}
