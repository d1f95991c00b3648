//! The limits that an operator can set. Each has a flag, and a variable that counts when the flag is absent.

use std::env;

use crate::units;

macro_rules! settings {
    ($($field:ident, $constant:ident = $variable:literal, $unit:ident, $help:literal;)*) => {
        $(pub const $constant: &str = $variable;)*

        #[derive(clap::Args, Clone, Copy)]
        #[command(next_help_heading = "Limits", about = None, long_about = None)]
        pub struct Flags {
            $(
                #[arg(long, global = true, value_name = units::$unit.name, help = concat!($help, " [env: ", $variable, "]"))]
                #[arg(value_parser = |text: &str| units::$unit.read(text))]
                pub $field: Option<u64>,
            )*
        }

        impl Flags {
            pub fn or_variables(self) -> Result<Self, String> {
                Ok(Self { $($field: self.$field.map(Ok).or_else(|| variable($variable, &units::$unit)).transpose()?,)* })
            }
        }
    };
}

settings! {
    python_timeout_ms, PYTHON_TIME = "HEIMDALL_PYTHON_EXECUTION_TIMEOUT_MS", TIME,
        "Time for one Python call [default: 30s when serving, else none]";
    bash_timeout_ms, BASH_TIME = "HEIMDALL_BASH_EXECUTION_TIMEOUT_MS", TIME,
        "Time for one bash call [default: 30s when serving, else none]";
    max_file_size, FILE_SIZE = "HEIMDALL_MAX_FILE_SIZE", SIZE,
        "One file of the workspace [default: 2 GiB; 1 GiB in a workspace of our own, 256 MiB with --http]";
    max_workspace_size, WORKSPACE_SIZE = "HEIMDALL_MAX_WORKSPACE_SIZE", SIZE,
        "All files of the workspace [default: 10 GiB added; 4 GiB in one of our own, 1 GiB with --http]";
    max_tmp_size, TMP_SIZE = "HEIMDALL_MAX_TMP_SIZE", SIZE, "All files of /tmp, which is in memory [default: 512 MiB]";
    max_files, FILES = "HEIMDALL_MAX_FILES", COUNT,
        "Files and folders that guest code may add to the workspace, and to /tmp [default: 1000000]";
    max_memory, MEMORY = "HEIMDALL_MAX_MEMORY", SIZE, "Memory of the whole process [default: 2 GiB]";
    max_output, OUTPUT = "HEIMDALL_MAX_OUTPUT", SIZE, "Output of one MCP call [default: 64 MiB]";
    max_request_size, REQUEST_SIZE = "HEIMDALL_MAX_REQUEST_SIZE", SIZE, "One MCP message [default: 128 MiB; 32 MiB with --http]";
    max_open_files, OPEN_FILES = "HEIMDALL_MAX_OPEN_FILES", COUNT, "Open files of one Python or shell [default: 1024]";
    max_threads, THREADS = "HEIMDALL_MAX_THREADS", COUNT, "Threads of one Python, and its subprocesses [default: 256]";
    max_jobs, JOBS = "HEIMDALL_MAX_JOBS", COUNT, "Background jobs and pipeline stages at one time [default: 512]";
    max_recursion, RECURSION = "HEIMDALL_MAX_RECURSION", DEPTH, "Depth of shell functions [default: 5000]";
    max_nesting, NESTING = "HEIMDALL_MAX_NESTING", DEPTH, "Depth of subshells and scripts [default: 500]";
}

/// The variable that sets one of the library's limits.
pub fn name_of(limit: &'static str) -> &'static str {
    match limit {
        "Limits::open_files" => OPEN_FILES,
        "Limits::python_threads" => THREADS,
        "Limits::threads" => JOBS,
        "Limits::call_depth" => RECURSION,
        "Limits::nesting" => NESTING,
        other => other,
    }
}

/// An empty variable counts as absent.
fn variable(name: &str, quantity: &units::Quantity) -> Option<Result<u64, String>> {
    let value = env::var_os(name)?.to_string_lossy().trim().to_owned();
    (!value.is_empty())
        .then(|| quantity.read(&value).map_err(|cause| format!("invalid value {value:?} for {name}: {cause}")))
}
