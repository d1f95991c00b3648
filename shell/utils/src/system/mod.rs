//! Utilities that describe the system or run other commands.

mod env;
mod flock;
mod getopt;
mod identity;
mod machine;
mod printenv;
mod sleep;
mod sync;
mod terminal;
mod timeout;
mod which;
mod wrappers;
mod yes;

use heimdall_command::Utility;

use super::shared::child::OWN_FAILURE;

#[rustfmt::skip]
pub(super) const UTILITIES: &[Utility] = &[
    Utility::new("arch", machine::arch),
    Utility::new("clear", terminal::clear),
    Utility::new("env", env::run).failing_with(OWN_FAILURE),
    Utility::new("flock", flock::run).failing_with(flock::MISUSE),
    Utility::new("getconf", machine::getconf).failing_with(2),
    Utility::new("getopt", getopt::run).failing_with(getopt::MISUSE),
    Utility::new("groups", identity::name),
    Utility::new("hostname", machine::hostname),
    Utility::new("id", identity::id),
    Utility::new("logname", identity::name),
    Utility::new("nice", wrappers::nice).failing_with(OWN_FAILURE),
    Utility::new("nohup", wrappers::nohup).failing_with(OWN_FAILURE),
    Utility::new("nproc", machine::nproc),
    Utility::new("printenv", printenv::run),
    Utility::new("sleep", sleep::run),
    Utility::new("stdbuf", wrappers::stdbuf).failing_with(OWN_FAILURE),
    Utility::new("sync", sync::run),
    Utility::new("timeout", timeout::run).failing_with(OWN_FAILURE),
    Utility::new("tput", terminal::tput).failing_with(2),
    Utility::new("tty", terminal::tty),
    Utility::new("uname", machine::uname),
    Utility::new("which", which::run).failing_with(2),
    Utility::new("whoami", identity::name),
    Utility::new("yes", yes::run),
];
