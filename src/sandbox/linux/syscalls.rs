//! Which system calls a job may make, as a seccomp filter.
//!
//! A call is allowed, put to the warden (see `notify`), or fails with an ordinary error. Whatever
//! is not listed fails with `ENOSYS`, which is what makes a C library fall back to an older call.

use std::collections::BTreeMap;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};
use std::sync::OnceLock;

use anyhow::{Result, anyhow};
use libc::*;
use seccompiler::SeccompCmpOp::{Eq, Ge, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Descriptors.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_lseek, SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_fcntl, SYS_ppoll,
    SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2, SYS_signalfd4,
    SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime,
    // Files, within what Landlock grants.
    SYS_openat, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_getdents64,
    SYS_faccessat, SYS_faccessat2, SYS_chdir, SYS_fchdir, SYS_umask,
    SYS_ftruncate, SYS_fsync, SYS_fdatasync,
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_membarrier,
    // Threads and processes.
    SYS_futex, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_sched_yield,
    SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_max,
    SYS_sched_get_priority_min, SYS_getpriority, SYS_getcpu, SYS_execve, SYS_wait4, SYS_waitid,
    SYS_exit, SYS_exit_group,
    // Signals and time.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall, SYS_clock_gettime, SYS_clock_getres,
    SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_times, SYS_getitimer, SYS_setitimer,
    SYS_timer_settime, SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete,
    // Facts about itself. With no capability, it can set only the ids that it has.
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid,
    SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_setuid, SYS_setgid,
    SYS_setresuid, SYS_setresgid, SYS_capget, SYS_getrusage, SYS_uname, SYS_sysinfo, SYS_getrandom,
    // Connected socket pairs, the only sockets that it can make.
    SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown, SYS_getsockname,
    SYS_getpeername, SYS_getsockopt, SYS_setsockopt,
];

/// Refused with `EPERM`, so that the entry's author sees a refusal and not a missing feature.
#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    SYS_socket, SYS_socketpair, SYS_connect, SYS_bind, SYS_listen, SYS_fchmod, SYS_fchmodat,
    SYS_fchown, SYS_fchownat, SYS_utimensat, SYS_truncate, SYS_linkat, SYS_symlinkat, SYS_mknodat,
    SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_ptrace, SYS_process_vm_readv,
    SYS_process_vm_writev, SYS_setsid, SYS_setpgid, SYS_setpriority, SYS_sched_setaffinity,
    SYS_prlimit64, SYS_shmget, SYS_mount, SYS_unshare, SYS_flock,
];

/// Calls that start a thread or a process. `clone3` keeps its flags out of a filter's sight.
pub const SPAWNING: &[c_long] = &[
    SYS_clone,
    #[cfg(target_arch = "x86_64")]
    SYS_fork,
    #[cfg(target_arch = "x86_64")]
    SYS_vfork,
];

/// Calls whose first argument is a process or thread to signal.
pub const SIGNALLING: &[c_long] =
    &[SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo];

/// Calls that give a path or a link's text, which Landlock does not guard. See `links`.
pub const REVEALING: &[c_long] = &[
    SYS_getcwd,
    SYS_readlinkat,
    #[cfg(target_arch = "x86_64")]
    SYS_readlink,
];

/// Calls that add a name to the scratch folder or take one away, besides `open`.
const NAMING: &[c_long] = &[SYS_mkdirat, SYS_unlinkat, SYS_renameat2];

/// The older calls that only some architectures have, in the same groups.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
mod older {
    use libc::*;
    pub const ALLOWED: &[c_long] = &[
        SYS_open, SYS_stat, SYS_lstat, SYS_access, SYS_getdents, SYS_dup2, SYS_pipe,
        SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_arch_prctl, SYS_getpgrp,
        SYS_getrlimit, SYS_alarm, SYS_pause, SYS_time,
    ];
    pub const REFUSED: &[c_long] =
        &[SYS_chmod, SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_link, SYS_symlink, SYS_mknod];
    pub const NAMING: &[c_long] =
        &[SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat, SYS_creat];
    /// Each with the position of its flags or mode.
    pub const OPENING: &[(c_long, u8)] = &[(SYS_open, 1)];
    pub const MAKING_FOLDERS: &[(c_long, u8)] = &[(SYS_mkdir, 1)];
}

#[cfg(not(target_arch = "x86_64"))]
mod older {
    use libc::c_long;
    pub const ALLOWED: &[c_long] = &[];
    pub const REFUSED: &[c_long] = &[];
    /// `renameat`, where the generic table has it.
    pub const NAMING: &[c_long] = &[38];
    pub const OPENING: &[(c_long, u8)] = &[];
    pub const MAKING_FOLDERS: &[(c_long, u8)] = &[];
}

const NEW_NAMESPACES: [c_int; 7] = [
    CLONE_NEWNS,
    CLONE_NEWUSER,
    CLONE_NEWPID,
    CLONE_NEWNET,
    CLONE_NEWIPC,
    CLONE_NEWUTS,
    CLONE_NEWCGROUP,
];

/// `F_SETOWN_EX` and `F_SET_RW_HINT`, which not every C library names.
const UNNAMED_FCNTLS: [c_int; 2] = [15, 1036];

/// A mapping of this many bytes is put to the warden, since the kernel may refuse it.
const HUGE: c_int = 1 << 30;

/// The spare argument by which the start of a confined job is not put to the warden, who is waiting for it.
/// A job gains nothing by passing it too: Landlock decides what starts, and the warden only takes note.
pub const FIRST_START: c_int = 0x6a75_6467;

/// A test of an argument, by its position. Only a test of size looks past the low 32 bits.
type Test = (u8, SeccompCmpOp, c_int);

/// Calls that share one action. A call matches if all the tests of any of its entries hold.
#[derive(Default)]
struct Layer(Vec<(c_long, Vec<Test>)>);

impl Layer {
    fn of(lists: &[&[c_long]]) -> Self {
        Layer(lists.concat().into_iter().map(|call| (call, vec![])).collect())
    }

    fn add(&mut self, call: c_long, tests: impl IntoIterator<Item = Test>) {
        self.0.push((call, tests.into_iter().collect()));
    }

    /// Code that returns `action` for a match and otherwise falls through to what follows it.
    /// `seccompiler` has neither that nor user notification, so its returns are rewritten.
    fn compile(self, action: u32) -> Result<BpfProgram> {
        let (always, tested): (Vec<_>, Vec<_>) = self.0.into_iter().partition(|it| it.1.is_empty());
        let mut calls: BTreeMap<i64, Vec<SeccompRule>> = BTreeMap::new();
        for (call, tests) in tested {
            let conditions = tests.into_iter().map(|(position, op, value)| {
                let width =
                    if op == Ge { SeccompCmpArgLen::Qword } else { SeccompCmpArgLen::Dword };
                SeccompCondition::new(position, width, op, (value as u32).into())
            });
            let rule = SeccompRule::new(conditions.collect::<Result<_, _>>()?)?;
            calls.entry(call).or_default().push(rule);
        }
        let arch = std::env::consts::ARCH.try_into()?;
        let filter = SeccompFilter::new(calls, SeccompAction::Log, SeccompAction::Allow, arch)?;
        let mut program = BpfProgram::try_from(filter)?;
        for (remaining, step) in program.iter_mut().rev().enumerate() {
            if u32::from(step.code) == BPF_RET | BPF_K {
                (step.code, step.k) = match step.k {
                    SECCOMP_RET_ALLOW => (step.code, action),
                    SECCOMP_RET_LOG => ((BPF_JMP | BPF_JA) as u16, remaining as u32),
                    _foreign_architecture => (step.code, error(ENOSYS)),
                };
            }
        }
        // The kernel works through the whole filter for each call's number whenever a job starts.
        // So a call with no test gets one step, where `seccompiler` would give it five.
        program.push(step(BPF_LD | BPF_W | BPF_ABS, 0, 0));
        for (index, (call, _)) in always.iter().enumerate() {
            let to_return = u8::try_from(always.len() - index)?;
            program.push(step(BPF_JMP | BPF_JEQ | BPF_K, to_return, *call as u32));
        }
        program.extend([step(BPF_JMP | BPF_JA, 0, 1), step(BPF_RET | BPF_K, 0, action)]);
        Ok(program)
    }
}

fn step(code: u32, if_true: u8, operand: u32) -> seccompiler::sock_filter {
    seccompiler::sock_filter { code: code as u16, jt: if_true, jf: 0, k: operand }
}

fn error(number: c_int) -> u32 {
    SECCOMP_RET_ERRNO | number as u32
}

fn has(position: u8, bits: c_int) -> Test {
    (position, MaskedEq((bits as u32).into()), bits)
}

fn build(guards_links: bool, is_confined: bool) -> Result<BpfProgram> {
    let mut forbidden = Layer::default();
    let mut asked = Layer::of(&[SPAWNING, SIGNALLING, NAMING, older::NAMING]);
    let mut allowed = Layer::of(&[ALLOWED, older::ALLOWED]);
    let revealing = if guards_links { &mut asked } else { &mut allowed };
    REVEALING.iter().for_each(|&call| revealing.add(call, []));

    for &(call, flags) in older::OPENING.iter().chain(&[(SYS_openat, 2)]) {
        // Before Linux 6.2, Landlock lets an open that is not for writing truncate a file.
        for mode in [O_RDONLY, 3] {
            forbidden.add(call, [(flags, MaskedEq((O_TRUNC | 3) as u64), O_TRUNC | mode)]);
        }
        forbidden.add(call, [has(flags, O_TMPFILE)]);
        for flag in [O_CREAT, O_WRONLY, O_RDWR] {
            asked.add(call, [has(flags, flag)]);
        }
    }
    // The warden must be able to look into every folder, and to empty it.
    for bit in [0o400, 0o200, 0o100] {
        for &(call, mode) in older::MAKING_FOLDERS.iter().chain(&[(SYS_mkdirat, 2)]) {
            forbidden.add(call, [(mode, MaskedEq(bit as u64), 0)]);
        }
        forbidden.add(SYS_umask, [has(0, bit)]);
    }
    for flag in NEW_NAMESPACES.into_iter().chain([CLONE_PARENT]) {
        forbidden.add(SYS_clone, [has(0, flag)]);
    }
    // These aim signals at other processes, or hold up their use of a file.
    for command in [F_SETOWN, F_SETLEASE, F_NOTIFY, F_SETPIPE_SZ].into_iter().chain(UNNAMED_FCNTLS)
    {
        forbidden.add(SYS_fcntl, [(1, Eq, command)]);
    }
    asked.add(SYS_mmap, [has(3, MAP_SHARED | MAP_ANONYMOUS)]);
    let is_backed = (3, MaskedEq(MAP_NORESERVE as u64), 0);
    asked.add(SYS_mmap, [(1, Ge, HUGE), has(2, PROT_WRITE), is_backed]);
    asked.add(SYS_mremap, [(2, Ge, HUGE)]);
    // By these, a job can have the kernel send it a signal.
    asked.add(SYS_timer_create, []);
    for resource in [RLIMIT_CPU, RLIMIT_RTTIME] {
        asked.add(SYS_prlimit64, [(0, Eq, 0), (1, Eq, resource as c_int), (2, Ge, 1)]);
    }
    asked.add(SYS_rt_sigaction, [(0, Eq, SIGCHLD), (1, Ge, 1)]);
    if is_confined {
        asked.add(SYS_execve, [(3, Ne, FIRST_START)]);
        asked.add(SYS_mmap, [has(2, PROT_EXEC), (3, MaskedEq(MAP_ANONYMOUS as u64), 0)]);
    }

    // A datagram socket could send to any address, even as one of a pair.
    for kind in [SOCK_STREAM, SOCK_SEQPACKET] {
        allowed.add(SYS_socketpair, [(0, Eq, AF_UNIX), (1, MaskedEq(0xf), kind)]);
    }
    for request in [FIONREAD, FIONBIO, FIOCLEX, FIONCLEX] {
        allowed.add(SYS_ioctl, [(1, Eq, request as c_int)]);
    }
    for option in [PR_SET_NAME, PR_GET_NAME] {
        allowed.add(SYS_prctl, [(0, Eq, option)]);
    }
    allowed.add(SYS_prlimit64, [(0, Eq, 0)]);
    allowed.add(SYS_fallocate, [(1, Eq, 0)]);

    // .NET does not start unless it can set its own processors. The call succeeds, and does nothing.
    let mut ignored = Layer::default();
    ignored.add(SYS_sched_setaffinity, [(0, Eq, 0)]);

    let layers = [
        forbidden.compile(error(EPERM))?,
        asked.compile(SECCOMP_RET_USER_NOTIF)?,
        allowed.compile(SECCOMP_RET_ALLOW)?,
        ignored.compile(error(0))?,
        Layer::of(&[&[SYS_ioctl]]).compile(error(ENOTTY))?,
        Layer::of(&[REFUSED, older::REFUSED]).compile(error(EPERM))?,
        vec![step(BPF_RET | BPF_K, 0, error(ENOSYS))],
    ];
    Ok(layers.concat())
}

pub fn filter(guards_links: bool, is_confined: bool) -> Result<&'static BpfProgram> {
    static FILTERS: [OnceLock<Result<BpfProgram>>; 4] = [const { OnceLock::new() }; 4];
    let filter = FILTERS[usize::from(guards_links) * 2 + usize::from(is_confined)]
        .get_or_init(|| build(guards_links, is_confined));
    filter.as_ref().map_err(|e| anyhow!("cannot build the seccomp filter: {e}"))
}

pub fn available() -> Result<(), String> {
    let action = SECCOMP_RET_USER_NOTIF;
    // SAFETY: the kernel only reads the action, which outlives the call.
    match unsafe { syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &raw const action) } {
        0 => Ok(()),
        _ => Err("seccomp's user notification is not available".to_owned()),
    }
}

/// Puts the calling process under `filter`, and gives the descriptor on which to answer it.
pub fn install(filter: &BpfProgram) -> io::Result<OwnedFd> {
    let program =
        sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut().cast() };
    // The first keeps a signal from interrupting a call that is being answered; it needs Linux 5.19.
    for extra in [SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, 0] {
        let flags = SECCOMP_FILTER_FLAG_NEW_LISTENER | extra;
        // SAFETY: `program` points at `filter`, whose items have the kernel's layout.
        let listener =
            unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &raw const program) };
        if listener >= 0 {
            // SAFETY: the kernel has just made this descriptor.
            return Ok(unsafe { OwnedFd::from_raw_fd(listener as c_int) });
        }
    }
    Err(io::Error::last_os_error())
}
