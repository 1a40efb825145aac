//! Finding an unheaded column of attack types, as in ASVspoof's files.

use crate::input::SampleRow;
use crate::input::tables::profile::Profile;
use crate::input::trials::labels::names_an_attack;
use crate::input::trials::layout::Layout;
use crate::input::trials::roles::Role;
use crate::metrics::class::Class;

/// Of the columns that name an attack in exactly the rows labelled as attacks, the one with the
/// most names. `profile` may have more rows than the profile of `layout`.
pub fn find(layout: &Layout, profile: &Profile) -> Option<usize> {
    let label = layout.column(Role::Label)?;
    let class_of = |row: &SampleRow| layout.class_of(row.field(label));
    let has_attacks = profile
        .rows
        .iter()
        .any(|row| class_of(row) == Some(Class::Attack));
    let attacks = Some(if has_attacks {
        Class::Attack
    } else {
        Class::Impostor
    });
    let names = |column: usize| {
        profile.columns[column]
            .distinct()
            .filter(|name| names_an_attack(name.as_bytes()))
            .count()
    };
    let fits = |&column: &usize| {
        let agrees = |row: &SampleRow| {
            names_an_attack(row.field(column).as_bytes()) == (class_of(row) == attacks)
        };
        column < profile.width() && names(column) > 0 && profile.rows.iter().all(agrees)
    };
    let columns = (0..layout.width)
        .filter(|&column| matches!(layout.role_of(column), None | Some(Role::Attack)));
    let best = columns.filter(fits).max_by_key(|&column| names(column))?;
    // A column that is known to name several types is not second-guessed.
    let is_named = layout
        .column(Role::Attack)
        .is_some_and(|column| column < profile.width() && names(column) > 1);
    (!is_named).then_some(best)
}
