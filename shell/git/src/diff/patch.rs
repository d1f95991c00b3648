//! A change as a patch.

use std::io::Write;
use std::ops::Range;

use bstr::ByteSlice;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use heimdall_command::Outcome;
use heimdall_patterns::regex::{Options, Regex, Syntax};

use super::lines::{Compared, heading};
use super::{Change, DiffOptions, words};
use crate::Repository;

pub(super) const BASE85: &[u8; 85] =
    b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
/// The lines that start a function, for the attribute `diff=NAME`.
const LANGUAGES: [(&str, &str); 3] = [
    ("markdown", "^ {0,3}#{1,6}[[:blank:]].*"),
    ("python", "^[[:blank:]]*((async[[:blank:]]+def|def|class)[[:blank:]].*)"),
    (
        "rust",
        "^[[:blank:]]*(((pub([(][^)]*[)])?|async|const|unsafe|extern( \"[^\"]*\")?)[[:blank:]]+)*\
         (enum|fn|impl|macro_rules!|mod|struct|trait|union)[<[:blank:]][^;]*)$",
    ),
];

/// What is wrong with the white space of a line that is being added, if anything.
pub(crate) fn whitespace_errors(line: &[u8]) -> String {
    let line = line.strip_suffix(b"\n").unwrap_or(line);
    let text = line.trim_ascii_end();
    let indent = &text[..text.find_not_byteset(" \t").unwrap_or(text.len())];
    let errors =
        [(text.len() < line.len(), "trailing whitespace"), (indent.contains_str(" \t"), "space before tab in indent")];
    errors.into_iter().filter(|(applies, _)| *applies).map(|(_, error)| error).collect::<Vec<_>>().join(", ")
}

fn span(lines: &Range<usize>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => (lines.start + 1).to_string(),
        len => format!("{},{len}", lines.start + 1),
    }
}

fn write_literal(out: &mut Vec<u8>, content: &[u8]) -> Outcome<()> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(content)?;
    writeln!(out, "literal {}", content.len())?;
    for line in encoder.finish()?.chunks(52) {
        out.push(BASE85[9 + line.len()]);
        for group in line.chunks(4) {
            let number = u32::from_be_bytes(std::array::from_fn(|at| group.get(at).copied().unwrap_or(0)));
            out.extend((0..5).rev().map(|place| BASE85[(number / 85u32.pow(place) % 85) as usize]));
        }
        out.push(b'\n');
    }
    Ok(writeln!(out)?)
}

impl Repository<'_> {
    fn function_pattern(&self, path: &[u8]) -> Option<Regex> {
        let name = self.attribute(path, "diff")?;
        let built_in = LANGUAGES.iter().find(|(known, _)| *known == name).map(|(_, pattern)| *pattern);
        let pattern = self.config.get(&format!("diff.{name}.xfuncname")).or(built_in)?;
        Regex::new(pattern.as_bytes(), Syntax::Extended, Options::default()).ok()
    }

    pub(super) fn write_patch(&self, out: &mut Vec<u8>, change: &Change, options: &DiffOptions) -> Outcome<()> {
        match change.letter() {
            'U' => return Ok(writeln!(out, "* Unmerged path {}", options.shorten(&change.path).as_bstr())?),
            'T' => {
                self.write_patch(out, &Change::new(&change.path, change.old, None), options)?;
                return self.write_patch(out, &Change::new(&change.path, None, change.new), options);
            }
            _ => {}
        }
        let paths = [change.old_path(), &change.path].map(|path| options.shorten(path));
        let names = [0, 1].map(|side| {
            self.quote(&[&options.prefixes[side], paths[side].strip_prefix(b"/").unwrap_or(paths[side])].concat())
        });
        let (start, [old_mode, new_mode]) = (out.len(), change.modes());
        writeln!(out, "diff --git {} {}", names[0], names[1])?;
        match (old_mode, new_mode) {
            (0, _) => writeln!(out, "new file mode {new_mode:06o}")?,
            (_, 0) => writeln!(out, "deleted file mode {old_mode:06o}")?,
            _ if old_mode != new_mode => writeln!(out, "old mode {old_mode:06o}\nnew mode {new_mode:06o}")?,
            _ => {}
        }
        // Two files that were named outright have different names, but neither is a rename of the other.
        let source = change.source.as_ref().filter(|source| source.percent > 0);
        if let Some(source) = source {
            let (verb, [from, to]) = (if source.is_copy { "copy" } else { "rename" }, paths.map(|it| self.quote(it)));
            writeln!(out, "similarity index {}%\n{verb} from {from}\n{verb} to {to}", source.percent)?;
        }
        if change.ids()[0] == change.ids()[1] {
            return Ok(());
        }
        let [old, new] = self.contents(change)?;
        let is_binary = !options.as_text && self.is_binary_pair(&change.path, [&old, &new]);
        let is_full = options.full_index || (is_binary && options.encodes_binary);
        let ids =
            change.ids().map(|id| if is_full { id.to_string() } else { self.abbreviate(id, options.abbreviation) });
        let mode = if old_mode == new_mode { format!(" {old_mode:06o}") } else { String::new() };
        writeln!(out, "index {}..{}{mode}", ids[0], ids[1])?;
        let labels = [0, 1].map(|side| if change.modes()[side] == 0 { "/dev/null" } else { &names[side] });
        match is_binary {
            _ if options.omits_deleted && new_mode == 0 => {}
            true if options.encodes_binary => {
                writeln!(out, "GIT binary patch")?;
                write_literal(out, &new)?;
                write_literal(out, &old)?;
            }
            true => writeln!(out, "Binary files {} and {} differ", labels[0], labels[1])?,
            false => {
                let compared = Compared::new(&old, &new, options.comparison);
                if !self.write_hunks(out, &compared, &change.path, labels, options)?
                    && old_mode == new_mode
                    && source.is_none()
                {
                    out.truncate(start);
                }
            }
        }
        Ok(())
    }

    /// Gives whether there were any.
    fn write_hunks(
        &self,
        out: &mut Vec<u8>,
        compared: &Compared,
        path: &[u8],
        labels: [&str; 2],
        options: &DiffOptions,
    ) -> Outcome<bool> {
        let pattern = self.function_pattern(path);
        let hunks = compared.hunks(options, pattern.as_ref());
        for (sign, label) in ["---", "+++"].into_iter().zip(labels).filter(|_| !hunks.is_empty()) {
            writeln!(out, "{sign} {label}{}", if label.contains(' ') { "\t" } else { "" })?;
        }
        let (mut function, mut searched) = (None, 0);
        for hunk in &hunks {
            let above = compared.old[searched..hunk.old.start].iter().rev();
            (function, searched) =
                (above.filter_map(|it| heading(it, pattern.as_ref())).next().or(function), hunk.old.start);
            write!(out, "@@ -{} +{} @@", span(&hunk.old), span(&hunk.new))?;
            if let Some(function) = function.filter(|it| !it.is_empty()) {
                out.push(b' ');
                out.extend_from_slice(function);
            }
            out.push(b'\n');
            let lines = compared.signed_lines(hunk);
            if let Some(word) = &options.words {
                words::write(out, &lines, word)?;
                continue;
            }
            for (sign, line) in lines {
                out.push(sign);
                out.extend_from_slice(line);
                if !line.ends_with(b"\n") {
                    out.extend_from_slice(b"\n\\ No newline at end of file\n");
                }
            }
        }
        Ok(!hunks.is_empty())
    }
}
