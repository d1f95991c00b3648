//! Reading.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use bytes::Bytes;
use heimdall_arrays::{Result, guard};
use parquet::basic::{Compression, ConvertedType, LogicalType, TimeUnit, Type};
use parquet::column::page::PageReader;
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::{
    BoolType, ByteArrayType, DataType, DoubleType, FixedLenByteArrayType, FloatType, Int32Type, Int64Type, Int96Type,
};
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData, ParquetMetaDataReader};
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::ColumnDescriptor;

use super::zstd::Unpacking;
use super::{Values, failure};
use crate::text::Builder;
use crate::{invalid, parallel};

const BATCH: usize = 1 << 14;

pub struct File {
    data: Arc<Bytes>,
    metadata: ParquetMetaData,
}

/// A column as it is stored. A list is a column whose repetition level is 0 only at the start of a row.
pub struct Leaf {
    pub values: Values,
    /// Empty if no value can be null.
    pub definitions: Vec<i16>,
    pub repetitions: Vec<i16>,
}

/// The crate panics at some kinds of damage.
fn carefully<T>(read: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(read)).unwrap_or_else(|_| invalid("Parquet error: the file is damaged"))
}

impl File {
    pub fn open(data: Vec<u8>) -> Result<Self> {
        let data = Bytes::from(data);
        let metadata = carefully(|| ParquetMetaDataReader::new().parse_and_finish(&data).map_err(failure))?;
        Ok(Self { data: Arc::new(data), metadata })
    }

    pub fn length(&self) -> usize {
        self.metadata.file_metadata().num_rows().max(0) as usize
    }

    pub fn note(&self, key: &str) -> Option<&str> {
        self.metadata.file_metadata().key_value_metadata()?.iter().find(|pair| pair.key == key)?.value.as_deref()
    }

    /// The path, the kind, and the greatest definition and repetition levels of each leaf.
    pub fn describe(&self) -> Vec<(Vec<String>, String, i16, i16)> {
        let leaves = self.metadata.file_metadata().schema_descr().columns().iter();
        leaves.map(|it| (it.path().parts().to_vec(), kind(it), it.max_def_level(), it.max_rep_level())).collect()
    }

    pub fn read(&self, leaves: &[usize]) -> Result<Vec<Leaf>> {
        if leaves.iter().any(|&leaf| leaf >= self.metadata.file_metadata().schema_descr().num_columns()) {
            return invalid("the file has no such column");
        }
        let chunks =
            self.metadata.row_groups().iter().flat_map(|group| leaves.iter().filter_map(|&it| group.columns().get(it)));
        let size = |chunk: &ColumnChunkMetaData| chunk.num_values().saturating_mul(10).max(chunk.uncompressed_size());
        guard::admit(chunks.map(|chunk| size(chunk).max(0) as usize).fold(0, usize::saturating_add), 1)?;
        parallel::map_if_large(self.length() * leaves.len(), leaves.to_vec(), |leaf| carefully(|| self.leaf(leaf)))
    }

    fn leaf(&self, number: usize) -> Result<Leaf> {
        let mut leaf = Leaf { values: Values::Bools(Vec::new()), definitions: Vec::new(), repetitions: Vec::new() };
        let mut builder = Builder::default();
        let column = self.metadata.file_metadata().schema_descr().column(number);
        let is_unsigned = kind(&column).starts_with("uint");
        let widen = |&value: &i32| if is_unsigned { value.cast_unsigned().into() } else { value.into() };
        leaf.values = match column.physical_type() {
            Type::BOOLEAN => Values::Bools(self.plain::<BoolType, _>(number, &mut leaf, |&value| value.into())?),
            Type::INT32 => Values::Ints(self.plain::<Int32Type, _>(number, &mut leaf, widen)?),
            Type::INT64 => Values::Ints(self.plain::<Int64Type, _>(number, &mut leaf, |&value| value)?),
            Type::INT96 => Values::Ints(self.plain::<Int96Type, _>(number, &mut leaf, |value| value.to_nanos())?),
            Type::FLOAT => Values::Floats(self.plain::<FloatType, _>(number, &mut leaf, |&value| value.into())?),
            Type::DOUBLE => Values::Floats(self.plain::<DoubleType, _>(number, &mut leaf, |&value| value)?),
            Type::BYTE_ARRAY => {
                self.batches::<ByteArrayType>(number, &mut leaf, |all| {
                    all.iter().try_for_each(|it| builder.push(Some(it.data())))
                })?;
                Values::Bytes(builder.finish())
            }
            Type::FIXED_LEN_BYTE_ARRAY => {
                self.batches::<FixedLenByteArrayType>(number, &mut leaf, |all| {
                    all.iter().try_for_each(|it| builder.push(Some(it.data())))
                })?;
                Values::Bytes(builder.finish())
            }
        };
        Ok(leaf)
    }

    fn plain<T: DataType, V>(&self, number: usize, leaf: &mut Leaf, convert: impl Fn(&T::T) -> V) -> Result<Vec<V>> {
        let mut values = guard::reserve(self.length())?;
        self.batches::<T>(number, leaf, |batch| {
            values.extend(batch.iter().map(&convert));
            Ok(())
        })?;
        Ok(values)
    }

    fn batches<T: DataType>(
        &self,
        number: usize,
        leaf: &mut Leaf,
        mut keep: impl FnMut(&[T::T]) -> Result<()>,
    ) -> Result<()> {
        let mut batch = Vec::new();
        for group in self.metadata.row_groups() {
            let chunk = group.column(number);
            let pages = self.pages(chunk, group.num_rows() as usize).map_err(failure)?;
            let mut reader = ColumnReaderImpl::<T>::new(chunk.column_descr_ptr(), pages);
            loop {
                batch.clear();
                let (definitions, repetitions) = (Some(&mut leaf.definitions), Some(&mut leaf.repetitions));
                if reader.read_records(BATCH, definitions, repetitions, &mut batch).map_err(failure)? == (0, 0, 0) {
                    break;
                }
                keep(&batch)?;
                guard::check_cancelled()?;
            }
        }
        Ok(())
    }

    fn pages(&self, chunk: &ColumnChunkMetaData, rows: usize) -> parquet::errors::Result<Box<dyn PageReader>> {
        if !matches!(chunk.compression(), Compression::ZSTD(_)) {
            return Ok(Box::new(SerializedPageReader::new(self.data.clone(), chunk, rows, None)?));
        }
        let plain = chunk.clone().into_builder().set_compression(Compression::UNCOMPRESSED).build()?;
        let pages = SerializedPageReader::new(self.data.clone(), &plain, rows, None)?;
        Ok(Box::new(Unpacking { pages, limit: chunk.uncompressed_size().unsigned_abs() }))
    }
}

/// A name such as "int16", "string", "decimal 2" or "timestamp us utc".
fn kind(column: &ColumnDescriptor) -> String {
    let unit = |unit: &TimeUnit| match unit {
        TimeUnit::MILLIS => "ms",
        TimeUnit::MICROS => "us",
        TimeUnit::NANOS => "ns",
    };
    let name = match (column.logical_type_ref(), column.converted_type(), column.physical_type()) {
        (Some(LogicalType::Timestamp(it)), ..) => {
            return format!("timestamp {}{}", unit(&it.unit), if it.is_adjusted_to_u_t_c { " utc" } else { "" });
        }
        (Some(LogicalType::Time(it)), ..) => return format!("time {}", unit(&it.unit)),
        (_, ConvertedType::DECIMAL, _) => return format!("decimal {}", column.type_scale()),
        (Some(LogicalType::Float16), ..) => "float16",
        (Some(LogicalType::Unknown), ..) => "null",
        (_, ConvertedType::UTF8 | ConvertedType::ENUM | ConvertedType::JSON, _) => "string",
        (_, ConvertedType::DATE, _) => "date",
        (_, ConvertedType::TIMESTAMP_MILLIS, _) => "timestamp ms",
        (_, ConvertedType::TIMESTAMP_MICROS, _) => "timestamp us",
        (_, ConvertedType::TIME_MILLIS, _) => "time ms",
        (_, ConvertedType::TIME_MICROS, _) => "time us",
        (_, ConvertedType::INT_8, _) => "int8",
        (_, ConvertedType::INT_16, _) => "int16",
        (_, ConvertedType::UINT_8, _) => "uint8",
        (_, ConvertedType::UINT_16, _) => "uint16",
        (_, ConvertedType::UINT_32, _) => "uint32",
        (_, ConvertedType::UINT_64, _) => "uint64",
        (.., Type::BOOLEAN) => "bool",
        (.., Type::INT32) => "int32",
        (.., Type::INT64) => "int64",
        (.., Type::INT96) => "timestamp ns",
        (.., Type::FLOAT) => "float32",
        (.., Type::DOUBLE) => "float64",
        (.., Type::BYTE_ARRAY | Type::FIXED_LEN_BYTE_ARRAY) => "binary",
    };
    name.into()
}
