use crate::sandbox::{Sandbox, doubles};

const SQUARE: &str = "0,0,100,0,100,100,0,100";
const MOVED: &str = "3,4,103,4,103,104,3,104";
const ERRORS: [(&str, f64); 4] = [
    ("ave_err", 2.5),
    ("mean_error", 5.0),
    ("rmse", 5.0),
    ("nme", 0.05),
];

fn numbers(text: &str) -> Vec<f64> {
    text.split(',')
        .map(|number| number.parse().unwrap())
        .collect()
}

fn pts(text: &str) -> String {
    let rows: String = numbers(text)
        .chunks(2)
        .map(|point| format!("{} {}\r\n", point[0], point[1]))
        .collect();
    format!("version: 1\r\nn_points:  4\r\n{{\r\n{rows}}}")
}

#[test]
fn every_format_gives_the_same_errors() {
    let sandbox = Sandbox::with(&[
        ("t/x/a.pts", &pts(SQUARE)),
        ("f/x/a.PTS", &pts(MOVED)),
        (
            "f.csv",
            &format!("Name,X0,Y0,X1,Y1,X2,Y2,X3,Y3\nx/a.jpg,{MOVED}\n"),
        ),
    ]);
    sandbox.write(
        "by-axis.csv",
        "name,x_0,x_1,x_2,x_3,y_0,y_1,y_2,y_3\nx/a,3,103,103,3,4,4,104,104\n",
    );
    sandbox.write("f.npy", doubles("(1, 4, 2)", &numbers(MOVED)));
    ["f", "f.csv", "by-axis.csv", "f.npy"]
        .iter()
        .for_each(|fitted| {
            sandbox.gives(&format!("landmarks --truth t --fitted {fitted}"), &ERRORS)
        });
    sandbox.gives(
        "landmarks --truth t --fitted f --normalize diagonal",
        &[("nme", 0.05 / 2_f64.sqrt())],
    );
}

#[test]
fn a_face_with_no_fit_is_named_and_fails() {
    let sandbox = Sandbox::with(&[
        ("t", &format!("a,{SQUARE}\nlost,{SQUARE}\n")),
        ("f", &format!("a,{MOVED}\n")),
    ]);
    let arguments = "landmarks --truth t --fitted f --cutoff 0.1 --per-face faces.csv";
    sandbox.gives(
        arguments,
        &[
            &ERRORS[..],
            &[("missing", 1.0), ("failure_rate", 0.5), ("auc", 0.25)],
        ]
        .concat(),
    );
    sandbox.exits(0, arguments, &["`lost`"]);
    assert_eq!(
        sandbox.text("faces.csv"),
        "system,face,ave_err,mean_error,rmse,nme\nf,a,2.5,5,5,0.05\nf,lost,,,,\n"
    );
    sandbox.gives(
        "landmarks --truth t --fitted f --exclude lost",
        &[("failure_rate", 0.0)],
    );
}

#[test]
fn the_flag_that_a_note_names_mends_the_fits() {
    for (fit, flag, status) in [
        ("-1,-1,99,-1,99,99,-1,99", "--fitted-offset 1", 0),
        ("0,0,50,0,50,50,0,50", "--fitted-scale 2", 2),
    ] {
        let sandbox = Sandbox::with(&[
            ("t", &format!("a,{SQUARE}\n")),
            ("f", &format!("a,{fit}\n")),
        ]);
        sandbox.exits(status, "landmarks --truth t --fitted f", &[flag]);
        sandbox.gives(
            &format!("landmarks --truth t --fitted f {flag}"),
            &[("mean_error", 0.0)],
        );
    }
}

#[test]
fn the_truth_is_scaled_before_errors_and_sizes_are_taken() {
    // Halved, the truth is the square of side 100, and each fitted point is (3, 4) from it.
    Sandbox::with(&[
        ("t", "a,0,0,200,0,200,200,0,200\n"),
        ("f", &format!("a,{MOVED}\n")),
    ])
    .gives("landmarks --truth t --fitted f --truth-scale 0.5", &ERRORS);
}

#[test]
fn each_markup_finds_its_own_eyes() {
    // The eyes' points, as (index, x), lie on one level line. All others are far from it.
    let ibug = (36..)
        .zip([10, 11, 12, 13, 14, 30, 50, 66, 67, 68, 69, 70])
        .collect();
    let cases = [
        // The pupils are the means of six points each: 90 / 6 and 390 / 6.
        ("ibug68", 68, ibug, 68 - 10, 65 - 15),
        (
            "xm2vts68",
            68,
            vec![(27, 10), (31, 30), (36, 70), (32, 110)],
            110 - 10,
            70 - 30,
        ),
        (
            "wflw98",
            98,
            vec![(60, 10), (96, 30), (97, 70), (72, 110)],
            110 - 10,
            70 - 30,
        ),
        (
            "cofw29",
            29,
            vec![(8, 10), (16, 30), (17, 70), (9, 110)],
            110 - 10,
            70 - 30,
        ),
    ];
    for (markup, points, eyes, corners, pupils) in cases {
        let shape = |right: i32, down: i32| {
            let point = |index: i32| {
                let (x, y) = eyes
                    .iter()
                    .find(|eye| eye.0 == index)
                    .map_or((index, 500), |eye| (eye.1, 20));
                format!(",{},{}", x + right, y + down)
            };
            format!("a{}\n", (0..points).map(point).collect::<String>())
        };
        // Every fitted point is 5 from its truth.
        let sandbox = Sandbox::with(&[("t", &shape(0, 0)), ("f", &shape(3, 4))]);
        for (normalize, size) in [("corners", corners), ("pupils", pupils)] {
            sandbox.gives(
                &format!(
                    "landmarks --truth t --fitted f --markup {markup} --normalize {normalize}"
                ),
                &[("nme", 5.0 / f64::from(size))],
            );
        }
    }
}

#[test]
fn shapes_that_cannot_be_compared_are_refused() {
    let cases: [(String, &str, &[&str]); 8] = [
        ("a,1,2,3,4\n".to_owned(), "", &["f:1", "2 points"]),
        (
            "a,nan,0,1,1,2,2,3,3\n".to_owned(),
            "",
            &["f:1", "lacks point 0"],
        ),
        ("a,inf,0,1,1,2,2,3,3\n".to_owned(), "", &["f:1", "finite"]),
        (format!("b,{MOVED}\n"), "", &["no face in common"]),
        (format!("a,{MOVED}\nb,{MOVED}\n"), "", &["no truth", "`b`"]),
        (format!("a,{MOVED}\na,{MOVED}\n"), "", &["f:2", "again"]),
        (format!("a,{MOVED}\n"), "--normalize pupils", &["--markup"]),
        (format!("a,{MOVED}\n"), "--markup ibug68", &["68 points"]),
    ];
    for (fits, options, says) in cases {
        Sandbox::with(&[("t", &format!("a,{SQUARE}\n")), ("f", &fits)])
            .refuses(&format!("landmarks --truth t --fitted f {options}"), says);
    }
    Sandbox::with(&[("t", "a,0,0,5,0\n")])
        .refuses("landmarks --truth t --fitted t", &["t:1", "zero"]);
    Sandbox::with(&[("t/a.pts", pts(SQUARE).trim_end_matches('}'))])
        .refuses("landmarks --truth t --fitted t", &["a.pts", "cut short"]);
}
