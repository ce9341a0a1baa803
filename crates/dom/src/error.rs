//! The failures that the standards raise as a `DOMException`.

/// A [DOMException](https://webidl.spec.whatwg.org/#idl-DOMException-error-names) and its message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DomError {
    #[error("{0}")]
    HierarchyRequest(&'static str),
    #[error("{0}")]
    IndexSize(&'static str),
    #[error("{0}")]
    InvalidCharacter(&'static str),
    #[error("{0}")]
    InvalidState(&'static str),
    #[error("{0}")]
    Namespace(&'static str),
    #[error("{0}")]
    NotFound(&'static str),
    #[error("{0}")]
    NotSupported(&'static str),
    #[error("{0}")]
    Syntax(&'static str),
    /// A plain `TypeError`, not a `DOMException`. Only XPath raises it.
    #[error("{0}")]
    Type(&'static str),
}

impl DomError {
    /// The exception's `name`.
    pub fn name(self) -> &'static str {
        match self {
            Self::HierarchyRequest(_) => "HierarchyRequestError",
            Self::IndexSize(_) => "IndexSizeError",
            Self::InvalidCharacter(_) => "InvalidCharacterError",
            Self::InvalidState(_) => "InvalidStateError",
            Self::Namespace(_) => "NamespaceError",
            Self::NotFound(_) => "NotFoundError",
            Self::NotSupported(_) => "NotSupportedError",
            Self::Syntax(_) => "SyntaxError",
            Self::Type(_) => "TypeError",
        }
    }
}
