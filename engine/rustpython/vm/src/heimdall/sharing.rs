//! The objects that all interpreters use: native classes, and what those hold.
//!
//! They are immortal, and once sealed they never change. An interpreter that sets an attribute of such a class, or
//! derives from it, does so on a copy of its own.

use std::collections::HashSet;
use std::ptr;
use std::sync::LazyLock;

use parking_lot::RwLock;

use super::attributes::inline::Instance;
use super::gc::heap;
use super::local;
use crate::builtins::builtin_func::PyNativeFunction;
use crate::builtins::type_::TypeNamespace;
use crate::builtins::{PyProperty, PyType};
use crate::common::lock::PyRwLock;
use crate::object::PyWeak;
use crate::{AsObject, Context, Py, PyObject, PyObjectRef, PyRef, PyResult, VirtualMachine};

type Subclasses = PyRwLock<Vec<PyRef<PyWeak>>>;

/// The addresses of the namespaces of sealed classes.
static SEALED: LazyLock<RwLock<HashSet<usize, rapidhash::fast::RandomState>>> = LazyLock::new(RwLock::default);

/// Makes an object fit for a static, with all that it refers to.
pub fn shared<T: AsObject>(object: T) -> T {
    share(object.as_object());
    object
}

pub(crate) fn share(root: &PyObject) {
    let mut pending = vec![root.to_owned()];
    while let Some(object) = pending.pop() {
        let mut reach = |referent: &PyObject| {
            if !referent.is_immortal() {
                pending.push(referent.to_owned());
            }
        };
        object.get_weak_references().iter().flatten().for_each(|reference| reach(reference.as_object()));
        heap::untrack(&object);
        object.make_immortal();
        object.for_each_referent(&mut reach);
        let Some(class) = object.downcast_ref::<PyType>() else { continue };
        SEALED.write().insert(ptr::from_ref(&class.attributes).addr());
        if let Some(names) = &class.heaptype_ext {
            reach(names.name.read().as_object());
            reach(names.qualname.read().as_object());
        }
    }
}

/// Seals the classes that the context was made with.
pub(crate) fn share_context(context: &Context) {
    let mut pending: Vec<PyObjectRef> = vec![context.types.object_type.to_owned().into()];
    while let Some(class) = pending.pop() {
        share(&class);
        let subclasses = class.downcast_ref::<PyType>().map(|class| class.subclasses.read().clone());
        pending.extend(subclasses.iter().flatten().filter_map(|subclass| subclass.upgrade()));
    }
}

pub(crate) fn is_shared(class: &PyType) -> bool {
    // SAFETY: a class is always an object's payload.
    unsafe { &*Py::from_payload_ptr(class) }.as_object().is_immortal()
}

/// A native class is immortal from its start, and sealed once it has its methods.
pub(crate) fn is_sealed(class: &PyType) -> bool {
    is_shared(class) && SEALED.read().contains(&ptr::from_ref(&class.attributes).addr())
}

/// Whether an object is shared, and of a kind that has attributes to set.
#[inline]
pub(crate) fn could_be_changed(object: &PyObject) -> bool {
    let is_changeable = || {
        Instance::of(object).is_some()
            || object.downcastable::<PyNativeFunction>()
            || object.downcastable::<PyProperty>()
    };
    object.is_immortal() && is_changeable()
}

/// For what a class keeps outside its namespace.
pub(crate) fn check_unshared(class: &PyType, name: &str, vm: &VirtualMachine) -> PyResult<()> {
    if is_shared(class) {
        return Err(
            vm.new_type_error(format!("cannot set '{name}' attribute of immutable type '{}'", class.slot_name()))
        );
    }
    Ok(())
}

/// The running interpreter's copy of a sealed namespace, if it has changed that.
#[inline]
pub(crate) fn copy_of(namespace: &TypeNamespace) -> Option<&TypeNamespace> {
    local::find(namespace)
}

/// The copy to change in place of a namespace, if that is sealed.
pub(crate) fn copy_to_change(namespace: &TypeNamespace) -> Option<&TypeNamespace> {
    if !SEALED.read().contains(&ptr::from_ref(namespace).addr()) {
        return None;
    }
    local::find_or_make(namespace, || TypeNamespace::from(namespace.attributes(Context::genesis())))
}

/// The list that holds the running interpreter's classes that derive from this one.
pub(crate) fn own_subclasses(class: &PyType) -> &Subclasses {
    let own = is_shared(class).then(|| local::find_or_make(&class.subclasses, Subclasses::default));
    own.flatten().unwrap_or(&class.subclasses)
}

/// Those that the running interpreter can see.
pub(crate) fn subclasses(class: &PyType) -> Vec<PyRef<PyWeak>> {
    let mut all = class.subclasses.read().clone();
    if let Some(own) = is_shared(class).then(|| local::find::<_, Subclasses>(&class.subclasses)).flatten() {
        all.extend(own.read().iter().cloned());
    }
    all
}

pub(crate) fn add_subclass(class: &PyType, subclass: PyRef<PyWeak>) {
    let mut list = own_subclasses(class).write();
    // Dead ones are dropped whenever the list would have to grow.
    if list.len() == list.capacity() {
        list.retain(|reference| !reference.is_dead());
        let alive = list.len();
        list.reserve(alive);
    }
    list.push(subclass);
}
