//! Starting a renderer as a copy of this process, which costs a tenth of starting the program again.

use std::io;

use rustix::process::{Pid, setpgid};

pub enum Side {
    Browser(Pid),
    Renderer,
}

/// Only for a process that has no other thread.
pub fn fork() -> io::Result<Side> {
    // SAFETY: with a single thread, no lock is held in the copy, so the child may run any code.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()),
        pid => Ok(Pid::from_raw(pid).map_or_else(
            || {
                // In a group of its own, it gets no Ctrl-C from the terminal and can hand over its last output.
                let _ = setpgid(None, None);
                for signal in [libc::SIGINT, libc::SIGTERM] {
                    // SAFETY: the default action is always a valid one.
                    unsafe { libc::signal(signal, libc::SIG_DFL) };
                }
                Side::Renderer
            },
            Side::Browser,
        )),
    }
}

/// Ends a renderer without running the browser's exit handlers a second time.
pub fn exit(code: i32) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(code) }
}
