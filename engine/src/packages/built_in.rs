//! The names that no index need be asked about: what is built in, and what cannot work.

use heimdall_fetch::python::PackageName;

/// Each with the version whose interface it follows.
pub const OWN: &[(&str, &str)] = &[
    #[cfg(feature = "plots")]
    ("matplotlib", "3.11"),
    #[cfg(feature = "numpy")]
    ("numpy", "2.4"),
    ("pip", "25.0"),
];

/// The standard library's modules that are not Python files.
const NATIVE_MODULES: &str = "array binascii cmath errno gc itertools marshal math sys time unicodedata zlib";

const NEEDS_C: [(&str, &str); 10] = [
    ("pandas polars pyarrow duckdb h5py", "use numpy, csv and statistics, or awk and jq in the shell"),
    (
        "scipy scikit-learn sklearn scikit-image statsmodels numba xgboost lightgbm torch tensorflow jaxlib",
        "use numpy, math and statistics",
    ),
    ("pillow pil opencv-python opencv-python-headless", "draw with matplotlib, or install pypng"),
    ("lxml", "use xml.etree.ElementTree, or install beautifulsoup4"),
    ("pydantic-core", "install 'pydantic<2', or use dataclasses"),
    ("rpds-py", "for jsonschema, install 'jsonschema<4.18'"),
    ("cryptography cffi pycryptodome pynacl bcrypt", "use hashlib, hmac and secrets"),
    ("orjson ujson", "use json"),
    ("sqlite3 pysqlite3 psycopg2 psycopg2-binary mysqlclient", "use csv, json or shelve"),
    ("pymupdf pypdfium2", "install pypdf"),
];

/// What stands in for a package, if anything does.
pub fn provider(package: &PackageName) -> Option<&'static str> {
    let (name, module) = (package.as_ref(), package.as_ref().replace('-', "_"));
    if OWN.iter().any(|(own, _)| *own == name) {
        return Some("built in, as Heimdall's own subset");
    }
    let mut frozen = rustpython_pylib::FROZEN_STDLIB.decode();
    let is_standard = NATIVE_MODULES.split(' ').any(|it| it == name) || frozen.any(|(it, _)| it == module);
    (is_standard && refusal(package).is_none()).then_some("built in, as part of the standard library")
}

/// Why a well-known package cannot work, so that it need not be downloaded to find out.
pub fn refusal(package: &PackageName) -> Option<String> {
    let (_, advice) = NEEDS_C.iter().find(|(names, _)| names.split(' ').any(|name| name == package.as_ref()))?;
    Some(format!("{}; {advice}", needs_native_code(package.as_ref())))
}

pub fn needs_native_code(name: &str) -> String {
    let own: String = OWN.iter().filter(|(name, _)| *name != "pip").map(|(name, _)| format!("{name}, ")).collect();
    format!("{name} needs native code, which cannot load here. Built in are {own}the standard library, and the shell")
}
