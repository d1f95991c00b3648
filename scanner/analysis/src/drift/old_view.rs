//! A target as `mcp-heimdall-scan` saw it, so that its baselines are compared like with like.
//!
//! It searched the text of JavaScript for a literal name and the first string literal of the description after it.
//! It read no parameters and no Python tools.

use std::collections::HashSet;

use regex::Regex;

use crate::files::{Kind, Tree};
use crate::surface::{ItemKind, hash};

const LITERAL: &str = r#"("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`(?:[^`\\]|\\.)*`)"#;
/// How far after its name a description was surely found, and how far it may have been.
const SURE_REACH: usize = 80;
const REACH: usize = 2000;

/// The plain spellings of each capability, which a search of the text cannot have missed.
const SPELLINGS: [(&str, &[&str]); 8] = [
    ("fs-read", &["readFile(", "readFileSync(", "readdir(", "readdirSync(", "createReadStream(", " open("]),
    (
        "fs-write",
        &["writeFile(", "writeFileSync(", "appendFile(", "appendFileSync(", "createWriteStream(", ".write_text("],
    ),
    (
        "net-egress",
        &["fetch(", "axios", "https.request(", "http.request(", "import requests", "httpx", "urllib.request"],
    ),
    ("exec", &["child_process", "import subprocess", "os.system("]),
    ("dynamic-eval", &["eval(", "new Function("]),
    ("secret-access", &[".ssh/", "id_rsa", ".aws/credentials"]),
    ("dotenv-access", &["dotenv"]),
    ("env-access", &["process.env", "os.environ", "os.getenv("]),
];

pub struct OldView<'a> {
    tree: &'a Tree,
    names: HashSet<(ItemKind, &'a str)>,
    hashes: HashSet<String>,
}

impl<'a> OldView<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let regex = |pattern: String| Regex::new(&format!("(?s){pattern}")).expect("a valid pattern");
        let call = r"(?:tool|resource|prompt|(?:register|add)(?:Tool|Resource|Prompt))\s*\(";
        let name = regex(format!(r"(?-u:\b)(?:{call}|name\s*:)\s*{LITERAL}"));
        let description = regex(format!(r"(?:^\s*,|description\s*:)\s*{LITERAL}"));
        let inner = |literal: &'a str| &literal[1..literal.len() - 1];
        let mut view = Self { tree, names: HashSet::new(), hashes: HashSet::new() };
        for (_, text) in tree.texts().filter(|(file, _)| file.kind == Kind::Source && !file.path.ends_with(".py")) {
            for found in name.captures_iter(text) {
                let Some(name) = found.get(1) else { continue };
                let kind = match text[found.get_match().start()..name.start()].to_lowercase() {
                    call if call.contains("resource") => ItemKind::Resource,
                    call if call.contains("prompt") => ItemKind::Prompt,
                    _ => ItemKind::Tool,
                };
                let (name, rest) = (inner(name.as_str()), &text[name.end()..]);
                let near = &rest[..rest.floor_char_boundary(REACH)];
                if !near.contains("description")
                    && !near.trim_start_matches([',', ' ', '\n']).starts_with(['"', '\'', '`'])
                {
                    view.hashes.insert(hash::without_parameters(name, ""));
                    continue;
                }
                let Some(found) = description.captures(&rest[..rest.floor_char_boundary(16 * REACH)]) else { continue };
                let Some(literal) = found.get(1) else { continue };
                if literal.start() <= SURE_REACH {
                    view.names.insert((kind, name));
                } else {
                    view.hashes.insert(hash::without_parameters(name, ""));
                }
                let raw = inner(literal.as_str());
                let unescaped = raw.replace("\\n", "\n").replace("\\t", "\t").replace('\\', "");
                view.hashes.extend([raw, &unescaped].map(|text| hash::without_parameters(name, text)));
            }
        }
        view
    }

    pub fn has_name(&self, kind: ItemKind, name: &str) -> bool {
        self.names.contains(&(kind, name))
    }

    pub fn has_hash(&self, hash: &str) -> bool {
        self.hashes.contains(hash)
    }

    pub fn would_see(&self, capability: &str) -> bool {
        let spellings = SPELLINGS.iter().filter(|(name, _)| *name == capability).flat_map(|(_, words)| *words);
        let sources = self.tree.texts().filter(|(file, _)| file.kind == Kind::Source || file.path == "package.json");
        sources.into_iter().any(|(_, text)| spellings.clone().any(|word| text.contains(word)))
    }
}
