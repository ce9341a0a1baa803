//! The [sheets that apply](https://drafts.csswg.org/cssom/#documentorshadowroot-final-css-style-sheets) in a document or shadow tree, as text.

use std::sync::Arc;

use dom::{
    NodeId, Tree, local_name,
    style::{Viewport, matches_media},
};
use engine::Obj;
use render::{
    StyleSheet,
    css::{Import, leading_imports},
};
use url::Url;

use super::{
    owners::{Adopted, Owned, has_sheet},
    sheet::Sheet,
};
use crate::agent::warn_of_limit;
use crate::dom::nodes::{Node, existing_wrapper, with_tree, wrap_all};

/// For one element, counting repeats. Sheets that each import the next twice would otherwise never end.
const MAX_IMPORTS: usize = 1000;

/// Whether a node owns or has adopted a sheet.
pub fn brings_sheets(tree: &Tree, node: NodeId) -> bool {
    let has_adopted = |root: Obj<Node>| {
        root.existing_state::<Adopted>().is_some_and(|sheets| !sheets.0.borrow().is_empty())
    };
    if tree.is_element(node) {
        has_sheet(tree, node)
    } else {
        tree.root(node) == node && existing_wrapper(node).is_some_and(has_adopted)
    }
}

pub fn sheets_in(root: &Obj<Node>, viewport: Viewport) -> Vec<StyleSheet> {
    let (document_url, mut sheets) = (Arc::new(root.base_url()), Vec::new());
    let owners = with_tree(|tree| wrap_all(tree.descendants(root.id).filter(|&node| has_sheet(tree, node))));
    for owner in owners.unwrap_or_default().iter().filter(|owner| !is_alternative(owner)) {
        let owned = owner.state::<Owned>();
        let linked = owned.linked.borrow().clone();
        let base_url = linked.as_ref().map_or_else(|| document_url.clone(), |(url, _)| url.clone().into());
        let texts = match (&*owned.sheet.borrow(), linked) {
            (Some(sheet), _) => texts_of(sheet, viewport),
            _ if !matches_media(&owner.attribute(&local_name!("media")).unwrap_or_default(), viewport) => {
                continue;
            }
            (None, Some((_, text))) => vec![text],
            (None, None) => vec![with_tree(|tree| tree.child_text_content(owner.id)).into()],
        };
        let mut importer = Importer { owned, sheets: &mut sheets, chain: Vec::new(), count: 0 };
        texts.into_iter().for_each(|text| importer.add(text, base_url.clone()));
    }
    for sheet in
        root.existing_state::<Adopted>().map(|adopted| adopted.0.borrow().clone()).unwrap_or_default()
    {
        sheets.extend(
            texts_of(&sheet, viewport)
                .into_iter()
                .map(|text| StyleSheet { text, base_url: document_url.clone() }),
        );
    }
    sheets
}

fn is_alternative(owner: &Node) -> bool {
    owner
        .attribute(&local_name!("rel"))
        .is_some_and(|rel| rel.split_ascii_whitespace().any(|token| token.eq_ignore_ascii_case("alternate")))
}

/// An edited sheet comes rule by rule, so that adding one to it parses only that one.
fn texts_of(sheet: &Sheet, viewport: Viewport) -> Vec<Arc<str>> {
    if sheet.is_disabled.get() || !matches_media(&sheet.block.prelude.borrow(), viewport) {
        return Vec::new();
    }
    if let Some(text) = sheet.block.text.borrow().clone() {
        return vec![text];
    }
    let rules = sheet.block.rules.borrow();
    let texts = rules.iter().map(|rule| {
        rule.block.text.borrow_mut().get_or_insert_with(|| rule.css_text().unwrap_or_default().into()).clone()
    });
    texts.collect()
}

struct Importer<'a> {
    owned: &'a Owned,
    sheets: &'a mut Vec<StyleSheet>,
    /// The imports that led to the sheet at hand.
    chain: Vec<(Import, Url)>,
    count: usize,
}

impl Importer<'_> {
    fn add(&mut self, text: Arc<str>, base_url: Arc<Url>) {
        let imports =
            if self.owned.imports.borrow().is_empty() { Vec::new() } else { leading_imports(&text) };
        for import in imports {
            if !import.layers_before.is_empty() {
                self.push(import.layers_before.as_str().into(), base_url.clone());
            }
            let url = base_url
                .join(&import.url)
                .ok()
                .filter(|url| self.chain.iter().all(|(_, outer)| outer != url));
            let loaded = url.and_then(|url| Some((self.owned.imports.borrow().get(&url)?.clone(), url)));
            if loaded.is_some() && self.count == MAX_IMPORTS {
                warn_of_limit(format!(
                    "a style sheet may have {MAX_IMPORTS} imports in all, so the rest don't apply"
                ));
            } else if let Some((text, url)) = loaded {
                self.count += 1;
                self.chain.push((import, url.clone()));
                self.add(text, url.into());
                self.chain.pop();
            }
        }
        self.push(text, base_url);
    }

    fn push(&mut self, text: Arc<str>, base_url: Arc<Url>) {
        let conditional = self.chain.iter().rev().filter(|(import, _)| !import.is_unconditional());
        let text = conditional.fold(text, |text, (import, _)| import.wrap(&text).into());
        self.sheets.push(StyleSheet { text, base_url });
    }
}
