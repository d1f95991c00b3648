//! What no real tool can vouch for: the text tools' limits, their stopping, and round trips of random input.

mod common;

use heimdall_shell::Shell;

use self::common::Session;

/// `copies TEXT COUNT` repeats a text.
fn session() -> Session {
    let mut session = Session::new(Shell::builder());
    session.run(r#"copies() { yes -- "$1" | head -n "$2" | tr -d '\n'; }"#);
    session
}

#[test]
fn what_passes_a_limit_is_refused() {
    for (script, cause) in [
        ("awk 'function f() { f() } BEGIN { f() }'", "nest too deeply"),
        ("awk \"BEGIN { print $(copies '(' 5000) }\"", "1000 levels"),
        ("awk 'BEGIN { $99999999 = 1 }'", "limit of 10000000"),
        ("echo a | grep -E \"$(copies '(' 500)a$(copies ')' 500)\"", "nested parentheses"),
        ("jq -n 'def f: 1 + f; f'", "nest too deeply"),
        ("jq -n \"$(copies '[' 5000)\"", "nests too deeply"),
        ("copies '[' 20000 | jq .", "depth limit"),
        ("jq -n 'reduce range(20000) as $i (0; [.]) | tojson'", "limits of size and nesting"),
        ("jq -n 'reduce range(20000) as $i (0; {} as $o | . as $v | $o | .a = $v)'", "limits of size and nesting"),
        ("jq -n 'def f(g): f(g + 1); f(1)'", "nest too deeply"),
        ("jq -n 'def f: try (f, 1) catch 2; f'", "nest too deeply"),
        ("jq -n 'last(path(recurse(.a)))'", "Path too deep"),
        ("jq -n '.[1e9] = 1'", "Array index too large"),
        ("jq -n '\"ab\" * 1e9'", "too long"),
        ("copies '<a>' 5000 | yq -p xml -oj", "1000 levels"),
        ("copies '[' 5000 | yq .", "1000 levels"),
        ("copies '- ' 5000 | yq .", "1000 levels"),
        ("{ echo -n a=; copies '[' 5000; } | yq -p toml .", "recursion depth"),
        ("echo '{a: &a {b: 1}, c: *a}' | yq -oj '.a.b = .c'", "1000 levels"),
        ("yq -n '\"eval(.)\" | eval(.)'", "nests too deeply"),
        ("echo 'define f() { return f() }; f()' | bc", "nest too deeply"),
        ("echo '9^9^9' | bc", "100000 digits"),
        ("expr $(copies '( ' 5000)", "1000 levels"),
    ] {
        let ran = session().run(script);
        assert!(ran.stdout.is_empty() && ran.stderr.contains(cause), "{script}: {}", ran.stderr);
    }
}

#[test]
fn endless_work_can_be_stopped() {
    for command in [
        "awk 'BEGIN { while (1); }'",
        "sed ':a;ba' <<<x",
        "sed 'G;D' <<<x",
        "sed -E 's/a|a*b/x/g' long",
        "grep -oE 'a|a*b' long >/dev/null",
        "awk -F 'a|a*b' '{ print NF }' long",
        "jq -R 'gsub(\"a*b|a\"; \"x\")' long",
        "jq -n 'def f: f; f'",
        "jq -n 'last(repeat(1))'",
        "jq -n 'last(range(infinite))'",
        "jq -n 'try until(false; .) catch 1'",
        "jq -n 'reduce range(99) as $i ([]; [., .]) | flatten'",
        "jq -n 'reduce range(99) as $i ([]; [., .]) | last(..)'",
        "bc <<<'while (1) {}'",
        "diff -d <(seq 200000) <(seq 200000 -1 1)",
    ] {
        let ran = session().run(&format!("head -c 1000000 /dev/zero | tr '\\0' a >long; timeout 0.2 {command}"));
        assert_eq!(ran.status, Some(124), "{command}: {}", ran.stderr);
    }
}

/// A copy at each step would make any of these take minutes.
#[test]
fn jq_edits_in_place() {
    for program in [
        "reduce range($n) as $i ({}; .[$i | tostring] += 1)",
        "reduce range($n) as $i ({}; .list += [$i]) | .list",
        "reduce range($n) as $i ([]; . + [$i]) | .[] |= . + 1",
        "reduce range($n) as $i ([]; if $i >= 0 then setpath([$i]; 1) end)",
        r#"reduce range($n) as $i (""; . + "x" * 200) | .[:$n]"#,
        "INDEX(range($n * 2); .) | reduce range($n) as $i (.; del(.[$i | tostring]))",
        "[range($n)] | fromstream(tostream)",
    ] {
        let ran = session().run(&format!("jq -n --argjson n 100000 '{program} | length'"));
        assert_eq!(ran.stdout, "100000\n", "{program}: {}", ran.stderr);
    }
}

#[test]
fn jq_keeps_what_other_versions_have() {
    let program = r#"[leaf_paths], ([recurse_down] | length), toarray, (65 | ascii), (2 | pow10), ([1, 2, 3] | [_nwise(2)]),
        ("a" | @base32 | ., @base32d), .z?//4, $file"#;
    let ran = session().run(&format!("echo '{{\"a\":1}}' >f; jq -c --argfile file f '{program}' f"));
    let expected = r#"[["a"]] 2 [{"a":1}] "A" 100 [[1,2],[3]] "ME======" "a" 4 {"a":1} "#;
    assert_eq!(ran.stdout.replace('\n', " "), expected, "{}", ran.stderr);
}

/// Here the real yq loses data, or writes what cannot be read back.
#[test]
fn yq_keeps_data_or_says_why_not() {
    for (script, expected) in [
        (r"printf 'a,a,b\n1,2,#f00\n' | yq -p csv -o csv", "a,a,b\n1,2,#f00\n"),
        ("echo '<a>x<b/>y</a>' | yq -p xml -o xml -I0", "<a>x y<b></b></a>\n"),
        ("echo '<a><b>1</b>' | yq -p xml -oj", "element <a> is not closed"),
        ("echo '<a><b></a>' | yq -p xml -oj", "XML syntax error on line 1"),
        ("echo 'a><b: 1' | yq -o xml", "as a name in XML"),
        ("echo '+p_a: ?><b>' | yq -o xml", "would end its markup early"),
        ("echo 'a: 1 # --><b>' | yq -o xml", "cannot be written as XML"),
        ("echo 'a = 1' >f.ini; yq .a f.ini", "'ini' is not supported"),
    ] {
        let ran = session().run(script);
        assert!((ran.stdout.clone() + &ran.stderr).contains(expected), "{script}: {}{}", ran.stdout, ran.stderr);
    }
}

#[test]
fn patch_applies_and_undoes_what_diff_prints() {
    let (mut random, mut session) = (fastrand::Rng::with_seed(1), session());
    for _ in 0..60 {
        let mut text = || (0..random.usize(..40)).map(|_| random.choice(["a", "\n", "b\n", "c\n"]).unwrap()).collect();
        let (old, new): (String, String) = (text(), text());
        for format in ["--normal", "-u", "-U0", "-c"] {
            let ran = session.run(&format!(
                "printf '{old}' | tee w >old; printf '{new}' >new; diff {format} old new >p
                 patch -fs w p && cmp w new && patch -Rfs w p && cmp w old"
            ));
            assert_eq!(ran.status, Some(0), "{format} {old:?} {new:?}: {}{}", ran.stdout, ran.stderr);
        }
    }
}

#[test]
fn yq_reads_back_any_string_that_it_writes() {
    const PIECES: [&str; 20] =
        ["a", "1", " ", " ", "\n", "\n", "\t", ":", "#", "-", "\"", "\\", "[", ",", "*", "|", "é", "true", "---", "?"];
    let (mut random, mut session) = (fastrand::Rng::with_seed(1), session());
    for _ in 0..150 {
        let text: String = (0..random.usize(..7)).map(|_| random.choice(PIECES).unwrap()).collect();
        for style in ["", "single", "literal", "folded", "flow"] {
            let ran = session.run(&format!(
                r#"T='{text}' yq -n '.a = [strenv(T), {{strenv(T): strenv(T)}}] | .. style="{style}"' >f.yml
                   yq -oj .a f.yml | jq -e --arg t '{text}' '. == [$t, {{($t): $t}}]' || cat f.yml"#
            ));
            assert_eq!(ran.stdout, "true\n", "{style} {text:?}: {}", ran.stderr);
        }
    }
}

#[test]
fn a_failed_edit_leaves_the_file_alone() {
    for edit in
        ["yq -i '., error(\"x\")' f", "awk -i inplace '{ print; print 1 / $3 }' f", "timeout 0.1 sed -i 'p;:a;ba' f"]
    {
        assert_eq!(session().run(&format!("echo 'a: 1' >f; {edit}; ls -A; cat f")).stdout, "f\na: 1\n", "{edit}");
    }
}
