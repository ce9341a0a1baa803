//! [Name validation](https://dom.spec.whatwg.org/#namespaces), and qualified names as strings.

use std::borrow::Cow;

use crate::{DomError, LocalName, QualName, ns};

/// What a name is for: elements and attributes allow different characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameContext {
    Element,
    Attribute,
}

/// The name of an HTML element.
pub fn html(local: impl Into<LocalName>) -> QualName {
    QualName::new(None, ns!(html), local.into())
}

/// A name in no namespace, as most attributes have.
pub fn plain(local: impl Into<LocalName>) -> QualName {
    QualName::new(None, ns!(), local.into())
}

/// `prefix:local`, or only the local name.
pub fn qualified(name: &QualName) -> Cow<'_, str> {
    match &name.prefix {
        Some(prefix) => format!("{}:{}", &**prefix, &*name.local).into(),
        None => Cow::Borrowed(&name.local),
    }
}

fn would_end_a_tag(c: char) -> bool {
    c.is_ascii_whitespace() || matches!(c, '\0' | '>')
}

/// <https://dom.spec.whatwg.org/#valid-namespace-prefix>
pub(crate) fn is_valid_namespace_prefix(name: &str) -> bool {
    !name.is_empty() && !name.contains(|c| would_end_a_tag(c) || c == '/')
}

/// <https://dom.spec.whatwg.org/#valid-attribute-local-name>
pub fn is_valid_attribute_local_name(name: &str) -> bool {
    is_valid_namespace_prefix(name) && !name.contains('=')
}

/// <https://dom.spec.whatwg.org/#valid-element-local-name>
pub fn is_valid_element_local_name(name: &str) -> bool {
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return is_valid_namespace_prefix(name);
    }
    name.starts_with(|c: char| matches!(c, ':' | '_') || !c.is_ascii())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "-.:_".contains(c) || !c.is_ascii())
}

/// <https://dom.spec.whatwg.org/#valid-doctype-name>
pub fn is_valid_doctype_name(name: &str) -> bool {
    !name.contains(would_end_a_tag)
}

/// <https://html.spec.whatwg.org/#valid-custom-element-name>
pub fn is_valid_custom_element_name(name: &str) -> bool {
    const RESERVED: [&str; 8] = [
        "annotation-xml",
        "color-profile",
        "font-face",
        "font-face-src",
        "font-face-uri",
        "font-face-format",
        "font-face-name",
        "missing-glyph",
    ];
    name.contains('-')
        && name.starts_with(|c: char| c.is_ascii_lowercase())
        && !name.contains(|c: char| c.is_ascii_uppercase())
        && is_valid_element_local_name(name)
        && !RESERVED.contains(&name)
}

pub(crate) fn is_xml_name_start(c: char) -> bool {
    matches!(c, ':' | '_' | 'A'..='Z' | 'a'..='z' | '\u{C0}'..='\u{D6}' | '\u{D8}'..='\u{F6}'
        | '\u{F8}'..='\u{2FF}' | '\u{370}'..='\u{37D}' | '\u{37F}'..='\u{1FFF}' | '\u{200C}'..='\u{200D}'
        | '\u{2070}'..='\u{218F}' | '\u{2C00}'..='\u{2FEF}' | '\u{3001}'..='\u{D7FF}'
        | '\u{F900}'..='\u{FDCF}' | '\u{FDF0}'..='\u{FFFD}' | '\u{10000}'..='\u{EFFFF}')
}

pub(crate) fn is_xml_name_char(c: char) -> bool {
    is_xml_name_start(c)
        || matches!(c, '-' | '.' | '0'..='9' | '\u{B7}' | '\u{300}'..='\u{36F}' | '\u{203F}'..='\u{2040}')
}

/// XML's [Name](https://www.w3.org/TR/xml/#NT-Name), which a processing instruction's target must match.
pub fn is_xml_name(name: &str) -> bool {
    name.starts_with(is_xml_name_start) && name.chars().all(is_xml_name_char)
}

/// <https://dom.spec.whatwg.org/#validate-and-extract>, with the empty string for a null namespace.
pub fn validate_and_extract(namespace: &str, name: &str, context: NameContext) -> Result<QualName, DomError> {
    let (prefix, local) = name.split_once(':').map_or((None, name), |(prefix, local)| (Some(prefix), local));
    let local_is_valid = match context {
        NameContext::Element => is_valid_element_local_name(local),
        NameContext::Attribute => is_valid_attribute_local_name(local),
    };
    if !local_is_valid || !prefix.is_none_or(is_valid_namespace_prefix) {
        return Err(DomError::InvalidCharacter("The qualified name contains an invalid character."));
    }
    let namespace = crate::Namespace::from(namespace);
    if (prefix.is_some() && namespace == ns!())
        || (prefix == Some("xml") && namespace != ns!(xml))
        || (prefix.unwrap_or(name) == "xmlns") != (namespace == ns!(xmlns))
    {
        return Err(DomError::Namespace("The namespace is not valid for the qualified name."));
    }
    Ok(QualName::new(prefix.map(Into::into), namespace, local.into()))
}
