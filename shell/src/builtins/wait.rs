//! `wait`

use bstr::ByteSlice;
use heimdall_command::signal;

use super::{Args, Builtin, Flags, jobs, number};
use crate::exec::{Exec, Flow, Interp, Job, settled};
use crate::vars::decimal;

pub(super) const WAIT: Builtin = Builtin {
    name: "wait",
    synopsis: "[-fn] [-p var] [id ...]",
    help: "Waits for all background jobs, or for the given ones, with the status of the last.\n  -n  wait for just one\n  -p  put its process id in a variable",
    run,
};

const UNKNOWN: u8 = 127;

/// How one wait ended.
enum Waited {
    Ended {
        pid: u32,
        status: u8,
    },
    /// A trapped signal came.
    Interrupted(u8),
}

fn run(shell: &mut Interp, args: Args) -> Exec {
    let flags = Flags::parse(shell, args, "fnp:")?;
    let variable = flags.value(b'p').map(|name| shell.place_named(name)).transpose()?;
    variable.iter().try_for_each(|place| shell.unset(place))?;
    let own = |shell: &Interp| shell.jobs.table.iter().filter(|job| !job.inherited).cloned().collect::<Vec<_>>();
    let waited = match flags.operands {
        [] if flags.has(b'n') => first_of(shell, &own(shell))?,
        [] => return all_of(shell, own(shell)),
        ids if flags.has(b'n') => {
            let listed: Vec<_> = ids.iter().filter_map(|id| find(shell, id).ok()).collect();
            first_of(shell, &listed)?
        }
        [earlier @ .., last] => {
            for id in earlier {
                match one(shell, id) {
                    Ok(Waited::Interrupted(signal)) => return Ok(128 + signal),
                    other => settled(other.map(|_| 0))?,
                };
            }
            one(shell, last)?
        }
    };
    match waited {
        Waited::Ended { pid, status } => {
            variable.iter().try_for_each(|place| shell.write(place, decimal(pid), false)).map(|()| status)
        }
        Waited::Interrupted(signal) => Ok(128 + signal),
    }
}

fn all_of(shell: &mut Interp, mut jobs: Vec<Job>) -> Exec {
    jobs.extend(shell.jobs.substitution.clone().filter(|job| Some(job.process.pid) == shell.jobs.last_pid));
    for job in jobs {
        if let Waited::Interrupted(signal) = first_of(shell, &[job])? {
            return Ok(128 + signal);
        }
    }
    shell.jobs.reaped.clear();
    Ok(0)
}

fn one(shell: &mut Interp, id: &[u8]) -> Exec<Waited> {
    match shell.jobs.reaped.iter().rfind(|(pid, _)| Some(*pid) == number(id)) {
        Some(&(pid, status)) => Ok(Waited::Ended { pid, status }),
        None => first_of(shell, &[find(shell, id)?]),
    }
}

fn find(shell: &Interp, id: &[u8]) -> Exec<Job> {
    if id.starts_with(b"%") {
        return jobs::find(shell, id).ok().filter(|job| !job.inherited).cloned().ok_or(Flow::Fail(UNKNOWN));
    }
    let pid: u32 =
        number(id).ok_or_else(|| shell.fail(format_args!("`{}': not a pid or valid job spec", id.as_bstr())))?;
    let found =
        shell.jobs.table.iter().chain(&shell.jobs.substitution).find(|job| job.process.pid == pid && !job.inherited);
    found.cloned().ok_or_else(|| {
        shell.complain(format_args!("pid {pid} is not a child of this shell"));
        Flow::Fail(UNKNOWN)
    })
}

fn first_of(shell: &mut Interp, jobs: &[Job]) -> Exec<Waited> {
    if jobs.is_empty() {
        return Err(Flow::Fail(UNKNOWN));
    }
    let interrupting = !(1 << signal::CHLD);
    let waited = shell.process.signals.wait(&shell.cancel, None, |signals| match signals.pending & interrupting {
        0 => jobs.iter().find_map(|job| Some(Waited::Ended { pid: job.process.pid, status: job.status()? })),
        pending => Some(Waited::Interrupted(pending.trailing_zeros() as u8)),
    });
    let waited = waited.ok().flatten().ok_or(Flow::Cancelled)?;
    if let Waited::Ended { pid, .. } = waited {
        shell.jobs.reap(|job| job.process.pid == pid);
    }
    Ok(waited)
}
