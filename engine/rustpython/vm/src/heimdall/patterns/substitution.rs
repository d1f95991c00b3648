//! `Pattern.sub`, and the templates that it fills in.

use std::ops::Range;

use heimdall_regex::Mode;

use super::matched::Match;
use super::pattern::Pattern;
use super::subject::{Searcher, Subject, buffer_of, clamped};
use crate::builtins::{PyBytes, PyInt, PyStr};
use crate::common::wtf8::Wtf8Buf;
use crate::heimdall::text;
use crate::{AsObject, Py, PyObject, PyObjectRef, PyPayload, PyRef, PyResult, VirtualMachine};

/// The pieces of a result, joined.
struct Output {
    bytes: Vec<u8>,
    is_text: bool,
    /// For the message about a piece of the wrong type.
    pieces: usize,
}

impl Output {
    fn like(subject: Subject) -> Self {
        Self { bytes: Vec::new(), is_text: matches!(subject, Subject::Text(_)), pieces: 0 }
    }

    #[inline]
    fn add(&mut self, piece: &[u8], vm: &VirtualMachine) -> PyResult<()> {
        if !piece.is_empty() {
            self.bytes.try_reserve(piece.len()).map_err(|_| vm.no_memory_error())?;
            self.bytes.extend_from_slice(piece);
            self.pieces += 1;
        }
        Ok(())
    }

    #[inline]
    fn add_object(&mut self, piece: &PyObject, vm: &VirtualMachine) -> PyResult<()> {
        match piece.downcast_ref::<PyStr>() {
            Some(text) if self.is_text => self.add(text.as_bytes(), vm),
            None if !self.is_text && piece.check_buffer() => Subject::with(piece, vm, |it| self.add(it.bytes(), vm)),
            _ => {
                let wanted = if self.is_text { "str instance" } else { "a bytes-like object" };
                let (index, found) = (self.pieces, piece.class().slot_name());
                Err(vm.new_type_error(format!("sequence item {index}: expected {wanted}, {found} found")))
            }
        }
    }

    fn finish(self, vm: &VirtualMachine) -> PyResult {
        if !self.is_text {
            return Ok(vm.ctx.new_bytes(self.bytes).into());
        }
        let joined = Wtf8Buf::from_bytes(self.bytes).map_err(|_| vm.new_system_error("a match split a character"))?;
        Ok(text::new(joined, vm).into())
    }
}

/// Literal pieces, with a group between each two.
#[pyclass(module = "_sre", name = "SRE_Template", traverse)]
#[derive(Debug, PyPayload)]
pub(super) struct Template {
    literals: Vec<PyObjectRef>,
    #[pytraverse(skip)]
    groups: Vec<usize>,
}

#[pyclass(flags(DISALLOW_INSTANTIATION))]
impl Template {}

impl Template {
    pub fn new(items: &[PyObjectRef], vm: &VirtualMachine) -> PyResult<Self> {
        if items.len().is_multiple_of(2) {
            return Err(vm.new_type_error("invalid template"));
        }
        let group = |item: &PyObjectRef| {
            let number = item.downcast_ref::<PyInt>().ok_or_else(|| vm.new_type_error("an integer is required"))?;
            number.try_to_primitive(vm).map_err(|_| vm.new_type_error("invalid template"))
        };
        let groups = items.iter().skip(1).step_by(2).map(group).collect::<PyResult<_>>()?;
        Ok(Self { literals: items.iter().step_by(2).cloned().collect(), groups })
    }

    pub fn compile(pattern: &Py<Pattern>, source: PyObjectRef, vm: &VirtualMachine) -> PyResult<PyRef<Self>> {
        // `re` keeps templates by their source, which must therefore be hashable.
        let source = match source.downcast_ref::<PyStr>() {
            Some(source) => text::piece(source, 0..source.byte_len(), vm).into(),
            None if source.check_buffer() => Subject::with(&source, vm, |it| Ok(it.piece(0..usize::MAX, vm)))?,
            None => source,
        };
        let module = vm.sys_module.get_attr("modules", vm)?.get_item("re", vm).or_else(|_| vm.import("re", 0))?;
        let template = vm.call_method(&module, "_compile_template", (pattern.to_owned(), source))?;
        let template = template.downcast::<Self>().map_err(|other| {
            let found = other.class().slot_name();
            vm.new_runtime_error(format!("the result of compiling a replacement string is {found}"))
        })?;
        match template.groups.iter().all(|&group| group <= pattern.regex.groups()) {
            true => Ok(template),
            false => Err(vm.new_index_error("no such group")),
        }
    }

    fn fill(
        &self,
        output: &mut Output,
        subject: Subject,
        span_of: impl Fn(usize) -> Option<Range<usize>>,
        vm: &VirtualMachine,
    ) -> PyResult<()> {
        for (index, literal) in self.literals.iter().enumerate() {
            output.add_object(literal, vm)?;
            if let Some(span) = self.groups.get(index).and_then(|&group| span_of(group)) {
                output.add(clamped(subject.bytes(), span), vm)?;
            }
        }
        Ok(())
    }

    pub fn expand(
        &self,
        string: &PyObject,
        span_of: impl Fn(usize) -> Option<Range<usize>>,
        vm: &VirtualMachine,
    ) -> PyResult {
        if let [only] = &self.literals[..] {
            return Ok(only.clone());
        }
        Subject::with(string, vm, |subject| {
            let mut output = Output::like(subject);
            self.fill(&mut output, subject, span_of, vm)?;
            output.finish(vm)
        })
    }
}

enum Replacement {
    Literal(PyObjectRef),
    Template(PyRef<Template>),
    Function(PyObjectRef),
}

/// The result, and how many matches were replaced.
pub(super) fn substitute(
    pattern: &Py<Pattern>,
    replacement: PyObjectRef,
    string: &PyObject,
    limit: isize,
    vm: &VirtualMachine,
) -> PyResult<(PyObjectRef, isize)> {
    let replacement = if replacement.is_callable() {
        Replacement::Function(replacement)
    } else if Subject::with(&replacement, vm, |it| Ok(!it.bytes().contains(&b'\\'))).unwrap_or(false) {
        Replacement::Literal(replacement)
    } else {
        Replacement::Template(Template::compile(pattern, replacement, vm)?)
    };
    // The function may write to a buffer, which therefore cannot stay locked.
    let is_fixed = string.downcastable::<PyStr>() || string.downcastable::<PyBytes>();
    let buffer = if is_fixed { None } else { Some(buffer_of(string, vm)?) };
    let copy = buffer.as_ref().map(|buffer| vm.ctx.new_bytes(buffer.contiguous_or_collect(<[u8]>::to_vec)));

    Subject::with(copy.as_ref().map_or(string, |copy| copy.as_object()), vm, |subject| {
        let (bounds, bytes) = (subject.bounds(0, isize::MAX), subject.bytes());
        let mut searcher = Searcher::new(pattern, subject, bounds, Mode::Anywhere, vm)?;
        let (mut output, mut done, mut count) = (Output::like(subject), 0, 0);
        while count < limit
            && let Some(span) = searcher.advance(vm)?
        {
            output.add(&bytes[done..span.start], vm)?;
            match &replacement {
                Replacement::Literal(literal) => output.add_object(literal, vm)?,
                Replacement::Template(template) => {
                    template.fill(&mut output, subject, |group| searcher.matcher.group(group), vm)?;
                }
                Replacement::Function(function) => {
                    let piece = function.call((Match::new(pattern, string, bounds, &searcher.matcher),), vm)?;
                    if !vm.is_none(&piece) {
                        output.add_object(&piece, vm)?;
                    }
                }
            }
            (done, count) = (span.end, count + 1);
        }
        if count == 0 {
            return Ok((subject.piece(0..bytes.len(), vm), 0));
        }
        output.add(&bytes[done..], vm)?;
        Ok((output.finish(vm)?, count))
    })
}
