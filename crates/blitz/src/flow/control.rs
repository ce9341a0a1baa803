//! The sizes of form controls, as Chromium has them on Linux.

use parley::{LineHeight, TextStyle, TextWrapMode, WhiteSpaceCollapse};
use style::{
    properties::ComputedValues,
    selector_parser::PseudoElement,
    values::computed::{
        Appearance,
        font::{LineHeight as CssLineHeight, SingleFontFamily},
    },
};
use taffy::{
    AvailableSpace, LayoutInput, LayoutOutput, LayoutPartialTree, Rect, ResolveOrZero, RunMode, Size,
};

use super::{construct::create_anonymous, fonts, frame::child_inputs};
use crate::{
    BaseDocument, NodeId,
    layout::{LayoutPassState, resolve_calc_value as calc},
    local_name,
    node::TextBrush,
    stylo_to_parley, taffy_node_id,
};

/// Around the text of a drop-down, with room for its arrow.
const MENU_PADDING: Rect<f32> = Rect { left: 4.0, right: 16.0, top: 1.0, bottom: 1.0 };

/// Of the icon for a broken image.
pub const ICON_SIZE: f32 = 16.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Field {
        columns: u32,
        has_spinner: bool,
    },
    Area {
        columns: u32,
        rows: u32,
    },
    /// As wide as its text.
    Button,
    /// A broken image: room for an icon, and then its text.
    AltText,
    /// With the label of every option, one on each line.
    Menu {
        labels: String,
    },
    ListBox {
        rows: u32,
    },
    /// As wide as a sample text and some pixels more, and at least as high as its icon, at the default font size.
    Picker {
        sample: &'static str,
        extra: (f32, f32),
    },
    /// A button and a file's name.
    File,
    /// It has no text. `descent` is how much of it is below the baseline.
    Widget {
        width: f32,
        height: f32,
        descent: f32,
    },
}

/// An element whose content is not its children.
#[derive(Clone, Debug)]
pub struct Control {
    pub kind: Kind,
    pub text: String,
    pub is_placeholder: bool,
    /// Of its content box.
    pub(super) natural_size: Size<f32>,
}

impl PartialEq for Control {
    fn eq(&self, other: &Self) -> bool {
        (&self.kind, &self.text, self.is_placeholder) == (&other.kind, &other.text, other.is_placeholder)
    }
}

impl Control {
    pub fn new(kind: Kind, text: String, is_placeholder: bool) -> Self {
        Self { kind, text, is_placeholder, natural_size: Size::ZERO }
    }

    fn is_native_menu(&self, style: &ComputedValues) -> bool {
        matches!(self.kind, Kind::Menu { .. }) && style.clone_appearance() != Appearance::None
    }

    /// <https://drafts.csswg.org/css-forms/#field-sizing>
    fn fits_content(&self, style: &ComputedValues) -> bool {
        matches!(self.kind, Kind::Field { .. } | Kind::Area { .. } | Kind::Menu { .. })
            && super::stand_in(style, "field-sizing").is_some_and(|value| value == "content")
    }

    /// Whether it is as high as its lines.
    pub(super) fn grows(&self, style: &ComputedValues) -> bool {
        matches!(self.kind, Kind::Area { .. }) && self.fits_content(style)
    }

    /// Between its content box and its text.
    pub(super) fn padding(&self, style: &ComputedValues) -> Rect<f32> {
        match self.kind {
            Kind::AltText => Rect { left: ICON_SIZE, ..Rect::ZERO },
            _ if self.is_native_menu(style) => MENU_PADDING,
            _ => Rect::ZERO,
        }
    }

    pub(super) fn adjust(&self, text: &mut TextStyle<TextBrush>, style: &ComputedValues) {
        if !matches!(self.kind, Kind::Area { .. }) {
            (text.white_space_collapse, text.text_wrap_mode) =
                (WhiteSpaceCollapse::Preserve, TextWrapMode::NoWrap);
        }
        if self.is_native_menu(style) {
            text.line_height = LineHeight::NORMAL;
        }
    }
}

pub(super) fn line_height(style: &ComputedValues, normal: f32) -> f32 {
    match style.clone_line_height() {
        CssLineHeight::Normal => normal,
        CssLineHeight::Number(factor) => factor.0 * style.get_font().font_size.used_size.0.px(),
        CssLineHeight::Length(length) => length.0.px(),
    }
}

/// A node that is in no tree, and only gives the text its colour.
pub(super) fn placeholder(doc: &mut BaseDocument, id: NodeId) -> Option<NodeId> {
    let node = &doc.nodes[id];
    node.extras.control.as_ref().filter(|control| control.is_placeholder && !control.text.is_empty())?;
    let style = doc.lazy_style(node, PseudoElement::Placeholder)?;
    Some(create_anonymous(doc, id, style))
}

pub(super) fn natural_size(doc: &mut BaseDocument, id: NodeId, style: &ComputedValues) -> Size<f32> {
    let Some(control) = doc.nodes[id].extras.control.as_deref().cloned() else { return Size::ZERO };
    let (font, mut text) = (fonts::metrics(doc, style), stylo_to_parley::style(id, style));
    control.adjust(&mut text, style);
    let line = if control.is_native_menu(style) {
        font.ascent + font.descent
    } else {
        line_height(style, font.line_height())
    };
    // Chromium doesn't trust what these fonts say of their widths.
    let is_untrusted = matches!(style.get_font().font_family.families.iter().next(),
        Some(SingleFontFamily::FamilyName(family)) if matches!(&*family.name, "Courier" | "Helvetica" | "Times"));
    let (column, widest) = match is_untrusted {
        true => (fonts::width_of(doc, "0", &text), 0.0),
        false => (font.average_width.max(font.average_width.round()) + text.letter_spacing, font.max_width),
    };
    let (width, height) = match &control.kind {
        &Kind::Field { columns, has_spinner } => {
            let spinner = if has_spinner { SCROLLBAR } else { 0.0 };
            (
                (column * columns as f32 + (widest - column).max(0.0)).ceil() + spinner,
                line.max(font.line_height()),
            )
        }
        &Kind::Area { columns, rows } => ((column * columns as f32).ceil() + SCROLLBAR, line * rows as f32),
        Kind::Button => (fonts::width_of(doc, &control.text, &text), line),
        Kind::AltText => (fonts::width_of(doc, &control.text, &text), line.max(ICON_SIZE)),
        Kind::Menu { labels } if labels.is_empty() => (0.0, line),
        Kind::Menu { labels } => (fonts::width_of(doc, labels, &text).ceil(), line),
        &Kind::Picker { sample, extra } => (
            fonts::width_of(doc, sample, &text) + extra.0 * text.font_size / DEFAULT_FONT_SIZE,
            (line + padding_of_fields(doc, id)).max(text.font_size - DEFAULT_FONT_SIZE + extra.1),
        ),
        Kind::File => {
            (fonts::width_of(doc, &"_".repeat(34), &text) + 1.0, line.max(height_of_file_button(doc, id)))
        }
        &Kind::Widget { width, height, .. } => (width, height),
        Kind::ListBox { .. } => (0.0, 0.0),
    };
    let width =
        if control.fits_content(style) { fonts::width_of(doc, &control.text, &text).ceil() } else { width };
    Size { width, height } + control.padding(style).sum_axes()
}

/// Above and below the text of a picker. `render` renames `::-webkit-datetime-edit-fields-wrapper` for Stylo.
fn padding_of_fields(doc: &BaseDocument, id: NodeId) -> f32 {
    doc.lazy_style(&doc.nodes[id], PseudoElement::SliderTrack).map_or(0.0, |style| above_and_below(&style))
}

fn height_of_file_button(doc: &BaseDocument, id: NodeId) -> f32 {
    doc.lazy_style(&doc.nodes[id], PseudoElement::FileSelectorButton).map_or(0.0, |style| {
        line_height(&style, fonts::metrics(doc, &style).line_height()) + above_and_below(&style)
    })
}

/// The margins, borders and padding of a part that has no box.
fn above_and_below(style: &ComputedValues) -> f32 {
    let style: taffy::Style<style::Atom> = stylo_taffy::to_taffy_style(style);
    let sides: [Rect<f32>; 3] = [
        style.margin.resolve_or_zero(None::<f32>, calc),
        style.border.resolve_or_zero(None::<f32>, calc),
        style.padding.resolve_or_zero(None::<f32>, calc),
    ];
    sides.iter().map(Rect::vertical_axis_sum).sum()
}

/// That of controls in the default style sheet, which the extra width of a picker is given for.
const DEFAULT_FONT_SIZE: f32 = 13.33;

/// A text area has room for one, even where none is shown.
const SCROLLBAR: f32 = 15.0;

impl LayoutPassState<'_> {
    pub(super) fn lay_out_list_box(
        &mut self,
        id: NodeId,
        rows: u32,
        mut inputs: LayoutInput,
    ) -> LayoutOutput {
        let frame = self.frame(id, inputs);
        let plain_row = self.nodes[id].primary_styles().map_or(0.0, |style| {
            let line = fonts::metrics(self, &style).line_height();
            line.max(style.get_font().font_size.used_size.0.px() * 1.2) + 1.0
        });
        let is_option =
            |&child: &NodeId| self.nodes[child].data.is_element_with_tag_name(&local_name!("option"));
        let row = self.layout_children(id).into_iter().find(is_option).map_or(plain_row, |option| {
            let inputs = LayoutInput {
                run_mode: RunMode::ComputeSize,
                ..child_inputs(AvailableSpace::MaxContent, Size::NONE)
            };
            self.compute_child_layout(taffy_node_id(option), inputs).size.height
        });
        inputs.known_dimensions.height = Some(frame.height(0.0, row * rows as f32));
        self.dispatch_child_layout(taffy_node_id(id), inputs, None)
    }
}
