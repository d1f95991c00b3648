//! The options of a launcher, up to the thing that it launches.

pub struct Options<'a> {
    given: Vec<(&'a str, &'a str)>,
    /// From the first word that is no option.
    pub rest: &'a [String],
}

impl<'a> Options<'a> {
    /// `valued` lists the options that take the next word.
    pub fn read(mut rest: &'a [String], valued: &[&str]) -> Self {
        let mut given = Vec::new();
        while let [word, after @ ..] = rest
            && word.starts_with('-')
        {
            rest = after;
            match (word.split_once('='), after) {
                _ if word == "--" => break,
                (Some(pair), _) => given.push(pair),
                (None, [value, after @ ..]) if is_among(word, valued) => {
                    given.push((word, value));
                    rest = after;
                }
                _ => given.push((word, "")),
            }
        }
        Self { given, rest }
    }

    /// Reads on past a subcommand, if the next word is one of `names`.
    pub fn subcommand(&mut self, names: &[&str], valued: &[&str]) -> bool {
        let Some((_, after)) = self.rest.split_first().filter(|(word, _)| is_among(word, names)) else { return false };
        let more = Self::read(after, valued);
        self.given.extend(more.given);
        self.rest = more.rest;
        true
    }

    pub fn values(&self, names: &'static [&str]) -> impl Iterator<Item = &'a str> {
        self.given.iter().filter(move |(name, _)| is_among(name, names)).map(|(_, value)| *value)
    }

    pub fn value(&self, names: &'static [&str]) -> Option<&'a str> {
        self.values(names).last()
    }

    pub fn first(&self) -> Option<&'a str> {
        self.rest.first().map(String::as_str)
    }
}

pub fn is_among(word: &str, words: &[&str]) -> bool {
    words.contains(&word)
}

/// Node's options that take the next word.
#[rustfmt::skip]
pub const NODE_OPTIONS: &[&str] = &[
    "-C", "-c", "-e", "-P", "-p", "-r", "--conditions", "--config", "--cwd", "--disable-warning", "--env-file",
    "--eval", "--experimental-loader", "--import", "--import-map", "--input-type", "--loader", "--preload",
    "--print", "--project", "--require", "--title", "--tsconfig",
];
