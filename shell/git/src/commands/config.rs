//! `git config`.

use heimdall_command::{Failure, Outcome};
use heimdall_patterns::regex::{Options, Regex, Syntax};

use super::Argv;
use crate::config::{self, Config, Setting};
use crate::{Args, Repository};

const OPTIONS: &str = "--get --get-all --get-regexp -l|--list --add --unset --global --local -f|--file= --bool --int \
    --type= --default= --name-only -z|--null";

fn change(repo: &Repository, key: &str, value: Option<&str>, args: &Args) -> Outcome {
    let edited = |text: Vec<u8>| match config::edit(&text, key, value, args.has("--add"))? {
        new if value.is_none() && new == text => Err(Failure::Exit(5)),
        new => Ok(new),
    };
    // Any command could write these files, so there is nothing to guard.
    if let Some(file) =
        args.value("--file").map(<[u8]>::to_vec).or(args.has("--global").then(|| repo.invocation.global_config()))
    {
        repo.cwd.write(&file, edited(repo.cwd.read(&file).unwrap_or_default())?)?;
    } else if repo.is_absent() {
        return Err(Failure::new("not in a git directory"));
    } else if config::is_harmless(&config::canonical(key), value) {
        repo.lock("config")?.commit(&edited(repo.read("config").unwrap_or_default())?)?;
    } else {
        return Err(Failure::new(format!(
            "{key} cannot be changed here, since a setting can make the user's git run a program; \
             use `git -c {key}=...` or --global for this session, or ask the user"
        )));
    }
    Ok(0)
}

fn typed(setting: &Setting, args: &Args) -> Outcome<String> {
    let value = setting.value.clone().unwrap_or_default();
    let flag = args.last_of(&["--bool", "--int"]).map(|flag| flag.trim_start_matches('-').into());
    Ok(match args.text("--type").or(flag).as_deref() {
        None => value,
        Some("bool") => setting.is_true().to_string(),
        Some("int") => {
            let digits = value.trim_end_matches(['k', 'm', 'g', 'K', 'M', 'G']);
            let factor = ["", "k", "m", "g"].iter().position(|unit| unit.eq_ignore_ascii_case(&value[digits.len()..]));
            let number = digits
                .parse::<i64>()
                .ok()
                .zip(factor)
                .and_then(|(number, power)| number.checked_mul(1 << (10 * power)));
            number
                .ok_or_else(|| Failure::new(format!("bad numeric config value '{value}' for '{}'", setting.key)))?
                .to_string()
        }
        Some(other) => return Err(Failure::new(format!("unrecognized --type argument, {other}"))),
    })
}

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(repo, argv, "config [<options>] [get | set | unset | list] [<name> [<value>]]", &[OPTIONS])?;
    let words = args.words();
    let mut words: Vec<_> = words.iter().map(String::as_str).collect();
    let verb = words
        .first()
        .copied()
        .filter(|first| matches!(*first, "get" | "set" | "unset" | "list"))
        .inspect(|_| _ = words.remove(0));
    let action =
        args.last_of(&["--get", "--get-all", "--get-regexp", "--list", "--unset"]).map(|flag| &flag[2..]).or(verb);
    let files = match args.value("--file") {
        Some(file) => Some(vec![file.to_vec()]),
        None if args.has("--global") => Some(repo.invocation.global_configs()),
        None => args.has("--local").then(|| vec![repo.path("config")]),
    };
    let chosen = files.map(|files| repo.invocation.read_config(&files, &repo.git_dir)).transpose()?;
    let Config(settings) = chosen.as_ref().unwrap_or(&repo.config);
    let named = |key: &str| settings.iter().filter(|setting| setting.key == config::canonical(key)).collect::<Vec<_>>();
    let fallback = args.text("--default").map(|value| Setting::new("default.value", Some(&value)));
    let (found, separator) = match (action, &words[..]) {
        (Some("unset"), [key]) => return change(repo, key, None, &args),
        (None | Some("set"), [key, value]) => return change(repo, key, Some(value), &args),
        (Some("list"), []) => (settings.iter().collect(), Some('=')),
        (None | Some("get"), [key]) => (named(key).pop().or(fallback.as_ref()).into_iter().collect(), None),
        (Some("get-all"), [key]) => (named(key), None),
        (Some("get-regexp"), [pattern]) => {
            let regex =
                Regex::new(pattern.as_bytes(), Syntax::Extended, Options { ignore_case: true, ..Options::default() })
                    .map_err(Failure::new)?;
            (
                settings
                    .iter()
                    .filter(|setting| regex.is_match(setting.key.as_bytes()) == Ok(true))
                    .collect::<Vec<_>>(),
                Some(' '),
            )
        }
        _ => return Err(Failure::usage("wrong number of arguments")),
    };
    for setting in &found {
        let text = match separator {
            None => typed(setting, &args)?,
            Some(_) if args.has("--name-only") || setting.value.is_none() => setting.key.clone(),
            Some(separator) => {
                format!("{}{}{}", setting.key, if args.has("-z") { '\n' } else { separator }, typed(setting, &args)?)
            }
        };
        repo.print(text + if args.has("-z") { "\0" } else { "\n" })?;
    }
    Ok(u8::from(found.is_empty() && action != Some("list")))
}
