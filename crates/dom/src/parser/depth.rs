//! Limits on nesting, applied between html5ever's tokenizer and its tree builder.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use html5ever::interface::TreeSink;
use html5ever::tokenizer::{Tag, TagKind, Token, TokenSink, TokenSinkResult};
use html5ever::tree_builder::TreeBuilder;

use super::ParserHost;
use super::sink::{Item, Ref, Sink};
use crate::{LocalName, local_name, ns};

/// As in Chromium, an element that would be deeper than this becomes a sibling of its parent.
pub(super) const MAX_TREE_DEPTH: usize = 513;

/// Most start tags search the stack of open elements, which is quadratic if that grows for ever.
/// Departure: beyond this height, an element is closed by the next start tag, and its own end tag is dropped.
const MAX_OPEN_ELEMENTS: usize = 640;

type Overflowing<T> = (LocalName, Weak<Item<T>>);

pub(super) struct DepthLimiter<H: ParserHost> {
    pub builder: TreeBuilder<Ref<H>, Sink<H>>,
    /// The elements beyond the limit whose end tags are still to come. Only the last can be open.
    overflow: RefCell<Vec<Overflowing<H::Handle>>>,
    pub is_aborted: Cell<bool>,
}

impl<H: ParserHost> DepthLimiter<H> {
    pub(super) fn new(builder: TreeBuilder<Ref<H>, Sink<H>>) -> Self {
        Self { builder, overflow: RefCell::default(), is_aborted: Cell::new(false) }
    }

    fn start_tag(&self, tag: Tag, line: u64) -> TokenSinkResult<Ref<H>> {
        let open = self
            .overflow
            .borrow_mut()
            .last_mut()
            .and_then(|(name, item)| (std::mem::take(item).strong_count() > 0).then(|| name.clone()));
        if let Some(name) = open {
            let (kind, attrs) = (TagKind::EndTag, Vec::new());
            let end = Tag { kind, name, attrs, self_closing: false, had_duplicate_attributes: false };
            let _ = self.builder.process_token(Token::TagToken(end), line);
        }
        let (name, newest) = (tag.name.clone(), &self.builder.sink.newest);
        newest.take();
        let result = self.builder.process_token(Token::TagToken(tag), line);
        if name == local_name!("link") && self.builder.sink.host.must_pause() {
            return TokenSinkResult::Script(self.builder.sink.get_document());
        }
        match newest.borrow().upgrade() {
            Some(item) if item.depth.get() > MAX_OPEN_ELEMENTS => {
                self.overflow.borrow_mut().push((name, Rc::downgrade(&item)));
            }
            Some(_) => self.overflow.borrow_mut().clear(),
            None => {}
        }
        result
    }

    fn end_tag(&self, tag: Tag, line: u64) -> TokenSinkResult<Ref<H>> {
        let overflowing = self.overflow.borrow_mut().pop_if(|(name, _)| *name == tag.name);
        if overflowing.is_some_and(|(_, item)| item.strong_count() == 0) {
            return TokenSinkResult::Continue;
        }
        // html5ever doesn't stop at an SVG script.
        let newest = &self.builder.sink.newest;
        let svg_script = (tag.name == local_name!("script")).then(|| newest.take().upgrade()).flatten();
        let svg_script = svg_script.filter(|item| item.name.ns == ns!(svg) && item.name.local == tag.name);
        let result = self.builder.process_token(Token::TagToken(tag), line);
        svg_script.map_or(result, TokenSinkResult::Script)
    }
}

impl<H: ParserHost> TokenSink for DepthLimiter<H> {
    type Handle = Ref<H>;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<Ref<H>> {
        self.builder.sink.line.set(line);
        match token {
            _ if self.is_aborted.get() => TokenSinkResult::Continue,
            Token::TagToken(tag) if tag.kind == TagKind::StartTag => self.start_tag(tag, line),
            Token::TagToken(tag) => self.end_tag(tag, line),
            token => self.builder.process_token(token, line),
        }
    }

    fn end(&self) {
        self.builder.end();
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.builder.adjusted_current_node_present_but_not_in_html_namespace()
    }
}
