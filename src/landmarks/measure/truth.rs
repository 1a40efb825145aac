//! Pairing fits with their true shapes.

use super::comparison::{Comparison, Fit};
use super::markup::{Markup, Normaliser};
use super::shapes::{Face, Shapes, is_present};
use crate::error::{Locate, OrFail, Result, bail, ensure, error};
use crate::input::Files;
use crate::support::names::Names;
use crate::support::text::{counted, first_few, quoted};
use crate::trials::ids::IdIndex;

/// The true shapes that fits are judged by.
pub struct Truth {
    pub shapes: Shapes,
    /// The faces that count, each with its index and its normaliser.
    judged: Vec<(usize, f64)>,
    pub points: usize,
    index: IdIndex,
}

impl Truth {
    pub fn new(
        shapes: Shapes,
        excluded: &[String],
        markup: Option<Markup>,
        normaliser: &Normaliser,
    ) -> Result<Self> {
        let index = index_by_name(&shapes)?;
        let mut counted_faces: Vec<_> = shapes
            .faces
            .iter()
            .enumerate()
            .filter(|(_, face)| !excluded.contains(&face.name))
            .collect();
        if !shapes.is_nameless {
            counted_faces.sort_by_key(|(_, face)| &face.name);
        }
        let mut counts: Vec<_> = counted_faces
            .iter()
            .map(|(_, face)| face.points.len())
            .collect();
        counts.sort_unstable();
        let points = *counts
            .get(counts.len() / 2)
            .or_fail(|| error!(EmptyInput, "every face of {} is excluded", shapes.source))?;
        if let Some(markup) = markup {
            markup.check(points)?;
        }
        let judge = |&(index, face): &(usize, &Face)| {
            require_points(face, points)?;
            let size = normaliser.of(&face.points);

            ensure!(
                size > 0.0 && face.points.iter().any(is_present),
                error!(
                    Degenerate,
                    "the size of the true face {} is zero, or its points are absent, so its error \
                     cannot be normalised; correct it, or leave it out with --exclude",
                    quoted(&face.name)
                )
                .at(&face.place)
            );
            Ok((index, size))
        };
        Ok(Self {
            judged: counted_faces.iter().map(judge).collect::<Result<_>>()?,
            shapes,
            points,
            index,
        })
    }

    pub fn faces(&self) -> impl Iterator<Item = &Face> {
        self.judged
            .iter()
            .map(|&(index, _)| &self.shapes.faces[index])
    }

    pub fn compare<'a>(
        &'a self,
        files: &Files,
        system: &'a str,
        fitted: &'a Shapes,
        excluded: &[String],
    ) -> Result<Comparison<'a>> {
        let (ours, theirs) = (&self.shapes, &fitted.source);
        index_by_name(fitted)?;
        let mut fit_of: Vec<_> = fitted.faces.iter().map(Some).collect();
        let by_position = ours.is_nameless || fitted.is_nameless;
        if by_position {
            let (found, needed) = (counted(fitted.faces.len(), "face"), ours.faces.len());
            ensure!(
                fitted.faces.len() == needed,
                ShapeMismatch,
                "{theirs} has {found}, but {} has {needed}; an array is paired by position",
                ours.source
            );
            for shapes in [ours, fitted] {
                files.require_original_order(&shapes.source, shapes.has_shuffled_index)?;
            }
        } else {
            let (lookup, mut strangers) = (self.index.lookup(), Vec::new());
            fit_of = vec![None; ours.faces.len()];
            for face in &fitted.faces {
                match lookup.find(face.name.as_bytes()).at(|| &face.place)? {
                    Some(index) => fit_of[index as usize] = Some(face),
                    None if excluded.contains(&face.name) => {}
                    None => strangers.push(face),
                }
            }
            files.record_loose_match(lookup.finish()?);
            let (examples, ours) = (
                first_few(
                    strangers.iter().map(|face| quoted(&face.name)),
                    strangers.len(),
                ),
                &ours.source,
            );
            let example = quoted(&self.shapes.faces[0].name);
            ensure!(
                strangers.len() < fitted.faces.len(),
                UnmatchedId,
                "{theirs} ({examples}) and {ours} (such as {example}) have no face in common; \
                 name them alike"
            );
            ensure!(
                strangers.is_empty(),
                UnmatchedId,
                "{theirs} has {} with no truth in {ours}: {examples}; remove or --exclude them",
                counted(strangers.len(), "fit")
            );
        }
        let mut comparison = Comparison {
            system,
            source: theirs,
            fits: Vec::new(),
            missing: Vec::new(),
        };
        for &(index, size) in &self.judged {
            let truth = &ours.faces[index];
            match fit_of[index].filter(|fit| !fit.points.is_empty()) {
                Some(fit) => {
                    require_points(fit, self.points)?;
                    require_fitted_where_true(fit, truth)?;
                    comparison.fits.push(Fit::new(truth, &fit.points, size));
                }
                None => comparison.missing.push(truth),
            }
        }
        ensure!(
            !comparison.fits.is_empty(),
            UnmatchedId,
            "{theirs} and {} have no face in common",
            ours.source
        );
        Ok(comparison)
    }
}

fn index_by_name(shapes: &Shapes) -> Result<IdIndex> {
    let mut names = Names::default();
    for (index, face) in shapes.faces.iter().enumerate() {
        let first = names.number([face.name.as_bytes()]) as usize;
        ensure!(
            first == index,
            DuplicateId,
            "{}: the face {} is listed again, after {}; keep one",
            face.place,
            quoted(&face.name),
            shapes.faces[first].place
        );
    }
    Ok(IdIndex::new(&shapes.source, names))
}

fn require_points(face: &Face, points: usize) -> Result<()> {
    ensure!(
        face.points.len() == points && points > 0,
        error!(
            ShapeMismatch,
            "{} has {}, but the true shapes have {points}; correct it or --exclude it",
            quoted(&face.name),
            counted(face.points.len(), "point")
        )
        .at(&face.place)
    );
    Ok(())
}

fn require_fitted_where_true(fit: &Face, truth: &Face) -> Result<()> {
    match truth
        .points
        .iter()
        .zip(&fit.points)
        .position(|(a, b)| is_present(a) && !is_present(b))
    {
        Some(point) => bail!(
            error!(
                ShapeMismatch,
                "the fit of {} lacks point {point} (from 0); give it every point, or none",
                quoted(&fit.name)
            )
            .at(&fit.place)
        ),
        None => Ok(()),
    }
}
