#![no_main]

use heimdall_decimal::{Calculation, Context, Decimal, Format, Notation};

// A number, and after a space a format. The number must read back from its own text, and nothing may panic.
libfuzzer_sys::fuzz_target!(|input: &str| {
    let (text, format) = input.split_once(' ').unwrap_or((input, ""));
    let Some(number) = Decimal::parse(text) else { return };
    let mut calculation = Calculation::new(Context::DEFAULT, 10_000);
    calculation.adopt(&number).expect("the precision is within the limit");
    if number.is_in_range() {
        assert_eq!(Decimal::parse(&number.to_text(Notation::Scientific, true)).as_ref(), Some(&number));
        if let Some(format) = Format::parse(format) {
            let _ = calculation.format(&number, &format, true);
        }
    }
});
