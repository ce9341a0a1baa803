//! The sheets that elements own and that roots adopt. An element's text is parsed when the page asks for its sheet.
//! <https://drafts.csswg.org/cssom/#css-style-sheet-collections>

use std::{cell::RefCell, sync::Arc, time::Duration};

use dom::{NodeId, Tree, local_name};
use engine::{Call, Function, Key, Members, Obj, Result, This, Thrown, Value, interface, native};

use rustc_hash::FxHashMap;
use url::Url;

use super::{indexed, rule_list::Block, sheet::Sheet};
use crate::{
    agent::spend,
    agent::warn_of_limit,
    dom::{
        collections::define_iteration,
        nodes::{Node, existing_wrapper, receiver, with_tree, wrap},
    },
    html::elements::steps::Steps,
    layout::style_sheets_changed,
};

const VISIT_COST: Duration = Duration::from_nanos(2);

/// Only so many apply, since a page can give the array any `length`.
const MAX_ADOPTED: u32 = 10_000;

#[derive(Default)]
pub(super) struct Owned {
    pub sheet: RefCell<Option<Obj<Sheet>>>,
    /// The URL and the text that a `link` has loaded.
    pub linked: RefCell<Option<(Url, Arc<str>)>>,
    /// The text of each sheet that it imports, however indirectly.
    pub imports: RefCell<FxHashMap<Url, Arc<str>>>,
}

engine::trace!(Owned { sheet });

/// The sheets in a root's `adoptedStyleSheets`.
#[derive(Default)]
pub(super) struct Adopted(pub RefCell<Vec<Obj<Sheet>>>);

engine::trace!(Adopted { 0: sheets });

fn drop_sheet(element: &Obj<Node>) -> Result<()> {
    style_sheets_changed();
    element.existing_state::<Owned>().and_then(|owned| owned.sheet.take()?.owner.take());
    Ok(())
}

/// What a `link` has loaded, or `None` once it has lost it.
pub fn set_linked(link: &Obj<Node>, url_and_text: Option<(Url, Arc<str>)>) {
    url_and_text.iter().for_each(|(_, text)| crate::agent::agent().style_log.note_css(text));
    link.state::<Owned>().linked.replace(url_and_text);
    _ = drop_sheet(link);
}

pub fn add_import(owner: &Node, url: Url, text: Arc<str>) {
    crate::agent::agent().style_log.note_css(&text);
    owner.state::<Owned>().imports.borrow_mut().insert(url, text);
    style_sheets_changed();
}

pub fn media_changed(owner: &Node) {
    if let Some(sheet) = owner.existing_state::<Owned>().and_then(|owned| owned.sheet.borrow().clone()) {
        let queries =
            dom::style::parse_media_queries(&owner.attribute(&local_name!("media")).unwrap_or_default());
        Block::set_prelude(&sheet.upcast(), queries.join(", "));
    }
    style_sheets_changed();
}

pub static STYLE_STEPS: Steps = Steps {
    inserted: Some(drop_sheet),
    children_changed: Some(drop_sheet),
    removed: Some(|element, _| drop_sheet(element)),
    attribute_changed: Some(|element, change| {
        if change.is(&local_name!("media")) || change.is(&local_name!("type")) {
            media_changed(element);
        }
        Ok(())
    }),
    ..Steps::NONE
};

pub(super) fn has_sheet(tree: &Tree, node: NodeId) -> bool {
    let is_css = |kind: &str| kind.is_empty() || kind.eq_ignore_ascii_case("text/css");
    let has_loaded =
        |link: Obj<Node>| link.existing_state::<Owned>().is_some_and(|owned| owned.linked.borrow().is_some());
    tree.is_connected(node)
        && match tree.html_name(node) {
            Some(&local_name!("style")) => tree.attribute(node, &local_name!("type")).is_none_or(is_css),
            Some(&local_name!("link")) => existing_wrapper(node).is_some_and(has_loaded),
            _ => false,
        }
}

/// <https://drafts.csswg.org/cssom/#dom-linkstyle-sheet>
pub fn sheet_of(element: &Obj<Node>) -> Result<Option<Obj<Sheet>>> {
    if !with_tree(|tree| has_sheet(tree, element.id)) {
        return Ok(None);
    }
    let owned = element.state::<Owned>();
    if owned.sheet.borrow().is_none() {
        let sheet = match &*owned.linked.borrow() {
            Some((url, text)) => Sheet::owned_by(element, text, Some(url.to_string())),
            None => Sheet::owned_by(element, &with_tree(|tree| tree.child_text_content(element.id)), None),
        };
        owned.sheet.replace(Some(sheet?));
    }
    Ok(owned.sheet.borrow().clone())
}

struct SheetList {
    root: Obj<Node>,
}

native!(SheetList: STYLE_SHEET_LIST, trace { root }, properties);
indexed!(SheetList);

impl SheetList {
    fn owners(&self, tree: &Tree) -> impl Iterator<Item = NodeId> {
        tree.descendants(self.root.id).inspect(|_| spend(VISIT_COST)).filter(|&node| has_sheet(tree, node))
    }

    fn length(&self) -> usize {
        with_tree(|tree| self.owners(tree).count())
    }

    fn item(&self, index: u32) -> Result<Option<Obj<Sheet>>> {
        with_tree(|tree| self.owners(tree).nth(index as usize))
            .map_or(Ok(None), |owner| sheet_of(&wrap(owner)?))
    }
}

interface!(pub STYLE_SHEET_LIST: "StyleSheetList", |members| {
    members.getter("length", |this: This<SheetList>| this.length());
    members.method("item", |this: This<SheetList>, index: u32| this.item(index));
    define_iteration(members, false);
});

fn ensure_adoptable(root: &Node, sheet: &Sheet) -> Result<()> {
    if sheet.constructed_in == Some(root.document()?) {
        return Ok(());
    }
    Err(Thrown::dom("NotAllowedError", "Only a sheet that was constructed in this document can be adopted."))
}

/// An array that checks what is put in it. <https://webidl.spec.whatwg.org/#idl-observable-array>
fn adopted_sheets(root: &Obj<Node>) -> Result<Value> {
    root.same_object("adoptedStyleSheets", || {
        let set = Function::closure(root.clone(), |root, call: &Call| {
            let (key, value) = (Key::coerce(&call.argument(1))?, call.argument(2));
            if key.as_index().is_some() {
                ensure_adoptable(root, &*value.to::<Obj<Sheet>>()?)?;
            }
            let array = call.argument(0);
            array.set_key(&key, value)?;
            let length: u32 = array.get("length")?.to()?;
            if length > MAX_ADOPTED {
                warn_of_limit(format!("{MAX_ADOPTED} sheets may be adopted, so the rest don't apply"));
            }
            // Adding one at the end leaves those before it as they are.
            let adopted = &root.state::<Adopted>().0;
            let known = adopted.borrow().len() as u32;
            let kept = if key.as_index().is_some_and(|index| index >= known)
                && known >= length.saturating_sub(1).min(MAX_ADOPTED)
            {
                known
            } else {
                0
            };
            let items = (kept..length.min(MAX_ADOPTED))
                .map(|index| array.get_index(index))
                .collect::<Result<Vec<_>>>()?;
            adopted.borrow_mut().truncate(kept as usize);
            adopted.borrow_mut().extend(items.iter().filter_map(|item| item.to().ok()));
            style_sheets_changed();
            Ok(true)
        })?;
        let handler = Value::new_object_with_prototype(&Value::NULL)?;
        handler.set("set", set)?;
        Value::new_proxy(&Value::new_array(0)?, &handler)
    })
}

receiver!(ThisRoot: |tree, id| tree.document(id).is_some() || tree.shadow_root_data(id).is_some());

/// <https://drafts.csswg.org/cssom/#extensions-to-the-document-or-shadow-root-interface>
pub fn define_document_or_shadow_root(members: &mut Members) {
    members.getter("styleSheets", |this: ThisRoot| {
        this.same_object("styleSheets", || Obj::new(SheetList { root: this.0.clone() }))
    });
    members.attribute(
        "adoptedStyleSheets",
        |this: ThisRoot| adopted_sheets(&this),
        |this: ThisRoot, sheets: Vec<Obj<Sheet>>| {
            let list = adopted_sheets(&this)?;
            list.set("length", 0)?;
            (0..).zip(sheets).try_for_each(|(index, sheet)| list.set_index(index, sheet.into_value()))
        },
    );
}
