//! What API keys and other secrets look like, for finding them and for keeping them out of every report.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

/// The vendor, how its keys start, and the least number of characters that follow.
const SHAPES: [(&str, &[&str], usize); 13] = [
    ("An AWS key", &["AKIA", "ASIA"], 16),
    ("A GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"], 30),
    ("A GitLab token", &["glpat-"], 20),
    ("A Slack token", &["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xapp-"], 10),
    ("A Slack webhook", &["hooks.slack.com/services/"], 40),
    ("An Anthropic key", &["sk-ant-"], 30),
    ("An OpenAI key", &["sk-"], 20),
    ("A Google key", &["AIza"], 35),
    ("A Stripe key", &["sk_live_", "rk_live_"], 20),
    ("An npm token", &["npm_"], 36),
    ("A PyPI token", &["pypi-AgE"], 40),
    ("A Hugging Face token", &["hf_"], 34),
    ("A private key", &["PRIVATE KEY-----"], 60),
];

/// How much of a key a report shows.
const SHOWN: usize = 6;

fn ascii_regex(pattern: &str) -> Regex {
    RegexBuilder::new(pattern).unicode(false).build().expect("a valid pattern")
}

/// Each key in `text`, with what it is.
pub fn find(text: &str) -> impl Iterator<Item = (&'static str, Range<usize>)> {
    static STARTS: LazyLock<Regex> = LazyLock::new(|| {
        let starts: Vec<_> = SHAPES.iter().flat_map(|shape| shape.1).map(|start| regex::escape(start)).collect();
        ascii_regex(&starts.join("|"))
    });
    let (bytes, mut end) = (text.as_bytes(), 0);
    STARTS.find_iter(bytes).filter_map(move |start| {
        if start.start() < end {
            return None;
        }
        let &(what, _, min) = SHAPES.iter().find(|shape| shape.1.contains(&&text[start.range()]))?;
        let others: &[u8] = match &text[start.range()] {
            "PRIVATE KEY-----" => b"+/=\\\r\n",
            "hooks.slack.com/services/" => b"/",
            "AKIA" | "ASIA" | "npm_" | "hf_" => b"",
            _ => b"_-",
        };
        let body = &bytes[start.end()..];
        if text[..start.start()].ends_with(|c: char| c.is_ascii_alphanumeric()) {
            return None;
        }
        let length = body.iter().take(4096).take_while(|c| c.is_ascii_alphanumeric() || others.contains(c)).count();
        let fits = !what.contains("AWS") || length == min && !body[..length].iter().any(u8::is_ascii_lowercase);
        (fits && length >= min).then(|| {
            end = start.end() + length;
            (what, start.start()..end)
        })
    })
}

/// Whether it is a stand-in from a manual, or a name such as `sk-learn-model-selection`.
pub fn is_placeholder(key: &str) -> bool {
    let lower = key.to_lowercase();
    let body = &key.as_bytes()[SHOWN..];
    let distinct = body.iter().fold(0u128, |seen, byte| seen | 1 << (byte & 127)).count_ones();
    let is_words = !body.iter().any(u8::is_ascii_digit) && !body.iter().any(u8::is_ascii_uppercase);
    let marks = ["example", "xxxxx", "your", "placeholder", "redacted"];
    is_words || distinct < 6 || key.len() < 200 && marks.iter().any(|mark| lower.contains(mark))
}

/// What must not be shown of `text`: keys, and whatever is assigned to a name that suggests one.
pub fn to_mask(text: &str) -> Vec<Range<usize>> {
    static ASSIGNED: LazyLock<Regex> = LazyLock::new(|| {
        let name = r#"(?i:secret|passw(?:or)?d|token|api_?-?key|access_?key|private_?key)[A-Za-z_]*["'\]]*"#;
        let value = r#"(?: *[:=,] *["'`]([^"'`\s]{8,})["'`]|=([\w+/-]{12,}=*)(?:$|[\s&"']))"#;
        ascii_regex(&format!(r"{name}{value}|://[^/\s:@]+:([^/\s@]+)@|Bearer ([\w.-]{{20,}})|eyJ[\w-]+\.(eyJ[\w.-]+)"))
    });
    let assigned = ASSIGNED.captures_iter(text.as_bytes()).filter_map(|found| found.iter().skip(1).flatten().next());
    let keys: Vec<_> = find(text).map(|(_, key)| key.start + SHOWN..key.end).collect();
    let is_key = |value: &Range<usize>| keys.iter().any(|key| *key == (value.start + SHOWN..value.end));
    let assigned: Vec<_> = assigned.map(|value| value.range()).filter(|value| !is_key(value)).collect();
    [keys, assigned].concat()
}
