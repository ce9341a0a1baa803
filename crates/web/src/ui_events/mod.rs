//! The events of a mouse and a keyboard, and their default actions. <https://w3c.github.io/uievents/>

mod coordinates;
pub mod keyboard;
mod kinds;
pub mod mouse;
pub mod pointer_capture;
pub mod wheel;

use std::cell::RefCell;

use dom::{ElementState, NodeId, Tree};
use engine::{Interface, Obj, Result};
pub use kinds::*;

use crate::dom::{
    events::{EVENT, Event, EventKind},
    nodes::{Node, with_tree_mut, wrap_all},
};

pub const EXPOSED: &[&Interface] = &[
    &COMPOSITION_EVENT.interface,
    &FOCUS_EVENT.interface,
    &INPUT_EVENT.interface,
    &KEYBOARD_EVENT.interface,
    &MOUSE_EVENT.interface,
    &POINTER_EVENT.interface,
    &TEXT_EVENT.interface,
    &UI_EVENT.interface,
    &WHEEL_EVENT.interface,
];

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub struct Flags: u8 {
        const BUBBLES = 1;
        const CANCELABLE = 2;
        const COMPOSED = 4;
        /// It tells of something that has happened, as `input` does.
        const NOTICE = Self::BUBBLES.bits() | Self::COMPOSED.bits();
    }
}

/// Fires a trusted event that is made in the target's realm and completed by `finish`. Returns whether no listener
/// cancelled it.
pub fn fire(
    target: &Obj<Node>,
    kind: &'static EventKind,
    event_type: &'static str,
    flags: Flags,
    finish: impl FnOnce(Event) -> Result<Event>,
) -> Result<bool> {
    let global = target.global();
    let _entered = global.realm.enter();
    let event = Event::trusted(kind, event_type);
    event.bubbles.set(flags.contains(Flags::BUBBLES));
    event.cancelable.set(flags.contains(Flags::CANCELABLE));
    event.composed.set(flags.contains(Flags::COMPOSED));
    let event = if kind.inherits_from(&UI_EVENT) { event.with("view", target.window())? } else { event };
    finish(event)?.fire_at(&target.upcast())
}

pub fn fire_plain(target: &Obj<Node>, event_type: &'static str, flags: Flags) -> Result<bool> {
    fire(target, &EVENT, event_type, flags, Ok)
}

/// The node and what it is shown inside of, innermost first.
pub fn flat_ancestors(tree: &Tree, node: NodeId) -> Vec<NodeId> {
    std::iter::successors(Some(node), |&node| tree.flat_parent(node)).collect()
}

/// The nodes that are in a state such as `:hover`.
#[derive(Default)]
pub struct Marked(RefCell<Vec<Obj<Node>>>);

impl Marked {
    pub fn nodes(&self) -> Vec<Obj<Node>> {
        self.0.borrow().clone()
    }

    pub fn set(&self, state: ElementState, nodes: Vec<NodeId>) -> Result<()> {
        let old = self.0.replace(wrap_all(nodes.iter().copied())?);
        with_tree_mut(|tree| {
            old.iter().for_each(|node| tree.set_state(node.id, state, false));
            nodes.iter().for_each(|&node| tree.set_state(node, state, true));
        });
        Ok(())
    }
}
