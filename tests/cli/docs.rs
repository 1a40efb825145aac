//! The examples in the README and in docs/ do what they show.
//!
//! In a `console` block, `$ cat FILE` makes that file. `$ evaluate …` must print the lines below
//! it, if there are any, with `...` standing for the rest.

use std::fs;
use std::path::Path;

use crate::sandbox::{ROOT, Sandbox};

#[test]
fn examples_print_what_they_show() {
    let pages = fs::read_dir(Path::new(ROOT).join("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut examples = 0;
    for page in pages
        .chain([Path::new(ROOT).join("README.md")])
        .filter(|page| page.extension().is_some_and(|ending| ending == "md"))
    {
        let (text, sandbox) = (
            fs::read_to_string(&page).unwrap().replace(" \\\n", " "),
            Sandbox::with_testdata(),
        );
        let blocks = text
            .split("```console")
            .skip(1)
            .map(|block| block.split_once("\n```").unwrap().0);
        for step in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            if let Some(file) = command.strip_prefix("cat ") {
                sandbox.write(file, format!("{shown}\n"));
                continue;
            }
            let run = sandbox.run(
                command
                    .strip_prefix("evaluate ")
                    .or(command.strip_prefix("cargo run --release -- "))
                    .unwrap(),
            );
            let printed = run.stdout + &run.stderr;
            let context = format!("{}: {command}\n{printed}", page.display());
            assert!(
                run.status == Some(0) || shown.contains("FAILED") || shown.contains("error:"),
                "{context}"
            );
            let mut rest = printed.trim_end();
            for part in shown.split("...").map(|part| part.trim_matches('\n')) {
                rest = rest
                    .split_once(part)
                    .unwrap_or_else(|| panic!("{context}\nlacks\n{part}"))
                    .1;
            }
            assert!(
                rest.is_empty() || shown.is_empty() || shown.ends_with("..."),
                "{context}\nalso prints\n{rest}"
            );
            examples += 1;
        }
    }
    assert!(examples > 20);
}
