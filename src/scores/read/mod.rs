//! Reading a set of scores, in whichever layout it comes.

mod content;
mod decode;
mod infer;
mod join;
mod key;
mod layout;
mod recognise;
mod roles;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, bail, ensure};

pub use recognise::Parser;
pub use roles::Columns;

use self::decode::Decoded;
use self::join::Join;
use self::key::{IdColumns, Key};
use self::layout::Layout;
use self::recognise::{Purpose, Request};
use super::collector::{Collected, Collecting, Collector};
use super::system::Input;
use super::trial::Class;
use crate::input::{self, ArrayOrText, Table};
use crate::parallel::in_lanes;
use crate::report::Set;

/// Where one set of one system comes from.
#[derive(Clone)]
pub enum Origin {
    /// A file, or a directory of part files.
    Trials(PathBuf),
    Keyed {
        scores: PathBuf,
        key: PathBuf,
    },
    Separate {
        genuine: PathBuf,
        impostor: PathBuf,
    },
}

impl Origin {
    pub fn name(&self) -> String {
        match self {
            Self::Trials(path) | Self::Keyed { scores: path, .. } => input::name_of(path),
            Self::Separate { genuine, impostor } => {
                format!("{} + {}", input::name_of(genuine), input::name_of(impostor))
            }
        }
    }
}

#[derive(Default)]
pub struct Reader {
    pub columns: Option<Columns>,
    pub key_columns: Option<Columns>,
    pub parser: Option<Parser>,
    pub ignores_extra_scores: bool,
    /// The column to take each trial's group from.
    pub group_by: Option<String>,
    /// Keys are kept, since one may serve every system and may come from a pipe.
    pub keys: Mutex<Vec<(PathBuf, Arc<Key>)>>,
}

impl Reader {
    pub fn input<'a>(&'a self, set: Set, origin: &'a Origin) -> Input<'a> {
        Input::new(Some(set), origin.name(), |collecting| self.read(origin, collecting))
    }

    fn read(&self, origin: &Origin, collecting: &Collecting) -> Result<Collected> {
        let started = std::time::Instant::now();
        let (collected, layout) = match origin {
            Origin::Trials(path) if path.is_dir() => self.read_parts(path, collecting)?,
            Origin::Trials(path) => self.read_table(Table::open(path)?, Purpose::Trials, collecting)?,
            Origin::Keyed { scores, key } => self.read_keyed(scores, key, collecting)?,
            Origin::Separate { genuine, impostor } => {
                let read = |path: &Path, class| {
                    self.read_table(Table::open(path)?, Purpose::OneClass(class), collecting)
                };
                let ((genuine, _), (impostor, layout)) =
                    (read(genuine, Class::Genuine)?, read(impostor, Class::Impostor)?);
                (Collected::merge(vec![genuine, impostor])?, layout)
            }
        };
        log::debug!("{}: read and sorted in {:.3} s", origin.name(), started.elapsed().as_secs_f64());
        require_both_classes(&collected, &layout, origin)?;
        Ok(collected)
    }

    fn layout_of(&self, table: &mut Table, purpose: Purpose) -> Result<Layout> {
        let request = match purpose {
            Purpose::Key => Request { purpose, columns: self.key_columns.as_ref(), parser: None },
            _ => Request { purpose, columns: self.columns.as_ref(), parser: self.parser },
        };
        let mut layout = request.layout_of(table)?;
        layout.group = self.group_by.as_ref().and_then(|name| layout.find(name));
        Ok(layout)
    }

    fn require_group(&self, layouts: &[&Layout], file: &str) -> Result<()> {
        if let Some(name) =
            self.group_by.as_ref().filter(|_| layouts.iter().all(|layout| layout.group.is_none()))
        {
            let known: Vec<_> = layouts
                .iter()
                .flat_map(|layout| &layout.names)
                .filter(|name| !name.is_empty())
                .map(input::quoted)
                .collect();
            let known = if known.is_empty() { String::new() } else { format!(", only {}", known.join(", ")) };
            bail!(
                "{file} has no column `{name}` to group by{known}; name it in --columns, or give a table with --subject-table"
            );
        }
        Ok(())
    }

    fn read_table(
        &self,
        mut table: Table,
        purpose: Purpose,
        collecting: &Collecting,
    ) -> Result<(Collected, Layout)> {
        let layout = self.layout_of(&mut table, purpose)?;
        self.require_group(&[&layout], &table.name)?;
        let states = table.scan(
            || (collecting.collector(), Decoded::default()),
            |(collector, decoded), rows| layout.decode(rows, decoded, &mut |batch| batch.add_to(collector)),
        )?;
        let collectors = states.into_iter().map(|(collector, _)| collector).collect();
        Ok((Collector::finish_all(collectors)?, layout))
    }

    /// The `part-*` files of a directory, as Spark writes them, or the `data_*` files of DuckDB.
    fn read_parts(&self, directory: &Path, collecting: &Collecting) -> Result<(Collected, Layout)> {
        let name = directory.display();
        let mut parts = input::files_in(directory)?;
        parts.retain(|path| {
            path.file_name().is_some_and(|file| {
                ["part", "data_"].iter().any(|start| file.as_encoded_bytes().starts_with(start.as_bytes()))
            })
        });
        ensure!(
            !parts.is_empty(),
            "{name} is a directory with no part files (part* or data_*); name a score file, or use `evaluate collect {name}`"
        );
        ensure!(
            !directory.join("_temporary").exists(),
            "{name} holds _temporary, so the job that writes it has not finished"
        );
        let read_part = |path: &PathBuf| {
            let table = Table::open_maybe_empty(path)?;
            let has_data =
                table.sample().rows.iter().enumerate().any(|(index, row)| index > 0 || row.has_number());
            has_data.then(|| self.read_table(table, Purpose::Trials, collecting)).transpose()
        };
        let read = in_lanes(&parts, read_part).into_iter().collect::<Result<Vec<_>>>()?;
        let (collected, mut layouts): (Vec<_>, Vec<_>) = read.into_iter().flatten().unzip();
        let layout = layouts.pop().with_context(|| format!("every part file in {name} is empty"))?;
        if let Some(other) = layouts.iter().find(|other| other.roles != layout.roles) {
            bail!(
                "the part files in {name} differ: some are {layout} and some {other}; name the columns with --columns"
            );
        }
        Ok((Collected::merge(collected)?, layout))
    }

    fn read_keyed(
        &self,
        scores: &Path,
        key_path: &Path,
        collecting: &Collecting,
    ) -> Result<(Collected, Layout)> {
        let open_key = || -> Result<_> {
            let mut table = Table::open(key_path)?;
            Ok((self.layout_of(&mut table, Purpose::Key)?, table))
        };
        let mut table = match ArrayOrText::open(scores)? {
            ArrayOrText::Text(source) => Table::from_source(*source)?,
            ArrayOrText::Array(array) => {
                let (layout, key) = open_key()?;
                self.require_group(&[&layout], &key.name)?;
                return Ok((
                    Collector::finish_all(vec![join::by_position(&array, key, &layout, collecting)?])?,
                    layout,
                ));
            }
        };
        let layout = self.layout_of(&mut table, Purpose::ScoresForKey)?;
        let agree = |key: &Layout| {
            IdColumns::shared_by(&layout, key)
                .with_context(|| format!("{} and {}", table.name, input::name_of(key_path)))
        };
        let keys = || self.keys.lock().expect("no holder panics");
        let serves = |(path, key): &&(PathBuf, Arc<Key>)| {
            path == key_path && agree(&key.layout).is_ok_and(|(_, ids)| ids == key.ids)
        };
        let known = keys().iter().find(serves).map(|(_, key)| key.clone());
        let key = match known {
            Some(key) => key,
            None => {
                let (key_layout, key_table) = open_key()?;
                let (_, ids) = agree(&key_layout)?;
                let key = Arc::new(Key::read(key_table, key_layout, ids, collecting.memory())?);
                // One for dev and one for eval; systems with a key each need no more.
                let mut keys = keys();
                keys.insert(0, (key_path.to_owned(), key.clone()));
                keys.truncate(2);
                key
            }
        };
        self.require_group(&[&layout, &key.layout], &table.name)?;
        let (ids, _) = agree(&key.layout)?;
        let join =
            Join { key: &key, layout: &layout, ids: &ids, ignores_extra_scores: self.ignores_extra_scores };
        Ok((Collector::finish_all(join.run(table, collecting)?)?, key.layout.clone()))
    }
}

fn require_both_classes(collected: &Collected, layout: &Layout, origin: &Origin) -> Result<()> {
    let Some(class) =
        [Class::Genuine, Class::Impostor].into_iter().find(|&class| collected.valid(class) == 0)
    else {
        return Ok(());
    };
    let (name, kind) = (origin.name(), class.name());
    ensure!(
        collected.failed(class) == 0,
        "{name}: every {kind} comparison failed (nan), so there are no error rates"
    );
    let mut readings = if let Origin::Trials(_) = origin { layout.other_readings() } else { Vec::new() };
    if collected.valid(Class::Attack) > 0 {
        let option = if let Origin::Keyed { .. } = origin { "--key-columns" } else { "--columns" };
        readings.insert(0, format!("{option} {}", layout.as_option().replace("attack", "kind")));
    }
    let advice = match (&readings[..], layout.has(roles::Role::Label)) {
        ([_, ..], _) => format!("if that is the wrong reading, choose one of\n  {}", readings.join("\n  ")),
        ([], true) => "error rates need both classes".to_owned(),
        ([], false) => "a row is genuine when its model and subject are the same text; use --columns or --dev-keys if classes are given otherwise".to_owned(),
    };
    bail!("{name} has no {kind} scores when read as {layout}; {advice}")
}
