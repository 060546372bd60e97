//! Numbers and times, to the precision that people care for. `--json` has them in full.

use std::{fmt::Display, time::Duration};

use knights_board::{Board, CoverProblem, plural};
use knights_catalogue::{cell, plain, timestamp};
use serde_json::Value;

/// A longer number is shown by its first digits and its length.
const MOST_DIGITS: usize = 30;

pub fn board_name(board: Board) -> String {
    format!("{}×{}", board.rows(), board.cols())
}

pub fn problem_name(problem: CoverProblem) -> String {
    problem.to_string().replacen('x', "×", 1)
}

/// A whole number, with commas between its thousands.
pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    if digits.len() > MOST_DIGITS {
        return format!("{}… ({} digits)", &digits[..12], grouped(digits.len()));
    }
    let groups = digits.as_bytes().rchunks(3).rev();
    groups
        .map(String::from_utf8_lossy)
        .collect::<Vec<_>>()
        .join(",")
}

/// A count and its noun, as in "1 knight" and "1,200 knights".
pub fn counted(count: impl Display, noun: &str) -> String {
    plural(grouped(count), noun)
}

/// A real number, to four significant digits.
pub fn rounded(number: f64) -> String {
    match number.abs() {
        0.0 => "0".into(),
        1e3..1e15 => format!(
            "{}{}",
            if number < 0.0 { "−" } else { "" },
            grouped(number.abs().round())
        ),
        size @ 1e-4..1e3 => {
            let text = format!("{number:.*}", (3.0 - size.log10().floor()) as usize);
            text.trim_end_matches('0').trim_end_matches('.').into()
        }
        _ => format!("{number:.3e}"),
    }
}

/// A sentence with its whole numbers grouped.
pub fn sentence(text: &str) -> String {
    let word = |word: &str| {
        let start = word.len() - word.trim_start_matches('(').len();
        let end = word.trim_end_matches([',', ';', ':', ')']).len().max(start);
        let digits = &word[start..end];
        match digits.bytes().all(|byte| byte.is_ascii_digit()) {
            true => format!("{}{}{}", &word[..start], grouped(digits), &word[end..]),
            false => word.into(),
        }
    };
    plain(text)
        .split(' ')
        .map(word)
        .collect::<Vec<_>>()
        .join(" ")
}

/// A value from a search's summary.
pub fn figure(value: &Value) -> String {
    match value {
        Value::Object(parts) => {
            let part = |(name, part): (&String, _)| format!("{} {}", plain(name), figure(part));
            parts.iter().map(part).collect::<Vec<_>>().join("; ")
        }
        Value::Array(items) => items.iter().map(figure).collect::<Vec<_>>().join("; "),
        Value::Number(real) if real.is_f64() => real.as_f64().map(rounded).unwrap_or_default(),
        _ => sentence(&cell(value)),
    }
}

/// A length of time. Under an hour it shows the seconds, so that a countdown moves.
pub fn span(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    match Duration::try_from_secs_f64(seconds) {
        _ if seconds < 0.9995 => format!("{:.0} ms", 1e3 * seconds),
        _ if seconds < 59.95 => format!("{seconds:.1} s"),
        _ if whole < 3600 => format!("{} min {} s", whole / 60, whole % 60),
        _ if whole < 48 * 3600 => format!("{} h {} min", whole / 3600, whole / 60 % 60),
        Ok(span) => sentence(&indicatif::HumanDuration(span).to_string()),
        Err(_) => "ages".into(),
    }
}

pub fn moment(millis: i64) -> String {
    timestamp(millis).replace('T', " ").replace('Z', " UTC")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn figures_are_rounded_and_grouped() {
        for (value, shown) in [
            (json!(0.013848505475376652), "0.01385"),
            (json!(100.0), "100"),
            (json!(1234567.8), "1,234,568"),
            (json!(2.5e-9), "2.500e-9"),
            (json!("13267364410532"), "13,267,364,410,532"),
            (json!("7".repeat(1200)), "777777777777… (1,200 digits)"),
            (
                json!([{ "runs": 1000 }, "1.327e13"]),
                "runs 1,000; 1.327e13",
            ),
            (
                json!("1000x1000: 9862 tours (19724), 0.12345"),
                "1000x1000: 9,862 tours (19,724), 0.12345",
            ),
        ] {
            assert_eq!(figure(&value), shown);
        }
        assert_eq!(
            [span(161.0), span(59.97), span(7300.0)],
            ["2 min 41 s", "1 min 0 s", "2 h 1 min"]
        );
    }
}
