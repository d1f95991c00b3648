//! The walk through folders that `grep -r` and `rg` share.

use bstr::ByteSlice;
use heimdall_command::{Context, Outcome};
use heimdall_vfs::{Error, FileKind};

use crate::shared::walk::{Entry, Follow, Step, Walk};

/// The regular files and the folders below a root. The empty root is the working directory, shown without `./`.
pub(crate) struct Tree<'a> {
    context: &'a Context<'a>,
    walk: Walk<'a>,
    follow_links: bool,
    hidden_prefix: usize,
}

impl<'a> Tree<'a> {
    pub fn new(context: &'a Context<'a>, root: &[u8], follow_links: bool) -> Self {
        let (root, hidden_prefix) = if root.is_empty() { (&b"."[..], 2) } else { (root, 0) };
        let walk = Walk::new(context, root, if follow_links { Follow::Always } else { Follow::Operands });
        Self { context, walk, follow_links, hidden_prefix }
    }

    /// Does not enter the folder that came last.
    pub fn skip(&mut self) {
        self.walk.skip();
    }

    /// The next entry. `fail` hears of each path that cannot be read.
    pub fn advance(&mut self, mut fail: impl FnMut(&[u8], Error) -> Outcome<()>) -> Outcome<Option<Entry>> {
        while let Some(step) = self.walk.step()? {
            match step {
                Step::Visit(mut entry) if entry.depth > 0 => {
                    // A link that leads nowhere is reported when it is opened.
                    let is_broken = self.follow_links && entry.kind == FileKind::Symlink;
                    if is_broken || matches!(entry.kind, FileKind::File | FileKind::Directory) {
                        entry.path.drain(..self.hidden_prefix);
                        return Ok(Some(entry));
                    }
                }
                Step::Missing(path, error) | Step::Unreadable(path, error) => fail(self.shown(&path), error)?,
                Step::Loop { link, .. } => {
                    self.context
                        .warn(format_args!("{}: warning: recursive directory loop", self.shown(&link).as_bstr()));
                }
                Step::Visit(_) | Step::Leave(_) => {}
            }
        }
        Ok(None)
    }

    fn shown<'p>(&self, path: &'p [u8]) -> &'p [u8] {
        path.get(self.hidden_prefix..).unwrap_or(path)
    }
}
