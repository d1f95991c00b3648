//! A parsed awk program, with every name resolved to a slot.

use std::rc::Rc;

use super::builtin::Builtin;
use super::pattern::Pattern;
use super::value::Value;

#[derive(Default)]
pub(super) struct Program {
    pub begin: Vec<Stmt>,
    pub begin_file: Vec<Stmt>,
    pub rules: Vec<Rule>,
    pub end_file: Vec<Stmt>,
    pub end: Vec<Stmt>,
    /// False when there is nothing but `BEGIN` and functions.
    pub reads_input: bool,
    /// Filling `ENVIRON` costs more than a short program does, so it is done only for those that name it.
    pub uses_environ: bool,
    pub uses_procinfo: bool,
    pub functions: Vec<Function>,
    /// The name of each global slot. [`SPECIAL_NAMES`] come first.
    pub globals: Vec<String>,
}

pub(super) struct Rule {
    pub selector: Selector,
    pub action: Vec<Stmt>,
    pub line: u32,
}

pub(super) enum Selector {
    All,
    When(Expr),
    Range(Expr, Expr),
}

#[derive(Default)]
pub(super) struct Function {
    pub name: String,
    pub params: Vec<Param>,
    /// Absent for a function that is called but never defined.
    pub body: Option<Vec<Stmt>>,
}

pub(super) struct Param {
    pub name: String,
    /// The function may use it as an array, so an unset argument must become one before the call.
    pub is_array: bool,
}

pub(super) struct Stmt {
    pub line: u32,
    pub kind: StmtKind,
}

pub(super) enum StmtKind {
    Expr(Expr),
    Print(Vec<Expr>, Option<(Redirect, Expr)>),
    Printf(Vec<Expr>, Option<(Redirect, Expr)>),
    /// Each `if` and `else if`, then the `else`.
    If(Vec<(Expr, Vec<Stmt>)>, Vec<Stmt>),
    /// `while`, `do` and `for (;;)`.
    Loop {
        test_first: bool,
        condition: Option<Expr>,
        step: Option<Expr>,
        body: Vec<Stmt>,
    },
    ForIn(Place, Place, Vec<Stmt>),
    /// A case without a label is the default.
    Switch(Expr, Vec<(Option<Expr>, Vec<Stmt>)>),
    Block(Vec<Stmt>),
    Delete(Place),
    Next,
    NextFile,
    Break,
    Continue,
    Exit(Option<Expr>),
    Return(Option<Expr>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Redirect {
    Truncate,
    Append,
    Pipe,
    /// `|&`
    Coprocess,
}

pub(super) enum Expr {
    Constant(Value),
    /// `/re/`: a test of `$0`, except where a pattern is expected.
    Regex(Rc<Pattern>),
    Place(Place),
    /// In parentheses. More than one only before `in` and after `print`.
    Group(Vec<Expr>),
    Assign(Place, Box<Expr>),
    /// `s = s x y`, which can grow `s` where it is.
    Append(Variable, Vec<Expr>),
    Update(Place, Arithmetic, Box<Expr>),
    Increment {
        place: Place,
        by: f64,
        yields_old: bool,
    },
    Arithmetic(Arithmetic, Box<[Expr; 2]>),
    Compare(Comparison, Box<[Expr; 2]>),
    Matches(Box<[Expr; 2]>),
    And(Box<[Expr; 2]>),
    Or(Box<[Expr; 2]>),
    Conditional(Box<[Expr; 3]>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Concat(Vec<Expr>),
    In(Vec<Expr>, Place),
    Call(usize, Vec<Expr>),
    /// `@name(...)`: the variable holds the function's name.
    IndirectCall(Variable, Vec<Expr>),
    Builtin(Builtin, Vec<Expr>),
    Getline(Source, Option<Place>),
}

/// What can be assigned to.
pub(super) enum Place {
    Variable(Variable),
    FieldCount,
    Field(Box<Expr>),
    Element(Box<Place>, Vec<Expr>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Variable {
    Global(usize),
    Local(usize),
}

pub(super) enum Source {
    Main,
    File(Box<Expr>),
    Command(Box<Expr>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Comparison {
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
    GreaterOrEqual,
    Greater,
}

macro_rules! specials {
    ($($name:ident)*) => {
        pub(super) const SPECIAL_NAMES: &[&str] = &[$(stringify!($name)),*];

        /// The global slots of the variables that awk itself reads or sets.
        pub(super) mod special {
            specials!(@slots 0; $($name)*);
        }
    };
    (@slots $slot:expr; $name:ident $($rest:ident)*) => {
        pub const $name: usize = $slot;
        specials!(@slots $name + 1; $($rest)*);
    };
    (@slots $slot:expr;) => {};
}

// Those up to IGNORECASE take effect when they are assigned.
specials!(FS FIELDWIDTHS FPAT RS OFS ORS SUBSEP CONVFMT OFMT IGNORECASE
    NR FNR RT FILENAME RSTART RLENGTH ARGC ARGV ARGIND ENVIRON PROCINFO ERRNO);
