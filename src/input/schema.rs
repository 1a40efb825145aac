//! Finding the role of each column of a table, by one rule for every command.
//!
//! A role goes to the column that the user states; or else to the one whose heading names it; or
//! else to its position in a known layout; or else to the only column that could hold it. Otherwise
//! the user is asked.

use crate::error::Result;
use crate::error::question::Answer;
use crate::input::tables::header::words;
use crate::input::tables::profile::{Column, Content, Profile};
/// The headings of a role, in tiers from the surest down. A tier lists its headings with spaces
/// between them, in lower case and without punctuation. `*id` is any heading whose last word is
/// `id`, and `template*` any whose first is `template`.
#[derive(Clone, Copy)]
pub struct Headings(pub &'static [&'static str]);

/// The headings of a column that names the rows.
pub const NAMES: Headings = Headings(&[
    "filename filepath *file *path imagename imgname imagepath imgpath fname",
    "*image *img image* img* file* utt* imageid imgid uttid",
    "*name *sample sampleid",
    "*id uid pid vid faceid userid personid subjectid spkid",
    "face *frame *label *subject *person *identity *user",
]);

impl Headings {
    /// The tier that has `heading`, from 0.
    pub fn tier_of(self, heading: &str) -> Option<usize> {
        let words = words(heading);
        let name = words.concat();
        let matches = |pattern: &str| match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
            (Some(last), _) => words.last().is_some_and(|word| word == last),
            (_, Some(first)) => words.first().is_some_and(|word| word == first),
            _ => name == pattern,
        };
        self.0.iter().position(|tier| tier.split(' ').any(matches))
    }

    pub fn has(self, heading: &str) -> bool {
        self.tier_of(heading).is_some()
    }

    /// The `open` columns whose headings are in the best tier that any of them matches.
    pub fn find(self, profile: &Profile, open: &[usize]) -> Vec<usize> {
        let tiers: Vec<_> = open
            .iter()
            .filter_map(|&column| Some((self.tier_of(&profile.columns[column].heading)?, column)))
            .collect();
        let surest = tiers.iter().map(|&(tier, _)| tier).min();
        tiers
            .into_iter()
            .filter(|&(tier, _)| Some(tier) == surest)
            .map(|(_, column)| column)
            .collect()
    }
}

/// What a column can be for.
#[derive(Clone, Copy)]
pub struct ColumnRole {
    /// Its word in known layouts and in messages, which is also one of its headings.
    pub name: &'static str,
    pub headings: Headings,
    /// Whether a column's values would suit the role.
    pub suits: fn(&Column) -> bool,
    /// The option by which the user can state the column.
    pub option: Option<&'static str>,
    /// Whether the values are looked up in another file. A wrong column then fails the look-up, so
    /// the first candidate is tried, unless it is a row counter and could match by chance.
    pub is_id: bool,
}

impl ColumnRole {
    /// A role that is found only by its heading, or in a known layout.
    pub const fn new(name: &'static str, headings: &'static [&'static str]) -> Self {
        Self {
            name,
            headings: Headings(headings),
            suits: |_| false,
            option: None,
            is_id: false,
        }
    }

    /// The names of the rows.
    pub const NAME: Self = Self {
        suits: |column| column.content == Content::Text,
        is_id: true,
        ..Self::new("name", NAMES.0)
    };

    /// Picks the role's column from `candidates`, or asks if that is ambiguous.
    fn choose(&self, profile: &Profile, candidates: &[usize]) -> Result<Option<usize>> {
        match *candidates {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            [first, ..] if self.is_id && profile.columns[first].content != Content::Counter => {
                Ok(Some(first))
            }
            _ => {
                let mut cause = format!(
                    "the {} could be in {}",
                    self.name,
                    profile.mention_all(candidates)
                );
                let mut answers = Vec::new();
                match self.option {
                    Some(option) => {
                        answers.extend(candidates.iter().map(|&column| {
                            Answer::default().with(option, profile.reference(column))
                        }))
                    }
                    None => {
                        cause += &format!("; give only the right one the heading `{}`", self.name)
                    }
                }
                Err(profile.question(cause, answers).into())
            }
        }
    }
}

/// The roles of one kind of table.
pub struct Schema<const N: usize> {
    pub roles: [ColumnRole; N],
    /// The layouts that need no header, each a list of roles. `...` stands for any columns, and
    /// applies only to a table without a header.
    pub layouts: &'static [&'static str],
}

impl<const N: usize> Schema<N> {
    /// Whether `heading` names a role, and so shows a row to be the header.
    pub fn knows(&self, heading: &str) -> bool {
        self.roles.iter().any(|role| role.headings.has(heading))
    }

    /// The column of each role, if it has one. `stated` has what the user said of each, and `taken`
    /// the columns that are in use already.
    pub fn resolve(
        &self,
        profile: &Profile,
        stated: [Option<&str>; N],
        taken: &[usize],
    ) -> Result<[Option<usize>; N]> {
        let mut columns = profile.filled_columns();
        columns.retain(|column| !taken.contains(column));
        let open = |found: &[Option<usize>; N]| -> Vec<usize> {
            columns
                .iter()
                .copied()
                .filter(|&column| !found.contains(&Some(column)))
                .collect()
        };
        let mut found = [None; N];
        for (index, role) in self.roles.iter().enumerate() {
            if let Some(name) = stated[index] {
                found[index] = Some(
                    profile.require(name, &format!("--{}", role.option.unwrap_or(role.name)))?,
                );
            }
        }
        for (index, role) in self.roles.iter().enumerate() {
            if found[index].is_none() {
                found[index] = role.choose(profile, &role.headings.find(profile, &open(&found)))?;
            }
        }
        let agrees = |known: &[Option<usize>; N]| {
            found
                .iter()
                .zip(known)
                .all(|(found, known)| found.is_none() || found == known)
        };
        if let Some(known) = self
            .layouts
            .iter()
            .filter_map(|layout| self.place(layout, &columns, profile))
            .find(agrees)
        {
            return Ok(known);
        }
        for (index, role) in self.roles.iter().enumerate() {
            if found[index].is_none() {
                let mut candidates = open(&found);
                candidates.retain(|&column| (role.suits)(&profile.columns[column]));
                found[index] = role.choose(profile, &candidates)?;
            }
        }
        Ok(found)
    }

    /// The column of each role in `layout`, if `columns` are enough for it.
    fn place(
        &self,
        layout: &str,
        columns: &[usize],
        profile: &Profile,
    ) -> Option<[Option<usize>; N]> {
        let mut words: Vec<_> = layout.split(' ').collect();
        if let Some(gap) = words.iter().position(|word| *word == "...")
            && !profile.has_names()
        {
            let length = (columns.len() + 1).checked_sub(words.len())?;
            words.splice(gap..=gap, vec!["-"; length]);
        }
        (words.len() == columns.len() && !words.contains(&"...")).then(|| {
            self.roles
                .map(|role| Some(columns[words.iter().position(|word| *word == role.name)?]))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::tables::profile::tests::profile;

    const WEIGHTS: Schema<2> = Schema {
        roles: [
            ColumnRole {
                suits: Column::holds_numbers,
                ..ColumnRole::new("weight", &["weight"])
            },
            ColumnRole::NAME,
        ],
        layouts: &["name ... weight"],
    };

    #[test]
    fn headings_match_as_whole_words() {
        for heading in ["face_id", "FaceID", "File Name", "image_path", "face"] {
            assert!(NAMES.has(heading), "{heading}");
        }
        for heading in ["MagFace", "hybrid", "profile", "valid"] {
            assert!(!NAMES.has(heading), "{heading}");
        }
    }

    #[test]
    fn each_step_comes_before_the_next() {
        let resolve = |text: &str, stated| WEIGHTS.resolve(&profile(text), [stated, None], &[]);
        assert_eq!(
            resolve("name,weight,x\na,.5,.6\n", Some("x")).unwrap(),
            [Some(2), Some(0)]
        );
        assert_eq!(
            resolve("name,weight,x\na,.5,.6\n", None).unwrap(),
            [Some(1), Some(0)]
        );
        assert_eq!(
            resolve("a,.5,.6\nb,.7,.8\n", None).unwrap(),
            [Some(2), Some(0)]
        );
        assert_eq!(resolve("x,name\n.5,a\n", None).unwrap(), [Some(0), Some(1)]);
        assert!(
            resolve("name,x,y\na,.5,.6\n", None)
                .unwrap_err()
                .question()
                .is_some()
        );
    }
}
