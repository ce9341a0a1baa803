//! What `:state()` matches. <https://html.spec.whatwg.org/#custom-state-pseudo-class>

use engine::{IntoJs, Obj, Result, This, Value, WellKnown, interface, native};

use crate::{
    dom::nodes::{Node, with_tree, with_tree_mut},
    webidl::{PairIterable, define_pair_iterable},
};

pub struct StateSet {
    pub element: Obj<Node>,
}

native!(StateSet: CUSTOM_STATE_SET, trace { element });

impl StateSet {
    fn read<R>(&self, read: impl FnOnce(&[String]) -> R) -> R {
        with_tree(|tree| read(tree.element(self.element.id).map_or(&[], |element| &element.custom_states)))
    }

    /// Returns whether the number of states has changed.
    fn edit(&self, edit: impl FnOnce(&mut Vec<String>)) -> bool {
        let mut states = self.read(<[String]>::to_vec);
        let before = states.len();
        edit(&mut states);
        let has_changed = states.len() != before;
        with_tree_mut(|tree| {
            tree.element_mut(self.element.id).map(|element| element.custom_states = states.into())
        });
        has_changed
    }
}

impl PairIterable for StateSet {
    const ITERATOR_NAME: &'static str = "CustomStateSet Iterator";

    fn pair(&self, index: usize) -> Result<Option<(Value, Value)>> {
        let state = self.read(|states| states.get(index).map(IntoJs::into_js)).transpose()?;
        Ok(state.map(|state| (state.clone(), state)))
    }
}

interface!(pub CUSTOM_STATE_SET: "CustomStateSet", |members| {
    members.getter("size", |this: This<StateSet>| this.read(<[String]>::len));
    // Unlike a `Set`, Chromium's returns nothing.
    members.method("add", |this: This<StateSet>, state: String| {
        this.edit(|states| states.extend((!states.contains(&state)).then_some(state)));
    });
    members.method("clear", |this: This<StateSet>| {
        this.edit(Vec::clear);
    });
    members.method("delete", |this: This<StateSet>, state: String| this.edit(|states| states.retain(|other| *other != state)));
    members.method("has", |this: This<StateSet>, state: String| this.read(|states| states.contains(&state)));
    define_pair_iterable::<StateSet>(members);
    members.alias(WellKnown::Iterator, "values");
});
