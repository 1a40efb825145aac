//! A temporary directory to run the binary in.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const TWO_SYSTEMS: &str =
    "-s testdata/results -d pca/scores-dev cnn/scores-dev -e pca/scores-eval cnn/scores-eval";

pub struct Sandbox(TempDir);

pub struct Run {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let sandbox = Self(TempDir::new().unwrap());
        files
            .iter()
            .for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    /// With a copy of `testdata`, which a test may spoil.
    pub fn with_testdata() -> Self {
        let sandbox = Self::with(&[]);
        for entry in walkdir::WalkDir::new(Path::new(ROOT).join("testdata"))
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file())
        {
            sandbox.write(
                entry.path().strip_prefix(ROOT).unwrap().to_str().unwrap(),
                fs::read(entry.path()).unwrap(),
            );
        }
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_evaluate"));
        command
            .args(shlex::split(arguments).unwrap())
            .env_remove("COLUMNS")
            .current_dir(self.0.path());
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn pipe(&self, arguments: &str, input: &[u8]) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input).unwrap();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Run {
            status: output.status.code(),
            stdout,
            stderr,
        }
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.pipe(arguments, &[])
    }

    #[track_caller]
    pub fn exits(&self, status: i32, arguments: &str, says: &[&str]) -> Run {
        let run = self.run(arguments);
        assert_eq!(run.status, Some(status), "{arguments}\n{}", run.stderr);
        for text in says {
            assert!(
                run.stderr.contains(text),
                "{arguments} does not say `{text}`:\n{}",
                run.stderr
            );
        }
        run
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, says: &[&str]) {
        assert_eq!(self.exits(2, arguments, says).stdout, "");
    }

    #[track_caller]
    pub fn report(&self, arguments: &str) -> Value {
        serde_json::from_str(
            &self
                .exits(0, &format!("{arguments} --format json"), &[])
                .stdout,
        )
        .unwrap()
    }

    /// Of every result.
    #[track_caller]
    pub fn metrics(&self, arguments: &str) -> Vec<Value> {
        self.report(arguments)["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|result| result["metrics"].clone())
            .collect()
    }

    /// Runs each answer to the question that `arguments` raise, and gives it with the metrics of
    /// its first result.
    #[track_caller]
    pub fn answers(&self, arguments: &str) -> Vec<(String, Value)> {
        let question = self.exits(2, arguments, &[]).stderr;
        let answers: Vec<_> = question
            .lines()
            .filter(|line| line.starts_with("  --"))
            .collect();
        assert!((1..=6).contains(&answers.len()), "{question}");
        let run = |answer: &str| {
            (
                answer.trim().to_owned(),
                self.metrics(&format!("{arguments} {answer}")).remove(0),
            )
        };
        answers.into_iter().map(run).collect()
    }

    /// Checks that the run asks, that every answer works, and that one gives these metrics.
    #[track_caller]
    pub fn offers(&self, arguments: &str, expected: &[(&str, f64)]) {
        let answers = self.answers(arguments);
        let is_right = |metrics: &Value| {
            expected.iter().all(|(key, value)| {
                metrics[key]
                    .as_f64()
                    .is_some_and(|found| (found - value).abs() < 1e-9)
            })
        };
        assert!(
            answers.iter().any(|(_, metrics)| is_right(metrics)),
            "{answers:?}"
        );
    }

    /// Checks metrics of the first result.
    #[track_caller]
    pub fn gives(&self, arguments: &str, expected: &[(&str, f64)]) {
        assert_metrics(&self.metrics(arguments)[0], expected);
    }
}

#[track_caller]
pub fn assert_metrics(metrics: &Value, expected: &[(&str, f64)]) {
    for (key, value) in expected {
        let found = metrics[key].as_f64().unwrap_or(f64::NAN);
        assert!(
            (found - value).abs() < 1e-9,
            "{key} is {}, not {value}",
            metrics[key]
        );
    }
}

/// A four-column file.
pub fn scores(genuine: &[f64], impostor: &[f64]) -> String {
    let row = |subject: &'static str| {
        move |(index, score)| format!("a {subject} {subject}{index} {score}\n")
    };
    genuine
        .iter()
        .enumerate()
        .map(row("a"))
        .chain(impostor.iter().enumerate().map(row("b")))
        .collect()
}

pub fn npy(descr: &str, is_fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if is_fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [
        b"\x93NUMPY\x01\x00",
        &(header.len() as u16).to_le_bytes()[..],
        header.as_bytes(),
        data,
    ]
    .concat()
}

pub fn doubles(shape: &str, values: &[f64]) -> Vec<u8> {
    npy(
        "<f8",
        false,
        shape,
        &values
            .iter()
            .flat_map(|value| value.to_le_bytes())
            .collect::<Vec<_>>(),
    )
}

pub fn npz(arrays: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, array) in arrays {
        archive
            .start_file(
                format!("{name}.npy"),
                zip::write::SimpleFileOptions::default(),
            )
            .unwrap();
        archive.write_all(array).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The data in each compression format, by its suffix.
pub fn compressed(data: &[u8]) -> [(&'static str, Vec<u8>); 4] {
    fn all(mut reader: impl std::io::Read) -> Vec<u8> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).unwrap();
        bytes
    }
    [
        (
            "gz",
            all(flate2::read::GzEncoder::new(
                data,
                flate2::Compression::fast(),
            )),
        ),
        (
            "bz2",
            all(bzip2::read::BzEncoder::new(
                data,
                bzip2::Compression::fast(),
            )),
        ),
        ("xz", all(liblzma::read::XzEncoder::new(data, 0))),
        ("zst", zstd::encode_all(data, 1).unwrap()),
    ]
}

pub fn tar(files: &[&[u8]]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (index, file) in files.iter().enumerate() {
        let mut header = tar::Header::new_gnu();
        header.set_size(file.len() as u64);
        archive
            .append_data(&mut header, index.to_string(), *file)
            .unwrap();
    }
    archive.into_inner().unwrap()
}
