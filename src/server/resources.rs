//! Sets the process up to serve many for long.

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// Each connection takes a file. An entry's own limit is set apart from this one.
pub fn allow_many_files() {
    let maximum = getrlimit(Resource::Nofile).maximum;
    let _ =
        setrlimit(Resource::Nofile, Rlimit { current: maximum.map(|it| it.min(1 << 16)), maximum });
}

/// By default, glibc keeps for each thread the most that it has ever held. Any thread may make a view
/// or hash a password, so that would add up to several times what is in use.
#[allow(unsafe_code)]
pub fn share_memory() {
    #[cfg(target_env = "gnu")]
    for (option, value) in [
        (libc::M_ARENA_MAX, 4),
        (libc::M_MMAP_THRESHOLD, 1 << 20),
        (libc::M_TRIM_THRESHOLD, 4 << 20),
    ] {
        // SAFETY: it takes no pointer, and no other thread is allocating yet.
        unsafe { libc::mallopt(option, value) };
    }
}
