//! A script or a document, with all that we work out from its text. No part of it belongs to one run.

use std::sync::{Arc, OnceLock};

use engine::Bytecode;
use source::{Language, Position, Recipe, SyntaxError, Text, Transformed};
use url::Url;

use super::{
    code_cache,
    source_map::{Original, SourceMap},
};

pub(super) struct File {
    url: Url,
    pub text: Text,
    pub bytecode: Bytecode,
    /// If a bundler's rules have reached it.
    recipe: Option<Recipe>,
    needs_module: OnceLock<bool>,
    transformed: OnceLock<Result<Option<Transformed>, SyntaxError>>,
    source_map: OnceLock<Option<SourceMap>>,
}

impl File {
    pub fn new(url: Url, text: Arc<str>, recipe: Option<Recipe>) -> Self {
        Self {
            url,
            text: Text::new(text),
            bytecode: Bytecode::default(),
            recipe,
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

    /// Cached bytecode needs this only to look up a place.
    fn transformed(&self) -> &Result<Option<Transformed>, SyntaxError> {
        self.transformed.get_or_init(|| {
            let transformed = match (&self.recipe, self.language()) {
                (Some(recipe), _) => recipe.apply(self.text.as_str())?,
                (None, Language::JavaScript) => None,
                (None, language) => Some(source::transform(self.text.as_str(), language)?),
            };
            Ok(transformed.inspect(|Transformed { code, map }| code_cache::count(code.len() + map.size())))
        })
    }

    /// The text without its types and JSX, if it has any. It is empty if the bytecode is there to take its place.
    pub fn javascript(&self) -> Result<&str, &SyntaxError> {
        if self.recipe.is_some() && self.bytecode.size() > 0 {
            return Ok("");
        }
        self.transformed().as_ref().map(|_| self.compiled_text())
    }

    pub fn compiled_text(&self) -> &str {
        let transformed = self.transformed().as_ref().ok().and_then(Option::as_ref);
        transformed.map_or(self.text.as_str(), |transformed| &transformed.code)
    }

    /// From a position in [`File::javascript`] to one in the text.
    pub fn position(&self, compiled: Position) -> Position {
        let transformed = self.transformed().as_ref().ok().and_then(Option::as_ref);
        transformed.and_then(|transformed| transformed.map.original(compiled)).unwrap_or(compiled)
    }

    /// From a position in the text to one in the file that it was built from.
    pub fn original(&self, position: Position) -> Option<(Arc<Original>, Position)> {
        let map = self.source_map.get_or_init(|| SourceMap::load(&self.url, &self.text));
        map.as_ref()?.original(&self.text, position)
    }
}
