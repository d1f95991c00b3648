//! Native short cuts for `decimal`, which RustPython has only in Python.
//!
//! Each replaces a method of `_pydecimal.Decimal`, reads and writes that class's own slots, and hands every case that
//! is not plain to the method that it replaced: special values, traps, limits of the exponent, other operands.

mod number;

use std::cmp::Ordering;

use rustpython_vm::builtins::{PyInt, PyStr, PyTuple, PyType, PyTypeRef};
use rustpython_vm::function::FuncArgs;
use rustpython_vm::{AsObject, PyObject, PyObjectRef, PyResult, VirtualMachine};

use self::number::{Loss, MAX_DIGITS, Number};

/// On the class: `(Decimal, the context variable's get, Inexact, Rounded)`. A native closure that held these would
/// hide them from the collector, and each script's `decimal` would stay for ever.
const HELPERS: &str = "_native_helpers";
const LARGEST_EXPONENT: i64 = 1 << 40;

type ShortCut = fn(&Call) -> Option<PyObjectRef>;

/// Each method, the name that its original gets, and its short cut.
const METHODS: [(&str, &str, ShortCut); 14] = [
    ("__add__", "_general_add", |call| call.arithmetic(|a, b, context| a.add(&b, &context.rounding))),
    ("__radd__", "_general_radd", |call| call.arithmetic(|a, b, context| a.add(&b, &context.rounding))),
    ("__sub__", "_general_sub", |call| call.arithmetic(|a, b, context| a.add(&b.negated(), &context.rounding))),
    ("__rsub__", "_general_rsub", |call| call.arithmetic(|a, b, context| b.add(&a.negated(), &context.rounding))),
    ("__mul__", "_general_mul", |call| call.arithmetic(|a, b, _| a.multiply(&b))),
    ("__rmul__", "_general_rmul", |call| call.arithmetic(|a, b, _| a.multiply(&b))),
    ("__truediv__", "_general_truediv", |call| call.arithmetic(|a, b, context| a.divide(&b, context.precision))),
    ("__eq__", "_general_eq", |call| call.comparison(Ordering::is_eq)),
    ("__lt__", "_general_lt", |call| call.comparison(Ordering::is_lt)),
    ("__le__", "_general_le", |call| call.comparison(Ordering::is_le)),
    ("__gt__", "_general_gt", |call| call.comparison(Ordering::is_gt)),
    ("__ge__", "_general_ge", |call| call.comparison(Ordering::is_ge)),
    ("quantize", "_general_quantize", |call| call.quantize()),
    ("__new__", "_general_new", |call| call.construct()),
];

pub(super) fn accelerate(class: &PyObject, helpers: PyObjectRef, vm: &VirtualMachine) -> PyResult<()> {
    class.set_attr(HELPERS, helpers, vm)?;
    for (name, general_name, short_cut) in METHODS {
        class.set_attr(general_name, class.get_attr(name, vm)?, vm)?;
        let (helpers_name, general_name) = (vm.ctx.intern_str(HELPERS), vm.ctx.intern_str(general_name));
        let slots = ["_sign", "_int", "_exp", "_is_special"].map(|slot| vm.ctx.intern_str(slot));
        let method = move |args: FuncArgs, vm: &VirtualMachine| -> PyResult {
            let first = args.args.first().ok_or_else(|| vm.new_type_error(format!("{name} needs an argument")))?;
            let class = first.downcast_ref::<PyType>().filter(|_| name == "__new__").unwrap_or(first.class());
            let missing = || vm.new_type_error(format!("{name} needs a Decimal"));
            let helpers = class.get_attr(helpers_name).ok_or_else(missing)?;
            let helpers = helpers
                .downcast_ref::<PyTuple>()
                .and_then(|helpers| helpers.as_slice().try_into().ok())
                .ok_or_else(missing)?;
            match short_cut(&Call { args: &args, helpers, slots, vm }) {
                Some(result) => Ok(result),
                None => class.get_attr(general_name).ok_or_else(missing)?.call(args, vm),
            }
        };
        let method: PyObjectRef = match name {
            "__new__" => vm.new_function(name, method).into(),
            _ => vm.new_method(name, vm.ctx.types.object_type, method).into(),
        };
        class.set_attr(name, method, vm)?;
    }
    Ok(())
}

struct Call<'a> {
    args: &'a FuncArgs,
    helpers: &'a [PyObjectRef; 4],
    slots: [&'static rustpython_vm::builtins::PyStrInterned; 4],
    vm: &'a VirtualMachine,
}

struct Context {
    object: PyObjectRef,
    precision: usize,
    rounding: String,
}

fn integer(object: &PyObject) -> Option<i64> {
    object.downcast_ref::<PyInt>()?.as_bigint().try_into().ok()
}

fn text(object: &PyObject) -> Option<&str> {
    object.downcast_ref::<PyStr>()?.to_str()
}

impl Call<'_> {
    fn number(&self, object: &PyObject) -> Option<Number> {
        if !object.class().fast_issubclass(self.helpers[0].downcast_ref::<PyType>()?) {
            return integer(object).map(Number::of_integer);
        }
        let [sign, digits, exponent] = [0, 1, 2].map(|slot| object.get_attr(self.slots[slot], self.vm).ok());
        // A special value's exponent is a letter.
        let exponent = integer(exponent.as_deref()?).filter(|it| (-LARGEST_EXPONENT..LARGEST_EXPONENT).contains(it))?;
        let digits =
            text(digits.as_deref()?).filter(|it| (1..=MAX_DIGITS).contains(&it.len()) && it.is_ascii())?.into();
        Some(Number { is_negative: integer(sign.as_deref()?)? == 1, digits, exponent })
    }

    fn operands(&self) -> Option<(Number, Number)> {
        let [a, b] = self.args.args.as_slice() else { return None };
        Some((self.number(a)?, self.number(b)?))
    }

    fn object(&self, class: &PyObjectRef, number: Number) -> Option<PyObjectRef> {
        let (vm, class): (_, PyTypeRef) = (self.vm, class.clone().downcast().ok()?);
        let object = vm.ctx.new_base_object(class, None);
        let values = [
            vm.new_pyobj(u8::from(number.is_negative)),
            vm.new_pyobj(number.digits),
            vm.new_pyobj(number.exponent),
            vm.new_pyobj(false),
        ];
        self.slots.iter().zip(values).try_for_each(|(slot, value)| object.set_attr(*slot, value, vm)).ok()?;
        Some(object)
    }

    fn context(&self) -> Option<Context> {
        let object = self.helpers[1].call((), self.vm).ok()?;
        let precision = integer(object.get_attr("prec", self.vm).as_deref().ok()?)?
            .try_into()
            .ok()
            .filter(|&it| it <= MAX_DIGITS)?;
        Some(Context {
            precision,
            rounding: text(object.get_attr("rounding", self.vm).as_deref().ok()?)?.into(),
            object,
        })
    }

    /// Raises the flags, unless a trap or a limit makes it a case for the general code.
    fn result(&self, (number, loss): (Number, Loss), context: &Context) -> Option<PyObjectRef> {
        let (vm, setting) = (self.vm, |name: &'static str| context.object.get_attr(name, self.vm).ok());
        if number.exponent <= integer(setting("Emin").as_deref()?)?
            || number.magnitude() + context.precision as i64 >= integer(setting("Emax").as_deref()?)?
        {
            return None;
        }
        let signals = &self.helpers[match loss {
            Loss::Nothing => 4,
            Loss::Zeros => 3,
            Loss::Value => 2,
        }..];
        for signal in signals {
            if setting("traps")?.get_item(&**signal, vm).ok()?.is_true(vm).ok()?
                || setting("_ignored_flags")?.is_true(vm).ok()?
            {
                return None;
            }
        }
        for signal in signals {
            setting("flags")?.set_item(&**signal, vm.new_pyobj(1), vm).ok()?;
        }
        self.object(&self.helpers[0], number)
    }

    fn arithmetic(&self, operation: fn(Number, Number, &Context) -> Option<Number>) -> Option<PyObjectRef> {
        let ((a, b), context) = (self.operands().filter(|_| self.args.kwargs.is_empty())?, self.context()?);
        self.result(operation(a, b, &context)?.round_to_precision(context.precision, &context.rounding)?, &context)
    }

    fn comparison(&self, holds: fn(Ordering) -> bool) -> Option<PyObjectRef> {
        self.operands().map(|(a, b)| self.vm.new_pyobj(holds(a.compare(&b))))
    }

    fn quantize(&self) -> Option<PyObjectRef> {
        let (context, named) = (self.context()?, self.args.kwargs.get("rounding"));
        let ([number, pattern], rounding) = match (self.args.args.as_slice(), self.args.kwargs.len()) {
            ([a, b], 0) => ([a, b], context.rounding.as_str()),
            ([a, b], 1) => ([a, b], text(named?)?),
            ([a, b, rounding], 0) => ([a, b], text(rounding)?),
            _ => return None,
        };
        let rounded = self.number(number)?.round_to_exponent(self.number(pattern)?.exponent, rounding)?;
        self.result(Some(rounded).filter(|(it, _)| it.digits.len() <= context.precision)?, &context)
    }

    fn construct(&self) -> Option<PyObjectRef> {
        let [class, value] = self.args.args.as_slice() else { return None };
        let number = text(value).map_or_else(|| integer(value).map(Number::of_integer), Number::parse)?;
        self.object(Some(class).filter(|class| class.is(&self.helpers[0]) && self.args.kwargs.is_empty())?, number)
    }
}
