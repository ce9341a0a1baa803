//! Starting a child as a copy of this process, which costs a tenth of starting the program again.

use std::{io, os::fd::RawFd, panic};

use rustix::process::{Pid, getpid, getppid, setpgid};

/// Only for a process that has no other thread. The child runs `main`, with standard error and the descriptors in
/// `kept`. It must use or drop nothing that owns another of the browser's descriptors.
pub fn fork(kept: &[RawFd], main: impl FnOnce()) -> io::Result<Pid> {
    let browser = getpid();
    // SAFETY: with a single thread, no lock is held in the copy, so the child may run any code.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()),
        pid => Ok(Pid::from_raw(pid).unwrap_or_else(|| {
            become_child(browser);
            close_all_but(kept);
            exit(panic::catch_unwind(panic::AssertUnwindSafe(main)).is_err().into())
        })),
    }
}

fn become_child(browser: Pid) {
    // In a group of its own, it gets no Ctrl-C from the terminal and can hand over its last output.
    let _ = setpgid(None, None);
    for signal in [libc::SIGINT, libc::SIGTERM] {
        // SAFETY: the default action is always a valid one.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    // Elsewhere a child ends when it finds its channel closed.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL));
    if getppid() != Some(browser) {
        exit(0);
    }
}

fn close_all_but(kept: &[RawFd]) {
    let mut bounds = [kept, &[-1, libc::STDERR_FILENO, RawFd::MAX]].concat();
    bounds.sort_unstable();
    for (first, end) in
        bounds.windows(2).map(|pair| (pair[0] + 1, pair[1])).filter(|(first, end)| first < end)
    {
        #[cfg(target_os = "linux")]
        // SAFETY: their owners are never used or dropped, as `fork` requires.
        if unsafe { libc::syscall(libc::SYS_close_range, first, end - 1, 0) } == 0 {
            continue;
        }
        // SAFETY: as above.
        (first..end.min(1024)).for_each(|descriptor| _ = unsafe { libc::close(descriptor) });
    }
}

/// Has libc load the time zone's rules, which it then keeps.
pub fn load_time_zone() {
    unsafe extern "C" {
        safe fn tzset();
    }
    tzset();
}

/// Ends a child without running the browser's exit handlers a second time.
pub fn exit(code: i32) -> ! {
    // SAFETY: `_exit` has no preconditions.
    unsafe { libc::_exit(code) }
}
