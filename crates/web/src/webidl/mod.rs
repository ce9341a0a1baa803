//! The parts of WebIDL that several standards use and the engine does not provide. <https://webidl.spec.whatwg.org/>

mod iterable;
mod promises;
mod types;

pub use iterable::{PairIterable, define_pair_iterable, iterator_result};
pub use promises::{Promised, Rejecting, next_tick, rejected, resolved};
pub use types::{BufferSource, ByteString, Clamped, pairs_from};
