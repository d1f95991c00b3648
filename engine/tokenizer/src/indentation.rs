//! The blocks that indentation opens and closes.

use crate::lexer::{Lexer, Outcome};
use crate::{ErrorKind, Kind};

const MAX_LEVELS: usize = 99;
const TAB_SIZE: usize = 8;

/// A width is measured twice, so that one that depends on the size of a tab can be refused.
#[derive(Clone, Copy, Default)]
struct Width {
    columns: usize,
    with_narrow_tabs: usize,
}

#[derive(Default)]
pub(crate) struct Indentation {
    levels: Vec<Width>,
    /// How many blocks the line opens, or closes if negative, that have not had their token.
    pending: isize,
}

impl Indentation {
    pub fn take_pending(&mut self) -> Option<Kind> {
        let step = self.pending.signum();
        self.pending -= step;
        (step != 0).then_some(if step > 0 { Kind::INDENT } else { Kind::DEDENT })
    }

    fn innermost(&self) -> Width {
        self.levels.last().copied().unwrap_or_default()
    }

    fn change_to(&mut self, width: Width) -> Result<(), (ErrorKind, &'static str)> {
        let is_consistent = if width.columns > self.innermost().columns {
            if self.levels.len() == MAX_LEVELS {
                return Err((ErrorKind::Indentation, "too many levels of indentation"));
            }
            let outer = self.innermost();
            self.levels.push(width);
            self.pending = 1;
            width.with_narrow_tabs > outer.with_narrow_tabs
        } else {
            while self.levels.pop_if(|level| level.columns > width.columns).is_some() {
                self.pending -= 1;
            }
            if width.columns != self.innermost().columns {
                return Err((ErrorKind::Indentation, "unindent does not match any outer indentation level"));
            }
            width.with_narrow_tabs == self.innermost().with_narrow_tabs
        };
        if is_consistent { Ok(()) } else { Err((ErrorKind::Tab, "inconsistent use of tabs and spaces in indentation")) }
    }
}

impl Lexer<'_> {
    /// Passes the white space that begins a line, and says whether the line has no code.
    pub(crate) fn measure_indentation(&mut self) -> Outcome<bool> {
        // The first backslash after any white space settles the width.
        let (mut width, mut settled) = (Width::default(), None);
        loop {
            let columns = match self.peek() {
                Some(b' ') => width.columns + 1,
                Some(b'\t') => (width.columns + 1).next_multiple_of(TAB_SIZE),
                Some(b'\x0C') => 0,
                Some(b'\\') => {
                    settled =
                        settled.or((width.columns > 0).then_some(Width { with_narrow_tabs: width.columns, ..width }));
                    self.continuation()?;
                    continue;
                }
                Some(b'#' | b'\n') => return Ok(true),
                Some(b'\r') if self.state.source.ahead(1) == Some(b'\n') => return Ok(true),
                _ => break,
            };
            width = Width { columns, with_narrow_tabs: if columns == 0 { 0 } else { width.with_narrow_tabs + 1 } };
            self.state.source.at += 1;
        }
        if self.state.brackets.is_empty() {
            let changed = self.state.indentation.change_to(settled.unwrap_or(width));
            changed.map_err(|(kind, message)| self.state.source.line_error(kind, message))?;
        }
        Ok(false)
    }
}
