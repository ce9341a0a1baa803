//! <https://dom.spec.whatwg.org/#interface-domtokenlist>

use dom::LocalName;
use engine::{
    IntoJs, JsString, Key, Obj, Opt, Properties, Property, Rest, Result, This, Thrown, Value, interface,
    native,
};
use rustc_hash::FxHashSet;

use super::{define_iteration, own_keys, read_only_properties};
use crate::{
    dom::nodes::{Node, attributes, with_tree},
    html::elements::reactions::CeReactions,
};

pub struct TokenList {
    element: Obj<Node>,
    attribute: LocalName,
    supported: Option<&'static [&'static str]>,
}

native!(TokenList: DOM_TOKEN_LIST, trace { element }, properties);

fn distinct<'a>(tokens: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = FxHashSet::default();
    tokens.filter(|&token| seen.insert(token)).collect()
}

/// Every token is checked for emptiness first, if `together`.
fn validate(method: &str, tokens: &[String], together: bool) -> Result<()> {
    let fail = |name, reason| {
        Err(Thrown::dom(name, format!("Failed to execute '{method}' on 'DOMTokenList': {reason}")))
    };
    let is_spaced = |token: &String| token.contains(|c: char| c.is_ascii_whitespace());
    match tokens.iter().find(|token| token.is_empty() || is_spaced(token)) {
        None => Ok(()),
        Some(token) if token.is_empty() || (together && tokens.iter().any(String::is_empty)) => {
            fail("SyntaxError", "The token provided must not be empty.".into())
        }
        Some(token) => fail(
            "InvalidCharacterError",
            format!(
                "The token provided ('{token}') contains HTML space characters, which are not valid in tokens."
            ),
        ),
    }
}

impl TokenList {
    /// The element's one list for an attribute, such as `classList` for `class`.
    pub fn of(
        element: &Obj<Node>,
        attribute: &'static str,
        supported: Option<&'static [&'static str]>,
    ) -> Result<Value> {
        element.same_object(attribute, || {
            Obj::new(Self { element: element.clone(), attribute: attribute.into(), supported })
        })
    }

    fn read<R>(&self, read: impl FnOnce(&str) -> R) -> R {
        with_tree(|tree| read(tree.attribute(self.element.id, &self.attribute).unwrap_or_default()))
    }

    fn length(&self) -> usize {
        self.read(|value| distinct(value.split_ascii_whitespace()).len())
    }

    fn item(&self, index: u32) -> Option<String> {
        self.read(|value| {
            distinct(value.split_ascii_whitespace()).get(index as usize).map(|&token| token.into())
        })
    }

    fn contains(&self, token: &str) -> bool {
        self.read(|value| value.split_ascii_whitespace().any(|other| other == token))
    }

    /// Puts each token through `map`, and appends `added`. <https://dom.spec.whatwg.org/#concept-dtl-update>
    fn update<'a>(&self, map: impl Fn(&str) -> Option<Option<&'a str>>, added: &[String]) -> Result<()> {
        let value = self.read(|value| {
            let kept = value.split_ascii_whitespace().filter_map(|token| map(token).unwrap_or(Some(token)));
            distinct(kept.chain(added.iter().map(String::as_str))).join(" ")
        });
        if value.is_empty() && !self.element.has_attribute(&self.attribute) {
            return Ok(());
        }
        attributes::set(self.element.id, self.attribute.clone(), &value)
    }

    fn add(&self, tokens: &[String]) -> Result<()> {
        self.update(|_| None, tokens)
    }

    fn remove(&self, tokens: &[String]) -> Result<()> {
        self.update(|token| tokens.iter().any(|other| other == token).then_some(None), &[])
    }
}

impl Properties for TokenList {
    fn get(&self, _: &Value, key: &Key) -> Result<Option<Property>> {
        let Some(token) = key.as_index().and_then(|index| self.item(index)) else { return Ok(None) };
        Ok(Some(Property { value: token.into_js()?, writable: false, enumerable: true }))
    }

    fn keys(&self, this: &Value) -> Result<Vec<Key>> {
        own_keys(this, self.length(), Vec::new())
    }

    read_only_properties!();
}

fn toggle(this: This<TokenList>, token: String, Opt(force): Opt<bool>, _: CeReactions) -> Result<bool> {
    let (is_there, tokens) = (this.contains(&token), [token]);
    validate("toggle", &tokens, false)?;
    let is_wanted = force.unwrap_or(!is_there);
    match (is_there, is_wanted) {
        (false, true) => this.add(&tokens)?,
        (true, false) => this.remove(&tokens)?,
        _ => {}
    }
    Ok(is_wanted)
}

fn replace(this: This<TokenList>, old: String, new: String, _: CeReactions) -> Result<bool> {
    let tokens = [old, new];
    validate("replace", &tokens, true)?;
    let [old, new] = &tokens;
    if !this.contains(old) {
        return Ok(false);
    }
    this.update(|token| (token == old).then_some(Some(new.as_str())), &[]).map(|()| true)
}

interface!(pub DOM_TOKEN_LIST: "DOMTokenList", |members| {
    let value = |this: This<TokenList>| this.read(|value| value.into_js());
    members.getter("length", |this: This<TokenList>| this.length());
    members.attribute("value", value, |this: This<TokenList>, value: JsString, _: CeReactions| {
        attributes::set(this.element.id, this.attribute.clone(), &value.text())
    });
    members.method("toString", value);
    members.method("item", |this: This<TokenList>, index: u32| this.item(index));
    members.method("contains", |this: This<TokenList>, token: JsString| this.contains(&token.text()));
    members.method("add", |this: This<TokenList>, Rest(tokens), _: CeReactions| {
        validate("add", &tokens, false).and_then(|()| this.add(&tokens))
    });
    members.method("remove", |this: This<TokenList>, Rest(tokens), _: CeReactions| {
        validate("remove", &tokens, false).and_then(|()| this.remove(&tokens))
    });
    members.method("toggle", toggle);
    members.method("replace", replace);
    members.method("supports", |this: This<TokenList>, token: String| {
        let supported = this.supported.ok_or_else(|| Thrown::type_error("DOMTokenList has no supported tokens."))?;
        Ok(supported.iter().any(|other| other.eq_ignore_ascii_case(&token)))
    });
    define_iteration(members, true);
});
