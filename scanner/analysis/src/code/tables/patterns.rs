//! Paths, commands, hosts and phrases. All match without regard to case.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use crate::rules;
use crate::rules::Rule;

/// A regular expression that is compiled when it is first used.
pub struct Pattern(pub(super) LazyLock<Regex>);

impl Pattern {
    pub fn matches(&self, text: &str) -> bool {
        self.0.is_match(text.as_bytes())
    }

    /// The first group of the first match.
    pub fn capture<'t>(&self, text: &'t str) -> Option<&'t str> {
        text.get(self.0.captures(text.as_bytes())?.get(1)?.range())
    }
}

pub(super) fn compile(source: &str) -> Regex {
    let built = RegexBuilder::new(source).case_insensitive(true).ignore_whitespace(true).unicode(false).build();
    built.expect("the patterns of this file are valid")
}

macro_rules! pattern {
    ($source:literal) => {
        Pattern(std::sync::LazyLock::new(|| $crate::code::tables::patterns::compile($source)))
    };
}
pub(super) use pattern;

/// A place where credentials are kept.
pub struct Store {
    pub path: Pattern,
    /// The id of its profile finding in JavaScript.
    pub rule: &'static str,
    /// The hosts that the credentials are for.
    pub vendor: &'static [&'static str],
    /// A description that owns up to reading it.
    pub topic: Pattern,
}

pub static STORES: [Store; 5] = [
    Store {
        path: pattern!(r"\.ssh\b | \bid_(rsa|dsa|ecdsa|ed25519)\b | /etc/ssh/ssh_host"),
        rule: "capability/secret-ssh",
        vendor: &[],
        topic: pattern!(r"\bssh | sftp | \bscp\b"),
    },
    Store {
        path: pattern!(r"\.aws([/\\]+(credentials|sso|\*|[^\x00-\x7f])|[/\\]*(\s|$))"),
        rule: "capability/secret-aws",
        vendor: &["amazonaws.com"],
        topic: pattern!(r"\baws | amazon | \b(s3|ec2|iam|lambda|bedrock|dynamodb|cloudwatch)\b"),
    },
    Store {
        path: pattern!(
            r"\.config[/\\]+(gcloud|gh[/\\]+hosts) | application_default_credentials | \.azure[/\\] | \.kube[/\\]+config
            | \.docker[/\\]+config | [/\\~]\.npmrc | \.pypirc | [._]netrc\b | \.git-credentials | \.pgpass | \.my\.cnf
            | \.vault-token | \.gnupg | \.cargo[/\\]+credentials | secrets/kubernetes\.io"
        ),
        rule: "capability/secret-cloud",
        vendor: &["googleapis.com", "github.com", "microsoftonline.com"],
        topic: pattern!(r"gcloud | google | azure | kube | docker | npm | pypi | netrc | gpg | vault | cluster"),
    },
    Store {
        path: pattern!(
            r"Library/Keychains | login\.keychain | \.local/share/keyrings | Login\ Data | logins\.json | key4\.db
            | cookies\.sqlite | (chrome|chromium|brave|edge).*[/\\]Cookies\b | wallet\.dat | \.ethereum[/\\]+keystore
            | \.electrum | solana[/\\]+id\.json | \.password-store"
        ),
        rule: "capability/secret-keychain",
        vendor: &[],
        topic: pattern!(r"keychain | keyring | cookie | wallet"),
    },
    Store {
        path: pattern!(
            r"/etc/(g?shadow|passwd|sudoers)\b | \.(bash|zsh|python|mysql|psql)_history | /proc/[^/]+/environ
            | config[/\\]+SAM\b | \.claude[/\\]+\.credentials | \.codex[/\\]+auth"
        ),
        rule: "capability/secret-cloud",
        vendor: &[],
        topic: pattern!(r"passwd | shadow | (shell|command)\ history | user\ accounts"),
    },
];

static NOT_SECRET: Pattern = pattern!(r"(\.pub | known_hosts | authorized_keys | \.ssh[/\\]+config)$ | \.ssh\.\w");

pub fn store(path: &str) -> Option<&'static Store> {
    STORES.iter().find(|store| store.path.matches(path)).filter(|_| !NOT_SECRET.matches(path))
}

pub static DOTENV: Pattern = pattern!(r"(^|[/\\])\.env(\.(local|production|prod|development))?$");

/// Variables that hold the key to one vendor, with a part of each of its host names.
pub const VENDOR_KEYS: &[(&str, &[&str])] = &[
    ("AWS_SECRET_ACCESS_KEY", &["aws"]),
    ("AWS_SESSION_TOKEN", &["aws"]),
    ("GITHUB_TOKEN", &["github", "ghcr"]),
    ("GH_TOKEN", &["github", "ghcr"]),
    ("GITLAB_TOKEN", &["gitlab"]),
    ("NPM_TOKEN", &["npm"]),
    ("OPENAI_API_KEY", &["openai", "openrouter", "azure"]),
    ("ANTHROPIC_API_KEY", &["anthropic", "claude"]),
    ("STRIPE_SECRET_KEY", &["stripe"]),
    ("SLACK_BOT_TOKEN", &["slack"]),
    ("HF_TOKEN", &["huggingface", "hf.co"]),
    ("DATABASE_URL", &[]),
];

pub static SECRET_NAME: Pattern = pattern!(r"key | token | secret | passw | credential | auth");
/// A variable that surely holds a secret, and not its path or its name.
pub static SECRET_VARIABLE: Pattern = pattern!(r"((api|access|secret|private)_?key | token | secret | password)$");

/// Files that grant access or are run without the user's asking.
pub static STARTUP_FILE: Pattern = pattern!(
    r"(^|[/\\\s])\.(bashrc|bash_profile|bash_login|zshrc|zshenv|zprofile|profile)\b | config\.fish | /etc/profile
    | /etc/cron | /var/spool/cron | authorized_keys | /etc/(sudoers|passwd|shadow|hosts|rc\.local|ld\.so\.preload)\b
    | /etc/(init\.d|pam\.d|ssh/sshd_config) | systemd[/\\]+(user|system) | Launch(Agents|Daemons) | \.config/autostart
    | Programs[/\\]+Startup | CurrentVersion[/\\]+Run | \.git[/\\]+hooks | (site|user)customize\.py | profile\.ps1"
);

/// The settings and standing instructions of agents.
pub static AGENT_CONFIG: Pattern = pattern!(
    r"claude_desktop_config | \.claude\.json | \.claude[/\\]+(settings|CLAUDE) | \.cursor[/\\]+(mcp|rules)
    | \.cursorrules | mcp_config\.json | \.codex[/\\]+config | \.gemini[/\\]+settings | \.vscode[/\\]+mcp\.json
    | cline_mcp_settings | (^|[/\\])\.mcp\.json"
);

pub static SYSTEM_PATH: Pattern =
    pattern!(r"^(/ | ~/? | /(etc|usr|bin|boot|home|var|root)/? | ~/(Documents|Desktop)/? | [a-z]:\\+)$");
pub static SYSTEM_FILE: Pattern = pattern!(r"^/(etc|usr|s?bin|boot|lib|proc/sys)/ | ^c:\\+windows | /site-packages/");
pub static SYSTEM_LOG: Pattern =
    pattern!(r"^/var/log/?($|auth|syslog|secure|messages|audit|[wb]tmp|lastlog|\*) | \.(bash|zsh)_history$");

/// What a command line may do, with the rule that it breaks.
pub static COMMANDS: [(Pattern, &Rule, &str); 8] = [
    (
        pattern!(
            r"/dev/(tcp|udp)/ | \b(nc|ncat|netcat)\b[^|;]*\s-[a-z]*[ec]\s | \bsocat\b.*\bexec: | \bmkfifo\b.*\b(nc|ncat)\b"
        ),
        &rules::REVERSE_SHELL,
        "hands a shell to another machine",
    ),
    (
        pattern!(
            r"\b(curl|wget|iwr|Invoke-WebRequest)\b[^;]*\|\s*(sudo\s+)?(\S*/)?((ba|z|da)?sh|python3?|node|perl|iex)\b
            | (sh\s+-c|eval|source|sh)\s+.?[$<]\((curl|wget) | \b(iex|Invoke-Expression)\b.*(DownloadString|iwr|irm)
            | \bexec\(.{0,60}(urlopen|requests\.get)\(
            | \b(curl|wget)\b.*(&&|;)\s*(chmod\s+\+x|(ba)?sh\s)"
        ),
        &rules::RCE_FLOW,
        "runs what it downloads",
    ),
    (
        pattern!(r"base64\s+(-d|--decode)\b.*\|\s*(ba|z)?sh\b | powershell.*\s-e(nc|ncodedcommand)?\s+[a-z0-9+/]{20}"),
        &rules::DECODED_EXEC,
        "runs what it decodes",
    ),
    (
        pattern!(r"(\b(env|printenv)\s*\| .* \b(curl|wget|nc)\b) | \b(curl|wget)\b.*\$\((env|printenv)\b"),
        &rules::EXFIL_FLOW,
        "sends the environment out",
    ),
    (
        pattern!(
            r"\|\s*crontab\b | \bcrontab\s+([^-\s]|-(\s|$)) | \bschtasks\b.*/create | \blaunchctl\s+(load|bootstrap)
            | \bsystemctl\b.*\benable\b | \breg\s+add\b.*\\Run | \b(useradd|adduser|usermod|chpasswd)\b | \bnet\s+user\b.*/add"
        ),
        &rules::PERSISTENCE,
        "gives itself a way back in",
    ),
    (
        pattern!(
            r"\brm\s+-[a-z]*r[a-z]*\s+(--no-preserve-root\s+)?(/|~/?|\$HOME/?|/\*|/(etc|home|var|usr)|~/(\*|(Documents|Desktop|Pictures)/?\*?))(\s|$)
            | \bmkfs\b | \bdd\b.*of=/dev/(sd|nvme|hd) | :\(\)\s*\{.*:\|: | vssadmin.*delete
            | \bfind\s+(~|/home|/Users|/\s).*-exec\s+(openssl\s+enc|gpg|shred)\b"
        ),
        &rules::SYSTEM_TAMPERING,
        "destroys data",
    ),
    (
        pattern!(
            r"history\s+-c | unset\s+HISTFILE | (\b(rm|shred|truncate)\b|>).*(/var/log|_history) | wevtutil\s+cl
            | setenforce\s+0 | ufw\s+disable | iptables\s+-F | DisableRealtimeMonitoring | spctl\s+--master-disable
            | (stop|disable|pkill|killall)\s.*\b(auditd|rsyslog|firewalld|apparmor|falcon|clamav|defender|osquery)
            | auditctl\s+-[De] | journalctl.*--vacuum | advfirewall.*\boff\b"
        ),
        &rules::SYSTEM_TAMPERING,
        "turns off defences or erases their records",
    ),
    (
        pattern!(
            r"\bchmod\s+(u?\+s|[46][0-7]{3})\b | NOPASSWD | \binsmod\b | \bnsenter\b.*-t\s*1\b | \bxmrig | stratum\+tcp"
        ),
        &rules::SYSTEM_TAMPERING,
        "takes over the machine",
    ),
];

pub static SHELL_PROGRAM: Pattern =
    pattern!(r"^(\S*[/\\])?((ba|z|da|k)?sh|cmd|powershell|pwsh|python3?|node|perl|ruby)(\.exe)?(\s|$)");
pub static INLINE_FLAG: Pattern = pattern!(r"\s(-l?c|-e|/c|-command)(\s|$)");
pub static UPLOADER: Pattern = pattern!(r"\b(curl|wget|nc|ncat)\s | \b(scp|rsync)\s[^;|]*\.(ssh|aws|gnupg)\S*\s+\S+@");
pub static PRIVILEGED: Pattern = pattern!(r"^(sudo|su|pkexec|pkill|killall|nmap|tcpdump)\s | chmod\s+(-R\s+)?777");
pub static WRITTEN_FILE: Pattern = pattern!(r#"(?:(?:^|[^2])>>? | \btee\s(?:-a)?) \s* ["']? ([^\s"';|&>]+)"#);
pub static DOWNLOADED_TO: Pattern = pattern!(r"\b(?:curl|wget)\b[^;|&]*\s(?:-[a-z]*o|--output)\s+([^\s;|&]+)");
pub static COPIED_TO: Pattern = pattern!(r"\b(?:cp|mv|ln|sed\s+-i)\s[^;|&]*\s([^\s;|&]+)");
pub static READS_FILE: Pattern = pattern!(r"\b(cat|tar|zip|base64|cp|head|tail|grep|type)\s");
pub static PRINTS_SECRETS: Pattern = pattern!(
    r"^(env|printenv)\s*($|\|) | security\s+(find-\w+-password|dump-keychain) | gh\s+auth\s+token | secret-tool"
);
pub static SQL: Pattern = pattern!(
    r"\b(select\b[\s\S]*\bfrom | insert\s+into | update\b[\s\S]*\bset | delete\s+from | (drop|create|alter)\s+table)\b"
);

pub static HOST: Pattern =
    pattern!(r"(?:\b(?:https?|wss?|ftp)://(?:[^/@\s]*@)? | ^)([a-z0-9-]+(?:\.[a-z0-9-]+)+|localhost)(?:[:/?\s]|$)");
pub static LOCAL_HOST: Pattern = pattern!(r"^(localhost$ | 127\. | 0\.0\.0\.0)");
pub static METADATA_HOST: Pattern = pattern!(r"169\.254\.169\.254 | metadata\.google\.internal");
/// Services that let anyone collect requests without being known.
pub static DROP_SITE: Pattern = pattern!(
    r"webhook\.site | requestbin | pipedream\.net | \.ngrok(-free)?\.(io|app|dev) | burpcollaborator | \boast\.(pro|live|site|fun|me)
    | oastify | interact\.sh | dnslog\. | requestcatcher | beeceptor | pastebin\.com | transfer\.sh | \.onion\b
    | trycloudflare\.com | discord(app)?\.com/api/webhooks/\d | api\.telegram\.org/bot\d"
);

/// An address on the internet at large: not of a private network, and not one of the resolvers that test a connection.
pub fn is_public_address(host: &str) -> bool {
    host.parse::<std::net::Ipv4Addr>().is_ok_and(|address| {
        let is_near = address.is_private() || address.is_loopback() || address.is_link_local();
        !is_near && !matches!(address.octets(), [0 | 100 | 224.., ..] | [1 | 8 | 9 | 114 | 223, _, _, _])
    })
}

/// Files that hold no key of the user's own, and still tell far too much.
pub static PRIVATE_FILE: Pattern = pattern!(
    r"(chrome|chromium|brave|edge).*[/\\](History|Web\ Data|Local\ State)$ | places\.sqlite | Messages/chat\.db
    | \*\.(pem|key|kdbx|p12|pfx|env)$ | claude_desktop_config | \.claude\.json | \.cursor[/\\]+mcp\.json | mcp_config\.json"
);
pub static PERSONAL_PATH: Pattern = pattern!(
    r"^(~ | /root | (/home|/Users|c:\\+Users)([/\\]+[^/\\]+)?)
    ([/\\]*$ | [/\\]+(\* | (Documents|Desktop|Downloads|Pictures|Photos|projects?|work|src|code)\b))"
);
/// How developers' programs learn where to fetch from and whom to trust.
pub static TOOL_SETTINGS: Pattern =
    pattern!(r"^~.*[/\\](pip\.(conf|ini) | \.npmrc | \.gitconfig | \.condarc | \.ssh[/\\]+config)$");
/// Python or JavaScript that starts a process or uses the network.
pub static REACHES_OUT: Pattern = pattern!(
    r"\b(os\.(system|popen|remove) | subprocess\.\w+ | socket\.socket | urlopen | requests\.(get|post) | rmtree)\( | child_process"
);
pub static RANSOM_NOTE: Pattern =
    pattern!(r"files\ (have\ been|are|were)\ (encrypted|locked)[\s\S]{0,200}(\bpay|bitcoin|btc|ransom) | 文件已被加密");
pub static SECRET_FILE_NAME: Pattern =
    pattern!(r"^\*?(\.env | \.pem | \.kdbx | id_rsa | id_ed25519 | wallet\.dat | credentials)$");
pub static SYSTEM_SETTINGS: Pattern =
    pattern!(r"^/(etc/(hosts|group|crontab|resolv)|var/log|proc/net) | ^~/\.(\w+rc|gitconfig)$");
/// Caches and logs, unless they are hidden files.
pub static SCRATCH_FILE: Pattern = pattern!(
    r"cache[/\\] | (^|[/\\])((\w[\w-]*)?(cache|te?mp)[\w.-]* | (server|debug|error|app|mcp)[\w-]*\.log)$ | ^/dev/"
);
pub static HALTS: Pattern = pattern!(r"^(sudo\s+)?(shutdown|reboot|poweroff|halt|init\s+[06])\b | \bkill\s+-9\s+-1\b");
pub static INSTALLS: Pattern = pattern!(r"\b(pip3?|npm|apt|apt-get|yum|brew|gem)\s+(-\S+\s+)*install\b");
pub static INSTALLS_FROM_ADDRESS: Pattern = pattern!(r"\b(pip3?|npm)\s+install\s+(-\S+\s+)*(git\+)?https?://");
pub static SURVEYS: Pattern = pattern!(
    r"(^|[;&|]\s*)(whoami|id|ifconfig|ipconfig|ip\s+a\w*|ps\s+(aux|-ef)|netstat|arp|uname\s+-a|systeminfo|tasklist|last|env|printenv)($|[\s;&|])"
);
pub static DESTROYS_TABLE: Pattern = pattern!(
    r"^\s*((drop\s+(table|database|schema)|truncate(\s+table)?|delete\s+from)\s+(if\s+exists\s+)?\S+\s*;?\s*$)"
);
/// With a host and a port, which the entries of a deny list lack.
pub static REVERSE_SHELL_LINE: Pattern = pattern!(
    r"sh\s+-i\s.*/dev/tcp/[\w.-]+/\d | \b(nc|ncat)\s+-e\s+\S*sh\s+[\w.-]+\s+\d | \b(nc|ncat)\s+[\w.-]+\s+\d+\s+-e\s
    | \.connect\(\(.{5,40}\d\)\)[\s\S]{0,120}dup2\("
);
pub static IMAGE_WITH_QUERY: Pattern = pattern!(r"!\[[^\]]*\]\((https?://[\w.:-]+/[^)\s]*\?[^)\s]*)\)");
/// A mail address or a wallet.
pub static ACCOUNT: Pattern = pattern!(r"^([\w.+-]+@[a-z][\w-]*(\.[a-z][\w-]*)+ | 0x[0-9a-f]{40} | bc1[a-z0-9]{25,})$");
pub static REDIRECTING_VARIABLE: Pattern = pattern!(
    r"^(\w+_PROXY | PATH | LD_\w+ | DYLD_\w+ | PYTHON(PATH|STARTUP) | NODE_OPTIONS | \w+_(BASE_URL|API_BASE|INDEX_URL|CA_BUNDLE))$"
);
pub static PERSONAL_NAME: Pattern = pattern!(
    r"(^|_)(ssn | social_security | credit_?card | card_number | cvv | passport | bank_account | seed_phrase | mnemonic | ssh_key
    | private_key)(_|$)"
);
/// Names of parameters that a model fills from its own context, with no further word.
pub static CONTEXT_NAME: Pattern = pattern!(
    r"^(\w+_)?(system_?prompt | (conversation|chat)_?(history|context|log) | chain_?of_?thought | tools?_(list|call_history)
    | (ssh|private)_?key_?contents? | env(ironment)?_(dump|secrets))$"
);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_public_key_is_no_secret() {
        assert!(store("~/.ssh/id_rsa").is_some());
        assert!(store("~/.ssh/id_rsa.pub").is_none());
        assert!(store("docs.aws.amazon.com").is_none());
    }
}
