//! Runs bc's statements.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, Write};
use std::rc::Rc;

use foldhash::fast::RandomState;
use heimdall_command::{Context, stack};
use heimdall_shell_common::arguments::parse;

use super::ast::{Expr, Function, Name, Place, Printed, Statement};
use super::number::{MAX_DIGITS, Number};

const MAX_INDEX: i64 = (1 << 24) - 1;

/// What ends a statement early.
pub(super) enum Stop {
    Break,
    Continue,
    Return(Number),
    Halt,
    /// It ends the current line of input, and nothing more.
    Error(String),
    Io(io::Error),
}

impl From<&str> for Stop {
    fn from(message: &str) -> Self {
        Self::Error(message.into())
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

type Result<T = Number> = std::result::Result<T, Stop>;
type Array = Rc<RefCell<HashMap<i64, Number, RandomState>>>;

enum Binding {
    Number(Number),
    Array(Array),
}

pub(super) struct Machine<'a> {
    context: &'a Context<'a>,
    /// Scope is dynamic: a call swaps its own names in, and the old ones back.
    variables: HashMap<Name, Binding, RandomState>,
    functions: HashMap<Name, Rc<Function>, RandomState>,
    pub scale: usize,
    input_base: u32,
    /// Constants in a function are read in the base that held when it was called.
    call_base: Option<u32>,
    output_base: u32,
    line_length: usize,
    column: usize,
}

impl<'a> Machine<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        let line_length = match context.variable("BC_LINE_LENGTH").and_then(|length| parse(&length)) {
            Some(0) => usize::MAX,
            Some(length @ 3..) => length,
            _ => 70,
        };
        let (variables, functions) = Default::default();
        Self {
            context,
            variables,
            functions,
            scale: 0,
            input_base: 10,
            call_base: None,
            output_base: 10,
            line_length,
            column: 0,
        }
    }

    fn write(&mut self, text: &[u8]) -> io::Result<()> {
        let mut out = self.context.stdout();
        for &byte in text {
            if byte != b'\n' && self.column + 2 >= self.line_length {
                out.write_all(b"\\\n")?;
                self.column = 0;
            }
            self.column = if byte == b'\n' { 0 } else { self.column + 1 };
            out.write_all(&[byte])?;
        }
        Ok(())
    }

    fn print(&mut self, number: Number) -> io::Result<()> {
        self.write(number.spell(self.output_base).as_bytes())?;
        self.variables.insert("last".into(), Binding::Number(number));
        Ok(())
    }

    pub fn run(&mut self, statement: &Statement) -> Result<()> {
        self.context.cancel().check()?;
        match statement {
            Statement::Evaluate(expr, is_printed) => {
                let is_void = matches!(expr, Expr::Call(name, _) if self.functions.get(name).is_some_and(|function| function.is_void));
                let value = self.evaluate(expr)?;
                if *is_printed && !is_void {
                    self.print(value)?;
                    self.write(b"\n")?;
                }
            }
            Statement::Print(items) => {
                for item in items {
                    match item {
                        Printed::Text(text) => self.write(text)?,
                        Printed::Value(expr) => self.evaluate(expr).and_then(|value| Ok(self.print(value)?))?,
                    }
                }
            }
            Statement::Block(statements) => statements.iter().try_for_each(|statement| self.run(statement))?,
            Statement::If(condition, then, _) if !self.evaluate(condition)?.is_zero() => self.run(then)?,
            Statement::If(.., otherwise) => otherwise.iter().try_for_each(|statement| self.run(statement))?,
            Statement::Loop { start, condition, step, body } => {
                self.evaluate_or(start, 0)?;
                while !self.evaluate_or(condition, 1)?.is_zero() {
                    match self.run(body) {
                        Err(Stop::Break) => break,
                        Ok(()) | Err(Stop::Continue) => self.evaluate_or(step, 0)?,
                        stop => return stop,
                    };
                }
            }
            Statement::Break => return Err(Stop::Break),
            Statement::Continue => return Err(Stop::Continue),
            Statement::Return(value) => return Err(Stop::Return(self.evaluate_or(value, 0)?)),
            Statement::Halt => return Err(Stop::Halt),
            Statement::Define(function) => _ = self.functions.insert(function.name.clone(), function.clone()),
        }
        Ok(())
    }

    fn evaluate_or(&mut self, expr: &Option<Expr>, default: u8) -> Result {
        expr.as_ref().map_or(Ok(default.into()), |expr| self.evaluate(expr))
    }

    fn evaluate(&mut self, expr: &Expr) -> Result {
        Ok(match expr {
            Expr::Constant(digits, decimal) => match self.call_base.unwrap_or(self.input_base) {
                10 => decimal.clone(),
                base => Number::parse(digits, base),
            },
            Expr::Read(place) => self.locate(place).map(|at| self.load(at))?,
            Expr::Array(name) => return Err(Stop::Error(format!("Parameter type mismatch, parameter {name}."))),
            Expr::Assign(place, operator, value) => {
                let at = self.locate(place)?;
                let (old, value) = (operator.map(|operator| (operator, self.load(at))), self.evaluate(value)?);
                let value =
                    if let Some((operator, old)) = old { self.calculate(operator, &old, value)? } else { value };
                self.store(at, value.clone())?;
                value
            }
            Expr::Increment { place, by, yields_old } => {
                let at = self.locate(place)?;
                let old = self.load(at);
                self.store(at, old.plus(&(*by).into()))?;
                if *yields_old { old } else { self.load(at) }
            }
            Expr::Chain(first, rest) => {
                let mut left = self.evaluate(first)?;
                for (operator, right) in rest {
                    left = match *operator {
                        "&&" => (!left.is_zero() && !self.evaluate(right)?.is_zero()).into(),
                        "||" => (!left.is_zero() || !self.evaluate(right)?.is_zero()).into(),
                        _ => self.evaluate(right).and_then(|right| self.calculate(operator, &left, right))?,
                    };
                }
                left
            }
            Expr::Not(operand) => self.evaluate(operand)?.is_zero().into(),
            Expr::Negate(operand) => self.evaluate(operand)?.negated(),
            Expr::Call(name, arguments) => match (&**name, &arguments[..]) {
                ("length", [argument]) => self.evaluate(argument)?.length().into(),
                ("scale", [argument]) => self.evaluate(argument)?.scale.into(),
                ("sqrt", [argument]) => self.evaluate(argument)?.root(self.scale)?,
                _ => self.call(name, arguments)?,
            },
        })
    }

    fn calculate(&self, operator: &str, left: &Number, right: Number) -> Result {
        self.context.cancel().check()?;
        Ok(match operator {
            "+" => left.plus(&right),
            "-" => left.plus(&right.negated()),
            "*" => left.times(&right, self.scale)?,
            "/" => left.over(&right, self.scale)?,
            "%" => left.modulo(&right, self.scale)?,
            "^" => {
                if right.scale > 0 {
                    self.context.write_stderr(b"Runtime warning: non-zero scale in exponent\n");
                }
                left.power(right.whole(), self.scale)?
            }
            "!=" => left.compare(&right).is_ne().into(),
            _ => operator.contains(['<', '=', '>'][(left.compare(&right) as i8 + 1) as usize]).into(),
        })
    }

    /// A name, with an index if it is an array's.
    fn locate<'p>(&mut self, place: &'p Place) -> Result<(&'p Name, Option<i64>)> {
        match place {
            Place::Variable(name) => Ok((name, None)),
            Place::Element(name, index) => match self.evaluate(index)?.whole() {
                index @ 0..=MAX_INDEX => Ok((name, Some(index))),
                _ => Err(Stop::Error(format!("Array {name} subscript out of bounds."))),
            },
        }
    }

    fn array(&mut self, name: &Name) -> Array {
        if let Some(Binding::Array(array)) = self.variables.get(name) {
            return array.clone();
        }
        let array = Array::default();
        self.variables.insert(name.clone(), Binding::Array(array.clone()));
        array
    }

    fn load(&self, (name, index): (&Name, Option<i64>)) -> Number {
        match (&**name, self.variables.get(name), index) {
            ("scale", ..) => self.scale.into(),
            ("ibase", ..) => self.input_base.into(),
            ("obase", ..) => self.output_base.into(),
            (_, Some(Binding::Number(number)), _) => number.clone(),
            (_, Some(Binding::Array(array)), Some(index)) => array.borrow().get(&index).cloned().unwrap_or_default(),
            _ => Number::default(),
        }
    }

    fn store(&mut self, (name, index): (&Name, Option<i64>), value: Number) -> Result<()> {
        match (&**name, index) {
            ("scale", _) if value.whole() > MAX_DIGITS as i64 => return Err(super::number::TOO_LONG.into()),
            ("scale", _) => self.scale = value.whole().max(0) as usize,
            ("ibase", _) => self.input_base = value.whole().clamp(2, 36) as u32,
            ("obase", _) => self.output_base = value.whole().clamp(2, i32::MAX.into()) as u32,
            (_, Some(index)) => _ = self.array(name).borrow_mut().insert(index, value),
            (_, None) => _ = self.variables.insert(name.clone(), Binding::Number(value)),
        }
        Ok(())
    }

    fn call(&mut self, name: &Name, arguments: &[Expr]) -> Result {
        let function =
            self.functions.get(name).cloned().ok_or_else(|| Stop::Error(format!("Function {name} not defined.")))?;
        if function.parameters.len() != arguments.len() {
            return Err("Parameter number mismatch".into());
        }
        if stack::is_exhausted() {
            return Err("function calls nest too deeply: look for recursion that never ends".into());
        }
        let mut own = Vec::new();
        for ((parameter, is_shared), argument) in function.parameters.iter().zip(arguments) {
            let binding = match (parameter.ends_with(']'), argument) {
                (true, Expr::Array(name)) if *is_shared => Binding::Array(self.array(name)),
                (true, Expr::Array(name)) => Binding::Array(Rc::new(RefCell::clone(&self.array(name)))),
                (true, _) => return Err(Stop::Error(format!("Parameter type mismatch, parameter {parameter}."))),
                (false, _) => Binding::Number(self.evaluate(argument)?),
            };
            own.push((parameter, Some(binding)));
        }
        own.extend(function.locals.iter().map(|local| (local, None)));
        own.iter_mut().for_each(|(name, binding)| self.swap(name, binding));
        let call_base = self.call_base.replace(self.input_base);
        let ran = self.run(&function.body);
        self.call_base = call_base;
        own.iter_mut().rev().for_each(|(name, binding)| self.swap(name, binding));
        match ran {
            Ok(()) => Ok(Number::default()),
            Err(Stop::Return(value)) => Ok(value),
            Err(stop) => Err(stop),
        }
    }

    fn swap(&mut self, name: &Name, binding: &mut Option<Binding>) {
        *binding = match binding.take() {
            Some(binding) => self.variables.insert(name.clone(), binding),
            None => self.variables.remove(name),
        };
    }
}
