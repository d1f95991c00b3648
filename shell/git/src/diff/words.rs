//! `--word-diff`.

use std::ops::Range;

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};
use heimdall_patterns::regex::Regex;

use super::lines::Comparison;

/// A mark never reaches across the end of a line.
fn write_marked(out: &mut Vec<u8>, text: &[u8], [open, close]: [&[u8]; 2]) {
    for line in text.lines_with_terminator() {
        let content = line.strip_suffix(b"\n").unwrap_or(line);
        if !content.is_empty() {
            out.extend([open, content, close].concat());
        }
        out.extend_from_slice(&line[content.len()..]);
    }
}

fn write_change(out: &mut Vec<u8>, [old, new]: [&[u8]; 2], word: &Regex) -> Outcome<()> {
    if new.is_empty() {
        write_marked(out, old, [b"[-", b"-]"]);
        return Ok(());
    }
    let places = [word.find_all(old).map_err(Failure::new)?, word.find_all(new).map_err(Failure::new)?];
    let words = [(old, &places[0]), (new, &places[1])]
        .map(|(text, all)| all.iter().map(|at| &text[at.clone()]).collect::<Vec<_>>());
    let bytes =
        |places: &[Range<usize>], words: Range<usize>| match words.end.checked_sub(1).map(|last| places[last].end) {
            Some(end) if !words.is_empty() => places[words.start].start..end,
            end => end.unwrap_or(0)..end.unwrap_or(0),
        };
    let mut written = 0;
    for edit in (Comparison { heeds_indent: false, ..Comparison::default() }).edits(&words[0], &words[1]) {
        let (removed, added) = (bytes(&places[0], edit.old), bytes(&places[1], edit.new));
        out.extend_from_slice(&new[written..added.start]);
        written = added.end;
        write_marked(out, &old[removed], [b"[-", b"-]"]);
        write_marked(out, &new[added], [b"{+", b"+}"]);
    }
    out.extend_from_slice(&new[written..]);
    Ok(())
}

pub(super) fn write(out: &mut Vec<u8>, lines: &[(u8, &[u8])], word: &Regex) -> Outcome<()> {
    for run in lines.chunk_by(|a, b| (a.0 == b' ') == (b.0 == b' ')) {
        let [context, old, new] = [b' ', b'-', b'+'].map(|wanted| {
            let lines = run.iter().filter(|(sign, _)| *sign == wanted);
            lines.flat_map(|(_, line)| [line.strip_suffix(b"\n").unwrap_or(line), b"\n"]).collect::<Vec<_>>().concat()
        });
        out.extend(context);
        write_change(out, [&old, &new], word)?;
    }
    Ok(())
}
