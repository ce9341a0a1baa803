//! What opens and closes: `details`, `dialog` and popovers. <https://html.spec.whatwg.org/#interactive-elements>

pub mod close_requests;
pub mod details;
pub mod dialog;
mod focusing;
pub mod invokers;
pub mod popover;
mod toggle;

pub use details::is_summary_for_its_details;
use engine::Interface;

use super::elements::interfaces::ElementTable;

pub const ELEMENTS: ElementTable =
    &[(&details::HTML_DETAILS_ELEMENT, "details"), (&dialog::HTML_DIALOG_ELEMENT, "dialog")];

pub const EXPOSED: &[&Interface] = &[&invokers::COMMAND_EVENT.interface, &toggle::TOGGLE_EVENT.interface];
