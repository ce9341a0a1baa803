//! From a picture's commands to pixels, and on to a PNG file.

use std::sync::Arc;

use anyrender::{
    ImageRenderer, Paint, PaintScene,
    recording::{FillCommand, RenderCommand},
};
use anyrender_vello_cpu::VelloCpuImageRenderer;
use bytes::Bytes;
use kurbo::Affine;
use peniko::{Blob, Color, ImageData};
use rustc_hash::FxHashMap;

use super::{Picture, bounds::Budget, glyphs};
use crate::{fonts, images, quarantine};

/// How many bytes of decoded images one picture may show. Further images are left blank.
const MOST_DECODED: usize = 256 << 20;

pub struct Png {
    pub file: Bytes,
    /// To the right of this and below it, all has the colour of the last pixel.
    pub extent: (u32, u32),
    pub is_blank: bool,
}

/// What is drawn. Each time that the rasterizer panics, it is given less, for the rest of the run.
#[derive(Clone, Copy, Default)]
enum Detail {
    #[default]
    All,
    WithoutWebFonts,
    FlatColours,
    Nothing,
}

impl Detail {
    fn includes(self, command: &RenderCommand) -> bool {
        match (self, command) {
            (Self::All, _) => true,
            (Self::Nothing, _) => false,
            (_, RenderCommand::GlyphRun(run)) => fonts::is_bundled(&run.font_data.data),
            (Self::WithoutWebFonts, _) => true,
            (Self::FlatColours, _) => {
                matches!(command, RenderCommand::Fill(FillCommand { brush: Paint::Solid(_), .. }))
            }
        }
    }
}

#[derive(Default)]
pub struct Rasterizer {
    canvas: Canvas,
    detail: Detail,
}

/// It keeps glyphs and decoded images from one picture to the next.
#[derive(Default)]
struct Canvas {
    renderer: Option<((u32, u32), VelloCpuImageRenderer)>,
    /// Only those of the latest picture.
    decoded: Decoded,
    pixels: Vec<u8>,
}

/// By the address of the file, which is held so that no other takes it, and by what its sides were divided.
type Decoded = FxHashMap<(usize, u32), (Blob<u8>, Option<ImageData>)>;

struct Decoder<'a> {
    earlier: Decoded,
    decoded: &'a mut Decoded,
    bytes: usize,
}

impl Decoder<'_> {
    /// An image is decoded at no more than twice the size that it is shown in, which saves memory and avoids aliasing.
    fn fill_in(&mut self, fill: &mut FillCommand) {
        let Paint::Image(brush) = &mut fill.brush else { return };
        let file = &brush.image;
        if file.width.max(file.height) as usize > images::LONGEST_SIDE {
            return fill.brush = Paint::Solid(Color::TRANSPARENT);
        } else if !images::is_encoded(file) {
            return;
        }
        let brush_transform = fill.brush_transform.unwrap_or_default();
        let [a, b, c, d, ..] = (fill.transform * brush_transform).as_coeffs();
        let divisor = 1 << ((1.0 / a.hypot(b).max(c.hypot(d))) as u32).clamp(1, 1 << 15).ilog2();
        let key = (file.data.data().as_ptr().addr(), divisor);
        let (_, image) = self.decoded.entry(key).or_insert_with(|| {
            self.bytes += 4 * file.width.div_ceil(divisor) as usize * file.height.div_ceil(divisor) as usize;
            let decode = || {
                let pixels = images::decode(file.data.data(), divisor)?;
                let (width, height) = pixels.dimensions();
                Some(ImageData {
                    width,
                    height,
                    data: Blob::new(Arc::new(pixels.into_raw())),
                    ..file.clone()
                })
            };
            let reuse = || self.earlier.remove(&key).map_or_else(decode, |(_, image)| image);
            (file.data.clone(), (self.bytes <= MOST_DECODED).then(reuse).flatten())
        });
        let Some(image) = image.clone() else { return fill.brush = Paint::Solid(Color::TRANSPARENT) };
        let [x, y] = [(file.width, image.width), (file.height, image.height)]
            .map(|(full, reduced)| f64::from(full) / f64::from(reduced));
        fill.brush_transform = Some(brush_transform.pre_scale_non_uniform(x, y));
        brush.image = image;
    }
}

impl Rasterizer {
    /// What its pictures have lacked so far, if anything.
    pub fn omission(&self) -> Option<&'static str> {
        match self.detail {
            Detail::All => None,
            Detail::WithoutWebFonts => Some("text in the page's own fonts"),
            Detail::FlatColours => Some("all but flat colours and plain text"),
            Detail::Nothing => Some("everything"),
        }
    }

    pub fn png(&mut self, picture: &Picture) -> Png {
        let (mut canvas, mut copy) = (std::mem::take(&mut self.canvas), picture.clone());
        copy.scene.commands.retain(|command| self.detail.includes(command));
        let less = match self.detail {
            Detail::All => Detail::WithoutWebFonts,
            Detail::WithoutWebFonts => Detail::FlatColours,
            Detail::FlatColours => Detail::Nothing,
            Detail::Nothing => return canvas.png(Picture::blank(picture.size)),
        };
        let Some((png, canvas)) = quarantine::run(move || (canvas.png(copy), canvas)) else {
            self.detail = less;
            return self.png(picture);
        };
        self.canvas = canvas;
        png
    }
}

impl Canvas {
    fn png(&mut self, Picture { mut scene, size }: Picture) -> Png {
        let (width, height) = size;
        let mut decoder =
            Decoder { earlier: std::mem::take(&mut self.decoded), decoded: &mut self.decoded, bytes: 0 };
        let mut budget = Budget::new(size);
        scene.commands.retain_mut(|command| budget.admits(command));
        scene.commands.retain_mut(|command| {
            match command {
                RenderCommand::Fill(fill) => decoder.fill_in(fill),
                RenderCommand::GlyphRun(run) => glyphs::drop_unreadable(run),
                _ => {}
            }
            !matches!(command, RenderCommand::GlyphRun(run) if run.glyphs.is_empty())
        });
        self.renderer.take_if(|(other, _)| *other != size);
        let (_, renderer) =
            self.renderer.get_or_insert_with(|| (size, VelloCpuImageRenderer::new(width, height)));
        renderer.reset();
        renderer.render_to_vec(|painter| painter.append_scene(scene, Affine::IDENTITY), &mut self.pixels);
        // A picture is opaque, so it makes no difference that its pixels are premultiplied.
        let file =
            encode(&self.pixels, size).expect("there is a pixel for each place, and memory takes any write");
        let extent = extent(self.pixels.as_chunks().0, width as usize);
        Png { file: file.into(), extent, is_blank: extent == (0, 0) && self.pixels.starts_with(&[255; 4]) }
    }
}

fn extent(pixels: &[[u8; 4]], width: usize) -> (u32, u32) {
    let (background, mut extent) = (vec![pixels.last().copied().unwrap_or_default(); width], (0, 0));
    for (y, row) in (1..).zip(pixels.chunks(width)).filter(|(_, row)| **row != *background) {
        let x = row.iter().rposition(|pixel| *pixel != background[0]).map_or(0, |x| x + 1);
        extent = (extent.0.max(x as u32), y);
    }
    extent
}

fn encode(pixels: &[u8], (width, height): (u32, u32)) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    // Higher levels take several times as long for a tenth less, and the quickest gives three times the size.
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
    // Most of a page's rows are much like the one above, and trying each filter on each row would double the time.
    encoder.set_filter(png::Filter::Up);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish().map(|()| file)
}
