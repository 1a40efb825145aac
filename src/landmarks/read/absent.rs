//! True points that were not annotated, and the values that stand for them.

use std::fmt;
use std::str::FromStr;

use crate::error::question::Answer;
use crate::error::{Error, OrFail, Question, Result, error};
use crate::landmarks::measure::shapes::{ABSENT, Face, Point, Shapes, bounds, is_present};
use crate::support::text::{counted, quoted};

/// What marks a true point as absent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AbsentMark {
    /// Every number is a coordinate.
    None,
    /// A point with this x, and any y, is absent.
    X(f64),
    /// A point at exactly this position is absent.
    Point(Point),
}

/// MUCT writes 0,0, and AFLW an x of −1.
const USUAL_MARKS: [AbsentMark; 2] = [AbsentMark::Point([0.0, 0.0]), AbsentMark::X(-1.0)];

impl AbsentMark {
    fn is_on(self, point: &Point) -> bool {
        match self {
            Self::None => false,
            Self::X(x) => point[0] == x,
            Self::Point(mark) => *point == mark,
        }
    }

    /// Whether the mark is on two points of `face`, or on one far from all the others.
    fn stands_out_in(self, face: &Face) -> bool {
        let (marked, others): (Vec<Point>, Vec<Point>) = face
            .points
            .iter()
            .filter(|point| is_present(point))
            .partition(|point| self.is_on(point));
        if marked.is_empty() || others.len() < 4 {
            return false;
        }
        let [left, top, right, bottom] = bounds(&others);
        let [x, y] = marked[0];
        let gap = (x - x.clamp(left, right)).hypot(y - y.clamp(top, bottom));
        marked[1..].contains(&marked[0]) || gap > 0.5 * (right - left).hypot(bottom - top)
    }
}

/// Makes the true points that match `mark` absent. If no mark is given but a usual one seems to be
/// in use, fails with a question.
pub fn apply(mark: Option<AbsentMark>, truth: &mut Shapes) -> Result<()> {
    if let Some(mark) = mark {
        for point in truth
            .faces
            .iter_mut()
            .flat_map(|face| &mut face.points)
            .filter(|point| mark.is_on(point))
        {
            *point = ABSENT;
        }
        return Ok(());
    }
    for mark in USUAL_MARKS {
        let Some(face) = truth.faces.iter().find(|face| mark.stands_out_in(face)) else {
            continue;
        };
        let count = truth
            .faces
            .iter()
            .flat_map(|face| &face.points)
            .filter(|point| mark.is_on(point))
            .count();
        let place = if let AbsentMark::X(_) = mark {
            "x ="
        } else {
            "the place"
        };
        return Err(Error::from(Question {
            file: face.place.clone(),
            first_row: None,
            cause: format!(
                "{place} {mark} may mark a point as absent; it is on {}, first in {}",
                counted(count, "true point"),
                quoted(&face.name)
            ),
            answers: [mark, AbsentMark::None]
                .map(|mark| Answer::default().with("absent", mark))
                .into(),
            hint: None,
        }));
    }
    Ok(())
}

impl FromStr for AbsentMark {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |text: &str| {
            text.trim()
                .parse()
                .ok()
                .or_fail(|| error!(InvalidOption, "write it like 0,0 or -1, or none"))
        };
        match text.split_once(',') {
            _ if text.eq_ignore_ascii_case("none") => Ok(Self::None),
            Some((x, y)) => Ok(Self::Point([number(x)?, number(y)?])),
            None => number(text).map(Self::X),
        }
    }
}

impl fmt::Display for AbsentMark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::None => f.write_str("none"),
            Self::X(x) => write!(f, "{x}"),
            Self::Point([x, y]) => write!(f, "{x},{y}"),
        }
    }
}
