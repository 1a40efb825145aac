//! Names and numbers as text, for messages, tables and files.

use std::path::Path;

/// The user's text for a message: in backticks, short, and safe for a terminal.
pub fn quoted(text: impl AsRef<[u8]>) -> String {
    const LONGEST: usize = 80;
    let text = String::from_utf8_lossy(text.as_ref());
    let shown: String = printable(&text.chars().take(LONGEST).collect::<String>());
    let more = if text.chars().nth(LONGEST).is_some() {
        "…"
    } else {
        ""
    };
    format!("`{shown}{more}`")
}

/// Whether a character could move a terminal's cursor or reverse its text, or is forbidden in XML.
pub fn is_unprintable(character: char) -> bool {
    let sets_direction = matches!(
        character,
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
    );
    character.is_control()
        || sets_direction
        || matches!(character, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}')
}

/// The text with a space in place of each unprintable character.
pub fn printable(text: &str) -> String {
    text.replace(is_unprintable, " ")
}

/// As `printable`, for a message whose lines must stay apart.
pub fn printable_lines(message: &str) -> String {
    message
        .split('\n')
        .map(printable)
        .collect::<Vec<_>>()
        .join("\n")
}

/// The first few of many names, for a message.
pub fn first_few(names: impl IntoIterator<Item = String>, total: usize) -> String {
    const SHOWN: usize = 5;
    let shown = names.into_iter().take(SHOWN).collect::<Vec<_>>().join(", ");
    if total > SHOWN {
        format!("{shown} and {} more", total - SHOWN)
    } else {
        shown
    }
}

/// `count` and `noun`, with an s where it needs one.
pub fn counted(count: impl TryInto<u64>, noun: &str) -> String {
    let count = count.try_into().unwrap_or(u64::MAX);
    format!(
        "{} {noun}{}",
        with_commas(count),
        if count == 1 { "" } else { "s" }
    )
}

/// The shortest text that reads back as the same number.
pub fn shortest(number: f64) -> String {
    let is_plain = number == 0.0 || (1e-7..1e16).contains(&number.abs());
    if is_plain {
        number.to_string()
    } else {
        format!("{number:e}")
    }
}

pub fn with_commas(count: u64) -> String {
    match count {
        ..1000 => count.to_string(),
        _ => format!("{},{:03}", with_commas(count / 1000), count % 1000),
    }
}

/// `number` × 10^`places` in decimal, so that 0.07% is 0.0007 and not 0.0007000000000000001.
pub fn shift_point(number: f64, places: i32) -> f64 {
    let text = format!("{number:e}");
    let shifted = text.split_once('e').and_then(|(digits, exponent)| {
        format!("{digits}e{}", exponent.parse::<i32>().ok()? + places)
            .parse()
            .ok()
    });
    shifted.unwrap_or(number)
}

/// The extension in lower case, by which an output's format is chosen.
pub fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// The user's text, with an apostrophe in front where a spreadsheet would run it as a formula.
pub fn csv_text(text: &str) -> String {
    let text = printable(text);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula && text != "-" {
        format!("'{text}")
    } else {
        text
    }
}

/// An id must read back as it is, so only one that a spreadsheet would run gains an apostrophe.
pub fn id_for_csv(id: &[u8]) -> String {
    let id = String::from_utf8_lossy(id);
    let could_run = id.starts_with('=') || id.contains(['(', '|', '!']);
    if could_run {
        csv_text(&id)
    } else {
        id.into_owned()
    }
}

/// The number at full precision, or an empty string for NaN.
pub fn csv_number(number: f64) -> String {
    if number.is_nan() {
        String::new()
    } else {
        shortest(number)
    }
}

/// How many names there are, with the first few, as in "2 images (`a`, `b`)".
pub fn counted_names(names: &[String], noun: &str) -> String {
    format!(
        "{} ({})",
        counted(names.len(), noun),
        first_few(names.iter().map(quoted), names.len())
    )
}

/// Bytes from a file as text.
pub fn lossy(bytes: impl AsRef<[u8]>) -> String {
    String::from_utf8_lossy(bytes.as_ref()).into_owned()
}

/// Whether `text` can stand in a list such as `a=b,c=d`, and is short enough to be read there.
pub fn suits_an_answer(text: &str) -> bool {
    let is_awkward =
        |character: char| is_unprintable(character) || ",=\u{fffd}".contains(character);
    (1..=60).contains(&text.len()) && !text.contains(is_awkward)
}

/// A header's name for comparing: in lower case, and without punctuation.
pub fn normalise(name: &str) -> String {
    name.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// Parses a field with a decimal point or comma. NaN gives None.
#[inline]
pub fn number_in(field: &[u8]) -> Option<f64> {
    let with_comma = || {
        field
            .contains(&b',')
            .then(|| lossy(field).replacen(',', ".", 1).parse().ok())?
    };
    fast_float2::parse(field)
        .ok()
        .or_else(with_comma)
        .filter(|number: &f64| !number.is_nan())
}

/// The order in which people list groups: `2` before `10`, and `under 30` before `30 to 45`.
pub fn natural_order(a: &str, b: &str) -> std::cmp::Ordering {
    // A part that starts with a number sorts by that number, before any part that does not.
    let number_of = |part: &str| match part.strip_prefix("under ") {
        Some(edge) => number_in(edge.as_bytes()).map(f64::next_down),
        None => number_in(part.split(' ').next().unwrap_or_default().as_bytes()),
    };
    let order = |(a, b): (&str, &str)| match (number_of(a), number_of(b)) {
        (Some(a), Some(b)) => a.total_cmp(&b),
        (None, None) => alphanumeric_sort::compare_str(a, b),
        (a, b) => a.is_none().cmp(&b.is_none()),
    };
    a.split('/')
        .zip(b.split('/'))
        .map(order)
        .find(|order| order.is_ne())
        .unwrap_or_else(|| a.cmp(b))
}
