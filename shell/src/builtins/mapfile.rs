//! `mapfile`, also called `readarray`.

use bstr::ByteSlice;
use heimdall_shell_syntax::as_name;

use super::reader::{Reader, delimiter};
use super::{Args, Builtin, Flags, refuse};
use crate::exec::{Exec, Interp, Place};
use crate::vars::{Key, decimal, quote};

pub(super) const MAPFILE: Builtin = Builtin {
    name: "mapfile",
    synopsis: "[-d delim] [-n count] [-O origin] [-s count] [-t] [-u fd] [-C callback] [-c quantum] [array]",
    help: "Reads lines into an array, MAPFILE by default.
  -d  lines end at this character, or at NUL if it is empty
  -n  read at most so many
  -O  start at this index, and keep the other elements
  -s  skip so many first
  -t  drop the line ends
  -u  read from this descriptor
  -C  a command to call with the index and the line, every -c lines",
    run,
};
pub(super) const READARRAY: Builtin = Builtin { name: "readarray", ..MAPFILE };

pub(super) fn indexed_array(shell: &mut Interp, name: &[u8]) -> Exec<Place> {
    let place = shell.place(&as_name(name).ok_or_else(|| shell.invalid_name(name))?.into(), None)?;
    if shell.is_assoc(&place) {
        return Err(refuse(shell, name, "not an indexed array"));
    }
    Ok(place)
}

fn run(shell: &mut Interp, args: Args) -> Exec {
    let flags = Flags::parse(shell, args, "d:n:O:s:tu:C:c:")?;
    let most = flags.number::<u32>(shell, b'n', "invalid line count")?.filter(|&most| most > 0).unwrap_or(u32::MAX);
    let mut skipped = flags.number::<u32>(shell, b's', "invalid line count")?.unwrap_or(0);
    let origin = flags.number::<u32>(shell, b'O', "invalid array origin")?;
    let quantum = flags.number::<u32>(shell, b'c', "invalid callback quantum")?.unwrap_or(5000);
    let mut reader = Reader::open(shell, &flags)?;
    let mut place = indexed_array(shell, flags.operands.first().map_or(b"MAPFILE", |name| name))?;
    shell.assign_array(&place, Vec::new(), origin.is_some())?;
    let (stop, mut count, mut bytes) = (delimiter(&flags), 0, 0);
    while count < most {
        let mut line = Vec::new();
        let end = reader.until(shell, [stop; 2], &mut line)?;
        if end.is_none() && line.is_empty() {
            break;
        }
        if skipped > 0 {
            skipped -= 1;
            continue;
        }
        line.extend(end.filter(|_| !flags.has(b't')));
        line.truncate(line.find_byte(0).unwrap_or(line.len()));
        let index = i64::from(origin.unwrap_or(0)) + i64::from(count);
        (count, bytes) = (count + 1, bytes + line.len());
        shell.check_value_size(bytes)?;
        if let Some(callback) = flags.value(b'C').filter(|_| count.is_multiple_of(quantum)) {
            reader.give_back();
            shell.run_text(&[callback, &decimal(index), &quote::single(&line)].join(&b' '), "mapfile")?;
        }
        place.key = Some(Key::Index(index));
        shell.write(&place, line, false)?;
    }
    Ok(0)
}
