//! A worker as its owner sees it. <https://html.spec.whatwg.org/#dedicated-workers-and-the-worker-interface>

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

use driver::ThreadId;
use engine::{Dictionary, New, Obj, Opt, Result, This, Thrown, Value, enumeration, interface, native};
use protocol::{Destination, Diagnostic, DiagnosticKind, Reply, Request, Response, labels};
use url::Url;

use super::{
    scope::{self, Launch},
    threads,
};
use crate::{
    agent::{Label, Mail, Origin, agent},
    dom::events::{self, EVENT, EVENT_TARGET, Event, EventTarget},
    fetch::loader,
    html::{
        GlobalScope,
        scripting::LoadFailure,
        structured_data::{Serialized, transfer_list},
    },
};

enumeration!(
    pub enum WorkerType {
        Classic = "classic",
        Module = "module",
    }
);

pub struct Worker {
    target: EventTarget,
    pub global: Obj<GlobalScope>,
    /// Names the worker, and the channel of its mail in both directions.
    id: u64,
    /// Such as `worker 2`, for the second that the tab made.
    title: Arc<str>,
    origin: Origin,
    thread: Cell<Option<ThreadId>>,
    /// Chromium holds messages back until the owner has heard that the worker's script has run.
    early_messages: RefCell<Option<Vec<Serialized>>>,
}

native!(Worker: WORKER, base target, trace { global, origin });

/// This thread's workers that have not ended.
#[derive(Default)]
struct Owned(RefCell<BTreeMap<u64, Obj<Worker>>>);

/// How many workers the tab has made.
#[derive(Default)]
struct Made(AtomicU32);

/// A worker's way to its owner.
#[derive(Clone)]
pub(super) struct Owner {
    thread: ThreadId,
    worker_id: u64,
    pub title: Arc<str>,
}

impl Owner {
    /// The steps are dropped if the worker has been terminated by then.
    pub fn send(&self, label: &'static str, steps: impl FnOnce(&Obj<Worker>) -> Result<()> + Send + 'static) {
        let id = self.worker_id;
        let receive = move || {
            let worker = agent().state::<Owned>().0.borrow().get(&id).cloned();
            let Some(worker) = worker else { return Ok(()) };
            if worker.global.is_discarded.get() {
                worker.terminate();
                return Ok(());
            }
            let _entered = worker.global.realm.enter();
            steps(&worker)
        };
        Mail::new(Label { detail: Some(self.title.clone()), ..label.into() }, id, receive).send(self.thread);
    }
}

impl Worker {
    /// <https://html.spec.whatwg.org/#terminate-a-worker>
    pub fn terminate(&self) {
        let agent = agent();
        agent.state::<Owned>().0.borrow_mut().remove(&self.id);
        self.early_messages.take();
        self.thread.take().into_iter().for_each(|thread| agent.thread.terminate(thread));
    }

    pub(super) fn release_early_messages(&self) {
        self.early_messages.take().into_iter().flatten().for_each(|message| self.post(message));
    }

    fn post(&self, message: Serialized) {
        if let Some(early) = &mut *self.early_messages.borrow_mut() {
            early.push(message);
        } else if let Some(thread) = self.thread.get() {
            Mail::new(labels::MESSAGE_TO_WORKER, self.id, move || scope::receive(&message)).send(thread);
        }
    }
}

/// A window has gone.
pub fn terminate_orphans() {
    let owned: Vec<_> = agent().state::<Owned>().0.borrow().values().cloned().collect();
    owned.iter().filter(|worker| worker.global.is_discarded.get()).for_each(|worker| worker.terminate());
}

pub(super) fn terminate_owned() {
    agent().state::<Owned>().0.take().values().for_each(|worker| worker.terminate());
}

/// Why a worker has not started.
pub(super) enum Fault {
    Load(LoadFailure),
    Syntax(Box<Diagnostic>),
}

pub(super) fn fail_to_start(worker: &Obj<Worker>, fault: Fault) -> Result<()> {
    worker.terminate();
    if let Fault::Load(failure) = &fault {
        agent().diagnose(failure.diagnostic(DiagnosticKind::Warning, &worker.origin));
    }
    let is_unhandled = Event::trusted(&EVENT, "error").cancelable().fire_at(&worker.upcast())?;
    if let (Fault::Syntax(diagnostic), true) = (fault, is_unhandled) {
        agent().diagnose(*diagnostic);
    }
    Ok(())
}

/// Chromium runs a classic script of any type, unless its server forbids guessing.
fn check(response: Response, url: &Url) -> std::result::Result<Response, String> {
    let essence = loader::mime_essence(&response);
    let is_strict =
        response.header("x-content-type-options").is_some_and(|value| value.eq_ignore_ascii_case("nosniff"));
    if url.scheme().starts_with("http") && response.url.origin() != url.origin() {
        Err(format!("it redirects to another origin, {}", response.url))
    } else if is_strict && !loader::is_javascript(&essence) {
        Err(format!("its MIME type, \"{essence}\", is not JavaScript"))
    } else {
        Ok(response)
    }
}

fn start(worker: &Obj<Worker>, url: Url, reply: Reply, name: String, worker_type: WorkerType) -> Result<()> {
    if worker.early_messages.borrow().is_none() {
        return Ok(());
    }
    let response = match loader::successful(reply).and_then(|response| check(response, &url)) {
        Ok(response) => response,
        Err(reason) => return fail_to_start(worker, Fault::Load(LoadFailure { url, reason })),
    };
    let origin = if url.scheme() == "data" { url.origin() } else { worker.global.origin.clone() };
    let owner = Owner { thread: agent().thread.id(), worker_id: worker.id, title: worker.title.clone() };
    let mark = Origin::at(worker.origin.site.clone()).mark;
    worker.thread.set(threads::spawn(Launch { owner, name, worker_type, origin, response, mark }));
    Ok(())
}

fn construct(new: New<Worker>, script_url: String, options: Dictionary) -> Result<Obj<Worker>> {
    let name = options.get_or_default("name")?;
    let worker_type = options.get("type")?.unwrap_or(WorkerType::Classic);
    let (agent, global) = (agent(), GlobalScope::current());
    let refuse = |name, reason| {
        Thrown::dom(name, format!("Failed to construct 'Worker': Script at '{script_url}' {reason}."))
    };
    let url = global.parse_url(&script_url).ok_or_else(|| refuse("SyntaxError", "is not a valid URL"))?;
    if !matches!(url.scheme(), "blob" | "data") && url.origin() != global.origin {
        return Err(refuse("SecurityError", "cannot be accessed from this origin"));
    }
    let worker = new.create(Worker {
        target: EventTarget::default(),
        global: global.clone(),
        id: agent.tab.new_id(),
        title: format!("worker {}", agent.tab.state::<Made>().0.fetch_add(1, Ordering::Relaxed) + 1).into(),
        origin: Origin::here(),
        thread: Cell::new(None),
        early_messages: RefCell::new(Some(Vec::new())),
    })?;
    agent.state::<Owned>().0.borrow_mut().insert(worker.id, worker.clone());
    let (starting, request) = (worker.clone(), Request::get(url.clone(), Destination::Script));
    loader::load(&global, Label::detailed("new Worker", &url), request, move |reply| {
        start(&starting, url, reply, name, worker_type)
    });
    Ok(worker)
}

interface!(pub WORKER: "Worker" extends EVENT_TARGET, |members| {
    members.constructor(construct);
    members.method("postMessage", |this: This<Worker>, value: Value, Opt(options)| {
        Serialized::message(&value, &transfer_list(options)?).map(|message| this.post(message))
    });
    members.method("terminate", |this: This<Worker>| this.terminate());
    events::define_handlers(members, &["onerror", "onmessage", "onmessageerror"]);
});
