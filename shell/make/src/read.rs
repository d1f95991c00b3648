//! Reading makefiles.

use bstr::ByteSlice;
use heimdall_command::Outcome;
use heimdall_vfs::path;

use crate::conditional::Branch;
use crate::rules::{Recipe, Rule};
use crate::syntax::{Assignment, find_outside_references, first_word, join_continued, logical_lines, without_comment};
use crate::variables::Origin;
use crate::{Make, Place, Text};

type Lines<'a> = std::vec::IntoIter<(usize, &'a [u8])>;

/// The assignment that a `define` line starts, without its value.
fn definition(line: &[u8]) -> Option<Assignment> {
    let (mut modifiers, mut rest) = (Text::new(), line);
    loop {
        let (word, after) = first_word(rest);
        match word {
            b"define" if !after.is_empty() && !b"=:+?!".contains(&after[0]) => {
                return Assignment::parse(&[&modifiers, after].concat())
                    .or_else(|| Assignment::parse(&[&modifiers, after, b"="].concat()));
            }
            b"override" | b"export" | b"private" => modifiers.extend([word, b" "].concat()),
            _ => return None,
        }
        rest = after;
    }
}

impl Make<'_> {
    /// A file that is missing may yet be made, so that is no fault here.
    pub fn include(&mut self, name: &[u8], is_needed: bool) -> Outcome<()> {
        let elsewhere = self.settings.include_folders.iter().map(|folder| path::join(folder, name));
        let file = [name.to_vec()]
            .into_iter()
            .chain(elsewhere)
            .find(|file| self.fs.metadata(file).is_ok())
            .unwrap_or(name.to_vec());
        let opened = self.context.input(&if name == b"-" { name.to_vec() } else { self.fs.absolute(&file) });
        let content = opened.and_then(|mut input| input.rest());
        self.makefiles.push((file.clone(), (is_needed && content.is_err()).then(|| self.place.clone())));
        let Ok(content) = content else { return Ok(()) };
        let list = crate::expand::join([self.value_within(b"MAKEFILE_LIST", 0)?, file.clone()]);
        self.variables.set("MAKEFILE_LIST", list, Origin::File);
        let text = content.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&content).replace("\r\n", "\n");
        self.read_text(&text, Place { file: Some(file.into()), line: 1 }, Origin::File)
    }

    /// The lines up to the `endef`.
    fn read_body(&self, lines: &mut Lines) -> Outcome<Text> {
        let (mut body, mut depth) = (Vec::new(), 1);
        for (_, line) in lines {
            let keyword = if line.starts_with(b"\t") { b"" } else { first_word(line).0 };
            depth += i32::from(keyword == b"define") - i32::from(keyword == b"endef");
            if depth == 0 {
                return Ok(body.join(&b'\n'));
            }
            body.push(join_continued(line));
        }
        Err(self.stop("missing 'endef', unterminated 'define'"))
    }

    /// Gives whether the line was a directive.
    fn read_directive(&mut self, line: &[u8]) -> Outcome<bool> {
        let (keyword, rest) = first_word(line);
        let (keyword, rest, is_forced) = if keyword == b"override" {
            (first_word(rest).0, first_word(rest).1, true)
        } else {
            (keyword, rest, false)
        };
        if !matches!(keyword, b"export" | b"unexport" | b"undefine" | b"vpath" | b"include" | b"-include" | b"sinclude")
        {
            return Ok(false);
        }
        let value = self.expand(rest)?;
        match (keyword, first_word(&value)) {
            (b"export" | b"unexport", _) if value.trim().is_empty() && !rest.is_empty() => {}
            (b"export" | b"unexport", _) => self.export(&value, keyword == b"export"),
            (b"undefine", _) => self
                .variables
                .global
                .retain(|name, it| name != value.trim() || (it.origin > Origin::File && !is_forced)),
            (b"vpath", (pattern, b"")) => {
                self.rules.search_paths.retain(|(known, _)| known != pattern && !pattern.is_empty())
            }
            (b"vpath", (pattern, folders)) => self.rules.search_paths.push((pattern.to_vec(), folders.to_vec())),
            _ => self.file_names(&value).iter().try_for_each(|name| self.include(name, keyword == b"include"))?,
        }
        Ok(true)
    }

    /// Reads a line that names targets. It gives no rule if it sets a variable for them, or expands to nothing.
    fn read_rule(&mut self, raw: &[u8]) -> Outcome<Option<Rule>> {
        let semicolon = find_outside_references(raw, b";#").filter(|&at| raw[at] == b';');
        let head = without_comment(&join_continued(&raw[..semicolon.unwrap_or(raw.len())]));
        let (targets, rest, is_expanded) = match find_outside_references(&head, b":") {
            Some(colon) => (self.expand(&head[..colon])?, head[colon + 1..].to_vec(), false),
            None => match self.expand(&head)? {
                text if let Some(colon) = find_outside_references(&text, b":") => {
                    (text[..colon].to_vec(), text[colon + 1..].to_vec(), true)
                }
                text if text.trim().is_empty() => return Ok(None),
                _ if raw.starts_with(b"\t") => return Err(self.stop("recipe commences before first target")),
                _ if raw.starts_with(b"        ") => {
                    return Err(self.stop("missing separator (did you mean TAB instead of 8 spaces?)"));
                }
                _ => return Err(self.stop("missing separator")),
            },
        };
        let (is_grouped, is_double) = (targets.ends_with(b"&"), rest.starts_with(b":"));
        let (targets, rest) =
            (self.file_names(&targets[..targets.len() - usize::from(is_grouped)]), &rest[usize::from(is_double)..]);
        if let Some(mut assignment) = Assignment::parse(rest) {
            assignment
                .value
                .extend(semicolon.map(|at| without_comment(&join_continued(&raw[at..]))).unwrap_or_default());
            return targets.iter().try_for_each(|target| self.assign_for_target(target, &assignment)).map(|()| None);
        }
        let rest = if is_expanded { rest.to_vec() } else { self.expand(rest)? };
        let expanded_semicolon = rest.find_byte(b';').filter(|_| semicolon.is_none());
        let first_line = semicolon.map(|at| &raw[at + 1..]).or(expanded_semicolon.map(|at| &rest[at + 1..]));
        let recipe = first_line.map(|line| Recipe { place: self.place.clone(), lines: vec![line.to_vec()] });
        let rest = &rest[..expanded_semicolon.unwrap_or(rest.len())];
        let (pattern, prerequisites) = match find_outside_references(rest, b":") {
            Some(colon) if !rest[..colon].contains(&b'%') => return Err(self.stop("target pattern contains no '%'")),
            Some(colon) => (Some(crate::syntax::target_name(rest[..colon].trim()).to_vec()), &rest[colon + 1..]),
            None => (None, rest),
        };
        Ok(Some(Rule { targets, pattern, prerequisites: prerequisites.to_vec(), recipe, is_double, is_grouped }))
    }

    fn read_lines(&mut self, mut lines: Lines, start: &Place, origin: Origin) -> Outcome<()> {
        let (mut conditionals, mut rule) = (Vec::new(), None::<Rule>);
        while let Some((offset, raw)) = lines.next() {
            self.place.line = start.line + offset;
            let is_active = conditionals.iter().all(|branch| *branch == Branch::Taken);
            let prefix = self
                .variables
                .get(b".RECIPEPREFIX")
                .filter(|_| start.file.is_some())
                .and_then(|it| it.value.first().copied())
                .unwrap_or(b'\t');
            if let (Some(rule), Some(line)) = (&mut rule, raw.strip_prefix(&[prefix])) {
                if is_active {
                    let recipe =
                        rule.recipe.get_or_insert_with(|| Recipe { place: self.place.clone(), lines: Vec::new() });
                    recipe.lines.push(line.replace([b'\n', prefix], "\n"));
                }
                continue;
            }
            let line = without_comment(&join_continued(raw));
            let mut assignment = Assignment::parse(&line);
            if let Some(definition) = definition(&line) {
                assignment = Some(Assignment { value: self.read_body(&mut lines)?, ..definition });
            }
            if line.trim().is_empty()
                || (assignment.is_none() && self.read_conditional(&line, &mut conditionals)?)
                || !is_active
            {
                continue;
            }
            rule.take().map_or(Ok(()), |rule| self.add_rule(rule))?;
            if let Some(assignment) = assignment {
                self.assign(&assignment, origin, false)?;
            } else if !self.read_directive(&line)? {
                rule = self.read_rule(raw)?;
            }
        }
        if !conditionals.is_empty() {
            return Err(self.stop("missing 'endif'"));
        }
        rule.map_or(Ok(()), |rule| self.add_rule(rule))
    }

    pub fn read_text(&mut self, text: &[u8], start: Place, origin: Origin) -> Outcome<()> {
        self.check_depth()?;
        let outer = std::mem::replace(&mut self.place, start.clone());
        self.read_lines(logical_lines(text).into_iter(), &start, origin)?;
        self.place = outer;
        Ok(())
    }
}
