//! A way for one thread to stop the jobs that others are waiting for.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, ensure};

/// All its clones are cancelled together.
#[derive(Clone, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Fails once this has been cancelled.
    pub fn check(&self) -> Result<()> {
        ensure!(!self.0.load(Relaxed), "it was cancelled");
        Ok(())
    }
}
