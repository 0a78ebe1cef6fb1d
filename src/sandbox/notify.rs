//! Answers the system calls that the filter puts to the warden.
//!
//! Decisions rest on register arguments alone, which a job cannot change while it waits.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};

use rustix::process::Pid;

use super::syscalls::{SIGNALLING, SPAWNING};

/// `SECCOMP_IOCTL_NOTIF_SET_FLAGS` and its `SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP`.
const SET_FLAGS: (libc::Ioctl, u64) = (0x4008_2104, 1);

const SHARED: u64 = (libc::MAP_SHARED | libc::MAP_ANONYMOUS) as u64;

/// What a job is about to do.
pub enum Intent {
    Spawn {
        thread: bool,
    },
    /// As `kill` reads it: a process, or with 0 and below a group.
    Signal {
        target: i32,
    },
    /// Map memory that can outlast its place in any process's resident set.
    Share {
        bytes: u64,
    },
    /// Ask for a great deal of private memory at once.
    Allocate {
        bytes: u64,
    },
    /// Create, rename or delete something in the scratch folder.
    Name,
}

pub struct Listener(OwnedFd);

impl Listener {
    pub fn new(descriptor: OwnedFd) -> Self {
        // SAFETY: the request takes its flags by value. It only speeds the hand-over, from Linux 6.6.
        unsafe { libc::ioctl(descriptor.as_raw_fd(), SET_FLAGS.0, SET_FLAGS.1) };
        Listener(descriptor)
    }

    /// Takes one waiting call, and lets it go on or fail with the error that `decide` gives.
    pub fn answer(&self, decide: impl FnOnce(Intent) -> Result<(), i32>) {
        // SAFETY: all zeros is a valid notification, and the kernel demands one.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: the request fills in exactly this structure.
        if unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call) }
            < 0
        {
            return; // The caller has died or been interrupted.
        }
        let (number, arguments) = (libc::c_long::from(call.data.nr), call.data.args);
        let intent = if SPAWNING.contains(&number) {
            let thread = number == libc::SYS_clone && arguments[0] & libc::CLONE_THREAD as u64 != 0;
            Intent::Spawn { thread }
        } else if SIGNALLING.contains(&number) {
            Intent::Signal { target: arguments[0] as i32 }
        } else if number == libc::SYS_mmap && arguments[3] & SHARED == SHARED {
            Intent::Share { bytes: arguments[1] }
        } else if number == libc::SYS_mmap {
            Intent::Allocate { bytes: arguments[1] }
        } else if number == libc::SYS_mremap {
            Intent::Allocate { bytes: arguments[2] }
        } else {
            Intent::Name
        };
        let (error, flags) = match decide(intent) {
            Ok(()) => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Err(number) => (-number, 0),
        };
        let mut response = libc::seccomp_notif_resp { id: call.id, val: 0, error, flags };
        // SAFETY: the request reads exactly this structure. It fails only if the caller is gone.
        unsafe {
            libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &raw mut response)
        };
    }
}

impl AsFd for Listener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// A job cannot leave its process group, so its own processes are exactly that group's.
pub fn may_signal(target: i32, group: Pid) -> Result<(), i32> {
    let target_group = match target {
        0 => return Ok(()),
        ..0 => target.saturating_neg(),
        // SAFETY: the call takes and returns plain numbers.
        _ => unsafe { libc::getpgid(target) },
    };
    match target_group {
        -1 => Err(libc::ESRCH),
        own if own == group.as_raw_pid() => Ok(()),
        _ => Err(libc::EPERM),
    }
}
