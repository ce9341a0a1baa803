//! <https://dom.spec.whatwg.org/#interface-shadowroot>

pub mod slots;

use dom::{DomError, NodeId, ShadowRoot, ShadowRootInit};
use engine::{Dictionary, Members, Obj, Result, This, enumeration, interface};

use super::{
    events,
    nodes::{
        DOCUMENT_FRAGMENT, Node, OrThrow, ThisElement, find, mutation, receiver, with_tree, with_tree_mut,
        wrap,
    },
    parsing,
};
use crate::html::{
    custom_elements::association,
    elements::{interfaces, reactions},
};

enumeration!(
    enum ShadowRootMode {
        Open = "open",
        Closed = "closed",
    }
);
enumeration!(
    enum SlotAssignmentMode {
        Manual = "manual",
        Named = "named",
    }
);

receiver!(pub ThisShadowRoot: |tree, id| tree.shadow_root_data(id).is_some());

fn init_of(root: NodeId) -> ShadowRootInit {
    with_tree(|tree| tree.shadow_root_data(root).map(|data| data.init)).unwrap_or_default()
}

/// <https://dom.spec.whatwg.org/#concept-attach-a-shadow-root>
fn attach_shadow(this: ThisElement, options: Dictionary) -> Result<Obj<Node>> {
    let (clonable, registry) =
        (options.get_or_default("clonable")?, association::read_option(&options, &this)?);
    let init = ShadowRootInit {
        clonable,
        delegates_focus: options.get_or_default("delegatesFocus")?,
        closed: options.require::<ShadowRootMode>("mode")? == ShadowRootMode::Closed,
        serializable: options.get_or_default("serializable")?,
        manual_slot_assignment: options.get("slotAssignment")? == Some(SlotAssignmentMode::Manual),
    };
    if reactions::disables_shadow(this.id) {
        return Err(DomError::NotSupported("attachShadow() is disabled by disabledFeatures.")).or_throw();
    }
    let claimed = with_tree_mut(|tree| {
        let root = tree.shadow_root(this.id)?;
        let data = tree.shadow_root_data_mut(root).filter(|data| data.init.closed == init.closed)?;
        std::mem::take(&mut data.declarative).then_some(root)
    });
    if let Some(root) = claimed {
        while let Some(child) = with_tree(|tree| tree.first_child(root)) {
            mutation::remove(child)?;
        }
        return wrap(root);
    }
    let root =
        with_tree_mut(|tree| tree.attach_shadow_root(this.id, ShadowRoot { init, declarative: false }));
    let root = wrap(root.or_throw()?)?;
    reactions::shadow_attached(&this, root.id, registry).map(|()| root)
}

pub(super) fn define_on_element(members: &mut Members) {
    members.method("attachShadow", attach_shadow);
    members.getter("shadowRoot", |this: ThisElement| {
        find(|tree| tree.shadow_root(this.id).filter(|&root| !init_of(root).closed))
    });
    define_assigned_slot(members);
}

pub(super) fn define_assigned_slot(members: &mut Members) {
    members.getter("assignedSlot", |this: This<Node>| find(|tree| tree.find_slot(this.id, true)));
}

interface!(pub SHADOW_ROOT: "ShadowRoot" extends DOCUMENT_FRAGMENT, |members| {
    members.getter("mode", |this: ThisShadowRoot| {
        if init_of(this.id).closed { ShadowRootMode::Closed } else { ShadowRootMode::Open }
    });
    members.getter("slotAssignment", |this: ThisShadowRoot| {
        if init_of(this.id).manual_slot_assignment { SlotAssignmentMode::Manual } else { SlotAssignmentMode::Named }
    });
    members.getter("delegatesFocus", |this: ThisShadowRoot| init_of(this.id).delegates_focus);
    members.getter("clonable", |this: ThisShadowRoot| init_of(this.id).clonable);
    members.getter("serializable", |this: ThisShadowRoot| init_of(this.id).serializable);
    members.getter("host", |this: ThisShadowRoot| find(|tree| tree.host(this.id)));
    events::define_handlers(members, &["onslotchange"]);
    parsing::define_inner_markup(members);
    interfaces::extend_shadow_root(members);
});
