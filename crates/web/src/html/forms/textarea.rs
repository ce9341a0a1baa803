//! <https://html.spec.whatwg.org/#the-textarea-element>

use dom::utf16;

use super::{
    association, label, selection, text_control,
    validation::{constraints, pseudo_classes},
    value_of,
};
use crate::{
    dom::nodes::{NullAsEmpty, mutation, receiver, with_tree},
    html::elements::{
        html_interface,
        reactions::CeReactions,
        reflection::{boolean, non_negative, positive_or_default, string},
        steps::Steps,
    },
};

receiver!(ThisTextArea: html "textarea");

pub static STEPS: Steps = Steps {
    cloned: Some(text_control::copy_value),
    children_changed: Some(|_| {
        pseudo_classes::invalidate();
        Ok(())
    }),
    ..Steps::NONE
};

html_interface!(pub HTML_TEXT_AREA_ELEMENT: "HTMLTextAreaElement", [
    string("autocomplete"), positive_or_default("cols", 20), string("dirName"), boolean("disabled"), non_negative("maxLength"),
    non_negative("minLength"), string("name"), string("placeholder"), boolean("readOnly"), boolean("required"),
    positive_or_default("rows", 2), string("wrap"),
], |members| {
    members.getter("type", |_: ThisTextArea| "textarea");
    members.attribute(
        "defaultValue",
        |this: ThisTextArea| with_tree(|tree| tree.child_text_content(this.id)),
        |this: ThisTextArea, text: String, _: CeReactions| mutation::replace_all_with_text(this.id, &text),
    );
    members.attribute(
        "value",
        |this: ThisTextArea| value_of(&this),
        |this: ThisTextArea, NullAsEmpty(value)| text_control::set_value(&this, Some(&value.text())),
    );
    members.getter("textLength", |this: ThisTextArea| utf16::len(&value_of(&this)));
    for define in [association::define_form, constraints::define, label::define_labels, selection::define] {
        define(members, &HTML_TEXT_AREA_ELEMENT);
    }
});
