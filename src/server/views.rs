//! The league as the public and as organisers see it, with all that has been rendered of each.
//! A view is replaced when the league changes, and when a contest opens or closes.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use axum::body::Bytes;
use jiff::Timestamp;
use tokio::sync::Semaphore;

use super::blocking;
use super::visit::Visit;
use crate::league::Audience;
use crate::league::live::View;
use crate::pool::lock;
use crate::render::html::served::Resource;
use crate::render::html::{Colours, Names};

/// The most bytes that one store of rendered things holds.
const MAX_KEPT: usize = 24 << 20;

pub struct Views {
    /// The public's, and the organisers'.
    latest: [Mutex<Option<Arc<Shown>>>; 2],
    making: [tokio::sync::Mutex<()>; 2],
    /// Bounds the cores and the memory that rendering takes.
    rendering: Arc<Semaphore>,
    pub colours: Colours,
    /// The JSON of challenges, which outlasts a view.
    pub challenges: Kept<Bytes>,
}

pub struct Shown {
    pub view: View,
    pub names: Names,
    pub pages: Kept<Arc<(Resource, blake3::Hash)>>,
    pub json: Kept<Bytes>,
}

/// Things by their keys, with their total size. It is emptied when it is full.
pub struct Kept<T>(Mutex<(HashMap<String, T>, usize)>);

impl<T> Default for Kept<T> {
    fn default() -> Self {
        Kept(Mutex::default())
    }
}

impl<T: Clone> Kept<T> {
    pub fn get(&self, key: &str) -> Option<T> {
        lock(&self.0).0.get(key).cloned()
    }

    /// `make` also gives the size of what it has made.
    pub fn get_or<E>(
        &self,
        key: &str,
        make: impl FnOnce() -> Result<(T, usize), E>,
    ) -> Result<T, E> {
        if let Some(kept) = self.get(key) {
            return Ok(kept);
        }
        let (made, size) = make()?;
        let mut kept = lock(&self.0);
        if kept.1 + size > MAX_KEPT {
            *kept = Default::default();
        }
        kept.1 += size;
        kept.0.insert(key.to_owned(), made.clone());
        Ok(made)
    }
}

impl Default for Views {
    fn default() -> Self {
        let (latest, making, colours, challenges) = Default::default();
        Views { latest, making, rendering: Arc::new(Semaphore::new(3)), colours, challenges }
    }
}

impl Views {
    /// The league as this visitor may see it, but for their own entries. It has every change until now.
    pub async fn of(&self, visit: &Visit) -> Result<Arc<Shown>> {
        let (which, version, now) =
            (usize::from(visit.is_organiser()), visit.app.live.version(), Timestamp::now());
        let is_fresh = |it: &Arc<Shown>| {
            it.view.version >= version && it.view.until.is_none_or(|until| now < until)
        };
        let fresh = || lock(&self.latest[which]).clone().filter(is_fresh);
        if let Some(shown) = fresh() {
            return Ok(shown);
        }
        let _turn = self.making[which].lock().await;
        if let Some(shown) = fresh() {
            return Ok(shown);
        }
        let app = visit.app.clone();
        blocking(move || {
            let request = app
                .live
                .current
                .request([Audience::Public, Audience::Holder][which], Timestamp::now());
            let view = app.live.view(&request)?;
            let names = Names::new(&view.board, view.briefs.iter().map(|brief| &*brief.overview));
            let shown =
                Arc::new(Shown { view, names, pages: Kept::default(), json: Kept::default() });
            let _older = lock(&app.views.latest[which]).replace(shown.clone());
            Ok(shown)
        })
        .await?
    }

    pub async fn render<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let turn = self.rendering.clone().acquire_owned().await?;
        blocking(move || (work(), turn).0).await
    }
}
