//! <https://html.spec.whatwg.org/#broadcasting-to-other-browsing-contexts>

use std::{cell::RefCell, collections::BTreeMap, sync::Arc};

use driver::{LATENCY, ThreadId};
use engine::{JsString, New, Obj, Result, This, Thrown, Value, interface, native};
use event_loop::TaskSource;
use parking_lot::Mutex;
use protocol::tabs::{Audience, TRIP};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::deliver;
use crate::{
    agent::{Hearing, Mail, News, agent, post},
    dom::events::{self, EVENT_TARGET, EventTarget},
    html::{GlobalScope, structured_data::Serialized},
};

/// HTML puts all broadcasts on one task source, so they share a channel that no id names.
const CHANNEL: u64 = 0;
const LABEL: &str = "broadcast message";

pub struct BroadcastChannel {
    target: EventTarget,
    global: Obj<GlobalScope>,
    name: JsString,
    id: u64,
}

native!(BroadcastChannel: BROADCAST_CHANNEL, base target, trace { global, name });

/// The tab's open channels with each origin and name, oldest first.
#[derive(Default)]
struct Rooms(Mutex<FxHashMap<Room, BTreeMap<u64, ThreadId>>>);

type Room = (url::Origin, Vec<u16>);

/// This thread's open channels.
#[derive(Default)]
struct Open(RefCell<FxHashMap<u64, Obj<BroadcastChannel>>>);

fn find_open(id: u64) -> Option<Obj<BroadcastChannel>> {
    agent().state::<Open>().0.borrow().get(&id).filter(|channel| !channel.global.is_discarded.get()).cloned()
}

impl BroadcastChannel {
    fn with_room<R>(&self, act: impl FnOnce(&mut BTreeMap<u64, ThreadId>) -> R) -> R {
        let agent = agent();
        agent.sync();
        act(agent
            .tab
            .state::<Rooms>()
            .0
            .lock()
            .entry((self.global.origin.clone(), self.name.to_utf16()))
            .or_default())
    }
}

fn construct(new: New<BroadcastChannel>, name: JsString) -> Result<Obj<BroadcastChannel>> {
    let agent = agent();
    let (global, id) = (GlobalScope::current(), agent.tab.new_id());
    let channel = new.create(BroadcastChannel { target: EventTarget::default(), global, name, id })?;
    channel.with_room(|room| room.insert(id, agent.thread.id()));
    agent.state::<Open>().0.borrow_mut().insert(id, channel.clone());
    Ok(channel)
}

fn post_message(this: This<BroadcastChannel>, value: Value) -> Result<()> {
    if this.global.is_discarded.get() {
        return Ok(());
    }
    if find_open(this.id).is_none() {
        return Err(Thrown::dom(
            "InvalidStateError",
            "Failed to execute 'postMessage' on 'BroadcastChannel': Channel is closed",
        ));
    }
    let message: Arc<Serialized> = Serialized::message(&value, &[])?.into();
    for (id, thread) in this.with_room(|room| room.clone()).into_iter().filter(|(id, _)| *id != this.id) {
        let message = message.clone();
        // In Chromium it goes through the browser process even within a tab.
        Mail::new(LABEL, CHANNEL, move || receive(id, &message)).delayed_by(TRIP - LATENCY).send(thread);
    }
    if agent().tab.has_company() && this.global.origin.is_tuple() {
        let (origin, name) = (this.global.origin.ascii_serialization(), this.name.to_utf16());
        post(
            Audience::RestOfSite,
            News::Broadcast(Broadcast { origin, name, message: Arc::unwrap_or_clone(message) }),
        );
    }
    Ok(())
}

fn receive(id: u64, message: &Serialized) -> Result<()> {
    let Some(channel) = find_open(id) else { return Ok(()) };
    let _entered = channel.global.realm.enter();
    deliver(message, &channel.upcast(), |event| {
        event.with("origin", channel.global.origin.ascii_serialization())
    })
}

/// On its way to other tabs.
#[derive(Serialize, Deserialize)]
pub struct Broadcast {
    origin: String,
    name: Vec<u16>,
    message: Serialized,
}

impl Broadcast {
    pub fn hear(self, hearing: &mut Hearing) {
        let Ok(origin) = url::Url::parse(&self.origin).map(|url| url.origin()) else { return };
        let room = hearing.tab.state::<Rooms>().0.lock().get(&(origin, self.name)).cloned();
        let message = Arc::new(self.message);
        for (id, thread) in room.unwrap_or_default() {
            let (message, way) = (message.clone(), (CHANNEL, TaskSource::Port(CHANNEL)));
            hearing.mail(thread, LABEL.into(), way, hearing.notice.mark, move || receive(id, &message));
        }
    }
}

interface!(pub BROADCAST_CHANNEL: "BroadcastChannel" extends EVENT_TARGET, |members| {
    members.constructor(construct);
    members.getter("name", |this: This<BroadcastChannel>| this.name.clone());
    members.method("postMessage", post_message);
    members.method("close", |this: This<BroadcastChannel>| {
        this.with_room(|room| room.remove(&this.id));
        agent().state::<Open>().0.borrow_mut().remove(&this.id);
    });
    events::define_handlers(members, &["onmessage", "onmessageerror"]);
});
