//! `navigator.locks`. <https://w3c.github.io/web-locks/>

mod lock_manager;
mod queues;

use engine::Interface;
pub use lock_manager::define;
pub use queues::{Message, hear_of_end};

pub const EXPOSED: &[&Interface] = &[&lock_manager::LOCK_MANAGER, &lock_manager::LOCK];
