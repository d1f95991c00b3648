//! The modes that read an archive: `-t`, `-x` and `-d`.

use std::io::{self, BufRead, BufReader, Read, Write};

use bstr::ByteSlice;
use heimdall_archive::codec::Codec;
use heimdall_archive::extract::{Extractor, Policy, is_fatal, relative_name};
use heimdall_archive::tar::{Content, for_each};
use heimdall_archive::{Kind, Member};
use heimdall_command::{Failure, Outcome};
use heimdall_shell_common::arguments::number_or;
use heimdall_shell_common::time::timestamp;
use heimdall_shell_common::user::USER_ID;
use heimdall_vfs::{ErrorKind, OpenOptions, Vfs, path};

use super::names::{Role, Selection};
use super::{Job, cannot};

impl Job<'_> {
    /// Calls `each` on the members that are meant, under their new names, once they are listed. It also gets
    /// which of the job's folders each belongs in.
    fn read(&self, mut each: impl FnMut(&Member, &mut Content, usize) -> Outcome<()>) -> Outcome<()> {
        let (flags, mut selection, mut has_stripped_root) = (self.flags, Selection::new(self), false);
        let strip = number_or(&flags.strip, 0, "number of elements")?;
        let rename = |name: &[u8], role| {
            let parts: Vec<_> =
                name.split_inclusive(|&byte| byte == b'/').filter(|part| *part != b"/").skip(strip).collect();
            (!parts.is_empty()).then(|| self.names.transform(&parts.concat(), role)).transpose()
        };
        let visit = |member: Member, content: &mut Content| {
            let Some(folder) = selection.folder_of(self, &member.name) else { return Ok(()) };
            if member.name.starts_with(b"/")
                && !std::mem::replace(&mut has_stripped_root, true)
                && !(flags.list && flags.absolute)
            {
                self.context.warn("Removing leading `/' from member names");
            }
            let name = rename(&member.name, Role::Member)?;
            if name.is_some() || (flags.list && !flags.show_transformed) {
                self.listing.print(
                    name.as_ref().filter(|_| flags.show_transformed).unwrap_or(&member.name),
                    &member,
                    content.header,
                )?;
            }
            let kind = match member.kind {
                Kind::HardLink(target) => Kind::HardLink(rename(&target, Role::HardLinkTarget)?.unwrap_or(target)),
                Kind::Symlink(target) => Kind::Symlink(self.names.transform(&target, Role::SymlinkTarget)?),
                kind => kind,
            };
            name.map_or(Ok(()), |name| each(&Member { name, kind, ..member }, content, folder))
        };
        Codec::read_whole(self.open()?, self.context.cancel(), |archive| for_each(archive, flags.ignore_zeros, visit))?;
        selection.report_missing(self);
        Ok(())
    }

    pub fn unpack(&self) -> Outcome {
        let (context, flags) = (self.context, self.flags);
        if flags.list || flags.to_stdout {
            let print = |content: &mut Content| io::copy(content, &mut context.stdout()).map(drop);
            return self.read(|_, content, _| Ok(if flags.list { Ok(()) } else { print(content) }?)).map(|()| 0);
        }
        let top_level =
            flags.top_level.as_deref().map(|given| if given.is_empty() { self.archive_stem() } else { given });
        let policy = Policy {
            exact_modes: flags.exact_modes > flags.masked_modes,
            touch: flags.touch,
            max_size: Some(context.descriptors().max_file_size()),
        };
        let mut extractors: Vec<_> =
            self.folders.iter().map(|folder| Extractor::new(folder.clone(), policy, context.cancel())).collect();
        let read = self.read(|member, content, folder| {
            let top_level = top_level.filter(|top| path::components(&member.name).next() != Some(top));
            let lifted = |name: &[u8]| top_level.map_or(name.to_vec(), |top| [top, b"/", name].concat());
            let kind = if let Kind::HardLink(target) = &member.kind {
                Kind::HardLink(lifted(target))
            } else {
                member.kind.clone()
            };
            self.extract(&mut extractors[folder], &Member { name: lifted(&member.name), kind, ..*member }, content)
        });
        read.and(extractors.into_iter().try_for_each(Extractor::finish).map(|()| 0).map_err(Failure::from))
    }

    fn archive_stem(&self) -> &[u8] {
        let name = path::basename(self.archive_name());
        &name[..name.rfind(".t").unwrap_or(name.len())]
    }

    fn extract(&self, extractor: &mut Extractor, member: &Member, content: &mut Content) -> Outcome<()> {
        let (flags, name) = (self.flags, member.name.as_bstr());
        let spares = (flags.keep_old || flags.skip_old || flags.keep_newer) && member.kind != Kind::Folder;
        let added = match spares.then(|| extractor.existing(member)).flatten() {
            Some(_) if flags.skip_old => Ok(()),
            Some(_) if flags.keep_old => Err(ErrorKind::AlreadyExists.into()),
            Some(old) if old.modified >= member.modified => {
                self.warn("ignore-newer", format_args!("Current ‘{name}’ is newer or same age"));
                Ok(())
            }
            _ => extractor.add(member, content),
        };
        match added {
            Ok(()) if flags.same_owner > flags.no_same_owner => {
                let (user, group) = (content.header.uid()?, content.header.gid()?);
                if [user, group] != [u64::from(USER_ID); 2] {
                    let subject = format!("{name}: Cannot change ownership to uid {user}, gid {group}");
                    self.context.complain(format_args!("{subject}: Operation not permitted"));
                }
                Ok(())
            }
            Ok(()) => Ok(()),
            Err(error) if is_fatal(&error) => Err(Failure::about(name, error)),
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => self.context.report(name, error),
            Err(error) => self.context.attempt::<()>(Err(cannot("open", name, error))).map(drop),
        }
    }

    pub fn compare(&self) -> Outcome {
        let mut status = 0;
        self.read(|member, content, folder| {
            let differences = Self::differences(&self.folders[folder], member, content).unwrap_or_else(|error| {
                self.context.warn(format_args!("{}: Warning: Cannot stat: {error}", member.name.as_bstr()));
                status = 1;
                Vec::new()
            });
            status |= u8::from(!differences.is_empty());
            Ok(differences
                .iter()
                .try_for_each(|what| writeln!(self.context.stdout(), "{}: {what}", member.name.as_bstr()))?)
        })?;
        Ok(status)
    }

    fn differences(fs: &Vfs, member: &Member, content: &mut Content) -> io::Result<Vec<&'static str>> {
        let name = relative_name(&member.name)?;
        let found = fs.symlink_metadata(&name)?;
        let checks = match &member.kind {
            Kind::Symlink(target) => vec![(fs.read_link(&name).is_ok_and(|it| it == *target), "Symlink differs")],
            Kind::File if found.is_file() => vec![
                (found.mode == member.mode, "Mode differs"),
                (timestamp(found.modified).as_second() == timestamp(member.modified).as_second(), "Mod time differs"),
                (found.len == member.size, "Size differs"),
                (
                    found.len != member.size || has_content(fs.open(&name, OpenOptions::READ)?, content)?,
                    "Contents differ",
                ),
            ],
            Kind::Folder if found.is_dir() => vec![(found.mode == member.mode, "Mode differs")],
            kind => vec![(matches!(kind, Kind::HardLink(_)), "File type differs")],
        };
        Ok(checks.into_iter().filter(|(holds, _)| !holds).map(|(_, difference)| difference).collect())
    }
}

fn has_content(mut file: impl Read, content: impl Read) -> io::Result<bool> {
    let (mut content, mut found) = (BufReader::new(content), Vec::new());
    while let chunk @ [_, ..] = content.fill_buf()? {
        found.resize(chunk.len(), 0);
        file.read_exact(&mut found)?;
        if found != chunk {
            return Ok(false);
        }
        content.consume(found.len());
    }
    Ok(true)
}
