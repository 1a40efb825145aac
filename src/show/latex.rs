//! LaTeX tables in the style of booktabs, with a row per system and the best value in bold.

use super::grid::{Cell, Grid};
use crate::report::Report;
use crate::text::printable;

pub fn render(report: &Report) -> String {
    let mut text = "% Needs \\usepackage{booktabs}.\n".to_owned();
    text.extend(
        report
            .caption
            .iter()
            .map(|caption| format!("% {}\n", printable(caption))),
    );
    text + &report
        .paper_grids()
        .iter()
        .map(tabular)
        .collect::<Vec<_>>()
        .join("\n\\bigskip\n")
}

fn tabular(grid: &Grid) -> String {
    let line = |cells: Vec<String>| format!("  {} \\\\\n", cells.join(" & "));
    let columns = grid.header.len();
    let alignment: String = (0..columns)
        .map(|column| if grid.is_numeric(column) { 'r' } else { 'l' })
        .collect();
    let mut text = format!("\\begin{{tabular}}{{{alignment}}}\n");
    if let Some(title) = &grid.title {
        text += &line(vec![format!(
            "\\multicolumn{{{columns}}}{{l}}{{{}}}",
            escape(title)
        )]);
    }
    text += "  \\toprule\n";
    text += &line(grid.header.iter().map(|heading| escape(heading)).collect());
    text += "  \\midrule\n";
    grid.rows
        .iter()
        .for_each(|row| text += &line(row.iter().map(cell).collect()));
    text + "  \\bottomrule\n\\end{tabular}\n"
}

fn cell(cell: &Cell) -> String {
    let mut text = escape(&cell.text);
    if cell.number.is_some() && cell.text.starts_with('-') {
        text = format!("$-${}", escape(&cell.text[1..]));
    }
    if cell.is_best {
        text = format!("\\textbf{{{text}}}");
    }
    if cell.detail.is_empty() {
        text
    } else {
        format!("{text} {{\\scriptsize {}}}", escape(&cell.detail))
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
        '′' => "$'$".to_owned(),
        'Δ' => "$\\Delta$".to_owned(),
        _ => character.to_string(),
    };
    printable(text)
        .chars()
        .map(escaped)
        .collect::<String>()
        .replace("--", "-{}-")
}
