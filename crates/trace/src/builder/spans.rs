//! The scripts, callbacks and microtasks that run within a task.

use std::hash::BuildHasher;

use event_loop::Time;
use protocol::{
    labels,
    trace::{Mark, MicrotaskKind, NameId, SiteId},
};
use rustc_hash::FxBuildHasher;

use super::{Builder, Thread, thread::Queued};
use crate::graph::{Microtask, Site, Span, SpanKind, place};

impl Builder {
    pub(super) fn start_script(&mut self, thread: &mut Thread, time: Time, url: String) {
        // An object URL is random, but the task that runs it is not.
        let place =
            if url.starts_with("blob:") { Err(self.identity_at(self.point(thread))) } else { Ok(&url) };
        let identity = self.next_identity(place);
        self.open(thread, time, SpanKind::Script { url }, None, None, identity);
    }

    pub(super) fn start_callback(
        &mut self,
        thread: &mut Thread,
        time: Time,
        api: NameId,
        event: Option<NameId>,
        registered: Mark,
        site: SiteId,
    ) {
        let (registered, site) = (self.moment(registered), thread.site(site));
        let requested_at = site.clone().filter(|_| &*thread.name(api) == labels::ANIMATION_FRAME);
        match thread.occasion.clone() {
            Some(occasion) => self.enter_occasion(thread, time, occasion, registered),
            None if thread.is_in_step => {}
            None => _ = self.enter_part_of_frame(thread, time, registered, &requested_at, None),
        }
        let received = thread.current.and_then(|task| self.graph.tasks[task].received);
        let identity =
            self.next_identity((self.identity_of(registered), self.identity_of(received), "callback"));
        let kind = SpanKind::Callback { api: thread.name(api), event: event.map(|event| thread.name(event)) };
        self.open(thread, time, kind, registered, site, identity);
    }

    pub(super) fn queue_microtask(
        &mut self,
        thread: &mut Thread,
        kind: MicrotaskKind,
        registered: Mark,
        site: SiteId,
    ) {
        let registered =
            self.moment(registered).inspect(|&moment| self.graph.moments[moment].was_answered = true);
        thread.microtasks.push_back(Queued {
            kind,
            point: self.point(thread),
            registered,
            site: thread.site(site),
            occasion: match thread.stack[..] {
                [_, .., span] => self.graph.tasks[self.graph.spans[span].task].occasion.clone(),
                _ => thread.occasion.clone(),
            },
        });
    }

    pub(super) fn start_microtask(&mut self, thread: &mut Thread, time: Time) {
        let unknown =
            Queued { kind: MicrotaskKind::Other, point: None, registered: None, site: None, occasion: None };
        let Queued { kind, point, registered, site: queued_by, occasion } =
            thread.microtasks.pop_front().unwrap_or(unknown);
        occasion.into_iter().for_each(|occasion| self.enter_occasion(thread, time, occasion, None));
        let site = registered.map_or(&queued_by, |moment| &self.graph.moments[moment].site).clone();
        let identity = match self.identity_of(registered) {
            Some(registration) => FxBuildHasher.hash_one((registration, "reaction")),
            None => self.next_identity((self.identity_at(point), place(&site), "microtask")),
        };
        let microtask = Microtask {
            kind,
            queued: point,
            queued_by,
            follows: thread.last_callback,
            position: thread.microtasks_since,
        };
        self.open(thread, time, SpanKind::Microtask(microtask.into()), registered, site, identity);
        thread.microtasks_since += 1;
        let whole = thread.current.map(|task| self.graph.whole(task));
        whole
            .and_then(|task| self.graph.tasks[task].run.as_mut())
            .into_iter()
            .for_each(|run| run.microtasks += 1);
    }

    pub(super) fn open(
        &mut self,
        thread: &mut Thread,
        start: Time,
        kind: SpanKind,
        registered: Option<usize>,
        site: Site,
        identity: u64,
    ) {
        let (Some(task), id) = (thread.current, self.graph.spans.len()) else { return };
        if thread.stack.len() <= 1 && !matches!(kind, SpanKind::Microtask(_)) {
            (thread.last_callback, thread.microtasks_since) = (Some(id), 0);
        }
        self.graph.spans.push(Span {
            kind,
            task,
            outer: thread.stack.last().copied(),
            registered,
            site,
            start,
            identity,
        });
        thread.stack.push(id);
    }
}
