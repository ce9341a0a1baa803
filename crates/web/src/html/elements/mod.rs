//! <https://html.spec.whatwg.org/#elements>

pub mod interfaces;
pub mod reactions;
pub mod steps;
