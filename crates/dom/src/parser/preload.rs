//! The [speculative parser](https://html.spec.whatwg.org/#speculative-html-parsing): what markup is going to fetch.

use std::cell::{Cell, RefCell};

use html5ever::tokenizer::{
    BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer, states::RawKind,
};

/// A URL as it is written.
#[derive(Debug, PartialEq, Eq)]
pub enum Resource {
    /// Not to be fetched: later URLs may be relative to it.
    Base(String),
    Script {
        src: String,
        kind: Option<String>,
    },
    Sheet(String),
    Image(String),
}

/// In source order.
pub fn scan_for_resources(markup: &str) -> Vec<Resource> {
    let (tokenizer, queue) = (Tokenizer::new(Scanner::default(), Default::default()), BufferQueue::default());
    queue.push_back(markup.into());
    let _ = tokenizer.feed(&queue);
    tokenizer.sink.found.take()
}

#[derive(Default)]
struct Scanner {
    found: RefCell<Vec<Resource>>,
    /// How many elements are open whose content fetches nothing, or something that depends on more than the tag.
    skipped: Cell<u32>,
}

fn resource_of(tag: &Tag) -> Option<Resource> {
    let value = |name: &str| tag.attrs.iter().find(|a| &*a.name.local == name).map(|a| &*a.value);
    let url = |name| value(name).filter(|url| !url.trim_ascii().is_empty()).map(String::from);
    let has_rel =
        |rel| value("rel").unwrap_or_default().split_ascii_whitespace().any(|r| r.eq_ignore_ascii_case(rel));
    match &*tag.name {
        "base" => value("href").map(|href| Resource::Base(href.into())),
        "script" if value("nomodule").is_none() => {
            Some(Resource::Script { src: url("src")?, kind: value("type").map(String::from) })
        }
        "link" if has_rel("stylesheet") && value("disabled").is_none() => url("href").map(Resource::Sheet),
        "link" if has_rel("modulepreload") => {
            Some(Resource::Script { src: url("href")?, kind: Some("module".into()) })
        }
        "img" if value("srcset").is_none() && value("loading") != Some("lazy") => {
            url("src").map(Resource::Image)
        }
        _ => None,
    }
}

impl TokenSink for Scanner {
    type Handle = ();

    fn process_token(&self, token: Token, _line: u64) -> TokenSinkResult<()> {
        let Token::TagToken(tag) = token else { return TokenSinkResult::Continue };
        let is_start = tag.kind == TagKind::StartTag;
        if is_start && self.skipped.get() == 0 {
            self.found.borrow_mut().extend(resource_of(&tag));
        }
        match &*tag.name {
            "template" | "picture" => {
                self.skipped.update(|open| open.saturating_add_signed(if is_start { 1 } else { -1 }))
            }
            "script" if is_start => return TokenSinkResult::RawData(RawKind::ScriptData),
            "plaintext" if is_start => return TokenSinkResult::Plaintext,
            "iframe" | "noembed" | "noframes" | "noscript" | "style" | "textarea" | "title" | "xmp"
                if is_start =>
            {
                return TokenSinkResult::RawData(RawKind::Rawtext);
            }
            _ => {}
        }
        TokenSinkResult::Continue
    }
}
