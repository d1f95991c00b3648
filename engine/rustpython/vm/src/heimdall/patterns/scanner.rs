//! What `Pattern.scanner` and `finditer` return.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use heimdall_regex::Mode;

use super::matched::Match;
use super::pattern::{Pattern, Region};
use super::subject::{Bounds, Searcher, Subject, buffer_of};
use crate::builtins::{PyBytes, PyStr};
use crate::common::lock::PyMutex;
use crate::protocol::{PyBuffer, PyIterReturn};
use crate::types::{IterNext, Iterable, SelfIter};
use crate::{Py, PyObjectRef, PyPayload, PyRef, PyResult, VirtualMachine};

#[pyclass(module = "_sre", name = "SRE_Scanner", traverse)]
#[derive(Debug, PyPayload)]
pub(super) struct Scanner {
    pattern: PyRef<Pattern>,
    string: PyObjectRef,
    /// It keeps the subject from being resized.
    #[pytraverse(skip)]
    buffer: PyMutex<Option<PyBuffer>>,
    #[pytraverse(skip)]
    bounds: Bounds,
    /// After a failure, it lies past the end.
    #[pytraverse(skip)]
    start: AtomicUsize,
    #[pytraverse(skip)]
    must_advance: AtomicBool,
}

impl Scanner {
    pub fn new(pattern: &Py<Pattern>, region: Region, vm: &VirtualMachine) -> PyResult<Self> {
        let Region { string, pos, endpos } = region;
        let bounds = Subject::with(&string, vm, |subject| {
            pattern.check_kind(subject, vm).map(|()| subject.bounds(pos, endpos))
        })?;
        let is_fixed = string.downcastable::<PyStr>() || string.downcastable::<PyBytes>();
        let buffer = PyMutex::new(if is_fixed { None } else { Some(buffer_of(&string, vm)?) });
        let (start, must_advance) = (bounds.start.offset.into(), false.into());
        Ok(Self { pattern: pattern.to_owned(), string, buffer, bounds, start, must_advance })
    }

    fn advance(&self, mode: Mode, vm: &VirtualMachine) -> PyResult<Option<Match>> {
        Subject::with(&self.string, vm, |subject| {
            let mut searcher = Searcher::new(&self.pattern, subject, self.bounds, mode, vm)?;
            searcher.search.start = self.start.load(Relaxed);
            searcher.search.must_advance = self.must_advance.load(Relaxed);
            let span = searcher.advance(vm)?;
            self.start.store(span.as_ref().map_or(usize::MAX, |span| span.end), Relaxed);
            self.must_advance.store(searcher.search.must_advance, Relaxed);
            Ok(span.map(|_| Match::new(&self.pattern, &self.string, self.bounds, &searcher.matcher)))
        })
    }
}

#[pyclass(flags(DISALLOW_INSTANTIATION))]
impl Py<Scanner> {
    #[pygetset]
    fn pattern(&self) -> PyRef<Pattern> {
        self.pattern.clone()
    }

    #[pymethod(name = "match")]
    fn match_next(&self, vm: &VirtualMachine) -> PyResult<Option<Match>> {
        self.advance(Mode::AtStart, vm)
    }

    #[pymethod]
    fn search(&self, vm: &VirtualMachine) -> PyResult<Option<Match>> {
        self.advance(Mode::Anywhere, vm)
    }
}

/// It has the name of CPython's, which is `iter(scanner.search, None)`.
#[pyclass(module = false, name = "callable_iterator", traverse)]
#[derive(Debug, PyPayload)]
pub(super) struct Matches {
    scanner: Scanner,
}

impl Matches {
    pub fn new(scanner: Scanner) -> Self {
        Self { scanner }
    }
}

#[pyclass(with(IterNext, Iterable), flags(DISALLOW_INSTANTIATION))]
impl Matches {}

impl SelfIter for Matches {}

impl IterNext for Matches {
    fn next(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<PyIterReturn> {
        if let Some(found) = this.scanner.advance(Mode::Anywhere, vm)? {
            return Ok(PyIterReturn::Return(found.into_pyobject(vm)));
        }
        let buffer = this.scanner.buffer.lock().take();
        drop(buffer);
        Ok(PyIterReturn::StopIteration(None))
    }
}
