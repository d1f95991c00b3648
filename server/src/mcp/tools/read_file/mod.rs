mod content;
mod page;

use std::io::Read;
use std::num::NonZeroU64;
use std::sync::Arc;

use data_encoding::BASE64;
use encoding_rs::{Encoding, UTF_8};
use heimdall_engine::vfs::{File, OpenOptions};
use heimdall_plots::pictures;
use rmcp::model::{CallToolResult, ContentBlock};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::sync::Semaphore;

use self::content::Content;
use self::page::{Page, Position};
use super::{Call, Effect, Tool, failed, reply, with_images};
use crate::Failure;
use crate::mcp::paths::{failure, shown};
use crate::mcp::{Server, describe, long_output};

/// The start of a file, by which its kind is judged.
const SAMPLE: u64 = 8 << 10;
const MAX_IMAGE_FILE: u64 = 16 << 20;
/// The most that an image's pixels may take. A photograph of 60 megapixels fits.
const MAX_PIXEL_BYTES: u64 = 256 << 20;

/// One image is decoded at a time, also when calls are cancelled, because each may take that much.
static DECODER: Semaphore = Semaphore::const_new(1);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReadFile {
    /// Absolute, or relative to /workspace.
    path: String,
    /// The first line to read, counted from 1.
    start_line: Option<NonZeroU64>,
    /// The last line to read.
    end_line: Option<NonZeroU64>,
    /// The first character of the first line to read, counted from 1.
    start_column: Option<NonZeroU64>,
    /// Such as windows-1252 or shift_jis. UTF-8 and UTF-16 need not be named.
    encoding: Option<String>,
}

#[derive(Default, Serialize)]
struct Report {
    success: bool,
    /// Only text has any.
    content: Option<String>,
    /// That of the file, unless it is UTF-8.
    #[serde(skip_serializing_if = "Option::is_none")]
    encoding: Option<&'static str>,
    error: Option<String>,
    /// The arguments with which to read on.
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<Position>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

impl Tool for ReadFile {
    const NAME: &str = "read_file";
    const TITLE: &str = "Read a file";
    const EFFECT: Effect = Effect::Reads;
    type Report = ();

    fn description(_: &Server) -> String {
        format!(
            "Read a text file, or a range of its lines. A reply has at most {}, and then says how to read on. An image \
             of up to {} comes as an image, and another binary file is described. It reaches all that bash does, such \
             as /tmp, installed packages and the files of long output that other replies name.",
            describe::size(long_output::SHOWN as u64),
            describe::size(MAX_IMAGE_FILE),
        )
    }

    async fn call(self, server: &Arc<Server>, _: &Call) -> CallToolResult {
        let read = match server.resolve_file(&self.path) {
            Ok(path) => self.read(server, &path).await.map_err(|error| failure(&self.path, error)),
            Err(reason) => Err(reason),
        };
        read.unwrap_or_else(|reason| {
            failed(format!("Error: {reason}"), &Report { error: Some(reason), ..Report::default() })
        })
    }
}

impl ReadFile {
    async fn read(&self, server: &Server, path: &[u8]) -> Result<CallToolResult, Failure> {
        let named =
            self.encoding.as_deref().filter(|name| !name.is_empty()).map(content::encoding_named).transpose()?;
        let mut file = server.session.fs().open(path, OpenOptions::READ)?;
        let (size, mut sample) = (file.metadata()?.len, Vec::new());
        (&mut file).take(SAMPLE).read_to_end(&mut sample)?;
        let is_whole = (sample.len() as u64) < SAMPLE;
        let kind = match Content::of(&sample, is_whole, named) {
            Content::Text(encoding) => return self.text(sample.chain(file), size, encoding, named.is_some()),
            Content::Binary(kind) => kind,
        };
        let advice = if pictures::is_image(&sample) {
            match self.image(sample, file, size).await {
                Ok(result) => return Ok(result),
                Err(error) => format!("It cannot be shown as an image: {error}."),
            }
        } else {
            "Open it with Python, or with a command such as unzip, tar or xxd. If it is text, pass encoding.".into()
        };
        let note =
            format!("{} is a binary file of {size} bytes ({kind}), so it is not shown. {advice}", shown(&self.path));
        Ok(described(note))
    }

    fn text(
        &self,
        file: impl Read,
        size: u64,
        encoding: &'static Encoding,
        is_named: bool,
    ) -> Result<CallToolResult, Failure> {
        let [start_line, start_column] = [self.start_line, self.start_column].map(|it| it.map_or(1, u64::from));
        let end_line = self.end_line.map_or(u64::MAX, u64::from);
        let page = Page::read(file, encoding, Position { start_line, start_column }, end_line)?;

        let mut notes = Vec::new();
        if let Some(line) = page.malformed_line {
            let problem = format!("line {line} is not valid {}", encoding.name());
            if !is_named {
                return Err(format!(
                    "{problem}. Pass the file's encoding, such as \"windows-1252\", or \"{}\" to see the bad bytes as \u{fffd}",
                    encoding.name().to_lowercase()
                )
                .into());
            }
            notes.push(format!("Bad bytes are shown as \u{fffd}: {problem}."));
        }
        if let Some(Position { start_line, start_column }) = page.next {
            let column = if start_column > 1 { format!(" and start_column={start_column}") } else { String::new() };
            notes.push(format!(
                "The reply is truncated; the file has {size} bytes. To read on, call again with start_line={start_line}{column}."
            ));
        }
        let note = (!notes.is_empty()).then(|| notes.join(" "));
        let gap = if page.text.ends_with('\n') { "" } else { "\n" };
        let text = note.as_ref().map_or_else(|| page.text.clone(), |note| format!("{}{gap}...[{note}]...", page.text));
        let encoding = (encoding != UTF_8).then(|| encoding.name());
        Ok(reply(
            text,
            &Report { success: true, content: Some(page.text), encoding, error: None, next: page.next, note },
        ))
    }

    /// `bytes` is what has been read of `file`.
    async fn image(&self, mut bytes: Vec<u8>, file: File, size: u64) -> Result<CallToolResult, Failure> {
        if size > MAX_IMAGE_FILE {
            return Err(format!("it is larger than {}", describe::size(MAX_IMAGE_FILE)).into());
        }
        let turn = DECODER.acquire().await?;
        // Decoding a photograph takes too long for the server's own thread.
        let decode = move || {
            let _turn = turn;
            file.take(MAX_IMAGE_FILE).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
            pictures::preview(&bytes, MAX_PIXEL_BYTES).map_err(|error| error.to_string())
        };
        let preview = tokio::task::spawn_blocking(decode).await??;
        let ((width, height), (shown_width, shown_height)) = (preview.original_size, preview.size);
        let mut note = format!("{} is an image of {width} by {height} pixels", self.path);
        if preview.size != preview.original_size {
            note += &format!(", shown at {shown_width} by {shown_height}");
        }
        let image = ContentBlock::image(BASE64.encode(&preview.bytes), preview.media_type);
        Ok(with_images(described(note + "."), vec![image]))
    }
}

/// The reply for a file that is not text.
fn described(note: String) -> CallToolResult {
    reply(note.clone(), &Report { success: true, note: Some(note), ..Report::default() })
}
