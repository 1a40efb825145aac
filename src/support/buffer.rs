//! Large arrays of numbers, in huge pages where those are available.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;
use memmap2::MmapMut;

pub const HUGE_PAGE_BYTES: usize = 2 << 20;

pub enum Buffer<T> {
    Heap(Vec<T>),
    /// A memory map, and its length in elements.
    Mapped(MmapMut, usize),
}

impl<T: Pod> Buffer<T> {
    /// Page faults on small pages take a tenth of a large run, so a buffer that nearly fills huge
    /// pages asks for those.
    pub fn zeroed(length: usize) -> Self {
        let room = length.next_multiple_of(HUGE_PAGE_BYTES / size_of::<T>());
        let Some(Ok(map)) =
            (room - length < length / 16).then(|| MmapMut::map_anon(room * size_of::<T>()))
        else {
            return Self::Heap(vec![T::zeroed(); length]);
        };
        // This is advice; without it the pages are merely small.
        #[cfg(target_os = "linux")]
        map.advise(memmap2::Advice::HugePage).ok();
        Self::Mapped(map, length)
    }
}

impl<T> From<Vec<T>> for Buffer<T> {
    fn from(mut values: Vec<T>) -> Self {
        values.shrink_to_fit();
        Self::Heap(values)
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        match self {
            Self::Heap(values) => values,
            Self::Mapped(map, length) => &bytemuck::cast_slice(map)[..*length],
        }
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Heap(values) => values,
            Self::Mapped(map, length) => &mut bytemuck::cast_slice_mut(map)[..*length],
        }
    }
}
