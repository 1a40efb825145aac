//! LFW's `pairs.txt` as a key file.

use std::fmt::Write;

use crate::error::{OrFail, Result, ensure, error};
use crate::input::{Separator, Table};
use crate::support::text::quoted;

/// Converts LFW's pairs to a key file of `image image label`, with each pair on its original line.
/// Any other table is returned unchanged.
pub fn as_key(mut table: Table) -> Result<Table> {
    let sample = table.head.sample(Separator::Spaces, 4);
    let number = |field: &str| field.parse::<u32>().ok().map(u64::from);
    let is_pair = |fields: &[String]| match fields {
        [name, first, second] | [name, first, _, second] => {
            number(name).is_none() && number(first).and(number(second)).is_some()
        }
        _ => false,
    };
    let [counts, pairs @ ..] = &sample.rows[..] else {
        return Ok(table);
    };
    let numbers: Option<Vec<_>> = counts.filled().map(number).collect();
    let is_lfw =
        !table.head.is_typed() && !pairs.is_empty() && pairs.iter().all(|row| is_pair(&row.fields));
    // The first line has the number of pairs of each class, perhaps after that of the folds.
    if !is_lfw || !matches!(numbers.as_deref(), Some([_] | [_, _])) {
        return Ok(table);
    }
    let declared = numbers
        .iter()
        .flatten()
        .fold(2, |product: u64, &count| product.saturating_mul(count));

    let (name, files) = (table.name.clone(), table.files.clone());
    let (mut text, mut last_line, mut found) = (String::new(), 0, 0);
    table.separator = Separator::Spaces;
    table.kept_in_memory("the pairs", 128, 0).for_each(|row| {
        // Empty lines stay, so that messages name the file's own lines.
        text += &"\n".repeat((row.line - last_line - 1) as usize);
        last_line = row.line;
        if row.line == counts.line {
            text += "model\tprobe\tlabel\n";
            return Ok(());
        }
        let image = |name: usize, index: usize| {
            let (name, index) = (row.text(name), number(&row.text(index))?);
            Some(format!("{name}/{name}_{index:04}.jpg"))
        };
        let pair = match row.filled_width() {
            3 => image(0, 1).zip(image(0, 2)).zip(Some("genuine")),
            4 => image(0, 1).zip(image(2, 3)).zip(Some("impostor")),
            _ => None,
        };
        let ((first, second), label) = pair.or_fail(|| {
            error!(
                MalformedRow,
                "{} is not `name i j` or `name i name j`, as LFW's pairs are",
                quoted(row.raw())
            )
        })?;
        found += 1;
        writeln!(text, "{first}\t{second}\t{label}").expect("a string takes any text");
        Ok(())
    })?;
    ensure!(
        found == declared,
        error!(
            DamagedFile,
            "its first line declares {declared} pairs, but it has {found}"
        )
        .at(name)
    );
    Table::of_string(name, text, &files)
}
