//! What stands in for `sandbox.rs` where there is no Linux kernel.

pub fn enter() -> Vec<&'static str> {
    Vec::new()
}

pub fn resident_bytes() -> Option<usize> {
    memory_stats::memory_stats().map(|stats| stats.physical_mem)
}

pub fn limit_data(_: usize) {}

pub fn data_bytes() -> Option<usize> {
    None
}
