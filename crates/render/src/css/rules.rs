//! Style sheets, [split into rules](https://drafts.csswg.org/css-syntax/#parse-a-stylesheet).
//! Selectors and conditions are tidied, but not checked against their grammars.

use cssparser::{
    AtRuleParser, CowRcStr, DeclarationParser, ParseError, Parser, ParserState, QualifiedRuleParser,
    RuleBodyItemParser, RuleBodyParser, StyleSheetParser,
};

use dom::style::parse_media_queries;

use super::{DeclarationBlock, declarations::Declaration, preludes::selectors};

pub(super) type Parsed<T> = Result<T, ParseError<()>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleKind {
    Style,
    /// Declarations that follow a nested rule.
    NestedDeclarations,
    Keyframe,
    Import,
    Namespace,
    LayerStatement,
    LayerBlock,
    Media,
    Supports,
    Container,
    Scope,
    StartingStyle,
    Keyframes,
    FontFace,
    Page,
    Property,
    CounterStyle,
    ViewTransition,
}

const AT_KEYWORDS: &[(&str, RuleKind)] = &[
    ("container", RuleKind::Container),
    ("counter-style", RuleKind::CounterStyle),
    ("font-face", RuleKind::FontFace),
    ("import", RuleKind::Import),
    ("keyframes", RuleKind::Keyframes),
    ("-webkit-keyframes", RuleKind::Keyframes),
    ("layer", RuleKind::LayerBlock),
    ("layer", RuleKind::LayerStatement),
    ("media", RuleKind::Media),
    ("namespace", RuleKind::Namespace),
    ("page", RuleKind::Page),
    ("property", RuleKind::Property),
    ("scope", RuleKind::Scope),
    ("starting-style", RuleKind::StartingStyle),
    ("supports", RuleKind::Supports),
    ("view-transition", RuleKind::ViewTransition),
];

impl RuleKind {
    pub fn at_keyword(self) -> Option<&'static str> {
        AT_KEYWORDS.iter().find(|row| row.1 == self).map(|row| row.0)
    }

    /// Whether it ends at a semicolon.
    pub fn is_statement(self) -> bool {
        matches!(self, Self::Import | Self::Namespace | Self::LayerStatement)
    }

    /// Whether its block holds what could stand outside it.
    pub fn is_group(self) -> bool {
        use RuleKind::*;
        matches!(self, LayerBlock | Media | Supports | Container | Scope | StartingStyle)
    }
}

#[derive(Debug)]
pub struct Rule {
    pub kind: RuleKind,
    /// What comes before the block, without any at-keyword.
    pub prelude: String,
    pub declarations: DeclarationBlock,
    /// The parser bounds how deep these nest.
    pub children: Vec<Rule>,
}

/// Where a rule stands, which decides what it can be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleContext {
    Sheet,
    /// Inside a style rule, however deep.
    Nested,
    Keyframes,
    Descriptors,
}

impl RuleContext {
    /// The context of the children of a rule that stands here.
    pub fn inside(self, kind: RuleKind) -> Self {
        match kind {
            RuleKind::Style => Self::Nested,
            RuleKind::Keyframes => Self::Keyframes,
            _ if kind.is_group() => self,
            _ => Self::Descriptors,
        }
    }
}

impl Rule {
    fn new(kind: RuleKind, prelude: String) -> Self {
        use RuleKind::*;
        let has_descriptors = matches!(kind, FontFace | Property | CounterStyle | ViewTransition);
        let declarations =
            if has_descriptors { DeclarationBlock::for_descriptors() } else { DeclarationBlock::default() };
        Self { kind, prelude, declarations, children: Vec::new() }
    }

    /// Drops whatever is malformed.
    pub fn parse_sheet(text: &str) -> Vec<Self> {
        let (mut input, mut grammar) = (Parser::new(text), Grammar(RuleContext::Sheet));
        StyleSheetParser::new(&mut input, &mut grammar).flatten().filter_map(Item::into_rule).collect()
    }

    pub fn parse(text: &str, context: RuleContext) -> Option<Self> {
        cssparser::parse_one_rule(&mut Parser::new(text), &mut Grammar(context)).ok()?.into_rule()
    }

    /// The serialisation of a selector list, or of keyframe offsets.
    pub fn parse_selectors(text: &str, context: RuleContext) -> Option<String> {
        Parser::new(text).parse_entirely(|input| selectors(input, context)).ok()
    }

    fn with_block(mut self, input: &mut Parser, context: RuleContext) -> Item {
        let mut grammar = Grammar(context.inside(self.kind));
        for item in RuleBodyParser::new(input, &mut grammar).flatten() {
            match item {
                Item::Rule(rule) => self.children.push(rule),
                Item::Declaration(declaration) => self.open_declarations().cascade(&declaration),
            }
        }
        Item::Rule(self)
    }

    /// Where the next declaration of the block goes.
    fn open_declarations(&mut self) -> &mut DeclarationBlock {
        let is_own = self.children.is_empty() && !self.kind.is_group();
        if !is_own && self.children.last().is_none_or(|last| last.kind != RuleKind::NestedDeclarations) {
            self.children.push(Self::new(RuleKind::NestedDeclarations, String::new()));
        }
        self.children.last_mut().map_or(&mut self.declarations, |last| &mut last.declarations)
    }
}

enum Item {
    Rule(Rule),
    Declaration(Declaration),
}

impl Item {
    fn into_rule(self) -> Option<Rule> {
        if let Self::Rule(rule) = self { Some(rule) } else { None }
    }
}

struct Grammar(RuleContext);

impl<'i> DeclarationParser<'i> for Grammar {
    type Declaration = Item;
    type Error = ();

    fn parse_value(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>, _: &ParserState) -> Parsed<Item> {
        let declaration = Declaration::read(&name, input)?;
        // `a:hover { }` reads as a declaration too, and must be tried as a rule.
        let is_valid = declaration.name.starts_with("--")
            || (!declaration.value.ends_with('}')
                && (super::is_supported(&name.to_ascii_lowercase()) || self.0 == RuleContext::Descriptors));
        if is_valid { Ok(Item::Declaration(declaration)) } else { Err(ParseError::unexpected_token()) }
    }
}

impl<'i> AtRuleParser<'i> for Grammar {
    type Prelude = Rule;
    type AtRule = Item;
    type Error = ();

    fn parse_prelude(&mut self, name: CowRcStr<'i>, input: &mut Parser<'i>) -> Parsed<Rule> {
        let row = AT_KEYWORDS.iter().find(|row| name.eq_ignore_ascii_case(row.0));
        let is_allowed = |kind: &RuleKind| {
            self.0 == RuleContext::Sheet || (self.0 == RuleContext::Nested && kind.is_group())
        };
        let kind = row.map(|row| row.1).filter(is_allowed).ok_or_else(ParseError::unexpected_token)?;
        let start = input.position();
        input.expect_no_error_token()?;
        let prelude = input.slice_from(start).trim_ascii();
        Ok(Rule::new(
            kind,
            match kind {
                RuleKind::Media => parse_media_queries(prelude).join(", "),
                RuleKind::LayerBlock => {
                    prelude.split(',').map(str::trim_ascii).collect::<Vec<_>>().join(", ")
                }
                _ => prelude.into(),
            },
        ))
    }

    fn rule_without_block(&mut self, mut rule: Rule, _: &ParserState) -> Result<Item, ()> {
        if rule.kind == RuleKind::LayerBlock {
            rule.kind = RuleKind::LayerStatement;
        }
        (rule.kind.is_statement() && !rule.prelude.is_empty()).then_some(Item::Rule(rule)).ok_or(())
    }

    fn parse_block(&mut self, rule: Rule, _: &ParserState, input: &mut Parser<'i>) -> Parsed<Item> {
        if rule.kind.is_statement() {
            Err(ParseError::unexpected_token())
        } else {
            Ok(rule.with_block(input, self.0))
        }
    }
}

impl<'i> QualifiedRuleParser<'i> for Grammar {
    type Prelude = String;
    type QualifiedRule = Item;
    type Error = ();

    fn parse_prelude(&mut self, input: &mut Parser<'i>) -> Parsed<String> {
        selectors(input, self.0)
    }

    fn parse_block(&mut self, prelude: String, _: &ParserState, input: &mut Parser<'i>) -> Parsed<Item> {
        let kind = if self.0 == RuleContext::Keyframes { RuleKind::Keyframe } else { RuleKind::Style };
        Ok(Rule::new(kind, prelude).with_block(input, self.0))
    }
}

impl RuleBodyItemParser<'_, Item, ()> for Grammar {
    fn parse_declarations(&self) -> bool {
        matches!(self.0, RuleContext::Nested | RuleContext::Descriptors)
    }

    fn parse_qualified(&self) -> bool {
        self.0 != RuleContext::Descriptors
    }
}
