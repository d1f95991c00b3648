//! A project's version, where that is not written out.

use bstr::ByteSlice;
use heimdall_command::Context;
use heimdall_fetch::python::Version;
use heimdall_vfs::Vfs;
use regex::Regex;

use super::read_text;
use crate::{Failure, output};

#[derive(Default)]
pub(super) enum VersionSource {
    Literal(String),
    /// A file that holds just the version, or that assigns it.
    File(String),
    /// A variable of a module, as `package.module.name`.
    Attribute(String),
    /// The newest tag, with the module that a build would write it to.
    Tag(Option<String>),
    /// `__version__` of the module that has the project's name.
    #[default]
    Unknown,
}

/// The text that a module assigns to a variable, whose name is a pattern.
fn assigned(source: &str, variable: &str) -> Option<String> {
    let pattern =
        Regex::new(&format!(r#"(?m)^(?:\w+ *= *)?(?:{variable})\b[^=\n]*=(?: *\w+ *=)? *['"]([^'"\n]+)['"]"#)).ok()?;
    Some(pattern.captures(source)?[1].into())
}

/// A package often imports its version from a module inside it.
fn attribute(dotted: &str, roots: &[String], fs: &Vfs) -> Option<String> {
    let (module, variable) = dotted.rsplit_once('.')?;
    let endings = [".py", "/__init__.py", "/_version.py", "/version.py", "/__version__.py", "/__about__.py"];
    let mut files =
        roots.iter().flat_map(|root| endings.map(|ending| format!("{root}/{}{ending}", module.replace('.', "/"))));
    files.find_map(|file| assigned(&read_text(fs, &file).ok()?, &regex::escape(variable)))
}

fn newest_tag(fs: &Vfs, context: &Context) -> Option<String> {
    let argv = ["/bin/git", "-C", &fs.cwd().to_str_lossy(), "describe", "--tags", "--abbrev=0", "--match=*[0-9]*"]
        .map(String::from);
    let (_, tag) = output::of(argv, context).ok().filter(|(status, _)| *status == 0)?;
    Some(tag.trim().trim_start_matches(|it: char| !it.is_ascii_digit()).into())
}

impl VersionSource {
    pub fn resolve(&self, project: &str, roots: &[String], fs: &Vfs, context: &Context) -> Result<Version, Failure> {
        let found = match self {
            Self::Literal(text) => {
                return Ok(text.parse().map_err(|error| format!("the version of {project}: {error}"))?);
            }
            Self::File(file) => {
                read_text(fs, file).map(|text| assigned(&text, "__version__|VERSION").or(Some(text)))?
            }
            Self::Attribute(dotted) => attribute(dotted, roots, fs),
            Self::Tag(_) => {
                let pretended =
                    context.variable("SETUPTOOLS_SCM_PRETEND_VERSION").map(|it| it.to_str_lossy().into_owned());
                pretended.or_else(|| newest_tag(fs, context))
            }
            Self::Unknown => attribute(&format!("{}.__version__", project.to_lowercase().replace('-', "_")), roots, fs),
        };
        let version = found.and_then(|text| text.trim().parse().ok()).unwrap_or_else(|| {
            context.warn(format_args!(
                "warning: only a build could tell the version of {project}, so it is installed as 0.0.0"
            ));
            Version::new([0, 0, 0])
        });
        // The package imports this module, and a build would have written it in the same place.
        if let Self::Tag(Some(file)) = self
            && fs.metadata(file).is_err()
        {
            let numbers: String = version.release().iter().map(|number| format!("{number}, ")).collect();
            let module =
                format!("__version__ = version = \"{version}\"\n__version_tuple__ = version_tuple = ({numbers})\n");
            fs.write(file, if file.ends_with(".py") { module } else { version.to_string() })
                .map_err(|error| format!("{file}: {error}"))?;
        }
        Ok(version)
    }
}
