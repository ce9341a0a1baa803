//! `document.write`, `open` and `close`. <https://html.spec.whatwg.org/#dynamic-markup-insertion>

use std::rc::Rc;

use dom::QuirksMode;
use engine::{Members, Obj, Realm, Rest, Result, Thrown};

use super::{Loading, lifecycle::Stage, parser::Parser, parser_host::Source};
use crate::{
    dom::nodes::{Node, ThisDocument, existing_wrapper, mutation, with_tree, with_tree_mut},
    html::{GlobalScope, elements::reactions::CeReactions, navigation::Navigable},
};

/// Chromium ignores writes that are nested deeper.
const DEEPEST_WRITE: u32 = 20;

/// All that has been written to a document without a window, which is parsed anew each time.
#[derive(Default)]
struct Written(std::cell::RefCell<Option<String>>);

engine::trace!(Written {});

/// The document's progress, if it has a window.
fn check(document: &Node, method: &str) -> Result<Option<Rc<Loading>>> {
    let loading = Loading::of(document);
    let reason = if !with_tree(|tree| tree.is_in_html_document(document.id)) {
        format!("Only HTML documents support {method}().")
    } else if loading
        .as_ref()
        .and_then(|loading| loading.parser())
        .is_some_and(|parser| parser.is_creating_element())
    {
        format!("Custom Element constructor should not use {method}().")
    } else {
        return Ok(loading);
    };
    Err(Thrown::dom("InvalidStateError", format!("Failed to execute '{method}' on 'Document': {reason}")))
}

fn empty(document: &Obj<Node>) -> Result<()> {
    let nodes: Vec<_> = with_tree(|tree| tree.shadow_including_inclusive_descendants(document.id).collect());
    nodes.into_iter().filter_map(existing_wrapper).for_each(|node| node.target.remove_all_listeners());
    document.window().inspect(|window| window.target.remove_all_listeners());
    mutation::replace_all(document.id, None)?;
    with_tree_mut(|tree| tree.document_mut(document.id).map(|data| data.mode = QuirksMode::NoQuirks));
    Ok(())
}

/// <https://html.spec.whatwg.org/#document-open-steps>
fn open(document: &Obj<Node>) -> Result<()> {
    let Some(loading) = check(document, "open")? else {
        document.state::<Written>().0.replace(Some(String::new()));
        return empty(document);
    };
    let is_in_parsers_script = loading.parser().is_some_and(|parser| parser.nesting.get() > 0);
    if is_in_parsers_script || loading.is_unloading.get() || loading.was_aborted.get() {
        return Ok(());
    }
    let caller =
        Realm::incumbent().global().downcast::<GlobalScope>().filter(|caller| *caller != loading.global);
    if let Some(navigable) = Navigable::showing(&loading.global) {
        navigable.reopen(caller.map(|caller| caller.url.borrow().clone()));
    }
    loading.parser.take().inspect(|parser| parser.abort());
    loading.deferred_scripts.take();
    loading.is_load_muted.set(loading.firing_load.is_held());
    empty(document)?;
    let source = Source::new(loading.global.url.borrow().clone(), "".into());
    Parser::start(&loading, document, source).is_open.set(true);
    loading.enter(Stage::Parsing).map(drop)
}

/// <https://html.spec.whatwg.org/#document-write-steps>
fn write(document: &Obj<Node>, text: &str) -> Result<()> {
    let Some(loading) = check(document, "write")? else { return write_without_window(document, text) };
    let parser = || loading.parser().filter(|parser| parser.has_insertion_point());
    if parser().is_none() && !loading.destructive_writes.is_held() {
        open(document)?;
    }
    parser()
        .filter(|parser| parser.nesting.get() <= DEEPEST_WRITE)
        .map_or(Ok(()), |parser| parser.write(text))
}

fn write_without_window(document: &Obj<Node>, text: &str) -> Result<()> {
    let markup = document.state::<Written>().0.take().unwrap_or_default() + text;
    empty(document)?;
    Parser::new(document, Source::new(document.info(|info| info.url()), markup.as_str().into()))
        .parse_inertly();
    document.state::<Written>().0.replace(Some(markup));
    Ok(())
}

fn close(document: &Obj<Node>) -> Result<()> {
    document.state::<Written>().0.take();
    let parser = check(document, "close")?.and_then(|loading| loading.parser());
    parser
        .filter(|parser| parser.is_script_created() && parser.is_open.take())
        .map_or(Ok(()), |parser| parser.parse())
}

pub(super) fn define(members: &mut Members) {
    members.method("open", |this: ThisDocument, _: CeReactions| open(&this).map(|()| this.0));
    members.method("close", |this: ThisDocument, _: CeReactions| close(&this));
    for (name, ending) in [("write", ""), ("writeln", "\n")] {
        members.method(name, move |this: ThisDocument, Rest(texts): Rest<String>, _: CeReactions| {
            write(&this, &(texts.concat() + ending))
        });
    }
}
