//! The libraries that are built in, and the well-known ones that cannot be had.

use rustpython_vm::Context;
use rustpython_vm::builtins::PyModuleDef;

use crate::{PythonHalf, standard_library};

/// The standard library's modules that are not Python files, and that someone might try to install.
const NATIVE_MODULES: [&str; 17] = [
    "array",
    "binascii",
    "cProfile",
    "cmath",
    "errno",
    "fcntl",
    "gc",
    "itertools",
    "marshal",
    "math",
    "mmap",
    "resource",
    "sys",
    "termios",
    "time",
    "unicodedata",
    "zlib",
];

/// A built-in library. Nothing of it is loaded until it is imported.
pub struct Extension {
    /// Its name, as `pip` knows it.
    pub name: &'static str,
    /// The release of the original whose interface it follows.
    pub version: &'static str,
    /// The `module_def` of each `#[pymodule]`.
    pub native_modules: &'static [fn(&Context) -> &'static PyModuleDef],
    /// Its modules in Python.
    pub python: PythonHalf,
    /// Whether tracebacks leave out its Python frames, as they do where the original is written in C.
    pub hides_frames: bool,
}

/// Packages that need native code which is not here, and what to use instead.
pub struct Unavailable {
    /// Their names, as `pip` knows them.
    pub packages: &'static [&'static str],
    /// Their names, as `import` knows them.
    pub modules: &'static [&'static str],
    /// What to do instead, as a clause.
    pub advice: &'static str,
}

/// The one list that feeds the importer, `pip`, import errors and the tools' descriptions.
pub struct Catalogue {
    /// The libraries that are built in.
    pub extensions: &'static [&'static Extension],
    /// What is known not to work. An extension of the same name wins.
    pub unavailable: &'static [Unavailable],
}

impl Catalogue {
    /// What to use instead of a package, if it is known not to work.
    pub fn advice_instead_of(&self, package: &str) -> Option<&'static str> {
        let is_built_in = self.extensions.iter().any(|extension| extension.name == package);
        let entry = self.unavailable.iter().find(|entry| entry.packages.contains(&package));
        entry.filter(|_| !is_built_in).map(|entry| entry.advice)
    }

    /// The library that a module belongs to, or would belong to if it were there.
    pub(crate) fn owner_of(&self, module: &str) -> Option<&'static Extension> {
        let top = module.split('.').next()?;
        let has_it = |extension: &&Extension| extension.python.modules().iter().any(|(name, _)| *name == top);
        self.extensions.iter().copied().find(has_it)
    }

    /// Why a module could not be imported, if that is known.
    pub(crate) fn explain_absence(&self, module: &str) -> Option<String> {
        if let Some(owner) = self.owner_of(module) {
            return Some(format!("Heimdall's {} is a subset", owner.name));
        }
        let entry = self.unavailable.iter().find(|entry| entry.modules.contains(&module))?;
        Some(format!("C extensions cannot load; {}", entry.advice))
    }
}

/// Whether the standard library has a top-level module of this name.
pub fn is_standard_module(name: &str) -> bool {
    NATIVE_MODULES.contains(&name) || standard_library::BYTECODE.decode().any(|(module, _)| module == name)
}
