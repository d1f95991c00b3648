#### formats
printf 'a\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\nl\n' >x; printf 'a\nB\nc\nd\ne\nf\ng\nh\ni\nk\nl\nm\n' >y; L='--label x --label y'; diff x y; echo $?; diff -u $L x y; diff -U0 $L x y; diff -U1 $L x y; diff -c $L x y; diff -C1 $L x y; diff -e x y; diff -n x y; diff -q x y; diff x x; echo $?; diff -s x x; diff -D V x y
#### times-in-headers
echo a >x; echo b >'y z'; touch -d '2024-01-02 03:04:05' x 'y z'; diff -u x 'y z'; diff -c x 'y z'; diff -uN x nope
#### empty-and-unterminated
: >e; printf 'a\nb' >x; printf 'a\nb\n' >y; diff e x; diff x y; diff -u x y | tail -n+3; diff -u y e | tail -n+3; diff -c e y | tail -n+3; diff -b x y; echo $?
#### side-by-side
printf 'same\nold\tline that is long enough\ngone\nend\n' >x; printf 'same\nnew line\nend\n\nmore\n' >y; diff -y x y; diff -y -W 30 x y; diff -y -W40 --suppress-common-lines x y; diff -yt -W 31 --left-column x y; diff -y -W20 x x
#### ignoring
printf 'a b\nC\n\n#1\nd \n' >x; printf 'a  b\nc\n#2\nd\n' >y; for o in -b -w -i -Z -biB '-biB -I^#' -qw; do diff $o x y; echo "$o $?"; done; printf 'a\r\n' >cr; echo a | diff --strip-trailing-cr cr -; echo $?; printf 'a\n\nb\n' | diff -B - <(printf 'a\nb\n'); echo $?
#### folders
mkdir -p a/s a/only b/s b/k; echo 1 >a/f; echo 2 >b/f; echo 1 >a/s/g; echo 3 >b/s/g; echo n >b/new; echo o >a/only/o; echo k >a/k; diff a b; diff -r a b; diff -rq a/ b/; diff -rq -x 's' --exclude='on*' a b; diff -ruN -x k a b | cut -f1; diff a/f b; echo $?
#### trouble
echo a >x; diff x nope 2>&1; echo $?; diff x 2>/dev/null; echo $?; printf 'a\0' >b; diff x b; echo $?; diff -q x b; diff -a x b | cat -v
#### line-formats
printf 'a\nb\nc\n' >x; printf 'a\nc\nd\n' >y; diff --new-line-format='' --unchanged-line-format='' x y; diff --old-line-format='-%dn %L' --new-line-format='+%l
' --unchanged-line-format=' %L' x y; diff --changed-group-format='%>' --unchanged-group-format='' x y; diff --old-group-format='%df-%dl%c'"'\\012'" --unchanged-group-format= x y
#### functions-and-colour
printf 'int main()\n{\n 1\n 2\n 3\n 4\n 5\n}\n' >x; sed s/5/6/ x >y; diff -up x y | tail -n+3; diff --color=always x y | cat -v; diff -u --color=always --label a --label b x y | cat -v
#### ambiguous-changes
printf 'f() {\n a\n}\n\ng() {\n b\n}\n' >x; printf 'f() {\n a\n}\n\nh() {\n c\n}\n\ng() {\n b\n}\n' >y; diff x y; diff -u y x | tail -n+3; diff <(printf '%s\n' a b c a b b a) <(printf '%s\n' c b a b a c); diff <(printf '%s\n' a b) <(printf '%s\n' b a)
#### cmp
printf 'ab\ncd\n' >x; printf 'ab\ncX\n' >y; printf ab >z; : >e; cmp x x; echo $?; cmp x y; echo $?; cmp -s x y; echo $?; cmp -l x y; cmp -b x y; cmp -bl x y; cmp x z 2>&1; cmp e x 2>&1; cmp -n4 x y; echo $?; cmp -i5 x y; echo $?; cmp x - <y; cmp x nope 2>&1; echo $?; cmp x y 1 2
#### an-ed-script-cannot-lack-the-last-newline
echo a >f; printf b >g; diff -e f g
