//! `-exec` and its kin.

use bstr::ByteSlice;
use heimdall_command::quote::curly;
use heimdall_command::{Failure, Outcome};
use heimdall_shell_common::arguments::read_yes;
use heimdall_vfs::path;

use super::Search;
use crate::shared::child::{COMMAND_LINE_BYTES, command_line_bytes, status_of};

pub(super) struct Exec {
    command: Vec<Vec<u8>>,
    in_folder: bool,
    ask: bool,
    /// The files that wait, if the command ends in `{} +`.
    batch: Option<Batch>,
}

#[derive(Default)]
struct Batch {
    files: Vec<Vec<u8>>,
    bytes: usize,
    folder: Option<Vec<u8>>,
}

impl Exec {
    /// Takes the command of the action `name`, and what ends it, off `words`.
    pub fn parse(name: &str, words: &mut &[Vec<u8>]) -> Outcome<Self> {
        let ask = name.starts_with("-ok");
        let ends = |&at: &usize| {
            words[at] == b";" || (words[at] == b"+" && !ask && at > 0 && words[at - 1].contains_str("{}"))
        };
        let end = (0..words.len()).find(ends).ok_or_else(|| Failure::new(format!("missing argument to `{name}'")))?;
        let (mut command, batched) = (words[..end].to_vec(), words[end] == b"+");
        *words = &words[end + 1..];
        if let Some(last) = command.pop_if(|_| batched) {
            if command.iter().any(|word| word.contains_str("{}")) {
                return Err(Failure::new(format!("Only one instance of {{}} is supported with {name} ... +")));
            }
            if last != b"{}" {
                let rule = format!("In ‘{name} ... {{}} +’ the ‘{{}}’ must appear by itself");
                return Err(Failure::new(format!("{rule}, but you specified {}", curly(&last))));
            }
        } else if command.is_empty() {
            return Err(Failure::new(format!("invalid argument `;' to `{name}'")));
        }
        Ok(Self { command, in_folder: name.ends_with("dir"), ask, batch: batched.then(Batch::default) })
    }

    pub fn add(&mut self, search: &mut Search, file: &[u8]) -> Outcome<bool> {
        let folder = self.in_folder.then(|| path::dirname(file).to_vec());
        let name = if self.in_folder { path::join(b".", path::basename(file)) } else { file.to_vec() };
        let Some(batch) = &self.batch else {
            let argv: Vec<_> = self.command.iter().map(|word| word.replace("{}", &name)).collect();
            if self.ask {
                search.context.write_stderr(&[b"< ", &argv[0][..], b" ... ", file, b" > ? "].concat());
            }
            return Ok((!self.ask || read_yes(search.context)?) && succeeds(search, argv, folder)?);
        };
        if batch.folder != folder || command_line_bytes(&self.command) + batch.bytes + name.len() >= COMMAND_LINE_BYTES
        {
            self.run_batch(search)?;
        }
        let batch = self.batch.get_or_insert_default();
        batch.bytes += name.len() + 1;
        batch.folder = folder;
        batch.files.push(name);
        Ok(true)
    }

    pub fn run_batch(&mut self, search: &mut Search) -> Outcome<()> {
        if let Some(Batch { files, folder, .. }) = self.batch.as_mut().map(std::mem::take)
            && !files.is_empty()
            && !succeeds(search, self.command.iter().cloned().chain(files).collect(), folder)?
        {
            search.status = 1;
        }
        Ok(())
    }
}

fn succeeds(search: &Search, argv: Vec<Vec<u8>>, folder: Option<Vec<u8>>) -> Outcome<bool> {
    let (context, program) = (search.context, argv[0].clone());
    let mut child = context.child(argv);
    if let Some(folder) = folder {
        child.fs = child.fs.enter(&folder).map_err(|error| Failure::about(curly(&folder), error))?;
    }
    Ok(status_of(context, context.run(child), || curly(&program))? == 0)
}
