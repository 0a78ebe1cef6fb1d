//! The warm parent of a Rust program. The protocol is in docs/harnesses.md.
//!
//! This is linked into the entry's binary, and runs before `main`. It does nothing unless the judge
//! asks for it. Each child returns from here, and `main` starts just as it would have.

#![no_std]

use core::ffi::{c_char, c_int};

unsafe extern "C" {
    fn getenv(name: *const c_char) -> *const c_char;
    fn unsetenv(name: *const c_char) -> c_int;
    fn read(descriptor: c_int, buffer: *mut u8, length: usize) -> isize;
    fn write(descriptor: c_int, buffer: *const u8, length: usize) -> isize;
    fn pipe(ends: *mut [c_int; 2]) -> c_int;
    fn waitpid(child: c_int, status: *mut c_int, options: c_int) -> c_int;
    safe fn close(descriptor: c_int) -> c_int;
    safe fn dup2(from: c_int, to: c_int) -> c_int;
    safe fn fork() -> c_int;
    safe fn _exit(status: c_int) -> !;
}

const CHANNEL: c_int = 3;
const SWITCH: &core::ffi::CStr = c"JUDGE_WARM";

/// Room for `run s`, the largest stdin in hexadecimal, and a newline.
const ROOM: usize = 1 << 17;

#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = serve;

extern "C" fn serve() {
    // SAFETY: the name is a C string, and no other thread exists yet.
    if unsafe { getenv(SWITCH.as_ptr()).is_null() || unsetenv(SWITCH.as_ptr()) != 0 } {
        return;
    }
    let mut buffer = [0; ROOM];
    send(CHANNEL, b"ready\n");
    loop {
        let length = receive(&mut buffer);
        let (mut ends, mut status) = ([0; 2], 0);
        // SAFETY: `ends` has room for the two descriptors.
        let child = if unsafe { pipe(&mut ends) } == 0 { fork() } else { -1 };
        match child {
            0 => {
                dup2(ends[0], 0);
                for descriptor in [ends[0], ends[1], CHANNEL] {
                    close(descriptor);
                }
                return;
            }
            ..0 => _exit(1),
            _ => {}
        }
        // The parent's own read end keeps this from failing when the entry reads nothing.
        send(ends[1], buffer.get(..length).unwrap_or_default());
        close(ends[1]);
        close(ends[0]);
        // SAFETY: `status` is a live integer.
        if unsafe { waitpid(child, &mut status, 0) } != child || status & 0x7f != 0 {
            _exit(1);
        }
        let code = (status >> 8) as u8;
        let [a, b, c] = [code / 100, code / 10 % 10, code % 10].map(|digit| b'0' + digit);
        send(CHANNEL, &[b'e', b'x', b'i', b't', b' ', b'i', a, b, c, b'\n']);
    }
}

/// Reads a request, and leaves its stdin at the start of `buffer`. Gives the length of that.
fn receive(buffer: &mut [u8; ROOM]) -> usize {
    let mut end = 0usize;
    while buffer.get(end.wrapping_sub(1)) != Some(&b'\n') {
        let free = buffer.get_mut(end..).unwrap_or_default();
        // SAFETY: the length is that of the slice.
        match unsafe { read(CHANNEL, free.as_mut_ptr(), free.len()) } {
            ..=0 => _exit(0),
            count => end += count as usize,
        }
    }
    let digit = |byte: u8| (byte & 0xf) + (byte >> 6) * 9;
    let length = end.saturating_sub(b"run s\n".len()) / 2;
    for index in 0..length {
        let at = b"run s".len() + index * 2;
        buffer[index % ROOM] = digit(buffer[at % ROOM]) << 4 | digit(buffer[(at + 1) % ROOM]);
    }
    length
}

fn send(descriptor: c_int, bytes: &[u8]) {
    // SAFETY: the length is that of the slice. With no signal handler, a write is never partial.
    if unsafe { write(descriptor, bytes.as_ptr(), bytes.len()) } < 0 {
        _exit(1);
    }
}
