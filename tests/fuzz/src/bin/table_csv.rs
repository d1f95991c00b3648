#![no_main]

use heimdall_frames::csv::{Dialect, Layout, LongRows, Markers, Rule, Values, Wanted, read};

// The first bytes choose the dialect. However the rest is cut among threads, each column must have every row.
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&[delimiter, quote, escape, comment, switches], data)) = input.split_first_chunk() else { return };
    let given = |byte: u8| (byte != 0).then_some(byte);
    let dialect = Dialect {
        delimiter: given(delimiter),
        quote: given(quote),
        escape: given(escape),
        comment: given(comment),
        terminator: None,
        doubles_quotes: switches & 1 != 0,
        skips_initial_space: switches & 2 != 0,
        skips_blank_lines: switches & 4 != 0,
    };
    let missing = Markers::new(vec![Vec::new()]);
    let rule =
        Rule { wanted: Wanted::Inferred, missing, truths: vec![], falsehoods: vec![], thousands: None, decimal: b'.' };
    let layout = Layout { dialect: &dialect, rules: &[&rule, &rule], long_rows: LongRows::Skip, skipped: &[] };
    let Ok(table) = read(data, &layout) else { return };
    for column in table.columns.iter().filter(|_| table.unclosed.is_none()) {
        match &column.values {
            Values::Ints(values) => assert_eq!(values.len(), table.length),
            Values::Floats(values) => assert_eq!(values.len(), table.length),
            _ => {}
        }
    }
});
