//! Numbers in attributes. <https://html.spec.whatwg.org/#numbers>

/// It saturates. <https://html.spec.whatwg.org/#rules-for-parsing-integers>
pub fn parse_integer(text: &str) -> Option<i64> {
    let text = text.trim_ascii_start();
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text).bytes().take_while(u8::is_ascii_digit);
    let size = digits
        .map(|digit| i64::from(digit - b'0'))
        .reduce(|total, digit| total.saturating_mul(10).saturating_add(digit))?;
    Some(if text.starts_with('-') { -size } else { size })
}
