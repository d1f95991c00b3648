#### basic-selection
printf 'apple\nBanana\ncherry pie\napple pie\n' >f; grep apple f; grep -i BANANA f; grep -v pie f; grep -c pie f; grep -n -w pie f; grep -x apple f; grep zzz f; echo $?
#### several-files
echo a >x; echo ab >y; : >z; grep a x y z; grep -h a x y; grep -H a x; grep -l a x y z; grep -L a x y z; echo $?; grep -c a x y z; grep -lZ a x y | od -c
#### missing-file
echo a >x; grep a nope x 2>&1; echo $?; grep -s a nope; echo $?; grep -q a nope x 2>/dev/null; echo $?; mkdir d; grep a d 2>&1; echo $?
#### context
seq 20 >f; grep -A1 -B2 -n -e '^5' -e '^8' -e 17 f; grep -2 10 f; grep -C1 --no-group-separator 2 f; grep -A0 1 f | head -4; grep -m2 -A2 1 f; grep -C1 3 f f --group-separator=XX
#### only-matching
echo 'id=12 id=345 x' | grep -o '[0-9]\+'; echo 'aXbX' | grep -obn X; echo 'foo.bar' | grep -oE '\w+'; echo abc | grep -o 'x*'; echo $?; echo 'aAa' | grep -oi a; echo 'ab ab' | grep -oc ab
#### basic-syntax
printf 'a+b\naab\n(x)\na{2}\nx|y\n*a\n^b\nabab\n' >f; grep 'a+b' f; grep 'a\{2\}' f; grep '(x)' f; grep 'x|y' f; grep '^*a' f; grep '\(ab\)\1' f; grep 'aab\|(x' f; grep 'a{2}' f; grep '\^b' f; grep 'a\?b$' f
#### extended-syntax
printf 'a1\nfoo bar\n{x}\n10.0.0.1\nfunc(a)\n\tt\n' >f; grep -E '^[a-z][0-9]$|bar' f; grep -E '{x' f; grep -E '([0-9]{1,3}\.){3}[0-9]{1,3}' f; grep -E '\bbar\b' f; grep -E '\<fo+\>' f; grep -E '^\s+t' f; grep -E 'func\(' f; grep -E '\d' f 2>/dev/null; grep -E 'a{,1}1' f; egrep -c 'o|x' f
#### bad-patterns
for p in 'a\(' '[a' 'a\{1' '\1' '[[:foo:]]' '[z-a]' 'a\' '[:space:]'; do grep "$p" /dev/null 2>&1; echo $?; done; grep -E '(a' /dev/null 2>&1; grep -E 'a{2,1}' /dev/null 2>&1
#### brackets
printf 'a]b\na-b\na\\b\na^b\nA_9\n' >f; grep '[]]' f; grep '[a-]b' f; grep '[\]' f; grep '[b^]b' f; grep '^[[:upper:]_[:digit:]]*$' f; grep -c '[^][:alpha:]]' f; grep '[\w]' f
#### perl
echo 'version: "1.2.3" user=bob n=42' >f; grep -oP 'version: "\K[^"]+' f; grep -oP '(?<=user=)\w+' f; grep -oP '\d+(?=\.)' f; grep -oP '".*?\.' f; grep -P '(?i)BOB' -c f; grep -oP '\b(\w)\w\1\b' f; grep -oP '(?:user|n)=\K\S+' f; printf 'é\na\n' | grep -nP '[^\x00-\x7F]'; printf 'a\tb\r\n' | grep -cP '\t.\r$'
#### perl-lookbehind-of-varied-length
echo 'a=1 bb=2' | grep -oP '(?<=a=|bb=)\d'; echo 'x: 5' | grep -oP '^x:\s*\K\d+'; echo 'foo(bar(baz))' | grep -oP '\((?:[^()]++|\([^()]*\))*\)'; echo 'Ünï' | grep -oP '\p{Lu}'
#### nul-data
printf 'a\nb\nc\n' | grep -Pzo 'a\nb\n' | od -c; printf 'x\0y\0' | grep -z y | od -c; printf 'def f():\n  x\nz\n' | grep -Pzo '(?s)def.*?x' | tr '\0' '\n'
#### fixed-and-pattern-files
printf 'a.c\nabc\n[x]\n' >f; grep -F a.c f; fgrep '[x]' f; printf 'abc\n[x]\n' >p; grep -Fxf p f; grep -vFxf p f; : >e; grep -f e f; echo $?; grep -vf e f; grep -c '' f; grep -F "$(printf 'abc\nx')" f; grep -e -x -- f; echo $?
#### words
printf 'foo_bar\nfoo bar\nfoo-bar\nxfoo foo\n@a @ab\n' >f; grep -w foo f; grep -ow 'foo\|bar' f; grep -wo @a f; grep -wF -e foo -e 'foo b' -o f
#### longest-match
echo abcd | grep -oE 'a|ab|abc'; echo 'foobar' | grep -o -e foo -e foobar; echo xyz | grep -oE '(x|xy)(z|yz)?'
#### recursive
mkdir -p s/a s/node_modules; echo hit >s/a/x.py; echo hit >s/y.js; echo hit >s/node_modules/z.js; echo hit >s/.h; ln -s a s/l; grep -r hit s | sort; grep -rl hit | sort; grep -rn --include='*.py' hit . ; grep -r --exclude-dir=node_modules --exclude='*.py' hit s/ | sort; grep -Rl hit s | sort; grep -rh hit s/a; grep -r hit s/y.js; grep -rc --include=*.{py,js} hit s | sort; grep -rL --exclude-dir={a,l,node_modules} x s | sort
#### binary
printf 'a\0b\nab\n' >f; grep a f 2>&1; grep -c a f; grep -a b f | od -c; grep -I a f; echo $?; grep -l a f; printf 'a\xff\nab\n' | grep a 2>&1; printf 'a\xff\n' | LC_ALL=C grep 'a.' | od -c
#### unicode
printf 'École\nécole\n' | grep -i '^éc'; echo é | grep -c '^.$'; echo é | LC_ALL=C grep -c '^..$'; echo 'naïve x' | grep -o '\w*' ; echo é | grep -c '[[:alpha:]]'
#### colour
echo 'a foo b' >f; grep --color=always -Hn foo f | cat -v; grep --color=auto foo f; grep --color foo f
#### no-final-newline-and-crlf
printf 'a\nb' | grep b; printf 'a\r\n' | grep -c 'a$'; printf 'a\r\n' | grep -c $'\r$'; printf '\n\n' | grep -c '^$'; printf '' | grep -c ''
#### label-and-tab
echo a | grep -H --label=in a; echo a | grep -H a -; echo a | grep -nT a - | cat -A
#### max-count-leaves-the-rest
seq 5 >f; { grep -m1 2; cat; } <f; grep -m0 1 f; echo $?; grep -vm2 1 f; grep -cm2 . f
#### stops-early
yes | grep -m1 y; yes | grep -q y; echo $?
#### usage
grep 2>/dev/null; echo $?; grep --nope x 2>/dev/null; echo $?; grep -A x y 2>&1; echo $?
#### perl-recursion
echo 'a(b(c)) (d)' | grep -oP '\((?:[^()]|(?R))*\)'; echo 'x{a{b}}' | grep -oP 'x(\{(?:[^{}]|(?1))*\})'
#### a-range-or-class-cannot-start-a-range
for p in '[a-c-e]' '[[:alpha:]-z]' '[a-[:alpha:]]' '[[=a=]-z]' '[a-c--e]' '[a-c-]' '[--a]' '[[:alpha:]-]'; do echo - | grep -q "$p" 2>/dev/null; echo "$p $?"; done
#### bad-intervals
for p in 'x{}' 'x{1,2,3}' 'x{2,1}' 'x{,,' '{}' '{2,1}' 'a|{}' 'x{1' 'x{1,a}' 'x{,}'; do echo q | grep -qE "$p" 2>/dev/null; echo "$p $?"; done
#### an-operator-alone-in-a-group
for p in '(+)' '(^*)' '(|*)' '({)' '(*q)'; do echo q | grep -qE "$p" 2>/dev/null; echo "$p $?"; done
#### a-back-reference-needs-a-finished-group
for p in '(a\1)' '(a)|\1' '(a)(b|\1)' '((a)|b)\2' '(a|(b)|\2)'; do echo aa | grep -qE "$p" 2>/dev/null; echo "$p $?"; done
#### bad-patterns-in-sed-and-bash
for p in '[a-c-e]' 'x{}' '(a\1)'; do echo q | sed -E "/$p/d" 2>/dev/null; echo $?; [[ q =~ $p ]]; echo $?; done
#### perl-classes-are-ascii
echo 'café ٣4 a-b' >f; grep -oP '\w+' f; grep -oP '\d' f; grep -oP '[\w-]+$' f; grep -oP 'caf\b' f; grep -oP '(?<=ca)f\b.' f; grep -oP '[^\W\d]\B.' f; grep -oP '(?<= )[\D]\S' f
#### classes-past-ascii
echo '٣½€é1' >f; for c in alpha alnum punct; do grep -o "[[:$c:]]" f | xargs; done
#### a-leading-interval-is-plain
printf 'a\n{1}a\n' | grep '\{1\}a'
