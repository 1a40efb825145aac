//! Running whole jobs side by side.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard};

use rayon::prelude::*;

use crate::error::Result;
use crate::support::stop;

/// The result of each job, in the order of the jobs.
///
/// Prefer this to `par_iter` unless a job takes only nanoseconds: each `par_iter` compiles rayon's
/// scheduling again, which lengthens the build.
pub fn map<J: Send, T: Send>(
    jobs: impl IntoIterator<Item = J>,
    run: impl Fn(J) -> T + Sync,
) -> Vec<T> {
    let slot = |job: J| Mutex::new((Some(job), None));
    let slots: Vec<_> = jobs.into_iter().map(slot).collect();
    for_each_index(slots.len(), &|index| {
        let (job, result) = &mut *slots[index].lock().expect("each slot is locked once");
        *result = job.take().map(&run);
    });
    let mut results = Vec::with_capacity(slots.len());
    for slot in slots {
        let (_, result) = slot.into_inner().expect("no job has panicked");
        results.push(result.expect("every job has run"));
    }
    results
}

/// Like `map`, but returns the error of the first failing job in the list, whichever ran first.
pub fn try_map<J: Send, T: Send, E: Send>(
    jobs: impl IntoIterator<Item = J>,
    run: impl Fn(J) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    map(jobs, run).into_iter().collect()
}

fn for_each_index(count: usize, run: &(dyn Fn(usize) + Sync)) {
    // When jobs are few, they are handed out singly, so that a slow one holds up no other.
    let most_together = count / (64 * rayon::current_num_threads()) + 1;
    (0..count)
        .into_par_iter()
        .with_max_len(most_together)
        .for_each(run);
}

/// Maps `jobs` in order, with at most one job in flight per thread. `map` would let
/// a thread that waits inside one job start another, and memory would grow with each.
pub fn in_lanes<J: Sync, T: Send>(
    jobs: &[J],
    run: impl Fn(&J) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    in_lanes_with(jobs, || (), |(), job| run(job))
}

/// As `in_lanes`, with scratch space that each thread keeps from job to job.
pub fn in_lanes_with<J: Sync, S, T: Send>(
    jobs: &[J],
    new_scratch: impl Fn() -> S + Sync,
    run: impl Fn(&mut S, &J) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let lane = |_| {
        let (mut scratch, mut done) = (new_scratch(), Vec::new());
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(job) = jobs.get(index) else {
                return done;
            };
            let result = stop::check().and_then(|()| run(&mut scratch, job));
            if result.is_err() {
                next.store(jobs.len(), Ordering::Relaxed);
            }
            done.push((index, result));
        }
    };
    let lanes = rayon::current_num_threads().min(jobs.len());
    let mut done: Vec<_> = map(0..lanes, lane).into_iter().flatten().collect();
    done.sort_unstable_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}

/// A value for each thread of the pool, so that threads add to a shared result without waiting.
pub struct PerThread<T>(Vec<Padded<T>>);

/// Keeps the values of two threads out of one cache line.
#[repr(align(128))]
struct Padded<T>(Mutex<T>);

impl<T> PerThread<T> {
    pub fn new(new: impl Fn() -> T) -> Self {
        Self(
            (0..rayon::current_num_threads())
                .map(|_| Padded(Mutex::new(new())))
                .collect(),
        )
    }

    /// This thread's value. Its holder must start no parallel work, which could lock it again.
    pub fn lock(&self) -> MutexGuard<'_, T> {
        let thread = rayon::current_thread_index().unwrap_or(0) % self.0.len();
        self.0[thread].0.lock().expect("no holder panics")
    }

    pub fn into_values(self) -> Vec<T> {
        self.0
            .into_iter()
            .map(|value| value.0.into_inner().expect("no holder panics"))
            .collect()
    }
}
