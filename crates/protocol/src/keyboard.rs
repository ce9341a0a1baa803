//! The user's keyboard: a US layout. <https://w3c.github.io/uievents-code/#key-alphanumeric-section>

use serde::{Deserialize, Serialize};

/// A key, as `KeyboardEvent` describes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Key {
    pub key: String,
    pub code: String,
    pub key_code: u32,
}

/// The code, the key code and the characters, without and with Shift.
const PUNCTUATION: &[(&str, u32, &str)] = &[
    ("Space", 32, " "),
    ("Semicolon", 186, ";:"),
    ("Equal", 187, "=+"),
    ("Comma", 188, ",<"),
    ("Minus", 189, "-_"),
    ("Period", 190, ".>"),
    ("Slash", 191, "/?"),
    ("Backquote", 192, "`~"),
    ("BracketLeft", 219, "[{"),
    ("Backslash", 220, "\\|"),
    ("BracketRight", 221, "]}"),
    ("Quote", 222, "'\""),
];
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";

/// Keys whose code is their name, with the key code and other names that users know them by.
const NAMED: &[(&str, u32, &[&str])] = &[
    ("Backspace", 8, &[]),
    ("Tab", 9, &[]),
    ("Enter", 13, &["Return"]),
    ("Shift", 16, &[]),
    ("Control", 17, &["Ctrl", "ControlOrMeta"]),
    ("Alt", 18, &["Option"]),
    ("Pause", 19, &[]),
    ("CapsLock", 20, &[]),
    ("Escape", 27, &["Esc"]),
    ("PageUp", 33, &[]),
    ("PageDown", 34, &[]),
    ("End", 35, &[]),
    ("Home", 36, &[]),
    ("ArrowLeft", 37, &["Left"]),
    ("ArrowUp", 38, &["Up"]),
    ("ArrowRight", 39, &["Right"]),
    ("ArrowDown", 40, &["Down"]),
    ("Insert", 45, &[]),
    ("Delete", 46, &["Del"]),
    ("Meta", 91, &["Cmd"]),
    ("ContextMenu", 93, &[]),
];

impl Key {
    fn new(key: impl Into<String>, code: impl Into<String>, key_code: u32) -> Self {
        Self { key: key.into(), code: code.into(), key_code }
    }

    /// The key that types a character, if the layout has one.
    pub fn typing(character: char) -> Option<Self> {
        let upper = character.to_ascii_uppercase();
        let digit = character.to_digit(10).or_else(|| Some(SHIFTED_DIGITS.find(character)? as u32));
        match digit {
            Some(digit) => Some(Self::new(character, format!("Digit{digit}"), u32::from(b'0') + digit)),
            None if upper.is_ascii_uppercase() => {
                Some(Self::new(character, format!("Key{upper}"), upper.into()))
            }
            None => {
                let (code, key_code, _) = PUNCTUATION.iter().find(|row| row.2.contains(character))?;
                Some(Self::new(character, *code, *key_code))
            }
        }
    }

    /// Takes one character, or a key's name or code in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        if let Ok(character) = name.parse::<char>() {
            // A key of another layout: its place on the keyboard is not known.
            return Self::typing(character).or_else(|| Some(Self::new(character, "", 0)));
        }
        let named = NAMED.iter().map(|&(key, key_code, aliases)| {
            let mut key = Self::new(key, key, key_code);
            if key.is_modifier() {
                key.code += "Left";
            }
            (key, aliases)
        });
        let functions = (1..=12).map(|n| Self::new(format!("F{n}"), format!("F{n}"), 111 + n));
        let unshifted =
            ('a'..='z').chain('0'..='9').chain(PUNCTUATION.iter().flat_map(|row| row.2.chars().next()));
        let others = functions.chain(unshifted.filter_map(Self::typing)).map(|key| (key, &[][..]));
        let is_it = |(key, aliases): &(Self, &[&str])| {
            [&*key.key, &key.code].iter().chain(*aliases).any(|known| known.eq_ignore_ascii_case(name))
        };
        named.chain(others).find(is_it).map(|(key, _)| key)
    }

    pub fn is_modifier(&self) -> bool {
        matches!(&*self.key, "Shift" | "Control" | "Alt" | "Meta")
    }

    /// What its `keypress` event carries.
    pub fn character(&self) -> Option<char> {
        if self.key == "Enter" { Some('\r') } else { self.key.parse().ok() }
    }
}
