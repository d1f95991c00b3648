//! Redirections and here-documents.

use std::mem;
use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;

use super::ast::{Descriptor, HereDocument, Part, Redirect, RedirectKind, Word};
use super::name_len;
use super::parser::{Parsed, Parser};
use super::word::Context;

impl Parser<'_> {
    /// The redirection at the cursor, if there is one.
    pub(super) fn redirect(&mut self) -> Parsed<Option<Redirect>> {
        self.skip_blanks();
        let start = self.pos;
        let descriptor = self.descriptor();
        let operator = self.operator().unwrap_or_default();
        let kind = match operator {
            "<" => Some(RedirectKind::Read),
            ">" => Some(RedirectKind::Write),
            ">|" => Some(RedirectKind::Clobber),
            ">>" => Some(RedirectKind::Append),
            "<>" => Some(RedirectKind::ReadWrite),
            "<&" => Some(RedirectKind::DuplicateInput),
            ">&" => Some(RedirectKind::DuplicateOutput),
            "&>" => Some(RedirectKind::WriteBoth),
            "&>>" => Some(RedirectKind::AppendBoth),
            "<<<" => Some(RedirectKind::HereString),
            "<<" | "<<-" => None,
            _ => {
                self.pos = start;
                return Ok(None);
            }
        };
        self.pos += operator.len();
        let target = self.required_word()?;
        let kind = kind.unwrap_or_else(|| {
            let delimiter = remove_quotes(&target.text);
            let quoted = delimiter.len() != target.text.replace("\\\n", "").len();
            let document = Arc::new(HereDocument {
                delimiter: delimiter.into(),
                quoted,
                strip_tabs: operator == "<<-",
                body: OnceLock::new(),
            });
            self.pending.push(document.clone());
            RedirectKind::HereDocument(document)
        });
        Ok(Some(Redirect { descriptor, kind, target, line: self.line() }))
    }

    /// Reads the `2` or `{name}` that stands right before a `<` or `>`.
    fn descriptor(&mut self) -> Descriptor {
        let rest = self.rest();
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let (descriptor, len) = match (rest, &rest[digits..]) {
            (_, [b'<' | b'>', ..]) => match rest[..digits].to_str_lossy().parse::<i32>() {
                Ok(number) => (Descriptor::Number(number.unsigned_abs()), digits),
                Err(_) => return Descriptor::Default,
            },
            ([b'{', inside @ ..], _) => match inside.split_at(name_len(inside)) {
                (name @ [_, ..], [b'}', b'<' | b'>', ..]) => {
                    (Descriptor::Variable(name.to_str_lossy().into()), name.len() + 2)
                }
                (name @ [_, ..], [b'[', index @ b'0'..=b'9', b']', b'}', b'<' | b'>', ..]) => {
                    let element = format!("{}[{}]", name.as_bstr(), char::from(*index));
                    (Descriptor::Variable(element.into()), name.len() + 5)
                }
                _ => return Descriptor::Default,
            },
            _ => return Descriptor::Default,
        };
        self.pos += len;
        descriptor
    }

    /// Reads the bodies that start at the cursor, which is just past a line end.
    pub(super) fn here_document_bodies(&mut self) {
        for document in mem::take(&mut self.pending) {
            let line = self.line();
            let text = self.here_document_text(&document, line);
            let body = if document.quoted {
                Word { parts: vec![Part::Quoted(text.clone())], text: text.into(), ..Word::default() }
            } else {
                // Bash finds a fault in the body only when it expands it, and the script goes on.
                self.inner(&text, line).word(Context::HereDocument).unwrap_or_else(|_| Word {
                    parts: vec![Part::BadSubstitution(text.clone())],
                    text: text.as_slice().into(),
                    ..Word::default()
                })
            };
            document.body.get_or_init(|| body);
        }
    }

    fn here_document_text(&mut self, document: &HereDocument, first_line: u32) -> Vec<u8> {
        let mut text = Vec::new();
        while self.peek().is_some() {
            while document.strip_tabs && self.eat("\t") {}
            let after_delimiter = self.rest().strip_prefix(&*document.delimiter);
            if self.substitutions > 0 && after_delimiter.is_some_and(|rest| rest.starts_with(b")")) {
                self.pos += document.delimiter.len();
                return text;
            }
            let line_start = text.len();
            loop {
                let line = self.rest().split_str("\n").next().unwrap_or_default();
                let continued =
                    !document.quoted && line.iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1;
                text.extend_from_slice(line);
                self.pos += line.len();
                if !(self.eat("\n") && continued) {
                    break;
                }
                text.pop();
            }
            if text[line_start..] == *document.delimiter {
                text.truncate(line_start);
                return text;
            }
            text.push(b'\n');
        }
        self.unterminated = Some((document.delimiter.to_vec(), first_line.saturating_sub(1).max(1)));
        text
    }
}

fn remove_quotes(text: &[u8]) -> Vec<u8> {
    let mut plain = Vec::new();
    let mut open = None;
    let mut bytes = text.iter().copied();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\'' | b'"' if open.is_none() => open = Some(byte),
            _ if open == Some(byte) => open = None,
            b'\\' if open != Some(b'\'') => plain.extend(bytes.next().filter(|&next| next != b'\n')),
            _ => plain.push(byte),
        }
    }
    plain
}
