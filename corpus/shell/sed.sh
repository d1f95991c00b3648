#### substitute
echo 'aaa bbb' | sed 's/a/X/; s/b/Y/2; s/a/[&]/g'; echo aaaa | sed 's/a/b/2g'; echo Hello | sed 's/hello/bye/I'; echo /a/b | sed 's|/a|/c|;s#/b#\#d#'; echo a | sed 's/a/x\&y\nz\t./'; echo abc | sed 's/x*/-/g'; echo 'a.b' | sed 's.a\.b.X.'; echo 'a|b' | sed 's|a\|b|X|'
#### groups-and-case
echo 'john smith' | sed -E 's/(\w+) (\w+)/\u\2, \U\1\E!/'; echo foo_bar_baz | sed -r 's/_(.)/\U\1/g'; echo fooBarBaz | sed 's/\([A-Z]\)/_\l\1/g'; echo 'THE END' | sed 's/.*/\L&/;s/\b./\u&/g'; echo é | sed 's/./\U&/'
#### addresses
seq 10 >f; for s in 2p '$p' 2,4p 8,+1p 0~4p '2~3p' '/3/,/5/p' '/9/,$p' '0,/1/p' '1,/1/p' '5,2p' '2,~4p' '2,9!p' '/2/,4{/3/!p}' '\,7,p' '$='; do sed -n "$s" f | tr '\n' ' '; echo; done
#### append-insert-change
seq 3 | sed -e '1i\top' -e '2a after' -e '$c\last'; seq 2 | sed '1a\
  one\
two'; seq 4 | sed '2,3c gone'; seq 2 | sed '1i\    indented'; seq 2 | sed '/1/a a\nb\tc'; seq 2 | sed -e '1a\' -e 'x'; printf a | sed '$a b'; printf a | sed -e '$a\'; seq 2 | sed '1{a x
}'; seq 2 | sed 'a\\tTab'; seq 1 | sed 'a\\    x'; seq 1 | sed 'i\\nx'; seq 1 | sed 'a\n'; seq 3 | sed '$!{c z
}'
#### hold-space
seq 4 | sed -n '1!G;h;$p'; seq 3 | sed G; seq 3 | sed -n 'H;${x;s/\n/,/g;s/^,//;p}'; seq 4 | sed -n '/3/{x;p;x};h'; seq 3 | sed '1{h;d};$G'
#### multi-line
seq 5 | sed 'N;s/\n/+/'; seq 3 | sed ':a;N;$!ba;s/\n/ /g'; printf 'a\na\nb\n' | sed '$!N;/^\(.*\)\n\1$/!P;D'; printf 'a\n\n\n\nb\n' | sed '/^$/N;/\n$/D'; printf 'a \\\nb\nc\n' | sed -e :a -e '/\\$/N; s/\\\n//; ta'; seq 5 | sed -n 'n;p'; seq 2 | sed 'N;s/^/>/Mg'; printf 'a\n\n\n' | sed -e :a -e '/^\n*$/{$d;N;ba' -e '}'
#### branches
echo 1234567 | sed -E ':x;s/([0-9])([0-9]{3})($|,)/\1,\2\3/;tx'; seq 3 | sed 's/2/two/;T;s/$/!/'; seq 3 | sed '2b;s/^/-/'; seq 3 | sed -n '/2/{p;b end};s/^/x/p;:end'
#### quit
seq 5 | sed 2q; seq 5 | sed '2Q5'; echo $?; yes | sed 1q; seq 5 >f; sed -n '3{p;q}' f
#### in-place
printf 'a\nb\n' >f; cp f g; chmod 755 f; sed -i 's/a/x/;$s/$/!/' f g; cat f g; stat -c %a f; sed -i.bak 1d f; cat f f.bak; sed -n -i 2p g; cat g; sed -i -e 's/b/c/' -e 1i0 g; cat g; sed -i s/a/b/ nope 2>&1; echo $?; sed -ie s/0/1/ g; ls; sed -i '' s/1/2/ g 2>&1; echo $?
#### in-place-quit-and-links
seq 3 >f; sed -i 2q f; cat f; ln -s f l; sed -i --follow-symlinks s/1/x/ l; cat f; sed -i s/2/y/ l; cat f l; test -L l; echo $?; mkdir d; sed -i p d 2>&1; echo $?
#### files
seq 3 >a; echo X >b; sed '2r b' a; sed -n '/2/w o' a; cat o; sed 'R a' b b; sed -n '$p' a b; sed -sn '$p' a b; sed -n F b; sed -e '/2/{r b' -e 'd}' a; echo in | sed '1r /dev/stdin' a; sed 's/1/z/w /dev/stdout' a; sed p nope b 2>&1; echo $?
#### misc-commands
echo hello | sed 'y/el/ip/'; printf 'a\tb\\\001é\n' | sed -n l; seq 2 | sed =; seq 2 | sed '1z'; echo 'echo hi' | sed e; echo x | sed 's/x/echo y/e'; printf 'a\nb\n' | sed -z 's/\n/,/g'; echo; echo a | sed -n '#n
p # comment'
#### escapes-and-classes
printf 'a\tb \r\n' | sed 's/\t/T/;s/\r$//;s/[[:space:]]*$//' | cat -A; printf '\033[31mred\033[0m\n' | sed 's/\x1b\[[0-9;]*m//g'; echo "a'b" | sed 's/\x27/"/'; printf 'a\tt\n' | sed 's/[\t]/_/g'; echo 'a/b' | sed 's/[/]/_/'; echo 'a b' | sed 's/\s\+/\n/;s/[^\n]*$/X/'; echo 'a.*[b]' | sed 's/[][\.*^$/]/\\&/g'; printf '\xef\xbb\xbfa\n' | sed '1s/^\xEF\xBB\xBF//'; echo a | sed 's/a/\x26/'; echo 'a1' | sed -E 's/\d/X/'
#### empty-regex
echo 'foo bar' | sed '/foo/s//X/'; printf 'a\nb\n' | sed -n '/a/,/b/{//!p}'; printf 'S\nx\nE\n' | sed -n '/S/,/E/{//!p}'
#### no-final-newline
printf 'a\nb' | sed p; echo; printf a >f; sed p f f; echo; printf 'a\nb' | sed '$d'; printf 'a' | sed G | od -c; printf 'a\nb' | sed -n 'H;${x;p}' | od -c
#### errors
for s in 's/a/b' 'k' 's/a/b/x' '{p' 'p}' 's/\(a/b/' 's/a/\1/' 'b x' '1,2,3p' 'y/ab/c/' '/a' 'a' '3' 's/a/b/;;dd' 's/a/b/c/d/'; do echo a | sed "$s" 2>&1; echo $?; done; echo a | sed -E 's/(a/b/' 2>&1;  echo a | sed -E 's/a{/b/' 2>&1
#### script-file
printf '# c\ns/a/b/\n/b/{\n  s/$/!/\n}\n' >s; echo a | sed -f s -e 's/!/?/'; echo a | sed --expression='s/a/c/' --quiet -e p
#### extended-forms
echo 'v1.2.3' | sed -E 's/^v([0-9]+)\.([0-9]+).*/\1 \2/'; echo 'a  b' | sed -E 's/ +/ /;s/(x)?b/[\1]/'; echo '${A} {b}' | sed -E 's/\$\{A\}/1/;s/\{b}/2/'; echo '<a>x</a>' | sed -E 's/<[^>]*>//g'; echo '"a"' | sed -E 's/^"|"$//g'; echo 'ab' | sed -E 's/(a|ab)(b?)/[\1|\2]/'; echo 'a:b:c' | sed -E 's/(.*?):/\1=/'
#### posix-patterns-have-no-gnu-operators
for s in 's/a\+/X/' 's/a\|b/X/' 's/\w/X/' 's/a\?/X/' 's/a/\U&/' 's/[\t]/X/'; do echo 'aa+ a|b w a? t' | sed --posix "$s"; done
#### posix-refuses-gnu-commands
for s in s/A/x/I 1~2p 0,/a/p 1,+1p 'a text' F /A/Ip q5 1,2= 1q; do echo a | sed --posix "$s" 2>/dev/null; echo "$s $?"; done
