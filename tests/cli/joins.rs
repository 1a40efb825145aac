//! Joining by ids and by position, and options that would do nothing.

use crate::sandbox::{Sandbox, doubles};

/// Two systems on the same six clips. Their mean has no error if the clips are paired by name,
/// and some if they are paired by position.
fn two_systems(header: &str, id: impl Fn(usize) -> String) -> Sandbox {
    let file = |rows: [(usize, u8, u8); 6]| {
        format!(
            "{header},label,score\n{}",
            rows.map(|(clip, label, score)| format!("{},{label},{score}.5\n", id(clip)))
                .concat()
        )
    };
    let a = file([
        (0, 1, 9),
        (1, 1, 3),
        (2, 1, 6),
        (3, 0, 5),
        (4, 0, 0),
        (5, 0, 2),
    ]);
    let b = file([
        (1, 1, 9),
        (0, 1, 3),
        (2, 1, 6),
        (4, 0, 5),
        (3, 0, 0),
        (5, 0, 2),
    ]);
    Sandbox::with(&[("a", &a), ("b", &b)])
}

#[test]
fn systems_are_joined_by_their_ids_under_any_heading() {
    for sandbox in [
        two_systems("utt", |clip| format!("c{clip}.wav")),
        two_systems("clip", |clip| (7 * clip + 20).to_string()),
        two_systems("", |clip| clip.to_string()),
        two_systems("video,frame,site", |clip| {
            format!("{},{},xx", ["v", "w"][clip / 3], 20 + clip % 3)
        }),
        two_systems("race1,race2,file", |clip| {
            format!("asian,{},c{clip}.jpg", ["asian", "white"][clip / 5])
        }),
        two_systems("img1,img2", |clip| {
            format!("{},{}", 10 + clip / 3, 20 + clip % 3)
        }),
    ] {
        assert_eq!(
            sandbox.metrics("a b --fuse mean")[2]["eer"],
            0.0,
            "{}",
            sandbox.text("a")
        );
    }
}

#[test]
fn ranks_and_times_are_no_ids() {
    for (heading, start) in [
        ("rank", ""),
        ("latency_ms", "1"),
        ("created", "2024-03-01 10:00:0"),
    ] {
        let file = |rows: [(u8, u8, u8); 4]| {
            format!(
                "label,score,{heading}\n{}",
                rows.map(|(label, score, other)| format!("{label},0.{score},{start}{other}\n"))
                    .concat()
            )
        };
        let sandbox = Sandbox::with(&[
            ("a", &file([(1, 9, 1), (1, 4, 3), (0, 5, 2), (0, 1, 4)])),
            ("b", &file([(1, 4, 3), (1, 9, 1), (0, 1, 4), (0, 5, 2)])),
        ]);
        assert_eq!(
            sandbox.metrics("a b --fuse mean")[2]["eer"],
            0.0,
            "{heading}"
        );
    }
}

#[test]
fn numbered_headings_pair_in_any_order() {
    let sandbox = Sandbox::with(&[
        (
            "a",
            "img1,img2,label,score\na,b,1,0.9\nb,a,1,0.4\na,c,0,0.5\nc,a,0,0.1\n",
        ),
        (
            "b",
            "img2,img1,label,score\nb,a,1,0.4\na,b,1,0.9\nc,a,0,0.1\na,c,0,0.5\n",
        ),
    ]);
    assert_eq!(sandbox.metrics("a b --fuse mean")[2]["eer"], 0.0);
}

#[test]
fn every_command_asks_about_a_shuffled_index() {
    let sandbox = Sandbox::with(&[
        (
            "vectors",
            ",0,1\n0,1.0,0.1\n2,0.1,1.0\n1,0.9,0.2\n3,0.2,0.9\n",
        ),
        ("labels", "a\na\nb\nb\n"),
        ("truth", "0.5,0.5,10.5,10.5\n1.5,1.5,11.5,11.5\n"),
        (
            "fits",
            ",x0,y0,x1,y1\n1,1.5,1.5,11.5,11.5\n0,0.5,0.5,10.5,10.5\n",
        ),
        ("poses", ",pose\n1,side\n0,front\n"),
        ("reset", "index,score\n2,0.1\n0,0.8\n3,0.2\n1,0.9\n"),
        ("bare", "1\n1\n0\n0\n"),
        ("indexed", ",label\n0,1\n1,1\n2,0\n3,0\n"),
    ]);
    for command in [
        "match vectors --labels labels",
        "landmarks --truth truth --fitted fits --normalize box",
        "landmarks --truth truth --fitted truth --normalize box --face-table poses --group-by pose",
        "reset --dev-keys bare",
    ] {
        sandbox.refuses(command, &["--accept shuffled-index"]);
        sandbox.metrics(&format!("{command} --accept shuffled-index"));
    }
    assert_eq!(sandbox.metrics("reset --dev-keys indexed")[0]["eer"], 0.0);
}

#[test]
fn a_reordered_frame_is_not_paired_by_position_unasked() {
    let sandbox = Sandbox::with(&[
        ("scores", ",score\n2,0.9\n0,0.6\n3,0.4\n1,0.1\n"),
        ("filtered", ",score\n0,0.9\n2,0.6\n5,0.4\n9,0.1\n"),
        ("key", "label\n1\n0\n1\n0\n"),
        ("indexed", ",label\n0,1\n1,0\n2,1\n3,0\n"),
        ("reordered", ",label\n3,1\n1,0\n2,1\n0,0\n"),
        ("bare", "0.9\n0.6\n0.4\n0.1\n"),
    ]);
    sandbox.gives("scores --dev-keys indexed", &[("eer", 0.0)]);
    sandbox.gives("filtered --dev-keys key", &[("eer", 0.5)]);
    for arguments in ["scores --dev-keys key", "bare --dev-keys reordered"] {
        sandbox.refuses(arguments, &["index"]);
        sandbox.offers(arguments, &[("eer", 0.5)]);
    }
}

#[test]
fn a_list_that_may_count_rows_from_one_is_asked_about() {
    let sandbox = Sandbox::with(&[
        ("from-0", "0 1 target\n1 2 nontarget\n"),
        ("from-1", "1 2 target\n2 3 nontarget\n3 4 target\n"),
    ]);
    sandbox.write(
        "v.npy",
        doubles("(4, 2)", &[1.0, 0.0, 1.0, 0.1, 0.0, 1.0, 0.1, 1.0]),
    );
    assert!(
        sandbox
            .run("match v.npy --trials from-0")
            .stdout
            .contains("row numbers from 0")
    );
    sandbox.offers("match v.npy --trials from-1", &[("eer", 0.0)]);
    sandbox.refuses(
        "match v.npy --trials from-1 --first-row 0",
        &["`4` has no vector"],
    );
}

#[test]
fn the_fusion_is_written_compared_and_listed_as_it_is_reported() {
    let rows: String = (0..60)
        .map(|row| {
            format!(
                "{},{},{}\n",
                row % 2,
                (row % 2 * 5 + row * 7 % 11) as f64 + 0.5,
                (row % 2 * 4 + row * 5 % 13) as f64 + 0.5
            )
        })
        .collect();
    let sandbox = Sandbox::with(&[("s", &format!("label,a,b\n{rows}"))]);
    let fused = "s --score-columns a b --fuse mean";
    let reported = sandbox.metrics(&format!("{fused} --calibrate --cllr --write-scores out"));
    assert_eq!(
        sandbox.metrics("out --cllr")[0]["cllr"],
        reported[2]["cllr"]
    );
    let run = sandbox.run(&format!("{fused} --compare --changes"));
    assert!(
        run.stdout.contains("From a to fusion") && !run.stdout.contains("not paired"),
        "{}",
        run.stdout
    );
}

#[test]
fn a_loose_match_of_ids_is_said_and_takes_only_known_extensions() {
    let sandbox = Sandbox::with(&[
        (
            "s",
            "model,probe,label,score\na.kim,j.doe,1,0.9\na.kim,b.png,1,0.3\na.kim,c.png,0,0.1\n",
        ),
        (
            "paths",
            "sample,quality\na.kim,5\nj.doe,1\n../images/b.png,3\n",
        ),
        ("other", "sample,quality\na.kim,5\nj.lee,1\nb.png,3\n"),
    ]);
    assert!(
        sandbox
            .run("s --quality paths")
            .stdout
            .contains("with ids such as `../images/b.png` for `b.png`")
    );
    sandbox.refuses("s --quality other", &["`j.doe`"]);
}

#[test]
fn an_option_that_would_do_nothing_says_what_it_needs() {
    let sandbox = Sandbox::with(&[("s", "1 0.9\n0 0.6\n1 0.4\n0 0.1\n")]);
    for (option, needed) in [
        ("--discard-limit 0.1", "--quality"),
        ("--key-header no", "--dev-keys"),
        ("--mates-only", "--dev-keys"),
        ("--ignore-extra-scores", "--dev-keys"),
        ("--seed 3", "--ci"),
        ("--resamples 50", "--ci"),
        ("--tandem-costs 1,2,3", "min_adcf"),
        ("--legend-metric eer", "a plot"),
        ("--title T", "a plot"),
        ("--latex-name s=x", "LaTeX"),
    ] {
        sandbox.refuses(&format!("s {option}"), &[needed]);
    }
    sandbox.gives("s --p-target 0.5", &[("min_dcf", 0.5)]);
    // FaceRecLib's scripts pass these whether or not they are used.
    sandbox.exits(0, "s --cost 0.99 -F 10 -P 4", &[]);
}
