//! Lowers Python. Syntax without a case here is still walked, for the calls in it.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Operator, Stmt};
use ruff_text_size::Ranged;

use super::{Builder, excess};
use crate::code::ir::{Class, Entry, Id, Key, Kind, Parameter};

pub fn lower(text: &str, builder: &mut Builder) -> Result<(), String> {
    let parsed = ruff_python_parser::parse_unchecked_source(text, ast::PySourceType::Python);
    Lowering { out: builder, in_while: false, costly_calls: 0 }.visit_body(parsed.suite());
    let error = parsed.errors().first();
    let error =
        error.map(|at| format!("syntax error on line {}: {}", builder.line(at.location.start().into()), at.error));
    if builder.too_deep {
        // Dropping a tree recurses through all of it.
        std::mem::forget(parsed);
    }
    error.map_or(Ok(()), Err)
}

struct Lowering<'b> {
    out: &'b mut Builder,
    in_while: bool,
    /// Counts the calls so far that open a file, send a request or start something.
    costly_calls: usize,
}

impl<'a> Visitor<'a> for Lowering<'_> {
    fn visit_expr(&mut self, expression: &'a Expr) {
        self.value(expression);
    }

    fn visit_stmt(&mut self, statement: &'a Stmt) {
        if self.out.descend() {
            self.out.offset = statement.start().into();
            self.statement(statement);
            self.out.ascend();
        }
    }
}

fn is_named(expression: &Expr, names: &[&str]) -> bool {
    match expression {
        Expr::Name(name) => names.contains(&name.id.as_str()),
        Expr::Attribute(attribute) => names.contains(&attribute.attr.as_str()),
        _ => false,
    }
}

fn is_decorated(function: &ast::StmtFunctionDef, names: &[&str]) -> bool {
    function.decorator_list.iter().any(|decorator| is_named(&decorator.expression, names))
}

impl Lowering<'_> {
    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Expr(statement) => {
                let value = self.value(&statement.value);
                self.out.discard(value);
            }
            Stmt::FunctionDef(function) => {
                let id = self.function(function, None);
                self.out.define(&function.name, id);
            }
            Stmt::ClassDef(class) => self.class(class),
            Stmt::Return(statement) => {
                self.out.exits += 1;
                let value = statement.value.as_ref().map(|value| self.value(value));
                self.out.function.returns.extend(value);
            }
            Stmt::Break(_) => self.out.exits += 1,
            Stmt::Raise(statement) => {
                self.out.exits += 1;
                let error = self.optional(statement.exc.as_deref());
                self.out.function.raises.push(error);
                self.optional(statement.cause.as_deref());
            }
            Stmt::Assign(assignment) => {
                let value = self.value(&assignment.value);
                assignment.targets.iter().for_each(|target| self.bind(target, value));
            }
            Stmt::AnnAssign(assignment) => {
                let value = self.optional(assignment.value.as_deref());
                self.bind(&assignment.target, value);
            }
            Stmt::AugAssign(assignment) => {
                let parts = [self.value(&assignment.target), self.value(&assignment.value)].into();
                let value =
                    self.out.add(if assignment.op.is_add() { Kind::Concat(parts) } else { Kind::Derived(parts) });
                self.bind(&assignment.target, value);
            }
            Stmt::For(each) => {
                self.iterate(&each.target, &each.iter);
                let before = self.costly_calls;
                self.visit_body(&each.body);
                self.out.offset = each.start().into();
                self.out.excess(excess::of_costly_loop(&each.iter).filter(|_| self.costly_calls > before));
                self.visit_body(&each.orelse);
            }
            Stmt::While(statement) => {
                let (condition, exits) = (self.value(&statement.test), self.out.exits);
                let outer = std::mem::replace(&mut self.in_while, true);
                self.visit_body(&statement.body);
                self.in_while = outer;
                self.out.endless_unless_left(condition, exits);
                self.visit_body(&statement.orelse);
            }
            Stmt::With(with) => {
                for item in &with.items {
                    let value = self.value(&item.context_expr);
                    if let Some(target) = &item.optional_vars {
                        self.bind(target, value);
                    }
                }
                self.visit_body(&with.body);
            }
            Stmt::Import(import) => {
                for alias in &import.names {
                    let whole = self.out.import(&alias.name);
                    match (&alias.asname, alias.name.split_once('.')) {
                        (Some(name), _) => self.out.define(name, whole),
                        (None, None) => self.out.define(&alias.name, whole),
                        (None, Some((package, _))) => {
                            let module = self.out.import(package);
                            self.out.define(package, module)
                        }
                    };
                }
            }
            Stmt::ImportFrom(import) => {
                let dots = ".".repeat(import.level as usize);
                let module = self.out.import(&(dots + import.module.as_deref().unwrap_or_default()));
                for alias in &import.names {
                    if alias.name.as_str() == "*" {
                        self.out.file.reexports.push(module);
                    } else {
                        let value = self.out.member(module, &alias.name);
                        self.out.define(alias.asname.as_ref().unwrap_or(&alias.name), value);
                    }
                }
            }
            Stmt::Global(global) => global.names.iter().for_each(|name| self.out.share(name, true)),
            Stmt::Nonlocal(outer) => outer.names.iter().for_each(|name| self.out.share(name, false)),
            _ => visitor::walk_stmt(self, statement),
        }
    }

    fn iterate(&mut self, target: &Expr, collection: &Expr) {
        let receiver = collection.as_call_expr().and_then(|call| call.func.as_attribute_expr());
        let is_environment = receiver.is_some_and(|method| is_named(&method.value, &["environ"]));
        let collection = self.value(collection);
        let mut element = self.out.add(Kind::Element(collection));
        if is_environment {
            // A test of a variable's name picks its value too, so both come from one pair.
            let pair = self.out.variable("");
            self.out.assign(pair, element);
            element = self.out.add(Kind::Use(pair));
        }
        self.bind(target, element);
    }

    fn bind(&mut self, target: &Expr, value: Id) {
        match target {
            Expr::Name(name) => {
                self.out.define(&name.id, value);
            }
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                for (position, element) in elts.iter().enumerate() {
                    let key = self.out.add(Kind::Number(position as f64));
                    let part = self.out.index(value, key);
                    self.bind(element, part);
                }
            }
            Expr::Starred(starred) => self.bind(&starred.value, value),
            _ => {
                let target = self.value(target);
                self.out.assign(target, value);
            }
        }
    }

    fn optional(&mut self, expression: Option<&Expr>) -> Id {
        match expression {
            Some(expression) => self.value(expression),
            None => self.out.add(Kind::Opaque),
        }
    }

    fn values(&mut self, expressions: &[Expr]) -> Box<[Id]> {
        expressions.iter().map(|expression| self.value(expression)).collect()
    }

    fn value(&mut self, expression: &Expr) -> Id {
        if !self.out.descend() {
            return self.out.add(Kind::Opaque);
        }
        let outer = std::mem::replace(&mut self.out.offset, expression.start().into());
        let id = self.expression(expression);
        self.out.offset = outer;
        self.out.ascend();
        id
    }

    fn expression(&mut self, expression: &Expr) -> Id {
        let kind = match expression {
            Expr::Name(name) => return self.out.name(&name.id),
            Expr::StringLiteral(literal) => return self.out.text(literal.value.to_str()),
            Expr::BytesLiteral(literal) => Kind::Text(literal.value.bytes().map(char::from).collect()),
            Expr::BooleanLiteral(literal) => Kind::Bool(literal.value),
            Expr::NumberLiteral(literal) => {
                literal.value.as_int().and_then(ast::Int::as_u64).map_or(Kind::Opaque, |n| Kind::Number(n as f64))
            }
            Expr::FString(string) => self.formatted(string),
            Expr::Attribute(attribute) => {
                let object = self.value(&attribute.value);
                return self.out.member(object, &attribute.attr);
            }
            Expr::Subscript(subscript) => {
                let (object, key) = (self.value(&subscript.value), self.value(&subscript.slice));
                match subscript.slice.as_slice_expr() {
                    Some(slice) if slice.step.as_deref().is_some_and(Expr::is_unary_op_expr) => Kind::Reversed(object),
                    Some(_) => Kind::Derived([object].into()),
                    None => return self.out.index(object, key),
                }
            }
            Expr::Call(call) => return self.call(call),
            Expr::BinOp(binary) => {
                self.out.excess(excess::of_product(expression));
                let (left, right) = (self.value(&binary.left), self.value(&binary.right));
                match binary.op {
                    Operator::Add => Kind::Concat([left, right].into()),
                    Operator::Div => Kind::Slash(left, right),
                    Operator::Mod => Kind::Percent(left, right),
                    Operator::BitOr => Kind::Either([left, right].into()),
                    _ => Kind::Derived([left, right].into()),
                }
            }
            Expr::BoolOp(operation) => Kind::Either(self.values(&operation.values)),
            Expr::If(choice) => {
                self.value(&choice.test);
                Kind::Either([self.value(&choice.body), self.value(&choice.orelse)].into())
            }
            Expr::Compare(comparison) => {
                let (left, right) = (self.value(&comparison.left), self.values(&comparison.comparators));
                if let ([ast::CmpOp::In | ast::CmpOp::NotIn], &[right]) = (&*comparison.ops, &*right) {
                    match self.out.kind(left) {
                        Kind::Text(text) if &**text == ".." => self.out.check(right),
                        _ => self.out.check(left),
                    }
                }
                Kind::Opaque
            }
            Expr::Named(named) => {
                let value = self.value(&named.value);
                self.bind(&named.target, value);
                return value;
            }
            Expr::Await(awaited) => {
                self.out.exits += 1;
                return self.value(&awaited.value);
            }
            Expr::Yield(yielded) => self.yielded(yielded.value.as_deref()),
            Expr::YieldFrom(yielded) => self.yielded(Some(&yielded.value)),
            Expr::Starred(starred) => Kind::Element(self.value(&starred.value)),
            Expr::List(ast::ExprList { elts, .. })
            | Expr::Tuple(ast::ExprTuple { elts, .. })
            | Expr::Set(ast::ExprSet { elts, .. }) => Kind::List(self.values(elts)),
            Expr::Dict(dict) => Kind::Object(dict.items.iter().map(|item| self.item(item)).collect()),
            Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | Expr::SetComp(ast::ExprSetComp { elt, generators, .. })
            | Expr::Generator(ast::ExprGenerator { elt, generators, .. }) => self.comprehension(generators, None, elt),
            Expr::DictComp(dict) => self.comprehension(&dict.generators, dict.key.as_deref(), &dict.value),
            Expr::Lambda(lambda) => {
                let enclosing = self.out.open_function("");
                if let Some(parameters) = &lambda.parameters {
                    self.parameters(parameters, None);
                }
                let value = self.value(&lambda.body);
                self.out.function.returns.push(value);
                return self.out.close_function(enclosing);
            }
            _ => {
                visitor::walk_expr(self, expression);
                Kind::Opaque
            }
        };
        self.out.add(kind)
    }

    fn yielded(&mut self, value: Option<&Expr>) -> Kind {
        self.out.exits += 1;
        let value = self.optional(value);
        self.out.function.returns.push(value);
        Kind::Opaque
    }

    fn item(&mut self, item: &ast::DictItem) -> Entry {
        let (key, value) = (item.key.as_ref().map(|key| self.value(key)), self.value(&item.value));
        key.map_or(Entry { key: Key::Spread, value }, |key| self.out.entry(key, value))
    }

    fn comprehension(&mut self, generators: &[ast::Comprehension], key: Option<&Expr>, value: &Expr) -> Kind {
        self.out.open_scope(false);
        for generator in generators {
            self.iterate(&generator.target, &generator.iter);
            self.values(&generator.ifs);
        }
        self.optional(key);
        let value = self.value(value);
        self.out.close_scope();
        Kind::Object([Entry::unnamed(value)].into())
    }

    fn formatted(&mut self, string: &ast::ExprFString) -> Kind {
        let mut parts = Vec::new();
        for part in string.value.iter() {
            match part {
                ast::FStringPart::Literal(literal) => parts.push(self.out.text(&literal.value)),
                ast::FStringPart::FString(string) => {
                    parts.extend(string.elements.iter().map(|element| match element {
                        ast::InterpolatedStringElement::Literal(literal) => self.out.text(&literal.value),
                        ast::InterpolatedStringElement::Interpolation(field) => {
                            for inner in field.format_spec.iter().flat_map(|spec| spec.elements.interpolations()) {
                                self.value(&inner.expression);
                            }
                            self.value(&field.expression)
                        }
                    }))
                }
            }
        }
        Kind::Concat(parts.into())
    }

    fn call(&mut self, call: &ast::ExprCall) -> Id {
        // A queue's `get` waits, and takes no positional argument.
        let waits = is_named(&call.func, &["get"]) && call.arguments.args.is_empty();
        self.out.exits += usize::from(waits || is_named(&call.func, &["sleep", "wait", "exit", "accept", "recv"]));
        self.out.excess(excess::of_call(call, self.in_while));
        self.costly_calls += usize::from(excess::is_costly(call));
        let callee = self.value(&call.func);
        let mut arguments = Vec::new();
        for argument in &call.arguments.args {
            let key = if argument.is_starred_expr() { Key::Spread } else { Key::Unnamed };
            arguments.push(Entry { key, value: self.value(argument) });
        }
        for keyword in &call.arguments.keywords {
            let key = keyword.arg.as_ref().map_or(Key::Spread, |name| Key::Named(name.as_str().into()));
            arguments.push(Entry { key, value: self.value(&keyword.value) });
        }
        self.out.call(callee, arguments)
    }

    /// With `this`, the first parameter is the instance and takes no argument.
    fn parameters(&mut self, parameters: &ast::Parameters, mut this: Option<Id>) {
        for parameter in parameters {
            if let Some(this) = this.take() {
                self.out.alias(parameter.name(), this);
                continue;
            }
            self.out.offset = parameter.start().into();
            let annotation = parameter.annotation().map(|annotation| self.value(annotation));
            let default = parameter.default().map(|default| self.value(default));
            let value = self.out.parameter(parameter.name(), annotation, default, parameter.is_variadic());
            let variable = self.out.define(parameter.name(), value);
            self.out.annotate(variable, annotation);
        }
    }

    fn docstring(&mut self, body: &[Stmt]) -> Option<Id> {
        let first = &body.first()?.as_expr_stmt()?.value;
        (first.is_string_literal_expr() || first.is_f_string_expr()).then(|| self.value(first))
    }

    fn function(&mut self, function: &ast::StmtFunctionDef, this: Option<Id>) -> Id {
        let decorators = function.decorator_list.iter().map(|decorator| self.value(&decorator.expression)).collect();
        self.out.offset = function.name.start().into();
        let enclosing = self.out.open_function(&function.name);
        self.parameters(&function.parameters, this.filter(|_| !is_decorated(function, &["staticmethod"])));
        self.out.function.decorators = decorators;
        self.out.function.doc = self.docstring(&function.body);
        self.visit_body(&function.body[usize::from(self.out.function.doc.is_some())..]);
        self.out.offset = function.name.start().into();
        self.out.close_function(enclosing)
    }

    fn class(&mut self, class: &ast::StmtClassDef) {
        class.decorator_list.iter().for_each(|decorator| self.visit_decorator(decorator));
        let bases = self.values(class.bases()).into();
        let (this, doc, mut fields) = (self.out.variable("self"), self.docstring(&class.body), Vec::new());
        for statement in &class.body {
            self.out.offset = statement.start().into();
            let (name, value) = match statement {
                Stmt::FunctionDef(function) if self.out.descend() => {
                    let id = self.function(function, Some(this));
                    self.out.ascend();
                    let is_getter = is_decorated(function, &["property", "cached_property"]);
                    (function.name.as_str(), if is_getter { self.out.call(id, Vec::new()) } else { id })
                }
                Stmt::Assign(assignment) if let [Expr::Name(name)] = &assignment.targets[..] => {
                    (name.id.as_str(), self.value(&assignment.value))
                }
                Stmt::AnnAssign(field) if let Expr::Name(name) = &*field.target => {
                    let (annotation, node) = (self.value(&field.annotation), self.optional(field.value.as_deref()));
                    let (annotation, default) = (Some(annotation), Some(node));
                    fields.push(Parameter { name: name.id.as_str().into(), node, annotation, default, rest: false });
                    (name.id.as_str(), node)
                }
                other => {
                    self.visit_stmt(other);
                    continue;
                }
            };
            self.out.store(this, Entry::named(name, value));
        }
        self.out.offset = class.name.start().into();
        let id = self.out.class(Class { this, bases, fields, doc });
        self.out.define(&class.name, id);
    }
}
