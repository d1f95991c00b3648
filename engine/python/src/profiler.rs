//! `_heimdall_profiler`: the counting behind `cProfile`. `python/_heimdall_profiler.pyi` has the types.

use std::collections::HashMap;

pub(super) use module::module_def;
use rustpython_vm::PyObjectRef;

/// The calls of one function, or those from one caller.
#[derive(Debug, Default)]
struct Counts {
    calls: u64,
    recursive_calls: u64,
    total_time: f64,
    own_time: f64,
    /// How many are under way.
    depth: u32,
}

impl Counts {
    fn finish(&mut self, total_time: f64, own_time: f64) {
        self.depth = self.depth.saturating_sub(1);
        self.calls += 1;
        self.own_time += own_time;
        // The outermost call's time covers those inside it.
        if self.depth == 0 { self.total_time += total_time } else { self.recursive_calls += 1 }
    }
}

#[derive(Debug, Eq, Hash, PartialEq)]
enum Key {
    /// The address of a code object, which its entry keeps alive.
    Code(usize),
    Native(String),
}

#[derive(Debug)]
struct Entry {
    /// A code object, or the label of a native function.
    code: PyObjectRef,
    counts: Counts,
    /// By their entries' numbers.
    callees: HashMap<usize, Counts>,
}

#[derive(Debug)]
struct Call {
    entry: usize,
    start: f64,
    time_in_callees: f64,
}

#[derive(Debug, Default)]
struct Table {
    numbers: HashMap<Key, usize>,
    entries: Vec<Entry>,
    calls: Vec<Call>,
    /// For each event that has begun and not ended: whether it is native, and whether it is among the `calls`.
    events: Vec<(bool, bool)>,
}

impl Table {
    fn add(&mut self, key: Key, code: PyObjectRef) -> usize {
        *self.numbers.entry(key).or_insert_with(|| {
            self.entries.push(Entry { code, counts: Counts::default(), callees: HashMap::new() });
            self.entries.len() - 1
        })
    }

    fn counts_from_caller(&mut self, entry: usize) -> Option<&mut Counts> {
        Some(self.entries[self.calls.last()?.entry].callees.entry(entry).or_default())
    }

    fn begin(&mut self, entry: Option<usize>, is_native: bool, start: f64) {
        self.events.push((is_native, entry.is_some()));
        let Some(entry) = entry else { return };
        self.entries[entry].counts.depth += 1;
        if let Some(counts) = self.counts_from_caller(entry) {
            counts.depth += 1;
        }
        self.calls.push(Call { entry, start, time_in_callees: 0.0 });
    }

    fn end(&mut self, now: f64) {
        let Some(call) = self.events.pop().filter(|(_, is_counted)| *is_counted).and_then(|_| self.calls.pop()) else {
            return;
        };
        let (total_time, own_time) = (now - call.start, now - call.start - call.time_in_callees);
        self.entries[call.entry].counts.finish(total_time, own_time);
        if let Some(counts) = self.counts_from_caller(call.entry) {
            counts.finish(total_time, own_time);
        }
        if let Some(caller) = self.calls.last_mut() {
            caller.time_in_callees += total_time;
        }
    }
}

#[rustpython_vm::pymodule(name = "_heimdall_profiler")]
mod module {
    use std::time::Instant;

    use parking_lot::Mutex;
    use rustpython_vm::builtins::PyStrRef;
    use rustpython_vm::{AsObject, Py, PyObjectRef, PyPayload, PyResult, VirtualMachine, pyclass};

    use super::{Counts, Key, Table};

    /// No Python code runs while its table is locked.
    #[pyattr]
    #[pyclass(name = "Tally")]
    #[derive(Debug, PyPayload)]
    struct Tally {
        table: Mutex<Table>,
        timer: Option<PyObjectRef>,
        /// Names a native function, or gives None if it is not to be counted.
        label: PyObjectRef,
        began: Instant,
    }

    #[pyfunction]
    fn tally(timer: Option<PyObjectRef>, label: PyObjectRef) -> Tally {
        Tally { table: Mutex::default(), timer, label, began: Instant::now() }
    }

    #[pyclass(flags(DISALLOW_INSTANTIATION))]
    impl Tally {
        fn now(&self, vm: &VirtualMachine) -> PyResult<f64> {
            match &self.timer {
                Some(timer) => Ok(timer.call((), vm)?.try_float(vm)?.to_f64()),
                None => Ok(self.began.elapsed().as_secs_f64()),
            }
        }

        /// As in CPython, only a built-in function counts, and only if Python code called it.
        fn native_entry(&self, callable: PyObjectRef, vm: &VirtualMachine) -> PyResult<Option<usize>> {
            let kinds = [vm.ctx.types.builtin_function_or_method_type, vm.ctx.types.method_descriptor_type];
            let is_nested = self.table.lock().events.last().is_some_and(|(is_native, _)| *is_native);
            if is_nested || !kinds.iter().any(|kind| callable.fast_isinstance(kind)) {
                return Ok(None);
            }
            let text = |name| -> PyResult<String> {
                let value = vm.get_attribute_opt(&callable, name)?.and_then(|it| it.try_into_value::<String>(vm).ok());
                Ok(value.unwrap_or_default())
            };
            let key = Key::Native(text("__module__")? + " " + &text("__qualname__")?);
            if let Some(known) = self.table.lock().numbers.get(&key) {
                return Ok(Some(*known));
            }
            let label = self.label.call((callable,), vm)?;
            Ok((!vm.is_none(&label)).then(|| self.table.lock().add(key, label)))
        }

        /// For `sys.setprofile`.
        #[pymethod]
        fn record(
            this: &Py<Self>,
            frame: PyObjectRef,
            event: PyStrRef,
            value: PyObjectRef,
            vm: &VirtualMachine,
        ) -> PyResult<()> {
            let (entry, is_native) = match event.to_str() {
                Some("call") => {
                    let code = frame.get_attr("f_code", vm)?;
                    (Some(this.table.lock().add(Key::Code(code.get_id()), code)), false)
                }
                Some("c_call") => (this.native_entry(value, vm)?, true),
                _ => return this.now(vm).map(|now| this.table.lock().end(now)),
            };
            this.now(vm).map(|now| this.table.lock().begin(entry, is_native, now))
        }

        /// Ends the calls that are under way. With a label, counts the call that stopped the profiler first.
        #[pymethod]
        fn stop(this: &Py<Self>, label: Option<String>, vm: &VirtualMachine) -> PyResult<()> {
            let label = label.map(|label| (Key::Native(label.clone()), vm.new_pyobj(label)));
            let (now, mut table) = (this.now(vm)?, this.table.lock());
            let entry = label.map(|(key, label)| table.add(key, label));
            table.begin(entry, true, now);
            while !table.events.is_empty() {
                table.end(now);
            }
            Ok(())
        }

        /// For each function: its code, its counts, and the code and counts of each function that it called.
        #[pymethod]
        fn rows(this: &Py<Self>, vm: &VirtualMachine) -> Vec<PyObjectRef> {
            let table = this.table.lock();
            let row = |code: &PyObjectRef, it: &Counts| {
                vm.new_pyobj((code.clone(), it.calls, it.recursive_calls, it.total_time, it.own_time))
            };
            let rows = table.entries.iter().filter(|entry| entry.counts.calls > 0).map(|entry| {
                let callees = entry.callees.iter().map(|(callee, counts)| row(&table.entries[*callee].code, counts));
                vm.new_pyobj((row(&entry.code, &entry.counts), callees.collect::<Vec<_>>()))
            });
            rows.collect()
        }
    }
}
