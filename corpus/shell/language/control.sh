#### loops
for i in 1 2 3; do for j in a b c; do [[ $j == b ]] && continue 2; ((i==3)) && break 2; echo $i$j; done; done; i=0; until ((i>=2)); do echo $((i++)); done; for ((i=0,j=5;i<j;i+=2,j--)); do echo $i$j; done; set -- p q; for x; do echo $x; done; while :; do break; done; echo $?; for x in; do :; done
#### case
for v in a.tar.gz -h 42 '' Yes 'a b' '*'; do case $v in *.tar.gz|*.tgz) echo tar;; -h|--help) echo help;; '') echo empty;; [Yy]*) echo yes;& "a b") echo fell;; \*) echo star;; *[!0-9]*) echo no;; *) echo num;;& 4?) echo forty; esac; done; shopt -s nocasematch; case ABC in abc) echo ci;; esac
#### conditions
touch e; echo x >f; mkdir d; ln -s f l; ln -s no b; for p in e f d l b no; do for t in e f d s L r w x; do test -$t $p && printf $t; done; echo; done
[[ a < b && ! ( 2 -gt 10 || -z x ) ]] && [ a \< b -a \( 1 -eq 1 -o 1 -eq 2 \) ] && [[ f -ef l && 010 -eq 8 ]] && echo ok; p='a*'; [[ ab == $p && ab != "$p" ]] && echo pat
#### test-errors
exec 2>&1; e=; s='a b'; [ $e = x ]; [ $s = x ]; [ $e -gt 1 ]; [ "$e" -gt 1 ]; [ -f a b ]; [ a; [ -n $e ]; echo $?; [a]; [ a == a ] && [ ! ] && test; echo $?; [ a =~ a ]; [ 1 -eq 1 && 2 -eq 2 ]
#### regular-expressions
re='^v?([0-9]+)\.([0-9]+)(\.([0-9]+))?(-(.+))?$'; [[ v1.22-rc1 =~ $re ]] && declare -p BASH_REMATCH; [[ 'a b' =~ ^a\ b$ && a.c =~ "a.c" && ! abc =~ "a.c" ]] && echo q; [[ 'k = v' =~ ^([^=[:space:]]+)[[:space:]]*=[[:space:]]*(.*)$ ]] && echo "${BASH_REMATCH[2]}"; [[ x =~ y ]]; echo $? ${#BASH_REMATCH[@]}; r='('; [[ x =~ $r ]]; echo $?
s='a1 b22 c333'; while [[ $s =~ [0-9]+ ]]; do echo $BASH_REMATCH; s=${s#*"$BASH_REMATCH"}; done; [[ 5 =~ \d ]]; echo $?; r='\bfoo\s+\w+'; [[ 'a foo  bar' =~ $r ]] && echo $BASH_REMATCH
#### regular-expressions-inline
[[ '[sec]' =~ ^\[(.+)\]$ ]] && echo ${BASH_REMATCH[1]}; [[ '"q"' =~ ^\"(.*)\"$ ]] && echo ${BASH_REMATCH[1]}; [[ '  # c' =~ ^[[:space:]]*# ]] && echo c; [[ 'feat(x)!: y' =~ ^(feat|fix)(\([a-z]+\))?!?:\ .+ ]] && echo ${BASH_REMATCH[2]}; [[ '${A}' =~ \$\{([A-Z_]+)\} ]] && echo ${BASH_REMATCH[1]}; [[ a-b_c@x.io =~ ^[a-z._%+-]+@[a-z.-]+\.[a-z]{2,}$ ]] && echo m; [[ "'" =~ [\'\"] ]] && echo s; [[ 'a b' =~ ^[a\ b]+$ ]] && echo t; [[ '{{x}}' =~ \{\{([^}]+)\}\} ]] && echo u; [[ a/b =~ ^[^\/]+\/b ]] && echo v; [[ ']' =~ [^\]] ]]; echo $?; [[ '-' =~ ^[a\-z]$ ]]; echo $?
#### functions
function a { local v=in; b; echo $v; }; b() { echo "$v ${FUNCNAME[*]} $#"; v=changed; return 300; }; v=out; a; echo $v; b 1 2; echo $?; fib() { (($1<2)) && echo $1 || echo $(($(fib $(($1-1)))+$(fib $(($1-2))))); }; fib 10; s() ( cd /; exit 4 ); s; echo $?; ns::f-g.h() { echo odd; } >&2; ns::f-g.h 2>&1; unset -f a; declare -F
#### function-text
f() { local a=1 b=(x y); if [[ $a == 1 ]]; then echo "y" >&2; elif ((a)); then :; else return 1; fi; for i in 1 2; do echo $i | cat; done; while read -r l; do :; done <f; case $1 in a|b) x;; *) ;; esac; (a; b) && { c || d & }; cat <<E
h $a
E
}; declare -f f; type f | head -2
#### call-stack
cat >lib.sh <<'E'
die() { echo "${BASH_SOURCE[0]} ${BASH_SOURCE[1]}:${BASH_LINENO[0]} ${FUNCNAME[@]} $LINENO"; caller; caller 0; caller 1; }
[[ ${BASH_SOURCE[0]} == "$0" ]] && echo run || echo sourced
(return 0 2>/dev/null) && echo can return
E
printf '. ./lib.sh\ng() {\n  die\n}\ng\n' >m.sh; bash m.sh; bash lib.sh
#### pipelines
false | true; echo $? ${PIPESTATUS[@]}; set -o pipefail; (exit 2) | (exit 3) | true; echo $?; ! false | false; echo $?; yes | head -1; echo ${PIPESTATUS[@]}; n=0; echo a | while read x; do n=1; done; echo $n; shopt -s lastpipe; echo a | read n; echo $n; { echo e >&2; } |& tr e E; while :; do echo y; done | head -1; echo $?
#### subshells
x=1; (x=2; cd /; f() { :; }; echo $BASH_SUBSHELL); echo $x; type -t f; [ $$ = $(echo $$) ] && [ $BASHPID != $(echo $BASHPID) ] && echo ids; { echo $BASH_SUBSHELL; } | cat
#### select
select x in a b; do echo "$x $REPLY"; [[ $x ]] && break; done <<<$'9\n2' 2>&1
#### errexit-exemptions
set -e; false || echo a; if false; then :; fi; ! true; false && x; while false; do :; done; f() { false; echo in; }; f && echo b; x=$(false; echo c); echo $x; false | true; g() { local v=$(false); echo d; }; g; i=0; ((i++)) || true; echo $(false) e; ((i--)); ((i++)); echo no
#### errexit-in-function
set -e; f() { [[ -n $1 ]] && echo y; }; f a; f; echo no
#### errexit-in-substitution
set -e; (shopt -s inherit_errexit; x=$(false; echo no); echo no) || echo "tested"; x=$(exit 7); echo no
#### errexit-on-redirect
set -e; { echo a; } >no/f || echo failed; while read l; do :; done <missing; echo no
#### nounset
set -euo pipefail; f() { echo "${1:-} $@ $*"; echo $2; }; (f) 2>&1 || echo $?; echo $nope; echo no
#### exit-trap
trap 'echo "bye $?"' EXIT; (echo sub); x=$(echo in); (trap 'echo own' EXIT; exit 2); echo $?; trap -p EXIT; trap; f() { exit 3; }; f
#### exit-trap-sets-the-status
trap 'rc=$?; trap - EXIT; echo $rc; exit 9' EXIT INT TERM; set -e; false
#### exit-trap-after-an-unbound-local
set -u; f() { local t=x; trap 'echo "$t"' EXIT; }; f; exec 2>&1
#### err-trap
trap 'echo "err $? line $LINENO: $BASH_COMMAND"' ERR
false
f() { false; echo on; return 2; }
f
set -E
f
(exit 4)
x=$(false); false || true
ls nope 2>/dev/null | cat
true | grep -q x
[[ a == b ]]
((0))
#### err-trap-with-errexit
set -Eeuo pipefail
on() { echo "failed at $1 in ${FUNCNAME[1]:-main} (${BASH_LINENO[0]}): $2"; }
trap 'on $LINENO "$BASH_COMMAND"' ERR
trap 'echo exit $?' EXIT
g() {
  cp "$1" \
    other 2>/dev/null
}
g nope
#### return-and-debug-traps
f() { trap 'echo ret' RETURN; echo body; }; f; g() { :; }; g; trap - RETURN; trap 'echo "> $BASH_COMMAND"' DEBUG; x=1; echo $x | cat; trap - DEBUG
#### tracing
exec 2>&1; set -x; a='x y'; b=(1 "$a"); echo "$a" $a '' >/dev/null; f() { local v=$1; return; }; f "it's"; c=$(echo s); [[ $a == x* && -n $c ]]; ((n = 1 + 2)); for i in 1; do :; done; case $c in s) ;; esac; V=1 true; [ -z "$u" ]; export E="$a"; PS4='+${LINENO}: '; eval 'echo e'; { set +x; } 2>/dev/null; echo off
#### line-numbers
echo $LINENO
echo "a
b" $LINENO
echo \
  $LINENO
f() {
  echo $LINENO
}
f; eval 'echo $LINENO
echo $LINENO'
nope \
  a \
  b 2>&1
for i in 1; do
  :
done 2>&1 <missing
nope "a
b" 2>&1
cat <<E 2>&1 >no/f
a
E
#### syntax-errors
for s in 'if true; then' 'echo "a' 'for i in 1; do echo; od' 'echo (a)' 'fi' 'f() { echo }' 'echo $(a' 'a | | b' 'if true; then fi' 'case a in' 'echo >' 'echo ${a' 'while true do :; done' 'a &; b'; do printf '%s\n' "$s" >s.sh; bash -n s.sh 2>&1; echo $?; done
#### lines-before-a-syntax-error-run
echo one
echo two; )
echo three
#### time
TIMEFORMAT='%0R s'; { time true; } 2>&1; { time -p true; } 2>&1 | cut -d' ' -f1; unset TIMEFORMAT; { time (exit 3); } 2>&1 | wc -l
#### unbound-in-exit-trap-under-errexit
set -eu; f() { local t=x; trap 'echo "$t"' EXIT; }; f
#### unbound-in-exit-trap-keeps-the-status
set -u; trap 'echo "$t"; echo on' EXIT; exit 4
#### errexit-passes-over-arithmetic-errors
set -e; x=$((08)); echo a
echo b
#### errexit-on-readonly
set -e; readonly r=1; r=2
echo b
#### errexit-on-bad-substitution
set -e; echo ${a b}
echo b
#### status-as-commands-see-it
f() { echo $?; }; false; f; false; x=1; echo $?; false; x=$?; echo $x; false; echo $(true) $?; false; for i in 1; do echo $?; done; false; case a in a) echo $?;; esac; false; (echo $?); false; eval ''; echo $?
#### pipe-status
false | true; x=1; echo ${PIPESTATUS[@]}; false | true; if true; then :; fi; echo ${PIPESTATUS[@]}; if false | true; then echo ${PIPESTATUS[@]}; fi; f() { false | true; }; f; echo ${PIPESTATUS[@]}; { false | true; }; echo ${PIPESTATUS[@]}; ! false | true; echo ${PIPESTATUS[@]}; x=$(false | true); echo ${PIPESTATUS[@]}
#### compact-syntax
for ((i=0;i<3;i++)) do echo $i; done; for i in 1 2; { echo $i; }; if (true) then echo y; fi; while ((0)) do :; done; f() if true; then echo f; fi; f; function g() ( echo g ); g; [[ a ]] && { echo b;}; echo a#b #c
echo $(( (1) )) $( (echo a) ) $((echo a); (echo b)); ((echo a); (echo b)); echo $(($(echo 1)+`echo 2`)) $(("1"+2))
#### local-scopes
f() { local x; echo ${x-unset}; local x=1; local x; echo $x; unset x; echo ${x-unset}; }; x=g; f; x=t f; g() { local -r a=1; h; }; h() { local a=2; echo $a; }; g; i() { local a=1 b=$a; echo "[$b]"; local IFS=,; }; i; j() { readonly R=1; export E=1; declare L=1; }; j; echo $R$E$L
#### case-corners
case a in (a|b) echo 1;; esac; case '' in "") echo 2; esac; case x in esac; case esac in (esac) echo 3;; esac; case 'a|b' in 'a|b') echo 4;; esac; p='a|b'; case a in $p) echo no;; esac; case a in [[:lower:]]) echo 5 ;; esac; case - in [a\-z]) echo 6;; esac
#### escapes-in-regular-expressions
[[ 'a.b' =~ ^a\.b$ && 'a+' =~ a\+ && '\' =~ \\ && '(' =~ \( && 'a|' =~ a\| && '<' =~ \< && é =~ ^.$ && 'a;' =~ a\; && a =~ ^[^\"]$ && ' ' =~ [\ ] && . =~ ['.'] && '$' =~ \$ ]]; echo $?; [[ '\' =~ [\.] ]]; echo $?; [[ ']' =~ [\]] ]]; echo $?;  [[ '[' =~ [\[] ]]; echo $?; [[ 'a' =~ [^\]]+ ]]; echo $?;  [[ '[ab]' =~ \[([^\]]+)\] ]]; echo $? ${BASH_REMATCH[1]}; [[ w =~ [\w] ]]; echo $?; [[ - =~ [a\-] ]]; echo $?;  [[ b =~ [a\-c] ]]; echo $?
#### listing-traps
trap 'echo a' EXIT; trap 0; trap 'echo b' 0 1 2; trap -p; trap - 1; trap -- '' 2; trap -p 2 EXIT; (trap); x=$(trap); echo "$x"; trap -l | tail -2
#### return-from-a-trap
trap 'echo t; return' USR1; f() { kill -USR1 $$; echo no; }; f; echo $?
#### return-trap-inheritance
trap 'echo R $FUNCNAME' RETURN; echo : >s; . ./s; f() { :; }; f; set -T; f
#### return-trap-as-cleanup
f() { trap 'echo c $t; trap - RETURN' RETURN; local t=1; return 3; }; g() { f; echo $?; }; g; g
#### err-trap-set-in-a-function
trap 'echo E' ERR; f() { trap 'echo F' ERR; false; }; f; false; trap -p
#### errexit-in-subshells
set -e; trap 'echo x $?' EXIT; f() { false; echo n; }; f | cat; x=$(f); echo $x; (f); echo no
#### errexit-after-and-lists
set -e; f() { return 1; }; for i in 1; do f && :; done; echo a; { f && :; }; echo b; (f && :); echo c
#### errexit-and-assignments
set -e; read x </dev/null || :; let x=0 || :; a=(); unset a; ! :; x=$(false) y=$(true); echo a; export z=$(false); echo b; : $(false); x=$(true)$(false); echo c
#### errexit-toggled
set -e; (set +e; false; echo a); if (set -e; false; echo b); then :; fi; set +e; (set -e; false; echo no); echo $?; (false; echo c) & wait $!
#### break-from-elsewhere
f() { break; }; for i in 1 2; do f; echo $i; (break); eval continue; echo no; done; for i in 1; do break 5; done; while break; do :; done; for i in 1 2; do echo break >s; . ./s; done; echo $i;  for i in 1; do continue 0; done; echo $?
#### function-redefinition
f() { f() { echo 2; }; echo 1; }; f; f; g() { unset -f g; echo s; }; g; readonly -f f; f() { :; }; unset f; FUNCNEST=3; h() { h; }; h; echo same
#### eval-and-source-corners
eval 'f() { return 4; }; f'; echo $?; eval -- echo a; eval -x; eval 'echo "a'; echo $?; f() { eval 'return 2'; echo no; }; f; echo $?; eval eval eval echo '\\\$#'; echo 'if' >s; . ./s; echo $?; . /dev/stdin <<<'echo in'; echo 'shift; set -- z' >t; set -- a b; . ./t; echo $@; . ./t q; echo $@; .
#### continue-and-break-in-a-loop-condition
until continue; do :; done; echo $?; while break; do echo no; done; echo $?; i=0; while ((i++ < 2)) && continue; do echo no; done; echo $i
#### negated-break
for i in 1; do ! break; done; echo $?
#### err-trap-inside-a-negation
trap 'echo err' ERR; ! { false; true; }; ! false; echo end
#### err-trap-after-a-pipeline-that-ends-in-a-subshell
trap 'echo err' ERR; true | (exit 1); echo end
#### bash-command-shows-the-head-of-a-loop
trap 'echo "$BASH_COMMAND"' DEBUG; for x in a; do :; done; case a in a) ;; esac; for ((i = 0; i < 1; i++)); do :; done
#### extdebug-lets-the-trap-skip-a-command
shopt -s extdebug; trap '[[ $BASH_COMMAND != *skip* ]]' DEBUG; echo skip; echo run
#### extdebug-keeps-the-arguments-of-calls
shopt -s extdebug; g() { echo "${BASH_ARGC[@]:0:2} / ${BASH_ARGV[@]:0:3}"; }; f() { g c; }; f a b
#### subshell-level-in-a-pipeline
echo $BASH_SUBSHELL | cat; { echo $BASH_SUBSHELL; } | cat; f() { echo $BASH_SUBSHELL; }; f | cat
