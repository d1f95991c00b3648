//! `find`, `findall` and `findtext` for the everyday paths, on trees of plain elements. ElementPath has the rest.

use std::ops::ControlFlow;

use heimdall_xml::path::{self, Step};
use rustpython_vm::builtins::{PyDict, PyStr};
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyRef, PyResult, VirtualMachine};

use super::{plain_element, plain_text};
use crate::elementtree::_elementtree::PyElement;

/// Why a search ends early.
enum End {
    Enough,
    /// It met something that may run Python code when it is compared or iterated.
    Unusual,
}

type Flow = PyResult<ControlFlow<End>>;

macro_rules! go_on {
    ($flow:expr) => {
        if let ControlFlow::Break(end) = $flow? {
            return Ok(ControlFlow::Break(end));
        }
    };
}

struct Search<'a> {
    found: Vec<PyObjectRef>,
    most: usize,
    visits: usize,
    vm: &'a VirtualMachine,
}

/// The first `most` elements that the path selects. There is no answer where ElementPath must do the work.
pub(crate) fn search(
    root: &Py<PyElement>,
    path: &PyObject,
    namespaces: Option<&PyObject>,
    most: usize,
    vm: &VirtualMachine,
) -> PyResult<Option<Vec<PyObjectRef>>> {
    let prefixes: Vec<_> = match namespaces.map(|namespaces| namespaces.downcast_ref_if_exact::<PyDict>(vm)) {
        None => Vec::new(),
        Some(Some(namespaces)) => namespaces.into_iter().collect(),
        Some(None) => return Ok(None),
    };
    let prefixes: Option<Vec<_>> =
        prefixes.iter().map(|(prefix, uri)| plain_text(prefix, vm).zip(plain_text(uri, vm))).collect();
    let steps = plain_text(path, vm).zip(prefixes).and_then(|(path, prefixes)| path::parse(path, &prefixes));
    let (Some(steps), Some(root)) = (steps, plain_element(root.as_object(), vm)) else { return Ok(None) };
    let mut search = Search { found: Vec::new(), most, visits: 0, vm };
    let flow = search.follow(root, &steps)?;
    Ok((!matches!(flow, ControlFlow::Break(End::Unusual))).then_some(search.found))
}

impl Search<'_> {
    fn follow(&mut self, element: &Py<PyElement>, steps: &[Step]) -> Flow {
        let vm = self.vm;
        match steps {
            [] => {
                self.found.push(element.to_owned().into());
                return Ok(if self.found.len() < self.most {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(End::Enough)
                });
            }
            [Step::Child(name), rest @ ..] => {
                for child in (0..).map_while(|index| element.child(index)) {
                    go_on!(self.visit(&child, name.as_deref(), rest));
                }
            }
            [Step::Descendant(name), rest @ ..] => {
                let mut open: Vec<(PyRef<PyElement>, usize)> = vec![(element.to_owned(), 0)];
                while let Some((parent, index)) = open.last_mut() {
                    let Some(child) = parent.child(*index) else {
                        open.pop();
                        continue;
                    };
                    *index += 1;
                    go_on!(self.visit(&child, name.as_deref(), rest));
                    open.extend(
                        child.downcast::<PyElement>().ok().filter(|child| child.child(0).is_some()).map(|it| (it, 0)),
                    );
                }
            }
            [Step::Attribute { name, value }, rest @ ..] => {
                let found = element.attrib_opt().map(|all| all.inner_getitem_opt(&**name, vm)).transpose()?.flatten();
                match found.as_deref().map(|found| plain_text(found, vm)) {
                    Some(None) => return Ok(ControlFlow::Break(End::Unusual)),
                    Some(found) if value.is_none() || *value == found => return self.follow(element, rest),
                    _ => {}
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Follows the rest of the path from an element, if it has the name.
    fn visit(&mut self, element: &PyObject, name: Option<&str>, rest: &[Step]) -> Flow {
        let vm = self.vm;
        self.visits += 1;
        if self.visits.is_multiple_of(4096) {
            vm.check_signals()?;
        }
        let Some(element) = plain_element(element, vm) else { return Ok(ControlFlow::Break(End::Unusual)) };
        let tag = element.tag_obj();
        let matches = match (name, tag.downcast_ref_if_exact::<PyStr>(vm)) {
            (None, _) => true,
            (Some(name), Some(tag)) => tag.as_bytes() == name.as_bytes(),
            // The tag of a comment is a function.
            (_, None) if tag.class().is(vm.ctx.types.function_type) => false,
            (_, None) => return Ok(ControlFlow::Break(End::Unusual)),
        };
        if matches { self.follow(element, rest) } else { Ok(ControlFlow::Continue(())) }
    }
}
