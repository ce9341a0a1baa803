//! Copies an element's attributes and state.

use blitz_dom::{ALL_DAMAGE, Atom, Attribute, NodeId as BlitzId, RestyleHint, node::Attributes};
use dom::{ElementState as State, LocalName, NodeId, Tree, local_name, ns};
use style::{dom::TNode, values::GenericAtomIdent};
use style_dom::ElementState as StyloState;

use super::{Host, Mirror, controls, hints, invalidation};
use crate::css;

const STORED_STATES: [(State, StyloState); 18] = [
    (State::FOCUS, StyloState::FOCUS),
    (State::FOCUS_VISIBLE, StyloState::FOCUSRING),
    (State::FOCUS_WITHIN, StyloState::FOCUS_WITHIN),
    (State::HOVER, StyloState::HOVER),
    (State::ACTIVE, StyloState::ACTIVE),
    (State::INDETERMINATE, StyloState::INDETERMINATE),
    (State::DEFINED, StyloState::DEFINED),
    (State::VALID, StyloState::VALID),
    (State::INVALID, StyloState::INVALID),
    (State::USER_VALID, StyloState::USER_VALID),
    (State::USER_INVALID, StyloState::USER_INVALID),
    (State::IN_RANGE, StyloState::INRANGE),
    (State::OUT_OF_RANGE, StyloState::OUTOFRANGE),
    (State::PLACEHOLDER_SHOWN, StyloState::PLACEHOLDER_SHOWN),
    (State::TARGET, StyloState::URLTARGET),
    (State::POPOVER_OPEN, StyloState::POPOVER_OPEN),
    (State::MODAL, StyloState::MODAL),
    (State::FULLSCREEN, StyloState::FULLSCREEN),
];

/// Attributes that decide the state or the hints of descendants.
const INHERITED: &[&str] = &["border", "cellpadding", "contenteditable", "disabled", "lang"];

/// Attributes that layout reads.
const SIZING: &[&str] =
    &["colspan", "height", "reversed", "rowspan", "span", "start", "type", "value", "width"];

impl Mirror {
    /// Returns how many elements it copied.
    pub(super) fn update_element(&mut self, tree: &Tree, host: &dyn Host, element: NodeId) -> usize {
        let changed = self.refresh(tree, host, element);
        if !changed.iter().any(|name| INHERITED.contains(&&**name)) {
            return 1;
        }
        invalidation::restyle_subtree(&mut self.blitz_mut(), self.blitz_ids[&element]);
        1 + tree.descendants(element).map(|descendant| self.refresh(tree, host, descendant)).count()
    }

    /// Returns the names of the attributes that have changed.
    fn refresh(&mut self, tree: &Tree, host: &dyn Host, element: NodeId) -> Vec<LocalName> {
        let Some(id) = self.blitz_id(element).filter(|_| tree.is_element(element)) else { return Vec::new() };
        let has_shadow_trees = !self.shadow_roots.is_empty();
        let mut blitz = self.blitz_mut();
        let changed =
            changed_attributes(blitz.nodes[id].attrs().unwrap_or_default(), tree.attributes(element));
        blitz.snapshot_node(id);
        let key = (&blitz.nodes[id]).opaque();
        if let Some(snapshot) = blitz.snapshots.get_mut(&key) {
            snapshot.changed_attrs.extend(changed.iter().cloned().map(GenericAtomIdent));
        }
        let node = &mut blitz.nodes[id];
        node.set_restyle_hint(RestyleHint::RESTYLE_SELF);
        let is_in_svg = tree.element(element).is_some_and(|element| element.name.ns == ns!(svg));
        if changed.iter().any(|name| is_in_svg || SIZING.contains(&&**name)) {
            node.insert_damage(ALL_DAMAGE);
        }
        let is_inline_style_only =
            changed == [local_name!("style")] && *node.element_state() == state_of(tree, element);
        if !is_inline_style_only {
            invalidation::element_changed(&mut blitz, id, has_shadow_trees);
        }
        drop(blitz);
        self.copy_element(tree, host, element, id);
        changed
    }

    pub(super) fn copy_element(&mut self, tree: &Tree, host: &dyn Host, element: NodeId, id: BlitzId) {
        let Some(source) = tree.element(element) else { return };
        let mut blitz = self.blitz.borrow_mut();
        let lock = blitz.guard().clone();
        let parse =
            |text: &str| css::parse_block(text, &self.base_url, css::quirks_mode(tree, element), &lock);
        let node = &mut blitz.nodes[id];

        node.extras.classes = source.classes().map(Atom::from).collect();
        node.extras.custom_states = source.custom_states.iter().map(|state| Atom::from(&**state)).collect();
        node.extras.hints =
            Some(hints::of(tree, element)).filter(|text| !text.is_empty()).map(|text| parse(&text));
        let control = controls::of(tree, host, element).map(Box::new);
        if control != node.extras.control {
            node.extras.control = control;
            node.insert_damage(ALL_DAMAGE);
        }
        let is_on_top = source.state.intersects(State::MODAL | State::POPOVER_OPEN);
        if is_on_top != node.extras.top_layer.is_some() {
            self.top_layer_entries += 1;
            node.extras.top_layer = is_on_top.then_some(self.top_layer_entries);
            node.insert_damage(ALL_DAMAGE);
        }

        if matches!(tree.input_type(element), Some("color" | "range")) {
            self.supplies.values.insert(id, host.shown_text(element));
        }
        if tree.is_html(element, &local_name!("img")) {
            crate::images::show(node, host.image(element));
        }

        let Some(copy) = node.element_data_mut() else { return };
        let style = source.attribute(&local_name!("style"));
        if style != copy.attr(local_name!("style")) {
            copy.style_attribute = style.map(parse);
        }
        let attributes = tree.attributes(element).iter();
        copy.attrs = Attributes::new(
            attributes.map(|a| Attribute { name: a.name.clone(), value: a.value.clone() }).collect(),
        );
        copy.id = source.id().map(Atom::from);
        copy.element_state = state_of(tree, element);
    }
}

fn changed_attributes(old: &[Attribute], new: &[dom::Attribute]) -> Vec<LocalName> {
    let same = old.iter().zip(new).take_while(|(old, new)| old.name == new.name).count();
    let edited =
        old.iter().zip(new).take(same).filter(|(old, new)| old.value != new.value).map(|(old, _)| &old.name);
    let moved = old[same..].iter().map(|old| &old.name).chain(new[same..].iter().map(|new| &new.name));
    edited.chain(moved).map(|name| name.local.clone()).collect()
}

fn state_of(tree: &Tree, element: NodeId) -> StyloState {
    let stored = STORED_STATES.iter().filter(|(state, _)| tree.has_state(element, *state));
    let mut state = stored.fold(StyloState::empty(), |all, (_, state)| all | *state);
    let mut choose = |answer: Option<bool>, yes, no| {
        state |= answer.map_or(StyloState::empty(), |is| if is { yes } else { no })
    };
    choose(tree.disabled(element), StyloState::DISABLED, StyloState::ENABLED);
    choose(tree.required(element), StyloState::REQUIRED, StyloState::OPTIONAL_);
    choose(
        tree.html_name(element).map(|_| tree.is_read_write(element)),
        StyloState::READWRITE,
        StyloState::READONLY,
    );
    let can_open = tree.html_name(element).is_some_and(|name| matches!(&**name, "details" | "dialog"));
    state.set(StyloState::OPEN, can_open && tree.has_attribute(element, &local_name!("open")));
    state
        .set(StyloState::CHECKED, tree.is_checked(element) && !tree.has_state(element, State::INDETERMINATE));
    state.set(StyloState::DEFAULT, tree.checked_by_default(element) == Some(true));
    state.set(StyloState::UNVISITED, tree.is_link(element));
    state
}
