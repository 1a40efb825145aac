//! A layout is data: which column plays which role. One decoder serves them all.

use std::fmt;

use anyhow::{Error, Result, anyhow, bail};

use super::roles::{LABELS, Role, class_of_label};
use crate::input::header::{Top, plain};
use crate::input::names::same;
use crate::input::number::{Decimal, complaint};
use crate::input::{Row, Separator, quoted};
use crate::report::counted;
use crate::scores::trial::{Class, Trial};

#[derive(Clone)]
pub struct Layout {
    pub kind: &'static str,
    pub width: usize,
    pub roles: [Option<usize>; Role::ALL.len()],
    /// Each column's plain name, from the header or from `--columns`.
    pub names: Vec<String>,
    pub group: Option<usize>,
    /// The class of every row, where the rows do not say.
    pub class: Option<Class>,
    /// Whether surplus fields are spaces in the probe's path.
    pub probe_has_spaces: bool,
    pub decimal: Decimal,
    pub top: Top,
}

impl Layout {
    #[inline(always)]
    pub fn column(&self, role: Role) -> Option<usize> {
        self.roles[role as usize]
    }

    pub fn has(&self, role: Role) -> bool {
        self.column(role).is_some()
    }

    pub fn assign(&mut self, role: Role, column: usize) {
        self.roles[role as usize] = Some(column);
    }

    pub fn role_of(&self, column: usize) -> Option<Role> {
        Role::ALL.into_iter().find(|&role| self.column(role) == Some(column))
    }

    /// The column that has this name or this role.
    pub fn find(&self, name: &str) -> Option<usize> {
        let name = plain(name);
        let by_name = self.names.iter().position(|known| *known == name && !name.is_empty());
        by_name.or_else(|| self.column(Role::named(&name)?))
    }

    pub fn tells_class(&self) -> bool {
        self.class.is_some() || self.has(Role::Label) || (self.has(Role::Model) && self.has(Role::Subject))
    }

    /// The value of `--columns` that means this layout.
    pub fn as_option(&self) -> String {
        (0..self.width)
            .map(|column| self.role_of(column).map_or("-", Role::name))
            .collect::<Vec<_>>()
            .join(",")
    }

    /// The row's trial; none if the row repeats the header, as in files joined by `cat`.
    #[inline(always)]
    pub fn decode<'a>(&self, row: &Row<'a>) -> Result<Option<Trial<'a>>> {
        match self.decode_data(row) {
            Ok(trial) => Ok(Some(trial)),
            Err(error) => self.excuse(row, error).map(|()| None),
        }
    }

    #[inline(always)]
    fn decode_data<'a>(&self, row: &Row<'a>) -> Result<Trial<'a>> {
        let surplus = if row.width() == self.width { 0 } else { self.surplus(row)? };
        let probe = self.column(Role::Probe).unwrap_or(usize::MAX);
        let field = |column: usize| row.field(column + if column > probe { surplus } else { 0 });
        let of = |role: Role| self.column(role).map(field);
        let (model, subject) = (of(Role::Model).unwrap_or_default(), of(Role::Subject).unwrap_or_default());
        let class = match (of(Role::Label), self.class) {
            _ if of(Role::Attack).is_some_and(names_an_attack) => Class::Attack,
            (Some(label), _) => class_of_label(label).ok_or_else(|| bad_label(label))?,
            (None, Some(class)) => class,
            (None, None) if model.is_empty() || subject.is_empty() => return Err(no_id(row)),
            (None, None) if same(model, subject) => Class::Genuine,
            (None, None) => Class::Impostor,
        };
        let score = match of(Role::Score) {
            Some(text) => self.decimal.parse(text).map_or_else(|| failure(text), Ok)?,
            None => f64::NAN,
        };
        Ok(Trial {
            class,
            score,
            count: of(Role::Count).map_or(Ok(1), count)?,
            model,
            subject,
            probe: if probe == usize::MAX { &[] } else { row.fields_between(probe, probe + surplus) },
            group: self.group.map(field).unwrap_or_default(),
            line: row.line,
        })
    }

    /// How many fields too many belong to the probe; an error if the row's width cannot be explained.
    fn surplus(&self, row: &Row) -> Result<usize> {
        if row.width() > self.width && (self.probe_has_spaces || row.filled_width() <= self.width) {
            return Ok(if self.probe_has_spaces { row.width() - self.width } else { 0 });
        }
        let advice = match self.top.body.separator {
            Separator::Spaces if self.kind == "four columns" && row.width() > 4 => {
                "if paths hold spaces, add --parser 4column"
            }
            Separator::Spaces if self.kind == "five columns" && row.width() > 5 => {
                "if paths hold spaces, add --parser 4column or 5column"
            }
            Separator::Spaces if self.kind == "five columns" && row.width() == 4 => {
                "if the longer rows have spaces in their paths, add --parser 4column"
            }
            Separator::Comma if row.width() > self.width => {
                "a field that holds a comma needs quotes around it"
            }
            _ => "complete the row, or start it with # if it is a remark",
        };
        let (found, width, columns) = (counted(row.width(), "field"), self.width, self.as_option());
        bail!("{} has {found}, not {width} ({columns}); {advice}", quoted(row.raw))
    }

    #[cold]
    fn excuse(&self, row: &Row, error: Error) -> Result<()> {
        let header = self.top.header.iter().flat_map(|header| header.filled());
        if header.map(str::as_bytes).eq(row.fields().filter(|field| !field.is_empty())) {
            log::info!("skipped a repeat of the header on line {}", row.line);
            return Ok(());
        }
        let is_first = self.top.header.is_none()
            && self.top.body.rows.first().is_some_and(|first| first.line == row.line);
        Err(if is_first && !self.top.body.rows[0].has_number() {
            anyhow!(
                "{error} (if this row is a header, say what its names mean, as in --columns score=NAME,label=NAME)"
            )
        } else {
            error
        })
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let header =
            self.top.header.as_ref().map_or(String::new(), |row| format!(", header on line {}", row.line));
        write!(f, "{} ({}; separated by {}{header})", self.kind, self.as_option(), self.top.body.separator)
    }
}

/// Tables have many ways to say that there is nothing in a cell.
#[inline(always)]
fn is_blank(field: &[u8]) -> bool {
    matches!(field, b"" | b"-" | b"NA" | b"nan" | b"NaN" | b"None" | b"none" | b"null" | b"NULL")
}

#[inline(always)]
fn names_an_attack(field: &[u8]) -> bool {
    !is_blank(field)
        && field != b"0"
        && !field.eq_ignore_ascii_case(b"false")
        && !field.eq_ignore_ascii_case(b"bonafide")
}

/// An empty score, or R's word for one, is a failure to acquire.
#[cold]
fn failure(text: &[u8]) -> Result<f64> {
    if matches!(text, b"" | b"NA") {
        Ok(f64::NAN)
    } else {
        bail!("{}, or nan for a failure to acquire", complaint(text, "a score"))
    }
}

#[inline]
fn count(text: &[u8]) -> Result<u64> {
    let whole = text.strip_suffix(b".0").unwrap_or(text);
    let count = str::from_utf8(whole).ok().and_then(|digits| digits.parse().ok());
    count.ok_or_else(|| anyhow!("{} is not a count; write a whole number below 2^63", quoted(text)))
}

#[cold]
fn bad_label(label: &[u8]) -> Error {
    anyhow!("{} is not a label; use {LABELS}, or name the columns with --columns", quoted(label))
}

#[cold]
fn no_id(row: &Row) -> Error {
    anyhow!(
        "{} lacks its model or its subject; fill that in, or start the row with # if it is a remark",
        quoted(row.raw)
    )
}
