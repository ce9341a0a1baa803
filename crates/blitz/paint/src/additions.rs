// What pages need of the painter beyond Blitz's own. A patch includes this in its `render` module.

/// <https://drafts.csswg.org/css-backgrounds/#special-backgrounds>, and the same for `overflow`.
fn is_body_of_root(node: &Node) -> bool {
    let parent = node.parent.map(|parent| node.with(parent));
    node.data.is_element_with_tag_name(&local_name!("body"))
        && parent.is_some_and(|parent| parent.data.is_element_with_tag_name(&local_name!("html")))
}

fn has_overflow_clip(node: &Node) -> bool {
    let clips = |node: &Node| {
        node.primary_styles().is_some_and(|style| {
            [style.get_box().overflow_x, style.get_box().overflow_y] != [Overflow::Visible; 2]
        })
    };
    let is_for_viewport = is_body_of_root(node) && node.parent.is_some_and(|root| !clips(node.with(root)));
    clips(node) && !is_for_viewport
}

/// Chromium's longest length.
const LONGEST_RADIUS: f64 = (1 << 25) as f64;

/// <https://drafts.csswg.org/css-backgrounds/#shadow-blur>
fn draw_shadow(
    scene: &mut impl PaintScene,
    transform: Affine,
    area: Rect,
    color: Color,
    radius: f64,
    blur: f64,
) {
    let radius = radius.min(LONGEST_RADIUS);
    if area.width() <= 0.0 || area.height() <= 0.0 {
        return;
    }
    let radius = radius.max(0.0).min(area.size().min_side() / 2.0);
    if blur > 0.0 {
        scene.draw_box_shadow(transform, area, color, radius, blur / 2.0);
    } else {
        scene.fill(Fill::NonZero, transform, color, None, &area.to_rounded_rect(radius));
    }
}

impl BlitzDomPainter<'_, '_> {
    /// The root, or else the body if the root has no background.
    fn source_of_canvas(&self) -> Option<&Node> {
        let root = self.dom.try_root_element()?;
        let style = root.primary_styles()?;
        let background = style.get_background();
        let is_bare = background.background_color == GenericColor::TRANSPARENT_BLACK
            && background
                .background_image
                .0
                .iter()
                .all(|image| *image == style::values::computed::Image::None);
        let body = root.children.iter().map(|&child| root.with(child)).find(|child| is_body_of_root(child));
        body.filter(|body| is_bare && body.primary_styles().is_some()).or(Some(root))
    }

    /// <https://drafts.csswg.org/css-position-4/#backdrop>, of which we paint the colour.
    fn draw_backdrop(&self, scene: &mut impl PaintScene, node: &Node) {
        let pseudo = style::selector_parser::PseudoElement::Backdrop;
        let style = node.extras.top_layer.and_then(|_| self.dom.lazy_style(node, pseudo));
        let Some(style) = style.filter(|style| !style.clone_display().is_none()) else { return };
        let color = style.clone_background_color().resolve_to_absolute(&style.clone_color()).as_srgb_color();
        let viewport = Rect::new(0.0, 0.0, self.width.into(), self.height.into());
        scene.fill(Fill::NonZero, Affine::IDENTITY, color.multiply_alpha(style.get_effects().opacity), None, &viewport);
    }

    fn draw_canvas(&self, scene: &mut impl PaintScene) {
        let Some((source, root)) = self.source_of_canvas().zip(self.dom.try_root_element()) else { return };
        let (scroll, own) = (self.dom.viewport_scroll(), root.final_layout().size);
        let size = taffy::Size {
            width: own.width.max(self.width as f32 + scroll.x as f32),
            height: own.height.max(self.height as f32 + scroll.y as f32),
        };
        let transform = Affine::translate((-scroll.x, -scroll.y));
        let mut canvas = self.element_cx(source, Layout { size, ..Layout::new() }, transform, None);
        let area = Rect::new(0.0, 0.0, size.width.into(), size.height.into());
        canvas.frame = CssBox::new(area, Insets::ZERO, Insets::ZERO, 0.0, Default::default());
        canvas.draw_background(scene);
    }
}

impl ElementCx<'_, '_> {
    fn draw_box(&self, scene: &mut impl PaintScene) {
        if self.is_plain_control() {
            return self.draw_plain_control(scene);
        }
        if self.context.source_of_canvas().is_none_or(|source| source.id != self.node.id) {
            self.draw_background(scene);
        }
        self.draw_inset_box_shadow(scene);
        self.draw_table_row_backgrounds(scene);
        self.draw_table_borders(scene);
        self.draw_border(scene);
    }

    /// It has the bevelled border of the default style sheet, which only stands for the native look.
    fn is_plain_control(&self) -> bool {
        use style::values::computed::{Appearance, BorderStyle};
        matches!(&*self.element.name.local, "button" | "input")
            && self.style.clone_appearance() != Appearance::None
            && matches!(self.style.clone_border_top_style(), BorderStyle::Inset | BorderStyle::Outset)
    }

    fn draw_plain_control(&self, scene: &mut impl PaintScene) {
        let is_disabled = self.node.attr(local_name!("disabled")).is_some();
        let color = Color::from_rgba8(118, 118, 118, if is_disabled { 77 } else { 255 });
        self.draw_background(scene);
        let edge = self.frame.border_box.inset(-0.5).to_rounded_rect(2.0);
        scene.stroke(&Stroke::new(1.0), self.transform, color, None, &edge);
    }

    /// Blitz lists an absolute box where its containing block has it, which can be after boxes that follow it.
    fn in_paint_order<'a>(
        &self,
        children: impl Iterator<Item = &'a blitz_dom::HoistedPaintChild>,
    ) -> Vec<&'a blitz_dom::HoistedPaintChild> {
        let (mut children, tree): (Vec<_>, _) = (children.collect(), self.node.tree());
        if children.len() > 1 {
            let (mut ranks, mut pending) = (HashMap::new(), vec![self.node.id]);
            while let Some(id) = pending.pop() {
                ranks.insert(id, ranks.len());
                if let Some(node) = tree.get(id) {
                    pending.extend(node.layout_children.borrow().iter().flatten().rev());
                }
            }
            children.sort_by_key(|child| (child.z_index, ranks.get(&child.node_id)));
        }
        children
    }

    /// A positioned box is painted by its stacking context, but still clipped by the boxes in between.
    fn draw_hoisted(
        &self,
        scene: &mut impl PaintScene,
        child: &blitz_dom::HoistedPaintChild,
        transform: Affine,
        mut visible: Rect,
    ) {
        let tree = self.node.tree();
        self.context.draw_backdrop(scene, &tree[child.node_id]);
        // Blitz knows a box that is fixed to the viewport by a root with no parent, which ours has.
        let block = tree[child.node_id].containing_block();
        let is_fixed = tree[child.node_id].taffy_position() == taffy::Position::Fixed
            && block == self.context.root_element_id
            && block.is_some_and(|root| tree[root].containing_block().is_some());
        let scroll = self.context.dom.viewport_scroll();
        let transform =
            if is_fixed { transform.pre_translate((scroll.x, scroll.y).into()) } else { transform };
        let shifted =
            |by: taffy::Point<f32>| transform.pre_translate((f64::from(by.x), f64::from(by.y)).into());
        let blocks =
            std::iter::successors(tree[child.node_id].containing_block(), |&id| tree[id].containing_block());
        let clips: Vec<_> = blocks
            .take_while(|&id| id != self.node.id)
            .map(|id| &tree[id])
            .filter(|block| has_overflow_clip(block) && Some(block.id) != self.context.root_element_id)
            .filter_map(|block| {
                let (layout, offset) =
                    (block.final_layout(), blitz_dom::hoisted_child_position(tree, self.node.id, block.id));
                let shape = create_css_rect(&*block.primary_styles()?, layout, 1.0).padding_box_path();
                Some((shifted(offset + layout.location), shape))
            })
            .collect();
        let mut inner = Scene::new();
        clips.iter().for_each(|(to, shape)| {
            visible = visible.intersect(to.transform_rect_bbox(shape.bounding_box()))
        });
        self.render_node(&mut inner, child.node_id, shifted(child.position(tree, self.node.id)), visible);
        if !inner.commands.is_empty() {
            clips.iter().for_each(|(to, shape)| scene.push_clip_layer(Fill::NonZero, *to, shape));
            scene.append_scene(inner, Affine::IDENTITY);
            clips.iter().for_each(|_| scene.pop_layer());
        }
    }
}
