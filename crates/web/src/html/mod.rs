//! <https://html.spec.whatwg.org/>

pub mod custom_elements;
pub mod editing;
pub mod elements;
pub mod focus;
pub mod forms;
mod global_scope;
pub mod interactive;
pub mod loading;
pub mod messaging;
pub mod navigation;
pub mod navigator;
pub mod rendering;
pub mod scripting;
pub mod shown;
mod snapshot;
pub mod storage;
pub mod structured_data;
mod timers;
pub mod visibility;
pub mod window;
pub mod workers;

pub use global_scope::GlobalScope;
pub use loading::target::open_target;
pub use snapshot::take_snapshot;
pub use window::Window;
