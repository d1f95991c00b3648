//! Cutting long output to its head and tail, with the whole of it in a file.

use heimdall_engine::vfs::{self, Vfs};

pub const FOLDER: &str = "/tmp/heimdall-output";
/// The bytes of one stream that a reply shows.
const SHOWN: usize = 24_000;
const KEPT_FILES: usize = 20;
const KEPT_BYTES: u64 = 128 << 20;

/// `kind` ends the file's name.
pub fn shorten(text: String, kind: &str, fs: &Vfs) -> String {
    if text.len() <= SHOWN {
        return text;
    }
    let (head, tail) =
        (&text[..text.floor_char_boundary(SHOWN * 2 / 3)], &text[text.ceil_char_boundary(text.len() - SHOWN / 3)..]);
    // Whole lines, unless that would cost much of what is shown.
    let head = head.rfind('\n').filter(|&at| at > head.len() / 2).map_or(head, |at| &head[..at]);
    let tail = tail.find('\n').filter(|&at| at < tail.len() / 2).map_or(tail, |at| &tail[at + 1..]);
    let rest = match save(&text, kind, fs) {
        Ok(path) => format!("full output: {path}"),
        Err(error) => format!("the full output could not be saved: {error}"),
    };
    let (cut, lines) = (text.len() - head.len() - tail.len(), text.lines().count());
    format!("{head}\n...[{cut} bytes truncated, of {} bytes in {lines} lines; {rest}]...\n{tail}", text.len())
}

fn save(text: &str, kind: &str, fs: &Vfs) -> vfs::Result<String> {
    fs.create_dir_all(FOLDER)?;
    let number = |name: &str| name.split('.').next()?.parse::<u32>().ok();
    let names = fs.read_dir(FOLDER)?.into_iter().filter_map(|entry| String::from_utf8(entry.name).ok());
    let mut earlier: Vec<_> = names.filter_map(|name| Some((number(&name)?, format!("{FOLDER}/{name}")))).collect();
    earlier.sort_by(|a, b| b.cmp(a));
    let mut total = text.len() as u64;
    for (age, (_, path)) in earlier.iter().enumerate() {
        total += fs.symlink_metadata(path)?.len;
        // The newest may belong to this very reply.
        if age + 1 >= KEPT_FILES || (total > KEPT_BYTES && age > 0) {
            fs.remove_all(path)?;
        }
    }
    let path = format!("{FOLDER}/{}.{kind}", earlier.first().map_or(1, |(newest, _)| u64::from(*newest) + 1));
    fs.write(&path, text).map(|()| path)
}
