//! yq's functions that read or make text.

use bstr::ByteSlice;
use data_encoding::{BASE64, BASE64_NOPAD};
use heimdall_command::quote::shell_quoted;
use heimdall_command::{Failure, Outcome};
use heimdall_patterns::regex::{Captures, Options, Regex, Syntax};
use regex_automata::util::interpolate;

use super::eval::Evaluator;
use super::formats::Format;
use super::node::{Kind, Node};
use super::operators::split;
use super::parser::Expr;
use super::yaml::Layout;

impl Evaluator<'_> {
    fn parsed(&self, format: Format, text: &[u8]) -> Outcome<Node> {
        let mut documents = format.read(text, &self.dialects, self.context.cancel())?;
        // The anchors of a document go when it does, so aliases are written out.
        documents.iter_mut().try_for_each(|document| document.exploded().map(|exploded| *document = exploded))?;
        Ok(if documents.len() > 1 { Node::sequence(documents) } else { documents.pop().unwrap_or_else(Node::null) })
    }

    fn environment(&self, name: &str) -> Option<String> {
        self.context.variable(name).map(|value| value.to_str_lossy().into())
    }

    pub fn call_on_text(&mut self, name: &str, arguments: &[Expr], input: &Node) -> Outcome<Node> {
        let given =
            arguments.iter().map(|argument| Ok(self.argument(argument, input)?.text())).collect::<Outcome<Vec<_>>>()?;
        let (first, text) = (given.first().map_or("", String::as_str), input.text());
        let format = Format::named(
            name.trim_start_matches(['@']).trim_start_matches("from").trim_start_matches("to").trim_matches(['_', 'd']),
        );
        Ok(match (name, format) {
            (_, Some(format)) if name.starts_with("from") || name.ends_with('d') => {
                self.parsed(format, text.as_bytes())?
            }
            (_, Some(format)) => {
                let indent =
                    first.parse().unwrap_or(if matches!(name, "@json" | "@xml") { 0 } else { self.layout.indent });
                let written = format.write(input, &self.dialects, Layout { indent: indent.min(9), ..self.layout })?;
                let is_one_line =
                    matches!(format, Format::Csv | Format::Tsv) || (format == Format::Json && indent == 0);
                Node::string(if is_one_line { written.trim_end_matches('\n') } else { &written })
            }
            ("now", _) => Node::plain(jiff::Timestamp::now().strftime("%Y-%m-%dT%H:%M:%SZ")),
            ("strenv", _) => Node::string(self.environment(first).unwrap_or_default()),
            ("env", _) => match self.environment(first).filter(|value| !value.is_empty()) {
                Some(value) => self.parsed(Format::Yaml, value.as_bytes())?,
                None => return Err(Failure::new(format!("value for env variable '{first}' not provided in env()"))),
            },
            ("load" | "load_str" | "strload" | "load_xml" | "xmlload" | "load_props", _) => {
                let read = self.context.input(first.as_bytes()).and_then(|mut file| file.rest());
                let content = read.map_err(|error| Failure::about(format_args!("failed to load {first}"), error))?;
                match name {
                    "load" => self.parsed(Format::Yaml, &content)?,
                    "load_xml" | "xmlload" => self.parsed(Format::Xml, &content)?,
                    "load_props" => self.parsed(Format::Properties, &content)?,
                    _ => Node::string(content.to_str_lossy()),
                }
            }
            ("to_string" | "tostring", _) => Node::string(self.spell(input)?),
            ("to_number" | "tonumber", _) => match Node::plain(&text) {
                number if number.number().is_some() => number,
                _ => return Err(Failure::new(format!("cannot convert '{text}' of tag {} to number", input.tag()))),
            },
            ("join", _) if input.resolved().kind() == Kind::Sequence => {
                let texts: Vec<_> = input
                    .children()
                    .iter()
                    .map(|item| if item.is_null() { String::new() } else { item.text() })
                    .collect();
                Node::string(texts.join(first))
            }
            ("join", _) => {
                return Err(Failure::new(format!("cannot join with {}, can only join arrays of scalars", input.tag())));
            }
            _ if input.resolved().kind() != Kind::Scalar
                || (input.tag().starts_with("!!") && input.tag() != "!!str") =>
            {
                return Err(Failure::new(format!(
                    "{name} only works on strings, not on {}: add to_string before it",
                    input.tag()
                )));
            }
            ("split", _) => split(&text, first),
            ("test", _) if given.get(1).is_some_and(|flags| flags != "g") => return Err(unknown_flags()),
            ("test", _) => Node::plain(pattern(first)?.is_match(text.as_bytes())?),
            ("@base64", _) => Node::string(BASE64.encode(text.as_bytes())),
            ("@base64d", _) => {
                let decoded = BASE64_NOPAD.decode(text.replace(['=', '\n'], "").as_bytes());
                Node::string(
                    decoded.map_err(|error| Failure::new(format!("illegal base64 data: {error}")))?.to_str_lossy(),
                )
            }
            ("@sh", _) => Node::string(shell_quoted(text.as_bytes())),
            ("@uri", _) => Node::string(text.bytes().map(query_escaped).collect::<String>()),
            _ => {
                let changed = input.resolved().shell();
                changed.edit().text = match name {
                    "upcase" | "ascii_upcase" => text.to_uppercase(),
                    "downcase" | "ascii_downcase" => text.to_lowercase(),
                    "trim" => text.trim().into(),
                    "sub" => self.substitute(&pattern(first)?, &text, &given[1])?,
                    _ => self.expand_variables(&text)?,
                };
                changed
            }
        })
    }

    /// `envsubst`: `$NAME`, `${NAME}`, and a default after `-`, `:-`, `=` or `:=`.
    fn expand_variables(&self, text: &str) -> Outcome<String> {
        self.replace_all(&pattern(r"\$(\w+)|\$\{(\w+)(?:(:?)[-=]([^}]*))?\}")?, text, |captures, out| {
            let group = |group| captures.text(group, text.as_bytes()).to_str_lossy();
            let value =
                self.environment(&(group(1) + group(2))).filter(|value| !value.is_empty() || group(3).is_empty());
            out.extend(value.unwrap_or(group(4).into()).bytes());
        })
    }

    /// `match` and `capture`, which give a map for each match.
    pub fn matches(&mut self, name: &str, arguments: &[Expr], input: &Node) -> Outcome<Vec<Node>> {
        let (regex, text) = (pattern(&self.argument(&arguments[0], input)?.text())?, input.text());
        let flags = arguments.get(1).map(|flags| self.argument(flags, input)).transpose()?;
        let is_global = match flags.map(|flags| flags.text()).as_deref() {
            None | Some("") => false,
            Some("g") => true,
            Some(_) => return Err(unknown_flags()),
        };
        let (mut matches, mut captures, mut found) =
            (regex.on(text.as_bytes())?.matches().until(self.context.cancel()), Captures::default(), Vec::new());
        while (is_global || found.is_empty()) && matches.advance(Some(&mut captures))?.is_some() {
            let entry = |key: &str, value| [Node::string(key), value];
            let string = |group| {
                captures.get(group).map_or_else(Node::null, |span| Node::string(text.as_bytes()[span].to_str_lossy()))
            };
            let describe = |group| {
                let (offset, length) = captures.get(group).map_or((-1, 0), |span| (span.start as isize, span.len()));
                let place = [
                    entry("string", string(group)),
                    entry("offset", Node::plain(offset)),
                    entry("length", Node::plain(length)),
                ];
                place.into_iter().chain(regex.group_name(group).map(|name| entry("name", Node::string(name))))
            };
            let groups = 1..=regex.groups();
            found.push(match name {
                "capture" => Node::map(groups.filter_map(|group| Some(entry(regex.group_name(group)?, string(group))))),
                _ => Node::map(describe(0).chain([entry(
                    "captures",
                    Node::sequence(groups.map(|group| Node::map(describe(group))).collect()),
                )])),
            });
        }
        Ok(found)
    }

    fn replace_all(
        &self,
        regex: &Regex,
        text: &str,
        mut replace: impl FnMut(&Captures, &mut Vec<u8>),
    ) -> Outcome<String> {
        let (mut matches, mut captures) =
            (regex.on(text.as_bytes())?.matches().until(self.context.cancel()), Captures::default());
        let (mut out, mut copied) = (Vec::new(), 0);
        while let Some(found) = matches.advance(Some(&mut captures))? {
            out.extend_from_slice(&text.as_bytes()[copied..found.start]);
            replace(&captures, &mut out);
            copied = found.end;
        }
        out.extend_from_slice(&text.as_bytes()[copied..]);
        Ok(out.to_str_lossy().into())
    }

    fn substitute(&self, regex: &Regex, text: &str, replacement: &str) -> Outcome<String> {
        self.replace_all(regex, text, |captures, out| {
            let append = |group: usize, out: &mut Vec<u8>| {
                out.extend_from_slice(captures.text(group.min(regex.groups() + 1), text.as_bytes()))
            };
            interpolate::bytes(
                replacement.as_bytes(),
                append,
                |name| (1..=regex.groups()).find(|&group| regex.group_name(group) == Some(name)),
                out,
            );
        })
    }
}

fn unknown_flags() -> Failure {
    Failure::new("the only flag of a pattern is g: to ignore case, start the pattern with (?i)")
}

fn pattern(source: &str) -> Outcome<Regex> {
    Ok(Regex::new(source.as_bytes(), Syntax::Perl, Options::default())?)
}

fn query_escaped(byte: u8) -> String {
    match byte {
        b' ' => "+".into(),
        _ if byte.is_ascii_alphanumeric() || b"-_.~".contains(&byte) => char::from(byte).into(),
        _ => format!("%{byte:02X}"),
    }
}
