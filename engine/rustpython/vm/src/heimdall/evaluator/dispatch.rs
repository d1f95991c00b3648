//! The loop. What is inlined here is each operation's commonest case, and the rest is a call.

use std::sync::atomic::Ordering::Relaxed;

use super::cursor::Cursor;
use super::frames::Frame;
use super::program::Kind;
use super::{attributes, calls, containers, generators, is_watched, names, numbers, operators, stack};
use crate::builtins::PyBaseExceptionRef;
use crate::frame::ExecutionResult;
use crate::heimdall::eval_breaker;
use crate::heimdall::objects::known::{boolean, immortal, none};
use crate::{AsObject, PyObjectRef, PyResult, VirtualMachine};

pub(super) enum Exit {
    /// Of the first frame.
    Return(PyObjectRef),
    Yield(PyObjectRef),
    Raise(PyBaseExceptionRef),
    /// The frame is ready for RustPython's loop.
    Interpret,
}

/// Asked where CPython looks for a signal: at a function's start, at the end of a loop's turn, and after a call.
#[inline(always)]
pub(super) fn needs_attention(vm: &VirtualMachine) -> bool {
    vm.state.eval_breaker.is_raised_or_monitored() | vm.use_tracing.get()
}

/// Says whether the frame must pass to RustPython's loop.
#[cold]
#[inline(never)]
pub(super) fn attend(vm: &VirtualMachine) -> PyResult<bool> {
    eval_breaker::handle_what_is_due(vm).map(|()| is_watched(vm))
}

/// Runs `current` from a place in its program, and the hot functions and generators that it runs. It leaves in `current` the frame
/// that the exit is about.
#[inline(always)]
pub(super) fn run(first: Frame, current: &mut Frame, mut at: Cursor, vm: &VirtualMachine) -> Exit {
    let mut frame = *current;
    let exit = loop {
        macro_rules! attempt {
            ($outcome:expr) => {
                match $outcome {
                    Ok(value) => value,
                    Err(exception) => break Exit::Raise(exception),
                }
            };
        }
        macro_rules! either {
            ($quick:expr, $general:expr) => {
                if $quick.is_none() {
                    attempt!($general)
                }
            };
        }
        macro_rules! jump_if {
            ($condition:expr) => {
                if $condition {
                    at = at.jump();
                    continue;
                }
            };
        }
        macro_rules! check {
            ($index:expr) => {
                if needs_attention(vm) && attempt!(attend(vm)) {
                    frame.move_to($index);
                    break Exit::Interpret;
                }
            };
        }

        let op = at.op();
        frame.get().lasti.store(op.lasti.into(), Relaxed);
        let detail = || op.detail.get() != 0;
        match op.kind {
            Kind::Copy => at.write(op.target, at.a().to_owned()),
            Kind::Move => drop(at.exchange(op.target, at.exchange(op.a, None))),
            Kind::Release => drop(at.exchange(op.a, None)),
            Kind::Swap => std::mem::forget(at.exchange(op.a, at.exchange(op.b, at.exchange(op.a, None)))),

            Kind::Add => either!(numbers::of_one_kind(at, i64::checked_add, |a, b| a + b), operators::apply(at, vm)),
            Kind::Subtract => {
                either!(numbers::of_one_kind(at, i64::checked_sub, |a, b| a - b), operators::apply(at, vm))
            }
            Kind::Multiply => {
                either!(numbers::of_one_kind(at, i64::checked_mul, |a, b| a * b), operators::apply(at, vm))
            }
            Kind::Binary => attempt!(operators::apply(at, vm)),
            Kind::Negate => attempt!(operators::negate(at, vm)),
            Kind::Subscript => {
                either!(containers::item(at.a(), at.b()).map(|item| at.finish(item)), containers::subscript(at, vm));
            }
            Kind::StoreSubscript => {
                either!(
                    containers::replace_item(at).map(drop).map(|()| at.release_both()),
                    containers::store_subscript(at, vm)
                );
            }

            Kind::Truth => at.finish(immortal(boolean(attempt!(operators::truth(at.a(), vm)) != detail()))),
            Kind::Is => at.finish(immortal(boolean(at.a().is(at.b()) != detail()))),
            Kind::Contains => at.write(op.target, immortal(boolean(attempt!(operators::contains(at, vm)) != detail()))),
            Kind::Compare => attempt!(operators::compare(at, vm)),
            Kind::JumpOnCompare => jump_if!(match numbers::ordering(at.a(), at.b()) {
                Some(ordering) => {
                    at.release_both();
                    op.detail.get() & ordering != 0
                }
                None => attempt!(operators::compare_to_jump(at, vm)),
            }),
            Kind::JumpOnTruth => {
                let is_true = attempt!(operators::truth(at.a(), vm));
                at.release(op.a);
                jump_if!(is_true == detail());
            }
            Kind::JumpOnIs => {
                let is_same = at.a().is(at.b());
                at.release_both();
                jump_if!(is_same == detail());
            }
            Kind::JumpOnContains => jump_if!(attempt!(operators::contains(at, vm)) == detail()),
            Kind::Jump => jump_if!(true),
            Kind::Loop => {
                check!(op.b.0);
                jump_if!(true);
            }
            Kind::Resume => check!(op.b.0),
            Kind::CheckBound if at.peek(op.a).is_some() => {}
            Kind::CheckBound | Kind::Interpret => {
                frame.move_to(op.b.0);
                break Exit::Interpret;
            }

            Kind::LoadGlobal => {
                either!(names::load_cached(at, frame.get().globals(), frame), names::load(at, frame, vm))
            }
            Kind::StoreGlobal => {
                either!(names::store_cached(at, frame.get().globals(), frame), names::store(at, frame, vm))
            }
            Kind::LoadName => {
                either!(
                    names::locals(frame).and_then(|it| names::load_cached(at, it, frame)),
                    names::load(at, frame, vm)
                );
            }
            Kind::StoreName => {
                either!(
                    names::locals(frame).and_then(|it| names::store_cached(at, it, frame)),
                    names::store(at, frame, vm)
                );
            }
            Kind::LoadCell => {
                at.write(
                    op.target,
                    attempt!(names::variable_cell(at).get().ok_or_else(|| names::empty_cell(at, frame, vm))),
                );
            }
            Kind::StoreCell => names::variable_cell(at).set(Some(at.take(op.b))),
            Kind::LoadAttribute => either!(attributes::load_cached(at), attributes::load(at, vm)),
            Kind::LoadMethod => either!(attributes::load_cached_method(at), attributes::load(at, vm)),
            Kind::StoreAttribute => either!(attributes::store_cached(at), attributes::store(at, vm)),

            Kind::BuildTuple => containers::build_tuple(at, vm),
            Kind::BuildList => containers::build_list(at, vm),
            Kind::Append => containers::append(at),
            Kind::Unpack => attempt!(containers::unpack(at, frame, vm)),
            Kind::Iterate => attempt!(containers::iterate(at, vm)),
            Kind::Next => {
                if containers::next_simply(at).is_none() {
                    match generators::enter_from(at, none(), vm) {
                        Some(generator) => (frame, at) = generator,
                        None => at = attempt!(containers::next(at, vm)),
                    }
                    continue;
                }
            }
            Kind::Send => {
                match generators::enter_from(at, at.b(), vm) {
                    Some(generator) => {
                        at.release(op.b);
                        (frame, at) = generator;
                    }
                    None => at = attempt!(containers::send(at, frame, vm)),
                }
                continue;
            }

            Kind::Call | Kind::CallWithKeywords => {
                if let Some(callee) = (op.kind == Kind::Call).then(|| calls::enter_simply(at, vm)).flatten() {
                    (frame, at) = callee;
                    continue;
                }
                if let Some(callee) = attempt!(calls::call(at, vm)) {
                    (frame, at) = (callee, calls::start(callee));
                    continue;
                }
                check!(op.extra.get());
            }
            Kind::Return => {
                let value = at.take(op.a);
                if frame == first {
                    break Exit::Return(value);
                }
                // SAFETY: each frame above the first was started by a call in this loop.
                (frame, at) = unsafe { frame.return_to_caller(vm) };
                at.write(at.op().target, value);
                // As in CPython, no signal is handled here.
                if is_watched(vm) {
                    frame.move_to(at.op().extra.get());
                    break Exit::Interpret;
                }
            }
            Kind::Yield => {
                let value = at.take(op.a);
                frame.set_depth(op.extra.get() as usize);
                if frame == first {
                    break Exit::Yield(value);
                }
                // SAFETY: each generator above the first frame was resumed by this loop.
                (frame, at) = unsafe { generators::suspend(frame, value, vm) };
                continue;
            }
            Kind::Finish => {
                let value = at.take(op.a);
                if frame == first {
                    break Exit::Return(value);
                }
                // SAFETY: as above.
                let (caller, next) = unsafe { generators::go_back(frame, Ok(ExecutionResult::Return(value)), vm) };
                frame = caller;
                at = attempt!(next);
                continue;
            }
            Kind::Stack => {
                if !attempt!(stack::run(at, frame, vm)) {
                    break Exit::Interpret;
                }
            }
        }
        at = at.next();
    };
    *current = frame;
    exit
}
