#### path-pieces
f=/var/log/app/archive.tar.gz
echo "${f##*/} ${f%/*} ${f##*.} ${f%%.*} ${f%.*} ${#f} ${f:9:3} ${f: -2} ${f:(-6):3} ${f:1:-3}"
#### defaults
e=; s=set
echo "${u:-d} ${u-d} ${e:-d} [${e-d}] [${e:+a}] ${e+a} ${s:+--flag="$s"} ${n:=5} $n ${u:-${v:-${s}}}"
: "${cfg:="a b"}"; printf '<%s>' ${cfg:+-c "$cfg"} ${u:-"x y"} ${u:-x y}; echo
#### required
f() { : "${1:?usage: f NAME}"; }; (f) 2>&1; echo $?; (: "${TOKEN:?}") 2>&1; (: ${TOKEN?is needed}) 2>&1; : ${nope:?} 2>&1; echo no
#### replace
s='a.b.c d/e'
echo "${s/./-} ${s//./-} ${s/#a/A} ${s/%e/E} ${s//\//\\/} ${s// /_} ${s//[^a-z]} ${s//[[:punct:]]/<&>} ${s//./\&}"
r='x&y'; echo "${s/b/$r} ${s/b/"$r"} ${s/#/pre-} ${s/%/-post}"
#### replace-quotes
s="it's \"x\" a\\b"; echo "${s//\'/\'\\\'\'}"; echo "${s//\"/\\\"}"; echo "${s//\\/\\\\}"; echo "${s//\'/''}"; echo "${s//"'"/"''"}"
t=$'a\tb\nc\r'; echo "${t//$'\n'/\\n}" | od -c | head -2; echo "${t//[$'\t\r\n']/ }|"
#### html-escape
s='<a href="x">&</a>'; s=${s//&/&amp;}; s=${s//</&lt;}; s=${s//>/\&gt;}; echo "$s"
#### trim
s=$'  \t hello  world \n'; s="${s#"${s%%[![:space:]]*}"}"; s="${s%"${s##*[![:space:]]}"}"; echo "[$s]"
shopt -s extglob
t='  007  x '; t=${t##+([[:space:]])}; echo "[${t##+(0)}] [${t//+( )/ }]"
#### case-changes
s='hello wörld'; a=(one two); echo "${s^} ${s^^} ${s^^[lo]} ${s@U} ${s@u} ${a[@]^} ${s~~}"; S=ÉCOLE; echo "${S,} ${S,,} ${S@L}"
#### transforms
s="it's a \$x"; n=$'a\nb'; declare -ri k=3; a=(1 'b c'); declare -A m=([k]='v w')
echo "${s@Q} ${n@Q} ${a[@]@Q} ${k@a} ${k@A} ${a[@]@A} ${m[@]@K}"; e='a\tb'; echo "${e@E}"; printf '<%s>' "${u[@]@a}" "${u@Q}"; echo
#### indirection
APP_A=1 APP_B=2; for v in "${!APP_@}"; do echo "$v=${!v}"; done; echo "${!APP_*}"
a=(x y z); r='a[@]'; printf '<%s>' "${!r}"; r='a[1]'; echo "${!r}"; set -- p q; i=2; echo "${!i} ${!#} ${@: -1} ${*:1:1}"; r=none; echo "${!r:-unset}"
IFS=; printf '<%s>' ${!APP_*} ${!APP_@}
#### braces
echo {a,b}{1,2} {01..10..3} {5..1} {a..e..2} f{,.bak} {a,{b,c}d} {x} {} "{a,b}" {-2..2} a{b,c d,e} {1..3}{a..b}
n=3; echo {1..$n}; eval echo {1..$n}; x=v; echo ${x}{1,2} {$x,"y z"}; printf '=%.0s' {1..20}; echo
#### braces-in-declarations
export v{1,2}=x; echo $v1 $v2; declare p={a,b}; echo $p; f() { local {m,n}=0; echo $m$n; }; f; w={a,b}; echo $w
#### tilde
HOME=/h; echo ~ ~/x "~" \~ a~ x=~/y --p=~/y; p=~/a:~/b; echo $p; d='~/q'; echo $d "${d/#\~/$HOME}" ${u:-~/z}
#### splitting
s='a,b,,c,'; IFS=, ; set -- $s; echo $#; echo "$*"; printf '<%s>' $s; echo; IFS=$' \t\n'
l=$'x y\nz'; IFS=$'\n'; for i in $l; do echo "[$i]"; done; unset IFS; printf '<%s>' $l "" $u "$u"; echo
#### join
join() { local IFS=$1; shift; echo "$*"; }; join , a 'b c' d; a=(1 2 3); (IFS=+; echo $((${a[*]}))); printf -v j '%s, ' "${a[@]}"; echo "${j%, }"
by() { local d=$1 f=$2; shift 2; printf %s "$f" "${@/#/$d}"; }; by ' | ' a b c
#### globs
mkdir -p d/e .h; touch a.txt b.txt 'c d.txt' B.md .dot d/x.txt d/e/y.txt
echo *.txt; echo */; echo [ab].* [!a]*.txt ?.md; echo *.none; echo .*; echo d/*/*.txt "*.txt" \*; p='*.md'; echo $p "$p"
shopt -s nullglob; a=(*.none); echo ${#a[@]}; shopt -s dotglob; echo *; shopt -u dotglob; shopt -s globstar; echo **/*.txt; echo d/**; echo **/
shopt -s nocaseglob; echo b*; set -f; echo *
#### extended-globs
touch a.c a.h a.o ab.c
shopt -s extglob
echo !(*.o); echo *.@(c|h); echo +(a|b).c; echo a?(b).c; rm !(a.c|a.h); ls
#### extended-glob-needs-the-option
exec 2>&1
echo !(a)
#### failglob
shopt -s failglob; exec 2>&1
for f in *.x; do echo $f; done; echo same line
echo $?
#### arithmetic
a=7 b=2; echo $((a/b)) $((a%b)) $((a**b)) $((-a/b)) $((a<<2|1)) $((a>b?a:b)) $((0x1f)) $((010)) $((2#101)) $((10#08)) $((a++ + ++b)) $a $b $[1+2]
((c = a*2, d = c+1)); echo $c $d; let 'e = 3' e*=2; echo $e; x='1+2'; echo $((x*2)) $(($x*2)) $((u+1)) $((9223372036854775807+1)) $(( ${#x} ))
#### arithmetic-errors
exec 2>&1
echo $((1/0)); echo skipped
echo $((08))
echo $((1.5+1))
x=; echo $(($x+))
((1 +* 2)); echo $?
v='a b'; echo $((v))
[[ 1.5 -gt 1 ]]; echo $?
[ 1.5 -gt 1 ]; echo $?
echo $((5 % 0))
let x=1/0; echo $?
declare -i n=abc; echo $n; n=3x
echo unreached
#### command-substitution
x=$(printf 'a\n\n'); echo "[$x]"; echo "$(echo "$(echo "a  b")")"; echo `echo \`echo n\``; echo hi >f; echo "$(<f)"; y=$(exit 3); echo $?
z=$(case a in a) echo c;; esac); echo $z; echo "$(
  # a comment with ) and '
  echo multi
)"; local_status() { local v=$(false); echo $?; }; local_status
#### quoting
echo 'a'\''b' "a\"b" "\$ \` \\ \n" $'t\tx\x41\u00e9\101\e[0m' "!" a\ b '' "a"'b'c $"loc"; printf '%q ' 'a b' "it's" '' $'x\ny' '*' a=b '~' é; echo
#### unicode
s='héllo→世界'; echo ${#s} ${s:1:1} ${s: -2} ${s//?/.}; printf '%-8s|%5s|\n' é 世; LC_ALL=C; echo ${#s}
#### invalid-utf8
x=$(printf 'a\377b'); echo ${#x}; printf %s "$x" | od -An -tx1; printf '%q\n' "$x"; y=$(printf 'a\0b'); echo "$y"
#### special-parameters
set -- a 'b c' d; echo $# "${#1}" "${@:2}" "${*:2:1}" "${@: -2:1}" "${@:1:$#-1}"; shift 2; echo "$@"; set -- {1..11}; echo $10 ${10}; mkdir d && cd $_ && basename "$PWD"; echo $0 $-
declare a=(1); echo $_
#### seeded-random
RANDOM=42; echo $RANDOM $RANDOM $((RANDOM % 100)); SECONDS=5; echo $SECONDS; [[ $EPOCHREALTIME == *.* ]] && echo ${BASH_VERSINFO[0]}
#### bad-substitution
exec 2>&1
echo ${a b}
echo "${#a:-x}"
echo next
#### here-documents
n=W; cat <<E
$n $(echo c) $((1+1)) \$n "q" 'q' \\ \n a\
b ${n,,} `echo t`
E
cat <<'E' | tr a-z A-Z
$n `x` \
E
	cat <<-E >f; cat <<"F" >>f
		in $n
	E
raw $n
F
cat f; v=$(cat <<E
it's (x
E
); echo "$v"; read -r -d '' t <<E || true
  a
 b
E
echo "[$t]"
#### quotes-in-defaults
echo "${x:-'a'}" "${x:-"a"}" "${x:-\"a\"}" "${x:-{\}}" "${x:-{}}" "${x:-$'a\tb'}" ${x:-a\ b}; x=1; echo "${x:-{}}" "${x:+'$x'}" "${x:+"'$x'"}" "${x:+\n}"
#### odd-escapes
echo $'\x' $'\xg' $'\u' $'\777' $'\cA' $'\z' $'a\0b' | od -An -c; echo -e '\x' '\u' '\0' '\1' '\8' | od -An -c
#### odd-patterns
mkdir -p a/b .c; touch a/b/f 'x[1]' '[' 'a*' -n; echo x[1] x\[1] 'x['* [[] [ a\* */*/ ./* a//b/* a/./* */../a* [[:alpha:]] [!.]? [a-]* []x]*; v='x\[1]'; echo $v; v='a\*'; echo $v
#### byte-order
touch B a _c Z1 é 10 9; echo *; echo [a-z]* [A-Z]*; [[ a < B ]]; echo $?
#### more-transforms
x='\u|\W|\n|\101|\\'; cd /tmp; echo "${x@P}" | cut -d'|' -f2-; a=(a 'b c'); echo "${a[@]@K}" ${a@A} "${a[@]@k}"; s=; echo ${s@Q} ${u@Q} ${s@A} "${@@Q}"; declare -l l=A; echo ${l@A}
#### empty-patterns-and-slices
s=abcabc; echo ${s/b*/X} ${s//} ${s///} ${s/#} ${s/#a*b/X} ${s/%b*/X} ${s//?/&&} ${s/''/X} ${s:0:0} ${s: -10} ${s:10} ${s::-1} ${s:1+1:2*1} ${s:i} ${s#} ${s%%*}; e=; echo ${e/*/X} ${e//*/X} ${u/*/X} ${e/#/X} ${u/#/X}; echo ${s:2:-9}
#### operators-on-special-parameters
echo ${#@} ${#*} ${##} ${#?} ${###} ${#-} ${?:-x} ${0##*/} ${#:-a} ${!:-n}; set -- abc; echo ${#1} ${1:1} ${01} ${@^} ${*/b/x}; : ${1:=x} ${2:=y}
#### arithmetic-corners
echo $((1 ? 2 : 1/0)) $((0 && 1/0)) $((2**63)) $((-2**2)) $((1<<64)) $((64#@_)) $((36#Z)) $(( )) $((- -1)) $((1--1)) $((a=b=2,a+b)) $((-9223372036854775808/-1)) $((!0+~0)) $((10#-1)); echo $((2**-1))
#### numbers-with-blanks
x=010; echo $((x)) $((10#$x)); x=' 5 '; echo $((x+1)); x=$'5\r'; echo $((x+1))
#### arithmetic-on-elements
a=(1 2); i=0; ((a[i++]+=5, a[$i]*=2, a[2]=a[0])); declare -p a i; ((a)); ((a[5]++)); echo ${a[5]} $((a[-1])); let 'b[1]=2' c=1,d=2; echo ${b[1]}$c$d; for ((;i<2;)); do ((i++)); done; for ((i=0; i<${#a[@]} && i<"1"; ++i)); do echo $i; done
#### appending-converts-the-whole-value
w=left; declare -u w; w+=right; echo $w; a=(AB); declare -l a; a[0]+=CD; echo $a; declare -i n=1; n+=2 printenv n
#### indirection-follows-a-chain-of-namerefs
z=1; declare -n y=z x=y; echo ${!x} ${!y}
#### a-closing-brace-before-the-comma
echo a{},b} {a}b,c} {},a}
#### braces-in-a-keyed-array-item
a=([2]={x,y}); declare -p a
#### slices-of-an-associative-array
declare -A m=([a]=1 [b]=2 [c]=3); echo "${m[@]:0:2}/${m[@]:1}/${m[@]:2:1}/${m[@]: -1}"
#### globstar-looks-into-a-link
mkdir -p d/r; touch d/r/f; ln -s r d/l; shopt -s globstar; echo **/f; echo d/**/f; echo **/
#### globs-count-bytes-in-the-c-locale
touch é; echo ?; LC_ALL=C; echo ? ??
