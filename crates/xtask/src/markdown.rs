//! Results are printed as Markdown, to be pasted into the manual.

/// Each row is a name, under `heading`, and a figure for each column.
pub fn table<'a>(
    heading: &str,
    columns: &[&str],
    rows: impl IntoIterator<Item = (&'a str, Vec<String>)>,
) -> String {
    let mut table =
        format!("| {heading} | {} |\n| --- |{}", columns.join(" | "), " ---: |".repeat(columns.len()));
    table.extend(rows.into_iter().map(|(name, cells)| format!("\n| {name} | {} |", cells.join(" | "))));
    table
}
