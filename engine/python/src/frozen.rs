//! Python modules that are compiled into the program.

use std::collections::HashMap;
use std::sync::OnceLock;

use heimdall_freeze::{Folder, Module};
use rustpython_vm::compiler::{self, CompileOpts, Mode};
use rustpython_vm::frozen::{FrozenCodeObject, FrozenLib, FrozenModule};

/// The modules in a crate's `python` folder.
pub struct PythonHalf {
    frozen: &'static FrozenLib,
    folder: Option<Folder>,
    modules: OnceLock<Vec<(&'static str, FrozenModule)>>,
}

impl PythonHalf {
    /// Takes `py_freeze!(dir = "../python")` and [`folder!()`](crate::folder).
    pub const fn new(frozen: &'static FrozenLib, folder: Option<Folder>) -> Self {
        Self { frozen, folder, modules: OnceLock::new() }
    }

    /// In a development build, compiles the edited files now, while this thread can still read them.
    pub(crate) fn read_edits(&self) {
        if self.folder.is_some() {
            self.modules();
        }
    }

    pub(crate) fn modules(&self) -> &[(&'static str, FrozenModule)] {
        self.modules.get_or_init(|| match self.folder.and_then(|folder| folder.modules().ok()) {
            Some(on_disk) => {
                let frozen: HashMap<_, _> = self.frozen.decode().collect();
                let latest = |module: Module| match frozen.get_key_value(module.name.as_str()) {
                    Some((name, frozen)) if !module.is_edited => (*name, *frozen),
                    _ => compile(module),
                };
                on_disk.into_iter().map(latest).collect()
            }
            None => self.frozen.decode().collect(),
        })
    }
}

/// It panics where the compiler would have stopped the build.
fn compile(module: Module) -> (&'static str, FrozenModule) {
    let fail = |error: &dyn std::fmt::Display| -> ! { panic!("{}: {error}", module.file.display()) };
    let source = module.source().unwrap_or_else(|error| fail(&error));
    let code = compiler::compile(&source, Mode::Exec, &module.name, CompileOpts::default());
    let bytes: &'static [u8] = FrozenCodeObject::encode(&code.unwrap_or_else(|error| fail(&error))).bytes.leak();
    (module.name.leak(), FrozenModule { code: FrozenCodeObject { bytes }, package: module.is_package })
}
