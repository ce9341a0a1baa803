//! <https://w3c.github.io/uievents/> and <https://w3c.github.io/pointerevents/>

mod kinds;

use engine::Interface;
pub use kinds::*;

pub const EXPOSED: &[&Interface] = &[
    &COMPOSITION_EVENT.interface,
    &FOCUS_EVENT.interface,
    &INPUT_EVENT.interface,
    &KEYBOARD_EVENT.interface,
    &MOUSE_EVENT.interface,
    &POINTER_EVENT.interface,
    &TEXT_EVENT.interface,
    &UI_EVENT.interface,
    &WHEEL_EVENT.interface,
];
