//! Refuses the words of a program that would silently mean something else in gawk.

use bstr::ByteSlice;

use super::lexer::{Lexeme, SyntaxError, Token};

const MISSING_VARIABLES: &[&str] = &["FUNCTAB", "SYMTAB"];
const GAWK_VARIABLES: &[&str] = &["ARGIND", "ERRNO", "FIELDWIDTHS", "FPAT", "IGNORECASE", "PROCINFO", "RT"];
const GAWK_FUNCTIONS: &[&str] = &[
    "and", "asort", "asorti", "compl", "gensub", "isarray", "lshift", "mktime", "or", "patsplit", "rshift", "strftime",
    "strtonum", "systime", "typeof", "xor",
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    Gawk,
    Traditional,
    Posix,
}

impl Dialect {
    pub fn check(self, source: &[u8], lexemes: &[Lexeme]) -> Result<(), SyntaxError> {
        for Lexeme { token, offset, .. } in lexemes {
            let message = match token {
                Token::Name(name) if MISSING_VARIABLES.contains(&name.as_str()) => format!("{name} is not supported"),
                _ if self == Self::Gawk || !self.lacks(token, &source[*offset..]) => continue,
                _ if self == Self::Posix => "this is a gawk extension, which --posix turns off".into(),
                _ => "this is a gawk extension, which --traditional turns off".into(),
            };
            return Err(SyntaxError { offset: *offset, message });
        }
        Ok(())
    }

    /// `text` is the source from the token on.
    fn lacks(self, token: &Token, text: &[u8]) -> bool {
        match token {
            Token::Name(name) | Token::Call(name) => {
                GAWK_VARIABLES.contains(&name.as_str()) || GAWK_FUNCTIONS.contains(&name.as_str())
            }
            Token::Symbol("BEGINFILE" | "ENDFILE" | "switch" | "|&" | "@") => true,
            Token::Symbol("**" | "**=" | "func") => self == Self::Posix,
            Token::Number(_) => matches!(text, [b'0', b'x' | b'X' | b'0'..=b'9', ..]),
            Token::Regex(pattern) => {
                let escapes = pattern.replace(r"\\", "");
                escapes.windows(2).any(|pair| pair[0] == b'\\' && b"wWsSyB<>`'".contains(&pair[1]))
            }
            _ => false,
        }
    }
}
