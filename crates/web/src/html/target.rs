//! Opening what the user asked to run.

use std::time::Duration;

use engine::{Obj, Result};
use event_loop::TaskSource;
use protocol::{Action, Destination, Request, Target};
use source::Language;

use super::{
    GlobalScope, Window,
    scripting::{self, ModuleScript, SourceText},
};
use crate::{
    agent::{Label, Task, agent},
    dom::events,
    fetch::loader,
};

pub fn open_target() -> Result<()> {
    let (Target::Page(url) | Target::Script(url)) = agent().tab.job.target.clone();
    let global: Obj<GlobalScope> =
        Window::install(url.join("./").unwrap_or_else(|_| url.clone()), url.origin())?.upcast();
    let label = Label::detailed("script", &url);
    loader::load(&global, label, Request::get(url.clone(), Destination::Script), move |reply| {
        let global = GlobalScope::current();
        let source = match SourceText::from_reply(&url, reply) {
            Ok(source) => source,
            Err(failure) => return Ok(failure.report()),
        };
        if url.path().ends_with(".mjs") || source::needs_module(&source.text, Language::of_path(url.path())) {
            let module = ModuleScript::compile(&global, source);
            scripting::add_to_module_map((url, scripting::ModuleType::JavaScript), &module);
            scripting::fetch_descendants(module, |graph| {
                graph.map_or_else(|failure| failure.report(), |module| module.run());
                finish_loading();
                Ok(())
            })?;
        } else {
            scripting::run_classic_script(&global, &source);
            finish_loading();
        }
        Ok(())
    });
    Ok(())
}

fn finish_loading() {
    let load = || {
        events::fire(&GlobalScope::current().upcast(), "load")?;
        perform_actions_from(0);
        Ok(())
    };
    Task::new(&GlobalScope::current(), "load", load).queue(TaskSource::DomManipulation);
}

fn perform_actions_from(index: usize) {
    let tab = agent().tab.clone();
    let Some(step) = tab.job.actions.steps.get(index) else { return };
    let Action::Wait(pause) = step.action else { return };
    let next = Task::new(&GlobalScope::current(), "wait", move || Ok(perform_actions_from(index + 1)));
    next.arrive_after(pause.max(Duration::ZERO), tab.new_id(), TaskSource::UserInteraction);
}
