//! Finding, from the rows themselves, the roles that no option or header gave.

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;

use super::layout::Layout;
use super::recognise::{Parser, Purpose, Request, place};
use super::roles::Role;
use crate::input::{Separator, quoted};

/// Two readings remain. Unlike other failures, this is no reason to try another separator.
#[derive(Debug)]
pub struct Doubt(String);

impl std::fmt::Display for Doubt {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Doubt {}

impl Request<'_> {
    /// Gives `role` to the only candidate, if there is one.
    pub(super) fn settle(self, layout: &mut Layout, role: Role, candidates: &[usize]) -> Result<()> {
        if candidates.len() > 1 {
            let reading = |&column: &usize| {
                let mut reading = layout.with(&[(role, column)]);
                if let ([score], false) = (
                    &reading.score_candidates()[..],
                    reading.has(Role::Score) || self.purpose == Purpose::Key,
                ) {
                    reading.assign(Role::Score, *score);
                }
                reading
            };
            let readings: Vec<_> = candidates.iter().take(6).map(reading).collect();
            return self
                .stop_between(&readings, &format!("more than one column could be the {}", role.name()));
        }
        candidates.iter().for_each(|&column| layout.assign(role, column));
        Ok(())
    }

    fn stop_between(self, readings: &[Layout], cause: &str) -> Result<()> {
        let options: Vec<_> =
            readings.iter().map(|reading| format!("\n  {} {}", self.option(), reading.as_option())).collect();
        bail!(Doubt(format!("{cause}; choose one of{}", options.concat())))
    }

    /// Fills in, from the rows, the roles that no name gave.
    pub(super) fn infer(self, layout: &mut Layout) -> Result<()> {
        if let Purpose::OneClass(_) = self.purpose {
            return self.infer_last_column(layout);
        }
        if !layout.tells_class() {
            self.infer_label(layout)?;
        }
        if self.purpose == Purpose::Trials && !layout.tells_class() {
            self.infer_positions(layout)?;
        }
        if self.purpose != Purpose::Key && !layout.has(Role::Score) {
            self.settle(layout, Role::Score, &layout.score_candidates())?;
            ensure!(layout.has(Role::Score), "no column holds scores; name the columns with --columns");
        }
        ensure!(
            self.purpose != Purpose::Key || layout.tells_class(),
            "no column holds labels; name the columns with --key-columns"
        );
        if layout.top.header.is_none() {
            self.infer_ids(layout)?;
        }
        Ok(())
    }

    fn infer_label(self, layout: &mut Layout) -> Result<()> {
        let free = layout.free_columns();
        let is_short = free.len() + layout.roles.iter().flatten().count() <= 3;
        // Among many named columns, true and false may be a system's decisions.
        let is_in_doubt = |column: usize| {
            layout.top.header.is_some() && !is_short && layout.holds_any(column, &["true", "false"])
        };
        let mut columns: Vec<_> = free
            .iter()
            .copied()
            .filter(|&column| layout.holds_label_words(column) && !is_in_doubt(column))
            .collect();
        if columns.is_empty() && is_short && self.purpose != Purpose::ScoresForKey {
            columns = free.iter().copied().filter(|&column| layout.holds_labels(column)).collect();
            if self.purpose == Purpose::Key && columns.len() > 1 {
                // An id that starts at 1 looks like a label. A wrong choice cannot pass the join.
                columns = columns
                    .iter()
                    .rfind(|&&column| layout.holds_both_classes(column))
                    .or(columns.last())
                    .into_iter()
                    .copied()
                    .collect();
            } else if self.purpose == Purpose::Trials && !layout.has(Role::Score) {
                columns
                    .retain(|&column| !layout.with(&[(Role::Label, column)]).score_candidates().is_empty());
            }
        }
        // ASVspoof's later keys say `bonafide` in the attack column too.
        if columns.len() > 1
            && columns
                .iter()
                .all(|&column| layout.holds_any(column, &["bonafide"]) && !layout.holds_both_classes(column))
        {
            columns.drain(..columns.len() - 1);
        }
        if let ([column], Some(_), Purpose::Trials) = (&columns[..], &layout.top.header, self.purpose)
            && layout.could_hold_decisions(*column)
        {
            let name = quoted(&layout.names[*column]);
            bail!(Doubt(format!(
                "{name} could hold the true classes or a system's decisions; name the true ones, as in --columns label=NAME"
            )));
        }
        self.settle(layout, Role::Label, &columns)
    }

    fn infer_positions(self, layout: &mut Layout) -> Result<()> {
        let columns: Vec<_> = (0..layout.width)
            .filter(|&column| layout.role_of(column).is_some() || layout.free_columns().contains(&column))
            .collect();
        let parser = Parser::value_variants()
            .iter()
            .find(|parser| parser.words().len() == columns.len())
            .filter(|parser| {
                let agrees = |(word, &column): (&&str, &usize)| {
                    layout.role_of(column).is_none_or(|role| role.name() == *word)
                };
                // Two columns of fractions are two scores, or something else unknown.
                let others_are_ids = columns[..columns.len() - 1].iter().all(|&column| {
                    !layout.holds_numbers(column)
                        || !layout.values(column).any(|field| field.contains('.'))
                        || column + 2 < layout.width
                });
                // A header of other names speaks against these layouts.
                let is_vouched_for =
                    layout.top.header.is_none() || layout.has(Role::Model) || layout.has(Role::Subject);
                parser.words().iter().zip(&columns).all(agrees)
                    && is_vouched_for
                    && layout.holds_numbers(columns[columns.len() - 1])
                    && others_are_ids
            });
        if let Some(parser) = parser {
            layout.kind = parser.kind();
            place(layout, parser.words().iter().copied().zip(columns));
            return Ok(());
        }
        let readings = layout.other_readings();
        let first = layout.top.body.rows.first().context("it has a header but no rows")?;
        let example = format!("rows such as {} (line {})", quoted(first.fields.join(" ")), first.line);
        ensure!(
            readings.is_empty(),
            "{example} fit no known layout; choose one of\n  {}",
            readings.join("\n  ")
        );
        ensure!(
            !layout.score_candidates().is_empty() || layout.has(Role::Score),
            "{example} hold no score; name the columns with --columns"
        );
        bail!(
            "{example} do not say which scores are genuine; give a trial list with --dev-keys or --eval-keys, \
             name the columns with --columns, or use --genuine-files and --impostor-files"
        )
    }

    fn infer_ids(self, layout: &mut Layout) -> Result<()> {
        let (free, label) = (layout.free_columns(), layout.column(Role::Label));
        if self.purpose != Purpose::Trials {
            layout.kind = if self.purpose == Purpose::Key { "a key" } else { "scores for a key" };
            return Ok(());
        }
        let is_spoofing = label.is_some_and(|label| layout.holds_any(label, &["bonafide", "spoof"]));
        match (label, &free[..]) {
            (Some(_), &[last])
                if Some(last) > layout.column(Role::Score) && layout.holds_only_digits(last) =>
            {
                let readings = [layout.with(&[(Role::Count, last)]), layout.clone()];
                return self.stop_between(&readings, "the last column could be a count or an id");
            }
            (Some(_), &[model, probe]) if !is_spoofing => place(layout, [("model", model), ("probe", probe)]),
            (Some(_), &[probe] | &[probe, _]) => layout.assign(Role::Probe, probe),
            _ => {}
        }
        Ok(())
    }

    fn infer_last_column(self, layout: &mut Layout) -> Result<()> {
        layout.kind = "scores of one class";
        if let (false, Some(last)) = (layout.has(Role::Score), layout.width.checked_sub(1)) {
            let is_split_number =
                layout.top.body.separator == Separator::Comma && last == 1 && layout.top.header.is_none();
            if is_split_number && layout.holds_only_digits(1) && layout.holds_numbers(0) {
                let is_fraction = layout.values(1).any(|digits| digits.len() > 1 && digits.starts_with('0'))
                    || layout.values(0).all(|whole| whole == "0")
                    || layout.values(0).any(|whole| whole.starts_with('-'));
                ensure!(!is_fraction, "the comma is a decimal mark");
                bail!(Doubt("the comma could separate columns or decimals; choose one of\n  --columns -,score\n  --columns score".to_owned()));
            }
            layout.assign(Role::Score, last);
        }
        Ok(())
    }
}
