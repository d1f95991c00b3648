//! Where the user has told pip or uv to look. A project's own files are not read: an agent can write those.

use std::path::{Path, PathBuf};
use std::{env, fs};

use heimdall_base::text;
use heimdall_formats::Ini;
use serde::Deserialize;

use crate::{Error, Result};

/// The index that pip asks when it has no setting.
pub const DEFAULT_INDEX: &str = env!("PIP_DEFAULT_INDEX");

/// The default value has no source at all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub index: Option<String>,
    /// Asked before `index`.
    pub extra_indexes: Vec<String>,
    pub no_index: bool,
    /// Folders of wheels, or pages of links.
    pub find_links: Vec<String>,
    /// A PEM file to trust besides the system's roots.
    pub roots: Option<PathBuf>,
}

impl Settings {
    /// Variables win over files, and uv's over pip's. Where none names an index, it is [`DEFAULT_INDEX`].
    pub fn from_environment() -> Result<Self> {
        Self::read(|name| env::var(name).ok().filter(|value| !value.trim().is_empty()))
    }

    fn read(variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let home = variable("HOME").map(PathBuf::from);
        let in_home = |path| home.as_ref().map(|home| home.join(path));
        let config = variable("XDG_CONFIG_HOME").map(PathBuf::from).or(in_home(".config"));
        let in_config = |path| config.as_ref().map(|folder| folder.join(path));
        let named = |name| variable(name).map(PathBuf::from);

        let mut settings = Self { index: Some(DEFAULT_INDEX.into()), ..Self::default() };
        // A named file takes the place of the user's for pip, and of the system's too for uv.
        let mut pip_files = vec![Some("/etc/xdg/pip/pip.conf".into()), Some("/etc/pip.conf".into())];
        match named("PIP_CONFIG_FILE").filter(|file| file.exists()) {
            Some(file) => pip_files.push(Some(file)),
            None => pip_files.extend([
                in_home(".pip/pip.conf"),
                in_home("Library/Application Support/pip/pip.conf"),
                in_config("pip/pip.conf"),
            ]),
        }
        let skips_pip_files = variable("PIP_CONFIG_FILE").as_deref() == Some("/dev/null");
        for file in pip_files.iter().flatten().filter(|_| !skips_pip_files) {
            settings
                .set_from_pip_conf(&read(file))
                .map_err(|error| Error::invalid(format!("{}: {error}", file.display())))?;
        }
        let uv_files = match named("UV_CONFIG_FILE") {
            Some(file) => vec![Some(file)],
            None if variable("UV_NO_CONFIG").is_some() => Vec::new(),
            None => vec![Some("/etc/uv/uv.toml".into()), in_config("uv/uv.toml")],
        };
        for file in uv_files.iter().flatten() {
            let invalid = |error: toml::de::Error| Error::invalid(format!("{}: {}", file.display(), error.message()));
            toml::from_str::<Uv>(&read(file)).map_err(invalid)?.apply(&mut settings);
        }
        for tool in ["PIP", "UV"] {
            settings.set(|key| variable(&format!("{tool}_{}", key.to_uppercase().replace('-', "_"))));
        }
        // These two may start with `name=`.
        let unnamed = |text: &str| text.split_once('=').filter(|it| !it.0.contains('/')).map_or(text, |it| it.1).into();
        settings.index = variable("UV_DEFAULT_INDEX").as_deref().map(unnamed).or(settings.index);
        settings.extra_indexes.splice(..0, variable("UV_INDEX").unwrap_or_default().split_whitespace().map(unnamed));
        Ok(settings)
    }

    /// `[install]` wins over `[global]`. A broken file is an error, as for pip: without it, a private package's name would
    /// be looked up in the public index.
    fn set_from_pip_conf(&mut self, text: &str) -> std::result::Result<(), String> {
        let ini = Ini::parse(text).check()?;
        self.set(|key| ini.get("install", key).or(ini.get("global", key)).map(String::from));
        Ok(())
    }

    fn set(&mut self, value: impl Fn(&str) -> Option<String>) {
        let list = |key| value(key).map(|text| text.split_whitespace().map(String::from).collect());
        self.index = value("index-url").map(|text| text.trim().into()).or(self.index.take());
        self.extra_indexes = list("extra-index-url").unwrap_or(std::mem::take(&mut self.extra_indexes));
        self.find_links = list("find-links").unwrap_or(std::mem::take(&mut self.find_links));
        self.roots = value("cert").map(|text| text.trim().into()).or(self.roots.take());
        if let Some(text) = value("no-index") {
            self.no_index = matches!(text.trim().to_lowercase().as_str(), "1" | "true" | "yes" | "on");
        }
    }
}

/// As for pip, a file that cannot be opened sets nothing.
fn read(file: &Path) -> String {
    text::decode(&fs::read(file).unwrap_or_default()).into_owned()
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Uv {
    index_url: Option<String>,
    extra_index_url: Vec<String>,
    find_links: Vec<String>,
    no_index: Option<bool>,
    index: Vec<UvIndex>,
    pip: Option<Box<Uv>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct UvIndex {
    url: String,
    default: bool,
    /// Only for the packages that name it.
    explicit: bool,
}

impl Uv {
    fn apply(self, settings: &mut Settings) {
        let (default, extra): (Vec<_>, Vec<_>) =
            self.index.into_iter().filter(|it| !it.explicit).partition(|it| it.default);
        settings.index = default.into_iter().map(|it| it.url).next().or(self.index_url).or(settings.index.take());
        settings.extra_indexes.splice(..0, extra.into_iter().map(|it| it.url).chain(self.extra_index_url));
        settings.find_links.extend(self.find_links);
        settings.no_index = self.no_index.unwrap_or(settings.no_index);
        if let Some(pip) = self.pip {
            pip.apply(settings);
        }
    }
}

#[test]
fn pip_conf_is_read_as_people_save_it() {
    let text = "# ours\r\n[install]\r\nINDEX_URL: https://b.test/simple\r\n\r\n[global]\r\nindex-url = https://a.test\r\n\
                extra-index-url =\r\n    https://c.test/\r\n    https://d.test/\r\n[list]\r\nno-index = true\r\n";
    let mut settings = Settings::default();
    settings.set_from_pip_conf(text).unwrap();
    assert!(settings.set_from_pip_conf("index-url = https://a.test").is_err());
    assert_eq!(settings.index.as_deref(), Some("https://b.test/simple"));
    assert_eq!(settings.extra_indexes, ["https://c.test/", "https://d.test/"]);
    assert!(!settings.no_index);
}

#[test]
fn a_named_file_replaces_the_users() {
    let home = tempfile::tempdir().unwrap();
    for (path, text) in [
        (".config/pip/pip.conf", "[global]\nextra-index-url = https://pip.test"),
        (".config/uv/uv.toml", "extra-index-url = ['https://uv.test']"),
        ("empty", ""),
    ] {
        fs::create_dir_all(home.path().join(path).parent().unwrap()).unwrap();
        fs::write(home.path().join(path), text).unwrap();
    }
    let extra = |variable: &str, file: &str| {
        let path = |name: &str| [("HOME", ""), (variable, file)].iter().find(|it| it.0 == name).map(|it| it.1);
        let settings = Settings::read(|name| Some(home.path().join(path(name)?).display().to_string())).unwrap();
        settings.extra_indexes.into_iter().filter(|url| url.ends_with(".test")).collect::<Vec<_>>()
    };
    assert_eq!(extra("PIP_CONFIG_FILE", "absent"), ["https://uv.test", "https://pip.test"]);
    assert_eq!(extra("PIP_CONFIG_FILE", "empty"), ["https://uv.test"]);
    assert_eq!(extra("UV_CONFIG_FILE", "empty"), ["https://pip.test"]);
}

#[test]
fn variables_of_uv_win() {
    let variables = [
        ("PIP_CONFIG_FILE", "/dev/null"),
        ("UV_NO_CONFIG", "1"),
        ("PIP_INDEX_URL", "https://a.test"),
        ("UV_DEFAULT_INDEX", "ours=https://b.test/?key=1"),
        ("UV_INDEX", "https://c.test/?key=1"),
    ];
    let settings = Settings::read(|name| variables.iter().find(|it| it.0 == name).map(|it| it.1.into())).unwrap();
    assert_eq!(settings.index.as_deref(), Some("https://b.test/?key=1"));
    assert_eq!(settings.extra_indexes, ["https://c.test/?key=1"]);
}

#[test]
fn without_a_setting_the_index_is_pips() {
    let no_files = [("PIP_CONFIG_FILE", "/dev/null"), ("UV_NO_CONFIG", "1")];
    let settings = Settings::read(|name| no_files.iter().find(|it| it.0 == name).map(|it| it.1.into())).unwrap();
    let index = url::Url::parse(&settings.index.unwrap()).unwrap();
    assert_eq!((index.scheme(), index.path()), ("https", "/simple/"));
}

#[test]
fn each_variable_that_is_read_is_listed() {
    let unlisted = |name: &str| name != "HOME" && !crate::VARIABLES.contains(&name);
    // The machine's own files may be broken, which is not what is tested.
    _ = Settings::read(|name| {
        assert!(!unlisted(name), "{name}");
        None
    });
}
