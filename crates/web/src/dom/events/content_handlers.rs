//! The handlers that elements, documents and windows share, and their source text in attributes.
//! <https://html.spec.whatwg.org/#event-handlers-on-elements,-document-objects,-and-window-objects>

use dom::{NodeId, local_name, ns};
use engine::{Function, IntoJs, Key, Members, Obj, Result, Script, Value};

use super::{EventTarget, define_handlers, handler_of, handlers};
use crate::{
    dom::nodes::{Node, ThisElement, attributes::AttributeChange, with_tree, wrap},
    html::{
        GlobalScope,
        forms::{form_owner, is_listed},
        scripting::SourceText,
    },
};

const GLOBAL: &str = "onabort onanimationcancel onanimationend onanimationiteration onanimationstart onauxclick \
    onbeforeinput onbeforematch onbeforetoggle onblur oncancel oncanplay oncanplaythrough onchange onclick onclose \
    oncommand oncontextlost oncontextmenu oncontextrestored oncopy oncuechange oncut ondblclick ondrag ondragend \
    ondragenter ondragleave ondragover ondragstart ondrop ondurationchange onemptied onended onerror onfocus \
    onformdata ongotpointercapture oninput oninvalid onkeydown onkeypress onkeyup onload onloadeddata \
    onloadedmetadata onloadstart onlostpointercapture onmousedown onmouseenter onmouseleave onmousemove onmouseout \
    onmouseover onmouseup onmousewheel onpaste onpause onplay onplaying onpointercancel onpointerdown \
    onpointerenter onpointerleave onpointermove onpointerout onpointerover onpointerup onprogress onratechange \
    onreset onresize onscroll onscrollend onsecuritypolicyviolation onseeked onseeking onselect onselectionchange \
    onselectstart onslotchange onstalled onsubmit onsuspend ontimeupdate ontoggle ontransitioncancel \
    ontransitionend ontransitionrun ontransitionstart onvolumechange onwaiting onwebkitanimationend \
    onwebkitanimationiteration onwebkitanimationstart onwebkittransitionend onwheel";

const WINDOW: &str = "onafterprint onbeforeprint onbeforeunload onhashchange onlanguagechange onmessage \
    onmessageerror onoffline ononline onpagehide onpagereveal onpageshow onpageswap onpopstate onrejectionhandled \
    onstorage onunhandledrejection onunload";

/// <https://html.spec.whatwg.org/#window-reflecting-body-element-event-handler-set>
const WINDOW_REFLECTING: &str = "onblur onerror onfocus onload onresize onscroll";

/// Chromium takes these as content attributes only.
const ATTRIBUTES_ONLY: &str = "onfocusin onfocusout";

fn names(lists: &[&'static str]) -> impl Iterator<Item = &'static str> {
    lists.iter().flat_map(|list| list.split_ascii_whitespace())
}

/// <https://html.spec.whatwg.org/#globaleventhandlers>
pub fn define_global_handlers(members: &mut Members) {
    names(&[GLOBAL]).for_each(|name| define_handlers(members, &[name]));
}

/// <https://html.spec.whatwg.org/#windoweventhandlers>
pub fn define_window_handlers(members: &mut Members) {
    names(&[WINDOW]).for_each(|name| define_handlers(members, &[name]));
}

/// Those of `body` and `frameset` that stand for the window's.
pub fn define_body_handlers(members: &mut Members) {
    for name in names(&[WINDOW_REFLECTING, WINDOW]) {
        members.attribute(
            name,
            move |this: ThisElement| {
                this.window().and_then(|window| handler_of(&window.upcast(), &name[2..]))
            },
            move |this: ThisElement, handler: Value| {
                this.window().inspect(|window| handlers::set_handler(&window.target, &name[2..], handler));
            },
        );
    }
}

/// <https://html.spec.whatwg.org/#event-handler-content-attributes>
#[inline]
pub fn attribute_changed(element: NodeId, change: &AttributeChange) -> Result<()> {
    if !change.name.local.starts_with("on") || !change.name.ns.is_empty() {
        return Ok(());
    }
    let among = |lists| names(lists).find(|name| *name == &*change.name.local);
    let (is_body, has_handlers) = with_tree(|tree| {
        let is_body =
            matches!(tree.html_name(element), Some(&local_name!("body") | &local_name!("frameset")));
        (
            is_body,
            tree.element(element)
                .is_some_and(|data| matches!(data.name.ns, ns!(html) | ns!(svg) | ns!(mathml))),
        )
    });
    let element = wrap(element)?;
    let source = change.new.into_js()?;
    if let Some(name) = among(&[WINDOW_REFLECTING, WINDOW]).filter(|_| is_body) {
        element.window().inspect(|window| handlers::store(&window.target, &name[2..], source));
    } else if let Some(name) = among(&[GLOBAL, ATTRIBUTES_ONLY]).filter(|_| has_handlers) {
        let global = element.global();
        let _entered = global.realm.enter();
        handlers::store(&element.target, handlers::event_type_of(name), source);
    }
    Ok(())
}

/// <https://html.spec.whatwg.org/#getting-the-current-value-of-the-event-handler>
pub(super) fn compile(
    target: &Obj<EventTarget>,
    global: &GlobalScope,
    event_type: &str,
    body: &str,
) -> Result<Value> {
    let element = target.downcast::<Node>();
    let mut scopes = Vec::new();
    if let Some(element) = &element {
        let form = with_tree(|tree| form_owner(tree, element.id).filter(|_| is_listed(tree, element.id)))
            .map(wrap)
            .transpose()?;
        scopes.extend([Some(element.document()?), form, Some(element.clone())].into_iter().flatten());
    }
    let is_svg = element.as_ref().is_some_and(|element| {
        with_tree(|tree| tree.element(element.id).is_some_and(|element| element.name.ns == ns!(svg)))
    });
    let parameters = match event_type {
        "error" if element.is_none() => "event, source, lineno, colno, error",
        _ if is_svg => "evt",
        _ => "event",
    };
    // The engine has no other way to put objects in a function's scope.
    let withs: String = (0..scopes.len()).map(|index| format!("with (this[{index}]) ")).collect();
    let source = format!("(function () {{ {withs}return function ({parameters}) {{\n{body}\n}} }})");
    let source = SourceText::evaluated(global, &source);
    let script = Script::compile(&source.text, source.url.as_str(), 1)?;
    let function: Function =
        crate::recorder::without_calls(|| script.run()?.call(&scopes.into_js()?, &[]))?.to()?;
    function.define_hidden(&Key::literal("name"), format!("on{event_type}").into_js()?)?;
    function.into_js()
}
