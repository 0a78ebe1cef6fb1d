//! Holds the cache to its size, by dropping what has gone unused for longest.
//!
//! Listing a large cache on every run would be slow. So each judge adds a byte to a tally file for
//! each block that it writes, which takes no lock, and the cache is listed only when that is full.

use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use itertools::Itertools;

const BLOCK: u64 = 4 << 10;

/// How finely the time of last use is kept.
const GRAIN: Duration = Duration::from_secs(60);

pub struct Quota {
    folder: PathBuf,
    tally: File,
    /// The limit, in blocks.
    blocks: u64,
    pruning: Mutex<()>,
}

impl Quota {
    /// `limit` is in bytes.
    pub fn new(folder: &Path, limit: u64) -> io::Result<Self> {
        // A link or a FIFO may have come with the workspace.
        let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK;
        let path = folder.with_extension("tally");
        let tally = File::options().append(true).create(true).custom_flags(flags).open(path)?;
        let room = Quota {
            folder: folder.to_owned(),
            tally,
            blocks: limit / BLOCK,
            pruning: Mutex::default(),
        };
        // What is there may have been written with no tally, or under a higher limit.
        if !(1..=room.blocks).contains(&room.tally.metadata()?.len()) {
            room.prune()?;
        }
        Ok(room)
    }

    /// The most bytes of one file.
    pub fn largest(&self) -> u64 {
        self.blocks / 4 * BLOCK
    }

    /// Counts a file that has just been written.
    pub fn add(&self, bytes: u64) -> io::Result<()> {
        (&self.tally).write_all(&vec![0; bytes.div_ceil(BLOCK) as usize])?;
        if self.tally.metadata()?.len() > self.blocks { self.prune() } else { Ok(()) }
    }

    /// Keeps the newest files that fit in three quarters of the limit.
    fn prune(&self) -> io::Result<()> {
        let Ok(_alone) = self.pruning.try_lock() else { return Ok(()) };
        // What others add from here on is counted at least once.
        self.tally.set_len(0)?;
        let files = self.folder.read_dir()?.flatten().filter_map(|file| {
            let found = file.metadata().ok()?;
            Some((found.modified().ok()?, found.len().div_ceil(BLOCK), file.path()))
        });
        let mut kept = 0;
        for (_, blocks, path) in files.sorted().rev() {
            if kept + blocks <= self.blocks / 4 * 3 {
                kept += blocks;
            } else {
                // Another judge may have been first.
                let _ = fs::remove_file(path);
            }
        }
        (&self.tally).write_all(&vec![0; kept as usize])
    }
}

/// Marks the file at `path`, which was `found` so, as used just now.
pub fn touch(path: &Path, found: &Metadata) {
    if found.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > GRAIN)) {
        // If this fails, the file is only dropped sooner.
        let _ = File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
    }
}
