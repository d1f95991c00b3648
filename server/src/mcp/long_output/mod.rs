//! Cutting long output to its head and tail, with the whole of it in a file.
//!
//! Clients cut what is too long for them, and do not say how to get the rest. So a reply stays below their limits.

mod store;

use std::cell::OnceCell;

use heimdall_engine::vfs::{self, Vfs};

pub use self::store::Store;

const FOLDER: &str = "/tmp/heimdall-output";
/// The bytes of one stream or file that a reply shows.
pub const SHOWN: usize = 24_000;
/// The bytes of JSON for all of a reply's output. Codex cuts a reply at 48,000, and Claude Code hides one of 50,000.
pub const REPLY: usize = 40_000;
/// The same for the text of an error, which Claude Code cuts at 10,000. It leaves room for a network sandbox's key.
pub const ERROR: usize = 9_400;
/// The most that the line between a head and a tail takes.
const MARKER: usize = 250;
const KEPT_FILES: u64 = 20;
const KEPT_BYTES: u64 = 128 << 20;

/// One of the texts in a reply. It is saved the first time that it has to be cut.
pub struct Part {
    text: String,
    kind: &'static str,
    saved: OnceCell<String>,
}

impl Part {
    pub fn new(text: String, kind: &'static str) -> Self {
        Self { text, kind, saved: OnceCell::new() }
    }

    /// The size of what it would show if it were alone.
    fn demand(&self) -> usize {
        json_size(&self.text.as_bytes()[..self.text.len().min(SHOWN)])
            + if self.text.len() > SHOWN { MARKER } else { 0 }
    }

    /// At most `room` bytes of JSON.
    pub fn cut(&self, room: usize, fs: &Vfs) -> String {
        let text = self.text.as_str();
        if text.len() <= SHOWN && json_size(text.as_bytes()) <= room {
            return text.into();
        }
        // Where room is short, as in an error, the end says the most.
        let (room, head_thirds) = (room.saturating_sub(MARKER), if room > ERROR { 2 } else { 1 });
        let head = fitting(text.bytes().take(SHOWN * head_thirds / 3), room * head_thirds / 3);
        let tail = fitting(text.bytes().rev().take(SHOWN * (3 - head_thirds) / 3), room * (3 - head_thirds) / 3);
        let (head, tail) =
            (&text[..text.floor_char_boundary(head)], &text[text.ceil_char_boundary(text.len() - tail)..]);
        let head = whole_first_lines(head).map_or(head, |lines| &lines[..lines.len() - 1]);
        let tail = whole_last_lines(tail).unwrap_or(tail);
        let rest = self.saved.get_or_init(|| keep(text, self.kind, fs));
        let (cut, lines) = (text.len() - head.len() - tail.len(), text.lines().count());
        format!("{head}\n...[{cut} bytes truncated, of {} bytes in {lines} lines; {rest}]...\n{tail}", text.len())
    }
}

/// The start of a text without its last, unfinished line, unless that would cost half of it.
pub fn whole_first_lines(head: &str) -> Option<&str> {
    head.rfind('\n').map(|at| &head[..=at]).filter(|lines| lines.len() > head.len() / 2)
}

/// The end of a text without its first, unfinished line, unless that would cost half of it.
pub fn whole_last_lines(tail: &str) -> Option<&str> {
    tail.split_once('\n').map(|(_, lines)| lines).filter(|lines| lines.len() > tail.len() / 2)
}

/// Fits the parts into `room` together. The short ones stay whole, and the long ones share what is left.
pub fn share<const N: usize>(parts: &[Part; N], mut room: usize, fs: &Vfs) -> [String; N] {
    let mut by_demand: [_; N] = std::array::from_fn(|index| (parts[index].demand(), index));
    by_demand.sort_unstable();
    let mut shares = [0; N];
    for (served, (demand, index)) in by_demand.into_iter().enumerate() {
        shares[index] = room / (N - served);
        if served + 1 < N {
            shares[index] = shares[index].min(demand);
        }
        room -= shares[index];
    }
    std::array::from_fn(|index| parts[index].cut(shares[index], fs))
}

/// How many of these bytes fit into `room` bytes of a JSON string, which is what most clients show the model.
pub fn fitting(bytes: impl Iterator<Item = u8>, room: usize) -> usize {
    let mut used = 0;
    let fits = |&byte: &u8| {
        used += escaped_size(byte);
        used <= room
    };
    bytes.take_while(fits).count()
}

pub fn json_size(bytes: &[u8]) -> usize {
    bytes.iter().copied().map(escaped_size).sum()
}

fn escaped_size(byte: u8) -> usize {
    match byte {
        b'"' | b'\\' | b'\n' | b'\r' | b'\t' => 2,
        0..0x20 => 6,
        _ => 1,
    }
}

/// Saves the text, and says where. `kind` ends the file's name.
pub fn keep(text: &str, kind: &str, fs: &Vfs) -> String {
    match save(text, kind, fs) {
        Ok(path) => format!("full output: {path}"),
        Err(error) => format!("the full output could not be saved: {error}"),
    }
}

fn save(text: &str, kind: &str, fs: &Vfs) -> vfs::Result<String> {
    let store = Store { fs, folder: FOLDER, prefix: "", max_entries: KEPT_FILES, max_bytes: KEPT_BYTES };
    let number = store.next_number()?;
    // The newest may belong to this very reply.
    store.make_room(number, text.len() as u64, 1)?;
    let path = format!("{FOLDER}/{number}.{kind}");
    fs.write(&path, text).map(|()| path)
}
