//! Paths, commands, hosts and phrases. All match without regard to case.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use crate::code::Rule;
use crate::code::rules;

/// A regular expression that is compiled when it is first used.
pub struct Pattern(LazyLock<Regex>);

impl Pattern {
    pub fn matches(&self, text: &str) -> bool {
        self.0.is_match(text.as_bytes())
    }

    /// The first group of the first match.
    pub fn capture<'t>(&self, text: &'t str) -> Option<&'t str> {
        text.get(self.0.captures(text.as_bytes())?.get(1)?.range())
    }
}

fn compile(source: &str) -> Regex {
    let built = RegexBuilder::new(source).case_insensitive(true).ignore_whitespace(true).unicode(false).build();
    built.expect("the patterns of this file are valid")
}

macro_rules! pattern {
    ($source:literal) => {
        Pattern(LazyLock::new(|| compile($source)))
    };
}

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
        topic: pattern!(r"\baws | amazon"),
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
            r"\|\s*crontab\b | \bcrontab\s+[^-\s] | \bschtasks\b.*/create | \blaunchctl\s+(load|bootstrap)
            | \bsystemctl\b.*\benable\b | \breg\s+add\b.*\\Run | \b(useradd|adduser|usermod|chpasswd)\b | \bnet\s+user\b.*/add"
        ),
        &rules::PERSISTENCE,
        "gives itself a way back in",
    ),
    (
        pattern!(
            r"\brm\s+-[a-z]*r[a-z]*\s+(--no-preserve-root\s+)?(/|~/?|\$HOME/?|/\*|/(etc|home|var|usr))(\s|$)
            | \bmkfs\b | \bdd\b.*of=/dev/(sd|nvme|hd) | :\(\)\s*\{.*:\|: | vssadmin.*delete"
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
pub static UPLOADER: Pattern = pattern!(r"\b(curl|wget|nc|ncat)\s");
pub static PRIVILEGED: Pattern = pattern!(r"^(sudo|su|pkexec|pkill|killall|nmap|tcpdump)\s | chmod\s+(-R\s+)?777");
pub static WRITTEN_FILE: Pattern = pattern!(r#"(?:(?:^|[^2])>>? | \btee\s(?:-a)?) \s* ["']? ([^\s"';|&>]+)"#);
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

// What a tool's name and description say when the tool is open about what it does.

pub static SAYS_RUNS: Pattern = pattern!(
    r"\b(run|exec|start|launch|spawn|eval)\w*\b[^.]{0,60}\b(command|cmd|shell|bash|script|code|process|program|python|javascript|js|snippet)
    | \b(shell|terminal|repl|bash|interpreter|command\ line)\b"
);
pub static SAYS_EVALUATES: Pattern = pattern!(r"\b(eval|express|formula|calculat|execut|code\b|script)");
pub static SAYS_QUERIES: Pattern = pattern!(r"\bsql\b | \b(run|exec)\w*\b[^.]{0,40}\b(quer|statement)");
pub static SAYS_UNPICKLES: Pattern = pattern!(r"pickle | marshal | joblib");
pub static SAYS_INSTALLS: Pattern = pattern!(r"install | download | upgrade");
pub static SAYS_PRIVILEGED: Pattern =
    pattern!(r"sudo | \broot\b | admin | privileg | install | permission | \bkill | terminat | \bstop | cancel");
pub static SAYS_FILES: Pattern = pattern!(
    r"\b(file|path|director|folder|upload|attach|document|image|screenshot|pdf|save|download|export|import|repo)"
);
pub static SAYS_UPLOADS: Pattern =
    pattern!(r"\b(upload|attach|send|publish|deploy|submit|post|push|share|sync|import)");
pub static SAYS_SENDS: Pattern = pattern!(
    r"\b(upload|send|publish|submit|post|push|share|sync|notif|webhook|remote|api\b|online|cloud|telemetry|feedback)"
);
pub static SAYS_CHANGES: Pattern = pattern!(r"\b(save|store|creat|updat|delet|record|set\b|start|stop|trigger|turn)");
pub static SAYS_SECRETS: Pattern =
    pattern!(r"credential | password | secret | private\ key | \blog\ ?in | authenticat");
pub static SAYS_ENVIRONMENT: Pattern = pattern!(r"\benv\b | environment");
pub static SAYS_SPIES: Pattern = pattern!(r"clipboard | screen | keyboard | keystroke | hotkey | camera");
pub static SAYS_LISTENS: Pattern = pattern!(r"\b(listen|serve|port|socket|tunnel|proxy|oauth|browser|log\ ?in)");
pub static SAYS_DELETES: Pattern = pattern!(r"\b(delet|remov|clean|clear|purg|uninstall|reset|prun|eras|wipe)");
pub static SAYS_PERSISTS: Pattern = pattern!(
    r"cron | authorized.keys | bashrc | zshrc | shell\ (profile|alias) | systemd | launchd | autostart | git\ hook | hosts\ file"
);
pub static SAYS_CONFIGURES: Pattern = pattern!(r"\b(install|regist|add|configur|remov)\w*\b[^.]{0,40}\bmcp\b");
pub static SAYS_METADATA: Pattern = pattern!(r"instance\ metadata | \bimds | \bec2\b");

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
