//! What elements and documents gain. <https://drafts.csswg.org/web-animations-1/#the-animatable-interface-mixin>

use dom::Tree;
use engine::{Dictionary, Members, Obj, Object, Opt, Result, This, Value};

use super::{
    animation::Animation,
    effect::Effect,
    frames::{Animations, sort_in_composite_order},
    timeline::Timeline,
};
use crate::{
    agent::Origin,
    dom::nodes::{Node, ThisDocument, ThisElement, with_tree},
    layout::Reason,
};

fn animate(this: ThisElement, frames: Option<Object>, Opt(options): Opt<Value>) -> Result<Obj<Animation>> {
    let options = options.unwrap_or_default();
    let effect = Obj::new(Effect::from_arguments(Some(this.0.clone()), frames, &options)?)?;
    let options = Dictionary::new(&options).unwrap_or_default();
    let id = options.get_or_default("id")?;
    let timeline = options.get("timeline")?.map_or_else(|| Timeline::of(&this).map(Some), Ok)?;
    let animation = Obj::new(Animation::new(timeline, None, Origin::here()))?;
    animation.id.replace(id);
    Animation::set_effect(&animation, Some(effect))?;
    Animation::change(&animation, |playback| playback.play(true)).map(|()| animation)
}

/// The relevant animations of the node itself, or of all that is in it.
fn animations_of(node: &Node, is_deep: bool) -> Vec<Obj<Animation>> {
    node.window().inspect(|window| super::style::flush(window, Reason::Forced("getAnimations")));
    let all = Animations::get();
    let mut animations =
        if is_deep { all.relevant.borrow().all() } else { all.relevant.borrow().on([node.id]) };
    let test = |tree: &Tree, target, is_pseudo: bool| {
        // Chromium leaves out those of elements that are in no document.
        tree.is_connected(target)
            && if is_deep {
                tree.is_inclusive_ancestor(node.id, target)
            } else {
                target == node.id && !is_pseudo
            }
    };
    animations.retain(|animation| {
        let Some(effect) = animation.effect() else { return false };
        let (target, is_pseudo) = (effect.target.borrow().clone(), !effect.pseudo_element.get().is_empty());
        target.is_some_and(|target| with_tree(|tree| test(tree, target.id, is_pseudo)))
            && animation.is_relevant()
    });
    sort_in_composite_order(&mut animations, Tree::compare_tree_order);
    animations
}

pub fn extend_element(members: &mut Members) {
    members.method("animate", animate);
    members.method("getAnimations", |this: ThisElement, options: Dictionary| {
        options.get_or_default("subtree").map(|is_deep| animations_of(&this, is_deep))
    });
}

pub fn define_document_or_shadow_root(members: &mut Members) {
    members.method("getAnimations", |this: This<Node>| animations_of(&this, true));
}

pub fn extend_document(members: &mut Members) {
    members.getter("timeline", |this: ThisDocument| Timeline::of(&this));
    define_document_or_shadow_root(members);
}
