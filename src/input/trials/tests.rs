//! The choice of a layout, and the pairing of ids.

use crate::error::Result;
use crate::input::Table;
use crate::input::trials::choose::layouts;
use crate::input::trials::layout::Layout;
use crate::input::trials::options::{Purpose, ReadOptions};
use crate::input::trials::pairing::pair_ids;

fn layout(text: &str, purpose: Purpose) -> Result<Layout> {
    Ok(layouts(
        &[(&Table::of_text(text).head, purpose)],
        &ReadOptions::default(),
    )?
    .remove(0))
}

#[test]
fn the_reading_that_explains_every_column_is_used() {
    let cases = [
        (
            "a a p .9\na b q .1\n",
            "four columns (model, subject, probe, score)",
        ),
        (
            "1 1 1 .9\n1 2 1 .1\n1 1 2 .8\n1 2 2 .3\n",
            "four columns (model, subject, probe, score)",
        ),
        (
            "1 20 21 .9\n0 20 34 .1\n",
            "trials (label, model, probe, score)",
        ),
        (
            "fold,label,sphereface\n3,1,.9\n3,0,.1\n",
            "trials (label, score in `sphereface`)",
        ),
        (
            "a 1 a p .9\na 1 b q .1\n",
            "five columns (model, -, subject, probe, score)",
        ),
        (
            "a attack p .1\na a q .9\n",
            "four columns (model, subject, probe, score)",
        ),
        (
            "x.jpg y.jpg 1 .9\nx.jpg z.jpg 0 .1\n",
            "trials (model, probe, label, score)",
        ),
        (
            "a a 1 .9\na b 0 .1\n",
            "trials (model, subject, label, score)",
        ),
        (
            "bonafide target 9\nbonafide nontarget 1\nbonafide target 7\n",
            "trials (-, label, score)",
        ),
        (
            "u 0.5 1 spoof\nv 0.7 1 live\n",
            "trials (probe, score, -, label)",
        ),
        (
            "label,pred,cos_sim,quality\n1,1,.9,.5\n0,1,.6,.4\n",
            "trials (label, score in `cos_sim`)",
        ),
        (
            "score,is_spoof\n.9,False\n.1,True\n",
            "trials (score, label in `is_spoof`) with genuine=false,impostor=true",
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(
            layout(text, Purpose::Trials).unwrap().reading().layout,
            expected,
            "{text}"
        );
    }
}

#[test]
fn rival_readings_become_answers() {
    let cases: [(&str, &[&str]); 8] = [
        (
            "a a 0 .9\na b 0 .1\na a 1 .8\na b 1 .3\n",
            &[
                "--columns model,probe,label,score",
                "--columns model,subject,probe,score",
            ],
        ),
        (
            "1 90 .2\n0 10 .3\n",
            &["--columns label,probe,score", "--columns label,score,-"],
        ),
        (
            "pred,y_task,a,b,score\n1,1,-,-,.9\n0,0,x,-,.1\n1,0,y,x,.6\n",
            &["--columns label=y_task,score=score"],
        ),
        (
            "1 .9 .2\n0 .1 .3\n",
            &["--columns label,score,-", "--columns label,-,score"],
        ),
        (
            "male,score\n1,.9\n0,.1\n",
            &["--columns label=male,score=score"],
        ),
        ("a a .9\na b .1\n", &["--columns model,subject,score"]),
        (
            "label,score\n2,.9\n1,.1\n",
            &[
                "--columns label=label,score=score --classes genuine=2,impostor=1",
                "--columns label=label,score=score --classes genuine=1,impostor=2",
            ],
        ),
        ("0,1\n1,70\n0,20\n", &["--header yes", "--header no"]),
    ];
    for (text, expected) in cases {
        let error = layout(text, Purpose::Trials).err().unwrap();
        let Some(question) = error.question() else {
            panic!("{error}")
        };
        assert_eq!(
            question
                .answers
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>(),
            expected,
            "{text}"
        );
    }
}

#[test]
fn ids_are_paired_by_role_name_order_or_look() {
    let cases: [(&str, &str, &[usize], &[usize]); 10] = [
        (".5 a b\n.6 a c\n", "1 x y\n0 x z\n", &[1, 2], &[1, 2]),
        (
            "UT_1.flac .5\nUT_2.flac .6\n",
            "SP_1 UT_8 - spoof\nSP_2 UT_9 - bonafide\n",
            &[0],
            &[1],
        ),
        (
            "u1 .5 1\nu2 .2 0\n",
            "u1 eval bonafide\nu2 eval spoof\n",
            &[0],
            &[0],
        ),
        (
            "test,enrol,score\nu,m,.5\n",
            "enrol,test,label\nm,u,1\nm,v,0\n",
            &[1, 0],
            &[0, 1],
        ),
        (
            "spk,filename,score\ns1,u,.5\n",
            "filename,speaker,label\nu,s7,1\nv,s8,0\n",
            &[0, 1],
            &[1, 0],
        ),
        (
            "model,probe,site,score\nm,u,north,.5\n",
            "model,probe,sex,label\nm,u,f,1\nm,v,m,0\n",
            &[0, 1],
            &[0, 1],
        ),
        (
            "m u .5\n",
            "label,test,enrol\n1,u,m\n0,v,m\n",
            &[0, 1],
            &[2, 1],
        ),
        (
            "U_1 - .5\nU_2 - .6\n",
            "S_1 U_1 - - bonafide\nS_1 U_2 - A1 spoof\n",
            &[0],
            &[1],
        ),
        ("1 20 .5\n1 21 .6\n", "1 20 1\n1 21 0\n", &[0, 1], &[0, 1]),
        (",score\n0,.5\n1,.6\n", "a b 1\na c 0\n", &[], &[]),
    ];
    for (scores, key, ours, theirs) in cases {
        let (a, b) = pair_ids(
            &layout(scores, Purpose::ScoresForKey).unwrap(),
            &layout(key, Purpose::TrialList).unwrap(),
        );
        assert_eq!((&a[..], &b[..]), (ours, theirs), "{scores}");
    }
}
