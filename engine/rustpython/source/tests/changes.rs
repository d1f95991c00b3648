//! Each action of a change, and each way for one not to fit.

use heimdall_rustpython_source::{Change, Files};

const RUST: &str = "\
impl Tea {
    /// Brews.
    #[inline]
    pub(crate) const fn brew(
        &self,
    ) -> u8 {
        pour(pour_out);
        3
    }

    fn brew_again() {}
}

impl Cake {
    fn brew() {
        1
    }
}
";
const PYTHON: &str = "\
class Pot:
    @cached
    def pour(self,
             cup):
        '''Two
lines.'''
        return cup

    # The lid.
    def lid(self): pass
";

fn applied(file: &str, edits: &str) -> Result<String, String> {
    let mut files = Files::from([("a.rs".into(), RUST.into()), ("a.py".into(), PYTHON.into())]);
    Change::apply(&[Change::parse("c", &format!("# Why.\n# Test: this.\n\n{edits}"))?], &mut files)?;
    Ok(files[file].clone())
}

#[test]
fn each_action_edits_its_place_in_rust() {
    let body = "        pour(pour_out);\n        3\n";
    let item = format!("    pub(crate) const fn brew(\n        &self,\n    ) -> u8 {{\n{body}    }}\n");
    for (action, old, new) in [
        ("replace\nNEW\n\n", &*item, "NEW\n"),
        ("body\nNEW", body, "NEW\n"),
        ("start\nNEW", "        pour(", "NEW\n        pour("),
        ("end\nNEW", "3\n", "3\nNEW\n"),
        ("delete", &format!("    /// Brews.\n    #[inline]\n{item}"), "\n"),
        ("rename old\nNEW", "    pub(crate) const fn brew(", "NEW\n    pub(crate) const fn old("),
        ("lines 7-8\nNEW", body, "NEW\n"),
        ("lines 3\nNEW", "    #[inline]\n", "NEW\n"),
        ("before 8\nNEW", "        3", "NEW\n        3"),
        ("after 7\nNEW", "        3", "NEW\n        3"),
        ("swap 7 pour\n  NEW", "pour(", "NEW("),
    ] {
        let edit = format!("@ a.rs > impl Tea > fn brew: {action}");
        assert_eq!(applied("a.rs", &edit), Ok(RUST.replace(old, new)), "{action}");
    }
}

#[test]
fn a_python_block_ends_where_its_indentation_does() {
    let block = "        '''Two\nlines.'''\n        return cup\n";
    assert_eq!(applied("a.py", "@ a.py > class Pot > def pour: body\n@NEW"), Ok(PYTHON.replace(block, "@NEW\n")));
    assert_eq!(applied("a.py", "@ a.py > class Pot: end\nNEW"), Ok(format!("{PYTHON}NEW\n")));
}

#[test]
fn line_numbers_are_those_of_the_published_file() {
    let edits = "@ a.rs: before 1\nA\nB\n@ a.rs > fn brew #2: swap 16 1\n2";
    assert_eq!(applied("a.rs", edits), Ok(format!("A\nB\n{}", RUST.replace("  1\n", "  2\n"))));
}

#[test]
fn a_file_can_be_made() {
    assert_eq!(applied("b.py", "@ b.py: replace\nx = 1"), Ok("x = 1\n".into()));
}

#[test]
fn an_edit_that_does_not_fit_says_where_and_why() {
    for (edits, message) in [
        ("@ b.rs: end\nx", "c:4: there is no b.rs"),
        ("@ a.rs > fn boil: delete", "c:4: in a.rs, `fn boil` is not there"),
        ("@ a.rs > fn brew: delete", "`fn brew` is on lines [4, 15]"),
        ("@ a.rs > impl Cake: lines 7", "the item is on lines 14-18"),
        ("@ a.rs: after 19", "the item is on lines 1-18"),
        ("@ a.rs: swap 7 out\nx", "line 7 has `out` 0 times"),
        ("@ a.rs > fn brew_again: body\nx", "no body"),
        ("@ a.rs: lines 2-7\n@ a.rs: lines 7", "c:5 overlaps c:4"),
        ("@ a.rs: lines 3-2", "c:4: expected"),
        ("stray", "c:4: expected"),
    ] {
        let error = applied("a.rs", edits).unwrap_err();
        assert!(error.contains(message), "{edits}: {error}");
    }
    assert!(Change::parse("c", "# Why.\n@ a.rs: end\n").is_err_and(|error| error.contains("# Test")));
}
