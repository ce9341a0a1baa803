//! The rasterizer panics on a glyph that it cannot read, and a page's fonts may be corrupt.

use anyrender::recording::GlyphRunCommand;
use skrifa::{
    FontRef, GlyphId, MetadataProvider,
    instance::{NormalizedCoord, Size},
    outline::{DrawSettings, pen::NullPen},
    raw::{TableProvider, tables::glyf::Glyph},
};

use crate::fonts;

pub(super) fn drop_unreadable(run: &mut GlyphRunCommand) {
    if fonts::is_bundled(&run.font_data.data) {
        return;
    }
    // Hints are programs, which could fail where the plain outline does not.
    run.hint = false;
    let font = FontRef::from_index(run.font_data.data.data(), run.font_data.index).ok();
    let Some(font) = font.filter(|font| font.head().is_ok_and(|head| head.units_per_em() > 0)) else {
        return run.glyphs.clear();
    };
    let coords: Vec<_> = run.normalized_coords.iter().map(|&bits| NormalizedCoord::from_bits(bits)).collect();
    let (outlines, size) = (font.outline_glyphs(), Size::new(run.font_size));
    run.glyphs.retain(|glyph| {
        // Skrifa panics on the padding of a glyph that has no points.
        let stored = || font.loca(None).ok()?.get_glyf(GlyphId::new(glyph.id), &font.glyf().ok()?).ok()?;
        if matches!(stored(), Some(Glyph::Simple(simple)) if simple.num_points() == 0) {
            return font.color_glyphs().get(GlyphId::new(glyph.id)).is_some();
        }
        let outline = outlines.get(GlyphId::new(glyph.id));
        outline.is_none_or(|outline| {
            outline.draw(DrawSettings::unhinted(size, &coords[..]), &mut NullPen).is_ok()
        })
    });
}
