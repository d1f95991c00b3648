//! The tools that read and change files, and the size limits.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::client::Client;
use crate::index::wheel;

const FILE_TOOLS: [&str; 5] = ["read_file", "write_file", "edit_file", "list_files", "delete_file"];

fn arguments(tool: &str, path: &str) -> Value {
    match tool {
        "write_file" => json!({ "path": path, "content": "x" }),
        "edit_file" => json!({ "path": path, "old_string": "c", "new_string": "x" }),
        _ => json!({ "path": path }),
    }
}

#[test]
fn files_are_written_listed_read_and_deleted() {
    let mut client = Client::start();
    assert_eq!(client.call("list_files", json!({})).text, "Directory is empty");
    client.write("d/a..b.txt", "Café");
    assert_eq!(
        client.read("/workspace/d/../d/a..b.txt").data,
        json!({ "success": true, "content": "Café", "error": null })
    );
    assert_eq!(client.read(client.host_path("d/a..b.txt").canonicalize().unwrap().to_str().unwrap()).text, "Café");
    let listed = client.call("list_files", json!({ "path": "d" }));
    assert_eq!(listed.text, "📄 a..b.txt (5 bytes)");
    assert_eq!(listed.data["files"], json!([{ "name": "a..b.txt", "isDirectory": false, "size": 5 }]));
    client.call("delete_file", json!({ "path": "d" })).says("✗ Error:").says("not empty");
    assert_eq!(client.call("delete_file", json!({ "path": "d/a..b.txt" })).text, "✓ Deleted d/a..b.txt");
    assert_eq!(client.value("import os; os.listdir('d')"), "[]");
    client.call("delete_file", json!({ "path": "d" })).says("✓");
    client.call("delete_file", json!({ "path": "." })).says("✗ Error:");
}

#[test]
fn failures_are_errors_that_name_their_cause() {
    let mut client = Client::start();
    client.write("d/f", "old");
    client.read("missing").says("Error: \"missing\": No such file or directory");
    for tool in FILE_TOOLS {
        let reply = client.call(tool, arguments(tool, "d/f/g"));
        assert!(reply.says("Not a directory").is_error && reply.data["success"] == false, "{reply:?}");
    }
    client.read("d").says("Is a directory");
    client.write("d", "x").says("Is a directory");
    client.write("a\0b", "x").says("NUL");
    assert!(client.write(&"n".repeat(100_000), "x").says("too long").text.len() < 1000);
    assert_eq!(client.read("d/f").text, "old");
}

#[test]
fn no_tool_leaves_the_workspace() {
    let mut client = Client::start();
    let secret = client.outside.path().join("secret");
    fs::write(&secret, "canary").unwrap();
    symlink(&secret, client.host_path("direct")).unwrap();
    symlink("direct", client.host_path("chain")).unwrap();
    symlink("..", client.host_path("up")).unwrap();
    let traversals = ["../secret", "a/../../secret", "/etc/passwd", "/tmp/../etc", "/workspace2"]
        .map(|it| (it, "Path traversal detected"));
    let links = ["direct", "chain", "up/secret", "up/new"].map(|it| (it, "security violation"));
    for (path, reason) in traversals.into_iter().chain(links) {
        for tool in FILE_TOOLS {
            let reply = client.call(tool, arguments(tool, path));
            assert_eq!(reply.says("Invalid path").says(reason).data["success"], false);
        }
        let reply = client.call("execute_bash", json!({ "command": "pwd", "cwd": path }));
        assert!(reply.is_error && reply.text.starts_with("Invalid working directory:"), "{reply:?}");
    }
    assert_eq!(fs::read_to_string(secret).unwrap(), "canary");
}

#[test]
fn links_that_stay_inside_work() {
    let mut client = Client::start();
    client.write("d/f", "inside");
    symlink("d", client.host_path("relative")).unwrap();
    symlink(client.host_path("d/f").canonicalize().unwrap(), client.host_path("absolute")).unwrap();
    assert_eq!(client.read("relative/f").text, "inside");
    client.write("absolute", "through");
    assert_eq!(client.bash("cat d/f absolute").text, "throughthrough");
}

#[test]
fn the_tools_and_cwd_reach_all_that_bash_does() {
    let mut client = Client::start();
    client.write("/tmp/d/f", "abc").says("✓");
    client.call("edit_file", arguments("edit_file", "/tmp/d/f")).says("✓");
    assert_eq!(
        client.call("execute_bash", json!({ "command": "cat f; ln -s $PWD ~/link", "cwd": "/tmp/d" })).text,
        "abx"
    );
    assert_eq!(client.read("link/f").text, "abx");
    assert_eq!(client.call("list_files", json!({ "path": "/tmp/d" })).text, "📄 f (3 bytes)");
    client.call("delete_file", json!({ "path": "/tmp/d/f" })).says("✓");
    client.read("/tmp/d/f").says("No such file");
    client.call("list_files", json!({ "path": "/" })).says("📁 workspace");

    let good = wheel("good", "1.0");
    fs::write(client.host_path(&good.file_name()), good.bytes()).unwrap();
    client.bash("pip install --no-index good-*.whl").says("Successfully");
    let (folder, module) = ("/usr/local/python/site-packages/good", "/usr/local/python/site-packages/good/__init__.py");
    assert_eq!(client.read(module).text, "version = \"1.0\"\n");
    assert_eq!(client.call("execute_bash", json!({ "command": "ls", "cwd": folder })).text, "__init__.py\n");
    assert!(client.write(module, "x").is_error && client.call("delete_file", json!({ "path": module })).is_error);
}

#[test]
fn a_pipe_or_a_device_does_not_hang_a_tool() {
    let mut client = Client::start();
    client.bash("mkfifo pipe");
    for (tool, path) in [("read_file", "pipe"), ("write_file", "pipe"), ("edit_file", "/dev/zero")] {
        assert!(client.call(tool, arguments(tool, path)).says("not a regular file").is_error);
    }
}

#[test]
fn a_long_list_is_cut_and_kept_whole_in_a_file() {
    let mut client = Client::start();
    client.bash("mkdir /tmp/many; touch /tmp/many/{1..3000}");
    let reply = client.call("list_files", json!({ "path": "/tmp/many" }));
    assert!(reply.says("of 3000 entries").data.to_string().len() < 45_000);
    let path = reply.data["note"].as_str().unwrap().split("full output: ").nth(1).unwrap();
    assert_eq!(client.bash(&format!("wc -l < {path}")).text, "3000\n");
}

#[test]
fn edit_file_replaces_one_exact_string() {
    let mut client = Client::start();
    client.write("f", "\u{feff}a = 1\r\nb = 1\r\n");
    let mut edit = |old, new, all| {
        client.call("edit_file", json!({ "path": "f", "old_string": old, "new_string": new, "replace_all": all }))
    };
    edit("= 1", "= 2", false).says("occurs 2 times");
    edit("c", "d", false).says("not found");
    edit("", "d", false).says("empty");
    edit("a = 1\nb", "a = 1\nz = 1\nb", false).says("✓ Replaced 1 occurrence in f");
    edit("1", "7", true).says("3 occurrences");
    assert_eq!(client.read("f").text, "\u{feff}a = 7\r\nz = 7\r\nb = 7\r\n");
    client.call("edit_file", json!({ "path": "~/f", "old_string": "\r\n", "new_string": "\n", "replace_all": true }));
    assert_eq!(client.read("f").text, "\u{feff}a = 7\nz = 7\nb = 7\n");
    client.write("g", "aaa");
    client.call("edit_file", json!({ "path": "g", "old_string": "aa", "new_string": "" })).says("overlapping");
}

#[test]
fn the_file_limit_holds_for_every_writer_and_keeps_the_old_file() {
    let mut client = Client::with(&[("HEIMDALL_MAX_FILE_SIZE", "1048576")]);
    client.write("exact", &"x".repeat(1 << 20)).says("✓");
    client.write("f", "old");
    for reply in [
        client.write("f", &"x".repeat(2 << 20)),
        client.bash("cat exact exact > f"),
        client.python("with open('f', 'w') as file: file.write('x' * (2 << 20))"),
        client.bash("python3 -c \"print('x' * (2 << 20))\" > f"),
    ] {
        reply.says("File too large: ").says("Maximum allowed: 1.00MB").says("HEIMDALL_MAX_FILE_SIZE");
        assert_eq!(fs::read_to_string(client.host_path("f")).unwrap(), "old");
    }
}

#[test]
fn writers_cannot_jointly_pass_the_workspace_limit() {
    let mut client = Client::with(&[("HEIMDALL_MAX_WORKSPACE_SIZE", "1000")]);
    let calls: Vec<_> = (0..10)
        .flat_map(|n| {
            let script = format!("printf %300s > b{n}");
            [
                ("write_file", json!({ "path": format!("w{n}"), "content": "x".repeat(300) })),
                ("execute_bash", json!({ "command": script })),
            ]
        })
        .map(|(tool, arguments)| client.begin(tool, arguments))
        .collect();
    let refused =
        calls.into_iter().filter(|&id| client.finish(id).text.contains("Workspace size limit exceeded. Current: "));
    assert_eq!(refused.count(), 17);
    client.bash("rm *");
    client.write("again", &"x".repeat(1000)).says("✓");
}

#[test]
fn the_number_of_files_is_limited() {
    let mut client = Client::with(&[("HEIMDALL_MAX_FILES", "5")]);
    client
        .bash("for n in {1..9}; do : > f; mkdir d; ln -s f l; mv l m; rm -r d m f; done; touch {1..5}")
        .says("no output");
    client.bash("mkdir 6").says("HEIMDALL_MAX_FILES");
    client.bash("echo new > 1; rm 2; mkdir 6").says("no output");
}

#[test]
fn an_edit_leaves_a_file_in_one_encoding() {
    let mut client = Client::start();
    let mut edit = |content: &[u8], new: &str| {
        fs::write(client.host_path("f"), content).unwrap();
        let reply = client.call("edit_file", json!({ "path": "f", "old_string": "1", "new_string": new }));
        (reply.is_error, fs::read(client.host_path("f")).unwrap())
    };
    assert_eq!(edit(b"\xff\xfen\x001\x00", "1é"), (false, b"\xff\xfen\x001\x00\xe9\x00".into()));
    assert_eq!(edit(b"\xfe\xff\x001", "10"), (false, b"\xfe\xff\x001\x000".into()));
    assert_eq!(edit(b"caf\xe9 1", "2"), (false, b"caf\xe9 2".into()));
    for content in [&b"caf\xe9 1"[..], b"n\x001\x00"] {
        assert_eq!(edit(content, "é"), (true, content.into()));
    }
    client.write("/dev/null", "x").says("not a regular file");
}
