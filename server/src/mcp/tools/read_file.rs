use std::io::{BufRead, BufReader, Read};
use std::num::NonZeroU64;
use std::ops::RangeInclusive;
use std::sync::Arc;

use data_encoding::BASE64;
use heimdall_engine::vfs::OpenOptions;
use heimdall_plots::pictures::{self, Preview};
use rmcp::model::{CallToolResult, ContentBlock};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Call, Effect, Tool, reply};
use crate::Failure;
use crate::mcp::paths::{Purpose, failure};
use crate::mcp::{Server, resources};

/// The most that one reply carries.
const LARGEST: u64 = 16 << 20;
/// The most that an image's pixels may take. A photograph of 60 megapixels fits.
const LARGEST_IMAGE: u64 = 256 << 20;

#[derive(Deserialize, JsonSchema)]
pub struct ReadFile {
    /// Relative to /workspace.
    path: String,
    /// The first line to read, counted from 1.
    start_line: Option<NonZeroU64>,
    /// The last line to read.
    end_line: Option<NonZeroU64>,
}

#[derive(JsonSchema, Serialize)]
pub struct Report {
    success: bool,
    content: Option<String>,
    /// "base64" when the file is not UTF-8 text.
    #[serde(skip_serializing_if = "Option::is_none")]
    encoding: Option<&'static str>,
    error: Option<String>,
}

impl Tool for ReadFile {
    const NAME: &str = "read_file";
    const TITLE: &str = "Read a file";
    const DESCRIPTION: &str = "Read a file of the workspace, or a range of its lines. An image comes as an image, \
        and another binary file as a blob. It also reads the files of long output that other replies name.";
    const EFFECT: Effect = Effect::Reads;
    type Report = Report;

    async fn call(self, server: &Arc<Server>, _: &Call) -> CallToolResult {
        let lines = self.start_line.map_or(1, u64::from)..=self.end_line.map_or(u64::MAX, u64::from);
        let found = |content, encoding| Report { success: true, content: Some(content), encoding, error: None };
        match content(server, &self.path, Some(lines).filter(|lines| *lines != (1..=u64::MAX))).map(String::from_utf8) {
            Ok(Ok(text)) => reply(text.clone(), &found(text, None)),
            Ok(Err(binary)) => {
                let (bytes, preview) = preview(binary.into_bytes()).await;
                if let Some(preview) = preview {
                    return self.picture(&bytes, &preview);
                }
                let bytes = &bytes[..];
                let text =
                    format!("{} is not UTF-8 text. Its {} bytes are attached as a blob.", self.path, bytes.len());
                let mut result = reply(text, &found(BASE64.encode(bytes), Some("base64")));
                result.content.push(ContentBlock::resource(resources::blob(bytes, &resources::file_uri(&self.path))));
                result
            }
            Err(reason) => reply(
                format!("Error: {reason}"),
                &Report { success: false, content: None, encoding: None, error: Some(reason) },
            ),
        }
    }
}

impl ReadFile {
    fn picture(&self, file: &[u8], preview: &Preview) -> CallToolResult {
        let ((width, height), (shown_width, shown_height)) = (preview.original_size, preview.size);
        let mut text = format!("{} is an image of {width} by {height} pixels", self.path);
        if preview.size != preview.original_size {
            text += &format!(", shown at {shown_width} by {shown_height}");
        }
        // A file that had to be made smaller would be too much for the report as well.
        let content = (preview.bytes == file).then(|| BASE64.encode(file));
        let report = Report { success: true, encoding: content.as_ref().map(|_| "base64"), content, error: None };
        let mut result = reply(text + ".", &report);
        result.content.push(ContentBlock::image(BASE64.encode(&preview.bytes), preview.media_type));
        result
    }
}

/// Decoding a photograph takes too long for the server's own thread.
async fn preview(file: Vec<u8>) -> (Arc<[u8]>, Option<Preview>) {
    let file = Arc::<[u8]>::from(file);
    if !pictures::is_image(&file) {
        return (file, None);
    }
    let copy = file.clone();
    let decoded = tokio::task::spawn_blocking(move || pictures::preview(&copy, LARGEST_IMAGE).ok()).await;
    (file, decoded.ok().flatten())
}

pub fn content(server: &Server, given: &str, lines: Option<RangeInclusive<u64>>) -> Result<Vec<u8>, String> {
    let path = server.resolve(given, Purpose::Read)?;
    let read = || -> Result<Vec<u8>, Failure> {
        let mut file = BufReader::new(server.session.fs().open(&path, OpenOptions::READ)?);
        let mut bytes = Vec::new();
        match lines {
            Some(lines) => read_lines(&mut file, lines, &mut bytes)?,
            None => _ = file.take(LARGEST + 1).read_to_end(&mut bytes)?,
        }
        if bytes.len() as u64 > LARGEST {
            return Err(format!(
                "more than {}MB to read: ask for fewer lines with start_line and end_line",
                LARGEST >> 20
            )
            .into());
        }
        Ok(bytes)
    };
    read().map_err(|error| failure(given, error))
}

fn read_lines(file: &mut impl BufRead, lines: RangeInclusive<u64>, bytes: &mut Vec<u8>) -> Result<(), Failure> {
    let (start, end) = (*lines.start(), *lines.end());
    if end < start {
        return Err(format!("end_line {end} is before start_line {start}").into());
    }
    for line in 1..start {
        let passed = line - u64::from(file.skip_until(b'\n')? == 0);
        if file.fill_buf()?.is_empty() {
            return Err(format!("start_line {start} is past the end: the file has {passed} lines").into());
        }
    }
    let mut file = file.take(LARGEST + 1);
    for _ in lines {
        if file.read_until(b'\n', bytes)? == 0 {
            break;
        }
    }
    Ok(())
}
