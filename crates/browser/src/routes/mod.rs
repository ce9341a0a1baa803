//! `--routes`: the user's stand-in for a backend. It runs in the renderer, as a second page that only we talk to.

use std::{
    path::Path,
    sync::{Arc, mpsc},
    time::Duration,
};

use bytes::Bytes;
use parking_lot::Mutex;
use percent_encoding::percent_decode_str;
use protocol::{
    Answer, Ask, Clock, Destination, Diagnostic, DiagnosticKind, Embedder, Head, Job, Part, Report, Request,
    Response, Target,
};
use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;
use web::{PageThread, Tab};

use crate::{InputError, input::read_text, site::network::allow_preflight};

const ORIGIN: &str = "http://routes.invalid/";
/// With an end to its time, the page's loop is never taken for endless work.
const LIFETIME: Duration = Duration::from_secs(24 * 60 * 60);

/// Schedules store it as it is.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Routes {
    file: String,
    source: String,
}

impl Routes {
    pub fn read(path: &Path) -> Result<Self, InputError> {
        Ok(Self { file: path.display().to_string(), source: read_text(path)? })
    }

    /// What scripts ask for, and forms that are posted. A socket is not.
    pub(crate) fn are_offered(request: &Request) -> bool {
        request.url.scheme().starts_with("http")
            && (request.destination == Destination::Empty || request.method != "GET")
    }

    pub(crate) fn have_stopped() -> Answer {
        Answer::failed("the routes have stopped without answering")
    }

    /// The extension says how to compile it.
    fn path(&self) -> &'static str {
        if self.file.ends_with("ts") { "routes.ts" } else { "routes.js" }
    }
}

#[derive(Deserialize)]
struct Routed {
    status: u16,
    headers: Vec<(String, String)>,
    ms: u32,
}

/// The outside, as the routes see it.
struct Surroundings {
    routes: Routes,
    page: Arc<dyn Embedder>,
    requests: Mutex<mpsc::Receiver<Request>>,
    answers: mpsc::Sender<Option<(Routed, Bytes)>>,
}

impl Embedder for Surroundings {
    fn report(&self, report: Report) {
        let mut diagnostic = match report {
            Report::Console(line) => Diagnostic::new(DiagnosticKind::Note, format!("routes: {}", line.text)),
            Report::Diagnostic(diagnostic) if diagnostic.kind != DiagnosticKind::Note => *diagnostic,
            _ => return,
        };
        let url = format!("{ORIGIN}{}", self.routes.path());
        diagnostic.stack.retain(|frame| frame.place.file == url);
        diagnostic.place.take_if(|place| place.file != url);
        let frames = diagnostic.stack.iter_mut().map(|frame| &mut frame.place);
        diagnostic.place.iter_mut().chain(frames).for_each(|place| place.file.clone_from(&self.routes.file));
        self.page.report(Report::Diagnostic(diagnostic.into()));
    }

    fn ask(&self, ask: Ask) -> Answer {
        let Ask::Open { request: Request { url, body, .. }, .. } = ask else { return Answer::default() };
        let script =
            |source: String| Ok(Response::new(url.clone(), 200, "text/javascript", source.into())).into();
        match url.as_str().strip_prefix(ORIGIN).map(|path| path.split_once('?').unwrap_or((path, ""))) {
            Some(("main.mjs", _)) => script(format!(
                "import * as routes from './{}'; import {{ serve }} from './serve.js'; serve(routes.default)",
                self.routes.path()
            )),
            Some(("serve.js", _)) => script(include_str!("serve.js").into()),
            Some((path, _)) if path == self.routes.path() => script(self.routes.source.clone()),
            Some(("next", query)) => {
                let routed = serde_json::from_str(&percent_decode_str(query).decode_utf8_lossy()).ok();
                let _ = self.answers.send(routed.map(|routed| (routed, body)));
                let Ok(Request { method, url, headers, body, .. }) = self.requests.lock().recv() else {
                    return Answer::default();
                };
                let request = json!({ "method": method, "url": url, "headers": headers }).to_string();
                let head = Head { status: 200, headers: vec![("request".into(), request)] };
                Answer::at_once([Part::Head(head), Part::Chunk(body), Part::End])
            }
            _ => Answer::failed("routes are one file, and reach nothing else"),
        }
    }
}

/// The routes of one run, with their state.
pub(crate) struct Backend {
    tab: std::sync::Weak<Tab>,
    requests: Option<mpsc::Sender<Request>>,
    answers: mpsc::Receiver<Option<(Routed, Bytes)>>,
    thread: Option<PageThread>,
}

impl Backend {
    /// `page` gets what the routes print and throw.
    pub fn start(routes: &Routes, job: &Job, page: Arc<dyn Embedder>) -> Self {
        let ((requests, inbox), (outbox, answers)) = (mpsc::channel(), mpsc::channel());
        let job = Job {
            target: Target::Script(Url::parse(&format!("{ORIGIN}main.mjs")).expect("the constant is a URL")),
            tabs: Vec::new(),
            tab: 0,
            actions: Default::default(),
            clock: Clock::Virtual,
            until: Some(LIFETIME),
            // Its random numbers must not be the page's.
            seed: !job.seed,
            steering: Default::default(),
            trace: None,
            snapshot: None,
            test: None,
            ..job.clone()
        };
        let surroundings =
            Surroundings { routes: routes.clone(), page, requests: inbox.into(), answers: outbox };
        // Only its thread keeps the tab, so that the channels close when the routes have ended.
        let running = Tab::new(job, Arc::new(surroundings), None);
        let (tab, thread) =
            (Arc::downgrade(&running), PageThread::spawn("routes", move || running.run()).ok());
        // The first answer only says that they are ready.
        let _ = answers.recv();
        Self { tab, requests: Some(requests), answers, thread }
    }

    /// `None` if the routes leave the request to the site. They need not know of CORS.
    pub fn answer(&self, request: &Request) -> Option<Answer> {
        if let Some(answer) = allow_preflight(request) {
            return Some(answer);
        }
        let _ = self.requests.as_ref()?.send(request.clone());
        let Ok(answer) = self.answers.recv() else {
            return Some(Routes::have_stopped());
        };
        let (Routed { status, mut headers, ms }, body) = answer?;
        let origin =
            request.headers.iter().find(|(name, _)| name == "origin").map(|(_, origin)| origin.as_str());
        let knows_cors = headers.iter().any(|(name, _)| name == "access-control-allow-origin");
        let is_foreign = |origin: &&str| *origin != request.url.origin().ascii_serialization();
        if let Some(origin) = origin.filter(is_foreign).filter(|_| !knows_cors) {
            headers.push(("access-control-allow-origin".into(), origin.into()));
            headers.push(("access-control-allow-credentials".into(), "true".into()));
        }
        let answer = match status {
            0 => Answer::failed("the routes answered with Response.error()"),
            _ => Answer::at_once([Part::Head(Head { status, headers }), Part::Chunk(body), Part::End]),
        };
        Some(Answer { delay: Duration::from_millis(ms.into()), ..answer })
    }
}

impl Drop for Backend {
    fn drop(&mut self) {
        self.tab.upgrade().inspect(|tab| tab.stop());
        self.requests.take();
        if let Some(thread) = self.thread.take() {
            thread.join()
        }
    }
}
