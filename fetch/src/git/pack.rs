//! From a packfile to the files of one commit.

use std::collections::HashMap;
use std::io::Read;

use data_encoding::HEXLOWER;
use flate2::bufread::ZlibDecoder;
use sha1::{Digest, Sha1};
use tar::{EntryType, Header};

use crate::{Client, Error, ErrorKind, Result};

const MAX_BYTES: usize = 512 << 20;
/// A few small trees can name each other a billion times.
const MAX_FILES: usize = 100_000;
const MAX_OBJECTS: usize = 4 * MAX_FILES;

const KINDS: [&str; 5] = ["", "commit", "tree", "blob", "tag"];
/// The other kind of delta is sent only to a client that asks for it.
const DELTA: usize = 7;

type Id = [u8; 20];
/// In a tree: a mode, a name and an object.
type Entry<'a> = (&'a [u8], &'a [u8], Id);
type Objects = HashMap<Id, (&'static str, Vec<u8>)>;

pub struct Checkout {
    pub commit: String,
    /// The files, in one folder.
    pub tar: Vec<u8>,
    pub submodules: Vec<String>,
}

fn damaged() -> Error {
    Error::new(ErrorKind::Corrupt, "the git server sent a damaged or incomplete pack")
}

fn too_large() -> Error {
    Error::new(ErrorKind::TooLarge, format!("the commit holds more than {} MiB or {MAX_FILES} files", MAX_BYTES >> 20))
}

fn spend(allowance: &mut usize, bytes: usize) -> Result<()> {
    *allowance = allowance.checked_sub(bytes).ok_or_else(too_large)?;
    Ok(())
}

pub fn checkout(pack: &[u8], object: &str, folder: &str, client: &Client) -> Result<Checkout> {
    let objects = unpack(pack, client)?;
    let get = |id: &Id| objects.get(id).map(|(kind, content)| (*kind, &content[..])).ok_or_else(damaged);
    let parse = |hex: &[u8]| HEXLOWER.decode(hex).ok().and_then(|id| Id::try_from(id).ok()).ok_or_else(damaged);
    // A tag starts with its object, and a commit with its tree.
    let (mut id, mut commit) = (parse(object.as_bytes())?, object.to_owned());
    while let (kind @ ("tag" | "commit"), content) = get(&id)? {
        commit = if kind == "commit" { HEXLOWER.encode(&id) } else { commit };
        id = parse(content.split(|byte| b" \n".contains(byte)).nth(1).unwrap_or_default())?;
    }
    let (mut mode, mut path) = (&b"40000"[..], String::from("checkout"));
    for name in folder.split('/').filter(|name| !matches!(*name, "" | ".")) {
        let entries = if mode == b"40000" { entries(get(&id)?.1)? } else { Vec::new() };
        let entry = entries.into_iter().find(|entry| entry.1 == name.as_bytes());
        (mode, _, id) = entry.ok_or_else(|| Error::new(ErrorKind::NotFound, "the commit has no such folder"))?;
        if mode != b"40000" {
            path = format!("{path}/{name}");
        }
    }

    let (mut archive, mut submodules) = (tar::Builder::new(Vec::new()), Vec::new());
    let (mut pending, mut count, mut allowance) = (vec![(mode, path, id)], 0, MAX_BYTES);
    while let Some((mode, path, id)) = pending.pop() {
        client.check_cancelled()?;
        let mut header = Header::new_gnu();
        header.set_mode(0o644);
        header.set_size(0);
        let added = match mode {
            b"160000" => {
                submodules.push(path.trim_start_matches("checkout/").into());
                continue;
            }
            b"40000" => {
                for (mode, name, id) in entries(get(&id)?.1)? {
                    count += 1;
                    spend(&mut allowance, if count > MAX_FILES { usize::MAX } else { path.len() + name.len() })?;
                    pending.push((mode, format!("{path}/{}", String::from_utf8_lossy(name)), id));
                }
                continue;
            }
            b"120000" => {
                header.set_entry_type(EntryType::Symlink);
                spend(&mut allowance, get(&id)?.1.len())?;
                archive.append_link(&mut header, &path, &*String::from_utf8_lossy(get(&id)?.1))
            }
            _ => {
                let content = get(&id)?.1;
                spend(&mut allowance, content.len())?;
                header.set_size(content.len() as u64);
                archive.append_data(&mut header, &path, content)
            }
        };
        added.map_err(|_| Error::invalid("the commit holds a path that git would refuse to check out"))?;
    }
    Ok(Checkout { commit, tar: archive.into_inner().map_err(|_| damaged())?, submodules })
}

fn entries(mut tree: &[u8]) -> Result<Vec<Entry<'_>>> {
    let mut entries = Vec::new();
    while !tree.is_empty() {
        let end = tree.iter().position(|&byte| byte == 0).ok_or_else(damaged)?;
        let space = tree[..end].iter().position(|&byte| byte == b' ').ok_or_else(damaged)?;
        let (id, rest) = tree[end + 1..].split_first_chunk().ok_or_else(damaged)?;
        entries.push((tree[..space].strip_prefix(b"0").unwrap_or(&tree[..space]), &tree[space + 1..end], *id));
        tree = rest;
    }
    Ok(entries)
}

fn unpack(pack: &[u8], client: &Client) -> Result<Objects> {
    let (count, mut rest) =
        pack.strip_prefix(b"PACK\0\0\0\x02").and_then(<[u8]>::split_first_chunk).ok_or_else(damaged)?;
    let count =
        Some(u32::from_be_bytes(*count) as usize).filter(|&count| count <= MAX_OBJECTS).ok_or_else(too_large)?;
    let (mut whole, mut deltas, mut allowance) = (Vec::new(), HashMap::<Id, Vec<_>>::new(), MAX_BYTES);
    for _ in 0..count {
        client.check_cancelled()?;
        // Three bits of the first byte are the kind, and the other bits the size.
        let head = number(&mut rest).ok_or_else(damaged)?;
        let (kind, size) = (head >> 4 & 7, head >> 7 << 4 | head & 15);
        spend(&mut allowance, size)?;
        let base = if kind == DELTA { rest.split_off(..20).and_then(|id| Id::try_from(id).ok()) } else { None };
        let mut content = Vec::new();
        let read = ZlibDecoder::new(&mut rest).take(size as u64 + 1).read_to_end(&mut content);
        match (read.ok() == Some(size), base, KINDS.get(kind)) {
            (true, Some(base), _) => deltas.entry(base).or_default().push(content),
            (true, None, Some(&kind)) => whole.push((kind, content)),
            _ => return Err(damaged()),
        }
    }
    let mut objects = Objects::new();
    while let Some((kind, content)) = whole.pop() {
        client.check_cancelled()?;
        let id: Id =
            Sha1::new().chain_update(format!("{kind} {}\0", content.len())).chain_update(&content).finalize().into();
        for delta in deltas.remove(&id).unwrap_or_default() {
            let mut steps = &delta[..];
            let size = number(&mut steps).and(number(&mut steps)).ok_or_else(damaged)?;
            spend(&mut allowance, size)?;
            whole.push((kind, apply(steps, &content, size).ok_or_else(damaged)?));
        }
        objects.insert(id, (kind, content));
    }
    Ok(objects)
}

/// Seven bits a byte, the lowest first.
fn number(bytes: &mut &[u8]) -> Option<usize> {
    let length = bytes.iter().take(8).position(|byte| byte & 0x80 == 0)? + 1;
    let digits = bytes.split_off(..length)?.iter().rev();
    usize::try_from(digits.fold(0, |number: u64, byte| number << 7 | u64::from(byte & 0x7f))).ok()
}

/// Each step inserts its own bytes, or copies a range of the base.
fn apply(mut steps: &[u8], base: &[u8], size: usize) -> Option<Vec<u8>> {
    let mut result = Vec::new();
    while let Some(&step) = steps.split_off_first().filter(|_| result.len() <= size) {
        if step & 0x80 == 0 {
            result.extend_from_slice(steps.split_off(..usize::from(step))?);
            continue;
        }
        // Each bit that is set stands for one byte of the offset, and then of the length.
        let mut field = |bits: std::ops::Range<usize>| {
            let mut present = bits.clone().filter(|bit| step >> bit & 1 == 1);
            present.try_fold(0, |value, bit| {
                Some(value | usize::from(*steps.split_off_first()?) << (8 * (bit - bits.start)))
            })
        };
        let (offset, length) = (field(0..4)?, field(4..7)?);
        result.extend_from_slice(base.get(offset..)?.get(..if length == 0 { 0x10000 } else { length })?);
    }
    (result.len() == size).then_some(result)
}
