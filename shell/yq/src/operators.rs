//! What yq's arithmetic and comparisons make of two nodes.

use std::cmp::Ordering;

use heimdall_command::{Failure, Outcome};

use super::dates;
use super::eval::copies;
use super::formats::to_json;
use super::node::{Kind, Node};

const MAX_REPEATED: usize = 10 << 20;

/// `*` stands for any text, and `?` for one character.
pub(super) fn wildcard_match(text: &str, pattern: &str) -> bool {
    let (mut rest, mut wanted, mut retry) = (text.chars(), pattern.chars(), None);
    loop {
        match (wanted.next(), &mut retry) {
            (Some('*'), _) => retry = Some((rest.clone(), wanted.clone())),
            (None, _) if rest.as_str().is_empty() => return true,
            (Some(c), _) if rest.next().is_some_and(|found| found == c || c == '?') => {}
            (_, None) => return false,
            (_, Some((start, after_star))) => {
                if start.next().is_none() {
                    return false;
                }
                (rest, wanted) = (start.clone(), after_star.clone());
            }
        }
    }
}

/// `letters` tune a merge: `+` appends arrays, `d` merges them by index, `?` and `n` keep to old or new keys.
pub(super) fn combine(operator: &str, letters: &str, left: &Node, right: &Node) -> Outcome<Node> {
    let (left, right) = (&left.resolved(), &right.resolved());
    let are_scalars = left.kind() == Kind::Scalar && right.kind() == Kind::Scalar;
    let with_text = |text: String| {
        let result = left.shell();
        result.assign(&Node::string(text)).map(|()| result)
    };
    match (operator, left.kind(), right.kind()) {
        ("==" | "!=", ..) => {
            let is_equal = match left.is_null() || right.is_null() {
                true => left.is_null() == right.is_null(),
                false => are_scalars && wildcard_match(&left.text(), &right.text()),
            };
            Ok(Node::plain(is_equal == (operator == "==")))
        }
        ("<" | "<=" | ">" | ">=", ..) if are_scalars => {
            let order = match (left.number(), right.number()) {
                _ if left.is_null() || right.is_null() => {
                    (left.is_null() == right.is_null()).then_some(Ordering::Equal)
                }
                (Some(left), Some(right)) => left.partial_cmp(&right),
                (None, None) => Some(match dates::instant(&left.text()).zip(dates::instant(&right.text())) {
                    Some((left, right)) => left.cmp(&right),
                    None => left.text().cmp(&right.text()),
                }),
                _ => return Err(mismatch(operator, left, right)),
            };
            Ok(Node::plain(order.is_some_and(|order| operator.contains(['<', '=', '>'][(order as i8 + 1) as usize]))))
        }
        ("+" | "-" | "*", ..) if left.is_null() => right.copy(),
        ("+" | "*", ..) if right.is_null() => left.copy(),
        ("+", Kind::Sequence, _) => {
            let (sum, added) = (
                left.copy()?,
                if right.kind() == Kind::Sequence { copies(&right.children())? } else { vec![right.copy()?] },
            );
            let first = left.get().children.first().cloned();
            if let Some(first) = first.filter(|first| right.tag() == "!!str" && first.tag() == "!!str") {
                added[0].edit().style = first.get().style;
            }
            sum.extend(added);
            Ok(sum)
        }
        ("+", Kind::Map, Kind::Map) => {
            let sum = left.copy()?;
            for [key, value] in right.entries() {
                if let Some(old) = sum.field(&key.text()) {
                    old.assign(&value)?
                } else {
                    sum.extend(copies(&[key, value])?)
                }
            }
            Ok(sum)
        }
        ("-", Kind::Sequence, Kind::Sequence) => {
            let (removed, rest) = (right.exploded()?.children().iter().map(to_json).collect::<Vec<_>>(), left.shell());
            let items = left.children().into_iter().zip(left.exploded()?.children());
            rest.set_children(
                items
                    .filter(|(_, plain)| !removed.contains(&to_json(plain)))
                    .map(|(item, _)| item.copy())
                    .collect::<Outcome<_>>()?,
            );
            Ok(rest)
        }
        ("*", Kind::Map, Kind::Map) | ("*", Kind::Sequence, Kind::Sequence) => {
            let (merged, source) = (left.copy()?, right.copy()?);
            merge(&merged, &source, letters).map(|()| merged)
        }
        _ if !are_scalars => Err(mismatch(operator, left, right)),
        _ if let Some((x, y)) = left.number().zip(right.number()) => {
            let (exact, result) = (left.integer().zip(right.integer()), left.shell());
            let (exact, rough) = match operator {
                "+" => (exact.and_then(|(x, y)| x.checked_add(y)), x + y),
                "-" => (exact.and_then(|(x, y)| x.checked_sub(y)), x - y),
                "*" => (exact.and_then(|(x, y)| x.checked_mul(y)), x * y),
                _ if y == 0.0 => return Err(Failure::new("cannot divide by 0")),
                "%" => (exact.and_then(|(x, y)| x.checked_rem(y)), x % y),
                _ => (None, x / y),
            };
            let number = exact.map_or_else(|| Node::plain(rough), Node::plain);
            if exact.is_none() {
                number.edit().tag = "!!float".into();
            }
            result.assign(&number).map(|()| result)
        }
        ("+" | "-", ..) if left.tag() == "!!timestamp" => {
            let result = left.shell();
            result.edit().text = dates::shifted(&left.text(), &right.text(), operator == "-")?;
            Ok(result)
        }
        ("+", ..) => with_text(left.text() + &right.text()),
        ("/", ..) if right.number().is_none() => Ok(split(&left.text(), &right.text())),
        ("*", ..) if let Some(count) = right.integer().and_then(|count| usize::try_from(count).ok()) => {
            if left.text().len().saturating_mul(count) > MAX_REPEATED {
                return Err(Failure::new("a repeated string would be longer than the limit of 10 MiB"));
            }
            with_text(left.text().repeat(count))
        }
        _ => Err(mismatch(operator, left, right)),
    }
}

fn mismatch(operator: &str, left: &Node, right: &Node) -> Failure {
    Failure::new(format!("cannot use '{operator}' on {} and {}", left.tag(), right.tag()))
}

pub(super) fn split(text: &str, separator: &str) -> Node {
    let parts = text.split(separator).filter(|part| !(part.is_empty() && (separator.is_empty() || text.is_empty())));
    Node::sequence(parts.map(Node::string).collect())
}

/// `source` is used up. Both are copies, so their depth has been checked.
fn merge(target: &Node, source: &Node, letters: &str) -> Outcome<()> {
    match (target.kind(), source.kind()) {
        (Kind::Map, Kind::Map) => {
            for [key, value] in source.entries() {
                match target.field(&key.text()) {
                    Some(old) => merge(&old, &value, letters)?,
                    None if letters.contains('?') => {}
                    None if value.kind() == Kind::Map => {
                        let map = value.shell();
                        target.extend([key, map.clone()]);
                        merge(&map, &value, letters)?;
                    }
                    None => target.extend([key, value]),
                }
            }
        }
        (Kind::Sequence, Kind::Sequence) if letters.contains('+') => target.extend(source.children()),
        (Kind::Sequence, Kind::Sequence) if letters.contains('d') => {
            let (old, new) = (target.children(), source.children());
            old.iter().zip(&new).try_for_each(|(old, new)| merge(old, new, letters))?;
            target.extend(new.into_iter().skip(old.len()));
        }
        _ if letters.contains('n') && !target.is_null() => {}
        _ => target.assign(source)?,
    }
    Ok(())
}

/// Whether every part of `part` is somewhere in `whole`. Neither has aliases.
pub(super) fn contains(whole: &Node, part: &Node) -> bool {
    match (whole.kind(), part.kind()) {
        (Kind::Map, Kind::Map) => part
            .entries()
            .iter()
            .all(|[key, part]| whole.field(&key.text()).is_some_and(|value| contains(&value, part))),
        (Kind::Sequence, Kind::Sequence) => {
            part.children().iter().all(|part| whole.children().iter().any(|item| contains(item, part)))
        }
        (Kind::Scalar, Kind::Scalar) if whole.tag() == "!!str" => whole.text().contains(&part.text()),
        (Kind::Scalar, Kind::Scalar) => whole.text() == part.text(),
        _ => false,
    }
}
