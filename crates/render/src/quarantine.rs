//! For libraries that panic on some of what a page can give them, in too many ways to check for beforehand.
//!
//! A release build aborts on a panic, so there is none to catch. But the panic hook runs first. So the work gets a thread
//! of its own, which the hook puts to sleep for good. That leaks all that the work holds, so callers don't repeat it.

use std::{
    cell::Cell,
    panic,
    sync::{Once, mpsc},
    thread,
};

/// An SVG nests 1,024 deep at most.
const STACK_SIZE: usize = 16 << 20;

thread_local! {
    static GIVE_UP: Cell<Option<Box<dyn FnOnce()>>> = const { Cell::new(None) };
}

/// `None` if it panics. `work` must take no lock that other code uses.
pub(crate) fn run<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let Some(give_up) = GIVE_UP.try_with(Cell::take).ok().flatten() else { return usual(panic) };
            give_up();
            loop {
                thread::park();
            }
        }));
    });
    let (sender, outcome) = mpsc::channel();
    let work = move || {
        let failure = sender.clone();
        GIVE_UP.set(Some(Box::new(move || _ = failure.send(None))));
        _ = sender.send(Some(work()));
    };
    let thread = thread::Builder::new().name("quarantine".into()).stack_size(STACK_SIZE).spawn(work).ok()?;
    outcome.recv().ok()?.inspect(|_| _ = thread.join())
}
