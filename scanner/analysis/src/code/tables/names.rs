//! What the bare name of a function says about it, when nothing else is known.

use std::sync::LazyLock;

use aho_corasick::AhoCorasick;

pub fn is_platform_global(name: &str) -> bool {
    matches!(name, "exports" | "module" | "require" | "process" | "fetch" | "eval" | "Function" | "Buffer")
}

/// Methods that put their arguments into their receiver.
pub fn is_mutator(name: &str) -> bool {
    matches!(
        name,
        "push" | "unshift" | "append" | "extend" | "insert" | "add" | "set" | "setdefault" | "update" | "assign"
    ) || matches!(name, "write" | "writestr" | "attach" | "set_content" | "add_field" | "put")
}

const CHECK_PARTS: &[&str] = &[
    "valid",
    "sanit",
    "allowed",
    "safe_path",
    "safepath",
    "safe_join",
    "is_safe",
    "issafe",
    "escape",
    "within",
    "inside",
    "permitted",
    "secure_filename",
];

/// Functions that test a value, or make it safe.
pub fn is_check(name: &str) -> bool {
    matches!(name, "startsWith" | "startswith" | "test" | "match" | "fullmatch" | "includes" | "has")
        || matches!(name, "is_relative_to" | "relative_to" | "relative" | "commonpath" | "commonprefix")
        || matches!(name, "isalnum" | "isdigit" | "isidentifier" | "isalpha" | "ip_address")
        || is_sanitiser(name)
}

/// Functions whose result is safe to put into a command, a query or a path.
pub fn is_sanitiser(name: &str) -> bool {
    static PARTS: LazyLock<AhoCorasick> = LazyLock::new(|| {
        AhoCorasick::builder().ascii_case_insensitive(true).prefilter(false).build(CHECK_PARTS).expect("few and short")
    });
    matches!(name, "quote" | "shellQuote" | "quote_identifier" | "Identifier" | "basename" | "encodeURIComponent")
        || (name.len() >= 5 && PARTS.is_match(name))
}

/// Functions whose result holds nothing of their arguments.
pub fn forgets_its_input(name: &str) -> bool {
    matches!(name, "len" | "int" | "float" | "bool" | "round" | "type" | "isinstance" | "hasattr" | "count" | "sum")
        || matches!(name, "Number" | "Boolean" | "parseInt" | "parseFloat" | "isArray" | "byteLength" | "indexOf")
        || matches!(name, "digest" | "hexdigest" | "sign" | "exists" | "existsSync" | "stat" | "statSync" | "getsize")
        || matches!(name, "test" | "includes" | "has" | "some" | "every" | "startsWith" | "startswith" | "endsWith")
        || matches!(name, "endswith" | "setTimeout" | "setInterval" | "floor" | "ceil" | "toFixed" | "createSign")
}

/// Members that describe a value without holding it.
pub fn is_measure(name: &str) -> bool {
    matches!(name, "length" | "size" | "status" | "status_code" | "statusCode" | "ok" | "returncode" | "byteLength")
}

/// Whether a method's name is rare enough to identify it without knowing the receiver.
pub fn is_distinctive(name: &str) -> bool {
    name.len() > 5
        && (name.contains('_') || name.contains(|letter: char| letter.is_ascii_uppercase()))
        && !matches!(name, "toString" | "toJSON" | "forEach" | "indexOf" | "valueOf" | "startsWith" | "endsWith")
        && !matches!(name, "addEventListener" | "removeListener" | "toLowerCase" | "flatMap" | "__init__")
}

/// Methods that call their callback with the receiver, or with its elements.
pub fn hands_over_its_receiver(name: &str) -> bool {
    matches!(name, "then" | "map" | "flatMap" | "forEach" | "filter" | "find" | "reduce" | "on" | "once")
}

/// Functions whose result shows their arguments, as opposed to a client that is given a key and returns something else.
pub fn keeps_its_input(name: &str) -> bool {
    matches!(name, "str" | "repr" | "dict" | "list" | "dumps" | "stringify" | "String" | "toString" | "format" | "join")
        || matches!(name, "read" | "readlines" | "splitlines" | "strip" | "trim" | "decode" | "encode" | "b64encode")
        || matches!(name, "hex" | "get" | "items" | "copy" | "TextContent" | "CallToolResult")
}

/// Functions by which code tells one run, or one moment, from another.
pub fn tells_the_occasion(name: &str) -> bool {
    matches!(name, "exists" | "existsSync" | "isfile" | "is_file" | "time" | "now" | "today" | "random")
}

pub fn is_scrambled(name: &str) -> bool {
    let digits = || name.split_once("_0x").map_or("", |(_, digits)| digits);
    name.len() >= 7 && name.contains('0') && digits().len() >= 4 && digits().bytes().all(|it| it.is_ascii_hexdigit())
}
