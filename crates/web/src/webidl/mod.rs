//! The parts of WebIDL that several standards use and the engine does not provide. <https://webidl.spec.whatwg.org/>

mod iterable;
mod types;

pub use iterable::{PairIterable, define_pair_iterable, iterator_result};
pub use types::{BufferSource, Clamped, pairs_from};
