//! Memory for the keys of a run.

use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

/// So many keys fill one huge page.
pub const HUGE_PAGE: usize = (2 << 20) / size_of::<u64>();

pub enum Buffer {
    Heap(Vec<u64>),
    /// With its length in keys.
    Mapped(MmapMut, usize),
}

impl Buffer {
    /// Fetching fresh memory a small page at a time takes a tenth of a large run, so a buffer that
    /// nearly fills huge pages asks for those.
    pub fn zeroed(length: usize) -> Self {
        let room = length.next_multiple_of(HUGE_PAGE);
        let Some(Ok(map)) =
            (room - length < length / 16).then(|| MmapMut::map_anon(room * size_of::<u64>()))
        else {
            return Self::Heap(vec![0; length]);
        };
        // This is advice; without it the pages are merely small.
        #[cfg(target_os = "linux")]
        map.advise(memmap2::Advice::HugePage).ok();
        Self::Mapped(map, length)
    }
}

impl From<Vec<u64>> for Buffer {
    fn from(mut values: Vec<u64>) -> Self {
        values.shrink_to_fit();
        Self::Heap(values)
    }
}

impl Deref for Buffer {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        match self {
            Self::Heap(values) => values,
            Self::Mapped(map, length) => &bytemuck::cast_slice(map)[..*length],
        }
    }
}

impl DerefMut for Buffer {
    fn deref_mut(&mut self) -> &mut [u64] {
        match self {
            Self::Heap(values) => values,
            Self::Mapped(map, length) => &mut bytemuck::cast_slice_mut(map)[..*length],
        }
    }
}
