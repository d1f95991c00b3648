//! Utilities that work on files and folders.

mod basename;
mod cat;
mod chmod;
mod chown;
mod copier;
mod cp;
mod csplit;
mod dd;
mod destination;
mod df;
mod dirname;
mod du;
pub(crate) mod file;
mod find;
mod install;
mod link;
mod ln;
mod ls;
mod mkdir;
mod mkfifo;
mod mktemp;
mod mv;
mod readlink;
mod realpath;
mod rm;
mod rmdir;
mod split;
mod stat;
mod touch;
mod tree;
mod truncate;
mod xargs;

use heimdall_command::Utility;

#[rustfmt::skip]
pub(super) const UTILITIES: &[Utility] = &[
    Utility::new("basename", basename::run),
    Utility::new("cat", cat::run),
    Utility::new("chgrp", chown::run),
    Utility::new("chmod", chmod::run),
    Utility::new("chown", chown::run),
    Utility::new("cp", cp::run),
    Utility::new("csplit", csplit::run),
    Utility::new("dd", dd::run),
    Utility::new("df", df::run),
    Utility::new("dirname", dirname::run),
    Utility::new("du", du::run),
    Utility::new("file", file::run),
    Utility::new("find", find::run),
    Utility::new("install", install::run),
    Utility::new("link", link::link),
    Utility::new("ln", ln::run),
    Utility::new("ls", ls::run).failing_with(ls::SERIOUS_TROUBLE),
    Utility::new("mkdir", mkdir::run),
    Utility::new("mkfifo", mkfifo::run),
    Utility::new("mktemp", mktemp::run),
    Utility::new("mv", mv::run),
    Utility::new("readlink", readlink::run),
    Utility::new("realpath", realpath::run),
    Utility::new("rm", rm::run),
    Utility::new("rmdir", rmdir::run),
    Utility::new("split", split::run),
    Utility::new("stat", stat::run),
    Utility::new("touch", touch::run),
    Utility::new("tree", tree::run),
    Utility::new("truncate", truncate::run),
    Utility::new("unlink", link::unlink),
    Utility::new("xargs", xargs::run),
];
