//! Values as text, in the notation of Chromium's DevTools. It runs no getter or proxy trap of the page's.

use engine::{Class, Key, PromiseState, Result, Value, WellKnown};

use crate::html::scripting::stack_of;

const DEEPEST: usize = 4;
const MOST_ITEMS: usize = 100;
/// Of one argument, however they are nested.
const MOST_VALUES: usize = 10_000;

/// An argument of `console.log`: strings are bare, and errors have their stack.
pub(super) fn argument(value: &Value) -> String {
    stack_of(value).iter().fold(summarize(value), |text, frame| format!("{text}\n    {frame}"))
}

/// One line, if the value's strings have no more.
pub fn summarize(value: &Value) -> String {
    if value.is_string() { to_display_string(value) } else { nested(value) }
}

/// As a member of an object: strings are quoted.
pub(super) fn nested(value: &Value) -> String {
    Inspector { ancestors: Vec::new(), budget: MOST_VALUES }.inspect(value)
}

/// `String(value)`, or a description if that throws.
pub fn to_display_string(value: &Value) -> String {
    if value.is_symbol() {
        let description = value.get("description").and_then(|text| text.to::<Option<String>>());
        return format!("Symbol({})", description.ok().flatten().unwrap_or_default());
    }
    value.to_text().unwrap_or_else(|_| "[object Object]".into())
}

fn quote(text: &str) -> String {
    let escaped = text.replace('\\', "\\\\").replace('\n', "\\n").replace('\r', "\\r").replace('\t', "\\t");
    match ['\'', '"', '`'].into_iter().find(|mark| !text.contains(*mark)) {
        Some(mark) => format!("{mark}{escaped}{mark}"),
        None => format!("'{}'", escaped.replace('\'', "\\'")),
    }
}

/// An inherited or own data property that is a string.
fn inherited_text(object: &Value, key: &Key) -> Option<String> {
    inherited(object, key).filter(Value::is_string)?.to_text().ok()
}

fn inherited(object: &Value, key: &Key) -> Option<Value> {
    let is_open = |object: &Value| object.is_object() && object.class() != Class::Proxy;
    let mut chain = std::iter::successors(Some(object.clone()).filter(is_open), |object| {
        object.prototype().ok().filter(is_open)
    });
    chain.find_map(|object| object.peek(key).ok().flatten())
}

fn class_name(object: &Value) -> String {
    let by_constructor = inherited(object, &Key::literal("constructor"))
        .and_then(|class| inherited_text(&class, &Key::literal("name")));
    let by_tag = || inherited_text(object, &WellKnown::ToStringTag.into());
    by_constructor
        .filter(|name| !name.is_empty() && name != "Object")
        .or_else(by_tag)
        .unwrap_or_else(|| "Object".into())
}

struct Inspector {
    ancestors: Vec<u64>,
    budget: usize,
}

impl Inspector {
    fn inspect(&mut self, value: &Value) -> String {
        self.budget = self.budget.saturating_sub(1);
        match value {
            _ if value.is_string() => quote(&to_display_string(value)),
            _ if value.is_big_int() => to_display_string(value) + "n",
            _ if value.as_number().is_some_and(|number| number == 0.0 && number.is_sign_negative()) => {
                "-0".into()
            }
            _ if !value.is_object() => to_display_string(value),
            _ if self.ancestors.contains(&value.address()) => "[Circular]".into(),
            _ => {
                self.ancestors.push(value.address());
                let text = self.object(value).unwrap_or_else(|_| class_name(value));
                self.ancestors.pop();
                text
            }
        }
    }

    fn object(&mut self, object: &Value) -> Result<String> {
        let name = class_name(object);
        Ok(match object.class() {
            Class::Proxy => "Proxy".into(),
            Class::Function => {
                format!("ƒ {}()", inherited_text(object, &Key::literal("name")).unwrap_or_default())
            }
            Class::Error | Class::DomException => {
                let (name, message) = (object.get("name")?.to_text()?, object.get("message")?.to_text()?);
                if message.is_empty() { name } else { format!("{name}: {message}") }
            }
            Class::Date | Class::RegExp => object.to_text()?,
            Class::Boxed => format!("{name} {{{}}}", self.inspect(&object.inner_value()?)),
            Class::ArrayBuffer => format!("{name}({})", object.byte_length()),
            Class::View if !object.has(&Key::literal("length"))? => {
                format!("{name}({})", object.byte_length())
            }
            Class::Array if name == "Array" => {
                format!("[{}]", self.elements(object, object.get("length")?.to()?)?)
            }
            Class::Array | Class::View => {
                let length = object.get("length")?.to()?;
                format!("{name}({length}) [{}]", self.elements(object, length)?)
            }
            class @ (Class::Map | Class::Set) => {
                let items = object.collection_items()?;
                let entries: Vec<_> = items.chunks(if class == Class::Map { 2 } else { 1 }).collect();
                let entry = |inspector: &mut Self, index: usize| {
                    Ok(entries[index]
                        .iter()
                        .map(|part| inspector.inspect(part))
                        .collect::<Vec<_>>()
                        .join(" => "))
                };
                format!("{name}({}) {{{}}}", entries.len(), self.list(entries.len(), entry)?)
            }
            Class::Promise => match object.promise_state() {
                Some(PromiseState::Fulfilled(value)) => {
                    format!("{name} {{<fulfilled>: {}}}", self.nested_once(&value)?)
                }
                Some(PromiseState::Rejected(reason)) => {
                    format!("{name} {{<rejected>: {}}}", self.nested_once(&reason)?)
                }
                _ => format!("{name} {{<pending>}}"),
            },
            _ if name == "Object" => format!("{{{}}}", self.properties(object)?),
            Class::Native
                if self.ancestors.len() > 1
                    || object.downcast_ref::<crate::html::GlobalScope>().is_some() =>
            {
                name
            }
            Class::Native => format!("{name} {{{}}}", self.attributes(object)?),
            _ => format!("{name} {{{}}}", self.properties(object)?),
        })
    }

    fn nested_once(&mut self, value: &Value) -> Result<String> {
        self.list(1, |inspector, _| Ok(inspector.inspect(value)))
    }

    fn list(
        &mut self,
        length: usize,
        mut item: impl FnMut(&mut Self, usize) -> Result<String>,
    ) -> Result<String> {
        let room = if self.ancestors.len() > DEEPEST || self.budget == 0 { 0 } else { MOST_ITEMS };
        let mut parts = (0..length.min(room)).map(|index| item(self, index)).collect::<Result<Vec<_>>>()?;
        if length > room {
            parts.push(if room == 0 { "…".into() } else { format!("… {} more", length - room) });
        }
        Ok(parts.join(", "))
    }

    fn member(&mut self, object: &Value, key: &Key) -> Result<String> {
        Ok(match object.peek(key)? {
            Some(value) => self.inspect(&value),
            None if object.has_own(key)? => "(...)".into(),
            None => "empty".into(),
        })
    }

    fn elements(&mut self, array: &Value, length: u32) -> Result<String> {
        self.list(length as usize, |inspector, index| inspector.member(array, &Key::index(index as u32)))
    }

    fn properties(&mut self, object: &Value) -> Result<String> {
        let keys = object.keys()?;
        self.list(keys.len(), |inspector, index| {
            let name = keys[index].to_text().unwrap_or_default();
            let is_plain = !name.is_empty()
                && name.chars().all(|letter| letter.is_alphanumeric() || "_$".contains(letter));
            Ok(format!(
                "{}: {}",
                if is_plain { name } else { quote(&name) },
                inspector.member(object, &keys[index])?
            ))
        })
    }

    /// A platform object's data is behind the getters of its interface.
    fn attributes(&mut self, object: &Value) -> Result<String> {
        const MOST_ATTRIBUTES: usize = 8;
        let prototype = object.prototype()?;
        let mut parts = Vec::from_iter(Some(self.properties(object)?).filter(|own| !own.is_empty()));
        for key in if prototype.is_object() { prototype.keys()? } else { Vec::new() } {
            let name = key.to_text().unwrap_or_default();
            if parts.len() < MOST_ATTRIBUTES && prototype.peek(&key)?.is_none() && !name.starts_with("on") {
                parts.push(format!("{name}: {}", self.inspect(&object.get_key(&key)?)));
            }
        }
        Ok(parts.join(", "))
    }
}
