//! What `--verbose` adds on standard error. Any of our processes may write it.

use std::{
    io::{self, Write},
    sync::atomic::{AtomicBool, Ordering},
};

static IS_ON: AtomicBool = AtomicBool::new(false);

pub fn be_verbose() {
    IS_ON.store(true, Ordering::Relaxed);
}

pub(crate) fn say(message: impl FnOnce() -> String) {
    if IS_ON.load(Ordering::Relaxed) {
        let _ = io::stderr().write_all(format!("verbose: {}\n", message()).as_bytes());
    }
}
