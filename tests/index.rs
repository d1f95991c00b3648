//! A package index on loopback, and the wheels that it serves.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Cursor, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread;

use data_encoding::HEXLOWER;
use sha2::{Digest, Sha256};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

pub struct Wheel {
    name: String,
    version: String,
    tags: &'static str,
    metadata: String,
    files: BTreeMap<String, String>,
}

/// Its one module says its version.
pub fn wheel(name: &str, version: &str) -> Wheel {
    let metadata = format!("Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n");
    Wheel { name: name.into(), version: version.into(), tags: "py3-none-any", metadata, files: BTreeMap::new() }
        .file(&format!("{name}/__init__.py"), &format!("version = {version:?}\n"))
}

impl Wheel {
    pub fn file(mut self, path: &str, text: &str) -> Self {
        self.files.insert(path.into(), text.into());
        self
    }

    pub fn header(mut self, line: &str) -> Self {
        self.metadata += &format!("{line}\n");
        self
    }

    pub fn requires(self, requirement: &str) -> Self {
        self.header(&format!("Requires-Dist: {requirement}"))
    }

    pub fn native(self) -> Self {
        let library = format!("{}/_speedups.cpython-314-x86_64-linux-gnu.so", self.name);
        Self { tags: "cp314-cp314-manylinux_2_17_x86_64", ..self.file(&library, "\x7fELF") }
    }

    pub fn file_name(&self) -> String {
        format!("{}-{}-{}.whl", self.name, self.version, self.tags)
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        let metadata = format!("{}-{}.dist-info/METADATA", self.name, self.version);
        for (path, text) in self.files.iter().chain([(&metadata, &self.metadata)]) {
            archive.start_file(path, SimpleFileOptions::DEFAULT).unwrap();
            archive.write_all(text.as_bytes()).unwrap();
        }
        archive.finish().unwrap().into_inner()
    }

    pub fn hash(&self) -> String {
        HEXLOWER.encode(&Sha256::digest(self.bytes()))
    }
}

#[derive(Default)]
struct State {
    /// Whole responses, by path.
    responses: BTreeMap<String, Vec<u8>>,
    links: BTreeMap<String, String>,
    heads: Vec<String>,
}

pub struct Index {
    pub url: String,
    state: Arc<Mutex<State>>,
}

pub fn response(head: &str, body: &[u8]) -> Vec<u8> {
    [format!("HTTP/1.1 {head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len()).as_bytes(), body]
        .concat()
}

impl Index {
    pub fn of(wheels: &[Wheel]) -> Self {
        let (listener, state) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<State>>::default());
        let index = Self { url: format!("http://{}/simple", listener.local_addr().unwrap()), state: state.clone() };
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
                let head = lines.collect::<Vec<_>>().join("\n");
                let mut state = state.lock().unwrap();
                let found = state.responses.get(head.split(' ').nth(1).unwrap_or_default()).cloned();
                state.heads.push(head);
                _ = stream.write_all(&found.unwrap_or(response("404 Not Found", b"")));
            }
        });
        wheels.iter().for_each(|wheel| index.add(wheel, ""));
        index
    }

    pub fn add(&self, wheel: &Wheel, attributes: &str) {
        let file = wheel.file_name();
        self.answer(&format!("/files/{file}"), response("200 OK", &wheel.bytes()));
        self.link(
            &wheel.name,
            &format!("<a href=\"../../files/{file}#sha256={}\" {attributes}>{file}</a>", wheel.hash()),
        );
    }

    pub fn link(&self, package: &str, anchor: &str) {
        let mut state = self.state.lock().unwrap();
        let page = state.links.entry(package.into()).or_default();
        page.push_str(anchor);
        let page = response("200 OK\r\nContent-Type: text/html", page.as_bytes());
        state.responses.insert(format!("/simple/{}/", package.replace('_', "-")), page);
    }

    pub fn answer(&self, path: &str, response: Vec<u8>) {
        self.state.lock().unwrap().responses.insert(path.into(), response);
    }

    /// The head of each request so far.
    pub fn requests(&self) -> Vec<String> {
        self.state.lock().unwrap().heads.clone()
    }
}
