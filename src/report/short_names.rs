//! Short names for systems that are named after their paths.

/// Keeps the parts of each path that differ from the others'. With `are_files`, the last part also
/// loses the words and the extension that all share. Returns `None` if the names would not be
/// distinct.
pub fn shorten(paths: &[&str], are_files: bool) -> Option<Vec<String>> {
    let mut parts: Vec<Vec<_>> = paths
        .iter()
        .map(|path| path.split(['/', '\\']).collect())
        .collect();
    if let [only] = &parts[..] {
        return Some(vec![
            only.last()
                .filter(|last| are_files && !last.is_empty())?
                .to_string(),
        ]);
    }
    let file_differs = parts.iter().any(|own| own.last() != parts[0].last());
    trim_common_ends(&mut parts);
    if parts.iter().all(|own| own.len() == parts[0].len()) {
        for place in (0..parts[0].len()).rev() {
            if parts.iter().all(|own| own[place] == parts[0][place]) {
                parts.iter_mut().for_each(|own| _ = own.remove(place));
            }
        }
    }
    let mut names: Vec<_> = parts.iter().map(|own| own.join("/")).collect();
    if are_files && file_differs {
        names = without_common_words(&names);
    }
    let distinct: foldhash::HashSet<_> = names.iter().filter(|name| !name.is_empty()).collect();
    (distinct.len() == paths.len()).then_some(names)
}

/// `scores-a.txt` and `scores-b.txt` become `a` and `b`. A name must keep a letter, so `run_1` does
/// not become `1`.
fn without_common_words(names: &[String]) -> Vec<String> {
    let words = |name: &'_ String| {
        name.split_inclusive(['-', '_', '.', ' '])
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let mut words: Vec<_> = names.iter().map(words).collect();
    let joined = |words: &[Vec<String>]| {
        let join = |own: &Vec<String>| {
            own.concat()
                .trim_end_matches(['-', '_', '.', ' '])
                .to_owned()
        };
        words.iter().map(join).collect::<Vec<_>>()
    };
    let is_extension = |own: &Vec<String>| own.len() > 1 && own[own.len() - 2].ends_with('.');
    while words
        .iter()
        .all(|own| is_extension(own) && own.last() == words[0].last())
    {
        words.iter_mut().for_each(|own| _ = own.pop());
    }
    let stems = joined(&words);
    trim_common_ends(&mut words);
    let shortest = joined(&words);
    if shortest
        .iter()
        .all(|name| name.contains(char::is_alphabetic))
    {
        shortest
    } else {
        stems
    }
}

/// Removes the common prefix and suffix, but leaves at least one item in each list.
fn trim_common_ends<T: PartialEq>(lists: &mut [Vec<T>]) {
    while lists
        .iter()
        .all(|own| own.len() > 1 && own.last() == lists[0].last())
    {
        lists.iter_mut().for_each(|own| _ = own.pop());
    }
    while lists
        .iter()
        .all(|own| own.len() > 1 && own[0] == lists[0][0])
    {
        lists.iter_mut().for_each(|own| _ = own.remove(0));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_all_paths_share_is_dropped() {
        for (paths, names) in [
            (["r/a/x/scores-dev", "r/b/x/scores-dev"], ["a", "b"]),
            (["r/a/x/1/s", "r/b/x/2/s"], ["a/1", "b/2"]),
            (
                ["r/scores-arc.txt.gz", "r/scores-cos.txt.gz"],
                ["arc", "cos"],
            ),
            (["run_1.csv", "run_2.csv"], ["run_1", "run_2"]),
            (["r/s", "r/tuned/s"], ["r", "r/tuned"]),
        ] {
            assert_eq!(super::shorten(&paths, true).unwrap(), names);
        }
    }
}
