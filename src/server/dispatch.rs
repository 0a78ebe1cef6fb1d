//! From the record of jobs to the queue, and from a ruling back to the record.
//!
//! An account has one job in the queue at a time, so its others hold up nobody else. All that is
//! in memory here is made anew from the record at each start.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use jiff::Timestamp;
use tokio::sync::{Notify, broadcast};

use super::blocking;
use super::queue::{Queue, Reply, Ticket};
use super::store::{Store, secret};
use crate::league::live::Live;
use crate::league::{Order, Purpose, Report, Ruling};
use crate::pool::lock;

/// How often a check is tried before it is given up. A submit is never given up.
const TRIES: u32 = 4;

/// How long a ticket may be missing from the queue before it is taken for lost.
const GRACE: Duration = Duration::from_secs(5);

const REPLACED: &str = r#"{"replaced":true,"reports":[]}"#;

pub struct Dispatcher {
    pub store: Store,
    pub queue: Queue,
    pub live: Arc<Live>,
    /// Held while jobs enter the queue or are taken back from it.
    releasing: tokio::sync::Mutex<()>,
    tracked: Mutex<Tracked>,
    wake: Notify,
    /// The id of each job that ends.
    pub ended: broadcast::Sender<String>,
}

#[derive(Default)]
struct Tracked {
    /// By key.
    out: HashMap<String, Out>,
    /// By job.
    held: HashMap<String, Hold>,
    /// The latest, with its time.
    refusal: Option<(Instant, String)>,
}

/// A ticket in the queue.
struct Out {
    errand: Errand,
    since: Instant,
    is_settling: bool,
}

#[derive(Clone)]
enum Errand {
    Job { id: String, account: i64 },
    Rank(Arc<Order>),
}

/// A job that could not be judged or filed.
struct Hold {
    until: Instant,
    tries: u32,
    /// Why, in words for its owner.
    note: String,
}

impl Tracked {
    fn ticket_of(&self, job: &str) -> Option<String> {
        let is_it = |out: &Out| matches!(&out.errand, Errand::Job { id, .. } if id == job);
        self.out.iter().find(|(_, out)| is_it(out)).map(|(key, _)| key.clone())
    }
}

impl Dispatcher {
    pub fn new(store: Store, queue: Queue, live: Arc<Live>) -> Arc<Self> {
        let (releasing, tracked, wake) = Default::default();
        let ended = broadcast::channel(1024).0;
        Arc::new(Dispatcher { store, queue, live, releasing, tracked, wake, ended })
    }

    /// Puts a job on the disk, and gives its id. Nothing if the account has its share.
    pub async fn accept(
        &self,
        account: i64,
        order: &Order,
        received: Timestamp,
    ) -> Result<Option<String>> {
        let id = self.store.record(account, order, received).await?;
        if id.is_some()
            && !matches!(order.purpose, Purpose::File { .. })
            && let Err(error) = self.replace(account, &order.challenge, received).await
        {
            tracing::warn!("an earlier check stays in the queue: {error:#}");
        }
        self.wake.notify_one();
        Ok(id)
    }

    /// Ends the account's earlier checks on a challenge, but for one that has started.
    async fn replace(&self, account: i64, challenge: &str, received: Timestamp) -> Result<()> {
        for id in self.store.earlier_checks(account, challenge, received).await? {
            let _turn = self.releasing.lock().await;
            let key = lock(&self.tracked).ticket_of(&id);
            if let Some(key) = key {
                if !self.queue.recall(&key).await? {
                    continue;
                }
                lock(&self.tracked).out.remove(&key);
            }
            self.finish(&id, REPLACED).await?;
        }
        Ok(())
    }

    async fn finish(&self, id: &str, outcome: &str) -> Result<()> {
        self.store.finish(id, outcome).await?;
        lock(&self.tracked).held.remove(id);
        let _ = self.ended.send(id.to_owned());
        Ok(())
    }

    /// Whether an unfinished job is being judged, and why it is held up if it is.
    pub async fn progress(&self, id: &str) -> (bool, Option<String>) {
        let (key, note) = {
            let tracked = lock(&self.tracked);
            (tracked.ticket_of(id), tracked.held.get(id).map(|hold| hold.note.clone()))
        };
        let is_running = match key {
            Some(key) => self.queue.is_waiting(&key).await.is_ok_and(|is_waiting| !is_waiting),
            None => false,
        };
        (is_running, note)
    }

    /// What an organiser should know of the jobs that are held up.
    pub fn warnings(&self) -> Vec<String> {
        let tracked = lock(&self.tracked);
        let refusal = tracked.refusal.iter().filter(|(time, _)| time.elapsed().as_secs() < 60);
        let notes = tracked.held.values().map(|hold| hold.note.clone());
        let all: std::collections::BTreeSet<String> =
            refusal.map(|(_, it)| it.clone()).chain(notes).collect();
        Vec::from_iter(all)
    }

    /// Keeps the queue filled, for ever.
    pub async fn run(self: Arc<Self>) {
        let (mut swept, mut complaint) = (Instant::now(), String::new());
        loop {
            let mut done = self.release().await;
            if swept.elapsed() > GRACE {
                (done, swept) = (done.and(self.sweep().await), Instant::now());
            }
            let problem = done.err().map(|error| format!("{error:#}")).unwrap_or_default();
            if !problem.is_empty() && problem != complaint {
                tracing::error!("jobs cannot be queued, and are kept until they can: {problem}");
            }
            complaint = problem;
            let _ = tokio::time::timeout(Duration::from_millis(500), self.wake.notified()).await;
        }
    }

    async fn release(&self) -> Result<()> {
        let _turn = self.releasing.lock().await;
        let account_of = |out: &Out| match out.errand {
            Errand::Job { account, .. } => Some(account),
            Errand::Rank(_) => None,
        };
        let mut busy: HashSet<i64> =
            lock(&self.tracked).out.values().filter_map(account_of).collect();
        for (id, account) in self.store.unfinished().await? {
            let is_held =
                lock(&self.tracked).held.get(&id).is_some_and(|it| it.until > Instant::now());
            if is_held || !busy.insert(account) {
                continue;
            }
            let job = self.store.job(&id).await?;
            if let Some(order) = job.map(|job| job.order()).transpose()?.flatten() {
                self.send(order, Errand::Job { id, account }).await?;
            }
        }
        Ok(())
    }

    async fn send(&self, order: Order, errand: Errand) -> Result<()> {
        let (key, grounds) = (secret(), self.live.grounds(&order.challenge));
        let out = Out { errand, since: Instant::now(), is_settling: false };
        lock(&self.tracked).out.insert(key.clone(), out);
        if grounds.is_none() {
            let ruling = Ruling::Failed(format!("`{}` is broken or gone", order.challenge));
            self.settle(Reply { key, ruling }).await;
            return Ok(());
        }
        let ticket = Ticket { key, order, grounds: grounds.filter(|_| self.queue.is_remote()) };
        self.queue
            .send(&ticket)
            .await
            .inspect_err(|_| drop(lock(&self.tracked).out.remove(&ticket.key)))
    }

    /// Forgets the tickets that the queue has lost, so that they are sent again.
    async fn sweep(&self) -> Result<()> {
        let (asked, keys) = (Instant::now(), self.queue.sweep().await?);
        lock(&self.tracked)
            .out
            .retain(|key, out| out.is_settling || out.since + GRACE > asked || keys.contains(key));
        Ok(())
    }

    /// Queues those of these orders for filed entries that are not out already.
    pub async fn rank(&self, orders: Vec<Order>) -> Result<()> {
        for order in orders {
            let is_it = |out: &Out| matches!(&out.errand, Errand::Rank(other) if **other == order);
            if !lock(&self.tracked).out.values().any(is_it) {
                self.send(order.clone(), Errand::Rank(Arc::new(order))).await?;
            }
        }
        Ok(())
    }

    /// Acts on a ruling. One on a ticket that has been settled or forgotten is dropped.
    pub async fn settle(&self, Reply { key, ruling }: Reply) {
        let errand = {
            let mut tracked = lock(&self.tracked);
            let Some(out) = tracked.out.get_mut(&key).filter(|out| !out.is_settling) else {
                return;
            };
            out.is_settling = true;
            let errand = out.errand.clone();
            if let Ruling::Refused(how) = &ruling {
                let news = refused(how);
                if tracked
                    .refusal
                    .replace((Instant::now(), news.clone()))
                    .is_none_or(|(_, old)| old != news)
                {
                    tracing::warn!("{news}");
                }
            }
            errand
        };
        match errand {
            Errand::Rank(order) => {
                let live = self.live.clone();
                let _ = blocking(move || live.take_ruling(&order, ruling)).await;
            }
            Errand::Job { id, .. } => {
                let note = match &ruling {
                    Ruling::Refused(how) => refused(how),
                    Ruling::Failed(_) => {
                        "The judge cannot judge it just now; the server's log says why.".to_owned()
                    }
                    Ruling::Made { .. } => {
                        "The server cannot store the result just now; its log says why.".to_owned()
                    }
                };
                if let Err(error) = self.conclude(&id, ruling, &note).await {
                    self.hold(id, note, &error);
                }
            }
        }
        lock(&self.tracked).out.remove(&key);
        self.wake.notify_one();
    }

    fn hold(&self, id: String, note: String, error: &anyhow::Error) {
        let mut tracked = lock(&self.tracked);
        let tries = tracked.held.get(&id).map_or(1, |hold| hold.tries + 1);
        if tries == 1 {
            tracing::warn!("a job is kept, and will be tried again: {error:#}");
        }
        let until = Instant::now() + Duration::from_millis(250) * 2_u32.pow(tries.min(5));
        tracked.held.insert(
            id,
            Hold { until, tries, note: note + " The job is kept, and will be tried again." },
        );
    }

    async fn conclude(&self, id: &str, ruling: Ruling, note: &str) -> Result<()> {
        let job = self.store.job(id).await?.context("the job is gone")?;
        let Some(order) = job.order()? else { return Ok(()) };
        let account = self.store.account(job.account).await?.context("the account is gone")?;
        let tries = lock(&self.tracked).held.get(id).map_or(1, |hold| hold.tries + 1);
        let outcome = match ruling {
            Ruling::Made { report, marks_at, grounds } => {
                let (live, received) = (self.live.clone(), job.received()?);
                blocking(move || {
                    let request = live.current.request(account.audience(), received);
                    live.conclude(
                        (&order, &account.name),
                        (Report { marks_at, ..*report }, grounds),
                        &request,
                    )
                })
                .await??
            }
            _ if tries >= TRIES && !matches!(order.purpose, Purpose::File { .. }) => {
                order.given_up(note)
            }
            Ruling::Failed(why) | Ruling::Refused(why) => return Err(anyhow!(why)),
        };
        self.finish(id, &serde_json::to_string(&outcome)?).await
    }
}

fn refused(how: &str) -> String {
    format!("A worker refuses to judge, since {how}.")
}
