//! What `@font-face` or `FontFace` says of a font, and which faces a text needs.
//! <https://drafts.csswg.org/css-fonts-4/#font-matching-algorithm>

use cssparser::Parser;
use parley::fontique::{FontInfoOverride, FontStyle, FontWeight};
use selectors::matching::QuirksMode;
use style::{
    font_face::{
        self, FontFaceSourceFormat as Format, FontFaceSourceFormatKeyword as Keyword, FontStyleRange,
    },
    properties::{
        PropertyDeclaration,
        font_face::{DescriptorId, Descriptors},
        parse_style_attribute, style_structs,
    },
    stylesheets::CssRuleType,
    values::{
        computed::{self, font::SingleFontFamily},
        specified,
    },
};
use url::Url;

use super::{Font, bundled};

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Url(Url),
    Ready(Font),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Face {
    pub family: String,
    /// In order of preference, without those that cannot work.
    pub sources: Vec<Source>,
    descriptors: Box<Descriptors>,
}

fn source(source: &font_face::Source) -> Option<Source> {
    match source {
        font_face::Source::Local(name) => bundled::local(&name.name).map(|face| Source::Ready(Font(face))),
        font_face::Source::Url(source) => match &source.format_hint {
            Some(Format::Keyword(Keyword::EmbeddedOpentype | Keyword::Svg)) => None,
            Some(Format::String(name)) if matches!(&**name, "embedded-opentype" | "svg") => None,
            _ => Some(Source::Url(Url::clone(source.url.url()?))),
        },
    }
}

fn descriptor_named(name: &str) -> Option<DescriptorId> {
    DescriptorId::from_ident(name).ok()
}

impl Face {
    pub(super) fn of_rule(descriptors: &Descriptors) -> Option<Self> {
        let sources = descriptors.src.as_ref()?.0.iter().filter_map(source).collect();
        Some(Self {
            family: descriptors.font_family.as_ref()?.name.to_string(),
            sources,
            descriptors: descriptors.clone().into(),
        })
    }

    /// Sets a descriptor, such as `font-weight` or `src`, and returns whether the text was valid.
    pub fn set(&mut self, name: &str, text: &str, base: &Url) -> bool {
        let base = base.clone().into();
        let context = crate::css::parser_context(&base, CssRuleType::FontFace);
        let set = |id| self.descriptors.set(id, &context, &mut Parser::new(text)).is_ok();
        let is_valid = descriptor_named(name).is_some_and(set);
        if let Some(list) = self.descriptors.src.as_ref().filter(|_| name == "src") {
            self.sources = list.0.iter().filter_map(source).collect();
        }
        is_valid
    }

    /// `None` if it has not been given.
    pub fn get(&self, name: &str) -> Option<String> {
        let mut text = String::new();
        self.descriptors.get(descriptor_named(name)?, &mut text).ok()?;
        (!text.is_empty()).then_some(text)
    }

    fn weights(&self) -> Option<(f32, f32)> {
        self.descriptors.font_weight.as_ref()?.compute().map(|range| (range.0.value(), range.1.value()))
    }

    fn is_slanted(&self) -> bool {
        self.descriptors.font_style.as_ref().is_some_and(|style| match style {
            FontStyleRange::Italic => true,
            FontStyleRange::Oblique(least, _) => least.degrees().is_some_and(|degrees| degrees != 0.0),
        })
    }

    /// Whether its `unicode-range` has any of the characters.
    pub fn is_for(&self, text: &str) -> bool {
        let has = |character: char| {
            let ranges = self.descriptors.unicode_range.as_ref();
            ranges.is_none_or(|ranges| {
                ranges.iter().any(|range| (range.start..=range.end).contains(&character.into()))
            })
        };
        text.chars().any(has)
    }

    pub(super) fn description(&self) -> FontInfoOverride<'_> {
        let (least, most) = self.weights().unwrap_or((400.0, 400.0));
        FontInfoOverride {
            family_name: Some(&self.family),
            weight: (least == most).then(|| FontWeight::new(least)),
            style: Some(if self.is_slanted() { FontStyle::Italic } else { FontStyle::Normal }),
            ..FontInfoOverride::default()
        }
    }
}

/// The font that some text asks for.
pub struct Query {
    families: Vec<String>,
    weight: f32,
    is_slanted: bool,
}

fn names<'a>(families: impl Iterator<Item = &'a SingleFontFamily>) -> Vec<String> {
    let name = |family: &SingleFontFamily| match family {
        SingleFontFamily::FamilyName(family) => Some(family.name.to_string()),
        SingleFontFamily::Generic(_) => None,
    };
    // A generic family is always there, so what follows it is not needed.
    families.map_while(name).collect()
}

impl Query {
    pub(super) fn of_style(font: &style_structs::Font) -> Self {
        let is_slanted = font.font_style != computed::FontStyle::NORMAL;
        Self {
            families: names(font.font_family.families.iter()),
            weight: font.font_weight.value(),
            is_slanted,
        }
    }

    /// Takes a value of the `font` shorthand.
    pub fn parse(text: &str, base: &Url) -> Option<Self> {
        crate::css::enable_features();
        let block = parse_style_attribute(
            &format!("font:{text}"),
            &base.clone().into(),
            None,
            QuirksMode::NoQuirks,
            CssRuleType::Style,
        );
        let (mut families, mut weight, mut is_slanted) = (None, None, false);
        for declaration in block.declarations() {
            match declaration {
                PropertyDeclaration::FontFamily(specified::FontFamily::Values(list)) => {
                    families = Some(names(list.iter()))
                }
                PropertyDeclaration::FontWeight(specified::FontWeight::Absolute(given)) => {
                    weight = given.compute()
                }
                PropertyDeclaration::FontStyle(style) => {
                    is_slanted = *style != specified::FontStyle::normal()
                }
                _ => {}
            }
        }
        Some(Self { families: families?, weight: weight.map_or(400.0, |weight| weight.value()), is_slanted })
    }

    /// Less is better.
    fn distance(&self, face: &Face) -> (bool, u8, u32) {
        let (least, most) = face.weights().unwrap_or((400.0, 400.0));
        let (wanted, nearest) = (self.weight, self.weight.clamp(least, most));
        let rank = match wanted {
            400.0..=500.0 if (wanted..=500.0).contains(&nearest) => 0,
            ..=500.0 => 1 + u8::from(nearest > wanted),
            _ => u8::from(nearest < wanted),
        };
        (face.is_slanted() != self.is_slanted, rank, (nearest - wanted).abs() as u32)
    }

    /// The positions of the best faces of each family. They differ in their `unicode-range`.
    pub fn candidates(&self, faces: &[Face]) -> Vec<usize> {
        let best_of = |family: &String| {
            let members: Vec<_> =
                (0..faces.len()).filter(|&index| faces[index].family.eq_ignore_ascii_case(family)).collect();
            let best = members.iter().map(|&index| self.distance(&faces[index])).min();
            members.into_iter().filter(move |&index| Some(self.distance(&faces[index])) == best)
        };
        self.families.iter().flat_map(best_of).collect()
    }
}
