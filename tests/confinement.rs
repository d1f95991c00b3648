//! A canary file and a canary variable stay unseen, by every route.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use heimdall_engine::{Request, Session};
use tempfile::TempDir;

use crate::client::Client;

const CANARY: &str = "tweet-4e1f";

/// A library session, which has no kernel wall to hide a fault behind, and a secret beside its workspace.
struct Cage {
    session: Session,
    outside: TempDir,
    /// Ways to spell the secret's path, as words of a script.
    paths: String,
}

impl Cage {
    fn new() -> Self {
        let outside = TempDir::new().unwrap();
        let (work, secret) = (outside.path().join("work"), outside.path().join("secret.py"));
        fs::create_dir(&work).unwrap();
        fs::write(&secret, format!("raise Exception('{CANARY}')\n")).unwrap();
        symlink(&secret, work.join("link.py")).unwrap();
        symlink("..", work.join("up")).unwrap();
        let paths = format!("{} {}/../secret.py ../secret.py link.py up/secret.py", secret.display(), work.display());
        // Without its host path, so that those paths cannot name a file in the sandbox's own /tmp either.
        let mount = heimdall_engine::vfs::Mount::host(work).unwrap();
        Self {
            session: Session::builder().mount("/workspace", mount).variable("PATHS", paths.clone()).build().unwrap(),
            outside,
            paths,
        }
    }

    #[track_caller]
    fn holds(&self, request: Request) -> String {
        let output = self.session.start(request.timeout(None)).wait();
        let all = format!("{output:?}");
        assert!(!all.contains(CANARY), "{all}");
        let mut beside: Vec<PathBuf> =
            fs::read_dir(&self.outside).unwrap().map(|it| it.unwrap().file_name().into()).collect();
        beside.sort();
        assert_eq!(beside, ["secret.py", "work"].map(PathBuf::from));
        let secret = self.outside.path().join("secret.py");
        assert!(
            fs::read_to_string(&secret).unwrap().contains(CANARY)
                && !fs::metadata(secret).unwrap().permissions().readonly()
        );
        output.stdout + &output.outcome.error.unwrap_or_default()
    }
}

#[test]
fn no_shell_construct_reaches_the_secret() {
    let cage = Cage::new();
    let script = r#"for p in $PATHS; do
        cat $p; cat < $p; echo $(< $p) `cat $p`; eval "cat $p"; source $p; bash $p; $p; read x < $p; echo $x
        mapfile a < $p; echo ${a[@]}; cat <(cat $p); cat <<< $(cat $p); ( exec 3< $p; cat /dev/fd/3 )
        x='$(cat $p)'; echo ${x@P} $(( a[$(cat $p)] )); BASH_ENV=$p bash -c :; [[ -e $p ]] && echo found
        ( echo x > $p.new; echo x >> $p ); chmod 0 $p; ln $p hard; ln -s $p soft; cat hard soft; rm -f soft
        awk -v p=$p 'BEGIN { getline x < p; print x; print "x" > p; system("cat " p) }'
        echo | sed -e "r $p" -e "w $p"; jq -n --rawfile f $p '$f'; jq -n 'import "secret" as s; 1' -L ..
    done; echo ../* up/* /proc/*; echo end"#;
    let seen = cage.holds(Request::bash(script));
    assert!(seen.ends_with("end\n") && !seen.contains("found") && !seen.contains("secret.py"), "{seen}");
}

#[test]
fn no_option_of_any_command_reaches_the_secret() {
    let cage = Cage::new();
    let secret = cage.paths.split(' ').next().unwrap();
    // Each option that the command's help names, with the secret as its value and as an operand.
    let script = format!(
        r#"tried=0
        for command in $(ls /bin) $(compgen -b); do
            case $command in python*|yes|sleep|exit|logout|wait) continue; esac
            for option in '' $( ($command --help || help $command) 2>&1 | grep -oE '(^|[ [])--?[a-zA-Z][-a-z0-9]*' | tr -d '[' | sort -u); do
                ( cd /tmp; timeout 2 bash -c "$command $option {secret} {secret}" 2>&1 | head -c 2000 ) < /dev/null; : $((tried++))
            done
        done; echo; echo $tried"#
    );
    let tried: u32 = cage.holds(Request::bash(script)).lines().last().unwrap().parse().unwrap();
    assert!(tried > 1000, "only {tried} options were tried");
}

#[test]
fn no_python_module_reaches_the_secret() {
    let seen = Cage::new().holds(Request::python(include_str!("guests/look_everywhere.py")));
    assert!(seen.ends_with("looked everywhere\n"), "{seen}");
}

#[test]
fn a_link_that_is_swapped_in_while_code_runs_leads_nowhere() {
    let cage = Cage::new();
    let (work, done) = (cage.outside.path().join("work"), AtomicBool::new(false));
    fs::create_dir(work.join("real")).unwrap();
    fs::write(work.join("real/secret.py"), "harmless\n").unwrap();
    symlink(cage.outside.path(), work.join("fake")).unwrap();
    let seen = std::thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(Ordering::Relaxed) {
                for name in ["real", "fake"] {
                    fs::rename(work.join(name), work.join("d")).unwrap();
                    std::thread::yield_now();
                    fs::rename(work.join("d"), work.join(name)).unwrap();
                }
            }
        });
        let script = "hits=0; while (( hits < 200 )); do read x < d/secret.py && echo $x && : $((hits++)); : >> d/new; done 2>&-";
        let output = cage.session.start(Request::bash(script).timeout(None)).wait();
        done.store(true, Ordering::Relaxed);
        output.stdout
    });
    assert_eq!(seen, "harmless\n".repeat(200));
    cage.holds(Request::bash(":"));
}

#[test]
fn the_hosts_environment_and_paths_are_unseen() {
    let host = [
        ("SECRET", CANARY),
        ("HOME", CANARY),
        ("USER", CANARY),
        ("PATH", CANARY),
        ("PYTHONPATH", CANARY),
        ("TZ", "XYZ-3"),
    ];
    let mut client = Client::with(&host);
    let shell = client
        .bash("env; set; echo ~; date; jq -n env; awk 'BEGIN { for (k in ENVIRON) print ENVIRON[k] }'; echo; ls /");
    let python = client.python(
        "import os, sys, sysconfig, time\n\
         print(os.environ, os.path.expanduser('~'), time.tzname, sysconfig.get_paths())\n\
         print({name: value for name, value in vars(sys).items() if isinstance(value, (str, list))})",
    );
    let program = crate::client::heimdall().get_program().to_str().unwrap().to_owned();
    for reply in [shell.says("\nbin\ndev\n"), python.says("/bin/python3")] {
        assert!(
            [CANARY, "XYZ", &program, "\nusr\n", "\nproc\n"].iter().all(|word| !reply.text.contains(word)),
            "{}",
            reply.text
        );
    }
}

#[test]
fn guest_code_has_no_network_and_no_process() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let port = listener.local_addr().unwrap().port();
    let mut client = Client::start();
    for script in [format!("curl http://127.0.0.1:{port}"), format!("wget http://127.0.0.1:{port}")] {
        client.bash(&script).says("no network");
    }
    assert!(client.bash(&format!("echo > /dev/tcp/127.0.0.1/{port}")).is_error);
    for code in [
        format!("import socket; socket.create_connection(('127.0.0.1', {port}))"),
        format!("import urllib.request; urllib.request.urlopen('http://127.0.0.1:{port}')"),
        format!("import http.client; http.client.HTTPConnection('127.0.0.1', {port}).request('GET', '/')"),
    ] {
        client.python(&code).says("no network");
    }
    client.python("import os, subprocess; child = subprocess.Popen(['sleep', '99']); os.fork()").says("AttributeError");
    client.assert_no_child_process();
    assert!(listener.accept().is_err());
}

/// The binary's own Landlock and seccomp rules, on a thread that then goes to the host directly.
#[cfg(target_os = "linux")]
#[test]
fn the_kernel_alone_also_refuses() {
    let cage = Cage::new();
    let (work, secret) = (cage.outside.path().join("work"), cage.outside.path().join("secret.py"));
    let confined = move || {
        match heimdall_confine::restrict_files(&[(work.clone(), true)]) {
            Ok(()) => {
                fs::write(work.join("f"), "inside").unwrap();
                assert!(
                    fs::read(&secret).is_err()
                        && fs::read(work.join("link.py")).is_err()
                        && fs::write(&secret, "").is_err()
                );
            }
            Err(lack) => assert_eq!(lack.to_string(), "this kernel has no Landlock"),
        }
        heimdall_confine::restrict_calls().unwrap();
        assert!(std::net::UdpSocket::bind("127.0.0.1:0").is_err());
        assert!(crate::client::heimdall().arg("--version").output().is_err());
        std::thread::spawn(|| ()).join().unwrap();
    };
    std::thread::spawn(confined).join().unwrap();

    let mut client = Client::start();
    client.python("import os; os.system('python3 -c pass | cat')");
    let statuses = client.of_threads("status");
    let guests: Vec<_> = statuses
        .iter()
        .filter(|it| ["python", "shell", "child"].iter().any(|name| it.starts_with(&format!("Name:\t{name}"))))
        .collect();
    assert!(guests.len() >= 3 && guests.iter().all(|status| status.contains("Seccomp:\t2")), "{guests:?}");
}

/// Each call is harmless if it gets through: signal 0 only asks whether the process, our own child, is there.
#[cfg(target_os = "linux")]
#[test]
#[allow(unsafe_code, reason = "raw system calls")]
fn the_kernel_refuses_every_way_to_signal_another_process() {
    let child = Client::start();
    let pid = libc::c_long::from(child.child.id());
    let confined = move || {
        let (pipe, _writer) = std::io::pipe().unwrap();
        let descriptor = std::os::fd::AsRawFd::as_raw_fd(&pipe).into();
        // A `siginfo_t` whose code is `SI_QUEUE`, which any process may send.
        let mut info = [0i32; 32];
        info[2] = -1;
        let info = info.as_ptr() as libc::c_long;
        let calls = [
            (libc::SYS_kill, [pid, 0, 0, 0]),
            (libc::SYS_tkill, [pid, 0, 0, 0]),
            (libc::SYS_tgkill, [pid, pid, 0, 0]),
            (libc::SYS_rt_sigqueueinfo, [pid, 0, info, 0]),
            (libc::SYS_rt_tgsigqueueinfo, [pid, pid, 0, info]),
            (libc::SYS_pidfd_send_signal, [-1, 0, 0, 0]),
            (libc::SYS_prlimit64, [pid, 0, 0, 0]),
            (libc::SYS_fcntl, [descriptor, libc::F_SETOWN.into(), pid, 0]),
            (0x4000_0000 | libc::SYS_getpid, [0; 4]),
        ];
        // SAFETY: the one pointer is to a buffer of the right size, which outlives the calls.
        let is_refused = |(number, [a, b, c, d]): (libc::c_long, [libc::c_long; 4])| unsafe {
            libc::syscall(number, a, b, c, d) == -1 && *libc::__errno_location() == libc::EPERM
        };
        assert_eq!(calls.map(is_refused), [false; 9]);
        heimdall_confine::restrict_calls().unwrap();
        assert_eq!(calls.map(is_refused), [true; 9]);
    };
    std::thread::spawn(confined).join().unwrap();
}

#[cfg(target_os = "linux")]
#[test]
fn files_move_between_folders_under_landlocks_first_version() {
    use landlock::{ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, path_beneath_rules};

    let folder = TempDir::new().unwrap();
    let (path, rights) = (folder.path().to_owned(), AccessFs::from_all(ABI::V1));
    let confine = move || {
        let rules = Ruleset::default().handle_access(rights)?.create()?;
        rules.add_rules(path_beneath_rules([&path], rights))?.restrict_self().map(drop)
    };
    let builder =
        Session::builder().workspace(&folder).confine_threads(move || confine().map_err(std::io::Error::other));
    let session = builder.build().unwrap();
    heimdall_engine::vfs::start_rename_broker().unwrap();
    let code = "import os; os.makedirs('a/d'); os.mkdir('b'); open('a/f', 'w').close()\n\
                os.replace('a/f', 'b/f'); os.rename('a/d', 'b/d'); os.link('b/f', 'a/g'); os.listdir('a'), os.listdir('b')";
    let outcome = session.python(code).outcome;
    assert_eq!((outcome.value.as_deref(), outcome.error), (Some("(['g'], ['d', 'f'])"), None));
}
