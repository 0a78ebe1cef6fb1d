//! Learns, within a run, which tricks pay for the candidates that are spent on them.

use std::collections::HashMap;

/// How many candidates a trick has free: at first, for each saving on the way, and for each that is kept.
const AT_FIRST: u64 = 300;
const PER_SAVING: u64 = 100;
const PER_KEPT: u64 = 3000;

/// What is added to a rank each time that a trick has spent twice as much as before, and at most.
const PER_DOUBLING: u32 = 4;
const MOST_DELAY: u32 = 32;

#[derive(Default)]
struct TrickRecord {
    spent: u64,
    earned: u64,
}

#[derive(Default)]
pub struct Payoff(HashMap<String, TrickRecord>);

impl Payoff {
    fn record(&mut self, trick: &str) -> &mut TrickRecord {
        if !self.0.contains_key(trick) {
            self.0.insert(trick.to_owned(), TrickRecord::default());
        }
        self.0.get_mut(trick).expect("it has just been added")
    }

    /// Counts a candidate for each of the tricks that made it.
    pub fn count_try<'t>(&mut self, tricks: impl Iterator<Item = &'t str>, has_saved: bool) {
        for trick in tricks {
            let record = self.record(trick);
            record.spent += 1;
            record.earned += if has_saved { PER_SAVING } else { 0 };
        }
    }

    pub fn count_kept(&mut self, trick: &str) {
        self.record(trick).earned += PER_KEPT;
    }

    /// How much later in rank the tasks with this trick come.
    pub fn delay(&self, trick: &str) -> u32 {
        let overspent = self.0.get(trick).map_or(0, |it| it.spent / (AT_FIRST + it.earned));
        ((overspent + 1).ilog2() * PER_DOUBLING).min(MOST_DELAY)
    }
}

#[test]
fn a_trick_that_never_pays_falls_behind_until_it_does() {
    let mut payoff = Payoff::default();
    for turn in 0..3000 {
        payoff.count_try(["idle"].into_iter(), false);
        payoff.count_try(["useful"].into_iter(), turn % 50 == 0);
    }
    assert_eq!(["idle", "useful", "new"].map(|it| payoff.delay(it)), [12, 0, 0]);
    payoff.count_kept("idle");
    assert_eq!(payoff.delay("idle"), 0);
}
