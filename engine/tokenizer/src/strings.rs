//! Literals of strings, and the text of f-strings and t-strings, which are both called templates here.

use crate::Kind;
use crate::lexer::{Found, Lexer, Outcome};
use crate::source::{Line, Source};

const MAX_TEMPLATES: usize = 149;
const MAX_FIELDS: usize = 3;
const INCOMPATIBLE_PREFIXES: [[char; 2]; 7] =
    [['u', 'b'], ['u', 'r'], ['u', 'f'], ['u', 't'], ['b', 'f'], ['b', 't'], ['f', 't']];

/// How a literal opened.
#[derive(Clone, Copy)]
struct Opening {
    quotes: &'static [u8],
    start: usize,
    line: Line,
}

#[derive(Clone, Copy, Eq, PartialEq)]
enum Part {
    Text,
    Expression,
    Format,
}

pub(crate) struct Template {
    opening: Opening,
    /// `f` or `t`.
    pub letter: char,
    is_raw: bool,
    part: Part,
    /// How many replacement fields are open, each in the format of the one before.
    fields: usize,
    /// How many brackets are open in it, the fields' own included.
    pub brackets: usize,
}

impl Template {
    pub fn is_in_text(&self) -> bool {
        self.part != Part::Expression
    }

    pub fn is_at_top_of_field(&self) -> bool {
        self.brackets == self.fields
    }

    /// Takes a colon as the start of a format if it is one, and says so.
    pub fn start_format(&mut self) -> bool {
        let is_format = self.fields > 0 && self.is_at_top_of_field();
        if is_format {
            self.part = Part::Format;
        }
        is_format
    }

    pub fn end_field(&mut self) {
        (self.fields, self.part) = (self.fields.saturating_sub(1), Part::Text);
    }

    /// The kinds of its start, its text and its end.
    fn kinds(&self) -> [Kind; 3] {
        match self.letter {
            'f' => [Kind::FSTRING_START, Kind::FSTRING_MIDDLE, Kind::FSTRING_END],
            _ => [Kind::TSTRING_START, Kind::TSTRING_MIDDLE, Kind::TSTRING_END],
        }
    }
}

impl Source {
    fn opening(&mut self, start: usize) -> Opening {
        let triple: &[u8] = if self.ahead(0) == Some(b'"') { b"\"\"\"" } else { b"'''" };
        let quotes = if self.rest().starts_with(triple) { triple } else { &triple[..1] };
        self.at += quotes.len();
        Opening { quotes, start, line: self.line }
    }

    fn unterminated(&self, opening: Opening, name: &str, hint: &str) -> Box<crate::Error> {
        let (triple, last) = (if opening.quotes.len() == 3 { "triple-quoted " } else { "" }, self.line.number);
        let message = format!("unterminated {triple}{name} literal (detected at line {last}){hint}");
        self.error_before(opening.line, opening.start + 1, message)
    }
}

impl Lexer<'_> {
    /// The next byte of a literal, unless that cannot go on.
    fn peek_in(&mut self, opening: Opening) -> Option<u8> {
        self.peek().filter(|&byte| byte != b'\n' || opening.quotes.len() == 3)
    }

    pub(crate) fn prefixed_string(&mut self, start: usize) -> Outcome<Option<Found>> {
        let source = &mut self.state.source;
        let mut prefix = String::new();
        for letter in source.rest().iter().map(|byte| char::from(byte.to_ascii_lowercase())) {
            match letter {
                '"' | '\'' => break,
                'b' | 'r' | 'u' | 'f' | 't' if !prefix.contains(letter) => prefix.push(letter),
                _ => return Ok(None),
            }
        }
        source.at += prefix.len();
        if let Some([one, other]) = INCOMPATIBLE_PREFIXES.iter().find(|pair| pair.iter().all(|&it| prefix.contains(it)))
        {
            let message = format!("'{one}' and '{other}' prefixes are incompatible");
            let mut error = source.error_before(source.line, start + 1, message);
            error.end_offset = Some(error.offset + prefix.len());
            return Err(error);
        }
        let Some(letter) = prefix.chars().find(|letter| matches!(letter, 'f' | 't')) else {
            return self.string(start).map(Some);
        };
        let (opening, is_raw) = (source.opening(start), prefix.contains('r'));
        if self.state.templates.len() == MAX_TEMPLATES {
            return Err(source.error("too many nested f-strings or t-strings"));
        }
        let template = Template { opening, letter, is_raw, part: Part::Text, fields: 0, brackets: 0 };
        let found = self.found(template.kinds()[0], start);
        self.state.templates.push(template);
        Ok(Some(found))
    }

    pub(crate) fn string(&mut self, start: usize) -> Outcome<Found> {
        let opening = self.state.source.opening(start);
        let mut hint = "";
        while let Some(byte) = self.peek_in(opening) {
            let source = &mut self.state.source;
            if byte == opening.quotes[0] && source.rest().starts_with(opening.quotes) {
                source.at += opening.quotes.len();
                return Ok(Found { first_line: opening.line, ..self.found(Kind::STRING, start) });
            }
            source.at += 1;
            if byte == b'\\' {
                if source.ahead(0) == Some(opening.quotes[0]) && opening.quotes.len() == 1 {
                    hint = "; perhaps you escaped the end quote?";
                }
                source.eat(|byte| byte == b'\r');
                source.at += 1;
            }
        }
        let source = &self.state.source;
        Err(match self.state.templates.last().filter(|template| template.opening.quotes == opening.quotes) {
            Some(template) => {
                source.error_before(opening.line, start + 1, format!("{}-string: expecting '}}'", template.letter))
            }
            None => source.unterminated(opening, "string", hint),
        })
    }

    /// The text of the innermost template, or its end. It gives nothing if a field starts at once.
    pub(crate) fn template_text(&mut self) -> Outcome<Option<Found>> {
        let Some(mut template) = self.state.templates.pop() else { return Ok(None) };
        let source = &mut self.state.source;
        source.keeps_lines = true;
        let (start, first_line, [_, middle, end]) = (source.at, source.line, template.kinds());
        if source.rest().starts_with(template.opening.quotes) {
            source.at += template.opening.quotes.len();
            return Ok(Some(self.found(end, start)));
        }
        let text_end = self.pass_text(&mut template)?;
        let is_only_field = text_end == start && self.state.source.ahead(0) == Some(b'{');
        self.state.templates.push(template);
        Ok((!is_only_field).then_some(Found { kind: middle, span: Some(start..text_end), first_line }))
    }

    /// Gives the end of the text. Of a doubled brace, the first is text and the second is passed.
    fn pass_text(&mut self, template: &mut Template) -> Outcome<usize> {
        let (letter, is_format) = (template.letter, template.part == Part::Format);
        let mut is_in_character_name = false;
        while self.peek_in(template.opening).is_some() {
            let source = &mut self.state.source;
            let at = source.at;
            match source.rest() {
                rest if rest.starts_with(template.opening.quotes) => return Ok(at),
                [b'}', ..] if is_in_character_name => {
                    source.at += 1;
                    return Ok(source.at);
                }
                [brace @ (b'{' | b'}'), next, ..]
                    if brace == next && !is_format && (*brace == b'{' || template.brackets == 0) =>
                {
                    source.at += 2;
                    return Ok(at + 1);
                }
                [brace @ (b'{' | b'}'), ..] => {
                    template.fields += usize::from(*brace == b'{');
                    template.part = Part::Expression;
                    if template.fields > MAX_FIELDS {
                        return Err(source.error(format!("{letter}-string: expressions nested too deeply")));
                    }
                    return Ok(at);
                }
                [b'\\', b'N', b'{', ..] if !template.is_raw => (is_in_character_name, source.at) = (true, at + 3),
                [b'\\', ..] => {
                    source.at += 1;
                    source.eat(|byte| byte == b'\r');
                    source.eat(|byte| !matches!(byte, b'{' | b'}'));
                }
                _ => source.at += 1,
            }
        }
        let source = &mut self.state.source;
        if is_format && source.eat(|byte| byte == b'\n') {
            return Err(source.error(format!(
                "{letter}-string: newlines are not allowed in format specifiers for single quoted {letter}-strings"
            )));
        }
        Err(source.unterminated(template.opening, &format!("{letter}-string"), ""))
    }
}
