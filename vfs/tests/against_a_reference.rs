//! Seeded runs of random calls, whose results must equal those of the host's own filesystem and of a simple model.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::Path;

use fastrand::Rng;
use heimdall_vfs::{Error, ErrorKind, Limit, Mount, OpenOptions, Quota, Vfs};
use tempfile::TempDir;

const SEEDS: u64 = 60;
const STEPS: usize = 150;

fn mounted(mount: Mount) -> Vfs {
    Vfs::builder().mount("/w", mount).build().unwrap().enter("/w").unwrap()
}

/// Few names, so that calls meet. There is no `..`, which on the host could lead out of the test's folder.
fn random_path(random: &mut Rng) -> String {
    (0..[1, 1, 1, 2, 2, 3][random.usize(..6)]).map(|_| ["a", "b", "c"][random.usize(..3)]).collect::<Vec<_>>().join("/")
}

#[derive(Debug)]
enum Call {
    Write(String),
    Append(String),
    Patch(u64, String),
    Read,
    Stat,
    List,
    CreateDir,
    RemoveFile,
    RemoveDir,
    Rename(String),
    HardLink(String),
    Symlink(String),
}

impl Call {
    fn random(random: &mut Rng) -> Self {
        let (text, other) = (random.u32(..).to_string(), random_path(random));
        match random.u8(..13) {
            0 => Self::Write(text),
            1 => Self::Append(text),
            2 => Self::Patch(random.u64(..20), text),
            3 => Self::Read,
            4 => Self::Stat,
            5 => Self::List,
            6 | 7 => Self::CreateDir,
            8 => Self::RemoveFile,
            9 => Self::RemoveDir,
            10 => Self::Rename(other),
            11 => Self::HardLink(other),
            _ => Self::Symlink(other),
        }
    }

    fn on_vfs(&self, fs: &Vfs, path: &str) -> io::Result<String> {
        match self {
            Self::Write(text) => fs.write(path, text)?,
            Self::Append(text) => fs.open(path, OpenOptions::APPEND)?.write_all(text.as_bytes())?,
            Self::Patch(at, text) => return patch(fs.open(path, OpenOptions::READ.write(true))?, *at, text),
            Self::Read => return Ok(format!("{:?}", fs.read(path)?)),
            Self::Stat => {
                return Ok(format!(
                    "{:?}",
                    Some(fs.metadata(path)?).filter(|it| it.is_file()).map(|it| (it.len, it.links))
                ));
            }
            Self::List => {
                return Ok(fs.read_dir(path)?.into_iter().map(|it| String::from_utf8(it.name).unwrap()).collect());
            }
            Self::CreateDir => fs.create_dir(path, 0o777)?,
            Self::RemoveFile => fs.remove_file(path)?,
            Self::RemoveDir => fs.remove_dir(path)?,
            Self::Rename(to) => fs.rename(path, to)?,
            Self::HardLink(new) => fs.hard_link(path, new)?,
            Self::Symlink(target) => fs.symlink(target, path)?,
        }
        Ok(String::new())
    }

    fn on_host(&self, root: &Path, path: &str) -> io::Result<String> {
        let path = root.join(path);
        match self {
            Self::Write(text) => fs::write(path, text)?,
            Self::Append(text) => {
                fs::File::options().append(true).create(true).open(path)?.write_all(text.as_bytes())?
            }
            Self::Patch(at, text) => return patch(fs::File::options().read(true).write(true).open(path)?, *at, text),
            Self::Read => return Ok(format!("{:?}", fs::read(path)?)),
            Self::Stat => {
                return Ok(format!(
                    "{:?}",
                    Some(fs::metadata(path)?).filter(|it| it.is_file()).map(|it| (it.len(), it.nlink()))
                ));
            }
            Self::List => {
                let mut names: Vec<_> =
                    fs::read_dir(path)?.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
                names.sort();
                return Ok(names.concat());
            }
            Self::CreateDir => fs::create_dir(path)?,
            Self::RemoveFile => fs::remove_file(path)?,
            Self::RemoveDir => fs::remove_dir(path)?,
            Self::Rename(to) => fs::rename(path, root.join(to))?,
            Self::HardLink(new) => fs::hard_link(path, root.join(new))?,
            Self::Symlink(target) => symlink(target, path)?,
        }
        Ok(String::new())
    }
}

fn patch(mut file: impl Read + Write + Seek, at: u64, text: &str) -> io::Result<String> {
    file.seek(SeekFrom::Start(at))?;
    file.write_all(text.as_bytes())?;
    file.rewind()?;
    io::read_to_string(file)
}

#[cfg(target_os = "linux")]
#[test]
fn both_backends_answer_as_linux_does() {
    for seed in 0..SEEDS {
        let (reference, folder, mut random) = (TempDir::new().unwrap(), TempDir::new().unwrap(), Rng::with_seed(seed));
        let ours = [mounted(Mount::memory()), mounted(Mount::host(&folder).unwrap())];
        for step in 0..STEPS {
            let (call, path) = (Call::random(&mut random), random_path(&mut random));
            // With two paths there may be two faults, and POSIX leaves open which one is named.
            let cause =
                |error| (!matches!(call, Call::Rename(_) | Call::HardLink(_))).then(|| Error::from(error).kind());
            let expected = call.on_host(reference.path(), &path).map_err(cause);
            for (backend, fs) in ours.iter().enumerate() {
                let got = call.on_vfs(fs, &path).map_err(cause);
                assert_eq!(got, expected, "seed {seed}, step {step}, backend {backend}: {call:?} on {path}");
            }
        }
    }
}

#[test]
fn quotas_follow_a_simple_model() {
    let (largest, total, count) = (60, 100, 3);
    let quota =
        Quota::whole(Limit::new(largest, "FILE"), Limit::new(total, "TOTAL")).entries(Limit::new(count, "COUNT"));
    for seed in 0..SEEDS {
        let folder = TempDir::new().unwrap();
        for fs in [Mount::memory(), Mount::host(&folder).unwrap()].map(|mount| mounted(mount.quota(quota))) {
            let (mut random, mut model) = (Rng::with_seed(seed), BTreeMap::<String, Vec<u8>>::new());
            for step in 0..STEPS {
                let [name, other] = [(); 2].map(|()| random.u8(..5).to_string());
                let bytes = vec![random.u8(..); random.usize(1..70)];
                let mut after = model.clone();
                let outcome = match random.u8(..5) {
                    0 | 1 => {
                        after.insert(name.clone(), bytes.clone());
                        fs.write(&name, &bytes)
                    }
                    _ if !model.contains_key(&name) => continue,
                    2 => {
                        after.get_mut(&name).unwrap().extend(&bytes);
                        fs.open(&name, OpenOptions::APPEND).and_then(|mut file| Ok(file.write_all(&bytes)?))
                    }
                    3 => {
                        let moved = after.remove(&name).unwrap();
                        after.insert(other.clone(), moved);
                        fs.rename(&name, &other)
                    }
                    _ => {
                        after.remove(&name);
                        fs.remove_file(&name)
                    }
                };
                let sizes = after.values().map(|content| content.len() as u64);
                let fits = sizes.clone().all(|size| size <= largest)
                    && sizes.sum::<u64>() <= total
                    && after.len() as u64 <= count;
                assert_eq!(outcome.is_ok(), fits, "seed {seed}, step {step}: {outcome:?}");
                match outcome {
                    Ok(()) => model = after,
                    Err(error) => assert!(matches!(error.kind(), ErrorKind::FileTooLarge | ErrorKind::NoSpace)),
                }
                let names = fs.read_dir(".").unwrap().into_iter().map(|entry| String::from_utf8(entry.name).unwrap());
                assert_eq!(names.map(|name| (name.clone(), fs.read(name).unwrap())).collect::<BTreeMap<_, _>>(), model);
            }
        }
    }
}
