//! The syntax tree. Nodes that another thread may run, or that outlive their script, sit in an `Arc`.

use std::sync::{Arc, OnceLock};

use super::arith::Expr;

/// The name of a variable.
pub type Name = Arc<str>;

/// Commands joined by `;`, `&` or line ends.
#[derive(Debug, Default)]
pub struct List {
    /// In the order written.
    pub items: Vec<Arc<AndOr>>,
}

/// Pipelines joined by `&&` and `||`.
#[derive(Debug)]
pub struct AndOr {
    /// The pipeline that always runs.
    pub first: Pipeline,
    /// Each later pipeline, with the operator before it.
    pub rest: Vec<(Connector, Pipeline)>,
    /// It ends in `&`.
    pub background: bool,
}

impl AndOr {
    /// The command, if there is nothing else to it.
    pub fn only_command(&self) -> Option<&Arc<Command>> {
        match &self.first {
            Pipeline { negated: false, timed: None, commands } if commands.len() == 1 && self.rest.is_empty() => {
                commands.first()
            }
            _ => None,
        }
    }
}

/// `&&` or `||`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connector {
    /// `&&`
    And,
    /// `||`
    Or,
}

/// Commands joined by `|`.
#[derive(Debug)]
pub struct Pipeline {
    /// It starts with `!`.
    pub negated: bool,
    /// It starts with `time`.
    pub timed: Option<Timing>,
    /// Empty after a bare `time` or `!`.
    pub commands: Vec<Arc<Command>>,
}

/// How `time` reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// By `TIMEFORMAT`.
    Default,
    /// `time -p`
    Posix,
}

/// One command with its redirections.
#[derive(Debug)]
pub struct Command {
    /// What it does.
    pub kind: CommandKind,
    /// In the order written.
    pub redirects: Vec<Redirect>,
    /// Its line, from 1.
    pub line: u32,
}

/// The kinds of command.
#[derive(Debug)]
pub enum CommandKind {
    /// `A=1 name argument…`
    Simple(Simple),
    /// `{ …; }`
    Group(List),
    /// `( … )`
    Subshell(List),
    /// `if`
    If(If),
    /// `while` or `until`
    While(While),
    /// `for name in …`
    For(For),
    /// `select name in …`
    Select(For),
    /// `for (( …; …; … ))`
    ArithmeticFor(Box<ArithmeticFor>),
    /// `case`
    Case(Case),
    /// `(( … ))`
    Arithmetic(Arithmetic),
    /// `[[ … ]]`
    Conditional(Condition),
    /// `name() …`
    Function(Arc<Function>),
    /// `coproc NAME command`
    Coprocess(Name, Arc<Command>),
}

/// A command name and its arguments, with the assignments before them.
#[derive(Debug, Default)]
pub struct Simple {
    /// The leading `name=value` words.
    pub assignments: Vec<Assignment>,
    /// The name and the arguments.
    pub arguments: Vec<Argument>,
}

/// A word of a simple command.
#[derive(Debug)]
pub enum Argument {
    /// An ordinary word.
    Word(Word),
    /// `name=value` after `declare`, `local` or their kin. It is not split.
    Assignment(Box<Assignment>),
}

/// `name=value`, `name[subscript]+=value` or `name=(…)`.
#[derive(Debug)]
pub struct Assignment {
    /// The variable.
    pub name: Name,
    /// What stands in brackets after the name.
    pub subscript: Option<Arithmetic>,
    /// The operator is `+=`.
    pub append: bool,
    /// What follows the operator.
    pub value: AssignedValue,
    /// As written.
    pub text: Box<[u8]>,
}

/// The right side of an assignment.
#[derive(Debug)]
pub enum AssignedValue {
    /// One word.
    Scalar(Word),
    /// `(…)`
    Array(Vec<ArrayItem>),
}

/// `value` or `[key]=value` in an array literal.
#[derive(Debug)]
pub struct ArrayItem {
    /// What stands in the brackets.
    pub key: Option<Arithmetic>,
    /// The operator is `+=`.
    pub append: bool,
    /// The value.
    pub value: Word,
}

/// `if … elif … else … fi`
#[derive(Debug)]
pub struct If {
    /// Each condition with its body.
    pub branches: Vec<(List, List)>,
    /// The `else` body.
    pub otherwise: Option<List>,
}

/// `while … do … done`
#[derive(Debug)]
pub struct While {
    /// The keyword is `until`.
    pub until: bool,
    /// Runs before each turn.
    pub condition: List,
    /// Runs on each turn.
    pub body: List,
}

/// `for name in words; do … done`
#[derive(Debug)]
pub struct For {
    /// The variable, which need not be a valid name until the loop runs.
    pub name: Name,
    /// `None` without `in`.
    pub words: Option<Vec<Word>>,
    /// Runs on each turn.
    pub body: List,
}

/// `for (( start; condition; step )); do … done`
#[derive(Debug)]
pub struct ArithmeticFor {
    /// Evaluated once.
    pub start: Arithmetic,
    /// Evaluated before each turn.
    pub condition: Arithmetic,
    /// Evaluated after each turn.
    pub step: Arithmetic,
    /// Runs on each turn.
    pub body: List,
}

/// `case subject in … esac`
#[derive(Debug)]
pub struct Case {
    /// The word to match.
    pub subject: Word,
    /// In the order written.
    pub arms: Vec<CaseArm>,
}

/// `pattern | pattern) body ;;`
#[derive(Debug)]
pub struct CaseArm {
    /// Any of these selects the arm.
    pub patterns: Vec<Word>,
    /// May be empty.
    pub body: List,
    /// What happens after the body.
    pub end: ArmEnd,
}

/// The operator that ends a `case` arm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArmEnd {
    /// `;;`
    Stop,
    /// `;&`
    FallThrough,
    /// `;;&`
    KeepMatching,
}

/// A function definition.
#[derive(Debug)]
pub struct Function {
    /// As written.
    pub name: Box<[u8]>,
    /// A compound command.
    pub body: Command,
}

/// The inside of `[[ … ]]`.
#[derive(Debug)]
pub enum Condition {
    /// `a && b && …`
    All(Vec<Condition>),
    /// `a || b || …`
    Any(Vec<Condition>),
    /// `! a`
    Not(Box<Condition>),
    /// `( a )`
    Group(Box<Condition>),
    /// `-f word`, by the operator's letter. A lone word is `-n`.
    Unary(u8, Word),
    /// `left operator right`
    Binary(Word, &'static str, Word),
}

/// A redirection.
#[derive(Debug)]
pub struct Redirect {
    /// What stands before the operator.
    pub descriptor: Descriptor,
    /// The operator.
    pub kind: RedirectKind,
    /// The word after the operator: for a here-document, its delimiter.
    pub target: Word,
    /// Its line, from 1.
    pub line: u32,
}

impl Redirect {
    /// The descriptor that it changes, unless a variable names that.
    pub fn number(&self) -> Option<u32> {
        use RedirectKind::*;
        match (&self.descriptor, &self.kind) {
            (Descriptor::Variable(_), _) => None,
            (Descriptor::Number(number), _) => Some(*number),
            (_, Read | ReadWrite | DuplicateInput | HereString | HereDocument(_)) => Some(0),
            _ => Some(1),
        }
    }
}

/// The descriptor that a redirection changes.
#[derive(Debug)]
pub enum Descriptor {
    /// The operator's own: 0 or 1.
    Default,
    /// `2>`
    Number(u32),
    /// `{name}>`
    Variable(Name),
}

/// The redirection operators.
#[derive(Debug)]
pub enum RedirectKind {
    /// `<`
    Read,
    /// `>`
    Write,
    /// `>|`
    Clobber,
    /// `>>`
    Append,
    /// `<>`
    ReadWrite,
    /// `<&`
    DuplicateInput,
    /// `>&`
    DuplicateOutput,
    /// `&>`
    WriteBoth,
    /// `&>>`
    AppendBoth,
    /// `<<<`
    HereString,
    /// `<<` or `<<-`
    HereDocument(Arc<HereDocument>),
}

/// The text of a here-document.
#[derive(Debug)]
pub struct HereDocument {
    /// The delimiter without its quotes.
    pub delimiter: Box<[u8]>,
    /// The delimiter was quoted, so nothing in the body expands.
    pub quoted: bool,
    /// The operator is `<<-`.
    pub strip_tabs: bool,
    /// Set when the parser reaches the end of the operator's line.
    pub body: OnceLock<Word>,
}

/// A word before expansion.
#[derive(Debug, Default)]
pub struct Word {
    /// Its pieces.
    pub parts: Vec<Part>,
    /// As written.
    pub text: Box<[u8]>,
    /// Where `text` has an unquoted `{`, `,` or `}`, if it may hold a brace expansion.
    pub braces: Box<[usize]>,
}

impl Word {
    /// The text, if it has no quotes and no expansions.
    pub fn as_literal(&self) -> Option<&[u8]> {
        match self.parts.as_slice() {
            [Part::Literal(text)] => Some(text),
            _ => None,
        }
    }

    /// Whether all of it is in quotes.
    pub fn is_quoted(&self) -> bool {
        self.parts.iter().all(|part| matches!(part, Part::Quoted(_) | Part::DoubleQuoted(_)))
    }
}

/// A piece of a word.
#[derive(Debug)]
pub enum Part {
    /// Unquoted text.
    Literal(Vec<u8>),
    /// Quoted or escaped text, decoded.
    Quoted(Vec<u8>),
    /// `"…"`
    DoubleQuoted(Vec<Part>),
    /// `~user`, without the tilde.
    Tilde(Vec<u8>),
    /// `$name` or `${…}`
    Parameter(Box<Parameter>),
    /// `$(…)` or `` `…` ``
    Command(Arc<List>),
    /// `$((…))` or `$[…]`
    Arithmetic(Box<Arithmetic>),
    /// `<(…)`
    ProcessInput(Arc<List>),
    /// `>(…)`
    ProcessOutput(Arc<List>),
    /// A `${…}` that makes no sense. Bash objects only when it is expanded.
    BadSubstitution(Vec<u8>),
    /// Backquoted text that did not parse. Bash objects only when it runs.
    UnparsedCommand(Vec<u8>),
}

/// An arithmetic expression or a subscript. It is expanded as a word, then evaluated.
#[derive(Debug, Default)]
pub struct Arithmetic {
    /// The text, with its expansions.
    pub word: Word,
    /// The parsed form, with a slot for each expansion, where the text allows that.
    pub compiled: Option<Expr>,
}

/// A parameter expansion.
#[derive(Debug)]
pub struct Parameter {
    /// What is expanded.
    pub name: ParameterName,
    /// `[…]`
    pub subscript: Option<Subscript>,
    /// `${!name}`
    pub indirect: bool,
    /// What is done to the value.
    pub operation: Option<Operation>,
}

/// A variable, or one of the shell's own parameters.
#[derive(Clone, Debug)]
pub enum ParameterName {
    /// `$name`
    Variable(Name),
    /// `$0`, `$1`, …
    Positional(usize),
    /// One of `@*#?-$!`.
    Special(u8),
}

/// What stands in brackets after an array's name.
#[derive(Debug)]
pub enum Subscript {
    /// `[@]`
    At,
    /// `[*]`
    Star,
    /// An index or a key.
    Element(Arithmetic),
}

/// The operators of `${…}`.
#[derive(Debug)]
pub enum Operation {
    /// `${#name}`
    Length,
    /// `${!name[@]}`
    Keys,
    /// `${!prefix@}`, or with `true`, `${!prefix*}`
    Names(bool),
    /// `${name:-word}` and its kin.
    Test {
        /// One of `-=?+`.
        operator: u8,
        /// With a colon: an empty value counts as unset.
        colon: bool,
        /// The operand.
        word: Word,
    },
    /// `${name#pattern}` and its kin.
    Strip {
        /// `%` rather than `#`.
        suffix: bool,
        /// The operator is doubled.
        longest: bool,
        /// What to remove.
        pattern: Word,
    },
    /// `${name/pattern/replacement}` and its kin.
    Replace {
        /// `//`
        all: bool,
        /// What to replace. It may start with the anchor `#` or `%`.
        pattern: Word,
        /// What to put there.
        replacement: Word,
    },
    /// `${name^pattern}` and its kin.
    ChangeCase {
        /// One of `^,~`.
        operator: u8,
        /// The operator is doubled.
        all: bool,
        /// Which characters change.
        pattern: Word,
    },
    /// `${name:offset:length}`
    Slice(Arithmetic, Option<Arithmetic>),
    /// `${name@Q}` and its kin, by letter.
    Transform(u8),
}
