//! Opening what the user asked to run.
//!
//! A script is the only one of an empty page. Most scripts never look at that page, so it is built on first use.

use std::{
    cell::{Cell, OnceCell},
    rc::Rc,
    time::Duration,
};

use engine::{Obj, Result};
use event_loop::TaskSource;
use protocol::{Destination, Request, Target, labels};
use url::Url;

use super::{Loading, lifecycle::Stage, parser::Parser, parser_host::Source, script_element};
use crate::{
    agent::{Label, Task, agent},
    dom::nodes::{Node, create_window_document, wrap},
    fetch::loader,
    html::{
        GlobalScope, Window,
        navigation::Navigable,
        scripting::{self, ModuleScript, ModuleType, SourceText},
    },
};

#[derive(Default)]
struct TargetScript {
    url: OnceCell<Url>,
    is_module: Cell<bool>,
    is_running: Cell<bool>,
}

pub fn open_target() -> Result<()> {
    match agent().tab.job.target.clone() {
        Target::Page(url) => Navigable::open(url)?,
        Target::Script(_) if let Some(url) = crate::testing::page_url() => {
            let global = Window::install(url.clone(), url.origin())?.upcast();
            Navigable::create_top(&global);
            parse_the_rest(Loading::begin(&global, String::new()), 1);
            return crate::testing::start(&global);
        }
        Target::Script(url) => {
            let global = Window::install(page_of(&url), url.origin())?.upcast();
            Navigable::create_top(&global);
            load_script(Loading::begin(&global, String::new()), url);
        }
    }
    crate::user::arrive();
    Ok(())
}

fn page_of(script: &Url) -> Url {
    script.join("./").unwrap_or_else(|_| script.clone())
}

/// The target, if it is a script and this is the URL of its page.
pub fn script_of(page: &Url) -> Option<Url> {
    let Target::Script(script) = &agent().tab.job.target else { return None };
    (page.origin() == script.origin() && page.path() == page_of(script).path()).then(|| script.clone())
}

pub fn load_script(loading: Rc<Loading>, url: Url) {
    let (global, label) = (loading.global.clone(), Label::detailed(labels::SCRIPT, &url));
    let target = global.state::<TargetScript>();
    target.url.get_or_init(|| url.clone());
    loader::load(&global, label, Request::get(url.clone(), Destination::Script), move |reply| {
        let source = match SourceText::from_reply(&url, reply) {
            Ok(source) => source,
            Err(failure) => {
                failure.report();
                return Ok(());
            }
        };
        if [".mjs", ".cjs"].iter().any(|ending| url.path().ends_with(ending)) || source.needs_module() {
            target.is_module.set(true);
            return run_module(loading, url, source);
        }
        target.is_running.set(true);
        scripting::run_classic_script(&loading.global, &source);
        target.is_running.set(false);
        loading.current_script.take();
        match loading.parser() {
            Some(parser) => parser.leave_script(),
            None => {
                parse_the_rest(loading, 2);
                Ok(())
            }
        }
    });
}

/// Takes as many tasks as the parser would after a script that it had to wait for.
fn parse_the_rest(loading: Rc<Loading>, tasks: u32) {
    let global = loading.global.clone();
    let go_on = move || match tasks {
        _ if loading.stage.get() != Stage::Parsing || loading.parser().is_some() => Ok(()),
        1 => loading.stop_parsing(),
        _ => {
            parse_the_rest(loading, tasks - 1);
            Ok(())
        }
    };
    Task::new(&global, "parse", go_on).arrive_after(Duration::ZERO, agent().tab.new_id(), TaskSource::Parser);
}

fn run_module(loading: Rc<Loading>, url: Url, source: SourceText) -> Result<()> {
    loading.stage.set(Stage::RunningDeferredScripts);
    let module = match scripting::bundler::load_target(&source) {
        Some(Ok(module)) => module,
        _ => ModuleScript::compile(&loading.global, source),
    };
    scripting::add_to_module_map((url, ModuleType::JavaScript), &module);
    scripting::fetch_descendants(module, move |graph| {
        let forbidden = loading.destructive_writes.clone();
        graph.map_or_else(|failure| failure.report(), |module| module.run());
        drop(forbidden);
        loading.run_deferred_scripts()
    })
}

/// The document of a window that has none yet.
pub fn create_empty_page(window: &GlobalScope) -> Result<Obj<Node>> {
    let (document, target) = (create_window_document(window, "text/html")?, window.state::<TargetScript>());
    let script = target.url.get().and_then(|url| url.path_segments()?.next_back()).map(|name| {
        let kind = if target.is_module.get() { " type=module" } else { "" };
        format!("<script{kind} src=\"{}\"></script>", name.replace('&', "&amp;"))
    });
    let markup = format!("<!doctype html><html><head></head><body>{}", script.unwrap_or_default());
    let parser = Parser::new(&document, Source::new(window.url.borrow().clone(), markup.into()));
    let script = parser.parse_up_to_script().map(|script| wrap(script.element.id())).transpose()?;
    script.iter().for_each(|script| script_element::mark_as_started(script));
    if let Some(loading) = Loading::in_window(window).filter(|_| target.is_running.get()) {
        parser.is_open.set(true);
        parser.nesting.set(1);
        loading.current_script.replace(script);
        loading.parser.replace(Some(Rc::new(parser)));
    }
    Ok(document)
}
