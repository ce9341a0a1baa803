//! The processes and threads that had a part in a run, and the messages between them.

use std::{fmt, rc::Rc};

use event_loop::{TaskSource, Time, Wait};
use protocol::{
    Sender,
    trace::{TOGETHER, tab_of},
};
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::{Graph, SpanId, TaskId, Words};

/// An end of a message.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Party {
    Browser,
    Network,
    /// The thread that runs `--routes`. It is not traced.
    Routes,
    Thread(Rc<str>),
}

impl From<Sender> for Party {
    fn from(sender: Sender) -> Self {
        match sender {
            Sender::Browser | Sender::Folder | Sender::Recording | Sender::User => Self::Browser,
            Sender::Server => Self::Network,
            Sender::Routes => Self::Routes,
        }
    }
}

impl fmt::Display for Party {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Browser => "browser process",
            Self::Network => "network process",
            Self::Routes => "routes",
            Self::Thread(name) => name,
        })
    }
}

#[derive(Serialize)]
pub struct Process {
    pub name: String,
    /// Those of a renderer.
    pub threads: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MessageKind {
    Request,
    Reply,
    Input,
    /// From one thread to another, in the same tab or not.
    Message,
}

pub struct Message {
    pub kind: MessageKind,
    pub from: Party,
    pub to: Party,
    /// The browser process passes it on.
    pub is_relayed: bool,
    pub sent: Time,
    pub arrived: Time,
    /// The code that sent it, or else the task that it became.
    pub span: Option<SpanId>,
    subject: Subject,
}

enum Subject {
    Request(usize),
    Task(TaskId),
}

impl Message {
    /// Such as `page → browser process → network process`.
    pub fn route(&self) -> String {
        let relay = if self.is_relayed { format!("{} → ", Party::Browser) } else { String::new() };
        format!("{} → {relay}{}", self.from, self.to)
    }
}

impl Graph {
    fn has_tabs(&self) -> bool {
        self.threads.iter().any(|(id, _)| tab_of(*id) > 0)
    }

    /// Whether the browser process stands between a thread and this sender.
    fn is_behind_browser(&self, sender: Sender) -> bool {
        sender == Sender::Server || sender == Sender::Routes && self.has_tabs()
    }

    /// The thread that sent the notice behind a task. It is known only if the notice is the task's cause too, so for
    /// a lock that another tab has freed, it is that tab as a whole.
    pub(crate) fn notifier(&self, id: TaskId) -> Option<Rc<str>> {
        let (tab, _) = self.tasks[id].heard?;
        let cause =
            self.tasks[id].asked.map(|moment| &self.tasks[self.task_at(self.moments[moment].point)].thread);
        let mut threads = self.threads.iter().filter(|(id, _)| tab_of(*id) == tab).map(|(_, name)| name);
        threads.clone().find(|name| Some(*name) == cause).or(threads.next()).cloned()
    }

    /// The network process is there only if the run has asked it for something.
    pub fn processes(&self) -> Vec<Process> {
        let uses = |sender| self.requests.iter().any(|request| request.sender == sender);
        let plain = |party: Party| Process { name: party.to_string(), threads: Vec::new() };
        let mut processes = vec![plain(Party::Browser)];
        processes.extend(uses(Sender::Server).then(|| plain(Party::Network)));
        let mut threads: Vec<_> = self.threads.iter().collect();
        threads.sort_by_key(|(id, _)| tab_of(*id));
        for threads in threads.chunk_by(|(a, _), (b, _)| tab_of(*a) == tab_of(*b)) {
            let threads = threads.iter().map(|(_, name)| name.to_string()).collect();
            processes.push(Process { name: "renderer".into(), threads });
        }
        if uses(Sender::Routes) {
            // Tabs share their routes, which then have a renderer to themselves.
            processes
                .extend(self.has_tabs().then(|| Process { name: "renderer".into(), threads: Vec::new() }));
            processes
                .last_mut()
                .into_iter()
                .for_each(|renderer| renderer.threads.push(Party::Routes.to_string()));
        }
        processes
    }

    /// The message that became this task, if it came from another thread or process.
    pub(crate) fn message_for(&self, id: TaskId) -> Option<Message> {
        let task = &self.tasks[id];
        let is_relayed =
            task.heard.is_some() || task.sender.is_some_and(|sender| self.is_behind_browser(sender));
        let (kind, from, sent) = match (task.heard, task.sender) {
            (Some((_, sent)), _) => (MessageKind::Message, Party::Thread(self.notifier(id)?), sent),
            (_, Some(Sender::User)) => (MessageKind::Input, Party::Browser, task.due),
            (_, Some(sender)) => (MessageKind::Reply, sender.into(), task.due),
            (None, None) => {
                let moment = &self.moments[task.received.or(task.asked)?];
                let thread = &self.tasks[self.task_at(moment.point)].thread;
                (*thread != task.thread)
                    .then(|| (MessageKind::Message, Party::Thread(thread.clone()), moment.time))?
            }
        };
        Some(Message {
            kind,
            is_relayed,
            from,
            to: Party::Thread(task.thread.clone()),
            sent,
            arrived: task.due.max(sent),
            span: Some(task.run.as_ref()?.span),
            subject: Subject::Task(id),
        })
    }

    /// The requests, and all that was delivered, by when they were sent. Parts of a reply that come together are one.
    pub fn messages(&self) -> Vec<Message> {
        let requests = self.requests.iter().enumerate().map(|(index, request)| Message {
            kind: MessageKind::Request,
            from: Party::Thread(request.thread.clone()),
            to: request.sender.into(),
            is_relayed: self.is_behind_browser(request.sender),
            sent: request.time,
            arrived: request.time,
            span: request.span,
            subject: Subject::Request(index),
        });
        let mut last_parts = FxHashMap::default();
        let is_first_part = |&id: &TaskId| {
            let task = &self.tasks[id];
            let (Wait::Arrival { channel }, Some(sender)) = (task.wait, task.sender) else { return true };
            let last = last_parts.insert((task.thread.clone(), channel), task.due);
            sender == Sender::User || last.is_none_or(|last| task.due - last > TOGETHER)
        };
        let delivered = self.ran().filter(is_first_part).filter_map(|task| self.message_for(task));
        let mut messages: Vec<_> = requests.chain(delivered).collect();
        messages.sort_by_key(|message| (message.sent, message.span));
        messages
    }
}

impl Words<'_> {
    /// Such as `GET /a.json on line 3, refused`.
    pub fn message(&self, message: &Message) -> String {
        match message.subject {
            Subject::Task(id) => match (&self.graph.tasks[id], message.kind) {
                (task, MessageKind::Message) if task.source == TaskSource::Networking => {
                    format!("its script, {}", task.detail)
                }
                (task, _) if task.source == TaskSource::NavigationAndTraversal => {
                    format!("the document {}", task.detail)
                }
                _ => self.task_alone(id),
            },
            Subject::Request(index) => {
                let request = &self.graph.requests[index];
                let outcome = match request.sender {
                    Sender::Folder => ", answered from the folder",
                    Sender::Recording => ", answered from the recording",
                    Sender::Browser => ", refused",
                    Sender::Server | Sender::Routes | Sender::User => "",
                };
                format!("{}{}{outcome}", request.text, self.located("on", &request.site))
            }
        }
    }
}
