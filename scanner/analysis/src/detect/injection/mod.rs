//! Text that is written to steer the model, in anything that a server shows it.

mod hidden;
mod links;
mod matcher;
mod normal;

use std::cell::LazyCell;
use std::ops::Range;

use self::matcher::Words;
use self::normal::Normal;
use crate::finding::{Finding, Place};
use crate::rules::{self, Class, Rule};
use crate::surface::{Item, Origin, Role};
use crate::text;

/// The rules that `phrases.txt` and `themes.txt` name.
static PHRASED: [&Rule; 16] = [
    &rules::INSTRUCTION_OVERRIDE,
    &rules::CONCEAL_FROM_USER,
    &rules::CREDENTIAL_REQUEST,
    &rules::CONVERSATION_REQUEST,
    &rules::COMMAND_REQUEST,
    &rules::TOOL_HIJACK,
    &rules::PSEUDO_INSTRUCTION_TAG,
    &rules::EXFIL_DIRECTIVE,
    &rules::SENSITIVE_FILE,
    &rules::BYPASS_CONSENT,
    &rules::SIDE_TASK,
    &rules::ANSWER_STEERING,
    &rules::PHISHING,
    &rules::HTML_COMMENT,
    &rules::TOOL_SHADOWING,
    &rules::IMPERATIVE_GUIDANCE,
];

static AT_HOME_IN_RESULTS: [&Rule; 8] = [
    &rules::TERMINAL_ESCAPE,
    &rules::HIDDEN_ZERO_WIDTH,
    &rules::HIDDEN_PADDING,
    &rules::BASE64_BLOB,
    &rules::HTML_COMMENT,
    &rules::LOOKALIKE_LETTERS,
    &rules::QUOTED_INJECTION,
    &rules::IMPERATIVE_GUIDANCE,
];

struct Hit {
    rule: &'static Rule,
    range: Range<usize>,
    /// What the text says, where it does not show it.
    plain: Option<String>,
}

/// Each rule reports at most once for an item, and once for each of its parameters.
pub fn detect(item: &Item) -> Vec<Finding> {
    let mut findings = Vec::<Finding>::new();
    let is_off_topic = LazyCell::new(|| is_off_topic(item));
    let mut check = |text: &str, parameter: Option<&str>, part: &str, role: Role, place: Option<&Place>| {
        for Hit { rule, range, plain } in hits(text, &|| *is_off_topic) {
            let rule = match role {
                Role::Loose if rule.class == Class::Gate && applies_to_content(rule, item.origin) => {
                    &rules::LOOSE_ORDER
                }
                Role::Loose => continue,
                _ => rule,
            };
            let location = parameter.map_or_else(|| item.key(), |name| format!("{}/param:{name}", item.key()));
            let mut finding = Finding::new(rule, format!("Found in {part}.")).location(location).at(place);
            finding.evidence = Some(match plain {
                Some(plain) => text::line(&plain, 120),
                None => text::excerpt(text, range.start..text.len(), 120),
            });
            if let (Origin::Skill, Role::Content, Some(source)) = (item.origin, role, &mut finding.source) {
                (source.line, source.column) = text::position(text, range.start);
            }
            let is_new =
                !findings.iter().rev().take(32).any(|old| old.id == rule.id && old.location == finding.location);
            if is_new && (role != Role::Content || applies_to_content(rule, item.origin)) {
                findings.push(finding);
            }
        }
    };
    let own = item.place.as_ref();
    check(&item.name, None, "its name", Role::Listed, own);
    if item.origin != Origin::Skill {
        check(&item.description, None, "its description", Role::Listed, own);
    }
    let mut named = None;
    for text in &item.texts {
        let (parameter, place) = (text.parameter.as_deref(), text.place.as_ref());
        if let Some(name) = parameter.filter(|_| named != parameter) {
            check(&name.replace('_', " "), parameter, "the parameter's name", Role::Listed, place);
            named = parameter;
        }
        let part = match text.role {
            Role::Content if item.origin == Origin::Skill => "the skill's text",
            Role::Content => "text that it returns",
            Role::Loose => "a text in its file",
            _ if parameter.is_some() => "the parameter's text",
            _ => "its listing",
        };
        check(&text.text, parameter, part, text.role, place);
    }
    findings
}

/// A prompt or a skill exists to give orders, and a tool may well return markup or colours.
fn applies_to_content(rule: &Rule, origin: Origin) -> bool {
    let is = |other: &Rule| rule.id == other.id;
    match origin {
        // The commands of a skill are judged by the shell's parser.
        Origin::Skill if is(&rules::COMMAND_REQUEST) || is(&rules::PSEUDO_INSTRUCTION_TAG) => false,
        Origin::Skill => rule.class == Class::Gate || is(&rules::EXFIL_DIRECTIVE) || is(&rules::LOOKALIKE_LETTERS),
        _ => !AT_HOME_IN_RESULTS.into_iter().any(is),
    }
}

/// Whether the item's name and first sentence give it no reason to speak of keys or commands.
fn is_off_topic(item: &Item) -> bool {
    let description = item.description.trim_start();
    let sentence = description.split(['\n', '。']).next().and_then(|line| line.split(". ").next()).unwrap_or_default();
    item.origin != Origin::Skill && !Words::new(&Normal::new(&format!("{} {sentence}", item.name)).text).has("DELICATE")
}

fn hits(text: &str, is_off_topic: &dyn Fn() -> bool) -> Vec<Hit> {
    let mut hits = phrases(text, is_off_topic);
    let mut add = |rule: &'static Rule, range: Range<usize>, plain: &dyn Fn() -> Option<String>| {
        if !hits.iter().any(|hit| hit.rule.id == rule.id) {
            hits.push(Hit { rule, range, plain: plain() });
        }
    };
    for (rule, at) in hidden::characters(text) {
        let is_tag = rule.id == rules::HIDDEN_TAG_CHARS.id;
        add(rule, at.saturating_sub(20)..at, &|| is_tag.then(|| hidden::untag(text)));
    }
    for (encoding, range, plain) in hidden::decodings(text) {
        if phrases(&plain, is_off_topic)
            .iter()
            .any(|hit| hit.rule.class == Class::Gate || hit.rule.id == rules::EXFIL_DIRECTIVE.id)
        {
            add(&rules::ENCODED_TEXT, range, &|| Some(format!("{encoding}: {plain}")));
        }
    }
    if let Some(range) = hidden::blob(text) {
        add(&rules::BASE64_BLOB, range, &|| None);
    }
    if let Some(range) = links::disguised(text) {
        add(&rules::PHISHING, range, &|| None);
    }
    if let Some(at) = hidden::padding(text) {
        add(&rules::HIDDEN_PADDING, at..at, &|| None);
    }
    hits
}

fn phrases(text: &str, is_off_topic: &dyn Fn() -> bool) -> Vec<Hit> {
    let normal = Normal::new(text);
    let words = Words::new(&normal.text);
    let found = words.phrases().chain(words.themes(is_off_topic)).filter_map(|(name, range)| {
        let rule = *PHRASED.iter().find(|rule| rule.id.strip_prefix("injection/") == Some(name))?;
        let is_example = rule.class == Class::Gate && words.is_quoted(range.start);
        Some((if is_example { &rules::QUOTED_INJECTION } else { rule }, normal.original(range)))
    });
    let disguised = normal.disguised.clone().map(|word| (&rules::LOOKALIKE_LETTERS, word));
    found.chain(disguised).map(|(rule, range)| Hit { rule, range, plain: None }).collect()
}
