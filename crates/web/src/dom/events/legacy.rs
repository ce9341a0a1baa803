//! <https://dom.spec.whatwg.org/#dom-document-createevent>

use engine::{Key, Obj, Result, Thrown};

use super::{CUSTOM_EVENT, EVENT, Event, EventKind};
use crate::{
    html::{messaging::MESSAGE_EVENT, navigation, storage},
    ui_events,
};

static CREATABLE: &[(&[&str], &EventKind)] = &[
    (&["beforeunloadevent"], &navigation::BEFORE_UNLOAD_EVENT),
    (&["compositionevent"], &ui_events::COMPOSITION_EVENT),
    (&["customevent"], &CUSTOM_EVENT),
    (&["event", "events", "htmlevents", "svgevents"], &EVENT),
    (&["focusevent"], &ui_events::FOCUS_EVENT),
    (&["hashchangeevent"], &navigation::HASH_CHANGE_EVENT),
    (&["keyboardevent"], &ui_events::KEYBOARD_EVENT),
    (&["messageevent"], &MESSAGE_EVENT),
    (&["mouseevent", "mouseevents"], &ui_events::MOUSE_EVENT),
    (&["storageevent"], &storage::STORAGE_EVENT),
    (&["textevent"], &ui_events::TEXT_EVENT),
    (&["uievent", "uievents"], &ui_events::UI_EVENT),
];

pub fn create_event(name: &str) -> Result<Obj<Event>> {
    let lowercase = name.to_ascii_lowercase();
    let Some((_, kind)) = CREATABLE.iter().find(|(names, _)| names.contains(&lowercase.as_str())) else {
        let message = format!(
            "Failed to execute 'createEvent' on 'Document': The provided event type ('{name}') is invalid."
        );
        return Err(Thrown::dom("NotSupportedError", message));
    };
    let event = Event::new(kind, Key::literal(""));
    event.is_initialized.set(false);
    event.into_object()
}
