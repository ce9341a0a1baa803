//! <https://html.spec.whatwg.org/#the-option-element>

use dom::{NodeId, Tree, local_name, names};
use engine::{Function, IntoJs, Obj, Recipe, Result, Thrown, Value};

use super::selectedness;
use crate::{
    dom::{
        collections::Collection,
        nodes::{Node, attributes, document_of, find, mutation, receiver, store, with_tree},
    },
    html::{
        GlobalScope,
        elements::{
            html_interface,
            reactions::{self, CeReactions},
            reflection::{boolean, set_flag, set_or_remove, string},
        },
        forms::{form_owner, options_of, tag},
    },
};

receiver!(ThisOption: html "option");
receiver!(ThisDataList: html "datalist");

fn text_of(tree: &Tree, option: NodeId) -> String {
    let is_script =
        |node| tree.element(node).is_some_and(|element| element.name.local == local_name!("script"));
    let shown = tree.descendants(option).filter(|&node| !tree.parent(node).is_some_and(is_script));
    let text: String = shown.filter_map(|node| tree.text(node)).collect();
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn option_value(tree: &Tree, option: NodeId) -> String {
    tree.attribute(option, &local_name!("value")).map_or_else(|| text_of(tree, option), String::from)
}

pub fn label_of(tree: &Tree, option: NodeId) -> String {
    tree.attribute(option, &local_name!("label")).map_or_else(|| text_of(tree, option), String::from)
}

pub fn create(document: &Obj<Node>) -> Result<Obj<Node>> {
    store::sweep()?;
    reactions::create_element(document, names::html("option"), None)
}

/// <https://html.spec.whatwg.org/#dom-option>
fn construct(arguments: [Value; 4]) -> Result<Obj<Node>> {
    let given = |value: &Value| (!value.is_undefined()).then(|| value.to_text()).transpose();
    let (text, value) = (given(&arguments[0])?, given(&arguments[1])?);
    let option = create(&document_of(&GlobalScope::current())?)?;
    mutation::replace_all_with_text(option.id, &text.unwrap_or_default())?;
    set_or_remove(option.id, local_name!("value"), value.as_deref())?;
    set_flag(option.id, local_name!("selected"), arguments[2].is_truthy())?;
    selectedness::store(option.id, arguments[3].is_truthy());
    Ok(option)
}

/// `Option`
pub static OPTION_CONSTRUCTOR: Recipe = Recipe::Value(|| {
    let function = Function::builtin("Option", 0, (), |(), call| match call.is_new {
        true => construct([0, 1, 2, 3].map(|index| call.argument(index))).into_js(),
        false => Err(Thrown::type_error("Failed to construct 'Option': Please use the 'new' operator.")),
    })?;
    // The prototype's `constructor` stays the interface.
    let prototype = HTML_OPTION_ELEMENT.prototype()?;
    function.make_constructor(&prototype)?;
    prototype.set("constructor", HTML_OPTION_ELEMENT.constructor()?)?;
    function.into_js()
});

html_interface!(pub HTML_OPTION_ELEMENT: "HTMLOptionElement", [boolean("disabled"), boolean("defaultSelected").of("selected")], |members| {
    members.getter("form", |this: ThisOption| find(|tree| form_owner(tree, selectedness::select_of(tree, this.id)?)));
    for (name, get) in [("label", label_of as fn(&Tree, NodeId) -> String), ("value", option_value)] {
        members.attribute(
            name,
            move |this: ThisOption| with_tree(|tree| get(tree, this.id)),
            move |this: ThisOption, value: String, _: CeReactions| attributes::set(this.id, name.into(), &value),
        );
    }
    members.attribute(
        "text",
        |this: ThisOption| with_tree(|tree| text_of(tree, this.id)),
        |this: ThisOption, text: String, _: CeReactions| mutation::replace_all_with_text(this.id, &text),
    );
    members.attribute(
        "selected",
        |this: ThisOption| with_tree(|tree| tree.is_checked(this.id)),
        |this: ThisOption, selected: bool| selectedness::set_selected(&this, selected),
    );
    members.getter("index", |this: ThisOption| with_tree(|tree| {
        let position = |select| options_of(tree, select).position(|option| option == this.id);
        selectedness::select_of(tree, this.id).and_then(position).unwrap_or(0)
    }));
});

html_interface!(pub HTML_OPT_GROUP_ELEMENT: "HTMLOptGroupElement", [boolean("disabled"), string("label")]);

html_interface!(pub HTML_DATA_LIST_ELEMENT: "HTMLDataListElement", [], |members| {
    members.getter("options", |this: ThisDataList| {
        this.same_object("options", || Collection::descendants(&this, |tree, node| tag(tree, node) == "option").into_html_collection())
    });
});
