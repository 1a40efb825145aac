//! The arrays of an `.npz`, a `.mat` or a JSON file, and choosing among them.

use super::in_memory::{Arrays, RawArray};
use crate::error::{Locate, Result, ensure, error};
use crate::input::arrays::array::Array;
use crate::input::arrays::{mat, npy};
use crate::input::bytes::files::Files;
use crate::input::bytes::stored::Stored;
use crate::input::bytes::zip::Member;
use crate::report::Reading;
use crate::support::text::{first_few, printable, quoted};

pub struct NamedArrays {
    pub file: String,
    /// An array that cannot be read is an error only if it is needed.
    arrays: Vec<(String, Result<Array>)>,
    /// Whether the user chose these arrays by name.
    are_chosen: bool,
    files: Files,
}

impl NamedArrays {
    /// `wanted` is what the user wrote after the file's name, if anything.
    pub fn of_npz(
        file: &str,
        members: &[Member],
        wanted: Option<&str>,
        files: &Files,
    ) -> Result<Self> {
        let named = members
            .iter()
            .filter_map(|member| Some((member.name.strip_suffix(".npy")?.to_owned(), member)));
        let read = |(name, member): (String, &Member)| {
            let stored = member.stored(files.memory().allowance("holding an array"));
            (
                name,
                stored.and_then(|stored| npy::read(String::new(), &stored, files.memory())),
            )
        };
        let arrays = choose(named.collect(), wanted)?.into_iter().map(read);
        Ok(Self::new(file, arrays.collect(), wanted, files))
    }

    pub fn of_mat(
        file: &str,
        stored: &Stored,
        wanted: Option<&str>,
        files: &Files,
    ) -> Result<Self> {
        let (variables, mut arrays) = (mat::read(stored, files.memory())?, Vec::new());
        for (name, value) in variables {
            value.flatten(name, files.memory(), &mut arrays);
        }
        Ok(Self::new(file, choose(arrays, wanted)?, wanted, files))
    }

    pub fn of_json(
        file: &str,
        arrays: Vec<(String, Result<Array>)>,
        wanted: Option<&str>,
        files: &Files,
    ) -> Result<Self> {
        Ok(Self::new(file, choose(arrays, wanted)?, wanted, files))
    }

    pub fn of_memory(arrays: &Arrays, files: &Files) -> Self {
        let read = |column: &RawArray| {
            (
                column.heading.clone().unwrap_or_default(),
                npy::of_memory(column),
            )
        };
        Self {
            are_chosen: true,
            ..Self::new(
                &arrays.name,
                arrays.columns.iter().map(read).collect(),
                None,
                files,
            )
        }
    }

    fn new(
        file: &str,
        arrays: Vec<(String, Result<Array>)>,
        wanted: Option<&str>,
        files: &Files,
    ) -> Self {
        let is_alone = arrays.len() == 1 && wanted.is_none();
        let placed = |(name, array): (String, Result<Array>)| {
            let place = if is_alone {
                file.to_owned()
            } else {
                format!("{file}:{}", printable(&name))
            };
            let array = array.at(|| place.clone()).map(|mut array| {
                (array.name, array.heading) = (place, heading(&name).to_owned());
                array
            });
            (name, array)
        };
        Self {
            file: file.to_owned(),
            arrays: arrays.into_iter().map(placed).collect(),
            are_chosen: wanted.is_some(),
            files: files.clone(),
        }
    }

    pub fn len(&self) -> usize {
        self.arrays.len()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.arrays.iter().map(|(name, _)| name.as_str())
    }

    /// The only array. Fails if there are several.
    pub fn into_array(mut self) -> Result<Array> {
        ensure!(
            self.arrays.len() == 1,
            error!(
                Ambiguous,
                "it holds the arrays {}; name one, as in {}:{}",
                self.describe(),
                self.file,
                printable(&self.arrays[0].0)
            )
            .at(&self.file)
        );
        self.arrays.remove(0).1
    }

    /// The arrays that make a table, with their headings. If `is_heading` knows some names, those
    /// arrays set the number of rows, and any that do not fit are left out.
    pub fn into_columns(self, is_heading: &dyn Fn(&str) -> bool) -> Result<Vec<(String, Array)>> {
        let rows_of = |array: &Result<Array>| array.as_ref().map(Array::rows).ok();
        let has_headings = !self.are_chosen && self.names().any(|name| is_heading(heading(name)));
        let is_needed = |(name, array): &(String, Result<Array>)| {
            let is_one_value = array.as_ref().is_ok_and(|array| array.len() == 1);
            self.are_chosen || (!is_one_value && (!has_headings || is_heading(heading(name))))
        };
        let needed: Vec<_> = self.arrays.iter().map(is_needed).collect();
        let mut lengths = self
            .arrays
            .iter()
            .zip(&needed)
            .filter(|(_, is_needed)| **is_needed);
        let rows = lengths.find_map(|((_, array), _)| rows_of(array));
        let not_columns = error!(
            ShapeMismatch,
            "its arrays {} are not the columns of one table; name the one to read as {}:NAME, or \
             several as {}:NAME,NAME",
            self.describe(),
            self.file,
            self.file
        );
        let not_columns = not_columns.at(&self.file);
        let are_chosen = self.are_chosen;
        let columns =
            self.take(|index, _, array| needed[index] || rows.is_some() && rows_of(array) == rows)?;
        // Nothing says which of two matrices is meant.
        let matrices = columns.iter().filter(|(_, array)| !array.is_list()).count();
        if rows.is_none()
            || (matrices > 1 && !are_chosen)
            || columns.iter().any(|(_, array)| Some(array.rows()) != rows)
        {
            return Err(not_columns);
        }
        Ok(columns)
    }

    /// The arrays that pass `test`, which is given their number and name. The report names the
    /// others.
    pub fn take(
        self,
        test: impl Fn(usize, &str, &Result<Array>) -> bool,
    ) -> Result<Vec<(String, Array)>> {
        let (mut taken, mut left_out) = (Vec::new(), Vec::new());
        for (index, (name, array)) in self.arrays.into_iter().enumerate() {
            if test(index, &name, &array) {
                taken.push((name, array?));
            } else {
                left_out.push(quoted(name));
            }
        }
        if !left_out.is_empty() {
            let names = first_few(taken.iter().map(|(name, _)| quoted(name)), taken.len());
            let mut reading = Reading::new(&self.file, format!("the arrays {names}"));
            reading
                .left_out
                .push(first_few(left_out.iter().cloned(), left_out.len()));
            self.files.record(reading);
        }
        Ok(taken)
    }

    fn describe(&self) -> String {
        list(self.arrays.iter().map(|(name, array)| match array {
            Ok(array) => format!("{} {:?}", quoted(name), array.shape),
            Err(_) => quoted(name),
        }))
    }
}

/// The name of an array without those of the structs that it is in.
pub fn heading(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// `wanted` names an array or a struct, or several with commas between them.
fn choose<T>(mut all: Vec<(String, T)>, wanted: Option<&str>) -> Result<Vec<(String, T)>> {
    ensure!(!all.is_empty(), NotFound, "it holds no array");
    let Some(wanted) = wanted else {
        return Ok(all);
    };
    let arrays = list(all.iter().map(|(name, _)| quoted(name)));
    let is_one_name = all.iter().any(|(name, _)| name == wanted);
    let mut chosen = Vec::new();
    for wanted in wanted.split(|character| character == ',' && !is_one_name) {
        let is_meant = |(name, _): &mut (String, T)| {
            name.strip_prefix(wanted)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let before = chosen.len();
        chosen.extend(all.extract_if(.., is_meant));
        ensure!(
            chosen.len() > before,
            NotFound,
            "it has no array named {}, only {arrays}",
            quoted(wanted)
        );
    }
    Ok(chosen)
}

fn list(arrays: impl Iterator<Item = String>) -> String {
    arrays.take(20).collect::<Vec<_>>().join(", ")
}
