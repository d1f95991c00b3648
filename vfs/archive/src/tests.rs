use std::io::{Cursor, Write};

use ::tar::{EntryType, Header};
use heimdall_vfs::{ErrorKind, Limit, Mount, Quota};

use super::*;

fn kind_of(error: &io::Error) -> ErrorKind {
    heimdall_vfs::Error::from(error).kind()
}

fn workspace() -> Vfs {
    let quota = Quota::whole(Limit::new(1 << 20, "file"), Limit::new(2 << 20, "total"));
    let fs = Vfs::builder().mount("/w", Mount::memory().quota(quota)).build().unwrap();
    fs.create_dir_all("/w/in").unwrap();
    fs.write("/w/secret", "kept").unwrap();
    fs.enter("/w/in").unwrap()
}

/// Each member is a name, a type, and a link's target or a file's content.
fn tar_of(members: &[(&str, EntryType, &[u8])]) -> Vec<u8> {
    let mut builder = ::tar::Builder::new(Vec::new());
    for &(name, kind, text) in members {
        let (mut header, is_link) = (Header::new_gnu(), kind.is_symlink() || kind.is_hard_link());
        let (target, content) = if is_link { (text, &b""[..]) } else { (&b""[..], text) };
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        header.as_old_mut().linkname[..target.len()].copy_from_slice(target);
        header.set_entry_type(kind);
        header.set_mode(0o700);
        header.set_size(content.len() as u64);
        header.set_cksum();
        builder.append(&header, content).unwrap();
    }
    builder.into_inner().unwrap()
}

fn skipped_names(archive: Vec<u8>, fs: &Vfs) -> io::Result<Vec<String>> {
    let skipped = unpack(Cursor::new(archive), fs, &CancelToken::new())?;
    Ok(skipped.into_iter().map(|member| String::from_utf8(member.name).unwrap()).collect())
}

#[test]
fn no_member_leaves_the_folder() {
    let fs = workspace();
    let archive = tar_of(&[
        ("../secret", EntryType::Regular, b"dots"),
        ("/w/secret", EntryType::Regular, b"absolute"),
        ("up", EntryType::Symlink, b".."),
        ("up/secret", EntryType::Regular, b"through a link"),
        ("up/new/file", EntryType::Regular, b"through a link"),
        ("hard", EntryType::Link, b"up/secret"),
        ("onto", EntryType::Symlink, b"../secret"),
        ("onto", EntryType::Regular, b"onto a link"),
        ("swapped/", EntryType::Directory, b""),
        ("swapped", EntryType::Symlink, b"/w"),
        ("swapped/secret", EntryType::Regular, b"through a folder that became a link"),
    ]);
    assert_eq!(
        skipped_names(archive, &fs).unwrap(),
        ["../secret", "up/secret", "up/new/file", "hard", "swapped/secret"]
    );
    assert_eq!(fs.read("/w/secret").unwrap(), b"kept");
    assert_eq!(fs.read_dir("/w").unwrap().len(), 2);
    assert_eq!(fs.metadata("/w").unwrap().mode, 0o755);
    assert_eq!(fs.read("w/secret").unwrap(), b"absolute");
    assert_eq!(fs.read("onto").unwrap(), b"onto a link");
}

#[test]
fn a_zip_keeps_to_the_folder() {
    let (fs, mut writer) = (workspace(), ::zip::ZipWriter::new(Cursor::new(Vec::new())));
    let options = ::zip::write::SimpleFileOptions::default();
    writer.add_symlink("up", "..", options).unwrap();
    for name in ["up/secret", "../secret", "a/b"] {
        writer.start_file(name, options).unwrap();
        writer.write_all(b"new").unwrap();
    }
    assert_eq!(skipped_names(writer.finish().unwrap().into_inner(), &fs).unwrap(), ["up/secret", "../secret"]);
    assert_eq!(fs.read("/w/secret").unwrap(), b"kept");
    assert_eq!(fs.read("a/b").unwrap(), b"new");
}

#[test]
fn the_quota_stops_a_compressed_archive() {
    for codec in [Codec::Gzip, Codec::Bzip2, Codec::Zstd] {
        let (fs, mut packed) = (workspace(), Vec::new());
        let mut encoder = codec.encoder(&mut packed, 1, Default::default()).unwrap();
        let members = [("small", EntryType::Regular, &b"x"[..]), ("large", EntryType::Regular, &vec![0; 1 << 20 | 1])];
        encoder.write_all(&tar_of(&members)).and_then(|()| encoder.finish()).unwrap();
        assert_eq!(kind_of(&skipped_names(packed, &fs).unwrap_err()), ErrorKind::FileTooLarge);
        assert_eq!(fs.read("small").unwrap(), b"x");
        assert!(fs.metadata("large").is_err());
    }
}

#[test]
fn a_huge_header_is_refused() {
    let archive =
        tar_of(&[("././@LongLink", EntryType::GNULongName, &vec![b'a'; 2 << 20]), ("a", EntryType::Regular, b"")]);
    assert!(skipped_names(archive, &workspace()).unwrap_err().to_string().contains("limit"));
}

#[test]
fn a_cut_archive_leaves_no_cut_file() {
    let (fs, mut archive) = (workspace(), tar_of(&[("a", EntryType::Regular, &[1; 2000])]));
    archive.truncate(1024);
    assert!(skipped_names(archive, &fs).is_err());
    assert!(fs.metadata("a").is_err());
}

/// Two members, `a` and `b`, of 1000 zeros each.
fn zip_of_zeros() -> Vec<u8> {
    let mut writer = ::zip::ZipWriter::new(Cursor::new(Vec::new()));
    for name in ["a", "b"] {
        writer.start_file(name, ::zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(&[0; 1000]).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

#[test]
fn a_zip_is_read_up_to_each_limit_and_no_further() {
    let read = |members, member_bytes, total_bytes| -> io::Result<usize> {
        let mut reader =
            zip::Reader::new(Cursor::new(zip_of_zeros()), zip::Limits { members, member_bytes, total_bytes })?;
        Ok(reader.read(0)?.len() + reader.read(1)?.len())
    };
    assert_eq!(read(2, 1000, 2000).unwrap(), 2000);
    for outcome in [read(1, 1000, 2000), read(2, 999, 2000), read(2, 1000, 1999)] {
        assert_eq!(outcome.unwrap_err().kind(), io::ErrorKind::FileTooLarge);
    }
}

#[test]
fn a_zip_member_of_another_size_than_it_declares_is_an_error() {
    for declared in [10_u32, 2000] {
        let mut archive = zip_of_zeros();
        let entry = archive.windows(4).position(|start| start == b"PK\x01\x02").unwrap();
        archive[entry + 24..entry + 28].copy_from_slice(&declared.to_le_bytes());
        let mut reader = zip::Reader::new(Cursor::new(archive), zip::Limits::NONE).unwrap();
        assert!(reader.read(0).is_err(), "{declared}");
        assert_eq!(reader.read(1).unwrap().len(), 1000);
    }
}
