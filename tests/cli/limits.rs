//! Input that is too much is refused, and outputs are safe.

use std::fs;

use crate::sandbox::{Sandbox, doubles, scores};

fn with_scores() -> Sandbox {
    Sandbox::with(&[("s", &scores(&[3.0, 4.0], &[1.0, 2.0]))])
}

#[test]
fn the_memory_limit_binds_whatever_is_kept() {
    let sandbox = Sandbox::with(&[
        ("s", &"a a p 0.5\na b p 0.2\n".repeat(5000)),
        ("f", &"a,1,2\nb,1,3\n".repeat(5000)),
        ("boxes", &"a 0 0 9 9\n".repeat(10_000)),
        (
            "shapes",
            &(0..10_000)
                .map(|face| format!("f{face},0,0,9,9\n"))
                .collect::<String>(),
        ),
    ]);
    sandbox.write("f.npy", doubles("(200, 1000)", &vec![1.0; 200_000]));
    let jobs = [
        "-d s --worst 1000000",
        "match f",
        "match f.npy",
        "detections -a boxes -d boxes",
        "landmarks --truth shapes --fitted shapes",
    ];
    for job in jobs {
        sandbox.refuses(&format!("{job} --max-memory 1M"), &["--max-memory"]);
    }
}

#[test]
fn a_pile_of_faces_is_refused_and_a_crowd_is_matched() {
    let image = |step: usize, score: &str| {
        let rows = (0..1200).map(|index| {
            format!(
                "{} {} 20 20 {score}\n",
                index % 40 * step,
                index / 40 * step
            )
        });
        format!("i\n1200\n{}", rows.collect::<String>())
    };
    let command = "detections -a t -d d --no-clip";
    Sandbox::with(&[("t", &image(0, "1")), ("d", &image(0, "0.5"))])
        .refuses(command, &["`i`", "200 faces"]);
    Sandbox::with(&[("t", &image(15, "1")), ("d", &image(15, "0.5"))])
        .gives(command, &[("cont_tpr", 1.0)]);
}

#[test]
fn one_long_id_does_not_widen_every_row() {
    let sandbox = Sandbox::with(&[(
        "s",
        &(scores(&[1.0; 50], &[0.0; 50]) + &format!("a b {} 9\n", "p".repeat(10_000))),
    )]);
    assert!(sandbox.exits(0, "-d s --worst 50", &[]).stdout.len() < 20_000);
}

#[test]
fn huge_coordinates_are_refused() {
    let sandbox = Sandbox::with(&[
        ("t/a.pts", "{\n-1e308 -1e308\n1e308 1e308\n}\n"),
        ("small", "a,0,0,9,9\n"),
    ]);
    sandbox.refuses(
        "landmarks --truth t --fitted t --draw d.pdf",
        &["a.pts:2", "limit"],
    );
    sandbox.refuses(
        "landmarks --truth small --fitted small --fitted-scale 1e300 --draw d.pdf",
        &["small:1", "limit"],
    );
}

#[test]
fn a_directory_of_pictures_holds_only_this_run() {
    let sandbox = Sandbox::with(&[("t", "a,0,0,9,9\nb,0,0,9,9\n"), ("out/notes.txt", "")]);
    let command = "landmarks --truth t --fitted t";
    sandbox.refuses(&format!("{command} --draw x.jpg"), &[".png"]);
    assert!(!sandbox.path("x.jpg").exists());
    sandbox.exits(0, &format!("{command} --draw out"), &[]);
    sandbox.exits(0, &format!("{command} --draw out --worst 1"), &[]);
    assert_eq!(
        ["0001-a.png", "0002-b.png", "notes.txt"]
            .map(|name| sandbox.path("out").join(name).exists()),
        [true, false, true]
    );
    sandbox.write("out/2024-holiday.png", "not ours");
    sandbox.exits(2, &format!("{command} --draw out"), &["2024-holiday.png"]);
    assert_eq!(sandbox.text("out/2024-holiday.png"), "not ours");
}

#[test]
fn no_report_is_replaced_unless_all_can_be() {
    let sandbox = with_scores();
    sandbox.write("first.json", "old");
    sandbox.refuses(
        &format!("-d s --report first.json --report {}.csv", "x".repeat(300)),
        &["cannot write"],
    );
    let mut permissions = fs::metadata(sandbox.path("first.json"))
        .unwrap()
        .permissions();
    permissions.set_readonly(true);
    fs::set_permissions(sandbox.path("first.json"), permissions).unwrap();
    sandbox.refuses("-d s --report first.json", &["read-only"]);
    assert_eq!(sandbox.text("first.json"), "old");
}

#[test]
fn the_data_cannot_steer_the_terminal() {
    let sandbox = Sandbox::with(&[
        (
            "s",
            "label,score,site\n1,.9,a\x1b[2J\u{202e}\u{9b}b\n0,.1,c\n",
        ),
        ("bad", "1 .9\n0 \x1b[2J\u{202e}x\n"),
    ]);
    for arguments in [
        "-d s --group-by site --format csv",
        "-d s --group-by site --format json",
        "-d s --group-by site",
        "-d bad",
        "-d 'no\x1b[2J\u{202e}file'",
    ] {
        let run = sandbox.run(arguments);
        assert!(
            !(run.stdout + &run.stderr).contains(['\x1b', '\u{202e}', '\u{9b}']),
            "{arguments}"
        );
    }
    assert_eq!(
        sandbox.report("-d s --group-by site")["results"][1]["group"],
        "a\x1b[2J\u{202e}\u{9b}b"
    );
}

#[cfg(unix)]
mod unix {
    use std::io::Write;
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn a_dangling_link_is_followed() {
        let sandbox = with_scores();
        std::os::unix::fs::symlink("real.json", sandbox.path("link.json")).unwrap();
        sandbox.exits(0, "-d s --report link.json", &[]);
        assert!(
            sandbox.path("link.json").is_symlink()
                && sandbox.text("real.json").contains("format_version")
        );
    }

    #[test]
    fn a_file_and_the_table_can_share_standard_output() {
        let sandbox = Sandbox::with(&[("t", "a,0,0,9,9\n")]);
        let mut command = sandbox.command("landmarks --truth t --fitted t --per-face /dev/stdout");
        assert!(
            command
                .stdout(fs::File::create(sandbox.path("out")).unwrap())
                .status()
                .unwrap()
                .success()
        );
        assert!(
            sandbox.text("out").starts_with("system,face,")
                && sandbox.text("out").contains("Mean error")
        );
    }

    /// Signals a run that has written a draft and waits for its second set. Says whether it then
    /// ends well.
    fn survives(signal: &str, preparation: &str) -> bool {
        let sandbox = Sandbox::with(&[
            ("s", &scores(&[1.0, 4.0], &[2.0, 0.0])),
            ("j.xml", "<testsuites/>"),
        ]);
        let script = format!(
            "{preparation}; exec \"$0\" -d s -e - --calibrate --write-scores w --report j.xml"
        );
        let mut command = Command::new("sh");
        command
            .args(["-c", &script, env!("CARGO_BIN_EXE_evaluate")])
            .current_dir(sandbox.path(""));
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let drafts = || {
            fs::read_dir(sandbox.path(""))
                .unwrap()
                .flatten()
                .filter(|entry| entry.file_name().to_string_lossy().starts_with('.'))
        };
        while !drafts()
            .any(|draft| fs::read(draft.path()).is_ok_and(|bytes| bytes.starts_with(b"a a")))
        {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::yield_now();
        }
        Command::new("sh")
            .args(["-c", &format!("kill -{signal} {}", child.id())])
            .status()
            .unwrap();
        let mut input = child.stdin.take().unwrap();
        if preparation.starts_with("trap") {
            input.write_all(sandbox.text("s").as_bytes()).ok();
            drop(input);
        }
        let has_survived = child.wait().unwrap().success();
        assert_eq!(drafts().count(), 0);
        assert_eq!(
            sandbox.text("j.xml").contains("did not finish"),
            !has_survived
        );
        has_survived
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_signal_leaves_no_draft_and_one_that_is_ignored_stays_so() {
        let is_hangup_ignored = fs::read_to_string("/proc/self/status")
            .unwrap()
            .lines()
            .any(|line| {
                line.strip_prefix("SigIgn:")
                    .is_some_and(|mask| u64::from_str_radix(mask.trim(), 16).unwrap() & 1 == 1)
            });
        assert!(!survives(
            if is_hangup_ignored { "TERM" } else { "HUP" },
            ":"
        ));
        assert!(survives("INT", "trap '' INT"));
    }
}
