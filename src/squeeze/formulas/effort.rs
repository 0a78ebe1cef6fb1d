//! How much a search for formulas may do, and on how many threads.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// A store numbers its shelves in 12 bits, and each thread has its own.
const MOST_THREADS: usize = 16;

pub struct FormulaEffort<'a> {
    pub threads: usize,
    /// The most bytes of expressions to keep, and the most work, in vectors of values.
    pub memory: usize,
    pub most_work: usize,
    /// Whether its time is up.
    pub is_over: &'a (dyn Fn() -> bool + Sync),
    pub work: AtomicUsize,
    /// Set once there are enough results for now.
    pub is_paused: AtomicBool,
}

impl FormulaEffort<'_> {
    /// On one thread, with a bound that does not hang on the clock.
    pub fn brief(most_work: usize) -> Self {
        let (work, is_paused) = Default::default();
        FormulaEffort {
            threads: 1,
            memory: most_work * 4,
            most_work,
            is_over: &|| false,
            work,
            is_paused,
        }
    }

    pub(super) fn spend(&self, work: usize) {
        self.work.fetch_add(work, Relaxed);
    }

    pub(super) fn is_spent(&self) -> bool {
        self.work.load(Relaxed) > self.most_work || (self.is_over)()
    }

    pub(super) fn has_stopped(&self) -> bool {
        self.is_paused.load(Relaxed) || self.is_spent()
    }

    /// Has each task done once, in about their order, by threads that each have a state of their own.
    pub(super) fn share<T: Sync, S: Send>(
        &self,
        tasks: &[T],
        state: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, &T) + Sync,
    ) -> Vec<S> {
        let next = AtomicUsize::new(0);
        let worker = || {
            let mut state = state();
            while let Some(task) =
                tasks.get(next.fetch_add(1, Relaxed)).filter(|_| !self.has_stopped())
            {
                work(&mut state, task);
            }
            state
        };
        std::thread::scope(|scope| {
            let start = |_| std::thread::Builder::new().spawn_scoped(scope, worker).ok();
            let others: Vec<_> = (1..self.threads.min(MOST_THREADS)).filter_map(start).collect();
            [worker()]
                .into_iter()
                .chain(others.into_iter().filter_map(|it| it.join().ok()))
                .collect()
        })
    }
}
