//! A [CSS declaration block](https://drafts.csswg.org/cssom/#css-declaration-blocks).

use std::borrow::Cow;
use std::fmt;

use cssparser::{
    AtRuleParser, CowRcStr, DeclarationParser, Delimiter, ParseError, Parser, ParserState,
    QualifiedRuleParser, RuleBodyItemParser, RuleBodyParser,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub name: String,
    pub value: String,
    pub important: bool,
}

/// Displays as its `cssText`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DeclarationBlock(Vec<Declaration>);

impl DeclarationBlock {
    /// Parses a `style` attribute, dropping what is malformed or names no property.
    pub fn parse(text: &str) -> Self {
        let mut block = Self::default();
        for declaration in RuleBodyParser::new(&mut Parser::new(text), &mut Grammar).flatten() {
            if super::is_supported(&declaration.name) {
                block.cascade(declaration);
            }
        }
        block
    }

    /// Adds a declaration that was written after the others.
    pub(super) fn cascade(&mut self, declaration: Declaration) {
        if declaration.important || !self.get(&declaration.name).is_some_and(|old| old.important) {
            self.remove(&declaration.name);
            self.0.push(declaration);
        }
    }

    pub fn declarations(&self) -> &[Declaration] {
        &self.0
    }

    pub fn get(&self, name: &str) -> Option<&Declaration> {
        self.position(name).map(|index| &self.0[index])
    }

    /// <https://drafts.csswg.org/cssom/#dom-cssstyledeclaration-setproperty>. Returns whether anything changed.
    pub fn set(&mut self, name: &str, value: &str, important: bool) -> bool {
        if value.is_empty() {
            return self.remove(name).is_some();
        }
        let mut input = Parser::new(value);
        let Ok(new) = input.parse_entirely(|input| declaration(name, input, important)) else { return false };
        match self.position(name) {
            _ if !super::is_supported(&new.name) => return false,
            Some(index) if self.0[index] == new => return false,
            Some(index) => self.0[index] = new,
            None => self.0.push(new),
        }
        true
    }

    pub fn remove(&mut self, name: &str) -> Option<Declaration> {
        self.position(name).map(|index| self.0.remove(index))
    }

    fn position(&self, name: &str) -> Option<usize> {
        let name = normalize(name);
        self.0.iter().position(|declaration| declaration.name == name)
    }
}

impl fmt::Display for DeclarationBlock {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, Declaration { name, value, important }) in self.0.iter().enumerate() {
            f.write_str(if index > 0 { " " } else { "" })?;
            cssparser::serialize_identifier(name, f)?;
            write!(f, ": {value}{};", if *important { " !important" } else { "" })?;
        }
        Ok(())
    }
}

/// Only custom properties are case-sensitive.
fn normalize(name: &str) -> Cow<'_, str> {
    let as_is = name.starts_with("--") || !name.bytes().any(|byte| byte.is_ascii_uppercase());
    if as_is { name.into() } else { name.to_ascii_lowercase().into() }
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
