//! Finding the expression that ends a cell. A syntax tree made of Python objects would cost five times the compilation.

use rustpython_vm::compiler::ast::Stmt;
use rustpython_vm::compiler::parser::parse_module;

/// The statements before it, and the expression as a source in which it keeps its line and column.
/// `None` if the cell ends otherwise, is silenced by a semicolon, or cannot be parsed.
pub(super) fn split(source: &str) -> Option<(&str, String)> {
    let parsed = parse_module(source).ok()?;
    let [earlier @ .., Stmt::Expr(last)] = &parsed.syntax().body[..] else { return None };
    let (start, end) = (last.range.start().to_usize(), last.range.end().to_usize());
    if source[end..].trim_start_matches([' ', '\t']).starts_with(';') {
        return None;
    }
    let (before, expression) = (&source[..start], &source[start..end]);
    let blank: String = before.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }).collect();
    // Only in brackets may it be indented, or be a tuple with a star.
    let placed = if start == 0 && !last.value.is_tuple_expr() {
        expression.to_owned()
    } else {
        format!("({}{expression})", blank.strip_prefix(' ').unwrap_or(&blank))
    };
    Some((if earlier.is_empty() { "" } else { before }, placed))
}
