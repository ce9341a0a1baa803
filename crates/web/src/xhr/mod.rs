//! <https://xhr.spec.whatwg.org/>

mod form_data;
mod interface;
mod multipart;
mod progress;
mod received;
mod request;

use engine::Interface;
pub use form_data::{EntryList, EntryValue, FormData};
pub use progress::{PROGRESS_HANDLERS, fire_progress};

pub const EXPOSED: &[&Interface] = &[
    &form_data::FORM_DATA,
    &interface::XML_HTTP_REQUEST,
    &progress::PROGRESS_EVENT.interface,
    &progress::XHR_EVENT_TARGET,
    &progress::XHR_UPLOAD,
];
