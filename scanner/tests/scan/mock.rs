//! A web server on the loopback address, and packages for it to serve.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Cursor, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use data_encoding::{BASE64, HEXLOWER};
use heimdall_scanner::{Fetcher, Scanner};
use serde_json::{Value, json};
use sha2::{Digest, Sha256, Sha512};
use tar::EntryType;

use crate::targets::tgz;
use crate::workspace;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub path: String,
    pub headers: HashMap<String, String>,
    pub body: Vec<u8>,
}

type Route = Arc<dyn Fn(&Request, &mut TcpStream) + Send + Sync>;

#[derive(Clone)]
pub struct Mock {
    pub url: String,
    routes: Arc<Mutex<HashMap<String, Route>>>,
    requests: Arc<Mutex<Vec<Request>>>,
    documents: Arc<Mutex<HashMap<String, Value>>>,
}

pub fn reply(stream: &mut TcpStream, status: &str, body: &[u8]) {
    _ = write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len());
    _ = stream.write_all(body);
}

impl Mock {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let mock = Self { url, routes: Arc::default(), requests: Arc::default(), documents: Arc::default() };
        let server = mock.clone();
        thread::spawn(move || listener.incoming().flatten().for_each(|stream| server.answer(stream)));
        mock
    }

    fn answer(&self, mut stream: TcpStream) {
        let mut reader = BufReader::new(&stream);
        let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let headers = head.iter().filter_map(|line| line.split_once(": "));
        let headers: HashMap<_, String> = headers.map(|(name, value)| (name.to_lowercase(), value.into())).collect();
        let mut body = vec![0; headers.get("content-length").map_or(0, |length| length.parse().unwrap())];
        reader.read_exact(&mut body).unwrap();
        let request = Request { path: head[0].split(' ').nth(1).unwrap().into(), headers, body };
        self.requests.lock().unwrap().push(request.clone());
        let route = self.routes.lock().unwrap().get(request.path.split('?').next().unwrap()).cloned();
        match route {
            Some(route) => route(&request, &mut stream),
            None => reply(&mut stream, "404 Not Found", b""),
        }
    }

    pub fn route(&self, path: &str, answer: impl Fn(&Request, &mut TcpStream) + Send + Sync + 'static) {
        self.routes.lock().unwrap().insert(path.into(), Arc::new(answer));
    }

    /// Headers may follow the status, after `\r\n`.
    pub fn serve(&self, path: &str, status: &str, body: impl Into<Vec<u8>>) {
        let (status, body) = (status.to_owned(), body.into());
        self.route(path, move |_, stream| reply(stream, &status, &body));
    }

    /// Those since this was last called.
    pub fn requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }

    pub fn fetcher(&self) -> Fetcher {
        Fetcher::new().npmrc("").npm_registry(&self.url).python_index(format!("{}/simple", self.url)).osv(&self.url)
    }

    pub fn scanner(&self, files: &[(&str, &str)]) -> Scanner {
        Scanner::new(workspace(files)).fetcher(self.fetcher())
    }

    /// Publishes an npm package under a tag. Gives the path of its archive.
    pub fn npm(&self, tag: &str, mut manifest: Value, code: &str) -> String {
        let [name, version] = ["name", "version"].map(|key| manifest[key].as_str().unwrap().to_owned());
        let archive = source_archive(&[("package.json", &manifest.to_string()), ("index.js", code)]);
        let path = format!("/{name}/-/{version}.tgz");
        let integrity = format!("sha512-{}", BASE64.encode(&Sha512::digest(&archive)));
        manifest["dist"] = json!({"tarball": format!("{}{path}", self.url), "integrity": integrity});
        let mut documents = self.documents.lock().unwrap();
        let document = documents.entry(name.clone()).or_default();
        document["dist-tags"][tag] = json!(version);
        document["versions"][version] = manifest;
        self.serve(&format!("/{}", name.replace('/', "%2f")), "200 OK", document.to_string());
        self.serve(&path, "200 OK", archive);
        path
    }

    pub fn wheel(&self, name: &str, version: &str, requires: &[&str], code: &str) {
        let requires: String = requires.iter().map(|line| format!("Requires-Dist: {line}\n")).collect();
        let metadata = format!("Name: {name}\nVersion: {version}\n{requires}");
        let files =
            [(&*format!("{name}-{version}.dist-info/METADATA"), &*metadata), (&format!("{name}/__init__.py"), code)];
        self.python_file(name, &format!("{name}-{version}-py3-none-any.whl"), zip(&files));
    }

    pub fn python_file(&self, project: &str, name: &str, content: Vec<u8>) {
        let hashes = json!({"sha256": HEXLOWER.encode(&Sha256::digest(&content))});
        let mut documents = self.documents.lock().unwrap();
        let page =
            documents.entry(format!("pypi:{project}")).or_insert(json!({"meta": {"api-version": "1.0"}, "files": []}));
        page["files"]
            .as_array_mut()
            .unwrap()
            .push(json!({"filename": name, "url": format!("/files/{name}"), "hashes": hashes}));
        let status = "200 OK\r\nContent-Type: application/vnd.pypi.simple.v1+json";
        self.serve(&format!("/simple/{project}/"), status, page.to_string());
        self.serve(&format!("/files/{name}"), "200 OK", content);
    }
}

pub fn source_archive(files: &[(&str, &str)]) -> Vec<u8> {
    let names: Vec<_> = files.iter().map(|(name, _)| format!("package/{name}")).collect();
    tgz(&names
        .iter()
        .zip(files)
        .map(|(name, (_, text))| (&**name, EntryType::Regular, text.as_bytes()))
        .collect::<Vec<_>>())
}

pub fn zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        writer.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}
