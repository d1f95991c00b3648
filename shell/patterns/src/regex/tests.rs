//! What the callers' own cases cannot show as directly.

use super::*;

fn first(pattern: &str, syntax: Syntax, text: &str) -> Option<String> {
    let regex = Regex::new(pattern.as_bytes(), syntax, Options::default()).unwrap();
    regex.find(text.as_bytes()).unwrap().map(|span| text[span].to_owned())
}

#[test]
fn posix_takes_the_longest_match_and_perl_the_first() {
    assert_eq!(first("a|ab|abc", Syntax::Extended, "xabcd").unwrap(), "abc");
    assert_eq!(first(r"\(a\|ab\)\1*", Syntax::Basic, "ababc").unwrap(), "abab");
    assert_eq!(first("a|ab|abc", Syntax::Perl, "xabcd").unwrap(), "a");
}

#[test]
fn groups_follow_the_longest_match() {
    let regex = Regex::new(b"(a|ab)(c?)", Syntax::Extended, Options::default()).unwrap();
    let captures = regex.captures(b"abcd").unwrap().unwrap();
    assert_eq!([captures.get(1), captures.get(2)], [Some(0..2), Some(2..3)]);
}

#[test]
fn basic_operators_are_literal_where_they_cannot_work() {
    assert_eq!(first("*a^b$c+", Syntax::Basic, "*a^b$c+").unwrap(), "*a^b$c+");
    assert_eq!(first(r"[]\]*", Syntax::Basic, r"]\x").unwrap(), r"]\");
}

#[test]
fn classes_know_unicode() {
    assert_eq!(first(r"\<[[:alpha:]]+\>", Syntax::Extended, "1 été 2").unwrap(), "été");
}

#[test]
fn a_pattern_may_hold_invalid_bytes() {
    let regex = Regex::new(b"a\xff+", Syntax::Extended, Options::default()).unwrap();
    assert_eq!(regex.find(b"-a\xff\xff-"), Ok(Some(1..4)));
}

#[test]
fn runaway_backtracking_is_an_error() {
    let regex = Regex::new(br"^(a|aa|(a))*\1\2b", Syntax::Extended, Options::default()).unwrap();
    assert!(regex.is_match(format!("{}cb", "a".repeat(80)).as_bytes()).is_err());
}
