//! `--debug-dir`: a folder of logs for each start of the server.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde_json::{Value, json};

use crate::config::DebugFolder;

/// It does nothing without a folder.
#[derive(Clone, serde::Deserialize, serde::Serialize)]
pub struct DebugLog(Option<PathBuf>);

impl DebugLog {
    pub fn create(folder: Option<&DebugFolder>) -> Result<Self, String> {
        let folder = folder.map(|folder| match folder {
            DebugFolder::Exactly(folder) => folder.clone(),
            DebugFolder::Under(parent) => parent.join(format!("session-{}-{}", unix_ms(), std::process::id())),
        });
        // The logs hold the agent's code and data.
        let create = |folder: &Path| fs::DirBuilder::new().recursive(true).mode(0o700).create(folder);
        if let Some(folder) = &folder {
            create(folder).map_err(|error| format!("cannot make the debug folder {}: {error}", folder.display()))?;
        }
        Ok(Self(folder))
    }

    pub fn line(&self, file: &str, line: impl FnOnce() -> String) {
        let Some(folder) = &self.0 else { return };
        let append = || -> io::Result<()> {
            File::options().create(true).append(true).open(folder.join(file))?.write_all((line() + "\n").as_bytes())
        };
        if let Err(error) = append() {
            tracing::warn!("cannot write the debug log {file}: {error}");
        }
    }

    pub fn record(&self, file: &str, event: &str, payload: impl FnOnce() -> Value) {
        self.line(file, || json!({ "unix_ms": unix_ms(), "event": event, "payload": payload() }).to_string());
    }

    pub fn event(&self, event: &str, payload: impl FnOnce() -> Value) {
        self.record("events.jsonl", event, payload);
    }

    /// A message of the protocol, as it was on the wire.
    pub fn message(&self, direction: &str, line: &[u8]) {
        let text = || String::from_utf8_lossy(line).into();
        self.record("wire.jsonl", direction, || serde_json::from_slice(line).unwrap_or_else(|_| text()));
    }
}

fn unix_ms() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
}
