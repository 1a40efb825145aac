//! A progress bar for long reads, shown only on a terminal.

use std::io::{self, IsTerminal, Read};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

use super::container::Stream;

/// A bar that flashes by is only noise.
const PATIENCE: Duration = Duration::from_millis(500);

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

pub fn watch(reader: impl Read + Send + 'static, name: &str, size: Option<u64>) -> Stream {
    static ON_TERMINAL: LazyLock<bool> = LazyLock::new(|| io::stderr().is_terminal());
    if !*ON_TERMINAL {
        return Box::new(reader);
    }
    let (name, started) = (name.to_owned(), Instant::now());
    Box::new(Watched { reader, name, size, position: 0, started, bar: None })
}

struct Watched<R> {
    reader: R,
    name: String,
    size: Option<u64>,
    position: u64,
    started: Instant,
    bar: Option<ProgressBar>,
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.reader.read(buffer)?;
        self.position += length as u64;
        if length == 0 {
            self.bar = None;
        } else if self.started.elapsed() > PATIENCE {
            let bar = self.bar.get_or_insert_with(|| new_bar(&self.name, self.size));
            bar.set_position(self.position);
        }
        Ok(length)
    }
}

fn new_bar(name: &str, size: Option<u64>) -> ProgressBar {
    let (bar, template) = match size {
        Some(size) => (ProgressBar::new(size), "{msg} {wide_bar} {bytes}/{total_bytes}, {eta} left"),
        None => (ProgressBar::no_length(), "{msg} {spinner} {bytes}, {bytes_per_sec}"),
    };
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    BARS.add(bar).with_style(style).with_message(name.to_owned()).with_finish(ProgressFinish::AndClear)
}
