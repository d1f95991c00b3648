//! Keys that are written into the scanned files.

use crate::files::Tree;
use crate::finding::{Finding, Place};
use crate::rules::{HARDCODED_CREDENTIAL, Severity};
use crate::{keys, parallel, text};

/// At most one finding a file.
pub fn detect(tree: &Tree) -> Vec<Finding> {
    let in_file = |path: &str, text: &str| {
        let (what, key) = keys::find(text).find(|(_, key)| !keys::is_placeholder(&text[key.clone()]))?;
        let (line, column) = text::position(text, key.start);
        let finding = Finding::new(&HARDCODED_CREDENTIAL, format!("{what} is written into this file."));
        let finding = finding.evidence(&text[key]).at(&Place { path: path.into(), line, column });
        Some(if is_test(path) { finding.severity(Severity::Low) } else { finding })
    };
    parallel::flat_map(&tree.files, |file| in_file(&file.path, file.text.as_deref().ok()?))
}

/// Tests are full of made-up keys.
fn is_test(path: &str) -> bool {
    path.split(['/', '.', '_', '-']).any(|word| matches!(word, "test" | "tests" | "spec" | "fixtures" | "example"))
}
