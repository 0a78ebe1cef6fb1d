//! Things that are costly to make, kept between uses by any thread.

use std::sync::{Mutex, MutexGuard, PoisonError};

pub struct Pool<T>(Mutex<Vec<T>>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Pool(Mutex::default())
    }
}

impl<T> Pool<T> {
    pub fn take(&self) -> Option<T> {
        lock(&self.0).pop()
    }

    /// An idle item, or else a new one.
    pub fn take_or<E>(&self, make: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        self.take().map_or_else(make, Ok)
    }

    pub fn put_back(&self, item: T) {
        lock(&self.0).push(item);
    }
}

/// A panic on another thread is reported when that thread is joined, so poison adds nothing.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
