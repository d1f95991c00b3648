//! Landlock and seccomp. Each holds for the calling thread, and for every thread that it starts later.

use std::collections::BTreeMap;
use std::path::PathBuf;

use landlock::{
    ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetCreatedAttr, RulesetStatus, path_beneath_rules,
};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};

type Failure = Box<dyn std::error::Error + Send + Sync>;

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
        SYS_clock_settime, SYS_settimeofday, SYS_reboot, SYS_init_module, SYS_finit_module,
        #[cfg(target_arch = "x86_64")] SYS_fork,
        #[cfg(target_arch = "x86_64")] SYS_vfork,
    ]
};

pub fn restrict_files(grants: &[(PathBuf, bool)]) -> Result<(), Failure> {
    let mut rules = Ruleset::default()
        .handle_access(AccessFs::from_all(NEWEST))?
        .handle_access(AccessNet::from_all(NEWEST))?
        .create()?;
    let special =
        AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock | AccessFs::IoctlDev | AccessFs::Execute;
    for (path, writable) in grants {
        let rights = if *writable { AccessFs::from_all(NEWEST) } else { AccessFs::from_read(NEWEST) };
        rules = rules.add_rules(path_beneath_rules([path], rights & !special))?;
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
    // Both kinds of device have this bit, and a named pipe does not.
    let device = u64::from(libc::S_IFCHR);
    let is_device = SeccompCondition::new(2, SeccompCmpArgLen::Dword, SeccompCmpOp::MaskedEq(device), device)?;
    forbidden.insert(libc::SYS_mknodat, vec![SeccompRule::new(vec![is_device])?]);
    // A filter cannot see the flags of `clone3`. Told that it is missing, the C library uses `clone`.
    for (calls, errno) in [(forbidden, libc::EPERM), ([(libc::SYS_clone3, Vec::new())].into(), libc::ENOSYS)] {
        let refusal = SeccompAction::Errno(errno.cast_unsigned());
        let filter = SeccompFilter::new(calls, SeccompAction::Allow, refusal, std::env::consts::ARCH.try_into()?)?;
        let applied = seccompiler::apply_filter(&BpfProgram::try_from(filter)?);
        applied.map_err(|error| format!("this kernel has no seccomp ({error})"))?;
    }
    Ok(())
}
