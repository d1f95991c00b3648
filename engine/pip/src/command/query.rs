//! `pip list`, `pip freeze` and `pip show`.

use clap::{Args, ValueEnum};
use heimdall_fetch::python::{Metadata, PackageName, Version, linux};

use crate::store::{SITE, Store};
use crate::{Failure, PYTHON};

const OWN: &str = "built in (Heimdall's own subset)";

#[derive(Args)]
pub struct List {
    #[arg(long, default_value = "columns")]
    format: Format,
}

#[derive(Clone, ValueEnum)]
enum Format {
    Columns,
    Freeze,
    Json,
}

#[derive(Args)]
pub struct Show {
    #[arg(required = true, value_name = "PACKAGE")]
    packages: Vec<String>,
    /// List its files too
    #[arg(short, long)]
    files: bool,
}

/// Each name with its version, and a note.
fn rows(store: &Store) -> Vec<(String, String, &'static str)> {
    let installed = store.packages.values().map(|it| (it.metadata.name.clone(), it.metadata.version.to_string(), ""));
    let mut rows: Vec<_> =
        installed.chain(store.built_in.packages().map(|it| (it.0.into(), it.1.into(), OWN))).collect();
    rows.sort_by_key(|row| row.0.to_lowercase());
    rows
}

pub fn freeze(store: &Store) -> String {
    store.packages.values().map(|it| format!("{}=={}\n", it.metadata.name, it.metadata.version)).collect()
}

impl List {
    pub fn run(&self, store: &Store) -> String {
        let rows = rows(store);
        match self.format {
            Format::Freeze => rows.iter().map(|(name, version, _)| format!("{name}=={version}\n")).collect(),
            Format::Json => {
                let object = |(name, version, note): &(String, String, &str)| serde_json::json!({"name": name, "version": version, "built_in": !note.is_empty()});
                format!("{}\n", serde_json::Value::from_iter(rows.iter().map(object)))
            }
            Format::Columns => {
                let (left, right) =
                    rows.iter().fold((7, 7), |most, row| (most.0.max(row.0.len()), most.1.max(row.1.len())));
                let heading = [("Package".into(), "Version".into(), ""), ("-".repeat(left), "-".repeat(right), "")];
                let line = |(name, version, note): &(String, String, &str)| {
                    format!("{}\n", format!("{name:left$} {version:right$} {note}").trim_end())
                };
                heading.iter().chain(&rows).map(line).collect()
            }
        }
    }
}

impl Show {
    pub fn run(&self, store: &Store) -> Result<String, Failure> {
        let pages: Result<Vec<_>, _> = self.packages.iter().map(|name| self.describe(&name.parse()?, store)).collect();
        Ok(pages?.join("---\n"))
    }

    fn describe(&self, package: &PackageName, store: &Store) -> Result<String, Failure> {
        if let Some((name, version)) = store.built_in.packages().find(|(name, _)| *name == package.as_ref()) {
            return Ok(format!("Name: {name}\nVersion: {version}\nSummary: {OWN}\n"));
        }
        let installed = store.packages.get(package).ok_or(format!("{package} is not installed"))?;
        let markers = linux(&Version::new(PYTHON));
        let needs = |metadata: &Metadata| -> Vec<_> {
            metadata
                .requires
                .iter()
                .filter(|it| it.evaluate_markers(&markers, &[]))
                .map(|it| it.name.to_string())
                .collect()
        };
        let users = store.packages.values().filter(|it| needs(&it.metadata).contains(&package.to_string()));
        let Metadata { name, version, summary, .. } = &installed.metadata;
        let mut page = format!(
            "Name: {name}\nVersion: {version}\nSummary: {summary}\nLocation: {SITE}\nRequires: {}\nRequired-by: {}\n",
            needs(&installed.metadata).join(", "),
            users.map(|it| it.metadata.name.as_str()).collect::<Vec<_>>().join(", "),
        );
        page.extend(installed.editable.iter().take(1).map(|folder| format!("Editable, and imported from: {folder}\n")));
        if self.files {
            page += "Files:\n";
            page.extend(store.files_of(installed)?.iter().map(|file| format!("  {file}\n")));
        }
        Ok(page)
    }
}
