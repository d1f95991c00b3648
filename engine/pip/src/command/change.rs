//! `pip install` and `pip uninstall`.

use clap::Args;
use heimdall_command::Context;
use heimdall_fetch::python::{Metadata, Version, linux, parse_requirement};

use super::{Installer, inert};
use crate::built_in::{is_native_program, native_program_refusal};
use crate::catalog::Catalog;
use crate::project::Pyproject;
use crate::requirements::{NO_OTHER_INDEX, Wanted};
use crate::store::Store;
use crate::{Failure, PYTHON, install};

#[derive(Args)]
struct Names {
    /// A requirement such as `rich>=13`, or the path of a wheel or a project
    #[arg(value_name = "PACKAGE")]
    packages: Vec<String>,
    /// Take them from this requirements file
    #[arg(short, long, value_name = "FILE")]
    requirement: Vec<String>,
}

#[derive(Args)]
pub struct Install {
    #[command(flatten)]
    names: Names,
    /// Keep to the bounds in this file
    #[arg(short, long, value_name = "FILE")]
    constraint: Vec<String>,
    /// Also look among the wheels of this folder
    #[arg(short, long, value_name = "DIR")]
    find_links: Vec<String>,
    /// Look nowhere else
    #[arg(long)]
    no_index: bool,
    /// Take the newest version of each named package
    #[arg(short = 'U', long)]
    upgrade: bool,
    /// Install the named packages again
    #[arg(long)]
    force_reinstall: bool,
    /// Leave the dependencies out
    #[arg(long)]
    no_deps: bool,
    /// Refuse a package for which the requirements give no hash
    #[arg(long)]
    require_hashes: bool,
    /// Resolve and scan, but change nothing
    #[arg(long)]
    dry_run: bool,
    #[arg(short, long, hide = true, aliases = ["extra-index-url", "trusted-host", "proxy"])]
    index_url: Vec<String>,
    /// Install the project in this folder so that its code is imported from there
    #[arg(short, long, value_name = "DIR")]
    editable: Vec<String>,
    /// Install a dependency group of pyproject.toml
    #[arg(long, value_name = "[FILE:]NAME")]
    group: Vec<String>,
    /// Bounds from a lock file, for `uv`.
    #[arg(long, hide = true)]
    locked_to: Vec<String>,
}

#[derive(Args)]
pub struct Uninstall {
    #[command(flatten)]
    names: Names,
    /// Accepted; nothing is asked
    #[arg(short, long)]
    yes: bool,
}

impl Names {
    fn read(&self, mut wanted: Wanted, context: &Context) -> Result<Wanted, Failure> {
        if self.packages.is_empty() && self.requirement.is_empty() && wanted.requirements.is_empty() {
            return Err("name at least one package, or a file with -r".into());
        }
        self.packages.iter().try_for_each(|text| wanted.add(text, context))?;
        self.requirement.iter().try_for_each(|file| wanted.read(file, false, context))?;
        let markers = linux(&Version::new(PYTHON));
        wanted.requirements.retain(|requirement| requirement.evaluate_markers(&markers, &[]));
        Ok(wanted)
    }
}

/// A linter among a project's tools is no reason to do without the rest. Asked for alone, it is an error.
fn leave_out_native_programs(wanted: &mut Wanted, context: &Context) -> Result<(), Failure> {
    let markers = linux(&Version::new(PYTHON));
    let mut programs: Vec<_> = wanted.requirements.extract_if(.., |it| is_native_program(&it.name)).collect();
    for asked in &wanted.requirements {
        let needed = wanted.project(&asked.name).into_iter().flat_map(|project| &project.metadata.requires);
        programs.extend(
            needed.filter(|it| is_native_program(&it.name) && it.evaluate_markers(&markers, &asked.extras)).cloned(),
        );
    }
    for program in programs {
        if wanted.requirements.is_empty() {
            return Err(native_program_refusal(&program.name).into());
        }
        context.warn(format_args!("warning: left out: {}", native_program_refusal(&program.name)));
    }
    Ok(())
}

impl Install {
    pub(super) fn run(mut self, installer: &Installer, store: &Store, context: &Context) -> Result<String, Failure> {
        if !self.index_url.is_empty() {
            return Err(NO_OTHER_INDEX.into());
        }
        let mut wanted = Wanted::default();
        self.editable.iter().try_for_each(|folder| wanted.add_project(folder, true, context))?;
        for group in &self.group {
            let (file, name) = group.rsplit_once(':').unwrap_or(("pyproject.toml", group));
            self.names.packages.extend(Pyproject::read(file, context.fs())?.group(name)?);
        }
        let (mut wanted, mut report) = (self.names.read(wanted, context)?, String::new());
        self.constraint.iter().try_for_each(|file| wanted.read(file, true, context))?;
        wanted.constraints.extend(self.locked_to.iter().filter_map(|pin| parse_requirement(pin).ok()));
        leave_out_native_programs(&mut wanted, context)?;
        self.find_links.iter().try_for_each(|folder| wanted.find_links(folder, context.fs()))?;
        wanted.no_index |= self.no_index;
        wanted.requires_hashes |= self.require_hashes;
        wanted.requirements.retain(|requirement| {
            let provider = store.built_in.provider(&requirement.name);
            if let Some(unmet) = store.built_in.unmet_pin(requirement) {
                context.warn(format_args!("warning: {unmet}"));
            } else if let Some(provider) = provider {
                report += &format!("Requirement already satisfied: {} ({provider})\n", requirement.name);
            }
            provider.is_none()
        });

        let mut catalog = Catalog::new(context, &installer.fetcher, store, &wanted);
        (catalog.upgrades, catalog.skips_dependencies) = (self.upgrade, self.no_deps);
        catalog.may_replace.set(self.upgrade);
        let wheels = install::gather(&catalog, store, &wanted, self.force_reinstall, context)?;
        let is_unchanged =
            |package| catalog.is_requested(package) && wheels.iter().all(|it| &it.metadata.package != package);
        for (package, installed) in store.packages.iter().filter(|(package, _)| is_unchanged(*package)) {
            report += &format!("Requirement already satisfied: {package} ({})\n", installed.metadata.version);
        }
        if wheels.is_empty() {
            return Ok(report);
        }
        for warning in install::install(&wheels, store, &installer.policy, self.dry_run, context)? {
            context.warn(format_args!("warning: {}", inert(&warning)));
        }
        let markers = linux(&Version::new(PYTHON));
        for Metadata { package, requires, .. } in wheels.iter().map(|wheel| &wheel.metadata) {
            let needed = requires.iter().filter(|requirement| requirement.evaluate_markers(&markers, &[]));
            for unmet in needed.filter_map(|requirement| store.built_in.unmet_pin(requirement)) {
                context.warn(format_args!("warning: for {package}, {unmet}"));
            }
        }
        for wheel in wheels.iter().filter(|wheel| wheel.has_native_program) {
            context.warn(format_args!("warning: {} brings a native program, which is left out", wheel.metadata.name));
        }
        for wheel in wheels.iter().filter(|wheel| wheel.is_stripped && !wheel.has_native_program) {
            report += &format!("{} runs as pure Python: its native part is left out\n", wheel.metadata.name);
        }
        let verb = if self.dry_run { "Would install" } else { "Successfully installed" };
        Ok(format!(
            "{report}{verb}{}\n",
            wheels.iter().map(|wheel| format!(" {}", label(&wheel.metadata))).collect::<String>()
        ))
    }
}

impl Uninstall {
    pub(super) fn run(self, store: &Store, context: &Context) -> Result<String, Failure> {
        let (mut going, mut report) = (Vec::new(), String::new());
        for name in
            self.names.read(Wanted::default(), context)?.requirements.into_iter().map(|requirement| requirement.name)
        {
            match (store.packages.get(&name), store.built_in.provider(&name)) {
                _ if going.contains(&name) => {}
                (Some(installed), _) => {
                    report += &format!("Successfully uninstalled {}\n", label(&installed.metadata));
                    going.push(name);
                }
                (None, Some(provider)) => context.warn(format_args!("warning: skipping {name}, as it is {provider}")),
                (None, None) => context.warn(format_args!("warning: skipping {name}, as it is not installed")),
            }
        }
        if !going.is_empty() {
            store.prepare(&[], &going, context.cancel())?.commit()?;
        }
        Ok(report)
    }
}

fn label(metadata: &Metadata) -> String {
    format!("{}-{}", metadata.name, metadata.version)
}
