//! `_csv.Dialect`, which is made from another dialect and keywords.

use heimdall_csv::{Format, Quoting};
use rustpython_vm::builtins::{PyInt, PyStr, PyStrRef, PyType, PyTypeRef};
use rustpython_vm::function::FuncArgs;
use rustpython_vm::types::Constructor;
use rustpython_vm::{AsObject, Py, PyObject, PyObjectRef, PyPayload, PyRef, PyResult, VirtualMachine};

use super::new_text;

const PARAMETERS: [&str; 9] = [
    "dialect",
    "delimiter",
    "doublequote",
    "escapechar",
    "lineterminator",
    "quotechar",
    "quoting",
    "skipinitialspace",
    "strict",
];

/// The characters and rules of one kind of CSV.
#[pyclass(module = "_csv", name = "Dialect")]
#[derive(Debug, PyPayload)]
pub(super) struct Dialect(pub heimdall_csv::Dialect);

impl Dialect {
    pub fn described_by(arguments: FuncArgs, vm: &VirtualMachine) -> PyResult<PyRef<Self>> {
        Self::slot_new(Self::class(&vm.ctx).to_owned(), arguments, vm)?.try_into_value(vm)
    }
}

impl Constructor for Dialect {
    type Args = FuncArgs;

    fn slot_new(class: PyTypeRef, mut arguments: FuncArgs, vm: &VirtualMachine) -> PyResult {
        let [mut base, mut values @ ..] = PARAMETERS.map(|name| arguments.take_positional_keyword(name));
        if let Some((name, _)) = arguments.remaining_keywords().next() {
            return Err(vm.new_type_error(format!("this function got an unexpected keyword argument '{name}'")));
        }
        if !arguments.args.is_empty() {
            return Err(vm.new_type_error(format!("function takes at most {} arguments", PARAMETERS.len())));
        }
        if let Some(name) = base.as_ref().filter(|base| base.downcastable::<PyStr>()) {
            base = Some(super::module::registered(name, vm)?);
        }
        if let Some(base) = base {
            if base.downcastable::<Self>() && values.iter().all(Option::is_none) {
                return Ok(base);
            }
            for (value, &name) in values.iter_mut().zip(&PARAMETERS[1..]).filter(|(value, _)| value.is_none()) {
                *value = vm.get_attribute_opt(&base, name)?;
            }
        }
        let dialect = heimdall_csv::Dialect::new(format(values, vm)?).map_err(|clash| vm.new_value_error(clash))?;
        Self(dialect).into_ref_with_type(vm, class).map(Into::into)
    }

    fn py_new(class: &Py<PyType>, _: FuncArgs, vm: &VirtualMachine) -> PyResult<Self> {
        Err(vm.new_type_error(format!("use {}.__new__", class.name())))
    }
}

fn format(values: [Option<PyObjectRef>; 8], vm: &VirtualMachine) -> PyResult<Format> {
    let [delimiter, doubles_quotes, escape, terminator, quote, quoting, skips_initial_spaces, is_strict] = values;
    let usual = Format::default();
    let flag = |value: Option<PyObjectRef>, usual| value.map_or(Ok(usual), |value| value.is_true(vm));
    let optional = |name, value: Option<PyObjectRef>, usual| match value {
        None => Ok(usual),
        Some(value) if vm.is_none(&value) => Ok(None),
        Some(value) => character(name, " or None", &value, vm).map(Some),
    };
    let mut format = Format {
        delimiter: delimiter.map_or(Ok(usual.delimiter), |value| character("delimiter", "", &value, vm))?,
        doubles_quotes: flag(doubles_quotes, usual.doubles_quotes)?,
        escape: optional("escapechar", escape, usual.escape)?,
        terminator: match terminator.map(|value| value.downcast::<PyStr>()) {
            None => usual.terminator,
            Some(Ok(text)) => text.as_bytes().to_vec(),
            Some(Err(other)) => {
                return Err(
                    vm.new_type_error(format!("\"lineterminator\" must be a string, not {}", other.class().name()))
                );
            }
        },
        quote: optional("quotechar", quote, usual.quote)?,
        quoting: quoting.as_ref().map_or(Ok(usual.quoting), |value| quoting_rule(value, vm))?,
        skips_initial_spaces: flag(skips_initial_spaces, usual.skips_initial_spaces)?,
        is_strict: flag(is_strict, usual.is_strict)?,
    };
    if format.quote.is_none() {
        if quoting.is_some() && format.quoting != Quoting::None {
            return Err(vm.new_type_error("quotechar must be set if quoting enabled"));
        }
        format.quoting = Quoting::None;
    }
    Ok(format)
}

fn character(name: &str, alternative: &str, value: &PyObject, vm: &VirtualMachine) -> PyResult<Vec<u8>> {
    let found = match value.downcast_ref::<PyStr>() {
        Some(text) if text.char_len() == 1 => return Ok(text.as_bytes().to_vec()),
        Some(text) => format!("a string of length {}", text.char_len()),
        None => value.class().name().to_string(),
    };
    Err(vm.new_type_error(format!("\"{name}\" must be a unicode character{alternative}, not {found}")))
}

fn quoting_rule(value: &PyObject, vm: &VirtualMachine) -> PyResult<Quoting> {
    let number =
        value.downcast_ref_if_exact::<PyInt>(vm).ok_or_else(|| vm.new_type_error("\"quoting\" must be an integer"))?;
    let number: i32 = number.try_to_primitive(vm)?;
    Quoting::ALL
        .into_iter()
        .find(|&rule| rule as i32 == number)
        .ok_or_else(|| vm.new_type_error("bad \"quoting\" value"))
}

#[pyclass(with(Constructor), flags(BASETYPE))]
impl Dialect {
    #[pygetset]
    fn delimiter(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<PyStrRef> {
        new_text(&this.0.format().delimiter, vm)
    }

    #[pygetset]
    fn quotechar(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<Option<PyStrRef>> {
        this.0.format().quote.as_ref().map(|quote| new_text(quote, vm)).transpose()
    }

    #[pygetset]
    fn escapechar(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<Option<PyStrRef>> {
        this.0.format().escape.as_ref().map(|escape| new_text(escape, vm)).transpose()
    }

    #[pygetset]
    fn lineterminator(this: &Py<Self>, vm: &VirtualMachine) -> PyResult<PyStrRef> {
        new_text(&this.0.format().terminator, vm)
    }

    #[pygetset]
    fn doublequote(this: &Py<Self>) -> bool {
        this.0.format().doubles_quotes
    }

    #[pygetset]
    fn skipinitialspace(this: &Py<Self>) -> bool {
        this.0.format().skips_initial_spaces
    }

    #[pygetset]
    fn strict(this: &Py<Self>) -> bool {
        this.0.format().is_strict
    }

    #[pygetset]
    fn quoting(this: &Py<Self>) -> u8 {
        this.0.format().quoting as u8
    }

    #[pymethod]
    fn __reduce__(this: &Py<Self>, vm: &VirtualMachine) -> PyResult {
        Err(vm.new_type_error(format!("cannot pickle '{}' instances", this.class().name())))
    }
}
