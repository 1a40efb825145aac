//! A layout is data: which column plays which role.

use std::fmt;

use super::roles::Role;
use crate::input::header::{Top, plain};
use crate::input::number::Decimal;
use crate::scores::trial::Class;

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
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let header =
            self.top.header.as_ref().map_or(String::new(), |row| format!(", header on line {}", row.line));
        write!(f, "{} ({}; separated by {}{header})", self.kind, self.as_option(), self.top.body.separator)
    }
}
