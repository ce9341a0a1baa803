//! The element states behind [pseudo-classes](https://html.spec.whatwg.org/#pseudo-classes).

use crate::{NodeId, Tree, local_name, ns};

bitflags::bitflags! {
    /// States that the bindings set and selectors read. Nothing here spreads a state to ancestors.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct ElementState: u32 {
        const FOCUS = 1;
        const FOCUS_VISIBLE = 1 << 1;
        const FOCUS_WITHIN = 1 << 2;
        const HOVER = 1 << 3;
        const ACTIVE = 1 << 4;
        /// Checkedness or selectedness. Until it or `UNCHECKED` is set, the attribute decides.
        const CHECKED = 1 << 5;
        const UNCHECKED = 1 << 6;
        const INDETERMINATE = 1 << 7;
        const DEFINED = 1 << 8;
        const VALID = 1 << 9;
        const INVALID = 1 << 10;
        const USER_VALID = 1 << 11;
        const USER_INVALID = 1 << 12;
        const IN_RANGE = 1 << 13;
        const OUT_OF_RANGE = 1 << 14;
        const PLACEHOLDER_SHOWN = 1 << 15;
        const TARGET = 1 << 16;
        const POPOVER_OPEN = 1 << 17;
        const MODAL = 1 << 18;
        const FULLSCREEN = 1 << 19;
        /// A form-associated custom element, which can be disabled like a built-in control.
        const FORM_ASSOCIATED = 1 << 20;
    }
}

impl Tree {
    /// Whether `node` is an element in any of these states.
    #[inline]
    pub fn has_state(&self, node: NodeId, state: ElementState) -> bool {
        self.element(node).is_some_and(|element| element.state.intersects(state))
    }

    pub fn set_state(&mut self, node: NodeId, state: ElementState, on: bool) {
        let is_news = |old: ElementState| if on { !old.contains(state) } else { old.intersects(state) };
        if self.element(node).is_some_and(|element| is_news(element.state))
            && let Some(element) = self.element_mut(node)
        {
            element.state.set(state, on);
        }
        // A form's live lists depend on this one.
        self.version += u64::from(on && state.contains(ElementState::FORM_ASSOCIATED));
    }

    /// Checkedness or selectedness; with `None` the attribute decides.
    pub fn set_checked(&mut self, node: NodeId, checked: Option<bool>) {
        let was_checked = self.is_checked(node);
        self.set_state(node, ElementState::CHECKED, checked == Some(true));
        self.set_state(node, ElementState::UNCHECKED, checked == Some(false));
        // There are live lists of selected options.
        self.version += u64::from(self.html_tag(node) == "option" && self.is_checked(node) != was_checked);
    }

    /// The local name of an HTML element, or else the empty string.
    pub(crate) fn html_tag(&self, node: NodeId) -> &str {
        self.html_name(node).map_or("", |name| name)
    }

    /// The keyword of an `input`'s [type](https://html.spec.whatwg.org/#attr-input-type).
    pub fn input_type(&self, node: NodeId) -> Option<&'static str> {
        const TYPES: [&str; 21] = [
            "hidden",
            "search",
            "tel",
            "url",
            "email",
            "password",
            "date",
            "month",
            "week",
            "time",
            "datetime-local",
            "number",
            "range",
            "color",
            "checkbox",
            "radio",
            "file",
            "submit",
            "image",
            "reset",
            "button",
        ];
        let value = self.attribute(node, &local_name!("type")).unwrap_or_default();
        let keyword =
            || TYPES.into_iter().find(|keyword| keyword.eq_ignore_ascii_case(value)).unwrap_or("text");
        self.is_html(node, &local_name!("input")).then(keyword)
    }

    /// Whether an element is [actually disabled](https://html.spec.whatwg.org/#concept-element-disabled);
    /// `None` if it cannot be.
    pub fn disabled(&self, node: NodeId) -> Option<bool> {
        let has_attribute = |node| self.has_attribute(node, &local_name!("disabled"));
        let is_disabled = |node, tag| self.html_tag(node) == tag && has_attribute(node);
        let in_disabled_fieldset = || {
            self.inclusive_ancestors(node).zip(self.inclusive_ancestors(node).skip(1)).any(
                |(child, parent)| {
                    is_disabled(parent, "fieldset")
                        && self.children(parent).find(|&first| self.html_tag(first) == "legend")
                            != Some(child)
                },
            )
        };
        let inherited = match self.html_tag(node) {
            "optgroup" => false,
            "option" => self.parent(node).is_some_and(|parent| is_disabled(parent, "optgroup")),
            "button" | "input" | "select" | "textarea" | "fieldset" => in_disabled_fieldset(),
            _ if self.has_state(node, ElementState::FORM_ASSOCIATED) => in_disabled_fieldset(),
            _ => return None,
        };
        Some(inherited || has_attribute(node))
    }

    /// Whether a control is required; `None` for other elements.
    pub fn required(&self, node: NodeId) -> Option<bool> {
        let ignores_it = matches!(
            self.input_type(node),
            Some("hidden" | "range" | "color" | "submit" | "image" | "reset" | "button")
        );
        matches!(self.html_tag(node), "input" | "select" | "textarea")
            .then(|| !ignores_it && self.has_attribute(node, &local_name!("required")))
    }

    /// Whether the markup checks a checkbox or radio button, or selects an option; `None` for other elements.
    pub fn checked_by_default(&self, node: NodeId) -> Option<bool> {
        match self.input_type(node) {
            Some("checkbox" | "radio") => Some(self.has_attribute(node, &local_name!("checked"))),
            _ => {
                (self.html_tag(node) == "option").then(|| self.has_attribute(node, &local_name!("selected")))
            }
        }
    }

    /// <https://html.spec.whatwg.org/#selector-checked>
    pub fn is_checked(&self, node: NodeId) -> bool {
        self.checked_by_default(node).is_some_and(|default| {
            self.has_state(node, ElementState::CHECKED)
                || (default && !self.has_state(node, ElementState::UNCHECKED))
        })
    }

    /// <https://html.spec.whatwg.org/#selector-read-write>
    pub fn is_read_write(&self, node: NodeId) -> bool {
        let is_mutable =
            || !self.has_attribute(node, &local_name!("readonly")) && self.disabled(node) != Some(true);
        match self.input_type(node) {
            Some(
                "hidden" | "range" | "color" | "checkbox" | "radio" | "file" | "submit" | "image" | "reset"
                | "button",
            ) => false,
            Some(_) => is_mutable(),
            None if self.html_tag(node) == "textarea" => is_mutable(),
            None => self.is_content_editable(node),
        }
    }

    /// <https://html.spec.whatwg.org/#dom-iscontenteditable>
    pub fn is_content_editable(&self, node: NodeId) -> bool {
        let stated = self.inclusive_ancestors(node).find_map(|node| {
            match &*self.attribute(node, &local_name!("contenteditable"))?.to_ascii_lowercase() {
                "" | "true" | "plaintext-only" => Some(true),
                "false" => Some(false),
                _ => None,
            }
        });
        stated == Some(true)
    }

    /// <https://html.spec.whatwg.org/#selector-link>
    pub fn is_link(&self, node: NodeId) -> bool {
        let is_anchor = self.element(node).is_some_and(|e| e.name.ns == ns!(svg) && &*e.name.local == "a");
        (is_anchor || matches!(self.html_tag(node), "a" | "area"))
            && self.has_attribute(node, &local_name!("href"))
    }

    /// <https://html.spec.whatwg.org/#language>
    pub fn language(&self, node: NodeId) -> Option<&str> {
        self.shadow_including_inclusive_ancestors(node).find_map(|node| {
            let xml =
                self.find_attribute_ns(node, &ns!(xml), "lang").map(|i| &*self.attributes(node)[i].value);
            xml.or_else(|| self.attribute(node, &local_name!("lang")))
        })
    }

    /// Whether the language is `range`, or a dialect of it.
    pub fn has_language(&self, node: NodeId, range: &str) -> bool {
        let parts = self.language(node).and_then(|language| language.split_at_checked(range.len()));
        parts.is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(range) && (rest.is_empty() || rest.starts_with('-'))
        })
    }

    /// Whether the [directionality](https://html.spec.whatwg.org/#the-directionality) is right to left.
    /// Departure: `dir=auto` counts as left to right.
    pub fn is_right_to_left(&self, node: NodeId) -> bool {
        let values = self
            .shadow_including_inclusive_ancestors(node)
            .filter_map(|n| self.attribute(n, &local_name!("dir")));
        let stated =
            values.map(str::to_ascii_lowercase).find(|value| matches!(&**value, "ltr" | "rtl" | "auto"));
        stated.is_some_and(|value| value == "rtl")
    }
}
