//! Laying the annotations and each detector's regions side by side, by the images' names.

use super::entry::RegionOptions;
use super::region_file::RegionFile;
use super::source::Source;
use crate::detections::measure::dataset::{Dataset, Detections, Image};
use crate::detections::measure::region::{Region, Shape};
use crate::error::{Result, bail, ensure, error};
use crate::input::data::Data;
use crate::input::photos::without_given_extension;
use crate::input::{Files, Table};
use crate::report::{Note, Reading};
use crate::support::names::Names;
use crate::support::text::{counted_names, quoted};
use crate::trials::ids::{IdIndex, Lookup};

impl Dataset {
    /// A data set with the images of `list`, or else those that the detectors go on to name.
    pub fn without_annotations(
        files: &Files,
        list: Option<&Data>,
        extension: Option<&str>,
    ) -> Result<Self> {
        let mut dataset = Self {
            is_box_list: true,
            extension: extension.map(str::to_owned),
            source: list.map_or("the first detector's file".to_owned(), Data::name),
            has_list: list.is_some(),
            ..Self::default()
        };
        list.map_or(Ok(()), |list| dataset.restrict(files, list))?;
        Ok(dataset)
    }

    pub fn read(
        opener: &Files,
        source: &Source,
        options: RegionOptions,
        list: Option<&Data>,
        extension: Option<&str>,
    ) -> Result<Self> {
        let mut files = source.read_folds(opener, options)?;
        let mut dataset = Self {
            is_annotated: true,
            images: Vec::new(),
            folds: files.iter().map(|file| file.fold.clone()).collect(),
            is_box_list: files.iter().any(|file| file.is_box_list),
            is_wider: files.iter().any(|file| file.is_wider),
            settings: files[0].settings,
            is_relative: false,
            filters: files.iter().map(|file| file.filter.clone()).collect(),
            ids: Names::default(),
            extension: extension.map(str::to_owned),
            source: source.name(),
            has_list: list.is_some(),
        };

        let mut places = Vec::new();
        for fold in 0..files.len() {
            for entry in std::mem::take(&mut files[fold].entries) {
                let image = dataset.add(&entry.image, Some(fold));
                places.resize(dataset.images.len(), None);
                record_place(&mut places[image], (fold, entry.line), &files, &entry.image)?;
                dataset.images[image].faces.extend(entry.regions);
            }
        }
        dataset.index().require_one_spelling()?;
        dataset.is_relative = are_relative(dataset.images.iter().flat_map(|image| &image.faces));
        list.map_or(Ok(()), |list| dataset.restrict(opener, list))?;
        ensure!(
            dataset.wanted().any(|(_, image)| image.counted_faces() > 0),
            EmptyInput,
            "{} has no face in the images to evaluate",
            dataset.source
        );
        Ok(dataset)
    }

    /// The id of an image. WIDER FACE's names are unique without their folders, which detectors
    /// name as they like, so those are dropped.
    pub fn id_of<'a>(&self, name: &'a str) -> &'a [u8] {
        let name = without_given_extension(name, self.extension.as_deref());
        name.rsplit(['/', '\\'])
            .next()
            .filter(|_| self.is_wider)
            .unwrap_or(name)
            .as_bytes()
    }

    /// An index of the images so far, for matching another file's names.
    pub fn index(&self) -> IdIndex {
        IdIndex::new(&self.source, self.ids.clone())
    }

    /// The number of the image with exactly this id, which is added if it is new.
    fn add(&mut self, name: &str, fold: Option<usize>) -> usize {
        let image = self.ids.number([self.id_of(name)]) as usize;
        if image == self.images.len() {
            self.images.push(Image {
                name: name.to_owned(),
                faces: Vec::new(),
                fold,
                is_wanted: !self.has_list,
                size: None,
            });
        }
        image
    }

    /// The number of the image that `name` refers to. `file` and `line` are for error messages.
    pub fn find(
        &self,
        lookup: &Lookup,
        name: &str,
        file: &str,
        line: u64,
    ) -> Result<Option<usize>> {
        let found = lookup
            .find(self.id_of(name))
            .map_err(|error| error.at_line(file, line))?;
        Ok(found.map(|image| image as usize))
    }

    fn restrict(&mut self, files: &Files, list: &Data) -> Result<()> {
        let (table, file) = (Table::open(files, list)?, list.name());
        files.record(Reading::new(&file, "a list of images"));
        let mut listed = Vec::new();
        table.kept_in_memory("--list", 256, 0).for_each(|row| {
            listed.push((row.as_name(), row.line));
            Ok(())
        })?;
        let index = self.index();
        let lookup = index.lookup();
        for (name, line) in listed {
            let known = self.find(&lookup, &name, &file, line)?;
            ensure!(
                known.is_some() || self.is_box_list,
                error!(
                    UnmatchedId,
                    "the image {} is not in {}",
                    quoted(&name),
                    self.source
                )
                .at_line(&file, line)
            );
            let image = known.unwrap_or_else(|| self.add(&name, None));
            self.images[image].is_wanted = true;
        }
        files.record_loose_match(lookup.finish()?);
        Ok(())
    }

    pub fn read_detections(
        &mut self,
        opener: &Files,
        source: &Source,
        options: RegionOptions,
        allows_missing: bool,
    ) -> Result<Detections> {
        let mut files = source.read_folds(opener, options)?;
        let is_first = self.filters.is_empty();
        self.filters
            .extend(files.iter().map(|file| file.filter.clone()));
        let (mut by_image, mut places) = (Vec::<Option<Vec<Region>>>::new(), Vec::new());
        let index = self.index();
        let lookup = index.lookup();
        for fold in 0..files.len() {
            for mut entry in std::mem::take(&mut files[fold].entries) {
                let file = &files[fold].name;
                let image = match self.find(&lookup, &entry.image, file, entry.line)? {
                    Some(image) => image,
                    None if self.is_box_list || self.has_list => self.add(&entry.image, None),
                    None => bail!(
                        error!(
                            UnmatchedId,
                            "the image {} is not in {}; to evaluate a subset, list it with --list",
                            quoted(&entry.image),
                            self.source
                        )
                        .at_line(file, entry.line)
                    ),
                };
                by_image.resize(self.images.len(), None);
                places.resize(self.images.len(), None);
                record_place(&mut places[image], (fold, entry.line), &files, &entry.image)?;
                match &mut by_image[image] {
                    Some(earlier) => earlier.append(&mut entry.regions),
                    none => *none = Some(entry.regions),
                }
            }
        }
        opener.record_loose_match(lookup.finish()?);
        let mut regions = by_image.iter().flatten().flatten().peekable();
        let is_relative = regions.peek().is_some().then(|| are_relative(regions));
        if !self.is_annotated && is_first {
            self.is_relative = is_relative.unwrap_or_default();
        }
        if is_relative.is_some_and(|is_relative| is_relative != self.is_relative) {
            let (relative, absolute) = if self.is_relative {
                (self.source.clone(), source.name())
            } else {
                (source.name(), self.source.clone())
            };
            bail!(
                ShapeMismatch,
                "the boxes of {relative} run from 0 to 1, but those of {absolute} are in pixels; \
                 give both in the same unit"
            );
        }
        // An empty file has no format of its own, so it takes that of the annotations.
        let is_box_list = if by_image.is_empty() {
            self.is_box_list
        } else {
            files.iter().all(|file| file.is_box_list)
        };
        let mut detections = Detections {
            is_box_list,
            by_image,
            notes: Vec::new(),
        };
        detections.notes = self.account_for_gaps(&detections, &source.name(), allows_missing)?;
        let is_sorted = |regions: &Vec<Region>| regions.is_sorted_by(|a, b| a.score >= b.score);
        if self.is_wider && !detections.by_image.iter().flatten().all(is_sorted) {
            detections.notes.push(Note::UnsortedDetections {
                detections: source.name(),
            });
        }
        Ok(detections)
    }

    fn account_for_gaps(
        &self,
        detections: &Detections,
        name: &str,
        allows_missing: bool,
    ) -> Result<Vec<Note>> {
        let images_with = |is_declared: bool, is_detected: bool| {
            let is_such = |&(image, _): &(usize, &Image)| {
                (self.declares(image), detections.of(image).is_some()) == (is_declared, is_detected)
            };
            self.wanted()
                .filter(is_such)
                .map(|(_, image)| image.name.clone())
                .collect::<Vec<_>>()
        };
        let mut notes = Vec::new();
        let absent = images_with(true, false);
        if !absent.is_empty() && !detections.is_box_list {
            ensure!(
                allows_missing,
                UnmatchedId,
                "{name} lacks {} of {}; if it found nothing in them, add --allow-missing",
                counted_names(&absent, "image"),
                self.source
            );
            notes.push(Note::MissingImages {
                detections: name.to_owned(),
                images: absent,
            });
        }
        let unknown = images_with(false, true);
        if self.is_annotated && !unknown.is_empty() {
            notes.push(Note::FacelessImages {
                detections: name.to_owned(),
                annotations: self.source.clone(),
                images: unknown,
                share_no_image: images_with(true, true).is_empty(),
            });
        }
        Ok(notes)
    }
}

/// Whether the regions are boxes from 0 to 1. A detector's may reach a little past the image.
fn are_relative<'a>(mut regions: impl Iterator<Item = &'a Region>) -> bool {
    regions.all(|region| match region.shape {
        Shape::Rectangle(corners) => corners.iter().all(|corner| corner.abs() < 2.0),
        Shape::Ellipse(_) => false,
    })
}

/// Fails if an image appears twice, unless both times are in one list of boxes.
fn record_place(
    first: &mut Option<(usize, u64)>,
    place: (usize, u64),
    files: &[RegionFile],
    image: &str,
) -> Result<()> {
    match first.replace(place) {
        Some((file, line)) if file != place.0 || !files[file].is_box_list => {
            bail!(
                error!(
                    DuplicateId,
                    "the image {} is listed again, after {}:{line}; keep one entry",
                    quoted(image),
                    files[file].name
                )
                .at_line(&files[place.0].name, place.1)
            )
        }
        _ => Ok(()),
    }
}
