//! Carrying a shell's lasting state into another process.

use std::sync::Arc;

use heimdall_shell_syntax::print;
use serde::{Deserialize, Serialize};

use crate::Shell;
use crate::exec::{Arguments, Definition, Interp, Options};
use crate::vars::{Attributes, Var, Vars};

/// A shell's variables, functions, aliases, options and directories. Open descriptors are not part of it.
#[derive(Clone, Deserialize, Serialize)]
pub struct Snapshot {
    variables: Vec<(Arc<str>, Var)>,
    /// The text of each function, and the file that it came from.
    functions: Vec<(Vec<u8>, Vec<u8>, Attributes)>,
    aliases: Vec<(Vec<u8>, Vec<u8>)>,
    options: Options,
    arguments: Vec<Vec<u8>>,
    directory: Vec<u8>,
    saved_directories: Vec<Vec<u8>>,
    umask: u32,
    status: u8,
}

impl Shell {
    /// The lasting state. Values are shared with the shell, not copied.
    pub fn snapshot(&self) -> Snapshot {
        let shell = &self.interp;
        let function = |it: &Definition| (print::function(&it.function), it.source.to_vec(), it.attributes);
        Snapshot {
            variables: shell.vars.sorted().into_iter().map(|(name, var)| (name.clone(), var.clone())).collect(),
            functions: shell.tables.functions.values().map(function).collect(),
            aliases: (*shell.tables.aliases).clone().into_iter().collect(),
            options: shell.options,
            arguments: shell.arguments.to_vec(),
            directory: shell.present_pwd().to_vec(),
            saved_directories: shell.tables.directories.clone(),
            umask: shell.fs.umask(),
            status: shell.status,
        }
    }

    /// Replaces the lasting state. If the snapshot's directory is gone, the shell stays where it is.
    pub fn restore(&mut self, snapshot: Snapshot) {
        let shell = &mut self.interp;
        shell.vars = Vars::default();
        for (name, var) in snapshot.variables {
            *shell.vars.entry(&name) = var;
        }
        let functions = snapshot.functions.into_iter().filter_map(|(text, source, attributes)| {
            let function = Interp::parse_function(&text)?;
            Some((function.name.to_vec(), Definition { function, source: source.into(), attributes }))
        });
        let tables = shell.tables_mut();
        tables.functions = functions.collect();
        tables.aliases = Arc::new(snapshot.aliases.into_iter().collect());
        tables.directories = snapshot.saved_directories;
        (shell.options, shell.status) = (snapshot.options, snapshot.status);
        shell.arguments = Arguments::new(snapshot.arguments);
        shell.fs = shell.fs.with_umask(snapshot.umask);
        match shell.fs.enter(&snapshot.directory) {
            Ok(fs) => shell.return_to(fs, snapshot.directory.into()),
            Err(_) => shell.return_to(shell.fs.clone(), shell.pwd.clone()),
        }
    }
}
