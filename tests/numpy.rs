//! What `corpus/python` cannot show of the built-in `numpy`: its limits, and what it says of its gaps.

use serde_json::json;

use crate::client::Client;

fn with_numpy(variables: &[(&str, &str)]) -> Client {
    let mut client = Client::with(&[&[("HEIMDALL_PYTHON_EXECUTION_TIMEOUT_MS", "60000")], variables].concat());
    assert_eq!(client.value("import numpy as np; kept = np.arange(3); kept.size"), "3");
    client
}

#[test]
fn a_huge_array_is_a_memory_error_that_loses_nothing() {
    let mut client = with_numpy(&[("HEIMDALL_MAX_MEMORY", "400000000")]);
    for code in [
        "np.zeros(10**8)",
        "np.ones((10**6, 10**6))",
        "np.empty((2**40, 2**40))",
        "np.arange(10**12)",
        "np.linspace(0, 1, 10**10)",
        "np.zeros(10**5)[:, None] + np.zeros(10**5)",
        "np.zeros((10**5, 1)) @ np.zeros((1, 10**5))",
        "np.random.rand(10**10)",
        "np.random.permutation(10**10)",
        "np.tile(kept, 10**10)",
        "np.repeat(kept, [1, 10**10, 1])",
        "np.pad(kept, 10**10)",
        "np.bincount([10**11])",
        "np.array(range(10**10))",
        "np.array([[0] * 10**5] * 10**5)",
        "np.zeros(10**3, 'U1000000')",
        "np.broadcast_to(0, 10**10).tolist()",
        "np.broadcast_to(0, 10**10).copy()",
        "np.fft.fft(kept, 10**10)",
        "np.linalg.svd(np.zeros((10**5, 1)))",
    ] {
        client.python(&format!("try: {code}\nexcept MemoryError as error: print(error)")).says("Unable to allocate");
    }
    assert_eq!(client.value("kept"), "array([0, 1, 2])");
}

#[test]
fn a_long_operation_stops_at_its_time_limit_and_loses_nothing() {
    let mut client = with_numpy(&[]);
    client.python("wide, square, whole = np.zeros(10**6), np.random.rand(1400, 1400), np.ones((1400, 1400), int)");
    for code in [
        "np.convolve(wide, wide)",
        "whole @ whole",
        "np.lib.stride_tricks.as_strided(wide, (10**6, 10**6), (0, 8))[...] = 1",
        "np.linalg.svd(square)",
        "np.linalg.eig(square)",
        "np.vectorize(lambda x: sum(range(10**4)))(wide)",
    ] {
        client.call("execute_python", json!({ "code": code, "timeout_ms": 300 })).says("timeout_ms");
        assert_eq!(client.python("kept").text, "Result: array([0, 1, 2])\n", "{code}");
    }
}

#[test]
fn what_is_missing_is_named() {
    let mut client = with_numpy(&[]);
    for (code, name) in [
        ("np.nested_iters", "'nested_iters'"),
        ("np.linalg.tensorinv", "'tensorinv'"),
        ("np.random.logseries", "'logseries'"),
        ("np.random.default_rng().noncentral_f", "'noncentral_f'"),
        ("np.pad(kept, 1, 'reflect', reflect_type='odd')", "reflect_type"),
        ("kept.astype('>i4')", "big-endian"),
    ] {
        client.python(code).says(name).says("built-in subset");
    }
    client.python("import numpy.ctypeslib").says("numpy.ctypeslib is not here").says("subset");
    client.python("np.trapz").says("np.trapezoid");
    client.python("np.fill_diagonal(np.eye(2), 0, wrap=True)").says("TypeError").says("wrap");
    assert_eq!(client.value("[name for name in np.__all__ if not hasattr(np, name)]"), "[]");
}

#[test]
fn errors_and_warnings_point_at_the_users_line() {
    let mut client = with_numpy(&[]);
    let error = client.python("np.stack([kept, [1]])").data["error"].as_str().unwrap().to_owned();
    assert_eq!(error.matches("File ").count(), 1, "{error}");
    client.python("x = 1\nnp.log(kept)").says("<exec>:2: RuntimeWarning: divide by zero encountered in log");
}

#[test]
fn each_script_gets_a_fresh_numpy() {
    let script = "import numpy as np; print(np.ones(1) / 3); np.set_printoptions(precision=2)";
    let reply = Client::start().bash(&format!("for n in 1 2 3; do python3 -c '{script}'; done"));
    assert_eq!(reply.data["stdout"], "[0.33333333]\n".repeat(3));
}
