#### indexed
a=(x 'y z'); a+=(w); a[5]=f; echo ${#a[@]} ${!a[@]} "${a[-1]}" ${#a[1]} "${a[@]:1:2}" "${a[@]: -1}" $a; unset 'a[1]'; declare -p a; a=("${a[@]}"); declare -p a; unset 'a[-1]'; a[0]+=s; declare -p a
#### each-element
a=(a.txt b.txt c.md); echo "${a[@]%.txt}" "${a[@]/#/-I}" "${a[@]^^}"; b=("${a[@]/b.txt}"); echo ${#b[@]}; [[ " ${a[*]} " == *" c.md "* ]] && echo has
#### associative
declare -A m=([one]=1 [two]=2 ['a b']=3); m[four]=4; m+=([five]=5); for k in "${!m[@]}"; do echo "$k=${m[$k]}"; done; unset 'm[one]'; k='a b'; unset "m[$k]"; declare -p m; [[ -v m[two] ]] && echo ${#m[@]} "${m[no]:-none}" "${m[two]+y}"
#### counting
declare -A c; for w in a b a "it's" 'x y' a/b '*' @ a; do ((c[$w]++)); done 2>&1; for k in "${!c[@]}"; do echo "$k ${c[$k]}"; done | sort
declare -A d; for w in a b a; do ((d["$w"] += 2)); d[$w]=$((${d[$w]:-0} + 1)); let "d[$w]++"; done; declare -p d
#### two-dimensions
declare -A g; for i in 0 1; do for j in 0 1; do g[$i,$j]=$((i*2+j)); done; done; i=1 j=1; echo ${g[1,0]} $((g[$i,$j] + g[0,$((j))])); echo "${!g[@]}"
#### empty-under-nounset
set -u; a=(); declare -A m=(); echo ${#a[@]} "${a[@]}" "${a[*]:-none}" ${a[@]+"${a[@]}"} ${#m[@]}; declare -A n; declare -a l; (echo ${#n[@]}) 2>&1; (echo "${l[@]}" ok); (echo ${m[x]}) 2>&1; (echo ${a[0]}) 2>&1; ((m[k]++)); echo ${m[k]}; (k=z; echo ${m[$k]}) 2>&1
#### from-text
IFS=, read -ra p <<<'a,b,,c d,'; declare -p p; mapfile -t l < <(printf '1\n2 2\n\n3'); declare -p l; w=($(echo a b)); echo ${#w[@]}; readarray -d '' z < <(printf 'a\0b c\0'); declare -p z; mapfile -t -s1 -n1 o <<<$'a\nb\nc'; declare -p o; readarray -td, q <<<'a,b'; declare -p q
#### sorted
a=(pear 'fig tree' apple); IFS=$'\n' s=($(sort <<<"${a[*]}")); unset IFS; declare -p s; IFS=$'\n' read -r -d '' -a t < <(printf '%s\n' "${a[@]}" | sort -r && printf '\0'); declare -p t
#### references
push() { local -n to=$1; shift; to+=("$@"); }; a=(1); push a 2 3; echo "${a[@]}"
fill() { declare -n m=$1; m[k]=v; for k in "${!m[@]}"; do echo $k; done; }; declare -A t; fill t; declare -p t
ret() { local -n out=$1; out=done; }; ret r; echo $r; declare -n p=r; echo ${!p}; unset -n p; echo $r; x=1 y=2; declare -n e; for e in x y; do e=9; done; echo $x$y
#### reference-to-its-own-name
f() { local -n arr=$1; echo "${arr[@]}"; arr+=(3); }; arr=(1 2); f arr 2>/dev/null; echo "${arr[@]}"
#### serialised
declare -A m=([a]='x "y"' [b]=$'1\n2'); declare -p m >s; unset m; source s; echo "${m[a]}${m[b]}"; d=$(declare -p m); eval "declare -A c=${d#*=}"; echo ${#c[@]}; declare -a 'l=(5 6)'; echo ${l[1]}; t='([k]=v)'; declare -A n=$t; echo ${n[k]}
#### pairs-and-comments
declare -A m=(a 1 b 2); declare -p m; a=(
  one # first
  "two"
  [7]=x y
); declare -p a
#### local-arrays
f() { local -a l=("$@"); local -A m=([k]=v); local e=() s; declare -g G=(1 2); declare -gA H; H[x]=1; local -p; }; f a b; declare -p G H; declare -p l 2>&1
#### stack-and-queue
s=(); s+=(a); s+=(b c); top=${s[-1]}; unset 's[-1]'; q=("${s[@]:1}"); echo $top "${s[@]}" "${q[@]}" "${s[${#s[@]}-1]}"; a=(3 1 2); for ((i=0;i<3;i++)); do for ((j=0;j<2-i;j++)); do ((a[j]>a[j+1])) && { t=${a[j]}; a[j]=${a[j+1]}; a[$((j+1))]=$t; }; done; done; echo ${a[*]}
#### bad-subscripts
exec 2>&1; declare -A m; k=; a=()
m[$k]=1; echo same
echo "${m[$k]}"; echo $?
echo "${a[-1]}"; echo $?
a[-1]=x
declare -A a; echo $?
u[a.b]=1
echo unreached
#### attributes
declare -i n=2+3; n+=1; declare -u u=ab; declare -l l=AB; declare -r r=1; declare -x e=1; declare -ia v=(1+1 2*3); declare -p n u l r e v; declare +x e; export -n u; declare -p e; exec 2>&1
r=2; echo same
unset r; declare r=3; f() { local r=4; }; f; readonly r=5; export 1a=b; echo $?
#### scalars-and-arrays-mix
a=(1 2); a=x; declare -p a; a+=y; declare -p a; s=v; s+=(w); declare -p s; s2=v; s2[2]=k; declare -p s2; unset 'a[@]'; declare -p a; declare -A m=([a]=1); m=z; declare -p m; unset 'm[@]'; declare -p m
#### unset-reveals-an-outer-variable
x=1; f() { unset x; echo ${x-u}; }; g() { local x=2; f; echo ${x-u}; }; g; x=3 f; echo $x
#### reference-to-a-map
f() { local -n r=$1; r[k]=v; local -n q=$2; q=(1 2); unset 'r[j]'; echo ${#r[@]} "${!q[@]}" ${r@a}; }; declare -A m=([j]=1); f m n; declare -p m n
#### reference-attributes
declare -n r=x; [[ -v r ]]; echo $?; [[ -R r ]]; echo $?; export r=1; declare -p x r; unset r; declare -p x r; declare +n r; echo $r
#### elements-as-targets
printf -v 'm[a b]' x; declare -A n; k='a]b'; printf -v "n[$k]" y; read "n[c]" <<<z; declare -p n
#### keys-are-expanded-once
declare -A m; k='$(echo x)'; m[$k]=1; declare -p m; [[ -v m[$k] ]]; echo $?; [[ -v m["$k"] ]]; echo $?; test -v 'm[$k]'; echo $?; unset 'm[$k]'; echo ${#m[@]}
#### subscript-forms
a=(1 2 3); echo ${#a} ${#a[-1]} ${a[@]:(-2)} ${a[@]::2} ${a[*]:5} "${a[1+1]}" ${a[a[0]]} $a[1] "${a[@]:1:-1}"
#### case-attributes
declare -u x; x=a; x+=b; read x <<<c; echo $x; for x in d; do echo $x; done; declare -l x; echo $x; declare -c y=hELLO; echo $y; declare -t z; declare -p z; declare -ilx w=1; declare -p w; declare -r q; q=1
#### computed-names
n=v; declare "$n=a b"; declare $n+=c; echo $v; declare "a[1+1]=x" b[0]=y; declare -p a b; s='p q'; declare k=$s; export e=$s; builtin declare j=$s; command export h=$s; d=declare; $d i=$s; echo $k/$e/$j/$h/$i; declare -g "$n"=1; local x; f() { local "$1"="$2" $1_x=$2; echo $z $z_x; }; f z '1 2'
#### map-by-name
f() { declare -n r=$1; declare -gA "$1"; declare -g "$1[k]=v"; eval "$1[j]=w"; echo ${r[k]}${r[j]}; local t="$1[k]"; echo ${!t}; local u="$1[@]"; echo ${!u} ${#r[@]}; }; f M
