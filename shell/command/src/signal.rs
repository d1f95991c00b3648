//! Linux's signal names and numbers, and the events that `trap` treats like them.

use bstr::ByteSlice;

pub const EXIT: u8 = 0;
pub const HUP: u8 = 1;
pub const INT: u8 = 2;
pub const QUIT: u8 = 3;
pub const KILL: u8 = 9;
pub const PIPE: u8 = 13;
pub const TERM: u8 = 15;
pub const CHLD: u8 = 17;
pub const XFSZ: u8 = 25;
pub const LAST: u8 = 64;
pub const DEBUG: u8 = 65;
pub const ERR: u8 = 66;
pub const RETURN: u8 = 67;

const NAMES: [&str; 32] = [
    "EXIT", "HUP", "INT", "QUIT", "ILL", "TRAP", "ABRT", "BUS", "FPE", "KILL", "USR1", "SEGV", "USR2", "PIPE", "ALRM",
    "TERM", "STKFLT", "CHLD", "CONT", "STOP", "TSTP", "TTIN", "TTOU", "URG", "XCPU", "XFSZ", "VTALRM", "PROF", "WINCH",
    "IO", "PWR", "SYS",
];

/// The name without `SIG`.
pub fn name(number: u8) -> Option<String> {
    Some(match number {
        34 => "RTMIN".into(),
        35..=49 => format!("RTMIN+{}", number - 34),
        50..LAST => format!("RTMAX-{}", LAST - number),
        LAST => "RTMAX".into(),
        DEBUG => "DEBUG".into(),
        ERR => "ERR".into(),
        RETURN => "RETURN".into(),
        _ => (*NAMES.get(usize::from(number))?).into(),
    })
}

/// The name as `trap` shows it.
pub fn full_name(number: u8) -> Option<String> {
    name(number).map(|name| if (1..=LAST).contains(&number) { format!("SIG{name}") } else { name })
}

/// Reads `15`, `TERM` or `sigterm`.
pub fn parse(text: &[u8]) -> Option<u8> {
    let text = text.to_str().ok()?.to_ascii_uppercase();
    if let Ok(number) = text.trim().parse::<u8>() {
        return (number <= LAST).then_some(number);
    }
    let bare = text.strip_prefix("SIG").unwrap_or(&text);
    (0..=RETURN).find(|&number| name(number).is_some_and(|name| name == bare))
}

/// Whether it would suspend a process, which a thread cannot be.
pub fn suspends(number: u8) -> bool {
    (19..=22).contains(&number)
}

/// Whether a process without a trap for it ends.
pub fn is_fatal(number: u8) -> bool {
    !matches!(number, EXIT | 17..=23 | 28)
}
