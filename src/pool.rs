//! Things that are costly to make, kept between uses by any thread.

use std::sync::{Mutex, PoisonError};

pub struct Pool<T>(Mutex<Vec<T>>);

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Pool(Mutex::default())
    }
}

// A push or a pop leaves the list sound whatever else has panicked, so poison is ignored.
impl<T> Pool<T> {
    /// An idle item, or else a new one.
    pub fn take_or<E>(&self, make: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
        let idle = self.0.lock().unwrap_or_else(PoisonError::into_inner).pop();
        idle.map_or_else(make, Ok)
    }

    pub fn put_back(&self, item: T) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(item);
    }
}
