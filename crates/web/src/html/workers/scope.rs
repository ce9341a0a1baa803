//! A worker from the inside. <https://html.spec.whatwg.org/#dedicatedworkerglobalscope>

use engine::{Interface, Obj, Opt, Rest, Result, This, Thrown, Value, interface, native};
use event_loop::TaskSource;
use protocol::{Destination, Request, Response, labels, trace::Mark};

use super::worker::{self, Fault, Owner, WorkerType};
use crate::{
    agent::{Label, Origin, Task, agent},
    dom::events::{self, EVENT_TARGET},
    fetch::loader,
    html::{
        GlobalScope, global_scope,
        messaging::deliver,
        navigation::location::{self, WORKER_LOCATION},
        navigator::{self, WORKER_NAVIGATOR},
        scripting::{self, ErrorInformation, Fetched, ModuleScript, ModuleType, SourceText},
        structured_data::{Serialized, transfer_list},
    },
};

/// The interfaces that workers expose and windows don't.
const EXPOSED: &[&[&Interface]] = &[&[
    &WORKER_GLOBAL_SCOPE,
    &DEDICATED_WORKER_GLOBAL_SCOPE,
    &WORKER_LOCATION,
    &WORKER_NAVIGATOR,
    &crate::file_api::FILE_READER_SYNC,
]];

/// What a new worker's thread is given.
pub(super) struct Launch {
    pub owner: Owner,
    pub name: String,
    pub worker_type: WorkerType,
    pub origin: url::Origin,
    pub response: Response,
    pub mark: Mark,
}

pub struct WorkerScope {
    scope: GlobalScope,
    owner: Owner,
    name: String,
    worker_type: WorkerType,
}

native!(WorkerScope: DEDICATED_WORKER_GLOBAL_SCOPE, base scope);

/// <https://html.spec.whatwg.org/#run-a-worker>
pub(super) fn start(Launch { owner, name, worker_type, origin, response, mark }: Launch) -> Result<()> {
    let scope = WorkerScope {
        scope: GlobalScope::new(response.url.clone(), origin),
        owner: owner.clone(),
        name,
        worker_type,
    };
    let global = GlobalScope::install(scope, &DEDICATED_WORKER_GLOBAL_SCOPE, EXPOSED)?.upcast();
    let label = Label::detailed("worker script", &response.url);
    Task::new(&global, label, move || run_script(owner, worker_type, response))
        .asked_for_at(&Origin { mark, ..Origin::default() })
        .queue(TaskSource::Networking);
    Ok(())
}

fn run_script(owner: Owner, worker_type: WorkerType, response: Response) -> Result<()> {
    let (global, url) = (GlobalScope::current(), response.url.clone());
    let announce = move |outcome: std::result::Result<(), Fault>| {
        owner.send("start of", move |worker| match outcome {
            Ok(()) => {
                worker.release_early_messages();
                Ok(())
            }
            Err(fault) => worker::fail_to_start(worker, fault),
        });
        Ok(())
    };
    if worker_type == WorkerType::Classic {
        return announce(
            SourceText::from_reply(&url, Ok(response))
                .map(|source| scripting::run_classic_script(&global, &source))
                .map_err(Fault::Load),
        );
    }
    let run =
        move |fetched: Fetched| announce(fetched.map_err(Fault::Load).and_then(|module| run_module(&module)));
    let key = (url, ModuleType::JavaScript);
    match ModuleScript::from_reply(&global, &key, Ok(response)) {
        Ok(module) => {
            scripting::add_to_module_map(key, &module);
            scripting::fetch_descendants(module, run)
        }
        failure => run(failure),
    }
}

/// Unlike a classic script, a module that does not parse is a worker that never started.
fn run_module(module: &ModuleScript) -> std::result::Result<(), Fault> {
    let mut outcome = Ok(());
    module.run_or(|thrown| {
        if !thrown.is_halt() {
            outcome = Err(Fault::Syntax(ErrorInformation::extract(&thrown.0).diagnostic.into()));
        }
    });
    outcome
}

/// The worker's loop has ended.
pub(super) fn finish() {
    worker::terminate_owned();
}

pub(super) fn receive(message: &Serialized) -> Result<()> {
    deliver(message, &GlobalScope::current().upcast(), Ok)
}

/// <https://html.spec.whatwg.org/#runtime-script-errors-2>
pub fn report_to_parent(scope: &Obj<WorkerScope>, information: ErrorInformation) {
    scope.owner.send("error in", move |worker| {
        if information.fire_at(&worker.upcast(), Value::NULL)? {
            scripting::report_error(&worker.global, information, Value::NULL);
        }
        Ok(())
    });
}

/// <https://html.spec.whatwg.org/#import-scripts-into-worker-global-scope>
fn import_scripts(this: This<WorkerScope>, Rest(urls): Rest<String>) -> Result<()> {
    const FAILED: &str = "Failed to execute 'importScripts' on 'WorkerGlobalScope'";
    if this.worker_type == WorkerType::Module {
        return Err(Thrown::type_error(format!("{FAILED}: Module scripts don't support importScripts().")));
    }
    let invalid = |text| Thrown::dom("SyntaxError", format!("{FAILED}: The URL '{text}' is invalid."));
    for url in urls
        .iter()
        .map(|text| this.scope.parse_url(text).ok_or_else(|| invalid(text)))
        .collect::<Result<Vec<_>>>()?
    {
        let reply = loader::load_blocking(Request::get(url.clone(), Destination::Script));
        let is_script =
            reply.as_ref().is_ok_and(|response| loader::is_javascript(&loader::mime_essence(response)));
        let source = SourceText::from_reply(&url, reply)
            .ok()
            .filter(|_| is_script || !url.scheme().starts_with("http"));
        let failed =
            || Thrown::dom("NetworkError", format!("{FAILED}: The script at '{url}' failed to load."));
        scripting::evaluate_classic_script(&source.ok_or_else(failed)?)?;
    }
    Ok(())
}

interface!(WORKER_GLOBAL_SCOPE: "WorkerGlobalScope" extends EVENT_TARGET, |members| {
    members.getter("self", |this: This<WorkerScope>| this.0);
    members.getter("location", |this: This<GlobalScope>| location::of(&this, &WORKER_LOCATION));
    members.getter("navigator", |this: This<GlobalScope>| navigator::of(&this, &WORKER_NAVIGATOR));
    members.method("importScripts", import_scripts);
    events::define_handlers(members, &["onerror", "onrejectionhandled", "onunhandledrejection"]);
});

interface!(DEDICATED_WORKER_GLOBAL_SCOPE: "DedicatedWorkerGlobalScope" extends WORKER_GLOBAL_SCOPE, |members| {
    members.replaceable("name", |this: This<WorkerScope>| this.name.clone());
    members.method("postMessage", |this: This<WorkerScope>, value: Value, Opt(options)| {
        let message: Serialized = Serialized::message(&value, &transfer_list(options)?)?;
        this.owner.send(labels::MESSAGE_FROM_WORKER, move |worker| deliver(&message, &worker.upcast(), Ok));
        Ok(())
    });
    members.method("close", || agent().is_closing.set(true));
    events::define_handlers(members, &["onmessage", "onmessageerror"]);
    global_scope::define_mixin(members);
    crate::html::rendering::define(members);
});
