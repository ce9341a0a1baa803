//! <https://html.spec.whatwg.org/#the-history-interface>

use std::rc::Rc;

use engine::{JsString, Obj, Opt, Result, This, Thrown, Value, interface, native};
use url::{Position, Url};

use super::{
    Navigable,
    navigate::Handling,
    session_history::{self, traverse_by},
};
use crate::html::{GlobalScope, structured_data::Serialized};

pub struct History {
    window: Obj<GlobalScope>,
}

native!(History: HISTORY, trace { window });

pub fn of_window(window: &Obj<GlobalScope>) -> Result<Value> {
    window.same_object("history", || Obj::new(History { window: window.clone() }))
}

/// <https://html.spec.whatwg.org/#can-have-its-url-rewritten>
fn can_be_rewritten(current: &Url, url: &Url) -> bool {
    let fixed = if current.scheme().starts_with("http") { Position::AfterPort } else { Position::AfterQuery };
    current[..fixed] == url[..fixed]
}

impl History {
    fn navigable(&self) -> Result<Rc<Navigable>> {
        let message = "May not use a History object associated with a Document that is not fully active";
        Navigable::showing(&self.window).ok_or_else(|| Thrown::dom("SecurityError", message))
    }

    /// <https://html.spec.whatwg.org/#shared-history-push/replace-state-steps>
    fn set_state(&self, method: &str, handling: Handling, data: &Value, text: Option<String>) -> Result<()> {
        let state = Serialized::<JsString>::new(data, &[])?;
        let (navigable, current) = (self.navigable()?, self.window.url.borrow().clone());
        let text = text.filter(|text| !text.is_empty());
        let url = text.as_ref().map_or(Some(current.clone()), |text| self.window.parse_url(text));
        let Some(url) = url.clone().filter(|url| can_be_rewritten(&current, url)) else {
            let (url, origin) = (
                url.map(String::from).or(text).unwrap_or_default(),
                self.window.origin.ascii_serialization(),
            );
            let reason = format!(
                "A history state object with URL '{url}' cannot be created in a document with origin '{origin}' and URL '{current}'."
            );
            return Err(Thrown::dom(
                "SecurityError",
                format!("Failed to execute '{method}' on 'History': {reason}"),
            ));
        };
        navigable.update_url(url, Some(state), handling);
        Ok(())
    }

    fn go(&self, delta: i32, label: &'static str) -> Result<()> {
        let navigable = self.navigable()?;
        if delta == 0 {
            navigable.navigate(navigable.entries.reload(&self.window))
        } else {
            traverse_by(delta, label);
            Ok(())
        }
    }
}

interface!(pub HISTORY: "History", |members| {
    members.getter("length", |this: This<History>| this.navigable().map(|_| session_history::length()));
    members.attribute(
        "scrollRestoration",
        |this: This<History>| Ok(if this.navigable()?.entries.current().restores_scroll { "auto" } else { "manual" }),
        |this: This<History>, mode: String| {
            if matches!(mode.as_str(), "auto" | "manual") {
                this.navigable()?.entries.current().restores_scroll = mode == "auto";
            }
            Ok(())
        },
    );
    members.getter("state", |this: This<History>| this.navigable().map(|navigable| navigable.entries.state()));
    members.method("go", |this: This<History>, Opt(delta)| this.go(delta.unwrap_or(0), "history.go"));
    members.method("back", |this: This<History>| this.go(-1, "history.back"));
    members.method("forward", |this: This<History>| this.go(1, "history.forward"));
    for (name, handling) in [("pushState", Handling::Push), ("replaceState", Handling::Replace)] {
        members.method(name, move |this: This<History>, data: Value, _title: JsString, Opt(url): Opt<Option<String>>| {
            this.set_state(name, handling, &data, url.flatten())
        });
    }
});
