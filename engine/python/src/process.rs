//! What an operating system would keep for one interpreter.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::{Arc, Weak};

use heimdall_base::CancelToken;
use heimdall_command::stream::{Limit, Resource};
use heimdall_command::{Descriptors, Programs, Stream};
use heimdall_runtime::{Job, Limits};
use heimdall_vfs::{Error, ErrorKind, Vfs, WriteScope};
use jiff::tz::TimeZone;
use parking_lot::{Mutex, RwLock};
use rustpython_vm::heimdall::hooks::{self, Hooks};
use rustpython_vm::{PyResult, VirtualMachine};

use super::children::{self, Children};
use super::interrupt::Interrupt;
use super::signals::Signals;
use super::threads::{GuestThread, Threads};
use super::writers::Writers;
use super::{Catalogue, Host};

/// By interpreter. A native function gets only the VM, and all threads of an interpreter share one process.
static PROCESSES: RwLock<BTreeMap<i64, Weak<Process>>> = RwLock::new(BTreeMap::new());

/// One interpreter's files, children, limits and interrupts.
pub struct Process {
    /// The main thread's.
    pub(crate) interrupt: Arc<Interrupt>,
    pub(crate) threads: Threads,
    pub(crate) children: Children,
    pub(crate) writers: Writers,
    pub(crate) catalogue: &'static Catalogue,
    pub(crate) limits: Limits,
    pub(crate) zone: Mutex<TimeZone>,
    state: Mutex<State>,
}

struct State {
    fs: Vfs,
    descriptors: Descriptors,
    /// The path of each descriptor that is open on a folder.
    folders: BTreeMap<u32, Vec<u8>>,
    non_blocking: BTreeSet<i32>,
    /// Where it was set. Otherwise only the standard three are inherited.
    inheritable: BTreeMap<i32, bool>,
    signals: Arc<Signals>,
    /// The run that takes images.
    job: Weak<Job>,
}

impl Process {
    pub(crate) fn new(fs: Vfs, interrupt: Arc<Interrupt>, host: &Host) -> Arc<Self> {
        let descriptors = Descriptors::standard(Stream::null(), Stream::null(), Stream::null());
        let state = Mutex::new(State {
            fs,
            descriptors,
            folders: BTreeMap::new(),
            non_blocking: BTreeSet::new(),
            inheritable: BTreeMap::new(),
            signals: Arc::default(),
            job: Weak::new(),
        });
        Arc::new(Self {
            interrupt,
            children: Children::new(host.limits),
            threads: Threads::default(),
            writers: Writers::default(),
            catalogue: host.catalogue,
            limits: host.limits,
            zone: Mutex::new(TimeZone::UTC),
            state,
        })
    }

    pub(crate) fn attach(self: &Arc<Self>, vm: &VirtualMachine) {
        hooks::install(Hooks {
            on_signal: |vm| Self::of(vm)?.own_interrupt().handle_signal(vm),
            on_unraisable: |error, vm| Self::of(vm).is_ok_and(|it| it.own_interrupt().raise_again(error, vm)),
            on_spawn: |vm| Some(Self::of(vm).ok()?.threads.adopt(vm)),
        });
        let mut processes = PROCESSES.write();
        processes.retain(|_, process| process.strong_count() > 0);
        processes.insert(vm.state.interpreter_id, Arc::downgrade(self));
    }

    /// The one that `vm` runs in. Raises `SystemExit` if it has ended.
    pub fn of(vm: &VirtualMachine) -> PyResult<Arc<Self>> {
        let process = PROCESSES.read().get(&vm.state.interpreter_id).and_then(Weak::upgrade);
        process.ok_or_else(|| vm.new_system_exit(Vec::new().into()))
    }

    /// Takes on a run's directory and descriptors. Those that earlier runs opened stay.
    pub(crate) fn begin(&self, fs: Vfs, descriptors: Descriptors, programs: Programs, cancel: CancelToken) {
        self.children.begin(programs, cancel);
        let signals = children::signals_of(&descriptors).unwrap_or_else(|| self.signals().without_missed());
        let mut state = self.state.lock();
        (state.fs, state.signals) = (fs, signals);
        state.descriptors.inherit_limits(&descriptors);
        for (number, stream) in descriptors.iter() {
            state.descriptors.set(number, Some(stream.clone()));
        }
    }

    /// Lets go of the run's standard streams, so that nothing reaches them after it has ended.
    pub(crate) fn replace_standard_streams(&self, streams: [Stream; 3]) {
        let mut state = self.state.lock();
        for (number, stream) in (0..).zip(streams) {
            state.descriptors.set(number, Some(stream));
        }
    }

    pub(crate) fn show_images_in(&self, job: &Arc<Job>) {
        self.state.lock().job = Arc::downgrade(job);
    }

    pub(crate) fn job(&self) -> Option<Arc<Job>> {
        self.state.lock().job.upgrade()
    }

    /// The bytes that can still be allocated within the memory limit.
    pub fn memory_left(&self) -> usize {
        self.limits.memory.saturating_sub(heimdall_runtime::Allocator::used())
    }

    pub(crate) fn has_open_files(&self) -> bool {
        self.state.lock().descriptors.iter().any(|(number, _)| number > 2)
    }

    /// Whether every file could be saved.
    pub(crate) fn close_all(&self) -> bool {
        let mut state = self.state.lock();
        let streams: Vec<_> = state.descriptors.iter().map(|(_, stream)| stream.clone()).collect();
        state.descriptors = Descriptors::standard(Stream::null(), Stream::null(), Stream::null());
        state.folders.clear();
        state.non_blocking.clear();
        state.inheritable.clear();
        state.signals = Arc::default();
        drop(state);
        *self.zone.lock() = TimeZone::UTC;
        streams.into_iter().map(Stream::close).filter(Result::is_err).count() == 0
    }

    pub(crate) fn signals(&self) -> Arc<Signals> {
        self.state.lock().signals.clone()
    }

    /// After `os._exit` or a fatal signal, sees to it that no buffer reaches its file, and gives the exit status.
    pub(crate) fn close_if_ended(&self) -> Option<u8> {
        let ending = self.signals().ending()?;
        self.children.kill_workers();
        self.close_all();
        Some(ending.status())
    }

    pub(crate) fn end(&self) {
        self.threads.kill_all();
        self.children.kill_all();
        self.close_all();
    }

    /// That of the calling thread.
    pub(crate) fn own_interrupt(&self) -> Arc<Interrupt> {
        GuestThread::current().map_or_else(|| self.interrupt.clone(), |thread| thread.interrupt.clone())
    }

    pub(crate) fn fs(&self) -> Vfs {
        let fs = self.state.lock().fs.clone();
        if !GuestThread::current().is_some_and(|thread| thread.has_outlived_its_run()) {
            return fs;
        }
        // Its files are no part of the present run, whose stop would set them aside. An empty scope cannot fail to end.
        let ended = WriteScope::default();
        let _ = ended.finish();
        fs.with_scope(ended)
    }

    pub(crate) fn set_fs(&self, fs: Vfs) {
        let mut state = self.state.lock();
        state.fs = state.fs.scope().map_or_else(|| fs.clone(), |scope| fs.with_scope(scope.clone()));
    }

    pub(crate) fn descriptors(&self) -> Descriptors {
        self.state.lock().descriptors.clone()
    }

    pub(crate) fn stream(&self, descriptor: i32) -> io::Result<Stream> {
        self.state.lock().descriptors.get(number(descriptor)?).cloned()
    }

    pub(crate) fn folder(&self, descriptor: i32) -> Option<Vec<u8>> {
        self.state.lock().folders.get(&number(descriptor).ok()?).cloned()
    }

    pub(crate) fn is_blocking(&self, descriptor: i32) -> bool {
        !self.state.lock().non_blocking.contains(&descriptor)
    }

    pub(crate) fn set_blocking(&self, descriptor: i32, blocking: bool) {
        let numbers = &mut self.state.lock().non_blocking;
        if blocking {
            numbers.remove(&descriptor)
        } else {
            numbers.insert(descriptor)
        };
    }

    pub(crate) fn is_inheritable(&self, descriptor: i32) -> bool {
        self.state.lock().inheritable.get(&descriptor).copied().unwrap_or(descriptor < 3)
    }

    pub(crate) fn set_inheritable(&self, descriptor: i32, inheritable: bool) {
        self.state.lock().inheritable.insert(descriptor, inheritable);
    }

    pub(crate) fn set_limit(&self, resource: Resource, limit: Limit) {
        self.state.lock().descriptors.set_limit(resource, limit);
    }

    pub(crate) fn check_room(&self) -> io::Result<()> {
        let state = self.state.lock();
        let most = self.limits.open_files.min(state.descriptors.max_open());
        if state.descriptors.iter().filter(|(number, _)| *number < most).count() < most as usize {
            Ok(())
        } else {
            Err(self.too_many_files(&state.descriptors).into())
        }
    }

    fn too_many_files(&self, descriptors: &Descriptors) -> Error {
        let kind = ErrorKind::TooManyOpenFiles;
        if descriptors.max_open() < self.limits.open_files {
            return Error::new(kind, format!("{} (`ulimit -n` has set the limit)", kind.message()));
        }
        Error::new(kind, format!("{} {}", kind.message(), self.limits.shell.raised_by("Limits::open_files")))
    }

    /// Gives `stream` the lowest free number.
    pub(crate) fn add(&self, stream: Stream, folder: Option<Vec<u8>>) -> io::Result<u32> {
        let mut state = self.state.lock();
        let mut taken: Vec<u32> = state.descriptors.iter().map(|(number, _)| number).collect();
        taken.sort_unstable();
        let free = (0..self.limits.open_files.min(state.descriptors.max_open()))
            .find(|&number| taken.get(number as usize) != Some(&number));
        let free = free.ok_or_else(|| self.too_many_files(&state.descriptors))?;
        state.descriptors.set(free, Some(stream));
        state.folders.extend(folder.map(|folder| (free, folder)));
        Ok(free)
    }

    /// Points a descriptor at `stream`, or closes it, and gives what it pointed at.
    pub(crate) fn replace(&self, descriptor: i32, stream: Option<Stream>) -> io::Result<Option<Stream>> {
        let (mut state, number) = (self.state.lock(), number(descriptor)?);
        if number >= self.limits.open_files {
            return Err(ErrorKind::BadDescriptor.into());
        }
        state.folders.remove(&number);
        state.non_blocking.remove(&descriptor);
        state.inheritable.remove(&descriptor);
        Ok(state.descriptors.set(number, stream))
    }

    /// Makes a call that may block. Other threads go on meanwhile, and an interrupt ends the wait
    /// with its exception.
    pub fn blocking<T>(
        &self,
        vm: &VirtualMachine,
        mut call: impl FnMut(&CancelToken) -> io::Result<T>,
    ) -> PyResult<io::Result<T>> {
        let interrupt = self.own_interrupt();
        loop {
            let token = interrupt.token();
            match vm.allow_threads(|| call(&token)) {
                Err(_) if token.is_cancelled() => interrupt.handle_signal(vm)?,
                outcome => return Ok(outcome),
            }
        }
    }

    /// Whether this thread runs a `finally` block or the like, because of a stop. What it starts outlives that stop.
    pub(crate) fn is_cleaning_up(&self) -> bool {
        self.own_interrupt().is_cleaning_up()
    }

    /// Raises what is due to this thread. Unlike `check_signals`, it runs no Python code and lets no other thread run.
    pub fn check_interrupt(&self, vm: &VirtualMachine) -> PyResult<()> {
        self.own_interrupt().raise(vm)
    }
}

fn number(descriptor: i32) -> io::Result<u32> {
    u32::try_from(descriptor).map_err(|_| ErrorKind::BadDescriptor.into())
}
