//! Giving a session its Python, with the built-in libraries and `pip`.

use heimdall_libraries::CATALOGUE;

/// The name of its lane.
pub(crate) const NAME: &str = "python";

/// A Python library that is built in.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Library {
    /// Its name, as `pip` knows it.
    pub name: &'static str,
    /// The release of the original whose interface it follows.
    pub version: &'static str,
}

/// The Python libraries that this build has, beyond the standard one.
pub fn libraries() -> impl Iterator<Item = Library> {
    CATALOGUE.extensions.iter().map(|extension| Library { name: extension.name, version: extension.version })
}

/// The catalogue, as `pip` asks about it.
#[cfg(feature = "packages")]
pub(crate) struct BuiltIn;

#[cfg(feature = "packages")]
impl heimdall_pip::Interpreter for BuiltIn {
    fn libraries(&self) -> Vec<(&'static str, &'static str)> {
        libraries().map(|library| (library.name, library.version)).collect()
    }

    fn is_standard_module(&self, name: &str) -> bool {
        heimdall_python::is_standard_module(name)
    }

    fn advice_instead_of(&self, package: &str) -> Option<&'static str> {
        CATALOGUE.advice_instead_of(package)
    }
}
