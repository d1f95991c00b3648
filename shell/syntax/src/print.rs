//! Turns a tree back into text, laid out as `declare -f` does.

use super::ast::{
    AndOr, Argument, ArmEnd, AssignedValue, Assignment, Case, Command, CommandKind, Condition, Connector, Descriptor,
    For, Function, HereDocument, List, Pipeline, Redirect, RedirectKind, Timing, Word,
};

/// `name () { … }`
pub fn function(function: &Function) -> Vec<u8> {
    printed(|printer| printer.function(function))
}

/// One command, as `BASH_COMMAND` shows it.
pub fn command(command: &Command) -> Vec<u8> {
    printed(|printer| printer.command(command))
}

/// `for name in words`, or the same with `select`.
pub fn loop_head(keyword: &str, each: &For) -> Vec<u8> {
    let words = each.words.as_deref().map_or_else(|| b"\"$@\"".to_vec(), |words| joined(words, " "));
    [format!("{keyword} {} in ", each.name).into(), words].concat()
}

/// A job on one line.
pub fn job(job: &AndOr) -> Vec<u8> {
    printed(|printer| {
        printer.one_line = true;
        printer.and_or(job);
    })
}

fn printed<'a>(print: impl FnOnce(&mut Printer<'a>)) -> Vec<u8> {
    let mut printer = Printer::default();
    print(&mut printer);
    printer.documents();
    printer.out
}

#[derive(Default)]
struct Printer<'a> {
    out: Vec<u8>,
    indent: usize,
    one_line: bool,
    /// Here-documents whose bodies follow the current line.
    pending: Vec<&'a HereDocument>,
}

impl<'a> Printer<'a> {
    fn put(&mut self, text: impl AsRef<[u8]>) {
        self.out.extend_from_slice(text.as_ref());
    }

    fn newline(&mut self) {
        if self.one_line {
            return self.put(" ");
        }
        self.documents();
        self.put("\n");
        self.put(" ".repeat(self.indent));
    }

    /// Prints the pending bodies. Returns whether there were any.
    fn documents(&mut self) -> bool {
        let pending = std::mem::take(&mut self.pending);
        if pending.is_empty() {
            return false;
        }
        self.put("\n");
        for document in pending {
            self.put(document.body.get().map_or(&[][..], |body| &body.text));
            self.put(&document.delimiter);
            self.put("\n");
        }
        true
    }

    fn semicolon(&mut self) {
        if !self.documents() && !self.out.ends_with(b" &") {
            self.put(";");
        }
    }

    fn indented(&mut self, print: impl FnOnce(&mut Self)) {
        self.indent += 4;
        self.newline();
        print(self);
        self.indent -= 4;
    }

    /// An indented body, and the start of the line after it.
    fn block(&mut self, list: &'a List) {
        self.indented(|printer| printer.list(list));
        self.semicolon();
        self.newline();
    }

    fn list(&mut self, list: &'a List) {
        for (index, item) in list.items.iter().enumerate() {
            if index > 0 && list.items[index - 1].background {
                self.put(" ");
            } else if index > 0 {
                self.semicolon();
                self.newline();
            }
            self.and_or(item);
            if item.background {
                self.put(" &");
            }
        }
    }

    fn connector(&mut self, operator: &str) {
        self.put(operator);
        let after_documents = self.documents();
        self.put(if after_documents { "  " } else { " " });
    }

    fn and_or(&mut self, item: &'a AndOr) {
        self.pipeline(&item.first);
        for (connector, pipeline) in &item.rest {
            self.connector(if *connector == Connector::And { " &&" } else { " ||" });
            self.pipeline(pipeline);
        }
    }

    fn pipeline(&mut self, pipeline: &'a Pipeline) {
        match pipeline.timed {
            Some(Timing::Default) => self.put("time "),
            Some(Timing::Posix) => self.put("time -p "),
            None => {}
        }
        if pipeline.negated {
            self.put("! ");
        }
        for (index, command) in pipeline.commands.iter().enumerate() {
            if index > 0 {
                self.connector(" |");
            }
            self.command(command);
        }
    }

    fn command(&mut self, command: &'a Command) {
        let start = self.out.len();
        self.kind(&command.kind);
        for redirect in &command.redirects {
            if self.out.len() > start {
                self.put(" ");
            }
            self.redirect(redirect);
        }
    }

    fn kind(&mut self, kind: &'a CommandKind) {
        match kind {
            CommandKind::Simple(simple) => {
                let arguments = simple.arguments.iter().map(|argument| match argument {
                    Argument::Word(word) => word.text.to_vec(),
                    Argument::Assignment(assignment) => assignment_text(assignment),
                });
                self.put(
                    simple.assignments.iter().map(assignment_text).chain(arguments).collect::<Vec<_>>().join(&b' '),
                );
            }
            CommandKind::Group(list) => self.braces(|printer| printer.list(list)),
            CommandKind::Subshell(list) => {
                self.put("( ");
                self.list(list);
                self.documents();
                self.put(" )");
            }
            CommandKind::If(choice) => self.if_command(&choice.branches, choice.otherwise.as_ref()),
            CommandKind::While(repeat) => {
                self.put(if repeat.until { "until " } else { "while " });
                self.list(&repeat.condition);
                self.semicolon();
                self.put(" ");
                self.loop_body(&repeat.body);
            }
            CommandKind::For(each) => self.word_loop("for", each),
            CommandKind::Select(each) => self.word_loop("select", each),
            CommandKind::ArithmeticFor(each) => {
                let clauses = [&each.start, &each.condition, &each.step].map(|it| it.word.text.trim_ascii_start());
                self.put("for ((");
                self.put(clauses.map(|clause| if clause.is_empty() { b"1" } else { clause }).join(&b"; "[..]));
                self.put("))");
                self.newline();
                self.loop_body(&each.body);
            }
            CommandKind::Case(case) => self.case(case),
            CommandKind::Arithmetic(arithmetic) => self.put([b"((", &*arithmetic.word.text, b"))"].concat()),
            CommandKind::Conditional(condition) => self.put([b"[[ ", &*condition_text(condition), b" ]]"].concat()),
            CommandKind::Function(function) => {
                self.put("function ");
                self.function(function);
            }
            CommandKind::Coprocess(name, command) => {
                self.put("coproc ");
                if !matches!(command.kind, CommandKind::Simple(_)) {
                    self.put(format!("{name} "));
                }
                self.command(command);
            }
        }
    }

    fn braces(&mut self, inside: impl FnOnce(&mut Self)) {
        self.put(if self.one_line { "{" } else { "{ " });
        self.indented(inside);
        if self.one_line {
            self.semicolon();
        }
        self.newline();
        self.put("}");
    }

    fn function(&mut self, function: &'a Function) {
        self.put(&function.name);
        self.put(" () ");
        self.newline();
        match function.body.kind {
            CommandKind::Group(_) => self.command(&function.body),
            _ => self.braces(|printer| printer.command(&function.body)),
        }
    }

    /// Each `elif` becomes an `if` inside an `else`.
    fn if_command(&mut self, branches: &'a [(List, List)], otherwise: Option<&'a List>) {
        for (index, (condition, body)) in branches.iter().enumerate() {
            if index > 0 {
                self.put("else");
                self.indent += 4;
                self.newline();
            }
            self.put("if ");
            self.list(condition);
            self.semicolon();
            self.put(" then");
            self.block(body);
        }
        if let Some(otherwise) = otherwise {
            self.put("else");
            self.block(otherwise);
        }
        for _ in 1..branches.len() {
            self.put("fi;");
            self.indent -= 4;
            self.newline();
        }
        self.put("fi");
    }

    fn word_loop(&mut self, keyword: &str, each: &'a For) {
        self.put(loop_head(keyword, each));
        self.put(";");
        self.newline();
        self.loop_body(&each.body);
    }

    fn loop_body(&mut self, body: &'a List) {
        self.put("do");
        self.block(body);
        self.put("done");
    }

    fn case(&mut self, case: &'a Case) {
        self.put([b"case ", &*case.subject.text, b" in "].concat());
        for arm in &case.arms {
            self.indented(|printer| {
                printer.put(joined(&arm.patterns, " | "));
                printer.put(")");
                if arm.body.items.is_empty() {
                    printer.put("\n");
                } else {
                    printer.indented(|printer| printer.list(&arm.body));
                }
                printer.newline();
                printer.put(match arm.end {
                    ArmEnd::Stop => ";;",
                    ArmEnd::FallThrough => ";&",
                    ArmEnd::KeepMatching => ";;&",
                });
            });
        }
        self.newline();
        self.put("esac");
    }

    fn redirect(&mut self, redirect: &'a Redirect) {
        let (operator, implied) = match &redirect.kind {
            RedirectKind::Read => ("< ", 0),
            RedirectKind::Write => ("> ", 1),
            RedirectKind::Clobber => (">| ", 1),
            RedirectKind::Append => (">> ", 1),
            RedirectKind::ReadWrite => ("<> ", 0),
            RedirectKind::DuplicateInput => ("<&", 0),
            RedirectKind::DuplicateOutput => (">&", 1),
            RedirectKind::WriteBoth => ("&> ", 1),
            RedirectKind::AppendBoth => ("&>> ", 1),
            RedirectKind::HereString => ("<<< ", 0),
            RedirectKind::HereDocument(document) => {
                self.pending.push(document);
                (if document.strip_tabs { "<<-" } else { "<<" }, 0)
            }
        };
        let duplicates =
            operator.ends_with('&') && redirect.target.text.iter().all(|byte| b"0123456789-".contains(byte));
        match &redirect.descriptor {
            Descriptor::Number(number) if *number != implied => self.put(number.to_string()),
            Descriptor::Variable(name) => self.put(format!("{{{name}}}")),
            _ if duplicates => self.put(implied.to_string()),
            _ => {}
        }
        self.put(operator);
        match &redirect.kind {
            RedirectKind::HereDocument(document) if document.quoted => {
                self.put([b"'", &*document.delimiter, b"'"].concat())
            }
            _ => self.put(&redirect.target.text),
        }
    }
}

fn joined(words: &[Word], separator: &str) -> Vec<u8> {
    bstr::join(separator, words.iter().map(|word| &word.text))
}

/// As written, with an array's items on one line.
pub fn assignment_text(assignment: &Assignment) -> Vec<u8> {
    let AssignedValue::Array(items) = &assignment.value else { return assignment.text.to_vec() };
    let operator = |append| if append { &b"+="[..] } else { b"=" };
    let items = items.iter().map(|item| match &item.key {
        Some(key) => [b"[", &*key.word.text, b"]", operator(item.append), &item.value.text].concat(),
        None => item.value.text.to_vec(),
    });
    [assignment.name.as_bytes(), operator(assignment.append), b"(", &bstr::join(" ", items), b")"].concat()
}

fn condition_text(condition: &Condition) -> Vec<u8> {
    match condition {
        Condition::All(operands) => bstr::join(" && ", operands.iter().map(condition_text)),
        Condition::Any(operands) => bstr::join(" || ", operands.iter().map(condition_text)),
        Condition::Not(inner) => [b"! ", &*condition_text(inner)].concat(),
        Condition::Group(inner) => [b"( ", &*condition_text(inner), b" )"].concat(),
        Condition::Unary(letter, operand) => [&[b'-', *letter, b' '], &*operand.text].concat(),
        Condition::Binary(left, operator, right) => bstr::join(" ", [&left.text, operator.as_bytes(), &right.text]),
    }
}
