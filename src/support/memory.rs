//! The memory limit of a run, shared out in leases.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use sysinfo::{MemoryRefreshKind, Pid, ProcessRefreshKind, ProcessesToUpdate, System};

use crate::error::{Error, Result, ensure};

#[derive(Clone)]
pub struct Memory {
    limit: usize,
    /// The bytes held by sorted scores, which can spill to disk.
    spillable: Arc<AtomicUsize>,
    /// The bytes held by data that cannot spill.
    essential: Arc<AtomicUsize>,
    /// The part of `essential` that no allowance holds.
    reserved: Arc<AtomicUsize>,
    /// The first failure to read back data that went to disk.
    read_failure: Arc<Mutex<Option<Error>>>,
}

impl Memory {
    pub fn new(limit: usize) -> Self {
        Self {
            limit,
            spillable: Arc::default(),
            essential: Arc::default(),
            reserved: Arc::default(),
            read_failure: Arc::default(),
        }
    }

    /// Half of what the machine, or the container, has available.
    pub fn half_of_available() -> Self {
        Self::new(usize::try_from(available_bytes().unwrap_or(4 << 30) / 2).unwrap_or(usize::MAX))
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    /// Room for data that could go to disk, while all data stays within half of the limit.
    pub fn try_lease(&self, bytes: usize) -> Option<Lease> {
        let held = self.spillable.fetch_add(bytes, Ordering::Relaxed) + bytes;
        let lease = Lease {
            account: self.spillable.clone(),
            bytes,
        };
        (held + self.essential.load(Ordering::Relaxed) <= self.limit / 2).then_some(lease)
    }

    /// Counts `bytes` against the limit for the rest of the run, or of a `release_afterwards`.
    pub fn reserve(&self, feature: &'static str, bytes: usize) -> Result<()> {
        self.reserved.fetch_add(bytes, Ordering::Relaxed);
        self.take(feature, bytes)
    }

    /// What is reserved from now on is given back when the result is dropped.
    pub fn release_afterwards(&self) -> Reservations {
        Reservations {
            memory: self.clone(),
            before: self.reserved.load(Ordering::Relaxed),
        }
    }

    fn take(&self, feature: &'static str, bytes: usize) -> Result<()> {
        let held = self
            .essential
            .fetch_add(bytes, Ordering::Relaxed)
            .saturating_add(bytes);
        ensure!(
            held.saturating_add(self.spillable.load(Ordering::Relaxed)) <= self.limit,
            OutOfMemory,
            "{feature} needs more memory than the limit of {} MiB; raise --max-memory, or do \
             without it",
            self.limit.div_ceil(1 << 20)
        );
        Ok(())
    }

    /// Keeps an error for `check_reads`, as a C stream keeps its error flag.
    pub fn record_read_failure(&self, error: Error) {
        self.read_failure
            .lock()
            .expect("no holder panics")
            .get_or_insert(error);
    }

    /// Fails if spilled data could not be read back. Every result since then is invalid.
    pub fn check_reads(&self) -> Result<()> {
        self.read_failure
            .lock()
            .expect("no holder panics")
            .take()
            .map_or(Ok(()), Err)
    }

    /// An empty allowance for a `feature` that works only in memory.
    pub fn allowance(&self, feature: &'static str) -> Allowance {
        let lease = Lease {
            account: self.essential.clone(),
            bytes: 0,
        };
        Allowance {
            memory: self.clone(),
            feature,
            lease,
        }
    }
}

fn available_bytes() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    let pid = Pid::from_u32(std::process::id());
    let nothing = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, nothing);
    let container = system
        .process(pid)
        .and_then(|process| process.cgroup_limits())
        .or_else(|| system.cgroup_limits());
    let container = container.map(|limits| limits.total_memory.saturating_sub(limits.rss));
    // A platform that sysinfo does not know reports 0.
    [Some(system.available_memory()), container]
        .into_iter()
        .flatten()
        .filter(|&bytes| bytes > 0)
        .min()
}

pub struct Reservations {
    memory: Memory,
    before: usize,
}

impl Drop for Reservations {
    fn drop(&mut self) {
        let since = self
            .memory
            .reserved
            .swap(self.before, Ordering::Relaxed)
            .wrapping_sub(self.before);
        self.memory.essential.fetch_sub(since, Ordering::Relaxed);
    }
}

/// Gives its bytes back when dropped.
pub struct Lease {
    account: Arc<AtomicUsize>,
    bytes: usize,
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.account.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}

pub struct Allowance {
    memory: Memory,
    feature: &'static str,
    lease: Lease,
}

impl Allowance {
    /// Records that the feature now holds `bytes`, and fails if that passes the limit.
    #[inline(always)]
    pub fn hold(&mut self, bytes: usize) -> Result<()> {
        if bytes > self.lease.bytes {
            self.grow(bytes)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn grow(&mut self, bytes: usize) -> Result<()> {
        // Thousands of small allowances, one for each column of a file, must not add up to the
        // limit.
        let least_step = (self.memory.limit / 4096).min(1 << 20).min(bytes);
        let step = (bytes - self.lease.bytes)
            .max(least_step)
            .min(usize::MAX / 4096);
        self.lease.bytes += step;
        self.memory.take(self.feature, step)
    }
}
