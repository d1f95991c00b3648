//! Changes a parsed program where jaq would run it otherwise than jq does, and makes it stoppable.

use std::collections::HashSet;

use jaq_core::load::lex::StrPart;
use jaq_core::load::parse::{BinaryOp, Def, Pattern};
use jaq_core::ops::Math;
use jaq_core::path::{Opt, Part};

pub(super) type Term<'s> = jaq_core::load::parse::Term<&'s str>;

/// No program can spell this name.
const OPERAND: &str = "$ operand";
/// Builtins that commonly have several outputs.
const GENERATORS: &[&str] =
    &["range", "inputs", "paths", "leaf_paths", "recurse", "splits", "scan", "limit", "match", "while"];

pub(super) fn binary<'s>(left: Term<'s>, operator: BinaryOp<&'s str>, right: Term<'s>) -> Term<'s> {
    Term::BinOp(Box::new(left), operator, Box::new(right))
}

pub(super) fn pipe<'s>(left: Term<'s>, right: Term<'s>) -> Term<'s> {
    binary(left, BinaryOp::Pipe(None), right)
}

pub(super) fn call<'s>(name: &'s str, arguments: impl Into<Vec<Term<'s>>>) -> Term<'s> {
    Term::Call(name, arguments.into())
}

/// `source as $name | body`
pub(super) fn bind<'s>(source: Term<'s>, name: &'s str, body: Term<'s>) -> Term<'s> {
    binary(source, BinaryOp::Pipe(Some(Pattern::Var(name))), body)
}

/// Calls `visit` on each term directly inside `term`.
pub(super) fn for_children<'s>(term: &mut Term<'s>, visit: &mut dyn FnMut(&mut Term<'s>)) {
    fn in_pattern<'s>(pattern: &mut Pattern<&'s str>, visit: &mut dyn FnMut(&mut Term<'s>)) {
        match pattern {
            Pattern::Var(_) => {}
            Pattern::Arr(items) => items.iter_mut().for_each(|item| in_pattern(item, visit)),
            Pattern::Obj(entries) => entries.iter_mut().for_each(|(key, item)| {
                visit(key);
                in_pattern(item, visit);
            }),
        }
    }
    match term {
        Term::Id | Term::Recurse | Term::Num(_) | Term::Var(_) | Term::Break(_) | Term::Arr(None) => {}
        Term::Arr(Some(inner)) | Term::Neg(inner) | Term::Label(_, inner) => visit(inner),
        Term::Str(_, parts) => parts
            .iter_mut()
            .filter_map(|part| if let StrPart::Term(term) = part { Some(term) } else { None })
            .for_each(visit),
        Term::Obj(entries) => {
            entries.iter_mut().flat_map(|(key, value)| [key].into_iter().chain(value)).for_each(visit)
        }
        Term::BinOp(left, operator, right) => {
            if let BinaryOp::Pipe(Some(pattern)) = operator {
                in_pattern(pattern, visit);
            }
            visit(left);
            visit(right);
        }
        Term::Fold(_, source, pattern, arguments) => {
            in_pattern(pattern, visit);
            arguments.iter_mut().chain([&mut **source]).for_each(visit);
        }
        Term::TryCatch(body, handler) => [body].into_iter().chain(handler).for_each(|term| visit(term)),
        Term::IfThenElse(branches, otherwise) => {
            branches
                .iter_mut()
                .flat_map(|(condition, then)| [condition, then])
                .chain(otherwise.as_deref_mut())
                .for_each(visit);
        }
        Term::Def(definitions, body) => {
            definitions.iter_mut().map(|definition| &mut definition.body).chain([&mut **body]).for_each(visit)
        }
        Term::Call(_, arguments) => arguments.iter_mut().for_each(visit),
        Term::Path(base, path) => {
            visit(base);
            for (part, _) in &mut path.0 {
                match part {
                    Part::Index(index) => visit(index),
                    Part::Range(start, end) => start.iter_mut().chain(end).for_each(&mut *visit),
                }
            }
        }
    }
}

/// Adds the name of every function that `term` calls.
pub(super) fn collect_calls<'s>(term: &mut Term<'s>, names: &mut HashSet<&'s str>) {
    if let Term::Call(name, _) | Term::Str(Some(name), _) = term {
        names.insert(name);
    }
    for_children(term, &mut |child| collect_calls(child, names));
}

pub(super) fn rewrite(term: &mut Term) {
    for_children(term, &mut rewrite);
    *term = match std::mem::take(term) {
        Term::Var("$ENV") => call("env", []),
        Term::Def(definitions, body) => Term::Def(definitions.into_iter().map(guard).collect(), body),
        Term::BinOp(mut left, operator, mut right) => match operator {
            BinaryOp::Assign | BinaryOp::Update | BinaryOp::UpdateMath(_) | BinaryOp::UpdateAlt
                if !is_plain_path(&left) =>
            {
                assign_by_paths(*left, operator, *right)
            }
            // jq's outer loop is over the right operand.
            BinaryOp::Math(_) | BinaryOp::Cmp(_) if fans_out(&mut left) && fans_out(&mut right) => {
                bind(*right, OPERAND, binary(*left, operator, Term::Var(OPERAND)))
            }
            _ => Term::BinOp(left, operator, right),
        },
        // jq goes on with the update's last output alone, or with null.
        Term::Fold("reduce", source, pattern, mut arguments) => {
            let update = arguments.pop().map(|update| call("last", [update]));
            Term::Fold("reduce", source, pattern, arguments.into_iter().chain(update).collect())
        }
        Term::Str(format, parts) => interpolate_from_the_right(format, parts),
        Term::Path(base, path) if path.0.iter().any(|(part, _)| matches!(part, Part::Range(None, None))) => {
            pipe(Term::Path(base, path), call("_step", []))
        }
        Term::Recurse => pipe(Term::Recurse, call("_step", [])),
        other => other,
    };
}

fn guard(mut definition: Def<&str>) -> Def<&str> {
    definition.body = pipe(call("_step", []), definition.body);
    // Tail calls that pass filters could chain closures too deep to drop, unseen by the check on the stack.
    if definition.args.iter().any(|parameter| !parameter.starts_with('$')) {
        definition.body = pipe(definition.body, Term::Id);
    }
    definition
}

/// For such paths jaq's updates, which are faster, do just what jq's do.
fn is_plain_path(term: &Term) -> bool {
    match term {
        Term::Id | Term::Call("_step", _) => true,
        Term::Path(base, path) => is_plain_path(base) && path.0.iter().all(|(_, opt)| matches!(opt, Opt::Essential)),
        Term::BinOp(left, BinaryOp::Pipe(None), right) => is_plain_path(left) && is_plain_path(right),
        _ => false,
    }
}

fn assign_by_paths<'s>(target: Term<'s>, operator: BinaryOp<&'s str>, source: Term<'s>) -> Term<'s> {
    let modify = |update| call("_modify", [call("path", [target]), update]);
    let update = match operator {
        BinaryOp::Update => return modify(source),
        BinaryOp::UpdateMath(math) => binary(Term::Id, BinaryOp::Math(math), Term::Var(OPERAND)),
        BinaryOp::UpdateAlt => binary(Term::Id, BinaryOp::Alt, Term::Var(OPERAND)),
        _ => Term::Var(OPERAND),
    };
    bind(source, OPERAND, modify(update))
}

/// Whether a term looks as if it had several outputs.
fn fans_out(term: &mut Term) -> bool {
    match term {
        Term::Arr(_) | Term::Fold("reduce", ..) => false,
        Term::BinOp(_, BinaryOp::Comma, _) | Term::Fold(..) => true,
        Term::Call(name, _) => *name == "_step" || GENERATORS.contains(name),
        _ => {
            let mut any = false;
            for_children(term, &mut |child| any = any || fans_out(child));
            any
        }
    }
}

fn interpolate_from_the_right<'s>(format: Option<&'s str>, mut parts: Vec<StrPart<&'s str, Term<'s>>>) -> Term<'s> {
    let fanning =
        parts.iter_mut().map(|part| if let StrPart::Term(term) = part { usize::from(fans_out(term)) } else { 0 });
    if fanning.sum::<usize>() < 2 {
        return Term::Str(format, parts);
    }
    let append = |start, part| {
        bind(Term::Str(format, vec![part]), OPERAND, binary(start, BinaryOp::Math(Math::Add), Term::Var(OPERAND)))
    };
    parts.into_iter().fold(Term::Str(None, Vec::new()), append)
}
