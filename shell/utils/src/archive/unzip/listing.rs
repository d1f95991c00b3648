//! The listings of `-l`, `-v` and `-Z`.

use std::io::{self, Read, Seek, Write};

use bstr::ByteSlice;
use heimdall_archive::zip::describe;
use heimdall_archive::{Kind, Member};
use heimdall_shell_common::mode::permissions;
use heimdall_shell_common::strftime::strftime;
use heimdall_shell_common::time::local;
use zip::{CompressionMethod, ZipArchive};

use super::Job;
use crate::archive::saving::saving;
use crate::shared::lines::write_line;

impl Job<'_> {
    fn time(&self, member: &Member, format: &str) -> String {
        strftime(format.as_bytes(), &local(member.modified, &self.zone)).as_bstr().to_string()
    }

    pub fn print_list(&self, archive: &mut ZipArchive<impl Read + Seek>, chosen: &[usize]) -> io::Result<()> {
        let (mut out, is_framed, mut size, mut packed) =
            (self.context.stdout(), self.flags.quiet.len() < 2, 0_u64, 0_u64);
        match (is_framed, self.flags.verbose) {
            (false, _) => {}
            (true, false) => writeln!(out, "  Length      Date    Time    Name\n---------  ---------- -----   ----")?,
            (true, true) => {
                writeln!(out, " Length   Method    Size  Cmpr    Date    Time   CRC-32   Name")?;
                writeln!(out, "--------  ------  ------- ---- ---------- ----- --------  ----")?;
            }
        }
        for &index in chosen {
            let file = archive.by_index_raw(index)?;
            let member = describe(&file, &self.zone);
            let time = self.time(&member, "%F %R");
            if self.flags.verbose {
                let method = if file.compression() == CompressionMethod::Stored { "Stored" } else { "Defl:N" };
                let (saving, crc) = (saving(file.compressed_size(), member.size), file.crc32());
                write!(
                    out,
                    "{:8}  {method} {:8} {saving:3.0}% {time} {crc:08x}  ",
                    member.size,
                    file.compressed_size()
                )?;
            } else {
                write!(out, "{:9}  {time}   ", member.size)?;
            }
            write_line(&mut out, &member.name, b'\n')?;
            (size, packed) = (size.saturating_add(member.size), packed.saturating_add(file.compressed_size()));
        }
        match (is_framed, self.flags.verbose, files(chosen)) {
            (false, ..) => Ok(()),
            (true, false, files) => writeln!(out, "---------{0:21}-------\n{size:9}{0:21}{files}", ""),
            (true, true, files) => {
                writeln!(out, "--------          -------  ---{:28}-------", "")?;
                writeln!(out, "{size:8}         {packed:8} {:3.0}%{:28}{files}", saving(packed, size), "")
            }
        }
    }

    /// With the archive's `length`, there is a header and a total.
    pub fn print_info(
        &self,
        archive: &mut ZipArchive<impl Read + Seek>,
        chosen: &[usize],
        length: Option<u64>,
    ) -> io::Result<()> {
        let (mut out, length, mut size, mut packed) =
            (self.context.stdout(), length.filter(|_| !self.flags.names_only), 0_u64, 0_u64);
        if let Some(length) = length {
            writeln!(out, "Zip file size: {length} bytes, number of entries: {}", archive.len())?;
        }
        for &index in chosen {
            let file = archive.by_index_raw(index)?;
            let member = describe(&file, &self.zone);
            if !self.flags.names_only {
                let letter = match member.kind {
                    Kind::Folder => 'd',
                    Kind::Symlink(_) => 'l',
                    _ => '-',
                };
                let (major, minor) = file.version_made_by();
                let method = if file.compression() == CompressionMethod::Stored { "stor" } else { "defN" };
                let (mode, time) = (permissions(member.mode), self.time(&member, "%y-%b-%d %R"));
                write!(out, "{letter}{mode} {major:2}.{minor} unx {:8} bx {method} {time} ", member.size)?;
            }
            write_line(&mut out, &member.name, b'\n')?;
            (size, packed) = (size.saturating_add(member.size), packed.saturating_add(file.compressed_size()));
        }
        if length.is_some() {
            writeln!(
                out,
                "{}, {size} bytes uncompressed, {packed} bytes compressed:  {:.1}%",
                files(chosen),
                saving(packed, size)
            )?;
        }
        Ok(())
    }
}

fn files(chosen: &[usize]) -> String {
    format!("{} file{}", chosen.len(), if chosen.len() == 1 { "" } else { "s" })
}
