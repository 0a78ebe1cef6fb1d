//! Writes a site into a folder.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

pub fn publish(folder: &Path, pages: impl Iterator<Item = (String, String)>) -> Result<()> {
    for (name, page) in pages {
        let path = folder.join(name);
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(&path, page))
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}
