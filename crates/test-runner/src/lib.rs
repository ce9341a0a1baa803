//! Finds and runs Vitest-style tests, and gathers their results.
