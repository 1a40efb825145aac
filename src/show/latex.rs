//! LaTeX tables in the style of booktabs, with a row per system and the best value in bold.

use super::grid::{Cell, Grid};
use super::layout::Layout;
use crate::report::Report;
use crate::show::grid::Kind;
use crate::support::text::{printable, shortest};

/// A longer heading is broken in two, so that it does not widen its column.
const LONGEST_HEADING: usize = 12;
/// The Greek letters, in Unicode order.
const GREEK: &str = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi \
                     omicron pi rho varsigma sigma tau upsilon phi chi psi omega";
const LATIN_LOOKING: (&str, &str) = ("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo");
/// Characters that pdflatex cannot set as text, each with its maths command.
const SYMBOLS: [(char, &str); 28] = [
    ('≥', "\\geq"),
    ('≤', "\\leq"),
    ('≠', "\\neq"),
    ('≈', "\\approx"),
    ('∼', "\\sim"),
    ('±', "\\pm"),
    ('×', "\\times"),
    ('−', "-"),
    ('∞', "\\infty"),
    ('√', "\\surd"),
    ('∑', "\\Sigma"),
    ('∈', "\\in"),
    ('→', "\\rightarrow"),
    ('←', "\\leftarrow"),
    ('↑', "\\uparrow"),
    ('↓', "\\downarrow"),
    ('↔', "\\leftrightarrow"),
    ('′', "'"),
    ('ℓ', "\\ell"),
    ('∆', "\\Delta"),
    ('∗', "\\ast"),
    ('⋆', "\\star"),
    ('★', "\\star"),
    ('⊕', "\\oplus"),
    ('⊗', "\\otimes"),
    ('∘', "\\circ"),
    ('⁻', "^{-}"),
    ('⁺', "^{+}"),
];

pub fn render(report: &Report) -> String {
    let mut text = "% Needs \\usepackage{booktabs}.\n".to_owned();
    text.extend(
        report
            .caption()
            .map(|caption| format!("% {}\n", printable(&caption))),
    );
    let grids = Layout::new(report).for_paper();
    if grids
        .iter()
        .any(|grid| grid.has_cell(|cell| cell.is_significant))
    {
        let level = report.confidence_level();
        text += &format!(
            "% A dagger marks a difference from the first system with p < {}, after Holm's \
             correction.\n",
            shortest(((1.0 - level) * 1e9).round() / 1e9)
        );
    }
    let tables = grids
        .iter()
        .map(|grid| tabular(grid, &report.view.latex_names));
    if grids.len() < 2 {
        return text + &tables.collect::<String>();
    }
    let names = table_names(&grids);
    text += &format!(
        "% For one table alone, write \\def\\evaluatetable{{NAME}} before \\input. The names are: \
         {}.\n{CHOOSER}",
        names.join(", ")
    );
    for (name, table) in names.iter().zip(tables) {
        text += &format!("\\evaluateshow{{{name}}}{{%\n{}}}%\n", table.trim_end());
    }
    text
}

/// A macro that typesets a table unless the document selects another one.
const CHOOSER: &str = r"\long\def\evaluateshow#1#2{\def\evaluatename{#1}%
  \ifdefined\evaluatetable\ifx\evaluatetable\evaluatename#2\fi\else#2\par\bigskip\fi}%
";

/// Names each table after its kind, with a number from the second of a kind on.
fn table_names(grids: &[Grid]) -> Vec<String> {
    let kinds: Vec<_> = grids
        .iter()
        .map(|grid| match grid.kind {
            Kind::Systems => "results",
            Kind::Groups => "groups",
            Kind::Comparison => "comparison",
            _ => "listing",
        })
        .collect();
    let name = |(place, kind): (usize, &&str)| match kinds[..place]
        .iter()
        .filter(|other| *other == kind)
        .count()
    {
        0 => kind.to_string(),
        before => format!("{kind}-{}", before + 1),
    };
    kinds.iter().enumerate().map(name).collect()
}

/// Renders one grid. `names` maps names to the LaTeX that replaces them.
fn tabular(grid: &Grid, names: &[(String, String)]) -> String {
    let given = |text: &str| {
        names
            .iter()
            .rfind(|(name, _)| name == text)
            .map(|(_, latex)| latex.clone())
    };
    let name = |text: &str| given(text).unwrap_or_else(|| escape(text));
    let line = |cells: Vec<String>| format!("  {} \\\\\n", cells.join(" & "));
    let columns = grid.header.len();
    // Intervals go on a line of their own, centred below their values.
    let has_intervals = grid.has_cell(|cell| cell.interval.is_some());
    let of_numbers = if has_intervals { 'c' } else { 'r' };
    let alignment: String = (0..columns)
        .map(|column| {
            if grid.is_numeric(column) {
                of_numbers
            } else {
                'l'
            }
        })
        .collect();
    let gap = if has_intervals || columns > 5 {
        "@{\\hspace{0.8em}}"
    } else {
        ""
    };
    let alignment = alignment
        .chars()
        .map(String::from)
        .collect::<Vec<_>>()
        .join(gap);
    let mut text = format!("\\begin{{tabular}}{{@{{}}{alignment}@{{}}}}\n");
    if let Some(title) = &grid.title {
        text += &line(vec![format!(
            "\\multicolumn{{{columns}}}{{@{{}}l@{{}}}}{{{}}}",
            escape(title)
        )]);
    }
    text += "  \\toprule\n";
    let (mut upper, mut rules, mut first) = (Vec::new(), String::new(), 1);
    for (over, count) in grid.spans() {
        if over.is_empty() {
            upper.extend(vec![String::new(); count]);
        } else {
            upper.push(format!("\\multicolumn{{{count}}}{{c}}{{{}}}", name(over)));
            let trimmed = if first + count > columns { "l" } else { "lr" };
            rules += &format!("\\cmidrule({trimmed}){{{first}-{}}}", first + count - 1);
        }
        first += count;
    }
    if !upper.is_empty() {
        text += &format!("{}  {rules}\n", line(upper));
    }
    let heading = |text: &str| given(text).unwrap_or_else(|| broken(text, of_numbers));
    text += &line(grid.header.iter().map(|own| heading(&own.text)).collect());
    text += "  \\midrule\n";
    for (index, row) in grid.rows.iter().enumerate() {
        if has_intervals && index > 0 {
            text += "  \\addlinespace[0.3em]\n";
        }
        text += &line(
            row.iter()
                .map(|cell| {
                    if cell.number.is_some() {
                        number(cell)
                    } else {
                        name(&cell.text)
                    }
                })
                .collect(),
        );
        if row.iter().any(|cell| cell.interval.is_some()) {
            let small = |interval: &String| format!("{{\\scriptsize {}}}", with_minus(interval));
            text += &line(
                row.iter()
                    .map(|cell| cell.interval.as_ref().map(small).unwrap_or_default())
                    .collect(),
            );
        }
    }
    text + "  \\bottomrule\n\\end{tabular}\n"
}

/// Breaks a long heading at the space nearest to its middle.
fn broken(heading: &str, alignment: char) -> String {
    let spaces = heading.match_indices(' ').map(|(place, _)| place);
    match spaces.min_by_key(|place| (2 * place + 2).abs_diff(heading.len())) {
        Some(place) if heading.chars().count() > LONGEST_HEADING => {
            let [upper, lower] = [&heading[..place], &heading[place + 1..]].map(escape);
            format!(
                "\\begin{{tabular}}[b]{{@{{}}{alignment}@{{}}}}{upper}\\\\{lower}\\end{{tabular}}"
            )
        }
        _ => escape(heading),
    }
}

fn number(cell: &Cell) -> String {
    // The dagger takes no room, so that the digits of a column stay in line.
    let mark = if cell.is_significant {
        "\\rlap{$^\\dagger$}"
    } else {
        ""
    };
    match with_minus(&cell.text) {
        text if text.is_empty() => "--".to_owned(),
        text if cell.is_best => format!("\\textbf{{{text}}}{mark}"),
        text => text + mark,
    }
}

fn with_minus(numbers: &str) -> String {
    escape(&numbers.replace('-', "−"))
}

/// The maths command for a character that pdflatex cannot set as text.
fn mathematics(character: char) -> Option<String> {
    let greek = |first: char| {
        GREEK
            .split_whitespace()
            .nth((character as usize).checked_sub(first as usize)?)
    };
    let digit_in = |digits: &str| digits.chars().position(|digit| digit == character);
    if let Some((_, latin)) = LATIN_LOOKING
        .0
        .chars()
        .zip(LATIN_LOOKING.1.chars())
        .find(|(letter, _)| *letter == character)
    {
        Some(format!("\\mathrm{{{latin}}}"))
    } else if let Some(name) = greek('α') {
        Some(format!("\\{name}"))
    } else if let Some(name) = greek('Α') {
        Some(format!("\\{}{}", name[..1].to_uppercase(), &name[1..]))
    } else if let Some(digit) = digit_in("⁰¹²³⁴⁵⁶⁷⁸⁹") {
        Some(format!("^{digit}"))
    } else if let Some(digit) = digit_in("₀₁₂₃₄₅₆₇₈₉") {
        Some(format!("_{digit}"))
    } else {
        let (_, command) = SYMBOLS.iter().find(|(symbol, _)| *symbol == character)?;
        Some(command.to_string())
    }
}

fn escape(text: &str) -> String {
    let escaped = |character: char| match character {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '<' => "\\textless{}".to_owned(),
        '>' => "\\textgreater{}".to_owned(),
        '|' => "\\textbar{}".to_owned(),
        // At the start of a row, these would be read as an option of the line break before it.
        '[' | ']' | '*' | '`' => format!("{{{character}}}"),
        _ => mathematics(character).map_or(character.to_string(), |text| format!("${text}$")),
    };
    printable(text)
        .chars()
        .map(escaped)
        .collect::<String>()
        .replace("--", "-{}-")
}
