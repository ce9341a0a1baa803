//! <https://html.spec.whatwg.org/#message-ports>
//!
//! Delivery follows Mojo's `connector.cc`: the first waiting message gets a task at once, and the others get theirs
//! only when it has been delivered.

use std::cell::{Cell, RefCell};

use engine::{New, Obj, Object, Opt, Result, This, Thrown, Value, interface, native};
use event_loop::TaskSource;
use rustc_hash::FxHashMap;

use super::{PipeEnd, deliver, pipe::Backlog};
use crate::{
    agent::{Mail, Task, agent},
    dom::events::{self, EVENT_TARGET, EventTarget},
    html::{
        GlobalScope,
        structured_data::{Serialized, transfer_list},
    },
    recorder,
};

const LABEL: &str = "port message";

pub struct MessagePort {
    target: EventTarget,
    global: Obj<GlobalScope>,
    /// `None` once it is closed or transferred.
    end: RefCell<Option<PipeEnd>>,
    /// The other port, until either is transferred. Such a pair is collected like any other objects.
    twin: RefCell<Option<Obj<MessagePort>>>,
    is_started: Cell<bool>,
    /// Tasks that will each deliver one message.
    deliveries: Cell<usize>,
}

native!(MessagePort: MESSAGE_PORT, base target, trace { global, twin });

/// This thread's ports whose other end is out of sight, by id. A message could come for any of them.
#[derive(Default)]
struct RemotelyHeld(RefCell<FxHashMap<u64, Obj<MessagePort>>>);

impl RemotelyHeld {
    fn add(port: &Obj<MessagePort>) {
        if let Some(end) = &*port.end.borrow() {
            agent().state::<Self>().0.borrow_mut().insert(end.id, port.clone());
        }
    }

    fn find(id: u64) -> Option<Obj<MessagePort>> {
        agent().state::<Self>().0.borrow().get(&id).cloned()
    }
}

impl MessagePort {
    fn create(end: PipeEnd) -> Result<Obj<Self>> {
        Obj::new(Self {
            target: EventTarget::default(),
            global: GlobalScope::current(),
            end: RefCell::new(Some(end)),
            twin: RefCell::new(None),
            is_started: Cell::new(false),
            deliveries: Cell::new(0),
        })
    }

    /// <https://html.spec.whatwg.org/#entangle>
    pub fn pair() -> Result<[Obj<Self>; 2]> {
        let [first, second] = PipeEnd::pair([(); 2].map(|()| agent().tab.new_id()));
        let (port1, port2) = (Self::create(first)?, Self::create(second)?);
        port1.twin.replace(Some(port2.clone()));
        port2.twin.replace(Some(port1.clone()));
        Ok([port1, port2])
    }

    pub fn close(&self) {
        self.detach().iter().for_each(PipeEnd::close);
    }

    pub fn is_detached(&self) -> bool {
        self.end.borrow().is_none()
    }

    /// <https://html.spec.whatwg.org/#message-ports:transfer-steps>
    pub fn ship(port: &Obj<Self>) -> Option<PipeEnd> {
        if let Some(twin) = port.twin.take() {
            twin.twin.take();
            RemotelyHeld::add(&twin);
        }
        port.detach().inspect(PipeEnd::stop_watching)
    }

    /// <https://html.spec.whatwg.org/#message-ports:transfer-receiving-steps>
    pub fn receive(end: PipeEnd) -> Result<Obj<Self>> {
        Self::create(end).inspect(RemotelyHeld::add)
    }

    fn detach(&self) -> Option<PipeEnd> {
        self.end.take().inspect(|end| drop(agent().state::<RemotelyHeld>().0.borrow_mut().remove(&end.id)))
    }
}

pub fn start(port: &Obj<MessagePort>) {
    if !port.is_started.replace(true) {
        schedule_deliveries(port, 1);
    }
}

/// Sees that there is a task for each waiting message, up to `most`.
fn schedule_deliveries(port: &Obj<MessagePort>, most: usize) {
    let agent = agent();
    let Some(end) = &*port.end.borrow() else { return };
    let now = agent.now();
    match end.backlog_or_watch(now, agent.thread.id()) {
        Backlog::Arrived(count) => (port.deliveries.get()..count.min(most)).for_each(|_| {
            delivery(port).queue(TaskSource::Port(end.id));
        }),
        Backlog::ArrivesAt(time) if port.deliveries.get() == 0 => {
            delivery(port).arrive_after(time - now, end.id, TaskSource::Port(end.id));
        }
        Backlog::ArrivesAt(_) | Backlog::Empty => {}
    }
}

fn delivery(port: &Obj<MessagePort>) -> Task {
    port.deliveries.update(|count| count + 1);
    let port = port.clone();
    Task::new(&port.global.clone(), LABEL, move || {
        port.deliveries.update(|count| count - 1);
        deliver_next(&port)
    })
}

fn deliver_next(port: &Obj<MessagePort>) -> Result<()> {
    let message = port.end.borrow().as_ref().and_then(PipeEnd::read);
    let outcome = message.map_or(Ok(()), |message| deliver(&message, &port.upcast(), Ok));
    schedule_deliveries(port, usize::MAX);
    outcome
}

/// <https://html.spec.whatwg.org/#message-port-post-message-steps>
pub fn post_message(this: &Obj<MessagePort>, value: &Value, transfer: &[Object]) -> Result<()> {
    if let Some(index) = transfer.iter().position(|object| **object == *this.as_value()) {
        return Err(Thrown::dom(
            "DataCloneError",
            format!("Port at index {index} contains the source port."),
        ));
    }
    let message = Serialized::message(value, transfer)?;
    let agent = agent();
    let (Some(end), Some(now)) = (&*this.end.borrow(), agent.sync()) else { return Ok(()) };
    let id = end.peer_id;
    let neighbour = this.twin.borrow().clone().or_else(|| RemotelyHeld::find(id));
    let arrival = if neighbour.is_some() {
        now
    } else {
        recorder::flush();
        agent.thread.arrival_time()
    };
    match (end.write(arrival, message), neighbour) {
        (None, _) => {}
        (Some(_), Some(port)) => drop(delivery(&port).queue(TaskSource::Port(id))),
        (Some(thread), None) => {
            let notice = move || {
                let port = RemotelyHeld::find(id)
                    .filter(|port| port.is_started.get() && !port.global.is_discarded.get());
                let Some(port) = port else { return Ok(()) };
                let _entered = port.global.realm.enter();
                deliver_next(&port)
            };
            Mail::new(LABEL, id, notice).send(thread);
        }
    }
    Ok(())
}

interface!(pub MESSAGE_PORT: "MessagePort" extends EVENT_TARGET, |members| {
    members.method("postMessage", |this: This<MessagePort>, value: Value, Opt(options): Opt<Value>| {
        post_message(&this, &value, &transfer_list(options)?)
    });
    members.method("start", |this: This<MessagePort>| start(&this));
    members.method("close", |this: This<MessagePort>| this.close());
    members.attribute(
        "onmessage",
        |this: This<MessagePort>| events::handler_of(&this.upcast(), "message"),
        |this: This<MessagePort>, handler: Value| {
            events::set_handler(&this.target, "message", handler);
            start(&this);
        },
    );
    events::define_handlers(members, &["onmessageerror"]);
});

struct MessageChannel {
    port1: Obj<MessagePort>,
    port2: Obj<MessagePort>,
}

native!(MessageChannel: MESSAGE_CHANNEL, trace { port1, port2 });

interface!(pub MESSAGE_CHANNEL: "MessageChannel", |members| {
    members.constructor(|new: New<MessageChannel>| {
        let [port1, port2] = MessagePort::pair()?;
        new.create(MessageChannel { port1, port2 })
    });
    members.getter("port1", |this: This<MessageChannel>| this.port1.clone());
    members.getter("port2", |this: This<MessageChannel>| this.port2.clone());
});
