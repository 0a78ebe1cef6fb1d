//! Replaces the site in a folder, whole or not at all.
//!
//! The new site is written beside the old. Files that are not the judge's join it as hard links,
//! and then the two change places.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;
use walkdir::WalkDir;

use crate::render::html;

/// Where the new site is written. One that a kill leaves behind goes with the next.
const STAGE: &str = ".judge-site";

/// Each page is a path within `folder`, and its text.
pub fn publish(folder: &Path, pages: impl Iterator<Item = (String, String)>) -> Result<()> {
    let stage = folder.join(STAGE);
    let work = || {
        fs::create_dir_all(folder)?;
        let turn = File::open(folder)?;
        // Not every file system has locks, and one judge at a time needs none.
        let _ = turn.lock();
        let _ = fs::remove_dir_all(&stage);
        let done = prepare(folder, &stage, pages).and_then(|()| swap_all(folder, &stage));
        let _ = fs::remove_dir_all(&stage);
        done
    };
    work().with_context(|| format!("cannot write the site in {}", folder.display()))
}

fn prepare(
    folder: &Path,
    stage: &Path,
    pages: impl Iterator<Item = (String, String)>,
) -> Result<()> {
    fs::create_dir(stage)?;
    fs::create_dir(stage.join(html::PAGES))?;
    for (name, page) in pages {
        ensure!(!folder.join(&name).is_dir(), "{name} is a folder, and is in the way");
        fs::write(stage.join(&name), page).context(name)?;
    }
    let old = folder.join(html::PAGES);
    let Ok(found) = old.symlink_metadata() else { return Ok(()) };
    ensure!(found.is_dir(), "{} is not a plain folder, and is in the way", html::PAGES);
    let mut folders: Vec<(PathBuf, fs::Permissions)> = Vec::new();
    for found in WalkDir::new(old) {
        let found = found?;
        let (path, kind) = (found.path(), found.file_type());
        let new = stage.join(path.strip_prefix(folder)?);
        if kind.is_dir() {
            fs::create_dir_all(&new)?;
            folders.push((new, path.metadata()?.permissions()));
        } else if !(new.exists() || kind.is_file() && found.depth() == 1 && is_own_page(path)?) {
            let kept = fs::hard_link(path, &new).or_else(|_| fs::copy(path, &new).map(drop));
            kept.with_context(|| format!("cannot keep {}", path.display()))?;
        }
    }
    Ok(folders.into_iter().try_for_each(|(folder, mode)| fs::set_permissions(folder, mode))?)
}

fn is_own_page(path: &Path) -> io::Result<bool> {
    let id = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".html"));
    id.map_or(Ok(false), |id| Ok(html::is_page_of(id, &String::from_utf8_lossy(&fs::read(path)?))))
}

fn swap_all(folder: &Path, stage: &Path) -> Result<()> {
    let swap = |name: &str| swap(&stage.join(name), &folder.join(name));
    swap(html::PAGES)?;
    Ok(swap(html::FRONT).inspect_err(|_| drop(swap(html::PAGES)))?)
}

/// Has two names change places, of which one may be missing.
fn swap(a: &Path, b: &Path) -> io::Result<()> {
    match (a.symlink_metadata(), b.symlink_metadata()) {
        (_, Err(_)) => fs::rename(a, b),
        (Err(_), _) => fs::rename(b, a),
        _ => match renameat_with(CWD, a, CWD, b, RenameFlags::EXCHANGE) {
            // NFS, and Windows drives under WSL, cannot do it in one step.
            Err(Errno::INVAL) => {
                let aside = a.with_added_extension("old");
                fs::rename(b, &aside)?;
                fs::rename(a, b).inspect_err(|_| drop(fs::rename(&aside, b)))?;
                fs::rename(aside, a)
            }
            done => Ok(done?),
        },
    }
}
