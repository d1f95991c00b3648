//! `tsort`

use std::collections::{BTreeMap, VecDeque};

use bstr::ByteSlice;
use heimdall_command::flags::Options;
use heimdall_command::quote::bare;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::expect_operands;

use crate::shared::lines::{required_input, write_line};

flags! {
    /// Reads pairs of words, and prints all words so that the first of each pair comes before the second.
    struct Flags: "[FILE]" {}
}

#[derive(Default)]
struct Node<'a> {
    before: Vec<&'a [u8]>,
    after: Vec<&'a [u8]>,
    /// How many of those before it have not been printed.
    waiting: usize,
}

type Graph<'a> = BTreeMap<&'a [u8], Node<'a>>;

pub(super) fn run(context: &Context) -> Outcome {
    let (_, files) = Flags::parse(context)?;
    expect_operands(&files, 0, 1)?;
    let name = files.first().map_or(&b"-"[..], Vec::as_slice);
    let text = required_input(context, name)?.rest()?;
    let words: Vec<_> = text.split(|byte| b" \t\n".contains(byte)).filter(|word| !word.is_empty()).collect();
    let (pairs, []) = words.as_chunks() else {
        return Err(Failure::new(format!("{}: input contains an odd number of tokens", bare(name))));
    };
    let mut graph = Graph::new();
    for &[first, second] in pairs {
        graph.entry(first).or_default().after.extend((first != second).then_some(second));
        let node = graph.entry(second).or_default();
        node.before.extend((first != second).then_some(first));
        node.waiting = node.before.len();
    }
    let mut ready: VecDeque<_> = graph.iter().filter(|(_, node)| node.waiting == 0).map(|(word, _)| *word).collect();
    loop {
        context.cancel().check()?;
        let released = if let Some(word) = ready.pop_front() {
            write_line(&mut context.stdout(), word, b'\n')?;
            graph.remove(word).unwrap_or_default().after
        } else if let Some(cycle) = break_cycle(&mut graph) {
            context.complain(format_args!("{}: input contains a loop:", bare(name)));
            cycle.iter().for_each(|word| context.warn(word.as_bstr()));
            cycle[..1].to_vec()
        } else {
            return Ok(0);
        };
        for word in released.into_iter().rev() {
            let node = graph.entry(word).or_default();
            node.waiting -= 1;
            ready.extend((node.waiting == 0).then_some(word));
        }
    }
}

/// Finds a cycle in a graph where every word waits, and removes the pair that leads to its first word.
fn break_cycle<'a>(graph: &mut Graph<'a>) -> Option<Vec<&'a [u8]>> {
    let (mut trail, mut visited) = (vec![*graph.keys().next()?], BTreeMap::new());
    let start = loop {
        let word = *trail.last()?;
        if let Some(start) = visited.insert(word, trail.len() - 1) {
            break start;
        }
        trail.push(graph[word].before.iter().find(|earlier| graph.contains_key(*earlier))?);
    };
    let cycle: Vec<_> = trail.drain(start + 1..).rev().collect();
    let (first, last) = (cycle[0], *cycle.last()?);
    let remove =
        |words: &mut Vec<&[u8]>, word| words.iter().position(|other| *other == word).map(|at| _ = words.remove(at));
    remove(&mut graph.get_mut(first)?.before, last)?;
    remove(&mut graph.get_mut(last)?.after, first)?;
    Some(cycle)
}
