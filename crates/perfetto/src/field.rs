//! Field numbers, from <https://perfetto.dev/docs/reference/trace-packet-proto>.

pub const PACKET: u64 = 1;

// TracePacket
pub const TIMESTAMP: u64 = 8;
pub const SEQUENCE: u64 = 10;
pub const TRACK_EVENT: u64 = 11;
pub const INTERNED_DATA: u64 = 12;
pub const SEQUENCE_FLAGS: u64 = 13;
pub const DEFAULTS: u64 = 59;
pub const TRACK_DESCRIPTOR: u64 = 60;

// TrackDescriptor, and the descriptors inside it
pub const UUID: u64 = 1;
pub const TRACK_NAME: u64 = 2;
pub const PROCESS: u64 = 3;
pub const THREAD: u64 = 4;
pub const PARENT: u64 = 5;
pub const PID: u64 = 1;
pub const TID: u64 = 2;
pub const THREAD_NAME: u64 = 5;
pub const PROCESS_NAME: u64 = 6;

// InternedData, and each of its entries
pub const EVENT_NAMES: u64 = 2;
pub const ARGUMENT_NAMES: u64 = 3;
pub const ARGUMENT_VALUES: u64 = 29;
pub const IID: u64 = 1;
pub const TEXT: u64 = 2;

// TrackEvent
pub const ARGUMENT: u64 = 4;
pub const TYPE: u64 = 9;
pub const NAME_IID: u64 = 10;
pub const TRACK: u64 = 11;
pub const NAME: u64 = 23;
pub const FLOW: u64 = 47;
pub const TERMINATING_FLOW: u64 = 48;

// DebugAnnotation
pub const UNSIGNED: u64 = 3;
pub const DOUBLE: u64 = 5;
pub const STRING: u64 = 6;
pub const STRING_IID: u64 = 17;
