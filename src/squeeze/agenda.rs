//! What the search has still to try, most promising first, and what it has learnt of each edit.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::sync::Arc;

use super::payoff::Payoff;
use super::version::Version;
use crate::runner::Seen;
use crate::squeeze::rewrite::{Edit, Odds, Watch};

/// In a long source, moves are made within this many bytes of one place at a time.
pub const WINDOW: usize = 700;

/// How many edits and sources are remembered.
const MOST_REMEMBERED: usize = 2_000_000;

/// A version that edits are made to: the best one, or a base that is no shorter.
pub struct Base {
    pub version: Version,
    /// What it costs the tasks on it in rank. The best version has none.
    pub handicap: u32,
    /// Where its last step changed it, and the names that were there.
    pub changed: Vec<Range<usize>>,
    pub names: Vec<String>,
    /// Whether that step was taken untried, in the hope that a second one mends it.
    pub is_blind: bool,
}

pub enum Work<'a> {
    /// Make the edits with these odds.
    Propose(Odds),
    /// Try these, from the last.
    Try(Vec<Edit<'a>>),
    /// Take this edit, which has passed and saves nothing, and go on from there.
    Cross(Edit<'a>),
    /// Take this edit, though it fails, and try the edits beside it.
    Leap(Edit<'a>),
    /// Have the judge find the shape that this edit needs.
    Reshape(Edit<'a>),
    ChooseWatches,
    Watch(Watch),
    /// Search far longer for a formula that fits what a watch has seen.
    Deepen(Watch, Vec<Vec<Seen>>),
}

pub struct Experiment<'a> {
    pub rank: u32,
    pub base: Arc<Base>,
    pub work: Work<'a>,
}

/// What came of an edit when it was last tried.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    /// In the search from the best version with this number.
    Failed(usize),
    Passed,
    Kept,
    /// It has been a step to a base, or a watch or a change of shape has been tried.
    Spent,
}

pub struct Agenda<'a> {
    pub best: Arc<Version>,
    /// Counts the changes of `best`. A task from before one is void.
    pub epoch: usize,
    /// By rank, and then the newest first.
    tasks: BTreeMap<(u32, isize), Experiment<'a>>,
    added: isize,
    /// How many tasks are in hand.
    pub busy: usize,
    /// How many times it has run out of tasks since `best` changed.
    pub rounds: usize,
    pub fates: HashMap<u64, Fate>,
    /// The sources that have been tried since `best` changed.
    pub tried: HashSet<u64>,
    pub payoff: Payoff,
}

/// The rank of the edits that save something, by their odds.
pub fn rank_of(odds: Odds) -> u32 {
    match odds {
        Odds::Sure => 0,
        Odds::Known => 10,
        Odds::Guess => 20,
        Odds::Wild => 40,
    }
}

impl<'a> Agenda<'a> {
    pub fn new(best: Arc<Version>) -> Self {
        let (tasks, fates, tried, payoff) = Default::default();
        let mut agenda =
            Agenda { best, epoch: 0, tasks, added: 0, busy: 0, rounds: 0, fates, tried, payoff };
        agenda.start_round();
        agenda
    }

    pub fn start_from(&mut self, best: Arc<Version>) {
        best.steps.iter().for_each(|step| self.payoff.count_kept(&step.trick));
        (self.best, self.epoch, self.rounds) = (best, self.epoch + 1, 0);
        self.start_round();
    }

    /// Starts again from the best version, as if nothing had been tried.
    pub fn forget(&mut self) {
        self.fates.retain(|_, fate| *fate == Fate::Kept);
        self.start_round();
    }

    /// Whether it has run out of tasks even after forgetting what it had tried.
    pub fn is_spent(&self) -> bool {
        self.rounds >= 2
    }

    pub fn has_likely_tasks(&self) -> bool {
        self.tasks.first_key_value().is_some_and(|((rank, _), _)| *rank < rank_of(Odds::Wild))
    }

    fn start_round(&mut self) {
        self.tasks.clear();
        self.tried.clear();
        let (changed, names) = Default::default();
        let base = Arc::new(Base {
            version: self.best.heir(),
            handicap: 0,
            changed,
            names,
            is_blind: false,
        });
        self.open(&base, &[Odds::Sure, Odds::Known, Odds::Guess, Odds::Wild]);
    }

    /// Adds the first tasks on a base.
    pub fn open(&mut self, base: &Arc<Base>, all: &[Odds]) {
        for &odds in all {
            let rank = if base.handicap == 0 { rank_of(odds) } else { rank_of(odds) / 4 };
            let length = base.version.code.len();
            let is_windowed = length > WINDOW * 2 && base.handicap == 0 && odds > Odds::Sure;
            for _ in 0..if is_windowed { length / WINDOW } else { 1 } {
                self.add(base, base.handicap + rank, Work::Propose(odds));
            }
        }
        self.add(base, base.handicap.max(25) + 20, Work::ChooseWatches);
    }

    pub fn add(&mut self, base: &Arc<Base>, rank: u32, work: Work<'a>) {
        self.added -= 1;
        self.tasks.insert((rank, self.added), Experiment { rank, base: Arc::clone(base), work });
    }

    /// Moves the first tasks back, as far as their tricks have not paid. The likely ones keep their place.
    fn put_off_idle_tricks(&mut self) {
        while let Some(first) = self.tasks.first_entry() {
            let Experiment { rank, work, .. } = first.get();
            let trick = match work {
                _ if *rank <= rank_of(Odds::Wild) => return,
                Work::Try(edits) => edits[0].trick,
                Work::Cross(edit) | Work::Leap(edit) => edit.trick,
                _ => return,
            };
            let due = rank + self.payoff.delay(trick);
            if due <= first.key().0 {
                return;
            }
            let ((_, added), task) = first.remove_entry();
            self.tasks.insert((due, added), task);
        }
    }

    /// The first task with a rank below `limit`. Of a list of edits, it takes only `most`.
    pub fn take(&mut self, limit: u32, most: usize) -> Option<Experiment<'a>> {
        if self.fates.len().max(self.tried.len()) > MOST_REMEMBERED {
            self.forget();
        }
        self.put_off_idle_tricks();
        let mut first = self.tasks.first_entry().filter(|first| first.key().0 < limit)?;
        let Experiment { rank, base, work } = first.get_mut();
        Some(match work {
            Work::Try(edits) if edits.len() > most => {
                let work = Work::Try(edits.split_off(edits.len() - most));
                Experiment { rank: *rank, base: Arc::clone(base), work }
            }
            _ => first.remove(),
        })
    }
}
