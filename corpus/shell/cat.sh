#### files-and-stdin
echo a >a; printf b >b; echo c | cat a - b a
#### missing-file-goes-on
echo a >a; cat nope a 2>&1; echo $?
#### directory
mkdir d; cat d 2>&1
#### numbering-spans-files
printf 'a\n\n\nb' >f; cat -n f f; echo; cat -b f; echo; cat -s f
#### show-all
printf 'a\tb\r\n\001\177\303\251\n' >f; cat -A f; cat -E f; cat -T f; cat -v f
#### own-output
echo a >f; cat f 2>&1 >>f; cat f
#### unknown-option
cat -Q 2>&1; cat --nope 2>&1; cat --show 2>&1
