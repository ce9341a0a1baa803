//! A task is made, starts and ends.

use event_loop::{Priority, Time, Wait};
use protocol::{
    Change, labels,
    trace::{Scheduled, Summary},
};

use super::{Builder, Thread};
use crate::graph::{Run, SpanKind, Task, TaskId, place};

impl Builder {
    pub(super) fn schedule(&mut self, thread: &mut Thread, time: Time, scheduled: Scheduled) {
        let Scheduled {
            task,
            label,
            detail,
            site,
            occurrence,
            nth,
            asked,
            sender,
            source,
            wait,
            requested_ms,
            due,
            departures,
        } = scheduled;
        let delay = Change::total(&departures, Change::Delay);
        let request = match wait {
            Wait::Arrival { channel } if &*thread.name(label) == labels::FETCH => {
                let channels = thread.requests.entry(detail.clone()).or_default();
                let next = channels.len() + 1;
                Some(*channels.entry(channel).or_insert(next))
            }
            _ => None,
        };
        thread.pending.insert(task, (self.graph.tasks.len(), false));
        self.graph.tasks.push(Task {
            thread: thread.name.clone(),
            tab: thread.tab,
            is_in_worker: thread.is_worker,
            label: thread.name(label),
            detail,
            site: thread.site(site),
            source,
            wait,
            requested_ms,
            occurrence,
            nth,
            request,
            departures,
            created: self.point(thread),
            asked: self.moment(asked),
            received: None,
            heard: None,
            sender,
            created_at: time,
            due: due + delay,
            queue_length: 0,
            is_cancelled: false,
            was_throttled: false,
            run: None,
            part_of: None,
            occasion: None,
            step: None,
            queued_in: thread.current.filter(|_| thread.is_in_step && thread.stack.len() == 1),
        });
    }

    pub(super) fn start_task(&mut self, thread: &mut Thread, time: Time, id: TaskId, priority: Priority) {
        let Task { label, site, asked, created, .. } = &self.graph.tasks[id];
        let (label, site, origin) =
            (label.clone(), site.clone(), self.identity_of(*asked).or(self.identity_at(*created)));
        let identity = self.next_identity((origin, label, place(&site)));
        let (span, previous) = (self.graph.spans.len(), thread.current.replace(id));
        self.graph.tasks[id].run = Some(Run {
            span,
            start: time,
            end: time,
            priority,
            previous,
            microtasks: 0,
            summary: Default::default(),
            busiest: None,
        });
        thread.stack.clear();
        self.open(thread, time, SpanKind::Task, None, site, identity);
        thread.last_callback = None;
    }

    pub(super) fn finish_task(&mut self, thread: &mut Thread, time: Time, summary: Summary) {
        thread.stack.clear();
        for task in
            thread.current.into_iter().flat_map(|task| [task, self.graph.whole(task)]).collect::<Vec<_>>()
        {
            let Some(run) = &mut self.graph.tasks[task].run else { continue };
            (run.end, run.summary, run.busiest) = (time, summary, thread.site(summary.busiest));
        }
    }
}
