//! Landlock, which keeps a thread to some folders.

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetStatus, Scope, path_beneath_rules,
};

use crate::{Failure, Grant};

/// Older kernels enforce the part of it that they know.
const NEWEST: ABI = ABI::V5;

/// Whether Landlock is there, but in its first version, which refuses every rename from one folder to another.
pub fn forbids_renames() -> bool {
    let knows = |right: AccessFs| {
        Ruleset::default().set_compatibility(CompatLevel::HardRequirement).handle_access(right).is_ok()
    };
    !knows(AccessFs::Refer) && knows(AccessFs::ReadFile)
}

/// For a thread that runs guest code. It reaches only `grants`, runs no file, makes no device and has no TCP. On a
/// kernel without Landlock this fails.
pub fn restrict_files(grants: &[Grant]) -> Result<(), Failure> {
    let withheld =
        AccessFs::MakeChar | AccessFs::MakeBlock | AccessFs::MakeSock | AccessFs::IoctlDev | AccessFs::Execute;
    match restrict(Ruleset::default().handle_access(AccessNet::from_all(NEWEST))?, grants, withheld)? {
        RulesetStatus::NotEnforced => Err("this kernel has no Landlock".into()),
        _ => Ok(()),
    }
}

/// For a thread that is about to start a program. The program reaches only `grants`, and can signal no process but
/// its own. It keeps the network. On a kernel without Landlock this does nothing.
pub fn restrict_program(grants: &[Grant]) -> Result<(), Failure> {
    restrict(Ruleset::default().scope(Scope::from_all(ABI::V6))?, grants, BitFlags::EMPTY).map(drop)
}

fn restrict(rules: Ruleset, grants: &[Grant], withheld: BitFlags<AccessFs>) -> Result<RulesetStatus, Failure> {
    let mut rules = rules.handle_access(AccessFs::from_all(NEWEST))?.create()?;
    for (path, writable) in grants {
        let rights = if *writable { AccessFs::from_all(NEWEST) } else { AccessFs::from_read(NEWEST) };
        rules = rules.add_rules(path_beneath_rules([path], rights & !withheld))?;
    }
    Ok(rules.restrict_self()?.ruleset)
}
