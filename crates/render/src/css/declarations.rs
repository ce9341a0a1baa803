//! A [CSS declaration block](https://drafts.csswg.org/cssom/#css-declaration-blocks). It needs no mirror.

use std::{borrow::Cow, fmt};

use cssparser::{ParseError, Parser};
use selectors::matching::QuirksMode;
use style::{
    properties::{
        Importance, PropertyDeclarationBlock, PropertyId, SourcePropertyDeclaration,
        parse_one_declaration_into, parse_style_attribute,
    },
    stylesheets::{CssRuleType, Origin},
};
use style_traits::ParsingMode;

use super::{
    BLANK_URL, dialect,
    properties::{STAND_IN, is_supported, stylo_name, takes_lengths},
    values::{self, Unitless},
};

/// Displays as its `cssText`.
#[derive(Clone, Debug, Default)]
pub struct DeclarationBlock {
    block: PropertyDeclarationBlock,
    is_quirky: bool,
    /// As in `@font-face`. They are kept as written.
    holds_descriptors: bool,
}

impl DeclarationBlock {
    /// Parses a `style` attribute. In quirks mode a length needs no unit, here and in later edits.
    pub fn parse(text: &str, is_quirky: bool) -> Self {
        let mut parsed = Self { is_quirky, ..Self::default() };
        if !text.is_empty() {
            super::enable_features();
            parsed.block = parse_style_attribute(
                &dialect::translate(text),
                &BLANK_URL,
                None,
                parsed.mode(),
                CssRuleType::Style,
            );
        }
        // Chromium puts these last.
        let important =
            parsed.block.declaration_importance_iter().filter(|(_, importance)| importance.important());
        for declaration in important.map(|(declaration, _)| declaration.clone()).collect::<Vec<_>>() {
            parsed.remove(&declaration.id().name());
            parsed.block.push(declaration, Importance::Important);
        }
        parsed
    }

    pub(super) fn for_descriptors() -> Self {
        Self { holds_descriptors: true, ..Self::default() }
    }

    fn mode(&self) -> QuirksMode {
        if self.is_quirky { QuirksMode::Quirks } else { QuirksMode::NoQuirks }
    }

    fn id(&self, name: &str) -> Option<PropertyId> {
        let name = if self.holds_descriptors {
            format!("{STAND_IN}{}", name.to_ascii_lowercase()).into()
        } else {
            stylo_name(name)?
        };
        PropertyId::parse_enabled_for_all_content(&name).ok()
    }

    fn parse_value(&self, name: &str, value: &str) -> Option<SourcePropertyDeclaration> {
        let id = self.id(name)?;
        let value = match id {
            PropertyId::Custom(_)
                if is_supported(name) && !name.starts_with("--") && !self.holds_descriptors =>
            {
                let unitless = if takes_lengths(name) { Unitless::Length } else { Unitless::Number };
                values::tidy(value.trim_ascii(), unitless)?.into()
            }
            _ => Cow::Borrowed(value),
        };
        let (mut parsed, mode) = (SourcePropertyDeclaration::default(), self.mode());
        parse_one_declaration_into(
            &mut parsed,
            id,
            &value,
            Origin::Author,
            &BLANK_URL,
            None,
            ParsingMode::DEFAULT,
            mode,
            CssRuleType::Style,
        )
        .ok()?;
        Some(parsed)
    }

    /// Adds a declaration that was written after the others.
    pub(super) fn cascade(&mut self, Declaration { name, value, important }: &Declaration) {
        if let Some(mut parsed) = self.parse_value(name, value) {
            self.block.extend(parsed.drain(), importance(*important));
        }
    }

    /// The longhands and custom properties that it has.
    pub fn names(&self) -> impl ExactSizeIterator<Item = String> {
        self.block.declarations().iter().map(|declaration| declaration.id().name().replacen(STAND_IN, "", 1))
    }

    /// Empty if it has none.
    pub fn value(&self, name: &str) -> String {
        let mut value = String::new();
        if !self.block.is_empty() {
            self.id(name).map(|id| self.block.property_value_to_css(&id, &mut value));
        }
        value
    }

    pub fn is_important(&self, name: &str) -> bool {
        self.id(name).is_some_and(|id| self.block.property_priority(&id).important())
    }

    /// <https://drafts.csswg.org/cssom/#dom-cssstyledeclaration-setproperty>. Returns whether anything changed.
    pub fn set(&mut self, name: &str, value: &str, important: bool) -> bool {
        if value.is_empty() {
            return self.remove(name);
        }
        let (Some(mut parsed), mut updates) = (self.parse_value(name, value), Default::default()) else {
            return false;
        };
        let is_news = self.block.prepare_for_update(&parsed, importance(important), &mut updates);
        if is_news {
            self.block.update(parsed.drain(), importance(important), &mut updates);
        }
        is_news
    }

    /// Returns whether it had the property.
    pub fn remove(&mut self, name: &str) -> bool {
        let found = self.id(name).and_then(|id| Some((self.block.first_declaration_to_remove(&id)?, id)));
        found.map(|(first, id)| self.block.remove_property(&id, first)).is_some()
    }
}

fn importance(important: bool) -> Importance {
    if important { Importance::Important } else { Importance::Normal }
}

impl fmt::Display for DeclarationBlock {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = String::new();
        self.block.to_css(&mut text)?;
        text.split(STAND_IN).try_for_each(|piece| f.write_str(piece))
    }
}

/// As it was written.
pub(super) struct Declaration {
    pub name: String,
    pub value: String,
    pub important: bool,
}

impl Declaration {
    /// Reads a value and any `!important`, whatever the name.
    pub fn read(name: &str, input: &mut Parser) -> Result<Self, ParseError<()>> {
        let start = input.position();
        input.parse_until_before(cssparser::Delimiter::Bang, |input| {
            input.expect_no_error_token().map_err(ParseError::<()>::from)
        })?;
        let value = input.slice_from(start).trim_ascii().into();
        Ok(Self { name: name.into(), value, important: input.try_parse(cssparser::parse_important).is_ok() })
    }
}
