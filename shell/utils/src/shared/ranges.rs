//! Lists of positions such as `1,3-5,8-`.

use std::ops::Range;

use heimdall_command::quote::curly;
use heimdall_command::{Failure, Outcome};
use heimdall_shell_common::arguments::{take_byte, take_number};

/// Positions counted from 0, in ranges that are sorted and do not overlap.
pub(crate) struct Ranges(pub Vec<Range<usize>>);

impl Ranges {
    pub fn parse(list: &[u8], of_fields: bool) -> Outcome<Self> {
        let items = list.split(|byte| b", \t".contains(byte));
        let mut ranges = items.map(|item| parse_range(item, of_fields)).collect::<Outcome<Vec<_>>>()?;
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let overlaps = next.start < kept.end;
            if overlaps {
                kept.end = kept.end.max(next.end);
            }
            overlaps
        });
        Ok(Self(ranges))
    }

    pub fn complement(&self) -> Self {
        let starts = [0].into_iter().chain(self.0.iter().map(|range| range.end));
        let ends = self.0.iter().map(|range| range.start).chain([usize::MAX]);
        Self(starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty()).collect())
    }

    pub fn contains(&self, position: usize) -> bool {
        self.0.iter().any(|range| range.contains(&position))
    }
}

fn parse_range(mut item: &[u8], of_fields: bool) -> Outcome<Range<usize>> {
    let first = take_number(&mut item);
    let has_dash = take_byte(&mut item, b'-');
    let last = if has_dash { take_number(&mut item) } else { first };
    let pick = |field: &str, position: &str| if of_fields { field.to_owned() } else { position.to_owned() };
    Err(Failure::usage(match (first, last) {
        _ if item.starts_with(b"-") => pick("invalid field range", "invalid byte or character range"),
        _ if !item.is_empty() => format!("invalid {} {}", pick("field value", "byte/character position"), curly(item)),
        (None, None) if has_dash => "invalid range with no endpoint: -".into(),
        (Some(0), _) | (None, None) => pick("fields", "byte/character positions") + " are numbered from 1",
        _ => match (first.unwrap_or(1), last.unwrap_or(usize::MAX)) {
            (first, last) if first <= last => return Ok(first - 1..last),
            _ => "invalid decreasing range".into(),
        },
    }))
}
