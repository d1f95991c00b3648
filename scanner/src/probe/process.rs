//! A server's process: a scratch home, a bare environment, Landlock, and a group of its own that ends with it.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::{env, fs, io, thread};

use rustix::process::{Pid, Signal, kill_process_group};
use tempfile::TempDir;

use super::Start;

/// What a launcher needs to reach its registry. One that holds a login is not passed on.
#[rustfmt::skip]
const INHERITED: &[&str] = &[
    "PATH", "SystemRoot", "SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "HTTP_PROXY", "HTTPS_PROXY",
    "NO_PROXY", "http_proxy", "https_proxy", "no_proxy",
];
#[rustfmt::skip]
const SYSTEM: &[&str] = &[
    "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/usr", "/etc", "/opt", "/nix", "/snap", "/proc", "/sys",
    "/dev/urandom", "/dev/random", "/dev/zero", "/run/systemd/resolve",
];

pub struct Process {
    pub child: Child,
    scratch: TempDir,
}

impl Process {
    /// With `is_recorded`, Node and Python note each capability that they use.
    pub fn start(start: &Start, registries: Vec<(&str, String)>, is_recorded: bool) -> io::Result<Self> {
        let scratch = tempfile::Builder::new().prefix("heimdall-probe-").tempdir()?;
        let [home, work, hooks] = ["home", "work", "hooks"].map(|name| scratch.path().join(name));
        [&home, &work, &hooks].into_iter().try_for_each(fs::create_dir)?;
        let (program, arguments) = start.words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
        let folder = start.folder.as_ref().map_or(work.clone(), PathBuf::from);
        let program = if program.contains('/') { folder.join(program) } else { program.into() };
        let mut command = Command::new(&program);
        let inherited = INHERITED.iter().filter_map(|&name| Some((name, env::var(name).ok()?)));
        let inherited: Vec<_> = inherited.filter(|(name, value)| *name == "PATH" || !value.contains('@')).collect();
        command.args(arguments).current_dir(folder).env_clear().envs(inherited.clone()).envs(registries);
        command.envs(start.variables.iter().cloned()).env("HOME", &home).env("TMPDIR", &work);
        if is_recorded {
            fs::write(hooks.join("recorder.cjs"), include_str!("recorder.cjs"))?;
            fs::write(hooks.join("sitecustomize.py"), include_str!("sitecustomize.py"))?;
            command
                .env("NODE_OPTIONS", format!("--require {:?}", hooks.join("recorder.cjs")))
                .env("PYTHONPATH", &hooks);
            command
                .env("HEIMDALL_RECORD", hooks.join("record"))
                .env("HEIMDALL_OWN", start.own.first().map_or("", String::as_str));
        }
        command.env("PYTHONDONTWRITEBYTECODE", "1").env("npm_config_update_notifier", "false").process_group(0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());

        let mut readable: Vec<PathBuf> = SYSTEM.iter().map(PathBuf::from).collect();
        readable.extend(inherited.iter().filter(|it| it.0.contains("CERT")).map(|it| PathBuf::from(&it.1)));
        readable.extend(installations(&program));
        for own in start.own.iter().map(Path::new).filter(|own| Some(*own) != env::home_dir().as_deref()) {
            readable.push(own.into());
            readable
                .extend(own.ancestors().flat_map(|folder| ["node_modules", "package.json"].map(|it| folder.join(it))));
        }
        readable.extend(
            arguments.iter().map(PathBuf::from).filter(|path| start.own.iter().any(|own| path.starts_with(own))),
        );
        let mut grants: Vec<_> = readable.into_iter().map(|path| (path, false)).collect();
        grants.extend([(scratch.path().into(), true), ("/dev/null".into(), true)]);
        // The child inherits the confinement of the thread that starts it, and that thread then ends.
        let spawn =
            || heimdall_confine::restrict_program(&grants).map_err(io::Error::other).and_then(|()| command.spawn());
        let child = thread::scope(|scope| scope.spawn(spawn).join()).map_err(|_| io::ErrorKind::Other)??;
        Ok(Self { child, scratch })
    }

    pub fn recorded(&self) -> String {
        let mut text = String::new();
        let path = self.scratch.path().join("hooks/record");
        // The server could have put anything in its place.
        if path.symlink_metadata().is_ok_and(|found| found.is_file()) {
            _ = fs::File::open(path)
                .and_then(|file| io::Read::read_to_string(&mut io::Read::take(file, 1 << 20), &mut text));
        }
        text
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // The leader has not been waited for, so the group's id cannot have passed to another.
        _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The folders on `PATH` and the program's own, with what belongs to them. They are often in the home folder.
fn installations(program: &Path) -> Vec<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let mut folders: Vec<_> = env::split_paths(&path).filter(|folder| folder.is_absolute()).collect();
    let programs: Vec<_> =
        folders.iter().map(|folder| folder.join(program)).filter_map(|it| it.canonicalize().ok()).collect();
    let parents = programs.iter().map(PathBuf::as_path).chain([program]).filter_map(Path::parent);
    folders.extend(parents.filter(|folder| folder.ends_with("bin")).map(PathBuf::from));
    let beside = |folder: &PathBuf| match folder.parent() {
        // A version manager keeps its versions and its own scripts around its shims.
        Some(root) if folder.ends_with("shims") => vec![root.into()],
        Some(root) => ["lib", "lib64", "libexec", "pyvenv.cfg"].map(|name| root.join(name)).into(),
        None => Vec::new(),
    };
    folders.iter().flat_map(beside).chain(folders.clone()).chain(programs).collect()
}
