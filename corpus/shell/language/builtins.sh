#### echo
echo -n a; echo -e 'b\tc\x41\0101\c' d; echo -E 'a\n' -n; echo -- -x; echo -ne '\n'; echo -e '\033[1m\u00e9\\'; echo - -nx
#### printf
printf '%5s|%-5s|%.2s|%05d|%+d|%x|%#o|%X|%c|%%|%3d\n' a b cde 42 7 255 8 255 xyz -1; printf '%.2f %8.3f %e %g %.0f %.0f\n' 3.14159 2 1234.5 0.0001 2.5 3.5; printf '%s=%s\n' a 1 b; printf '%*s|%-*s|%.*f\n' 4 a 4 b 1 2.25; printf '%b|%q\n' 'a\tb' 'a b'; printf '%d %d %d\n' "'A" 0x10 010; printf -- '-%s\n' x; printf "%'d\n" 1234567; printf '\x41\101\n'; printf -v 'a[1]' %03d 5; echo ${a[1]}; TZ=UTC printf '%(%F %T)T\n' 86400; printf '%s\n'
#### printf-errors
exec 2>&1; printf '%d\n' abc 1.5 08 ''; echo $?; printf '%f\n' x; printf '--- a\n'; printf '-x'; printf '100%\n'; echo; printf 'a%'; printf; printf '%d\n' 99999999999999999999; printf '%s %d\n' a 1 b x
#### read
read a b <<<'  x  y  z  '; echo "[$a][$b]"; IFS= read -r l <<<' a\b '; echo "[$l]"; read l <<<'a\ b\\c'; echo "$l"; IFS=: read a _ c <<<'1:2:3:4'; echo $a $c; IFS== read k v <<<'k=a=b='; echo $v; IFS=$'\t' read a b c <<<$'1\t\t3'; echo "$b|$c"; IFS=, read a b c <<<'1,,3,'; echo "$b|$c"; read <<<' r '; echo "[$REPLY]"; read -n2 a <<<éàx; echo $a; read -N3 a <<<$'a\nbc'; echo "$a"; read -d, a <<<'p,q'; echo $a; printf 'e' | { read a; echo $? $a; }; read -p 'P: ' -s a </dev/null; echo $?; IFS=', ' read -a v <<<'a, b ,c'; declare -p v
#### read-loops
printf 'a\nb' >f; while IFS= read -r l || [[ -n $l ]]; do echo "<$l>"; done <f; printf 'a b\0c\0' | while IFS= read -r -d '' p; do echo "$p"; done; while IFS= read -rn1 c; do printf '[%s]' "$c"; done <<<'a b'; printf 'x\r\n' | { read l; echo ${#l}; }
#### read-timeout
sleep 0.5 | { read -t 0.05 x; echo $?; }; read -t 1 x <<<a; echo $? $x; read -t 0 </dev/null; echo $?
#### getopts
p() { local OPTIND o OPTARG; while getopts "$spec" o; do echo "$o ${OPTARG-}"; done; shift $((OPTIND-1)); echo "rest $*"; }; spec=ab:c; p -ac -bx -b y -- -a z; p -z -b 2>&1; spec=:ab:; p -z -b; p f -a; p --long
#### directories
mkdir -p a/b c; r=$PWD; HOME=$r; cd a/b; cd ..; echo ${PWD#$r} ${OLDPWD#$r}; cd - >/dev/null; cd; pushd a; pushd ../c; dirs -v; pushd; pushd +2; popd; popd; popd 2>&1; ln -s a/b l; cd l; basename $(pwd) ; basename $(pwd -P); cd ..; cd nope 2>&1; touch f; cd f 2>&1; cd a c 2>&1; pushd nope 2>&1; CDPATH=$r/a; cd b | sed "s|$r||"
#### what-a-name-is
f() { :; }; type -t f cd if cat nope; type cd if cat; command -v f cd cat nope; echo $?; command -V cat; type -P echo; type nope 2>&1; hash cat && hash nope 2>&1; cat() { echo no; }; echo y | command cat; echo() { builtin echo "<$*>"; }; echo a; command -v nope >/dev/null 2>&1 || echo missing
#### aliases
alias hi='echo hi' s='command '; hi 2>/dev/null; echo $?; shopt -s expand_aliases
hi there; s hi; alias; type hi; unalias hi
hi 2>/dev/null; echo $?; alias two='echo 1
echo'
two 2
#### eval-and-source
eval 'a=1;' 'echo $a'; n=v; eval "$n=\"x y\""; echo $v; eval 'if' 2>&1; echo $?; printf 'echo "$# $1"; s=1; return 3; echo no' >l; source l p q; echo $? $s; . ./nope 2>&1; echo $?; printf 'A=1\n# c\nB="x y"\n' >.env; set -a; . .env; set +a; printenv B; eval set -- "'a b' c"; echo $#
#### environment
A=1 B=2 env | grep '^[AB]=' | sort; echo ${A-unset}; export C=3; D=4; bash -c 'echo $C${D-}'; f() { echo "f $X"; }; X=5 f; export -f f; bash -c f; export -p | grep ' C='; unset C; env | grep -c ^C=; x=1; x=2 echo $x; export $(echo P=1 Q=2); echo $P$Q; export N; declare -p N; g() { local -x L=1; printenv L; }; g
#### options
set -eu; echo $-; set +eu -o pipefail; set -o | grep -E 'pipefail|errexit'; s=$(set +o); set +o pipefail; eval "$s"; [[ -o pipefail ]] && echo on; shopt -p nullglob; shopt nullglob; shopt -q extglob; echo $?; f() { local -; set -f; }; f; echo $-; set -o nope 2>&1; shopt -s nope 2>&1; set -Z 2>&1; echo $SHELLOPTS
#### listing-names
my_a=1 my_b=2; test_x() { :; }; test_y() { :; }; compgen -v my_; compgen -A function test_; compgen -W 'start stop run' -- st; touch a.log; compgen -G '*.log'; compgen -G '*.no'; echo $?; set | grep ^my_; declare -F test_x; declare -f nope; echo $?
#### umask
umask; umask 077; touch f; mkdir d; stat -c %a f d; umask -S; umask g+rx; umask -p
#### signal-names
kill -l 15 TERM 130; kill -l | head -2; trap : SIGINT 15 usr1; trap '' HUP; trap; trap x NOPE 2>&1
#### misuse
exec 2>&1; shift; echo $?; return; echo $?; local x; break; unset 'a b'; read 1x </dev/null; cd -Z; declare -Z; (exit abc); echo $?; f() { return x; }; f; echo $?; let; wait 99999; kill 999999; getopts; (exit -1); echo $?; history; history x; fg
#### readonly-refuses-every-writer
exec 2>&1; readonly a=1; for a in 1 2; do echo x; done; echo $?; read a <<<x; echo $?; ((a++)); echo $?; a=2 true; echo $?; printf -v a x; echo $?; getopts x a; declare -a a=(1); echo z
#### printf-corners
printf '%s\n' "${@:-d}" "${*:-e}"; set -- '' ''; printf '<%s>' "${@:-d}" "x$@y" $@; printf '%5.2f%%\n' 12.345; printf '%03d\n' -5; printf '%-5s%s\n' ✓ x; printf '%10b|\n' '\e[0m'; printf '%s' ; printf '%.3s\n' éé; printf '%i %u %s\n' 3 -1; printf '%c%c\n' '' é; printf '%5%\n'; printf '\0101 \u2713 \"\n'; printf '%ld %lld %lu %Lf\n' 1 2 3 4; printf '%d\n' ' 5' '5 ' +3; printf '%.2f\n' '' 1e3 1,5
#### leaving-a-removed-directory
mkdir -p d/e; cd d/e; rmdir ../e; cd ..; echo $? ${PWD##*/}; cd nope/.. 2>&1
#### allexport
set -a; x=1; f() { local y=2; printenv y; }; f; read z <<<3; for w in 4; do :; done; : ${v:=5} $((k=6)); declare d=7; printenv x z w v k d
#### set-operands
set -- a b; set -; echo $#; set + x; echo $@; set -- -x; set "$@" y; set +x; echo $@; set --; echo $#; set -eo pipefail -- q; echo $1 $-
#### read-corners
read -a a <<<''; declare -p a; read -r x y <<<$'a\tb'; echo $y; read -d '' x <<<$'a\nb\n\n'; echo "[$x]"; read -n0 x; echo $?; read -e -i d x <<<v; echo $x; read -u9 x; read -n x; read -t x; TMOUT=1 read x <<<a
#### mapfile-flags
mapfile a <<<$'a\nb'; declare -p a; mapfile -t -O 5 a <<<c; declare -p a; mapfile -t -C 'echo cb' -c1 b <<<$'x\ny'; mapfile -t e </dev/null; declare -p e; mapfile <<<z; echo $MAPFILE; mapfile -t e <<<''; declare -p e
#### getopts-state
set -- -a -b; getopts ab o; echo $OPTIND; OPTIND=1; getopts ab o; getopts ab o; getopts ab o; echo $? $o $OPTIND; OPTIND=1; getopts a-: o --long=x; echo $o $OPTARG; set -- -ab; OPTIND=1; getopts ab o; echo $OPTIND; f() { getopts x o -x; echo $? $o; }; f; OPTIND=9; getopts a o; echo $OPTIND
#### set-does-not-list-its-own-command
echo 'set | grep -q NOPE_X && echo found || echo absent; declare -p | grep -c NOPE_Y' >s; bash s
#### hash-remembers-what-has-run
cat </dev/null; cat </dev/null; hash | sed 's,/.*/,,'; type cat | grep -c hashed; PATH=$PATH:/x; hash
#### hash-keeps-a-program-until-it-is-reset
mkdir a b; PATH=$PWD/a:$PWD/b:$PATH; echo 'echo b' >b/p; chmod +x b/p; p; echo 'echo a' >a/p; chmod +x a/p; p; hash -r; p
#### read-times-out-after-tmout
TMOUT=0.1; read x < <(sleep 0.5); echo $?
#### cdable-vars
mkdir d; v=d; shopt -s cdable_vars; cd v >/dev/null; echo "${PWD##*/}"
#### localvar-unset
x=global; inner() { unset x; }; f() { local x=local; inner; echo "${x-unset}"; }; f; shopt -s localvar_unset; f
#### printf-quotes-bytes-in-the-c-locale
LC_ALL=C; x=é; printf '%q\n' $x; echo "${x@Q}"
#### time-counts-the-cpu
TIMEFORMAT=%3U; { time for ((i = 0; i < 50000; i++)); do :; done; } 2>&1 | grep -cv '^0.000$'
#### ulimit-f-ends-a-writer
(ulimit -f 1; head -c 5000 /dev/zero >f; echo $?; printf '%2000s' x >g; echo not reached); echo $?; wc -c f g
#### ulimit-f-is-an-error-when-the-signal-is-ignored
trap '' XFSZ; ulimit -f 1; seq 1000 >f; echo $?; printf '%2000s' x >g; echo $?; wc -c f g
#### ulimit-f-holds-for-utilities
seq 2000 >big; tar cf big.tar big; mkdir o; ulimit -f 1; for c in 'cp big a' 'tee b' 'dd of=c' 'sort -o d' 'truncate -s 9999 e' 'tar xf big.tar -C o' 'sed -i s/1/2/ big' 'install big f' 'split -l 1000' 'gzip -k big'; do $c <big >/dev/null 2>&1 && echo "$c passed"; done; find . -type f -size +1k | sort
#### ulimit-f-ends-with-its-subshell
(ulimit -f 0); seq 1000 >f; wc -c <f
#### ulimit-n-bounds-descriptors
ulimit -n 8; exec 7>f; echo $?; echo x 8>g; echo $?; touch 1 2 3 4 5 6; paste 1 2 3 4 5 6; echo $?
#### ulimit-soft-stays-below-hard
ulimit -Sn 50; ulimit -Hn 60; ulimit -Sn 70; echo $?; ulimit -n; ulimit -Hn
