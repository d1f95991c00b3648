#![no_main]

// The input is a revision, a format, a pathspec, a date, a patch and each of the files that a repository reads as text.
const SCRIPT: &str = r#"
git init -q; seq 9 > a; git add a; git -c user.email=a commit -qm a
git log "$INPUT"; git log --format="$INPUT"; git for-each-ref --format="$INPUT"; git ls-files -- "$INPUT"
git log --since="$INPUT"; git blame -L "$INPUT" a; printf %s "$INPUT" | git apply -3
for file in .gitignore .gitattributes .mailmap .git/packed-refs .git/logs/HEAD; do printf %s "$INPUT" > $file; done
git status; git reflog; git shortlog
"#;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    heimdall_git::parse_everything(input);
    heimdall_fuzz::run(SCRIPT, input);
});
