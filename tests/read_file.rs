//! `read_file`: ranges, long files, encodings and binary data.

use std::fs;

use serde_json::json;

use crate::client::Client;

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

/// Reads on as each reply says, and joins the parts.
fn read_all(client: &mut Client, path: &str) -> String {
    let (mut arguments, mut whole) = (json!({}), String::new());
    while !arguments.is_null() {
        arguments["path"] = path.into();
        let mut reply = client.call("read_file", arguments);
        assert!(reply.text.len() < 25_000 && reply.data.to_string().len() < 41_000);
        whole += reply.data["content"].as_str().unwrap_or_else(|| panic!("{reply:?}"));
        arguments = reply.data["next"].take();
        if !arguments.is_null() {
            let advice = format!("call again with start_line={}", arguments["start_line"]);
            assert!(reply.says(&advice).data["note"].as_str().unwrap().contains(&advice));
        }
    }
    whole
}

#[test]
fn it_takes_ranges_of_lines() {
    let mut client = Client::start();
    client.write("f", "1\n2\r\n3");
    let mut lines = |start, end| client.call("read_file", json!({ "path": "f", "start_line": start, "end_line": end }));
    assert_eq!(lines(Some(2), None).text, "2\r\n3");
    assert_eq!(lines(None, Some(1)).text, "1\n");
    assert_eq!(lines(Some(3), Some(9)).text, "3");
    lines(Some(4), None).says("past the end: the file has 3 lines");
    lines(Some(2), Some(1)).says("before");
    client.call("read_file", json!({ "path": "f", "start_column": 9 })).says("past the end of line 1");
    client.write("empty", "");
    assert_eq!(client.read("empty").data["content"], "");
}

#[test]
fn a_long_file_comes_in_parts_that_add_up_to_it() {
    let mut client = Client::start();
    let lines: String = (0..12_000).map(|n| format!("é {n}\r\n")).collect();
    let one_line = format!("short\n{}\nend", "\"😀\",".repeat(20_000));
    for text in [&lines, &one_line, &"\n".repeat(60_000)] {
        fs::write(client.host_path("f"), text).unwrap();
        assert!(read_all(&mut client, "f") == *text);
    }
    fs::write(client.host_path("f"), utf16(&format!("\u{feff}{one_line}"), u16::to_le_bytes)).unwrap();
    assert!(read_all(&mut client, "f") == one_line);
}

#[test]
fn utf16_is_found_and_another_encoding_is_asked_for() {
    let (mut client, text) = (Client::start(), "name;price\r\nCafé;3 €\r\n");
    for mark in ["\u{feff}", ""] {
        for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            fs::write(client.host_path("f"), utf16(&format!("{mark}{text}"), to_bytes)).unwrap();
            assert_eq!(client.read("f").text, text);
        }
    }
    fs::write(client.host_path("f"), b"name;price\r\nCaf\xe9;3 \x80\r\n").unwrap();
    assert!(client.read("f").says("line 2 is not valid UTF-8").says("encoding").is_error);
    let mut read_as = |encoding| client.call("read_file", json!({ "path": "f", "encoding": encoding }));
    for name in ["windows-1252", "cp1252", "Latin_1"] {
        assert_eq!(read_as(name).text, text);
    }
    read_as("utf-8").says("Caf\u{fffd};").says("Bad bytes");
    assert!(read_as("klingon").says("unknown").is_error);

    fs::write(client.host_path("f"), b"\x93\xfa\x96\x7b\n").unwrap();
    assert_eq!(client.call("read_file", json!({ "path": "f", "encoding": "shift_jis" })).text, "日本\n");
}

#[test]
fn a_binary_file_is_described_and_not_dumped() {
    let mut client = Client::start();
    client.bash("seq 100000 | gzip > a.gz; head -c 3000000 /dev/zero > zeros");
    for (path, kind) in [("a.gz", "gzip compressed data"), ("zeros", "3000000 bytes")] {
        let reply = client.read(path);
        assert!(reply.says("binary file").says(kind).data["note"] == reply.text && reply.data["content"].is_null());
        assert!(reply.content.to_string().len() < 500, "{reply:?}");
    }
    assert_eq!(client.read("a.gz").data["success"], true);
}
