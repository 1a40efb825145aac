//! Whatever bytes a reader is given, the run ends in a result or a refusal.

use crate::sandbox::{ROOT, Sandbox, compressed, doubles, npz, tar};

const PIECES: [&[u8]; 16] = [
    b"\n",
    b"\r",
    b" ",
    b",",
    b";",
    b"\t",
    b"\"",
    b"#",
    b"\0",
    b"\xff\xfe",
    b"nan",
    b"inf",
    b"-",
    b"1e308",
    b"99999999999999999999",
    b"score",
];

fn damaged(sound: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for _ in 0..random.usize(1..5) {
        let start = random.usize(..=bytes.len());
        let end = bytes.len().min(start + random.usize(..12));
        let noise: Vec<_> = std::iter::repeat_with(|| random.u8(..))
            .take(end - start)
            .collect();
        match random.u8(..8) {
            0 => bytes.truncate(start),
            1 | 2 => drop(bytes.splice(start..end, noise)),
            _ => drop(bytes.splice(
                start..end,
                PIECES[random.usize(..PIECES.len())].iter().copied(),
            )),
        }
    }
    bytes
}

#[test]
fn no_bytes_cause_a_panic() {
    let four = b"a a p 0.9\na b p 0.1\nb b q 0.4\nb a q 0.5\n";
    let (key, boxes, faces) = (
        "m u target\nm v nontarget\n",
        "a 0 0 9 9\n",
        "a\n1\n30 20 1.5 50 50 1\n",
    );
    let sandbox = Sandbox::with(&[
        ("four", str::from_utf8(four).unwrap()),
        ("scored", "m u 0.9\nm v 0.1\n"),
        ("boxes", boxes),
        ("faces", faces),
        ("labels", "a\na\nb\n"),
    ]);
    sandbox.exits(0, "-d four --report base.json", &[]);
    let array = doubles("(3, 2)", &[1.0, 2.0, 3.0, 4.0, 5.0, 1.0]);
    let written = |file: &str| std::fs::read(format!("{ROOT}/testdata/formats/{file}")).unwrap();
    let readers: [(&str, Vec<u8>); 22] = [
        (
            "x.pts",
            b"{\"a\": \"b\",\n\"genuine\": [0.9, 1], \"impostor\": [0.1, null]}".into(),
        ),
        (
            "x.pts",
            b"[{\"label\": 1, \"score\": 0.9},\n{\"label\": 0, \"score\": 0.1}]".into(),
        ),
        (
            "x.pts",
            b"id,label,score\n\"a\nb\",1,0.9\n\"c\"\"\n\",0,0.1\n".into(),
        ),
        (
            "x.pts -r --accept partial-searches",
            written("pyarrow.parquet"),
        ),
        ("x.pts", written("struct.mat")),
        ("x.pts", written("run.npz")),
        ("match x.pts", written("vectors.parquet")),
        (
            "x.pts",
            b"{\"label\": 1, \"score\": [0.9]}\n{\"label\": 0, \"score\": [0.1]}\n".into(),
        ),
        ("x.pts -r", b",a,b\na,0.9,0.1\nb,0.2,0.8\n".into()),
        ("-d x.pts -x -r --worst 1 --hist h.svg", four.into()),
        (
            "-d x.pts -m --det d.svg",
            b"Title\nLabel;Score;Count\n1;0,5;2\n\"0\";1,5;3\n".into(),
        ),
        ("-d x.pts", compressed(four)[0].1.clone()),
        ("-d x.pts", tar(&[four])),
        ("-d scored --dev-keys x.pts", key.into()),
        (
            "-d four --group-by sex --subject-table x.pts",
            b"id,sex\na,f\nb,f\n".into(),
        ),
        ("-d four --baseline x.pts", sandbox.bytes("base.json")),
        (
            "detections -a faces -d x.pts --no-clip --nms 0.3 --draw d.svg",
            faces.into(),
        ),
        (
            "detections -a boxes -d x.pts --pr p.svg",
            b"a 0 0 9 9 0.5\nb 1 1 2 2 0.7\n".into(),
        ),
        (
            "landmarks --truth x.pts --fitted x.pts --per-point p.svg",
            b"version: 1\nn_points: 2\n{\n1 2\n3 4\n}\n".into(),
        ),
        ("match x.pts --labels labels", array.clone()),
        ("match x.pts --labels labels", npz(&[("x", array)])),
        (
            "gestures x.pts --plot p.svg",
            b"gesture,score,eer\na,1,2\nb,2,1\nc,3,5\n".into(),
        ),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for (arguments, sound) in readers {
        sandbox.write("x.pts", &sound);
        sandbox.exits(0, arguments, &[]);
        for _ in 0..25 {
            let bytes = damaged(&sound, &mut random);
            sandbox.write("x.pts", &bytes);
            let run = sandbox.run(arguments);
            let is_right = match run.status {
                Some(0) => true,
                // Only a check can fail, and only a baseline brings one.
                Some(1) => arguments.contains("--baseline"),
                Some(2) => run.stderr.lines().any(|line| line.starts_with("error: ")),
                _ => false,
            };
            assert!(
                is_right && !run.stderr.contains("panicked"),
                "{arguments} on {} ends with {:?}:\n{}",
                bytes.escape_ascii(),
                run.status,
                run.stderr
            );
        }
    }
}
