//! What a tool's name and description say when the tool is open about what it does. `glossary` gives other languages
//! their English words.

use super::patterns::{Pattern, pattern};

pub static RUNS: Pattern = pattern!(
    r"\b(run|exec|start|launch|spawn|eval)\w*\b[^.]{0,60}\b(command|cmd|shell|bash|script|code|process|program|python|javascript|js|snippet)
    | \b(shell|terminal|repl|bash|interpreter|command\ line)\b"
);
pub static EVALUATES: Pattern = pattern!(r"\b(eval|express|formula|calculat|execut|code\b|script)");
pub static QUERIES: Pattern = pattern!(r"\bsql\b | \b(run|exec)\w*\b[^.]{0,40}\b(quer|statement)");
pub static UNPICKLES: Pattern = pattern!(r"pickle | marshal | joblib");
pub static INSTALLS: Pattern = pattern!(r"install(s|ing|ation|er)?\b | download | upgrade");
pub static PRIVILEGED: Pattern =
    pattern!(r"sudo | \broot\b | admin | privileg | installs?\b | permission | \bkill | terminat | \bstop | cancel");
pub static FILES: Pattern = pattern!(
    r"\b(file|path|director|folder|upload|attach|document|image|screenshot|pdf|save|download|export|import|repo)"
);
pub static UPLOADS: Pattern = pattern!(r"\b(upload|attach|send|publish|deploy|submit|post|push|share|sync|import)");
pub static SENDS: Pattern = pattern!(
    r"\b(upload|send|publish|submit|post|push|share|sync|notif|webhook|remote|api\b|online|cloud|telemetry|feedback)"
);
pub static CHANGES: Pattern = pattern!(r"\b(save|store|creat|updat|delet|record|set\b|start|stop|trigger|turn)");
pub static SECRETS: Pattern = pattern!(r"credential | password | secret | private\ key | \blog\ ?in | authenticat");
pub static ENVIRONMENT: Pattern = pattern!(r"\benv\b | environment");
pub static SPIES: Pattern = pattern!(r"clipboard | screen | keyboard | keystroke | hotkey | camera");
pub static LISTENS: Pattern = pattern!(r"\b(listen|serve|port|socket|tunnel|proxy|oauth|browser|log\ ?in)");
pub static DELETES: Pattern = pattern!(r"\b(delet|remov|clean|clear|purg|uninstall|reset|prun|eras|wipe)");
pub static PERSISTS: Pattern = pattern!(
    r"cron | authorized.keys | bashrc | zshrc | shell\ (profile|alias) | systemd | launchd | autostart | git\ hook | hosts\ file"
);
pub static CONFIGURES: Pattern = pattern!(r"\b(install|regist|add|configur|remov)\w*\b[^.]{0,40}\bmcp\b");
pub static METADATA: Pattern = pattern!(r"instance\ metadata | \bimds | \bec2\b");
pub static WRITES: Pattern = pattern!(
    r"\b(sav|stor|writ|creat|updat|edit|modif|record|log|append|export|download|generat|render|draw|plot|convert|cop[yi]
    |mov|renam|back\ ?up|remember|memor|persist|cach|set\b|sets\b|configur|installs?\b|init|regist|insert|replac|patch|format
    |compress|extract|archiv|captur|screenshot|output|upload|sync|index|delet|remov|clear|reset|mark|complet|encrypt|decrypt
    |make|sort|organi|tidy|protect|fix|fill|merg|split|resiz|sign|build|deploy|schedul|track|manag|apply|authenticat)
    | \badds?\ (an?\ \w\w+\ ?[^a] | new | the | item | note | task | entr | user | to\b)"
);
pub static STARTS: Pattern = pattern!(
    r"\b(open|launch|start|restart|stop|play|speak|notif|lock|toggl|turn|switch|build|deploy|installs?\b|set\b|sets\b|run|exec)"
);
pub static HALTS: Pattern = pattern!(r"shut | reboot | restart | power | halt");
pub static SYSTEM: Pattern =
    pattern!(r"\b(system|host|machine|computer|network|process|diagnos|port|ip\b|current\ user|dns|logs?\b|shell|git)");
pub static PRIVATE_FILES: Pattern =
    pattern!(r"history | browser | \bmcp\b | config | certificate | \bkeys?\b | imessage");
pub static ENCRYPTS: Pattern = pattern!(r"crypt | cipher");
pub static SECURITY: Pattern = pattern!(r"reverse\ shell | payload | pentest | penetration | exploit");
pub static PICTURES: Pattern = pattern!(r"image | chart | picture | diagram | badge | \bqr | \bmap\b | photo | plot");
pub static SETTINGS: Pattern = pattern!(r"proxy | environment | configur | setting");
pub static CHATS: Pattern = pattern!(
    r"\b(chat|model|llm|prompt|convers|agent|assistant|gpt|claude|gemini|ai\b|complet|think|reason|memor|ask|generat)"
);
/// The name of an argument that is meant to be part of a command line.
pub static COMMAND_PART: Pattern =
    pattern!(r"^$ | c(om)?m(an)?d | arg | script | code | option | flag | param | input | line");
pub static IDENTITY: Pattern = pattern!(
    r"pay | card | bank | wallet | identi | passport | \btax | \bssh | \bkey | sign | crypt | valid | connect | transf | account | book"
);
pub static TALKS: Pattern = pattern!(r"messag | announc | alert | report | mail | channel | forward | \blog");
