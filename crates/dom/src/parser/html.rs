//! The [HTML parser](https://html.spec.whatwg.org/#parsing) and its input stream.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

use html5ever::TokenizerResult;
use html5ever::tendril::StrTendril;
use html5ever::tokenizer::{BufferQueue, Tokenizer, TokenizerOpts, states::State};
use html5ever::tree_builder::{TreeBuilder, TreeBuilderOpts};

use super::depth::DepthLimiter;
use super::sink::{Item, Ref, Sink};
use super::{ParserHost, PlainHost};
use crate::{NodeId, QuirksMode, Tree, local_name, names};

/// A script element whose end tag the parser has reached, or the document if the host had it pause.
pub struct Script<T> {
    pub element: T,
    /// The line of the source on which its text starts, from 1.
    pub line: u64,
}

/// An incremental parser. Every method takes `&self`, so a script can re-enter it through an `Rc`:
///
/// ```text
/// parser.push(text);
/// while let Some(script) = parser.resume() { parser.with_insertion_point(|| run(script)) }
/// parser.finish();
/// ```
///
/// `document.write` calls [`write`](Self::write), and then runs the same loop unless a script blocks the parser.
pub struct HtmlParser<H: ParserHost> {
    tokenizer: Tokenizer<DepthLimiter<H>>,
    /// The unread input, cut at each insertion point. The last part comes first in the stream.
    input: RefCell<Vec<VecDeque<StrTendril>>>,
    /// Set while tokenizing, when a host's page code may call back in, and for good at the end.
    busy: Cell<bool>,
}

impl<H: ParserHost> HtmlParser<H> {
    /// A parser that fills the empty `document`, and follows its `scripting` flag.
    pub fn new(host: H, document: NodeId, allow_declarative_shadow_roots: bool) -> Self {
        let options = host.with_tree(|tree| builder_options(tree, document));
        Self::with_builder(
            TreeBuilder::new(Sink::new(host, document, allow_declarative_shadow_roots), options),
            None,
        )
    }

    fn with_builder(builder: TreeBuilder<Ref<H>, Sink<H>>, initial_state: Option<State>) -> Self {
        // Decoding has removed the BOM; html5ever would drop another at each resumption.
        let options = TokenizerOpts { discard_bom: false, initial_state, ..Default::default() };
        Self {
            tokenizer: Tokenizer::new(DepthLimiter::new(builder), options),
            input: RefCell::new(vec![VecDeque::new()]),
            busy: Cell::new(false),
        }
    }

    fn sink(&self) -> &Sink<H> {
        &self.tokenizer.sink.builder.sink
    }

    pub fn host(&self) -> &H {
        &self.sink().host
    }

    /// Whether one of the host's methods is running, or the input has ended.
    pub fn is_busy(&self) -> bool {
        self.busy.get()
    }

    /// Makes no more changes to the tree, even in the middle of a chunk.
    pub fn abort(&self) {
        self.tokenizer.sink.is_aborted.set(true);
    }

    /// Adds source text at the end of the input.
    pub fn push(&self, text: &str) {
        self.input.borrow_mut()[0].push_back(text.into());
    }

    /// Adds text just before the insertion point, or at the end if there is none.
    pub fn write(&self, text: &str) {
        let mut input = self.input.borrow_mut();
        let level = input.len() - 1;
        if level > 0 {
            self.sink().written_lines.update(|lines| lines + text.matches('\n').count() as u64);
        }
        input[level].push_back(text.into());
    }

    /// Runs `script` with the [insertion point](https://html.spec.whatwg.org/#insertion-point) just
    /// before the next input character.
    pub fn with_insertion_point<R>(&self, script: impl FnOnce() -> R) -> R {
        self.input.borrow_mut().push(VecDeque::new());
        let result = script();
        let unread = self.input.borrow_mut().pop().unwrap_or_default();
        self.unread(unread);
        result
    }

    pub fn has_insertion_point(&self) -> bool {
        self.input.borrow().len() > 1
    }

    fn unread(&self, mut chunks: VecDeque<StrTendril>) {
        if let Some(rest) = self.input.borrow_mut().last_mut() {
            chunks.append(rest);
            *rest = chunks;
        }
    }

    /// Parses up to the next script, or else to the insertion point or the end of the input so far.
    /// Does nothing if called from one of the host's methods.
    pub fn resume(&self) -> Option<Script<H::Handle>> {
        if self.busy.replace(true) {
            return None;
        }
        let mut script = None;
        let queue = BufferQueue::default();
        while script.is_none() {
            let Some(chunk) = self.input.borrow_mut().last_mut().and_then(VecDeque::pop_front) else { break };
            queue.push_back(chunk);
            if let TokenizerResult::Script(item) = self.tokenizer.feed(&queue) {
                let line = item.line.saturating_sub(self.sink().written_lines.get()).max(1);
                script = item.handle.get().map(|element| Script { element: element.clone(), line });
            }
            self.unread(std::iter::from_fn(|| queue.pop_front()).collect());
        }
        self.busy.set(false);
        script
    }

    /// Parses what is left without stopping at scripts, and ends the input. Later calls do nothing.
    pub fn finish(&self) {
        while self.resume().is_some() {}
        if !self.busy.replace(true) {
            self.tokenizer.end();
        }
    }
}

fn builder_options(tree: &Tree, node: NodeId) -> TreeBuilderOpts {
    let document = tree.document(tree.node_document(node));
    TreeBuilderOpts {
        scripting_enabled: document.is_some_and(|document| document.scripting),
        quirks_mode: document.map_or(QuirksMode::NoQuirks, |document| document.mode),
        ..Default::default()
    }
}

/// Parses a whole document as `DOMParser` does: without scripting, side effects or shadow roots.
pub fn parse_html_document(tree: &mut Tree, html: &str) -> NodeId {
    let document = tree.create_document("text/html");
    let parser = HtmlParser::new(PlainHost::new(tree), document, false);
    parser.push(html);
    parser.finish();
    document
}

/// <https://html.spec.whatwg.org/#html-fragment-parsing-algorithm>, into the empty `fragment`, whose node
/// document the nodes get. A shadow root as `context` stands for its host, and any other non-element
/// for a `body`. The caller marks the scripts as already started.
pub fn parse_html_fragment<H: ParserHost>(
    host: H,
    fragment: NodeId,
    context: NodeId,
    html: &str,
    allow_declarative_shadow_roots: bool,
) {
    let (name, is_integration_point, form, options) = host.with_tree(|tree| {
        let context = tree.shadow_host(context).unwrap_or(context);
        let name = tree.element(context).map_or_else(|| names::html("body"), |element| element.name.clone());
        let encoding = tree.attribute(context, &local_name!("encoding")).unwrap_or_default();
        let holds_html =
            ["text/html", "application/xhtml+xml"].iter().any(|t| t.eq_ignore_ascii_case(encoding));
        // Only a nested form tag cares, and the climb costs the context's depth.
        let has_form_tag =
            html.split('<').any(|tag| tag.get(..4).is_some_and(|n| n.eq_ignore_ascii_case("form")));
        let mut ancestors = tree.inclusive_ancestors(context).take_while(|_| has_form_tag);
        let form = ancestors.find(|&node| tree.is_html(node, &local_name!("form")));
        (name, holds_html, form, builder_options(tree, context))
    });
    let context = Rc::new(Item::existing(name, host.handle(context)).integration_point(is_integration_point));
    let form = form.map(|form| Rc::new(Item::existing(names::html("form"), host.handle(form))));
    let sink = Sink::new(host, fragment, allow_declarative_shadow_roots);
    let builder = TreeBuilder::new_for_fragment(sink, context, form, options);
    let state = builder.tokenizer_state_for_context_elem(options.scripting_enabled);
    let parser = HtmlParser::with_builder(builder, Some(state));
    parser.push(html);
    parser.finish();
}
