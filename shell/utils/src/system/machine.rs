//! `uname`, `arch`, `hostname`, `nproc` and `getconf`

use std::fmt::Display;
use std::io::Write;

use bstr::ByteSlice;
use heimdall_command::flags::Options;
use heimdall_command::{Context, Failure, Outcome, flags};
use heimdall_shell_common::arguments::{expect_operands, number_or, parse};
use heimdall_shell_common::user::HOST;

use crate::shared::size::BLOCK;

const MACHINE: &str = if cfg!(target_arch = "aarch64") { "aarch64" } else { "x86_64" };

flags! {
    /// Describes the system, which is Linux on every host.
    struct UnameFlags: "[OPTION]..." {
        /// print all that is known
        all: bool = "-a --all",
        /// the kernel's name (the default)
        kernel: bool = "-s --kernel-name",
        /// the host's name
        host: bool = "-n --nodename",
        /// the kernel's release
        release: bool = "-r --kernel-release",
        /// the kernel's version
        version: bool = "-v --kernel-version",
        /// the architecture
        machine: bool = "-m --machine",
        /// the processor, which is unknown
        processor: bool = "-p --processor",
        /// the platform, which is unknown
        platform: bool = "-i --hardware-platform",
        /// the operating system
        system: bool = "-o --operating-system",
    }
}

flags! {
    /// Prints the architecture.
    struct ArchFlags: "" {}
}

flags! {
    /// Prints the name of this machine.
    struct HostnameFlags: "[OPTION]" {
        /// these have no effect: the name has no domain
        _forms: bool = "-s --short -f --fqdn --long",
        /// print the address, which is the loopback one
        address: bool = "-i --ip-address -I --all-ip-addresses",
    }
}

flags! {
    /// Prints the number of processors, or $OMP_NUM_THREADS.
    struct NprocFlags: "[OPTION]..." {
        /// pay no heed to that variable
        all: bool = "--all",
        /// leave out so many, but not the last
        ignore: Option<Vec<u8>> = "--ignore=N",
    }
}

flags! {
    /// Prints one of _NPROCESSORS_ONLN, _NPROCESSORS_CONF, PAGESIZE, LONG_BIT, ARG_MAX, NAME_MAX, PATH_MAX, PIPE_BUF,
    /// CLK_TCK, INT_MAX, INT_MIN, UINT_MAX, ULONG_MAX and PATH.
    struct GetconfFlags: "NAME [PATH]" {}
}

pub(super) fn uname(context: &Context) -> Outcome {
    let (flags, operands) = UnameFlags::parse(context)?;
    expect_operands(&operands, 0, 0)?;
    let facts = [
        (flags.kernel, "Linux"),
        (flags.host, HOST),
        (flags.release, "6.1.0-heimdall"),
        (flags.version, concat!("#1 Heimdall ", env!("CARGO_PKG_VERSION"))),
        (flags.machine, MACHINE),
        (flags.processor, "unknown"),
        (flags.platform, "unknown"),
        (flags.system, "GNU/Linux"),
    ];
    let shown: Vec<_> = facts
        .iter()
        .filter(|&&(asked, fact)| if flags.all { fact != "unknown" } else { asked })
        .map(|(_, fact)| *fact)
        .collect();
    print(context, if shown.is_empty() { "Linux".into() } else { shown.join(" ") })
}

pub(super) fn arch(context: &Context) -> Outcome {
    expect_operands(&ArchFlags::parse(context)?.1, 0, 0)?;
    print(context, MACHINE)
}

pub(super) fn hostname(context: &Context) -> Outcome {
    let (flags, operands) = HostnameFlags::parse(context)?;
    if !operands.is_empty() {
        return Err(Failure::new("the host name cannot be changed"));
    }
    print(context, if flags.address { "127.0.0.1" } else { HOST })
}

pub(super) fn nproc(context: &Context) -> Outcome {
    let (flags, operands) = NprocFlags::parse(context)?;
    expect_operands(&operands, 0, 0)?;
    let asked =
        context.variable("OMP_NUM_THREADS").and_then(|text| parse(&text)).filter(|&count| count > 0 && !flags.all);
    print(context, asked.unwrap_or_else(processors).saturating_sub(number_or(&flags.ignore, 0, "number")?).max(1))
}

pub(super) fn getconf(context: &Context) -> Outcome {
    let (_, operands) = GetconfFlags::parse(context)?;
    expect_operands(&operands, 1, 2)?;
    match &operands[0][..] {
        b"_NPROCESSORS_ONLN" | b"_NPROCESSORS_CONF" => print(context, processors()),
        b"PAGESIZE" | b"PAGE_SIZE" | b"PATH_MAX" | b"PIPE_BUF" => print(context, BLOCK),
        b"LONG_BIT" => print(context, i64::BITS),
        b"ARG_MAX" => print(context, 2 << 20),
        b"NAME_MAX" => print(context, 255),
        b"CLK_TCK" => print(context, 100),
        b"INT_MAX" => print(context, i32::MAX),
        b"INT_MIN" => print(context, i32::MIN),
        b"UINT_MAX" => print(context, u32::MAX),
        b"ULONG_MAX" => print(context, u64::MAX),
        b"PATH" => print(context, "/bin:/usr/bin"),
        name => Err(Failure::new(format!("Unrecognized variable `{}'", name.as_bstr()))),
    }
}

fn processors() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

fn print(context: &Context, fact: impl Display) -> Outcome {
    Ok(writeln!(context.stdout(), "{fact}").map(|()| 0)?)
}
