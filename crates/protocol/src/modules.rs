//! Finding and reading code as a bundler does. The files are the browser process's, and compiling is the renderer's.

use std::sync::Arc;

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use url::Url;

/// It takes no page time, and has the same [`Found`] in every run.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Query {
    Rules,
    Resolve {
        referrer: Url,
        specifier: String,
        by: Syntax,
    },
    Module(Url),
    /// For `import.meta.glob`.
    Glob {
        referrer: Url,
        patterns: Vec<String>,
    },
    /// A file as it is, by its path. Only tests and configs may ask.
    Bytes(String),
    /// The nth piece of work, for a renderer that is a helper of the browser process.
    Work(u32),
}

/// How one module asks for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Syntax {
    Import,
    Require,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Found {
    Rules(Rules),
    Url(Url),
    Module(Box<ModuleFile>),
    /// Specifiers that the referrer can import, in order.
    Specifiers(Vec<String>),
    Bytes(Bytes),
    Folder(Vec<String>),
    Nothing,
    /// Why it cannot be used, as the end of a sentence.
    Error(String),
}

impl Query {
    /// Roughly the memory that it takes, in bytes.
    pub fn size(&self) -> usize {
        match self {
            Self::Rules | Self::Work(_) => 0,
            Self::Resolve { referrer, specifier, .. } => referrer.as_str().len() + specifier.len(),
            Self::Module(url) => url.as_str().len(),
            Self::Glob { referrer, patterns } => referrer.as_str().len() + patterns.concat().len(),
            Self::Bytes(path) => path.len(),
        }
    }
}

impl Found {
    /// Roughly the memory that it takes, in bytes.
    pub fn size(&self) -> usize {
        512 + match self {
            Self::Module(file) => file.text.len() + file.compiled.as_ref().map_or(0, Bytes::len),
            Self::Bytes(bytes) => bytes.len(),
            Self::Specifiers(names) | Self::Folder(names) => names.concat().len(),
            _ => 0,
        }
    }
}

/// Whose rules a site's imports follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rules {
    /// The standard's, except for bare specifiers, in packages, and in TypeScript and JSX.
    Standard,
    Bundler,
    /// Vitest's: the user's modules can be mocked, and part of Node is there.
    Tests,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ModuleFile {
    #[serde(with = "shared_text")]
    pub text: Arc<str>,
    pub format: Format,
    /// `None` for plain JavaScript.
    pub dialect: Option<Dialect>,
    /// It is in `node_modules`, or is ours.
    pub is_package: bool,
    /// Where it is on disk. Only tests and configs are told.
    pub path: Option<String>,
    /// It may read `import.meta.env`, or what the config defines.
    pub needs_environment: bool,
    /// About settings that could not be read, and that it does without.
    pub warnings: Vec<String>,
    /// What a renderer has compiled from exactly this, as it gave it to [`Embedder::keep`](crate::Embedder::keep).
    pub compiled: Option<Bytes>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Format {
    Module,
    CommonJs,
    /// Only its syntax can tell.
    Unknown,
}

/// How to compile TypeScript and JSX, from `tsconfig.json` and Vite's config.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Dialect {
    /// Names the language, such as `tsx`.
    pub extension: String,
    /// `None` if nothing says so.
    pub has_automatic_jsx: Option<bool>,
    pub jsx_import_source: Option<String>,
    pub jsx_factory: Option<String>,
    pub jsx_fragment: Option<String>,
    pub keeps_unused_imports: bool,
    /// The opposite of `useDefineForClassFields`.
    pub assigns_fields: bool,
    pub emits_decorator_metadata: bool,
}

mod shared_text {
    use std::sync::Arc;

    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<S: Serializer>(text: &str, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(text)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<str>, D::Error> {
        <&str>::deserialize(deserializer).map(Arc::from)
    }
}
