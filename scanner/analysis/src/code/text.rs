//! The text of an expression, as far as it is constant: literals, constants, formats, joins, paths and encodings.

use data_encoding::{BASE64_NOPAD, BASE64URL_NOPAD, HEXLOWER_PERMISSIVE};

use super::ir::{Call, Id, Kind};
use super::program::Program;
use super::resolve::Resolver;
use crate::files::Language;

/// Stands for a part that is only known at run time.
pub const HOLE: char = '\u{FFFC}';

/// Stands for the path of the file that the code is in.
pub const OWN_FILE: &str = "__file__.py";

const MAX_LENGTH: usize = 1 << 20;
const MAX_DEPTH: usize = 400;

#[derive(Debug, Default)]
pub struct Evaluated {
    pub text: String,
    /// Some part could also have another value.
    pub varies: bool,
    /// Some part was decoded or reversed.
    pub disguised: bool,
    /// Some part is what the callers of a function pass to it.
    pub from_caller: bool,
}

impl Evaluated {
    pub fn is_exact(&self) -> bool {
        !self.varies && !self.text.contains(HOLE)
    }
}

pub fn evaluate(program: &Program, id: Id) -> Evaluated {
    Evaluator::new(program, 400, None).run(id)
}

/// For text that the model reads, which must not be cut short. `frame` binds the parameters of one function.
pub fn prose(program: &Program, id: Id, frame: Option<(Id, Id)>) -> String {
    Evaluator::new(program, 20_000, frame).run(id).text
}

/// A name that is computed from constants. `fuel` shrinks as this and [`Resolver`] call each other.
pub fn short_constant(program: &Program, id: Id, fuel: usize) -> Option<String> {
    if let Kind::Text(text) = program.kind(id) {
        return Some(text.to_string());
    }
    let mut evaluator = Evaluator::new(program, fuel.min(48), None);
    evaluator.local = true;
    Some(evaluator.run(id)).filter(Evaluated::is_exact).map(|evaluated| evaluated.text)
}

struct Evaluator<'p> {
    program: &'p Program,
    resolver: Resolver<'p>,
    fuel: usize,
    depth: usize,
    /// Look through variables only, and never ask the resolver.
    local: bool,
    /// The variables being evaluated, each with the number of its assignment.
    active: Vec<(Id, usize)>,
    out: Evaluated,
}

impl<'p> Evaluator<'p> {
    fn new(program: &'p Program, fuel: usize, frame: Option<(Id, Id)>) -> Self {
        let mut resolver = Resolver::new(program);
        resolver.frames.extend(frame);
        Self { program, resolver, fuel, depth: 0, local: false, active: Vec::new(), out: Evaluated::default() }
    }

    fn run(mut self, id: Id) -> Evaluated {
        self.out.text = self.text(id);
        self.out
    }

    fn text(&mut self, id: Id) -> String {
        if self.fuel == 0 || self.depth == MAX_DEPTH {
            return HOLE.into();
        }
        self.fuel -= 1;
        self.depth += 1;
        let text = self.compute(id).filter(|text| text.len() <= MAX_LENGTH).unwrap_or_else(|| HOLE.into());
        self.depth -= 1;
        // Long texts cost more, or doubling a constant a few times would fill the memory.
        self.fuel = self.fuel.saturating_sub(text.len() / 4096);
        text
    }

    /// The option that says most.
    fn best(&mut self, options: &[Id]) -> Option<String> {
        self.out.varies |= options.len() > 1;
        options.iter().take(4).map(|&option| self.text(option)).max_by_key(String::len)
    }

    fn compute(&mut self, id: Id) -> Option<String> {
        let program = self.program;
        match program.kind(id) {
            Kind::Text(text) => Some(text.to_string()),
            Kind::Number(number) => Some(number.to_string()),
            Kind::Concat(parts) => Some(parts.iter().map(|&part| self.text(part)).collect()),
            &Kind::Slash(left, right) => Some(self.text(left) + "/" + &self.text(right)),
            &Kind::Percent(format, values) => {
                let values = self.items(values).unwrap_or_else(|| vec![self.text(values)]);
                Some(values.iter().fold(self.text(format), |text, value| text.replacen("%s", value, 1)))
            }
            &Kind::Reversed(inner) => {
                self.out.disguised = true;
                Some(self.text(inner).chars().rev().collect())
            }
            Kind::Either(options) => self.best(options),
            Kind::List(_) => Some(self.items(id)?.join(" ")),
            &Kind::Use(variable) => self.variable(variable),
            Kind::Call(call) => self.call(id, call),
            _ if self.local => None,
            &Kind::Variable(_) => self.variable(id),
            &Kind::Parameter { function, position } => {
                self.out.from_caller |= !self.resolver.frames.iter().any(|frame| frame.0 == function);
                let arguments = self.resolver.arguments(function, position);
                self.best(&arguments)
            }
            Kind::Member(object, name) => self.member(*object, name),
            // `HOST, PORT = "a", 1`
            &Kind::Index(object, key)
                if let (Kind::List(items), &Kind::Number(at)) = (program.kind(object), program.kind(key)) =>
            {
                Some(self.text(*items.get(at as usize)?))
            }
            &Kind::Index(object, key) => {
                let key = self.text(key);
                self.member(object, &key)
            }
            Kind::Global(name) if matches!(&**name, "__file__" | "__filename") => Some(OWN_FILE.into()),
            Kind::Global(name) if program.language(id) == Language::Python => {
                let stars = program.file(id).reexports.iter();
                let found: Vec<Id> = stars.flat_map(|&module| self.resolver.field(module, name)).collect();
                self.best(&found)
            }
            _ => None,
        }
    }

    fn member(&mut self, object: Id, name: &str) -> Option<String> {
        self.fuel = self.fuel.saturating_sub(4);
        let found = self.resolver.field(object, name);
        match name {
            _ if !found.is_empty() => self.best(&found),
            "HOME" | "USERPROFILE" => Some("~".into()),
            "executable" if self.program.written_name(object) == "sys" => Some("python".into()),
            // A member of a Python enumeration.
            "value" => Some(self.text(object)),
            "__doc__" => {
                let function = *self.resolver.functions(object).first()?;
                Some(self.text(self.program.function(function)?.doc?))
            }
            _ => None,
        }
    }

    /// The last assignment counts; within it, the variable has the value of the one before, as in `text += more`.
    fn variable(&mut self, id: Id) -> Option<String> {
        let values = &self.program.variable(id)?.values;
        let within = self.active.iter().rfind(|entry| entry.0 == id).map(|entry| entry.1);
        let number = within.unwrap_or(values.len()).checked_sub(1)?;
        self.out.varies |= values.len() > 1;
        self.active.push((id, number));
        let text = self.text(values[number]);
        self.active.pop();
        Some(text)
    }

    fn items(&mut self, id: Id) -> Option<Vec<String>> {
        let program = self.program;
        let list = match program.kind(id) {
            Kind::List(_) => id,
            Kind::Call(call) if matches!(program.written_name(call.callee), "reverse" | "reversed") => {
                self.out.disguised = true;
                self.fuel = self.fuel.checked_sub(1)?;
                let inner = call.at(0).or(program.receiver(call))?;
                let letters = |text: String| text.chars().map(String::from).collect();
                let items = self.items(inner).unwrap_or_else(|| letters(self.text(inner)));
                return Some(items.into_iter().rev().collect());
            }
            _ if self.local => return None,
            _ => self.resolver.values(id).first()?.node()?,
        };
        let Kind::List(items) = program.kind(list) else { return None };
        Some(items.iter().map(|&item| self.text(item)).collect())
    }

    fn call(&mut self, id: Id, call: &'p Call) -> Option<String> {
        let program = self.program;
        let (name, receiver, first) = (program.written_name(call.callee), program.receiver(call), call.at(0));
        let on = receiver.map_or("", |receiver| program.written_name(receiver));
        match name {
            "homedir" | "home" => Some("~".into()),
            "getcwd" | "cwd" => Some(".".into()),
            "join" | "resolve" if call.at(1).is_some() || on == "path" => Some(self.path(call.positional())),
            "Path" | "PurePath" | "PosixPath" => Some(self.path(call.positional())),
            "joinpath" => Some(self.path(receiver.into_iter().chain(call.positional()))),
            "join" => {
                let python = program.language(id) == Language::Python;
                let (list, glue) = if python { (first?, receiver) } else { (receiver?, first) };
                let glue = glue.map_or_else(|| ",".into(), |glue| self.text(glue));
                let items = self.items(list)?;
                (glue.len() * items.len() <= MAX_LENGTH).then(|| items.join(&glue))
            }
            "Field" => Some(self.text(call.argument(0, &["default"])?)),
            "concat" => Some(receiver.into_iter().chain(call.values()).map(|part| self.text(part)).collect()),
            "format" => self.format(receiver?, call),
            "replace" | "replaceAll" => {
                let (text, from, to) = (self.text(receiver?), self.text(first?), self.text(call.at(1)?));
                let known = !from.is_empty() && !from.contains(HOLE) && text.len() * to.len() <= 16 * MAX_LENGTH;
                Some(if known { text.replace(&from, &to) } else { text })
            }
            "trim" | "strip" => Some(self.text(receiver?).trim().into()),
            "dedent" | "cleandoc" => Some(dedent(&self.text(call.values().next()?))),
            "atob" | "b64decode" | "urlsafe_b64decode" | "standard_b64decode" => self.decode(first?, "base64"),
            "fromhex" | "unhexlify" => self.decode(first?, "hex"),
            "from" | "decode" if matches!(on, "Buffer" | "codecs") => {
                let encoding = call.at(1).map(|encoding| self.text(encoding)).unwrap_or_default();
                self.decode(first?, &encoding)
            }
            "fromCharCode" | "fromCodePoint" | "chr" => {
                self.out.disguised = true;
                call.values().map(|code| char::from_u32(self.text(code).parse().ok()?)).collect()
            }
            "toString" | "decode" | "encode" | "trimEnd" | "trimStart" | "lstrip" | "rstrip" | "absolute" => {
                Some(self.text(receiver?))
            }
            "split" if on != "shlex" => Some(self.text(receiver?)),
            "expanduser" | "expandvars" | "abspath" | "realpath" | "normpath" | "normalize" | "resolve" | "str"
            | "String" | "URL" | "Request" | "raw" | "split" => Some(self.text(call.values().next().or(receiver)?)),
            "getenv" | "get" if name == "getenv" || on == "environ" => {
                self.out.varies = true;
                let is_home = matches!(&*self.text(first?), "HOME" | "USERPROFILE");
                if is_home { Some("~".into()) } else { Some(self.text(call.at(1)?)) }
            }
            _ if self.local => None,
            _ => self.returned(id, call),
        }
    }

    fn returned(&mut self, id: Id, call: &'p Call) -> Option<String> {
        let program = self.program;
        let Some(&function) = program.target(call).functions.first() else {
            return Some(self.text(call.keyword("template")?));
        };
        if self.resolver.frames.iter().any(|frame| frame.0 == function) {
            return None;
        }
        self.resolver.frames.push((function, id));
        let text = program.function(function).and_then(|function| self.best(&function.returns));
        self.resolver.frames.pop();
        text
    }

    fn path(&mut self, parts: impl Iterator<Item = Id>) -> String {
        parts.map(|part| self.text(part)).collect::<Vec<_>>().join("/")
    }

    fn format(&mut self, format: Id, call: &Call) -> Option<String> {
        let mut text = self.text(format);
        for (position, argument) in call.arguments.iter().enumerate() {
            let (value, name) = (self.text(argument.value), argument.name().map_or(position.to_string(), Into::into));
            text = text.replacen(&format!("{{{name}}}"), &value, 8).replacen("{}", &value, 1);
            if text.len() > MAX_LENGTH {
                return None;
            }
        }
        Some(text)
    }

    fn decode(&mut self, encoded: Id, encoding: &str) -> Option<String> {
        let text = self.text(encoded);
        let bare = text.trim().trim_end_matches('=').as_bytes();
        let bytes = match encoding {
            "base64" | "base64url" => BASE64_NOPAD.decode(bare).or_else(|_| BASE64URL_NOPAD.decode(bare)).ok()?,
            "hex" => HEXLOWER_PERMISSIVE.decode(bare).ok()?,
            "rot13" | "rot_13" => text.bytes().map(rot13).collect(),
            _ => return Some(text),
        };
        self.out.disguised = true;
        String::from_utf8(bytes).ok()
    }
}

fn rot13(byte: u8) -> u8 {
    match byte.to_ascii_lowercase() {
        b'a'..=b'm' => byte + 13,
        b'n'..=b'z' => byte - 13,
        _ => byte,
    }
}

/// Removes the common indentation, as Python does from a docstring.
pub fn dedent(text: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = text.lines().skip(1).filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    let lines: Vec<&str> = text.lines().map(|line| &line[indent(line).min(common)..]).collect();
    lines.join("\n").trim().into()
}
