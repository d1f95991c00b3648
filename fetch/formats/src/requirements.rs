//! pip's requirements files: comments, continued lines and options.

/// One logical line.
#[derive(Debug, PartialEq, Eq)]
pub struct Line {
    /// The number of the last physical line that it takes, from 1.
    pub number: usize,
    /// A requirement of PEP 508, a path or an address. Empty if the line holds only options.
    pub requirement: String,
    /// Each option, such as `-r` or `--hash`, with its value or an empty one.
    pub options: Vec<(String, String)>,
}

/// The lines that are neither empty nor comments.
pub fn lines(text: &str) -> impl Iterator<Item = Line> {
    let mut pending = String::new();
    // The empty line at the end closes a last line that ends in a backslash.
    text.lines().chain([""]).zip(1..).filter_map(move |(line, number)| {
        let line = before_word(line, "#").trim();
        if let Some(start) = line.strip_suffix('\\') {
            pending.extend([start, " "]);
            return None;
        }
        let whole = std::mem::take(&mut pending) + line;
        let whole = whole.trim();
        (!whole.is_empty()).then(|| split(whole, number))
    })
}

/// The package that a requirement such as `httpx[http2]>=0.27` names.
pub fn name_in(requirement: &str) -> &str {
    requirement.split(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c)).next().unwrap_or("")
}

/// The text up to the first word that starts with `mark`.
fn before_word<'a>(text: &'a str, mark: &str) -> &'a str {
    let mut starts = text.match_indices(mark).map(|(at, _)| at);
    &text[..starts.find(|&at| at == 0 || text[..at].ends_with([' ', '\t'])).unwrap_or(text.len())]
}

fn split(line: &str, number: usize) -> Line {
    let requirement = if line.starts_with('-') { "" } else { before_word(line, "--") };
    let (mut rest, mut options) = (&line[requirement.len()..], Vec::new());
    while !rest.is_empty() {
        // A short option's value may follow it with nothing between.
        let end = if rest.starts_with("--") { rest.find([' ', '\t', '=']) } else { Some(rest.ceil_char_boundary(2)) };
        let (name, after) = rest.split_at(end.unwrap_or(rest.len()));
        let value = before_word(after, "--");
        options.push((name.into(), value.trim_matches([' ', '\t', '=', '"', '\'']).into()));
        rest = &after[value.len()..];
    }
    Line { number, requirement: requirement.trim_end().into(), options }
}

#[test]
fn comments_continuations_and_options_are_told_apart() {
    let text =
        "# c\r\na==1 \\\r\n  --hash=sha256:0 \\\r\n  --hash sha256:1 # c\r\n\r\n-rb c.txt\r\n--no-index\r\nd @ e#f \\";
    let shown = lines(text).map(|line| format!("{} {:?} {:?}", line.number, line.requirement, line.options));
    let expected = [
        r#"4 "a==1" [("--hash", "sha256:0"), ("--hash", "sha256:1")]"#,
        r#"6 "" [("-r", "b c.txt")]"#,
        r#"7 "" [("--no-index", "")]"#,
        r#"9 "d @ e#f" []"#,
    ];
    assert_eq!(Vec::from_iter(shown), expected);
}
