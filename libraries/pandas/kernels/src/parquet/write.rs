//! Writing, as one row group.

use std::sync::Arc;

use bytes::Bytes;
use heimdall_arrays::{Result, guard};
use parquet::basic::{Compression, LogicalType, Repetition, TimeUnit, Type as Physical};
use parquet::column::page::PageWriter;
use parquet::column::writer::{ColumnCloseResult, ColumnWriter, get_column_writer};
use parquet::data_type::ByteArray;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{ColumnDescPtr, Type};

use super::zstd::Packing;
use super::{Values, failure};
use crate::{invalid, parallel, same_length};

const BATCH: usize = 1 << 14;
/// A column with more bytes of distinct values is written plainly, since a larger dictionary misses the cache.
const DICTIONARY: usize = 1 << 18;

pub struct Field {
    pub name: String,
    /// As [`File::describe`](super::File::describe) names it.
    pub kind: String,
    /// A flag for each row.
    pub present: Vec<u8>,
    pub values: Values,
}

impl Field {
    fn schema(&self) -> Result<Arc<Type>> {
        let integer = |bits, is_signed| {
            (if bits == 64 { Physical::INT64 } else { Physical::INT32 }, Some(LogicalType::integer(bits, is_signed)))
        };
        let unit = |name| match name {
            "ms" => TimeUnit::MILLIS,
            "us" => TimeUnit::MICROS,
            _ => TimeUnit::NANOS,
        };
        let (physical, logical) = match self.kind.split(' ').collect::<Vec<_>>()[..] {
            ["bool"] => (Physical::BOOLEAN, None),
            ["int8"] => integer(8, true),
            ["int16"] => integer(16, true),
            ["int32"] => (Physical::INT32, None),
            ["int64"] => (Physical::INT64, None),
            ["uint8"] => integer(8, false),
            ["uint16"] => integer(16, false),
            ["uint32"] => integer(32, false),
            ["uint64"] => integer(64, false),
            ["float32"] => (Physical::FLOAT, None),
            ["float64"] => (Physical::DOUBLE, None),
            ["string"] => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
            ["binary"] => (Physical::BYTE_ARRAY, None),
            ["date"] => (Physical::INT32, Some(LogicalType::Date)),
            ["null"] => (Physical::INT32, Some(LogicalType::Unknown)),
            ["time", "us"] => (Physical::INT64, Some(LogicalType::time(false, TimeUnit::MICROS))),
            ["timestamp", name, ref zone @ ..] => {
                (Physical::INT64, Some(LogicalType::timestamp(!zone.is_empty(), unit(name))))
            }
            _ => return invalid(format!("a column of {} cannot be written", self.kind)),
        };
        let builder = Type::primitive_type_builder(&self.name, physical).with_repetition(Repetition::OPTIONAL);
        builder.with_logical_type(logical).build().map(Arc::new).map_err(failure)
    }

    fn encode(
        &self,
        column: ColumnDescPtr,
        properties: Arc<WriterProperties>,
        uses_zstd: bool,
    ) -> Result<(Bytes, ColumnCloseResult)> {
        let mut sink = TrackedWrite::new(Vec::new());
        let pages = SerializedPageWriter::new(&mut sink);
        let pages: Box<dyn PageWriter> = if uses_zstd { Box::new(Packing(pages)) } else { Box::new(pages) };
        let (mut writer, mut done) = (get_column_writer(column, properties, pages), 0);
        for flags in self.present.chunks(BATCH) {
            guard::check_cancelled()?;
            let levels: Vec<_> = flags.iter().map(|&flag| i16::from(flag != 0)).collect();
            let rows = done..done + flags.iter().filter(|&&flag| flag != 0).count();
            done = rows.end;
            macro_rules! batch {
                ($writer:ident, $value:expr) => {
                    $writer.write_batch(&rows.map($value).collect::<Vec<_>>(), Some(&levels), None)
                };
            }
            let written = match (&mut writer, &self.values) {
                (ColumnWriter::BoolColumnWriter(to), Values::Bools(all)) => batch!(to, |row| all[row] != 0),
                (ColumnWriter::Int32ColumnWriter(to), Values::Ints(all)) => batch!(to, |row| all[row] as i32),
                (ColumnWriter::Int64ColumnWriter(to), Values::Ints(all)) => batch!(to, |row| all[row]),
                (ColumnWriter::FloatColumnWriter(to), Values::Floats(all)) => batch!(to, |row| all[row] as f32),
                (ColumnWriter::DoubleColumnWriter(to), Values::Floats(all)) => batch!(to, |row| all[row]),
                (ColumnWriter::ByteArrayColumnWriter(to), Values::Bytes(all)) => {
                    // The values of a batch share one allocation.
                    let value = |row| all.get(row).unwrap_or_default();
                    let mut joined = Bytes::from(rows.clone().map(value).collect::<Vec<_>>().concat());
                    batch!(to, |row| ByteArray::from(joined.split_to(value(row).len())))
                }
                _ => return invalid(format!("the values of {} are not of its kind", self.name)),
            };
            written.map_err(failure)?;
        }
        let mut closed = writer.close().map_err(failure)?;
        if uses_zstd {
            let builder = closed.metadata.into_builder().set_compression(Compression::ZSTD(Default::default()));
            closed.metadata = builder.build().map_err(failure)?;
        }
        Ok((sink.into_inner().map_err(failure)?.into(), closed))
    }
}

/// `note` is stored under the key "pandas".
pub fn write(fields: &[Field], length: usize, compression: &str, note: &str) -> Result<Vec<u8>> {
    for field in fields {
        let count = match &field.values {
            Values::Bools(values) => values.len(),
            Values::Ints(values) => values.len(),
            Values::Floats(values) => values.len(),
            Values::Bytes(values) => values.len(),
        };
        same_length(field.present.len(), length)?;
        same_length(field.present.iter().filter(|&&flag| flag != 0).count(), count)?;
    }
    guard::admit(length.saturating_mul(fields.len()), 8)?;
    let codec = match compression {
        "none" | "zstd" => Compression::UNCOMPRESSED,
        "snappy" => Compression::SNAPPY,
        "gzip" => Compression::GZIP(Default::default()),
        "lz4" => Compression::LZ4_RAW,
        _ => return invalid(format!("Unsupported compression: {compression}. Use snappy, zstd, gzip, lz4 or None")),
    };
    let notes = vec![KeyValue { key: "pandas".into(), value: Some(note.into()) }];
    let properties = Arc::new(
        WriterProperties::builder()
            .set_compression(codec)
            .set_dictionary_page_size_limit(DICTIONARY)
            .set_write_batch_size(BATCH)
            .set_key_value_metadata(Some(notes))
            .build(),
    );
    let columns = fields.iter().map(Field::schema).collect::<Result<_>>()?;
    let schema = Type::group_type_builder("schema").with_fields(columns).build().map_err(failure)?;
    let mut file = SerializedFileWriter::new(Vec::new(), Arc::new(schema), properties.clone()).map_err(failure)?;
    let tasks = fields.iter().zip(file.schema_descr().columns().to_vec()).collect();
    let chunks = parallel::map_if_large(length * fields.len(), tasks, |(field, column): (&Field, _)| {
        field.encode(column, properties.clone(), compression == "zstd")
    })?;
    let mut group = file.next_row_group().map_err(failure)?;
    for (bytes, closed) in chunks {
        group.append_column(&bytes, closed).map_err(failure)?;
    }
    group.close().map_err(failure)?;
    file.into_inner().map_err(failure)
}
