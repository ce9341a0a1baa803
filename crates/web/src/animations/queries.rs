//! What elements and documents gain. <https://drafts.csswg.org/web-animations-1/#the-animatable-interface-mixin>

use dom::{NodeId, Tree};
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

/// The relevant animations whose target passes the test, which is also told if that is a pseudo-element.
fn animations_of(node: &Node, test: impl Fn(&Tree, NodeId, bool) -> bool) -> Vec<Obj<Animation>> {
    node.window().inspect(|window| super::style::flush(window, Reason::Forced("getAnimations")));
    let mut animations = Animations::get().relevant();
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
        let is_deep: bool = options.get_or_default("subtree")?;
        Ok(animations_of(&this, |tree, target, is_pseudo| {
            if is_deep {
                tree.is_inclusive_ancestor(this.id, target)
            } else {
                target == this.id && !is_pseudo
            }
        }))
    });
}

pub fn define_document_or_shadow_root(members: &mut Members) {
    members.method("getAnimations", |this: This<Node>| {
        animations_of(&this, |tree, target, _| tree.is_inclusive_ancestor(this.id, target))
    });
}

pub fn extend_document(members: &mut Members) {
    members.getter("timeline", |this: ThisDocument| Timeline::of(&this));
    define_document_or_shadow_root(members);
}
