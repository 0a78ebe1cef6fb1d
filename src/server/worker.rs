//! Fulfilling the orders in a queue: within the server, or as `judge worker`.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use futures_util::{FutureExt, TryFutureExt, future};
use jiff::Timestamp;

use super::dispatch::Dispatcher;
use super::queue::{ORDERS, Queue, QueuedTask, RULINGS, TaskResult};
use super::{blocking, run_until_stopped};
use crate::league::{Audience, Current, Ruling};

/// How long a worker that has refused an order leaves the queue to the others.
const PAUSE: Duration = Duration::from_secs(2);

/// With two, one golfer's endless loop leaves a slot for the others even on one core.
fn slots(current: &Current) -> usize {
    current.jobs().max(2)
}

fn fulfil(current: &Current, QueuedTask { key, task, grounds }: QueuedTask) -> TaskResult {
    // With broken settings the last sound ones serve, and the grounds tell whether they will do.
    let _ = current.reload();
    let request = current.request(Audience::Holder, Timestamp::now());
    TaskResult { key, ruling: current.league().fulfil(&task, grounds.as_ref(), &request) }
}

/// The server's part: it judges, or takes in what workers have. A ruling is settled outside its slot,
/// since a rank may have to wait for other rulings.
pub async fn attend(dispatcher: Arc<Dispatcher>) {
    let (queue, slots) = (dispatcher.queue.clone(), slots(&dispatcher.live.current));
    if queue.is_remote() {
        let take = move |reply: TaskResult| {
            tokio::spawn(dispatcher.clone().settle(reply));
            future::ok(()).boxed()
        };
        return queue.consume(RULINGS, slots, take).await;
    }
    let work = async |dispatcher: Arc<Dispatcher>, queued: QueuedTask| {
        let (live, key) = (dispatcher.live.clone(), queued.key.clone());
        let reply = blocking(move || fulfil(&live.current, queued)).await;
        let failed = |error| TaskResult { key, ruling: Ruling::Failed(format!("{error:#}")) };
        tokio::spawn(dispatcher.settle(reply.unwrap_or_else(failed)));
    };
    // A task of its own is not cut short if the queue fails.
    let take = move |queued| tokio::spawn(work(dispatcher.clone(), queued)).err_into().boxed();
    queue.consume(ORDERS, slots, take).await
}

/// Judges for the server that fills the queue at `url`, until it is stopped.
pub fn work(current: Current, url: &str, on_ready: impl FnOnce() -> Result<()>) -> Result<()> {
    current.check_sandbox()?;
    let current = Arc::new(current);
    run_until_stopped(async {
        let queue = Queue::remote(url).await?;
        on_ready()?;
        let (slots, replies) = (slots(&current), queue.clone());
        let work = async |current: Arc<Current>, replies: Queue, queued: QueuedTask| {
            let challenge = queued.task.challenge.clone();
            tracing::info!("judging an entry to `{challenge}`");
            let reply = blocking(move || fulfil(&current, queued)).await?;
            replies.reply(&reply).await?;
            match reply.ruling {
                Ruling::Made(_) => {}
                Ruling::Failed(why) => {
                    tracing::warn!("cannot judge an entry to `{challenge}`: {why}")
                }
                Ruling::Refused(how) => {
                    tracing::warn!("this worker refuses the job, since {how}");
                    tokio::time::sleep(PAUSE).await;
                }
            }
            anyhow::Ok(())
        };
        let take = move |queued| work(current.clone(), replies.clone(), queued).err_into().boxed();
        queue.consume(ORDERS, slots, take).await;
        Ok(())
    })
}
