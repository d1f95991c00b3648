//! Reading a pattern's text.

use heimdall_shell_syntax::MAX_DEPTH;

use super::{Class, Options, Token, first_char};

pub(super) fn tokens(mut text: &[u8], options: Options, depth: usize) -> Vec<Token> {
    let mut tokens = Vec::new();
    // After one construct has run off the end, so would the rest: do not search again.
    let (mut groups_close, mut classes_close) = (options.extended && depth < MAX_DEPTH, true);
    while let Some((&byte, rest)) = text.split_first() {
        if groups_close && b"?*+@!".contains(&byte) && rest.starts_with(b"(") {
            if let Some((choices, rest)) = choices(&rest[1..]) {
                tokens.push(Token::Group(
                    byte,
                    choices.into_iter().map(|it| self::tokens(it, options, depth + 1)).collect(),
                ));
                text = rest;
                continue;
            }
            groups_close = false;
        }
        if classes_close && byte == b'[' {
            if let Some((class, rest)) = Class::parse(rest, options.ignore_case) {
                tokens.push(Token::Class(class));
                text = rest;
                continue;
            }
            classes_close = rest.contains(&b']');
        }
        text = match byte {
            b'*' => {
                if !matches!(tokens.last(), Some(Token::Star)) {
                    tokens.push(Token::Star);
                }
                rest
            }
            b'?' => {
                tokens.push(Token::Any);
                rest
            }
            b'\\' if !rest.is_empty() => literal(rest, options, &mut tokens),
            _ => literal(text, options, &mut tokens),
        };
    }
    tokens
}

/// Adds the first character of `text`, and returns the rest.
fn literal<'a>(text: &'a [u8], options: Options, tokens: &mut Vec<Token>) -> &'a [u8] {
    let Some((character, len)) = first_char(text) else { return text };
    match tokens.last_mut() {
        _ if options.ignore_case && char::from_u32(character).is_some_and(char::is_alphabetic) => {
            tokens.push(Token::Class(Class::either_case(character)));
        }
        Some(Token::Literal(literal)) => literal.extend_from_slice(&text[..len]),
        _ => tokens.push(Token::Literal(text[..len].to_vec())),
    }
    &text[len..]
}

/// Splits `a|b)rest` into the choices and the rest.
fn choices(text: &[u8]) -> Option<(Vec<&[u8]>, &[u8])> {
    let (mut choices, mut start, mut at, mut open) = (Vec::new(), 0, 0, 0);
    loop {
        match *text.get(at)? {
            b'\\' => at += 1,
            b'[' => at = Class::parse(&text[at + 1..], false).map_or(at, |(_, rest)| text.len() - rest.len() - 1),
            b'(' => open += 1,
            b')' if open > 0 => open -= 1,
            end @ (b')' | b'|') if open == 0 => {
                choices.push(&text[start..at]);
                start = at + 1;
                if end == b')' {
                    return Some((choices, &text[start..]));
                }
            }
            _ => {}
        }
        at += 1;
    }
}
