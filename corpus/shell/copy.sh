#### cp
mkdir -p s/d e; echo 1 >s/d/f; echo a >a; echo b >b; ln -s d/f s/l; chmod 751 a
cp -v a c; cp a b e; cp -rv s/d t; cp -r s u; readlink u/l; cp -rL s v; stat -c %F v/l; cp -rT s u; cp -r s/ e/; find e u | sort
cp -n b c; cat c; cp -b b c; cat c~; cp --backup=numbered a c; cp --backup=numbered a c; ls c*; stat -c %a e/a
touch -d 2020-01-01 a; cp -u a b; cat b; cp -p a p; stat -c '%a %Y' p; cp -l a h; stat -c %h a; cp -s a sl; readlink sl; cp s/l q; stat -c %F q
cp /dev/null b; wc -c b; echo in | cp /dev/stdin i; cat i; cp a /dev/stdout | cat; echo n | cp -i a i 2>&1; cat i
for args in a 'a a' 'nope x' 'a b nope' 's x' 'a nope/' 'a nope/x' '-r s a' '-r s s/d' '-t nope a' ''; do cp $args 2>&1; echo $?; done
#### mv
mkdir -p d e/d/x; echo a >a; echo b >b; echo c >c
mv -v a z; mv -n z b; cat b; mv -b z b; cat b b~; mv -t d b c; ls d; mv d/ f; mv -T f d; mv d/* .; ls
t=$(mktemp -d); mkdir -p m/n; echo 1 >m/n/f; mv m "$t"; mv "$t/m" back; cat back/n/f; rm -r "$t"
for args in b 'b b' 'nope x' 'd d/x' 'd e' 'd b' 'b c nope' 'b nope/' '-T b d'; do mv $args 2>&1; echo $?; done
#### ln
mkdir d e; echo a >a; ln -v a h; ln -sv a s; ln -s ../a d; ln -sr a e/r; readlink d/a e/r; ln -s d cur; ln -sfn e cur; readlink cur; ln -sfT d cur; readlink cur
for args in '-s a s' 'nope x' 'd x' '-f a a' '-s a nope/x'; do ln $args 2>&1; echo $?; done
link a k; stat -c %h a; unlink k; unlink k 2>&1; unlink d 2>&1
#### rm-and-rmdir
mkdir -p a/b/c e f/g; touch a/b/x y ./-z; ln -s a l
rm -v y l; rm -- -z; rm -d e; rm -rv f; rm -f; rm -rf nope
for args in a nope '-r .' '-d a' ''; do rm $args 2>&1; echo $?; done
rmdir a nope a/b/x 2>&1; rmdir -pv a/b/c 2>&1; rmdir --ignore-fail-on-non-empty a; echo $?; rm a/b/x; rmdir -p a/b/; ls
#### mkdir-and-install
mkdir -pv a/b/c; mkdir -m 700 p; stat -c %a p; touch f; mkdir a f/x nope/x 2>&1; mkdir -p f f/x 2>&1
install -v f g; install -Dv -m 640 f x/y/z; install -d -m 750 q/r; install -t a f g; install -Dt n/m f; stat -c '%a %n' g x/y/z q q/r a/f n/m/f; install -v f g; install a z 2>&1
#### named-pipes
mkfifo p; stat -c '%F %a' p; [ -p p ] && echo pipe; ls -F; mkfifo p 2>&1
seq 3 >p & wc -l <p; wait
cat p >out & echo hi | tee p; wait; cat out
exec 3<>p; echo a >&3; echo b >p; read -r x <&3; read -r y <&3; echo $x $y; exec 3>&-
: >p & cat p; wait; rm p
#### cp-l-links-what-a-symlink-leads-to
mkdir d; echo a >d/f; ln -s f d/l; cp -l d/l a; cp -rl d e; cp -Pl d/l b; stat -c '%n %F' a e/l b
#### cp-s-makes-no-dangling-link
mkdir d; touch f; cp -s f d; echo $?; cp -s f g; cp -s "$PWD/f" d/h; ls d; readlink g
#### a-backup-contradicts-no-clobber
touch a b; cp -nb a b; echo $?; mv -nb a b; echo $?; ls
