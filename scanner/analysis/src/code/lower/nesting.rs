//! An estimate of how deep a parser would recurse, made without recursion: oxc has no limit of its own.

use crate::files::Language;

/// In operators. A bracket costs a parser several frames, so it counts for more.
const LIMIT: usize = 16_000;
const BRACKET: usize = 8;

/// What is open within one pair of brackets.
#[derive(Default, Clone, Copy)]
struct Level {
    /// Operators since the last comma.
    operators: usize,
    /// `<`, `lambda` and the keywords of statements, which nest across commas.
    keywords: usize,
    /// `else`, which nests across semicolons.
    branches: usize,
    /// The brackets hold the condition of a statement, so a slash after them starts a regular expression.
    condition: bool,
    /// The brackets are `${ }` in a template.
    template: bool,
}

struct Scan<'a> {
    bytes: &'a [u8],
    at: usize,
    outer: Vec<Level>,
    level: Level,
    depth: usize,
}

pub fn is_excessive(text: &str, language: Language) -> bool {
    let python = language == Language::Python;
    let mut scan = Scan { bytes: text.as_bytes(), at: 0, outer: Vec::new(), level: Level::default(), depth: 0 };
    let (mut after_value, mut before_condition) = (false, false);
    while let Some(&byte) = scan.bytes.get(scan.at) {
        if scan.depth > LIMIT {
            return true;
        }
        scan.at += 1;
        let next = scan.bytes.get(scan.at).copied();
        match byte {
            b'\n' if python && scan.outer.is_empty() && !scan.bytes[..scan.at].ends_with(b"\\\n") => {
                scan.end_statement();
            }
            b' ' | b'\t' | b'\r' | b'\n' => {}
            b'#' if python => scan.skip_line(),
            b'/' if !python && next == Some(b'/') => scan.skip_line(),
            b'/' if !python && next == Some(b'*') => {
                let end = memchr::memmem::find(&scan.bytes[scan.at + 1..], b"*/");
                scan.at = end.map_or(scan.bytes.len(), |end| scan.at + end + 3);
            }
            b'/' | b'"' | b'\'' if byte != b'/' || !(python || after_value) => {
                let triple = python && scan.bytes[scan.at..].starts_with(&[byte; 2]);
                if scan.skip_literal(byte, triple) {
                    return true;
                }
                after_value = true;
            }
            b'`' => after_value = scan.skip_template(),
            b'(' | b'[' | b'{' => {
                scan.open(Level { condition: before_condition, ..Level::default() });
                (after_value, before_condition) = (false, false);
            }
            b')' | b']' | b'}' => {
                let closed = scan.close();
                after_value = if closed.template { scan.skip_template() } else { byte != b'}' && !closed.condition };
            }
            b',' => {
                scan.depth -= std::mem::take(&mut scan.level.operators);
                after_value = false;
            }
            b';' => {
                scan.end_statement();
                after_value = false;
            }
            _ if is_word(byte) => {
                let start = scan.at - 1;
                scan.at += scan.bytes[scan.at..].iter().take_while(|&&byte| is_word(byte)).count();
                let word = &scan.bytes[start..scan.at];
                let is_member = start > 0 && scan.bytes[start - 1] == b'.';
                before_condition = !is_member && matches!(word, b"if" | b"while" | b"for" | b"with");
                after_value = is_member || !scan.count_keyword(word);
            }
            _ => {
                *(if byte == b'<' { &mut scan.level.keywords } else { &mut scan.level.operators }) += 1;
                scan.depth += 1;
                // `a++ / 2` and TypeScript's `a! / 2` divide.
                let doubled = matches!(byte, b'+' | b'-') && next == Some(byte);
                scan.at += usize::from(doubled);
                after_value &= doubled || byte == b'!';
            }
        }
    }
    scan.depth > LIMIT
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

impl Scan<'_> {
    fn open(&mut self, level: Level) {
        // Calls and subscripts chain, as in `f()()()`.
        self.level.operators += 1;
        self.outer.push(std::mem::replace(&mut self.level, level));
        self.depth += BRACKET + 1;
    }

    fn close(&mut self) -> Level {
        let Some(outer) = self.outer.pop() else { return Level::default() };
        let closed = std::mem::replace(&mut self.level, outer);
        self.depth -= BRACKET + closed.operators + closed.keywords + closed.branches;
        closed
    }

    fn end_statement(&mut self) {
        self.depth -= std::mem::take(&mut self.level.operators) + std::mem::take(&mut self.level.keywords);
    }

    /// Whether the word is a keyword that an expression may follow.
    fn count_keyword(&mut self, word: &[u8]) -> bool {
        match word {
            b"const" | b"let" | b"var" | b"export" | b"return" | b"case" | b"throw" => self.end_statement(),
            b"else" => {
                self.level.branches += 1;
                self.depth += 1;
            }
            b"if" | b"for" | b"while" | b"do" | b"with" | b"new" | b"typeof" | b"void" | b"delete" | b"await"
            | b"yield" | b"extends" | b"keyof" | b"readonly" | b"as" | b"satisfies" | b"in" | b"instanceof"
            | b"not" | b"lambda" => {
                self.level.keywords += 1;
                self.depth += 1;
            }
            _ => return false,
        }
        true
    }

    fn skip_line(&mut self) {
        self.at = memchr::memchr2(b'\n', b'\r', &self.bytes[self.at..]).map_or(self.bytes.len(), |end| self.at + end);
    }

    /// Skips a string or a regular expression. Returns whether its own brackets nest too deeply, since it may be
    /// code after all: an f-string, or the text after a slash that was misread.
    fn skip_literal(&mut self, quote: u8, triple: bool) -> bool {
        self.at += if triple { 2 } else { 0 };
        let (mut in_class, mut open) = (false, 0_usize);
        while let Some(&byte) = self.bytes.get(self.at) {
            self.at += 1;
            match byte {
                b'\\' => self.at = (self.at + 1).min(self.bytes.len()),
                b'\n' if !triple => break,
                b'(' | b'[' | b'{' => {
                    in_class |= quote == b'/' && byte == b'[';
                    open += 1;
                    if open * BRACKET > LIMIT {
                        return true;
                    }
                }
                b')' | b']' | b'}' => {
                    in_class &= byte != b']';
                    open = open.saturating_sub(1);
                }
                _ if byte != quote || in_class => {}
                _ if !triple => break,
                _ if self.bytes[self.at..].starts_with(&[quote; 2]) => {
                    self.at += 2;
                    break;
                }
                _ => {}
            }
        }
        false
    }

    /// Skips the text of a template. Returns whether the template has ended.
    fn skip_template(&mut self) -> bool {
        while let Some(&byte) = self.bytes.get(self.at) {
            self.at += 1;
            match byte {
                b'\\' => self.at = (self.at + 1).min(self.bytes.len()),
                b'`' => break,
                b'$' if self.bytes.get(self.at) == Some(&b'{') => {
                    self.at += 1;
                    self.open(Level { template: true, ..Level::default() });
                    return false;
                }
                _ => {}
            }
        }
        true
    }
}
