//! The flags that an entry asks for. They cost no bytes, so they come from a closed list.

use anyhow::{Result, bail};
use itertools::Itertools;

use super::Language;

impl Language {
    pub fn allowed_flags(&self) -> &[String] {
        self.settings.flags.as_ref().unwrap_or(&self.description().flags)
    }

    /// The flags of the list that `flag` stands for, if it is allowed. One-letter flags may be
    /// joined, as in `-pl`, and so may the values of one flag, as in `-MList::Util=min,max`.
    pub fn parts_of(&self, flag: &str) -> Option<Vec<String>> {
        let letters = flag.strip_prefix('-').filter(|it| it.chars().all(|c| c.is_alphabetic()));
        let letters = letters.map(|all| all.chars().map(|c| format!("-{c}")).collect_vec());
        let values = (flag.split_once('='))
            .map(|(name, all)| all.split(',').map(|value| format!("{name}={value}")).collect());
        let is_allowed = |parts: &Vec<String>| {
            !parts.is_empty() && parts.iter().all(|part| self.allowed_flags().contains(part))
        };
        letters.into_iter().chain([vec![flag.to_owned()]]).chain(values).find(is_allowed)
    }

    pub fn check_flags(&self, flags: &[String]) -> Result<()> {
        let mut parts = Vec::new();
        for flag in flags {
            let Some(more) = self.parts_of(flag) else {
                let allowed = self.allowed_flags();
                let choice = if allowed.is_empty() { "none".to_owned() } else { allowed.join(" ") };
                bail!("`{flag}` is not an allowed flag for {}; allowed: {choice}", self.name);
            };
            parts.extend(more);
        }
        // Repeats would give room for a message that costs no bytes.
        match parts.iter().duplicates().next() {
            Some(flag) => bail!("the flag `{flag}` is given twice"),
            None => Ok(()),
        }
    }
}
