//! The queue of orders, which is `apalis` on SQLite or on PostgreSQL. On PostgreSQL, a second one
//! brings the rulings back. Neither is the record of a job, so either may be emptied at any time.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use apalis::prelude::{BackendExt, BoxDynError, TaskBuilder, WorkerBuilder, WorkerBuilderExt};
use apalis_postgres::PostgresStorage;
use apalis_sqlite::SqliteStorage;
use futures_util::future::BoxFuture;
use futures_util::stream;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sqlx::postgres::PgPoolOptions;
use sqlx::sqlite::SqliteSynchronous;
use sqlx::{AssertSqlSafe, Connection, PgConnection, PgPool, SqlitePool};
use tokio::sync::Notify;

use super::store;
use crate::league::{Grounds, Ruling, Task, TaskKind};

pub const ORDERS: &str = "orders";
pub const RULINGS: &str = "rulings";

/// A worker that misses this many heartbeats is taken for dead, and its jobs go to the others.
const HEARTBEAT: Duration = Duration::from_secs(2);
const MISSED: usize = 3;

/// How often a queue is looked at, in case word of a new task has been missed.
const POLL: Duration = Duration::from_millis(250);

#[derive(Clone, Serialize, Deserialize)]
pub struct QueuedTask {
    /// New each time that a task is queued.
    pub key: String,
    #[serde(rename = "order")]
    pub task: Task,
    /// Those of the server, if another machine is to judge.
    pub grounds: Option<Grounds>,
}

#[derive(Serialize, Deserialize)]
pub struct TaskResult {
    pub key: String,
    pub ruling: Ruling,
}

#[derive(Clone)]
pub enum Queue {
    /// With word of each new task.
    Sqlite(SqlitePool, Arc<Notify>),
    Postgres(PgPool),
}

impl Queue {
    /// An empty queue in `folder`.
    pub async fn local(folder: &Path) -> Result<Self> {
        for name in ["queue.db", "queue.db-wal", "queue.db-shm"] {
            let _ = std::fs::remove_file(folder.join(name));
        }
        let options = store::sqlite(&folder.join("queue.db")).synchronous(SqliteSynchronous::Off);
        let pool = store::pool(1).connect_with(options).await?;
        SqliteStorage::migrations().run(&pool).await?;
        Ok(Queue::Sqlite(pool, Arc::default()))
    }

    pub async fn remote(url: &str) -> Result<Self> {
        ensure!(
            ["postgres://", "postgresql://"].iter().any(|scheme| url.starts_with(scheme)),
            "--queue takes an address such as postgres://USER@HOST/DATABASE"
        );
        let connect = async {
            // A pool would retry in silence, and then only say that it timed out.
            PgConnection::connect(url).await?.close().await?;
            let options =
                PgPoolOptions::new().max_connections(6).acquire_timeout(Duration::from_secs(5));
            let pool = options.connect(url).await?;
            PostgresStorage::setup(&pool).await?;
            anyhow::Ok(Queue::Postgres(pool))
        };
        connect.await.context("cannot open the queue")
    }

    pub fn is_remote(&self) -> bool {
        matches!(self, Queue::Postgres(_))
    }

    /// A golfer's job goes before the entries that are judged again.
    pub async fn send(&self, queued: &QueuedTask) -> Result<()> {
        let priority = usize::from(queued.task.kind != TaskKind::Rank);
        self.push(ORDERS, &queued.key, queued, priority).await
    }

    pub async fn reply(&self, reply: &TaskResult) -> Result<()> {
        self.push(RULINGS, &reply.key, reply, 0).await
    }

    async fn push(
        &self,
        queue: &str,
        key: &str,
        value: &impl Serialize,
        priority: usize,
    ) -> Result<()> {
        // PostgreSQL orders tasks by this time alone. The default is in whole seconds, by a clock that
        // may be ahead of the database's. A count of seconds since 1970 rises, and is long past.
        static PUSHED: AtomicU64 = AtomicU64::new(0);
        let task = TaskBuilder::new(serde_json::to_vec(value)?)
            .run_at_timestamp(PUSHED.fetch_add(1, Relaxed));
        let task = task.idempotency_key(key).priority(priority).build();
        match self {
            Queue::Sqlite(pool, word) => {
                apalis_sqlite::queries::push_tasks(&mut *pool.acquire().await?, queue, &[task])
                    .await?;
                word.notify_one();
            }
            Queue::Postgres(pool) => {
                apalis_postgres::queries::push_tasks(&mut *pool.acquire().await?, queue, vec![task])
                    .await?
            }
        }
        Ok(())
    }

    /// The keys that a statement gives. `{jobs}` in it stands for the table of tasks, and `$1` for `value`.
    async fn keys(&self, statement: &'static str, value: &str) -> Result<Vec<String>> {
        let on = |table| AssertSqlSafe(statement.replace("{jobs}", table));
        Ok(match self {
            Queue::Sqlite(pool, _) => {
                sqlx::query_scalar(on("Jobs")).bind(value).fetch_all(pool).await?
            }
            Queue::Postgres(pool) => {
                sqlx::query_scalar(on("apalis.jobs")).bind(value).fetch_all(pool).await?
            }
        })
    }

    /// Takes a task back, unless a worker has it. Tells whether it did.
    pub async fn recall(&self, key: &str) -> Result<bool> {
        let statement = "DELETE FROM {jobs} WHERE job_type = 'orders' AND idempotency_key = $1
            AND status = 'Pending' RETURNING idempotency_key";
        Ok(!self.keys(statement, key).await?.is_empty())
    }

    pub async fn is_waiting(&self, key: &str) -> Result<bool> {
        let statement = "SELECT idempotency_key FROM {jobs} WHERE job_type = 'orders'
            AND idempotency_key = $1 AND status = 'Pending'";
        Ok(!self.keys(statement, key).await?.is_empty())
    }

    /// Deletes the tasks that have this `status`.
    pub async fn purge(&self, status: &str) -> Result<()> {
        let statement = "DELETE FROM {jobs} WHERE job_type IN ('orders', 'rulings') AND status = $1
            RETURNING idempotency_key";
        self.keys(statement, status).await.map(drop)
    }

    /// Deletes the tasks that are over, and gives the keys of the others.
    pub async fn sweep(&self) -> Result<HashSet<String>> {
        self.purge("Done").await?;
        self.purge("Killed").await?;
        let statement = "SELECT idempotency_key FROM {jobs} WHERE job_type IN ('orders', 'rulings') AND status != $1";
        self.keys(statement, "Done").await.map(HashSet::from_iter)
    }

    pub async fn has_workers(&self) -> Result<bool> {
        let Queue::Postgres(pool) = self else { return Ok(true) };
        let query = sqlx::query_scalar(
            "SELECT EXISTS (SELECT 1 FROM apalis.workers WHERE worker_type = $1 AND last_seen > NOW() - $2)",
        );
        Ok(query.bind(ORDERS).bind(HEARTBEAT * MISSED as u32).fetch_one(pool).await?)
    }

    /// Hands each task of the queue with this `name` to `work`, `slots` at a time, for ever.
    pub async fn consume<T, W>(self, name: &'static str, slots: usize, work: W)
    where
        T: Serialize + DeserializeOwned + Unpin + Send + Sync + 'static,
        W: Fn(T) -> BoxFuture<'static, Result<(), BoxDynError>> + Clone + Send + Sync + 'static,
    {
        loop {
            let worker = WorkerBuilder::new(format!("{name}-{}", store::secret()));
            let ended = match &self {
                Queue::Sqlite(pool, word) => {
                    let config = apalis_sqlite::Config::default().queue(name).batch_size(1);
                    let config = config.heartbeat_interval(HEARTBEAT).missed_heartbeats(MISSED);
                    let words = Box::pin(stream::unfold(word.clone(), async |word| {
                        word.notified().await;
                        Some(((), word))
                    }));
                    let storage = SqliteStorage::<T>::new(pool).with_config(config);
                    let storage = storage.poll_with_stream(words).poll_with_interval(POLL);
                    worker.backend(storage).concurrency(slots).build(work.clone()).run().await
                }
                Queue::Postgres(pool) => {
                    let config = apalis_postgres::Config::default().queue(name).batch_size(1);
                    let config = config.heartbeat_interval(HEARTBEAT).missed_heartbeats(MISSED);
                    let storage = PostgresStorage::<T>::new(pool).with_config(config);
                    let storage = storage.with_pubsub().poll_with_interval(POLL);
                    worker.backend(storage).concurrency(slots).build(work.clone()).run().await
                }
            };
            if let Err(error) = ended {
                tracing::warn!("the queue has failed, and is tried again: {error}");
            }
            tokio::time::sleep(Duration::from_secs(1)).await;
        }
    }
}
