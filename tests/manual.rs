//! Every `console` block of the manual runs, and prints what the page shows.
//!
//! A page's blocks share one empty folder. `$ ` starts a command, `> ` continues it, and in the output `…` stands for
//! any text. A block after `<!-- fetches -->` runs only if `HEIMDALL_TEST_FETCHING` is set, as `.ci/run` sets it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

struct Example {
    command: String,
    output: String,
}

fn examples(page: &str) -> Vec<Example> {
    let (mut examples, mut rest) = (Vec::<Example>::new(), page);
    while let Some((before, after)) = rest.split_once("```console\n") {
        let block;
        (block, rest) = after.split_once("```\n").unwrap();
        if before.ends_with("<!-- fetches -->\n") && env::var_os("HEIMDALL_TEST_FETCHING").is_none() {
            continue;
        }
        for line in block.split_inclusive('\n') {
            match (line.strip_prefix("$ "), line.strip_prefix("> ").or(line.strip_prefix(">").filter(|it| *it == "\n")))
            {
                (Some(command), _) => examples.push(Example { command: command.into(), output: String::new() }),
                (_, Some(more)) => examples.last_mut().unwrap().command += more,
                _ => examples.last_mut().unwrap().output += line,
            }
        }
    }
    examples
}

fn matches(shown: &str, printed: &str) -> bool {
    let Some((start, more)) = shown.split_once('…') else { return shown == printed };
    printed.strip_prefix(start).is_some_and(|rest| rest.char_indices().any(|(at, _)| matches(more, &rest[at..])))
}

/// How the page differs from what its commands print, and how many it has.
fn check(page: &Path) -> (Vec<String>, usize) {
    let (home, examples) = (TempDir::new().unwrap(), examples(&fs::read_to_string(page).unwrap()));
    let (folder, programs) = (home.path().join("project"), Path::new(env!("CARGO_BIN_EXE_heimdall")).parent().unwrap());
    fs::create_dir(&folder).unwrap();
    let mut differences = Vec::new();
    for Example { command, output } in &examples {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", &format!("exec 2>&1\n{command}")]).current_dir(&folder).env("HOME", home.path());
        shell.env("PATH", format!("{}:/usr/bin:/bin", programs.display()));
        for (name, _) in
            env::vars().filter(|(name, _)| ["XDG_", "CLAUDE_", "CODEX_"].iter().any(|it| name.starts_with(it)))
        {
            shell.env_remove(name);
        }
        let printed = String::from_utf8(shell.output().unwrap().stdout).unwrap();
        if !matches(output, &printed) {
            differences.push(format!("{}\n$ {command}shown:\n{output}printed:\n{printed}", page.display()));
        }
    }
    (differences, examples.len())
}

#[test]
fn the_manuals_commands_print_what_it_shows() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let files = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages: Vec<PathBuf> = files.filter(|file| file.extension().is_some_and(|it| it == "md")).collect();
    let (differences, counts): (Vec<_>, Vec<_>) = pages.iter().map(|page| check(page)).unzip();
    assert!(differences.concat().is_empty(), "{}", differences.concat().join("\n"));
    assert!(counts.iter().sum::<usize>() > 20);
}
