//! The catalogue of built-in Python libraries.
//!
//! Each library has a folder here with three parts: `kernels`, a crate that knows no Python; `src`, its binding, which
//! exports one [`Extension`](heimdall_python::Extension); and `python`, its Python half. Listing that extension in
//! [`CATALOGUE`] is all that the importer, `pip`, import errors and the tools' descriptions need.

use heimdall_python::{Catalogue, Unavailable};

/// The libraries of this build.
pub static CATALOGUE: Catalogue = Catalogue {
    extensions: &[
        #[cfg(feature = "numpy")]
        &heimdall_numpy::EXTENSION,
        #[cfg(feature = "pandas")]
        &heimdall_pandas::EXTENSION,
        #[cfg(feature = "matplotlib")]
        &heimdall_matplotlib::EXTENSION,
    ],
    unavailable: UNAVAILABLE,
};

const UNAVAILABLE: &[Unavailable] = &[
    Unavailable {
        packages: &["polars", "pyarrow", "fastparquet", "duckdb", "h5py"],
        modules: &["polars", "pyarrow", "fastparquet", "duckdb", "h5py"],
        advice: "use the built-in pandas, which reads and writes CSV, Excel and Parquet by itself",
    },
    Unavailable {
        packages: &["scipy", "scikit-learn", "sklearn", "scikit-image", "statsmodels"],
        modules: &["scipy", "sklearn", "skimage", "statsmodels"],
        advice: "use the built-in numpy, math and statistics",
    },
    Unavailable {
        packages: &["numba", "xgboost", "lightgbm", "torch", "tensorflow", "jaxlib"],
        modules: &["numba", "xgboost", "lightgbm", "torch", "tensorflow", "jaxlib"],
        advice: "use the built-in numpy, math and statistics",
    },
    Unavailable {
        packages: &["pillow", "pil", "opencv-python", "opencv-python-headless"],
        modules: &["PIL", "cv2"],
        advice: "the built-in matplotlib draws charts and has imread and imsave, or install pypng",
    },
    Unavailable {
        packages: &["lxml"],
        modules: &["lxml"],
        advice: "use xml.etree.ElementTree or html.parser, or install beautifulsoup4",
    },
    Unavailable {
        packages: &["pydantic-core"],
        modules: &["pydantic_core"],
        advice: "install 'pydantic<2', or use dataclasses",
    },
    Unavailable { packages: &["rpds-py"], modules: &["rpds"], advice: "for jsonschema, install 'jsonschema<4.18'" },
    Unavailable {
        packages: &["cryptography", "cffi", "pycryptodome", "pynacl", "bcrypt"],
        modules: &["cryptography", "cffi", "Crypto", "nacl", "bcrypt"],
        advice: "use hashlib, hmac and secrets",
    },
    Unavailable { packages: &["orjson", "ujson"], modules: &["orjson", "ujson"], advice: "use json" },
    Unavailable {
        packages: &["sqlite3", "pysqlite3", "psycopg2", "psycopg2-binary", "mysqlclient"],
        modules: &["pysqlite3", "psycopg2", "MySQLdb"],
        advice: "use sqlite3 from the standard library",
    },
    Unavailable {
        packages: &["pymupdf", "pypdfium2"],
        modules: &["fitz", "pymupdf", "pypdfium2"],
        advice: "install pypdf",
    },
];
