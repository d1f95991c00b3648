//! `mktemp`

use bstr::ByteSlice;
use heimdall_command::flags::Options;
use heimdall_command::quote::curly;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_vfs::{ErrorKind, OpenOptions, path};

use crate::shared::lines::write_line;

flags! {
    /// Makes a file with a new name, and prints that. The last run of three or more X's in TEMPLATE becomes random.
    /// The default is tmp.XXXXXXXXXX in $TMPDIR or /tmp.
    struct Flags: "[OPTION]... [TEMPLATE]" {
        /// make a folder
        folder: bool = "-d --directory",
        /// only print a name
        dry_run: bool = "-u --dry-run",
        /// say nothing if it cannot be made
        quiet: bool = "-q --quiet",
        /// append SUFF to TEMPLATE
        suffix: Option<Vec<u8>> = "--suffix=SUFF",
        /// put it in DIR
        parent: Option<Vec<u8>> = "-p=DIR",
        /// put it in DIR, or else in $TMPDIR or /tmp
        long_parent: Option<Vec<u8>> = "--tmpdir[=DIR]",
        /// put it in $TMPDIR, or else in the DIR of -p or /tmp
        in_temporary: bool = "-t",
    }
}

const ATTEMPTS: usize = 1000;

pub(super) fn run(context: &Context) -> Outcome {
    let ((flags, templates), fs) = (Flags::parse(context)?, context.fs());
    let template = match &templates[..] {
        [] => b"tmp.XXXXXXXXXX",
        [template] => &template[..],
        _ => return Err(Failure::usage("too many templates")),
    };
    if flags.suffix.is_some() && !template.ends_with(b"X") {
        return Err(Failure::new(format!("with --suffix, template {} must end in X", curly(template))));
    }
    let (front, suffix) = template.split_at(template.rfind_byte(b'X').map_or(0, |last| last + 1));
    let suffix = flags.suffix.as_deref().unwrap_or(suffix);
    let count = front.iter().rev().take_while(|&&byte| byte == b'X').count();
    if count < 3 {
        return Err(Failure::new(format!("too few X's in template {}", curly(template))));
    }
    if suffix.contains(&b'/') {
        return Err(Failure::new(format!("invalid suffix {}, contains directory separator", curly(suffix))));
    }
    let given = flags.parent.clone().or(flags.long_parent.clone());
    let mut name = front.to_vec();
    if given.is_some() || flags.in_temporary || templates.is_empty() {
        if template.starts_with(b"/") || (flags.in_temporary && template.contains(&b'/')) {
            return Err(Failure::new(format!(
                "invalid template, {}; with --tmpdir, it may not be absolute",
                curly(template)
            )));
        }
        let variable = context.variable("TMPDIR");
        let parents = if flags.in_temporary { [variable, given] } else { [given, variable] };
        name = path::join(
            &parents.into_iter().flatten().find(|parent| !parent.is_empty()).unwrap_or(b"/tmp".into()),
            front,
        );
    }
    let (random, pattern) = (name.len() - count..name.len(), [&name, suffix].concat());
    let mut name = pattern.clone();
    let mut attempt = || {
        name[random.clone()].fill_with(|| fastrand::alphanumeric() as u8);
        match (flags.dry_run, flags.folder) {
            (true, _) => fs.symlink_metadata(&name).map_or(Ok(()), |_| Err(ErrorKind::AlreadyExists.into())),
            (_, true) => fs.create_dir(&name, 0o700),
            _ => fs
                .open(&name, OpenOptions::new().write(true).create_new(true).mode(0o600))
                .and_then(|file| file.close()),
        }
    };
    let is_taken =
        |made: &heimdall_vfs::Result<()>| made.as_ref().is_err_and(|error| error.kind() == ErrorKind::AlreadyExists);
    match (0..ATTEMPTS).map(|_| attempt()).find(|made| !is_taken(made)).unwrap_or(Err(ErrorKind::AlreadyExists.into()))
    {
        Ok(()) => Ok(write_line(&mut context.stdout(), &name, b'\n').map(|()| 0)?),
        Err(_) if flags.quiet => Ok(1),
        Err(error) => {
            let kind = if flags.folder { "directory" } else { "file" };
            Err(Failure::about(format!("failed to create {kind} via template {}", curly(&pattern)), error))
        }
    }
}
