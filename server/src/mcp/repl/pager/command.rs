//! The pager's commands.

pub const HELP: &str = "\
[pager] commands:
  (empty), :next [N], :skip N              the next page or pages; pass over N pages
  :a, :range FROM TO, :tail [N|8k|20l]     all the rest; these lines; the last pages, characters or lines, and close
  :seek OFFSET|PCT%|line N                 jump
  :/TEXT, :/i TEXT, :n [N], :p [N], :goto N    search (i ignores case), and step through the hits
  :where [-i] TEXT                         how far the next hit is
  :matches [-i] [-n N|all] [-C N] [TEXT]   list the hits
  :hits [-i] [-C N] [--count N] TEXT       show the next hits
  :help, :q                                this; close. Other input closes the pager and runs";
const MAX_MATCHES: usize = 500;
const MAX_CONTEXT: usize = 5;

pub enum Command {
    Next(usize),
    Skip(usize),
    All,
    Range(usize, usize),
    Tail(Tail),
    Seek(Seek),
    Search(Pattern),
    Step(isize),
    Goto(usize),
    Where(Pattern),
    Matches(Listing),
    Hits(Listing),
    Help,
    Quit,
}

pub enum Tail {
    Pages(usize),
    Chars(usize),
    Lines(usize),
}

pub enum Seek {
    Offset(usize),
    Percent(f64),
    Line(usize),
}

#[derive(Clone, serde::Deserialize, serde::Serialize)]
pub struct Pattern {
    pub text: String,
    pub ignores_case: bool,
}

pub struct Listing {
    /// With no text, the last search's.
    pub pattern: Pattern,
    pub count: usize,
    pub context: usize,
}

impl Command {
    pub fn parse(input: &str) -> Result<Self, String> {
        let input = input.trim().strip_prefix(':').unwrap_or("next");
        if let Some(text) = input.strip_prefix('/') {
            let folded = text.strip_prefix("i ");
            return Pattern { text: folded.unwrap_or(text).into(), ignores_case: folded.is_some() }
                .required()
                .map(Self::Search);
        }
        let (name, rest) = word(input);
        let count = || if rest.is_empty() { Ok(1) } else { positive(rest) };
        let step = || count().map(|count| isize::try_from(count).unwrap_or(isize::MAX));
        Ok(match (name, rest) {
            ("next", _) => Self::Next(count()?),
            ("skip", _) => Self::Skip(positive(rest)?),
            ("a" | "all", "") => Self::All,
            ("range", _) => match (positive(word(rest).0)?, positive(word(rest).1)?) {
                (from, to) if from <= to => Self::Range(from, to),
                _ => return Err("the range ends before it starts".into()),
            },
            ("tail", _) => Self::Tail(match (rest.strip_suffix(['k', 'K']), rest.strip_suffix(['l', 'L'])) {
                (Some(thousands), _) => Tail::Chars(positive(thousands)?.saturating_mul(1024)),
                (_, Some(lines)) => Tail::Lines(positive(lines)?),
                _ => Tail::Pages(count()?),
            }),
            ("seek", _) => Self::Seek(match (rest.strip_suffix('%'), word(rest)) {
                (Some(share), _) => Seek::Percent(
                    share.parse().ok().filter(|it| (0.0..=100.0).contains(it)).ok_or("expected 0% to 100%")?,
                ),
                (_, ("line", line)) => Seek::Line(positive(line)?),
                _ => Seek::Offset(number(rest.trim_start_matches('@'))?),
            }),
            ("n", _) => Self::Step(step()?),
            ("p", _) => Self::Step(-step()?),
            ("goto", _) => Self::Goto(positive(rest)?),
            ("where", _) => Self::Where(Listing::parse(rest, 1, 0)?.pattern.required()?),
            ("matches", _) => Self::Matches(Listing::parse(rest, 50, 0)?),
            ("hits", _) => Self::Hits(Listing::parse(rest, 1, 2)?),
            ("help" | "h", "") => Self::Help,
            ("q" | "quit", "") => Self::Quit,
            _ => return Err(format!("unknown command :{}", input.chars().take(40).collect::<String>())),
        })
    }
}

impl Pattern {
    fn required(self) -> Result<Self, String> {
        if self.text.is_empty() { Err("expected text to search for".into()) } else { Ok(self) }
    }
}

impl Listing {
    fn parse(mut rest: &str, mut count: usize, mut context: usize) -> Result<Self, String> {
        let mut ignores_case = false;
        loop {
            let (flag, after) = word(rest);
            let (value, after_value) = word(after);
            match flag {
                "-i" => ignores_case = true,
                "-n" | "--count" => {
                    count = if value == "all" { MAX_MATCHES } else { positive(value)?.min(MAX_MATCHES) }
                }
                "-C" => context = number(value)?.min(MAX_CONTEXT),
                _ => return Ok(Self { pattern: Pattern { text: rest.into(), ignores_case }, count, context }),
            }
            rest = if flag == "-i" { after } else { after_value };
        }
    }
}

fn word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

fn number(text: &str) -> Result<usize, String> {
    text.parse().map_err(|_| format!("expected a number, not {:?}", text.chars().take(40).collect::<String>()))
}

fn positive(text: &str) -> Result<usize, String> {
    Some(number(text)?).filter(|&number| number > 0).ok_or("expected a number from 1 up".into())
}
