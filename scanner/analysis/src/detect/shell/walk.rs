//! A shell script as a flat list of the programs that it calls.

use std::collections::HashMap;

use heimdall_shell_syntax::ast::{
    Argument, AssignedValue, Assignment, Command, CommandKind, Condition, List, Operation, ParameterName, Part,
    RedirectKind, Word,
};

/// The most bytes that variables may expand to in one script, however they feed on each other.
const MAX_EXPANDED: usize = 4 << 20;

/// Programs that only run the rest of their arguments.
const WRAPPERS: [&str; 12] =
    ["sudo", "env", "nohup", "exec", "command", "time", "nice", "timeout", "setsid", "cross-env", "xargs", "busybox"];

#[derive(Debug, Default)]
pub struct Call {
    /// Without its wrappers. What is not known before it runs stands as `$NAME` or `$()`.
    pub words: Vec<String>,
    pub reads: Vec<String>,
    pub writes: Vec<String>,
    /// A here-document or a here-string.
    pub input: Option<String>,
    /// The earlier call whose output is piped into this one.
    pub piped: Option<usize>,
    /// The earlier calls whose output is in a word, with the index of that word.
    pub substituted: Vec<(usize, usize)>,
    pub line: u32,
}

impl Call {
    /// The program's name, without its folder.
    pub fn program(&self) -> &str {
        let name = self.words.first().and_then(|word| word.rsplit(['/', '\\']).next()).unwrap_or("");
        name.strip_suffix(".exe").unwrap_or(name)
    }

    pub fn arguments(&self) -> &[String] {
        self.words.get(1..).unwrap_or_default()
    }

    pub fn operands(&self) -> impl Iterator<Item = &str> {
        self.arguments().iter().map(String::as_str).filter(|word| !word.starts_with('-'))
    }

    /// The index of the word after the first of these options.
    pub fn after(&self, options: &[&str]) -> Option<usize> {
        let option = self.words.iter().position(|word| options.contains(&word.as_str()))?;
        Some(option + 1).filter(|&index| index < self.words.len())
    }
}

/// Text, and the calls whose output is a part of it.
#[derive(Clone, Default)]
struct Value {
    text: String,
    calls: Vec<usize>,
}

#[derive(Default)]
struct Walk {
    calls: Vec<Call>,
    variables: HashMap<String, Value>,
    expanded: usize,
}

/// Every call, in whichever branch or function it stands. One comes after those that feed it. `expanded` counts the
/// bytes that variables have given.
pub fn calls(script: &List, expanded: &mut usize) -> Vec<Call> {
    let mut walk = Walk { expanded: *expanded, ..Walk::default() };
    walk.list(script);
    *expanded = walk.expanded;
    walk.calls
}

impl Walk {
    fn list(&mut self, list: &List) {
        for item in &list.items {
            for pipeline in [&item.first].into_iter().chain(item.rest.iter().map(|(_, pipeline)| pipeline)) {
                let mut piped = None;
                for command in &pipeline.commands {
                    self.command(command, piped);
                    piped = self.calls.len().checked_sub(1);
                }
            }
        }
    }

    fn command(&mut self, command: &Command, piped: Option<usize>) {
        let (mut call, first) = (Call { piped, line: command.line, ..Call::default() }, self.calls.len());
        match &command.kind {
            CommandKind::Simple(simple) => {
                simple.assignments.iter().for_each(|assignment| self.assign(assignment));
                for argument in &simple.arguments {
                    match argument {
                        Argument::Assignment(assignment) => self.assign(assignment),
                        Argument::Word(word) => {
                            let value = self.word(word);
                            call.substituted.extend(value.calls.iter().map(|&source| (source, call.words.len())));
                            call.words.push(value.text);
                        }
                    }
                }
                unwrap(&mut call);
            }
            CommandKind::Group(body) | CommandKind::Subshell(body) => self.list(body),
            CommandKind::If(choice) => {
                let branches = choice.branches.iter().flat_map(|(condition, body)| [condition, body]);
                branches.chain(&choice.otherwise).for_each(|list| self.list(list));
            }
            CommandKind::While(turn) => [&turn.condition, &turn.body].into_iter().for_each(|list| self.list(list)),
            CommandKind::For(turn) | CommandKind::Select(turn) => {
                let mut all = Value::default();
                turn.words.iter().flatten().for_each(|word| self.parts(&word.parts, &mut all));
                self.set(&turn.name, all);
                self.list(&turn.body);
            }
            CommandKind::ArithmeticFor(turn) => self.list(&turn.body),
            CommandKind::Case(case) => {
                self.word(&case.subject);
                case.arms.iter().for_each(|arm| self.list(&arm.body));
            }
            CommandKind::Arithmetic(sum) => drop(self.word(&sum.word)),
            CommandKind::Conditional(condition) => self.condition(condition),
            CommandKind::Function(function) => self.command(&function.body, None),
            CommandKind::Coprocess(_, command) => self.command(command, None),
        }
        if !matches!(command.kind, CommandKind::Simple(_)) && first < self.calls.len() {
            // A nameless call passes a compound command's output on, to its redirections or down the pipeline.
            self.calls[first].piped = self.calls[first].piped.or(piped);
            call.substituted.extend((first..self.calls.len()).map(|source| (source, 1)));
        }
        for redirect in &command.redirects {
            let value = match &redirect.kind {
                RedirectKind::HereDocument(document) => document.body.get().map(|body| self.word(body)),
                _ => Some(self.word(&redirect.target)),
            };
            let Value { text, calls } = value.unwrap_or_default();
            call.piped = calls.last().copied().or(call.piped);
            match redirect.kind {
                RedirectKind::HereDocument(_) | RedirectKind::HereString => call.input = Some(text),
                RedirectKind::Read | RedirectKind::DuplicateInput => call.reads.push(text),
                _ => call.writes.push(text),
            }
        }
        self.calls.push(call);
    }

    fn condition(&mut self, condition: &Condition) {
        match condition {
            Condition::All(parts) | Condition::Any(parts) => parts.iter().for_each(|part| self.condition(part)),
            Condition::Not(inner) | Condition::Group(inner) => self.condition(inner),
            Condition::Unary(_, word) => drop(self.word(word)),
            Condition::Binary(left, _, right) => drop((self.word(left), self.word(right))),
        }
    }

    fn assign(&mut self, assignment: &Assignment) {
        let mut value = Value::default();
        match &assignment.value {
            AssignedValue::Scalar(word) => self.parts(&word.parts, &mut value),
            AssignedValue::Array(items) => items.iter().for_each(|item| self.parts(&item.value.parts, &mut value)),
        }
        self.set(&assignment.name, value);
    }

    fn set(&mut self, name: &str, mut value: Value) {
        value.calls.truncate(16);
        self.variables.insert(name.into(), value);
    }

    fn word(&mut self, word: &Word) -> Value {
        let mut value = Value::default();
        self.parts(&word.parts, &mut value);
        value
    }

    fn parts(&mut self, parts: &[Part], value: &mut Value) {
        for part in parts {
            match part {
                Part::Literal(text) | Part::Quoted(text) => value.text += &String::from_utf8_lossy(text),
                Part::DoubleQuoted(parts) => self.parts(parts, value),
                Part::Tilde(_) => value.text.push('~'),
                Part::Parameter(parameter) => {
                    let name = if let ParameterName::Variable(name) = &parameter.name { name } else { "_" };
                    match self.variables.get(name).filter(|known| self.expanded + known.text.len() < MAX_EXPANDED) {
                        Some(known) => {
                            self.expanded += known.text.len();
                            value.text += &known.text;
                            value.calls.extend(&known.calls);
                        }
                        None => value.text.extend(["$", name]),
                    }
                    if let Some(Operation::Test { word, .. }) = &parameter.operation {
                        value.calls.extend(self.word(word).calls);
                    }
                }
                Part::Command(list) | Part::ProcessInput(list) | Part::ProcessOutput(list) => {
                    let first = self.calls.len();
                    self.list(list);
                    value.calls.extend(first..self.calls.len());
                    value.text += "$()";
                }
                Part::Arithmetic(sum) => self.parts(&sum.word.parts, value),
                _ => {}
            }
        }
    }
}

fn unwrap(call: &mut Call) {
    // On macOS and Windows `SH` starts `sh`.
    if let Some(path) = call.words.first_mut() {
        let (start, is_script) = (path.rfind(['/', '\\']).map_or(0, |at| at + 1), path.starts_with('.'));
        if !is_script
            && (!path[start..].contains('.') || path.to_lowercase().ends_with(".exe"))
            && !path.contains(['$', '='])
        {
            path[start..].make_ascii_lowercase();
        }
    }
    let is_wrapper = |word: &str| WRAPPERS.contains(&word.rsplit('/').next().unwrap_or(word));
    // `command -v curl` asks about a program and does not run it.
    if !is_wrapper(call.program()) || call.words.get(1).is_some_and(|word| word == "-v") {
        return;
    }
    let is_setting = |word: &str| word.starts_with(|c: char| c == '-' || c.is_ascii_digit()) || word.contains('=');
    if let Some(start) = call.words.iter().position(|word| !is_wrapper(word) && !is_setting(word)) {
        call.words.drain(..start);
        call.substituted.iter_mut().for_each(|(_, word)| *word = word.saturating_sub(start));
    }
}
