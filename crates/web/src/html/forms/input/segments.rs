//! Typing into a date or a time, which an American Chromium shows as `mm/dd/yyyy` and `hh:mm AM`.

use std::cell::{Cell, RefCell};

use super::{InputType, type_of};
use crate::{dom::nodes::Node, html::forms::value_of};

/// The largest value of each segment. The last of a time is 1 for AM and 2 for PM.
const DATE: [u32; 3] = [12, 31, 9999];
const TIME: [u32; 3] = [12, 59, 2];

#[derive(Default)]
struct Segments {
    numbers: Cell<[Option<u32>; 3]>,
    current: Cell<usize>,
    /// The digits typed into the current segment.
    digits: RefCell<String>,
    /// The value that the numbers stand for. Script may have set another since.
    value: RefCell<String>,
}

engine::trace!(Segments {});

impl InputType {
    pub fn has_segments(self) -> bool {
        matches!(self, Self::Date | Self::Time)
    }
}

fn split(kind: InputType, value: &str) -> [Option<u32>; 3] {
    let part = |index| value.split(['-', ':']).nth(index)?.parse::<u32>().ok();
    match kind {
        InputType::Date => [part(1), part(2), part(0)],
        _ => [part(0).map(|hour| (hour + 11) % 12 + 1), part(1), part(0).map(|hour| hour / 12 + 1)],
    }
}

fn join(kind: InputType, numbers: [Option<u32>; 3]) -> String {
    let text = match (kind, numbers) {
        (InputType::Date, [Some(month), Some(day), Some(year)]) => format!("{year:04}-{month:02}-{day:02}"),
        (_, [Some(hour @ 1..), Some(minute), Some(half)]) => {
            format!("{:02}:{minute:02}", hour % 12 + (half - 1) * 12)
        }
        _ => String::new(),
    };
    kind.to_number(&text).map(|_| text).unwrap_or_default()
}

/// Typing starts in the first segment.
pub fn rewind_segments(input: &Node) {
    if let Some(segments) = input.existing_state::<Segments>() {
        segments.current.set(0);
        segments.digits.take();
    }
}

/// The value that the character makes.
pub fn type_into_segment(input: &Node, character: char) -> String {
    let (kind, segments, value) = (type_of(input), input.state::<Segments>(), value_of(input));
    let mut numbers =
        if *segments.value.borrow() == value { segments.numbers.get() } else { split(kind, &value) };
    let (current, mut digits) = (segments.current.get(), segments.digits.borrow_mut());
    let largest = if kind == InputType::Date { DATE } else { TIME }[current];
    if kind == InputType::Time && current == 2 {
        numbers[2] = "ap".find(character.to_ascii_lowercase()).map(|half| half as u32 + 1).or(numbers[2]);
    } else if character.is_ascii_digit() {
        digits.push(character);
        let number: u32 = digits.parse().unwrap_or_default();
        numbers[current] = Some(number.min(largest));
        if number * 10 > largest || digits.len() > largest.ilog10() as usize {
            digits.clear();
            segments.current.set((current + 1).min(2));
        }
    }
    segments.numbers.set(numbers);
    segments.value.replace(join(kind, numbers));
    join(kind, numbers)
}
