//! Running one job in a renderer, and answering its requests.

use std::{
    io::{self, BufReader},
    os::unix::net::UnixStream,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use protocol::{Job, Report, ToBrowser};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};
use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
    low_level::{pipe, signal_name},
};

use crate::{
    Site,
    fork::{Side, fork},
    renderer,
};

/// Takes a run's reports. An error from it ends the run.
pub trait Listener {
    fn report(&mut self, report: Report) -> io::Result<()>;

    /// No further report is ready, so this is the time to flush.
    fn caught_up(&mut self) -> io::Result<()>;
}

pub enum Ending {
    /// The renderer has said all there is to say.
    Finished,
    /// By Ctrl-C.
    Interrupted,
    /// With how.
    RendererDied(String),
}

/// Call it before the process has a second thread.
pub fn run(job: &Job, site: &Site, listener: &mut impl Listener) -> io::Result<Ending> {
    let ((channel, far_channel), (lifeline, far_lifeline)) = (UnixStream::pair()?, UnixStream::pair()?);
    let Side::Browser(child) = fork()? else {
        drop((channel, lifeline));
        renderer::main(far_channel, far_lifeline)
    };
    drop((far_channel, far_lifeline));
    let is_interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        // The second one does not wait for the renderer.
        flag::register_conditional_default(signal, is_interrupted.clone())?;
        flag::register(signal, is_interrupted.clone())?;
        pipe::register(signal, lifeline.try_clone()?)?;
    }
    let has_finished =
        serve(&channel, job, site, listener).inspect_err(|_| _ = kill_process(child, Signal::KILL))?;
    match has_finished {
        // The page is being freed, which only a debug build checks.
        true if !cfg!(debug_assertions) => Ok(Ending::Finished),
        false if is_interrupted.load(Ordering::Relaxed) => Ok(Ending::Interrupted),
        _ => wait_for(child),
    }
}

/// Returns whether the run came to its end, as opposed to the renderer going away.
fn serve(mut channel: &UnixStream, job: &Job, site: &Site, listener: &mut impl Listener) -> io::Result<bool> {
    let mut reader = BufReader::with_capacity(1 << 16, channel);
    let mut is_connected = protocol::send(&mut channel, job).is_ok();
    while is_connected {
        if reader.buffer().is_empty() {
            listener.caught_up()?;
        }
        match protocol::receive(&mut reader) {
            Ok(ToBrowser::Report(last @ Report::Finished { .. })) => {
                return listener.report(last).map(|()| true);
            }
            Ok(ToBrowser::Report(report)) => listener.report(report)?,
            Ok(ToBrowser::Fetch(request)) => {
                is_connected = protocol::send(&mut channel, &site.fetch(request)).is_ok()
            }
            Err(_) => is_connected = false,
        }
    }
    Ok(false)
}

fn wait_for(child: Pid) -> io::Result<Ending> {
    let status =
        rustix::io::retry_on_intr(|| waitpid(Some(child), WaitOptions::empty()))?.map(|(_, status)| status);
    Ok(match status.map(|status| (status.exit_status(), status.terminating_signal())) {
        Some((Some(0), _)) => Ending::Finished,
        Some((_, Some(signal))) => {
            Ending::RendererDied(format!("it was ended by {}", signal_name(signal).unwrap_or("a signal")))
        }
        _ => Ending::RendererDied("it failed".into()),
    })
}
