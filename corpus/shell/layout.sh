#### fold
echo 'the quick brown fox	jumps overthelazydogs' >f; fold -w10 f; fold -sw10 f; fold -bw10 f; printf abc | fold -w1; fold -5 f | head -1
#### fmt
printf '%s\n' 'Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor incididunt ut labore et dolore magna aliqua. Ut enim ad minim veniam,' 'quis nostrud (exercitation) ullamco laboris.  Nisi ut aliquip ex ea commodo consequat.' 'Duis aute irure dolor.' '' '  indented one two three four five six seven eight nine ten' '  more   here' >f
fmt f
for w in 10 20 25 30 33 40 50 60; do fmt -w $w f; done
fmt -s -w40 f; fmt -u f; fmt -t -w40 f; fmt -c -w40 f; fmt -1 f | head -3; fmt -g 30 f
printf '# a b c\n# d e f g h i j\ncode here\n#\n' | fmt -p '#' -w 12; printf 'aaa bbb ccc' | fmt -w7;  printf 'aaa bbb ccc' | fmt -w8
#### tabs
printf 'a\tbc\td\n\t x\ty\n' >f; expand f; expand -t3 f; expand -t2,5 f; expand -i -t4 f; expand -4 f; expand -t 2,+3 f
printf '         a       b c\n    x   y  \tz\nabcdefg h\n' >g; unexpand g; unexpand -a g; unexpand -t4 g; unexpand -t4 --first-only g
#### column
printf 'name qty note\nwidgét 3\n\n日本 1200 a b\n' >f; printf 'a,,c\nlong,b,\nx\n' >c
column -t f; column -t -s, c; column -t -s, -o ' | ' c; printf 'a\tb c\nddd\te\n' | column -t -s $'\t'
column -t -N A,B,C,D -R B f; column -t -H 2 f; column -t -l2 f; column -t -L f; column -t -R2,3 -s, c; column -t -N A,B,C -O C,A -s, c
printf '\e[1ma\e[0m b\nccc d\n' | column -t; echo aaa,bbbbbbbbbbbbbbbbbbbbbbbbbb | column -t -s, -T2 -c20
column -J -N A,B,C -n rows -s, c
seq 30 | column -c 40; seq 30 | column -x -c 40; seq 12 | column; column f; column -t /dev/null; printf 'a b' | column -t
#### envsubst
export A=1 B='x y'; C=3; echo '$A ${B} $C $$ ${A:-z} $1 $A_ ${A' | envsubst; echo '$A $B' | envsubst '${A}'; envsubst -v '$A ${B}'
#### iconv
echo 'café “ß” — Ł€ñÆ…' >f; i() { iconv "$@" 2>&1 | od -An -c; echo "${PIPESTATUS[0]}"; }
i -f utf-8 -t ascii//TRANSLIT f; i -c -f utf8 -t ascii f; i -t latin1//TRANSLIT f; i -t cp1252 -c f
iconv -t ascii f 2>&1; echo $?; iconv -t ascii//IGNORE f 2>/dev/null; printf 'a\xffb' | iconv -f utf-8 -t utf-8 2>&1; printf 'a\xffb\n' | iconv -c -f utf-8 -t utf-8; printf 'a\xc3' | iconv 2>&1
for e in UTF-16 UTF-16BE UTF-32LE SHIFT_JIS GBK; do echo a日 | i -t $e; echo a日 | iconv -t $e | iconv -f $e; done; printf '\xe9\x80' | i -f ISO-8859-1 -t UTF-8; printf '\xfe\xff\0a' | iconv -f UTF-16
#### pagers
seq 2 >a; less a | cat; seq 2 | more; less -R a | cat
#### dos2unix-reads-utf-16
printf '\xff\xfea\0\r\0\n\0' >f; cp f g; dos2unix <f | od -An -c; dos2unix f; od -An -c f; unix2dos g; od -An -c g
#### dos2unix-skips-links-and-binary-files
printf 'a\r\n' >f; ln -s f l; printf 'a\1\r\n' >b; dos2unix l b; echo $?; wc -c f b; dos2unix -F l; dos2unix -n b c; echo $?; dos2unix <b >/dev/null; echo $?; wc -c f; ls
