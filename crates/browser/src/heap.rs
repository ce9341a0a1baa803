//! Where the process gets its memory.

use std::alloc::{GlobalAlloc, Layout, System};

/// Has all threads allocate from one stretch of `bytes`, which is kept when freed. Otherwise glibc grows a thread's heap by
/// a page at a time, with a system call for each. Only for a process that has no other thread.
///
/// Huge pages would save faults, but cost twice as much in a virtual machine that gives idle memory back to its host.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn reserve(bytes: usize) {
    const USUAL_PAD: usize = 1 << 20;
    // SAFETY: these calls tune the allocator, and free only the block that they allocate.
    unsafe {
        let tune = |option, value: usize| libc::mallopt(option, value as i32);
        tune(libc::M_ARENA_MAX, 1);
        tune(libc::M_TRIM_THRESHOLD, 2 * bytes);
        tune(libc::M_MMAP_THRESHOLD, 32 << 20);
        // The heap has no room for this block, so it grows, by the pad too. If that is refused, it stays as it is.
        tune(libc::M_TOP_PAD, bytes);
        libc::free(std::hint::black_box(libc::malloc(4 * USUAL_PAD)));
        tune(libc::M_TOP_PAD, USUAL_PAD);
    }
}

/// Whether the system refuses that much memory at once. None of it is touched.
pub fn is_refused(bytes: usize) -> bool {
    // Without a reservation, only the process's own limit can refuse it.
    let flags = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_NORESERVE;
    // SAFETY: the mapping is new, and is given back unused.
    unsafe {
        let start = libc::mmap(std::ptr::null_mut(), bytes, libc::PROT_READ | libc::PROT_WRITE, flags, -1, 0);
        start == libc::MAP_FAILED || libc::munmap(start, bytes) != 0
    }
}

/// The system's allocator, but a renderer that is refused memory ends in good order.
struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

#[inline]
fn granted(memory: *mut u8) -> *mut u8 {
    if memory.is_null() {
        crate::renderer::memory::ran_out();
    }
    memory
}

// SAFETY: each call is passed on as it is, with the caller's promises, and `ran_out` does not unwind.
#[allow(unsafe_op_in_unsafe_fn)]
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        granted(System.alloc(layout))
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        granted(System.alloc_zeroed(layout))
    }

    unsafe fn realloc(&self, memory: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        granted(System.realloc(memory, layout, size))
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        System.dealloc(memory, layout)
    }
}
