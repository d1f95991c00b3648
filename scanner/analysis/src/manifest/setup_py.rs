//! What a `setup.py` passes to `setup()`, as far as it is written out. What the file does is for the install hooks.

use std::collections::HashMap;

use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::{Expr, Stmt, StmtAnnAssign, StmtReturn};

use super::Manifest;
use super::python::named_in;
use crate::code;

/// A file that does not parse says nothing here. The analysis of code reports it, and it still counts as a hook.
pub fn read(text: &str) -> Manifest {
    let module = code::parse_python(text);
    let mut script = Script::default();
    script.visit_body(module.as_ref().map_or(&[], |module| &module.body));
    Manifest {
        name: script.strings("name").first().map(|&name| name.into()),
        has_license: script.arguments.contains_key("license") || text.contains("License ::"),
        requirements: script.strings("install_requires").into_iter().flat_map(named_in).collect(),
        ..Manifest::default()
    }
}

#[derive(Default)]
struct Script<'a> {
    /// All that has been assigned or added to each name so far, in any branch.
    variables: HashMap<&'a str, Vec<&'a Expr>>,
    /// The keywords of `setup()`.
    arguments: HashMap<&'a str, &'a Expr>,
}

impl<'a> StatementVisitor<'a> for Script<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Assign(it) => it.targets.iter().for_each(|target| self.assign(target, &it.value)),
            Stmt::AugAssign(it) => self.assign(&it.target, &it.value),
            Stmt::AnnAssign(StmtAnnAssign { target, value: Some(value), .. }) => self.assign(target, value),
            Stmt::Expr(it) => self.call(&it.value),
            Stmt::Return(StmtReturn { value: Some(value), .. }) => self.call(value),
            _ => walk_stmt(self, statement),
        }
    }
}

impl<'a> Script<'a> {
    fn assign(&mut self, target: &'a Expr, value: &'a Expr) {
        if let Expr::Name(name) = target {
            self.variables.entry(&name.id).or_default().push(value);
        }
        self.call(value);
    }

    fn call(&mut self, expression: &'a Expr) {
        let Expr::Call(call) = expression else { return };
        match &*call.func {
            Expr::Name(name) if name.id == "setup" => self.take_keywords(expression),
            Expr::Attribute(member) if member.attr.id == "setup" => self.take_keywords(expression),
            _ => {}
        }
    }

    /// Takes the keywords of a call, and those in each dictionary that it unpacks with `**`.
    fn take_keywords(&mut self, call: &'a Expr) {
        let mut pending = vec![call];
        while let Some(expression) = pending.pop() {
            match expression {
                Expr::Call(call) => {
                    for keyword in &call.arguments.keywords {
                        match &keyword.arg {
                            Some(name) => _ = self.arguments.insert(name.as_str(), &keyword.value),
                            None => pending.push(&keyword.value),
                        }
                    }
                }
                Expr::Dict(dict) => {
                    for item in &dict.items {
                        match &item.key {
                            Some(Expr::StringLiteral(key)) => {
                                _ = self.arguments.insert(key.value.to_str(), &item.value)
                            }
                            Some(_) => {}
                            None => pending.push(&item.value),
                        }
                    }
                }
                // Taking the values out means that no dictionary is read twice, so a cycle ends.
                Expr::Name(name) => pending.extend(self.variables.remove(name.id.as_str()).unwrap_or_default()),
                _ => {}
            }
        }
    }

    /// The literals that an argument holds, through variables, lists and sums, in their order.
    fn strings(&self, argument: &str) -> Vec<&'a str> {
        let (mut pending, mut found) = (Vec::from_iter(self.arguments.get(argument).copied()), Vec::new());
        let mut unseen = self.variables.clone();
        while let Some(expression) = pending.pop() {
            match expression {
                Expr::StringLiteral(text) => found.push(text.value.to_str()),
                Expr::Name(name) => pending.extend(unseen.remove(name.id.as_str()).into_iter().flatten().rev()),
                Expr::List(list) => pending.extend(list.elts.iter().rev()),
                Expr::Tuple(tuple) => pending.extend(tuple.elts.iter().rev()),
                Expr::Starred(starred) => pending.push(&starred.value),
                Expr::If(choice) => pending.extend([&*choice.orelse, &*choice.body]),
                // A sum of strings is one string, of which either part alone would be a wrong reading.
                Expr::BinOp(sum) if !sum.left.is_string_literal_expr() && !sum.right.is_string_literal_expr() => {
                    pending.extend([&*sum.right, &*sum.left]);
                }
                _ => {}
            }
        }
        found
    }
}

#[test]
fn arguments_are_followed_through_variables_and_dictionaries() {
    let manifest = read(
        "BASE = ['a>=1']\nNEEDS = BASE + ['b; os_name == \"nt\"']  # 'c'\nNEEDS += NEEDS\n\
         options = dict(install_requires=NEEDS, **{'name': 'demo'})\n\
         if __name__ == '__main__':\n    setuptools.setup(ext_modules=[Extension(name='other')], **options)\n",
    );
    assert_eq!(manifest.name.as_deref(), Some("demo"));
    assert_eq!(manifest.requirements, ["a>=1", "b; os_name == \"nt\""]);
    assert!(!manifest.has_license);
}
