//! `tower-sessions`' SQLite store, given hashes in place of ids, so that a copy of the database signs nobody in.

use anyhow::Result;
use async_trait::async_trait;
use tower_sessions::session::{Id, Record};
use tower_sessions::{ExpiredDeletion, SessionStore, session_store};
use tower_sessions_sqlx_store::SqliteStore;

use super::Store;

#[derive(Clone, Debug)]
pub struct Sessions {
    reading: SqliteStore,
    writing: SqliteStore,
}

impl Store {
    pub fn sessions(&self) -> Sessions {
        let [reading, writing] =
            [&self.reading, &self.writing].map(|it| SqliteStore::new(it.clone()));
        Sessions { reading, writing }
    }
}

impl Sessions {
    pub(super) async fn migrate(&self) -> Result<()> {
        Ok(self.writing.migrate().await?)
    }

    pub(super) async fn end_old(&self) -> Result<()> {
        Ok(self.writing.delete_expired().await?)
    }
}

fn hashed(id: &Id) -> Id {
    let mut bytes = [0; 16];
    blake3::Hasher::new().update(&id.0.to_le_bytes()).finalize_xof().fill(&mut bytes);
    Id(i128::from_le_bytes(bytes))
}

#[async_trait]
impl SessionStore for Sessions {
    async fn create(&self, record: &mut Record) -> session_store::Result<()> {
        self.save(record).await
    }

    async fn save(&self, record: &Record) -> session_store::Result<()> {
        self.writing.save(&Record { id: hashed(&record.id), ..record.clone() }).await
    }

    async fn load(&self, id: &Id) -> session_store::Result<Option<Record>> {
        Ok(self.reading.load(&hashed(id)).await?.map(|record| Record { id: *id, ..record }))
    }

    async fn delete(&self, id: &Id) -> session_store::Result<()> {
        self.writing.delete(&hashed(id)).await
    }
}
