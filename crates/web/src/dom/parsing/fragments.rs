//! `innerHTML` and its kin.

use dom::{
    NodeData, NodeId, ShadowRoots, Tree, local_name,
    parser::{PlainHost, parse_html_fragment, parse_xml},
};
use engine::{Dictionary, JsString, Members, Obj, Result, Thrown};
use protocol::Phase;

use super::{announce, serialize};
use crate::{
    dom::nodes::{
        Adjacent, Node, NullAsEmpty, ThisElement, character_data, mutation, receiver, with_tree,
        with_tree_mut, wrap,
    },
    html::{custom_elements::association, elements::reactions::CeReactions},
    recorder::rendering::in_phase,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// `innerHTML` and `outerHTML`
    Markup,
    /// Always as HTML, with declarative shadow roots.
    Unsafe,
    /// `insertAdjacentHTML`, for which `html` stands for `body`.
    Adjacent,
    /// The same, and its scripts run once they are inserted.
    Contextual,
}

/// <https://html.spec.whatwg.org/#fragment-parsing-algorithm-steps>
pub fn parse_fragment(context: &Obj<Node>, markup: &str, purpose: Purpose) -> Result<Obj<Node>> {
    in_phase(Phase::Parse, || build_fragment(context, markup, purpose), |_| Some(markup.len()))
}

fn build_fragment(context: &Obj<Node>, markup: &str, purpose: Purpose) -> Result<Obj<Node>> {
    let (document, is_html, is_root) = with_tree(|tree| {
        let target = tree
            .template_contents(context.id)
            .filter(|_| matches!(purpose, Purpose::Markup | Purpose::Unsafe));
        let is_html = tree.is_in_html_document(context.id);
        (
            tree.node_document(target.unwrap_or(context.id)),
            is_html,
            tree.is_html(context.id, &local_name!("html")),
        )
    });
    let fragment = mutation::create(document, NodeData::DocumentFragment)?;
    let as_body = is_root && matches!(purpose, Purpose::Adjacent | Purpose::Contextual);
    let registry_source = association::is_in_use().then_some(context.id);
    let context = if as_body && is_html { fragment.id } else { context.id };
    let parsed = with_tree_mut(|tree| {
        if is_html || purpose == Purpose::Unsafe {
            parse_html_fragment(
                PlainHost::new(tree),
                fragment.id,
                context,
                markup,
                purpose == Purpose::Unsafe,
            );
            return Ok(());
        }
        let context = tree.shadow_host(context).unwrap_or(context);
        parse_xml(PlainHost::new(tree), fragment.id, Some(context), markup)
    });
    parsed.map_err(|_| Thrown::dom("SyntaxError", "The provided markup is invalid XML."))?;
    registry_source.map_or(Ok(()), |context| association::inherit(fragment.id, context))?;
    announce(fragment.id, markup, purpose == Purpose::Contextual).map(|()| fragment)
}

receiver!(ThisContainer: |tree, id| tree.is_element(id) || tree.shadow_root_data(id).is_some());

fn set_inner(container: &Obj<Node>, markup: &str, purpose: Purpose) -> Result<()> {
    let target = with_tree(|tree| tree.template_contents(container.id)).unwrap_or(container.id);
    let fragment = parse_fragment(container, markup, purpose)?;
    mutation::replace_all(target, Some(fragment.id))
}

fn get_html(this: ThisContainer, options: Dictionary) -> Result<String> {
    let serializable = options.get_or_default("serializableShadowRoots")?;
    let roots: Vec<Obj<Node>> = options.get_or_default("shadowRoots")?;
    let listed: Vec<_> = roots.iter().map(|root| root.id).collect();
    Ok(serialize(|tree| tree.get_html(this.id, ShadowRoots { serializable, listed: &listed })))
}

fn markup_of(node: NodeId, html: fn(&Tree, NodeId) -> String, xml: fn(&Tree, NodeId) -> String) -> String {
    serialize(|tree| if tree.is_in_html_document(node) { html(tree, node) } else { xml(tree, node) })
}

/// What elements and shadow roots share.
pub fn define_inner_markup(members: &mut Members) {
    members.attribute(
        "innerHTML",
        |this: ThisContainer| markup_of(this.id, Tree::inner_html, Tree::inner_xml),
        |this: ThisContainer, NullAsEmpty(markup), _: CeReactions| {
            set_inner(&this, &markup.text(), Purpose::Markup)
        },
    );
    members.method("setHTMLUnsafe", |this: ThisContainer, markup: JsString, _: CeReactions| {
        set_inner(&this, &markup.text(), Purpose::Unsafe)
    });
    members.method("getHTML", get_html);
}

/// Markup can go in any parent but a document.
fn context_of(parent: Option<NodeId>) -> Result<Obj<Node>> {
    let parent = parent.filter(|&parent| with_tree(|tree| tree.document(parent).is_none()));
    wrap(parent.ok_or_else(|| Thrown::dom("NoModificationAllowedError", "The element has no parent."))?)
}

fn set_outer(this: ThisElement, NullAsEmpty(markup): NullAsEmpty, _: CeReactions) -> Result<()> {
    let Some(parent) = with_tree(|tree| tree.parent(this.id)) else { return Ok(()) };
    let fragment = parse_fragment(&context_of(Some(parent))?, &markup.text(), Purpose::Markup)?;
    // Unlike the standard, Chromium joins text here as for `outerText`.
    character_data::replace_joining_text(parent, fragment.id, this.id)
}

fn insert_adjacent(this: ThisElement, at: Adjacent, markup: JsString, _: CeReactions) -> Result<()> {
    let context = context_of(at.place(this.id).map(|(parent, _)| parent))?;
    let fragment = parse_fragment(&context, &markup.text(), Purpose::Adjacent)?;
    at.insert(this.id, fragment.id).map(drop)
}

pub fn define_on_element(members: &mut Members) {
    define_inner_markup(members);
    members.attribute(
        "outerHTML",
        |this: ThisElement| markup_of(this.id, Tree::outer_html, Tree::serialize_xml),
        set_outer,
    );
    members.method("insertAdjacentHTML", insert_adjacent);
}
