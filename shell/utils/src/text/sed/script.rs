//! A parsed sed script: a flat list of commands, in which blocks and branches are jumps.

use heimdall_patterns::regex::Regex;

#[derive(Default)]
pub(super) struct Script {
    pub commands: Vec<Command>,
    /// The files that `w` and `W` name. Each is opened once, before any input is read.
    pub output_files: Vec<Vec<u8>>,
    /// The script began with `#n`.
    pub quiet: bool,
}

pub(super) struct Command {
    pub first: Option<Address>,
    pub last: Option<Address>,
    pub negated: bool,
    pub action: Action,
}

pub(super) enum Address {
    Line(u64),
    LastLine,
    /// `first~step`
    Step(u64, u64),
    /// `//` has none, and stands for the last one used.
    Matching(Option<Regex>),
    /// `,+N`
    Following(u64),
    /// `,~N`
    NextMultiple(u64),
}

pub(super) enum Action {
    /// `{`, with the index of the command after its `}`.
    Block(usize),
    Branch(Condition, usize),
    Append(Vec<u8>),
    Insert(Vec<u8>),
    Change(Vec<u8>),
    ReadFile(Vec<u8>),
    ReadLine(Vec<u8>),
    Write {
        file: usize,
        first_line: bool,
    },
    Execute(Vec<u8>),
    List(Option<usize>),
    Quit {
        status: u8,
        print: bool,
    },
    Substitute(Box<Substitution>),
    Transliterate(Vec<[Vec<u8>; 2]>),
    /// A command that is one letter and nothing more, such as `d` or `G`.
    Simple(u8),
}

#[derive(Clone, Copy)]
pub(super) enum Condition {
    Always,
    Replaced,
    NotReplaced,
}

#[derive(Default)]
pub(super) struct Substitution {
    pub regex: Option<Regex>,
    pub replacement: Vec<Part>,
    /// The first match to replace, counted from 1.
    pub occurrence: u64,
    pub global: bool,
    pub print: bool,
    pub execute: bool,
    pub write: Option<usize>,
}

pub(super) enum Part {
    Text(Vec<u8>),
    Group(usize),
    /// `\U` and `\L`, or `\E` with no case.
    CaseFromHere(Option<Case>),
    /// `\u` and `\l`
    CaseOfNext(Case),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Case {
    Upper,
    Lower,
}
