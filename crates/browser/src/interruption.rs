//! Ctrl-C. The handlers are set once, since a command may have many browsers, one after another.

use std::{
    io,
    os::unix::net::UnixStream,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
};

use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
    low_level::pipe,
};

type Alarm = (UnixStream, Arc<AtomicBool>);

static ALARM: OnceLock<io::Result<Alarm>> = OnceLock::new();

fn register() -> io::Result<Alarm> {
    let ((alarm, bell), is_interrupted) = (UnixStream::pair()?, Arc::new(AtomicBool::new(false)));
    for signal in [SIGINT, SIGTERM] {
        // The second one does not wait for the renderers.
        flag::register_conditional_default(signal, is_interrupted.clone())?;
        flag::register(signal, is_interrupted.clone())?;
        pipe::register(signal, bell.try_clone()?)?;
    }
    Ok((alarm, is_interrupted))
}

/// A socket that becomes readable on Ctrl-C, and a flag that is set.
pub(crate) fn watch() -> io::Result<Alarm> {
    let (alarm, is_interrupted) = ALARM.get_or_init(register).as_ref().map_err(io::Error::other)?;
    Ok((alarm.try_clone()?, is_interrupted.clone()))
}

/// Until the first browser is made, Ctrl-C simply ends the process.
pub fn is_interrupted() -> bool {
    matches!(ALARM.get(), Some(Ok((_, flag))) if flag.load(Ordering::Relaxed))
}
