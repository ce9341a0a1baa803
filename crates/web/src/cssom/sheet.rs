//! <https://drafts.csswg.org/cssom/#css-style-sheets>

use std::cell::{Cell, RefCell};

use dom::{local_name, style::parse_media_queries};
use engine::{Dictionary, New, Obj, Opt, Result, This, Thrown, Value, interface, native};
use render::css::RuleContext;

use super::{
    media_list::define_media,
    rule_list::{Block, css_rules, define_rule_editing},
};
use crate::{
    dom::nodes::{Node, document_of},
    html::GlobalScope,
};

pub struct Sheet {
    pub(super) block: Block,
    pub(super) owner: RefCell<Option<Obj<Node>>>,
    /// The document that may adopt a constructed sheet.
    pub(super) constructed_in: Option<Obj<Node>>,
    href: Option<String>,
    pub is_disabled: Cell<bool>,
}

native!(Sheet: CSS_STYLE_SHEET, base block, trace { owner, constructed_in });

impl Sheet {
    fn new(media: Option<String>) -> Self {
        Self {
            block: Block::new(parse_media_queries(&media.unwrap_or_default()).join(", "), RuleContext::Sheet),
            owner: RefCell::default(),
            constructed_in: None,
            href: None,
            is_disabled: Cell::new(false),
        }
    }

    pub(super) fn owned_by(element: &Obj<Node>, text: &str, href: Option<String>) -> Result<Obj<Self>> {
        let blank = Self::new(element.attribute(&local_name!("media")));
        let sheet = Obj::new(Self { owner: Some(element.clone()).into(), href, ..blank })?;
        Block::parse(&sheet.upcast(), text, true).map(|()| sheet)
    }

    pub fn set_disabled(&self, is_disabled: bool) {
        self.is_disabled.set(is_disabled);
        crate::layout::style_sheets_changed();
    }

    pub(super) fn is_constructed(&self) -> bool {
        self.constructed_in.is_some()
    }
}

/// What a CSS module exports.
pub fn construct_sheet(text: &str) -> Result<Value> {
    let sheet =
        Obj::new(Sheet { constructed_in: Some(document_of(&GlobalScope::current())?), ..Sheet::new(None) })?;
    replace(&sheet, text).map(|()| sheet.into_value())
}

fn replace(sheet: &Obj<Sheet>, text: &str) -> Result<()> {
    if !sheet.is_constructed() {
        return Err(Thrown::dom("NotAllowedError", "Only a constructed CSSStyleSheet can be replaced."));
    }
    crate::layout::style_sheets_changed();
    Block::parse(&sheet.upcast(), text, false)
}

interface!(pub STYLE_SHEET: "StyleSheet", |members| {
    members.getter("type", |_: This<Sheet>| "text/css");
    members.getter("href", |this: This<Sheet>| this.href.clone());
    members.getter("ownerNode", |this: This<Sheet>| this.owner.borrow().clone());
    // An imported sheet has no object.
    members.getter("parentStyleSheet", |_: This<Sheet>| Value::NULL);
    members.getter("title", |this: This<Sheet>| {
        this.owner.borrow().as_ref()?.attribute(&local_name!("title")).filter(|title| !title.is_empty())
    });
    define_media(members);
    members.attribute("disabled", |this: This<Sheet>| this.is_disabled.get(), |this: This<Sheet>, on| this.set_disabled(on));
});

interface!(pub CSS_STYLE_SHEET: "CSSStyleSheet" extends STYLE_SHEET, |members| {
    members.constructor(|new: New<Sheet>, options: Dictionary| {
        let is_disabled = Cell::new(options.get_or_default("disabled")?);
        let blank = Sheet::new(options.get("media")?);
        new.create(Sheet { constructed_in: Some(document_of(&GlobalScope::current())?), is_disabled, ..blank })
    });
    members.getter("ownerRule", |_: This<Sheet>| Value::NULL);
    define_rule_editing(members);
    members.getter("rules", css_rules);
    members.method("addRule", |this: This<Block>, Opt(selectors), Opt(style), Opt(index): Opt<u32>| {
        let [selectors, style] = [selectors, style].map(|text: Option<String>| text.unwrap_or_else(|| "undefined".into()));
        Block::insert(&this, &format!("{selectors} {{ {style} }}"), index.map_or(this.len(), |index| index as usize)).map(|_| -1)
    });
    members.method("removeRule", |this: This<Block>, Opt(index): Opt<u32>| Block::delete(&this, index.unwrap_or(0) as usize));
    // The standard parses in parallel and settles in a task. Chromium does both at once.
    members.method("replace", |this: This<Sheet>, text: Value| {
        Value::settled_promise(text.to_text().and_then(|text| replace(&this, &text)).map(|()| this.0))
    });
    members.method("replaceSync", |this: This<Sheet>, text: String| replace(&this, &text));
});
