//! The system calls that a thread which runs guest code may not make.

use std::collections::BTreeMap;

use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
    sock_filter,
};

use crate::Failure;

#[rustfmt::skip]
const FORBIDDEN: &[libc::c_long] = {
    use libc::*;
    &[
        SYS_socket, SYS_socketpair, SYS_connect, SYS_bind, SYS_listen, SYS_accept, SYS_accept4,
        SYS_execve, SYS_execveat, SYS_ptrace, SYS_process_vm_readv, SYS_process_vm_writev, SYS_pidfd_open, SYS_pidfd_getfd,
        SYS_kill, SYS_tkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo, SYS_pidfd_send_signal,
        SYS_io_uring_setup, SYS_bpf, SYS_perf_event_open, SYS_userfaultfd, SYS_keyctl, SYS_add_key,
        SYS_mount, SYS_umount2, SYS_chroot, SYS_pivot_root, SYS_unshare, SYS_setns, SYS_open_by_handle_at,
        SYS_clock_settime, SYS_settimeofday, SYS_reboot, SYS_init_module, SYS_finit_module,
        #[cfg(target_arch = "x86_64")] SYS_fork,
        #[cfg(target_arch = "x86_64")] SYS_vfork,
    ]
};

/// `F_SETOWN`, `F_SETSIG` and `F_SETOWN_EX`: each has a file send signals to a process.
const SIGNALLING_FCNTLS: [u64; 3] = [8, 10, 15];
/// `FIOSETOWN` and `SIOCSPGRP` do the same. `TIOCSTI` and `TIOCSIG` have a terminal do it.
const SIGNALLING_IOCTLS: [u64; 4] = [0x8901, 0x8902, 0x5412, 0x4004_5436];

/// The x32 interface gives each call a second number, with this bit set, under the same architecture.
const X32_BIT: u32 = 0x4000_0000;

/// Takes sockets, new processes, signals to other processes and the like from this thread.
pub fn restrict_calls() -> Result<(), Failure> {
    use SeccompCmpOp::{Eq, MaskedEq, Ne};
    let when = |argument, comparison, value| {
        SeccompRule::new(vec![SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value)?])
    };
    let when_one_of = |values: &[u64]| values.iter().map(|&value| when(1, Eq, value)).collect::<Result<Vec<_>, _>>();
    // Both kinds of device have this bit, and a named pipe does not.
    let device = u64::from(libc::S_IFCHR);
    let mut forbidden: BTreeMap<_, _> = FORBIDDEN.iter().map(|&call| (call, Vec::new())).collect();
    forbidden.extend([
        (libc::SYS_clone, vec![when(0, MaskedEq(libc::CLONE_THREAD as u64), 0)?]),
        (libc::SYS_mknodat, vec![when(2, MaskedEq(device), device)?]),
        // `abort` signals its own thread.
        (libc::SYS_tgkill, vec![when(0, Ne, std::process::id().into())?]),
        // A limit on another process's time kills it.
        (libc::SYS_prlimit64, vec![when(0, Ne, 0)?]),
        (libc::SYS_fcntl, when_one_of(&SIGNALLING_FCNTLS)?),
        (libc::SYS_ioctl, when_one_of(&SIGNALLING_IOCTLS)?),
    ]);
    let refusal = SeccompAction::Errno(libc::EPERM.cast_unsigned());
    let filter = SeccompFilter::new(forbidden, SeccompAction::Allow, refusal, std::env::consts::ARCH.try_into()?)?;
    let program = [prologue().to_vec(), BpfProgram::try_from(filter)?].concat();
    Ok(seccompiler::apply_filter(&program).map_err(|error| format!("this kernel has no seccomp ({error})"))?)
}

/// The start of the filter, written by hand because seccompiler has one action a filter and no ranges of numbers.
fn prologue() -> [sock_filter; 5] {
    use libc::{BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W};
    let instruction = |code: u32, k, jt, jf| sock_filter { code: code as u16, jt, jf, k };
    let when = |comparison, number| instruction(BPF_JMP | comparison | BPF_K, number, 0, 1);
    let fail = |errno: i32| instruction(BPF_RET | BPF_K, libc::SECCOMP_RET_ERRNO | errno.cast_unsigned(), 0, 0);
    [
        // The call's number is the first word of `seccomp_data`.
        instruction(BPF_LD | BPF_W | BPF_ABS, 0, 0, 0),
        when(BPF_JGE, X32_BIT),
        fail(libc::EPERM),
        // A filter cannot see the flags of `clone3`. Told that it is missing, the C library uses `clone`.
        when(BPF_JEQ, libc::SYS_clone3 as u32),
        fail(libc::ENOSYS),
    ]
}
