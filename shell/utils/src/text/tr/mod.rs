//! `tr`

mod set;

use std::io::Write;

use heimdall_command::flags::{Options, Until};
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::expect_operands;

use self::set::Set;

flags! {
    /// Replaces, squeezes or deletes bytes of standard input. A SET holds bytes, escapes such as \n and \012,
    /// ranges such as a-z, classes such as `[:alpha:]`, and repeats: `[x*3]`, or `[x*]` for as many as are needed.
    struct Flags: "[OPTION]... SET1 [SET2]" {
        /// use the bytes that are not in SET1
        complement: bool = "-c -C --complement",
        /// delete the bytes of SET1
        delete: bool = "-d --delete",
        /// print a run of one byte of the last SET as that byte
        squeeze: bool = "-s --squeeze-repeats",
        /// cut SET1 to the length of SET2
        truncate: bool = "-t --truncate-set1",
    }
}

/// The length of `[:upper:]` and of `[:lower:]`.
const LETTERS: usize = 26;

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, operands) = Flags::parse_from(context, context.args(), Until::FirstOperand)?;
    let (least, most) =
        (if flags.delete == flags.squeeze { 2 } else { 1 }, if flags.delete && !flags.squeeze { 1 } else { 2 });
    expect_operands(&operands, least, most).map_err(|failure| match (failure, operands.len(), flags.delete) {
        (Failure::Usage(text), 1, false) => Failure::usage(text + "\nTwo strings must be given when translating."),
        (Failure::Usage(text), 2, true) => {
            Failure::usage(text + "\nOnly one string may be given when deleting without squeezing repeats.")
        }
        (failure, ..) => failure,
    })?;
    let (mut first, second) = (Set::parse(&operands[0])?, operands.get(1).map(|text| Set::parse(text)).transpose()?);
    if first.filler.is_some() {
        return Err(Failure::new("the [c*] repeat construct may not appear in string1"));
    }
    if flags.delete && second.as_ref().is_some_and(|second| second.filler.is_some()) {
        return Err(Failure::new("the [c*] construct may appear in string2 only when translating"));
    }
    if flags.complement {
        first.complement();
    }
    let deleted = flags.delete.then(|| first.members());
    let squeezed = flags.squeeze.then(|| second.as_ref().unwrap_or(&first).members());
    let table = second.filter(|_| !flags.delete).map(|second| translation(&first, second, &flags)).transpose()?;

    let (mut input, mut buffer, mut previous) = (context.input(b"-")?, Vec::new(), None);
    while let Some(chunk) = input.chunk()? {
        chunk.clone_into(&mut buffer);
        if let Some(table) = &table {
            buffer.iter_mut().for_each(|byte| *byte = table[usize::from(*byte)]);
        }
        if let Some(deleted) = &deleted {
            remove(&mut buffer, |byte| deleted[usize::from(byte)]);
        }
        if let Some(squeezed) = &squeezed {
            remove(&mut buffer, |byte| (previous.replace(byte) == Some(byte)) & squeezed[usize::from(byte)]);
        }
        context.stdout().write_all(&buffer)?;
    }
    Ok(0)
}

/// As `retain` turned round, but without a branch to mispredict.
#[inline]
fn remove(bytes: &mut Vec<u8>, mut is_unwanted: impl FnMut(u8) -> bool) {
    let (slice, mut kept) = (&mut bytes[..], 0);
    for at in 0..slice.len() {
        let byte = slice[at];
        slice[kept] = byte;
        kept += usize::from(!is_unwanted(byte));
    }
    bytes.truncate(kept);
}

fn translation(from: &Set, mut to: Set, flags: &Flags) -> Outcome<[u8; 256]> {
    if to.has_unordered_class {
        return Err(Failure::new(
            "when translating, the only character classes that may appear in\nstring2 are 'upper' and 'lower'",
        ));
    }
    if to.has_equivalence {
        return Err(Failure::new("[=c=] expressions may not appear in string2 when translating"));
    }
    let missing = from.bytes.len().saturating_sub(to.bytes.len());
    let ends_with_class = to.case_classes.last().is_some_and(|start| start + LETTERS == to.bytes.len());
    match (to.filler, to.bytes.last()) {
        (Some((at, byte)), _) => {
            to.bytes.splice(at..at, std::iter::repeat_n(byte, missing));
            to.case_classes.iter_mut().filter(|start| **start >= at).for_each(|start| *start += missing);
        }
        _ if flags.truncate || missing == 0 => {}
        _ if ends_with_class => {
            return Err(Failure::new(
                "when translating with string1 longer than string2,\nthe latter string must not end with a character class",
            ));
        }
        (None, Some(&last)) => to.bytes.resize(from.bytes.len(), last),
        (None, None) => return Err(Failure::new("when not truncating set1, string2 must be non-empty")),
    }
    let is_misaligned = |start: &usize| *start <= from.bytes.len() && !from.case_classes.contains(start);
    if !flags.complement && to.case_classes.iter().any(is_misaligned) {
        return Err(Failure::new("misaligned [:upper:] and/or [:lower:] construct"));
    }
    let maps_all_to_one = to.bytes.len() == from.bytes.len() && to.bytes.iter().all(|byte| *byte == to.bytes[0]);
    if flags.complement && (from.has_unordered_class || !from.case_classes.is_empty()) && !maps_all_to_one {
        return Err(Failure::new(
            "when translating with complemented character classes,\nstring2 must map all characters in the domain to one",
        ));
    }
    let mut table = std::array::from_fn(|byte| byte as u8);
    for (&from, to) in from.bytes.iter().zip(to.bytes) {
        table[usize::from(from)] = to;
    }
    Ok(table)
}
