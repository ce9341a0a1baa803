//! The size of the tab.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// In CSS pixels, each of which is one pixel of the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Viewport {
    pub width: u32,
    pub height: u32,
}

impl Viewport {
    pub const LONGEST_SIDE: u32 = 8192;

    pub fn is_default(&self) -> bool {
        *self == Self::default()
    }
}

impl Default for Viewport {
    fn default() -> Self {
        Self { width: 800, height: 600 }
    }
}

impl FromStr for Viewport {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let malformed = || format!("`{text}` is not a size in pixels such as 1280x720");
        let side = |digits: &str| {
            if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
                return Err(malformed());
            }
            let side = digits.parse().ok().filter(|side| (1..=Self::LONGEST_SIDE).contains(side));
            side.ok_or_else(|| {
                format!("each side of the viewport must be from 1 to {} pixels", Self::LONGEST_SIDE)
            })
        };
        let (width, height) = text.split_once(['x', 'X', '×', ',']).ok_or_else(malformed)?;
        Ok(Self { width: side(width.trim())?, height: side(height.trim())? })
    }
}

impl fmt::Display for Viewport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}x{}", self.width, self.height)
    }
}

impl TryFrom<String> for Viewport {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Viewport> for String {
    fn from(viewport: Viewport) -> Self {
        viewport.to_string()
    }
}
