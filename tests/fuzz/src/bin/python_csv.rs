#![no_main]

use heimdall_csv::{Dialect, Error, Field, Format, Quoting, RecordReader, RecordWriter};

fn first_record(dialect: &Dialect, text: &[u8]) -> Result<Vec<Vec<u8>>, Error> {
    let (mut reader, mut fields) = (RecordReader::new(dialect, isize::MAX), Vec::new());
    let mut keep = |field: &[u8], _| {
        fields.push(field.to_vec());
        Ok(())
    };
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        if reader.line(line, &mut keep)? {
            return Ok(fields);
        }
    }
    reader.end(&mut keep).map(|_| fields)
}

// The first characters choose the dialect. What is read from the rest must be the same when written and read again.
libfuzzer_sys::fuzz_target!(|input: &str| {
    let mut characters = input.chars();
    let mut next = || characters.next().map(|it| it.to_string().into_bytes());
    let (Some(delimiter), quote @ Some(_), escape, Some(rule)) = (next(), next(), next(), next()) else { return };
    let quoting = Quoting::ALL[usize::from(rule[0]) % Quoting::ALL.len()];
    let Ok(dialect) = Dialect::new(Format { delimiter, quote, escape, quoting, ..Format::default() }) else { return };
    let Ok(fields) = first_record(&dialect, characters.as_str().as_bytes()) else { return };
    let mut writer = RecordWriter::new(&dialect);
    if let Ok(text) =
        fields.iter().try_for_each(|field| writer.field(Field::Text, field)).and_then(|()| writer.finish())
    {
        assert_eq!(first_record(&dialect, &text), Ok(fields));
    }
});
