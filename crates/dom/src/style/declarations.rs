//! A [CSS declaration block](https://drafts.csswg.org/cssom/#css-declaration-blocks).

use std::borrow::Cow;
use std::fmt;

use cssparser::{
    AtRuleParser, CowRcStr, DeclarationParser, Delimiter, ParseError, Parser, ParserState,
    QualifiedRuleParser, RuleBodyItemParser, RuleBodyParser,
};

use super::properties::{alias_target, takes_lengths};
use super::values::{self, Unitless};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub name: String,
    pub value: String,
    pub important: bool,
}

/// Displays as its `cssText`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DeclarationBlock {
    list: Vec<Declaration>,
    is_quirky: bool,
}

impl DeclarationBlock {
    /// Parses a `style` attribute, dropping what is malformed or names no property.
    pub fn parse(text: &str) -> Self {
        Self::parse_in_mode(text, false)
    }

    /// In quirks mode a length needs no unit, here and in later edits.
    pub fn parse_in_mode(text: &str, is_quirky: bool) -> Self {
        let mut block = Self { list: Vec::new(), is_quirky };
        for declaration in RuleBodyParser::new(&mut Parser::new(text), &mut Grammar).flatten() {
            if super::is_supported(&declaration.name) {
                block.cascade(declaration);
            }
        }
        block
    }

    /// Custom properties and descriptors stay as written.
    fn tidy(&self, declaration: Declaration) -> Option<Declaration> {
        let unitless = match takes_lengths(&declaration.name) {
            None => return Some(declaration),
            Some(false) => Unitless::Number,
            Some(true) if self.is_quirky => Unitless::QuirkyLength,
            Some(true) => Unitless::Length,
        };
        Some(Declaration { value: values::tidy(&declaration.value, unitless)?, ..declaration })
    }

    /// Adds a declaration that was written after the others.
    pub(super) fn cascade(&mut self, declaration: Declaration) {
        let Some(declaration) = self.tidy(declaration) else { return };
        if declaration.important || !self.get(&declaration.name).is_some_and(|old| old.important) {
            self.remove(&declaration.name);
            self.list.push(declaration);
        }
    }

    pub fn declarations(&self) -> &[Declaration] {
        &self.list
    }

    pub fn get(&self, name: &str) -> Option<&Declaration> {
        self.position(name).map(|index| &self.list[index])
    }

    /// <https://drafts.csswg.org/cssom/#dom-cssstyledeclaration-setproperty>. Returns whether anything changed.
    pub fn set(&mut self, name: &str, value: &str, important: bool) -> bool {
        if value.is_empty() {
            return self.remove(name).is_some();
        }
        let mut input = Parser::new(value);
        let parsed = input.parse_entirely(|input| declaration(name, input, important));
        let Some(new) = parsed.ok().and_then(|new| self.tidy(new)) else { return false };
        match self.position(name) {
            _ if !super::is_supported(&new.name) => return false,
            Some(index) if self.list[index] == new => return false,
            Some(index) => self.list[index] = new,
            None => self.list.push(new),
        }
        true
    }

    pub fn remove(&mut self, name: &str) -> Option<Declaration> {
        self.position(name).map(|index| self.list.remove(index))
    }

    fn position(&self, name: &str) -> Option<usize> {
        let name = normalize(name);
        self.list.iter().position(|declaration| declaration.name == name)
    }
}

impl fmt::Display for DeclarationBlock {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, Declaration { name, value, important }) in self.list.iter().enumerate() {
            f.write_str(if index > 0 { " " } else { "" })?;
            cssparser::serialize_identifier(name, f)?;
            write!(f, ": {value}{};", if *important { " !important" } else { "" })?;
        }
        Ok(())
    }
}

/// Only custom properties are case-sensitive. An old name gives way to the current one.
fn normalize(name: &str) -> Cow<'_, str> {
    let as_is = name.starts_with("--") || !name.bytes().any(|byte| byte.is_ascii_uppercase());
    let name: Cow<str> = if as_is { name.into() } else { name.to_ascii_lowercase().into() };
    alias_target(&name).map_or(name, Cow::Borrowed)
}

/// Reads a value up to any `!` or `;`.
fn declaration(name: &str, input: &mut Parser, important: bool) -> Result<Declaration, ParseError<()>> {
    let (name, start) = (normalize(name), input.position());
    input.parse_until_before(Delimiter::Bang | Delimiter::Semicolon, |input| {
        input.expect_no_error_token().map_err(ParseError::<()>::from)
    })?;
    let value = input.slice_from(start).trim_ascii();
    if value.is_empty() && !name.starts_with("--") {
        return Err(ParseError::unexpected_token());
    }
    Ok(Declaration { name: name.into(), value: value.into(), important })
}

/// Reads a value and any `!important`, whatever the name.
pub(super) fn read_declaration(name: &str, input: &mut Parser) -> Result<Declaration, ParseError<()>> {
    let mut parsed = declaration(name, input, false)?;
    parsed.important = input.try_parse(cssparser::parse_important).is_ok();
    Ok(parsed)
}

struct Grammar;

impl<'i> DeclarationParser<'i> for Grammar {
    type Declaration = Declaration;
    type Error = ();

    fn parse_value(
        &mut self,
        name: CowRcStr<'i>,
        input: &mut Parser<'i>,
        _: &ParserState,
    ) -> Result<Declaration, ParseError<()>> {
        read_declaration(&name, input)
    }
}

impl AtRuleParser<'_> for Grammar {
    type Prelude = ();
    type AtRule = Declaration;
    type Error = ();
}

impl QualifiedRuleParser<'_> for Grammar {
    type Prelude = ();
    type QualifiedRule = Declaration;
    type Error = ();
}

impl RuleBodyItemParser<'_, Declaration, ()> for Grammar {
    fn parse_declarations(&self) -> bool {
        true
    }

    fn parse_qualified(&self) -> bool {
        false
    }
}
