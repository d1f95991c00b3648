//! Runs the cases in `corpus/scanner-code/`. They are text to analyse, and are never run.
//!
//! `=== name` opens a case and `--- path` a file of it. Before the first file stand the expectations:
//! `rules:` lists exactly the rules that are broken (none if it is left out), `capabilities:` and `unparsed:` are
//! exact too, `path:` gives the steps of the first finding, and each `item:` one item as
//! `name | description | parameter=description | …`.

use std::collections::BTreeSet;

use super::{Facts, Source, analyse};
use crate::rules::{self, SEARCH_LIMIT};
use crate::surface::Item;

const CASES: [&str; 3] = [
    include_str!("../../../../corpus/scanner-code/javascript.txt"),
    include_str!("../../../../corpus/scanner-code/python.txt"),
    include_str!("../../../../corpus/scanner-code/surface.txt"),
];

fn facts(files: &[(&str, &str)]) -> Facts {
    let sources = files.iter().map(|&(path, text)| Source { path, text, runs_at_install: path == "setup.py" });
    crate::parallel::with_stack(|| analyse(&sources.collect::<Vec<_>>()))
}

fn words<'a>(words: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(words.collect::<BTreeSet<_>>()).join(" ")
}

fn line(item: &Item) -> String {
    let parameters =
        item.texts.iter().filter_map(|each| Some(format!(" | {}={}", each.parameter.as_ref()?, each.text)));
    format!("{} | {}{}", item.name, item.description, parameters.collect::<String>())
}

fn mismatches(case: &str) -> Vec<String> {
    let mut parts = case.split("\n--- ");
    let header = parts.next().unwrap();
    let facts = facts(&parts.map(|file| file.split_once('\n').unwrap()).collect::<Vec<_>>());
    let steps = facts.findings.iter().take(1).flat_map(|finding| &finding.flow);
    let actual = [
        ("rules:", true, words(facts.findings.iter().map(|finding| finding.id))),
        ("unparsed:", true, words(facts.unparsed.iter().map(|file| file.path.as_str()))),
        ("capabilities:", false, words(facts.capabilities.iter().map(|each| each.capability))),
        ("item:", false, Vec::from_iter(facts.items.iter().map(line)).join("\n")),
        ("path:", false, Vec::from_iter(steps.map(|at| format!("{}:{}", at.source.file, at.source.line))).join(" ")),
    ];
    let compare = |(key, always, actual): (&str, bool, String)| {
        let expected = Vec::from_iter(header.lines().filter_map(|line| line.strip_prefix(key)).map(str::trim));
        let is_wrong = (always || !expected.is_empty()) && expected.join("\n") != actual;
        is_wrong.then(|| format!("{}: {key} expected {expected:?}, got {actual:?}", header.lines().next().unwrap()))
    };
    actual.into_iter().filter_map(compare).collect()
}

#[test]
fn every_case_gives_its_facts() {
    let wrong: Vec<String> = CASES.iter().flat_map(|file| file.split("=== ").skip(1)).flat_map(mismatches).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn every_rule_has_a_case_and_is_documented() {
    for rule in rules::on_code() {
        let mut cases = CASES.iter().chain(&[include_str!("../../../../corpus/scanner/servers.cases")]);
        let is_broken = rule.id == SEARCH_LIMIT.id || cases.any(|cases| cases.contains(rule.id));
        assert!(is_broken, "no case breaks {}", rule.id);
        assert!(
            include_str!("../../../../docs/scanner-code-rules.md").contains(rule.id),
            "{} is not documented",
            rule.id
        );
    }
}

#[test]
fn deep_nesting_is_refused_or_analysed() {
    let typescript =
        ["(", "[", "{a:", "!", "a=", "a=>", "a?b:", "if(a)", "if(a);else ", "new ", "`${", "a.", "A<b,", "f()"];
    let python = ["(", "[", "-", "not ", "lambda a,b:", "a if b else ", "a+", "a.", "f'{", "2**"];
    for (path, units) in [("a.ts", &typescript[..]), ("a.py", &python[..])] {
        for unit in units.iter().filter(|&&unit| unit != "A<b,") {
            // Just under the limits too, where the parser does get the text.
            for count in [1_700, 7_500, 15_000] {
                facts(&[(path, &format!("{}a", unit.repeat(count)))]);
            }
        }
        for unit in units {
            let facts = facts(&[(path, &format!("{}a", unit.repeat(200_000)))]);
            assert_eq!(facts.unparsed.len(), 1, "{unit}");
        }
    }
}

#[test]
fn a_constant_that_doubles_stays_small() {
    let doublings: String = (1..60).map(|n| format!("const t{n} = t{0} + t{0};\n", n - 1)).collect();
    let facts = facts(&[("a.js", &format!("const t0 = 'abcdefgh';\n{doublings}server.tool('a', t59, () => 1);"))]);
    assert!(facts.items[0].description.len() <= 1 << 20);
}

#[test]
fn a_search_that_stops_at_its_limit_says_so() {
    for (length, expected) in [(100, ""), (5_000, SEARCH_LIMIT.id)] {
        let chain: String = (0..length).map(|n| format!("v{} = v{n}\n", n + 1)).collect();
        let facts = facts(&[("a.py", &format!("{chain}eval(v{length})\neval(v{length})\n"))]);
        assert_eq!(Vec::from_iter(facts.findings.iter().map(|finding| finding.id)).concat(), expected);
    }
}

#[test]
fn an_install_script_is_judged_by_what_it_runs() {
    let setup = "import helper\nhelper.build()\n";
    let helper = "import os, requests\ndef build():\n    os.system('make all')\ndef unused():\n    requests.get(u)\n";
    let facts = facts(&[("setup.py", setup), ("helper.py", helper)]);
    assert_eq!(words(facts.runs[0].capabilities.iter().map(|each| each.capability)), "exec");
    assert_eq!(facts.runs[0].commands[0].0, "make all");
}
