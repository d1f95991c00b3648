//! The `posix` module: the calls on files and descriptors. `_heimdall/posix_extras.py` adds the rest.

pub(super) use module::module_def;

#[rustpython_vm::pymodule(name = "posix")]
mod module {
    use std::io::{self, SeekFrom, Write};
    use std::time::Instant;

    use heimdall_base::CancelToken;
    use heimdall_command::{Device, Stream};
    use heimdall_vfs::{ErrorKind, File, FileKind, OpenOptions, Vfs};
    use rustpython_vm::builtins::PyListRef;
    use rustpython_vm::function::{ArgBytesLike, ArgIntoBool, ArgMemoryBuffer, FsPath};
    use rustpython_vm::types::PyStructSequence;
    use rustpython_vm::{FromArgs, PyObjectRef, PyResult, VirtualMachine, pyclass, pystruct_sequence};

    use crate::os::arguments::{OrRaise, PathArg, PathOrFd, decode, folder, os_error};
    use crate::os::stat::StatData;
    use crate::process::Process;

    // Linux's values, on every host.
    #[pyattr]
    const O_RDONLY: i32 = 0;
    #[pyattr]
    const O_WRONLY: i32 = 1;
    #[pyattr]
    const O_RDWR: i32 = 2;
    #[pyattr]
    const O_ACCMODE: i32 = 3;
    #[pyattr]
    const O_CREAT: i32 = 0o100;
    #[pyattr]
    const O_EXCL: i32 = 0o200;
    #[pyattr]
    const O_TRUNC: i32 = 0o1000;
    #[pyattr]
    const O_APPEND: i32 = 0o2000;
    #[pyattr]
    const O_NONBLOCK: i32 = 0o4000;
    #[pyattr]
    const O_DSYNC: i32 = 0o10_000;
    #[pyattr]
    const O_SYNC: i32 = 0o4_010_000;
    #[pyattr]
    const O_DIRECTORY: i32 = 0o200_000;
    #[pyattr]
    const O_NOFOLLOW: i32 = 0o400_000;
    #[pyattr]
    const F_OK: u32 = 0;
    #[pyattr]
    const X_OK: u32 = 1;
    #[pyattr]
    const W_OK: u32 = 2;
    #[pyattr]
    const R_OK: u32 = 4;

    /// A read may return less than was asked for, so a huge request needs no huge buffer.
    const MAX_READ: usize = 16 << 20;
    /// What a pipe with room takes without blocking.
    const PIPE_BUF: usize = 4096;

    #[pyattr]
    #[pystruct_sequence(name = "stat_result", module = "os", data = "StatData")]
    struct StatResult;

    #[pyclass(with(PyStructSequence))]
    impl StatResult {}

    #[derive(FromArgs)]
    struct PathAt {
        #[pyarg(any)]
        path: PathArg,
        #[pyarg(named, default, py_default = "None")]
        dir_fd: Option<i32>,
    }

    #[derive(FromArgs)]
    struct TwoPaths {
        #[pyarg(any)]
        src: PathArg,
        #[pyarg(any)]
        dst: PathArg,
        #[pyarg(named, default, py_default = "None")]
        src_dir_fd: Option<i32>,
        #[pyarg(named, default, py_default = "None")]
        dst_dir_fd: Option<i32>,
    }

    impl TwoPaths {
        fn call(
            &self,
            vm: &VirtualMachine,
            call: impl FnOnce(&Vfs, Vec<u8>, Vec<u8>) -> heimdall_vfs::Result<()>,
        ) -> PyResult<()> {
            let process = Process::of(vm)?;
            let attempt = || -> io::Result<()> {
                Ok(call(
                    &process.fs(),
                    self.src.at(self.src_dir_fd, &process)?,
                    self.dst.at(self.dst_dir_fd, &process)?,
                )?)
            };
            attempt().map_err(|error| os_error(error, &[&self.src, &self.dst], vm))
        }
    }

    #[derive(FromArgs)]
    struct FollowLinks {
        #[pyarg(named, default = true)]
        follow_symlinks: bool,
    }

    fn stream(descriptor: i32, vm: &VirtualMachine) -> PyResult<Stream> {
        Process::of(vm)?.stream(descriptor).or_raise(vm)
    }

    fn on_file(
        descriptor: i32,
        vm: &VirtualMachine,
        call: impl FnOnce(&File) -> heimdall_vfs::Result<()>,
    ) -> PyResult<()> {
        stream(descriptor, vm)?.as_file().ok_or(ErrorKind::InvalidInput.into()).and_then(call).or_raise(vm)
    }

    /// What a descriptor on a folder refers to.
    struct OpenFolder;

    impl Device for OpenFolder {
        fn read(&self, _buffer: &mut [u8], _cancel: &CancelToken) -> io::Result<usize> {
            Err(ErrorKind::IsADirectory.into())
        }

        fn kind(&self) -> FileKind {
            FileKind::Directory
        }
    }

    #[derive(FromArgs)]
    struct OpenArgs {
        #[pyarg(any)]
        path: PathArg,
        #[pyarg(any)]
        flags: i32,
        #[pyarg(any, default = 0o777)]
        mode: u32,
        #[pyarg(named, default, py_default = "None")]
        dir_fd: Option<i32>,
    }

    #[pyfunction]
    fn open(OpenArgs { path, flags, mode, dir_fd }: OpenArgs, vm: &VirtualMachine) -> PyResult<u32> {
        let has = |flag: i32| flags & flag == flag;
        let access = flags & O_ACCMODE;
        let options = OpenOptions::new()
            .read(access != O_WRONLY)
            .write(access != O_RDONLY)
            .append(has(O_APPEND) && access != O_RDONLY)
            .create(has(O_CREAT))
            .create_new(has(O_CREAT | O_EXCL))
            .truncate(has(O_TRUNC))
            .follow(!has(O_NOFOLLOW))
            .sync(has(O_DSYNC))
            .mode(mode);
        let process = Process::of(vm)?;
        let opened = path.call(dir_fd, vm, |fs, path| {
            // Refuse before opening: a file that is opened and then dropped is replaced by an empty one.
            process.check_room()?;
            let fs = &if process.is_cleaning_up() { fs.for_clean_up() } else { fs.clone() };
            match fs.open(path, options) {
                Err(error) if error.kind() == ErrorKind::IsADirectory && access == O_RDONLY && !has(O_CREAT) => {
                    process.add(Stream::new(OpenFolder), Some(fs.canonicalize(path)?))
                }
                Ok(_) if has(O_DIRECTORY) => Err(ErrorKind::NotADirectory.into()),
                opened => match opened? {
                    file if file.descriptor().is_none() => process.add(file.into(), None),
                    _ => process.add(process.descriptors().open(fs, path, options)?, None),
                },
            }
        });
        let is_pipe = || path.call(dir_fd, vm, |fs, path| fs.metadata(path)).is_ok_and(|it| it.kind == FileKind::Fifo);
        let descriptor = match opened {
            Err(_) if !has(O_NONBLOCK) && !has(O_CREAT | O_EXCL) && !has(O_DIRECTORY) && is_pipe() => {
                let (fs, pipe) = (process.fs(), path.at(dir_fd, &process).or_raise(vm)?);
                let end =
                    process.blocking(vm, |cancel| process.descriptors().open_waiting(&fs, &pipe, options, cancel))?;
                end.and_then(|end| process.add(end, None)).map_err(|error| os_error(error, &[&path], vm))?
            }
            opened => opened?,
        };
        if has(O_NONBLOCK) {
            process.set_blocking(descriptor.cast_signed(), false);
        }
        Ok(descriptor)
    }

    #[pyfunction]
    fn close(descriptor: i32, vm: &VirtualMachine) -> PyResult<()> {
        let closed = Process::of(vm)?.replace(descriptor, None).or_raise(vm)?;
        closed.ok_or(ErrorKind::BadDescriptor.into()).and_then(Stream::close).or_raise(vm)
    }

    #[pyfunction]
    fn read(descriptor: i32, length: isize, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
        let length = usize::try_from(length).map_err(|_| ErrorKind::InvalidInput).or_raise(vm)?;
        let (stream, mut buffer) = (stream(descriptor, vm)?, vec![0; length.min(MAX_READ)]);
        let process = Process::of(vm)?;
        let count = process.blocking(vm, |cancel| {
            if !process.is_blocking(descriptor) && !stream.wait_readable(Instant::now(), cancel)? {
                return Err(ErrorKind::WouldBlock.into());
            }
            stream.read(&mut buffer, cancel)
        });
        let count = count?.or_raise(vm)?;
        buffer.truncate(count);
        buffer.shrink_to_fit();
        Ok(buffer)
    }

    #[pyfunction]
    fn readinto(descriptor: i32, buffer: ArgMemoryBuffer, vm: &VirtualMachine) -> PyResult<usize> {
        // The buffer's lock may not be held while this thread is blocked.
        let bytes = read(descriptor, buffer.len() as isize, vm)?;
        buffer.with_ref(|buffer| buffer[..bytes.len()].copy_from_slice(&bytes));
        Ok(bytes.len())
    }

    #[pyfunction]
    fn write(descriptor: i32, data: ArgBytesLike, vm: &VirtualMachine) -> PyResult<usize> {
        let (stream, bytes) = (stream(descriptor, vm)?, data.borrow_buf_unlocked(vm)?);
        let process = Process::of(vm)?;
        // Going on with a file that a stop set aside puts it in the old one's place. Merely letting go of it must not.
        if let Some(mut file) = stream.as_file().filter(|file| file.is_set_aside())
            && (process.is_cleaning_up() || is_finalising(vm))
        {
            return file.write(&bytes).or_raise(vm);
        }
        let count = match (process.is_blocking(descriptor) || stream.as_file().is_some(), stream.is_writable()) {
            (true, _) => bytes.len(),
            (false, true) => bytes.len().min(PIPE_BUF),
            (false, false) => return Err(os_error(ErrorKind::WouldBlock, &[], vm)),
        };
        // A write that a signal's handler cuts short is repeated, so it must be one that a pipe takes whole or not at all.
        let is_split = count > PIPE_BUF && stream.as_file().is_none() && process.signals().may_resume_calls();
        let mut rest = &bytes[..count];
        loop {
            let (piece, later) = rest.split_at(if is_split { rest.len().min(PIPE_BUF) } else { rest.len() });
            process.blocking(vm, |cancel| stream.write(piece, cancel))?.or_raise(vm)?;
            if later.is_empty() {
                return Ok(count);
            }
            rest = later;
        }
    }

    #[pyfunction]
    fn pread(descriptor: i32, length: i64, offset: i64, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
        let stream = stream(descriptor, vm)?;
        let file = stream.as_file().ok_or(ErrorKind::NotSeekable).or_raise(vm)?;
        let (length, offset) = (unsigned(length, vm)?, unsigned(offset, vm)?);
        let left = file.metadata().map(|it| if it.is_file() { it.len.saturating_sub(offset) } else { MAX_READ as u64 });
        let length = length.min(left.or_raise(vm)?) as usize;
        if length > Process::of(vm)?.memory_left() {
            return Err(vm.no_memory_error());
        }
        let mut buffer = vec![0; length];
        let count = vm.allow_threads(|| file.read_at(&mut buffer, offset)).or_raise(vm)?;
        buffer.truncate(count);
        Ok(buffer)
    }

    #[pyfunction]
    fn pwrite(descriptor: i32, data: ArgBytesLike, offset: i64, vm: &VirtualMachine) -> PyResult<usize> {
        let (stream, bytes, offset) = (stream(descriptor, vm)?, data.borrow_buf_unlocked(vm)?, unsigned(offset, vm)?);
        let file = stream.as_file().ok_or(ErrorKind::NotSeekable).or_raise(vm)?;
        Process::of(vm)?.descriptors().check_file_size(offset + bytes.len() as u64).or_raise(vm)?;
        file.resume().and_then(|()| file.write_at(&bytes, offset)).or_raise(vm)?;
        Ok(bytes.len())
    }

    fn unsigned(number: i64, vm: &VirtualMachine) -> PyResult<u64> {
        u64::try_from(number).map_err(|_| ErrorKind::InvalidInput).or_raise(vm)
    }

    #[pyfunction]
    fn get_inheritable(descriptor: i32, vm: &VirtualMachine) -> PyResult<bool> {
        stream(descriptor, vm)?;
        Ok(Process::of(vm)?.is_inheritable(descriptor))
    }

    #[pyfunction]
    fn set_inheritable(descriptor: i32, inheritable: ArgIntoBool, vm: &VirtualMachine) -> PyResult<()> {
        stream(descriptor, vm)?;
        Process::of(vm).map(|process| process.set_inheritable(descriptor, inheritable.into()))
    }

    /// Whether a `__del__` method is running on this thread.
    fn is_finalising(vm: &VirtualMachine) -> bool {
        let mut frames = std::iter::successors(vm.current_frame(), |frame| frame.f_back(vm));
        frames.any(|frame| frame.f_code().obj_name.as_str() == "__del__")
    }

    /// `os.fsync`, on a descriptor.
    #[pyfunction]
    fn _sync(descriptor: i32, vm: &VirtualMachine) -> PyResult<()> {
        let (process, stream) = (Process::of(vm)?, stream(descriptor, vm)?);
        let sync = || match process.folder(descriptor) {
            Some(folder) => Ok(process.fs().sync(folder)?),
            None => stream.sync(),
        };
        vm.allow_threads(sync).or_raise(vm)
    }

    /// Flush all that has been written to the disk.
    #[pyfunction]
    fn sync(vm: &VirtualMachine) -> PyResult<()> {
        let fs = Process::of(vm)?.fs();
        vm.allow_threads(|| fs.sync_all()).or_raise(vm)
    }

    #[pyfunction]
    fn get_blocking(descriptor: i32, vm: &VirtualMachine) -> PyResult<bool> {
        stream(descriptor, vm)?;
        Ok(Process::of(vm)?.is_blocking(descriptor))
    }

    #[pyfunction]
    fn set_blocking(descriptor: i32, blocking: ArgIntoBool, vm: &VirtualMachine) -> PyResult<()> {
        stream(descriptor, vm)?;
        Process::of(vm).map(|process| process.set_blocking(descriptor, blocking.into()))
    }

    #[pyfunction]
    fn lseek(descriptor: i32, position: i64, whence: i32, vm: &VirtualMachine) -> PyResult<u64> {
        let to = match (whence, u64::try_from(position)) {
            (0, Ok(offset)) => SeekFrom::Start(offset),
            (1, _) => SeekFrom::Current(position),
            (2, _) => SeekFrom::End(position),
            _ => return Err(os_error(ErrorKind::InvalidInput, &[], vm)),
        };
        stream(descriptor, vm)?.seek(to).or_raise(vm)
    }

    #[pyfunction]
    fn ftruncate(descriptor: i32, length: i64, vm: &VirtualMachine) -> PyResult<()> {
        let descriptors = Process::of(vm)?.descriptors();
        on_file(descriptor, vm, |file| {
            let length = u64::try_from(length).map_err(|_| ErrorKind::InvalidInput)?;
            descriptors.check_file_size(length).and_then(|()| file.set_len(length))
        })
    }

    #[pyfunction]
    fn isatty(descriptor: i32, vm: &VirtualMachine) -> bool {
        stream(descriptor, vm).is_ok_and(|stream| stream.is_terminal())
    }

    #[pyfunction]
    fn dup(descriptor: i32, vm: &VirtualMachine) -> PyResult<u32> {
        let process = Process::of(vm)?;
        process.add(stream(descriptor, vm)?, process.folder(descriptor)).or_raise(vm)
    }

    #[derive(FromArgs)]
    struct Dup2Args {
        #[pyarg(any)]
        fd: i32,
        #[pyarg(any)]
        fd2: i32,
        #[pyarg(any, default = true)]
        inheritable: bool,
    }

    #[pyfunction]
    fn dup2(Dup2Args { fd, fd2, inheritable }: Dup2Args, vm: &VirtualMachine) -> PyResult<i32> {
        let process = Process::of(vm)?;
        process.replace(fd2, Some(stream(fd, vm)?)).or_raise(vm)?;
        process.set_inheritable(fd2, inheritable);
        Ok(fd2)
    }

    #[pyfunction]
    fn pipe(vm: &VirtualMachine) -> PyResult<(u32, u32)> {
        let (process, (reader, writer)) = (Process::of(vm)?, Stream::pipe());
        Ok((process.add(reader, None).or_raise(vm)?, process.add(writer, None).or_raise(vm)?))
    }

    #[derive(FromArgs)]
    struct TargetAt {
        #[pyarg(any)]
        path: PathOrFd,
        #[pyarg(named, default, py_default = "None")]
        dir_fd: Option<i32>,
    }

    #[pyfunction]
    fn stat(target: TargetAt, links: FollowLinks, vm: &VirtualMachine) -> PyResult<StatData> {
        match target.path {
            PathOrFd::Fd(descriptor) => fstat(descriptor, vm),
            PathOrFd::Path(path) if links.follow_symlinks => {
                let descriptors = Process::of(vm)?.descriptors();
                path.call(target.dir_fd, vm, |fs, path| descriptors.metadata(fs, path)).map(Into::into)
            }
            PathOrFd::Path(path) => lstat(PathAt { path, dir_fd: target.dir_fd }, vm),
        }
    }

    #[pyfunction]
    fn lstat(at: PathAt, vm: &VirtualMachine) -> PyResult<StatData> {
        at.path.call(at.dir_fd, vm, |fs, path| fs.symlink_metadata(path)).map(Into::into)
    }

    #[pyfunction]
    fn fstat(descriptor: i32, vm: &VirtualMachine) -> PyResult<StatData> {
        let process = Process::of(vm)?;
        match process.folder(descriptor) {
            Some(folder) => process.fs().metadata(folder).or_raise(vm),
            None => stream(descriptor, vm)?.metadata().or_raise(vm),
        }
        .map(Into::into)
    }

    #[derive(FromArgs)]
    struct AccessArgs {
        #[pyarg(any)]
        path: PathArg,
        #[pyarg(any)]
        mode: u32,
        #[pyarg(named, default, py_default = "None")]
        dir_fd: Option<i32>,
        #[pyarg(named, name = "effective_ids", default = false)]
        _effective_ids: bool,
    }

    #[pyfunction]
    fn access(args: AccessArgs, links: FollowLinks, vm: &VirtualMachine) -> bool {
        let wants = |right: u32| args.mode & right != 0;
        let allowed = args.path.call(args.dir_fd, vm, |fs, path| {
            let file = if links.follow_symlinks { fs.metadata(path) } else { fs.symlink_metadata(path) };
            file.map(|file| {
                (!wants(R_OK) || file.mode & 0o444 != 0)
                    && (!wants(X_OK) || file.mode & 0o111 != 0)
                    && (!wants(W_OK) || file.is_symlink() || fs.is_writable(path))
            })
        });
        allowed.unwrap_or(false)
    }

    #[derive(FromArgs)]
    struct ListArgs {
        #[pyarg(any, default, py_default = "None")]
        path: Option<PathOrFd>,
    }

    /// Each name in a folder, with the bits of its type.
    #[pyfunction]
    fn _entries(args: ListArgs, vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
        let pair = |(name, kind): (PyObjectRef, FileKind)| vm.new_pyobj((name, kind.mode_bits()));
        Ok(entries(args, vm)?.into_iter().map(pair).collect())
    }

    #[pyfunction]
    fn listdir(args: ListArgs, vm: &VirtualMachine) -> PyResult<PyListRef> {
        Ok(vm.ctx.new_list(entries(args, vm)?.into_iter().map(|(name, _)| name).collect()))
    }

    fn entries(args: ListArgs, vm: &VirtualMachine) -> PyResult<Vec<(PyObjectRef, FileKind)>> {
        let process = Process::of(vm)?;
        let folder = match args.path {
            Some(PathOrFd::Path(path)) => {
                let entries = path.call(None, vm, |fs, path| fs.read_dir(path))?;
                return Ok(entries.into_iter().map(|entry| (path.like(entry.name, vm), entry.kind)).collect());
            }
            Some(PathOrFd::Fd(descriptor)) => folder(descriptor, &process).or_raise(vm)?,
            None => b".".to_vec(),
        };
        let entries = process.fs().read_dir(folder).or_raise(vm)?;
        Ok(entries.into_iter().map(|entry| (decode(&entry.name, vm), entry.kind)).collect())
    }

    #[derive(FromArgs)]
    struct MkdirArgs {
        #[pyarg(any)]
        path: PathArg,
        #[pyarg(any, default = 0o777)]
        mode: u32,
        #[pyarg(named, default, py_default = "None")]
        dir_fd: Option<i32>,
    }

    #[pyfunction]
    fn mkdir(args: MkdirArgs, vm: &VirtualMachine) -> PyResult<()> {
        args.path.call(args.dir_fd, vm, |fs, path| fs.create_dir(path, args.mode))
    }

    #[derive(FromArgs)]
    struct MkfifoArgs {
        #[pyarg(any)]
        path: PathArg,
        #[pyarg(any, default = 0o666)]
        mode: u32,
        #[pyarg(named, default, py_default = "None")]
        dir_fd: Option<i32>,
    }

    #[pyfunction]
    fn mkfifo(args: MkfifoArgs, vm: &VirtualMachine) -> PyResult<()> {
        args.path.call(args.dir_fd, vm, |fs, path| fs.create_fifo(path, args.mode))
    }

    #[pyfunction]
    fn rmdir(at: PathAt, vm: &VirtualMachine) -> PyResult<()> {
        at.path.call(at.dir_fd, vm, |fs, path| fs.remove_dir(path))
    }

    #[pyfunction]
    #[pyfunction(name = "remove")]
    fn unlink(at: PathAt, vm: &VirtualMachine) -> PyResult<()> {
        at.path.call(at.dir_fd, vm, |fs, path| fs.remove_file(path))
    }

    #[pyfunction]
    #[pyfunction(name = "replace")]
    fn rename(paths: TwoPaths, vm: &VirtualMachine) -> PyResult<()> {
        paths.call(vm, |fs, from, to| fs.rename(from, to))
    }

    #[pyfunction]
    fn link(paths: TwoPaths, links: FollowLinks, vm: &VirtualMachine) -> PyResult<()> {
        paths.call(vm, |fs, existing, new| {
            fs.hard_link(if links.follow_symlinks { fs.canonicalize(existing)? } else { existing }, new)
        })
    }

    #[derive(FromArgs)]
    struct SymlinkArgs {
        #[pyarg(any)]
        src: PathArg,
        #[pyarg(any)]
        dst: PathArg,
        #[pyarg(any, name = "target_is_directory", default = false)]
        _target_is_directory: bool,
        #[pyarg(named, default, py_default = "None")]
        dir_fd: Option<i32>,
    }

    #[pyfunction]
    fn symlink(SymlinkArgs { src, dst, dir_fd, .. }: SymlinkArgs, vm: &VirtualMachine) -> PyResult<()> {
        TwoPaths { src, dst, src_dir_fd: None, dst_dir_fd: dir_fd }
            .call(vm, |fs, target, link| fs.symlink(target, link))
    }

    #[pyfunction]
    fn readlink(at: PathAt, vm: &VirtualMachine) -> PyResult {
        Ok(at.path.like(at.path.call(at.dir_fd, vm, |fs, path| fs.read_link(path))?, vm))
    }

    #[derive(FromArgs)]
    struct ChmodArgs {
        #[pyarg(any)]
        path: PathOrFd,
        #[pyarg(any)]
        mode: u32,
        #[pyarg(named, default, py_default = "None")]
        dir_fd: Option<i32>,
    }

    #[pyfunction]
    fn chmod(ChmodArgs { path, mode, dir_fd }: ChmodArgs, links: FollowLinks, vm: &VirtualMachine) -> PyResult<()> {
        match path {
            PathOrFd::Fd(descriptor) => on_file(descriptor, vm, |file| file.set_mode(mode)),
            PathOrFd::Path(path) => {
                if !links.follow_symlinks && path.call(dir_fd, vm, |fs, path| fs.symlink_metadata(path))?.is_symlink() {
                    return Err(vm.new_not_implemented_error("chmod: follow_symlinks unavailable on this platform"));
                }
                path.call(dir_fd, vm, |fs, path| fs.set_mode(path, mode))
            }
        }
    }

    /// `os.utime`, with both times in nanoseconds.
    #[pyfunction]
    fn _set_times(
        accessed: i128,
        modified: i128,
        target: TargetAt,
        links: FollowLinks,
        vm: &VirtualMachine,
    ) -> PyResult<()> {
        let [accessed @ Some(_), modified @ Some(_)] = [accessed, modified].map(crate::os::stat::from_nanos) else {
            return Err(vm.new_overflow_error("timestamp out of range"));
        };
        match target.path {
            PathOrFd::Fd(descriptor) => on_file(descriptor, vm, |file| file.set_times(accessed, modified)),
            PathOrFd::Path(path) => {
                path.call(target.dir_fd, vm, |fs, path| fs.set_times(path, accessed, modified, links.follow_symlinks))
            }
        }
    }

    /// The bytes that count against the quota of a path's mount, and that quota.
    #[pyfunction]
    fn _usage(path: PathArg, vm: &VirtualMachine) -> PyResult<(u64, u64)> {
        path.call(None, vm, |fs, path| fs.usage(path))
    }

    #[pyfunction]
    fn getcwd(vm: &VirtualMachine) -> PyResult {
        Ok(decode(&Process::of(vm)?.fs().cwd(), vm))
    }

    #[pyfunction]
    fn getcwdb(vm: &VirtualMachine) -> PyResult<Vec<u8>> {
        Ok(Process::of(vm)?.fs().cwd().to_vec())
    }

    #[pyfunction]
    #[pyfunction(name = "fchdir")]
    fn chdir(target: TargetAt, vm: &VirtualMachine) -> PyResult<()> {
        let process = Process::of(vm)?;
        process.set_fs(match target.path {
            PathOrFd::Path(path) => path.call(None, vm, |fs, path| fs.enter(path))?,
            PathOrFd::Fd(descriptor) => process.fs().enter(folder(descriptor, &process).or_raise(vm)?).or_raise(vm)?,
        });
        Ok(())
    }

    #[pyfunction]
    fn umask(mask: u32, vm: &VirtualMachine) -> PyResult<u32> {
        let process = Process::of(vm)?;
        let fs = process.fs();
        process.set_fs(fs.with_umask(mask));
        Ok(fs.umask())
    }

    #[pyfunction]
    fn fspath(path: PyObjectRef, vm: &VirtualMachine) -> PyResult<FsPath> {
        FsPath::try_from_path_like(path, false, vm)
    }

    #[pyfunction]
    fn strerror(errno: i32) -> String {
        let known = ErrorKind::from_errno(errno).map(|kind| kind.message().to_owned());
        known.or_else(|| rustpython_vm::host_env::errno::strerror_string(errno)).unwrap_or_default()
    }
}
