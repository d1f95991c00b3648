#### folders
mkdir -p s/a; printf 'foo\nbar foo\n' >s/a/x.py; echo Foo >s/y.js; echo foo >s/.h; printf 'foo\0' >s/bin; R='rg --sort path'; $R foo s; $R -n -i foo s; $R -l foo .; $R -c foo s; $R --files s; $R --hidden -l foo s; $R foo s/a/x.py; $R -H -N foo s/a/x.py; $R --heading -n -i foo s; $R --files-without-match foo s; $R foo; $R zzz s; echo $?; $R foo nope 2>/dev/null; echo $?; $R foo s/bin
#### types-and-globs
mkdir -p s/t; for f in s/a.py s/b.js s/t/c.py s/t/d.md; do echo x >$f; done; R='rg --sort path -l x'; $R -tpy; $R -T py; $R -g '*.js'; $R -g '!t/'; $R -g '*.{md,js}' s; $R -g 's/t/**'; $R -g '!**/t/**'; $R --iglob '*.PY' --max-depth 2; $R -t nope 2>/dev/null; echo $?
#### ignore-files
mkdir -p .git b s/l; printf 'b/\n*.log\n!k.log\n/top\n' >.gitignore; echo z >s/.ignore; for f in b/a a.log k.log top s/top s/z s/l/z s/ok; do echo x >$f; done; rg --sort path -l x; rg --sort path -l --no-ignore x; rg --sort path -l x b; (cd s; rg --sort path --files); rg --sort path -uu --files; rmdir .git; rg --sort path -l x
#### matching
printf 'Foo bar\nfoo_x (1)\nfoo 22\n' >f; rg -S foo f; rg -S Foo f; rg -w foo f; rg -F '(1)' f; rg -v foo f; rg -x 'foo \d+' f; rg -e bar -e 22 f; rg -o '\d+' f; rg -m1 o f; rg --count-matches o f; rg -P 'foo(?= )' f; rg '(' f 2>/dev/null; echo $?; rg -q foo f; echo $?; cat f | rg -n bar; rg 'a{' f 2>/dev/null; echo $?
#### replacing
echo 'a=1 b=2' >f; rg '(\w)=(\d)' -r '$2:$1' f; rg -o '(?P<k>\w)=\d' -r '${k}!' f; printf 'x\ny\n' | rg --passthru x -r z
#### context-and-columns
seq 12 >f; cp f g; rg -n -C1 '^[39]' f; rg --sort path -A1 12\|5 f g; rg --column 2 f; rg --vimgrep 1 f; rg -b 3 f; echo '   long line here' | rg --trim long; echo 'long line here' | rg -M5 long; rg --color always -Hn 12 f | cat -v; rg -0 -l 1 f | od -c
#### multi-line
printf 'a {\n b\n}\nc\n' >f; rg -U -n '\{\n b' f; rg -U --multiline-dotall -o '\{.*\}' f; rg 'a\nb' f 2>/dev/null; echo $?; rg -Uc '(?s)a.*c' f
#### json
echo 'a foo' >f; rg --json foo f | jq -c 'select(.type=="match" or .type=="begin")'
#### byte-order-marks
printf '\xff\xfeh\0i\0\n\0' >wide; printf '\xef\xbb\xbfhi\n' >marked; rg --sort path -b '^hi$' marked wide
#### configuration-file
printf '# case\n-i\n--max-count=1\n' >rc; printf 'A\na\n' >f; export RIPGREP_CONFIG_PATH=rc; rg a f; rg --no-config a f
#### global-ignore-file
mkdir -p .config/git r/.git; echo '*.log' >.config/git/ignore; export HOME=$PWD; cd r; touch a.log b.tmp; rg --files; rg --files --no-ignore-global | sort; printf '[core]\n\texcludesFile = ~/mine\n' >~/.gitconfig; echo '*.tmp' >~/mine; rg --files
#### stats-count-printed-bytes
printf 'ab\nc\n' >f; rg -n --stats a f | sed 's/^[0-9.]* seconds/seconds/'
#### json-of-binary-and-unterminated-lines
printf 'hi\n\0\nhi' >f; rg --json hi f | grep -oE '"(lines":\{[^}]*|binary_offset":[0-9]*|bytes_printed":[0-9]*)'
