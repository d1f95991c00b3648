//! Runs the cases in `corpus/shell` against what the real tools made of them. `CASES=text` picks by name.

#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "the cases are files of the host")]

mod common;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fs, thread};

use heimdall_shell::Shell;
use serde_json::Value;

use self::common::Session;

/// Many cases sleep, so this is more than a machine has cores.
const THREADS: usize = 8;

struct Case {
    name: String,
    script: String,
    /// `stdout` and `status`, if they have been recorded.
    expected: Option<(String, String)>,
}

fn case_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.flat_map(|path| if path.is_dir() { case_files(&path) } else { vec![path] });
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "sh")).collect()
}

fn read_cases(file: &Path) -> Vec<Case> {
    let recorded: Value = serde_json::from_slice(&fs::read(file.with_extension("json")).unwrap()).unwrap();
    let expected = |name: &str| Some((recorded[name]["stdout"].as_str()?.into(), recorded[name]["status"].to_string()));
    let mut cases = Vec::new();
    for line in fs::read_to_string(file).unwrap().split_inclusive('\n') {
        if let Some(name) = line.strip_prefix("#### ").map(|name| name.trim_end_matches('\n')) {
            let (stem, expected) = (file.file_stem().unwrap().display(), expected(name));
            cases.push(Case { name: format!("{stem}/{name}"), script: String::new(), expected });
        } else if let Some(case) = cases.last_mut() {
            case.script.push_str(line);
        }
    }
    cases
}

/// How the case differs, if it does.
fn difference(Case { name, script, expected }: &Case) -> Option<String> {
    let ran = Session::new(Shell::builder().variable("LC_ALL", "C.UTF-8").variable("TZ", "UTC")).run(script);
    let got = Some((ran.stdout, ran.status.map_or("no end".into(), |status| status.to_string())));
    (got != *expected)
        .then(|| format!("{name}\n{script}want   {expected:?}\ngot    {got:?}\nstderr {:?}\n", ran.stderr))
}

#[test]
fn the_corpus_matches_the_real_tools() {
    let files = case_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../corpus/shell"));
    let wanted = env::var("CASES").unwrap_or_default();
    let cases: Vec<_> =
        files.iter().flat_map(|file| read_cases(file)).filter(|case| case.name.contains(&wanted)).collect();
    assert!(!cases.is_empty(), "no case is named *{wanted}*");
    let next = AtomicUsize::new(0);
    let work = || {
        std::iter::from_fn(|| cases.get(next.fetch_add(1, Ordering::Relaxed)))
            .filter_map(difference)
            .collect::<Vec<_>>()
    };
    let failures =
        thread::scope(|scope| [(); THREADS].map(|()| scope.spawn(work)).map(|worker| worker.join().unwrap())).concat();
    assert!(failures.is_empty(), "{}\n{} of {} cases differ", failures.join("\n"), failures.len(), cases.len());
}
