//! How charts look, and how they and other images come back in replies. What they compute is in `corpus/python`.

use std::path::Path;
use std::{env, fs};

use data_encoding::BASE64;
use heimdall_plots::pictures;
use serde_json::json;

use crate::client::{Client, Reply};

const IMPORT: &str = "import io, matplotlib.pyplot as plt\n";

fn images(reply: &Reply) -> Vec<Vec<u8>> {
    let blocks = reply.content.as_array().unwrap().iter().filter(|block| block["type"] == "image");
    blocks.map(|block| BASE64.decode(block["data"].as_str().unwrap().as_bytes()).unwrap()).collect()
}

fn size(png: &[u8]) -> [u32; 2] {
    assert!(png.starts_with(b"\x89PNG"));
    [16, 20].map(|at| u32::from_be_bytes(png[at..at + 4].try_into().unwrap()))
}

fn start() -> Client {
    let mut client = Client::start();
    client.value(&format!("{IMPORT}0"));
    client
}

fn count(client: &mut Client, code: &str) -> usize {
    let reply = client.python(code);
    assert_eq!(reply.data["error"], json!(null), "{code}");
    images(&reply).len()
}

/// How a picture differs from its snapshot, if by more than another processor's rounding would explain.
fn difference(snapshot: &[u8], picture: &[u8]) -> Option<String> {
    const MAX_CHANNEL_ERROR: u8 = 4;
    /// Fewer than one changed digit touches.
    const MAX_WRONG_PIXELS: usize = 8;
    if size(snapshot) != size(picture) {
        return Some(format!("its size is {:?}, not {:?}", size(picture), size(snapshot)));
    }
    let [old, new] = [snapshot, picture].map(|png| pictures::decode(png, 1 << 24).unwrap().3);
    let is_wrong = |(old, new): &(&[u8], &[u8])| old.iter().zip(*new).any(|(a, b)| a.abs_diff(*b) > MAX_CHANNEL_ERROR);
    let count = old.chunks(4).zip(new.chunks(4)).filter(is_wrong).count();
    (count > MAX_WRONG_PIXELS).then(|| format!("{count} pixels differ"))
}

/// With `HEIMDALL_UPDATE_SNAPSHOTS` set, a picture that differs replaces its snapshot.
#[test]
fn charts_match_their_snapshots() {
    let snapshots = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("corpus/snapshots");
    let (rejects, is_update) =
        (Path::new(env!("CARGO_TARGET_TMPDIR")).join("snapshots"), env::var_os("HEIMDALL_UPDATE_SNAPSHOTS").is_some());
    let mut client = Client::start();
    client.write("charts.py", &fs::read_to_string(snapshots.join("charts.py")).unwrap());
    let names = client.value("import charts; list(charts.CHARTS)").replace('\'', "\"");
    let names: Vec<String> = serde_json::from_str(&names).unwrap();
    let mut faults = Vec::new();
    for name in &names {
        let reply =
            client.call("execute_python", json!({ "code": format!("charts.save('{name}')"), "timeout_ms": 60_000 }));
        assert!(reply.data["success"] == true && !reply.text.contains("Warning"), "{name}: {}", reply.text);
        let file = format!("{name}.png");
        let (snapshot, picture) = (snapshots.join(&file), fs::read(client.host_path(&file)).unwrap());
        let fault = fs::read(&snapshot).map_or(Some("it has no snapshot".into()), |old| difference(&old, &picture));
        match fault {
            Some(_) if is_update => fs::write(snapshot, picture).unwrap(),
            Some(fault) => {
                fs::create_dir_all(&rejects).unwrap();
                fs::write(rejects.join(&file), picture).unwrap();
                faults.push(format!("{name}: {fault}. The new picture is {}", rejects.join(&file).display()));
            }
            None => {}
        }
    }
    for file in fs::read_dir(&snapshots).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()) {
        if file.strip_suffix(".png").is_some_and(|name| !names.iter().any(|known| known == name)) {
            faults.push(format!("{file}: no chart has this name, so delete it"));
        }
    }
    let advice = "If the new pictures are right: HEIMDALL_UPDATE_SNAPSHOTS=1 cargo tests snapshots";
    assert!(faults.is_empty(), "{}\n{advice}", faults.join("\n"));
}

#[test]
fn one_changed_digit_is_past_the_tolerance_of_snapshots() {
    let mut client = start();
    let [eight, nine] = [8, 9].map(|digit| {
        images(&client.python(&format!("plt.figure(figsize=(1, 1), dpi=80).text(0.5, 0.5, {digit});"))).remove(0)
    });
    assert_eq!([&eight, &nine].map(|picture| difference(&eight, picture).is_some()), [false, true]);
}

/// Each option must change the picture, or say that it does not.
#[test]
fn no_option_is_silently_ignored() {
    let mut client = Client::start();
    let cases = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("corpus/snapshots/options.py");
    client.write("options.py", &fs::read_to_string(cases).unwrap());
    let count: usize = client.value("import options; len(options.CASES)").parse().unwrap();
    let check = |index| {
        let reply =
            client.call("execute_python", json!({ "code": format!("options.ignored({index})"), "timeout_ms": 60_000 }));
        (reply.data["result"] != "[]").then_some(reply.text)
    };
    let faults: Vec<_> = (0..count).filter_map(check).collect();
    assert!(count > 0 && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_figure_comes_back_once_for_each_change_with_a_path() {
    let mut client = start();
    let reply = client.python("plt.plot([1, 4, 9]); plt.title('a');");
    let [png] = &images(&reply)[..] else { panic!("{reply:?}") };
    assert_eq!(size(png), [640, 480]);
    let path = reply.data["figures"][0].as_str().unwrap();
    reply.says(&format!("Figure saved: {path}"));
    assert_eq!(client.value(&format!("len(open('{path}', 'rb').read())")), png.len().to_string());
    for (code, expected) in [
        ("1 + 1", 0),
        ("plt.gca().get_xlim(), plt.gca().get_xticklabels()", 0),
        ("plt.title('a');", 0),
        ("plt.title('b');", 1),
        ("plt.gca().lines[0].set_color('red')", 1),
        ("plt.gcf()", 1),
        ("plt.grid(); plt.savefig('a.png'); plt.show()", 1),
        ("plt.close('all'); plt.figure();", 0),
        ("plt.plot([1]); plt.show(); plt.bar(['a'], [2]); plt.show()", 2),
        ("plt.figure(9); plt.plot([1]); plt.show(); plt.figure(9); plt.plot([2, 3]); plt.show()", 1),
        ("plt.figure(); plt.plot([1]); plt.savefig('b.svg'); plt.close()", 1),
        ("plt.figure(); plt.plot([1]); plt.savefig(io.BytesIO()); plt.close()", 0),
    ] {
        assert_eq!(count(&mut client, code), expected, "{code}");
    }
    assert_eq!(client.value("import sys; 'numpy' in sys.modules"), "False");
}

/// Codex shows the model only the structured content, where there is any, and Claude Code shows that as text.
#[test]
fn an_image_comes_only_as_an_image_and_with_no_structured_content() {
    let mut client = start();
    for reply in [client.python("plt.plot([1, 4]); plt.savefig('a.png'); print('drawn')"), client.read("a.png")] {
        assert_eq!((images(&reply).len(), reply.has_structured_content), (1, false));
        assert_eq!(reply.data["success"], true);
        assert!(reply.text.len() + reply.data.to_string().len() < 500, "{} {}", reply.text, reply.data);
    }
    // A tool with an output schema would have to give structured content every time.
    let tools = client.request("tools/list", json!({}))["result"]["tools"].take();
    for name in ["execute_python", "read_file", "repl"] {
        let tool = tools.as_array().unwrap().iter().find(|tool| tool["name"] == name).unwrap();
        assert_eq!(tool.get("outputSchema"), None);
    }
}

#[test]
fn the_repl_shows_figures_in_their_place() {
    let mut client = start();
    let reply =
        client.call("repl", json!({ "input": "print('before'); plt.plot([1, 2]); plt.show(); print('after')" }));
    let kinds: Vec<_> = reply.content.as_array().unwrap().iter().map(|block| block["type"].as_str().unwrap()).collect();
    assert_eq!(kinds, ["text", "image", "text", "text"]);
    reply.says("before\n[repl] figure saved: /tmp/heimdall-figures/figure-1.png\nafter\n");
    assert!(images(&client.call("repl", json!({ "input": "1" }))).is_empty());
    assert_eq!(images(&client.read("/tmp/heimdall-figures/figure-1.png")).len(), 1);
}

#[test]
fn errors_and_figures_do_not_hide_each_other() {
    let mut client = start();
    let reply = client.python("plt.plot([1, 2]); 1 / 0");
    assert_eq!(images(reply.says("ZeroDivisionError")).len(), 1);
    assert_eq!(images(&client.python("plt.plot([3, 1]); raise SystemExit")).len(), 1);
    client.python("plt.gca().xaxis.set_major_formatter(lambda x, _: x.nothing)").says("no attribute 'nothing'");
    assert_eq!(client.value("2"), "2");
}

#[test]
fn read_file_shows_an_image_and_scales_a_large_one_down() {
    let mut client = start();
    client.python("plt.figure(figsize=(2, 1)); plt.plot([1]); plt.savefig('small.png'); plt.savefig('small.jpg')");
    let small = client.read("small.png");
    assert_eq!(images(small.says("200 by 100")), [fs::read(client.host_path("small.png")).unwrap()]);
    assert_eq!(client.read("small.jpg").content[1]["mimeType"], "image/jpeg");
    let code = "plt.figure(figsize=(32, 1)); plt.plot([1]); plt.savefig('wide.png')";
    assert!(size(&images(&client.call("execute_python", json!({ "code": code, "timeout_ms": 60_000 })))[0])[0] < 1600);
    assert_eq!(size(&images(client.read("wide.png").says("3200 by 100 pixels, shown at"))[0]), [1568, 49]);
    fs::write(client.host_path("cut.png"), &images(&small)[0][..60]).unwrap();
    client.read("cut.png").says("cannot be shown as an image");
}

#[test]
fn text_stays_text_in_an_svg() {
    let code = r#"
import xml.etree.ElementTree as tree
words = '</text><script>"a" & b</script>'
plt.bar([words], [1], label=words); plt.title(words + '\0'); plt.legend()
plt.savefig(out := io.StringIO(), format='svg'); plt.close()
every = list(tree.fromstring(out.getvalue()).iter())
sum((part.text or '').strip() == words for part in every), any('script' in part.tag for part in every)"#;
    assert_eq!(start().value(code), "(3, False)");
}

#[test]
fn labels_stay_in_the_picture_and_apart() {
    let code = "
import re
plt.bar([f'A long name, number {n}' for n in range(8)], [1e5] * 8); plt.ylabel('Budget'); plt.xlabel('Team')
plt.gca().yaxis.set_major_formatter('{x:,.2f} dollars')
plt.savefig(out := io.StringIO(), format='svg'); plt.close()
width, height = map(float, re.search(r'viewBox=\"0 0 (\\d+) (\\d+)', out.getvalue()).groups())
labels = re.findall(r'translate\\((\\S+) (\\S+)\\) rotate\\((\\S+)\\)', out.getvalue())
all(0 < float(x) < width and 0 < float(y) < height for x, y, _ in labels), sum(turn == '-30' for *_, turn in labels)";
    assert_eq!(start().value(code), "(True, 8)");
}

#[test]
fn what_is_lacking_is_named() {
    let mut client = start();
    for (code, words) in [
        ("plt.barbs", "'barbs' in Heimdall's matplotlib"),
        ("plt.gca().cohere", "'cohere' in Heimdall's matplotlib"),
        ("plt.subplot(projection='hammer')", "the projection 'hammer' is not in"),
        ("plt.errorbar([1], [1], 1, uplims=True)", "uplims is not in"),
        ("plt.Figure((0, 1)).savefig('a.png')", "a figure of 0 by 100 pixels"),
        ("plt.savefig('a.eps')", "the format 'eps'"),
        ("import matplotlib.widgets", "matplotlib.widgets is not here: Heimdall's matplotlib is a subset"),
        ("plt.plot([1], colour='red')", "unexpected keyword argument 'colour'"),
    ] {
        client.python(code).says(words);
    }
    let reply = client.python("plt.plot([1], gapcolor='red')\nplt.plot([2], gapcolor='blue');");
    assert_eq!(reply.data["stderr"].as_str().unwrap().matches("gapcolor is ignored").count(), 1, "{reply:?}");
}

#[test]
fn a_huge_figure_is_a_memory_error() {
    let mut client = start();
    client.python("plt.figure(figsize=(900, 900)); plt.plot([1]); plt.savefig('a.png')").says("MemoryError");
    client.python("plt.close(); plt.imshow([[0] * 100_000] * 100_000)").says("MemoryError");
    client.python("plt.hist([1], bins=10**11)").says("MemoryError");
    assert!(!client.host_path("a.png").exists());
    assert_eq!(client.value("plt.__name__"), "'matplotlib.pyplot'");
}

#[test]
fn a_long_drawing_stops_at_the_time_limit_and_keeps_the_variables() {
    let mut client = start();
    let code = "kept = 7; plt.scatter([0] * 200_000, [0] * 200_000, s=90_000, alpha=0.5); plt.savefig('a.png')";
    let reply = client.call("execute_python", json!({ "code": code, "timeout_ms": 3000 }));
    assert!(reply.data["success"] == false && !client.host_path("a.png").exists(), "{reply:?}");
    assert_eq!(client.value("kept"), "7");
}

#[test]
fn east_asian_characters_each_have_a_shape_of_their_own() {
    let mut client = start();
    client.python(
        "def drawn(text):
            figure, file = plt.figure(figsize=(1, 1)), io.BytesIO()
            figure.text(0.3, 0.3, text)
            figure.savefig(file, format='png')
            plt.close(figure)
            return file.getvalue()",
    );
    assert_eq!(client.value("len({drawn(text) for text in '北京とカ서울 '})"), "7");
}

#[test]
fn a_file_that_is_no_font_is_refused() {
    let code =
        "from matplotlib import font_manager; open('a.ttf', 'w').write('x'); font_manager.fontManager.addfont('a.ttf')";
    start().python(code).says("RuntimeError").says("unknown file format");
}

#[test]
fn a_pdf_holds_its_words_as_text() {
    let mut client = start();
    client.python(
        r"import re, zlib
plt.title('Ω京'); plt.savefig(file := io.BytesIO(), format='pdf')
streams = re.findall(rb'stream\n(.*?)\nendstream', file.getvalue(), re.S)
contents = b''.join(zlib.decompress(one) if one[:1] == b'x' else one for one in streams)",
    );
    assert_eq!(client.value("[part in contents for part in (b'<03A9>', b'<4EAC>', b' Tf')]"), "[True, True, True]");
    assert_eq!(client.value("b'/Image' in file.getvalue()"), "False");
}
