//! <https://html.spec.whatwg.org/#broadcasting-to-other-browsing-contexts>

use std::{cell::RefCell, collections::BTreeMap, sync::Arc, time::Duration};

use driver::ThreadId;
use engine::{JsString, New, Obj, Result, This, Thrown, Value, interface, native};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use super::deliver;
use crate::{
    agent::{Mail, agent},
    dom::events::{self, EVENT_TARGET, EventTarget},
    html::{GlobalScope, structured_data::Serialized},
};

/// In Chromium each message goes through the browser process.
const ROUND_TRIP: Duration = Duration::from_micros(200);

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
        let receive = move || {
            let Some(channel) = find_open(id) else { return Ok(()) };
            let _entered = channel.global.realm.enter();
            deliver(&message, &channel.upcast(), |event| {
                event.with("origin", channel.global.origin.ascii_serialization())
            })
        };
        // HTML puts all broadcasts on one task source, so they share a channel that no id names.
        Mail::new("broadcast message", 0, receive).delayed_by(ROUND_TRIP).send(thread);
    }
    Ok(())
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
