//! Filtering, grouping and pooling by any column.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Ann and Bo have two photographs each, and Cy one.
fn photographs() -> Sandbox {
    Sandbox::with(&[
        (
            "s",
            "model,probe,score,lux\nann/1,ann/2,0.9,2\nbo/1,bo/2,0.3,10\nann/1,bo/1,0.6,1\nann/2,bo/2,0.2,10\nann/2,cy/1,0.1,2\n",
        ),
        (
            "samples",
            "sample,camera,age\nann/1,a,20\nann/2,a,23\nbo/1,a,31\nbo/2,b,40.5\ncy/1,b,\n",
        ),
        ("people", "subject,sex\nann,f\nbo,m\ncy,f\n"),
        (
            "f",
            "file,sex,x0,x1\nann/1,f,1,0\nann/2,f,1,0.2\nbo/1,m,1,1\nbo/2,m,0,1\ncy/1,f,1,0.15\n",
        ),
    ])
}

const SCORES: &str = "s --id-pattern '^(.*)/' --threshold 0.5 --sample-table samples";

/// Each group with its genuine and its impostor trials.
fn groups(sandbox: &Sandbox, arguments: &str) -> Value {
    let report = sandbox.report(arguments);
    let rows = report["results"].as_array().unwrap().iter().skip(1);
    rows.map(|row| {
        json!([
            row["group"],
            row["metrics"]["genuine"],
            row["metrics"]["impostor"]
        ])
    })
    .collect()
}

#[test]
fn each_form_of_a_samples_column_makes_its_groups() {
    let sandbox = photographs();
    for (options, expected) in [
        ("camera", json!([["a", 1, 1]])),
        (
            "model.camera,probe.camera",
            json!([["a/a", 1, 1], ["a/b", 1, 2]]),
        ),
        (
            "gap.age",
            json!([["3", 1, 0], ["9.5", 1, 0], ["11", 0, 1], ["17.5", 0, 1]]),
        ),
        (
            "min.age --bins age=23",
            json!([["under 23", 1, 1], ["23 and up", 1, 1]]),
        ),
        (
            "age --bins age=30",
            json!([["under 30", 1, 0], ["30 and up", 1, 0]]),
        ),
        (
            "lux,probe.sex,model.camera --subject-table people",
            json!([["1/m/a", 0, 1], ["2/f/a", 1, 1], ["10/m/a", 1, 1]]),
        ),
    ] {
        assert_eq!(
            groups(&sandbox, &format!("{SCORES} --group-by {options}")),
            expected,
            "{options}"
        );
    }
    sandbox.refuses(
        &format!("{SCORES} --group-by gap.camera"),
        &["need numbers", "`a`"],
    );
    sandbox.refuses(
        &format!("{SCORES} --group-by camera --bins camera=1"),
        &["divides numbers"],
    );
    sandbox.refuses(
        &format!("{SCORES} --group-by camera --bins age=30"),
        &["no effect"],
    );
    sandbox.refuses(SCORES, &["no effect"]);
}

#[test]
fn a_condition_on_a_bare_name_holds_for_both_sides() {
    let sandbox = photographs();
    for (conditions, genuine, impostor) in [
        ("'age>=20' --where 'age<40'", 1.0, 1.0),
        ("'age>21'", 1.0, 1.0),
        ("'gap.age>3'", 1.0, 2.0),
        ("probe.camera=b --where 'lux>2'", 1.0, 1.0),
    ] {
        sandbox.gives(
            &format!("{SCORES} --where {conditions}"),
            &[("genuine", genuine), ("impostor", impostor)],
        );
    }
    sandbox.refuses(
        &format!("{SCORES} --where 'camera>1'"),
        &["compares numbers"],
    );
    sandbox.refuses(&format!("{SCORES} --where 'age=>30'"), &["age>=30"]);
}

#[test]
fn fractions_get_the_same_five_bins_on_both_sets() {
    let rows = |scale: f64| {
        (0..100).fold("label,score,quality\n".to_owned(), |text, row| {
            text + &format!("{},{row}.5,{}\n", row % 2, scale * f64::from(row) / 100.0)
        })
    };
    let sandbox = Sandbox::with(&[("dev", &rows(1.0)), ("eval", &rows(0.25))]);
    let found = groups(&sandbox, "-d dev -e eval --group-by quality");
    let names: Vec<_> = found
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|row| row[0].as_str())
        .collect();
    assert_eq!(
        names,
        [
            "under 0.2",
            "0.2 to 0.4",
            "0.4 to 0.6",
            "0.6 to 0.8",
            "0.8 and up",
            "under 0.2",
            "0.2 to 0.4"
        ]
    );
    assert_eq!(found[0], json!(["under 0.2", 10, 10]));
}

#[test]
fn pooling_leaves_failures_out_unless_all_failed() {
    let sandbox = Sandbox::with(&[(
        "s",
        "video,label,score\na,1,1\na,1,2\na,1,9\na,1,nan\nb,0,3.5\nc,0,nan\n",
    )]);
    for (method, auc) in [("mean", 1.0), ("median", 0.0), ("max", 1.0), ("min", 0.0)] {
        sandbox.gives(
            &format!("s --pool-by video --pool {method}"),
            &[("auc", auc), ("genuine", 1.0), ("failed", 1.0)],
        );
    }
    sandbox.write(
        "s",
        "video,label,score\na,1,1.5\n,0,2.5\nb,1,3.5\nb,0,0.5\n",
    );
    sandbox.refuses("s --pool-by video", &["s:3", "no value"]);
    sandbox.refuses(
        "s --pool-by video --where video!=",
        &["s:5", "genuine and impostor", "`b`"],
    );
}

#[test]
fn all_pairs_have_the_attributes_of_their_own_table_and_ranks_follow_a_filter() {
    let (sandbox, pairs) = (photographs(), "match f --id-pattern '^(.*)/' --verify");
    assert_eq!(
        groups(&sandbox, &format!("{pairs} --group-by sex")),
        json!([["f", 1, 2], ["m", 1, 0]])
    );
    // Cy's photograph is nearer to each of Ann's than they are to each other.
    sandbox.gives(
        &format!("{pairs} --skip-columns sex"),
        &[("rank@1", 0.25), ("unmated_probes", 1.0)],
    );
    sandbox.gives(
        &format!("{pairs} --sample-table samples --where camera=a"),
        &[
            ("rank@1", 1.0),
            ("probes", 2.0),
            ("unmated_probes", 1.0),
            ("genuine", 1.0),
            ("impostor", 2.0),
        ],
    );
    sandbox.gives(
        &format!("{pairs} --sample-table samples --where probe.camera=b"),
        &[("probes", 1.0), ("genuine", 1.0), ("impostor", 7.0)],
    );
    sandbox.refuses(
        &format!("{pairs} --where site=north"),
        &["no column `site`"],
    );
}

#[test]
fn the_worst_trials_have_both_samples_and_their_attributes_also_as_csv() {
    let sandbox = photographs();
    let worst = &sandbox.report(&format!("{SCORES} --worst 1"))["listings"][0]["rows"][0];
    assert_eq!(
        *worst,
        json!({"line": 3, "model": "bo/1", "model_subject": "bo", "subject": "bo", "probe": "bo/2", "score": 0.3, "model.camera": "a", "probe.camera": "b", "model.age": "31", "probe.age": "40.5", "lux": "10"})
    );
    sandbox.exits(
        0,
        &format!("{SCORES} --worst 1 --format csv"),
        &["--listings"],
    );
    sandbox.exits(0, &format!("{SCORES} --worst 1 --listings worst.csv"), &[]);
    assert!(
        sandbox
            .text("worst.csv")
            .contains(",4,ann/1,ann,bo,bo/1,0.6,a,a,20,31,1\n")
    );
}

#[test]
fn a_group_by_one_side_of_all_pairs_has_the_trials_that_a_filter_on_it_keeps() {
    let sandbox = Sandbox::with_testdata();
    let run = "match testdata/faults/old.csv --id-pattern '^(.*)/' --sample-table testdata/faults/samples.csv --threshold 0.2";
    let filtered = sandbox
        .metrics(&format!("{run} --where probe.camera=cctv"))
        .remove(0);
    for side in ["model", "probe"] {
        let cctv = sandbox
            .metrics(&format!("{run} --group-by {side}.camera"))
            .remove(1);
        assert_eq!(
            (&cctv["genuine"], &cctv["fnmr"]),
            (&filtered["genuine"], &filtered["fnmr"])
        );
    }
    sandbox.exits(
        0,
        &format!("{run} --where camera!=ccvt"),
        &["no row has the value `ccvt`"],
    );
}

#[test]
fn tables_may_lack_templates_and_gaps_and_need_not_both_be_used() {
    let sandbox = Sandbox::with(&[
        (
            "f.csv",
            "a1,1,0\na2,1,0.1\na3,1,0.3\nb1,0,1\nb2,0.1,1\nb3,0.3,1\n",
        ),
        ("templates", "a1 a\na2 a\nb1 b\nb2 b\na3 a3\nb3 b3\n"),
        (
            "trials",
            "a a3 target\nb a3 nontarget\na b3 nontarget\nb b3 target\n",
        ),
        (
            "samples.csv",
            "sample,camera,age\na1,x,1\na2,x,\na3,x,3\nb1,y,1\nb2,y,1\nb3,y,2\n",
        ),
        ("subjects.csv", "subject,sex\na,f\nb,m\n"),
    ]);
    sandbox.gives("match f.csv --templates templates --trials trials --sample-table samples.csv --where probe.camera=x", &[("genuine", 1.0), ("impostor", 1.0)]);
    let pairs = "match f.csv --id-pattern '^(.)' --verify --sample-table samples.csv";
    sandbox.gives(&format!("{pairs} --where gap.age!=0"), &[("genuine", 3.0)]);
    assert_eq!(
        sandbox
            .metrics(&format!(
                "{pairs} --subject-table subjects.csv --group-by sex"
            ))
            .len(),
        3
    );
    sandbox.exits(
        2,
        &format!("{pairs} --where age=1 --listings l.csv"),
        &["--listings has nothing to write"],
    );
}
