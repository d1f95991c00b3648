//! `git blame`.

mod origins;

use std::ops::Range;

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};
use heimdall_command::{Failure, Outcome};
use heimdall_patterns::regex::{Options, Regex, Syntax};
use unicode_width::UnicodeWidthStr;

use self::origins::{Blame, Line, Origin};
use super::Argv;
use crate::dates::{Style, counted, now};
use crate::diff::lines::split;
use crate::diff::stat::digits;
use crate::history::selection::Tip;
use crate::store::{Id, Kind, Signature};
use crate::{Args, Repository};

const OPTIONS: &str = "-L= -l -s -t -e|--show-email -f|--show-name -n|--show-number -p|--porcelain --line-porcelain \
    -w|--ignore-all-space --root --first-parent --date= --abbrev= --since|--after=";

/// The lines that one `-L` names, from 0.
fn parse_range(text: &str, lines: &[&[u8]], path: &[u8]) -> Outcome<Range<usize>> {
    let invalid = || Failure::usage(format!("-L {text}: give START,END as numbers, +COUNT or /PATTERN/"));
    let locate = |bound: &str, from: usize| match bound.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
        Some(pattern) => {
            let regex = Regex::new(pattern.as_bytes(), Syntax::Basic, Options::default()).map_err(Failure::new)?;
            let found = lines.iter().skip(from).position(|line| regex.is_match(line.trim_ascii_end()) == Ok(true));
            found.map(|at| from + at + 1).ok_or_else(|| {
                Failure::new(format!("-L parameter '{pattern}' starting at line {}: No match", from + 1))
            })
        }
        None => bound.parse().ok().filter(|&number| number > 0).ok_or_else(invalid),
    };
    let comma = if text.starts_with('/') { text.find("/,").map(|at| at + 1) } else { text.find(',') };
    let (start, end) = comma.map_or((text, ""), |at| (&text[..at], &text[at + 1..]));
    let start = if start.is_empty() { 1 } else { locate(start, 0)? };
    let end = match end.split_at_checked(1) {
        None => lines.len(),
        Some(("+", count)) => start.saturating_add(locate(count, 0)? - 1),
        Some(("-", count)) => (start + 1).saturating_sub(locate(count, 0)?).max(1),
        Some(_) => locate(end, start)?,
    };
    if start > lines.len() {
        return Err(Failure::new(format!("file {} has only {}", path.as_bstr(), counted(lines.len(), "line"))));
    }
    Ok(start.min(end) - 1..start.max(end).min(lines.len()))
}

/// What is shown of a commit.
struct Details {
    people: [Signature; 2],
    subject: String,
}

fn details(repo: &Repository, lines: &[Line]) -> Outcome<HashMap<Id, Details>> {
    let (mailmap, mut all) = (repo.mailmap(), HashMap::default());
    for Origin { commit, path, .. } in lines.iter().map(|line| &*line.origin) {
        if *commit == Id::NULL {
            let who = Signature {
                name: "Not Committed Yet".into(),
                email: "not.committed.yet".into(),
                time: now(),
                offset: repo.local_offset(now()),
            };
            all.insert(
                *commit,
                Details { people: [who.clone(), who], subject: format!("Version of {0} from {0}", path.as_bstr()) },
            );
        } else if !all.contains_key(commit) {
            let object = repo.object(*commit, Kind::Commit)?;
            let people = ["author", "committer"].map(|role| mailmap.apply(object.text().signature(role)));
            all.insert(
                *commit,
                Details {
                    people,
                    subject: object.text().message().lines().next().unwrap_or_default().to_str_lossy().into(),
                },
            );
        }
    }
    Ok(all)
}

fn ended(line: &[u8]) -> Vec<u8> {
    [line.strip_suffix(b"\n").unwrap_or(line), b"\n"].concat()
}

fn print_porcelain(repo: &Repository, lines: &[Line], text: &[&[u8]], repeats: bool) -> Outcome<()> {
    let (details, mut described) = (details(repo, lines)?, HashSet::default());
    let continues = |a: &Line, b: &Line| {
        std::rc::Rc::ptr_eq(&a.origin, &b.origin) && (a.number + 1, a.original + 1) == (b.number, b.original)
    };
    for run in lines.chunk_by(continues) {
        for (at, Line { origin, number, original }) in run.iter().enumerate() {
            say!(
                repo,
                "{} {} {}{}",
                origin.commit,
                original + 1,
                number + 1,
                if at == 0 { format!(" {}", run.len()) } else { String::new() }
            );
            if described.insert(origin.commit) || repeats {
                let Details { people, subject } = &details[&origin.commit];
                for (role, who) in ["author", "committer"].into_iter().zip(people) {
                    say!(
                        repo,
                        "{role} {}\n{role}-mail <{}>\n{role}-time {}\n{role}-tz {}",
                        who.name,
                        who.email,
                        who.time,
                        who.zone()
                    );
                }
                say!(repo, "summary {subject}{}", if origin.is_boundary { "\nboundary" } else { "" });
                if let Some((commit, path)) = &origin.previous {
                    say!(repo, "previous {commit} {}", repo.quote(path));
                }
                say!(repo, "filename {}", repo.quote(&origin.path));
            }
            repo.print([&b"\t"[..], &ended(text[*number])].concat())?;
        }
    }
    Ok(())
}

fn print_table(repo: &Repository, lines: &[Line], text: &[&[u8]], path: &[u8], args: &Args) -> Outcome<()> {
    let details = details(repo, lines)?;
    let date = if args.has("-t") {
        Style::Raw.into()
    } else {
        repo.date_format(&args.text("--date").unwrap_or("iso".into()))?
    };
    let date_width = match date.style {
        Style::Default => 30,
        Style::Relative => 22,
        Style::Rfc => 31,
        Style::StrictIso => 25,
        _ => 0,
    };
    let (with_email, least) = (args.has("-e"), args.number("--abbrev")?);
    let name = |commit: Id| {
        if with_email {
            format!("<{}>", details[&commit].people[0].email)
        } else {
            details[&commit].people[0].name.clone()
        }
    };
    let widest = |width: &dyn Fn(&Line) -> usize| lines.iter().map(width).max().unwrap_or(0);
    let id_width = if args.has("-l") {
        40
    } else {
        details.keys().map(|id| repo.abbreviate(*id, least).len() + 1).max().unwrap_or(0).min(40)
    };
    let (name_width, path_width) =
        (details.keys().map(|id| name(*id).width()).max().unwrap_or(0), widest(&|line| line.origin.path.len()));
    let (number_width, original_width) =
        (widest(&|line| digits(line.number + 1)), widest(&|line| digits(line.original + 1)));
    let (shows_path, shows_original, shows_author) =
        (args.has("-f") || lines.iter().any(|line| line.origin.path != path), args.has("-n"), !args.has("-s"));
    for Line { origin, number, original } in lines {
        let mut row =
            format!("{:.id_width$}", format!("{}{}", if origin.is_boundary { "^" } else { "" }, origin.commit));
        if shows_path {
            row += &format!(" {:path_width$}", origin.path.to_str_lossy());
        }
        if shows_original {
            row += &format!(" {:original_width$}", original + 1);
        }
        if shows_author {
            let (name, date) = (name(origin.commit), date.show(&details[&origin.commit].people[0]));
            row += &format!(" ({name}{:1$} {date:date_width$}", "", name_width - name.width());
        }
        repo.print([format!("{row} {:number_width$}) ", number + 1).into(), ended(text[*number])].concat())?;
    }
    Ok(())
}

pub(super) fn run(repo: &Repository, argv: Argv) -> Outcome {
    let args = Args::parse(repo, argv, "blame [<options>] [<rev>] [--] <file>", &[OPTIONS])?;
    let mut operands = args.all();
    if let [file, revision] = &operands[..]
        && args.paths.is_none()
        && repo.cwd.symlink_metadata(file).is_ok()
        && repo.cwd.symlink_metadata(revision).is_err()
    {
        operands.reverse();
    }
    let path = repo.resolve_path(&operands.pop().ok_or_else(|| Failure::usage("git blame needs a file"))?)?;
    let mut tips: Vec<Tip> = Vec::new();
    for name in &operands {
        tips.extend(repo.tips_of(name)?.ok_or_else(|| Failure::new(format!("bad revision '{}'", name.as_bstr())))?);
    }
    let blame = Blame::start(repo, &tips, &path, &args)?;
    let content = repo.blob(blame.item)?;
    let text = split(&content);
    let ranges: Vec<_> =
        args.values("-L").map(|range| parse_range(&range.to_str_lossy(), &text, &path)).collect::<Outcome<_>>()?;
    let lines = blame
        .run((0..text.len()).filter(|number| ranges.is_empty() || ranges.iter().any(|range| range.contains(number))))?;
    if args.has_any(&["--porcelain", "--line-porcelain"]) {
        print_porcelain(repo, &lines, &text, args.has("--line-porcelain"))?;
    } else {
        print_table(repo, &lines, &text, &path, &args)?;
    }
    Ok(0)
}
