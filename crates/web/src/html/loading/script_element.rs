//! <https://html.spec.whatwg.org/#the-script-element>

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use dom::{NodeId, local_name, ns};
use encoding_rs::Encoding;
use engine::{JsString, Members, Obj, Result};
use event_loop::TaskSource;
use protocol::{Destination, Reply, labels};
use url::Url;

use super::{
    Loading,
    parser_host::Source,
    resources,
    script_runner::{Code, PendingScript, Turn},
};
use crate::{
    agent::{Label, Task},
    dom::nodes::{Node, attributes, mutation, receiver, with_tree},
    fetch::loader,
    html::{
        elements::{reactions::CeReactions, steps::Steps},
        scripting::{self, Fetched, ImportMap, LoadFailure, ModuleScript, ModuleType, SourceText},
    },
};

#[derive(Default)]
struct ScriptState {
    already_started: Cell<bool>,
    /// The opposite of "force async", which starts out true.
    may_keep_order: Cell<bool>,
    parser_document: RefCell<Option<Obj<Node>>>,
}

engine::trace!(ScriptState { parser_document });

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ScriptType {
    Classic,
    Module,
    ImportMap,
}

impl ScriptType {
    /// From the `type` and `language` attributes. `None` for a data block.
    pub(super) fn named(kind: Option<&str>, language: Option<&str>) -> Option<Self> {
        let name = match (kind, language) {
            (Some(""), _) | (None, None | Some("")) => return Some(Self::Classic),
            (Some(kind), _) => kind.trim_ascii().to_ascii_lowercase(),
            (None, Some(language)) => format!("text/{}", language.to_ascii_lowercase()),
        };
        match name.as_str() {
            "module" => Some(Self::Module),
            "importmap" => Some(Self::ImportMap),
            _ => loader::is_javascript(&name).then_some(Self::Classic),
        }
    }
}

pub static STEPS: Steps = Steps {
    post_connection: Some(prepare_unless_parsed),
    content_added: Some(prepare_unless_parsed),
    attribute_changed: Some(|script, change| {
        if change.is(&local_name!("async")) && change.new.is_some() {
            script.state::<ScriptState>().may_keep_order.set(true);
        }
        let names_source = change.is(&local_name!("src")) || change.name.local == local_name!("href");
        if names_source && change.new.is_some() { prepare_unless_parsed(script) } else { Ok(()) }
    }),
    cloned: Some(|original, copy| {
        copy.state::<ScriptState>()
            .already_started
            .set(original.state::<ScriptState>().already_started.get());
        Ok(())
    }),
    parsed_inertly: Some(|script| {
        mark_as_started(script);
        Ok(())
    }),
    ..Steps::NONE
};

pub(super) fn is_script(node: NodeId) -> bool {
    with_tree(|tree| {
        tree.element(node).is_some_and(|element| {
            element.name.local == local_name!("script") && matches!(element.name.ns, ns!(html) | ns!(svg))
        })
    })
}

pub(super) fn created_by_parser(script: &Node, document: &Obj<Node>) {
    let state = script.state::<ScriptState>();
    state.parser_document.replace(Some(document.clone()));
    state.may_keep_order.set(true);
}

pub(super) fn mark_as_started(script: &Node) {
    let state = script.state::<ScriptState>();
    state.already_started.set(true);
    state.may_keep_order.set(true);
}

fn prepare_unless_parsed(script: &Obj<Node>) -> Result<()> {
    let is_parsers = script.state::<ScriptState>().parser_document.borrow().is_some();
    if is_parsers || !script.is_connected() { Ok(()) } else { prepare(script, None) }
}

fn source_attribute(script: &Node) -> Option<String> {
    with_tree(|tree| {
        let element = tree.element(script.id)?;
        if element.name.ns == ns!(html) {
            return element.attribute(&local_name!("src")).map(String::from);
        }
        let hrefs =
            tree.attributes(script.id).iter().filter(|attribute| attribute.name.local == local_name!("href"));
        hrefs.min_by_key(|attribute| !attribute.name.ns.is_empty()).map(|attribute| attribute.value.clone())
    })
}

/// Whether `nomodule`, or Internet Explorer's `for` and `event`, keep a classic script from running.
fn is_for_other_browsers(script: &Node) -> bool {
    let read = |name| script.attribute(&name).map(|value| value.trim_ascii().to_ascii_lowercase());
    let handler = read(local_name!("for")).zip(read(local_name!("event")));
    script.has_attribute(&local_name!("nomodule"))
        || handler.is_some_and(|(target, event)| {
            target != "window" || !matches!(event.as_str(), "onload" | "onload()")
        })
}

/// `written_at` is the page's source and the script's line in it, if it has one.
/// <https://html.spec.whatwg.org/#prepare-the-script-element>
pub(super) fn prepare(script: &Obj<Node>, written_at: Option<(&Source, u32)>) -> Result<()> {
    let state = script.state::<ScriptState>();
    if state.already_started.get() {
        return Ok(());
    }
    engine::check_stack()?;
    let (parser_document, has_async) =
        (state.parser_document.take(), script.has_attribute(&local_name!("async")));
    if parser_document.is_some() && !has_async {
        state.may_keep_order.set(false);
    }
    let (text, src) = (with_tree(|tree| tree.child_text_content(script.id)), source_attribute(script));
    let is_html = script.is_html(&local_name!("script"));
    let (kind, language) = (
        script.attribute(&local_name!("type")),
        script.attribute(&local_name!("language")).filter(|_| is_html),
    );
    let has_code = (src.is_some() || !text.is_empty()) && script.is_connected();
    let Some(kind) = ScriptType::named(kind.as_deref(), language.as_deref()).filter(|_| has_code) else {
        return Ok(());
    };
    let is_parsers = parser_document.is_some();
    state.may_keep_order.update(|may| may || is_parsers);
    state.already_started.set(true);
    let document = script.document()?;
    let may_run = parser_document.is_none_or(|parser_document| parser_document == document)
        && with_tree(|tree| tree.document(document.id).is_some_and(|document| document.scripting))
        && !(kind == ScriptType::Classic && is_html && is_for_other_browsers(script));
    let Some(loading) = Loading::of(script).filter(|_| may_run) else { return Ok(()) };
    let _entered = loading.global.realm.enter();

    let is_fetched = kind == ScriptType::Module || src.is_some();
    let turn = match is_parsers {
        true if !is_fetched
            && loading.scripts.is_held()
            && loading.parser().is_some_and(|parser| parser.nesting.get() <= 1) =>
        {
            Turn::BlocksParser
        }
        _ if !is_fetched => Turn::Now,
        _ if has_async || !state.may_keep_order.get() => Turn::OnArrival,
        false => Turn::InOrder,
        true if kind == ScriptType::Module || script.has_attribute(&local_name!("defer")) => {
            Turn::AfterParsing
        }
        true => Turn::BlocksParser,
    };
    match src {
        Some(src) => fetch(&loading, script, kind, turn, &src),
        None => {
            let source = written_at.map_or_else(
                || SourceText::evaluated(&loading.global, &text),
                |(source, line)| source.inline_script(&text, line),
            );
            take_inline(&loading, script, kind, turn, source)
        }
    }
}

fn on_module(script: Rc<PendingScript>) -> impl FnOnce(Fetched) -> Result<()> {
    move |graph| script.arrive(graph.map(Code::Module))
}

fn take_inline(
    loading: &Loading,
    element: &Obj<Node>,
    kind: ScriptType,
    turn: Turn,
    source: SourceText,
) -> Result<()> {
    let script = PendingScript::enter(loading, element, "inline script".into(), turn)?;
    match kind {
        ScriptType::Classic => script.arrive_early(Ok(Code::Classic(source))),
        ScriptType::ImportMap => {
            script.arrive_early(Ok(Code::ImportMap(ImportMap::parse(&source.text, &element.base_url()))))
        }
        ScriptType::Module => {
            let module = ModuleScript::compile(&loading.global, source);
            let link = move || scripting::fetch_descendants(module, on_module(script));
            Task::new(&loading.global, "inline module", link).queue(TaskSource::Networking);
            Ok(())
        }
    }
}

fn fetch(loading: &Loading, element: &Obj<Node>, kind: ScriptType, turn: Turn, src: &str) -> Result<()> {
    let global = &loading.global;
    let url = element.base_url().join(src).ok().filter(|_| !src.is_empty() && kind != ScriptType::ImportMap);
    let Some(url) = url else {
        let element = element.clone();
        Task::new(global, "script error", move || resources::fire(&element, "error"))
            .queue(TaskSource::DomManipulation);
        return Ok(());
    };
    let label =
        Label::detailed(if kind == ScriptType::Module { labels::MODULE } else { labels::SCRIPT }, &url);
    let script = PendingScript::enter(loading, element, label.clone(), turn)?;
    if kind == ScriptType::Module {
        scripting::fetch_module_graph(global, (url, ModuleType::JavaScript), on_module(script));
        return Ok(());
    }
    let encoding = super::encodings::for_element(element);
    let requested = url.clone();
    let decode = move |reply| decode_classic(&requested, reply, encoding);
    match resources::cached(global, &url, Destination::Script) {
        Some(reply) => script.arrive_early(decode(reply)),
        None => {
            resources::fetch(global, label, url, Destination::Script, move |reply| {
                script.arrive(decode(reply))
            });
            Ok(())
        }
    }
}

/// <https://fetch.spec.whatwg.org/#should-response-to-request-be-blocked-due-to-mime-type?>
fn decode_classic(
    url: &Url,
    reply: Reply,
    encoding: &'static Encoding,
) -> std::result::Result<Code, LoadFailure> {
    let failure = |reason| LoadFailure { url: url.clone(), reason };
    let response = loader::successful(reply).map_err(failure)?;
    let essence = loader::mime_essence(&response);
    if ["audio/", "image/", "video/", "text/csv"].iter().any(|start| essence.starts_with(start)) {
        return Err(failure(format!("its MIME type, \"{essence}\", is not that of a script")));
    }
    let text = loader::decode(&response, encoding).into();
    Ok(Code::Classic(SourceText { url: response.url, text, inline_at_line: None }))
}

receiver!(ThisScript: html "script");

/// What `HTMLScriptElement` has beyond reflection.
pub fn define(members: &mut Members) {
    members.attribute(
        "async",
        |this: ThisScript| {
            this.has_attribute(&local_name!("async")) || !this.state::<ScriptState>().may_keep_order.get()
        },
        |this: ThisScript, is_async: bool, _: CeReactions| {
            this.state::<ScriptState>().may_keep_order.set(true);
            if is_async {
                attributes::set(this.id, local_name!("async"), "")
            } else {
                attributes::remove(this.id, &local_name!("async"))
            }
        },
    );
    members.attribute(
        "text",
        |this: ThisScript| with_tree(|tree| tree.child_text_content(this.id)),
        |this: ThisScript, text: JsString, _: CeReactions| {
            mutation::replace_all_with_text(this.id, &text.text())
        },
    );
    members.static_method("supports", |kind: String| {
        matches!(kind.as_str(), "classic" | "module" | "importmap")
    });
}
