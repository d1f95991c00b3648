//! One commit of a repository, over git's smart HTTP protocol: version 2, or 0 where a server has no other.

mod address;
mod pack;

use std::collections::HashMap;

use data_encoding::BASE64;
use url::Url;

pub use self::address::Address;
pub use self::pack::Checkout;
use crate::{Client, Error, ErrorKind, Result, shown};

const VERSION_2: (&str, &str) = ("Git-Protocol", "version=2");
const REQUEST: &str = "application/x-git-upload-pack-request";
/// These end a message, and part its head from its arguments.
const FLUSH: &str = "0000";
const DELIMITER: &str = "0001";

/// What an [`Address`] stands for at this moment.
pub struct Revision {
    /// Without a login.
    pub repository: Url,
    /// The id of a commit, or of a tag that leads to one.
    pub object: String,
    pub folder: String,
    client: Client,
    is_version_2: bool,
}

/// Sends `token` to GitHub, and nowhere else.
pub fn with_github_token(client: Client, token: &str) -> Client {
    let header = format!("Basic {}", BASE64.encode(format!("x-access-token:{token}").as_bytes()));
    client.credential("https://github.com/".parse().expect("an address"), header)
}

impl Revision {
    pub fn find(client: Client, address: &Address) -> Result<Self> {
        let mut url = address.repository.clone();
        let client = client.login_from(&mut url);
        url.set_path(&format!("{}/info/refs", url.path()));
        url.set_query(Some("service=git-upload-pack"));
        let absent = |error: Error| match error.kind() {
            ErrorKind::NotFound | ErrorKind::Unauthorized => {
                Error::new(error.kind(), format!("no such repository, or a private one: {error}"))
            }
            _ => error,
        };
        let answer = client.get(url).header(VERSION_2.0, VERSION_2.1).send().map_err(absent)?;
        if answer.content_type != "application/x-git-upload-pack-advertisement" {
            let problem = "is not a git repository; for a remote MCP server, scan its reply to tools/list";
            return Err(Error::invalid(format!("{} {problem}", shown(&address.repository))));
        }
        // A repository that has moved takes the later requests at its new address too.
        let mut repository = answer.url.clone();
        repository.set_path(answer.url.path().trim_end_matches("/info/refs"));
        repository.set_query(None);
        let is_version_2 = packets(&answer.body)?.iter().any(|line| line.trim_ascii_end() == b"version 2");
        let mut revision =
            Self { repository, object: String::new(), folder: address.folder.clone(), client, is_version_2 };

        let wanted = if address.reference.is_empty() { "HEAD" } else { &address.reference };
        let start = wanted.split('/').next().unwrap_or(wanted);
        let prefixes = [wanted.into(), format!("refs/heads/{start}"), format!("refs/tags/{start}")];
        let listing = match is_version_2 {
            true => revision.command("ls-refs", &prefixes.map(|prefix: String| format!("ref-prefix {prefix}")))?,
            false => answer.body,
        };
        let lines = packets(&listing)?.into_iter().filter_map(|line| str::from_utf8(line).ok()?.split_once(' '));
        let refs: HashMap<_, _> =
            lines.filter_map(|(id, rest)| Some((rest.split(['\0', ' ', '\n']).next()?, id))).collect();
        let ends = wanted.match_indices('/').map(|(at, _)| at).filter(|_| address.is_page).chain([wanted.len()]);
        let is_id = |text: &&str| text.len() == 40 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        let found = ends.into_iter().find_map(|end| {
            let named = || {
                ["", "refs/tags/", "refs/heads/"]
                    .iter()
                    .find_map(|it| refs.get(&*format!("{it}{}", &wanted[..end])).copied())
            };
            Some((Some(&wanted[..end]).filter(is_id).or_else(named).filter(is_id)?, &wanted[end..]))
        });
        let problem = match wanted {
            "HEAD" => "the repository has no default branch",
            _ => "the repository has no such branch or tag; a commit needs all 40 digits",
        };
        let (object, folder) = found.ok_or_else(|| Error::new(ErrorKind::NotFound, problem))?;
        revision.object = object.to_lowercase();
        if !folder.is_empty() {
            revision.folder = folder.trim_matches('/').into();
        }
        Ok(revision)
    }

    /// Fetches this commit alone. Every object is found by its own hash, so nothing else can pass for it.
    pub fn checkout(&self) -> Result<Checkout> {
        let want = format!("want {}", self.object);
        let answer = match self.is_version_2 {
            true => self.command("fetch", &[want, "deepen 1".into(), "no-progress".into(), "done".into()])?,
            false => {
                let want = packet(&format!("{want} side-band-64k shallow no-progress"));
                self.post([&want, &packet("deepen 1"), FLUSH, &packet("done")].concat())?
            }
        };
        let pack: Vec<_> =
            packets(&answer)?.into_iter().filter_map(|it| it.strip_prefix(b"\x01")).flatten().copied().collect();
        drop(answer);
        pack::checkout(&pack, &self.object, &self.folder, &self.client)
    }

    fn command(&self, name: &str, arguments: &[String]) -> Result<Vec<u8>> {
        let arguments: String = arguments.iter().map(|line| packet(line)).collect();
        self.post([&packet(&format!("command={name}")), DELIMITER, &arguments, FLUSH].concat())
    }

    fn post(&self, message: String) -> Result<Vec<u8>> {
        let mut url = self.repository.clone();
        url.set_path(&format!("{}/git-upload-pack", url.path()));
        let request = self.client.post(url, REQUEST, message.into());
        Ok(if self.is_version_2 { request.header(VERSION_2.0, VERSION_2.1) } else { request }.send()?.body)
    }
}

fn packet(line: &str) -> String {
    format!("{:04x}{line}\n", line.len() + 5)
}

/// The packets of an answer, without the markers between them. One that reports an error is that error.
fn packets(mut answer: &[u8]) -> Result<Vec<&[u8]>> {
    let mut packets = Vec::new();
    while !answer.is_empty() {
        let length = answer.get(..4).and_then(|digits| usize::from_str_radix(str::from_utf8(digits).ok()?, 16).ok());
        let (whole, rest) = length
            .and_then(|length| answer.split_at_checked(length.max(4)))
            .ok_or_else(|| Error::new(ErrorKind::Unavailable, "the git server's answer is cut short"))?;
        // The server's own words are left out, since they may be passed on to a model.
        match &whole[4..] {
            error if error.starts_with(b"ERR ") && error.windows(11).any(|it| it == b"not our ref") => {
                return Err(Error::new(ErrorKind::NotFound, "the repository has no such commit"));
            }
            [b'E', b'R', b'R', b' ', ..] | [3, ..] => {
                return Err(Error::new(ErrorKind::Unavailable, "the git server reported an error"));
            }
            [] => {}
            packet => packets.push(packet),
        }
        answer = rest;
    }
    Ok(packets)
}
