//! The `_tokenize` module.

pub(crate) use module::module_def;

#[pymodule(name = "_tokenize")]
mod module {
    use heimdall_tokenizer::{Error, ErrorKind, Kind, Place, Token, Tokenizer};
    use rustpython_vm::builtins::{PyBaseExceptionRef, PyBytes, PyStr, PyStrRef, PyType, PyUtf8StrRef};
    use rustpython_vm::common::lock::PyMutex;
    use rustpython_vm::function::{ArgIntoBool, OptionalArg};
    use rustpython_vm::protocol::PyIterReturn;
    use rustpython_vm::types::{Constructor, IterNext, Iterable, SelfIter};
    use rustpython_vm::{Py, PyObjectRef, PyPayload, PyResult, VirtualMachine};

    /// An iterator of the tokens in the lines that a function returns.
    #[pyattr]
    #[pyclass(name = "TokenizerIter", traverse)]
    #[derive(PyPayload)]
    struct Tokens {
        readline: PyObjectRef,
        #[pytraverse(skip)]
        encoding: Option<String>,
        #[pytraverse(skip)]
        progress: PyMutex<Progress>,
    }

    enum Progress {
        Ready(Box<Reading>),
        Busy,
        Ended,
    }

    struct Reading {
        tokenizer: Tokenizer,
        /// The last token's `line`, which its neighbours share, and the numbers of the first and last line in that.
        lines: Option<(PyStrRef, (usize, usize))>,
    }

    impl std::fmt::Debug for Tokens {
        fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
            out.write_str("TokenizerIter")
        }
    }

    #[derive(FromArgs)]
    struct Arguments {
        #[pyarg(positional)]
        readline: PyObjectRef,
        #[pyarg(named)]
        extra_tokens: ArgIntoBool,
        #[pyarg(named, optional)]
        encoding: OptionalArg<PyUtf8StrRef>,
    }

    impl Constructor for Tokens {
        type Args = Arguments;

        fn py_new(_: &Py<PyType>, arguments: Arguments, _: &VirtualMachine) -> PyResult<Self> {
            let reading = Reading { tokenizer: Tokenizer::new(arguments.extra_tokens.into_bool()), lines: None };
            Ok(Self {
                readline: arguments.readline,
                encoding: arguments.encoding.into_option().map(|name| name.as_str().to_owned()),
                progress: PyMutex::new(Progress::Ready(Box::new(reading))),
            })
        }
    }

    #[pyclass(with(Constructor, Iterable, IterNext))]
    impl Tokens {}

    impl Tokens {
        fn read_line(&self, vm: &VirtualMachine) -> PyResult<Option<String>> {
            vm.check_signals()?;
            let PyIterReturn::Return(line) = PyIterReturn::from_pyresult(self.readline.call((), vm), vm)? else {
                return Ok(None);
            };
            let line = match &self.encoding {
                None => line
                    .downcast::<PyStr>()
                    .map_err(|_| vm.new_type_error("readline() returned a non-string object"))?,
                Some(_) if !line.downcastable::<PyBytes>() => {
                    return Err(vm.new_type_error("readline() returned a non-bytes object"));
                }
                Some(name) => {
                    vm.state.codec_registry.decode_text(line, name, Some(vm.ctx.new_utf8_str("replace")), vm)?
                }
            };
            Ok(Some(line.try_as_utf8(vm)?.as_str().to_owned()))
        }

        /// The next token, and whether it is the last.
        fn advance(&self, reading: &mut Reading, vm: &VirtualMachine) -> PyResult<(PyObjectRef, bool)> {
            let mut raised = None;
            let token =
                reading.tokenizer.next_token(&mut || self.read_line(vm).map_err(|it| raised = Some(it)).ok()?);
            if let Some(exception) = raised {
                return Err(exception);
            }
            let Token { kind, text, start, end, lines } = token.map_err(|error| exception(*error, vm))?;
            let numbers = (start.0, end.0);
            let lines = match &reading.lines {
                Some((shared, of)) if *of == numbers => shared.clone(),
                _ => reading.lines.insert((vm.ctx.new_str(lines), numbers)).0.clone(),
            };
            let place = |(line, column): Place| (line, column.map_or(-1, |column| column as isize));
            Ok((vm.new_pyobj((kind.0, text, place(start), place(end), lines)), kind == Kind::ENDMARKER))
        }
    }

    impl SelfIter for Tokens {}

    impl IterNext for Tokens {
        fn next(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<PyIterReturn> {
            let progress = std::mem::replace(&mut *this.progress.lock(), Progress::Busy);
            let (progress, result) = match progress {
                Progress::Busy => return Err(vm.new_runtime_error("tokenizer is already iterating")),
                Progress::Ended => (Progress::Ended, Ok(PyIterReturn::StopIteration(None))),
                Progress::Ready(mut reading) => match this.advance(&mut reading, vm) {
                    Ok((token, false)) => (Progress::Ready(reading), Ok(PyIterReturn::Return(token))),
                    last => (Progress::Ended, last.map(|(token, _)| PyIterReturn::Return(token))),
                },
            };
            *this.progress.lock() = progress;
            result
        }
    }

    fn exception(error: Error, vm: &VirtualMachine) -> PyBaseExceptionRef {
        let Error { kind, message, line, offset, end_offset, text } = error;
        let class = match kind {
            ErrorKind::Syntax => vm.ctx.exceptions.syntax_error,
            ErrorKind::Indentation => vm.ctx.exceptions.indentation_error,
            ErrorKind::Tab => vm.ctx.exceptions.tab_error,
        };
        let details = vm.new_pyobj(("<string>", line, offset, text, end_offset.map(|_| line), end_offset));
        vm.invoke_exception(class, vec![vm.new_pyobj(message), details]).unwrap_or_else(|failure| failure)
    }
}
