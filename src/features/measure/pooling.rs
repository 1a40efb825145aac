//! Weighted sums of vectors: templates, and the mean of a file.

use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::input::vectors::vector_file::{RowBuffer, VectorFile};
use crate::support::buffer::Buffer;
use crate::support::sums::add_weighted;

/// Up to this many consecutive rows are read together.
const ROWS_AT_ONCE: usize = 32;

/// A row of the vectors, and its weight in a sum.
pub type Member = (usize, f64);

/// One sum for each list of members, after `offset` is taken off every vector.
pub fn sums(
    vectors: &VectorFile,
    lists: &[Vec<Member>],
    offset: Option<&[f64]>,
) -> Result<Buffer<f64>> {
    let width = vectors.width();
    let mut all = Buffer::zeroed(lists.len() * width);
    let add_up = |buffer: &mut RowBuffer, (sum, members): (&mut [f64], &Vec<Member>)| {
        for run in members
            .chunk_by(|a, b| a.0 + 1 == b.0)
            .flat_map(|run| run.chunks(ROWS_AT_ONCE))
        {
            let rows = vectors.load(run[0].0..run[0].0 + run.len(), buffer)?;
            for (vector, &(_, weight)) in rows.chunks(width).zip(run) {
                add_weighted(sum, weight, vector);
            }
        }
        if let Some(offset) = offset {
            add_weighted(
                sum,
                -members.iter().map(|(_, weight)| weight).sum::<f64>(),
                offset,
            );
        }
        Ok::<_, Error>(())
    };
    all.par_chunks_mut(width)
        .zip(lists)
        .try_for_each_init(RowBuffer::default, add_up)?;
    Ok(all)
}

pub fn mean_vector(vectors: &VectorFile) -> Result<Vec<f64>> {
    let count = vectors.row_names().count;
    let sum = sums(vectors, &[(0..count).map(|row| (row, 1.0)).collect()], None)?;
    Ok(sum.iter().map(|sum| sum / count as f64).collect())
}
