//! When reactions run. <https://html.spec.whatwg.org/#custom-element-reactions>

use std::cell::{Cell, RefCell};

use engine::{Call, Function, Obj, Param, Result, Trace, Tracer, Value};

use super::{Custom, Definition, Lifecycle, definition_of, upgrade::upgrade};
use crate::{agent::agent, dom::nodes::Node, html::scripting::Callback};

pub(super) enum Reaction {
    Upgrade(Obj<Definition>),
    Callback(Lifecycle, Callback, Vec<Value>),
}

impl Trace for Reaction {
    fn trace(&self, tracer: &Tracer) {
        match self {
            Self::Upgrade(definition) => definition.trace(tracer),
            Self::Callback(_, callback, arguments) => {
                callback.trace(tracer);
                arguments.trace(tracer);
            }
        }
    }
}

thread_local! {
    /// The element queues of the reactions stack, end to end.
    static STACK: RefCell<Vec<Obj<Node>>> = const { RefCell::new(Vec::new()) };
    static DEPTH: Cell<u32> = const { Cell::new(0) };
}

/// An element queue, whose reactions run when it is dropped. As a binding's last parameter it is made once the
/// arguments are converted, and dropped as the binding returns. <https://html.spec.whatwg.org/#cereactions>
#[must_use]
pub struct CeReactions {
    start: usize,
}

impl CeReactions {
    #[inline]
    pub fn enter() -> Self {
        DEPTH.set(DEPTH.get() + 1);
        Self { start: STACK.with_borrow(Vec::len) }
    }

    /// As in Chromium, the queue stays current while it is processed.
    #[cold]
    fn process(&self) {
        let element_at = |index| STACK.with_borrow(|stack| stack.get(index).cloned());
        (self.start..).map_while(element_at).for_each(|element| react(&element));
        drop(STACK.with_borrow_mut(|stack| stack.split_off(self.start)));
    }
}

impl Param for CeReactions {
    #[inline]
    fn take(_: &Call, _: &mut usize) -> Result<Self> {
        Ok(Self::enter())
    }
}

impl Drop for CeReactions {
    #[inline]
    fn drop(&mut self) {
        if STACK.with_borrow(Vec::len) > self.start {
            self.process();
        }
        DEPTH.set(DEPTH.get() - 1);
    }
}

/// For changes that no binding made, such as the user's. <https://html.spec.whatwg.org/#backup-element-queue>
#[derive(Default)]
struct BackupQueue(RefCell<Vec<Obj<Node>>>);

fn process_backup_queue() {
    let _reactions = CeReactions::enter();
    STACK.with_borrow_mut(|stack| stack.extend(agent().state::<BackupQueue>().0.take()));
}

pub(super) fn enqueue(element: &Obj<Node>, reaction: Reaction) -> Result<()> {
    element.state::<Custom>().reactions.borrow_mut().push_back(reaction);
    if DEPTH.get() > 0 {
        STACK.with_borrow_mut(|stack| stack.push(element.clone()));
        return Ok(());
    }
    let backup = agent().state::<BackupQueue>();
    if backup.0.borrow().is_empty() {
        engine::queue_microtask(&Function::new("custom element reactions", process_backup_queue)?)?;
    }
    backup.0.borrow_mut().push(element.clone());
    Ok(())
}

/// Does nothing if the element has no such callback.
/// <https://html.spec.whatwg.org/#enqueue-a-custom-element-callback-reaction>
pub fn enqueue_callback(element: &Obj<Node>, kind: Lifecycle, arguments: Vec<Value>) -> Result<()> {
    let Some(definition) = definition_of(element) else { return Ok(()) };
    match definition.callback(kind) {
        Some(callback) => enqueue(element, Reaction::Callback(kind, callback.clone(), arguments)),
        None if kind == Lifecycle::ConnectedMove => [Lifecycle::Disconnected, Lifecycle::Connected]
            .into_iter()
            .try_for_each(|kind| enqueue_callback(element, kind, Vec::new())),
        None => Ok(()),
    }
}

/// <https://html.spec.whatwg.org/#invoke-custom-element-reactions>
fn react(element: &Obj<Node>) {
    let next = || element.state::<Custom>().reactions.borrow_mut().pop_front();
    while let Some(reaction) = next().filter(|_| !engine::is_halted()) {
        match reaction {
            Reaction::Upgrade(definition) => upgrade(element, &definition),
            Reaction::Callback(kind, callback, arguments) => {
                callback.invoke(kind.as_str(), element.as_value(), &arguments);
            }
        }
    }
}
