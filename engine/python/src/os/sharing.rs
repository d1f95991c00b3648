//! `_heimdall_sharing`: what the interpreters of a session share by name, for `multiprocessing`.
//! `python/_heimdall_sharing.pyi` has the types.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use heimdall_base::Monitor;
use heimdall_vfs::ErrorKind;
pub(super) use module::module_def;
use parking_lot::Mutex;
use rustpython_vm::{PyResult, VirtualMachine};

use super::arguments::OrRaise;
use crate::process::Process;

type Shared<T> = Arc<Monitor<T>>;
/// The device of the session's root, which no other session has, and the name.
type Key = (u64, String);

/// A thing lasts while some interpreter holds it.
struct Names<T>(Mutex<BTreeMap<Key, Weak<Monitor<T>>>>);

impl<T: Send + 'static> Names<T> {
    const fn new() -> Self {
        Self(Mutex::new(BTreeMap::new()))
    }

    /// Gives `new` the name, or else finds what has it.
    fn open(&self, name: String, new: Option<T>, vm: &VirtualMachine) -> PyResult<Shared<T>> {
        let key = (Process::of(vm)?.fs().metadata("/").or_raise(vm)?.device, name);
        let mut names = self.0.lock();
        let found = match new {
            None => names.get(&key).and_then(Weak::upgrade).ok_or(ErrorKind::NotFound),
            Some(new) => {
                let shared = Arc::new(Monitor::new(new));
                // Sweeping at every power of two keeps the cost of each name constant.
                if names.len().is_power_of_two() {
                    names.retain(|_, it| it.strong_count() > 0);
                }
                names.insert(key, Arc::downgrade(&shared));
                Ok(shared)
            }
        };
        drop(names);
        found.or_raise(vm)
    }
}

#[rustpython_vm::pymodule(name = "_heimdall_sharing")]
mod module {
    use std::collections::VecDeque;
    use std::fmt;

    use heimdall_command::{Device, Stream};
    use heimdall_vfs::ErrorKind;
    use rustpython_vm::function::{ArgBytesLike, ArgIntoFloat};
    use rustpython_vm::{Py, PyPayload, PyResult, VirtualMachine, pyclass};

    use super::{Names, Shared};
    use crate::os::arguments::{OrRaise, deadline};
    use crate::process::Process;

    macro_rules! opaque {
        ($($name:ident),*) => {$(
            impl fmt::Debug for $name {
                fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                    formatter.write_str(stringify!($name))
                }
            }
        )*};
    }
    opaque!(Semaphore, Memory, Mailbox);

    #[pyattr]
    #[pyclass(name = "Semaphore")]
    #[derive(PyPayload)]
    struct Semaphore(Shared<u32>);

    #[pyfunction]
    fn semaphore(name: String, value: Option<u32>, vm: &VirtualMachine) -> PyResult<Semaphore> {
        static NAMES: Names<u32> = Names::new();
        NAMES.open(name, value, vm).map(Semaphore)
    }

    #[pyclass(flags(DISALLOW_INSTANTIATION))]
    impl Semaphore {
        #[pymethod]
        fn acquire(this: &Py<Self>, seconds: Option<ArgIntoFloat>, vm: &VirtualMachine) -> PyResult<bool> {
            let take = |value: &mut u32| value.checked_sub(1).map(|less| *value = less);
            let deadline = deadline(seconds);
            let taken = Process::of(vm)?.blocking(vm, |cancel| this.0.wait(cancel, Some(deadline), take))?;
            Ok(taken.or_raise(vm)?.is_some())
        }

        /// Says whether there was room below `most`.
        #[pymethod]
        fn release(this: &Py<Self>, most: u32) -> bool {
            this.0.update(|value| (*value < most).then(|| *value += 1).is_some())
        }

        #[pymethod]
        fn value(this: &Py<Self>) -> u32 {
            this.0.peek(|value| *value)
        }
    }

    #[pyattr]
    #[pyclass(name = "Memory")]
    #[derive(PyPayload)]
    struct Memory(Shared<Vec<u8>>);

    #[pyfunction]
    fn memory(name: String, size: Option<usize>, vm: &VirtualMachine) -> PyResult<Memory> {
        static NAMES: Names<Vec<u8>> = Names::new();
        if size.unwrap_or(0) > Process::of(vm)?.memory_left() {
            return Err(vm.no_memory_error());
        }
        NAMES.open(name, size.map(|size| vec![0; size]), vm).map(Memory)
    }

    #[pyclass(flags(DISALLOW_INSTANTIATION))]
    impl Memory {
        #[pymethod]
        fn read(this: &Py<Self>, start: usize, size: usize, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
            let bytes = this.0.peek(|bytes| Some(bytes.get(start..)?.get(..size)?.to_vec()));
            bytes.ok_or_else(|| vm.new_index_error("invalid index"))
        }

        #[pymethod]
        fn write(this: &Py<Self>, start: usize, data: ArgBytesLike, vm: &VirtualMachine) -> PyResult<()> {
            let data = data.borrow_buf();
            let copy = |bytes: &mut Vec<u8>| {
                bytes.get_mut(start..)?.get_mut(..data.len())?.copy_from_slice(&data);
                Some(())
            };
            this.0.update(copy).ok_or_else(|| vm.new_index_error("invalid index"))
        }
    }

    /// A closed one has no queue.
    type Letters = Option<VecDeque<Stream>>;

    /// Carries open descriptors from one interpreter to another.
    #[pyattr]
    #[pyclass(name = "Mailbox")]
    #[derive(PyPayload)]
    struct Mailbox(Shared<Letters>);

    #[pyfunction]
    fn mailbox(name: String, create: bool, vm: &VirtualMachine) -> PyResult<Mailbox> {
        static NAMES: Names<Letters> = Names::new();
        NAMES.open(name, create.then(|| Some(VecDeque::new())), vm).map(Mailbox)
    }

    /// Closes its mailbox when it is dropped.
    struct Owner(Shared<Letters>);

    impl Device for Owner {}

    impl Drop for Owner {
        fn drop(&mut self) {
            drop(self.0.update(Option::take));
        }
    }

    #[pyclass(flags(DISALLOW_INSTANTIATION))]
    impl Mailbox {
        /// A descriptor that closes the mailbox with itself, and so at the latest when its script ends.
        #[pymethod]
        fn own(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<u32> {
            Process::of(vm)?.add(Stream::new(Owner(this.0.clone())), None).or_raise(vm)
        }

        /// Puts in a copy of a descriptor.
        #[pymethod]
        fn post(this: &Py<Self>, descriptor: i32, vm: &VirtualMachine) -> PyResult<()> {
            let stream = Process::of(vm)?.stream(descriptor).or_raise(vm)?;
            let posted = this.0.update(|letters| letters.as_mut().map(|letters| letters.push_back(stream)));
            posted.ok_or(ErrorKind::NotFound).or_raise(vm)
        }

        /// Waits for a descriptor.
        #[pymethod]
        fn take(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<u32> {
            let process = Process::of(vm)?;
            let next = |letters: &mut Letters| letters.as_mut().map_or(Some(None), |it| it.pop_front().map(Some));
            let stream = process.blocking(vm, |cancel| this.0.wait(cancel, None, next))?.or_raise(vm)?.flatten();
            process.add(stream.ok_or(ErrorKind::BadDescriptor).or_raise(vm)?, None).or_raise(vm)
        }

        /// How many descriptors wait in it, unless it is closed.
        #[pymethod]
        fn count(this: &Py<Self>) -> Option<usize> {
            this.0.peek(|letters| letters.as_ref().map(VecDeque::len))
        }
    }
}
