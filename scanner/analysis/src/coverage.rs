//! How much of a target's code was analysed.

use std::collections::HashMap;

use serde::Serialize;

use crate::files::{Kind, Tree};
use crate::finding::{Finding, NotAnalysed};
use crate::rules::{NOT_ANALYSED, Severity};
use crate::text;

/// How much of a target's code was analysed.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Coverage {
    /// The files that hold code, in any language.
    pub files: usize,
    /// Those of them that were analysed.
    pub files_analysed: usize,
    /// The analysed share of their bytes, from 0 to 1. It is 1 only if nothing was missed.
    pub share: f64,
    /// Each file that was not analysed.
    pub not_analysed: Vec<NotAnalysed>,
    /// The folders that were not entered, such as `node_modules`.
    pub left_out: Vec<String>,
    #[serde(skip)]
    bytes: u64,
    #[serde(skip)]
    missed_bytes: u64,
}

impl Coverage {
    pub(crate) fn measure(tree: &Tree, unparsed: &[NotAnalysed]) -> (Self, Vec<Finding>) {
        let unparsed: HashMap<_, _> =
            unparsed.iter().map(|file| (crate::files::file_of(&file.path), &file.reason)).collect();
        let (mut coverage, mut missed) = (Self::default(), Vec::new());
        for file in &tree.files {
            let unread = file.text.as_ref().err().filter(|_| file.kind != Kind::Data);
            let reason = unparsed.get(file.path.as_str()).copied().or(unread);
            if file.kind.is_code() || reason.is_some() {
                coverage.files += 1;
                coverage.bytes += file.size;
                missed.extend(reason.map(|reason| (file, reason)));
            }
        }
        coverage.missed_bytes = missed.iter().map(|(file, _)| file.size).sum();
        coverage.files_analysed = coverage.files - missed.len();
        coverage.find_share();
        coverage.left_out = tree.left_out.iter().map(|path| text::path(path)).collect();
        let mut findings = Vec::new();
        for (file, reason) in missed {
            let entry = NotAnalysed { path: text::path(&file.path), reason: text::line(reason, 200) };
            let finding = Finding::new(&NOT_ANALYSED, format!("Not analysed: {}.", entry.reason)).location(&file.path);
            // A helper in another language is common. Source that cannot be read, or a target that mostly cannot, is not.
            let is_minor = matches!(file.kind, Kind::Foreign(_)) && coverage.share >= 0.5;
            findings.push(if is_minor { finding.severity(Severity::Low) } else { finding });
            coverage.not_analysed.push(entry);
        }
        (coverage, findings)
    }

    /// Counts the files of `other` too, as if they lay in `folder`.
    pub(crate) fn absorb(&mut self, other: Self, folder: &str) {
        let under = |path: String| text::path(&format!("{folder}/{path}"));
        self.files += other.files;
        self.files_analysed += other.files_analysed;
        self.bytes += other.bytes;
        self.missed_bytes += other.missed_bytes;
        self.not_analysed.extend(other.not_analysed.into_iter().map(|it| NotAnalysed { path: under(it.path), ..it }));
        self.left_out.extend(other.left_out.into_iter().map(under));
        self.find_share();
    }

    fn find_share(&mut self) {
        let thousandths = ((self.bytes - self.missed_bytes) * 1000 / self.bytes.max(1)).min(999);
        self.share = if self.files_analysed == self.files { 1.0 } else { thousandths as f64 / 1000.0 };
    }
}
