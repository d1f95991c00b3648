//! `heimdall TARGET`, which means `heimdall scan TARGET`.

use std::ffi::OsString;
use std::path::Path;

use clap::{Arg, Command};

/// The scanner runs no guest code, so its help leaves out the options for that.
pub fn hide_guest_options(mut program: Command) -> Command {
    let is_for_guests = |option: &Arg| {
        let others = ["workspace", "in_memory", "require_kernel_sandbox", "package_policy", "allow_host"];
        option.get_help_heading() == Some("Limits") || others.contains(&option.get_id().as_str())
    };
    // This hands the global options down.
    program.build();
    let hide =
        |command: Command| command.mut_args(|option| if is_for_guests(&option) { option.hide(true) } else { option });
    program.mut_subcommands(|it| if matches!(it.get_name(), "scan" | "validate") { hide(it) } else { it })
}

/// Puts `scan` before arguments that name no subcommand.
pub fn imply_scan(arguments: &mut Vec<OsString>, program: &Command) -> Result<(), String> {
    let scanners = || ["scan", "validate"].into_iter().filter_map(|name| program.find_subcommand(name));
    let (mut words, mut has_option) = (arguments.iter().map(|word| word.to_string_lossy()).enumerate().skip(1), false);
    let operand = loop {
        match words.next() {
            Some((_, word)) if word.starts_with('-') => {
                let name = word.trim_start_matches('-').split('=').next();
                let is_it = |option: &&Arg| option.get_long() == name;
                let own = scanners().flat_map(Command::get_arguments).find(is_it);
                has_option |= own.is_some();
                let option = own.or_else(|| program.get_arguments().find(is_it));
                if option.is_some_and(|option| option.get_action().takes_values()) && !word.contains('=') {
                    words.next();
                }
            }
            operand => break operand.map(|(at, word)| (at, word.into_owned())),
        }
    };
    let mut names =
        program.get_subcommands().flat_map(|it| it.get_all_aliases().chain([it.get_name()])).chain(["help"]);
    match operand {
        None if !has_option => return Ok(()),
        Some((at, word)) if word == "scan" || word == "validate" => {
            arguments[1..=at].rotate_right(1);
            return Ok(());
        }
        Some((_, word)) if word == "help" || program.find_subcommand(&word).is_some() => return Ok(()),
        Some((_, word)) if !Path::new(&word).exists() => {
            if let Some(name) = names.find(|name| strsim::osa_distance(name, &word.to_lowercase()) <= 1) {
                return Err(format!(
                    "no command {word:?}: did you mean `{name}`? To vet a package, write `heimdall scan {word}`"
                ));
            }
        }
        _ => {}
    }
    arguments.insert(1, "scan".into());
    Ok(())
}
