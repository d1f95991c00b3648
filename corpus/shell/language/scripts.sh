#### shebangs
printf '#!/bin/bash\necho "$0 $# $1"\n' >a; printf '#!/usr/bin/env bash\nexit 3' >b; printf 'echo bare' >c; printf '#!/bin/sh -e\nfalse\necho no' >d; printf '#!/usr/bin/awk -f\n{print $2}' >e; chmod +x a b c d e; ./a 'x y' z; ./b; echo $?; ./c; ./d; echo $?; echo p q | ./e; mkdir bin; mv a bin/tool; PATH=bin:$PATH tool
#### cannot-run
exec 2>&1; nope; echo $?; echo : >f; ./f; echo $?; ./no; echo $?; mkdir d; ./d; echo $?; bash no; echo $?; printf '#!/no/sh\n' >g; chmod +x g; ./g 2>/dev/null; echo $?; x = 1; "$u"; echo $?
#### missing-command-handler
command_not_found_handle() { echo "no $1 ($2)"; return 9; }; nope a; echo $?
#### bash-flags
bash -c 'echo $0 $1 $#' n a b; bash -ec 'false; echo no'; echo $?; bash -euo pipefail -c 'echo $-'; echo 'echo $1' | bash -s -- x; bash <<'E'
read l
data
echo $l
E
echo 'echo t' >s; bash -x s 2>&1; sh s; bash -n s; bash -lc 'echo l'; sh -c 'echo "a\tb" "$@"' _ 1 2; bash --version | head -1 | cut -d' ' -f1-3; bash -O extglob -c 'echo @(s)'
#### messages-name-the-script
printf 'f() {\n  nope\n}\nf\ncd /nope\nset -u\necho $x\necho no\n' >s.sh; bash s.sh 2>&1; echo $?
#### own-folder
mkdir -p p/bin; printf '#!/bin/bash\nd=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)\necho "${d##*/} ${0##*/}"' >p/bin/r; chmod +x p/bin/r; p/bin/r; cd p; bash bin/r
#### exec
trap 'echo no' EXIT; (exec nope) 2>&1; echo $?; exec echo last; echo no
#### option-loop
set -- -v --name=x --out 'a b' -- -f; while [[ $# -gt 0 ]]; do case "$1" in -v) v=1; shift;; --name=*) n=${1#*=}; shift;; --out) o=${2:?}; shift 2;; --) shift; break;; *) exit 2;; esac; done; echo "$v $n $o $*"
#### functions-through-xargs
f() { echo "<$1>"; }; export -f f; printf 'a\nb c\n' | xargs -I{} bash -c 'f "$@"' _ {}; touch x.t; find . -name '*.t' -exec sh -c 'mv "$1" "${1%.t}.u"' _ {} \; ; ls
#### ini-file
printf '[db]\nhost = x ; c\n\n# c\nport=5\n[app]\nname="a b"\n' >c.ini; declare -A c
while IFS='=' read -r k v; do k=${k// /}; [[ -z $k || $k == \#* ]] && continue; if [[ $k == \[*] ]]; then s=${k:1:-1}; else v=${v%%;*}; v=${v//\"}; c[$s.$k]=$(echo $v); fi; done <c.ini; for k in "${!c[@]}"; do printf '%-10s %s\n' "$k" "${c[$k]}"; done
#### retry
retry() { local n=$1 i; shift; for ((i=1;i<=n;i++)); do "$@" && return; echo "try $i: $?"; done; return 1; }; c=0; flaky() { ((++c >= 3)); }; retry 5 flaky; echo $?; retry 1 false || echo gave up
#### non-ascii-through-pipes-and-files
echo '{"n":"a—b"}' >p; jq -r .n p >o; cat o
#### here-document-with-an-output-redirect
cat <<E >f
hi
E
wc -c <f
#### programs-get-their-path-in-underscore
env | grep -c '^_=.*/env$'; printenv _ | sed 's,.*/,,'
#### odd-variable-names-are-passed-on
env a.b=1 bash -c 'printenv a.b'
#### a-login-shell-reads-a-profile
export HOME=$PWD; echo 'x=profile' >.profile; bash -lc 'echo $x; shopt -q login_shell; echo $?'; bash --noprofile -lc 'echo "[$x]"'
#### posixly-correct-in-the-environment
POSIXLY_CORRECT=1 bash -c 'shopt -o posix'
