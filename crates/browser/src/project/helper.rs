//! A renderer that works for the browser process. Configs and compilers are programs, and run in the sandbox too.

use std::{os::unix::net::UnixStream, path::Path, time::Duration};

use protocol::{Answer, Ask, Clock, Diagnostic, DiagnosticKind, Job, Report, ToBrowser, modules::Found};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Config, Project, Purpose};
use crate::{InputError, Site, Source, process::Process};

/// Starts the lines that `builtins/loopglass/helper.cjs` prints.
const MARK: &str = "loopglass helper: ";
/// With an end to its time, its loop is never taken for endless work.
const LIFETIME: Duration = Duration::from_secs(60 * 60);

pub(super) struct Helper {
    pub site: Box<Site>,
    /// Until it has failed.
    process: Option<Process>,
    /// Closing it would end the renderer.
    _bell: UnixStream,
    is_waiting: bool,
}

impl Helper {
    /// `module` names the built-in module whose function does the work.
    pub fn start(
        module: &str,
        folder: &Path,
        is_for_tests: bool,
        config: Config,
    ) -> Result<Self, InputError> {
        let code = format!("import serve from 'loopglass:helper'; serve('loopglass:{module}', '{MARK}')");
        let mut site = Site::open(Source::Code(code), Some(folder))?;
        site.project = Some(Project::made_for(Purpose::Helper { is_for_tests }, folder.into(), Some(config)));
        let unusable = |error| InputError::Unusable(format!("cannot start a renderer: {error}"));
        let (alarm, bell) = UnixStream::pair().map_err(unusable)?;
        let mut process = Process::start(&site, &alarm).map_err(unusable)?;
        process.assign(
            vec![0],
            &[Job { until: Some(LIFETIME), ..Job::new(site.target.clone(), Clock::Virtual) }],
        );
        Ok(Self { site: site.into(), process: Some(process), _bell: bell, is_waiting: false })
    }

    /// It is of no more use after an error.
    pub fn call<T: DeserializeOwned>(&mut self, input: &Value) -> Result<T, Box<Diagnostic>> {
        let failure = |message: String| Box::new(Diagnostic::new(DiagnosticKind::BadInput, message));
        let mut input = Some(Found::Bytes(input.to_string().into()));
        while let Some(process) = &mut self.process {
            if let Some(input) = input.take_if(|_| self.is_waiting) {
                self.is_waiting = false;
                process.tell_found(&input);
            }
            let Ok(message) = process.receive(&self.site) else { break };
            match message {
                Some(ToBrowser::Query(_)) if input.is_some() => self.is_waiting = true,
                Some(ToBrowser::Query(_)) => process.tell_found(&Found::Nothing),
                Some(ToBrowser::Ask(Ask::Open { request, .. }))
                    if self.site.path_of(&request.url).is_some() =>
                {
                    process.answer(&self.site.fetch(request).into());
                }
                Some(ToBrowser::Ask(_)) => process.answer(&Answer::failed("there is no network here")),
                Some(ToBrowser::Report(Report::Console(line))) if line.text.starts_with(MARK) => {
                    return serde_json::from_str(&line.text[MARK.len()..])
                        .map_err(|error| failure(error.to_string()));
                }
                Some(ToBrowser::Report(Report::Diagnostic(found)))
                    if !matches!(found.kind, DiagnosticKind::Note | DiagnosticKind::Warning) =>
                {
                    return Err(found);
                }
                Some(ToBrowser::Report(Report::Finished { .. })) => break,
                _ => {}
            }
        }
        Err(failure("it never finished".into()))
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        if let Some(process) = self.process.take() {
            process.kill()
        }
    }
}
