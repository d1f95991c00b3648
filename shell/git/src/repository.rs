//! Finding a repository, and the only ways in which its own files are written.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::io::Write;
use std::rc::Rc;

use bstr::ByteSlice;
use foldhash::HashMap;
use heimdall_command::{Context, Failure, Outcome};
use heimdall_vfs::{ErrorKind, File, OpenOptions, Vfs, path};

use crate::config::{self, Config, Setting, Sources};
use crate::store::{Commit, Id, Objects};
use crate::user_settings::FOLDER as USER_FOLDER;
use crate::worktree::Attributes;

/// The folder of a repository that is not there. Nothing can be read or written in it.
const NOWHERE: &[u8] = b"/dev/null/.git";

/// What the options before the subcommand say.
#[derive(Clone)]
pub(crate) struct Invocation<'a> {
    pub context: &'a Context<'a>,
    /// The files, from the folder that `-C` names.
    pub fs: Vfs,
    pub settings: Vec<String>,
    pub git_dir: Option<Vec<u8>>,
    pub work_tree: Option<Vec<u8>>,
    /// Whether `status` may refresh the index.
    pub takes_optional_locks: bool,
    pub has_literal_pathspecs: bool,
}

pub(crate) struct Repository<'a> {
    pub context: &'a Context<'a>,
    pub invocation: Invocation<'a>,
    /// The files as any command sees them, from the top of the working tree. All paths of the user go through this.
    pub fs: Vfs,
    /// The view that may change `.git`. It gets only fixed names, object ids and valid names of references.
    own: Vfs,
    pub git_dir: Vec<u8>,
    /// Where linked working trees keep what they share.
    pub common_dir: Vec<u8>,
    pub is_bare: bool,
    /// The command's folder.
    pub cwd: Vfs,
    /// The way to that from the top, with a slash at its end unless it is empty.
    pub prefix: Vec<u8>,
    pub config: Config,
    pub objects: Objects,
    pub commits: RefCell<HashMap<Id, Rc<Commit>>>,
    pub shallow: Vec<Id>,
    pub packed_refs: RefCell<Option<Rc<BTreeMap<String, Id>>>>,
    pub attributes: OnceCell<Attributes>,
    /// The files whose content has been hashed but not stored.
    pub unstored: RefCell<HashMap<Id, Vec<u8>>>,
}

fn is_git_dir(fs: &Vfs, folder: &[u8]) -> bool {
    let has = |name: &[u8]| fs.metadata(path::join(folder, name)).is_ok();
    has(b"HEAD") && (has(b"commondir") || (has(b"objects") && has(b"refs")))
}

impl<'a> Invocation<'a> {
    pub fn new(context: &'a Context<'a>, fs: Vfs) -> Self {
        Self {
            context,
            fs,
            settings: Vec::new(),
            git_dir: context.variable("GIT_DIR"),
            work_tree: context.variable("GIT_WORK_TREE"),
            takes_optional_locks: context.variable("GIT_OPTIONAL_LOCKS").is_none_or(|value| value != b"0"),
            has_literal_pathspecs: context.variable("GIT_LITERAL_PATHSPECS").is_some_and(|value| value == b"1"),
        }
    }

    /// The file for `--global`. The home folder is the project by default, and a project is no place for it.
    pub fn global_config(&self) -> Vec<u8> {
        let home = self.context.variable("HOME").filter(|home| home != b"/workspace").unwrap_or(b"/tmp".into());
        self.context.variable("GIT_CONFIG_GLOBAL").unwrap_or(path::join(&home, b".gitconfig"))
    }

    /// The settings of these files, with what they include.
    pub fn read_config(&self, files: &[Vec<u8>], git_dir: &[u8]) -> Outcome<Config> {
        let (mut config, home) = (Config::default(), self.context.variable("HOME").unwrap_or_default());
        let sources = Sources { home: &home, git_dir, read: &|file| self.fs.read(file).unwrap_or_default() };
        files.iter().try_for_each(|file| config.load(file, &sources, 0))?;
        Ok(config)
    }

    /// The user's own settings, and then those of this session.
    pub fn global_configs(&self) -> Vec<Vec<u8>> {
        let users =
            self.context.variable("GIT_CONFIG_GLOBAL").is_none().then(|| format!("{USER_FOLDER}/config").into());
        users.into_iter().chain([self.global_config()]).collect()
    }

    /// The settings of all levels, with those of these files of a repository.
    pub fn config(&self, git_dir: &[u8], files: &[Vec<u8>]) -> Outcome<Config> {
        let mut config = self.read_config(&[&self.global_configs(), files].concat(), git_dir)?;
        let variable = |name: String| Some(self.context.variable(name)?.to_str_lossy().into_owned());
        let count = variable("GIT_CONFIG_COUNT".into()).and_then(|count| count.parse().ok()).unwrap_or(0usize);
        let pair = |at| {
            Some(Setting::new(
                &variable(format!("GIT_CONFIG_KEY_{at}"))?,
                variable(format!("GIT_CONFIG_VALUE_{at}")).as_deref(),
            ))
        };
        config.0.extend((0..count).map_while(pair));
        let given = self
            .settings
            .iter()
            .map(|pair| pair.split_once('=').map_or((&pair[..], None), |(key, value)| (key, Some(value))));
        config.0.extend(given.map(|(key, value)| Setting::new(key, value)));
        Ok(config)
    }

    /// The repository's folder, and the top of its working tree.
    fn discover(&self) -> Outcome<(Vec<u8>, Option<Vec<u8>>)> {
        let (fs, mut folder) = (&self.fs, self.fs.cwd().to_vec());
        let not_one = |place: &[u8]| Failure::new(format!("not a git repository: '{}'", place.as_bstr()));
        if let Some(given) = self.git_dir.clone() {
            let git_dir =
                fs.canonicalize(&given).ok().filter(|it| is_git_dir(fs, it)).ok_or_else(|| not_one(&given))?;
            return Ok((git_dir, Some(folder)));
        }
        loop {
            let candidate = path::join(&folder, b".git");
            if let Some(link) =
                fs.read(&candidate).ok().and_then(|text| Some(text.strip_prefix(b"gitdir: ")?.trim_end().to_vec()))
            {
                let git_dir = fs.canonicalize(path::join(&folder, &link)).ok().filter(|it| is_git_dir(fs, it));
                let outside = || {
                    Failure::new(format!(
                        "not a git repository: {} (it may lie outside the folders that this shell can read)",
                        link.as_bstr()
                    ))
                };
                return Ok((git_dir.ok_or_else(outside)?, Some(folder)));
            } else if is_git_dir(fs, &candidate) {
                return Ok((fs.canonicalize(candidate)?, Some(folder)));
            } else if is_git_dir(fs, &folder) {
                return Ok((folder, None));
            } else if folder == b"/" {
                return Err(Failure::new("not a git repository (or any of the parent directories): .git"));
            }
            folder = path::dirname(&folder).to_vec();
        }
    }
}

impl<'a> Repository<'a> {
    pub fn open(invocation: &Invocation<'a>) -> Outcome<Self> {
        let (git_dir, top) = invocation.discover()?;
        Self::at(invocation, git_dir, top)
    }

    /// For the commands that also work outside of a repository.
    pub fn absent(invocation: &Invocation<'a>) -> Outcome<Self> {
        Self::at(invocation, NOWHERE.into(), Some(invocation.fs.cwd().to_vec()))
    }

    pub fn is_absent(&self) -> bool {
        self.git_dir == NOWHERE
    }

    /// Whether nothing but this command can change its files.
    pub fn is_guarded(&self) -> bool {
        self.cwd.check_changeable(self.path("config")).is_err()
    }

    /// The repository whose working tree is this folder of ours.
    pub fn nested(&self, folder: &[u8]) -> Option<Self> {
        let invocation =
            Invocation { git_dir: None, work_tree: None, ..Invocation::new(self.context, self.fs.enter(folder).ok()?) };
        Self::open(&invocation).ok().filter(|inner| inner.git_dir != self.git_dir)
    }

    /// Both paths are absolute, and without links.
    pub fn at(invocation: &Invocation<'a>, git_dir: Vec<u8>, top: Option<Vec<u8>>) -> Outcome<Self> {
        let (context, cwd) = (invocation.context, invocation.fs.clone());
        let common_dir = match cwd.read(path::join(&git_dir, b"commondir")) {
            Ok(text) => cwd.canonicalize(path::join(&git_dir, text.trim_end()))?,
            Err(_) => git_dir.clone(),
        };
        let config = invocation
            .config(&git_dir, &[path::join(&common_dir, b"config"), path::join(&git_dir, b"config.worktree")])?;
        for (key, usual) in [("extensions.objectformat", "sha1"), ("extensions.refstorage", "files")] {
            if let Some(value) = config.get(key).filter(|value| *value != usual) {
                return Err(Failure::new(format!("a repository with {key} = {value} is not supported")));
            }
        }
        if context.variable("GIT_INDEX_FILE").is_some() {
            return Err(Failure::new("GIT_INDEX_FILE is not supported"));
        }
        let chosen = invocation.work_tree.clone();
        let top = match chosen.or_else(|| Some(path::join(&git_dir, config.get("core.worktree")?.as_bytes()))) {
            Some(folder) => Some(cwd.canonicalize(folder)?),
            None => top.filter(|_| git_dir != common_dir || !config.is_on("core.bare", false)),
        };
        let below =
            top.as_ref().and_then(|top| Some(path::strip_prefix(&cwd.cwd(), top)?.to_vec())).unwrap_or_default();
        // A repository that guest code could have made may hold links into another one, so it gets no more rights than that code has.
        let is_genuine = path::basename(&common_dir) == b".git"
            && (git_dir == common_dir || path::dirname(&git_dir) == path::join(&common_dir, b"worktrees"))
            && cwd.check_changeable(path::join(&common_dir, b"config")).is_err()
            && [&b"refs"[..], b"logs", b"objects"]
                .iter()
                .all(|name| cwd.check_changeable(path::join(&common_dir, name)).is_err());
        // Through a working tree of its choice, that code could stage a protected name for the host's git to check out.
        let link = cwd.read(path::join(&git_dir, b"gitdir")).map_or(git_dir.clone(), |text| text.trim_end().to_vec());
        let is_own_tree = |top: &Vec<u8>| matches!((cwd.metadata(top), cwd.metadata(path::dirname(&link))), (Ok(a), Ok(b)) if a.is_same_file(&b));
        let own = if is_genuine && top.iter().all(is_own_tree) { cwd.for_git() } else { cwd.clone() };
        let shallow = cwd.read(path::join(&common_dir, b"shallow")).unwrap_or_default();
        Ok(Self {
            context,
            invocation: invocation.clone(),
            fs: cwd.enter(top.as_ref().unwrap_or(&git_dir))?,
            objects: Objects::new(own.clone(), path::join(&common_dir, b"objects")),
            own,
            is_bare: top.is_none(),
            prefix: if below.is_empty() { below } else { [&below[..], b"/"].concat() },
            shallow: shallow.lines().filter_map(Id::from_hex).collect(),
            cwd,
            git_dir,
            common_dir,
            config,
            commits: RefCell::default(),
            packed_refs: RefCell::default(),
            attributes: OnceCell::new(),
            unstored: RefCell::default(),
        })
    }

    /// Where one of the repository's own files is.
    pub fn path(&self, name: &str) -> Vec<u8> {
        let rest = name.strip_prefix("logs/").unwrap_or(name);
        let is_shared = ["refs", "packed-refs", "config", "info", "hooks", "objects"]
            .contains(&rest.split('/').next().unwrap_or(""))
            && !rest.starts_with("refs/bisect/")
            && !rest.starts_with("refs/worktree/");
        path::join(if is_shared { &self.common_dir } else { &self.git_dir }, name.as_bytes())
    }

    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        self.fs.read(self.path(name)).ok()
    }

    pub fn has(&self, name: &str) -> bool {
        self.fs.metadata(self.path(name)).is_ok()
    }

    /// The path of a file that is about to be written, whose folder is then there. No link may lead it elsewhere.
    fn prepare(&self, name: &str) -> heimdall_vfs::Result<Vec<u8>> {
        let target = self.path(name);
        let folder = path::dirname(&target);
        if self.own.canonicalize_missing(folder)? != folder {
            return Err(heimdall_vfs::Error::new(ErrorKind::NotPermitted, "a symbolic link is in the way"));
        }
        self.own.create_dir_all(folder).map(|()| target)
    }

    /// Takes git's lock on one of the repository's files.
    pub fn lock(&self, name: &str) -> Outcome<Lock> {
        let path = [&self.path(name)[..], b".lock"].concat();
        let create = |target| Ok((self.own.open(&path, OpenOptions::new().write(true).create_new(true))?, target));
        match self.prepare(name).and_then(create) {
            Ok((file, target)) => Ok(Lock { fs: self.own.clone(), file: Some(file), path, target }),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(Failure::new(format!(
                "Unable to create '{}': File exists.\n\nAnother git process seems to be running in this repository. If none is, \
                 one may have crashed earlier: ask the user to remove the file.",
                path.as_bstr()
            ))),
            Err(error) => Err(Failure::about(format_args!("Unable to create '{}'", path.as_bstr()), error)),
        }
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Outcome<()> {
        self.lock(name)?.commit(content.as_ref())
    }

    pub fn append(&self, name: &str, line: &[u8]) -> Outcome<()> {
        Ok(self.own.open(self.prepare(name)?, OpenOptions::APPEND.follow(false))?.write_all(line)?)
    }

    /// Removes a file if it is there, and then the folders that held nothing else.
    pub fn remove(&self, name: &str) -> Outcome<()> {
        if self.has(name) {
            self.own.remove_file(self.prepare(name)?)?;
        }
        self.prune(name);
        Ok(())
    }

    pub fn prune(&self, mut name: &str) {
        let is_kept =
            |folder: &str| folder.trim_start_matches("logs/").matches('/').count() < 2 && folder != "sequencer";
        while let Some((folder, _)) =
            name.rsplit_once('/').filter(|(it, _)| !is_kept(it) && self.own.remove_dir(self.path(it)).is_ok())
        {
            name = folder;
        }
    }

    /// Changes the repository's settings. The caller has checked that they are harmless.
    pub fn configure(&self, changes: &[(String, Option<String>)]) -> Outcome<()> {
        let lock = self.lock("config")?;
        let mut text = self.read("config").unwrap_or_default();
        for (key, value) in changes {
            text = config::edit(&text, key, value.as_deref(), false)?;
        }
        lock.commit(&text)
    }

    pub fn create_folder(&self, name: &str) -> Outcome<()> {
        Ok(self.prepare(&format!("{name}/file")).map(drop)?)
    }

    /// A file that the user named, or standard input for `-`.
    pub fn read_input(&self, name: &[u8]) -> Outcome<Vec<u8>> {
        let read = self
            .context
            .input(&if name == b"-" { name.to_vec() } else { self.cwd.absolute(name) })
            .and_then(|mut input| input.rest());
        read.map_err(|error| Failure::about(format_args!("could not read '{}'", name.as_bstr()), error))
    }

    pub fn print(&self, bytes: impl AsRef<[u8]>) -> Outcome<()> {
        Ok(self.context.stdout().write_all(bytes.as_ref())?)
    }

    pub fn require_work_tree(&self) -> Outcome<()> {
        if self.is_bare { Err(Failure::new("this operation must be run in a work tree")) } else { Ok(()) }
    }

    /// Prints an error, and gives what ends the command with this status.
    pub fn fail(&self, status: u8, message: impl std::fmt::Display) -> Failure {
        note!(self, "{message}");
        Failure::Exit(status)
    }
}

/// The sole right to replace a file, as every git knows it. Dropping it changes nothing.
pub(crate) struct Lock {
    fs: Vfs,
    file: Option<File>,
    path: Vec<u8>,
    target: Vec<u8>,
}

impl Lock {
    /// As [`commit`](Self::commit), with the content of a file that may be large.
    pub fn commit_copy(self, fs: &Vfs, source: &[u8]) -> Outcome<()> {
        if let Some(mut file) = self.file.as_ref() {
            std::io::copy(
                &mut std::io::BufReader::with_capacity(1 << 20, fs.open(source, OpenOptions::READ)?),
                &mut file,
            )?;
        }
        self.commit(b"")
    }

    pub fn commit(mut self, content: &[u8]) -> Outcome<()> {
        if let Some(file) = &self.file {
            file.write_at(content, 0)?;
            // Settings may hold a token, and be private for that reason.
            self.fs
                .metadata(&self.target)
                .iter()
                .filter(|old| old.is_file())
                .try_for_each(|old| file.set_mode(old.mode))?;
        }
        // A deleted reference may have left a folder of this name.
        let _ = self.fs.remove_dir(&self.target);
        self.fs.rename(&self.path, &self.target)?;
        Ok(self.file.take().map_or(Ok(()), File::close)?)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if self.file.take().is_some() {
            // If it stays, the next command says so.
            let _ = self.fs.remove_file(&self.path);
        }
    }
}
