//! <https://html.spec.whatwg.org/#the-label-element>

use dom::{NodeId, Tree, local_name};
use engine::{Interface, Members, Obj, Result, Value};

use super::{InputType, association, form_owner, tag};
use crate::{
    dom::{
        collections::{Collection, NODE_LIST},
        events::Event,
        nodes::{Node, find, receiver, with_tree},
    },
    html::{
        elements::{
            html_interface,
            reflection::{Unchecked, string},
            steps::Steps,
        },
        focus,
    },
    ui_events::mouse,
};

receiver!(ThisLabel: html "label");

pub static STEPS: Steps = Steps { activate: Some(activate), ..Steps::NONE };

/// <https://html.spec.whatwg.org/#category-label>
fn is_labelable(tree: &Tree, node: NodeId) -> bool {
    (association::is_submittable(tree, node) && InputType::of(tree, node) != Some(InputType::Hidden))
        || matches!(tag(tree, node), "meter" | "output" | "progress")
}

/// `None` for other elements than a label. <https://html.spec.whatwg.org/#labeled-control>
pub fn labeled_control(tree: &Tree, label: NodeId) -> Option<NodeId> {
    let can_be_labeled = |&node: &NodeId| is_labelable(tree, node);
    match tree.attribute(label, &local_name!("for")) {
        _ if tag(tree, label) != "label" => None,
        Some(id) => tree.element_by_id(tree.root(label), id).filter(can_be_labeled),
        None => tree.descendants(label).find(can_be_labeled),
    }
}

fn activate(label: &Obj<Node>, click: &Obj<Event>) -> Result<()> {
    let Some(control) = find(|tree| labeled_control(tree, label.id))? else { return Ok(()) };
    let target = click.target.borrow().as_ref().and_then(|target| target.downcast::<Node>());
    let was_on_a_control = target.is_some_and(|target| {
        with_tree(|tree| {
            let mut inside = tree.inclusive_ancestors(target.id).take_while(|&node| node != label.id);
            inside.any(|node| {
                node == control.id || matches!(tag(tree, node), "select" | "textarea" | "details")
            })
        })
    });
    if was_on_a_control {
        return Ok(());
    }
    focus::focus(&control)?;
    mouse::synthetic_click(&control, click.is_trusted.get())
}

/// <https://html.spec.whatwg.org/#dom-lfe-labels>
pub fn labels_of(control: &Obj<Node>) -> Result<Value> {
    if !with_tree(|tree| is_labelable(tree, control.id)) {
        return Ok(Value::NULL);
    }
    let labels = |tree: &Tree, control| {
        tree.inclusive_descendants(tree.root(control))
            .filter(|&label| labeled_control(tree, label) == Some(control))
            .collect()
    };
    control.same_object("labels", || Collection::computed(control, labels).into_node_list(&NODE_LIST))
}

pub fn define_labels(members: &mut Members, interface: &'static Interface) {
    members.getter("labels", move |this: Unchecked| labels_of(&this.check(interface)?));
}

html_interface!(pub HTML_LABEL_ELEMENT: "HTMLLabelElement", [string("htmlFor").of("for")], |members| {
    members.getter("control", |this: ThisLabel| find(|tree| labeled_control(tree, this.id)));
    members.getter("form", |this: ThisLabel| find(|tree| {
        form_owner(tree, labeled_control(tree, this.id).filter(|&control| association::is_listed(tree, control))?)
    }));
});
