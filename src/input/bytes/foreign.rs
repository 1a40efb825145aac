//! Unsupported formats: their names, and the command that converts each.

use crate::error::{Error, error};
fn foreign(format: &str, conversion: &str) -> Error {
    error!(
        UnsupportedFormat,
        "this is {format}, and is not read; {conversion}"
    )
}

fn workbook() -> Error {
    foreign(
        "a workbook",
        "save the sheet as CSV, or convert it with pandas.read_excel(FILE).to_csv('out.csv', \
         index=False)",
    )
}

fn pytorch() -> Error {
    foreign(
        "a PyTorch file, and so a pickle",
        "convert a tensor with numpy.save('out.npy', torch.load(FILE).numpy(force=True))",
    )
}

/// The error for a file that starts with `head`, if its format is unsupported.
pub fn of_head(head: &[u8]) -> Option<Error> {
    let starts = |signature: &[u8]| head.starts_with(signature);
    // Text may start with the same letters.
    let starts_binary = |signature: &[u8]| starts(signature) && head.contains(&0);
    Some(if starts(b"\x80\x02\x8a\x0al\xfc\x9cF") {
        pytorch()
    } else if matches!(head, [0x80, 2..=5, ..]) || starts(b"(dp") && head.get(4) == Some(&b'\n') {
        foreign(
            "a pickle, which could run any code",
            "if you trust it, convert it with \
             pandas.DataFrame(pandas.read_pickle(FILE)).to_csv('out.csv', index=False)",
        )
    } else if starts(b"MATLAB 7.3") {
        foreign(
            "a .mat file of version 7.3 (HDF5)",
            "convert it in MATLAB with s = load(FILE); save('out.mat', '-struct', 's', '-v7')",
        )
    } else if starts(b"\x89HDF\r\n") {
        foreign(
            "an HDF5 file",
            "convert it with numpy.savez('out.npz', **h5py.File(FILE)), or if pandas wrote it, \
             with pandas.read_hdf(FILE).to_parquet('out.parquet')",
        )
    } else if starts(b"# Created by Octave") || starts(b"Octave-1-") {
        foreign(
            "a file in Octave's own format",
            "convert it in Octave with s = load(FILE); save('-v7', 'out.mat', '-struct', 's')",
        )
    } else if starts(b"\xd0\xcf\x11\xe0") {
        workbook()
    } else if starts_binary(b"ARROW1") || starts_binary(b"FEA1") {
        foreign(
            "an Arrow or Feather file",
            "convert it with pandas.read_feather(FILE).to_parquet('out.parquet')",
        )
    } else if starts_binary(b"ORC") {
        foreign(
            "an ORC file",
            "convert it with pandas.read_orc(FILE).to_parquet('out.parquet')",
        )
    } else if starts(b"Obj\x01") {
        foreign(
            "an Avro file",
            "convert it with polars.read_avro(FILE).write_parquet('out.parquet')",
        )
    } else if head.get(5..10) == Some(b"\0\0\0{\"") {
        foreign(
            "a safetensors file",
            "convert it with numpy.savez('out.npz', **safetensors.numpy.load_file(FILE))",
        )
    } else if starts(b"X\n\0\0\0") || starts_binary(b"RDX") {
        foreign(
            "a file of R objects",
            "save the data frame in R with write.csv(frame, 'out.csv', row.names = FALSE)",
        )
    } else if starts(b"SQLite format 3\0") {
        foreign(
            "an SQLite database",
            "pipe in a table with sqlite3 -csv -header FILE 'select * from TABLE'",
        )
    } else if starts(b"7z\xbc\xaf\x27\x1c") || starts(b"Rar!\x1a\x07") {
        foreign("a 7z or RAR archive", "pipe in its file with 7z e -so FILE")
    } else if starts(b"\x04\x22\x4d\x18") {
        foreign("an LZ4 file", "pipe it in with lz4 -dc FILE")
    } else {
        return None;
    })
}

/// The error for a zip archive with a member of this name, if that shows an unsupported format.
pub fn of_zip_member(name: &str) -> Option<Error> {
    if name.starts_with("xl/workbook.") || name == "content.xml" {
        Some(workbook())
    } else if name.ends_with("/data.pkl") {
        Some(pytorch())
    } else {
        None
    }
}
