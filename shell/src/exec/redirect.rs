//! Redirections.

use std::mem;

use bstr::ByteSlice;
use heimdall_command::{Stream, kind_of};
use heimdall_shell_syntax::ast::{Descriptor, Part, Redirect, RedirectKind, Word};
use heimdall_vfs::{ErrorKind, OpenOptions};

use super::{Exec, Flow, Interp, Opt};
use crate::vars::decimal;

/// Where `{name}>file` starts to look for a free descriptor.
const FIRST_NAMED: u32 = 10;

/// What the descriptors pointed at before, in the order of the changes.
type Saved = Vec<(u32, Option<Stream>)>;

/// What a redirection does to its descriptor.
enum Change {
    Open(Stream),
    /// The same for descriptors 1 and 2.
    OpenBoth(Stream),
    /// `3>&4-`
    Move(Stream, u32),
    Close,
}

fn parse_descriptor(text: &[u8]) -> Option<u32> {
    text.iter().all(u8::is_ascii_digit).then(|| text.to_str().ok()?.parse().ok())?
}

/// Whether expanding these parts can fail or, with `assigning`, change a variable.
fn can_act(parts: &[Part], assigning: bool) -> bool {
    parts.iter().any(|part| match part {
        Part::DoubleQuoted(parts) => can_act(parts, assigning),
        Part::Parameter(it) => !assigning || it.operation.is_some() || it.subscript.is_some() || it.indirect,
        Part::Arithmetic(_) => true,
        Part::BadSubstitution(_) => !assigning,
        _ => false,
    })
}

fn parts_of(redirect: &Redirect) -> &[Part] {
    match &redirect.kind {
        RedirectKind::HereDocument(document) => document.body.get().map_or(&[], |body| &body.parts),
        _ => &redirect.target.parts,
    }
}

fn can_assign(redirect: &Redirect) -> bool {
    matches!(redirect.descriptor, Descriptor::Variable(_)) || can_act(parts_of(redirect), true)
}

/// Whether it matters which process expands it.
pub(super) fn has_effects(redirect: &Redirect) -> bool {
    matches!(redirect.descriptor, Descriptor::Variable(_)) || can_act(parts_of(redirect), false)
}

impl Interp {
    /// Runs `body` with the redirections in force. With `lasting` they are never undone.
    /// `forks` says that bash would carry them out in a new process, for a program or a subshell.
    #[inline]
    pub(super) fn redirected(
        &mut self,
        redirects: &[Redirect],
        lasting: bool,
        forks: bool,
        body: impl FnOnce(&mut Self) -> Exec,
    ) -> Exec {
        if redirects.is_empty() {
            let outcome = body(self);
            self.scratch.keep_redirects = false;
            return outcome;
        }
        let mut saved = Saved::new();
        let is_apart = forks && !lasting;
        let outer_vars = (is_apart && redirects.iter().any(can_assign)).then(|| {
            let copy = self.vars.fork();
            mem::replace(&mut self.vars, copy)
        });
        let mut applied = redirects.iter().try_for_each(|redirect| self.apply_redirect(redirect, is_apart, &mut saved));
        if let Some(vars) = outer_vars {
            self.vars = vars;
        }
        // A failed expansion ends only the process that it happens in.
        match applied {
            Err(Flow::Exit(status)) if is_apart => applied = Err(Flow::Fail(status)),
            Err(Flow::Abort) if is_apart => applied = Err(Flow::Fail(1)),
            _ => {}
        }
        if lasting {
            saved.clear();
        }
        let outcome = applied.and_then(|()| body(self));
        match (self.restore(saved), outcome) {
            (false, Ok(0)) => Err(Flow::Fail(1)),
            _ => outcome,
        }
    }

    /// Undoes redirections, unless `exec` wants them kept. Returns whether every file could be closed.
    fn restore(&mut self, saved: Saved) -> bool {
        let keep = mem::take(&mut self.scratch.keep_redirects);
        let unused = saved
            .into_iter()
            .rev()
            .filter_map(|(number, old)| if keep { old } else { self.descriptors.set(number, old) });
        let unused: Vec<_> = unused.collect();
        self.close_streams(unused)
    }

    /// Closing the last copy of a file publishes it, which can fail.
    fn close_streams(&self, streams: Vec<Stream>) -> bool {
        let errors = streams.into_iter().filter_map(|stream| stream.close().err());
        errors.map(|error| self.error(format_args!("write error: {error}"))).count() == 0
    }

    /// Closes the descriptors that `chosen` picks, standard error last. Returns whether all went well.
    pub fn close_descriptors(&mut self, chosen: impl Fn(u32, &Stream) -> bool) -> bool {
        let mut closed = true;
        loop {
            let numbers = self.descriptors.iter().filter(|&(number, stream)| chosen(number, stream));
            let Some(number) = numbers.map(|(number, _)| number).min_by_key(|&number| number == 2) else {
                return closed;
            };
            if let Some(Err(error)) = self.descriptors.set(number, None).map(Stream::close) {
                self.error(format_args!("write error: {error}"));
                closed = false;
            }
        }
    }

    fn apply_redirect(&mut self, redirect: &Redirect, is_apart: bool, saved: &mut Saved) -> Exec<()> {
        let change = self.change_for(redirect).map_err(|flow| {
            if flow == Flow::Abort && matches!(redirect.kind, RedirectKind::HereDocument(_)) {
                Flow::Fail(1)
            } else {
                flow
            }
        })?;
        let number = match (&redirect.descriptor, redirect.number()) {
            (Descriptor::Variable(name), _) => {
                self.named_descriptor(name.as_bytes(), matches!(change, Change::Close))?
            }
            (_, Some(number)) if number < self.max_descriptors() => number,
            (_, number) => return Err(self.bad_descriptor(&decimal(number.unwrap_or_default()))),
        };
        let lasts = matches!(redirect.descriptor, Descriptor::Variable(_))
            && !is_apart
            && !matches!(change, Change::Close)
            && !self.options.has(Opt::VarRedirClose);
        let mut set = |number, stream| {
            let old = self.descriptors.set(number, stream);
            if !lasts {
                saved.push((number, old));
            }
        };
        match change {
            Change::Open(stream) => set(number, Some(stream)),
            Change::OpenBoth(stream) => [1, 2].into_iter().for_each(|number| set(number, Some(stream.clone()))),
            Change::Move(stream, from) => {
                set(number, Some(stream));
                if from != number {
                    self.descriptors.set(from, None);
                }
            }
            Change::Close => set(number, None),
        }
        Ok(())
    }

    /// The descriptor that the variable holds if `closing`, or else a free one, which it is set to.
    fn named_descriptor(&mut self, name: &[u8], closing: bool) -> Exec<u32> {
        let place = self.place_named(name)?;
        if closing {
            let number = self.read(&place).and_then(|text| parse_descriptor(&text));
            return number.ok_or_else(|| self.fail(format_args!("{}: ambiguous redirect", name.as_bstr())));
        }
        let number = self.free_descriptor(FIRST_NAMED..self.max_descriptors())?;
        self.write(&place, decimal(number), false)?;
        Ok(number)
    }

    /// One past the highest descriptor.
    fn max_descriptors(&self) -> u32 {
        self.limits().open_files.min(self.descriptors.max_open())
    }

    fn free_descriptor(&self, mut numbers: impl Iterator<Item = u32>) -> Exec<u32> {
        let taken: foldhash::HashSet<_> = self.descriptors.iter().map(|(number, _)| number).collect();
        let full =
            || format!("{} {}", ErrorKind::TooManyOpenFiles.message(), self.limits().raised_by("Limits::open_files"));
        numbers.find(|number| !taken.contains(number)).ok_or_else(|| self.fail(full()))
    }

    /// Puts a stream on a descriptor that scripts do not use by number, as bash does for `<(…)`.
    pub(super) fn open_high_descriptor(&mut self, stream: Stream) -> Exec<u32> {
        let end = self.max_descriptors();
        let number = self.free_descriptor((3..end.min(64)).rev().chain(64..end))?;
        self.descriptors.set(number, Some(stream));
        Ok(number)
    }

    fn bad_descriptor(&self, text: &[u8]) -> Flow {
        self.io_failure(text.as_bstr(), &ErrorKind::BadDescriptor.into())
    }

    fn change_for(&mut self, redirect: &Redirect) -> Exec<Change> {
        let options = match &redirect.kind {
            RedirectKind::HereDocument(document) => {
                let text = document.body.get().map(|body| self.expand_text(body)).transpose()?;
                return Ok(Change::Open(Stream::from_bytes(text.unwrap_or_default())));
            }
            RedirectKind::HereString => {
                let mut text = self.expand_text(&redirect.target)?;
                text.push(b'\n');
                return Ok(Change::Open(Stream::from_bytes(text)));
            }
            RedirectKind::DuplicateInput | RedirectKind::DuplicateOutput => return self.duplicate(redirect),
            RedirectKind::Read => OpenOptions::READ,
            RedirectKind::Write | RedirectKind::Clobber | RedirectKind::WriteBoth => OpenOptions::REPLACE,
            RedirectKind::Append | RedirectKind::AppendBoth => OpenOptions::APPEND,
            RedirectKind::ReadWrite => OpenOptions::READ.write(true).create(true),
        };
        let path = self.redirect_target(&redirect.target)?;
        let stream =
            self.open_target(&path, options, matches!(redirect.kind, RedirectKind::Write | RedirectKind::WriteBoth))?;
        let both = matches!(redirect.kind, RedirectKind::WriteBoth | RedirectKind::AppendBoth);
        Ok(if both { Change::OpenBoth(stream) } else { Change::Open(stream) })
    }

    fn duplicate(&mut self, redirect: &Redirect) -> Exec<Change> {
        let target = self.redirect_target(&redirect.target)?;
        let (digits, moves) = target.strip_suffix(b"-").map_or((&target[..], false), |digits| (digits, true));
        let to_output = matches!(
            (&redirect.kind, &redirect.descriptor),
            (RedirectKind::DuplicateOutput, Descriptor::Default | Descriptor::Number(1))
        );
        match parse_descriptor(digits) {
            Some(from) => {
                let stream =
                    self.descriptors.get(from).map_err(|_| self.bad_descriptor(&redirect.target.text))?.clone();
                Ok(if moves { Change::Move(stream, from) } else { Change::Open(stream) })
            }
            None if target == b"-" => Ok(Change::Close),
            None if to_output => self.open_target(&target, OpenOptions::REPLACE, true).map(Change::OpenBoth),
            None => Err(self.fail(format_args!("{}: ambiguous redirect", target.as_bstr()))),
        }
    }

    pub(super) fn redirect_target(&mut self, word: &Word) -> Exec<Vec<u8>> {
        let fields = <[_; 1]>::try_from(self.expand_words([word])?);
        let [field] = fields.map_err(|_| self.fail(format_args!("{}: ambiguous redirect", word.text.as_bstr())))?;
        Ok(field)
    }

    fn open_target(&self, path: &[u8], options: OpenOptions, heeds_noclobber: bool) -> Exec<Stream> {
        if path.starts_with(b"/dev/tcp/") || path.starts_with(b"/dev/udp/") {
            return Err(self.fail(format_args!("{}: this shell has no network", path.as_bstr())));
        }
        let open = |options| self.descriptors.open_waiting(&self.fs, path, options, &self.cancel);
        // The check and the creation must be one step, since scripts use `set -C` as a lock.
        let is_exclusive = heeds_noclobber
            && self.options.has(Opt::NoClobber)
            && !self.fs.metadata(path).is_ok_and(|found| !found.is_file());
        open(options.create_new(is_exclusive)).map_err(|error| match kind_of(&error) {
            ErrorKind::AlreadyExists if is_exclusive => {
                self.fail(format_args!("{}: cannot overwrite existing file", path.as_bstr()))
            }
            _ => self.io_failure(path.as_bstr(), &error),
        })
    }
}
