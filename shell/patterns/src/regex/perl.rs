//! Rewrites the few things that Perl-style patterns spell differently from the `regex` crate.

use super::Options;

const ASCII_BOUNDARY: &str = r"(?-u:\b)";
const ASCII_NO_BOUNDARY: &str = r"(?-u:\B)";

/// The backtracker has no ASCII word boundary, but it can look around.
pub(super) fn for_backtracker(text: &str) -> String {
    text.replace(ASCII_BOUNDARY, "(?:(?<=[[:word:]])(?![[:word:]])|(?<![[:word:]])(?=[[:word:]]))")
        .replace(ASCII_NO_BOUNDARY, "(?:(?<=[[:word:]])(?=[[:word:]])|(?<![[:word:]])(?![[:word:]]))")
}

/// Appends the translation of `pattern` to `out`.
pub(super) fn translate(pattern: &str, options: Options, out: &mut String) {
    let mut rest = pattern;
    let mut in_class = false;
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        match c {
            '\\' if options.ascii_classes
                && let Some(text) = ascii_class(rest, in_class) =>
            {
                out.push_str(&text);
                rest = &rest[1..];
            }
            '\\' => rest = escape(rest, in_class, out),
            '[' if !in_class => {
                in_class = true;
                out.push('[');
                for (prefix, text) in [('^', "^"), (']', r"\]")] {
                    if let Some(after) = rest.strip_prefix(prefix) {
                        out.push_str(text);
                        rest = after;
                    }
                }
            }
            '[' => match rest.split_once(":]").filter(|_| rest.starts_with(':')) {
                Some((name, after)) => {
                    out.extend(["[", name, ":]"]);
                    rest = after;
                }
                None => out.push_str(r"\["),
            },
            ']' if in_class => {
                in_class = false;
                out.push(']');
            }
            // These are set operators in the `regex` crate.
            '&' | '~' if in_class => out.extend(['\\', c]),
            '-' if in_class && (out.ends_with('-') || ends_with_class(out)) => out.push_str(r"\-"),
            '(' if !in_class && let Some((group, after)) = recursion(rest) => {
                out.extend([r"\g<", group, ">"]);
                rest = after;
            }
            '$' if !in_class && options.final_newline => out.push_str(r"(?:$|(?=\n\z))"),
            '{' if !in_class && !starts_interval(rest) => out.push_str(r"\{"),
            _ => out.push(c),
        }
    }
}

/// The ASCII form of the class or boundary whose letter `text` starts with.
fn ascii_class(text: &str, in_class: bool) -> Option<String> {
    let letter = text.chars().next()?;
    let name = match letter.to_ascii_lowercase() {
        'w' => "word",
        'd' => "digit",
        's' => "space",
        'b' if !in_class => return Some(if letter == 'b' { ASCII_BOUNDARY } else { ASCII_NO_BOUNDARY }.into()),
        _ => return None,
    };
    let class = format!("[:{}{name}:]", if letter.is_ascii_uppercase() { "^" } else { "" });
    Some(if in_class { class } else { format!("[{class}]") })
}

/// Translates what follows a backslash, and returns the rest.
fn escape<'a>(text: &'a str, in_class: bool, out: &mut String) -> &'a str {
    let Some(c) = text.chars().next() else {
        // Left alone, the backslash would escape the parenthesis that closes the pattern.
        out.push_str(r"\\(");
        return text;
    };
    let rest = &text[c.len_utf8()..];
    match c {
        'Q' => {
            let (quoted, after) = rest.split_once(r"\E").unwrap_or((rest, ""));
            regex_syntax::escape_into(quoted, out);
            return after;
        }
        'x' | 'p' | 'P' | 'k' | 'g' if rest.starts_with('{') => {
            let (braced, after) = rest.split_at(rest.find('}').map_or(rest.len(), |end| end + 1));
            match c {
                'k' | 'g' => out.extend([r"\k<", braced.trim_matches(['{', '}']), ">"]),
                _ => out.extend(["\\", &text[..1], braced]),
            }
            return after;
        }
        '0' => {
            let digits = rest.bytes().take(2).take_while(|digit| (b'0'..=b'7').contains(digit)).count();
            out.push_str(&format!(r"\x{:02X}", u8::from_str_radix(&rest[..digits], 8).unwrap_or(0)));
            return &rest[digits..];
        }
        'E' => {}
        'e' => out.push_str(r"\x1B"),
        'h' => out.push_str(r"[\t\x20]"),
        'H' => out.push_str(r"[^\t\x20]"),
        'N' => out.push_str(r"[^\n]"),
        'R' => out.push_str(r"(?:\r\n|[\n\r])"),
        'Z' => out.push_str(r"(?=\n?\z)"),
        'b' if in_class => out.push_str(r"\x08"),
        '<' | '>' => out.push(c),
        _ if !c.is_ascii() => out.push(c),
        _ => out.extend(['\\', c]),
    }
    rest
}

/// The group that `(?R)` or `(?1)` calls, and the rest.
fn recursion(text: &str) -> Option<(&str, &str)> {
    match text.strip_prefix('?')?.split_once(')')? {
        ("R", rest) => Some(("0", rest)),
        (group, rest) => group.parse::<u8>().is_ok().then_some((group, rest)),
    }
}

/// After `\w` and its kin a dash is itself, not a range.
fn ends_with_class(text: &str) -> bool {
    matches!(text.as_bytes(), [.., b'\\', b'w' | b'd' | b's' | b'W' | b'D' | b'S'] | [.., b':', b']'])
}

fn starts_interval(text: &str) -> bool {
    text.split_once('}').is_some_and(|(bounds, _)| {
        bounds.starts_with(|c: char| c.is_ascii_digit()) && bounds.bytes().all(|b| b.is_ascii_digit() || b == b',')
    })
}
