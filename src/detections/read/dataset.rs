//! Laying the annotations and each detector's regions side by side, by the images' names.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;

use super::entry::RegionOptions;
use super::region_file::{RegionFile, folds_in};
use crate::detections::measure::dataset::{Dataset, Detections, Image};
use crate::detections::measure::region::{Region, Shape};
use crate::input::photos::PhotoNames;
use crate::input::{Files, Table, name_of};
use crate::report::{Note, Reading};
use crate::text::{counted, first_few, quoted};

impl Dataset {
    pub fn read(
        opener: &Files,
        path: &Path,
        options: RegionOptions,
        list: Option<&Path>,
        extension: Option<&str>,
    ) -> Result<Self> {
        let mut files = read_folds(opener, path, options)?;
        let mut dataset = Self {
            images: Vec::new(),
            folds: files.iter().map(|file| file.path.clone()).collect(),
            is_box_list: files.iter().any(|file| file.is_box_list),
            is_relative: false,
            filters: files.iter().map(|file| file.filter.clone()).collect(),
            names: PhotoNames::new(extension),
            source: name_of(path),
            has_list: list.is_some(),
        };
        let mut places = Vec::new();
        for fold in 0..files.len() {
            for entry in std::mem::take(&mut files[fold].entries) {
                let known = dataset.names.find(&entry.image, &files[fold].name, entry.line)?;
                let image = known.unwrap_or_else(|| dataset.add(&entry.image, Some(fold)));
                places.resize(dataset.images.len(), None);
                record_place(&mut places[image], (fold, entry.line), &files, &entry.image)?;
                dataset.images[image].faces.extend(entry.regions);
            }
        }
        dataset.is_relative = are_relative(dataset.images.iter().flat_map(|image| &image.faces));
        list.map_or(Ok(()), |list| dataset.restrict(opener, list))?;
        ensure!(
            dataset.wanted().any(|(_, image)| image.counted_faces() > 0),
            "{} has no face in the images to evaluate",
            dataset.source
        );
        Ok(dataset)
    }

    fn add(&mut self, name: &str, fold: Option<usize>) -> usize {
        self.images.push(Image {
            name: name.to_owned(),
            faces: Vec::new(),
            fold,
            is_wanted: !self.has_list,
            size: None,
        });
        self.names.add(name)
    }

    fn restrict(&mut self, files: &Files, list: &Path) -> Result<()> {
        let (table, file) = (Table::open(files, list)?, name_of(list));
        files.record(Reading::new(&file, "a list of images"));
        let mut listed = Vec::new();
        table.kept_in_memory("--list", 256, 0).for_each(|row| {
            listed.push((row.as_name(), row.line));
            Ok(())
        })?;
        for (name, line) in listed {
            let known = self.names.find(&name, &file, line)?;
            ensure!(
                known.is_some() || self.is_box_list,
                "{file}:{line}: the image {} is not in {}",
                quoted(&name),
                self.source
            );
            let image = known.unwrap_or_else(|| self.add(&name, None));
            self.images[image].is_wanted = true;
        }
        Ok(())
    }

    pub fn read_detections(
        &mut self,
        opener: &Files,
        path: &Path,
        options: RegionOptions,
        allows_missing: bool,
    ) -> Result<Detections> {
        let mut files = read_folds(opener, path, options)?;
        self.filters.extend(files.iter().map(|file| file.filter.clone()));
        let (mut by_image, mut places) = (Vec::<Option<Vec<Region>>>::new(), Vec::new());
        for fold in 0..files.len() {
            for mut entry in std::mem::take(&mut files[fold].entries) {
                let file = &files[fold].name;
                let image = match self.names.find(&entry.image, file, entry.line)? {
                    Some(image) => image,
                    None if self.is_box_list || self.has_list => self.add(&entry.image, None),
                    None => bail!(
                        "{file}:{}: the image {} is not in {}; to evaluate a subset, list it with -l",
                        entry.line,
                        quoted(&entry.image),
                        self.source
                    ),
                };
                by_image.resize(self.images.len(), None);
                places.resize(self.images.len(), None);
                record_place(&mut places[image], (fold, entry.line), &files, &entry.image)?;
                by_image[image].get_or_insert_default().append(&mut entry.regions);
            }
        }
        let mut regions = by_image.iter().flatten().flatten().peekable();
        if regions.peek().is_some() && are_relative(regions) != self.is_relative {
            let (relative, absolute) = if self.is_relative {
                (self.source.clone(), name_of(path))
            } else {
                (name_of(path), self.source.clone())
            };
            bail!(
                "the boxes of {relative} run from 0 to 1, but those of {absolute} are in pixels; give both in the same unit"
            );
        }
        // An empty file has no form of its own.
        let is_box_list =
            if by_image.is_empty() { self.is_box_list } else { files.iter().all(|file| file.is_box_list) };
        let mut detections = Detections { is_box_list, by_image, notes: Vec::new() };
        detections.notes = self.account_for_gaps(&detections, &name_of(path), allows_missing)?;
        Ok(detections)
    }

    fn account_for_gaps(
        &self,
        detections: &Detections,
        name: &str,
        allows_missing: bool,
    ) -> Result<Vec<Note>> {
        let describe = |is_declared: bool, is_detected: bool| {
            let is_such = |&(image, _): &(usize, &Image)| {
                (self.declares(image), detections.of(image).is_some()) == (is_declared, is_detected)
            };
            let names: Vec<_> = self.wanted().filter(is_such).map(|(_, image)| &image.name).collect();
            (!names.is_empty()).then(|| {
                format!(
                    "{} ({})",
                    counted(names.len(), "image"),
                    first_few(names.iter().map(quoted), names.len())
                )
            })
        };
        let mut notes = Vec::new();
        if let Some(absent) = describe(true, false).filter(|_| !detections.is_box_list) {
            let advice = "give each a count of 0, restrict the run with -l, or add --allow-missing";
            ensure!(allows_missing, "{name} lacks {absent} of {}; {advice}", self.source);
            notes.push(Note::new(
                "missing-images",
                format!("{name} lacks {absent}, whose faces count as missed"),
            ));
        }
        if let Some(unknown) = describe(false, true) {
            let is_unrelated = describe(true, true).is_none();
            let advice =
                if is_unrelated { "; no image is in both, so check that they are named alike" } else { "" };
            notes.push(Note::new(
                "faceless-images",
                format!("{name} has detections in {unknown} with no face in {}{advice}", self.source),
            ));
        }
        Ok(notes)
    }
}

/// Whether the regions are boxes from 0 to 1. A detector's may reach a little past the image.
fn are_relative<'a>(mut regions: impl Iterator<Item = &'a Region>) -> bool {
    regions.all(|region| matches!(region.shape, Shape::Rectangle(corners) if corners.iter().all(|corner| corner.abs() < 2.0)))
}

fn read_folds(opener: &Files, path: &Path, options: RegionOptions) -> Result<Vec<RegionFile>> {
    let files: Vec<_> = folds_in(path, !options.has_scores)?
        .par_iter()
        .map(|fold| RegionFile::read(opener, fold, options))
        .collect();
    files.into_iter().collect()
}

/// Fails if an image comes again, unless both times are in one list of boxes.
fn record_place(
    first: &mut Option<(usize, u64)>,
    place: (usize, u64),
    files: &[RegionFile],
    image: &str,
) -> Result<()> {
    match first.replace(place) {
        Some((file, line)) if file != place.0 || !files[file].is_box_list => {
            bail!(
                "{}:{}: the image {} is listed again, after {}:{line}; keep one entry",
                files[place.0].name,
                place.1,
                quoted(image),
                files[file].name
            )
        }
        _ => Ok(()),
    }
}
