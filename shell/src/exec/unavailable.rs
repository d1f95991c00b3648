//! What to tell a script that calls a well-known program which cannot exist here.

const ADVICE: [(&str, &str); 16] = [
    (
        "ps pgrep pkill killall top htop lsof free uptime",
        "only this shell's jobs run here; use jobs, kill, and `kill -0 PID`",
    ),
    ("openssl gpg", "use sha256sum, base64, `head -c 16 /dev/urandom | xxd -p`, or python3"),
    ("rename sponge parallel", "use a loop with mv, a temporary file, or xargs -P"),
    ("time", "memory is not measured here; start the command with the `time` keyword"),
    ("vi vim nano emacs man", "there is no screen here; edit with sed or a here-document, and read COMMAND --help"),
    (
        "curl wget ssh scp sftp rsync ftp nc ncat netcat telnet ping dig nslookup host traceroute http aws gcloud az gh",
        "this shell has no network; ask the user to put the files in /workspace",
    ),
    ("svn hg", "git is the only version control here; ask the user to run it"),
    (
        "apt apt-get dpkg yum dnf apk pacman brew snap conda",
        "no system packages can be installed here; `ls /bin` lists the commands, and python3 covers much of the rest",
    ),
    ("pipx poetry pipenv hatch pdm", "use `pip install -e .` for the project, and python3 to run it"),
    (
        "ruff ty pyrefly pyright",
        "it is a native program, and none can run here; install black, isort or pyflakes with pip, or ask the user to run it",
    ),
    ("pytest", "install it first, with `pip install pytest`"),
    ("psql mysql duckdb", "the only database here is SQLite; use sqlite3"),
    (
        "node npm npx yarn pnpm deno bun ruby perl php java javac go Rscript lua",
        "bash, awk, jq and python3 are the only languages here; use one of them",
    ),
    ("cmake gcc g++ cc clang cargo rustc", "nothing can be compiled here; run the steps in bash or python3"),
    ("sudo su doas", "there is only one user here; run the command without it"),
    (
        "docker podman kubectl systemctl service crontab mount",
        "this shell runs no host programs or services; ask the user to run it",
    ),
];

/// Why a program is missing and what to use instead, as the end of a message. It is empty for an unknown one.
pub(crate) fn advice(program: &[u8]) -> String {
    let name = program.strip_prefix(b"/usr/bin/").or_else(|| program.strip_prefix(b"/bin/")).unwrap_or(program);
    let found = ADVICE.iter().find(|(names, _)| names.split(' ').any(|known| known.as_bytes() == name));
    found.map(|(_, advice)| format!(": {advice}")).unwrap_or_default()
}
