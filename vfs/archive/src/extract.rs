//! Putting members below one folder, and nowhere else.

use std::io::{self, Read, Write};

use heimdall_base::CancelToken;
use heimdall_vfs::{Edit, Error, ErrorKind, File, Metadata, OpenOptions, Vfs, path};

use super::{Kind, Member, damaged};

/// Members that repeat a name take time and memory, but none of the quota.
const MAX_MEMBERS: usize = 1_000_000;

#[derive(Clone, Copy, Default)]
pub struct Policy {
    /// The largest file that may be made, as `ulimit -f` says.
    pub max_size: Option<u64>,
    /// The umask does not apply.
    pub exact_modes: bool,
    /// Files get the present time, not the archive's.
    pub touch: bool,
}

/// Unpacks into the working directory of its [`Vfs`]. What is in the way is replaced, never followed.
pub struct Extractor {
    fs: Vfs,
    policy: Policy,
    cancel: CancelToken,
    count: usize,
    /// A folder that is known to exist, and to lie inside.
    checked: Option<Vec<u8>>,
    /// Their modes and times are set last, since filling a folder needs the one and changes the other.
    folders: Vec<Member>,
    buffer: Vec<u8>,
}

/// Whether the error concerns more than one member: the archive is damaged, the quota is full, or it is time to stop.
pub fn is_fatal(error: &io::Error) -> bool {
    matches!(
        Error::from(error).kind(),
        ErrorKind::Io | ErrorKind::NoSpace | ErrorKind::FileTooLarge | ErrorKind::OutOfMemory | ErrorKind::Cancelled
    )
}

/// The name from the folder, without leading slashes. It may not hold `..`.
pub fn relative_name(name: &[u8]) -> heimdall_vfs::Result<Vec<u8>> {
    let parts: Vec<_> = path::components(name).collect();
    if parts.contains(&&b".."[..]) {
        return Err(Error::new(ErrorKind::InvalidInput, "Member name contains '..'"));
    }
    Ok(if parts.is_empty() { b".".into() } else { parts.join(&b'/') })
}

impl Extractor {
    pub fn new(fs: Vfs, policy: Policy, cancel: &CancelToken) -> Self {
        Self {
            fs,
            policy,
            cancel: cancel.clone(),
            count: 0,
            checked: None,
            folders: Vec::new(),
            buffer: vec![0; 64 << 10],
        }
    }

    /// What a member would replace.
    pub fn existing(&self, member: &Member) -> Option<Metadata> {
        relative_name(&member.name).and_then(|name| self.fs.symlink_metadata(name)).ok()
    }

    pub fn add(&mut self, member: &Member, content: &mut dyn Read) -> io::Result<()> {
        self.cancel.check()?;
        self.count += 1;
        if self.count > MAX_MEMBERS {
            return Err(damaged(format!("the archive has more members than the limit of {MAX_MEMBERS}")));
        }
        let name = relative_name(&member.name)?;
        if self.checked.as_deref() != Some(path::dirname(&name)) {
            self.check_inside(&name)?;
            self.fs.create_dir_all(path::dirname(&name))?;
            self.checked = Some(path::dirname(&name).to_vec());
        }
        match &member.kind {
            Kind::File => return self.write_file(&name, member, content),
            Kind::Folder => {
                if !self.fs.metadata(&name).is_ok_and(|found| found.is_dir()) {
                    self.replacing(&name, |fs| fs.create_dir(&name, 0o777))?;
                }
                self.folders.push(Member { name, ..member.clone() });
            }
            Kind::Symlink(target) => {
                self.checked = None;
                self.replacing(&name, |fs| fs.symlink(target, &name))?;
                self.set_time(&name, member)?;
            }
            Kind::HardLink(target) => {
                let target = relative_name(target)?;
                self.check_inside(&target)?;
                self.checked = None;
                if target != name {
                    self.replacing(&name, |fs| fs.hard_link(&target, &name))?;
                }
            }
            Kind::Special(_) => {
                return Err(Error::new(
                    ErrorKind::NotPermitted,
                    "devices, pipes and sparse files of the pax format are not unpacked",
                )
                .into());
            }
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<()> {
        for folder in self.folders.iter().rev() {
            self.cancel.check()?;
            if self.check_inside(&folder.name).is_ok()
                && self.fs.symlink_metadata(&folder.name).is_ok_and(|found| found.is_dir())
            {
                self.set_time(&folder.name, folder)?;
                self.fs.set_mode(&folder.name, self.mode(folder))?;
            }
        }
        Ok(())
    }

    /// Fails if a symlink on the way to `name` leads out.
    fn check_inside(&self, name: &[u8]) -> heimdall_vfs::Result<()> {
        match path::strip_prefix(&self.fs.canonicalize_missing(path::dirname(name))?, &self.fs.cwd()) {
            Some(_) => Ok(()),
            None => Err(Error::new(ErrorKind::PermissionDenied, "a symlink on its way leads out of the folder")),
        }
    }

    /// Calls `make`, and if something is in the way, removes that and calls it again.
    fn replacing<T>(&mut self, name: &[u8], make: impl Fn(&Vfs) -> heimdall_vfs::Result<T>) -> heimdall_vfs::Result<T> {
        match make(&self.fs) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                self.checked = None;
                self.fs.remove_file(name).or_else(|_| self.fs.remove_dir(name)).or(Err(error))?;
                make(&self.fs)
            }
            made => made,
        }
    }

    fn write_file(&mut self, name: &[u8], member: &Member, content: &mut dyn Read) -> io::Result<()> {
        if self.policy.max_size.is_some_and(|max| member.size > max) {
            return Err(ErrorKind::FileTooLarge.into());
        }
        // The old file stays until the new one is whole.
        let is_taken = self.fs.symlink_metadata(name).is_ok_and(|old| !old.is_dir());
        let edit = is_taken.then(|| Edit::retry(&self.cancel, || self.fs.edit_name(name))).transpose()?;
        let file = match &edit {
            Some(edit) => {
                self.checked = None;
                match self.fs.open(name, OpenOptions::READ.follow(false)) {
                    Ok(old) => edit.create_like(&old)?,
                    Err(_) => edit.create(0o600)?,
                }
            }
            None => self.replacing(name, |fs| fs.open(name, OpenOptions::new().write(true).create_new(true)))?,
        };
        if let Err(error) = self.fill(&file, member, content) {
            file.discard();
            return Err(error);
        }
        file.close()?;
        Ok(edit.map_or(Ok(()), Edit::commit)?)
    }

    fn fill(&mut self, mut file: &File, member: &Member, content: &mut dyn Read) -> io::Result<()> {
        while let count @ 1.. = content.read(&mut self.buffer)? {
            self.cancel.check()?;
            file.write_all(&self.buffer[..count])?;
        }
        file.set_mode(self.mode(member))?;
        Ok(file.set_times(None, Some(member.modified).filter(|_| !self.policy.touch))?)
    }

    fn mode(&self, member: &Member) -> u32 {
        member.mode & if self.policy.exact_modes { 0o1777 } else { 0o777 & !self.fs.umask() }
    }

    fn set_time(&self, name: &[u8], member: &Member) -> heimdall_vfs::Result<()> {
        self.fs.set_times(name, None, Some(member.modified).filter(|_| !self.policy.touch), false)
    }
}
