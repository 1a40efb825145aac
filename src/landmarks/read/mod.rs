//! Reading shapes, and bringing them into the form in which they are paired.

use crate::landmarks::measure::markup::Markup;
pub(crate) mod absent;
pub(crate) mod axes;
pub(crate) mod columns;
pub(crate) mod coordinates;
pub(crate) mod forms;
pub(crate) mod groups;
pub(crate) mod order;
pub(crate) mod wflw;

use self::forms::ShapeOptions;
use self::order::FileOrder;
use super::measure::shapes::Shapes;
use super::options::Options;
use crate::error::{Result, ensure};
use crate::input::{Data, Files};

/// The true shapes and each method's fits, scaled and in the order in which they are paired.
pub fn shapes(
    files: &Files,
    truth: &Data,
    methods: &[Data],
    excluded: &[String],
    markup: Option<Markup>,
    options: &Options,
) -> Result<(Shapes, Vec<Shapes>)> {
    let file_order = options.file_order.unwrap_or(FileOrder::Natural);
    let shape_options = ShapeOptions {
        excluded,
        has_header: options.header,
        file_order,
        axes: options.axes,
        markup,
    };
    if options.group_by.is_some() {
        truth.keep_for_rereading(files)?;
    }
    let (mut truth, data) = (Shapes::read(files, truth, shape_options)?, truth);
    groups::assign(files, &mut truth, data, options)?;
    absent::apply(options.absent, &mut truth)?;
    let truth = truth.transformed(options.truth_scale, 0.0)?;
    let mut fitted = Vec::new();
    for data in methods {
        let mut shapes = Shapes::read(files, data, shape_options)?
            .transformed(options.fitted_scale, options.fitted_offset)?;
        data.check_nan(
            shapes
                .faces
                .iter()
                .filter(|face| face.points.is_empty())
                .count() as u64,
            "fit",
        )?;
        wflw::check_order(&truth, &shapes)?;
        order::align_points(&truth, &mut shapes);
        if options.file_order.is_none() {
            order::check_file_order(&truth, &shapes)?;
        }
        fitted.push(shapes);
    }
    for name in excluded {
        let mut faces = fitted
            .iter()
            .chain([&truth])
            .flat_map(|shapes| &shapes.faces);
        ensure!(
            faces.any(|face| face.name == *name),
            InvalidOption,
            "--exclude names `{name}`, but there is no such face"
        );
    }
    Ok((truth, fitted))
}
