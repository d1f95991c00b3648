//! `jobs` and `disown`, and the names of jobs.

use bstr::ByteSlice;
use heimdall_command::signal;

use super::{Args, Builtin, Flags, each_operand, number, refuse};
use crate::exec::{Exec, Interp, Job, Opt};

pub(super) const JOBS: Builtin = Builtin {
    name: "jobs",
    synopsis: "[-lnprs] [jobspec ...]",
    help: "Lists background jobs.\n  -l  with their process ids\n  -p  only those ids\n  -n  only those that have ended\n  -r  only those that run\n  -s  only those that are stopped",
    run: jobs,
};
pub(super) const DISOWN: Builtin = Builtin {
    name: "disown",
    synopsis: "[-h] [-ar] [jobspec ... | pid ...]",
    help: "Takes jobs off the list, so that `wait` passes over them.\n  -a  all\n  -r  those that run\n  -h  keep them listed",
    run: disown,
};

/// The job that `%1`, `%%`, `%-`, `%name` or `%?text` stands for.
pub(super) fn find<'a>(shell: &'a Interp, spec: &[u8]) -> Exec<&'a Job> {
    let (name, mut latest_first) = (spec.strip_prefix(b"%").unwrap_or(spec), shell.jobs.table.iter().rev());
    let found = match (name, number::<usize>(name)) {
        (b"" | b"%" | b"+", _) => latest_first.next(),
        (b"-", _) => latest_first.take(2).next_back(),
        (_, Some(number)) => latest_first.find(|job| job.number == number),
        _ => {
            let mut fitting = latest_first.filter(|job| match name {
                [b'?', text @ ..] => job.text.contains_str(text),
                _ => job.text.starts_with(name),
            });
            match (fitting.next(), fitting.next()) {
                (_, Some(_)) => return Err(refuse(shell, spec, "ambiguous job spec")),
                (only, None) => only,
            }
        }
    };
    found.ok_or_else(|| refuse(shell, spec, "no such job"))
}

fn jobs(shell: &mut Interp, args: Args) -> Exec {
    let flags = Flags::parse(shell, args, "lnprs")?;
    let chosen = match flags.operands {
        [] => shell.jobs.table.iter().collect(),
        specs => specs.iter().map(|spec| find(shell, spec)).collect::<Exec<Vec<_>>>()?,
    };
    let mut reported = Vec::new();
    for job in chosen {
        let status = job.status();
        // `bash -c` never tells of a job that has ended, and scripts count the lines to limit their jobs.
        let is_forgotten = status.is_some() && shell.options.has(Opt::FromString);
        if is_forgotten || flags.has(b's') || flags.has(if status.is_some() { b'r' } else { b'n' }) {
            continue;
        }
        if flags.has(b'p') {
            shell.print_line(job.process.pid.to_string())?;
            continue;
        }
        let state = match status {
            None => "Running".into(),
            Some(0) => "Done".into(),
            Some(status) if status == 128 + signal::TERM => "Terminated".into(),
            Some(status) if status == 128 + signal::KILL => "Killed".into(),
            Some(status) => format!("Exit {status}"),
        };
        let recency = shell.jobs.table.iter().rev().position(|other| other.number == job.number);
        let mark = recency.and_then(|at| ["+", "-"].get(at)).unwrap_or(&" ");
        let pid = if flags.has(b'l') { format!("{:5}", job.process.pid) } else { String::new() };
        let ending = if status.is_none() { " &" } else { "" };
        shell.print_line(format!("[{}]{mark} {pid} {state:24}{}{ending}", job.number, job.text.as_bstr()))?;
        reported.extend(status.map(|_| job.number));
    }
    shell.jobs.reap(|job| reported.contains(&job.number));
    Ok(0)
}

fn disown(shell: &mut Interp, args: Args) -> Exec {
    let flags = Flags::parse(shell, args, "ahr")?;
    let stays = |job: &Job| flags.has(b'h') || (flags.has(b'r') && job.status().is_some());
    if flags.operands.is_empty() && flags.last_of(b"ar").is_some() {
        shell.jobs.table.retain(stays);
        return Ok(0);
    }
    let current = [b"%%".to_vec()];
    each_operand(shell, if flags.operands.is_empty() { &current } else { flags.operands }, |shell, spec| {
        let by_pid = shell.jobs.table.iter().find(|job| Some(job.process.pid) == number(spec));
        let number = by_pid.map_or_else(|| find(shell, spec), Ok)?.number;
        shell.jobs.table.retain(|job| job.number != number || stays(job));
        Ok(())
    })
}
