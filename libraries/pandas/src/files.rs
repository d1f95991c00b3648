//! `_frame_files`: CSV, workbooks and Parquet, to and from bytes. `python/_frame_files.pyi` has the types.
//!
//! Options come as the attributes of an object, and a single character as its byte.

pub(super) use module::module_def;

#[rustpython_vm::pymodule(name = "_frame_files")]
mod module {
    use heimdall_arrays::guard::{self, Pace};
    use heimdall_arrays::{Dense, Kind};
    use heimdall_frames::csv::{
        self, Cells, Dialect, Layout, LongRows, Markers, Quoting, Records, Rule, Style, Wanted,
    };
    use heimdall_frames::excel::{self, Data};
    use heimdall_frames::parquet;
    use heimdall_numpy::bridge::OrRaise;
    use rustpython_vm::builtins::{PyBytesRef, PyStrRef};
    use rustpython_vm::{AsObject, PyObject, PyObjectRef, PyRef, PyResult, TryFromObject, VirtualMachine};

    use crate::columns::{Flags, OBJECT_BYTES, array, bytes_of, choice, string, text, vector};
    use crate::text::PyText;

    fn option<T: TryFromObject>(options: &PyObject, name: &'static str, vm: &VirtualMachine) -> PyResult<T> {
        options.get_attr(name, vm)?.try_into_value(vm)
    }

    fn list(items: impl IntoIterator<Item = PyObjectRef>, vm: &VirtualMachine) -> PyObjectRef {
        vm.ctx.new_list(items.into_iter().collect()).into()
    }

    fn dialect(options: &PyObject, vm: &VirtualMachine) -> PyResult<Dialect> {
        Ok(Dialect {
            delimiter: option(options, "delimiter", vm)?,
            quote: option(options, "quote", vm)?,
            doubles_quotes: option(options, "doubles_quotes", vm)?,
            escape: option(options, "escape", vm)?,
            comment: option(options, "comment", vm)?,
            terminator: option(options, "terminator", vm)?,
            skips_initial_space: option(options, "skips_initial_space", vm)?,
            skips_blank_lines: option(options, "skips_blank_lines", vm)?,
        })
    }

    fn rule(options: &PyObject, vm: &VirtualMachine) -> PyResult<Rule> {
        let words = |name| -> PyResult<Vec<_>> {
            Ok(option::<Vec<PyStrRef>>(options, name, vm)?.iter().map(|word| bytes_of(word).to_vec()).collect())
        };
        let all = [("nothing", Wanted::Nothing), ("inferred", Wanted::Inferred), ("text", Wanted::Text)];
        Ok(Rule {
            wanted: choice(&option::<PyStrRef>(options, "wanted", vm)?, &all, vm)?,
            missing: Markers::new(words("missing")?),
            truths: words("truths")?,
            falsehoods: words("falsehoods")?,
            thousands: option(options, "thousands", vm)?,
            decimal: option(options, "decimal", vm)?,
        })
    }

    fn column(column: csv::Column, vm: &VirtualMachine) -> PyResult {
        let values = match column.values {
            csv::Values::Ints(values) => vector(Ok(values), vm),
            csv::Values::Bools(values) => vector(Ok(values), vm),
            csv::Values::Floats(values) => vector(Ok(values), vm),
            csv::Values::Text(values) => text(Ok(values), vm),
        };
        let missing = if column.missing.is_empty() { None } else { Some(vector(Ok(column.missing), vm)?) };
        Ok(vm.new_pyobj((values?, missing, column.has_huge)))
    }

    #[pyfunction]
    fn is_utf8(data: PyBytesRef, start: usize, end: usize) -> bool {
        data.as_bytes().get(start..end).is_some_and(|part| str::from_utf8(part).is_ok())
    }

    /// Passes up to `count` records from the offset `start`. Gives the offset and the lines that were passed, and
    /// the fields of each record if they are to be `kept`, or else the number of records.
    #[pyfunction]
    fn csv_records(
        data: PyBytesRef,
        start: usize,
        options: PyObjectRef,
        skipped: Vec<usize>,
        count: usize,
        kept: bool,
        vm: &VirtualMachine,
    ) -> PyResult {
        let (data, dialect) = (data.as_bytes().get(start..).unwrap_or_default(), dialect(&options, vm)?);
        let (mut records, mut rows, mut passed, mut pace) =
            (Records::new(data, &dialect), Vec::new(), 0, Pace::default());
        while passed < count && records.seek(data.len(), &skipped) {
            let mut fields = Vec::new();
            let keep = |_, field: &[u8]| {
                fields.extend(kept.then(|| string(field, vm)));
                pace.step(32)
            };
            records.record(keep).or_raise(vm)?;
            rows.extend(kept.then(|| list(fields, vm)));
            passed += 1;
        }
        let found = if kept { list(rows, vm) } else { vm.new_pyobj(passed) };
        Ok(vm.new_pyobj((start + records.at, records.lines, found, records.is_unclosed)))
    }

    /// The wanted columns of `data[bounds[0]:bounds[1]]`, their length, the long lines, and any line whose quote is open.
    #[pyfunction]
    fn csv_columns(
        data: PyBytesRef,
        bounds: Vec<usize>,
        options: PyObjectRef,
        skipped: Vec<usize>,
        rules: Vec<PyObjectRef>,
        truncates: bool,
        vm: &VirtualMachine,
    ) -> PyResult {
        let data = if let [start, end] = bounds[..] { data.as_bytes().get(start..end) } else { None };
        // Neighbours mostly share one rule, which is then read once.
        let runs: Vec<_> =
            rules.chunk_by(|a, b| a.is(b)).map(|run| Ok((rule(&run[0], vm)?, run.len()))).collect::<PyResult<_>>()?;
        let rules: Vec<_> = runs.iter().flat_map(|(rule, count)| std::iter::repeat_n(rule, *count)).collect();
        let long_rows = if truncates { LongRows::Truncate } else { LongRows::Skip };
        let layout = Layout { dialect: &dialect(&options, vm)?, rules: &rules, long_rows, skipped: &skipped };
        let table = csv::read(data.unwrap_or_default(), &layout).or_raise(vm)?;
        let columns: Vec<_> = table.columns.into_iter().map(|found| column(found, vm)).collect::<PyResult<_>>()?;
        let bad_lines = table.bad_lines.iter().map(|bad| vm.new_pyobj((bad.line, bad.fields)));
        Ok(vm.new_pyobj((list(columns, vm), table.length, list(bad_lines, vm), table.unclosed)))
    }

    #[pyfunction]
    fn csv_convert(fields: PyRef<PyText>, options: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        column(rule(&options, vm)?.convert(fields.rows()).or_raise(vm)?, vm)
    }

    enum Held {
        Ints(Dense<i64>),
        Floats(Dense<f64>),
        Text(PyRef<PyText>),
    }

    fn held(column: PyObjectRef, vm: &VirtualMachine) -> PyResult<Held> {
        let values = match column.downcast::<PyText>() {
            Ok(text) => return Ok(Held::Text(text)),
            Err(other) => array(&other, vm)?,
        };
        let is_float = values.dtype().kind() == Kind::Float;
        if is_float { values.dense().map(Held::Floats) } else { values.dense().map(Held::Ints) }.or_raise(vm)
    }

    /// `numeric` says which columns of strings hold numbers.
    #[pyfunction]
    fn csv_write(
        columns: Vec<PyObjectRef>,
        numeric: Vec<bool>,
        length: usize,
        options: PyObjectRef,
        vm: &VirtualMachine,
    ) -> PyResult {
        let columns: Vec<_> = columns.into_iter().map(|column| held(column, vm)).collect::<PyResult<_>>()?;
        let ints: Vec<_> =
            columns.iter().map(|it| if let Held::Ints(all) = it { Some(all.read()) } else { None }).collect();
        let floats: Vec<_> =
            columns.iter().map(|it| if let Held::Floats(all) = it { Some(all.read()) } else { None }).collect();
        let cells_of = |number: usize| match &columns[number] {
            Held::Ints(_) => Cells::Ints(ints[number].as_deref().unwrap_or_default()),
            Held::Floats(_) => Cells::Floats(floats[number].as_deref().unwrap_or_default()),
            Held::Text(text) if numeric.get(number) == Some(&true) => Cells::Numerals(text.rows()),
            Held::Text(text) => Cells::Text(text.rows()),
        };
        let word = |name| option::<PyStrRef>(&options, name, vm);
        let (delimiter, terminator, missing) = (word("delimiter")?, word("terminator")?, word("missing")?);
        let all = [
            ("minimal", Quoting::Minimal),
            ("all", Quoting::All),
            ("nonnumeric", Quoting::NonNumeric),
            ("none", Quoting::Never),
        ];
        let style = Style {
            delimiter: bytes_of(&delimiter),
            terminator: bytes_of(&terminator),
            missing: bytes_of(&missing),
            quote: option(&options, "quote", vm)?,
            doubles_quotes: option(&options, "doubles_quotes", vm)?,
            escape: option(&options, "escape", vm)?,
            quoting: choice(&word("quoting")?, &all, vm)?,
        };
        let pieces =
            csv::write(&(0..columns.len()).map(cells_of).collect::<Vec<_>>(), 0..length, &style).or_raise(vm)?;
        guard::admit(pieces.iter().map(Vec::len).sum(), 1).or_raise(vm)?;
        Ok(vm.ctx.new_bytes(pieces.concat()).into())
    }

    #[pyfunction]
    fn sheet_names(data: PyBytesRef, vm: &VirtualMachine) -> PyResult<Vec<PyObjectRef>> {
        Ok(excel::sheet_names(data.as_bytes()).or_raise(vm)?.into_iter().map(|name| vm.new_pyobj(name)).collect())
    }

    /// The rows from the sheet's first cell. An empty cell is "", an error NaN, and a time `make_time(kind, value)`.
    #[pyfunction]
    fn sheet_rows(data: PyBytesRef, name: PyStrRef, make_time: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        let range = excel::sheet(data.as_bytes(), &name.to_string_lossy()).or_raise(vm)?;
        let Some((last_row, last_column)) = range.end() else { return Ok(list([], vm)) };
        guard::admit((last_row as usize + 1) * (last_column as usize + 1), OBJECT_BYTES).or_raise(vm)?;
        let mut pace = Pace::default();
        let mut cell = |place| {
            pace.step(64).or_raise(vm)?;
            Ok(match range.get_value(place).unwrap_or(&Data::Empty) {
                Data::Empty => vm.ctx.empty_str.to_owned().into(),
                Data::Int(value) => vm.new_pyobj(*value),
                Data::Float(value) if value.fract() == 0.0 && value.abs() < 9e18 => vm.new_pyobj(*value as i64),
                Data::Float(value) => vm.new_pyobj(*value),
                Data::Bool(value) => vm.new_pyobj(*value),
                Data::String(value) => vm.new_pyobj(value.as_str()),
                Data::Error(_) => vm.new_pyobj(f64::NAN),
                Data::DateTimeIso(value) | Data::DurationIso(value) => make_time.call(("iso", value.as_str()), vm)?,
                Data::DateTime(time) if time.is_duration() => make_time.call(("duration", time.as_f64()), vm)?,
                Data::DateTime(time) if (0.0..1.0).contains(&time.as_f64()) => {
                    make_time.call(("time", time.as_f64()), vm)?
                }
                Data::DateTime(time) => make_time.call(("date", time.to_ymd_hms_milli()), vm)?,
            })
        };
        let mut row =
            |row| Ok(list((0..=last_column).map(|column| cell((row, column))).collect::<PyResult<Vec<_>>>()?, vm));
        Ok(list((0..=last_row).map(&mut row).collect::<PyResult<Vec<_>>>()?, vm))
    }

    /// `choose(leaves, note)` gives the numbers of the leaves to read. The result is the number of rows, and each of
    /// those leaves with its definition and repetition levels.
    #[pyfunction]
    fn parquet_read(data: PyBytesRef, choose: PyObjectRef, vm: &VirtualMachine) -> PyResult {
        guard::admit(data.as_bytes().len(), 1).or_raise(vm)?;
        let file = parquet::File::open(data.as_bytes().to_vec()).or_raise(vm)?;
        let leaves = file.describe().into_iter().map(|(path, kind, definitions, repetitions)| {
            vm.new_pyobj((list(path.into_iter().map(|name| vm.new_pyobj(name)), vm), kind, definitions, repetitions))
        });
        let chosen: Vec<usize> = choose.call((list(leaves, vm), file.note("pandas")), vm)?.try_into_value(vm)?;
        let levels = |levels| {
            heimdall_numpy::bridge::to_python(
                heimdall_arrays::Array::from_plain::<i16>(levels, heimdall_arrays::DType::I16),
                vm,
            )
        };
        let wrap = |leaf: parquet::Leaf| {
            let values = match leaf.values {
                parquet::Values::Bools(values) => vector(Ok(values), vm),
                parquet::Values::Ints(values) => vector(Ok(values), vm),
                parquet::Values::Floats(values) => vector(Ok(values), vm),
                parquet::Values::Bytes(values) => text(Ok(values), vm),
            };
            Ok(vm.new_pyobj((values?, levels(leaf.definitions)?, levels(leaf.repetitions)?)))
        };
        let leaves: Vec<_> = file.read(&chosen).or_raise(vm)?.into_iter().map(wrap).collect::<PyResult<_>>()?;
        Ok(vm.new_pyobj((file.length(), list(leaves, vm))))
    }

    #[pyfunction]
    fn parquet_write(
        fields: Vec<PyObjectRef>,
        length: usize,
        compression: PyStrRef,
        note: PyStrRef,
        vm: &VirtualMachine,
    ) -> PyResult {
        let field = |field: &PyObjectRef| -> PyResult<_> {
            let word = |name| option::<PyStrRef>(field, name, vm).map(|word| word.to_string_lossy().into_owned());
            let kind = word("kind")?;
            let values = match held(option(field, "values", vm)?, vm)? {
                Held::Text(text) => Ok(parquet::Values::Bytes(text.rows().clone())),
                Held::Floats(all) => guard::collect(all.read().iter().copied()).map(parquet::Values::Floats),
                Held::Ints(all) if kind == "bool" => {
                    guard::collect(all.read().iter().map(|&it| it as u8)).map(parquet::Values::Bools)
                }
                Held::Ints(all) => guard::collect(all.read().iter().copied()).map(parquet::Values::Ints),
            };
            let present = option::<Flags>(field, "present", vm)?.0.read().to_vec();
            Ok(parquet::Field { name: word("name")?, kind, present, values: values.or_raise(vm)? })
        };
        let fields: Vec<_> = fields.iter().map(field).collect::<PyResult<_>>()?;
        let written = parquet::write(&fields, length, &compression.to_string_lossy(), &note.to_string_lossy());
        Ok(vm.ctx.new_bytes(written.or_raise(vm)?).into())
    }
}
