//! `diff -D`, and the formats for groups and lines that it is made of.

use std::io::Write;
use std::ops::Range;

use bstr::ByteSlice;
use heimdall_command::{Failure, Outcome};
use heimdall_shell_common::format::Directive;

use super::flags::Flags;
use super::lines::Comparison;
use crate::shared::lines::chomp;

pub(super) fn print(texts: &Comparison, flags: &Flags, out: &mut impl Write) -> Outcome<()> {
    let conditional = |template: &str| flags.ifdef.as_ref().map(|name| template.as_bytes().replace("@", name));
    let removed = flags.old_group.clone().or_else(|| conditional("#ifndef @\n%<#endif /* ! @ */\n"));
    let added = flags.new_group.clone().or_else(|| conditional("#ifdef @\n%>#endif /* @ */\n"));
    let changed = flags.changed_group.clone().or_else(|| conditional("#ifndef @\n%<#else /* @ */\n%>#endif /* @ */\n"));
    let removed = removed.or(changed.clone()).unwrap_or(b"%<".into());
    let added = added.or(changed.clone()).unwrap_or(b"%>".into());
    let changed = changed.unwrap_or([&removed[..], &added].concat());
    let common = flags.unchanged_group.as_deref().unwrap_or(b"%=");

    let mut group = |format: &[u8], old: Range<usize>, new: Range<usize>| {
        let mut text = Vec::new();
        if !old.is_empty() || !new.is_empty() {
            expand_group(format, texts, flags, [old, new], &mut text)?;
        }
        Outcome::Ok(out.write_all(&text)?)
    };
    let mut printed = (0, 0);
    for change in texts.significant() {
        group(common, printed.0..change.old.start, printed.1..change.new.start)?;
        let format = if change.old.is_empty() {
            &added
        } else if change.new.is_empty() {
            &removed
        } else {
            &changed
        };
        group(format, change.old.clone(), change.new.clone())?;
        printed = (change.old.end, change.new.end);
    }
    group(common, printed.0..texts.old.len(), printed.1..texts.new.len())
}

fn expand_group(
    format: &[u8],
    texts: &Comparison,
    flags: &Flags,
    ranges: [Range<usize>; 2],
    out: &mut Vec<u8>,
) -> Outcome<()> {
    let number = |letter: u8| {
        let range = &ranges[usize::from(letter.is_ascii_uppercase())];
        let values = [range.start, range.start + 1, range.end, range.end + 1, range.len()];
        b"eflmn".find_byte(letter.to_ascii_lowercase()).map(|index| values[index])
    };
    expand(format, out, number, |letter, out| {
        let (own_format, lines, range) = match letter {
            b'<' => (&flags.old_line, &texts.old, &ranges[0]),
            b'>' => (&flags.new_line, &texts.new, &ranges[1]),
            b'=' => (&flags.unchanged_line, &texts.old, &ranges[0]),
            b'(' => return Err(Failure::new("conditions such as %(A=B?T:E) are not supported in a group format")),
            _ => return Ok(false),
        };
        let format = own_format.as_deref().or(flags.any_line.as_deref()).unwrap_or(b"%l\n");
        for line in range.clone() {
            expand(
                format,
                out,
                |letter| (letter == b'n').then_some(line + 1),
                |letter, out| {
                    match letter {
                        b'L' => out.extend_from_slice(lines[line]),
                        b'l' => out.extend_from_slice(chomp(lines[line], b'\n')),
                        _ => return Ok(false),
                    }
                    Ok(true)
                },
            )?;
        }
        Ok(true)
    })
}

/// `number` knows the letters of `%dn` and its kin, and `text` appends for those of `%L`, if it knows them.
fn expand(
    mut format: &[u8],
    out: &mut Vec<u8>,
    number: impl Fn(u8) -> Option<usize>,
    text: impl Fn(u8, &mut Vec<u8>) -> Outcome<bool>,
) -> Outcome<()> {
    while let Some((plain, rest)) = format.split_once_str("%") {
        out.extend_from_slice(plain);
        let directive = Directive::parse(rest).map_err(Failure::new)?;
        let used = if let [b'c', b'\'', quoted @ ..] = rest
            && let Some((name, _)) = quoted.split_once_str("'")
        {
            let octal = name.strip_prefix(b"\\").and_then(|digits| u8::from_str_radix(digits.to_str().ok()?, 8).ok());
            out.extend(octal.or(name.first().copied()));
            name.len() + 3
        } else if let Some(conversion @ (b'd' | b'o' | b'x' | b'X')) = directive.conversion
            && let Some(value) = rest.get(directive.len).and_then(|letter| number(*letter))
        {
            directive.spec.unsigned(out, value as u64, if conversion == b'd' { b'u' } else { conversion });
            directive.len + 1
        } else if rest.first().map_or(Ok(false), |letter| text(*letter, out))? {
            1
        } else {
            out.push(b'%');
            usize::from(rest.starts_with(b"%"))
        };
        format = &rest[used..];
    }
    out.extend_from_slice(format);
    Ok(())
}
