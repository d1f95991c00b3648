#### logging-library
set -euo pipefail
readonly RED=$'\033[0;31m' NC='\033[0m'
declare -rA LEVELS=([DEBUG]=0 [INFO]=1 [WARN]=2 [ERROR]=3)
LOG_LEVEL=${LOG_LEVEL:-INFO}
log() {
  local level=${1^^}; shift
  (( ${LEVELS[$level]} >= LEVELS[$LOG_LEVEL] )) || return 0
  printf '%b[%-5s]%b %s: %s\n' "$RED" "$level" "$NC" "${FUNCNAME[1]:-main}" "$*" | tee -a app.log
}
deploy() { log debug hidden; log warn "disk at 91%"; }
deploy; log error done
sed 's/\x1b\[[0-9;]*m//g' app.log
#### semantic-versions
compare() {
  local IFS=. i
  local -a a=(${1#v}) b=(${2#v})
  for ((i = 0; i < ${#a[@]} || i < ${#b[@]}; i++)); do
    ((10#${a[i]:-0} > 10#${b[i]:-0})) && { echo '>'; return; }
    ((10#${a[i]:-0} < 10#${b[i]:-0})) && { echo '<'; return; }
  done
  echo =
}
for pair in 1.2.3:1.10 v2.0:2 1.09:1.8; do echo "${pair%:*} $(compare "${pair%:*}" "${pair#*:}") ${pair#*:}"; done
#### url-encoding
encode() {
  local LC_ALL=C i c out=
  for ((i = 0; i < ${#1}; i++)); do
    c=${1:i:1}
    case $c in [a-zA-Z0-9.~_-]) out+=$c ;; *) printf -v c '%%%02X' "'$c"; out+=$c ;; esac
  done
  echo "$out"
}
decode() { local s=${1//+/ }; printf '%b\n' "${s//%/\\x}"; }
e=$(encode 'a b&c=é/世'); echo "$e"; decode "$e"
#### bytes-in-the-c-locale
LC_ALL=C; s='aé'; echo "${s//?/.} ${s%?}" | od -An -c; [[ $s == ??? ]] && echo three; [[ $s =~ ^.{3}$ ]] && echo three
[[ $s == *[^[:print:]]* ]] && echo unprintable; echo "${s^^}" "${s//[^[:alnum:]]/_}"
#### quoted-csv
line='1,"Smith, J","say ""hi""",,end'
fields=() field= quoted=false
for ((i = 0; i < ${#line}; i++)); do
  c=${line:$i:1}
  if $quoted; then
    if [[ $c == '"' && ${line:i+1:1} == '"' ]]; then field+='"'; ((i++))
    elif [ "$c" = \" ]; then quoted=false
    else field+=$c; fi
  else
    case "$c" in \") quoted=true ;; ,) fields+=("$field"); field="" ;; *) field+="$c" ;; esac
  fi
done
fields+=("$field"); printf '[%s]\n' "${fields[@]}"
#### template
declare -A vars=([NAME]='A & B' [PORT]=80)
while IFS= read -r line; do
  while [[ $line =~ \{\{[[:space:]]*([A-Z_]+)[[:space:]]*\}\} ]]; do
    line=${line//"${BASH_REMATCH[0]}"/"${vars[${BASH_REMATCH[1]}]-?}"}
  done
  echo "$line"
done <<'T'
server {{ NAME }}:{{PORT}} {{NONE}}
T
HOST=h; eval "cat <<T
$(echo 'to ${HOST}:$((40 + 2))')
T"
#### test-harness
passed=0 failed=0
assert_eq() { if [[ $1 == "$2" ]]; then ((++passed)); else ((++failed)); echo "FAIL ${FUNCNAME[1]}: ${1@Q} != ${2@Q}"; fi; }
test_a() { assert_eq "$(echo a)" a; }
test_b() { assert_eq $'x\n' x; }
for t in $(declare -F | awk '$3 ~ /^test_/ {print $3}'); do "$t"; done
printf '%d passed, %d failed\n' $passed $failed
exit $((failed > 0))
#### dependency-order
declare -A deps=([app]='lib ui' [lib]=core [ui]='core lib' [core]=) state
order=()
visit() {
  local node=$1 dep
  case ${state[$node]:-new} in done) return ;; open) echo "cycle at $node"; return 1 ;; esac
  state[$node]=open
  for dep in ${deps[$node]}; do visit "$dep" || return; done
  state[$node]=done order+=("$node")
}
visit app; (IFS='>'; echo "${order[*]}"); deps[core]=app; state=(); visit app; echo $?
#### table
rows=('name|size' 'alpha|1536' 'b|1073741824'); declare -ai width
human() { local n=$1 units=(B K M G) i=0; while ((n >= 1024 * 1024)); do ((n /= 1024, i++)); done; printf '%d.%d%s' $((n / 1024)) $((n % 1024 * 10 / 1024)) "${units[i+1]}"; }
for row in "${rows[@]}"; do IFS='|' read -ra cells <<<"$row"; for i in "${!cells[@]}"; do ((${#cells[i]} > width[i])) && width[i]=${#cells[i]}; done; done
rule=$(printf '%*s' $((width[0] + width[1] + 3)) ''); echo "${rule// /─}"
for row in "${rows[@]:1}"; do printf "%-${width[0]}s | %${width[1]}s\n" "${row%|*}" "$(human "${row#*|}")"; done
#### cleanup-stack
set -Eeuo pipefail
cleanups=()
defer() { cleanups=("$(printf '%q ' "$@")" "${cleanups[@]}"); }
finish() { local status=$? c; set +e; for c in "${cleanups[@]}"; do eval "$c"; done; ls; exit "$status"; }
trap finish EXIT
mkdir 'work dir'; defer rmdir -v 'work dir'
touch 'work dir/f'; defer rm -v 'work dir/f'
grep -q x 'work dir/f'
echo unreached
#### both-outputs-captured
job() { echo out; echo err >&2; return 3; }
{ err=$(job 2>&1 >&3); status=$?; } 3>o; echo "$(<o) $err $status"
{ IFS= read -rd '' e; IFS= read -rd '' o; } < <({ o=$(job); printf '\0%s\0' "$o" >&2; } 2>&1); echo "$o/$e"
if ! text=$(job 2>&1); then echo "${text//$'\n'/+} $?"; fi
job > >(sed 's/^/O:/' >a) 2> >(sed 's/^/E:/' >b); wait; sleep 0.2; cat a b
#### bulk-rename
touch 'My File.TXT' 'b (1).JPG' -- -dash.md .hidden
shopt -s nullglob
n=0
for f in ./*; do
  base=${f##*/}; new=${base,,}; new=${new//[ ()]/_}
  printf -v new '%02d_%s' $((++n)) "${new#-}"
  mv -- "$f" "$new"
done
ls -A
#### generated-script
cat >tool.sh <<EOF
#!/usr/bin/env bash
set -eu
version="$((1 + 1)).0"
usage() { sed -n 's/^## //p' "\$0"; exit "\${1:-0}"; }
## usage: tool [-n N] WORD
while getopts ':n:h' opt; do
  case \$opt in n) n=\$OPTARG ;; h) usage ;; :) echo "-\$OPTARG needs a value" >&2; usage 2 ;; \\?) usage 2 ;; esac
done
shift \$((OPTIND - 1))
for _ in \$(seq "\${n:-1}"); do echo "\${1:?no word} \$version"; done
EOF
chmod +x tool.sh; ./tool.sh -n2 hi; ./tool.sh -n 2>&1; echo $?; ./tool.sh 2>&1; echo $?
#### json-by-hand
escape() { local s=${1//\\/\\\\}; s=${s//\"/\\\"}; s=${s//$'\n'/\\n}; printf '"%s"' "${s//$'\t'/\\t}"; }
items=('a"b' $'c\td' 'e\f'); sep=
{ printf '['; for item in "${items[@]}"; do printf '%s%s' "$sep" "$(escape "$item")"; sep=,; done; echo ']'; } | tee j | jq -c .
eval "back=($(jq -r '@sh' j))"; declare -p back
while IFS=$'\t' read -r k v; do declare "cfg_$k=$v"; done < <(jq -rn '{a:1,b:"x y"} | to_entries[] | [.key,.value] | @tsv'); declare -p "${!cfg_@}"
#### addresses
to_int() { local IFS=.; read -r a b c d <<<"$1"; echo $(((a << 24) + (b << 16) + (c << 8) + d)); }
to_ip() { local s parts=(); for s in 24 16 8 0; do parts+=($(($1 >> s & 0xff))); done; local IFS=.; echo "${parts[*]}"; }
mask=$((0xFFFFFFFF << (32 - 20) & 0xFFFFFFFF)); to_ip $(($(to_int 10.1.37.9) & mask)); to_ip $((~mask))
printf '%02d:%02d:%02d\n' $((3725 / 3600)) $((3725 % 3600 / 60)) $((3725 % 60))
#### recursive-walk
mkdir -p a/{b,c/d}; touch a/{1,b/2,c/d/3}
walk() {
  local entries=("$1"/*) i
  for i in "${!entries[@]}"; do
    [ -e "${entries[$i]}" ] || continue
    local last=$((i == ${#entries[@]} - 1))
    echo "$2$( ((last)) && echo '└─' || echo '├─') $(basename "${entries[i]}")"
    [[ -d ${entries[i]} ]] && walk "${entries[i]}" "$2$([ $last = 1 ] && echo '   ' || echo '│  ')"
  done
}
walk a ''
#### workers-on-a-fifo
mkfifo slots; exec 3<>slots; rm slots; printf '%s\n' 1 2 >&3
for task in a b c d; do read -ru 3; { echo $task >>done; echo >&3; } & done; wait; exec 3>&-; sort done
#### watchdog
limited() { "${@:2}" & local pid=$!; (sleep "$1"; kill $pid) >/dev/null 2>&1 & local dog=$!; wait $pid; local status=$?; kill $dog 2>/dev/null; return $status; }
limited 0.2 sleep 9 2>/dev/null; echo $?; limited 9 true; echo $?
#### prompts-from-a-pipe
ask() { local answer; read -r -p "$1 [y/N] " answer || return 2; [[ ${answer,,} =~ ^y(es)?$ ]]; }
printf 'Yes\nno\n' | { ask a; echo $?; ask b; echo $?; ask c; echo $?; }; yes | ask d; echo $?
#### dotenv
printf '# c\nexport A=1\nB="x y" # t\r\nC='"'"'$A'"'"'\n\nbad line\n' >.env
while IFS= read -r line || [ -n "$line" ]; do
  line=${line%$'\r'}
  [[ $line =~ ^[[:space:]]*(#|$) ]] && continue
  if [[ $line =~ ^(export[[:space:]]+)?([A-Za-z_][A-Za-z0-9_]*)=(\"([^\"]*)\"|\'([^\']*)\'|([^ #]*)) ]]; then
    export "${BASH_REMATCH[2]}=${BASH_REMATCH[4]}${BASH_REMATCH[5]}${BASH_REMATCH[6]}"
  else echo "skip: $line"; fi
done <.env
env | grep '^[ABC]=' | sort
#### dry-run
run() { if ((${DRY:-0})); then printf '+'; printf ' %q' "$@"; echo; else "$@"; fi; }
args=(-name '*.tmp' -o -name "it's"); verbose=; DRY=1 run find . \( "${args[@]}" \) ${verbose:+-print} -exec rm {} +
cmd=(printf '%s|' 'a b' ''); run "${cmd[@]}"; echo "${cmd[*]@Q}"; bash -c "$(declare -f run); $(declare -p cmd); run \"\${cmd[@]}\""
#### stack-trace
cat >t.sh <<'E'
set -eE
trace() { local i; for ((i = 1; i < ${#FUNCNAME[@]}; i++)); do echo "at ${FUNCNAME[i]} (${BASH_SOURCE[i]}:${BASH_LINENO[i-1]})"; done; }
trap trace ERR
inner() {
  local x
  x=$(cat missing 2>/dev/null || exit 4) 
}
outer() {
  if true; then
    inner
  fi
}
outer
E
bash t.sh; echo $?
#### trace-to-a-file
exec 7>trace; BASH_XTRACEFD=7 PS4='+ ${FUNCNAME[0]:-main}:${LINENO}: '
f() { local n=$(($1 * 2)); [[ $n =~ ^[0-9]+$ ]]; }
set -x; f 2; for i in "a b"; do echo "$i" >/dev/null; done; set +x
cat trace
