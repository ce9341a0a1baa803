//! Scripts that have been prepared, and the turns in which they run.

use std::{cell::RefCell, rc::Rc};

use engine::{Obj, Result};
use event_loop::TaskSource;

use super::{Hold, Loading, resources};
use crate::{
    agent::{Label, Origin, Task},
    dom::nodes::{Node, with_tree},
    html::scripting::{self, ImportMap, LoadFailure, ModuleScript, SourceText},
};

pub(super) enum Code {
    Classic(SourceText),
    Module(Rc<ModuleScript>),
    ImportMap(Result<ImportMap>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Turn {
    Now,
    BlocksParser,
    AfterParsing,
    /// With the other inserted scripts whose `async` is false.
    InOrder,
    OnArrival,
}

pub struct PendingScript {
    pub(super) element: Obj<Node>,
    /// <https://html.spec.whatwg.org/#preparation-time-document>
    document: Obj<Node>,
    pub(super) label: Label,
    pub(super) origin: Origin,
    turn: Turn,
    is_external: bool,
    code: RefCell<Option<std::result::Result<Code, LoadFailure>>>,
    load_event: RefCell<Option<Hold>>,
}

impl PendingScript {
    /// Takes its place in line. It then waits for [`arrive`](Self::arrive).
    pub(super) fn enter(
        loading: &Loading,
        element: &Obj<Node>,
        label: Label,
        turn: Turn,
    ) -> Result<Rc<Self>> {
        let script = Rc::new(Self {
            element: element.clone(),
            document: element.document()?,
            is_external: label.detail.is_some(),
            label,
            origin: Origin::here(),
            turn,
            code: RefCell::default(),
            load_event: RefCell::new(
                matches!(turn, Turn::InOrder | Turn::OnArrival).then(|| loading.load_event.clone()),
            ),
        });
        match turn {
            Turn::BlocksParser => {
                _ = loading.parser().map(|parser| parser.blocking_script.replace(Some(script.clone())))
            }
            Turn::AfterParsing => loading.deferred_scripts.borrow_mut().push_back(script.clone()),
            Turn::InOrder => loading.in_order_scripts.borrow_mut().push_back(script.clone()),
            Turn::Now | Turn::OnArrival => {}
        }
        Ok(script)
    }

    pub(super) fn is_ready(&self) -> bool {
        self.code.borrow().is_some()
    }

    /// <https://html.spec.whatwg.org/#mark-as-ready>
    pub(super) fn arrive(self: Rc<Self>, code: std::result::Result<Code, LoadFailure>) -> Result<()> {
        self.code.replace(Some(code));
        let Some(loading) = Loading::of(&self.document) else { return Ok(()) };
        match self.turn {
            Turn::Now => self.execute(),
            Turn::BlocksParser => loading.parser().map_or(Ok(()), |parser| parser.wake()),
            Turn::AfterParsing => loading.run_deferred_scripts(),
            Turn::OnArrival => {
                self.queue(&loading);
                Ok(())
            }
            Turn::InOrder => {
                let next = || loading.in_order_scripts.borrow_mut().pop_front_if(|script| script.is_ready());
                std::iter::from_fn(next).for_each(|script| script.queue(&loading));
                Ok(())
            }
        }
    }

    /// For code that is there as the script is prepared, when the parser will look at it anyway.
    pub(super) fn arrive_early(self: Rc<Self>, code: std::result::Result<Code, LoadFailure>) -> Result<()> {
        if matches!(self.turn, Turn::BlocksParser | Turn::AfterParsing) {
            self.code.replace(Some(code));
            return Ok(());
        }
        self.arrive(code)
    }

    /// As in Blink's `script_runner.cc`, the script gets a task of its own, and so does the `load` that waited for it.
    fn queue(self: Rc<Self>, loading: &Rc<Loading>) {
        let (label, origin, owner) = (self.label.clone(), self.origin.clone(), loading.clone());
        let run = move || {
            let outcome = self.execute();
            self.load_event.take();
            owner.check_completion_later();
            outcome
        };
        Task::new(&loading.global, label, run).asked_for_at(&origin).queue(TaskSource::Networking);
    }

    /// <https://html.spec.whatwg.org/#execute-the-script-element>
    pub(super) fn execute(&self) -> Result<()> {
        let has_moved = with_tree(|tree| tree.node_document(self.element.id)) != self.document.id;
        let Some((code, loading)) = self.code.take().zip(Loading::of(&self.document)).filter(|_| !has_moved)
        else {
            return Ok(());
        };
        let code = match code {
            Ok(code) => code,
            Err(failure) => {
                resources::warn(&self.element, &self.origin, &failure);
                return resources::fire(&self.element, "error");
            }
        };
        let is_classic = matches!(code, Code::Classic(_));
        let forbidden = (self.is_external || !is_classic).then(|| loading.destructive_writes.clone());
        let is_shown = is_classic && with_tree(|tree| tree.containing_shadow_root(self.element.id).is_none());
        let outer = loading.current_script.replace(is_shown.then(|| self.element.clone()));
        match code {
            Code::Classic(source) => scripting::run_classic_script(&loading.global, &source),
            Code::Module(module) => module.run(),
            Code::ImportMap(Ok(map)) => map.register(&loading.global),
            Code::ImportMap(Err(thrown)) => scripting::report_exception(&loading.global, &thrown),
        }
        loading.current_script.replace(outer);
        drop(forbidden);
        if self.is_external { resources::fire(&self.element, "load") } else { Ok(()) }
    }
}
