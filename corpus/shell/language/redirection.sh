#### orders
f() { echo o; echo e >&2; }; f >a 2>&1; f 2>&1 >b | tr e E; f &>c; f &>>c; f 3>&1 1>&2 2>&3 | tr e X; f >/dev/null 2>/dev/stdout; cat a b c; : >a; >n; wc -c a n
#### numbered
exec 3>o 4<<<$'a\nb'; echo x >&3; read -u 4 p; read q <&4; exec 3>&- 4<&-; cat o; echo $p$q; echo y 2>&1 >&3; exec {fd}>>o; echo $fd >&$fd; exec {fd}>&-; exec 5<>o; read l <&5; echo $l; cat <&5
#### save-and-restore
exec 3>&1 >log 2>&1; echo in; ls nope; exec >&3 3>&-; cat log
#### log-through-tee
exec > >(tee log) 2>&1; echo a; echo b >&2
#### process-substitution
diff <(echo a) <(echo b); paste <(seq 2) <(seq 3 4); while read l; do n=$l; done < <(seq 3); echo $n; echo x > >(tr x y >o); wait $!; cat o; source <(echo v=1); echo $v <(:); f() { cat "$1" "$2"; }; f <(echo p) <(echo q); [ -p <(:) ] && echo pipe
#### noclobber
set -C; echo a >f; { echo b >f; } 2>&1; echo c >|f; echo d >>f; echo >/dev/null; cat f; (echo $$ >lock) 2>/dev/null && echo got; (echo $$ >lock) 2>/dev/null || echo held
#### failures
exec 2>&1; echo a >no/f; echo $?; cat <no; mkdir d; echo a >d; e=; echo a >$e; echo a >"$e"; s='a b'; echo a >$s; echo a >&7; echo a >/dev/full; echo $?
#### same-file
printf 'b\na\n' >f; sort f >f; wc -c <f; echo a >g; echo "$(cat g) b" >g; cat g; { rm g; tr a-z A-Z >g; } <g; cat g
#### shared-position
seq 5 >f; { read a; head -n1; cat; } <f; seq 3 | { read a; echo "h $a"; sort -r; }; while read -r a <&3 && read -r b <&4; do echo $a$b; done 3<f 4< <(seq 2); while read x; do cat >/dev/null; echo $x; done <f
#### devices
echo a | cat /dev/stdin; echo b >/dev/fd/1; echo c 2>&1 >/dev/stderr | cat; head -c3 /dev/zero | od -An -c; [ -t 0 ] || [ -t 1 ] || echo no terminal; echo x | { [ -p /dev/stdin ] && echo piped; }; v=$(echo y | { echo "$(</dev/stdin)"; }); echo $v
#### here-strings
tr a b <<<a; wc -c <<<''; x='a  *'; cat <<<$x; read a b <<<'1 2 3'; echo "$b"
#### unterminated-here-document
exec 2>&1
cat <<E
  a
  E
#### targets-do-not-see-temporary-assignments
x=1 >no/f; echo $? $x; >no/f x=2 true; f() { echo $x; }; x=3 f > o$x; echo o*
#### on-compound-commands
f() { echo a; } >>o; f; f; cat o; if true; then echo b; fi >o; cat o; ((1)) >n; [[ a ]] >m; ls; <o; <o cat; >p echo a b; cat p; echo a>q b; echo 2 >q; echo 2>q; echo a2>q; cat q
#### several-here-documents
cat <<A <<B; cat 3<<C <&3 
1
A
2
B
3
C
#### quoted-delimiters
cat <<"E"F; cat <<\G; cat <<'' 
$a
EF
$b
G
$c

echo z
#### here-document-on-a-function
f() { cat; } <<E
$1
E
f a; f b; cat <<E |
x
E
tr x y
#### an-unset-variable-in-a-redirection-fails-only-a-program
set -u; cat <<E
$nope
E
echo went on; cat <"$nope"; echo again; : <"$nope"; echo not reached
#### a-program-keeps-the-assignments-of-its-redirections
i=0; cat <<<$((i++)); echo $i; : <<<$((i++)); echo $i
#### dev-fd-reads-a-file-from-its-start
printf 'a\nb\n' >f; exec 3<f; read x <&3; cat /dev/fd/3; read y <&3; echo $y; test -f /dev/fd/3 && { cat /dev/stdin; cat /dev/stdin; } <f
