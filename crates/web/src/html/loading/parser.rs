//! Driving the HTML parser: stopping at scripts, waiting for them, and giving other tasks a turn.
//! <https://html.spec.whatwg.org/#scriptEndTag>

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    sync::Arc,
    time::Duration,
};

use dom::parser::{HtmlParser, Script};
use engine::{Obj, Result};
use event_loop::TaskSource;
use protocol::Phase;

use super::{
    Hold, Loading,
    pacing::{Pacing, Point},
    parser_host::{DocumentHost, Shared, Source},
    resources, script_element,
    script_runner::PendingScript,
    syntax::Syntax,
};
use crate::{
    agent::{Label, Task, agent, spend},
    dom::nodes::{Node, Pinned, create_window_document, with_tree_mut, wrap},
    html::scripting::perform_microtask_checkpoint,
    recorder::rendering::in_phase,
};

/// How much is parsed between two looks at the clock.
const CHUNK_BYTES: usize = 8192;
const TIME_PER_BYTE: Duration = Duration::from_nanos(5);
const TIME_PER_WRITE: Duration = Duration::from_micros(5);

/// A document's text, decoded.
pub struct Content {
    pub markup: Arc<str>,
    pub content_type: String,
    pub encoding: &'static str,
}

pub struct Parser {
    document: Obj<Node>,
    syntax: Syntax,
    shared: Rc<Shared>,
    /// How much of the source `syntax` has been given.
    fed: Cell<usize>,
    /// `document.write` adds to the end of the input until `document.close`.
    pub(super) is_open: Cell<bool>,
    /// <https://html.spec.whatwg.org/#script-nesting-level>
    pub(super) nesting: Cell<u32>,
    /// The script before which the parser yielded.
    reached: RefCell<Option<Script<Pinned>>>,
    /// <https://html.spec.whatwg.org/#pending-parsing-blocking-script>
    pub(super) blocking_script: RefCell<Option<Rc<PendingScript>>>,
    /// It stopped for a script or a sheet, and has not gone on.
    is_waiting: Cell<bool>,
    pacing: Pacing,
    is_scheduled: Cell<bool>,
    has_scanned: Cell<bool>,
    /// Some of what was fed may be left, so the trace shows the next turn of the tokenizer.
    has_input: Cell<bool>,
    has_reached_end: Cell<bool>,
    is_aborted: Cell<bool>,
    channel: u64,
}

/// Gives the window a new document, and starts to parse it in a later task.
pub fn load_document(loading: &Rc<Loading>, content: Content) -> Result<Obj<Node>> {
    let is_xml = content.content_type.ends_with("xml");
    let document =
        create_window_document(&loading.global, if is_xml { &content.content_type } else { "text/html" })?;
    with_tree_mut(|tree| tree.document_mut(document.id).map(|data| data.content_type = content.content_type));
    document.info(|info| info.encoding.set(content.encoding));
    let source = Source::remembered(loading.global.url.borrow().clone(), content.markup);
    Parser::start(loading, &document, source).continue_later(Point::BeforeChunk);
    Ok(document)
}

impl Parser {
    /// Becomes the document's active parser.
    pub(super) fn start(loading: &Loading, document: &Obj<Node>, source: Source) -> Rc<Self> {
        let parser = Rc::new(Self::new(document, source));
        loading.parser.replace(Some(parser.clone()));
        parser
    }

    pub(super) fn new(document: &Obj<Node>, source: Source) -> Self {
        let shared =
            Rc::new(Shared { source, sheet_in_body: Hold::default(), custom_element: Hold::default() });
        Self {
            document: document.clone(),
            syntax: Syntax::new(DocumentHost {
                open_svgs: Default::default(),
                document: document.clone(),
                shared: shared.clone(),
            }),
            shared,
            fed: Cell::new(0),
            is_open: Cell::new(false),
            nesting: Cell::new(0),
            reached: RefCell::default(),
            blocking_script: RefCell::default(),
            is_waiting: Cell::new(false),
            pacing: Pacing::default(),
            is_scheduled: Cell::new(false),
            has_scanned: Cell::new(false),
            has_input: Cell::new(false),
            has_reached_end: Cell::new(false),
            is_aborted: Cell::new(false),
            channel: agent().tab.new_id(),
        }
    }

    fn yields_at(self: &Rc<Self>, point: Point, loading: &Loading) -> bool {
        // What a script writes or closes is parsed before the call returns.
        let yields = agent().script_depth.get() == 0 && self.pacing.should_yield(point, loading);
        if yields {
            self.continue_later(point);
        }
        yields
    }

    fn continue_later(self: &Rc<Self>, point: Point) {
        if self.is_scheduled.replace(true) {
            return;
        }
        let parser = self.clone();
        let go_on = move || {
            parser.is_scheduled.set(false);
            parser.pacing.start_slice(point);
            parser.parse()
        };
        let label = Label::detailed("parse", &self.source().url);
        Task::new(&self.document.global(), label, go_on).arrive_after(
            Duration::ZERO,
            self.channel,
            TaskSource::Parser,
        );
    }

    fn source(&self) -> &Source {
        &self.shared.source
    }

    fn loading(&self) -> Option<Rc<Loading>> {
        Loading::of(&self.document).filter(|_| !self.is_aborted.get())
    }

    /// Parses until the input runs out, or the parser has to wait, or it yields.
    pub(super) fn parse(self: &Rc<Self>) -> Result<()> {
        let global = self.document.global();
        let _entered = global.realm.enter();
        while let Some(loading) = self.loading().filter(|_| !engine::is_halted()) {
            let point = if self.is_blocked(&loading) {
                self.is_waiting.set(true);
                self.scan_ahead(&loading);
                break;
            } else if let Some(script) = self.blocking_script.take() {
                self.as_script(|| script.execute())?;
                Point::AfterScript
            } else if self.nesting.get() == 0 && self.is_waiting.take() {
                Point::AfterWaiting
            } else if let Some(script) = self.reached.take() {
                self.scan_ahead(&loading);
                self.process(script)?;
                Point::AfterScript
            } else if let Some(stop) = self.tokenize() {
                if !script_element::is_script(stop.element.id()) {
                    continue;
                }
                self.reached.replace(Some(stop));
                Point::BeforeScript
            } else if self.nesting.get() > 0
                || self.is_open.get()
                || self.syntax.html().is_some_and(HtmlParser::is_busy)
            {
                break;
            } else if self.feed() {
                Point::BeforeChunk
            } else if !self.has_reached_end.replace(true) {
                Point::BeforeEnd
            } else {
                self.syntax.html().inspect(|html| html.finish());
                return self.loading().map_or(Ok(()), |loading| loading.stop_parsing());
            };
            let has_more_to_wait_for = self.blocking_script.borrow().is_some() || self.is_waiting.get();
            if !has_more_to_wait_for && self.yields_at(point, &loading) {
                break;
            }
        }
        self.loading().inspect(|loading| loading.make_up_for_missed_frame());
        Ok(())
    }

    fn tokenize(&self) -> Option<Script<Pinned>> {
        let has_input = self.syntax.html().is_none() || self.has_input.take();
        let resume = || self.syntax.resume().inspect(|_| self.has_input.set(true));
        if has_input { in_phase(Phase::Parse, resume, |_| None) } else { resume() }
    }

    fn is_blocked(&self, loading: &Loading) -> bool {
        match &*self.blocking_script.borrow() {
            Some(script) => self.nesting.get() > 0 || !script.is_ready() || loading.scripts.is_held(),
            None => self.shared.sheet_in_body.is_held(),
        }
    }

    /// Something that the parser may be waiting for has arrived.
    pub(super) fn wake(self: &Rc<Self>) -> Result<()> {
        if self.is_waiting.get() { self.parse() } else { Ok(()) }
    }

    /// Returns whether there was any source left.
    fn feed(&self) -> bool {
        let rest = &self.source().text[self.fed.get()..];
        let chunk = &rest[..rest.ceil_char_boundary(CHUNK_BYTES)];
        spend(TIME_PER_BYTE * chunk.len() as u32);
        self.syntax.html().inspect(|html| html.push(chunk));
        self.fed.update(|fed| fed + chunk.len());
        self.has_input.set(!chunk.is_empty());
        !chunk.is_empty()
    }

    /// Until a script runs or the parser waits, it gets to each resource as soon as a scanner would.
    fn scan_ahead(&self, loading: &Loading) {
        if !self.has_scanned.replace(true) {
            resources::preload_from_markup(&loading.global, &self.source().text);
        }
    }

    fn process(&self, Script { element, line }: Script<Pinned>) -> Result<()> {
        perform_microtask_checkpoint(&agent());
        let element = wrap(element.id())?;
        let line = (self.nesting.get() == 0 && !self.is_open.get()).then_some(line as u32);
        self.as_script(|| script_element::prepare(&element, line.map(|line| (self.source(), line))))
    }

    fn as_script(&self, run: impl FnOnce() -> Result<()>) -> Result<()> {
        self.nesting.update(|level| level + 1);
        let outcome = match self.syntax.html() {
            Some(html) => html.with_insertion_point(run),
            None => run(),
        };
        self.nesting.update(|level| level - 1);
        self.pacing.script_has_run();
        outcome
    }

    /// Whether `document.open` made it.
    pub(super) fn is_script_created(&self) -> bool {
        self.source().text.is_empty()
    }

    /// Parses all of the source, and runs none of its scripts.
    pub(super) fn parse_inertly(&self) {
        while self.feed() {}
        self.syntax.html().inspect(|html| html.finish());
    }

    pub(super) fn has_insertion_point(&self) -> bool {
        self.is_open.get() || self.syntax.html().is_some_and(HtmlParser::has_insertion_point)
    }

    /// A custom element's constructor is running.
    pub(super) fn is_creating_element(&self) -> bool {
        self.shared.custom_element.is_held()
    }

    pub(super) fn write(self: &Rc<Self>, text: &str) -> Result<()> {
        spend(TIME_PER_WRITE + TIME_PER_BYTE.saturating_mul(text.len() as u32));
        self.syntax.html().inspect(|html| html.write(text));
        self.parse()
    }

    /// Parses without running anything, and returns the script at which it stopped.
    pub(super) fn parse_up_to_script(&self) -> Option<Script<Pinned>> {
        while self.feed() {}
        self.syntax.resume()
    }

    /// For a parser whose script was run for it.
    pub(super) fn leave_script(self: &Rc<Self>) -> Result<()> {
        self.nesting.set(0);
        self.is_open.set(false);
        self.is_waiting.set(true);
        self.parse()
    }

    pub(super) fn abort(&self) {
        self.is_aborted.set(true);
        self.syntax.html().inspect(|html| html.abort());
    }
}
