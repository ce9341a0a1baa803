//! <https://console.spec.whatwg.org/#table>

use engine::{Class, Key, Result, Value};
use unicode_width::UnicodeWidthStr;

use super::inspect::{argument, nested};

/// As in DevTools.
const MOST_ROWS: usize = 1000;
const MOST_COLUMNS: usize = 20;

fn has_cells(value: &Value) -> bool {
    matches!(value.class(), Class::Ordinary | Class::Array)
}

pub(super) fn tabulate(data: &Value, wanted: Option<Vec<Key>>) -> Result<String> {
    if !has_cells(data) {
        return Ok(argument(data));
    }
    let row = |key: Key| Ok((key.to_text().unwrap_or_default(), data.peek(&key)?.unwrap_or_default()));
    let rows = data.keys()?.into_iter().take(MOST_ROWS).map(row).collect::<Result<Vec<_>>>()?;
    let mut columns = wanted.clone().unwrap_or_default();
    for (_, row) in rows.iter().filter(|(_, row)| wanted.is_none() && has_cells(row)) {
        for key in row.keys()? {
            if columns.len() < MOST_COLUMNS && !columns.contains(&key) {
                columns.push(key);
            }
        }
    }
    let has_values = rows.iter().any(|(_, row)| !has_cells(row));
    let names = columns.iter().map(|key| key.to_text().unwrap_or_default());
    let mut lines = vec![Vec::from_iter(
        ["(index)".into()].into_iter().chain(names).chain(has_values.then(|| "Value".into())),
    )];
    for (index, row) in rows {
        let cell = |key| {
            has_cells(&row).then(|| row.peek(key).ok()?).flatten().as_ref().map(nested).unwrap_or_default()
        };
        let value = (!has_cells(&row)).then(|| nested(&row));
        lines.push([index].into_iter().chain(columns.iter().map(cell)).chain(value).collect());
    }
    Ok(align(&lines))
}

fn align(lines: &[Vec<String>]) -> String {
    let width = |column: usize| {
        lines.iter().filter_map(|line| line.get(column)).map(|cell| cell.width()).max().unwrap_or(0)
    };
    let widths: Vec<_> = (0..lines[0].len()).map(width).collect();
    let pad = |(cell, width): (&String, &usize)| cell.clone() + &" ".repeat(width - cell.width() + 2);
    let line =
        |line: &Vec<String>| line.iter().zip(&widths).map(pad).collect::<String>().trim_end().to_owned();
    lines.iter().map(line).collect::<Vec<_>>().join("\n")
}
