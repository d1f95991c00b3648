//! Whole files: `module`, `import` and `include`, and where their modules are found.

use bstr::ByteSlice;
use heimdall_command::Context;
use heimdall_json::{Map, Nested, Value};
use heimdall_vfs::path::{basename, dirname, join};

use super::ast::Expr;
use super::lexer::Kind;
use super::names::{Meaning, Name};
use super::{Compiler, Parsed, Parser};
use crate::inputs::read_values;

/// What `$ORIGIN` stands for: the folder that jq is in.
pub(crate) const ORIGIN: &str = "/usr/bin";

/// Where modules are looked for.
pub(crate) struct Library<'a> {
    pub context: &'a Context<'a>,
    pub folders: Vec<Vec<u8>>,
    /// The folder of the main program.
    pub program_folder: Vec<u8>,
}

/// An `import` or an `include`.
struct Dependency {
    path: String,
    /// With its `$` if it names data.
    alias: Option<String>,
    metadata: Map,
}

impl Dependency {
    fn is_data(&self) -> bool {
        self.alias.as_ref().is_some_and(|alias| alias.starts_with('$'))
    }

    fn describe(&self) -> Value {
        let mut entries = self.metadata.clone();
        if let Some(alias) = &self.alias {
            entries.insert("as".into(), alias.trim_start_matches('$').into());
        }
        entries.extend([("is_data".into(), self.is_data().into()), ("relpath".into(), self.path.as_str().into())]);
        entries.into()
    }
}

impl Library<'_> {
    fn expand(&self, folder: &[u8]) -> Vec<u8> {
        if let Some(rest) = folder.strip_prefix(b"~/") {
            join(&self.context.variable("HOME").unwrap_or_default(), rest)
        } else if let Some(rest) = folder.strip_prefix(b"$ORIGIN/") {
            join(ORIGIN.as_bytes(), rest)
        } else {
            folder.to_vec()
        }
    }

    /// The file that a program in the folder `origin` means.
    fn find(&self, dependency: &Dependency, origin: &[u8]) -> Result<Vec<u8>, String> {
        let path = &dependency.path;
        if path.split('/').any(|part| part == "..") {
            return Err(format!("Relative paths to modules may not traverse to parent directories ({path})"));
        }
        let stated = |folder: &Value| match folder.as_str()? {
            // A bare dot is the working directory. Any other relative path starts at the importing file.
            "." => Some(b".".to_vec()),
            folder => Some(join(origin, &self.expand(folder.as_bytes()))),
        };
        let folders: Vec<_> = match dependency.metadata.get("search") {
            Some(Value::Array(folders)) => folders.iter().filter_map(stated).collect(),
            Some(folder) => stated(folder).into_iter().collect(),
            None => [b".".to_vec()].into_iter().chain(self.folders.iter().map(|folder| self.expand(folder))).collect(),
        };
        let extension = if dependency.is_data() { "json" } else { "jq" };
        for folder in folders {
            for inner in ["".into(), "/jq/main".into(), format!("/{}", basename(path.as_bytes()).as_bstr())] {
                let file = [&folder, format!("/{path}{inner}.{extension}").as_bytes()].concat();
                if let Some(file) = self.existing(&file) {
                    return Ok(file);
                }
            }
        }
        Err(format!("module not found: {path}"))
    }

    fn existing(&self, file: &[u8]) -> Option<Vec<u8>> {
        let fs = self.context.fs();
        fs.canonicalize(file).ok().filter(|file| fs.metadata(file).is_ok_and(|found| found.is_file()))
    }

    pub fn read(&self, file: &[u8]) -> Result<Vec<u8>, String> {
        let content = self.context.input(file).and_then(|mut input| input.rest());
        content.map_err(|error| format!("Could not open {}: {error}", file.as_bstr()))
    }

    /// What `modulemeta` gives.
    pub fn describe(&self, path: &str) -> Result<Value, String> {
        let file = self.find(&Dependency { path: path.into(), alias: None, metadata: Map::default() }, b".")?;
        let (source, name, globals) = (self.read(&file)?, file.to_str_lossy(), Map::default());
        let (source, mut compiler) = (source.to_str_lossy(), Compiler::new(self, &globals));
        let mut parser = Parser::new(&mut compiler, &source, &name);
        // The dependencies are not loaded, so names that are not defined are no mistake here.
        let Ok(((mut metadata, dependencies), names)) =
            parser.header().and_then(|header| Ok((header, parser.definitions()?)))
        else {
            return Err(compiler.errors.pop().unwrap_or_default());
        };
        let signature = |name: Name| match name.meaning {
            Meaning::Function { arity, .. } => Some(Value::from(format!("{}/{arity}", name.text))),
            _ => None,
        };
        metadata.insert("deps".into(), dependencies.iter().map(Dependency::describe).collect());
        metadata.insert("defs".into(), names.into_iter().filter_map(signature).collect());
        Ok(metadata.into())
    }
}

impl Compiler<'_> {
    /// What the module in `file` defines.
    fn load(&mut self, file: Vec<u8>) -> Parsed<Vec<Name>> {
        match self.modules.get(&file) {
            Some(Some(names)) => return Ok(names.clone()),
            Some(None) => return Err(self.abandon(format!("circular import of {}", file.as_bstr()))),
            None => self.modules.insert(file.clone(), None),
        };
        let source = self.library.read(&file).map_err(|message| self.abandon(message))?;
        let (source, name) = (source.to_str_lossy(), file.to_str_lossy());
        let mut parser = Parser::new(self, &source, &name);
        parser.imports(dirname(&file))?;
        let names = parser.definitions()?;
        self.modules.insert(file, Some(names.clone()));
        Ok(names)
    }
}

impl Parser<'_, '_> {
    pub(super) fn program(&mut self) -> Parsed<Expr> {
        let library = self.compiler.library;
        if let Some(file) = library.existing(&library.expand(b"~/.jq")) {
            self.names = self.compiler.load(file)?;
        }
        self.imports(&library.program_folder)?;
        while self.token.text == "def" {
            self.definition()?;
        }
        if self.token.kind == Kind::End {
            return Err(self.compiler.abandon("Top-level program not given (try \".\")".into()));
        }
        let main = self.query()?;
        self.expect_kind(Kind::End, "end of file")?;
        Ok(main)
    }

    /// The rest of a module.
    fn definitions(&mut self) -> Parsed<Vec<Name>> {
        let imported = self.names.len();
        while self.token.text == "def" {
            self.definition()?;
        }
        self.expect_kind(Kind::End, "end of file")?;
        Ok(self.names.split_off(imported))
    }

    /// Reads the header of a file in the folder `origin`, and brings what it names into scope.
    fn imports(&mut self, origin: &[u8]) -> Parsed<()> {
        self.deepen()?;
        let library = self.compiler.library;
        for dependency in self.header()?.1 {
            let is_set = |name: &str| dependency.metadata.get(name).is_some_and(Value::is_true);
            let file = match library.find(&dependency, origin) {
                Ok(file) => file,
                Err(_) if is_set("optional") => continue,
                Err(message) => return Err(self.compiler.abandon(message)),
            };
            if let Some(alias) = dependency.alias.as_ref().filter(|_| dependency.is_data()) {
                let data = read_values(library.context, &file, is_set("raw"));
                let data = data.map_err(|message| self.compiler.abandon(message))?;
                self.declare(format!("{alias}::{}", &alias[1..]), Meaning::Constant(data.clone()));
                self.declare(alias, Meaning::Constant(data));
                continue;
            }
            let prefix = dependency.alias.as_ref().map(|alias| format!("{alias}::")).unwrap_or_default();
            for name in self.compiler.load(file)? {
                self.declare(format!("{prefix}{}", name.text), name.meaning);
            }
        }
        Ok(())
    }

    fn header(&mut self) -> Parsed<(Map, Vec<Dependency>)> {
        let metadata = if self.eat("module") { self.metadata()? } else { Map::default() };
        let mut dependencies = Vec::new();
        while matches!(self.token.text, "import" | "include") {
            let (is_import, start) = (self.advance().text == "import", self.token.start);
            let Expr::Literal(Value::String(path)) = self.string()? else {
                return Err(self.report(start..self.previous_end, "Import path must be constant"));
            };
            let mut alias = None;
            if is_import {
                self.expect("as")?;
                if !matches!(self.token.kind, Kind::Name | Kind::Variable) {
                    return Err(self.unexpected("IDENT or BINDING"));
                }
                alias = Some(self.advance().text.to_owned());
            }
            dependencies.push(Dependency { path: path.to_string(), alias, metadata: self.metadata()? });
        }
        Ok((metadata, dependencies))
    }

    /// An optional object, and the `;` after it.
    fn metadata(&mut self) -> Parsed<Map> {
        if self.eat(";") {
            return Ok(Map::default());
        }
        let start = self.token.start;
        match self.query()? {
            Expr::Literal(Value::Object(map)) => self.expect(";").map(|()| Nested::take(map)),
            Expr::Literal(_) => Err(self.report(start..self.previous_end, "Module metadata must be an object")),
            _ => Err(self.report(start..self.previous_end, "Module metadata must be constant")),
        }
    }
}
