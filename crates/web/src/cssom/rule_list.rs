//! The rules in a sheet or in another rule. <https://drafts.csswg.org/cssom/#the-cssrulelist-interface>

use std::{
    cell::{OnceCell, RefCell},
    sync::Arc,
    time::Duration,
};

use engine::{IntoJs, Members, Native, Obj, Opt, Result, This, Thrown, Value, interface, native};
use render::css::{Rule, RuleContext, RuleKind};

use super::{indexed, rule::CssRule, sheet::Sheet};
use crate::{agent::spend, dom::collections::define_iteration};

/// For each byte of CSS.
const PARSE_COST: Duration = Duration::from_nanos(15);

/// What sheets and rules have in common.
pub struct Block {
    /// A rule's selectors, condition or name, or a sheet's media.
    pub prelude: RefCell<String>,
    pub rules: RefCell<Vec<Obj<CssRule>>>,
    /// Where its rules stand.
    pub context: RuleContext,
    /// The CSS that it stands for, until it or a rule in it is edited.
    pub text: RefCell<Option<Arc<str>>>,
    pub media: OnceCell<Value>,
    list: OnceCell<Value>,
}

engine::trace!(Block { rules, media, list });

impl Native for Block {
    engine::parts!();
}

fn charge_for(text: &str) {
    spend(PARSE_COST.saturating_mul(text.len() as u32));
}

impl Block {
    pub fn new(prelude: String, context: RuleContext) -> Self {
        Self {
            prelude: prelude.into(),
            rules: RefCell::default(),
            context,
            text: RefCell::default(),
            media: OnceCell::new(),
            list: OnceCell::new(),
        }
    }

    pub fn same_object<R: IntoJs>(&self, slot: &OnceCell<Value>, make: impl FnOnce() -> R) -> Result<Value> {
        let object = slot.get().cloned().map_or_else(|| make().into_js(), Ok)?;
        Ok(slot.get_or_init(|| object).clone())
    }

    pub fn set_rules(this: &Obj<Self>, rules: impl IntoIterator<Item = Rule>) -> Result<()> {
        let rules = rules.into_iter().map(|rule| CssRule::create(rule, this)).collect::<Result<_>>()?;
        this.rules.replace(rules).iter().for_each(|old| drop(old.parent.take()));
        Ok(())
    }

    pub fn note_edit(this: &Obj<Self>) {
        let parent = |block: &Obj<Self>| block.downcast::<CssRule>()?.parent.borrow().clone();
        std::iter::successors(Some(this.clone()), parent).for_each(|block| drop(block.text.take()));
        crate::layout::style_sheets_changed();
    }

    pub fn set_prelude(this: &Obj<Self>, prelude: String) {
        this.prelude.replace(prelude);
        Self::note_edit(this);
    }

    /// Replaces a sheet's rules.
    pub fn parse(this: &Obj<Self>, text: &str, allows_imports: bool) -> Result<()> {
        charge_for(text);
        this.text.replace(Some(text.into()));
        crate::agent::agent().style_log.note_css(text);
        let rules = Rule::parse_sheet(text).into_iter();
        Self::set_rules(this, rules.filter(|rule| allows_imports || rule.kind != RuleKind::Import))
    }

    pub fn len(&self) -> usize {
        self.rules.borrow().len()
    }

    /// <https://drafts.csswg.org/cssom/#insert-a-css-rule>
    pub fn insert(this: &Obj<Self>, text: &str, index: usize) -> Result<usize> {
        charge_for(text);
        crate::agent::agent().style_log.note_css(text);
        if index > this.len() {
            return Err(index_error(index));
        }
        let sheet = this.downcast::<Sheet>();
        let is_constructed = sheet.as_ref().is_some_and(|sheet| sheet.is_constructed());
        let rule =
            Rule::parse(text, this.context).filter(|rule| !(is_constructed && rule.kind == RuleKind::Import));
        let rule =
            rule.ok_or_else(|| Thrown::dom("SyntaxError", format!("Failed to parse the rule '{text}'.")))?;
        if !this.has_room_for(rule.kind, index)
            || (sheet.is_none() && rank(rule.kind).is_some_and(|rank| rank < 2))
        {
            return Err(Thrown::dom("HierarchyRequestError", "Failed to insert the rule."));
        }
        let rule = CssRule::create(rule, this)?;
        this.rules.borrow_mut().insert(index, rule);
        Self::note_edit(this);
        Ok(index)
    }

    fn has_room_for(&self, kind: RuleKind, index: usize) -> bool {
        let rules = self.rules.borrow();
        let (before, after) = rules.split_at(index);
        let previous = before.iter().rev().find_map(|rule| rank(rule.kind));
        let next = after.iter().find_map(|rule| rank(rule.kind));
        rank(kind).is_none_or(|rank| previous <= Some(rank) && next.is_none_or(|next| rank <= next))
    }

    /// <https://drafts.csswg.org/cssom/#remove-a-css-rule>
    pub fn delete(this: &Obj<Self>, index: usize) -> Result<()> {
        if index >= this.len() {
            return Err(index_error(index));
        }
        let rule = this.rules.borrow_mut().remove(index);
        rule.parent.take();
        Self::note_edit(this);
        Ok(())
    }
}

/// Imports come first, then namespaces, then the rest. A layer statement may stand among any of them.
fn rank(kind: RuleKind) -> Option<u8> {
    match kind {
        RuleKind::Import => Some(0),
        RuleKind::Namespace => Some(1),
        RuleKind::LayerStatement => None,
        _ => Some(2),
    }
}

fn index_error(index: usize) -> Thrown {
    Thrown::dom("IndexSizeError", format!("The index provided ({index}) is larger than the maximum index."))
}

pub fn css_rules(this: This<Block>) -> Result<Value> {
    this.same_object(&this.list, || Obj::new(RuleList { block: this.0.clone() }))
}

pub fn define_rule_editing(members: &mut Members) {
    members.getter("cssRules", css_rules);
    members.method("deleteRule", |this: This<Block>, index: u32| Block::delete(&this, index as usize));
    members.method("insertRule", |this: This<Block>, text: String, Opt(index): Opt<u32>| {
        Block::insert(&this, &text, index.unwrap_or(0) as usize)
    });
}

struct RuleList {
    block: Obj<Block>,
}

native!(RuleList: CSS_RULE_LIST, trace { block }, properties);
indexed!(RuleList);

impl RuleList {
    fn length(&self) -> usize {
        self.block.len()
    }

    fn item(&self, index: u32) -> Result<Option<Obj<CssRule>>> {
        Ok(self.block.rules.borrow().get(index as usize).cloned())
    }
}

interface!(pub CSS_RULE_LIST: "CSSRuleList", |members| {
    members.getter("length", |this: This<RuleList>| this.length());
    members.method("item", |this: This<RuleList>, index: u32| this.item(index));
    define_iteration(members, false);
});
