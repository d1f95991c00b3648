//! What `corpus/python` cannot show of the built-in `pandas`: its limits, and what it says of its gaps.

use serde_json::json;

use crate::client::Client;

fn with_pandas(variables: &[(&str, &str)]) -> Client {
    let mut client = Client::with(&[&[("HEIMDALL_PYTHON_EXECUTION_TIMEOUT_MS", "60000")], variables].concat());
    assert_eq!(client.value("import numpy as np, pandas as pd; kept = pd.Series([1, 2, 3]); kept.size"), "3");
    client
}

#[test]
fn a_huge_table_is_a_memory_error_that_loses_nothing() {
    let mut client = with_pandas(&[("HEIMDALL_MAX_MEMORY", "400000000")]);
    client.python("same = pd.DataFrame({'k': np.zeros(10**5, int), 'v': np.arange(10**5)})");
    for code in [
        "same.merge(same, on='k')",
        "same.merge(same, how='cross')",
        "same.assign(w=same.v).pivot(index='v', columns='w', values='k')",
        "pd.concat([same] * 10**4)",
        "kept.repeat(10**10)",
        "pd.Series(0, index=range(10**10))",
        "pd.date_range('2000', '2200', freq='ms')",
        "pd.MultiIndex.from_product([range(10**5)] * 2)",
        "pd.Series([1, 2], pd.to_datetime(['2000', '2200'])).resample('ms').sum()",
    ] {
        client.python(&format!("try: {code}\nexcept MemoryError as error: print(error)")).says("Unable to allocate");
    }
    assert_eq!(client.value("kept.tolist()"), "[1, 2, 3]");
}

#[test]
fn a_long_operation_stops_at_its_time_limit_and_loses_nothing() {
    let mut client = with_pandas(&[]);
    client.python("long = pd.Series(np.random.rand(10**6))");
    for code in [
        "long.rolling(10**5).apply(np.sum, raw=True)",
        "long.corr(long, 'kendall')",
        "while True: long.sort_values()",
        "long.map(lambda x: sum(range(10**4)))",
    ] {
        client.call("execute_python", json!({ "code": code, "timeout_ms": 300 })).says("timeout_ms");
        assert_eq!(client.python("kept.tolist()").text, "Result: [1, 2, 3]\n", "{code}");
    }
}

#[test]
fn what_is_missing_is_named() {
    let mut client = with_pandas(&[]);
    for (code, name) in
        [("pd.read_hdf", "read_hdf"), ("kept.to_frame().style", "style"), ("kept.to_xarray", "to_xarray")]
    {
        client.python(code).says(name).says("subset");
    }
    client.python("import pandas.absent").says("pandas.absent is not here").says("subset");
    client.python("kept.sort_values(upward=True)").says("TypeError").says("upward");
    client.bash("pip list").says("pandas");
    assert_eq!(client.value("[name for name in pd.__all__ if not hasattr(pd, name)]"), "[]");
}
