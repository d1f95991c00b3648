//! awk's functions that take a pattern: `sub`, `gsub`, `gensub`, `match`, `split` and `patsplit`.

use std::ops::Range;

use heimdall_patterns::regex::Captures;

use super::ast::{Expr, special};
use super::interpreter::{Interpreter, Result, check_length};
use super::record::Splitter;
use super::value::Value;
use super::variables::Location;

impl Interpreter<'_> {
    pub fn substitute(&mut self, arguments: &[Expr], global: bool) -> Result<usize> {
        let (pattern, replacement) = (self.pattern(&arguments[0])?, self.text(&arguments[1])?);
        let (location, value) = match arguments.get(2) {
            None => (Some(Location::Field(0)), self.load(&Location::Field(0))?),
            Some(Expr::Place(place)) => {
                self.locate(place).and_then(|at| self.load(&at).map(|value| (Some(at), value)))?
            }
            Some(other) => (None, self.eval(other)?),
        };
        let text = self.to_text(value);
        let start = self.scratch.len();
        let mut matches = pattern.regex(self.ignore_case).on(&text)?.matches().until(self.context.cancel());
        let (mut count, mut copied) = (0, 0);
        while (global || count == 0)
            && let Some(found) = matches.advance(None)?
        {
            self.scratch.extend_from_slice(&text[copied..found.start]);
            copied = found.end;
            count += 1;
            expand_ampersands(&replacement, &text[found], &mut self.scratch);
            check_length(self.scratch.len())?;
        }
        if count > 0 {
            self.scratch.extend_from_slice(&text[copied..]);
            let result = self.pop_text(start).into();
            location.map_or(Ok(()), |location| self.store(&location, result))?;
        }
        Ok(count)
    }

    pub fn gensub(&mut self, arguments: &[Expr]) -> Result<Value> {
        let (pattern, replacement) = (self.pattern(&arguments[0])?, self.text(&arguments[1])?);
        let how = self.eval(&arguments[2])?;
        let only = (!matches!(how.as_bytes(), Some([b'g' | b'G', ..]))).then(|| (how.number() as usize).max(1));
        let text = match arguments.get(3) {
            Some(text) => self.text(text)?,
            None => self.line().into(),
        };
        let mut matches = pattern.regex(self.ignore_case).on(&text)?.matches().until(self.context.cancel());
        let (mut out, mut captures) = (Vec::new(), Captures::default());
        let (mut count, mut copied) = (0, 0);
        while only != Some(count)
            && let Some(found) = matches.advance(Some(&mut captures))?
        {
            count += 1;
            if only.is_none_or(|only| only == count) {
                out.extend_from_slice(&text[copied..found.start]);
                copied = found.end;
                expand_groups(&replacement, &captures, &text, &mut out);
                check_length(out.len())?;
            }
        }
        out.extend_from_slice(&text[copied..]);
        Ok(out.into())
    }

    pub fn find_match(&mut self, arguments: &[Expr]) -> Result<usize> {
        let (text, pattern) = (self.text(&arguments[0])?, self.pattern(&arguments[1])?);
        let (regex, chars) = (pattern.regex(self.ignore_case), self.chars);
        let measure = |span: Range<usize>| (chars.count(&text[..span.start]) + 1, chars.count(&text[span]));
        let found = if let Some(array) = arguments.get(2) {
            let array = self.array_argument(array)?;
            let captures = regex.captures(&text)?.unwrap_or_default();
            let mut array = array.borrow_mut();
            array.clear();
            for (group, span) in
                (0..=regex.groups()).filter_map(|group| Some((group.to_string(), captures.get(group)?)))
            {
                array.set(&group, Value::input(&text[span.clone()]));
                let (start, length) = measure(span);
                for (name, number) in [("start", start), ("length", length)] {
                    array.set(
                        [group.as_bytes(), self.setting(special::SUBSEP), name.as_bytes()].concat(),
                        Value::count(number),
                    );
                }
            }
            captures.get(0)
        } else {
            regex.find(&text)?
        };
        let (start, length) = found.map(measure).map_or((0, -1.0), |(start, length)| (start, length as f64));
        self.globals[special::RSTART] = Value::count(start);
        self.globals[special::RLENGTH] = Value::Number(length);
        Ok(start)
    }

    /// `split`, or with `by_content` `patsplit`.
    pub fn split(&mut self, arguments: &[Expr], by_content: bool) -> Result<usize> {
        let text = self.text(&arguments[0])?;
        let separator = match arguments.get(2) {
            Some(separator) => self.eval_pattern(separator)?,
            None => self.globals[if by_content { special::FPAT } else { special::FS }].clone(),
        };
        let splitter = match by_content {
            true => Splitter::Content(
                self.pattern_of(separator)?.regex(self.ignore_case).clone(),
                self.context.cancel().clone(),
            ),
            false if arguments.len() == 2 && matches!(*self.splitter, Splitter::Csv) => Splitter::Csv,
            false => self.splitter_for(separator)?,
        };
        let mut spans = Vec::new();
        splitter.split(&text, &mut spans, usize::MAX)?;
        self.array_argument(&arguments[1])?
            .borrow_mut()
            .fill(spans.iter().map(|span| splitter.value(&text[span.clone()])));

        if let Some(separators) = arguments.get(3) {
            let separators = self.array_argument(separators)?;
            let mut separators = separators.borrow_mut();
            separators.clear();
            let starts = [0].into_iter().chain(spans.iter().map(|span| span.end));
            let ends = spans.iter().map(|span| span.start).chain([text.len()]);
            for (index, (start, end)) in starts.zip(ends).enumerate() {
                if start < end || by_content || (1..spans.len()).contains(&index) {
                    separators.set(index.to_string(), Value::input(&text[start..end]));
                }
            }
        }
        Ok(spans.len())
    }
}

/// Expands the replacement of `sub` and `gsub`, by gawk's rules for backslashes.
fn expand_ampersands(mut replacement: &[u8], matched: &[u8], out: &mut Vec<u8>) {
    loop {
        let (text, used): (&[u8], usize) = match replacement {
            [] => return,
            [b'&', ..] => (matched, 1),
            [b'\\', b'\\', b'\\', b'&', ..] => (br"\&", 4),
            [b'\\', b'\\', b'\\', b'\\', ..] => (br"\\", 4),
            [b'\\', b'\\', b'&', ..] => (br"\", 2),
            [b'\\', b'&', ..] => (b"&", 2),
            _ => (&replacement[..1], 1),
        };
        out.extend_from_slice(text);
        replacement = &replacement[used..];
    }
}

fn expand_groups(mut replacement: &[u8], captures: &Captures, text: &[u8], out: &mut Vec<u8>) {
    loop {
        let (text, used) = match replacement {
            [] => return,
            [b'&', ..] => (captures.text(0, text), 1),
            [b'\\', digit @ b'0'..=b'9', ..] => (captures.text(usize::from(digit - b'0'), text), 2),
            [b'\\', _, ..] => (&replacement[1..2], 2),
            _ => (&replacement[..1], 1),
        };
        out.extend_from_slice(text);
        replacement = &replacement[used..];
    }
}
