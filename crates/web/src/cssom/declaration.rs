//! <https://drafts.csswg.org/cssom/#the-cssstyledeclaration-interface>
//!
//! As in Chromium, the 700 properties are named properties of the object, so installing them costs nothing.

use std::{cell::RefCell, time::Duration};

use dom::local_name;
use engine::{
    IntoJs, JsString, Key, Obj, Opt, Properties, Property, Result, This, Thrown, Trace, Tracer, Trap, Value,
    interface, native,
};
use render::css::{self, DeclarationBlock};

use super::{computed::Computed, rule::CssRule, rule_list::Block};
use crate::{
    agent::spend,
    dom::{
        collections::define_iteration,
        nodes::{Node, NullAsEmpty, attributes, with_tree},
    },
    html::elements::reactions::CeReactions,
};

const EDIT_COST: Duration = Duration::from_nanos(200);

enum Owner {
    /// With the `style` attribute as it was when the block last agreed with it.
    Element(Obj<Node>, RefCell<String>),
    Rule(Obj<CssRule>),
    Computed(Computed),
}

impl Trace for Owner {
    fn trace(&self, tracer: &Tracer) {
        match self {
            Self::Element(element, _) => element.trace(tracer),
            Self::Rule(rule) => rule.trace(tracer),
            Self::Computed(computed) => computed.element.trace(tracer),
        }
    }
}

pub struct StyleDeclaration {
    owner: Owner,
    inline: RefCell<DeclarationBlock>,
}

native!(StyleDeclaration: CSS_STYLE_DECLARATION, trace { owner }, properties);

/// An element's `style`.
pub fn inline_style(element: &Obj<Node>) -> Result<Value> {
    element.same_object("style", || {
        StyleDeclaration::create(Owner::Element(element.clone(), RefCell::default()))
    })
}

/// Sets properties in an element's `style`, as one change.
pub fn set_inline_properties(
    element: &Obj<Node>,
    entries: impl Iterator<Item = (String, String)>,
) -> Result<()> {
    let style: Obj<StyleDeclaration> = inline_style(element)?.to()?;
    style.edit(|block| {
        entries.fold(false, |changed, (name, value)| block.set(&name, &value, false) || changed)
    })
}

impl StyleDeclaration {
    fn create(owner: Owner) -> Result<Obj<Self>> {
        let declaration = Self { owner, inline: RefCell::default() };
        declaration.inline.replace(declaration.parse(""));
        Obj::new(declaration)
    }

    fn parse(&self, text: &str) -> DeclarationBlock {
        let Owner::Element(element, _) = &self.owner else { return DeclarationBlock::parse(text, false) };
        let mode =
            with_tree(|tree| tree.document(tree.node_document(element.id)).map(|document| document.mode));
        DeclarationBlock::parse(text, mode == Some(dom::QuirksMode::Quirks))
    }

    pub(super) fn of_rule(rule: &Obj<CssRule>) -> Result<Obj<Self>> {
        Self::create(Owner::Rule(rule.clone()))
    }

    pub(super) fn computed(computed: Computed) -> Result<Obj<Self>> {
        Self::create(Owner::Computed(computed))
    }

    fn block(&self) -> &RefCell<DeclarationBlock> {
        match &self.owner {
            Owner::Rule(rule) => &rule.declarations,
            Owner::Computed(_) => &self.inline,
            Owner::Element(element, source) => with_tree(|tree| {
                let attribute = tree.attribute(element.id, &local_name!("style")).unwrap_or_default();
                if attribute != *source.borrow() {
                    self.inline.replace(self.parse(attribute));
                    source.replace(attribute.into());
                }
                &self.inline
            }),
        }
    }

    /// `change` says whether it changed anything.
    fn edit(&self, change: impl FnOnce(&mut DeclarationBlock) -> bool) -> Result<()> {
        if let Owner::Computed(_) = self.owner {
            return Err(Thrown::dom(
                "NoModificationAllowedError",
                "These styles are computed, and therefore read-only.",
            ));
        }
        spend(EDIT_COST);
        let has_changed = change(&mut self.block().borrow_mut());
        if let (true, Owner::Rule(rule)) = (has_changed, &self.owner) {
            Block::note_edit(&rule.upcast());
        }
        let (true, Owner::Element(element, source)) = (has_changed, &self.owner) else { return Ok(()) };
        let text = self.inline.borrow().to_string();
        source.borrow_mut().clone_from(&text);
        let _reactions = CeReactions::enter();
        attributes::set(element.id, local_name!("style"), &text)
    }

    fn value_of(&self, property: &str) -> Result<Value> {
        match &self.owner {
            Owner::Computed(computed) => {
                if computed.is_of_element && crate::testing::keeps_as_written(property) {
                    let inline: Obj<Self> = inline_style(&computed.element)?.to()?;
                    let written = inline.block().borrow().value(property);
                    if !matches!(&*written, "" | "inherit" | "initial" | "unset") {
                        return written.into_js();
                    }
                }
                computed.value(property).into_js()
            }
            _ => self.block().borrow().value(property).into_js(),
        }
    }

    fn set_value(&self, property: &str, NullAsEmpty(value): NullAsEmpty, important: bool) -> Result<()> {
        crate::agent::agent().style_log.note_css(property);
        self.edit(|block| block.set(property, &value.text(), important))
    }

    fn item(&self, index: u32) -> Option<String> {
        match &self.owner {
            Owner::Computed(computed) => computed.names().get(index as usize).map(|&name| name.into()),
            _ => self.block().borrow().names().nth(index as usize),
        }
    }

    fn length(&self) -> usize {
        match &self.owner {
            Owner::Computed(computed) => computed.names().len(),
            _ => self.block().borrow().names().len(),
        }
    }
}

fn property_named(key: &Key) -> Option<&'static str> {
    css::property_for_idl_attribute(&key.to_text()?)
}

impl Properties for StyleDeclaration {
    fn get(&self, _: &Value, key: &Key) -> Result<Option<Property>> {
        let (value, writable) = match key.as_index() {
            Some(index) => (self.item(index).map(IntoJs::into_js), false),
            None => (property_named(key).map(|property| self.value_of(property)), true),
        };
        Ok(value.transpose()?.map(|value| Property { value, writable, enumerable: true }))
    }

    fn keys(&self, _: &Value) -> Result<Vec<Key>> {
        let mut names: Vec<_> =
            css::properties().iter().map(|name| css::idl_attribute(name, name.starts_with('-'))).collect();
        names.sort();
        Ok((0..self.length() as u32).map(Key::index).chain(names.iter().map(|name| Key::new(name))).collect())
    }

    fn set(&self, _: &Value, key: &Key, value: &Value) -> Result<Trap> {
        let Some(property) = property_named(key) else { return Ok(Trap::Ordinary) };
        self.set_value(property, value.to()?, false).map(|()| Trap::Done)
    }
}

type Receiver = This<StyleDeclaration>;

interface!(pub CSS_STYLE_DECLARATION: "CSSStyleDeclaration", |members| {
    members.attribute("cssText", |this: Receiver| this.block().borrow().to_string(), |this: Receiver, NullAsEmpty(text)| {
        this.edit(|block| {
            *block = this.parse(&text.text());
            true
        })
    });
    members.getter("length", |this: Receiver| this.length());
    members.getter("parentRule", |this: Receiver| if let Owner::Rule(rule) = &this.owner { Some(rule.clone()) } else { None });
    members.attribute("cssFloat", |this: Receiver| this.value_of("float"), |this: Receiver, value| this.set_value("float", value, false));
    members.method("getPropertyPriority", |this: Receiver, property: JsString| {
        if this.block().borrow().is_important(&property.text()) { "important" } else { "" }
    });
    members.method("getPropertyValue", |this: Receiver, property: JsString| this.value_of(&property.text()));
    members.method("item", |this: Receiver, index: u32| this.item(index).unwrap_or_default());
    members.method("removeProperty", |this: Receiver, property: JsString| {
        let old = this.value_of(&property.text());
        this.edit(|block| block.remove(&property.text())).and(old)
    });
    members.method("setProperty", |this: Receiver, property: JsString, value, Opt(priority): Opt<Option<String>>| {
        let priority = priority.flatten().unwrap_or_default();
        let important = priority.eq_ignore_ascii_case("important");
        if important || priority.is_empty() { this.set_value(&property.text(), value, important) } else { Ok(()) }
    });
    define_iteration(members, false);
});
