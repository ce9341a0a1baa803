//! Format specifiers such as `%s`. <https://console.spec.whatwg.org/#formatter>

use engine::{Realm, Result, Value};

use super::inspect::{argument, to_display_string};

pub(super) fn format(data: &[Value]) -> Result<String> {
    let Some((first, mut rest)) = data.split_first() else { return Ok(String::new()) };
    let mut text = argument(first);
    if first.is_string() && !rest.is_empty() && text.contains('%') {
        text = substitute(&text, &mut rest)?;
    }
    Ok(rest.iter().fold(text, |text, item| text + " " + &argument(item)))
}

fn substitute(template: &str, rest: &mut &[Value]) -> Result<String> {
    let (mut text, mut characters) = (String::new(), template.chars().peekable());
    while let Some(character) = characters.next() {
        let takes = |next: &char| {
            character == '%' && (*next == '%' || ("sdifoOc".contains(*next) && !rest.is_empty()))
        };
        match characters.next_if(takes) {
            None => text.push(character),
            Some('%') => text.push('%'),
            Some(specifier) => {
                text += &rest.split_off_first().map_or(Ok(String::new()), |item| convert(specifier, item))?
            }
        }
    }
    Ok(text)
}

fn convert(specifier: char, item: &Value) -> Result<String> {
    let parse = |function| Realm::current_global().invoke(function, std::slice::from_ref(item))?.to_text();
    match specifier {
        's' => Ok(to_display_string(item)),
        'd' | 'i' | 'f' if item.is_symbol() => Ok("NaN".into()),
        'd' | 'i' => parse("parseInt"),
        'f' => parse("parseFloat"),
        // A terminal has no use for CSS.
        'c' => Ok(String::new()),
        _ => Ok(argument(item)),
    }
}
