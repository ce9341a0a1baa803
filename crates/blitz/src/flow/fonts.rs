//! Measures fonts and short texts.

use parley::{TextStyle, fontique::QueryStatus};
use skrifa::{
    FontRef, MetadataProvider,
    instance::{LocationRef, Size},
};
use style::properties::ComputedValues;

use crate::{BaseDocument, font_metrics::query_for_font_styles, node::TextBrush};

/// Of a style's first available font. The vertical ones are rounded, as in Chromium.
#[derive(Clone, Copy, Default)]
pub(super) struct Metrics {
    pub ascent: f32,
    pub descent: f32,
    pub line_gap: f32,
    pub average_width: f32,
    pub max_width: f32,
}

impl Metrics {
    /// `line-height: normal`
    pub fn line_height(&self) -> f32 {
        self.ascent + self.descent + self.line_gap
    }
}

pub(super) fn metrics(doc: &BaseDocument, style: &ComputedValues) -> Metrics {
    let Ok(mut fonts) = doc.font_ctx.lock() else { return Metrics::default() };
    let (size, mut found) = (style.get_font().font_size.used_size.0.px(), None);
    let mut query = query_for_font_styles(&mut fonts, style.get_font());
    query.set_fallbacks(parley::fontique::FallbackKey::new(
        parley::fontique::Script::from_bytes(*b"Hani"),
        None,
    ));
    query.matches_with(|font| {
        found = FontRef::from_index(font.blob.as_ref(), font.index)
            .ok()
            .map(|font| font.metrics(Size::new(size), LocationRef::default()));
        if found.is_some() { QueryStatus::Stop } else { QueryStatus::Continue }
    });
    found.map_or_else(Metrics::default, |font| Metrics {
        ascent: font.ascent.round(),
        descent: -font.descent.round(),
        line_gap: font.leading.round(),
        average_width: font.average_width.unwrap_or(size / 2.0),
        max_width: font.bounds.map_or(0.0, |bounds| (bounds.x_max - bounds.x_min).round()),
    })
}

/// Of its longest line.
pub(super) fn width_of(doc: &mut BaseDocument, text: &str, style: &TextStyle<TextBrush>) -> f32 {
    let Ok(mut fonts) = doc.font_ctx.lock() else { return 0.0 };
    let mut builder = doc.layout_ctx.tree_builder(&mut fonts, 1.0, true, style);
    builder.push_text(text);
    builder.build().0.calculate_content_widths().max
}
