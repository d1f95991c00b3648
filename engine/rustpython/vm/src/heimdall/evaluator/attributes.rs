//! Loading and storing attributes.
//!
//! An operation keeps the version of the last class that it saw. `detail` is then the name's place among the inline
//! values. Otherwise `cached` is the offset of one of the `__slots__`, or for a method the function.

use std::ptr;
use std::sync::atomic::Ordering::Relaxed;

use super::calls::{Buffer, call_borrowing};
use super::cursor::{Cursor, Slot};
use super::program::{Kind, NO_VERSION, Op};
use crate::builtins::descriptor::PyMemberDescriptor;
use crate::builtins::{PyClassMethod, PyDict, PyModule, PyProperty, PyStaticMethod, PyStrInterned, PyType};
use crate::heimdall::attributes::cache::{Found, Role};
use crate::heimdall::attributes::inline::{Instance, NO_SLOT};
use crate::heimdall::objects::known::{Known, exact};
use crate::heimdall::objects::part;
use crate::types::{GetattroFunc, fn_addr, getattro_wrapper};
use crate::vm::PyMethod;
use crate::{AsObject, Py, PyObject, PyObjectRef, PyResult, VirtualMachine, identifier};

#[inline(always)]
fn is_cached(op: &Op, owner: &PyObject) -> bool {
    owner.class().tp_version_tag.load(Relaxed) == op.version.get()
}

#[inline(always)]
fn slot_cell(op: &Op, owner: &PyObject) -> *mut Slot {
    part(owner, op.cached.get().cast_signed())
}

#[inline(always)]
pub(super) fn load_cached(at: Cursor) -> Option<()> {
    let (op, owner) = (at.op(), Some(at.a()).filter(|owner| is_cached(at.op(), owner))?);
    // SAFETY: the class is the one for which the place was found.
    let value = unsafe {
        if op.detail.get() == NO_SLOT {
            (*slot_cell(op, owner)).as_deref()
        } else {
            Instance::assume(owner).get(op.detail.get())
        }
    };
    let value = value?.to_owned();
    at.release(op.a);
    at.write(op.target, value);
    Some(())
}

#[inline(always)]
fn write_method(at: Cursor, function: PyObjectRef) {
    at.write(at.op().target.plus(1), at.take(at.op().a));
    at.write(at.op().target, function);
}

/// `extra` says whether the class gives its instances a dict.
#[inline(always)]
pub(super) fn load_cached_method(at: Cursor) -> Option<()> {
    let (op, owner) = (at.op(), Some(at.a()).filter(|owner| is_cached(at.op(), owner))?);
    // SAFETY: the class is the one that holds the function.
    unsafe {
        let may_hide = |instance: Instance<'_>| instance.dict().is_some() || instance.get(op.detail.get()).is_some();
        let function = &*ptr::with_exposed_provenance::<PyObject>(op.cached.get());
        (op.extra.get() == 0 || !may_hide(Instance::assume(owner))).then(|| write_method(at, function.to_owned()))
    }
}

#[inline(always)]
pub(super) fn store_cached(at: Cursor) -> Option<()> {
    let (op, owner) = (at.op(), Some(at.a()).filter(|owner| is_cached(at.op(), owner))?);
    // SAFETY: the class is the one for which the place was found.
    let old = unsafe {
        match op.detail.get() {
            NO_SLOT => slot_cell(op, owner).replace(Some(at.take(op.target))),
            slot => Some(Instance::assume(owner)).filter(|it| it.has_room(slot))?.set(slot, at.take(op.target)),
        }
    };
    drop(old);
    at.release(op.a);
    Some(())
}

fn remember(op: &Op, found: &Found, slot: u8, cached: usize) {
    op.version.set(if found.version == 0 { NO_VERSION } else { found.version });
    op.detail.set(slot);
    op.cached.set(cached);
}

fn member<'a>(found: &Found) -> Option<&'a Py<PyMemberDescriptor>> {
    found.value()?.downcast_ref()
}

enum Attribute {
    Value(PyResult),
    Method(PyObjectRef),
}

/// Follows `object.__getattribute__` as far as that finds something without running a descriptor of unknown kind.
#[inline(always)]
fn of_instance(
    op: &Op,
    owner: &PyObject,
    name: &'static PyStrInterned,
    has_hook: bool,
    vm: &VirtualMachine,
) -> Option<Attribute> {
    let (found, is_call) = (vm.state.local.attributes.find(owner.class(), name), op.kind == Kind::LoadMethod);
    let value = |value: &PyObject| Some(Attribute::Value(Ok(value.to_owned())));
    match found.role {
        Role::Slot => {
            let offset = member(&found)?.slot_offset()?;
            if !is_call {
                remember(op, &found, NO_SLOT, offset.cast_unsigned());
            }
            return owner.get_slot(offset).map(|it| Attribute::Value(Ok(it)));
        }
        // An `AttributeError` from the getter would have to go to `__getattr__`.
        Role::Property if !has_hook => {
            let (getter, mut buffer) = (exact::<PyProperty>(found.value()?)?.get_fget()?, Buffer::new());
            buffer.push(owner);
            let result = call_borrowing(&getter, &mut buffer, &[], vm)?;
            let explain = |error: &_| vm.set_attribute_error_context(error, owner.to_owned(), name.to_owned());
            return Some(Attribute::Value(result.inspect_err(|error| explain(error))));
        }
        Role::Property | Role::Other => return None,
        Role::Absent | Role::Plain | Role::Method => {}
    }
    let instance = Instance::of(owner);
    if let Some(dict) = instance.and_then(Instance::dict) {
        let entries = &exact::<PyDict>(dict.as_object())?.entries;
        if let Some(position) = entries.find_name(name).ok()? {
            return Some(Attribute::Value(Ok(entries.value_at(position))));
        }
    } else if let Some(own) = instance.and_then(|it| it.get(found.slot)) {
        if !is_call {
            remember(op, &found, found.slot, 0);
        }
        return value(own);
    }
    match found.role {
        Role::Plain => value(found.value()?),
        Role::Method if is_call => {
            remember(op, &found, found.slot, ptr::from_ref(found.value()?).expose_provenance());
            op.extra.set(instance.is_some().into());
            Some(Attribute::Method(found.value()?.to_owned()))
        }
        _ => None,
    }
}

/// A class's own attribute that is given as it is, a static method, or a class method that is about to be called.
fn of_class(op: &Op, class: &Py<PyType>, name: &'static PyStrInterned, vm: &VirtualMachine) -> Option<Attribute> {
    let cache = &vm.state.local.attributes;
    matches!(cache.find(class.class(), name).role, Role::Absent | Role::Plain | Role::Method).then_some(())?;
    let value = cache.find(class, name).value()?;
    if let Some(method) = exact::<PyStaticMethod>(value) {
        return Some(Attribute::Value(Ok(method.callable.load_owned())));
    }
    if let Some(method) = exact::<PyClassMethod>(value).filter(|_| op.kind == Kind::LoadMethod) {
        return Some(Attribute::Method(method.callable.load_owned()));
    }
    let is_as_it_is = exact::<crate::builtins::function::PyFunction>(value).is_some()
        || value.class().slots.descr_get.load().is_none();
    is_as_it_is.then(|| Attribute::Value(Ok(value.to_owned())))
}

#[inline(always)]
fn find(op: &Op, owner: &PyObject, name: &'static PyStrInterned, vm: &VirtualMachine) -> Option<Attribute> {
    let getter = |class: &PyType| class.slots.getattro.load().map(fn_addr);
    let (class, object) = (owner.class(), vm.ctx.types.object_type);
    let has_only_a_fallback = || {
        let lookup =
            |class| vm.state.local.attributes.find(class, identifier!(vm, __getattribute__)).value().map(ptr::from_ref);
        class.is(PyModule::exact_class())
            || getter(class) == Some(fn_addr(getattro_wrapper as GetattroFunc)) && lookup(class) == lookup(object)
    };
    let is_plain = getter(class) == getter(object);
    if is_plain || has_only_a_fallback() {
        of_instance(op, owner, name, !is_plain, vm)
    } else if getter(class) == getter(PyType::exact_class()) {
        of_class(op, owner.downcast_ref()?, name, vm)
    } else {
        None
    }
}

#[inline(never)]
pub(super) fn load(at: Cursor, vm: &VirtualMachine) -> PyResult<()> {
    let (op, owner, name) = (at.op(), at.a(), at.name());
    let found = match find(op, owner, name, vm) {
        Some(found) => found,
        None if op.kind == Kind::LoadAttribute => Attribute::Value(owner.get_attr(name, vm)),
        None => match PyMethod::get(owner.to_owned(), name, vm)? {
            PyMethod::Function { func, .. } => Attribute::Method(func),
            PyMethod::Attribute(value) => Attribute::Value(Ok(value)),
        },
    };
    let value = match found {
        Attribute::Value(value) => value?,
        Attribute::Method(function) => {
            write_method(at, function);
            return Ok(());
        }
    };
    at.release(op.a);
    at.write(op.target, value);
    Ok(())
}

#[inline(never)]
pub(super) fn store(at: Cursor, vm: &VirtualMachine) -> PyResult<()> {
    let (op, owner, name) = (at.op(), at.a(), at.name());
    let setter = |class: &PyType| class.slots.setattro.load().map(fn_addr);
    if setter(owner.class()) == setter(vm.ctx.types.object_type) && !owner.is_immortal() {
        let found = vm.state.local.attributes.find(owner.class(), name);
        match found.role {
            Role::Absent | Role::Plain | Role::Method if found.slot != NO_SLOT => remember(op, &found, found.slot, 0),
            Role::Slot => {
                let offset = member(&found).filter(|it| !it.member.readonly()).and_then(|it| it.slot_offset());
                offset.inspect(|offset| remember(op, &found, NO_SLOT, offset.cast_unsigned()));
            }
            _ => {}
        }
        if store_cached(at).is_some() {
            return Ok(());
        }
    }
    owner.set_attr(name, at.take(op.target), vm)?;
    at.release(op.a);
    Ok(())
}
