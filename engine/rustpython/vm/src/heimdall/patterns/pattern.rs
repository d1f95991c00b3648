//! `re.Pattern`.

use heimdall_regex::{Mode, Regex};

use super::matched::Match;
use super::scanner::{Matches, Scanner};
use super::subject::{Searcher, Subject};
use super::substitution::substitute;
use crate::builtins::{PyDictRef, PyGenericAlias, PyInt, PyListRef, PyMappingProxy, PyTupleRef, PyTypeRef};
use crate::common::hash::PyHash;
use crate::common::wtf8::Wtf8Buf;
use crate::function::PyComparisonValue;
use crate::heimdall::room;
use crate::types::{Comparable, Hashable, PyComparisonOp, Representable};
use crate::{Py, PyObject, PyObjectRef, PyPayload, PyRef, PyResult, VirtualMachine};

const LOCALE: i32 = 4;
const UNICODE: i32 = 32;
const ASCII: i32 = 256;
/// Their values are the powers of two from 2 on.
const FLAG_NAMES: [&str; 8] = ["IGNORECASE", "LOCALE", "MULTILINE", "DOTALL", "UNICODE", "VERBOSE", "DEBUG", "ASCII"];

#[derive(FromArgs)]
pub(super) struct Compiled {
    pattern: PyObjectRef,
    flags: i32,
    code: PyListRef,
    groups: usize,
    groupindex: PyDictRef,
    indexgroup: PyTupleRef,
}

#[derive(FromArgs)]
pub(super) struct Region {
    pub string: PyObjectRef,
    #[pyarg(any, default = 0)]
    pub pos: isize,
    #[pyarg(any, default = isize::MAX, py_default = "sys.maxsize")]
    pub endpos: isize,
}

#[derive(FromArgs)]
struct Substitution {
    repl: PyObjectRef,
    string: PyObjectRef,
    #[pyarg(any, default = 0)]
    count: isize,
}

#[derive(FromArgs)]
struct Split {
    string: PyObjectRef,
    #[pyarg(any, default = 0)]
    maxsplit: isize,
}

/// A count of zero is no limit.
pub(super) fn limit(count: isize) -> isize {
    if count == 0 { isize::MAX } else { count }
}

#[pyclass(module = "re", name = "Pattern", traverse)]
#[derive(Debug, PyPayload)]
pub(super) struct Pattern {
    source: PyObjectRef,
    pub numbers: PyDictRef,
    pub names: PyTupleRef,
    #[pytraverse(skip)]
    flags: i32,
    /// A pattern with no source, as `re.Scanner` makes, takes both text and bytes.
    #[pytraverse(skip)]
    is_text: Option<bool>,
    #[pytraverse(skip)]
    code: Vec<u32>,
    #[pytraverse(skip)]
    pub regex: Regex,
}

impl Pattern {
    pub fn new(compiled: Compiled, vm: &VirtualMachine) -> PyResult<Self> {
        let Compiled { pattern: source, flags, code, groups, groupindex: numbers, indexgroup: names } = compiled;
        let word = |word: &PyObjectRef| {
            let word = word.downcast_ref::<PyInt>().ok_or_else(|| vm.new_type_error("an integer is required"))?;
            word.try_to_primitive(vm).map_err(|_| vm.new_overflow_error("regular expression code size limit exceeded"))
        };
        let code = code.borrow_vec().iter().map(word).collect::<PyResult<Vec<u32>>>()?;
        let is_text = match vm.is_none(&source) {
            true => None,
            false => Some(Subject::with(&source, vm, |source| Ok(matches!(source, Subject::Text(_))))?),
        };
        let regex = Regex::new(&code, groups).ok_or_else(|| vm.new_runtime_error("invalid SRE code"))?;
        Ok(Self { source, numbers, names, flags, is_text, code, regex })
    }

    #[inline]
    pub fn check_kind(&self, subject: Subject, vm: &VirtualMachine) -> PyResult<()> {
        match (self.is_text, subject) {
            (Some(true), Subject::Bytes(_)) => {
                Err(vm.new_type_error("cannot use a string pattern on a bytes-like object"))
            }
            (Some(false), Subject::Text(_)) => {
                Err(vm.new_type_error("cannot use a bytes pattern on a string-like object"))
            }
            _ => Ok(()),
        }
    }
}

fn first_match(pattern: &Py<Pattern>, region: Region, mode: Mode, vm: &VirtualMachine) -> PyResult<Option<Match>> {
    Subject::with(&region.string, vm, |subject| {
        let bounds = subject.bounds(region.pos, region.endpos);
        let mut searcher = Searcher::new(pattern, subject, bounds, mode, vm)?;
        Ok(searcher.advance(vm)?.map(|_| Match::new(pattern, &region.string, bounds, &searcher.matcher)))
    })
}

#[pyclass(with(Hashable, Comparable, Representable), flags(HAS_WEAKREF, DISALLOW_INSTANTIATION))]
impl Py<Pattern> {
    #[pymethod(name = "match")]
    fn match_start(&self, region: Region, vm: &VirtualMachine) -> PyResult<Option<Match>> {
        first_match(self, region, Mode::AtStart, vm)
    }

    #[pymethod]
    fn fullmatch(&self, region: Region, vm: &VirtualMachine) -> PyResult<Option<Match>> {
        first_match(self, region, Mode::Whole, vm)
    }

    #[pymethod]
    fn search(&self, region: Region, vm: &VirtualMachine) -> PyResult<Option<Match>> {
        first_match(self, region, Mode::Anywhere, vm)
    }

    #[pymethod]
    fn findall(&self, region: Region, vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
        Subject::with(&region.string, vm, |subject| {
            let bounds = subject.bounds(region.pos, region.endpos);
            let mut searcher = Searcher::new(self, subject, bounds, Mode::Anywhere, vm)?;
            let mut found = Vec::new();
            while searcher.advance(vm)?.is_some() {
                let group = |group| subject.piece(searcher.matcher.group(group).unwrap_or_default(), vm);
                let item = match self.regex.groups() {
                    only @ (0 | 1) => group(only),
                    last => vm.ctx.new_tuple((1..last + 1).map(group).collect()).into(),
                };
                room::push_piece(&mut found, item, vm)?;
            }
            Ok(found)
        })
    }

    #[pymethod]
    fn finditer(&self, region: Region, vm: &VirtualMachine) -> PyResult<Matches> {
        Scanner::new(self, region, vm).map(Matches::new)
    }

    #[pymethod]
    fn scanner(&self, region: Region, vm: &VirtualMachine) -> PyResult<Scanner> {
        Scanner::new(self, region, vm)
    }

    #[pymethod]
    fn sub(&self, given: Substitution, vm: &VirtualMachine) -> PyResult {
        Ok(substitute(self, given.repl, &given.string, limit(given.count), vm)?.0)
    }

    #[pymethod]
    fn subn(&self, given: Substitution, vm: &VirtualMachine) -> PyResult<(PyObjectRef, isize)> {
        substitute(self, given.repl, &given.string, limit(given.count), vm)
    }

    #[pymethod]
    fn split(&self, given: Split, vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
        Subject::with(&given.string, vm, |subject| {
            let mut searcher = Searcher::new(self, subject, subject.bounds(0, isize::MAX), Mode::Anywhere, vm)?;
            let (mut pieces, mut done) = (Vec::new(), 0);
            for _ in 0..limit(given.maxsplit) {
                let Some(span) = searcher.advance(vm)? else { break };
                room::push_piece(&mut pieces, subject.piece(done..span.start, vm), vm)?;
                for group in 1..=self.regex.groups() {
                    let piece = searcher.matcher.group(group).map(|span| subject.piece(span, vm));
                    room::push_piece(&mut pieces, vm.unwrap_or_none(piece), vm)?;
                }
                done = span.end;
            }
            pieces.push(subject.piece(done..subject.bytes().len(), vm));
            Ok(pieces)
        })
    }

    #[pygetset]
    fn pattern(&self) -> PyObjectRef {
        self.source.clone()
    }

    #[pygetset]
    fn flags(&self) -> i32 {
        self.flags
    }

    #[pygetset]
    fn groups(&self) -> usize {
        self.regex.groups()
    }

    #[pygetset]
    fn groupindex(&self, vm: &VirtualMachine) -> PyObjectRef {
        match self.numbers.is_empty() {
            true => vm.ctx.new_dict().into(),
            false => PyMappingProxy::from(self.numbers.clone()).into_pyobject(vm),
        }
    }

    #[pymethod]
    fn __copy__(&self) -> PyRef<Pattern> {
        self.to_owned()
    }

    #[pymethod]
    fn __deepcopy__(&self, _memo: PyObjectRef) -> PyRef<Pattern> {
        self.to_owned()
    }

    #[pyclassmethod]
    fn __class_getitem__(class: PyTypeRef, item: PyObjectRef, vm: &VirtualMachine) -> PyResult<PyGenericAlias> {
        PyGenericAlias::from_args(class, item, vm)
    }
}

impl Hashable for Pattern {
    fn hash(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<PyHash> {
        Ok((this.source.hash(vm)? ^ PyHash::from(this.flags)) & PyHash::MAX)
    }
}

impl Comparable for Pattern {
    fn cmp(this: &Py<Self>, other: &PyObject, op: PyComparisonOp, vm: &VirtualMachine) -> PyResult<PyComparisonValue> {
        op.eq_only(|| {
            let Some(other) = other.downcast_ref::<Self>() else { return Ok(PyComparisonValue::NotImplemented) };
            let is_alike = (this.flags, this.is_text, &this.code) == (other.flags, other.is_text, &other.code);
            Ok((is_alike && vm.identical_or_equal(&this.source, &other.source)?).into())
        })
    }
}

impl Representable for Pattern {
    fn repr_wtf8(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<Wtf8Buf> {
        let is_implied = this.is_text == Some(true) && this.flags & (LOCALE | UNICODE | ASCII) == UNICODE;
        let mut flags = if is_implied { this.flags & !UNICODE } else { this.flags };
        let mut words = Vec::new();
        for (index, name) in FLAG_NAMES.iter().enumerate() {
            if flags & 2 << index != 0 {
                flags &= !(2 << index);
                words.push(format!("re.{name}"));
            }
        }
        words.extend((flags != 0).then(|| format!("{flags:#x}")));

        let mut text = Wtf8Buf::from("re.compile(");
        text.extend(this.source.repr(vm)?.as_wtf8().code_points().take(200));
        text.push_str(&if words.is_empty() { ")".to_owned() } else { format!(", {})", words.join("|")) });
        Ok(text)
    }
}
