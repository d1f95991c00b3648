//! Functions, the call stack and the positional parameters.

use std::mem;
use std::ops::Deref;
use std::sync::Arc;

use bstr::ByteSlice;
use heimdall_command::signal;
use heimdall_shell_syntax::ast::{CommandKind, Function};

use super::{Exec, Flow, Interp, Opt};
use crate::arith::plain_integer;
use crate::vars::Attributes;

#[derive(Clone)]
pub(crate) struct Definition {
    pub function: Arc<Function>,
    /// The file that defined it.
    pub source: Arc<[u8]>,
    pub attributes: Attributes,
}

/// A running function, sourced file or script file.
pub(crate) struct Call {
    pub function: Option<Arc<Function>>,
    pub source: Arc<[u8]>,
    /// The line that made the call. It is 0 for the script itself.
    pub line: u32,
    pub caller: Option<Arc<Call>>,
    pub depth: u32,
    /// For a function, the positional parameters of its caller.
    pub outer_arguments: Option<Arguments>,
}

impl Call {
    /// From the inside out.
    pub fn stack(innermost: &Option<Arc<Self>>) -> impl Iterator<Item = &Self> {
        std::iter::successors(innermost.as_deref(), |call| call.caller.as_deref())
    }

    pub fn name(&self) -> &[u8] {
        match &self.function {
            Some(function) => &function.name,
            None if self.line == 0 => b"main",
            None => b"source",
        }
    }
}

/// `$1` and the rest. Shifting and copying take constant time.
#[derive(Clone, Default)]
pub(crate) struct Arguments {
    all: Arc<Vec<Vec<u8>>>,
    shifted: usize,
}

impl Arguments {
    pub fn new(all: Vec<Vec<u8>>) -> Self {
        Self { all: Arc::new(all), shifted: 0 }
    }

    pub fn shift(&mut self, count: usize) {
        self.shifted += count.min(self.len());
    }

    /// Whether both stem from the same `set` or call.
    pub fn shares_origin(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.all, &other.all)
    }
}

impl Deref for Arguments {
    type Target = [Vec<u8>];

    fn deref(&self) -> &[Vec<u8>] {
        &self.all[self.shifted..]
    }
}

impl Interp {
    pub(super) fn define_function(&mut self, function: &Arc<Function>) -> Exec {
        let name = &*function.name;
        if name.find_byteset("$`'\"\\").is_some() {
            return Err(self.invalid_name(name));
        }
        if self.is_special_builtin(name) {
            self.error(format_args!("`{}': is a special builtin", name.as_bstr()));
            return Err(Flow::Exit(2));
        }
        let mut attributes = self.tables.functions.get(name).map(|old| old.attributes).unwrap_or_default();
        if attributes.has(Attributes::READONLY) {
            return Err(self.fail(format_args!("{}: readonly function", name.as_bstr())));
        }
        if self.options.has(Opt::AllExport) {
            attributes = attributes | Attributes::EXPORT;
        }
        let nameless: &[u8] = if self.options.has(Opt::FromString) { b"environment" } else { b"main" };
        let source = self.position.call.as_ref().map_or_else(|| nameless.into(), |call| call.source.clone());
        self.tables_mut()
            .functions
            .insert(name.to_vec(), Definition { function: function.clone(), source, attributes });
        Ok(0)
    }

    /// The function that `text` defines, if that is all that it does.
    pub fn parse_function(text: &[u8]) -> Option<Arc<Function>> {
        let list = heimdall_shell_syntax::parse(text).ok()?;
        match &list.items.first()?.first.commands.first()?.kind {
            CommandKind::Function(function) if list.items.len() == 1 => Some(function.clone()),
            _ => None,
        }
    }

    pub(super) fn import_function(&mut self, name: &[u8], body: &[u8]) {
        if let Some(function) = Self::parse_function(&[name, b" ", body].concat()).filter(|it| *it.name == *name) {
            let definition = Definition { function, source: b"environment"[..].into(), attributes: Attributes::EXPORT };
            self.tables_mut().functions.insert(name.to_vec(), definition);
        }
    }

    /// Runs `body` as a function or a sourced file, which `return` ends.
    pub fn in_call(
        &mut self,
        function: Option<Arc<Function>>,
        source: Arc<[u8]>,
        outer_arguments: Option<Arguments>,
        body: impl FnOnce(&mut Self) -> Exec,
    ) -> Exec {
        self.check_stack()?;
        let (caller, line) = (self.position.call.clone(), self.line);
        let depth = caller.as_ref().map_or(1, |caller| caller.depth + 1);
        let call = Call { function, source, line, caller: caller.clone(), depth, outer_arguments };
        let most = self.limits().call_depth;
        if depth > most {
            let (name, hint) = (call.name().as_bstr(), self.limits().raised_by("Limits::call_depth"));
            return Err(self.exceed(format_args!("{name}: maximum function nesting level exceeded ({most}) {hint}")));
        }
        self.position.call = Some(Arc::new(call));
        let mut outcome = match body(self) {
            Err(Flow::Return(status)) => Ok(status),
            other => other,
        };
        if self.traps.is_armed(signal::RETURN) && outcome.is_ok() {
            outcome = self.run_trap(signal::RETURN).and(outcome);
        }
        (self.position.call, self.line) = (caller, line);
        outcome
    }

    /// The positional parameters of each running function and then of the script. Bash keeps those of functions only
    /// under `extdebug`.
    pub(super) fn argument_stack(&self) -> Vec<&Arguments> {
        let outer = Call::stack(&self.position.call).filter_map(|call| call.outer_arguments.as_ref());
        let all: Vec<_> = [&self.arguments].into_iter().chain(outer).collect();
        if self.options.has(Opt::ExtDebug) || all.len() == 1 { all } else { Vec::new() }
    }

    pub fn call_function(&mut self, definition: Definition, arguments: Vec<Vec<u8>>) -> Exec {
        let Definition { function, source, attributes } = definition;
        let depth = self.position.call.as_ref().map_or(0, |call| call.depth);
        if let Some(most) =
            self.variable("FUNCNEST").and_then(plain_integer).filter(|most| (1..=depth.into()).contains(most))
        {
            return Err(self
                .abort(format_args!("{}: maximum function nesting level exceeded ({most})", function.name.as_bstr())));
        }
        let mut inheritance = self.options;
        if attributes.has(Attributes::TRACE) {
            inheritance.set(Opt::FuncTrace, true);
        }
        let hidden_traps = self.traps.enter_function(inheritance);
        let arguments = mem::replace(&mut self.arguments, Arguments::new(arguments));
        let (loops, options) = (mem::take(&mut self.position.loops), self.position.local_options.take());
        let (getopts_offset, status_before_trap) = (self.getopts_offset, self.scratch.status_before_trap.take());
        let scope = self.vars.enter(true);
        let outcome = self.in_call(Some(function.clone()), source, Some(arguments.clone()), |shell| {
            shell.line = function.body.line;
            shell.run_trap(signal::DEBUG)?;
            match super::settled(shell.command(&function.body)) {
                // The trap of a script that exits in a function still sees that function's variables.
                Err(Flow::Exit(status)) => Err(Flow::Exit(shell.run_exit_trap(status)?)),
                other => other,
            }
        });
        if self.vars.get("OPTIND").is_some_and(|var| self.vars.is_local(var)) {
            self.getopts_offset = getopts_offset;
        }
        self.vars.leave(scope);
        if let Some(saved) = mem::replace(&mut self.position.local_options, options) {
            Opt::SET.iter().for_each(|&(_, option)| self.options.set(option, saved.has(option)));
        }
        (self.arguments, self.position.loops, self.scratch.status_before_trap) = (arguments, loops, status_before_trap);
        self.traps.leave_function(hidden_traps);
        outcome
    }
}
