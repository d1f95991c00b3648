//! `bc`

mod ast;
mod machine;
mod number;
mod parser;

use bstr::ByteSlice;
use heimdall_command::flags::Options;
use heimdall_command::{Context, Failure, Input, Outcome, Stream, flags};

use self::machine::{Machine, Stop};
use self::parser::{Halt, Token};

flags! {
    /// Calculates with decimals of any length. It runs each FILE, and then standard input.
    /// The variable `scale` is how many decimals a division keeps; `ibase` and `obase` are the bases.
    struct Flags: "[OPTION]... [FILE]..." {
        /// set scale to 20, and define s(x), c(x), a(x), l(x), e(x) and j(n,x)
        math: bool = "-l --mathlib",
        /// has no effect: there is no greeting
        _quiet: bool = "-q --quiet",
    }
}

pub(super) fn run(context: &Context) -> Outcome {
    let (flags, operands) = Flags::parse(context)?;
    let mut machine = Machine::new(context);
    if flags.math {
        run_input(context, &mut machine, Input::new(context, Stream::from_bytes(include_str!("math.bc"))), b"math.bc")?;
        machine.scale = 20;
    }
    for path in &operands {
        let input = context.input(path).map_err(|error| Failure::about(path.as_bstr(), error))?;
        run_input(context, &mut machine, input, path)?;
    }
    run_input(context, &mut machine, context.input(b"-")?, b"(standard_in)").map(|()| 0)
}

/// Runs each line once it is whole. A mistake costs that line, and does not change the exit status.
fn run_input(context: &Context, machine: &mut Machine, mut input: Input, name: &[u8]) -> Outcome<()> {
    let report = |number: usize, message: &str| {
        context.write_stderr(format!("{} {number}: {message}\n", name.as_bstr()).as_bytes())
    };
    let (mut text, mut tokens, mut number, mut open_blocks) = (Vec::new(), Vec::new(), 0, 0);
    while let Some(line) = input.line(b'\n')? {
        number += 1;
        text.extend_from_slice(line);
        let parsed = parser::tokenize(&text).and_then(|more| {
            let count = |symbol| more.iter().filter(|token| **token == Token::Symbol(symbol)).count() as isize;
            open_blocks += count("{") - count("}");
            tokens.extend(more);
            text.clear();
            if open_blocks > 0 { Err(Halt::Unfinished) } else { parser::parse(&tokens) }
        });
        match parsed.map(|statements| statements.iter().try_for_each(|statement| machine.run(statement))) {
            Ok(Ok(())) => {}
            Err(Halt::Unfinished) => continue,
            Err(Halt::Quit) | Ok(Err(Stop::Halt)) => return Err(Failure::Exit(0)),
            Err(Halt::Mistake(message)) => report(number, &message),
            Ok(Err(Stop::Io(error))) => return Err(error.into()),
            Ok(Err(Stop::Error(message))) => context.write_stderr(format!("Runtime error: {message}\n").as_bytes()),
            Ok(Err(Stop::Break | Stop::Continue)) => report(number, "Break or continue outside a for/while"),
            Ok(Err(Stop::Return(_))) => report(number, "Return outside of a function."),
        }
        text.clear();
        tokens.clear();
        open_blocks = 0;
    }
    if !text.is_empty() || !tokens.is_empty() {
        report(number, "syntax error");
    }
    Ok(())
}
