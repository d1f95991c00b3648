//! The builtins that are written in Rust. The others are in `prelude.jq`.

use jaq_core::box_iter::{box_once, then};
use jaq_core::native::{Fun, bome};
use jaq_core::{Bind, Cv, Error, Exn, Native, RunPtr, ValT, ValX, ValXs};
use jiff::tz::TimeZone;

use super::collections as lists;
use super::dates;
use super::operators::{Result, fail, split};
use super::program::{Jq, builtin_names};
use super::strings::{self, Matcher, both, strip, text};
use crate::utils::data::json::{Map, Value};
use crate::utils::shared::time::guest_zone;

/// A name, a `$` or an `f` for each parameter, and the code.
pub(super) type Builtin = (&'static str, &'static str, RunPtr<Jq>);

/// A [`Builtin`] with one output, from `|input, arguments...|`. With `with name`, the body also sees the run.
macro_rules! plain {
    ($name:literal, $(with $run:ident)? |$input:pat_param $(, $argument:ident)*| $body:expr) => {
        ($name, concat!($(plain!(@parameter $argument)),*), |cv| {
            let (mut _context, $input) = cv;
            plain!(@pop _context $($argument)*);
            $(let $run = *_context.data();)?
            jaq_core::native::bome(attempt(|| $body))
        })
    };
    (@parameter $argument:ident) => { "$" };
    (@pop $context:ident) => {};
    (@pop $context:ident $first:ident $($rest:ident)*) => {
        plain!(@pop $context $($rest)*);
        let $first = $context.pop_var();
    };
}

macro_rules! math {
    ($name:literal, $function:expr) => {
        plain!($name, |value| Ok($function(number(&value)?).into()))
    };
    ($name:literal, 2, $function:expr) => {
        plain!($name, |_, left, right| Ok($function(number(&left)?, number(&right)?).into()))
    };
}

/// Gives `?` in the body of [`plain!`] a function to return from.
fn attempt(body: impl FnOnce() -> Result) -> Result {
    body()
}

fn number(value: &Value) -> Result<f64> {
    value.as_number().map_or_else(|| fail(value, "number required"), Ok)
}

pub(super) const BUILTINS: &[Builtin] = &[
    plain!("_error", |value| Err(Error::new(value))),
    plain!("null", |_| Ok(Value::Null)),
    plain!("true", |_| Ok(true.into())),
    plain!("false", |_| Ok(false.into())),
    plain!("not", |value| Ok((!value.is_true()).into())),
    plain!("type", |value| Ok(value.kind().into())),
    ("range", "$$$", range),
    ("_modify", "ff", modify),
    // Arrays and objects
    plain!("length", |value| lists::length(value)),
    plain!("keys", |value| lists::keys(value, true)),
    plain!("keys_unsorted", |value| lists::keys(value, false)),
    plain!("has", |value, key| lists::has(value, key)),
    plain!("contains", |value, part| lists::contains(value, part)),
    plain!("indices", |value, part| lists::indices(value, part)),
    plain!("add", |value| lists::add(value)),
    plain!("reverse", |value| lists::reverse(value)),
    plain!("flatten", |value, depth| lists::flatten(value, depth)),
    plain!("to_entries", |value| lists::to_entries(value)),
    plain!("from_entries", |value| lists::from_entries(value)),
    plain!("_sort_by", |value, keys| lists::sort_by(value, keys)),
    plain!("_group_by", |value, keys| lists::group_by(value, keys)),
    plain!("_min_by", |value, keys| lists::extreme_by(value, keys, false)),
    plain!("_max_by", |value, keys| lists::extreme_by(value, keys, true)),
    plain!("bsearch", |value, target| lists::bsearch(value, target)),
    plain!("setpath", |value, path, new| lists::set_path(value, path, new)),
    plain!("delpaths", |value, paths| lists::delete_paths(value, paths)),
    // Strings
    plain!("tostring", |value| Ok(value.into_string())),
    plain!("tonumber", |value| strings::to_number(value)),
    plain!("fromjson", |value| strings::from_json(value)),
    plain!("format", |value, name| strings::format(value, text(&name, "a format's name must be a string")?)),
    plain!("utf8bytelength", |value| Ok(text(&value, "only strings have UTF-8 byte length")?.len().into())),
    plain!("explode", |value| Ok(text(&value, "explode input must be a string")?
        .chars()
        .map(|c| (c as usize).into())
        .collect())),
    plain!("implode", |value| strings::implode(value)),
    plain!("ascii_downcase", |value| Ok(text(&value, "ascii_downcase input must be a string")?
        .to_ascii_lowercase()
        .into())),
    plain!("ascii_upcase", |value| Ok(text(&value, "ascii_upcase input must be a string")?
        .to_ascii_uppercase()
        .into())),
    plain!("ltrim", |value| Ok(text(&value, "trim input must be a string")?.trim_start().into())),
    plain!("rtrim", |value| Ok(text(&value, "trim input must be a string")?.trim_end().into())),
    plain!("ltrimstr", |value, part| strip(value, part, |text, part| text.strip_prefix(part))),
    plain!("rtrimstr", |value, part| strip(value, part, |text, part| text.strip_suffix(part))),
    plain!("startswith", |value, part| both(&value, &part, "startswith", |text, part| text.starts_with(part))),
    plain!("endswith", |value, part| both(&value, &part, "endswith", |text, part| text.ends_with(part))),
    plain!("split", |value, separator| both(&value, &separator, "split", split)),
    plain!("join", |value, separator| strings::join(value, separator)),
    plain!("test", |value, pattern, flags| Matcher::new(&value, &pattern, &flags)?.test()),
    plain!("_matches", with run |value, pattern, flags| Matcher::new(&value, &pattern, &flags)?.describe_all(run.context.cancel())),
    plain!("_split", with run |value, pattern, flags| Matcher::new(&value, &pattern, &flags)?.split(run.context.cancel())),
    ("sub", "$f$", substitute),
    // Times
    plain!("now", |_| Ok((jiff::Timestamp::now().as_microsecond() as f64 / 1e6).into())),
    plain!("mktime", |value| dates::make_time(value)),
    plain!("gmtime", |value| dates::break_down(value, TimeZone::UTC)),
    plain!("localtime", with run |value| dates::break_down(value, guest_zone(run.context))),
    plain!("strftime", |value, format| dates::format(value, format, TimeZone::UTC)),
    plain!("strflocaltime", with run |value, format| dates::format(value, format, guest_zone(run.context))),
    plain!("strptime", |value, format| dates::parse(value, format)),
    // The outside
    plain!("builtins", |_| Ok(builtin_names().map(Value::from).collect())),
    plain!("env", with run |_| {
        let pair = |(name, value): (Vec<u8>, Vec<u8>)| (String::from_utf8_lossy(&name).into(), value[..].into());
        Ok(run.context.environment().into_iter().map(pair).collect::<Map>().into())
    }),
    ("inputs", "", |(context, _)| {
        let run = *context.data();
        Box::new(std::iter::from_fn(move || run.next_input()))
    }),
    plain!("input_filename", with run |_| Ok(run.inputs.file_name().as_deref().map_or(Value::Null, Value::from))),
    plain!("input_line_number", with run |_| Ok(run.inputs.line().into())),
    plain!("_print_error", with run |value, message| {
        run.context.write_stderr(message.as_str().unwrap_or_default().as_bytes());
        Ok(value)
    }),
    ("_halt", "$", |(mut context, _)| {
        box_once(number(&context.pop_var()).map_err(Exn::from).and_then(|status| Err(Exn::halt(status as i32))))
    }),
    // Numbers
    plain!("infinite", |_| Ok(f64::INFINITY.into())),
    plain!("nan", |_| Ok(f64::NAN.into())),
    math!("isinfinite", f64::is_infinite),
    math!("isnan", f64::is_nan),
    math!("isnormal", f64::is_normal),
    math!("floor", f64::floor),
    math!("ceil", f64::ceil),
    math!("round", f64::round),
    math!("rint", f64::round_ties_even),
    math!("trunc", f64::trunc),
    math!("fabs", f64::abs),
    math!("sqrt", f64::sqrt),
    math!("cbrt", f64::cbrt),
    math!("exp", f64::exp),
    math!("exp2", f64::exp2),
    math!("expm1", f64::exp_m1),
    math!("log", f64::ln),
    math!("log2", f64::log2),
    math!("log10", f64::log10),
    math!("log1p", f64::ln_1p),
    math!("sin", f64::sin),
    math!("cos", f64::cos),
    math!("tan", f64::tan),
    math!("asin", f64::asin),
    math!("acos", f64::acos),
    math!("atan", f64::atan),
    math!("sinh", f64::sinh),
    math!("cosh", f64::cosh),
    math!("tanh", f64::tanh),
    math!("asinh", f64::asinh),
    math!("acosh", f64::acosh),
    math!("atanh", f64::atanh),
    math!("pow", 2, f64::powf),
    math!("atan2", 2, f64::atan2),
    math!("hypot", 2, f64::hypot),
    math!("copysign", 2, f64::copysign),
    math!("fmin", 2, f64::min),
    math!("fmax", 2, f64::max),
    math!("fmod", 2, |left: f64, right: f64| left % right),
];

pub(super) fn link(&(name, parameters, run): &Builtin) -> Fun<Jq> {
    let bind = |kind| if kind == '$' { Bind::Var(()) } else { Bind::Fun(()) };
    (name, parameters.chars().map(bind).collect(), Native::<Jq>::new(run))
}

/// `empty`, which also serves as a path.
pub(super) fn empty() -> Fun<Jq> {
    let native = Native::<Jq>::new(|_| Box::new(std::iter::empty()))
        .with_paths(|_| Box::new(std::iter::empty()))
        .with_update(|(_, value), _| box_once(Ok(value)));
    ("empty", Box::default(), native)
}

/// `last(f)`, which is null if there is no output.
pub(super) fn last() -> Fun<Jq> {
    let native = Native::<Jq>::new(|(mut context, value)| {
        let (filter, filter_context) = context.pop_fun();
        box_once(filter.run((filter_context, value)).try_fold(Value::Null, |_, output| output))
    })
    .with_paths(|(mut context, located)| {
        let (filter, filter_context) = context.pop_fun();
        Box::new(
            filter.paths((filter_context, located)).try_fold(None, |_, path| path.map(Some)).transpose().into_iter(),
        )
    });
    ("last", [Bind::Fun(())].into(), native)
}

/// `_step` passes its input on, unless the run must stop. Every loop and recursion goes through it.
pub(super) fn step() -> Fun<Jq> {
    let native = Native::<Jq>::new(|(context, value)| box_once(context.data().check().map(|()| value)))
        .with_paths(|(context, located)| box_once(context.data().check().map(|()| located)))
        .with_update(|(context, value), update| then(context.data().check(), |()| update(value)));
    ("_step", Box::default(), native)
}

fn range((mut context, _): Cv<'_, Jq>) -> ValXs<'_, Value> {
    let [by, end, mut next] = match [(); 3].map(|()| context.pop_var().as_number()) {
        [Some(by), Some(end), Some(start)] => [by, end, start],
        _ => return bome(Err(Error::str("Range bounds must be numeric"))),
    };
    let run = *context.data();
    Box::new(std::iter::from_fn(move || {
        let current = next;
        next += by;
        ((by > 0.0 && current < end) || (by < 0.0 && current > end)).then(|| run.check().map(|()| current.into()))
    }))
}

/// `_modify(paths; update)` is jq's own way to carry out `|=`: find every path first, then change each.
fn modify((mut context, value): Cv<'_, Jq>) -> ValXs<'_, Value> {
    let ((update, update_context), (paths, paths_context)) = (context.pop_fun(), context.pop_fun());
    let paths = paths.run((paths_context, value.clone())).collect::<ValX<Vec<_>, _>>();
    box_once(paths.and_then(|paths| {
        let (mut value, mut emptied) = (value, Vec::new());
        for path in &paths {
            value = lists::change_at(value, lists::steps(path)?, &mut |old| {
                update.run((update_context.clone(), old)).next().unwrap_or_else(|| {
                    emptied.push(path.clone());
                    Ok(Value::Null)
                })
            })?;
        }
        Ok(if emptied.is_empty() { value } else { lists::delete_paths(value, emptied.into())? })
    }))
}

/// `sub(pattern; replacement; flags)`. The nth output is made of each replacement's nth output.
fn substitute((mut context, value): Cv<'_, Jq>) -> ValXs<'_, Value> {
    let (flags, (replacement, replacement_context), pattern) =
        (context.pop_var(), context.pop_fun(), context.pop_var());
    let cancel = context.data().context.cancel();
    let results = || -> ValX<Vec<Value>, Value> {
        let matcher = Matcher::new(&value, &pattern, &flags)?;
        let (mut results, mut copied): (Vec<Vec<u8>>, usize) = (Vec::new(), 0);
        for (span, captures) in matcher.find(cancel)? {
            let gap = &matcher.text.as_bytes()[copied..span.start];
            copied = span.end;
            for (index, new) in
                replacement.run((replacement_context.clone(), matcher.named_groups(&captures))).enumerate()
            {
                results.resize(results.len().max(index + 1), Vec::new());
                results[index].extend((Value::from(gap) + new?)?.as_str().unwrap_or_default().bytes());
            }
        }
        let finish = |result: Vec<u8>| [&result, &matcher.text.as_bytes()[copied..]].concat()[..].into();
        Ok(if results.is_empty() { vec![value.clone()] } else { results.into_iter().map(finish).collect() })
    };
    then(results(), |results| Box::new(results.into_iter().map(Ok)))
}
