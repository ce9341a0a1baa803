//! The selector syntax that we accept, and the types that it is parsed into.

use std::borrow::Borrow;
use std::fmt;

use cssparser::{CowRcStr, ParseError, Parser, ToCss};
use precomputed_hash::PrecomputedHash;
use selectors::parser::{Component, ParseRelative, Selector, SelectorParseError, SelectorParseErrorKind};
use selectors::{SelectorImpl, SelectorList};

use super::pseudo_class::PseudoClass;
use crate::{LocalName, Namespace};

/// Matching recurses once for each combinator and nested selector.
const MAX_MATCHING_DEPTH: usize = 256;

pub(super) fn parse(text: &str) -> Option<SelectorList<Impl>> {
    let list =
        SelectorList::parse(&Grammar { in_has: false }, &mut Parser::new(text), ParseRelative::No).ok()?;
    (matching_depth(list.slice()) <= MAX_MATCHING_DEPTH).then_some(list)
}

fn matching_depth(list: &[Selector<Impl>]) -> usize {
    let depth = |component: &Component<Impl>| match component {
        Component::Is(list)
        | Component::Where(list)
        | Component::Negation(list)
        | Component::NonTSPseudoClass(PseudoClass::Has(list)) => matching_depth(list.slice()),
        Component::NthOf(nth) => matching_depth(nth.selectors()),
        Component::Host(Some(selector)) | Component::Slotted(selector) => {
            matching_depth(std::slice::from_ref(selector))
        }
        _ => 0,
    };
    let depths = list.iter().map(|selector| {
        let combinators =
            selector.iter_raw_match_order().filter(|component| component.is_combinator()).count();
        1 + combinators + selector.iter_raw_match_order().map(depth).max().unwrap_or(0)
    });
    depths.max().unwrap_or(0)
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Impl;

impl SelectorImpl for Impl {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Name;
    type Identifier = Name;
    type LocalName = Name;
    type NamespaceUrl = Namespace;
    type NamespacePrefix = Name;
    type BorrowedNamespaceUrl = Namespace;
    type BorrowedLocalName = LocalName;
    type NonTSPseudoClass = PseudoClass;
    type PseudoElement = PseudoElement;
}

/// An atom with the traits that the engine asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Name(pub LocalName);

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl Borrow<LocalName> for Name {
    fn borrow(&self) -> &LocalName {
        &self.0
    }
}

impl PrecomputedHash for Name {
    fn precomputed_hash(&self) -> u32 {
        self.0.precomputed_hash()
    }
}

/// Any pseudo-element: they parse, and never match.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct PseudoElement;

impl selectors::parser::PseudoElement for PseudoElement {
    fn valid_after_slotted(&self) -> bool {
        true
    }
}

/// The engine requires a way to write selectors out, which nothing here calls.
macro_rules! never_serialized {
    ($($name:ty),*) => {$(
        impl ToCss for $name {
            fn to_css<W: fmt::Write>(&self, output: &mut W) -> fmt::Result {
                write!(output, "{self:?}")
            }
        }
    )*};
}
never_serialized!(Name, PseudoClass, PseudoElement);

struct Grammar {
    in_has: bool,
}

fn unsupported() -> SelectorParseError {
    ParseError::custom(SelectorParseErrorKind::UnsupportedPseudoClassOrElement)
}

impl<'i> selectors::Parser<'i> for Grammar {
    type Impl = Impl;
    type Error = SelectorParseErrorKind;

    fn parse_slotted(&self) -> bool {
        true
    }

    fn parse_part(&self) -> bool {
        true
    }

    fn parse_nth_child_of(&self) -> bool {
        true
    }

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_parent_selector(&self) -> bool {
        true
    }

    fn parse_host(&self) -> bool {
        true
    }

    fn parse_non_ts_pseudo_class(&self, name: CowRcStr<'i>) -> Result<PseudoClass, SelectorParseError> {
        PseudoClass::named(&name.to_ascii_lowercase()).ok_or_else(unsupported)
    }

    fn parse_non_ts_functional_pseudo_class(
        &self,
        name: CowRcStr<'i>,
        input: &mut Parser<'i>,
        _after_part: bool,
    ) -> Result<PseudoClass, SelectorParseError> {
        Ok(match &*name.to_ascii_lowercase() {
            "has" if !self.in_has => PseudoClass::Has(SelectorList::parse_disallow_pseudo(
                &Self { in_has: true },
                input,
                ParseRelative::ForHas,
            )?),
            "lang" => PseudoClass::Lang(input.expect_ident_or_string()?.to_ascii_lowercase()),
            "dir" => PseudoClass::Dir(input.expect_ident()?.to_ascii_lowercase()),
            "state" => PseudoClass::CustomState(input.expect_ident()?.to_string()),
            _ => return Err(unsupported()),
        })
    }

    fn parse_pseudo_element(&self, name: CowRcStr<'i>) -> Result<PseudoElement, SelectorParseError> {
        match &*name.to_ascii_lowercase() {
            "after"
            | "backdrop"
            | "before"
            | "checkmark"
            | "cue"
            | "details-content"
            | "file-selector-button"
            | "first-letter"
            | "first-line"
            | "grammar-error"
            | "marker"
            | "picker-icon"
            | "placeholder"
            | "selection"
            | "spelling-error"
            | "target-text"
            | "view-transition" => Ok(PseudoElement),
            name if name.starts_with("-webkit-") => Ok(PseudoElement),
            _ => Err(unsupported()),
        }
    }

    fn parse_functional_pseudo_element(
        &self,
        name: CowRcStr<'i>,
        input: &mut Parser<'i>,
    ) -> Result<PseudoElement, SelectorParseError> {
        let name = name.to_ascii_lowercase();
        if !matches!(&*name, "cue" | "highlight" | "picker") && !name.starts_with("view-transition-") {
            return Err(unsupported());
        }
        input.expect_no_error_token()?;
        Ok(PseudoElement)
    }
}
