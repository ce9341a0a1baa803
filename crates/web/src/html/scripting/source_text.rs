//! A script's text on its way from a reply to the engine.

use std::{sync::Arc, time::Duration};

use engine::{IntoJs, Key, Result, Thrown};
use protocol::{Diagnostic, DiagnosticKind, Reply};
use source::Language;
use url::Url;

use super::{places, point_at};
use crate::{
    agent::{Origin, agent, spend},
    fetch::loader,
    html::GlobalScope,
};

/// Chromium compiles lazily, at about this rate.
const COMPILE_TIME_PER_BYTE: Duration = Duration::from_nanos(10);

#[derive(Clone)]
pub struct SourceText {
    /// What stacks call it, and what its imports are relative to.
    pub url: Url,
    pub text: Arc<str>,
    /// The line on which the text starts, if it is only a part of the file at `url`.
    pub inline_at_line: Option<u32>,
}

/// A script could not be fetched.
#[derive(Clone)]
pub struct LoadFailure {
    pub url: Url,
    pub reason: String,
}

impl LoadFailure {
    pub fn diagnostic(&self, kind: DiagnosticKind, origin: &Origin) -> Diagnostic {
        let mut diagnostic = Diagnostic::new(kind, format!("cannot load {}: {}", self.url, self.reason));
        point_at(&mut diagnostic, &origin.site);
        diagnostic
    }

    /// For a script that nothing can go on without.
    pub fn report(&self) {
        agent().diagnose(self.diagnostic(DiagnosticKind::FailedLoad, &Origin::default()));
    }
}

impl SourceText {
    pub fn from_reply(requested: &Url, reply: Reply) -> std::result::Result<Self, LoadFailure> {
        let failure = |reason| LoadFailure { url: requested.clone(), reason };
        let response = loader::successful(reply).map_err(failure)?;
        let text = loader::decode(&response, encoding_rs::UTF_8).into();
        Ok(Self { url: response.url, text, inline_at_line: None })
    }

    /// Code that the page gave as a string.
    pub fn evaluated(global: &GlobalScope, code: &str) -> Self {
        let mut url = global.base_url();
        url.set_fragment(Some("evaluated"));
        Self { url, text: code.into(), inline_at_line: Some(1) }
    }

    /// Strips types and JSX if the file has them, and remembers how to find the user's lines again.
    pub(super) fn compile<T>(&self, compile: fn(&str, &str, u32) -> Result<T>) -> Result<T> {
        spend(COMPILE_TIME_PER_BYTE.saturating_mul(self.text.len() as u32));
        let name = self.url.as_str();
        if let Some(line) = self.inline_at_line {
            return compile(&self.text, name, line);
        }
        places::remember(name, self.text.clone(), None);
        let language = if self.url.cannot_be_a_base() {
            Language::JavaScript
        } else {
            Language::of_path(self.url.path())
        };
        if language == Language::JavaScript {
            return compile(&self.text, name, 1);
        }
        let transformed = source::transform(&self.text, language).or_else(|error| {
            let thrown = Thrown::error("SyntaxError", &error.message);
            let stack = format!(
                "SyntaxError: {error}\n    at {name}:{}:{}",
                error.position.line, error.position.column
            );
            thrown.0.define_hidden(&Key::literal("stack"), stack.into_js()?)?;
            Err(thrown)
        })?;
        places::remember(name, self.text.clone(), Some(transformed.map));
        compile(&transformed.code, name, 1)
    }
}
