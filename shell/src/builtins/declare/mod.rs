//! `declare` and its kin: `typeset`, `local`, `export` and `readonly`.

mod functions;
mod list;

use std::mem;

use bstr::ByteSlice;
pub(super) use list::as_set_does;

use super::{Args, Builtin, Flags, each_operand, refuse};
use crate::exec::{ArrayElement, Exec, Interp, Opt, Place};
use crate::vars::{Attributes, Value};

pub(super) const DECLARE: Builtin = Builtin {
    name: "declare",
    synopsis: "[-aAfFgiIlnrtux] [name[=value] ...] or declare -p [-aAfFilnrtux] [name ...]",
    help: "Sets or shows variables and their attributes. In a function they are local. + in place of - takes an attribute away.
  -a, -A  an indexed or an associative array
  -f, -F  functions, or only their names
  -g      global, even in a function
  -i      assignments are arithmetic
  -I      start with the value of the variable that it hides
  -l, -u  assignments are put in lower or upper case
  -n      a reference to the variable that it names
  -p      show, and set nothing
  -r, -x  read-only, or exported",
    run: |shell, args| declare(shell, args, false),
};
pub(super) const TYPESET: Builtin = Builtin { name: "typeset", ..DECLARE };
pub(super) const LOCAL: Builtin = Builtin {
    name: "local",
    synopsis: "[option] name[=value] ...",
    help: "As `declare`, in a function. `local -` makes the options of `set` local.",
    run: |shell, args| declare(shell, args, true),
};
pub(super) const EXPORT: Builtin = Builtin {
    name: "export",
    synopsis: "[-fn] [name[=value] ...] or export -p",
    help: "Passes variables on to programs.\n  -f  functions\n  -n  stop passing them on\n  -p  list them",
    run: |shell, args| mark(shell, args, Attributes::EXPORT),
};
pub(super) const READONLY: Builtin = Builtin {
    name: "readonly",
    synopsis: "[-aAf] [name[=value] ...] or readonly -p",
    help: "Keeps variables from changing.\n  -a, -A  arrays\n  -f  functions\n  -p  list them",
    run: |shell, args| mark(shell, args, Attributes::READONLY),
};

/// What is to be done to each operand.
#[derive(Clone, Copy, Default)]
struct Request {
    add: Attributes,
    remove: Attributes,
    local: bool,
    global: bool,
    inherits: bool,
    /// It comes from `export` or `readonly`, which take no subscripts.
    only_marks: bool,
}

fn attributes(flags: &Flags, sign: u8) -> Attributes {
    flags.signed(sign).fold(Attributes::NONE, |all, (letter, _)| all | Attributes::from_letter(letter))
}

fn declare(shell: &mut Interp, args: Args, only_local: bool) -> Exec {
    if only_local && !shell.vars.in_function() {
        return Err(shell.fail("can only be used in a function"));
    }
    let flags = Flags::parse(shell, args, "+aAcfFgiIlnprtux")?;
    let request = Request {
        add: attributes(&flags, b'-'),
        remove: attributes(&flags, b'+'),
        local: shell.vars.in_function() && !flags.has(b'g'),
        global: flags.has(b'g'),
        inherits: flags.has(b'I') || shell.options.has(Opt::LocalVarInherit),
        only_marks: false,
    };
    match flags.operands {
        _ if flags.has(b'f') || flags.has(b'F') => functions::declare(shell, &flags, request),
        [] if only_local => list::matching(shell, request.add, true),
        [] if request.add == Attributes::NONE && !flags.has(b'p') => as_set_does(shell),
        [] => list::matching(shell, request.add, false),
        names if flags.has(b'p') => each_operand(shell, names, |shell, name| list::one(shell, name, only_local)),
        operands => declare_all(shell, operands, request),
    }
}

fn mark(shell: &mut Interp, args: Args, attribute: Attributes) -> Exec {
    let flags = Flags::parse(shell, args, "aAfnp")?;
    let kind = attributes(&flags, b'-').without(Attributes::NAMEREF);
    let mut request = Request { add: kind | attribute, only_marks: true, ..Request::default() };
    if flags.has(b'n') && !flags.operands.is_empty() {
        (request.add, request.remove) = (kind, attribute.without(Attributes::READONLY));
    }
    match flags.operands {
        _ if flags.has(b'f') => functions::declare(shell, &flags, request),
        [] => list::matching(shell, request.add, false),
        operands => declare_all(shell, operands, request),
    }
}

fn declare_all(shell: &mut Interp, operands: Args, request: Request) -> Exec {
    let (mut arrays, mut from_end) = (mem::take(&mut shell.scratch.arrays), operands.len() + 1);
    each_operand(shell, operands, |shell, operand| {
        from_end -= 1;
        if operand == b"-" && request.local {
            shell.position.local_options.get_or_insert(shell.options);
            return Ok(());
        }
        let literal = arrays.iter_mut().find(|(at, _)| *at == from_end).map(|(_, elements)| mem::take(elements));
        declare_one(shell, operand, literal, request)
    })
}

fn declare_one(
    shell: &mut Interp,
    operand: &[u8],
    literal: Option<Vec<ArrayElement>>,
    mut request: Request,
) -> Exec<()> {
    let (target, assignment) = Place::split_assignment(operand);
    let (append, value) = (assignment.starts_with(b"+"), assignment.split_once_str("=").map(|(_, value)| value));
    let parsed = Place::parse(target).filter(|(_, subscript)| subscript.is_none() || !request.only_marks);
    let (name, subscript) = parsed.ok_or_else(|| shell.invalid_name(operand))?;
    match value.filter(|_| literal.is_none()) {
        _ if !request.only_marks => {}
        Some(value) if shell.is_tracing() => shell.trace_value(target, append, value),
        None if literal.is_none() => request.add = request.add.without(Attributes::ARRAY),
        _ => {}
    }
    if request.add.has(Attributes::NAMEREF) && literal.is_none() {
        if subscript.is_some() {
            return Err(refuse(shell, target, "reference variable cannot be an array"));
        }
        return declare_reference(shell, name, value, request);
    }
    let mut place = bind(shell, name, request)?;
    if shell.var_at(&place).is_none() && value.is_none() && request.only_marks && request.add == Attributes::NONE {
        return Ok(());
    }
    check_change(shell, &place, value.is_some(), literal.is_some(), request)?;
    let var = shell.entry_at(&place);
    if request.add.has(Attributes::ASSOC) {
        var.make_array(Attributes::ASSOC);
    } else if (request.add.has(Attributes::INDEXED) || subscript.is_some()) && !var.is(Attributes::ASSOC) {
        var.make_array(Attributes::INDEXED);
    }
    let replaced = if request.add.has(Attributes::CASE) { Attributes::CASE } else { Attributes::NONE };
    let early = request.add.without(Attributes::ARRAY | Attributes::READONLY | Attributes::NAMEREF);
    var.attributes = (var.attributes.without(replaced) | early).without(request.remove);
    let takes_list = if request.only_marks { request.add.has(Attributes::ARRAY) } else { var.is(Attributes::ARRAY) };
    match (literal, value, subscript) {
        (Some(elements), ..) => shell.assign_array(&place, elements, append)?,
        (_, Some(items @ [b'(', .., b')']), None) if takes_list => {
            let elements = shell.expand_array_text(items, shell.is_assoc(&place))?;
            shell.assign_array(&place, elements, append)?;
        }
        (_, Some(value), _) => {
            if let Some(subscript) = subscript {
                place = shell.subscripted(place, subscript)?;
            }
            shell.write(&place, value.to_vec(), append)?;
        }
        _ => {}
    }
    finish(shell, &place, request);
    Ok(())
}

/// Finds the binding that an operand is about, making it local if that is asked.
fn bind(shell: &mut Interp, name: &str, request: Request) -> Exec<Place> {
    let hidden = shell.vars.get(name).filter(|var| !shell.vars.is_local(var));
    if request.local {
        if hidden.is_some_and(|var| var.is(Attributes::READONLY) && var.is_global()) {
            return Err(refuse(shell, name.as_bytes(), "readonly variable"));
        }
        let inherited =
            hidden.filter(|var| request.inherits || var.is_temporary()).map(|var| (var.value.clone(), var.attributes));
        let var = shell.vars.local_entry(name);
        if let Some((value, attributes)) = inherited {
            (var.value, var.attributes) = (value, attributes.without(Attributes::NAMEREF));
        }
    }
    let place = Place { global: request.global, ..Place::whole(name) };
    let follows = !(request.add | request.remove).has(Attributes::NAMEREF);
    if follows && shell.var_at(&place).is_some_and(|var| var.is(Attributes::NAMEREF)) {
        return shell.place(&place.name, None);
    }
    Ok(place)
}

fn check_change(shell: &Interp, place: &Place, assigns: bool, is_literal: bool, request: Request) -> Exec<()> {
    let Some(var) = shell.var_at(place) else { return Ok(()) };
    let problem = if var.is(Attributes::READONLY) && (assigns || request.remove.has(Attributes::READONLY)) {
        if request.only_marks || is_literal {
            return shell.check_writable(place).map_err(|flow| if is_literal { flow.aborting() } else { flow });
        }
        "readonly variable"
    } else if var.is(Attributes::ARRAY) && request.remove.has(Attributes::ARRAY) {
        "cannot destroy array variables in this way"
    } else if var.is(Attributes::INDEXED) && request.add.has(Attributes::ASSOC) {
        "cannot convert indexed to associative array"
    } else if var.is(Attributes::ASSOC) && request.add.has(Attributes::INDEXED) {
        "cannot convert associative to indexed array"
    } else {
        return Ok(());
    };
    Err(refuse(shell, place.name.as_bytes(), problem))
}

fn finish(shell: &mut Interp, place: &Place, request: Request) {
    if request.add.has(Attributes::READONLY) {
        shell.entry_at(place).add(Attributes::READONLY);
    }
    if request.add.has(Attributes::READONLY | Attributes::EXPORT) && !request.local {
        shell.vars.keep_temporary(&place.name);
    }
}

fn declare_reference(shell: &mut Interp, name: &str, target: Option<&[u8]>, request: Request) -> Exec<()> {
    let bad_target = |shell: &Interp, text: &[u8]| {
        shell.fail(format_args!("`{}': invalid variable name for name reference", text.as_bstr()))
    };
    if let Some(target) = target
        && Place::parse(target).ok_or_else(|| bad_target(shell, target))?.0 == name
    {
        if !request.local {
            return Err(refuse(shell, name.as_bytes(), "nameref variable self references not allowed"));
        }
        shell.complain(format_args!("warning: {name}: circular name reference"));
    }
    let place = bind(shell, name, request)?;
    check_change(shell, &place, target.is_some(), false, request)?;
    match shell.var_at(&place).map(|var| (var.is(Attributes::ARRAY), var.value.get(None))) {
        Some((true, _)) => return Err(refuse(shell, name.as_bytes(), "reference variable cannot be an array")),
        Some((_, Some(old))) if target.is_none() && Place::parse(old).is_none() => return Err(bad_target(shell, old)),
        _ => {}
    }
    let var = shell.entry_at(&place);
    var.attributes = (var.attributes.without(Attributes::INTEGER | Attributes::CASE) | request.add)
        .without(request.remove | Attributes::ARRAY);
    if let Some(target) = target {
        var.value = Value::scalar(target);
    }
    Ok(())
}
