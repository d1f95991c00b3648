//! What a file is, by its name or by its first bytes.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// JavaScript, TypeScript or Python.
    Source,
    /// The same under a name that does not say so, with the ending that would.
    Script(&'static str),
    Shell,
    /// A `.pth` file, whose `import` lines Python runs at every start.
    PathFile,
    Skill,
    /// A manifest or settings: no code, but it may hold a key.
    Data,
    /// Code in a language that is not analysed.
    Foreign(&'static str),
    Native,
    Archive,
}

impl Kind {
    /// `name` is in lower case.
    pub fn of_name(name: &str) -> Option<Self> {
        if is_source(name) {
            return Some(Self::Source);
        }
        Some(match name.rsplit_once('.').map_or("", |(_, ending)| ending) {
            _ if name == "skill.md" => Self::Skill,
            _ if matches!(name, "metadata" | "pkg-info" | "id_rsa" | "id_ed25519") => Self::Data,
            _ if name.starts_with(".env") || name.starts_with("requirements") && name.ends_with(".txt") => Self::Data,
            _ if [".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst"].iter().any(|end| name.ends_with(end)) => Self::Archive,
            "tgz" | "tar" | "whl" | "zip" | "mcpb" | "dxt" | "skill" | "egg" | "pyz" => Self::Archive,
            "json" | "toml" | "cfg" | "yaml" | "yml" | "ini" | "npmrc" | "pypirc" | "pem" | "key" | "gyp" => Self::Data,
            "sh" | "bash" | "zsh" | "command" => Self::Shell,
            "pyw" => Self::Script("py"),
            "pth" => Self::PathFile,
            "node" | "so" | "dylib" | "dll" | "exe" | "pyd" | "wasm" | "pyc" | "jsc" | "jar" | "class" => Self::Native,
            "go" => Self::Foreign("Go"),
            "rs" => Self::Foreign("Rust"),
            "rb" => Self::Foreign("Ruby"),
            "php" => Self::Foreign("PHP"),
            "pl" | "pm" => Self::Foreign("Perl"),
            "lua" => Self::Foreign("Lua"),
            "java" | "kt" | "scala" => Self::Foreign("a JVM language"),
            "cs" => Self::Foreign("C#"),
            "swift" => Self::Foreign("Swift"),
            "c" | "cc" | "cpp" | "pyx" => Self::Foreign("C or C++"),
            "ps1" | "psm1" => Self::Foreign("PowerShell"),
            "bat" | "cmd" | "vbs" => Self::Foreign("a Windows script language"),
            "applescript" | "scpt" => Self::Foreign("AppleScript"),
            _ => return None,
        })
    }

    pub fn of_start(start: &[u8]) -> Option<Self> {
        match start {
            [0x7f, b'E', b'L', b'F', ..] | [0, b'a', b's', b'm', ..] | [b'M', b'Z', _, 0, ..] => Some(Self::Native),
            [0xcf | 0xce, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => Some(Self::Native),
            [b'#', b'!', rest @ ..] => {
                let line = String::from_utf8_lossy(rest.split(|&byte| byte == b'\n').next().unwrap_or(rest));
                let known = line.split([' ', '/', '\r']).find_map(|word| match word {
                    "sh" | "bash" | "zsh" | "dash" | "ksh" => Some(Self::Shell),
                    "node" | "nodejs" => Some(Self::Script("js")),
                    "bun" | "deno" | "tsx" | "ts-node" => Some(Self::Script("ts")),
                    _ => (word.starts_with("python") || word == "uv").then_some(Self::Script("py")),
                });
                known.or(Some(Self::Foreign("another script language")))
            }
            _ => None,
        }
    }

    pub fn is_code(self) -> bool {
        !matches!(self, Self::Data | Self::Skill)
    }

    /// Why a file of this kind is not read.
    pub fn refusal(self) -> Option<String> {
        match self {
            Self::Foreign(language) => Some(format!("written in {language}")),
            Self::Native => Some("compiled code".into()),
            Self::Archive => Some("an archive inside the target".into()),
            _ => None,
        }
    }
}

/// Parts a file's path from the ending that tells the language of code in it. No file's name holds it.
pub const MARK: char = '\0';

/// The file that a path with a [`MARK`] stands for.
pub fn file_of(name: &str) -> &str {
    name.split_once(MARK).map_or(name, |(path, _)| path)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Language {
    JavaScript,
    Python,
}

pub fn language(path: &str) -> Option<Language> {
    match path.rsplit_once('.')?.1 {
        "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" => Some(Language::JavaScript),
        "py" => Some(Language::Python),
        _ => None,
    }
}

/// Whether `path` names a file of JavaScript, TypeScript or Python.
pub fn is_source(path: &str) -> bool {
    language(path).is_some()
}

/// Tests and examples, which are not what a package runs.
pub fn is_test_path(path: &str) -> bool {
    let (folders, file) = path.rsplit_once('/').unwrap_or(("", path));
    folders.split('/').any(|folder| matches!(folder, "test" | "tests" | "__tests__" | "e2e" | "fixtures"))
        || [".test.", ".spec.", "_test.py", "conftest.py"].iter().any(|part| file.contains(part))
}
