//! Paint. A [`Picture`] is a list of drawing commands, which is quick to make and to compare. A [`Rasterizer`] turns one into pixels.

mod bounds;
mod controls;
mod glyphs;
mod inline_svg;
mod raster;

use std::collections::HashMap;

use anyrender::{PaintScene, Scene};
use blitz_dom::node::Status;
use dom::NodeId;
use kurbo::{Affine, Rect, Vec2};
use peniko::{Color, Fill};
pub use raster::{Png, Rasterizer};
use rustc_hash::FxHashMap;
use url::Url;

use crate::{Image, Mirror};

#[derive(Clone, PartialEq)]
pub struct Picture {
    scene: Scene,
    size: (u32, u32),
}

/// What a mirror keeps from one picture to the next.
#[derive(Default)]
pub(crate) struct Supplies {
    backgrounds: FxHashMap<Url, Option<Image>>,
    drawings: inline_svg::Drawings,
    /// Of sliders and colour wells, which show theirs without text.
    pub values: FxHashMap<blitz_dom::NodeId, String>,
}

impl Picture {
    pub fn blank(size: (u32, u32)) -> Self {
        let mut scene = Scene::new();
        scene.fill(
            Fill::NonZero,
            Affine::IDENTITY,
            Color::WHITE,
            None,
            &Rect::new(0.0, 0.0, size.0.into(), size.1.into()),
        );
        Self { scene, size }
    }

    /// A document lets what is behind it show through, and behind the top one is white.
    pub fn on_white(self) -> Self {
        let mut all = Self::blank(self.size);
        all.scene.commands.extend(self.scene.commands);
        all
    }

    pub fn commands(&self) -> usize {
        self.scene.commands.len()
    }
}

impl Mirror {
    /// Those of the latest layout. <https://drafts.csswg.org/css-position-4/#stacking>
    pub fn stacking_contexts(&self) -> usize {
        self.blitz().nodes.iter().filter(|(_, node)| node.stacking_context.is_some()).count()
    }

    /// Each node that is scrolled, with how far.
    pub fn scroll_offsets(&self) -> Vec<(NodeId, Vec2)> {
        let blitz = self.blitz();
        let scrolled = blitz
            .nodes
            .iter()
            .filter(|(_, node)| node.is_element() && *node.scroll_offset() != blitz_dom::Point::ZERO);
        let nodes = scrolled.filter_map(|(id, _)| self.dom_id(id)).chain([self.document]);
        nodes
            .map(|node| (node, self.scroll_offset(node)))
            .filter(|(_, offset)| *offset != Vec2::ZERO)
            .collect()
    }

    /// Layout must be up to date. `frames` are the pictures in its `iframe`s, and `fetch` gets an image that CSS names.
    pub fn paint(
        &mut self,
        frames: Vec<(NodeId, Picture)>,
        fetch: impl Fn(&Url) -> Option<Image>,
    ) -> Picture {
        let frames: Vec<_> = frames
            .into_iter()
            .filter_map(|(iframe, picture)| Some((self.blitz_id(iframe)?, picture.scene)))
            .collect();
        let size = (self.viewport().width as u32, self.viewport().height as u32);
        let blitz = &mut *self.blitz.borrow_mut();
        for element in blitz.nodes.iter_mut().filter_map(|(_, node)| node.element_data_mut()) {
            let layers = element.background_images.iter_mut().chain(&mut element.mask_images).flatten();
            for layer in layers.filter(|layer| layer.status == Status::Loading) {
                let image =
                    self.supplies.backgrounds.entry(Url::clone(&layer.url)).or_insert_with_key(&fetch);
                layer.status = if image.is_some() { Status::Ok } else { Status::Error };
                image.iter().for_each(|image| layer.image = image.to_blitz());
            }
        }
        self.supplies.drawings.update(blitz);
        self.supplies.values.retain(|&id, _| blitz.get_node(id).is_some());
        let value = |id| self.supplies.values.get(&id).map_or("", String::as_str);
        let controls =
            blitz.nodes.iter().filter_map(|(id, node)| Some((id, controls::draw(node, value(id))?)));
        let contents: HashMap<_, _> =
            controls.chain(frames).map(|(id, scene)| ((blitz.id(), id), scene)).collect();
        let mut scene = Scene::new();
        blitz_paint::BlitzDomPainter::new(blitz, 1.0, size.0, size.1, 0.0, 0.0, &contents)
            .paint_scene(&mut scene);
        Picture { scene, size }
    }
}
