//! Functions and collations that the user defines. The engine takes them only through its interface for C.

#![allow(unsafe_code, reason = "that interface passes pointers")]

use std::cmp::Ordering;
use std::collections::HashMap;
use std::ffi::CString;
use std::sync::Arc;

use parking_lot::Mutex;
use turso_core::hooks::take_is_for_window;
use turso_ext::{AggCtx, ContextDestructor, ValueDestructor, ValueType};

use crate::{Error, Result, Value, ValueRef};

type Scalar = dyn Fn(&[ValueRef]) -> Result<Value> + Send + Sync;
type Start = dyn Fn() -> Box<dyn Accumulator> + Send + Sync;
pub type Collation = Arc<dyn Fn(&str, &str) -> Ordering + Send + Sync>;

#[derive(Clone)]
pub enum Function {
    Scalar { call: Arc<Scalar>, is_deterministic: bool },
    Aggregate(Arc<Start>),
}

/// The state of an aggregate function for one group.
pub trait Accumulator: Send {
    fn step(&mut self, arguments: &[ValueRef]) -> Result<()>;
    /// In a window, a row leaves the frame.
    fn inverse(&mut self, arguments: &[ValueRef]) -> Result<()>;
    /// In a window, the result so far.
    fn value(&mut self) -> Result<Value>;
    fn finish(self: Box<Self>) -> Result<Value>;
}

#[derive(Default)]
pub(crate) struct Registry {
    /// By name in lower case, and by the number of arguments, where `None` takes any.
    functions: Mutex<HashMap<String, HashMap<Option<usize>, Function>>>,
    collations: Mutex<HashMap<String, Collation>>,
    /// The groups that are being summed up. A statement that fails leaves its own here.
    groups: Mutex<HashMap<usize, Box<dyn Accumulator>>>,
    /// Why a function failed, since the engine passes on only the words.
    pub failure: Mutex<Option<Error>>,
}

/// What the engine holds for one name.
struct Entry {
    registry: Arc<Registry>,
    name: String,
}

/// The optional parts of SQLite that the engine has. Django asks for them.
const COMPILE_OPTIONS: [&str; 2] = ["ENABLE_MATH_FUNCTIONS", "THREADSAFE"];

impl Registry {
    pub fn new() -> Self {
        let is_used = |arguments: &[ValueRef]| {
            let name = arguments[0].to_string().to_ascii_uppercase();
            Ok(Value::Integer(COMPILE_OPTIONS.contains(&name.trim_start_matches("SQLITE_")).into()))
        };
        let registry = Self::default();
        let function = Function::Scalar { call: Arc::new(is_used), is_deterministic: true };
        registry.define("sqlite_compileoption_used", Some(1), function);
        registry
    }

    pub fn has(&self, name: &str) -> bool {
        self.functions.lock().contains_key(&name.to_ascii_lowercase())
    }

    pub fn has_collation(&self, name: &str) -> bool {
        self.collations.lock().contains_key(&name.to_ascii_lowercase())
    }

    pub fn find(&self, name: &str, count: usize) -> Option<Function> {
        let functions = self.functions.lock();
        let forms = functions.get(name).or_else(|| functions.get(&name.to_ascii_lowercase()))?;
        forms.get(&Some(count)).or_else(|| forms.get(&None)).cloned()
    }

    pub fn define(&self, name: &str, count: Option<usize>, function: Function) {
        // Dropping the old one may run the user's code, so that waits until the lock is free.
        let _old = self.functions.lock().entry(name.to_ascii_lowercase()).or_default().insert(count, function);
    }

    pub fn define_collation(&self, name: &str, collation: Option<Collation>) {
        let name = name.to_ascii_lowercase();
        let _old = match collation {
            Some(collation) => self.collations.lock().insert(name, collation),
            None => self.collations.lock().remove(&name),
        };
    }

    /// Drops the state of all groups. No statement may be running.
    pub fn clear_groups(&self) {
        let _groups = std::mem::take(&mut *self.groups.lock());
    }

    pub fn clear(&self) {
        let _functions = std::mem::take(&mut *self.functions.lock());
        let _collations = std::mem::take(&mut *self.collations.lock());
    }

    fn context(self: &Arc<Self>, name: &str) -> usize {
        Box::into_raw(Box::new(Entry { registry: self.clone(), name: name.to_ascii_lowercase() })) as usize
    }

    pub fn install_all(self: &Arc<Self>, connection: &turso_core::Connection) {
        let mut names: Vec<_> = self.functions.lock().keys().cloned().collect();
        names.extend(self.collations.lock().keys().cloned());
        names.iter().for_each(|name| self.install(name, connection));
    }

    /// Tells the engine what this name now stands for. It keeps one function a name, so ours takes any number of arguments.
    pub fn install(self: &Arc<Self>, name: &str, connection: &turso_core::Connection) {
        let key = name.to_ascii_lowercase();
        match self.collations.lock().contains_key(&key) {
            true => connection.register_external_collation(key.clone(), self.context(name), compare, Some(release)),
            false => connection.unregister_external_collation(name),
        }
        let form = self.functions.lock().get(&key).and_then(|forms| {
            let count = forms.keys().next().copied().flatten().filter(|_| forms.len() == 1);
            Some((count.map_or(-1, |count| count as i32), forms.values().next()?.clone()))
        });
        let (Some((count, function)), Ok(c_name)) = (form, CString::new(name)) else { return };
        // SAFETY: the interface is used only before it is freed, and the caller has the connection to itself. Each context
        // is an `Entry`, which is what the callbacks take it for, and which `release` frees.
        unsafe {
            let (api, context, name) = (connection._build_turso_ext(), self.context(name), c_name.as_ptr());
            match function {
                Function::Scalar { is_deterministic, .. } => (api.register_scalar_function)(
                    api.ctx,
                    name,
                    count,
                    is_deterministic,
                    context,
                    call,
                    Some(release),
                    None,
                ),
                Function::Aggregate(_) => (api.register_aggregate_function)(
                    api.ctx,
                    name,
                    count,
                    context,
                    start,
                    step,
                    finish,
                    Some(release),
                    None,
                    None,
                ),
            };
            connection._free_extension_ctx(api);
        }
    }
}

impl Entry {
    /// # Safety
    /// The context comes from [`Registry::context`], and has not been released.
    unsafe fn of<'a>(context: usize) -> &'a Self {
        // SAFETY: the caller's promise.
        unsafe { &*(context as *const Self) }
    }

    fn answer(&self, outcome: Result<Value>) -> turso_ext::Value {
        match outcome {
            Ok(value) => value.into_engine().to_ffi(),
            Err(error) => {
                let message = error.message.clone();
                self.registry.failure.lock().get_or_insert(error);
                turso_ext::Value::error_with_message(message)
            }
        }
    }

    fn misuse(&self) -> Error {
        Error::sql(format!("misuse of function {}()", self.name))
    }
}

/// # Safety
/// `values` points to `count` values, which outlive the result.
unsafe fn arguments<'a>(count: i32, values: *const turso_ext::Value) -> Vec<ValueRef<'a>> {
    // SAFETY: the caller's promise. With no arguments the pointer is null, and is not read.
    let values = (0..count.max(0) as usize).map(|index| unsafe { &*values.add(index) });
    let convert = |value: &'a turso_ext::Value| match value.value_type() {
        ValueType::Integer => value.to_integer().map(ValueRef::Integer),
        ValueType::Float => value.to_float().map(ValueRef::Real),
        ValueType::Text => Some(ValueRef::Text(value.to_text().unwrap_or_default())),
        ValueType::Blob => Some(ValueRef::Blob(value.blob_ref().unwrap_or_default())),
        _ => None,
    };
    values.map(|value| convert(value).unwrap_or(ValueRef::Null)).collect()
}

unsafe extern "C" fn release(context: usize) {
    // SAFETY: the engine calls this once, when it drops the function.
    drop(unsafe { Box::from_raw(context as *mut Entry) });
}

unsafe extern "C" fn call(
    context: usize,
    count: i32,
    values: *const turso_ext::Value,
    _: Option<ContextDestructor>,
    _: Option<ValueDestructor>,
) -> turso_ext::Value {
    // SAFETY: the engine passes the context that it was given, and its arguments.
    let (entry, arguments) = unsafe { (Entry::of(context), arguments(count, values)) };
    entry.answer(match entry.registry.find(&entry.name, arguments.len()) {
        Some(Function::Scalar { call, .. }) => call(&arguments),
        _ => Err(entry.misuse()),
    })
}

/// The engine never reads through this pointer, so it is only a number, and a group that is given up leaks nothing.
unsafe extern "C" fn start(_context: usize) -> *mut AggCtx {
    std::ptr::without_provenance_mut(crate::storage::unique_number() as usize)
}

unsafe extern "C" fn step(
    context: usize,
    group: *mut AggCtx,
    count: i32,
    values: *const turso_ext::Value,
) -> turso_ext::Value {
    // SAFETY: as in `call`.
    let (entry, arguments) = unsafe { (Entry::of(context), arguments(count, values)) };
    let is_leaving = take_is_for_window();
    let earlier = entry.registry.groups.lock().remove(&group.addr());
    let mut accumulator = match (earlier, entry.registry.find(&entry.name, arguments.len())) {
        (Some(accumulator), _) => accumulator,
        (None, Some(Function::Aggregate(start))) => start(),
        _ => return entry.answer(Err(entry.misuse())),
    };
    let stepped = if is_leaving { accumulator.inverse(&arguments) } else { accumulator.step(&arguments) };
    entry.registry.groups.lock().insert(group.addr(), accumulator);
    entry.answer(stepped.map(|()| Value::Null))
}

unsafe extern "C" fn finish(context: usize, group: *mut AggCtx) -> turso_ext::Value {
    // SAFETY: as in `call`.
    let entry = unsafe { Entry::of(context) };
    let (goes_on, accumulator) = (take_is_for_window(), entry.registry.groups.lock().remove(&group.addr()));
    entry.answer(match accumulator {
        Some(mut accumulator) if goes_on => {
            let value = accumulator.value();
            entry.registry.groups.lock().insert(group.addr(), accumulator);
            value
        }
        Some(accumulator) => accumulator.finish(),
        None => Ok(Value::Null),
    })
}

unsafe extern "C" fn compare(
    context: usize,
    left: *const u8,
    left_len: usize,
    right: *const u8,
    right_len: usize,
) -> i32 {
    // SAFETY: the engine passes the context that it was given, and the parts of two slices.
    let (entry, left, right) = unsafe {
        (Entry::of(context), std::slice::from_raw_parts(left, left_len), std::slice::from_raw_parts(right, right_len))
    };
    let collation = entry.registry.collations.lock().get(&entry.name).cloned();
    collation.map_or(0, |collation| collation(&String::from_utf8_lossy(left), &String::from_utf8_lossy(right)) as i32)
}
