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
        let listed =
            letters.into_iter().chain([vec![flag.to_owned()]]).chain(values).find(is_allowed);
        listed.or_else(|| self.has_free_value(flag).then(|| vec![flag.to_owned()]))
    }

    /// Whether only a flag of the list that ends in `*` allows it.
    pub fn has_free_value(&self, flag: &str) -> bool {
        let mut starts = self.allowed_flags().iter().filter_map(|it| it.strip_suffix('*'));
        starts.any(|start| flag.strip_prefix(start).is_some_and(|it| !it.is_empty()))
            && !self.allowed_flags().iter().any(|it| it == flag && !it.ends_with('*'))
            && !flag.contains(char::is_control)
    }

    /// Refuses a free value of several characters that `code` could read, as text for no bytes.
    pub fn check_free_values(&self, flags: &[String], code: &[u8]) -> Result<()> {
        let reads = || self.description().reads_flags.as_ref().is_some_and(|it| it.is_match(code));
        match flags.iter().find(|it| self.has_free_value(it) && it.chars().count() > 3 && reads()) {
            Some(flag) => bail!("the source could read `{flag}` as text that costs no bytes"),
            None => Ok(()),
        }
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
        let start = |flag: &&String| match self.has_free_value(flag) {
            true => flag.chars().take(2).collect(),
            false => (*flag).clone(),
        };
        match parts.iter().duplicates_by(start).next() {
            Some(flag) => bail!("the flag `{flag}` is given twice"),
            None => Ok(()),
        }
    }
}
