//! The REPL's pager and bundles.

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::client::{CRASH, Client, Reply};
use crate::repl::AWAIT_GO;

/// Lines of ten characters: `line 0001`.
const LINES: &str = "for n in range(1, 1001): print(f'line {n:04}')";
const FIGURE: &str = "class F:\n  def __init__(self, n): self.n = n\n  def _repr_png_(self): return b'%d' % self.n\n";

fn lines(from: u32, to: u32) -> String {
    (from..=to).map(|n| format!("line {n:04}\n")).collect()
}

fn images(reply: &Reply) -> usize {
    reply.content.as_array().unwrap().iter().filter(|block| block["type"] == "image").count()
}

/// Ten lines a page.
fn paging() -> Client {
    let mut client = Client::with(&[("MCP_REPL_PAGER_PAGE_CHARS", "bad"), ("MCP_REPL_PAGER_PAGE_BYTES", "100")]);
    assert_eq!(client.repl(LINES).text, lines(1, 10) + "--More-- (99p, 1.0%, @0..100/10000)\n");
    client
}

fn bundling(variables: &[(&str, &str)]) -> Client {
    Client::with_flags(&["--oversized-output=files"], variables)
}

fn named_path(reply: &Reply) -> PathBuf {
    reply.text.split("]...").next().unwrap().rsplit(": ").next().unwrap().into()
}

#[test]
fn the_pager_moves_and_never_repeats_itself() {
    let mut client = paging();
    for (command, expected) in [
        ("", lines(11, 20) + "--More-- (98p, 2.0%, @100..200/10000)\n"),
        (":next 2", lines(21, 40) + "--More-- (96p,"),
        (":skip 1", lines(51, 60) + "--More--"),
        (":seek 50%", lines(501, 510) + "--More--"),
        (":seek line 601", lines(601, 610) + "--More--"),
        (":seek 7000", lines(701, 710) + "--More--"),
        (":seek 0", format!("[pager] already shown: @0..400\n{}--More--", lines(41, 50))),
        (":range 2 3", lines(2, 3) + "--More--"),
        (":seek line 971", lines(971, 980)),
        (":a", lines(981, 1000) + "(END, 100.0%, @9800..10000/10000)\n"),
        ("", "<<repl status: idle>>".into()),
        (":next", "[pager] no long output is open".into()),
    ] {
        let text = client.repl(command).text;
        assert!(text.starts_with(&expected), "{command}: {text}");
    }
}

#[test]
fn the_tail_other_input_and_q_close_the_pager() {
    let mut client = paging();
    for (command, expected) in [
        (":tail", lines(991, 1000)),
        (":tail 2", lines(981, 1000)),
        (":tail 3l", lines(998, 1000)),
        (":tail 1k", "898\n".into()),
        (":q", "[pager] closed".into()),
        ("6*7", "42\n".into()),
    ] {
        let text = client.repl(command).text;
        assert!(text.starts_with(&expected), "{command}: {text}");
        client.repl(":next").says("no long output is open");
        client.repl(LINES);
    }
}

#[test]
fn the_pager_searches() {
    let mut client = paging();
    for (command, expected) in [
        (":n", "[pager] there is no search yet"),
        (":where 0500", "[pager] the next hit is 4895 chars (48 pages) ahead, on line 500"),
        (":/LINE", "[pager] pattern not found: LINE"),
        (":/i LINE 07", "[pager] hit 1 of 100, line 700, @6990\nline 0700\n--More--"),
        (":n 2", "[pager] hit 3 of 100, line 702, @7010\nline 0702\n"),
        (":p", "[pager] hit 2 of 100, line 701, @7000\nline 0701\n"),
        (":goto 100", "[pager] hit 100 of 100, line 799"),
        (":n", "[pager] no such hit: there are 100"),
        (":matches -n 2", "[pager] matches: 2 of 100\n#1 @6990 700: line 0700\n#2 @7000 701: line 0701\n--More--"),
        (
            ":matches -i -C 1 E 0042",
            "[pager] matches: 1 of 1\n   41: line 0041\n#1 @413 42: line 0042\n   43: line 0043\n",
        ),
        (":matches line", "[pager] matches: 50 of 1000\n"),
        (":matches -n all line", "[pager] matches: 500 of 1000\n"),
        (
            ":hits -C 1 --count 2 55",
            "[pager] hit 18 of 19, line 855, @8547\nline 0854\nline 0855\nline 0856\n[pager] hit 19 of 19",
        ),
        (":help", "[pager] commands:"),
    ] {
        let text = client.repl(command).text;
        assert!(text.starts_with(expected), "{command}: {text}");
    }
    for mistake in
        [":frob", ":next x", ":range 5 2", ":seek 200%", ":/", ":tail 0", ":matches -C", ":goto 99999999999999999999"]
    {
        client.repl(mistake).says("[pager] ").says(":range FROM TO").says("--More--");
    }
}

#[test]
fn the_pagers_buffer_and_images_are_bounded() {
    let mut client = Client::start();
    let reply = client.repl("for n in range(30): print('é' * 100_000)\nprint('the end')");
    assert!(reply.says("[repl] output truncated (older output dropped)").text.chars().count() < 3700);
    client.repl(":tail 1l").says("the end");
    let first = client.repl(&format!("{FIGURE}display(F(1), F(2), F(3))"));
    assert_eq!((images(&first), images(&client.repl(""))), (2, 1));
}

#[test]
fn pager_views_and_bundles_echo_the_input_that_was_read() {
    let (mut paged, mut bundled) = (Client::start(), bundling(&[]));
    for client in [&mut paged, &mut bundled] {
        client.repl(&format!("input('first? '); input('second? ')\n{LINES}"));
    }
    assert!(paged.repl("a\nb").text.starts_with("first? a\nsecond? b\nline 0001\n"));
    let transcript = fs::read_to_string(named_path(&bundled.repl("a\nb"))).unwrap();
    assert!(transcript.starts_with("first? a\nsecond? b\nline 0001\n"), "{}", &transcript[..60]);
}

#[test]
fn a_bundle_holds_what_a_reply_cuts() {
    let mut client = bundling(&[]);
    assert_eq!(client.repl("print('x' * 4374)").text.len(), 4375);
    let reply = client.repl(LINES);
    let path = named_path(&reply);
    let marker = format!(
        "...[middle truncated; shown lines 1-233 and 885-1000 of 1000 total; full output: {}]...\n",
        path.display()
    );
    assert_eq!(reply.text, lines(1, 233) + &marker + &lines(885, 1000));
    assert!(path.ends_with("output-0001/transcript.txt"));
    assert_eq!(fs::read_to_string(&path).unwrap(), lines(1, 1000));
    assert_eq!(client.read(path.to_str().unwrap()).text, lines(1, 1000));
    client.bash(&format!("wc -l < {0}; rm {0}", path.display())).says("1000\n").says("Read-only");
    client.repl("print('é' * 9999)").says("shown chars 1-2333 and 8834-10000 of 10000 total");

    client.leave_running(AWAIT_GO);
    client.stdin = None;
    assert!(client.child.wait().unwrap().success() && !path.ancestors().nth(2).unwrap().exists());
}

#[test]
fn the_polls_of_one_cell_share_a_bundle() {
    let mut client = bundling(&[]);
    client.leave_running(&format!("print('early')\n{AWAIT_GO}{LINES}"));
    client.repl_for(0, "");
    client.go();
    assert_eq!(fs::read_to_string(named_path(&client.repl(""))).unwrap(), format!("early\n{}", lines(1, 1000)));
}

#[test]
fn many_images_go_to_a_bundle_with_an_index() {
    let mut client = bundling(&[]);
    assert_eq!(images(&client.repl(&format!("{FIGURE}display(*map(F, range(4)))"))), 4);
    let reply = client.repl("display(*map(F, range(5)))");
    assert!(images(&reply) == 2 && reply.content.to_string().contains("output bundle images: "));

    let reply = client
        .repl("print('a\\nb'); f = F(0); display(f); f.n = 1; display(f); print('c'); display(*map(F, range(2, 6)))");
    let marker =
        reply.content.as_array().unwrap().iter().filter_map(|block| block["text"].as_str()).next_back().unwrap();
    let index = PathBuf::from(marker.split("ordered output bundle index: ").nth(1).unwrap().split(']').next().unwrap());
    let expected = "v1\ntext transcript.txt\nimages images/\nT lines=1-2 bytes=0-4\nI images/history/001/001.png\n\
                    I images/history/001/002.png\nT lines=3-3 bytes=4-6\nI images/history/002/001.png\n";
    assert!(fs::read_to_string(&index).unwrap().starts_with(expected));
    let read = |name| fs::read_to_string(index.with_file_name("images").join(name)).unwrap();
    assert_eq!(["001.png", "history/001/001.png", "005.png"].map(read), ["1", "0", "5"]);
}

#[test]
fn bundles_keep_to_their_quotas_across_a_renewal() {
    let mut client =
        bundling(&[("MCP_REPL_OUTPUT_BUNDLE_MAX_COUNT", "2"), ("MCP_REPL_OUTPUT_BUNDLE_MAX_BYTES", "6000")]);
    let first = named_path(client.repl(LINES).says("later content omitted"));
    assert_eq!(fs::read_to_string(&first).unwrap(), lines(1, 600));
    client.call("execute_python", json!({ "code": CRASH })).says("restart");
    let later = [(); 2].map(|()| named_path(&client.repl(LINES)));
    assert!(!first.exists() && later.iter().all(|path| path.exists()));

    let mut client = bundling(&[("MCP_REPL_OUTPUT_BUNDLE_MAX_TOTAL_BYTES", "25000")]);
    assert_eq!([(); 3].map(|()| named_path(&client.repl(LINES))).map(|path| path.exists()), [false, true, true]);
}
