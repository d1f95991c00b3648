//! `re.Match`.

use std::ops::Range;

use heimdall_regex::Matcher;
use num_traits::ToPrimitive;

use super::pattern::Pattern;
use super::subject::{Bounds, Subject};
use super::substitution::Template;
use crate::builtins::{PyDictRef, PyGenericAlias, PyInt, PyStr, PyTupleRef, PyTypeRef};
use crate::common::wtf8::Wtf8Buf;
use crate::function::{OptionalArg, PosArgs};
use crate::protocol::PyMappingMethods;
use crate::types::{AsMapping, Representable};
use crate::{Py, PyObject, PyObjectRef, PyPayload, PyRef, PyResult, VirtualMachine, atomic_func};

#[derive(FromArgs)]
struct Unmatched {
    #[pyarg(any, optional, py_default = "None")]
    default: OptionalArg<PyObjectRef>,
}

#[derive(FromArgs)]
struct Expansion {
    template: PyObjectRef,
}

#[pyclass(module = "re", name = "Match", traverse)]
#[derive(Debug, PyPayload)]
pub(super) struct Match {
    pattern: PyRef<Pattern>,
    string: PyObjectRef,
    #[pytraverse(skip)]
    bounds: Bounds,
    /// Spans count bytes. They become indices of characters only when they are asked for.
    #[pytraverse(skip)]
    whole: Option<Range<usize>>,
    #[pytraverse(skip)]
    spans: Box<[Option<Range<usize>>]>,
    #[pytraverse(skip)]
    last_group: Option<usize>,
}

impl Match {
    #[inline]
    pub fn new(pattern: &Py<Pattern>, string: &PyObject, bounds: Bounds, matcher: &Matcher) -> Self {
        Self {
            pattern: pattern.to_owned(),
            string: string.to_owned(),
            bounds,
            whole: matcher.group(0),
            spans: (1..pattern.regex.groups() + 1).map(|group| matcher.group(group)).collect(),
            last_group: matcher.last_group(),
        }
    }

    fn offsets(&self, group: usize) -> Option<Range<usize>> {
        group.checked_sub(1).map_or(&self.whole, |index| &self.spans[index]).clone()
    }

    fn index_at(&self, offset: usize) -> isize {
        let text = self.string.downcast_ref::<PyStr>();
        text.map_or(offset, |text| self.bounds.start.index_at(text, offset)).cast_signed()
    }

    fn indices(&self, group: usize) -> (isize, isize) {
        self.offsets(group).map_or((-1, -1), |span| (self.index_at(span.start), self.index_at(span.end)))
    }

    fn number(&self, group: Option<&PyObject>, vm: &VirtualMachine) -> PyResult<usize> {
        let Some(group) = group else { return Ok(0) };
        let value = |number: &PyObject| number.downcast_ref::<PyInt>()?.as_bigint().to_usize();
        let number = if group.downcastable::<PyInt>() {
            value(group)
        } else if let Some(index) = group.try_index_opt(vm) {
            index?.as_bigint().to_usize()
        } else if self.pattern.numbers.is_empty() {
            None
        } else {
            self.pattern.numbers.get_item_opt(group, vm)?.and_then(|number| value(&number))
        };
        number.filter(|&number| number <= self.spans.len()).ok_or_else(|| vm.new_index_error("no such group"))
    }

    fn piece(&self, group: usize, vm: &VirtualMachine) -> PyResult<Option<PyObjectRef>> {
        self.offsets(group)
            .map(|span| Subject::with(&self.string, vm, |subject| Ok(subject.piece(span, vm))))
            .transpose()
    }

    fn item(&self, group: Option<&PyObject>, vm: &VirtualMachine) -> PyResult {
        Ok(vm.unwrap_or_none(self.piece(self.number(group, vm)?, vm)?))
    }
}

#[pyclass(with(AsMapping, Representable), flags(DISALLOW_INSTANTIATION))]
impl Py<Match> {
    #[pymethod]
    fn group(&self, groups: PosArgs<PyObjectRef>, vm: &VirtualMachine) -> PyResult {
        match &groups.into_vec()[..] {
            [] => self.item(None, vm),
            [group] => self.item(Some(group), vm),
            groups => {
                let items = groups.iter().map(|group| self.item(Some(group), vm));
                Ok(vm.ctx.new_tuple(items.collect::<PyResult<_>>()?).into())
            }
        }
    }

    #[pymethod]
    fn groups(&self, unmatched: Unmatched, vm: &VirtualMachine) -> PyResult<PyTupleRef> {
        let default = unmatched.default.unwrap_or_none(vm);
        Subject::with(&self.string, vm, |subject| {
            let piece = |span: &Option<_>| span.clone().map_or_else(|| default.clone(), |span| subject.piece(span, vm));
            Ok(vm.ctx.new_tuple(self.spans.iter().map(piece).collect()))
        })
    }

    #[pymethod]
    fn groupdict(&self, unmatched: Unmatched, vm: &VirtualMachine) -> PyResult<PyDictRef> {
        let (default, groups) = (unmatched.default.unwrap_or_none(vm), vm.ctx.new_dict());
        for (name, number) in self.pattern.numbers.items_vec() {
            let piece = self.piece(self.number(Some(&number), vm)?, vm)?;
            groups.set_item(&*name, piece.unwrap_or_else(|| default.clone()), vm)?;
        }
        Ok(groups)
    }

    #[pymethod]
    fn start(&self, group: OptionalArg<PyObjectRef>, vm: &VirtualMachine) -> PyResult<isize> {
        let group = self.number(group.into_option().as_deref(), vm)?;
        Ok(self.offsets(group).map_or(-1, |span| self.index_at(span.start)))
    }

    #[pymethod]
    fn end(&self, group: OptionalArg<PyObjectRef>, vm: &VirtualMachine) -> PyResult<isize> {
        let group = self.number(group.into_option().as_deref(), vm)?;
        Ok(self.offsets(group).map_or(-1, |span| self.index_at(span.end)))
    }

    #[pymethod]
    fn span(&self, group: OptionalArg<PyObjectRef>, vm: &VirtualMachine) -> PyResult<(isize, isize)> {
        Ok(self.indices(self.number(group.into_option().as_deref(), vm)?))
    }

    #[pymethod]
    fn expand(&self, given: Expansion, vm: &VirtualMachine) -> PyResult {
        Template::compile(&self.pattern, given.template, vm)?.expand(&self.string, |group| self.offsets(group), vm)
    }

    #[pygetset]
    fn regs(&self, vm: &VirtualMachine) -> PyTupleRef {
        vm.ctx.new_tuple((0..=self.spans.len()).map(|group| vm.new_pyobj(self.indices(group))).collect())
    }

    #[pygetset]
    fn pos(&self) -> usize {
        self.bounds.start.index
    }

    #[pygetset]
    fn endpos(&self) -> usize {
        self.bounds.end.index
    }

    #[pygetset]
    fn lastindex(&self) -> Option<usize> {
        self.last_group
    }

    #[pygetset]
    fn lastgroup(&self) -> Option<PyObjectRef> {
        self.pattern.names.as_slice().get(self.last_group?).cloned()
    }

    #[pygetset]
    fn re(&self) -> PyRef<Pattern> {
        self.pattern.clone()
    }

    #[pygetset]
    fn string(&self) -> PyObjectRef {
        self.string.clone()
    }

    #[pymethod]
    fn __copy__(&self) -> PyRef<Match> {
        self.to_owned()
    }

    #[pymethod]
    fn __deepcopy__(&self, _memo: PyObjectRef) -> PyRef<Match> {
        self.to_owned()
    }

    #[pyclassmethod]
    fn __class_getitem__(class: PyTypeRef, item: PyObjectRef, vm: &VirtualMachine) -> PyResult<PyGenericAlias> {
        PyGenericAlias::from_args(class, item, vm)
    }
}

impl AsMapping for Match {
    fn as_mapping() -> &'static PyMappingMethods {
        static METHODS: PyMappingMethods = PyMappingMethods {
            subscript: atomic_func!(|this, group, vm| Match::mapping_downcast(this).item(Some(group), vm)),
            ..PyMappingMethods::NOT_IMPLEMENTED
        };
        &METHODS
    }
}

impl Representable for Match {
    fn repr_wtf8(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<Wtf8Buf> {
        let mut text = Wtf8Buf::from(format!("<re.Match object; span={:?}, match=", this.indices(0)));
        text.extend(this.item(None, vm)?.repr(vm)?.as_wtf8().code_points().take(50));
        text.push_char('>');
        Ok(text)
    }
}
