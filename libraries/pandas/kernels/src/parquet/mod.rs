//! Parquet files, as flat columns of their stored types. The caller gives those types their meaning.

mod read;
mod write;
mod zstd;

use heimdall_arrays::Error;
pub use read::{File, Leaf};
pub use write::{Field, write};

use crate::text::Text;

/// The values of a column that are not null.
pub enum Values {
    Bools(Vec<u8>),
    Ints(Vec<i64>),
    Floats(Vec<f64>),
    /// Strings, or any bytes.
    Bytes(Text),
}

fn failure(error: parquet::errors::ParquetError) -> Error {
    Error::Value(error.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::tests::{text, words};

    #[test]
    fn what_is_written_is_read_under_each_compression() {
        for compression in ["none", "snappy", "gzip", "lz4", "zstd"] {
            let fields = [
                Field {
                    name: "n".into(),
                    kind: "int16".into(),
                    present: vec![1, 0, 1],
                    values: Values::Ints(vec![4, -5]),
                },
                Field {
                    name: "s".into(),
                    kind: "string".into(),
                    present: vec![1; 3],
                    values: Values::Bytes(text("a b a")),
                },
            ];
            let file = File::open(write(&fields, 3, compression, "{}").unwrap()).unwrap();
            assert_eq!((file.length(), file.note("pandas")), (3, Some("{}")));
            let leaves = file.read(&[0, 1]).unwrap();
            assert!(matches!(&leaves[0].values, Values::Ints(values) if *values == [4, -5]));
            assert_eq!((&*file.describe()[0].1, &leaves[0].definitions[..]), ("int16", &[1, 0, 1][..]));
            assert!(matches!(&leaves[1].values, Values::Bytes(values) if words(values) == "a b a"));
        }
    }

    #[test]
    fn other_bytes_are_an_error() {
        assert!(File::open(b"PAR1 is not enough".to_vec()).is_err());
    }
}
