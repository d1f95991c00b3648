//! SQL as text: where its statements end, and how names are quoted.

use std::ops::Range;

/// The tokens of SQL, without space and comments. Only words, quoted text and semicolons are told apart.
pub(crate) struct Tokens<'a> {
    sql: &'a str,
    at: usize,
    /// The text ended inside a quote or a comment.
    is_cut_short: bool,
}

impl<'a> Tokens<'a> {
    pub fn new(sql: &'a str) -> Self {
        Self { sql, at: 0, is_cut_short: false }
    }

    fn skip_past(&mut self, opening: usize, closing: &str) -> bool {
        let found = self.sql[self.at + opening..].find(closing);
        self.at = found.map_or(self.sql.len(), |found| self.at + opening + found + closing.len());
        found.is_some()
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = (Range<usize>, &'a str);

    fn next(&mut self) -> Option<Self::Item> {
        let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..);
        loop {
            let (start, rest) = (self.at, &self.sql.as_bytes()[self.at..]);
            match rest {
                [] => return None,
                [b'-', b'-', ..] => _ = self.skip_past(2, "\n"),
                [b'/', b'*', ..] => self.is_cut_short = !self.skip_past(2, "*/"),
                [0xef, 0xbb, 0xbf, ..] => self.at += 3,
                [byte, ..] if byte.is_ascii_whitespace() => self.at += 1,
                [first, ..] => {
                    match first {
                        b'[' => self.is_cut_short = !self.skip_past(1, "]"),
                        b'\'' | b'"' | b'`' => {
                            // A doubled quote goes on with the same token.
                            while self.sql.as_bytes().get(self.at) == Some(first) {
                                self.is_cut_short = !self.skip_past(1, &self.sql[start..=start]);
                            }
                        }
                        _ => self.at += rest.iter().take_while(|byte| is_in_word(byte)).count().max(1),
                    }
                    return Some((start..self.at, &self.sql[start..self.at]));
                }
            }
        }
    }
}

/// The first statement's place, with its semicolon, and whether it has one. A trigger holds others, and goes on to `END;`.
pub fn first_statement(sql: &str) -> Option<(Range<usize>, bool)> {
    let mut tokens = Tokens::new(sql).skip_while(|(_, token)| *token == ";").peekable();
    let start = tokens.peek()?.0.start;
    let (mut is_in_head, mut is_trigger, mut previous) = (true, false, ["", ""]);
    for (place, token) in tokens {
        if token == ";" && (!is_trigger || (previous[0] == ";" && previous[1].eq_ignore_ascii_case("end"))) {
            return Some((start..place.end, true));
        }
        if is_in_head {
            is_trigger =
                token.eq_ignore_ascii_case("trigger") && is_among(previous[1], &["create", "temp", "temporary"]);
            is_in_head = is_among(token, &["explain", "query", "plan", "create", "temp", "temporary"]);
        }
        previous = [previous[1], token];
    }
    Some((start..sql.len(), false))
}

/// Each statement, with the place where it starts.
pub fn statements(sql: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (place, _) = first_statement(&sql[at..])?;
        let start = at + place.start;
        at += place.end;
        Some((start, &sql[start..at]))
    })
}

/// As `sqlite3_complete`: whether the text ends with the end of a statement.
pub fn is_complete(sql: &str) -> bool {
    let mut tokens = Tokens::new(sql);
    tokens.by_ref().last().is_some_and(|(_, token)| token == ";")
        && !tokens.is_cut_short
        && statements(sql).last().is_none_or(|(_, last)| first_statement(last).is_some_and(|(_, has_end)| has_end))
}

/// Whether there is nothing but space and finished comments.
pub(crate) fn is_blank(sql: &str) -> bool {
    let mut tokens = Tokens::new(sql);
    tokens.next().is_none() && !tokens.is_cut_short
}

pub(crate) fn is_among(token: &str, words: &[&str]) -> bool {
    words.iter().any(|word| word.eq_ignore_ascii_case(token))
}

pub(crate) fn quoted(text: &str, quote: char) -> String {
    format!("{quote}{}{quote}", text.replace(quote, &format!("{quote}{quote}")))
}

pub(crate) fn unquoted(token: &str) -> String {
    match token.as_bytes() {
        [b'[', .., b']'] => token[1..token.len() - 1].into(),
        [open @ (b'\'' | b'"' | b'`'), .., close] if open == close => {
            token[1..token.len() - 1].replace(&token[..1].repeat(2), &token[..1])
        }
        _ => token.into(),
    }
}

/// A name, in quotes only if it needs them.
pub(crate) fn identifier(name: &str) -> String {
    let mut lexer = turso_parser::lexer::Lexer::new(name.as_bytes());
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && matches!(lexer.next(), Some(Ok(token)) if token.token_type == turso_parser::token::TokenType::TK_ID);
    if is_plain { name.into() } else { quoted(name, '"') }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trigger_goes_on_to_its_end() {
        let sql =
            "select ';' -- ;\n;; create trigger t after insert on a begin select case 1 when 1 then 2 end; end; x";
        let found: Vec<_> = statements(sql).map(|(_, statement)| statement).collect();
        assert_eq!(found.len(), 3);
        assert!(found[1].starts_with("create") && found[1].ends_with("end; end;"));
    }

    #[test]
    fn an_open_quote_or_comment_is_not_complete() {
        assert!(is_complete("select 1; -- done"));
        for sql in ["", "select 1", "select ';", "select 1; /* ;", "create trigger t begin select 1;"] {
            assert!(!is_complete(sql), "{sql}");
        }
    }
}
