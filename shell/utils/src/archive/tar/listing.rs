//! What `-t` and `-v` print.

use std::cell::Cell;
use std::io::{self, Write};

use bstr::ByteSlice;
use heimdall_archive::{Kind, Member};
use heimdall_command::Context;
use heimdall_command::quote::escaped;
use heimdall_shell_common::mode::permissions;
use heimdall_shell_common::strftime::strftime;
use heimdall_shell_common::time::{guest_zone, local};
use jiff::tz::TimeZone;
use tar::Header;

use super::flags::Flags;

pub(super) struct Listing<'a> {
    context: &'a Context<'a>,
    flags: &'a Flags,
    zone: TimeZone,
    /// Of the owner and the size together. It only grows.
    width: Cell<usize>,
}

impl<'a> Listing<'a> {
    pub fn new(context: &'a Context<'a>, flags: &'a Flags) -> Self {
        Self { context, flags, zone: if flags.utc { TimeZone::UTC } else { guest_zone(context) }, width: Cell::new(19) }
    }

    pub fn print(&self, name: &[u8], member: &Member, header: &Header) -> io::Result<()> {
        let flags = self.flags;
        let line = match flags.verbose.len() + usize::from(flags.list) {
            0 => return Ok(()),
            1 => escaped(name, "") + "\n",
            _ => self.details(name, member, header),
        };
        let packs_to_stdout = flags.create && flags.file.as_ref().is_none_or(|name| name == b"-");
        if flags.to_stdout || packs_to_stdout {
            self.context.write_stderr(line.as_bytes());
            return Ok(());
        }
        self.context.stdout().write_all(line.as_bytes())
    }

    fn details(&self, name: &[u8], member: &Member, header: &Header) -> String {
        let (letter, link) = match &member.kind {
            Kind::File => ('-', String::new()),
            Kind::Folder => ('d', String::new()),
            Kind::Symlink(target) => ('l', format!(" -> {}", escaped(target, ""))),
            Kind::HardLink(target) => ('h', format!(" link to {}", escaped(target, ""))),
            Kind::Special(letter) => (*letter, String::new()),
        };
        let shown = |name: Option<&[u8]>, id: io::Result<u64>| match name
            .filter(|name| !name.is_empty() && !self.flags.numeric_owner)
        {
            Some(name) => name.as_bstr().to_string(),
            None => id.unwrap_or(0).to_string(),
        };
        let owner = format!(
            "{}/{} ",
            shown(header.username_bytes(), header.uid()),
            shown(header.groupname_bytes(), header.gid())
        );
        let size = member.size.to_string();
        self.width.set(self.width.get().max(owner.len() + size.len()));
        let time =
            strftime(if self.flags.full_time { b"%F %T" } else { b"%F %R" }, &local(member.modified, &self.zone));
        let (mode, width) = (permissions(member.mode), self.width.get() - owner.len());
        format!("{letter}{mode} {owner}{size:>width$} {} {}{link}\n", time.as_bstr(), escaped(name, ""))
    }
}
