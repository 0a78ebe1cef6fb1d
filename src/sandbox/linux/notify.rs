//! Answers the system calls that the filter puts to the warden.
//!
//! Decisions to let a call go on rest on register arguments alone, which a job cannot change while it waits.
//! The exception is the file behind a descriptor; see `confine`.

use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;

use rustix::process::Pid;

use super::links::Caller;
use super::syscalls::{REVEALING, SIGNALLING, SPAWNING};

/// `SECCOMP_IOCTL_NOTIF_SET_FLAGS` and its `SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP`.
const SET_FLAGS: (libc::Ioctl, u64) = (0x4008_2104, 1);

const SHARED: u64 = (libc::MAP_SHARED | libc::MAP_ANONYMOUS) as u64;

/// What a job is about to do.
pub enum Intent {
    Spawn {
        thread: bool,
        /// What its parent is sent when it ends.
        signal: i32,
    },
    /// As `kill` reads it: a process, or with 0 and below a group.
    Signal { target: i32, signal: i32 },
    /// Have the kernel send it a signal later, by a limit or a timer. Nothing if it may be any.
    Arrange(Option<i32>),
    /// Map memory that can outlast its place in any process's resident set.
    Share { bytes: u64 },
    /// Ask for a great deal of private memory at once.
    Allocate { bytes: u64 },
    /// Start the program in this real file, if there is such a file.
    Start(Option<PathBuf>),
    /// Map an open file as code.
    Load { thread: u32, descriptor: i32 },
    /// Create, rename or delete something, or open it for writing.
    Write,
}

pub struct Listener {
    descriptor: OwnedFd,
    /// The private folders that are not covered.
    uncovered: Vec<PathBuf>,
}

impl Listener {
    pub fn new(descriptor: OwnedFd, uncovered: Vec<PathBuf>) -> Self {
        // SAFETY: the request takes its flags by value. It only speeds the hand-over, from Linux 6.6.
        unsafe { libc::ioctl(descriptor.as_raw_fd(), SET_FLAGS.0, SET_FLAGS.1) };
        Listener { descriptor, uncovered }
    }

    /// Takes one waiting call, and lets it go on or fail with the error that `decide` gives.
    pub fn answer(&self, decide: impl FnOnce(Intent) -> Result<(), i32>) {
        // SAFETY: all zeros is a valid notification, and the kernel demands one.
        let mut call: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        // SAFETY: the request fills in exactly this structure.
        if unsafe {
            libc::ioctl(self.descriptor.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call)
        } < 0
        {
            return; // The caller has died or been interrupted.
        }
        let (number, arguments) = (libc::c_long::from(call.data.nr), call.data.args);
        if REVEALING.contains(&number) {
            return self.respond(call.id, self.reveal(&call).map(Some));
        }
        if number == libc::SYS_rt_sigaction {
            // A call that waits here fails if a signal comes, unless its handler has SA_RESTART.
            // Debian's `sh` could then not start the rest of a pipeline once a part had ended.
            let flags = arguments[1].wrapping_add(size_of::<libc::sighandler_t>() as u64);
            let _ = self.caller(&call).map(|it| it.set_bits(flags, libc::SA_RESTART));
            return self.respond(call.id, Ok(None));
        }
        let intent = if SPAWNING.contains(&number) {
            let thread = number == libc::SYS_clone && arguments[0] & libc::CLONE_THREAD as u64 != 0;
            let signal = if number == libc::SYS_clone { arguments[0] as u8 } else { 0 };
            Intent::Spawn { thread, signal: signal.into() }
        } else if SIGNALLING.contains(&number) {
            let names_thread = [libc::SYS_tgkill, libc::SYS_rt_tgsigqueueinfo].contains(&number);
            Intent::Signal {
                target: arguments[0] as i32,
                signal: arguments[1 + usize::from(names_thread)] as i32,
            }
        } else if number == libc::SYS_prlimit64 {
            Intent::Arrange(Some(libc::SIGKILL))
        } else if number == libc::SYS_timer_create {
            let address =
                arguments[1].wrapping_add(std::mem::offset_of!(libc::sigevent, sigev_signo) as u64);
            Intent::Arrange(Caller::new(call.pid, &[]).and_then(|it| it.number(address)).ok())
        } else if number == libc::SYS_execve {
            let path =
                Caller::new(call.pid, &[]).and_then(|it| it.path(libc::AT_FDCWD, arguments[0]));
            Intent::Start(path.and_then(std::fs::canonicalize).ok())
        } else if number == libc::SYS_mmap && is_code(arguments) {
            Intent::Load { thread: call.pid, descriptor: arguments[4] as i32 }
        } else if number == libc::SYS_mmap && arguments[3] & SHARED == SHARED {
            Intent::Share { bytes: arguments[1] }
        } else if number == libc::SYS_mmap {
            Intent::Allocate { bytes: arguments[1] }
        } else if number == libc::SYS_mremap {
            Intent::Allocate { bytes: arguments[2] }
        } else {
            Intent::Write
        };
        self.respond(call.id, decide(intent).map(|()| None));
    }

    fn caller(&self, call: &libc::seccomp_notif) -> Result<Caller<'_>, i32> {
        let caller = Caller::new(call.pid, &self.uncovered).map_err(|_| libc::EINVAL)?;
        let (listener, request) = (self.descriptor.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_ID_VALID);
        // SAFETY: the request reads the id. If that is still valid, the memory is the caller's.
        if unsafe { libc::ioctl(listener, request, &raw const call.id) } < 0 {
            return Err(libc::EINVAL);
        }
        Ok(caller)
    }

    fn reveal(&self, call: &libc::seccomp_notif) -> Result<usize, i32> {
        let result = self.caller(call)?.call(call.data.nr.into(), call.data.args);
        result.map_err(|error| error.raw_os_error().unwrap_or(libc::EFAULT))
    }

    /// Ends a call with a value or an error, or with neither lets it go on.
    fn respond(&self, id: u64, result: Result<Option<usize>, i32>) {
        let (val, error, flags) = match result {
            Ok(None) => (0, 0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Ok(Some(value)) => (value as i64, 0, 0),
            Err(number) => (0, -number, 0),
        };
        let mut response = libc::seccomp_notif_resp { id, val, error, flags };
        let (listener, request) = (self.descriptor.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND);
        // SAFETY: the request reads exactly this structure. Any other failure means that the caller is gone.
        while unsafe { libc::ioctl(listener, request, &raw mut response) } < 0
            && std::io::Error::last_os_error().kind() == std::io::ErrorKind::Interrupted
        {}
    }
}

fn is_code([_, _, protection, flags, ..]: [u64; 6]) -> bool {
    protection & libc::PROT_EXEC as u64 != 0 && flags & libc::MAP_ANONYMOUS as u64 == 0
}

impl AsFd for Listener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.descriptor.as_fd()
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
