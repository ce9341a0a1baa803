//! [Rendered text](https://html.spec.whatwg.org/#rendered-text-collection-steps), which needs styles but no layout.

use crate::{NodeId, Tree, local_name};

#[derive(Clone, Copy, PartialEq)]
pub enum Display {
    None,
    Inline,
    Block,
    Cell,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum WhiteSpace {
    #[default]
    Collapse,
    PreserveBreaks,
    Preserve,
}

#[derive(Clone, Copy, Default)]
pub enum Case {
    #[default]
    AsWritten,
    Upper,
    Lower,
    Capitalize,
}

/// As much of an element's style as bears on its text. `None` is the parent's value.
#[derive(Clone, Copy)]
pub struct TextStyle {
    pub display: Display,
    pub is_visible: Option<bool>,
    pub white_space: Option<WhiteSpace>,
    pub case: Option<Case>,
}

impl TextStyle {
    const INITIAL: Self = Self { display: Display::Inline, is_visible: None, white_space: None, case: None };

    fn inside(self, parent: Self) -> Self {
        Self {
            display: self.display,
            is_visible: self.is_visible.or(parent.is_visible),
            white_space: self.white_space.or(parent.white_space),
            case: self.case.or(parent.case),
        }
    }

    fn shows(self) -> bool {
        self.is_visible != Some(false)
    }
}

/// Gives the style of an element whose ancestors are all displayed.
pub type Styles<'a> = &'a dyn Fn(NodeId) -> TextStyle;

enum Step {
    /// With the parent's style.
    Enter(NodeId, TextStyle),
    Leave(NodeId, Display),
}

/// Text in which spaces and line breaks are owed until something visible follows them.
#[derive(Default)]
struct Output {
    text: String,
    breaks: usize,
    space: bool,
}

impl Output {
    fn push(&mut self, c: char) {
        if self.breaks > 0 && !self.text.is_empty() {
            self.text.extend(std::iter::repeat_n('\n', self.breaks));
        } else if self.space
            && !matches!(c, '\n' | '\t')
            && self.text.ends_with(|c| !matches!(c, '\n' | '\t'))
        {
            self.text.push(' ');
        }
        (self.breaks, self.space) = (0, false);
        self.text.push(c);
    }

    fn is_inside_word(&self) -> bool {
        !self.space
            && self.breaks == 0
            && self.text.ends_with(|c: char| c.is_alphanumeric() || matches!(c, '\'' | '’' | '_'))
    }

    fn push_text(&mut self, text: &str, style: TextStyle) {
        for c in text.chars() {
            match (style.white_space.unwrap_or_default(), style.case.unwrap_or_default()) {
                (WhiteSpace::PreserveBreaks, _) if c == '\n' => self.push(c),
                (WhiteSpace::Collapse | WhiteSpace::PreserveBreaks, _) if c.is_ascii_whitespace() => {
                    self.space = true
                }
                (_, Case::Capitalize) if self.is_inside_word() => self.push(c),
                (_, Case::Upper | Case::Capitalize) => c.to_uppercase().for_each(|c| self.push(c)),
                (_, Case::Lower) => c.to_lowercase().for_each(|c| self.push(c)),
                (_, Case::AsWritten) => self.push(c),
            }
        }
    }

    fn edge_of(&mut self, tag: &str, display: Display) {
        self.breaks = self.breaks.max(if tag == "p" { 2 } else { usize::from(display == Display::Block) });
    }
}

impl Tree {
    /// The text that a reader would see in `root`, following the flat tree. As with `innerText`, a root
    /// that is itself not displayed gives its text content.
    pub fn visible_text(&self, root: NodeId, styles: Styles) -> String {
        let Some(style) = self.style_if_rendered(root, styles) else {
            return self.descendant_text_content(root);
        };
        let (mut output, mut steps) = (Output::default(), vec![Step::Enter(root, style)]);
        while let Some(step) = steps.pop() {
            match step {
                Step::Enter(node, parent) => match self.text(node) {
                    Some(text) if parent.shows() => output.push_text(text, parent),
                    None if self.is_element(node) => {
                        self.enter(node, styles(node).inside(parent), &mut output, &mut steps)
                    }
                    None if node == root => {
                        steps.extend(self.first_element_child(root).map(|child| Step::Enter(child, parent)))
                    }
                    _ => {}
                },
                Step::Leave(node, Display::Cell)
                    if node != root && self.next_element_sibling(node).is_some() =>
                {
                    output.push('\t');
                }
                Step::Leave(node, display) => output.edge_of(self.html_tag(node), display),
            }
        }
        output.text
    }

    /// Whether a node is [being rendered](https://html.spec.whatwg.org/#being-rendered) and not `visibility: hidden`.
    pub fn is_visible(&self, node: NodeId, styles: Styles) -> bool {
        self.style_if_rendered(node, styles).is_some_and(TextStyle::shows)
    }

    pub fn is_rendered(&self, node: NodeId, styles: Styles) -> bool {
        self.style_if_rendered(node, styles).is_some()
    }

    fn style_if_rendered(&self, node: NodeId, styles: Styles) -> Option<TextStyle> {
        let chain: Vec<_> = std::iter::successors(Some(node), |&node| self.flat_parent(node)).collect();
        self.document(*chain.last()?)?;
        chain.windows(2).rev().try_fold(TextStyle::INITIAL, |outer, pair| {
            let style = if self.is_element(pair[0]) { styles(pair[0]) } else { TextStyle::INITIAL };
            (style.display != Display::None && !self.is_folded_away(pair[0], pair[1]))
                .then(|| style.inside(outer))
        })
    }

    fn is_folded_away(&self, child: NodeId, parent: NodeId) -> bool {
        self.html_tag(parent) == "details"
            && !self.has_attribute(parent, &local_name!("open"))
            && self.children(parent).find(|&first| self.html_tag(first) == "summary") != Some(child)
    }

    fn enter(&self, element: NodeId, style: TextStyle, output: &mut Output, steps: &mut Vec<Step>) {
        let tag = self.html_tag(element);
        if style.display == Display::None {
            return;
        }
        if style.shows() {
            output.edge_of(tag, style.display);
            steps.push(Step::Leave(element, style.display));
        }
        let children = match tag {
            "br" if style.shows() => return output.push('\n'),
            "textarea" | "iframe" | "video" | "audio" | "canvas" => return,
            "details" if !self.has_attribute(element, &local_name!("open")) => {
                self.children(element).find(|&child| self.html_tag(child) == "summary").into_iter().collect()
            }
            _ => self.flat_children(element),
        };
        steps.extend(children.into_iter().rev().map(|node| Step::Enter(node, style)));
    }
}
