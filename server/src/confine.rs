//! The second wall: the kernel keeps the threads that run guest code to the workspace, with no sockets or processes.

use std::io;
use std::path::Path;
use std::sync::Once;

use crate::Failure;

/// What each such thread calls on itself.
pub fn to(workspace: Option<&Path>, required: bool) -> Result<impl Fn() -> io::Result<()> + use<>, Failure> {
    let workspace = workspace.map(Path::to_owned);
    let confine = move || [kernel::restrict_files(workspace.as_deref()), kernel::restrict_calls()];
    if required {
        let trial =
            std::thread::spawn(confine.clone()).join().map_err(|_| "the kernel's sandbox could not be tried")?;
        trial.into_iter().collect::<Result<(), _>>().map_err(|lack| format!("--require-kernel-sandbox: {lack}"))?;
    }
    Ok(move || {
        static WARNED: Once = Once::new();
        let lacks: Vec<_> = confine().into_iter().filter_map(Result::err).map(|lack| lack.to_string()).collect();
        match lacks.join("; ") {
            lacks if lacks.is_empty() => {}
            lacks if required => return Err(io::Error::other(lacks)),
            lacks => {
                WARNED.call_once(|| tracing::warn!("{lacks}. Guest code is still confined, but by Heimdall alone"))
            }
        }
        Ok(())
    })
}

#[cfg(target_os = "linux")]
mod kernel {
    use std::collections::BTreeMap;
    use std::path::Path;

    use landlock::{
        ABI, Access, AccessFs, AccessNet, PathBeneath, PathFd, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus,
    };
    use seccompiler::{
        BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
    };

    use crate::Failure;

    /// Older kernels enforce the part of it that they know.
    const NEWEST: ABI = ABI::V5;

    #[rustfmt::skip]
    const FORBIDDEN: &[libc::c_long] = {
        use libc::*;
        &[
            SYS_socket, SYS_socketpair, SYS_connect, SYS_bind, SYS_listen, SYS_accept, SYS_accept4,
            SYS_execve, SYS_execveat, SYS_kill, SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_pidfd_open,
            SYS_io_uring_setup, SYS_bpf, SYS_perf_event_open, SYS_userfaultfd, SYS_keyctl, SYS_add_key,
            SYS_mount, SYS_umount2, SYS_chroot, SYS_pivot_root, SYS_unshare, SYS_setns, SYS_open_by_handle_at,
            SYS_mknodat, SYS_clock_settime, SYS_settimeofday, SYS_reboot, SYS_init_module, SYS_finit_module,
            #[cfg(target_arch = "x86_64")] SYS_fork,
            #[cfg(target_arch = "x86_64")] SYS_vfork,
        ]
    };

    pub fn restrict_files(workspace: Option<&Path>) -> Result<(), Failure> {
        let mut rules = Ruleset::default()
            .handle_access(AccessFs::from_all(NEWEST))?
            .handle_access(AccessNet::from_all(NEWEST))?
            .create()?;
        if let Some(folder) = workspace {
            let special = AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock | AccessFs::IoctlDev;
            let ordinary = AccessFs::from_all(NEWEST) & !(special | AccessFs::Execute);
            rules = rules.add_rule(PathBeneath::new(PathFd::new(folder)?, ordinary))?;
        }
        match rules.restrict_self()?.ruleset {
            RulesetStatus::NotEnforced => Err("this kernel has no Landlock".into()),
            _ => Ok(()),
        }
    }

    pub fn restrict_calls() -> Result<(), Failure> {
        let is_thread = libc::CLONE_THREAD as u64;
        let not_a_thread = SeccompCondition::new(0, SeccompCmpArgLen::Dword, SeccompCmpOp::MaskedEq(is_thread), 0)?;
        let mut forbidden: BTreeMap<_, _> = FORBIDDEN.iter().map(|&call| (call, Vec::new())).collect();
        forbidden.insert(libc::SYS_clone, vec![SeccompRule::new(vec![not_a_thread])?]);
        // A filter cannot see the flags of `clone3`. Told that it is missing, the C library uses `clone`.
        for (calls, errno) in [(forbidden, libc::EPERM), ([(libc::SYS_clone3, Vec::new())].into(), libc::ENOSYS)] {
            let refusal = SeccompAction::Errno(errno.cast_unsigned());
            let filter = SeccompFilter::new(calls, SeccompAction::Allow, refusal, std::env::consts::ARCH.try_into()?)?;
            let applied = seccompiler::apply_filter(&BpfProgram::try_from(filter)?);
            applied.map_err(|error| format!("this kernel has no seccomp ({error})"))?;
        }
        Ok(())
    }
}

#[cfg(not(target_os = "linux"))]
mod kernel {
    use crate::Failure;

    pub fn restrict_files(_workspace: Option<&std::path::Path>) -> Result<(), Failure> {
        Err("only Linux has Landlock".into())
    }

    pub fn restrict_calls() -> Result<(), Failure> {
        Err("only Linux has seccomp".into())
    }
}
