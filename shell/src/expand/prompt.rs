//! Prompt strings: `PS1`, `PS4` and `${name@P}`.

use bstr::ByteSlice;
use heimdall_shell_common::format::{Dialect, Escape, decode_escape};
use heimdall_shell_syntax::WordContext;
use heimdall_vfs::path;

use crate::exec::{Exec, HOST, Interp, Opt, USER};
use crate::vars::decimal;

impl Interp {
    /// Decodes the backslash escapes, then expands the result as if in double quotes.
    pub(crate) fn expand_prompt(&mut self, mut text: &[u8]) -> Exec<Vec<u8>> {
        let expands = self.options.has(Opt::PromptVars);
        let mut decoded = Vec::new();
        while let Some((before, after)) = text.split_once_str("\\") {
            decoded.extend_from_slice(before);
            let (piece, len) = self.prompt_escape(after);
            let is_data = expands && matches!(after.first(), Some(b'w' | b'W' | b's' | b'$' | b'D'));
            for byte in piece {
                if is_data && b"$`\\".contains(&byte) {
                    decoded.push(b'\\');
                }
                decoded.push(byte);
            }
            text = &after[len..];
        }
        decoded.extend_from_slice(text);
        if !expands {
            return Ok(decoded);
        }
        let status = self.status;
        let expanded = self.expand_source(&decoded, WordContext::HereDocument);
        self.status = status;
        expanded
    }

    /// What the escape at the start of `text` stands for, and its length.
    fn prompt_escape(&self, text: &[u8]) -> (Vec<u8>, usize) {
        let now = |format: &[u8]| self.format_time(format, None);
        let piece = match text {
            [b'a' | b'e' | b'n' | b'r' | b'\\' | b'0'..=b'7', ..] => {
                let mut out = Vec::new();
                let Escape::Read(len) = decode_escape(text, Dialect::Format, &mut out) else { return (out, 0) };
                return (out, len);
            }
            [b'D', b'{', rest @ ..] if rest.contains(&b'}') => {
                let format = &rest[..rest.find_byte(b'}').unwrap_or(0)];
                return (now(if format.is_empty() { b"%X" } else { format }), format.len() + 3);
            }
            [b'd', ..] => now(b"%a %b %d"),
            [b't', ..] => now(b"%H:%M:%S"),
            [b'T', ..] => now(b"%I:%M:%S"),
            [b'@', ..] => now(b"%I:%M %p"),
            [b'A', ..] => now(b"%H:%M"),
            [b'h' | b'H', ..] => HOST.into(),
            [b'u', ..] => USER.into(),
            [b'j', ..] => decimal(self.jobs.running()),
            [b'l', ..] => b"tty".into(),
            [b's', ..] => path::basename(&self.script_name).into(),
            [b'v', ..] => b"5.2".into(),
            [b'V', ..] => b"5.2.15".into(),
            [b'w', ..] => self.abbreviate_home(&self.pwd),
            [b'W', ..] => path::basename(&self.abbreviate_home(&self.pwd)).into(),
            [b'!' | b'#', ..] => b"1".into(),
            [b'$', ..] => b"$".into(),
            [b'[' | b']', ..] => Vec::new(),
            _ => return (b"\\".into(), 0),
        };
        (piece, 1)
    }
}
