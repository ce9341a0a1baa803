//! Telling the run's other tabs, and hearing from them.
//!
//! The browser process only puts notices in one order and passes them on. Each tab keeps its own copy of what they
//! share, as Chromium's renderers do with storage.

use driver::{Delivery, Mode, ThreadId};
use event_loop::{Arrival, TaskSource, Time};
use protocol::{
    tabs::{Audience, FromTab, Notice, TRIP},
    trace::{Event, Heard},
};
use serde::{Deserialize, Serialize};

use super::{Label, Mail, Tab, agent};
use crate::{
    html::{messaging, storage},
    recorder, user, web_locks,
};

/// Changes to storage and answers about locks arrive in the browser's order, so a lock's holder sees all that the
/// last one stored.
pub const IN_BROWSERS_ORDER: u64 = u64::MAX;

#[derive(Serialize, Deserialize)]
pub enum News {
    Storage(storage::Change),
    Cookie(storage::cookies::Change),
    Broadcast(messaging::Broadcast),
    Lock(web_locks::Message),
    /// The user has turned to this tab, by the step at that position.
    User(usize),
}

/// A notice as it is heard, and the tasks that it leads to. No thread of the tab need be running.
pub struct Hearing<'a> {
    pub tab: &'a Tab,
    pub notice: &'a Notice,
    deliveries: &'a mut Vec<Delivery<Mail>>,
}

impl Hearing<'_> {
    pub fn mail(
        &mut self,
        to: ThreadId,
        label: Label,
        (channel, source): (u64, TaskSource),
        cause: protocol::trace::Mark,
        steps: impl FnOnce() -> engine::Result<()> + Send + 'static,
    ) {
        let Notice { from, sent, chain, is_needed, mark, .. } = *self.notice;
        let heard = self.tab.has_company().then_some(Heard { tab: from as u32, sent, mark });
        let steps = move || {
            heard.into_iter().for_each(|heard| recorder::record(|| Event::Heard(heard.into())));
            steps()
        };
        let at =
            if self.tab.driver.mode() == Mode::Virtual { sent + TRIP } else { self.tab.driver.real_time() };
        let mail = Mail::from_browser(label, Arrival { at, channel, source, chain }, cause, Box::new(steps));
        self.deliveries.push(Delivery { to, at, is_needed, mail });
    }

    fn hear(&mut self, news: News) {
        match news {
            News::Storage(change) => change.hear(self),
            News::Cookie(change) => change.hear(self),
            News::Broadcast(broadcast) => broadcast.hear(self),
            News::Lock(message) => message.hear(self),
            News::User(step) => user::hear_of_arrival(self, step),
        }
    }
}

/// Works on a thread that is being stopped too, which still has to let go of its locks.
pub fn post(audience: Audience, news: News) {
    let agent = agent();
    let (tab, sent) = (&agent.tab, agent.thread.sync());
    if tab.driver.is_over() {
        return;
    }
    let chain = agent.event_loop().chain(sent);
    let is_needed = agent.keeps_the_run_going(chain, sent);
    let mark = recorder::mark_message();
    let notice = Notice { from: tab.job.tab, sent, audience, chain, is_needed, mark, body: None };
    recorder::flush();
    if tab.has_company() {
        let body = protocol::encode(&news).ok().map(Into::into);
        tab.embedder.tell_tabs(FromTab::Notice(Notice { body, ..notice }));
        agent.thread.expect_answer(sent + TRIP);
    } else if audience == Audience::Site {
        let mut deliveries = Vec::new();
        Hearing { tab, notice: &notice, deliveries: &mut deliveries }.hear(news);
        deliveries.into_iter().for_each(|Delivery { to, mail, .. }| agent.thread.send(to, mail, is_needed));
    }
}

impl Tab {
    /// The run has other tabs.
    pub(crate) fn has_company(&self) -> bool {
        !self.job.tabs.is_empty()
    }

    pub(super) fn join_the_others(&self) {
        let embedder = self.embedder.clone();
        self.driver.join(move |driver::Standing { next, is_needed, admitted }| {
            embedder.tell_tabs(FromTab::Standing { next, is_needed, grants: admitted })
        });
    }

    /// Takes a [grant](protocol::tabs::ToTab::Grant). Call it from a thread that is not the page's.
    pub fn admit(&self, granted: Time, notices: &[Notice]) {
        let mut deliveries = Vec::new();
        for notice in notices {
            let mut hearing = Hearing { tab: self, notice, deliveries: &mut deliveries };
            match &notice.body {
                Some(body) => protocol::decode(body).into_iter().for_each(|news| hearing.hear(news)),
                None => web_locks::hear_of_end(&mut hearing),
            }
        }
        self.driver.admit(granted, deliveries);
    }
}
