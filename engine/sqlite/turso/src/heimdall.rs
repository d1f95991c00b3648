//! Names and definitions as SQLite stores them: as they were written. Turso itself works with names in lower case.

use turso_parser::lexer::Lexer;
use turso_parser::token::TokenType;

use crate::translate::collate::CollationSeq;
use crate::translate::emitter::Resolver;

pub(crate) const ANY_CASE: Option<CollationSeq> = Some(CollationSeq::NoCase);

/// A table's name as its definition spells it. SQLite finds the table's counter under no other spelling.
pub(crate) fn spelling(resolver: &Resolver, database: usize, table: &str) -> String {
    resolver.with_schema(database, |schema| schema.spellings.get(table).cloned()).unwrap_or_else(|| table.into())
}

/// `head`, and then the text of a `CREATE` statement from the bare name of what it makes to its last token.
pub(crate) fn definition(head: &str, input: &str) -> String {
    // Space and comments are tokens of no type.
    let all: Vec<_> = Lexer::new(input.as_bytes()).map_while(Result::ok).collect();
    let trailing = all.iter().rev().take_while(|it| matches!(it.token_type, TokenType::TK_NONE | TokenType::TK_SEMI));
    let end = input.len() - trailing.map(|it| it.value.len()).sum::<usize>();
    let tokens: Vec<_> = all.iter().filter(|it| it.token_type != TokenType::TK_NONE).collect();
    let is_at = |index: usize, kind| tokens.get(index).is_some_and(|it| it.token_type == kind);
    let kinds = [TokenType::TK_INDEX, TokenType::TK_TRIGGER, TokenType::TK_VIEW];
    let mut name = tokens.iter().position(|it| kinds.contains(&it.token_type)).map_or(0, |kind| kind + 1);
    if is_at(name, TokenType::TK_IF) && is_at(name + 1, TokenType::TK_NOT) {
        name += 3;
    }
    if is_at(name + 1, TokenType::TK_DOT) {
        name += 2;
    }
    let start = tokens.get(name).and_then(|name| input.as_bytes().element_offset(name.value.first()?));
    start.map_or_else(|| input.into(), |start| format!("{head} {}", &input[start..end]))
}

/// A name in a row of the schema, after the table `old` has been renamed to `new`.
pub(crate) fn renamed(name: String, old: &str, new: &str) -> String {
    let prefix = format!("sqlite_autoindex_{old}_");
    match name.split_at_checked(prefix.len()) {
        Some((start, number)) if start.eq_ignore_ascii_case(&prefix) && number.parse::<u32>().is_ok() => {
            format!("sqlite_autoindex_{new}_{number}")
        }
        _ if name.eq_ignore_ascii_case(old) => new.into(),
        _ => name,
    }
}
