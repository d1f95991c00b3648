//! Lowers JavaScript and TypeScript. Syntax without a case here is still walked, for the calls in it.

use oxc_allocator::Allocator;
use oxc_ast::ast::{self, Expression, Statement};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, SourceType};
use oxc_syntax::operator::{AssignmentOperator, BinaryOperator, UnaryOperator};
use oxc_syntax::scope::ScopeFlags;

use super::Builder;
use crate::code::Source;
use crate::code::ir::{Class, Entry, Id, Key, Kind};

pub fn lower(source: &Source<'_>, builder: &mut Builder) -> Result<(), String> {
    let allocator = Allocator::default();
    let options =
        ParseOptions { allow_return_outside_function: true, preserve_parens: false, ..ParseOptions::default() };
    let by_name = SourceType::from_path(source.path).unwrap_or_default();
    let parse = |source_type| Parser::new(&allocator, source.text, source_type).with_options(options).parse();
    let mut parsed = parse(by_name);
    if parsed.panicked && by_name.is_javascript() {
        parsed = parse(by_name.with_jsx(true));
    }
    // After any lesser error the tree is complete.
    if parsed.panicked {
        let error = parsed.diagnostics.iter().next().map(ToString::to_string);
        return Err(format!("syntax error: {}", error.unwrap_or_default()));
    }
    Lowering { out: builder }.visit_program(&parsed.program);
    Ok(())
}

struct Lowering<'b> {
    out: &'b mut Builder,
}

impl<'a> Visit<'a> for Lowering<'_> {
    fn visit_expression(&mut self, expression: &Expression<'a>) {
        self.value(expression);
    }

    fn visit_statement(&mut self, statement: &Statement<'a>) {
        if self.out.descend() {
            self.out.offset = statement.span().start;
            self.statement(statement);
            self.out.ascend();
        }
    }

    fn visit_block_statement(&mut self, block: &ast::BlockStatement<'a>) {
        self.scoped(|this| walk::walk_block_statement(this, block));
    }

    fn visit_catch_clause(&mut self, clause: &ast::CatchClause<'a>) {
        self.scoped(|this| {
            if let Some(parameter) = &clause.param {
                this.bind(&parameter.pattern, None, false);
            }
            this.visit_block_statement(&clause.body);
        });
    }

    fn visit_variable_declaration(&mut self, declaration: &ast::VariableDeclaration<'a>) {
        for declarator in &declaration.declarations {
            let value = declarator.init.as_ref().map(|init| self.value(init));
            self.bind(&declarator.id, value, declaration.kind.is_var());
        }
    }

    fn visit_function(&mut self, function: &ast::Function<'a>, _: ScopeFlags) {
        self.function_declaration(function);
    }

    fn visit_class(&mut self, class: &ast::Class<'a>) {
        self.class_declaration(class);
    }

    fn visit_ts_type(&mut self, _: &ast::TSType<'a>) {}

    fn visit_ts_enum_declaration(&mut self, declaration: &ast::TSEnumDeclaration<'a>) {
        let members = declaration.body.members.iter();
        let entries = members
            .filter_map(|member| Some(Entry::named(&member.id.static_name(), self.value(member.initializer.as_ref()?))))
            .collect();
        let object = self.out.add(Kind::Object(entries));
        self.out.define(&declaration.id.name, object);
    }

    fn visit_ts_import_equals_declaration(&mut self, declaration: &ast::TSImportEqualsDeclaration<'a>) {
        if let ast::TSModuleReference::ExternalModuleReference(reference) = &declaration.module_reference {
            let module = self.out.import(&reference.expression.value);
            self.out.define(&declaration.id.name, module);
        }
    }

    fn visit_import_declaration(&mut self, declaration: &ast::ImportDeclaration<'a>) {
        use ast::ImportDeclarationSpecifier as Specifier;
        let module = self.out.import(&declaration.source.value);
        for specifier in declaration.specifiers.iter().flatten() {
            let value = match specifier {
                Specifier::ImportSpecifier(named) => self.out.member(module, &named.imported.name()),
                Specifier::ImportDefaultSpecifier(_) => self.out.member(module, "default"),
                Specifier::ImportNamespaceSpecifier(_) => module,
            };
            self.out.define(&specifier.local().name, value);
        }
    }

    fn visit_export_declaration(&mut self, export: &ast::ExportDeclaration<'a>) {
        self.visit_declaration(&export.declaration);
        let mut names = Vec::from_iter(export.declaration.id());
        if let ast::Declaration::VariableDeclaration(variables) = &export.declaration {
            names.extend(variables.declarations.iter().flat_map(|each| each.id.get_binding_identifiers()));
        }
        for identifier in names {
            let value = self.out.name(&identifier.name);
            self.out.export(&identifier.name, value);
        }
    }

    fn visit_export_named_declaration(&mut self, export: &ast::ExportNamedDeclaration<'a>) {
        for specifier in &export.specifiers {
            let value = self.out.name(&specifier.local.name());
            self.out.export(&specifier.exported.name(), value);
        }
    }

    fn visit_export_from_declaration(&mut self, export: &ast::ExportFromDeclaration<'a>) {
        let module = self.out.import(&export.source.value);
        for specifier in &export.specifiers {
            let value = self.out.member(module, &specifier.local.name());
            self.out.export(&specifier.exported.name(), value);
        }
    }

    fn visit_export_all_declaration(&mut self, export: &ast::ExportAllDeclaration<'a>) {
        let module = self.out.import(&export.source.value);
        match &export.exported {
            Some(name) => self.out.export(&name.name(), module),
            None => self.out.file.reexports.push(module),
        }
    }

    fn visit_export_default_declaration(&mut self, export: &ast::ExportDefaultDeclaration<'a>) {
        let value = match &export.declaration {
            ast::ExportDefaultDeclarationKind::FunctionDeclaration(function) => self.function_declaration(function),
            ast::ExportDefaultDeclarationKind::ClassDeclaration(class) => self.class_declaration(class),
            other => self.optional(other.as_expression()),
        };
        self.out.export("default", value);
    }
}

impl<'a> Lowering<'_> {
    fn scoped<T>(&mut self, inside: impl FnOnce(&mut Self) -> T) -> T {
        self.out.open_scope(false);
        let result = inside(self);
        self.out.close_scope();
        result
    }

    fn statement(&mut self, statement: &Statement<'a>) {
        match statement {
            Statement::ExpressionStatement(statement) => {
                let value = self.value(&statement.expression);
                self.out.discard(value);
            }
            Statement::ReturnStatement(statement) => {
                self.out.exits += 1;
                let value = statement.argument.as_ref().map(|argument| self.value(argument));
                self.out.function.returns.extend(value);
            }
            Statement::BreakStatement(_) => self.out.exits += 1,
            Statement::ThrowStatement(statement) => {
                self.out.exits += 1;
                let error = self.value(&statement.argument);
                self.out.function.raises.push(error);
            }
            Statement::WhileStatement(statement) => {
                let (condition, exits) = (self.value(&statement.test), self.out.exits);
                self.visit_statement(&statement.body);
                self.out.endless_unless_left(condition, exits);
            }
            Statement::ForOfStatement(each) => self.for_each(&each.left, &each.right, &each.body),
            Statement::ForInStatement(each) => self.for_each(&each.left, &each.right, &each.body),
            Statement::ForStatement(_) | Statement::SwitchStatement(_) => {
                self.scoped(|this| walk::walk_statement(this, statement));
            }
            _ => walk::walk_statement(self, statement),
        }
    }

    fn for_each(&mut self, left: &ast::ForStatementLeft<'a>, right: &Expression<'a>, body: &Statement<'a>) {
        let collection = self.value(right);
        let element = self.out.add(Kind::Element(collection));
        self.scoped(|this| {
            if let ast::ForStatementLeft::VariableDeclaration(declaration) = left {
                for declarator in &declaration.declarations {
                    this.bind(&declarator.id, Some(element), declaration.kind.is_var());
                }
            } else if let Some(target) = left.as_assignment_target() {
                this.assign(target, element);
            }
            this.visit_statement(body);
        });
    }

    fn bind(&mut self, pattern: &ast::BindingPattern<'a>, value: Option<Id>, hoisted: bool) {
        self.out.offset = pattern.span().start;
        match pattern {
            ast::BindingPattern::BindingIdentifier(identifier) => {
                let variable = self.out.declare(&identifier.name, hoisted);
                if let Some(value) = value {
                    self.out.assign(variable, value);
                }
            }
            ast::BindingPattern::ObjectPattern(object) => {
                for property in &object.properties {
                    let key = self.key(&property.key);
                    let part = value.map(|value| self.out.index(value, key));
                    self.bind(&property.value, part, hoisted);
                }
                if let Some(rest) = &object.rest {
                    self.bind(&rest.argument, value, hoisted);
                }
            }
            ast::BindingPattern::ArrayPattern(array) => {
                for (position, element) in array.elements.iter().enumerate() {
                    let Some(element) = element else { continue };
                    let key = self.out.add(Kind::Number(position as f64));
                    let part = value.map(|value| self.out.index(value, key));
                    self.bind(element, part, hoisted);
                }
                if let Some(rest) = &array.rest {
                    self.bind(&rest.argument, value, hoisted);
                }
            }
            ast::BindingPattern::AssignmentPattern(pattern) => {
                let default = self.value(&pattern.right);
                let either = self.out.add(Kind::Either(value.into_iter().chain([default]).collect()));
                self.bind(&pattern.left, Some(either), hoisted);
            }
        }
    }

    fn assign(&mut self, target: &ast::AssignmentTarget<'a>, value: Id) {
        use ast::AssignmentTargetProperty as Property;
        match target {
            ast::AssignmentTarget::ObjectAssignmentTarget(object) => {
                for property in &object.properties {
                    match property {
                        Property::AssignmentTargetPropertyIdentifier(short) => {
                            self.optional(short.init.as_ref());
                            let name = &short.binding.name;
                            let (target, part) = (self.out.name(name), self.out.member(value, name));
                            self.out.assign(target, part);
                        }
                        Property::AssignmentTargetPropertyProperty(long) => {
                            let key = self.key(&long.name);
                            let part = self.out.index(value, key);
                            self.assign_part(&long.binding, part);
                        }
                    }
                }
            }
            ast::AssignmentTarget::ArrayAssignmentTarget(array) => {
                let part = self.out.add(Kind::Element(value));
                array.elements.iter().flatten().for_each(|element| self.assign_part(element, part));
            }
            _ => {
                let target = self.target(target);
                self.out.assign(target, value);
            }
        }
    }

    fn assign_part(&mut self, target: &ast::AssignmentTargetMaybeDefault<'a>, value: Id) {
        if let ast::AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(defaulted) = target {
            self.value(&defaulted.init);
            self.assign(&defaulted.binding, value);
        } else if let Some(target) = target.as_assignment_target() {
            self.assign(target, value);
        }
    }

    fn target(&mut self, target: &ast::AssignmentTarget<'a>) -> Id {
        self.out.offset = target.span().start;
        match (target, target.as_member_expression()) {
            (ast::AssignmentTarget::AssignmentTargetIdentifier(identifier), _) => self.out.name(&identifier.name),
            (_, Some(member)) => self.member(member),
            _ => self.optional(target.get_expression()),
        }
    }

    fn optional(&mut self, expression: Option<&Expression<'a>>) -> Id {
        match expression {
            Some(expression) => self.value(expression),
            None => self.out.add(Kind::Opaque),
        }
    }

    fn value(&mut self, expression: &Expression<'a>) -> Id {
        if !self.out.descend() {
            return self.out.add(Kind::Opaque);
        }
        let outer = std::mem::replace(&mut self.out.offset, expression.span().start);
        let id = self.expression(expression.get_inner_expression());
        self.out.offset = outer;
        self.out.ascend();
        id
    }

    fn expression(&mut self, expression: &Expression<'a>) -> Id {
        let kind = match expression {
            Expression::StringLiteral(literal) => return self.out.text(&literal.value),
            Expression::NumericLiteral(literal) => Kind::Number(literal.value),
            Expression::BooleanLiteral(literal) => Kind::Bool(literal.value),
            Expression::Identifier(identifier) => return self.out.name(&identifier.name),
            Expression::ThisExpression(_) => return self.out.name("this"),
            Expression::Super(_) => return self.out.name("super"),
            Expression::TemplateLiteral(template) => return self.template(template),
            Expression::TaggedTemplateExpression(tagged) => {
                let (tag, text) = (self.value(&tagged.tag), self.template(&tagged.quasi));
                return self.out.call(tag, vec![Entry::named("template", text)]);
            }
            Expression::ArrayExpression(array) => Kind::List(array.elements.iter().map(|e| self.element(e)).collect()),
            Expression::ObjectExpression(object) => {
                Kind::Object(object.properties.iter().map(|property| self.property(property)).collect())
            }
            Expression::FunctionExpression(function) => {
                return self.scoped(|this| this.function_declaration(function));
            }
            Expression::ArrowFunctionExpression(arrow) => return self.arrow(arrow),
            Expression::ClassExpression(class) => return self.scoped(|this| this.class_declaration(class)),
            Expression::CallExpression(call) => return self.call(&call.callee, &call.arguments),
            Expression::NewExpression(call) => return self.call(&call.callee, &call.arguments),
            Expression::ImportExpression(import) => {
                if let Expression::StringLiteral(module) = &import.source {
                    return self.out.import(&module.value);
                }
                let (callee, module) = (self.out.add(Kind::Global("require".into())), self.value(&import.source));
                return self.out.call(callee, vec![Entry::unnamed(module)]);
            }
            Expression::ChainExpression(chain) => match (&chain.expression, chain.expression.as_member_expression()) {
                (ast::ChainElement::CallExpression(call), _) => return self.call(&call.callee, &call.arguments),
                (ast::ChainElement::TSNonNullExpression(inner), _) => return self.value(&inner.expression),
                (_, Some(member)) => return self.member(member),
                _ => Kind::Opaque,
            },
            Expression::AwaitExpression(awaited) => {
                self.out.exits += 1;
                return self.value(&awaited.argument);
            }
            Expression::YieldExpression(yielded) => {
                self.out.exits += 1;
                let value = self.optional(yielded.argument.as_ref());
                self.out.function.returns.push(value);
                Kind::Opaque
            }
            Expression::AssignmentExpression(assignment) => return self.assignment(assignment),
            Expression::BinaryExpression(binary) => self.binary(binary),
            Expression::LogicalExpression(logical) => {
                let (left, right) = (self.value(&logical.left), self.value(&logical.right));
                if logical.operator.is_and() {
                    return right;
                }
                Kind::Either([left, right].into())
            }
            Expression::ConditionalExpression(choice) => {
                self.value(&choice.test);
                Kind::Either([self.value(&choice.consequent), self.value(&choice.alternate)].into())
            }
            Expression::SequenceExpression(sequence) => {
                let Some((last, others)) = sequence.expressions.split_last() else { return self.optional(None) };
                for other in others {
                    let value = self.value(other);
                    self.out.discard(value);
                }
                return self.value(last);
            }
            Expression::UnaryExpression(unary) => {
                let value = self.value(&unary.argument);
                self.out.discard(value);
                match (unary.operator, self.out.kind(value)) {
                    (UnaryOperator::LogicalNot, Kind::Number(number)) => Kind::Bool(*number == 0.0),
                    _ => Kind::Opaque,
                }
            }
            _ => match expression.as_member_expression() {
                Some(member) => return self.member(member),
                None => {
                    walk::walk_expression(self, expression);
                    Kind::Opaque
                }
            },
        };
        self.out.add(kind)
    }

    fn assignment(&mut self, assignment: &ast::AssignmentExpression<'a>) -> Id {
        let mut value = self.value(&assignment.right);
        if assignment.operator == AssignmentOperator::Addition {
            let target = self.target(&assignment.left);
            value = self.out.add(Kind::Concat([target, value].into()));
            self.out.assign(target, value);
        } else {
            self.assign(&assignment.left, value);
        }
        value
    }

    fn binary(&mut self, binary: &ast::BinaryExpression<'a>) -> Kind {
        if binary.operator != BinaryOperator::Addition {
            let operands = [self.value(&binary.left), self.value(&binary.right)];
            return if binary.operator.is_bitwise() { Kind::Derived(operands.into()) } else { Kind::Opaque };
        }
        // A long sum leans left, and is lowered without recursion.
        let (mut operands, mut left) = (vec![&binary.right], &binary.left);
        while let Expression::BinaryExpression(inner) = left
            && inner.operator == BinaryOperator::Addition
        {
            operands.push(&inner.right);
            left = &inner.left;
        }
        operands.push(left);
        Kind::Concat(operands.into_iter().rev().map(|operand| self.value(operand)).collect())
    }

    fn template(&mut self, template: &ast::TemplateLiteral<'a>) -> Id {
        let mut parts = Vec::new();
        for (position, quasi) in template.quasis.iter().enumerate() {
            parts.push(self.out.text(quasi.value.cooked.as_ref().unwrap_or(&quasi.value.raw)));
            parts.extend(template.expressions.get(position).map(|expression| self.value(expression)));
        }
        if let [only] = parts[..] { only } else { self.out.add(Kind::Concat(parts.into())) }
    }

    fn element(&mut self, element: &ast::ArrayExpressionElement<'a>) -> Id {
        let ast::ArrayExpressionElement::SpreadElement(spread) = element else {
            return self.optional(element.as_expression());
        };
        let list = self.value(&spread.argument);
        self.out.add(Kind::Element(list))
    }

    fn key(&mut self, key: &ast::PropertyKey<'a>) -> Id {
        match key.name() {
            Some(name) => self.out.text(&name),
            None => self.optional(key.as_expression()),
        }
    }

    fn keyed(&mut self, key: &ast::PropertyKey<'a>, value: Id) -> Entry {
        match key.name() {
            Some(name) => self.out.named(&name, value),
            None => {
                self.optional(key.as_expression());
                Entry::unnamed(value)
            }
        }
    }

    fn property(&mut self, property: &ast::ObjectPropertyKind<'a>) -> Entry {
        match property {
            ast::ObjectPropertyKind::ObjectProperty(property) => {
                let value = self.value(&property.value);
                self.accessor(&property.key, value, property.kind == ast::PropertyKind::Get)
            }
            ast::ObjectPropertyKind::SpreadProperty(spread) => {
                Entry { key: Key::Spread, value: self.value(&spread.argument) }
            }
        }
    }

    /// A getter stands for the result of calling it.
    fn accessor(&mut self, key: &ast::PropertyKey<'a>, value: Id, is_getter: bool) -> Entry {
        let value = if is_getter { self.out.call(value, Vec::new()) } else { value };
        self.keyed(key, value)
    }

    fn member(&mut self, member: &ast::MemberExpression<'a>) -> Id {
        let object = self.value(member.object());
        match member {
            ast::MemberExpression::StaticMemberExpression(member) => self.out.member(object, &member.property.name),
            ast::MemberExpression::PrivateFieldExpression(member) => self.out.member(object, &member.field.name),
            ast::MemberExpression::ComputedMemberExpression(member) => {
                let key = self.value(&member.expression);
                self.out.index(object, key)
            }
        }
    }

    fn call(&mut self, callee: &Expression<'a>, arguments: &[ast::Argument<'a>]) -> Id {
        if let (Expression::Identifier(name), [ast::Argument::StringLiteral(module)]) = (callee, arguments)
            && matches!(name.name.as_str(), "require" | "__require")
        {
            return self.out.import(&module.value);
        }
        let callee = self.value(callee);
        let lower = |argument: &ast::Argument<'a>| match argument {
            ast::Argument::SpreadElement(spread) => Entry { key: Key::Spread, value: self.value(&spread.argument) },
            other => Entry::unnamed(self.optional(other.as_expression())),
        };
        let arguments = arguments.iter().map(lower).collect();
        self.out.call(callee, arguments)
    }

    fn parameters(&mut self, parameters: &ast::FormalParameters<'a>) {
        for parameter in &parameters.items {
            self.out.offset = parameter.span.start;
            let default = parameter.initializer.as_ref().map(|default| self.value(default));
            let name = parameter.pattern.get_binding_identifier().map_or("", |identifier| identifier.name.as_str());
            let value = self.out.parameter(name, None, default, false);
            self.bind(&parameter.pattern, Some(value), false);
            if parameter.accessibility.is_some() || parameter.readonly {
                let this = self.out.name("this");
                let field = self.out.member(this, name);
                self.out.assign(field, value);
            }
        }
        if let Some(rest) = &parameters.rest {
            let value = self.out.parameter("", None, None, true);
            self.bind(&rest.rest.argument, Some(value), false);
        }
    }

    fn function(&mut self, name: &str, function: &ast::Function<'a>) -> Id {
        self.out.offset = function.span.start;
        let enclosing = self.out.open_function(name);
        self.parameters(&function.params);
        if let Some(body) = &function.body {
            self.visit_function_body(body);
        }
        self.out.close_function(enclosing)
    }

    fn function_declaration(&mut self, function: &ast::Function<'a>) -> Id {
        let name = function.id.as_ref().map(|identifier| identifier.name.as_str());
        let id = self.function(name.unwrap_or_default(), function);
        if let Some(name) = name.filter(|_| function.body.is_some()) {
            self.out.offset = function.span.start;
            self.out.define(name, id);
        }
        id
    }

    fn arrow(&mut self, arrow: &ast::ArrowFunctionExpression<'a>) -> Id {
        let enclosing = self.out.open_function("");
        self.parameters(&arrow.params);
        if let ast::ArrowFunctionBody::FunctionBody(body) = &arrow.body {
            self.visit_function_body(body);
        } else {
            let value = self.optional(arrow.body.as_expression());
            self.out.function.returns.push(value);
        }
        self.out.close_function(enclosing)
    }

    fn class_declaration(&mut self, class: &ast::Class<'a>) -> Id {
        let bases = Vec::from_iter(class.heritage.as_ref().map(|heritage| self.value(&heritage.expression)));
        self.visit_decorators(&class.decorators);
        self.out.open_scope(false);
        let this = self.out.declare("this", false);
        if let Some(&base) = bases.first() {
            self.out.define("super", base);
        }
        for element in &class.body.body {
            let entry = match element {
                ast::ClassElement::MethodDefinition(method) => {
                    let function = self.function(&method.key.name().unwrap_or_default(), &method.value);
                    self.accessor(&method.key, function, method.kind == ast::MethodDefinitionKind::Get)
                }
                ast::ClassElement::PropertyDefinition(property) if property.value.is_some() => {
                    let value = self.optional(property.value.as_ref());
                    self.keyed(&property.key, value)
                }
                other => {
                    walk::walk_class_element(self, other);
                    continue;
                }
            };
            self.out.store(this, entry);
        }
        self.out.close_scope();
        self.out.offset = class.span.start;
        let name = class.id.as_ref().map_or("", |identifier| identifier.name.as_str());
        let id = self.out.class(Class { this, bases, fields: Vec::new(), doc: None });
        self.out.define(name, id);
        id
    }
}
