//! A script or a document, with all that we work out from its text. No part of it belongs to one run.

use std::sync::{Arc, OnceLock};

use engine::Bytecode;
use source::{Language, Position, SyntaxError, Text, Transformed};
use url::Url;

use super::{
    code_cache,
    source_map::{Original, SourceMap},
};

pub(super) struct File {
    url: Url,
    pub text: Text,
    pub bytecode: Bytecode,
    needs_module: OnceLock<bool>,
    transformed: OnceLock<Result<Transformed, SyntaxError>>,
    source_map: OnceLock<Option<SourceMap>>,
}

impl File {
    pub fn new(url: Url, text: Arc<str>) -> Self {
        Self {
            url,
            text: Text::new(text),
            bytecode: Bytecode::default(),
            needs_module: OnceLock::new(),
            transformed: OnceLock::new(),
            source_map: OnceLock::new(),
        }
    }

    fn language(&self) -> Language {
        if self.url.cannot_be_a_base() { Language::JavaScript } else { Language::of_path(self.url.path()) }
    }

    pub fn needs_module(&self) -> bool {
        *self.needs_module.get_or_init(|| source::needs_module(self.text.as_str(), self.language()))
    }

    /// The text without its types and JSX, if it has any.
    pub fn javascript(&self) -> Result<&str, &SyntaxError> {
        if self.language() == Language::JavaScript {
            return Ok(self.text.as_str());
        }
        let transform = || {
            let transformed = source::transform(self.text.as_str(), self.language());
            transformed.inspect(|Transformed { code, map }| code_cache::count(code.len() + map.size()))
        };
        self.transformed.get_or_init(transform).as_ref().map(|transformed| transformed.code.as_str())
    }

    /// From a position in [`File::javascript`] to one in the text.
    pub fn position(&self, compiled: Position) -> Position {
        let transformed = self.transformed.get().and_then(|outcome| outcome.as_ref().ok());
        transformed.and_then(|transformed| transformed.map.original(compiled)).unwrap_or(compiled)
    }

    /// From a position in the text to one in the file that it was built from.
    pub fn original(&self, position: Position) -> Option<(Arc<Original>, Position)> {
        let map = self.source_map.get_or_init(|| SourceMap::load(&self.url, &self.text));
        map.as_ref()?.original(&self.text, position)
    }
}
