//! <https://html.spec.whatwg.org/#comms>

mod broadcast_channel;
mod message_event;
pub mod message_port;
mod pipe;
mod window_message;

pub use broadcast_channel::Broadcast;
use engine::Interface;
pub use message_event::{MESSAGE_EVENT, deliver};
pub use message_port::MessagePort;
pub use pipe::PipeEnd;
pub use window_message::define_window_post_message;

pub const EXPOSED: &[&Interface] = &[
    &broadcast_channel::BROADCAST_CHANNEL,
    &message_port::MESSAGE_CHANNEL,
    &MESSAGE_EVENT.interface,
    &message_port::MESSAGE_PORT,
];
