//! A job's private folder, and the measure of what it has put there.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::time::{Duration, Instant, UNIX_EPOCH};

use anyhow::{Context, Result};
use bytesize::ByteSize;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::{Job, system};

pub const MAX_SCRATCH_BYTES: u64 = 64 << 20;
pub const MAX_SCRATCH_FILES: usize = 500;

/// How often a folder with more than the usual room is measured.
const GLANCE: Duration = Duration::from_millis(250);

/// What a job may write to its scratch folder.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Room {
    pub bytes: u64,
    pub files: usize,
}

impl Default for Room {
    fn default() -> Self {
        Room { bytes: MAX_SCRATCH_BYTES, files: MAX_SCRATCH_FILES }
    }
}

impl Room {
    /// What a job has done that went past it.
    pub fn in_words(self) -> String {
        let (bytes, files) = (ByteSize(self.bytes), self.files);
        let deleted = if self == Room::default() { ", counting deleted ones" } else { "" };
        format!("it wrote more than {bytes} or {files} files to its scratch folder{deleted}")
    }
}

/// The time, since the epoch, of the files that a job is given.
const GIVEN_AT: Duration = Duration::from_secs(1 << 30);

pub struct Scratch {
    folder: TempDir,
    /// Every file seen so far, by inode. Holding them open keeps a deleted one in the count, since
    /// the job may be holding it too.
    seen: HashMap<u64, File>,
    /// The bytes and files that the job was given, which are not held against it.
    given: (u64, usize),
    room: Room,
    measured: Instant,
}

impl Scratch {
    pub fn new(Job { files, room, programs, .. }: &Job) -> Result<Self> {
        let private = fs::Permissions::from_mode(0o700);
        let folder = (tempfile::Builder::new().prefix("judge-").permissions(private))
            .tempdir()
            .context("cannot write in the temporary folder; check TMPDIR")?;
        for file in files {
            let path = folder.path().join(&file.name);
            // What it may start must stay what it is.
            let is_program = programs.as_ref().is_some_and(|all| all.contains(&file.name));
            let mode = if is_program { 0o500 } else { 0o700 };
            let write = || -> io::Result<()> {
                match file.name.ends_with('/') {
                    true => fs::create_dir(&path),
                    false => {
                        let mut new =
                            File::options().write(true).create_new(true).mode(mode).open(&path)?;
                        new.write_all(&file.content)
                    }
                }
            };
            write().with_context(|| {
                format!("cannot write {} in the temporary folder; check TMPDIR", file.name)
            })?;
        }
        let bytes = files.iter().map(|file| file.content.len() as u64).sum();
        // Any later change to a file, or to what a folder holds, moves its time from here.
        for name in files.iter().map(|file| file.name.as_str()).chain(["."]) {
            File::open(folder.path().join(name))?.set_modified(UNIX_EPOCH + GIVEN_AT)?;
        }
        let (given, measured) = ((bytes, files.len()), Instant::now());
        Ok(Scratch { folder, seen: HashMap::new(), given, room: *room, measured })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Whether the job has stayed within its bounds. What cannot be measured has not.
    pub fn within_bounds(&mut self) -> bool {
        if self.room != Room::default() {
            return self.measured.elapsed() < GLANCE || self.has_room();
        }
        let gone = |error: &io::Error| error.kind() == io::ErrorKind::NotFound;
        for entry in WalkDir::new(self.folder.path()).min_depth(1) {
            let hold = || -> io::Result<(u64, File)> {
                let file =
                    File::options().read(true).custom_flags(system::TO_HOLD).open(entry?.path())?;
                Ok((file.metadata()?.ino(), file))
            };
            match hold() {
                Ok((inode, file)) => drop(self.seen.insert(inode, file)),
                Err(error) if gone(&error) => {}
                Err(_) => return false,
            }
            if self.seen.len() > MAX_SCRATCH_FILES + self.given.1 {
                return false;
            }
        }
        let sizes = self.seen.values().filter_map(|file| Some(file.metadata().ok()?.len()));
        sizes.fold(0, u64::saturating_add) <= MAX_SCRATCH_BYTES + self.given.0
    }

    /// A rough measure for a compiler, which may make thousands of files.
    fn has_room(&mut self) -> bool {
        let all = WalkDir::new(self.folder.path()).into_iter().flatten();
        let sizes = all.map(|it| it.metadata().map_or(0, |found| found.len()));
        let (bytes, files) =
            sizes.fold((0u64, 0), |(sum, n), size| (sum.saturating_add(size), n + 1));
        self.measured = Instant::now();
        bytes <= self.room.bytes + self.given.0
            && files <= self.room.files.saturating_add(self.given.1)
    }

    /// Whether nothing had been written, made or deleted at the last look.
    pub fn is_untouched(&self) -> bool {
        let all = self.seen.values().map(File::metadata).chain([self.path().metadata()]);
        all.map(|found| found?.modified())
            .all(|time| time.is_ok_and(|time| time == UNIX_EPOCH + GIVEN_AT))
    }

    /// Says so if the disk could not have held all that a job may write.
    pub fn shortage(&self) -> Option<String> {
        let disk = rustix::fs::statvfs(self.path()).ok()?;
        let held = self.seen.values().filter_map(|file| Some(file.metadata().ok()?.blocks() * 512));
        let room = disk.f_bavail.saturating_mul(disk.f_frsize).saturating_add(held.sum());
        let files = disk.f_favail.saturating_add(self.seen.len() as u64);
        // A file system that sets no bound says that it has none of a thing.
        let is_short = disk.f_blocks > 0 && room < MAX_SCRATCH_BYTES
            || disk.f_files > 0 && files < MAX_SCRATCH_FILES as u64;
        is_short.then(|| {
            format!(
                "the temporary folder has no room for the {} and {MAX_SCRATCH_FILES} files that a run may write; free some, or set TMPDIR",
                ByteSize(MAX_SCRATCH_BYTES)
            )
        })
    }

    /// The size at which one file alone breaks the bound.
    pub fn file_limit(&self) -> u64 {
        self.room.bytes + self.given.0 + 1
    }
}
