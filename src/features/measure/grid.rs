//! Binning very many scores between a few edges, mostly without a search.

use crate::metrics::sweep::whole_up_to;

/// The score range is divided into this many cells, most of which hold no edge.
const CELLS: usize = 1 << 20;

/// A cell is *marked* if its scores need a closer look. The scores of the cells between two marked
/// ones all lie in the same gap between edges.
pub struct Grid {
    origin: f64,
    scale: f64,
    /// For each 32 cells, a bit for each that is marked, and the number of marks before them. This
    /// is small enough to stay in a core's cache.
    words: Vec<[u32; 2]>,
    /// For each mark, and then for the end, the number of edges that are surely below it.
    pub edges_below: Vec<u32>,
}

impl Grid {
    /// Marks the cells in `windows` or within `tolerance` of an edge. `edges` must be ascending.
    pub fn new([low, high]: [f64; 2], edges: &[f64], tolerance: f64, windows: &[[f64; 2]]) -> Self {
        let scale = ((CELLS - 4) as f64 / (high - low)).min(1e100);
        let mut grid = Self {
            origin: low,
            scale,
            words: vec![[0; 2]; CELLS / 32],
            edges_below: Vec::new(),
        };
        let (mut is_marked, mut done) = (vec![false; CELLS], 0);
        for edge in edges {
            let (first, end) = (
                grid.cell(edge - tolerance) as usize,
                grid.cell(edge + tolerance) as usize + 1,
            );
            is_marked[first.max(done)..end].fill(true);
            done = end;
        }
        for &[low, high] in windows {
            is_marked[grid.cell(low) as usize..=grid.cell(high) as usize].fill(true);
        }
        let mut below = 0;
        for (cell, is_marked) in is_marked.into_iter().enumerate() {
            if cell % 32 == 0 {
                grid.words[cell / 32][1] = grid.edges_below.len() as u32;
            }
            if is_marked {
                while edges
                    .get(below)
                    .is_some_and(|edge| (grid.cell(edge + tolerance) as usize) < cell)
                {
                    below += 1;
                }
                grid.words[cell / 32][0] |= 1 << (cell % 32);
                grid.edges_below.push(below as u32);
            }
        }
        grid.edges_below.push(edges.len() as u32);
        grid
    }

    /// A score's cell, which never decreases as the score increases.
    #[inline(always)]
    pub fn cell(&self, score: f64) -> u32 {
        whole_up_to((score - self.origin) * self.scale + 2.0, (CELLS - 1) as f64)
    }

    /// How many marks come before a cell, and whether it has one.
    #[inline(always)]
    pub fn marks(&self, cell: u32) -> (usize, bool) {
        let [bits, before] = self.words[cell as usize / 32];
        (
            (before + (bits & !(u32::MAX << (cell % 32))).count_ones()) as usize,
            bits >> (cell % 32) & 1 == 1,
        )
    }
}
