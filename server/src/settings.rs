//! The limits that an operator can set. Each has a flag, and a variable that counts when the flag is absent.

use std::env;

macro_rules! settings {
    ($($field:ident, $constant:ident = $variable:literal, $unit:literal, $help:literal;)*) => {
        $(pub const $constant: &str = $variable;)*

        #[derive(clap::Args, Clone, Copy)]
        #[command(next_help_heading = "Limits", about = None, long_about = None)]
        pub struct Flags {
            $(
                #[arg(long, global = true, value_name = $unit, help = concat!($help, " [env: ", $variable, "]"))]
                #[arg(value_parser = clap::value_parser!(u64).range(1..))]
                pub $field: Option<u64>,
            )*
        }

        impl Flags {
            pub fn or_variables(self) -> Self {
                Self { $($field: self.$field.or_else(|| variable($variable)),)* }
            }
        }
    };
}

settings! {
    python_timeout_ms, PYTHON_TIME = "HEIMDALL_PYTHON_EXECUTION_TIMEOUT_MS", "MS",
        "Time for one Python call [default: 5000 when serving, else none]";
    bash_timeout_ms, BASH_TIME = "HEIMDALL_BASH_EXECUTION_TIMEOUT_MS", "MS",
        "Time for one bash call [default: 30000 when serving, else none]";
    max_file_size, FILE_SIZE = "HEIMDALL_MAX_FILE_SIZE", "BYTES",
        "One file of the workspace [default: 10 MiB when serving, else 2 GiB]";
    max_workspace_size, WORKSPACE_SIZE = "HEIMDALL_MAX_WORKSPACE_SIZE", "BYTES",
        "All files of the workspace [default: 100 MiB when serving, else 10 GiB added]";
    max_tmp_size, TMP_SIZE = "HEIMDALL_MAX_TMP_SIZE", "BYTES", "All files of /tmp, which is in memory [default: 512 MiB]";
    max_files, FILES = "HEIMDALL_MAX_FILES", "COUNT",
        "Files and folders that guest code may add to the workspace, and to /tmp [default: 1000000]";
    max_memory, MEMORY = "HEIMDALL_MAX_MEMORY", "BYTES", "Memory of the whole process [default: 2 GiB]";
    max_output, OUTPUT = "HEIMDALL_MAX_OUTPUT", "BYTES", "Output of one MCP call [default: 64 MiB]";
    max_request_size, REQUEST_SIZE = "HEIMDALL_MAX_REQUEST_SIZE", "BYTES", "One MCP message [default: 128 MiB; 32 MiB with --http]";
    max_open_files, OPEN_FILES = "HEIMDALL_MAX_OPEN_FILES", "COUNT", "Open files of one Python or shell [default: 1024]";
    max_threads, THREADS = "HEIMDALL_MAX_THREADS", "COUNT", "Threads of one Python, and its subprocesses [default: 256]";
    max_jobs, JOBS = "HEIMDALL_MAX_JOBS", "COUNT", "Background jobs and pipeline stages at one time [default: 512]";
    max_recursion, RECURSION = "HEIMDALL_MAX_RECURSION", "DEPTH", "Depth of shell functions [default: 5000]";
    max_nesting, NESTING = "HEIMDALL_MAX_NESTING", "DEPTH", "Depth of subshells and scripts [default: 500]";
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

/// Reads the leading digits, as existing configurations expect.
fn variable(name: &str) -> Option<u64> {
    let value = env::var_os(name)?.to_string_lossy().trim().to_owned();
    let digits = value.split(|letter: char| !letter.is_ascii_digit()).next().unwrap_or_default();
    let number = digits.parse().ok().filter(|&number| number > 0);
    match number {
        None if !value.is_empty() => {
            tracing::warn!("Invalid {name}: {value:?} is not a positive number. Using the default")
        }
        Some(number) if digits != value => tracing::warn!("{name}={value:?} is read as {number}: it takes no unit"),
        _ => {}
    }
    number
}
