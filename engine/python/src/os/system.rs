//! `_heimdall_system`: signals, file locks, limits and waiting, for the stand-ins of modules that few scripts import.
//! `python/_heimdall_system.pyi` has the types.

pub(super) use module::module_def;

#[rustpython_vm::pymodule(name = "_heimdall_system")]
mod module {
    use std::io;
    use std::time::{Duration, Instant};

    use heimdall_base::CancelToken;
    use heimdall_command::stream::{Limit, Resource};
    use heimdall_command::{Device, Stream};
    use heimdall_vfs::{ErrorKind, FileKind, LockKind};
    use rustpython_vm::builtins::PyInt;
    use rustpython_vm::function::{ArgIntoFloat, OptionalOption};
    use rustpython_vm::host_env::resource;
    use rustpython_vm::{PyObject, PyObjectRef, PyResult, VirtualMachine};

    use crate::os::arguments::{OrRaise, deadline, signal_number};
    use crate::process::Process;
    use crate::signals::Disposition;
    use crate::threads::GuestThread;
    use crate::workers::Worker;

    /// Between two looks at what cannot wake this thread.
    const SHORTEST_PAUSE: Duration = Duration::from_micros(50);
    const LONGEST_PAUSE: Duration = Duration::from_millis(2);

    /// 0 is the default action, 1 ignores the signal, and anything else has `_signal._deliver` called.
    #[pyfunction]
    fn set_disposition(number: i32, disposition: u8, vm: &VirtualMachine) -> PyResult<()> {
        let disposition = match disposition {
            0 => Disposition::Default,
            1 => Disposition::Ignore,
            _ => Disposition::Handle,
        };
        Process::of(vm)?.signals().set_disposition(signal_number(number, vm)?, disposition);
        Ok(())
    }

    /// The seconds that an interval timer had left, and its interval. With a `delay`, it is set anew.
    #[pyfunction]
    fn timer(which: usize, delay: Option<f64>, interval: f64, vm: &VirtualMachine) -> PyResult<(f64, f64)> {
        let duration = |seconds| Duration::try_from_secs_f64(seconds).map_err(|_| ErrorKind::InvalidInput).or_raise(vm);
        let setting = delay.map(duration).transpose()?.zip(Some(duration(interval)?));
        let which = Some(which).filter(|which| *which < 3).ok_or(ErrorKind::InvalidInput).or_raise(vm)?;
        let (left, interval) = Process::of(vm)?.signals().timer(which, setting);
        Ok((left.as_secs_f64(), interval.as_secs_f64()))
    }

    #[pyfunction]
    fn is_main_thread() -> bool {
        GuestThread::current().is_none()
    }

    /// Whether this thread is unwinding because its run was stopped.
    #[pyfunction]
    fn is_stopping(vm: &VirtualMachine) -> PyResult<bool> {
        Ok(Process::of(vm)?.is_cleaning_up())
    }

    /// Lets this script wait for tasks for as long as its parent lives.
    #[pyfunction]
    fn become_worker(vm: &VirtualMachine) -> PyResult<()> {
        let process = Process::of(vm)?;
        *process.signals().worker.lock() = Some(Worker::new(&process, vm));
        Ok(())
    }

    /// As `flock`. With `exclusive` None, it unlocks.
    #[pyfunction]
    fn lock(descriptor: i32, exclusive: Option<bool>, wait: bool, vm: &VirtualMachine) -> PyResult<()> {
        let process = Process::of(vm)?;
        let stream = process.stream(descriptor).or_raise(vm)?;
        let file = stream.as_file().ok_or(ErrorKind::Unsupported).or_raise(vm)?;
        let Some(exclusive) = exclusive else { return file.unlock().or_raise(vm) };
        let attempts = |cancel: &CancelToken| loop {
            match file.try_lock(if exclusive { LockKind::Exclusive } else { LockKind::Shared }) {
                Err(error) if wait && error.kind() == ErrorKind::WouldBlock => cancel.sleep(LONGEST_PAUSE)?,
                outcome => return Ok(outcome?),
            }
        };
        process.blocking(vm, attempts)?.or_raise(vm)
    }

    /// Whether it can be read, can be written, and appends.
    #[pyfunction]
    fn access_mode(descriptor: i32, vm: &VirtualMachine) -> PyResult<(bool, bool, bool)> {
        let stream = Process::of(vm)?.stream(descriptor).or_raise(vm)?;
        let (reads, writes) = stream.directions();
        Ok((reads, writes, stream.as_file().is_some_and(|file| file.appends())))
    }

    /// By the letter that `ulimit` has for it.
    fn resource(letter: u8) -> Resource {
        match letter {
            b'f' => Resource::FileSize,
            b'n' => Resource::OpenFiles,
            _ => Resource::Other(letter),
        }
    }

    /// The soft and the hard limit, if they were ever set.
    #[pyfunction]
    fn get_limit(letter: u8, vm: &VirtualMachine) -> PyResult<Option<(u64, u64)>> {
        Ok(Process::of(vm)?.descriptors().limits().get(resource(letter)).map(|limit| (limit.soft, limit.hard)))
    }

    #[pyfunction]
    fn set_limit(letter: u8, soft: u64, hard: u64, vm: &VirtualMachine) -> PyResult<()> {
        Process::of(vm).map(|process| process.set_limit(resource(letter), Limit { soft, hard }))
    }

    /// The session's limits on open files and on memory, and the memory that is left.
    #[pyfunction]
    fn session_limits(vm: &VirtualMachine) -> PyResult<(u32, usize, usize)> {
        Process::of(vm).map(|process| (process.limits.open_files, process.limits.memory, process.memory_left()))
    }

    /// The fields of `getrusage`.
    #[pyfunction]
    fn usage(who: i32, vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
        let it = resource::getrusage(who).or_raise(vm)?;
        let memory = [it.ru_maxrss, it.ru_ixrss, it.ru_idrss, it.ru_isrss, it.ru_minflt, it.ru_majflt, it.ru_nswap];
        let events = [it.ru_inblock, it.ru_oublock, it.ru_msgsnd, it.ru_msgrcv, it.ru_nsignals];
        let counts = memory.into_iter().chain(events).chain([it.ru_nvcsw, it.ru_nivcsw]);
        let times = [it.utime_secs(), it.stime_secs()].map(|seconds| vm.new_pyobj(seconds));
        Ok(times.into_iter().chain(counts.map(|count| vm.new_pyobj(count))).collect())
    }

    /// Of a number, or of anything with a `fileno` method.
    fn descriptor_of(file: &PyObject, vm: &VirtualMachine) -> PyResult<i32> {
        let number = file.downcast_ref_if_exact::<PyInt>(vm).and_then(|number| number.try_to_primitive::<i32>(vm).ok());
        if let Some(number @ 0..) = number {
            return Ok(number);
        }
        let extras = vm.import("_heimdall.posix_extras", 0)?.get_attr("posix_extras", vm)?;
        vm.call_method(&extras, "descriptor_of", (file.to_owned(),))?.try_into_value(vm)
    }

    /// Wait until some of the files are ready for reading or writing. None ever has an exceptional condition.
    #[pyfunction]
    fn select(
        rlist: Vec<PyObjectRef>,
        wlist: Vec<PyObjectRef>,
        _xlist: PyObjectRef,
        timeout: OptionalOption<ArgIntoFloat>,
        vm: &VirtualMachine,
    ) -> PyResult<(Vec<PyObjectRef>, Vec<PyObjectRef>, Vec<PyObjectRef>)> {
        let seconds = timeout.flatten().map(f64::from);
        if seconds.is_some_and(|seconds| seconds < 0.0) {
            return Err(vm.new_value_error("timeout must be non-negative"));
        }
        let (process, deadline) = (Process::of(vm)?, deadline(seconds));
        let streams = |files: &[PyObjectRef]| {
            files.iter().map(|it| process.stream(descriptor_of(it, vm)?).or_raise(vm)).collect::<PyResult<Vec<_>>>()
        };
        let (readers, writers) = (streams(&rlist)?, streams(&wlist)?);
        let mut pause = SHORTEST_PAUSE;
        let wait = |cancel: &CancelToken| loop {
            let now = Instant::now();
            let readable = readers.iter().map(|stream| stream.wait_readable(now, cancel));
            let ready: Vec<bool> =
                readable.chain(writers.iter().map(|it| Ok(it.is_writable()))).collect::<io::Result<_>>()?;
            if ready.contains(&true) || now >= deadline {
                return Ok(ready);
            }
            // Only one pipe can wake this thread, so it comes back now and then for the others.
            pause = LONGEST_PAUSE.min(pause * 2);
            let until = if ready.len() > 1 || readers.is_empty() { deadline.min(now + pause) } else { deadline };
            match readers.first() {
                Some(first) => drop(first.wait_readable(until, cancel)?),
                None => cancel.sleep(until - now)?,
            }
        };
        let mut ready = process.blocking(vm, wait)?.or_raise(vm)?.into_iter();
        let mut those_ready =
            |files: Vec<PyObjectRef>| files.into_iter().filter(|_| ready.next() == Some(true)).collect();
        Ok((those_ready(rlist), those_ready(wlist), Vec::new()))
    }

    /// One end of a `socketpair`.
    struct Duplex {
        reader: Stream,
        writer: Stream,
    }

    impl Device for Duplex {
        fn read(&self, buffer: &mut [u8], cancel: &CancelToken) -> io::Result<usize> {
            self.reader.read(buffer, cancel)
        }

        fn write(&self, bytes: &[u8], cancel: &CancelToken) -> io::Result<()> {
            self.writer.write(bytes, cancel)
        }

        fn wait_readable(&self, deadline: Instant, cancel: &CancelToken) -> io::Result<bool> {
            self.reader.wait_readable(deadline, cancel)
        }

        fn is_writable(&self) -> bool {
            self.writer.is_writable()
        }

        fn kind(&self) -> FileKind {
            FileKind::Socket
        }
    }

    #[pyfunction]
    fn socketpair(vm: &VirtualMachine) -> PyResult<(u32, u32)> {
        let (process, (first, to_first), (second, to_second)) = (Process::of(vm)?, Stream::pipe(), Stream::pipe());
        let add = |reader, writer| process.add(Stream::new(Duplex { reader, writer }), None).or_raise(vm);
        Ok((add(first, to_second)?, add(second, to_first)?))
    }
}
