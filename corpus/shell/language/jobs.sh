#### wait-for-each
pids=(); for i in 1 2 3; do (sleep 0.0$i; exit $i) & pids+=($!); done; for p in "${pids[@]}"; do wait $p; echo $?; done; wait; echo $?
#### pool
for i in 1 2 3 4 5; do while (($(jobs -rp | wc -l) >= 2)); do wait -n; done; { sleep 0.02; echo $i >>o; } & done; wait; sort o
#### first-to-end
(sleep 0.4; exit 1) & (exit 2) & b=$!; wait -n -p who; echo $? $((who == b)); wait -n; echo $?; wait -n; echo $?
#### kill
sleep 9 & p=$!; kill -0 $p && echo alive; sleep 0.05; kill $p; wait $p; echo $?; kill -0 $p 2>/dev/null || echo gone; sleep 9 & kill -9 %%; wait $! 2>/dev/null; echo $?; sleep 9 & sleep 9 & sleep 0.05; kill $(jobs -p); wait; echo done
#### listing
sleep 9 & sleep 8 | cat & jobs; jobs -p | wc -l; sleep 0.05; kill %1 %2; wait
#### signal-to-self
trap 'echo usr1' USR1; kill -USR1 $$; echo on; trap 'echo term; exit 5' TERM; trap 'echo exit' EXIT; kill $$; echo no
#### signal-interrupts-wait
trap 'echo got' USR1; (sleep 0.1; kill -USR1 $$) & sleep 9 & wait $!; echo $?; kill $!
#### subshell-handles-a-signal
(trap 'echo stopping; exit 0' TERM; while :; do sleep 0.02; done) & sleep 0.2; kill $!; wait $!; echo $?
#### script-handles-a-signal
printf '#!/usr/bin/env bash\necho $$ >pid\ntrap "echo stopping; exit 3" TERM\nwhile :; do sleep 0.02; done\n' >w; chmod +x w
./w & sleep 0.3; [ $(<pid) = $! ] && echo same; kill $!; wait $!; echo $?
bash w >log 2>&1 & sleep 0.3; kill $(<pid); wait $!; echo $?; cat log
#### killed-script-cleans-up
bash -c 'trap "echo cleanup" EXIT; while :; do sleep 0.02; done' & sleep 0.3; kill $!; wait $!; echo $?
#### timeout-sends-a-signal
timeout 0.3 bash -c 'trap "echo term; exit 1" TERM; trap "echo exit" EXIT; sleep 9 & wait'; echo $?
timeout 0.3 bash -c 'trap "echo exit" EXIT; sleep 9; echo no'; echo $?
timeout -s INT 0.3 bash -c 'trap "echo int; exit" INT; sleep 9; echo no'; echo $?
#### child-dies-of-a-signal
bash -c 'kill $$; echo no' 2>/dev/null; echo $?; (kill -9 $BASHPID) 2>/dev/null; echo $?
#### coprocess
coproc C { while read l; do echo "<$l>"; done; }; echo a >&${C[1]}; read r <&${C[0]}; echo $r; p=$C_PID; exec {C[1]}>&-; wait $p; echo $?
#### job-reads-a-pipe
echo a | { cat & wait; }; echo b >f; { cat & wait; } <f; cat <f & wait
#### substitution-waits-for-its-jobs
x=$( (sleep 0.05; echo late) & echo early ); echo $x
#### wait-twice
(exit 3) & p=$!; sleep 0.1; wait $p; echo $?; wait $p; echo $?; true & disown; wait; echo $?
#### timeout-insists
{ timeout -k 0.1 0.3 bash -c 'trap "" TERM; while :; do :; done'; } 2>/dev/null; echo $?
timeout --preserve-status 0.3 bash -c 'trap "exit 3" TERM; sleep 9' 2>/dev/null; echo $?
#### pool-that-counts-lines
for i in 1 2 3 4; do while (($(jobs -p | wc -l) >= 2)); do sleep 0.01; done; sleep 0.03 & done; sleep 0.3; jobs; echo end
#### nohup-survives-a-hangup
nohup sleep 9 >/dev/null 2>&1 & sleep 0.2; kill -HUP $!; sleep 0.1; kill -0 $!; echo $?; kill $!
#### child-trap-runs-for-each-child
trap 'n=$((n + 1))' CHLD; (:); sleep 0; sleep 0 & wait; echo $n
#### an-ignored-pipe-signal-is-inherited
trap '' PIPE; yes 2>/dev/null | head -1; echo "${PIPESTATUS[0]}"; bash -c 'trap "echo caught" PIPE; trap -p PIPE'
#### an-ambiguous-job-is-not-killed
sleep 0.2 & sleep 0.2 & kill %sleep; echo $?; wait $!; echo $?
