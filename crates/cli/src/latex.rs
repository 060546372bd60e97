//! Rows of results as a LaTeX table, which needs no package.

use knights_board::Board;
use serde_json::Value;

use crate::listing::{Record, cell, cells, heading};

/// A `tabular` with `columns` of each record.
pub fn tabular(columns: &[&str], records: &[Record]) -> String {
    let is_numeric = |column: &str| {
        records
            .iter()
            .any(|record| record.get(column).is_some_and(is_figure))
    };
    let sides: String = columns
        .iter()
        .map(|it| if is_numeric(it) { 'r' } else { 'l' })
        .collect();
    let row = |cells: Vec<String>| format!("{} \\\\\n", cells.join(" & "));
    let head = row(columns.iter().map(|it| escaped(&heading(it))).collect());
    let entries = |record| {
        row(columns
            .iter()
            .zip(cells(columns, record))
            .map(entry)
            .collect())
    };
    let body: String = records.iter().map(entries).collect();
    format!(
        "\\begin{{tabular}}{{{sides}}}\n\\hline\n{head}\\hline\n{body}\\hline\n\\end{{tabular}}"
    )
}

/// Counts that can pass 2^53 are decimal strings.
fn is_figure(value: &Value) -> bool {
    let is_decimal = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    value.is_number() || value.as_str().is_some_and(is_decimal)
}

fn entry((&column, value): (&&str, &Value)) -> String {
    let text = cell(value);
    match text.parse::<Board>() {
        Ok(board) if column == "board" => format!("${}\\times{}$", board.rows(), board.cols()),
        _ if value.is_number() && text.starts_with('-') => format!("${text}$"),
        _ => escaped(&text),
    }
}

/// Text that LaTeX prints as it stands.
fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        // The default text font has no straight quote.
        '"' => "\\texttt{\\char34}".into(),
        // These would join a neighbour in a ligature, or be an argument of the row's end.
        '-' | '`' | '\'' | '[' | '*' => format!("{{{c}}}"),
        _ => c.into(),
    };
    text.chars().map(escape).collect()
}
