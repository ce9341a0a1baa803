//! <https://w3c.github.io/web-locks/#api-lock-manager>

use std::{cell::RefCell, collections::BTreeMap, rc::Rc, time::Duration};

use engine::{
    Deferred, Dictionary, IntoJs, JsString, Members, Obj, Opt, Result, This, Thrown, Value, enumeration,
    interface, native,
};
use protocol::tabs::Audience;

use super::queues::{Act, Claim, Entry, Message, Patience, Resource, Snapshot};
use crate::{
    agent::{News, agent, post, spend},
    dom::abort::{AbortHandle, AbortSignal},
    html::{GlobalScope, navigator::Navigator, scripting::Callback},
    webidl::Rejecting,
};

const TIME_PER_CALL: Duration = Duration::from_micros(10);

enumeration!(
    enum LockMode {
        Shared = "shared",
        Exclusive = "exclusive",
    }
);

struct LockManager {
    global: Obj<GlobalScope>,
}

native!(LockManager: LOCK_MANAGER, trace { global });

struct Lock {
    name: JsString,
    mode: LockMode,
}

native!(Lock: LOCK, trace { name });

/// A request, from its making until its lock is released.
struct Request {
    resource: Resource,
    mode: LockMode,
    result: Deferred,
    /// Until it is answered.
    callback: Option<Callback>,
    abort: Option<(Obj<AbortSignal>, AbortHandle)>,
}

/// Those of one window or worker, which gives them up when it goes.
#[derive(Default)]
struct Requests {
    open: RefCell<BTreeMap<u64, Request>>,
    queries: RefCell<BTreeMap<u64, Deferred>>,
}

impl Drop for Requests {
    fn drop(&mut self) {
        self.open.take().into_iter().for_each(|(id, request)| send(request.resource, Act::Release(id)));
    }
}

#[derive(Clone, Copy)]
pub(super) enum Answer {
    Granted,
    Unavailable,
    Stolen,
}

fn send(resource: Resource, act: Act) {
    post(Audience::Site, News::Lock(Message(resource, act)));
}

fn owner_of(id: u64) -> Option<(Obj<GlobalScope>, Rc<Requests>)> {
    agent().globals().into_iter().find_map(|global| {
        let requests = global.states.existing::<Requests>()?;
        let has_it = requests.open.borrow().contains_key(&id) || requests.queries.borrow().contains_key(&id);
        has_it.then_some((global, requests))
    })
}

/// Ends a request, unless its lock has been stolen.
fn conclude(id: u64, outcome: Result<Value>) {
    let Some(request) = owner_of(id).and_then(|(_, requests)| requests.open.borrow_mut().remove(&id)) else {
        return;
    };
    request.abort.iter().for_each(|(signal, handle)| signal.remove_algorithm(*handle));
    send(request.resource, Act::Release(id));
    request.result.settle(outcome);
}

pub(super) fn take_answer(id: u64, answer: Answer) -> Result<()> {
    let Some((global, requests)) = owner_of(id) else { return Ok(()) };
    let _entered = global.realm.enter();
    if let Answer::Stolen = answer {
        conclude(
            id,
            Err(Thrown::dom("AbortError", "Lock broken by another request with the 'steal' option.")),
        );
        return Ok(());
    }
    let (callback, name, mode) = {
        let mut open = requests.open.borrow_mut();
        let Some(request) = open.get_mut(&id) else { return Ok(()) };
        request.abort.take().iter().for_each(|(signal, handle)| signal.remove_algorithm(*handle));
        (request.callback.take(), JsString::from_utf16(&request.resource.1)?, request.mode)
    };
    drop(requests);
    let Some(callback) = callback else { return Ok(()) };
    let lock =
        matches!(answer, Answer::Granted).then(|| Obj::new(Lock { name, mode })).transpose()?.into_js()?;
    let is_held = !lock.is_null();
    let outcome = callback.enter("locks.request", |function| function.call(&Value::UNDEFINED, &[lock]));
    if is_held {
        Value::settled_promise(outcome)?.react(Id(id), |&Id(id), outcome| conclude(id, outcome))?;
    } else {
        conclude(id, outcome);
    }
    Ok(())
}

#[derive(Clone)]
struct Id(u64);

engine::trace!(Id {});

pub(super) fn take_snapshot(id: u64, [held, pending]: Snapshot) -> Result<()> {
    let Some((global, requests)) = owner_of(id) else { return Ok(()) };
    let _entered = global.realm.enter();
    let describe = |(name, Entry { claim, tab, .. }): (Vec<u16>, Entry)| {
        Value::from_entries([
            ("clientId", format!("{:016X}{:016X}", tab, claim.client).into_js()),
            ("mode", if claim.is_shared { LockMode::Shared } else { LockMode::Exclusive }.into_js()),
            ("name", JsString::from_utf16(&name).into_js()),
        ])
    };
    let list = |entries: Vec<_>| entries.into_iter().map(describe).collect::<Result<Vec<_>>>().into_js();
    let result = requests.queries.borrow_mut().remove(&id);
    result.inspect(|result| {
        result.settle(Value::from_entries([("held", list(held)), ("pending", list(pending))]))
    });
    Ok(())
}

fn refusal(method: &str, name: &'static str, problem: &str) -> Thrown {
    Thrown::dom(name, format!("Failed to execute '{method}' on 'LockManager': {problem}"))
}

impl LockManager {
    fn origin(&self, method: &str) -> Result<String> {
        spend(TIME_PER_CALL);
        if self.global.is_discarded.get() {
            return Err(refusal(method, "InvalidStateError", "The document is not active."));
        }
        let origin = self.global.origin.is_tuple().then(|| self.global.origin.ascii_serialization());
        origin.ok_or_else(|| {
            refusal(method, "SecurityError", "Access to the Locks API is denied in this context.")
        })
    }
}

fn request(this: This<LockManager>, name: JsString, second: Value, Opt(third): Opt<Value>) -> Result<Value> {
    let (options, callback) = match third {
        Some(callback) => (second, callback),
        None => (Value::UNDEFINED, second),
    };
    let options = Dictionary::new(&options)?;
    let (if_available, mode, signal, steals): (bool, _, Option<Obj<AbortSignal>>, bool) = (
        options.get_or_default("ifAvailable")?,
        options.get("mode")?.unwrap_or(LockMode::Exclusive),
        options.get("signal")?,
        options.get_or_default("steal")?,
    );
    let (callback, origin) = (Some(callback.to()?), this.origin("request")?);
    let problems = [
        (name.text().starts_with('-'), "Names cannot start with '-'."),
        (steals && if_available, "The 'steal' and 'ifAvailable' options cannot be used together."),
        (steals && mode == LockMode::Shared, "The 'steal' option may only be used with 'exclusive' locks."),
        (signal.is_some() && if_available, "The 'signal' and 'ifAvailable' options cannot be used together."),
        (signal.is_some() && steals, "The 'signal' and 'steal' options cannot be used together."),
    ];
    if let Some((_, problem)) = problems.iter().find(|(applies, _)| *applies) {
        return Err(refusal("request", "NotSupportedError", problem));
    }
    signal.iter().try_for_each(|signal| signal.throw_if_aborted())?;

    let (agent, (promise, result)) = (agent(), Deferred::promise()?);
    let (id, resource) = (agent.tab.new_id(), (origin, name.to_utf16()));
    let give_up = |signal: Obj<AbortSignal>| {
        let handle = signal.add_algorithm(Id(id), |&Id(id), reason| {
            conclude(id, Err(Thrown(reason)));
            Ok(())
        });
        handle.map(|handle| (signal, handle))
    };
    let request = Request {
        resource: resource.clone(),
        mode,
        result,
        callback,
        abort: signal.map(give_up).transpose()?,
    };
    this.global.state::<Requests>().open.borrow_mut().insert(id, request);
    let patience = match () {
        () if steals => Patience::Steal,
        () if if_available => Patience::IfAvailable,
        () => Patience::Wait,
    };
    let (thread, client, is_shared) = (agent.thread.id().0, this.global.id.0, mode == LockMode::Shared);
    send(resource, Act::Request(Claim { id, thread, client, is_shared, patience }));
    Ok(promise)
}

fn query(this: This<LockManager>) -> Result<Value> {
    let (origin, agent, (promise, result)) = (this.origin("query")?, agent(), Deferred::promise()?);
    let id = agent.tab.new_id();
    this.global.state::<Requests>().queries.borrow_mut().insert(id, result);
    send((origin, Vec::new()), Act::Query { id, thread: agent.thread.id().0 });
    Ok(promise)
}

interface!(pub(super) LOCK_MANAGER: "LockManager", |members| {
    members.method("request", Rejecting(request));
    members.method("query", Rejecting(query));
});

interface!(pub(super) LOCK: "Lock", |members| {
    members.getter("name", |this: This<Lock>| this.name.clone());
    members.getter("mode", |this: This<Lock>| this.mode);
});

/// <https://w3c.github.io/web-locks/#navigatorlocks>
pub fn define(members: &mut Members) {
    members.getter("locks", |this: This<Navigator>| {
        this.global.same_object("locks", || Obj::new(LockManager { global: this.global.clone() }))
    });
}
