//! Utilities that filter and compare text.

mod cmp;
mod column;
mod comm;
mod cut;
mod diff;
mod ends;
mod envsubst;
mod expand;
mod fmt;
mod fold;
mod grep;
mod head;
mod iconv;
mod join;
mod line_endings;
mod nl;
mod pager;
mod paste;
mod patch;
mod rev;
mod rg;
mod sed;
mod shuf;
mod sort;
mod tac;
mod tail;
mod tee;
mod tr;
mod tsort;
mod uniq;
mod wc;

use heimdall_command::Utility;

#[rustfmt::skip]
pub(super) const UTILITIES: &[Utility] = &[
    Utility::new("cmp", cmp::run).failing_with(2),
    Utility::new("column", column::run),
    Utility::new("comm", comm::run),
    Utility::new("cut", cut::run),
    Utility::new("diff", diff::run).failing_with(2),
    Utility::new("dos2unix", line_endings::run),
    Utility::new("egrep", grep::run).failing_with(2),
    Utility::new("envsubst", envsubst::run),
    Utility::new("expand", expand::expand),
    Utility::new("fgrep", grep::run).failing_with(2),
    Utility::new("fmt", fmt::run),
    Utility::new("fold", fold::run),
    Utility::new("grep", grep::run).failing_with(2),
    Utility::new("head", head::run),
    Utility::new("iconv", iconv::run),
    Utility::new("join", join::run),
    Utility::new("less", pager::run),
    Utility::new("more", pager::run),
    Utility::new("nl", nl::run),
    Utility::new("paste", paste::run),
    Utility::new("patch", patch::run).failing_with(2),
    Utility::new("rev", rev::run),
    Utility::new("rg", rg::run).failing_with(2),
    Utility::new("sed", sed::run),
    Utility::new("shuf", shuf::run),
    Utility::new("sort", sort::run).failing_with(2),
    Utility::new("tac", tac::run),
    Utility::new("tail", tail::run),
    Utility::new("tee", tee::run),
    Utility::new("tr", tr::run),
    Utility::new("tsort", tsort::run),
    Utility::new("unexpand", expand::unexpand),
    Utility::new("uniq", uniq::run),
    Utility::new("unix2dos", line_endings::run),
    Utility::new("wc", wc::run),
];
