//! Bundles: folders on the host that each hold one cell's output, within quotas.

use std::collections::VecDeque;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::piece::{Picture, Piece};

#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub struct BundleQuota {
    pub count: u64,
    pub bytes: u64,
    pub total_bytes: u64,
}

#[derive(Deserialize, Serialize)]
pub struct Bundles {
    root: PathBuf,
    quota: BundleQuota,
    /// The earlier ones with their sizes, the oldest first.
    kept: VecDeque<(PathBuf, u64)>,
    opened: u32,
    current: Bundle,
}

#[derive(Default, Deserialize, Serialize)]
struct Bundle {
    folder: PathBuf,
    bytes: u64,
    /// Why it takes no more.
    closed: Option<String>,
    text: Extent,
    /// How much of the text `events.log` covers.
    logged: Extent,
    /// Each figure, with the number of its states.
    figures: Vec<(u64, u32)>,
}

#[derive(Clone, Copy, Default, Deserialize, Serialize)]
struct Extent {
    bytes: u64,
    line_ends: u64,
    ends_a_line: bool,
}

impl Bundles {
    pub fn new(root: PathBuf, quota: BundleQuota) -> Self {
        Self { root, quota, kept: VecDeque::new(), opened: 0, current: Bundle::default() }
    }

    pub fn open(&mut self) {
        if self.opened > 0 {
            self.kept.push_back((self.current.folder.clone(), self.current.bytes));
        }
        self.opened += 1;
        self.current = Bundle { folder: self.root.join(format!("output-{:04}", self.opened)), ..Bundle::default() };
        while self.kept.len() as u64 >= self.quota.count && self.prune() {}
    }

    pub fn append(&mut self, piece: &Piece) {
        if self.current.closed.is_some() {
            return;
        }
        let size = match piece {
            Piece::Text(text) | Piece::Echo(text) => text.len() as u64,
            // Once in the history, and once as the latest state.
            Piece::Image(picture) => 2 * picture.png.len() as u64,
        };
        let most = self.quota.bytes.min(self.quota.total_bytes);
        let room = most.saturating_sub(self.current.bytes).min(size);
        self.current.bytes += room;
        while self.current.bytes + self.kept.iter().map(|(_, bytes)| bytes).sum::<u64>() > self.quota.total_bytes
            && self.prune()
        {}
        let written = match piece {
            Piece::Text(text) | Piece::Echo(text) => {
                self.current.add_text(&text[..text.floor_char_boundary(room as usize)])
            }
            Piece::Image(picture) if room == size => self.current.add_image(picture),
            Piece::Image(_) => Ok(()),
        };
        self.current.closed = match written {
            Err(error) => Some(error.to_string()),
            Ok(()) => (room < size).then(|| format!("a bundle holds at most {most} bytes")),
        };
    }

    pub fn note(&mut self, line: &str) {
        if !self.current.figures.is_empty() && self.current.closed.is_none() {
            self.current.closed =
                self.current.log(&format!("S {}\n", serde_json::Value::from(line))).err().map(|it| it.to_string());
        }
    }

    /// Where the reader finds it all.
    pub fn location(&mut self) -> String {
        let bundle = &mut self.current;
        let (label, name) = match (bundle.figures.is_empty(), bundle.text.bytes) {
            (true, _) => ("full output", "transcript.txt"),
            (false, 0) => ("output bundle images", "images"),
            (false, _) => ("ordered output bundle index", "events.log"),
        };
        if name == "events.log"
            && let Err(error) = bundle.log("")
        {
            bundle.closed.get_or_insert(error.to_string());
        }
        let omitted =
            bundle.closed.as_ref().map(|why| format!("later content omitted, as {why}; ")).unwrap_or_default();
        format!("{omitted}{label}: {}", bundle.folder.join(name).display())
    }

    /// Removes the oldest, if there is one.
    fn prune(&mut self) -> bool {
        let Some((oldest, _)) = self.kept.pop_front() else { return false };
        if let Err(error) = fs::remove_dir_all(&oldest) {
            tracing::warn!("cannot remove {}: {error}", oldest.display());
        }
        true
    }
}

impl Bundle {
    fn add_text(&mut self, text: &str) -> io::Result<()> {
        self.create("transcript.txt", File::options().append(true))?.write_all(text.as_bytes())?;
        self.text.bytes += text.len() as u64;
        self.text.line_ends += text.bytes().filter(|&byte| byte == b'\n').count() as u64;
        self.text.ends_a_line = text.ends_with('\n');
        Ok(())
    }

    fn add_image(&mut self, picture: &Picture) -> io::Result<()> {
        let index = self.figures.iter().position(|(figure, _)| *figure == picture.figure).unwrap_or_else(|| {
            self.figures.push((picture.figure, 0));
            self.figures.len() - 1
        });
        self.figures[index].1 += 1;
        let state = format!("images/history/{:03}/{:03}.png", index + 1, self.figures[index].1);
        for name in [&state, &format!("images/{:03}.png", index + 1)] {
            self.create(name, File::options().write(true).truncate(true))?.write_all(&picture.png)?;
        }
        self.log(&format!("I {state}\n"))
    }

    /// Adds a row to `events.log`, after one for the text since the last.
    fn log(&mut self, row: &str) -> io::Result<()> {
        let mut log = self.create("events.log", File::options().append(true))?;
        if log.metadata()?.len() == 0 {
            log.write_all(b"v1\ntext transcript.txt\nimages images/\n")?;
        }
        let (from, to) = (std::mem::replace(&mut self.logged, self.text), self.text);
        if to.bytes > from.bytes {
            let last_line = to.line_ends + u64::from(!to.ends_a_line);
            writeln!(log, "T lines={}-{last_line} bytes={}-{}", from.line_ends + 1, from.bytes, to.bytes)?;
        }
        log.write_all(row.as_bytes())
    }

    fn create(&self, name: impl AsRef<Path>, options: &mut fs::OpenOptions) -> io::Result<File> {
        let path = self.folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.folder))?;
        options.create(true).open(path)
    }
}
