//! What crosses the renderer's edge: requests that go out, and the tasks that bring replies and input.

use std::hash::BuildHasher;

use engine::Site;
use event_loop::{TaskSource, Wait};
use protocol::{Request, Sender, labels, trace::Event};
use rustc_hash::{FxBuildHasher, FxHashMap};
use url::Url;

use super::{Activity, Recorder, when};
use crate::agent::{Label, Task};

/// Nothing says when a reply is over, so the oldest are forgotten in generations of this size.
const GENERATION: usize = 50_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    /// A hash of the URL, which labels a reply's tasks, until the first of them has named its channel.
    Url(u64),
    Channel(u64),
}

fn key_of(url: &str) -> Key {
    Key::Url(FxBuildHasher.hash_one(url.split('#').next()))
}

/// Who sends each reply that is expected.
#[derive(Default)]
pub(super) struct Senders {
    young: FxHashMap<Key, Sender>,
    old: FxHashMap<Key, Sender>,
}

impl Senders {
    fn insert(&mut self, key: Key, sender: Sender) {
        if self.young.len() >= GENERATION {
            self.old = std::mem::take(&mut self.young);
        }
        self.young.insert(key, sender);
    }

    fn take(&mut self, key: Key) -> Option<Sender> {
        self.young.remove(&key).or_else(|| self.old.remove(&key))
    }

    /// The thread has waited for this reply, so no task brings it.
    pub fn forget(&mut self, url: &Url) {
        self.take(key_of(url.as_str()));
    }

    pub fn of(&mut self, task: &event_loop::Task<Task>) -> Option<Sender> {
        let (Wait::Arrival { channel }, label) = (task.wait, &task.payload.label) else { return None };
        match task.source {
            TaskSource::UserInteraction => {
                (![labels::LOOK, labels::WAIT].contains(&label.name)).then_some(Sender::User)
            }
            TaskSource::Networking | TaskSource::NavigationAndTraversal => {
                let known = self.take(Key::Channel(channel));
                let sender = known.or_else(|| self.take(key_of(label.detail.as_deref()?)))?;
                self.insert(Key::Channel(channel), sender);
                Some(sender)
            }
            _ => None,
        }
    }
}

/// Takes a request before it goes out. The result takes who has answered it.
pub fn requesting(request: &Request) -> impl FnOnce(Sender) + use<> {
    let text = when(Activity::Tracing, |_| {
        Some(format!("{} {}", request.method, Label::detailed("", &request.url).stable_detail()))
    });
    move |sender| {
        let Some(text) = text else { return };
        when(Activity::Tracing, |recorder: &mut Recorder| {
            let site = recorder.site(&Site::here());
            recorder.emit(Event::Requested { text: text.into(), sender, site });
        })
    }
}

/// The next arrival that is labelled with this URL, and all on its channel, come from `sender`.
pub fn expect_reply(url: &Url, sender: Sender) {
    when(Activity::Tracing, |recorder| recorder.senders.insert(key_of(url.as_str()), sender));
}
