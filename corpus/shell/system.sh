#### env
env -i A=1 B=2; env -i A=1 sh -c 'echo $A'; export K=v; env -u K printenv K; echo $?; env K=w printenv K; mkdir d; touch d/f; env -C d ls; env -S 'echo a  b'; env nope 2>&1; echo $?; env -0i A=1 | od -c
#### timeout
timeout 0.1 sleep 2; echo $?; timeout 5 true; echo $?; timeout --preserve-status 0.1 sleep 2; echo $?; timeout -s INT 0.1 sleep 2; echo $?; timeout 0 echo a; timeout 1 nope 2>&1; echo $?; timeout x true 2>&1; echo $?; echo in | timeout 1 cat
#### wrappers
nice -n 5 echo a; nice; nohup echo b; stdbuf -oL echo c; sleep 0.01s 0; sleep x 2>&1; yes | head -2; yes a b | head -1; sync; tty; echo $?
#### facts
which ls nope; echo $?; which sh >/dev/null; echo $?; uname; uname -so; [ "$(id -un)" = "$(whoami)" ] && [ "$(hostname)" = "$(uname -n)" ] && [ "$(nproc)" -ge 1 ] && [ "$(arch)" = "$(uname -m)" ] && echo ok; getconf LONG_BIT; id nope 2>&1
tput bold 2>&1; echo $?; for c in bold sgr0 'setaf 1' 'setaf 12' 'setab 200' cols; do TERM=xterm-256color tput $c; done | od -c
#### getopt
g() { getopt -o ab:c:: -l all,file:,opt:: -n prog -- "$@" 2>&1; echo $?; }
g -a x -b 1 -cz -c "it's" -- -a; g -ab2 --all --file f --file=g --opt --opt=1 --fi h; g -z --nope -b; g --all=1 --file; g
getopt ab: -a -b x y; getopt -o +a -- -a x -a; getopt -T; echo $?
#### flock
exec 9>lock; flock -n 9; echo $?; flock -n lock echo no; echo $?; flock -w 0.05 -E 7 lock true; echo $?; (flock -n 8; echo $?) 8>lock; flock -u 9; flock lock -c 'echo free'; flock 9; exec 9>&-; flock -n lock echo closed
echo 0 >n; for i in 1 2 3 4 5; do (flock 9; v=$(cat n); sleep 0.01; echo $((v + 1)) >n) 9>lock & done; wait; cat n; flock -s lock flock -sn lock echo shared
#### tee-can-outlive-an-interrupt
{ sleep 0.4; echo late; } | timeout -s INT 0.2 tee -i f; cat f
#### timeout-in-the-foreground-spares-children
timeout --foreground 0.2 bash -c 'trap : TERM; sleep 0.4; echo $?'
#### chown-needs-its-reference
touch f; chown --reference=none f
#### niceness-is-inherited
base=$(nice); echo $(($(nice -n 2 nice -n 1 nice) - base))
#### stdbuf-checks-its-modes
for o in -oX '' -oL -o0; do stdbuf $o true 2>/dev/null; echo $?; done
#### the-last-kind-of-lock-wins
flock -s -x f flock -n -s f true; echo $?; flock -x -s f flock -n -s f true; echo $?
