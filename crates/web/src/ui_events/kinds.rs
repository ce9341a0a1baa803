//! The event interfaces. <https://w3c.github.io/uievents/#event-types>

use std::f64::consts::FRAC_PI_2;

use engine::{IntoJs, JsString, Members, Obj, Result, This, Value};

use crate::{
    dom::events::{EVENT, Event, EventKind, EventTarget, Field, event_kind},
    html::Window,
};

/// Declares a `double` member whose default is not 0.
macro_rules! double_or {
    ($name:ident = $default:expr) => {
        struct $name;

        impl Field for $name {
            fn convert(value: &Value) -> Result<Value> {
                f64::convert(value)
            }

            fn missing() -> Result<Value> {
                $default.into_js()
            }
        }
    };
}

double_or!(OnePixel = 1.0);
double_or!(Upright = FRAC_PI_2);

/// Each modifier's name for `getModifierState`, and its member of `EventModifierInit`.
pub const MODIFIERS: [(&str, &str); 4] =
    [("Alt", "altKey"), ("Control", "ctrlKey"), ("Meta", "metaKey"), ("Shift", "shiftKey")];

fn define_modifier_state(members: &mut Members, kind: &'static EventKind) {
    members.method("getModifierState", move |this: This<Event>, key: String| {
        kind.check(&this)?;
        let modifier = MODIFIERS.iter().find(|(name, _)| *name == key);
        modifier.map_or(Ok(false.into()), |(_, member)| this.get(member))
    });
}

/// Mouse and keyboard events take `which` from their other members.
fn which(this: This<Event>) -> Result<Value> {
    UI_EVENT.check(&this)?;
    if this.kind.inherits_from(&KEYBOARD_EVENT) {
        this.get("keyCode")
    } else if this.kind.inherits_from(&MOUSE_EVENT) && !this.is_trusted.get() {
        (this.get("button")?.to::<i32>()? + 1).into_js()
    } else {
        this.get("which")
    }
}

event_kind!(pub UI_EVENT: "UIEvent" extends EVENT { detail: i32, view: Option<Obj<Window>>, which: u32 }, |members| {
    members.getter("which", which);
    UI_EVENT.define_legacy_init(members, "initUIEvent", &["view", "detail"]);
});

event_kind!(pub FOCUS_EVENT: "FocusEvent" extends UI_EVENT { relatedTarget: Option<Obj<EventTarget>> });

event_kind!(pub MOUSE_EVENT: "MouseEvent" extends UI_EVENT {
    altKey: bool,
    ctrlKey: bool,
    metaKey: bool,
    shiftKey: bool,
    button: i16,
    buttons: u16,
    clientX: f64,
    clientY: f64,
    movementX: i32,
    movementY: i32,
    relatedTarget: Option<Obj<EventTarget>>,
    screenX: f64,
    screenY: f64,
}, |members| {
    super::coordinates::define(members);
    define_modifier_state(members, &MOUSE_EVENT);
    MOUSE_EVENT.define_legacy_init(members, "initMouseEvent", &[
        "view", "detail", "screenX", "screenY", "clientX", "clientY", "ctrlKey", "altKey", "shiftKey", "metaKey",
        "button", "relatedTarget",
    ]);
});

event_kind!(pub POINTER_EVENT: "PointerEvent" extends MOUSE_EVENT {
    altitudeAngle: Upright,
    azimuthAngle: f64,
    height: OnePixel,
    isPrimary: bool,
    pointerId: i32,
    pointerType: JsString,
    pressure: f64,
    tangentialPressure: f64,
    tiltX: i32,
    tiltY: i32,
    twist: i32,
    width: OnePixel,
});

event_kind!(pub WHEEL_EVENT: "WheelEvent" extends MOUSE_EVENT {
    deltaMode: u32,
    deltaX: f64,
    deltaY: f64,
    deltaZ: f64,
}, |members| {
    for (value, name) in (0..).zip(["DOM_DELTA_PIXEL", "DOM_DELTA_LINE", "DOM_DELTA_PAGE"]) {
        members.constant(name, value);
    }
});

event_kind!(pub KEYBOARD_EVENT: "KeyboardEvent" extends UI_EVENT {
    altKey: bool,
    ctrlKey: bool,
    metaKey: bool,
    shiftKey: bool,
    charCode: u32,
    code: JsString,
    isComposing: bool,
    key: JsString,
    keyCode: u32,
    location: u32,
    repeat: bool,
}, |members| {
    let locations = ["DOM_KEY_LOCATION_STANDARD", "DOM_KEY_LOCATION_LEFT", "DOM_KEY_LOCATION_RIGHT", "DOM_KEY_LOCATION_NUMPAD"];
    for (value, name) in (0..).zip(locations) {
        members.constant(name, value);
    }
    define_modifier_state(members, &KEYBOARD_EVENT);
    let parameters = &["view", "key", "location", "ctrlKey", "altKey", "shiftKey", "metaKey"];
    KEYBOARD_EVENT.define_legacy_init(members, "initKeyboardEvent", parameters);
});

event_kind!(pub INPUT_EVENT: "InputEvent" extends UI_EVENT {
    data: Option<JsString>,
    inputType: JsString,
    isComposing: bool,
});

event_kind!(pub COMPOSITION_EVENT: "CompositionEvent" extends UI_EVENT { data: JsString }, |members| {
    COMPOSITION_EVENT.define_legacy_init(members, "initCompositionEvent", &["view", "data"]);
});

// React takes `onBeforeInput` from this one.
event_kind!(pub TEXT_EVENT: "TextEvent" extends UI_EVENT { data: JsString }, |members| {
    members.constructor(|| Err::<(), _>(engine::Thrown::type_error("Illegal constructor")));
    TEXT_EVENT.define_legacy_init(members, "initTextEvent", &["view", "data"]);
});
