//! A parsed piece of bc.

use std::rc::Rc;

use super::number::Number;

/// An array's name ends with `[]`.
pub(super) type Name = Rc<str>;

pub(super) enum Statement {
    /// An expression, and whether its value is printed.
    Evaluate(Expr, bool),
    Print(Vec<Printed>),
    Block(Vec<Statement>),
    If(Expr, Box<Statement>, Option<Box<Statement>>),
    /// `while` and `for`.
    Loop {
        start: Option<Expr>,
        condition: Option<Expr>,
        step: Option<Expr>,
        body: Box<Statement>,
    },
    Break,
    Continue,
    Return(Option<Expr>),
    Halt,
    Define(Rc<Function>),
}

pub(super) enum Printed {
    Text(Vec<u8>),
    Value(Expr),
}

pub(super) struct Function {
    pub name: Name,
    pub is_void: bool,
    /// Each with whether it is an array that is shared with the caller.
    pub parameters: Vec<(Name, bool)>,
    pub locals: Vec<Name>,
    pub body: Statement,
}

pub(super) enum Expr {
    /// The digits, whose meaning depends on `ibase`, and their meaning in base 10.
    Constant(Vec<u8>, Number),
    Read(Place),
    /// `name[]`, as an argument.
    Array(Name),
    /// With the operator of `+=` and its kin.
    Assign(Place, Option<&'static str>, Box<Expr>),
    Increment {
        place: Place,
        by: i8,
        yields_old: bool,
    },
    /// An operand, and each operator with the next, to be applied from the left.
    Chain(Box<Expr>, Vec<(&'static str, Expr)>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Call(Name, Vec<Expr>),
}

pub(super) enum Place {
    Variable(Name),
    Element(Name, Box<Expr>),
}
