//! An install from start to end: resolve, download, scan, try, and only then commit.

use heimdall_command::{Context, Descriptors, Environment, Io, Stream};
use heimdall_fetch::ErrorKind;
use heimdall_fetch::python::{File, Resolved, Version, parse_requirement, resolve};
use heimdall_scanner::Policy;
use heimdall_vfs::{Limit, Mount, OpenOptions, Quota, Vfs};

use super::catalog::{Catalog, Download};
use super::requirements::Wanted;
use super::store::Store;
use super::wheel::Wheel;
use super::{Failure, PYTHON, vet};

const LOG: Quota = Quota::whole(Limit::new(1 << 20, ""), Limit::new(1 << 20, ""));

/// The wheels to add, unpacked and not yet scanned.
pub fn gather(
    catalog: &Catalog,
    store: &Store,
    wanted: &Wanted,
    reinstalls: bool,
    context: &Context,
) -> Result<Vec<Wheel>, Failure> {
    let is_new = |Resolved { package, version, .. }: &&Resolved| {
        store.packages.get(package).is_none_or(|installed| &installed.metadata.version != version)
            || catalog.is_named(package)
            || reinstalls && catalog.is_requested(package)
    };
    let chosen = choose(catalog, store, wanted)?;
    let files = chosen.iter().filter(is_new).map(|it| catalog.wheel(&it.package, &it.version));
    let files: Vec<_> = files.collect::<Result<_, _>>()?;
    let downloads: Vec<_> = files.iter().map(|file| catalog.download(file)).collect();
    let unpack = |(file, download): (&File, Download)| {
        let content = download()?;
        check_hashes(file, &content, wanted)?;
        let wheel = Wheel::unpack(file, &content, context.cancel())?;
        match &wheel.metadata.requires_python {
            Some(python) if !python.contains(&Version::new(PYTHON)) => {
                Err(format!("{} requires Python {python}, and this is 3.14", file.file_name).into())
            }
            _ if wheel.is_stripped && wheel.modules().is_empty() => {
                Err(store.built_in.needs_native_code(file.package.as_ref()).into())
            }
            _ => Ok(wheel),
        }
    };
    files.iter().zip(downloads).map(unpack).collect()
}

/// Gives the warnings.
pub fn install(
    wheels: &[Wheel],
    store: &Store,
    policy: &Policy,
    is_dry: bool,
    context: &Context,
) -> Result<Vec<String>, Failure> {
    let mut warnings = vet::vet(wheels, policy, context.cancel())?;
    if is_dry {
        return Ok(warnings);
    }
    let change = store.prepare(wheels, &[], context.cancel())?;
    for wheel in wheels.iter().filter(|wheel| wheel.is_stripped) {
        try_import(wheel, store, &change.folder(), context)?;
    }
    context.cancel().check()?;
    change.commit()?;
    let replaced = wheels.iter().filter_map(|wheel| {
        let old = &store.packages.get(&wheel.metadata.package)?.metadata;
        (old.version != wheel.metadata.version).then_some(old)
    });
    warnings.extend(replaced.map(|old| {
        format!(
            "{} {} was replaced; a Python that has imported it keeps the old one until it is reset",
            old.package, old.version
        )
    }));
    Ok(warnings)
}

/// The installed packages take part, so that an install cannot break one of them.
fn choose(catalog: &Catalog, store: &Store, wanted: &Wanted) -> Result<Vec<Resolved>, Failure> {
    let mut requirements = wanted.requirements.clone();
    for package in store.packages.keys() {
        requirements.push(parse_requirement(package.as_ref())?);
    }
    Ok(match resolve(&requirements, catalog, &catalog.markers) {
        Err(error)
            if matches!(error.kind(), ErrorKind::Conflict | ErrorKind::NotFound) && !store.packages.is_empty() =>
        {
            catalog.may_replace.set(true);
            resolve(&requirements, catalog, &catalog.markers)
        }
        resolved => resolved,
    }?)
}

fn check_hashes(file: &File, content: &[u8], wanted: &Wanted) -> Result<(), Failure> {
    match wanted.hashes.get(&file.package) {
        Some(hashes) if hashes.iter().any(|hash| hash.matches(content)) => Ok(()),
        Some(hashes) => Ok(hashes[0].check(&file.file_name, content)?),
        None if wanted.requires_hashes || !wanted.hashes.is_empty() => {
            Err(format!("hashes are required, and the requirements give none for {}", file.package).into())
        }
        None => Ok(()),
    }
}

/// Whether a package works without its native part shows only when it is imported.
fn try_import(wheel: &Wheel, store: &Store, folder: &str, context: &Context) -> Result<(), Failure> {
    let argv =
        ["/bin/python3", "-I", "-m", "_heimdall.trial", folder].map(String::from).into_iter().chain(wheel.modules());
    let log = Vfs::builder().mount("/log", Mount::memory().quota(LOG)).build()?.enter("/log")?;
    let errors = Stream::from(log.open("errors", OpenOptions::new().append(true).create(true))?);
    let io = Io::from(Descriptors::standard(Stream::null(), Stream::null(), errors)).cancel(context.cancel().clone());
    let status = context.programs().run(argv.map(Vec::from).collect(), context.fs(), &Environment::default(), io)?;
    let output = log.read("errors")?;
    let output = String::from_utf8_lossy(&output);
    let (refusal, cause) = (
        store.built_in.needs_native_code(wheel.metadata.package.as_ref()),
        output.lines().rfind(|line| line.contains("Error")),
    );
    if status == 0 { Ok(()) } else { Err(format!("{refusal} ({:.200})", cause.unwrap_or("it does not import")).into()) }
}
