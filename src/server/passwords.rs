//! Passwords, hashed with Argon2id.

use anyhow::Result;
use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use tokio::sync::Mutex;
use unicode_normalization::UnicodeNormalization;

use super::blocking;
use super::problem::Problem;

/// One hash is made at a time, since each takes 19 MiB and a core.
#[derive(Default)]
pub struct Passwords(std::sync::Arc<Mutex<()>>);

impl Passwords {
    /// `work` gets the password in one form, however a keyboard has made its accents.
    async fn with<T: Send + 'static>(
        &self,
        password: &str,
        work: impl FnOnce(&[u8]) -> T + Send + 'static,
    ) -> Result<T> {
        let (turn, password) =
            (self.0.clone().lock_owned().await, password.nfkc().collect::<String>());
        blocking(move || (work(password.as_bytes()), turn).0).await
    }

    pub async fn hash(&self, password: &str) -> Result<String, Problem> {
        if password.chars().count() < 8 {
            return Err(Problem::mistake("a password has at least 8 characters"));
        }
        let hash =
            self.with(password, |password| Argon2::default().hash_password(password)).await?;
        Ok(hash.map_err(anyhow::Error::from)?.to_string())
    }

    /// It takes as long with no `hash`, so that its time does not tell which accounts there are.
    pub async fn verify(&self, password: &str, hash: Option<String>) -> Result<bool> {
        self.with(password, move |password| {
            match hash.and_then(|hash| PasswordHash::new(&hash).ok()) {
                Some(hash) => Argon2::default().verify_password(password, &hash).is_ok(),
                None => std::hint::black_box(Argon2::default().hash_password(password))
                    .is_ok_and(|_| false),
            }
        })
        .await
    }
}
