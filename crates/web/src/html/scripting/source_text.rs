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

pub(super) type Compile<T> = fn(&str, &str, u32, Option<&Bytecode>) -> Result<T>;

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

    /// For a test, which is told why.
    pub(super) fn error(&self) -> Thrown {
        let name = self.url.as_str().trim_start_matches("http://localhost/");
        Thrown::error("Error", format!("Cannot load {name}: {}", self.reason))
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
        code_cache::file(&self.url, self.inline_at_line, &self.text, None)
    }

    /// Whether it has syntax that only a module may have.
    pub fn needs_module(&self) -> bool {
        self.file().needs_module()
    }

    /// Strips types and JSX if the file has them, and remembers how to find the user's lines again.
    pub(super) fn compile<T>(&self, compile: Compile<T>) -> Result<T> {
        charge_for(&self.text);
        let (file, is_kept) = (self.file(), agent().tab.code_cache.is_some());
        match self.inline_at_line {
            Some(line) => compile_code(&self.url, &file, &self.text, line, is_kept, compile),
            None => compile_file(&self.url, &file, is_kept, compile),
        }
    }
}

pub(super) fn charge_for(text: &str) {
    spend(COMPILE_TIME_PER_BYTE.saturating_mul(text.len() as u32));
}

pub(super) fn compile_file<T>(url: &Url, file: &Arc<File>, is_kept: bool, compile: Compile<T>) -> Result<T> {
    places::remember_script(url.as_str(), file.clone());
    let code = file.javascript().map_err(|SyntaxError { message, position }| {
        thrown_at(Thrown::error("SyntaxError", message), url, *position)
    })?;
    compile_code(url, file, code, 1, is_kept, compile)
}

fn compile_code<T>(
    url: &Url,
    file: &File,
    code: &str,
    line: u32,
    is_kept: bool,
    compile: Compile<T>,
) -> Result<T> {
    let size = file.bytecode.size();
    let compiled = compile(code, url.as_str(), line, is_kept.then_some(&file.bytecode));
    code_cache::count(file.bytecode.size() - size);
    compiled
}

/// Gives a place to an error that no script threw.
pub(super) fn thrown_at(thrown: Thrown, url: &Url, Position { line, column }: Position) -> Thrown {
    let define = || {
        let stack = format!("{}\n    at {url}:{line}:{column}", thrown.0.to_text()?);
        thrown.0.define_hidden(&Key::literal("stack"), stack.into_js()?)
    };
    define().err().unwrap_or(thrown)
}
