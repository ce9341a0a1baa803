//! <https://html.spec.whatwg.org/>

pub mod custom_elements;
pub mod elements;
mod global_scope;
pub mod interactive;
mod location;
pub mod messaging;
pub mod rendering;
pub mod scripting;
pub mod structured_data;
mod target;
mod timers;
mod window;
pub mod workers;

pub use global_scope::GlobalScope;
pub use target::open_target;
pub use window::Window;
