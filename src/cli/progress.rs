//! A progress bar for long reads, shown only on a terminal.

use std::io::{self, Read};
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use crate::input::bytes::container::Stream;

/// The delay before a bar appears, since one that flashes by is only noise.
const PATIENCE: Duration = Duration::from_millis(500);

/// Adds a bar for `reader` to `bars`, once it has been read for a while.
pub fn watch(bars: &MultiProgress, reader: Stream, name: &str, size: Option<u64>) -> Stream {
    let (bars, name, started) = (bars.clone(), name.to_owned(), Instant::now());
    Box::new(ProgressReader {
        reader,
        name,
        size,
        position: 0,
        started,
        bars,
        bar: None,
    })
}

struct ProgressReader<R> {
    reader: R,
    name: String,
    size: Option<u64>,
    position: u64,
    started: Instant,
    bars: MultiProgress,
    bar: Option<ProgressBar>,
}

impl<R: Read> Read for ProgressReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        self.position += length as u64;
        if length == 0 {
            self.bar = None;
        } else if self.started.elapsed() > PATIENCE {
            let bar = self
                .bar
                .get_or_insert_with(|| new_bar(&self.bars, &self.name, self.size));
            bar.set_position(self.position);
        }
        Ok(length)
    }
}

fn new_bar(bars: &MultiProgress, name: &str, size: Option<u64>) -> ProgressBar {
    let (bar, template) = match size {
        Some(size) => (
            ProgressBar::new(size),
            "{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left",
        ),
        None => (
            ProgressBar::no_length(),
            "{msg} {spinner} {bytes}, {bytes_per_sec}",
        ),
    };
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    bars.add(bar)
        .with_style(style)
        .with_message(name.to_owned())
        .with_finish(ProgressFinish::AndClear)
}
