//! Fulfilling the orders in a queue: within the server, or as `judge worker`.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;

use super::dispatch::Dispatcher;
use super::queue::{ORDERS, Queue, RULINGS, Reply, Ticket};
use super::{blocking, run_until_stopped};
use crate::league::{Audience, Current, Ruling};

/// How long a worker that has refused an order leaves the queue to the others.
const PAUSE: Duration = Duration::from_secs(2);

/// How many rulings are filed at once.
const SETTLING: usize = 8;

fn fulfil(current: &Current, Ticket { key, order, grounds }: Ticket) -> Reply {
    // With broken settings the last sound ones serve, and the grounds tell whether they will do.
    let _ = current.reload();
    let request = current.request(Audience::Holder, Timestamp::now());
    Reply { key, ruling: current.league().fulfil(&order, grounds.as_ref(), &request) }
}

/// The server's part: it judges, or takes in what workers have.
pub async fn attend(dispatcher: Arc<Dispatcher>) {
    let queue = dispatcher.queue.clone();
    if queue.is_remote() {
        return queue
            .consume(RULINGS, SETTLING, move |reply: Reply| {
                let dispatcher = dispatcher.clone();
                // A task of its own is not cut short if the queue fails.
                Box::pin(async move {
                    Ok(tokio::spawn(async move { dispatcher.settle(reply).await }).await?)
                })
            })
            .await;
    }
    // With two, one golfer's endless loop leaves a slot for the others even on one core.
    let slots = dispatcher.live.current.jobs().max(2);
    let work = async |dispatcher: Arc<Dispatcher>, ticket: Ticket| {
        let (live, key) = (dispatcher.live.clone(), ticket.key.clone());
        let reply = blocking(move || fulfil(&live.current, ticket)).await;
        let failed = |error| Reply { key, ruling: Ruling::Failed(format!("{error:#}")) };
        dispatcher.settle(reply.unwrap_or_else(failed)).await;
    };
    queue
        .consume(ORDERS, slots, move |ticket: Ticket| {
            let task = tokio::spawn(work(dispatcher.clone(), ticket));
            Box::pin(async move { Ok(task.await?) })
        })
        .await
}

/// Judges for the server that fills the queue at `url`, until it is stopped.
pub fn work(current: Current, url: &str, on_ready: impl FnOnce() -> Result<()>) -> Result<()> {
    current.check_sandbox()?;
    let current = Arc::new(current);
    run_until_stopped(async {
        let queue = Queue::remote(url).await?;
        on_ready()?;
        let (slots, replies) = (current.jobs(), queue.clone());
        let work = async |current: Arc<Current>, replies: Queue, ticket: Ticket| {
            let challenge = ticket.order.challenge.clone();
            tracing::info!("judging an entry to `{challenge}`");
            let reply = blocking(move || fulfil(&current, ticket)).await?;
            replies.reply(&reply).await?;
            match reply.ruling {
                Ruling::Made { .. } => return anyhow::Ok(()),
                Ruling::Refused(how) => tracing::warn!("this worker refuses the job, since {how}"),
                Ruling::Failed(why) => {
                    tracing::warn!("cannot judge an entry to `{challenge}`: {why}")
                }
            }
            tokio::time::sleep(PAUSE).await;
            Ok(())
        };
        queue
            .consume(ORDERS, slots, move |ticket: Ticket| {
                let done = work(current.clone(), replies.clone(), ticket);
                Box::pin(async move { Ok(done.await?) })
            })
            .await;
        Ok(())
    })
}
