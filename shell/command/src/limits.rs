//! Bounds on a shell and its commands.

/// Bounds on what a script may ask for. Passing one ends the run with a message and status 1.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Limits {
    /// Pipeline stages and background jobs that run at one time.
    pub threads: usize,
    /// The depth of function calls and sourced files.
    pub call_depth: u32,
    /// The bytes in one value, in one word's expansion, or in the output of one `$(…)`.
    pub value_bytes: usize,
    /// The words of one command, and the elements of one array.
    pub words: usize,
    /// How deeply subshells and programs may start one another.
    pub nesting: u32,
    /// The descriptors of one shell. Passing this fails only the redirection.
    pub open_files: u32,
    /// What messages call a limit, given a name such as `Limits::threads`.
    #[doc(hidden)]
    pub setting_name: fn(&'static str) -> &'static str,
}

impl Limits {
    /// The end of a message about a limit.
    #[doc(hidden)]
    pub fn raised_by(&self, limit: &'static str) -> String {
        format!("({} raises the limit)", (self.setting_name)(limit))
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            threads: 512,
            call_depth: 5000,
            value_bytes: 256 << 20,
            words: 5_000_000,
            nesting: 500,
            open_files: 1024,
            setting_name: |name| name,
        }
    }
}
