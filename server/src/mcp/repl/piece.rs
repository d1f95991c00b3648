//! What the REPL's output and its replies are made of.

use data_encoding::BASE64;
use rmcp::model::{CallToolResult, ContentBlock};
use serde::{Deserialize, Serialize};

#[derive(Clone, Deserialize, Serialize)]
pub enum Piece {
    Text(String),
    /// Input that the code has read. Only pager views and bundles show it.
    Echo(String),
    Image(Picture),
}

#[derive(Clone, Deserialize, Serialize)]
pub struct Picture {
    /// Pictures with one number are states of one figure.
    pub figure: u64,
    pub png: Vec<u8>,
    pub path: Option<String>,
}

/// Text and images, in order.
#[derive(Default)]
pub struct Reply(Vec<Piece>);

impl Reply {
    pub fn text(&mut self, text: &str) {
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some(Piece::Text(last)) => last.push_str(text),
            _ => self.0.push(Piece::Text(text.into())),
        }
    }

    /// Text on a line of its own.
    pub fn line(&mut self, line: impl AsRef<str>) {
        if matches!(self.0.last(), Some(Piece::Text(last)) if !last.ends_with('\n')) {
            self.text("\n");
        }
        self.text(line.as_ref());
        self.text("\n");
    }

    /// It replaces an earlier state of its figure.
    pub fn image(&mut self, picture: Picture) {
        self.0.retain(|piece| !matches!(piece, Piece::Image(earlier) if earlier.figure == picture.figure));
        self.0.push(Piece::Image(picture));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

pub fn image_block(png: &[u8]) -> ContentBlock {
    ContentBlock::image(BASE64.encode(png), "image/png")
}

impl From<Reply> for CallToolResult {
    fn from(Reply(pieces): Reply) -> Self {
        let blocks = |piece| match piece {
            Piece::Text(text) | Piece::Echo(text) => [Some(ContentBlock::text(text)), None],
            Piece::Image(Picture { png, path, .. }) => {
                [Some(image_block(&png)), path.map(|path| ContentBlock::text(format!("[repl] figure saved: {path}\n")))]
            }
        };
        Self::success(if pieces.is_empty() {
            vec![ContentBlock::text("")]
        } else {
            pieces.into_iter().flat_map(blocks).flatten().collect()
        })
    }
}
