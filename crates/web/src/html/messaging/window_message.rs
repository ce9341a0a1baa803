//! <https://html.spec.whatwg.org/#window-post-message-steps>

use engine::{Dictionary, JsString, Members, Obj, Object, Realm, Rest, Result, This, Thrown, Value};
use event_loop::TaskSource;
use url::Url;

use super::deliver;
use crate::{
    agent::Task,
    html::{GlobalScope, navigation::Navigable, structured_data::Serialized},
};

/// The target origin and the transfer list, from either form of the call.
fn read_options(arguments: &[Value]) -> Result<(String, Vec<Object>)> {
    match arguments {
        [origin, transfer, ..] if !transfer.is_undefined() => Ok((origin.to()?, transfer.to()?)),
        [origin, ..] if !origin.is_object() && !origin.is_nullish() => Ok((origin.to()?, Vec::new())),
        _ => {
            let options = arguments.first().map_or(Ok(Dictionary::default()), Dictionary::new)?;
            let transfer = options.get_or_default("transfer")?;
            Ok((options.get("targetOrigin")?.unwrap_or_else(|| "/".into()), transfer))
        }
    }
}

fn post_message(this: This<GlobalScope>, value: Value, Rest(arguments): Rest<Value>) -> Result<()> {
    let (target_origin, transfer) = read_options(&arguments)?;
    let this = Navigable::successor_of(&this);
    let source: Obj<GlobalScope> =
        Realm::incumbent().global().downcast().unwrap_or_else(GlobalScope::current);
    let is_for_target = match target_origin.as_str() {
        "*" => true,
        "/" => source.origin == this.origin,
        other => {
            let invalid = |_| {
                Thrown::dom(
                    "SyntaxError",
                    format!("Invalid target origin '{other}' in a call to 'postMessage'."),
                )
            };
            Url::parse(other).map_err(invalid)?.origin() == this.origin
        }
    };
    let message = Serialized::<JsString>::message(&value, &transfer)?;
    let target = this.upcast();
    let receive = move || {
        deliver(&message, &target, |event| {
            event.with("origin", source.origin.ascii_serialization())?.with("source", source)
        })
    };
    if is_for_target {
        Task::new(&this, "postMessage", receive).queue(TaskSource::PostedMessage);
    }
    Ok(())
}

pub fn define_window_post_message(members: &mut Members) {
    members.method("postMessage", post_message);
}
