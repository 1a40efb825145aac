//! Which columns of a list of boxes hold what.

use crate::detections::measure::region::Corners;
use crate::error::question::Answer;
use crate::error::{Result, ensure, error};
use crate::input::SampleRow;
use crate::input::tables::columns::Columns;
use crate::input::tables::header::{normalise, words};
use crate::input::tables::lists::List;
use crate::input::tables::profile::{Column, Content, Profile};

/// The ways in which four numbers give a box, each by the roles of its columns.
const FORMS: [(Form, [&str; 4]); 3] = [
    (Form::Corners, ["left", "top", "right", "bottom"]),
    (Form::CornerAndSize, ["left", "top", "width", "height"]),
    (Form::CentreAndSize, ["cx", "cy", "width", "height"]),
];

/// Each role with the headings that mean it. Words such as `bbox` in front are dropped first.
const HEADINGS: [(&str, &[&str]); 12] = [
    (
        "image",
        &[
            "image",
            "name",
            "file",
            "path",
            "img",
            "imageid",
            "filename",
            "filepath",
            "imagename",
            "imagepath",
            "imgname",
            "frame",
        ],
    ),
    ("left", &["left", "xmin", "minx", "x0", "x1", "x"]),
    ("top", &["top", "ymin", "miny", "y0", "y1", "y"]),
    ("right", &["right", "xmax", "maxx", "x2", "x1"]),
    ("bottom", &["bottom", "ymax", "maxy", "y2", "y1"]),
    ("width", &["w", "width"]),
    ("height", &["h", "height"]),
    (
        "cx",
        &["cx", "xc", "xcenter", "xcentre", "centerx", "centrex"],
    ),
    (
        "cy",
        &["cy", "yc", "ycenter", "ycentre", "centery", "centrey"],
    ),
    (
        "score",
        &["score", "confidence", "conf", "probability", "prob"],
    ),
    (
        "difficult",
        &["difficult", "ignore", "ignored", "isdifficult"],
    ),
    (
        "class",
        &[
            "class",
            "label",
            "category",
            "classname",
            "classid",
            "categoryid",
            "labelname",
            "cls",
        ],
    ),
];
const PREFIXES: [&str; 9] = [
    "bbox",
    "box",
    "bb",
    "face",
    "det",
    "detection",
    "rect",
    "gt",
    "pred",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Corners,
    CornerAndSize,
    CentreAndSize,
}

impl Form {
    pub fn corners(self, [a, b, c, d]: [f64; 4]) -> Corners {
        match self {
            Self::Corners => [a, b, c, d],
            Self::CornerAndSize => [a, b, a + c, b + d],
            Self::CentreAndSize => [a - c / 2.0, b - d / 2.0, a + c / 2.0, b + d / 2.0],
        }
    }
}

#[derive(Clone)]
pub struct BoxColumns {
    /// Each role or user-defined name, with its column.
    pub words: Vec<(String, usize)>,
    pub form: Form,
    pub image: usize,
    pub numbers: [usize; 4],
}

impl BoxColumns {
    /// Returns `None` unless the words name an image, a box and, where one is needed, a score.
    fn new(words: &[(&str, usize)], has_scores: bool) -> Option<Self> {
        let column = |role: &str| {
            words
                .iter()
                .find(|(word, _)| *word == role)
                .map(|(_, column)| *column)
        };
        let complete = |(form, [a, b, c, d]): &(Form, [&str; 4])| {
            Some((*form, [column(a)?, column(b)?, column(c)?, column(d)?]))
        };
        let (form, numbers) = FORMS.iter().find_map(complete)?;
        // Beside four corners, a width and a height are the image's.
        let is_used = |(word, column): &&(&str, usize)| {
            numbers.contains(column) || FORMS.iter().all(|(_, roles)| !roles.contains(word))
        };
        let words = words
            .iter()
            .filter(is_used)
            .map(|&(word, column)| (word.to_owned(), column))
            .collect();
        (column("score").is_some() || !has_scores).then_some(Self {
            words,
            form,
            image: column("image")?,
            numbers,
        })
    }

    pub fn column(&self, word: &str) -> Option<usize> {
        self.words
            .iter()
            .find(|(known, _)| known == word)
            .map(|(_, column)| *column)
    }

    /// Whether the sampled rows are valid boxes when read with these columns.
    fn fits(&self, profile: &Profile) -> bool {
        let number = |field: &str| profile.decimal.parse(field.as_bytes());
        let is_box = |row: &SampleRow| {
            let [left, top, right, bottom] = self.form.corners(
                self.numbers
                    .map(|column| number(row.field(column)).unwrap_or(0.0)),
            );
            left <= right && top <= bottom
        };
        // One bad box among many is reported with its line.
        let faults = profile
            .rows
            .iter()
            .filter(|row| row.fields.len() >= profile.width() && !is_box(row))
            .count();
        self.numbers
            .iter()
            .all(|&column| profile.columns[column].holds_numbers())
            && 10 * faults <= profile.rows.len()
    }
}

fn role_names(heading: &str) -> impl Iterator<Item = &'static str> {
    let mut words = words(heading);
    let is_image = ["name", "file", "path"]
        .iter()
        .any(|ending| normalise(heading).ends_with(ending))
        && words
            .first()
            .is_some_and(|first| ["image", "img", "file", "photo"].contains(&first.as_str()));
    while words.len() > 1 && PREFIXES.contains(&words[0].as_str()) {
        words.remove(0);
    }
    let name = if is_image {
        "image".to_owned()
    } else {
        words.concat()
    };
    HEADINGS
        .iter()
        .filter(move |(_, headings)| headings.contains(&name.as_str()))
        .map(|(role, _)| *role)
}

pub fn is_known_heading(heading: &str) -> bool {
    heading.len() > 2 && role_names(heading).next().is_some()
}

/// Chooses the columns. `option` names the option that `given` comes from, for use in messages and
/// suggested answers.
pub fn choose(
    profile: &Profile,
    has_scores: bool,
    given: Option<&Columns>,
    option: &'static str,
) -> Result<BoxColumns> {
    let needed = if has_scores {
        "an image, a box and a score"
    } else {
        "an image and a box"
    };
    let mut words = match given {
        Some(given) => given.locate(profile, &format!("--{option}"))?,
        None => Vec::new(),
    };
    if !matches!(given, Some(Columns::ByPosition(_))) {
        add_named_columns(&mut words, profile);
    }
    if let Some(columns) = BoxColumns::new(&words, has_scores) {
        return Ok(columns);
    }
    ensure!(
        given.is_none(),
        error!(
            MissingColumn,
            "--{option} must name {needed}, as in image,left,top,width,height,score"
        )
        .at(&profile.file)
    );
    let lists = profile.lists();
    let mut readings = if lists.is_empty() {
        by_position(profile, has_scores)
    } else {
        of_lists(&lists, &words, has_scores)
    };
    ensure!(
        lists.is_empty() || !readings.is_empty(),
        error!(
            UnsupportedFormat,
            "a row must be one box, with its image and any score; if the rows have lists of \
             boxes, DataFrame.explode in pandas or polars gives each a row"
        )
        .at(&profile.file)
    );
    if let [only] = &readings[..]
        && !lists.is_empty()
    {
        return Ok(only.clone());
    }
    readings.retain(|reading| reading.fits(profile));
    // The documented order is accepted without asking, unless a heading, an extra column or the
    // look of the scores contradicts it.
    let is_documented = |reading: &BoxColumns| {
        let agrees = words
            .iter()
            .all(|&(word, column)| reading.column(word) == Some(column));
        let has_plain_scores =
            !has_scores || reading.column("score") == Some(5) && !could_be_scores_first(profile);
        let explains_all = reading.words.len() == profile.width() || profile.has_names();
        reading.form == Form::Corners
            && reading.numbers == [1, 2, 3, 4]
            && agrees
            && has_plain_scores
            && explains_all
            && reading.column("difficult").is_none()
    };
    if let Some(reading) = readings.iter().find(|reading| is_documented(reading))
        && lists.is_empty()
    {
        return Ok(reading.clone());
    }
    let answer = |reading: &BoxColumns| {
        let words: Vec<_> = reading
            .words
            .iter()
            .map(|(word, column)| (word.as_str(), *column))
            .collect();
        Answer::default().with(option, Columns::of(&words, profile))
    };
    let usual = if has_scores {
        "image left top right bottom score"
    } else {
        "image left top right bottom"
    };
    let cause = if lists.is_empty() {
        format!(
            "the rows are not `{usual}` with left ≤ right and top ≤ bottom, and no header names \
             {needed}"
        )
    } else {
        "a list of four numbers could be two corners, or a corner or the centre with a size"
            .to_owned()
    };
    Err(profile
        .question(cause, readings.iter().map(answer).collect())
        .into())
}

fn add_named_columns(words: &mut Vec<(&str, usize)>, profile: &Profile) {
    for (role, headings) in HEADINGS {
        let is_open = |&column: &usize| {
            words
                .iter()
                .all(|&(word, taken)| word != role && taken != column)
        };
        let mut named =
            profile.columns_where(|column| role_names(&column.heading).any(|name| name == role));
        named.retain(is_open);
        named.sort_by_key(|&column| {
            headings
                .iter()
                .position(|heading| profile.columns[column].name.ends_with(heading))
        });
        words.extend(named.first().map(|&column| (role, column)));
    }
    // Under any other heading, the first column of text names the images.
    if let Some(first_text) = profile
        .columns
        .iter()
        .position(|column| column.content == Content::Text)
        && profile.has_names()
        && words
            .iter()
            .all(|&(word, column)| word != "image" && column != first_text)
    {
        words.push(("image", first_text));
    }
}

/// Every reading of a list of four numbers as the box, perhaps with the score after them. `named`
/// are the roles of the other columns.
fn of_lists(lists: &[List], named: &[(&str, usize)], has_scores: bool) -> Vec<BoxColumns> {
    let mut readings = Vec::new();
    for list in lists
        .iter()
        .filter(|list| matches!(list.shape[..], [4 | 5]))
    {
        let forms = if normalise(list.name).contains("xyxy") {
            &FORMS[..1]
        } else {
            &FORMS
        };
        for (_, roles) in forms {
            let in_list = roles
                .iter()
                .copied()
                .chain(["score"])
                .zip(list.columns.clone());
            let others = named
                .iter()
                .copied()
                .filter(|(word, _)| !FORMS.iter().any(|(_, roles)| roles.contains(word)));
            let mut words: Vec<_> = others.collect();
            let in_list: Vec<_> = in_list
                .filter(|(role, _)| words.iter().all(|(word, _)| word != role))
                .collect();
            words.extend(in_list);
            readings.extend(BoxColumns::new(&words, has_scores));
        }
    }
    readings
}

/// Every reading with the image first, and the four numbers of the box side by side.
fn by_position(profile: &Profile, has_scores: bool) -> Vec<BoxColumns> {
    let (columns, mut readings) = (&profile.columns, Vec::new());
    let is_flag = |column: &Column| {
        column.distinct().all(|value| ["0", "1"].contains(&value))
            && column.count(|value| value == "0") > 0
    };
    let image = usize::from(profile.is_index(0));
    let orders = FORMS
        .map(|(_, roles)| roles)
        .into_iter()
        .chain([["left", "right", "top", "bottom"]]);
    for (roles, first) in orders.flat_map(|roles| {
        (image + 1..profile.width().saturating_sub(3).min(5)).map(move |first| (roles, first))
    }) {
        let others: Vec<_> = (image + 1..profile.width())
            .filter(|column| !(first..first + 4).contains(column))
            .take(8)
            .collect();
        let scores: Vec<_> = if has_scores {
            others
                .iter()
                .copied()
                .filter(|&other| columns[other].holds_numbers())
                .map(Some)
                .collect()
        } else {
            vec![None]
        };
        for score in scores {
            let mut words: Vec<_> = roles
                .into_iter()
                .zip(first..)
                .chain([("image", image)])
                .collect();
            words.extend(score.map(|score| ("score", score)));
            let rest = || others.iter().copied().filter(|&other| Some(other) != score);
            let class = rest()
                .find(|&other| columns[other].content == Content::Text && !profile.has_names());
            words.extend(class.map(|column| ("class", column)));
            if let Some(flag) = rest().find(|&other| is_flag(&columns[other]) && !has_scores) {
                readings.extend(BoxColumns::new(
                    &[&words[..], &[("difficult", flag)]].concat(),
                    has_scores,
                ));
            }
            readings.extend(BoxColumns::new(&words, has_scores));
        }
    }
    readings
}

/// VOC's own result files put the score before the box.
fn could_be_scores_first(profile: &Profile) -> bool {
    let is_probability = |column: usize| {
        let values = || {
            profile.columns[column]
                .distinct()
                .filter_map(|value| profile.decimal.parse(value.as_bytes()))
        };
        values().all(|value| (0.0..=1.0).contains(&value))
    };
    profile.columns[1].content == Content::Fractions && is_probability(1) && !is_probability(5)
}
