//! The builtins that reach outside the program: inputs, standard error, modules, and stopping.

use heimdall_command::Failure;
use heimdall_json::{Style, Value};

use super::{Builtin, environment, raise, signatures};
use crate::Host;
use crate::error::{Result, error, fail, too_large, within_limits};
use crate::syntax::modules::ORIGIN;

pub(super) const BUILTINS: &[Builtin] = &[
    ("error", 0, raise),
    ("env", 0, environment),
    ("builtins", 0, |_, _, _| Ok(signatures())),
    ("input", 0, |host, _, _| host.next_input()?.ok_or_else(|| error("break"))),
    ("input_filename", 0, |host, _, _| Ok(host.inputs.borrow().file_name().map_or(Value::Null, Value::from))),
    ("input_line_number", 0, |host, _, _| Ok(host.inputs.borrow_mut().line().into())),
    ("debug", 0, |host, input, _| {
        let mut line = Vec::new();
        if !(Style { indent: None, ..host.style }).write(&vec!["DEBUG:".into(), input.clone()].into(), &mut line) {
            return Err(too_large());
        }
        line.push(b'\n');
        host.context.write_stderr(&line);
        Ok(input)
    }),
    ("stderr", 0, |host, input, _| print_error(host, input.clone(), "").map(|()| input)),
    ("halt", 0, |_, _, _| Err(Failure::Exit(0).into())),
    ("halt_error", 1, |host, input, status| {
        let Some(status) = status[0].as_number() else { return fail(&input, "halt_error/1: number required") };
        match input {
            Value::Null => {}
            Value::String(_) => print_error(host, input, "")?,
            _ => print_error(host, input, "\n")?,
        }
        Err(Failure::Exit(status as u32 as u8).into())
    }),
    ("modulemeta", 0, |host, input, _| match input.as_str() {
        Some(name) => host.library.describe(name).map_err(error),
        None => Err(error("modulemeta input module name must be a string")),
    }),
    ("get_search_list", 0, |host, _, _| Ok(host.library.folders.iter().map(|folder| folder[..].into()).collect())),
    ("get_prog_origin", 0, |host, _, _| Ok(host.library.program_folder[..].into())),
    ("get_jq_origin", 0, |_, _, _| Ok(ORIGIN.into())),
];

fn print_error(host: &Host, value: Value, ending: &str) -> Result<()> {
    let text = within_limits(value.into_string())?;
    host.context.write_stderr([text.as_str().unwrap_or_default(), ending].concat().as_bytes());
    Ok(())
}
