//! The secrets that an entry holds, and keeping them out of its report.

use std::sync::LazyLock;

use heimdall_analysis::keys::to_mask;
use heimdall_analysis::text;
use regex::Regex;

use crate::target::config::Entry;

const NAME: &str =
    r"(?:secrets?|token|passw(?:or)?d|api[_-]?key|credentials?|authorization|cookie|[_-](?:key|pat|pass|pwd|auth))";

pub struct Secrets {
    /// Where each stands, and its value. The longest comes first.
    found: Vec<(String, String)>,
    /// What may be secret, and is masked to be safe.
    doubtful: Vec<String>,
}

fn pattern(source: &str) -> Regex {
    Regex::new(&format!("(?i){source}")).expect("a valid pattern")
}

/// Whether it is a value itself, and not a reference to one, a path, a switch or a blank from a manual.
fn is_literal(value: &str) -> bool {
    let lower = value.to_lowercase();
    let blanks = ["${", "{{", "your", "xxx", "****", "...", "example", "placeholder", "changeme", "_here", "-here"];
    !value.is_empty()
        && !value.starts_with(['$', '%', '<', '/', '~', '-'])
        && !["./", "../", "op://", "http://", "https://", "c:\\"].iter().any(|start| lower.starts_with(start))
        && !blanks.iter().any(|blank| lower.contains(blank))
        && !matches!(&*lower, "true" | "false" | "none" | "bearer" | "basic")
}

impl Secrets {
    pub fn of(entry: &Entry) -> Self {
        static IS_SECRET: LazyLock<Regex> = LazyLock::new(|| pattern(&format!(r"{NAME}(?:[_-]|$)")));
        static IN_TEXT: LazyLock<Regex> = LazyLock::new(|| {
            let names = format!(r#"(--[a-z0-9_-]*?{NAME}) +|([a-z0-9_-]*{NAME}|[?&](?:key|sig|code))["']?[=:] *"#);
            pattern(&format!(r#"(?:{names})["']?(?:(?:bearer|basic|token) )?([^\s"'&]+)"#))
        });
        let (mut found, mut doubtful) = (Vec::new(), Vec::new());
        let line = entry.words.join(" ");
        let named = entry.variables.iter().chain(&entry.headers).map(|(name, value)| (name.as_str(), value));
        for (name, value) in named.clone().filter(|(name, _)| IS_SECRET.is_match(name)) {
            let value = ["Bearer ", "Basic ", "token "].iter().find_map(|it| value.strip_prefix(it)).unwrap_or(value);
            found.push((name.to_owned(), value.to_owned()));
        }
        let urls = entry.urls.iter().chain(&entry.target).map(|url| ("url", url));
        for (place, text) in named.chain(urls).chain([("args", &line)]) {
            for named in IN_TEXT.captures_iter(text) {
                let name =
                    named.get(1).or(named.get(2)).map_or(place, |name| name.as_str().trim_start_matches(['?', '&']));
                found.push((name.into(), named[3].into()));
            }
            // Only the end of a key is masked, so its start is looked for here.
            let start =
                |at: usize| text[..at].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || "_-".contains(c)).len();
            found.extend(to_mask(text).into_iter().map(|key| (place.into(), text[start(key.start)..key.end].into())));
        }
        // Hosted servers put the key into the path or the query, under any name.
        let addresses =
            entry.urls.iter().map(String::as_str).chain(line.split(' ').filter(|it| it.starts_with("http")));
        for part in addresses.flat_map(|url| url.split(['/', '?', '&', '=']).skip(3)) {
            let is_random =
                part.len() >= 20 && part.bytes().filter(u8::is_ascii_digit).count() >= 2 && !part.contains(['.', '#']);
            if is_random {
                doubtful.push(part.to_owned());
            }
        }
        // A token may stand in the place of a user.
        let logins =
            [&line].into_iter().chain(&entry.urls).chain(&entry.target).flat_map(|text| text.split("://").skip(1));
        let users = logins.filter_map(|rest| rest.split(['/', ' ']).next()?.split_once('@')).map(|(user, _)| user);
        found.extend(
            users.filter(|user| user.len() >= 12 && !user.contains(':')).map(|user| ("an address".into(), user.into())),
        );
        found.retain(|(_, value)| is_literal(value) && !(value.len() < 8 && value.parse::<f64>().is_ok()));
        let mut seen = std::collections::HashSet::new();
        found.retain(|(_, value)| seen.insert(value.clone()));
        found.sort_by_key(|(_, value)| std::cmp::Reverse(value.len()));
        Self { found, doubtful }
    }

    /// The name of each that is long enough to be real.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.found.iter().filter(|(_, value)| value.len() >= 6).map(|(name, _)| name.as_str())
    }

    #[cfg(feature = "probe")]
    pub fn are_in(&self, text: &str) -> bool {
        self.found.iter().any(|(_, value)| text.contains(value))
    }

    /// `text` as a line of a report.
    pub fn mask(&self, text: &str) -> String {
        let values = self.found.iter().map(|(_, value)| value).chain(&self.doubtful).filter(|value| value.len() >= 3);
        text::line(&values.fold(text.to_owned(), |text, value| text.replace(value, "****")), 600)
    }
}
