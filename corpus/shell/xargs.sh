#### items
printf 'a b\n"c d"  e\\ f\n\n' | xargs printf '[%s]'; echo "'' x" | xargs printf '[%s]'; echo
: | xargs echo empty; : | xargs -r echo never; : | xargs -I{} echo never; echo '  a   b ' | xargs
printf 'a\0\0b c\0' | xargs -0 printf '[%s]'; printf 'a,b\n' | xargs -d, printf '[%s]'; echo a STOP b | xargs -E STOP
echo "a it's" | xargs 2>err; echo $?; cat err
#### grouping
seq 5 | xargs -n2; printf 'a b \nc\nd e\nf\n' | xargs -L1; seq 5 | xargs -L 2 echo x; seq 9 | xargs -s 12
printf ' a b\nc\n' | xargs -I% echo '<%>' %%; seq 2 | xargs -i echo {}.; seq 2 | xargs -I{} -n1 echo {}; seq 2 | xargs -n1 -I{} echo {} 2>/dev/null
seq 50000 | xargs | wc -l; seq 3 >f; echo in | xargs -a f sh -c 'cat; echo $@' _
echo "a 'b c'" | xargs -t echo 2>&1
#### status
echo a | xargs false; echo $?; seq 2 | xargs -n1 sh -c 'echo $0; exit 255' 2>&1; echo $?
echo a | xargs nope 2>&1; echo $?; touch f; echo a | xargs ./f 2>&1; echo $?; echo a | xargs -n0 2>&1; echo $?
#### parallel
seq 20 | xargs -P4 -n1 echo | sort -n | xargs; seq 3 | xargs -P0 -I{} sh -c 'exit {}'; echo $?
printf '0.4\n0.1\n' | xargs -P2 -I{} sh -c 'sleep {}; echo {}'
f() { echo "f $1"; }; export -f f; echo a | xargs -I{} bash -c 'f {}'
