//! An install from start to end: resolve, download, scan, try, and only then commit.

use heimdall_command::Context;
use heimdall_fetch::ErrorKind;
use heimdall_fetch::python::{File, Resolved, Version, parse_requirement, resolve};
use heimdall_scanner::Policy;

use super::built_in::native_program_refusal;
use super::catalog::{Catalog, Download};
use super::requirements::Wanted;
use super::store::Store;
use super::wheel::Wheel;
use super::{Failure, PYTHON, output, vet};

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
    let files = chosen
        .iter()
        .filter(is_new)
        .filter(|it| wanted.project(&it.package).is_none())
        .map(|it| catalog.wheel(&it.package, &it.version));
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
            _ if wheel.has_native_program
                && matches!(&wanted.requirements[..], [only] if only.name == file.package) =>
            {
                Err(native_program_refusal(&file.package).into())
            }
            _ if wheel.is_stripped && wheel.modules().is_empty() => {
                Err(store.built_in.needs_native_code(file.package.as_ref()).into())
            }
            _ => Ok(wheel),
        }
    };
    let projects = wanted.projects.iter().filter(|project| reinstalls || !store.has_editable(project));
    files.iter().zip(downloads).map(unpack).chain(projects.cloned().map(Ok)).collect()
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
    let (status, output) = output::of(argv, context)?;
    let (refusal, cause) = (
        store.built_in.needs_native_code(wheel.metadata.package.as_ref()),
        output.lines().rfind(|line| line.contains("Error")),
    );
    if status == 0 { Ok(()) } else { Err(format!("{refusal} ({:.200})", cause.unwrap_or("it does not import")).into()) }
}
