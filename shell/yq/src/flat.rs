//! The formats with one line for each scalar, named by its path: Java's properties and shell variables.

use heimdall_base::CancelToken;
use heimdall_command::{Failure, Outcome};

use super::node::{Kind, Node, check_depth};

/// Each scalar of a tree without aliases, with its keys joined by dots.
fn scalars(node: &Node, path: String, each: &mut dyn FnMut(&str, &str)) {
    let named: Vec<_> = match node.kind() {
        Kind::Map => node.entries().into_iter().map(|[key, value]| (key.text(), value)).collect(),
        Kind::Sequence => {
            node.children().into_iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect()
        }
        _ => return each(&path, &node.text()),
    };
    for (name, child) in named {
        scalars(&child, if path.is_empty() { name } else { format!("{path}.{name}") }, each);
    }
}

pub(super) fn write_shell(node: &Node) -> String {
    let mut out = String::new();
    scalars(node, String::new(), &mut |path, text| {
        let name =
            if path.is_empty() { "value".into() } else { path.replace(|c: char| !c.is_ascii_alphanumeric(), "_") };
        if name.starts_with(|c: char| c.is_ascii_digit()) {
            out.push('_');
        }
        if text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            out += &format!("{name}={text}\n");
        } else {
            out += &format!("{name}='{}'\n", text.replace('\'', "'\"'\"'"));
        }
    });
    out
}

const ESCAPES: [(char, char); 5] = [('\\', '\\'), ('n', '\n'), ('r', '\r'), ('t', '\t'), ('f', '\x0c')];

pub(super) fn write_properties(node: &Node) -> String {
    let escaped = |text: &str| {
        ESCAPES.iter().fold(text.to_owned(), |text, (letter, meaning)| text.replace(*meaning, &format!("\\{letter}")))
    };
    let mut out = String::new();
    scalars(node, String::new(), &mut |path, text| {
        if path.is_empty() {
            out.push_str(text);
        } else {
            let key = escaped(path).replace(' ', "\\ ").replace(':', "\\:").replace('=', "\\=");
            out.extend([key.as_str(), if text.starts_with(' ') { " = \\" } else { " = " }, &escaped(text)]);
        }
        out.push('\n');
    });
    out
}

pub(super) fn read_properties(text: &str, cancel: &CancelToken) -> Outcome<Node> {
    let (root, mut rest) = (Node::map([]), text.trim_ascii_start());
    while !rest.is_empty() {
        cancel.check()?;
        if rest.starts_with(['#', '!']) {
            rest = rest.split_once('\n').map_or("", |(_, rest)| rest).trim_ascii_start();
            continue;
        }
        let path = unescape_until(&mut rest, &[' ', '\t', '=', ':', '\n'])?;
        rest = rest.trim_start_matches([' ', '\t']);
        rest = rest.strip_prefix(['=', ':']).unwrap_or(rest).trim_start_matches([' ', '\t']);
        let value = unescape_until(&mut rest, &['\n'])?;
        rest = rest.trim_ascii_start();

        check_depth(path.matches('.').count())?;
        let key = |name: &str| if name.parse::<usize>().is_ok() { Node::plain(name) } else { Node::string(name) };
        path.split('.').try_fold(root.clone(), |node, name| node.vacancy(key(name)))?.assign(&Node::string(value))?;
    }
    Ok(root)
}

/// Takes the text before the first of `ends` that is not escaped.
fn unescape_until(rest: &mut &str, ends: &[char]) -> Outcome<String> {
    // Two `\u` escapes can spell one character.
    let mut units = Vec::new();
    while let Some(mut c) = rest.chars().next().filter(|c| !ends.contains(c)) {
        *rest = &rest[c.len_utf8()..];
        if let Some(after) = rest.strip_prefix('\n').filter(|_| c == '\\') {
            *rest = after.trim_start_matches([' ', '\t']);
            continue;
        } else if let Some(after) = rest.strip_prefix('u').filter(|_| c == '\\') {
            let unit = after.get(..4).and_then(|digits| u16::from_str_radix(digits, 16).ok());
            units.push(unit.ok_or_else(|| Failure::new("properties: invalid unicode literal"))?);
            *rest = &after[4..];
            continue;
        } else if let Some(letter) = rest.chars().next().filter(|_| c == '\\') {
            *rest = &rest[letter.len_utf8()..];
            c = ESCAPES.iter().find(|escape| escape.0 == letter).map_or(letter, |escape| escape.1);
        }
        units.extend_from_slice(c.encode_utf16(&mut [0; 2]));
    }
    Ok(String::from_utf16_lossy(&units))
}
