//! A layout records which column plays which role.

use std::sync::Arc;

use regex::Regex;

use super::options::SpareColumns;
use crate::error::{Result, ensure, error};
use crate::input::tables::columns::Columns;
use crate::input::tables::header::normalise;
use crate::input::tables::profile::{Content, Profile};
use crate::input::trials::labels::{LabelKind, LabelValues, kind_in, usual_class};
use crate::input::trials::options::{Parser, Purpose, ReadOptions};
use crate::input::trials::roles::Role::{Attack, Count, Model, Probe, Score, Subject};
use crate::input::trials::roles::{Meaning, Role, scale_of};
use crate::input::{Separator, Table, Use};
use crate::metrics::class::Class;
use crate::report::Reading;
use crate::trials::batch::Field;
use crate::trials::columns::filter::{Condition, Filter};
use crate::trials::source::ScoreScale;

/// The name by which options refer to a column of `SUBSETS`.
pub const SUBSET: &str = "subset";
pub const SUBSETS: [&str; 12] = [
    "train",
    "training",
    "dev",
    "devel",
    "development",
    "val",
    "validation",
    "test",
    "eval",
    "progress",
    "hidden",
    "hidden_track",
];

/// A layout that is known by its number of columns.
pub struct KnownLayout {
    pub name: &'static str,
    pub parser: Parser,
    pub roles: &'static [Option<Role>],
}

pub const KNOWN_LAYOUTS: [KnownLayout; 2] = [
    KnownLayout {
        name: "four columns",
        parser: Parser::FourColumn,
        roles: &[Some(Model), Some(Subject), Some(Probe), Some(Score)],
    },
    KnownLayout {
        name: "five columns",
        parser: Parser::FiveColumn,
        roles: &[Some(Model), None, Some(Subject), Some(Probe), Some(Score)],
    },
];

#[derive(Clone)]
pub struct Layout {
    pub purpose: Purpose,
    pub profile: Arc<Profile>,
    pub known: Option<&'static KnownLayout>,
    pub width: usize,
    roles: [Option<usize>; Role::ALL.len()],
    /// The words that the user gave to columns, roles among them.
    pub given: Vec<(String, usize)>,
    /// Whether the user has accounted for every column.
    pub is_fully_given: bool,
    /// Whether surplus fields are spaces in the probe's path.
    pub probe_has_spaces: bool,
    pub label_values: Option<LabelValues>,

    pub id_pattern: Option<Regex>,
    /// The columns to join on. The first of several is the model, and the rest are the probe.
    pub ids: Vec<usize>,
    /// The attributes that are wanted and that the table has, each with its column.
    pub attributes: Vec<(String, usize)>,
    /// A column of attack types. It has no role, since it does not give the classes.
    pub attack_types: Option<usize>,
    pub filter: Filter,
    pub pools_subsets: bool,
    /// Whether a row may lack its model or its subject, as in a search with no candidate or no
    /// mate.
    pub may_lack_ids: bool,

    pub spare_columns: SpareColumns,
}

impl Layout {
    /// The layout as far as the options and the headings of the ids determine it.
    pub fn new(profile: Profile, purpose: Purpose, options: &ReadOptions) -> Result<Self> {
        let mut layout = Self {
            purpose,
            width: profile.width(),

            spare_columns: options.spare_columns.clone(),
            profile: Arc::new(profile),
            known: None,
            roles: Default::default(),
            given: Vec::new(),
            is_fully_given: false,
            probe_has_spaces: false,
            label_values: options.label_values.clone(),

            id_pattern: if purpose == Purpose::ScoresForKey {
                None
            } else {
                options.id_pattern.clone()
            },
            ids: Vec::new(),
            attributes: Vec::new(),
            attack_types: None,
            filter: Filter::default(),
            pools_subsets: options.is_of_verifier,
            may_lack_ids: options.are_candidates,
        };
        layout.take_given_columns(options)?;
        if !layout.is_fully_given {
            layout.take_named_columns();
        }
        layout.find_group_and_filter(options);
        if !layout.filter.is_empty() {
            let filter = &layout.filter;
            Arc::make_mut(&mut layout.profile)
                .narrow(|row| filter.keeps(|column| row.field(column).as_bytes()));
        }
        Ok(layout)
    }

    fn take_given_columns(&mut self, options: &ReadOptions) -> Result<()> {
        let profile = self.profile.clone();
        let is_key = self.purpose == Purpose::TrialList;
        let mut words = Vec::new();
        if let Some(columns) = &options.table(self.purpose).columns {
            self.is_fully_given = matches!(columns, Columns::ByPosition(_));
            words = columns.locate(&profile, if is_key { "--key-columns" } else { "--columns" })?;
        } else if let Some(known) = KNOWN_LAYOUTS
            .iter()
            .find(|known| options.parser == Some(known.parser) && !is_key)
        {
            self.probe_has_spaces = profile.separator == Separator::Spaces;
            let (needed, found) = (known.roles.len(), self.width);
            ensure!(
                found == needed || (self.probe_has_spaces && found > needed),
                error!(
                    ShapeMismatch,
                    "--parser asks for {needed} columns, but the rows have {found}"
                )
                .at(&profile.file)
            );
            (self.known, self.width, self.is_fully_given) = (Some(known), needed, true);
            words.extend(
                known
                    .roles
                    .iter()
                    .zip(0..)
                    .filter_map(|(role, column)| Some(((*role)?.name(), column))),
            );
        }
        if let Some(name) = &options.score_column
            && !is_key
        {
            words.retain(|(word, _)| *word != Score.name());
            words.push((Score.name(), profile.require(name, "--score-columns")?));
        }
        if let Some(column) = options
            .label_heading
            .and_then(|heading| profile.find(heading))
            && options.needs_classes(self.purpose)
            && !self.is_fully_given
            && words.iter().all(|(word, _)| *word != Role::Label.name())
        {
            words.push((Role::Label.name(), column));
        }
        if options.wants_attack_types
            && options.needs_classes(self.purpose)
            && self.label_values.is_none()
        {
            self.label_values = profile.columns.iter().find_map(LabelValues::of_oulu);
        }
        for (word, column) in words {
            self.given.push((word.to_owned(), column));
            if let Some(role) = Role::named(word) {
                self.roles[role as usize] = Some(column);
            }
        }
        Ok(())
    }

    /// Assigns roles by heading, except the label and the score, where a wrong choice would go
    /// unnoticed.
    fn take_named_columns(&mut self) {
        for role in [Model, Subject, Probe, Attack, Count] {
            let open: Vec<_> = (0..self.profile.width())
                .filter(|&column| self.role_of(column).is_none())
                .collect();
            if let (false, [column, ..]) = (
                self.has(role),
                &role.headings().find(&self.profile, &open)[..],
            ) {
                self.assign(role, *column);
            }
        }
    }

    /// Attributes and conditions may name a role, so they are looked up again once all are known.
    pub fn find_group_and_filter(&mut self, options: &ReadOptions) {
        self.filter = Filter::default();
        self.attributes = options
            .attributes
            .iter()
            .filter_map(|name| Some((name.clone(), self.find(name)?)))
            .collect();
        self.filter = Filter::new(&options.conditions, |name| self.find(name));
    }

    /// The column with this name, role or number. With a key file, a number means a column of that
    /// file.
    pub fn find(&self, name: &str) -> Option<usize> {
        if self.purpose == Purpose::ScoresForKey && name.parse::<usize>().is_ok() {
            return None;
        }
        let word = normalise(name);
        let given = self
            .given
            .iter()
            .find(|(given, _)| *given == word)
            .map(|(_, column)| *column);
        let found = given
            .or_else(|| self.profile.find(name))
            .or_else(|| self.column(Role::named(&word)?))
            .or_else(|| self.subset_column().filter(|_| word == SUBSET));
        found.filter(|&column| column < self.width)
    }

    #[inline(always)]
    pub fn column(&self, role: Role) -> Option<usize> {
        self.roles[role as usize]
    }

    pub fn has(&self, role: Role) -> bool {
        self.column(role).is_some()
    }

    pub fn is_given(&self, role: Role) -> bool {
        self.given.iter().any(|(word, _)| word == role.name())
    }

    /// Gives `role` to a column, which loses any other role.
    pub fn assign(&mut self, role: Role, column: usize) {
        if let Some(earlier) = self.role_of(column) {
            self.roles[earlier as usize] = None;
        }
        self.roles[role as usize] = Some(column);
    }

    pub fn role_of(&self, column: usize) -> Option<Role> {
        Role::ALL
            .into_iter()
            .find(|&role| self.column(role) == Some(column))
    }

    pub fn has_roles_of(&self, other: &Self) -> bool {
        // The keys of JSON Lines may come in any order.
        let headings = |layout: &Self| {
            let heading = |column: usize| layout.profile.columns[column].name.clone();
            layout.roles.map(|column| column.map(heading))
        };
        self.roles == other.roles || (self.profile.is_typed && headings(self) == headings(other))
    }

    /// The column that holds `field`.
    pub fn column_of(&self, field: &Field) -> Option<usize> {
        match (field, &self.ids[..]) {
            (Field::Model, []) => self.column(Model),
            (Field::Probe, []) => self.column(Probe),
            (Field::Model, [model, _, ..]) => Some(*model),
            (Field::Probe, [.., probe]) => Some(*probe),
            (Field::ModelSubject, [_, ..]) => {
                self.column(Model).filter(|model| !self.ids.contains(model))
            }
            (Field::Model | Field::ModelSubject, _) => None,
            (Field::ProbeSubject, _) => self.column(Subject),
            (Field::AttackType, _) => self.attack_types.or(self.column(Attack)),
            (Field::Index, [] | [0]) => (self.profile.has_row_numbers()
                && !self.is_fully_given
                && self.column(Probe).is_none_or(|probe| probe == 0))
            .then_some(0),
            (Field::Index | Field::Shown(_), _) => None,
            (&Field::Spare { of_key, number }, _) => {
                let mut spare = self
                    .free_columns()
                    .into_iter()
                    .filter(|&column| self.describes_trials(column));
                spare
                    .nth(number)
                    .filter(|_| of_key == (self.purpose == Purpose::TrialList))
            }
            (Field::Attribute(name), _) => self
                .attributes
                .iter()
                .find(|(known, _)| known == name)
                .map(|(_, column)| *column),
        }
    }

    /// Whether a free column could describe the trials, being neither an id nor a system's output.
    fn describes_trials(&self, index: usize) -> bool {
        let column = &self.profile.columns[index];
        let is_output = matches!(
            Meaning::of(&column.heading),
            Meaning::Score | Meaning::Decision | Meaning::Label | Meaning::ReversedLabel
        );
        let is_id = self.ids.contains(&index)
            || column.content == Content::Counter
            || (column.content == Content::Text && !column.has_repeats());
        !column.heading.is_empty()
            && !column.heading.ends_with(']')
            && !is_output
            && !is_id
            && !self.is_tag(index)
    }

    /// The columns that hold anything, apart from an index.
    pub fn filled_columns(&self) -> Vec<usize> {
        let mut columns = self.profile.filled_columns();
        columns.retain(|&column| column < self.width);
        columns
    }

    /// The filled columns that are not yet accounted for.
    pub fn free_columns(&self) -> Vec<usize> {
        let mut columns = self.filled_columns();
        columns.retain(|&column| {
            let is_given = self.given.iter().any(|(_, given)| *given == column);
            // Labels stay labels when a condition leaves out one class, and so do scores.
            let keeps_role = matches!(
                Meaning::of(&self.profile.columns[column].heading),
                Meaning::Label | Meaning::Score
            );
            self.role_of(column).is_none() && !is_given && (keeps_role || !self.filter.uses(column))
        });
        columns
    }

    /// The columns from which `id_pattern` extracts the two subjects.
    pub fn pattern_columns(&self) -> Option<[usize; 2]> {
        self.id_pattern.as_ref()?;
        Some([
            self.column(Model)?,
            self.column(Subject).or(self.column(Probe))?,
        ])
    }

    /// Makes `table` hand over just the columns that give the trials and the `wanted` fields.
    pub fn prepare(&self, table: &mut Table, wanted: &[Field]) {
        let ids_give_classes = !self.has(Role::Label) || self.id_pattern.is_some();
        let mut texts: Vec<_> = wanted
            .iter()
            .filter_map(|field| self.column_of(field))
            .chain(self.subset_column())
            .collect();
        if wanted.contains(&Field::Probe) {
            texts.extend(&self.ids);
        }
        let use_of = |column: usize| match self.role_of(column) {
            _ if texts.contains(&column) || self.filter.uses(column) => Use::Text,
            Some(Score) => Use::Numbers,
            Some(Model | Subject) if !ids_give_classes => Use::Nothing,
            Some(Probe) if self.id_pattern.is_none() => Use::Nothing,
            Some(_) => Use::Text,
            None => Use::Nothing,
        };
        table.follow(&self.profile);
        table.read_only((0..self.width).map(use_of).collect());
    }

    /// What the heading of the scores says of them.
    pub fn scale(&self) -> ScoreScale {
        self.column(Score)
            .map(|column| scale_of(&self.profile.columns[column].heading))
            .unwrap_or_default()
    }

    /// The classes that swap the labels, if those are flags whose meaning was assumed.
    pub fn swapped_labels(&self) -> Option<LabelValues> {
        let column = &self.profile.columns[self.column(Role::Label)?];
        if self.label_values.is_some() || kind_in(column) != Some(LabelKind::Flag) {
            return None;
        }
        let ways = LabelValues::all_ways(&column.distinct().take(4).collect::<Vec<_>>());
        let swapped = ways
            .into_iter()
            .find(|way| way.0.len() == 2 && self.class_of(&way.0[0].1) == Some(Class::Impostor));
        swapped.or(column.distinct().next().map(LabelValues::reversed))
    }

    /// The class that a label has in this table.
    pub fn class_of(&self, label: &str) -> Option<Class> {
        match &self.label_values {
            Some(values) => values.class_of(label.as_bytes()),
            None => usual_class(label.as_bytes()),
        }
    }

    /// Whether a column sorts the trials into groups, folds or attack types.
    pub fn is_tag(&self, column: usize) -> bool {
        self.attributes.iter().any(|(_, known)| *known == column)
            || self.attack_types == Some(column)
    }

    /// Under a heading such as `is_bonafide`, the label alone says which rows are attacks.
    pub fn labels_tell_liveness(&self) -> bool {
        let is_liveness = |column: usize| {
            let name = &self.profile.columns[column].name;
            ["bonafide", "live", "real"]
                .iter()
                .any(|word| name.ends_with(word))
        };
        self.has(Attack)
            && self.label_values.is_none()
            && self.column(Role::Label).is_some_and(is_liveness)
    }

    /// A column that has no role, and values such as `train` and `test`.
    pub fn subset_column(&self) -> Option<usize> {
        let is_subset = |value: &str| {
            SUBSETS
                .iter()
                .any(|subset| value.eq_ignore_ascii_case(subset))
        };
        let names_subsets =
            |&column: &usize| self.profile.columns[column].distinct().all(is_subset);
        self.free_columns().into_iter().find(names_subsets)
    }

    /// The `given` options, with those added that select this layout.
    pub fn as_options(&self, given: &ReadOptions) -> ReadOptions {
        let mut words: Vec<_> = self
            .given
            .iter()
            .map(|(word, column)| (word.as_str(), *column))
            .collect();
        words.retain(|(word, _)| Role::named(word).is_none());
        let is_left_unsaid = |role: Role, column: usize| {
            let is_named = role.headings().has(&self.profile.columns[column].heading);
            let is_class_id = matches!(role, Model | Subject) && !self.has(Role::Label);
            match role {
                Score => given.score_column.is_some(),
                Role::Label => false,
                _ => is_named && !is_class_id && !self.is_given(role),
            }
        };
        let roles = Role::ALL
            .into_iter()
            .filter_map(|role| Some((role, self.column(role)?)));
        words.extend(
            roles
                .filter(|&(role, column)| !is_left_unsaid(role, column))
                .map(|(role, column)| (role.name(), column)),
        );
        let mut options = given.clone();
        if !self.is_fully_given {
            options = given.changed(self.purpose, |table| {
                table.columns = Some(Columns::of(&words, &self.profile))
            });
        }
        ReadOptions {
            label_values: self.label_values.clone(),
            ..options
        }
    }

    /// The report's record of reading a file with this layout.
    pub fn reading(&self) -> Reading {
        let spares = self.spare_columns.lock().expect("no holder panics").clone();
        let shown: Vec<_> = spares
            .iter()
            .filter_map(|(field, _)| self.column_of(field))
            .collect();
        let word = |column: usize| match self.role_of(column) {
            Some(role) => Some(role.name()),
            None if self.ids.contains(&column) => Some("id"),
            None if self.attack_types == Some(column) => Some("attack type"),
            None if self.is_tag(column) => Some("group"),
            None if shown.contains(&column) => Some("attribute"),
            None => None,
        };
        let mut unused = Vec::new();
        let mut parts = Vec::new();
        if self.profile.has_names() || self.width > 8 {
            for column in self.filled_columns() {
                match word(column) {
                    Some(word) if self.profile.columns[column].name == word => {
                        parts.push(word.to_owned())
                    }
                    Some(word) => parts.push(format!("{word} in {}", self.profile.mention(column))),
                    None if self.filter.uses(column) => {}
                    None => unused.push(column),
                }
            }
        } else {
            parts.extend((0..self.width).map(|column| word(column).unwrap_or("-").to_owned()));
        }
        let kind = match (self.known, self.purpose) {
            (Some(known), _) => known.name.to_owned(),
            (None, Purpose::Trials) => "trials".to_owned(),
            (None, Purpose::OneClass(class)) => format!("{} scores", class.name()),
            (None, Purpose::ScoresForKey) => "scores".to_owned(),
            (None, Purpose::TrialList) => "a key file".to_owned(),
        };
        let mut layout = format!("{kind} ({})", parts.join(", "));
        if let Some(values) = &self.label_values
            && self.has(Role::Label)
        {
            layout += &format!(" with {values}");
        }
        self.profile.reading(layout, &unused)
    }
}

/// Whether a condition keeps or leaves out a subset such as `eval`.
pub fn picks_subsets(condition: &Condition) -> bool {
    SUBSETS.contains(&&*condition.value.to_lowercase())
}
