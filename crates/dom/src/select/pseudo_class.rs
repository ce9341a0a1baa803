//! The pseudo-classes that the engine leaves to us.

use selectors::SelectorList;
use selectors::context::MatchingContext;

use super::element::ElementRef;
use super::grammar::Impl;
use crate::{ElementState as State, local_name};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum PseudoClass {
    State(State),
    Link,
    Checked,
    Default,
    Open,
    Disabled(bool),
    Required(bool),
    ReadWrite(bool),
    Lang(String),
    Dir(String),
    CustomState(String),
    Has(SelectorList<Impl>),
}

impl PseudoClass {
    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "link" | "any-link" | "-webkit-any-link" => Self::Link,
            "checked" => Self::Checked,
            "default" => Self::Default,
            "open" => Self::Open,
            "disabled" | "enabled" => Self::Disabled(name == "disabled"),
            "required" | "optional" => Self::Required(name == "required"),
            "read-write" | "read-only" => Self::ReadWrite(name == "read-write"),
            "visited" | "autofill" | "-webkit-autofill" | "picture-in-picture" => Self::State(State::empty()),
            "unchecked" | "form-associated" => return None,
            _ if name.contains('_') => return None,
            _ => Self::State(State::from_name(&name.to_ascii_uppercase().replace('-', "_"))?),
        })
    }

    pub(super) fn matches(&self, subject: &ElementRef, context: &mut MatchingContext<Impl>) -> bool {
        let ElementRef { tree, node, element, .. } = *subject;
        match self {
            Self::State(state) => element.state.intersects(*state),
            Self::Link => tree.is_link(node),
            Self::Checked => tree.is_checked(node),
            Self::Default => tree.checked_by_default(node) == Some(true),
            Self::Open => {
                matches!(tree.html_tag(node), "details" | "dialog")
                    && tree.has_attribute(node, &local_name!("open"))
            }
            Self::Disabled(wanted) => tree.disabled(node) == Some(*wanted),
            Self::Required(wanted) => tree.required(node) == Some(*wanted),
            Self::ReadWrite(wanted) => tree.html_name(node).is_some() && tree.is_read_write(node) == *wanted,
            Self::Lang(range) => tree.has_language(node, range),
            Self::Dir(direction) => direction == if tree.is_right_to_left(node) { "rtl" } else { "ltr" },
            Self::CustomState(name) => element.custom_states.contains(name),
            Self::Has(list) => {
                list.slice().iter().any(|selector| super::has::matches(selector, subject, context))
            }
        }
    }
}

impl selectors::parser::NonTSPseudoClass for PseudoClass {
    /// Only feeds a style sheet quirk that queries don't have.
    fn is_active_or_hover(&self) -> bool {
        false
    }

    fn is_user_action_state(&self) -> bool {
        let actions =
            State::ACTIVE | State::HOVER | State::FOCUS | State::FOCUS_VISIBLE | State::FOCUS_WITHIN;
        matches!(self, Self::State(state) if state.intersects(actions))
    }
}
