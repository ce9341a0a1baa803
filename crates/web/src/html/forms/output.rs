//! <https://html.spec.whatwg.org/#the-output-element>

use std::cell::RefCell;

use engine::Result;

use super::{association, label, validation::constraints};
use crate::{
    dom::{
        collections::TokenList,
        nodes::{Node, mutation, receiver, with_tree},
    },
    html::elements::{html_interface, reactions::CeReactions, reflection::string},
};

receiver!(ThisOutput: html "output");

/// <https://html.spec.whatwg.org/#concept-output-default-value-override>
#[derive(Default)]
struct DefaultOverride(RefCell<Option<String>>);

engine::trace!(DefaultOverride {});

fn text_of(output: &Node) -> String {
    with_tree(|tree| tree.descendant_text_content(output.id))
}

fn default_of(output: &Node) -> String {
    output.state::<DefaultOverride>().0.borrow().clone().unwrap_or_else(|| text_of(output))
}

pub fn reset(output: &Node) -> Result<()> {
    let default = output.state::<DefaultOverride>().0.take();
    default.map_or(Ok(()), |default| mutation::replace_all_with_text(output.id, &default))
}

html_interface!(pub HTML_OUTPUT_ELEMENT: "HTMLOutputElement", [string("name")], |members| {
    members.forwarding("htmlFor", "value", |this: ThisOutput| TokenList::of(&this, "for", None));
    members.getter("type", |_: ThisOutput| "output");
    members.attribute("value", |this: ThisOutput| text_of(&this), |this: ThisOutput, value: String, _: CeReactions| {
        this.state::<DefaultOverride>().0.replace(Some(default_of(&this)));
        mutation::replace_all_with_text(this.id, &value)
    });
    members.attribute("defaultValue", |this: ThisOutput| default_of(&this), |this: ThisOutput, value: String, _: CeReactions| {
        let default = &this.state::<DefaultOverride>().0;
        if default.borrow().is_none() {
            return mutation::replace_all_with_text(this.id, &value);
        }
        default.replace(Some(value));
        Ok(())
    });
    for define in [association::define_form, constraints::define, label::define_labels] {
        define(members, &HTML_OUTPUT_ELEMENT);
    }
});
