//! What stands in for `sandbox.rs` where there is no Linux kernel.

pub fn enter() -> Vec<&'static str> {
    Vec::new()
}

pub fn resident_bytes() -> Option<usize> {
    memory_stats::memory_stats().map(|stats| stats.physical_mem)
}
