//! Bundles: folders on the host that each hold one cell's output, within quotas.

use std::io::{self, Write};
use std::path::PathBuf;

use heimdall_engine::vfs::{self, Mount, OpenOptions, Vfs, path};
use serde::{Deserialize, Serialize};

use super::piece::{Picture, Piece};
use crate::mcp::long_output::Store;

/// Where the bundles' own filesystem has their folder.
const MOUNT: &str = "/bundles";
const PREFIX: &str = "output-";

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
    /// Opened at the first use, in each process.
    #[serde(skip)]
    fs: Option<Vfs>,
    /// The size of the earlier ones.
    earlier_bytes: u64,
    current: Bundle,
}

#[derive(Default, Deserialize, Serialize)]
struct Bundle {
    number: u64,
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

impl BundleQuota {
    fn store(self, fs: &Vfs) -> Store<'_> {
        Store { fs, folder: MOUNT, prefix: PREFIX, max_entries: self.count, max_bytes: self.total_bytes }
    }
}

impl Bundles {
    pub fn new(root: PathBuf, quota: BundleQuota) -> Self {
        Self { root, quota, fs: None, earlier_bytes: 0, current: Bundle::default() }
    }

    pub fn open(&mut self) {
        self.current = Bundle::default();
        self.attempt(|bundles, fs| {
            let store = bundles.quota.store(fs);
            bundles.current.number = store.next_number()?;
            bundles.earlier_bytes = store.make_room(bundles.current.number, 0, 0)?;
            Ok(fs.create_dir(bundles.current.name(), 0o777)?)
        });
    }

    pub fn append(&mut self, piece: &Piece) {
        let size = match piece {
            Piece::Text(text) | Piece::Echo(text) => text.len() as u64,
            // Once in the history, and once as the latest state.
            Piece::Image(picture) => 2 * picture.png.len() as u64,
        };
        self.attempt(|Self { quota, earlier_bytes, current, .. }, fs| {
            let most = quota.bytes.min(quota.total_bytes);
            let room = most.saturating_sub(current.bytes).min(size);
            current.bytes += room;
            if current.bytes + *earlier_bytes > quota.total_bytes {
                *earlier_bytes = quota.store(fs).make_room(current.number, current.bytes, 0)?;
            }
            match piece {
                Piece::Text(text) | Piece::Echo(text) => {
                    current.add_text(&text[..text.floor_char_boundary(room as usize)], fs)?;
                }
                Piece::Image(picture) if room == size => current.add_image(picture, fs)?,
                Piece::Image(_) => {}
            }
            if room < size { Err(io::Error::other(format!("a bundle holds at most {most} bytes"))) } else { Ok(()) }
        });
    }

    pub fn note(&mut self, line: &str) {
        if !self.current.figures.is_empty() {
            self.attempt(|bundles, fs| bundles.current.log(&format!("S {}\n", serde_json::Value::from(line)), fs));
        }
    }

    /// Where the reader finds it all.
    pub fn location(&mut self) -> String {
        let (fs, bundle) = (self.fs(), &mut self.current);
        let (label, name) = match (bundle.figures.is_empty(), bundle.text.bytes) {
            (true, _) => ("full output", "transcript.txt"),
            (false, 0) => ("output bundle images", "images"),
            (false, _) => ("ordered output bundle index", "events.log"),
        };
        if name == "events.log"
            && let Err(error) = fs.map_err(io::Error::from).and_then(|fs| bundle.log("", &fs))
        {
            bundle.closed.get_or_insert(error.to_string());
        }
        let omitted =
            bundle.closed.as_ref().map(|why| format!("later content omitted, as {why}; ")).unwrap_or_default();
        format!("{omitted}{label}: {}", self.root.join(bundle.name()).join(name).display())
    }

    /// Changes the current bundle, unless it is closed. A failure closes it.
    fn attempt(&mut self, change: impl FnOnce(&mut Self, &Vfs) -> io::Result<()>) {
        if self.current.closed.is_none() {
            let changed = self.fs().map_err(io::Error::from).and_then(|fs| change(self, &fs));
            self.current.closed = changed.err().map(|error| error.to_string());
        }
    }

    fn fs(&mut self) -> vfs::Result<Vfs> {
        let open = || Vfs::builder().mount(MOUNT, Mount::host(&self.root)?.unprotect_all()).build()?.enter(MOUNT);
        let fs = self.fs.clone().map_or_else(open, Ok)?;
        Ok(self.fs.insert(fs).clone())
    }
}

impl Bundle {
    fn name(&self) -> String {
        format!("{PREFIX}{:04}", self.number)
    }

    fn add_text(&mut self, text: &str, fs: &Vfs) -> io::Result<()> {
        fs.open(format!("{}/transcript.txt", self.name()), OpenOptions::APPEND)?.write_all(text.as_bytes())?;
        self.text.bytes += text.len() as u64;
        self.text.line_ends += text.bytes().filter(|&byte| byte == b'\n').count() as u64;
        self.text.ends_a_line = text.ends_with('\n');
        Ok(())
    }

    fn add_image(&mut self, picture: &Picture, fs: &Vfs) -> io::Result<()> {
        let index = self.figures.iter().position(|(figure, _)| *figure == picture.figure).unwrap_or_else(|| {
            self.figures.push((picture.figure, 0));
            self.figures.len() - 1
        });
        self.figures[index].1 += 1;
        let state = format!("images/history/{:03}/{:03}.png", index + 1, self.figures[index].1);
        for name in [&state, &format!("images/{:03}.png", index + 1)] {
            let file = format!("{}/{name}", self.name());
            fs.create_dir_all(path::dirname(file.as_bytes()))?;
            fs.write(file, &picture.png)?;
        }
        self.log(&format!("I {state}\n"), fs)
    }

    /// Adds a row to `events.log`, after one for the text since the last.
    fn log(&mut self, row: &str, fs: &Vfs) -> io::Result<()> {
        let mut log = fs.open(format!("{}/events.log", self.name()), OpenOptions::APPEND)?;
        if log.metadata()?.len == 0 {
            log.write_all(b"v1\ntext transcript.txt\nimages images/\n")?;
        }
        let (from, to) = (std::mem::replace(&mut self.logged, self.text), self.text);
        if to.bytes > from.bytes {
            let last_line = to.line_ends + u64::from(!to.ends_a_line);
            writeln!(log, "T lines={}-{last_line} bytes={}-{}", from.line_ends + 1, from.bytes, to.bytes)?;
        }
        log.write_all(row.as_bytes())
    }
}
