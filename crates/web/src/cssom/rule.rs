//! One type stands behind every kind of rule. <https://drafts.csswg.org/cssom/#css-rules>

use std::cell::{OnceCell, RefCell};

use engine::{Obj, Result, Value, native};
use render::css::{DeclarationBlock, Rule, RuleKind};

use super::{
    rule_interfaces::{CSS_RULE, interface_and_type},
    rule_list::Block,
    sheet::Sheet,
};

pub struct CssRule {
    pub block: Block,
    pub kind: RuleKind,
    pub declarations: RefCell<DeclarationBlock>,
    pub parent: RefCell<Option<Obj<Block>>>,
    pub style: OnceCell<Value>,
}

native!(CssRule: CSS_RULE, base block, trace { parent, style });

impl CssRule {
    pub fn create(rule: Rule, parent: &Obj<Block>) -> Result<Obj<Self>> {
        engine::check_stack()?;
        let data = Self {
            block: Block::new(rule.prelude, parent.context.inside(rule.kind)),
            kind: rule.kind,
            declarations: rule.declarations.into(),
            parent: Some(parent.clone()).into(),
            style: OnceCell::new(),
        };
        let created = Obj::with_interface(data, interface_and_type(rule.kind).0)?;
        Block::set_rules(&created.upcast(), rule.children).map(|()| created)
    }

    pub fn parent_rule(&self) -> Option<Obj<Self>> {
        self.parent.borrow().as_ref()?.downcast()
    }

    pub fn sheet(&self) -> Option<Obj<Sheet>> {
        let outermost = std::iter::successors(self.parent_rule(), |rule| rule.parent_rule()).last();
        outermost.as_deref().unwrap_or(self).parent.borrow().as_ref()?.downcast()
    }

    /// With Chromium's spacing. <https://drafts.csswg.org/cssom/#serialize-a-css-rule>
    pub fn css_text(&self) -> Result<String> {
        engine::check_stack()?;
        let (prelude, declarations) = (self.block.prelude.borrow(), self.declarations.borrow().to_string());
        let head = match self.kind.at_keyword() {
            Some(keyword) => format!("@{keyword} {prelude}").trim_end().into(),
            None => prelude.clone(),
        };
        let children =
            self.block.rules.borrow().iter().map(|rule| rule.css_text()).collect::<Result<Vec<_>>>()?;
        let is_one_line = children.is_empty() && !self.kind.is_group() && self.kind != RuleKind::Keyframes;
        Ok(match self.kind {
            RuleKind::NestedDeclarations => declarations,
            kind if kind.is_statement() => head + ";",
            _ if is_one_line && declarations.is_empty() => head + " { }",
            _ if is_one_line => format!("{head} {{ {declarations} }}"),
            kind => {
                let lines = [&declarations].into_iter().chain(&children).filter(|line| !line.is_empty());
                let body: String = lines.flat_map(|line| ["\n  ", line]).collect();
                format!("{head} {{{}{body}\n}}", if kind == RuleKind::Keyframes { " " } else { "" })
            }
        })
    }
}
