//! What a server does unasked: it watches the files, judges what is filed, audits and tidies.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::dispatch::Dispatcher;
use crate::league::STACK;
use crate::league::live::Live;

/// The least pause between two looks at the files. A large league gets a longer one.
const GLANCE: Duration = Duration::from_millis(250);

/// How many of a challenge's filed entries are with the workers at once.
const IN_HAND: usize = 32;

pub fn start(dispatcher: &Arc<Dispatcher>) -> Result<()> {
    let live = &dispatcher.live;
    repeat("watch", live, |live| {
        let start = Instant::now();
        live.refresh().iter().for_each(|news| tracing::error!("{news}"));
        thread::sleep((start.elapsed() * 10).clamp(GLANCE, GLANCE * 8));
    })?;
    repeat("audit", live, |live| match live.audit_next() {
        Some(audit) => {
            audit.errors.iter().for_each(|error| tracing::error!("`{}`: {error}", audit.id))
        }
        None => live.harden_next().unwrap_or_else(|| thread::sleep(GLANCE)),
    })?;
    let (runtime, ranker) = (tokio::runtime::Handle::current(), dispatcher.clone());
    repeat("rank", live, move |live| {
        let version = live.version();
        // The dispatcher reports a queue that fails.
        let _ = runtime.block_on(ranker.rank(live.judge_pending(IN_HAND)));
        live.rest(version, GLANCE * 2);
    })?;
    let store = dispatcher.store.clone();
    tokio::spawn(async move {
        loop {
            if let Err(error) = store.prune().await {
                tracing::warn!("cannot delete old jobs: {error:#}");
            }
            tokio::time::sleep(Duration::from_secs(600)).await;
        }
    });
    Ok(())
}

/// Does `step` for ever on a thread of its own. A panic in one step is printed, and spoils no other.
fn repeat(name: &str, live: &Arc<Live>, step: impl Fn(&Live) + Send + 'static) -> Result<()> {
    let live = live.clone();
    thread::Builder::new().name(name.to_owned()).stack_size(STACK).spawn(move || {
        loop {
            if std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| step(&live))).is_err() {
                thread::sleep(GLANCE * 20);
            }
        }
    })?;
    Ok(())
}
