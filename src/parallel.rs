//! Running whole jobs side by side.

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use crate::stop;

/// Maps `jobs` in order, with at most one job in flight per thread. A plain `par_iter` would let
/// a thread that waits inside one job start another, and memory would grow with each.
pub fn in_lanes<J: Sync, T: Send>(jobs: &[J], run: impl Fn(&J) -> T + Sync) -> Vec<T> {
    in_lanes_with(jobs, || (), |(), job| run(job))
}

/// As `in_lanes`, with scratch space that each thread keeps from job to job.
pub fn in_lanes_with<J: Sync, S, T: Send>(
    jobs: &[J],
    new_scratch: impl Fn() -> S + Sync,
    run: impl Fn(&mut S, &J) -> T + Sync,
) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let lane = |_| {
        let mut scratch = new_scratch();
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices
            .inspect(|_| stop::if_requested())
            .map_while(|index| Some((index, run(&mut scratch, jobs.get(index)?))))
            .collect::<Vec<_>>()
    };
    let lanes = rayon::current_num_threads().min(jobs.len());
    let mut done: Vec<_> = (0..lanes)
        .into_par_iter()
        .with_max_len(1)
        .flat_map_iter(lane)
        .collect();
    done.sort_unstable_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}
