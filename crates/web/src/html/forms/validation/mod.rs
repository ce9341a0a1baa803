//! Whether a control is valid, and how the page learns of it. <https://html.spec.whatwg.org/#constraints>

pub mod constraints;
pub mod messages;
pub mod pseudo_classes;
pub mod validity;
