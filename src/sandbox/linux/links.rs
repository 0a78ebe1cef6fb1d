//! Reads links and the working folder on a job's behalf, where private folders cannot be covered.
//!
//! The warden makes the call itself and writes the result into the job's memory. Had it only looked
//! at the path and let the call go on, another thread could have changed the path meanwhile.

use std::ffi::{CStr, OsStr};
use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

/// One thread of a job, waiting in a call.
pub struct Caller<'a> {
    /// Its folder under `/proc`.
    own: PathBuf,
    memory: File,
    private: &'a [PathBuf],
}

impl<'a> Caller<'a> {
    pub fn new(thread: u32, private: &'a [PathBuf]) -> io::Result<Self> {
        let own = PathBuf::from(format!("/proc/{thread}"));
        let memory = File::options().read(true).write(true).open(own.join("mem"))?;
        Ok(Caller { own, memory, private })
    }

    /// Makes one of the calls in `syscalls::REVEALING`, and gives its result.
    pub fn call(&self, number: libc::c_long, [a, b, c, d, ..]: [u64; 6]) -> io::Result<usize> {
        let (text, buffer) = match number {
            libc::SYS_getcwd => {
                let text = [self.read(&self.own.join("cwd"))?, vec![0]].concat();
                if text.len() as u64 > b {
                    return Err(io::Error::from_raw_os_error(libc::ERANGE));
                }
                (text, a)
            }
            libc::SYS_readlinkat => (self.link(a as i32, b, d)?, c),
            _ => (self.link(libc::AT_FDCWD, a, c)?, b),
        };
        self.memory.write_all_at(&text, buffer).map(|()| text.len())
    }

    /// The path at `address`, which starts at the descriptor `folder`.
    pub fn path(&self, folder: i32, address: u64) -> io::Result<PathBuf> {
        let mut bytes = [0; libc::PATH_MAX as usize];
        let length = self.memory.read_at(&mut bytes, address)?;
        let given = CStr::from_bytes_until_nul(&bytes[..length]).map_err(|_| not_a_link())?;
        let start =
            if folder == libc::AT_FDCWD { "cwd".to_owned() } else { format!("fd/{folder}") };
        Ok(self.own.join(start).join(OsStr::from_bytes(given.to_bytes())))
    }

    /// The `int` at this address.
    pub fn number(&self, address: u64) -> io::Result<i32> {
        let mut bytes = [0; 4];
        self.memory.read_exact_at(&mut bytes, address).map(|()| i32::from_ne_bytes(bytes))
    }

    /// Sets these bits in the `int` at this address.
    pub fn set_bits(&self, address: u64, bits: i32) -> io::Result<()> {
        self.memory.write_all_at(&(self.number(address)? | bits).to_ne_bytes(), address)
    }

    /// At most `room` bytes of the link with that path.
    fn link(&self, folder: i32, address: u64, room: u64) -> io::Result<Vec<u8>> {
        let path = self.path(folder, address)?;
        let mut text = match path.strip_prefix("/proc/self") {
            Ok(rest) if rest == "" => self.own.file_name().unwrap_or_default().as_bytes().to_vec(),
            Ok(rest) => self.read(&self.own.join(rest))?,
            Err(_) => self.read(&path)?,
        };
        text.truncate(room as u32 as usize);
        Ok(text)
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let (folder, name) = path.parent().zip(path.file_name()).ok_or_else(not_a_link)?;
        let place = folder.canonicalize()?.join(name);
        let is_private = |path: &Path| self.private.iter().any(|folder| path.starts_with(folder));
        if is_private(&place) || place.starts_with("/proc") && !place.starts_with(&self.own) {
            return Err(not_a_link());
        }
        let target = Some(fs::read_link(place)?).filter(|target| !is_private(target));
        Ok(target.ok_or_else(not_a_link)?.into_os_string().into_vec())
    }
}

/// The refusal that `realpath` takes in its stride.
fn not_a_link() -> io::Error {
    io::Error::from_raw_os_error(libc::EINVAL)
}
