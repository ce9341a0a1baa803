//! A script's text on its way from a reply to the engine.

use std::{sync::Arc, time::Duration};

use engine::{Bytecode, IntoJs, Key, Result, Thrown};
use protocol::{Diagnostic, DiagnosticKind, Reply};
use source::{Position, SyntaxError};
use url::Url;

use super::{code_cache, file::File, places, point_at};
use crate::{
    agent::{Origin, agent, spend},
    fetch::loader,
    html::GlobalScope,
};

/// Chromium compiles lazily, at about this rate.
const COMPILE_TIME_PER_BYTE: Duration = Duration::from_nanos(10);

type Compile<T> = fn(&str, &str, u32, Option<&Bytecode>) -> Result<T>;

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
        diagnostic.help = (self.url.scheme() == "node")
            .then(|| format!("`{}` belongs to Node, and loopglass is a browser", self.url));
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

    fn file(&self) -> Arc<File> {
        code_cache::file(&self.url, self.inline_at_line, &self.text)
    }

    /// Whether it has syntax that only a module may have.
    pub fn needs_module(&self) -> bool {
        self.file().needs_module()
    }

    /// Strips types and JSX if the file has them, and remembers how to find the user's lines again.
    pub(super) fn compile<T>(&self, compile: Compile<T>) -> Result<T> {
        spend(COMPILE_TIME_PER_BYTE.saturating_mul(self.text.len() as u32));
        let (name, file) = (self.url.as_str(), self.file());
        let code = if self.inline_at_line.is_some() {
            &self.text
        } else {
            places::remember_script(name, file.clone());
            file.javascript().or_else(|error| throw_syntax_error(name, error))?
        };
        let (kept, size) = (agent().tab.code_cache.is_some().then_some(&file.bytecode), file.bytecode.size());
        let compiled = compile(code, name, self.inline_at_line.unwrap_or(1), kept);
        code_cache::count(file.bytecode.size() - size);
        compiled
    }
}

fn throw_syntax_error<T>(name: &str, error: &SyntaxError) -> Result<T> {
    let (thrown, Position { line, column }) = (Thrown::error("SyntaxError", &error.message), error.position);
    let stack = format!("SyntaxError: {error}\n    at {name}:{line}:{column}");
    thrown.0.define_hidden(&Key::literal("stack"), stack.into_js()?)?;
    Err(thrown)
}
