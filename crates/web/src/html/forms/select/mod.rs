//! <https://html.spec.whatwg.org/#the-select-element>

pub mod option;
pub mod selectedness;

use dom::{NodeId, Tree};
use engine::{
    Key, Members, Obj, Opt, Properties, Property, Result, This, Thrown, Trap, Value, interface, native,
};
use selectedness::{is_multiple, select_only, selected_options};

use super::{association, label, option_value, options_of, tag, validation::constraints};
use crate::{
    dom::{
        collections::{Collection, HTML_COLLECTION, define_iteration},
        nodes::{Node, find, mutation, receiver, with_tree, wrap_all},
    },
    html::elements::{
        html_interface,
        reactions::CeReactions,
        reflection::{boolean, string, unsigned},
    },
};

/// Setting `length` or an index beyond this does nothing.
const MOST_OPTIONS: u32 = 100_000;

receiver!(ThisSelect: html "select");

/// <https://html.spec.whatwg.org/#htmloptionscollection>
struct Options {
    list: Collection,
    select: Obj<Node>,
}

native!(Options: HTML_OPTIONS_COLLECTION, base list, trace { select }, properties);

fn options(select: &Obj<Node>) -> Result<Obj<Options>> {
    let list = || Collection::computed(select, |tree, select| options_of(tree, select).collect());
    select.same_object("options", || Obj::new(Options { list: list(), select: select.clone() }))?.to()
}

impl Options {
    fn set_length(&self, length: u32) -> Result<()> {
        let present = self.list.ids();
        wrap_all(present.iter().skip(length as usize).copied())?
            .iter()
            .try_for_each(|option| mutation::remove(option.id))?;
        let document = self.select.document()?;
        let missing = (present.len() as u32..length).take_while(|_| length <= MOST_OPTIONS);
        missing.into_iter().try_for_each(|_| mutation::append(self.select.id, option::create(&document)?.id))
    }

    fn remove(&self, index: i32) -> Result<()> {
        self.list.item(index as u32)?.map_or(Ok(()), |option| mutation::remove(option.id))
    }

    /// <https://html.spec.whatwg.org/#dom-htmloptionscollection-add>
    fn add(&self, element: Obj<Node>, before: Option<Value>) -> Result<()> {
        if !with_tree(|tree| matches!(tag(tree, element.id), "option" | "optgroup")) {
            return Err(Thrown::type_error(
                "The provided value is not of type '(HTMLOptGroupElement or HTMLOptionElement)'.",
            ));
        }
        let before = match before.filter(|before| !before.is_null()) {
            Some(before) => {
                before.downcast().map_or_else(|| self.list.item(before.to()?), |node| Ok(Some(node)))?
            }
            None => None,
        };
        let is_inside =
            |&parent: &NodeId| with_tree(|tree| tree.is_inclusive_ancestor(self.select.id, parent));
        let parent =
            before.as_ref().and_then(|before| with_tree(|tree| tree.parent(before.id))).filter(is_inside);
        mutation::pre_insert(parent.unwrap_or(self.select.id), element.id, before.map(|before| before.id))
    }

    /// <https://html.spec.whatwg.org/#dom-htmloptionscollection-setter>
    fn set_item(&self, key: &Key, value: &Value) -> Result<Trap> {
        let Some(index) = key.as_index() else { return Ok(Trap::Ordinary) };
        let _reactions = CeReactions::enter();
        let option = value.downcast::<Node>().filter(|node| with_tree(|tree| tag(tree, node.id) == "option"));
        match (option, self.list.item(index)?) {
            (None, _) if value.is_nullish() => self.remove(index as i32)?,
            (None, _) => {
                return Err(Thrown::type_error("The provided value is not of type 'HTMLOptionElement'."));
            }
            (Some(new), Some(old)) => {
                let parent = with_tree(|tree| tree.parent(old.id)).unwrap_or(self.select.id);
                mutation::replace(parent, new.id, old.id)?;
            }
            (Some(new), None) if index < MOST_OPTIONS => {
                self.set_length(index)?;
                mutation::append(self.select.id, new.id)?;
            }
            (Some(_), None) => {}
        }
        Ok(Trap::Done)
    }
}

impl Properties for Options {
    fn get(&self, this: &Value, key: &Key) -> Result<Option<Property>> {
        let property = self.list.get(this, key)?;
        Ok(property.map(|property| Property { writable: key.as_index().is_some(), ..property }))
    }

    fn keys(&self, this: &Value) -> Result<Vec<Key>> {
        self.list.keys(this)
    }

    fn set(&self, _: &Value, key: &Key, value: &Value) -> Result<Trap> {
        self.set_item(key, value)
    }
}

/// A select has its options' indices, but not their names.
pub struct SelectProperties;

impl Properties for SelectProperties {
    fn get(&self, this: &Value, key: &Key) -> Result<Option<Property>> {
        if key.as_index().is_some() { Properties::get(&*options(&this.to()?)?, this, key) } else { Ok(None) }
    }

    fn keys(&self, this: &Value) -> Result<Vec<Key>> {
        Ok((0..options(&this.to()?)?.list.length() as u32).map(Key::index).collect())
    }

    fn set(&self, this: &Value, key: &Key, value: &Value) -> Result<Trap> {
        if key.as_index().is_some() { options(&this.to()?)?.set_item(key, value) } else { Ok(Trap::Ordinary) }
    }
}

fn select_first(select: &Node, test: impl Fn(&Tree, usize, NodeId) -> bool) -> Result<()> {
    let found = find(|tree| {
        options_of(tree, select.id)
            .enumerate()
            .find(|&(index, option)| test(tree, index, option))
            .map(|it| it.1)
    })?;
    select_only(select.id, found.as_slice());
    Ok(())
}

/// What a select and its `options` have in common.
fn define_list<T: engine::Param + 'static>(members: &mut Members, options: fn(T) -> Result<Obj<Options>>) {
    members.attribute(
        "length",
        move |this: T| options(this).map(|options| options.list.length()),
        move |this: T, length: u32, _: CeReactions| options(this)?.set_length(length),
    );
    members.attribute(
        "selectedIndex",
        move |this: T| {
            let position = |select| {
                with_tree(|tree| options_of(tree, select).position(|option| tree.is_checked(option)))
            };
            options(this).map(|options| position(options.select.id).map_or(-1, |index| index as i64))
        },
        move |this: T, wanted: u32| {
            select_first(&options(this)?.select, |_, index, _| index == wanted as usize)
        },
    );
    members.method("add", move |this: T, element: Obj<Node>, Opt(before), _: CeReactions| {
        options(this)?.add(element, before)
    });
}

interface!(pub HTML_OPTIONS_COLLECTION: "HTMLOptionsCollection" extends HTML_COLLECTION, |members| {
    define_list(members, |this: This<Options>| Ok(this.0));
    members.method("remove", |this: This<Options>, index: i32, _: CeReactions| this.remove(index));
    define_iteration(members, false);
});

html_interface!(pub HTML_SELECT_ELEMENT: "HTMLSelectElement", [
    string("autocomplete"), boolean("disabled"), boolean("multiple"), string("name"), boolean("required"), unsigned("size", 0),
], |members| {
    members.getter("type", |this: ThisSelect| if with_tree(|tree| is_multiple(tree, this.id)) { "select-multiple" } else { "select-one" });
    members.getter("options", |this: ThisSelect| options(&this));
    members.getter("selectedOptions", |this: ThisSelect| this.same_object("selectedOptions", || {
        Collection::computed(&this, |tree, select| selected_options(tree, select).collect()).into_html_collection()
    }));
    members.attribute(
        "value",
        |this: ThisSelect| with_tree(|tree| selected_options(tree, this.id).next().map(|option| option_value(tree, option)).unwrap_or_default()),
        |this: ThisSelect, value: String| select_first(&this, |tree, _, option| option_value(tree, option) == value),
    );
    define_list(members, |this: ThisSelect| options(&this));
    members.method("item", |this: ThisSelect, index: u32| options(&this)?.list.item(index));
    members.method("namedItem", |this: ThisSelect, name: String| options(&this)?.list.named_item(&name));
    members.method("remove", |this: ThisSelect, Opt(index), _: CeReactions| match index {
        Some(index) => options(&this)?.remove(index),
        None => mutation::remove(this.id),
    });
    define_iteration(members, false);
    for define in [association::define_form, constraints::define, label::define_labels] {
        define(members, &HTML_SELECT_ELEMENT);
    }
});
