//! Images. Layout needs only their sizes, so they stay encoded until a picture shows them.

use std::{
    io::Cursor,
    sync::{Arc, OnceLock},
};

use blitz_dom::{
    ALL_DAMAGE, Node,
    node::{ImageData, RasterImageData, SpecialElementData, SvgImageData},
};
use bytes::Bytes;
use image::{DynamicImage, ImageDecoder, ImageReader, RgbaImage, metadata::Orientation};
use imagesize::ImageType;
use peniko::Blob;

use crate::svg;

pub(crate) const LONGEST_SIDE: usize = 32_767;
const MOST_PIXELS: usize = 100_000_000;
const MOST_SVG_BYTES: usize = 16 << 20;

#[derive(Debug, thiserror::Error)]
pub enum ImageError {
    #[error("it is not an image")]
    Unknown,
    #[error("it has {0} × {1} pixels, and the limit is 32,767 on a side and 100 million in all")]
    TooManyPixels(usize, usize),
    #[error("it is an SVG of more than 16 MiB")]
    TooLong,
}

/// An image's file, of which only the header has been read.
#[derive(Clone, Debug)]
pub enum Image {
    Raster(RasterImageData),
    /// It is parsed when it is first laid out.
    Svg(Arc<(Bytes, OnceLock<Option<SvgImageData>>)>),
}

fn decoder(file: &[u8]) -> Option<impl ImageDecoder> {
    ImageReader::new(Cursor::new(file)).with_guessed_format().ok()?.into_decoder().ok()
}

/// With the turn that a camera has noted in the file.
fn measure(file: &[u8]) -> Result<(usize, usize), ImageError> {
    use {ImageType::*, Orientation::*};
    let kind = imagesize::image_type(file)
        .ok()
        .filter(|kind| matches!(kind, Bmp | Gif | Heif(_) | Ico | Jpeg | Png | Webp));
    let size =
        kind.and_then(|_| imagesize::blob_size(file).ok()).filter(|size| size.width.min(size.height) > 0);
    let imagesize::ImageSize { width, height } = size.ok_or(ImageError::Unknown)?;
    if width.max(height) > LONGEST_SIDE || width * height > MOST_PIXELS {
        return Err(ImageError::TooManyPixels(width, height));
    }
    Ok(match kind.filter(|&kind| kind == Jpeg).and_then(|_| decoder(file)?.orientation().ok()) {
        Some(Rotate90 | Rotate270 | Rotate90FlipH | Rotate270FlipH) => (height, width),
        _ => (width, height),
    })
}

impl Image {
    pub fn raster(file: Bytes) -> Result<Self, ImageError> {
        let (width, height) = measure(&file)?;
        // Blitz hands the bytes on without reading them. Their number tells `is_encoded` that they are no pixels.
        let file = if file.len() == width * height * 4 { [&file[..], &[0]].concat().into() } else { file };
        let data = Blob::new(Arc::new(file));
        Ok(Self::Raster(RasterImageData { width: width as u32, height: height as u32, data }))
    }

    pub fn svg(file: Bytes) -> Result<Self, ImageError> {
        if file.len() > MOST_SVG_BYTES {
            Err(ImageError::TooLong)
        } else {
            Ok(Self::Svg((file, OnceLock::new()).into()))
        }
    }

    /// `None` for an SVG, whose size depends on where it is used.
    pub fn size(&self) -> Option<(u32, u32)> {
        if let Self::Raster(image) = self { Some((image.width, image.height)) } else { None }
    }

    /// What an element of the mirror holds.
    pub(crate) fn to_blitz(&self) -> ImageData {
        match self {
            Self::Raster(image) => ImageData::Raster(image.clone()),
            Self::Svg(file) => {
                file.1.get_or_init(|| svg::parse(&file.0)).clone().map_or(ImageData::None, ImageData::Svg)
            }
        }
    }
}

pub(crate) fn show(node: &mut Node, image: Option<Image>) {
    let Some(element) = node.element_data_mut() else { return };
    let image = image.map(|image| image.to_blitz());
    let is_same = match (element.image_data(), &image) {
        (Some(ImageData::Raster(old)), Some(ImageData::Raster(new))) => old.data == new.data,
        (Some(ImageData::Svg(old)), Some(ImageData::Svg(new))) => Arc::ptr_eq(&old.tree, &new.tree),
        (old, new) => old.is_none() && new.is_none(),
    };
    if !is_same {
        element.special_data =
            image.map_or(SpecialElementData::None, |image| SpecialElementData::Image(image.into()));
        node.insert_damage(ALL_DAMAGE);
    }
}

/// The images inside an SVG come decoded.
pub(crate) fn is_encoded(image: &peniko::ImageData) -> bool {
    image.data.len() != image.width as usize * image.height as usize * 4
}

/// The first frame, with each side divided by `divisor`. `None` if it is corrupt, or in a format that we only measure.
pub(crate) fn decode(file: &[u8], divisor: u32) -> Option<RgbaImage> {
    let mut decoder = decoder(file)?;
    let ((width, height), orientation) = (decoder.dimensions(), decoder.orientation().ok()?);
    if width.max(height) as usize > LONGEST_SIDE || decoder.total_bytes() > 4 * MOST_PIXELS as u64 {
        return None;
    }
    let mut image = DynamicImage::from_decoder(decoder).ok()?;
    if divisor > 1 {
        image = image.thumbnail_exact(width.div_ceil(divisor), height.div_ceil(divisor));
    }
    image.apply_orientation(orientation);
    Some(image.into_rgba8())
}
