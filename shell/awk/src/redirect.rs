//! awk's output, and the files and commands that `print` and `getline` name.

use std::io::{self, Write};

use bstr::ByteSlice;
use foldhash::fast::RandomState;
use heimdall_command::{Child, Failure, Input, Launch, Output, Stream};
use heimdall_shell_common::subshell;
use heimdall_vfs::OpenOptions;
use indexmap::IndexMap;

use super::array::Key;
use super::ast::{Expr, Place, Redirect, Source, special};
use super::input::Reader;
use super::interpreter::{Interpreter, Result, fatal};
use super::value::Value;

/// What is open, by name. A pipe has its command beside it.
#[derive(Default)]
pub(super) struct Streams<'a> {
    writers: IndexMap<Vec<u8>, (Output, Option<Child>), RandomState>,
    readers: IndexMap<Vec<u8>, (Reader<'a>, Option<Child>), RandomState>,
}

impl Interpreter<'_> {
    /// Writes what `compose` appends to `scratch`.
    pub fn print(
        &mut self,
        target: Option<&(Redirect, Expr)>,
        compose: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let start = self.scratch.len();
        compose(self)?;
        match target {
            Some((redirect, name)) => self.text(name).and_then(|name| self.write_to(*redirect, &name, start))?,
            None => match &mut self.input.in_place {
                Some((edit, _)) => edit.output.write_all(&self.scratch[start..])?,
                None => self.context.stdout().write_all(&self.scratch[start..])?,
            },
        }
        self.scratch.truncate(start);
        Ok(())
    }

    fn write_to(&mut self, redirect: Redirect, name: &[u8], start: usize) -> Result<()> {
        match name {
            b"" => return fatal("expression for a redirection has null string value"),
            b"/dev/stdout" | b"-" if matches!(redirect, Redirect::Truncate | Redirect::Append) => {
                self.context.stdout().write_all(&self.scratch[start..])?
            }
            // As gawk's, this does not wait for the output that is still buffered.
            b"/dev/stderr" => {
                self.context.descriptors().get(2)?.write(&self.scratch[start..], self.context.cancel())?
            }
            _ => {
                let index = match self.streams.writers.get_index_of(name) {
                    Some(index) => index,
                    None => {
                        let opened = self.open_writer(redirect, name);
                        let writer = opened.map_err(|error| {
                            Failure::about(format_args!("cannot redirect to `{}'", name.as_bstr()), error)
                        })?;
                        self.streams.writers.insert_full(name.to_vec(), writer).0
                    }
                };
                self.streams.writers[index].0.write_all(&self.scratch[start..])?;
            }
        }
        Ok(())
    }

    fn open_writer(&mut self, redirect: Redirect, name: &[u8]) -> io::Result<(Output, Option<Child>)> {
        match redirect {
            Redirect::Truncate => Ok((self.context.output(name, OpenOptions::REPLACE)?, None)),
            Redirect::Append => Ok((self.context.output(name, OpenOptions::APPEND)?, None)),
            Redirect::Coprocess => {
                self.flush_all()?;
                let (mut launch, (answers, theirs)) = (self.launch(name), Stream::pipe());
                launch.descriptors.set(1, Some(theirs));
                let (stream, child) = subshell::start(self.context, launch, 0)?;
                self.streams
                    .readers
                    .insert(name.to_vec(), (Reader::new(Input::new(self.context, answers)), Some(child)));
                Ok((Output::new(Some(stream), self.context.cancel().clone()), None))
            }
            Redirect::Pipe => {
                self.flush_all()?;
                let (stream, child) = subshell::start(self.context, self.launch(name), 0)?;
                Ok((Output::new(Some(stream), self.context.cancel().clone()), Some(child)))
            }
        }
    }

    /// A command that sees `ENVIRON` as it is now.
    fn launch(&self, command: &[u8]) -> Launch {
        let mut launch = subshell::launch(self.context, command);
        if let Value::Array(environ) = &self.globals[special::ENVIRON] {
            let environ = environ.borrow();
            let pair = |name: Value| {
                let name = name.as_bytes()?;
                Some((name.to_vec(), self.to_text(environ.get(Key::from_text(name))?.clone()).to_vec()))
            };
            launch.environment = Some(environ.keys().into_iter().filter_map(pair).collect());
        }
        launch
    }

    pub fn getline(&mut self, source: &Source, target: Option<&Place>) -> Result<Value> {
        let mut record = Vec::new();
        let found = match source {
            Source::Main => self.read_main_record(&mut record)?,
            Source::File(name) | Source::Command(name) => {
                let name = self.text(name)?;
                let index = match self.open_reader(&name, matches!(source, Source::Command(_))) {
                    Ok(index) => index,
                    Err(error) => {
                        self.context.cancel().check()?;
                        self.globals[special::ERRNO] = error.to_string().as_str().into();
                        return Ok(Value::Number(-1.0));
                    }
                };
                let end = self.streams.readers[index].0.read(&self.terminator, &mut record)?;
                end.map(|end| self.globals[special::RT] = end).is_some()
            }
        };
        match target {
            _ if !found => {}
            Some(place) => self.assign(place, Value::Input(record.into()))?,
            None => self.record.swap_in(&mut record, &self.splitter),
        }
        Ok(Value::flag(found))
    }

    fn open_reader(&mut self, name: &[u8], is_command: bool) -> io::Result<usize> {
        if let Some(index) = self.streams.readers.get_index_of(name) {
            // A coprocess cannot answer what it has not been sent.
            self.streams.writers.get_mut(name).filter(|_| is_command).map_or(Ok(()), |(output, _)| output.flush())?;
            return Ok(index);
        }
        let (input, child) = if is_command {
            self.flush_all()?;
            let (stream, child) = subshell::start(self.context, self.launch(name), 1)?;
            (Input::new(self.context, stream), Some(child))
        } else {
            (self.context.input(name)?, None)
        };
        Ok(self.streams.readers.insert_full(name.to_vec(), (Reader::new(input), child)).0)
    }

    /// The status of the command, 0 for a file, and -1 if nothing of that name is open.
    /// With `keep_reading`, a coprocess is only told that its input has ended.
    pub fn close(&mut self, name: &[u8], keep_reading: bool) -> Result<i32> {
        let mut children = Vec::new();
        let is_read = self.streams.readers.contains_key(name);
        if let Some((output, child)) = self.streams.writers.shift_remove(name) {
            // A command that has stopped reading has not failed.
            let closed = output.close().or_else(|error| if child.is_some() || is_read { Ok(()) } else { Err(error) });
            closed.map_err(|error| Failure::about(name.as_bstr(), error))?;
            children.push(child);
        }
        if !keep_reading {
            children.extend(self.streams.readers.shift_remove(name).map(|(_, child)| child));
        }
        let mut status = if children.is_empty() && !matches!(name, b"/dev/stdout" | b"/dev/stderr") { -1 } else { 0 };
        for child in children.iter().flatten() {
            status = subshell::wait(self.context, child)?.into();
        }
        Ok(status)
    }

    /// The newest first, as gawk does.
    pub fn close_all(&mut self) -> Result<()> {
        while let Some(name) = self.streams.writers.keys().last().or(self.streams.readers.keys().last()).cloned() {
            self.close(&name, false)?;
        }
        Ok(())
    }

    fn flush_all(&mut self) -> io::Result<()> {
        self.context.flush()?;
        self.streams.writers.values_mut().try_for_each(|(output, _)| output.flush())
    }

    pub fn flush(&mut self, name: &[u8]) -> Result<i32> {
        match self.streams.writers.get_mut(name) {
            Some((output, _)) => output.flush()?,
            None if matches!(name, b"" | b"/dev/stdout" | b"/dev/stderr") => self.flush_all()?,
            None => return Ok(-1),
        }
        Ok(0)
    }

    pub fn system(&mut self, command: &[u8]) -> Result<u8> {
        self.flush_all()?;
        Ok(self.context.run(self.launch(command))?)
    }
}
