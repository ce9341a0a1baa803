//! Durations as users type them.

use std::time::Duration;

/// Page time is counted in nanoseconds, and must not run out.
pub(crate) const LONGEST: Duration = Duration::from_secs(100 * 365 * 24 * 3600);

/// Reads `1.5s`, `2h 30m` and the like. A bare number is milliseconds, as in `setTimeout`.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    let unit = if text.parse::<f64>().is_ok() { "ms" } else { "" };
    let duration = humantime::parse_duration(&(text.to_ascii_lowercase() + unit))
        .ok()
        .filter(|duration| *duration <= LONGEST);
    duration.ok_or_else(|| format!("`{text}` is not a duration such as 250, 250ms, 1.5s or 2h"))
}
