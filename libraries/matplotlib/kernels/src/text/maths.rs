//! The everyday part of TeX's maths: scripts, fractions, roots, accents and symbols.

use std::iter::Peekable;
use std::str::Chars;

use super::symbols::{self, FUNCTIONS, OPERATORS};
use super::{Font, Line, Rule};

const SCRIPT_SIZE: f32 = 0.7;
/// Past this, the source is shown as it is.
const MAX_DEPTH: usize = 32;

struct Parser<'a> {
    source: Peekable<Chars<'a>>,
    depth: usize,
}

/// Here `italic` applies to letters alone.
pub fn set(source: &str, font: Font) -> Line {
    Parser { source: source.chars().peekable(), depth: 0 }.list(Font { italic: true, ..font })
}

impl Parser<'_> {
    /// Up to a closing brace.
    fn list(&mut self, mut font: Font) -> Line {
        let (mut line, mut base_end, mut follows_operand) = (Line::default(), 0.0, false);
        while let Some(next) = self.source.next().filter(|&next| next != '}' || self.depth == 0) {
            match next {
                ' ' => {}
                '^' | '_' => {
                    let script = self.argument(Font { size: font.size * SCRIPT_SIZE, ..font });
                    line.put(script, base_end + 0.04 * font.size, font.size * if next == '^' { 0.4 } else { -0.17 });
                }
                _ => {
                    let atom = self.atom(next, &mut font);
                    let sign = atom.runs.first().filter(|_| atom.runs.len() == 1).map_or("", |run| &run.text);
                    let is_operator = sign.parse().is_ok_and(|sign| OPERATORS.contains(&sign));
                    let space = if is_operator && follows_operand { 0.2 * font.size } else { 0.0 };
                    let after = if sign == "," { 0.15 * font.size } else { space };
                    follows_operand = !is_operator && !matches!(sign, "(" | "[" | ",");
                    line.put(atom, line.width + space, 0.0);
                    line.width += after;
                    base_end = line.width;
                }
            }
        }
        line
    }

    fn argument(&mut self, mut font: Font) -> Line {
        self.source.find(|&next| next != ' ').map(|next| self.atom(next, &mut font)).unwrap_or_default()
    }

    fn atom(&mut self, first: char, font: &mut Font) -> Line {
        self.depth += 1;
        let line = match first {
            '{' if self.depth < MAX_DEPTH => self.list(*font),
            '\\' if self.depth < MAX_DEPTH => self.command(font),
            '-' => letter('−', *font),
            '\'' => letter('′', *font),
            '~' => letter(' ', *font),
            _ => letter(first, *font),
        };
        self.depth -= 1;
        line
    }

    fn command(&mut self, current: &mut Font) -> Line {
        let mut name: String = std::iter::from_fn(|| self.source.next_if(char::is_ascii_alphabetic)).collect();
        if name.is_empty() {
            name.extend(self.source.next());
        }
        let (font, em) = (*current, current.size);
        let upright = Font { italic: false, ..font };
        let space = |ems: f32| Line { width: ems * em, ..Line::default() };
        match name.as_str() {
            "mathrm" | "mathdefault" | "mathregular" | "mathsf" | "mathtt" | "operatorname" => self.argument(upright),
            "mathit" | "mathcal" | "mathbb" => self.argument(Font { italic: true, ..font }),
            "mathbf" | "textbf" | "boldsymbol" => self.argument(Font { bold: true, ..upright }),
            "text" | "textrm" if self.source.next_if_eq(&'{').is_some() => {
                Line::plain(&self.source.by_ref().take_while(|&next| next != '}').collect::<String>(), upright)
            }
            "rm" | "it" | "bf" => {
                *current = Font { italic: name == "it", bold: name == "bf", ..font };
                Line::default()
            }
            "frac" | "dfrac" | "tfrac" => {
                let part = Font { size: em * if name == "dfrac" { 1.0 } else { SCRIPT_SIZE }, ..font };
                fraction(self.argument(part), self.argument(part), em)
            }
            "sqrt" => {
                let inner = self.argument(font);
                // The sign grows until it meets the line over what it covers.
                let growth = ((inner.ascent + 0.16 * em) / Line::plain("√", upright).ascent).max(1.0);
                let mut line = Line::plain("√", Font { size: em * growth, ..upright });
                let floor = line.ascent - 0.16 * em;
                line.push(overlined(Line { ascent: inner.ascent.max(floor), ..inner }, em));
                line
            }
            "bar" | "overline" => overlined(self.argument(font), em),
            "hat" | "widehat" => accented(self.argument(font), "ˆ", upright),
            "tilde" | "widetilde" => accented(self.argument(font), "˜", upright),
            "dot" => accented(self.argument(font), "˙", upright),
            "ddot" => accented(self.argument(font), "¨", upright),
            "vec" => accented(self.argument(font), "→", Font { size: em * 0.6, ..upright }),
            "left" | "right" | "big" | "Big" | "displaystyle" | "limits" | "!" => Line::default(),
            "," | ":" | ";" | " " => space(if name == "," { 0.17 } else { 0.3 }),
            "quad" | "qquad" => space(if name == "quad" { 1.0 } else { 2.0 }),
            _ if FUNCTIONS.contains(&name.as_str()) => {
                let line = Line::plain(&name, upright);
                let gap = if matches!(self.source.peek(), Some('(' | '_' | '^')) { 0.0 } else { 0.17 * em };
                Line { width: line.width + gap, ..line }
            }
            _ if !name.starts_with(char::is_alphabetic) => Line::plain(&name, upright),
            _ => match symbols::find(&name) {
                Some(symbol) => letter(symbol, font),
                None => Line { lacking: Some(format!("\\{name}")), ..Line::plain(&name, upright) },
            },
        }
    }
}

fn letter(letter: char, font: Font) -> Line {
    let italic = font.italic && (letter.is_ascii_alphabetic() || letter.is_lowercase());
    Line::plain(letter.encode_utf8(&mut [0; 4]), Font { italic, ..font })
}

fn fraction(above: Line, below: Line, em: f32) -> Line {
    let (length, axis, gap) = (above.width.max(below.width) + 0.1 * em, 0.28 * em, 0.12 * em);
    let rule = Rule { x: 0.05 * em, y: axis, length, thickness: 0.06 * em };
    let mut line = Line { width: length + 0.1 * em, rules: vec![rule], ..Line::default() };
    for (y, part) in [(axis + 1.5 * gap + above.descent, above), (axis - gap - below.ascent, below)] {
        let x = (line.width - part.width) / 2.0;
        line.put(part, x, y);
    }
    line
}

fn overlined(mut line: Line, em: f32) -> Line {
    line.rules.push(Rule { x: 0.0, y: line.ascent + 0.1 * em, length: line.width, thickness: 0.06 * em });
    Line { ascent: line.ascent + 0.16 * em, ..line }
}

fn accented(mut line: Line, accent: &str, font: Font) -> Line {
    let accent = Line::plain(accent, font);
    let (x, y) = ((line.width - accent.width) / 2.0 + 0.1 * font.size, line.ascent + 0.25 * font.size - accent.ascent);
    line.put(accent, x, y);
    line
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::FONT;

    #[test]
    fn a_fraction_has_a_rule_between_its_parts() {
        let Line { runs, rules, .. } = set(r"\frac{1}{2}", FONT);
        assert!(runs[0].y > rules[0].y && rules[0].y > runs[1].y);
    }

    #[test]
    fn a_root_sign_grows_with_what_it_covers() {
        let size = |source| set(source, FONT).runs[0].font.size;
        assert!(size(r"\sqrt{x}") == FONT.size && size(r"\sqrt{x^2}") > FONT.size);
    }

    #[test]
    fn only_variables_are_italic() {
        assert_eq!(
            set(r"\sin 2x", FONT).runs.iter().map(|run| run.font.italic).collect::<Vec<_>>(),
            [false, false, true]
        );
    }

    #[test]
    fn a_minus_has_spaces_only_between_operands() {
        let width = |source| set(source, FONT).width;
        assert!((width("1-1") - width("-11") - 0.4 * FONT.size).abs() < 1e-3);
    }
}
