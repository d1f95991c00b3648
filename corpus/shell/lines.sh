#### head-and-tail
seq 12 >a; printf 'x\ny' >b
head a; head -n2 a b; head -c -3 b; head -n -1 b; head -n0 a; head -vn1 a; head -c1K a | wc -c; (head -n1; cat) <b
tail a; tail -n1 b a; tail -n +11 a; tail -c +2 b; tail -n0 a; tail -3 a; tail +12 a; tail -qn1 a b; seq 100000 | tail -n2; tail -n +0 b
head nope a -n1 2>&1; tail nope 2>&1; head -n x a 2>&1; head . 2>&1; echo $?
timeout 0.6 tail -f -n1 a & sleep 0.1; echo new >>a; wait
(sleep 0.1; echo last >>b) & tail -s 0.05 --pid=$! -f -n0 b; seq 30000 >big; tail -n 20000 big | cksum; tail -n 40000 big | cksum; tail -n1 /dev/null <(echo)
#### wc
printf 'one two\n\tthrée\nlast' >a; seq 1000 >b; : >e; printf '\xff a\0b\n' >x
wc a; wc a b e; wc -l <b; wc <a; cat a | wc; cat a | wc -lw; wc -c a b; wc -m a x; wc -L a; wc -w x; wc -l - <a; wc e; wc nope a 2>&1; wc . 2>&1
#### cut
printf 'a,b,c\nplain\n,x\né,ü' >f
cut -d, -f2 f; cut -d, -f3,1 f; cut -d, -f2- -s f; cut -c1-3 f; cut -b3- f; cut -d, -f2 --complement f; cut -d, -f1,2 --output-delimiter=' - ' f; cut -c1,3 --output-delimiter=: f; cut -d$'\n' -f2 f
for args in '' -f0 '-d ab -f1' '-f3-1' '-c1 -d,' '-c1 -f1' -fx; do cut $args f 2>&1; done
#### tr
echo 'Hello,  Wörld 42' >f; t() { tr "$@" <f 2>&1; }
t a-z A-Z; t -d '[:punct:][:space:]'; t -s ' l'; t -c '[:alnum:]\n' _; t -cs '[:alpha:]' '\n'; t a-y x; t -t a-z AB; t -ds 0-9 ' '; t 'lo' '[x*]'; t '\154' '\t'; t '[a-z]' '[A-Z]'; t -d -- '-,'; t ' ' '\0' | od -c
t; t a; t z-a x; t -d a b; t a ''; t '[:nope:]' x
#### uniq
printf 'a 1\na 1\nA 1\nb 1\nb 2\nc\nc' >f
uniq f; uniq -c f; uniq -d f; uniq -u f; uniq -ic f; uniq -D f; uniq -f1 -c f; uniq -s1 f; uniq -w1 -cd f; uniq --group f; uniq --all-repeated=separate f; uniq f o; cat o
#### sort
printf '%s\n' b 10 9 -1 A a 1.5 '' ' 2' 1e3 0x10 +3 .5 -0 >f; printf '%s\n' 1K 2M 512 1.5K 3G 0 >h; printf '%s\n' v1.10 v1.2 v1.2.1 v1.2-rc 1.0 >v
for o in '' -n -nr -g -f -fu -nu -b -d -r -ns; do sort $o f | paste -sd'|'; done; sort -h h; sort -V v; printf 'mar\nJan\nx\n' | sort -M
printf 'b 2 x\na  10 y\nc 2 a\n' >k; sort -k2 k; sort -k2n -k1r k; sort -k2,2n -s k; sort -k2b,2 k; sort -k3.2 k; sort -t' ' -k3 k; sort -u -k2,2 k; sort -rk2,2n k
sort -c f 2>&1; sort -C f; echo $?; sort -o k k; cat k; sort -m k k; sort -S 1M -T . --parallel=2 v; sort -R f | wc -l; sort nope 2>&1; echo $?; sort -k0 f 2>&1; sort -t ab f 2>&1
#### paste
seq 3 >a; printf 'x\ny' >b; paste a b; paste -d, b a b; paste -s a b; paste -sd',;' a; seq 5 | paste - -; paste -d '\0' a b; paste -d '\n' a b; paste -s /dev/null; paste -d '' a a; paste -sd', ' a; paste nope 2>&1
#### comm
printf 'a\nb\nd\n' >x; printf 'b\nc\nd\ne' >y; comm x y; comm -3 x y; comm -13 x - <y; comm --total --output-delimiter='|' x y
printf 'z\na\n' >u; comm x u 2>&1; echo $?; comm u u; comm --check-order u u 2>&1; comm --nocheck-order x u; comm x 2>&1
#### join
printf '1 a  x\n2 b\n2 c\n4 d\n' >a; printf '2 p\n2 q\n 3 r\n4\n' >b
join a b; join -a1 a b; join -a1 -a2 -e- -o auto a b; join -v2 a b; join -o 2.2,1.2,0 a b; join -o 1.1 2.2 a b; join -j1 -v1 -v2 a b; join --header a b
printf 'A,1\nb,\n' >c; printf 'x,a\ny,B\n' >d; join -t, -i -2 2 c d; join -t, -e E -a1 c /dev/null
printf '3 a\n1 b\n' >u; join u a 2>&1; echo $?; join u u; join a u 2>&1; echo $?
#### nl
printf 'a\n\nb\n\\:\\:\\:\nh\n\\:\\:\nc' >f; nl f; nl -ba -nrz -w3 -s' ' -v5 -i2 f; nl -nln -bp'^[bc]' -ha -p f; nl -bx f 2>&1
#### reversing
printf 'a\nb\nc' | tac; echo; printf 'a,b,' | tac -s,; printf ',a,b' | tac -bs,; printf 'a1b2' | tac -r -s '[0-9]'; printf 'héllo\nab' | rev; tac nope 2>&1; rev nope 2>&1
#### tee-and-seq
echo a | tee x y >/dev/null; echo b | tee -a x no/z 2>&1; cat x y; echo e | tee /dev/stderr 2>&1 | cat
seq -w 9 11; seq -s, 1 0.5 2; seq -2 -1; seq 5 -2 1; seq -f %.2f 2; seq -w -1 1; seq 1e2 101; seq 0.1 0.1 0.3; seq 0; seq -s '' 3; seq 9223372036854775806 9223372036854775808; seq x 2>&1; seq 1 0 2 2>&1
#### shuf
seq 20 | shuf | sort -n | xargs; shuf -i 3-6 | sort | xargs; shuf -n2 -e a a a; shuf -rn3 -e x; shuf -i 1-1000000000000 -n 3 | wc -l; shuf -i 5-1 2>&1
[ "$(shuf -i 1-50 --random-source=<(yes))" = "$(shuf -i 1-50 --random-source=<(yes))" ] && echo same
#### tsort
echo a b b c a d d c e e | tsort; printf 'app lib\napp cli\ncli core\nlib core\nlib util\nutil core\n' | tsort; echo a | tsort 2>&1
echo a b b c c a c d | tsort 2>&1; echo $?
#### sort shares a long input between threads
seq 120000 | awk '{ print "common-prefix-" $1 * 7919 % 1009, $1 % 3, $1 * 31 % 977 }' > f
for options in '' -r '-k2,2n' '-s -k2,2nr' '-u -k3,3n' '-k3,3n -k1,1r'; do sort $options f | cksum; done
#### tr-case-classes-must-line-up
t() { echo abC | tr "$@" 2>/dev/null || echo refused; }; t a-z '[:upper:]'; t 'x[:lower:]' '[:upper:]y'; t '[:lower:]xy' '[:upper:]'; t '[:lower:][:upper:]' '[:upper:][:lower:]'; t '12[:lower:]' '[x*][:upper:]'
#### tr-refuses-unclear-second-sets
t() { echo abC | tr "$@" 2>/dev/null || echo refused; }; t -c '[:lower:]' xy; t -c '[:lower:]\n' x; t -cs '[:lower:]' '[\n*]'; t a '[=b=]'; t ab '[x*][y*]'; t -ds a '[x*]'
#### shuf-follows-its-random-source
seq 1000 >r; seq 9 >f; for a in f '-n 3 f' '-i 1-100000 -n 3' '-r -n 5 f' '-e a b c d'; do shuf --random-source=r $a | xargs; done; seq 300 | shuf --random-source=<(yes 42) | md5sum
#### shuf-samples-a-pipe
seq 1000 >r; for n in 0 3 50 60; do seq 50 | shuf -n $n --random-source=r | xargs; done
#### shuf-runs-out-of-random-bytes
echo >r; shuf -i 1-100 --random-source=r
#### sort-follows-its-random-source
seq 100 >r; seq 9 | sort -R --random-source=r | xargs; seq 9 | LC_ALL=C sort -Rr --random-source=r | xargs
#### head-and-tail-in-the-old-form
seq 20 >f; head -5c f; tail -2l f; tail -3c f; tail +19l f; head -1b f | wc -c
#### sort-checks-its-resource-options
for o in -S1Q --parallel=0 -S10% -S1g --parallel=2; do sort $o </dev/null 2>/dev/null; echo $?; done
#### sort-refuses-a-filter-on-numbers
echo 1 | sort -dn; echo $?; echo 1 | sort -k1,1ih; echo $?; echo 1 | sort -dV
