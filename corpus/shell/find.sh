#### names-and-types
mkdir -p a/b/c e .git; touch a/x.py a/b/Y.PY 'a/b/c/z z.js' .git/h; ln -s a/x.py l; ln -s nope dead
find | sort; find a/ -type d | sort; find ./a//b -name '*' | sort
find . -type f,l | sort; find . -xtype l; find -L . -type l; find . -lname '*.py'
find . -iname '*.py' -o -name '[!a-y]*.js' | sort; find . -ipath '*/B/*' | sort
find . -empty -type d; find . -name .git -prune -o -type f -print | sort
find . -mindepth 2 -maxdepth 2 -not -path './.git/*' | sort; find a -maxdepth 0; find . -maxdepth 1 -name '.*' | sort
find a/b/c -depth; find a -name x.py -print -quit; find a -name x.py -print , -name c -print | sort
find a ! \( -type d -o -name '*.js' \) | sort; find a -true -false; find a/x.py l -samefile a/x.py
find . -regex '.*\.\(py\|js\)' | sort; find . -regextype posix-extended -iregex '.*/[a-z]\.(py)$' | sort
#### sizes-modes-and-times
head -c 1500 /dev/zero >m; head -c 1 /dev/zero >s; : >z; truncate -s 2M big; chmod 755 s; chmod 600 z
for n in +1k -1k 1k 2k 1500c +1M -1M 1 3 0 +0 -2; do echo $n $(find . -type f -size $n | sort); done
for p in 644 -644 /111 -u+x /u=x,g=w u=rw -g+r; do echo $p $(find . -type f -perm $p | sort); done; find . -type f -executable
touch -d '36 hours ago' m; touch -d '10 days ago' z; touch -d '90 seconds ago' s
for n in 0 1 +0 +1 -1 -2 +7 10 -0.5; do echo $n $(find . -type f -mtime $n | sort); done
for n in 1 2 -1 -2 +1 +2 -60; do echo $n $(find . -type f -mmin $n | sort); done
find . -type f -newer m | sort; find . -type f ! -newermt '3 days ago'; find . -type f -links 1 -name s
#### printf
mkdir d; echo hello >d/f.txt; ln -s f.txt d/l; touch -d '2020-03-04 05:06:07.5' d/f.txt
find d -type f -printf '%p %f %h %P %H %s %m %M %d %y %n %k %b\n'; find d -type l -printf '%l %y %Y\n'
find d -type f -printf '%T@|%TY-%Tm-%Td %TH:%TM|%TS|%TT|%T+|%t|%TF|%Ts|%.10T@|%.8TT\n'
find d -type f -printf '[%10f][%-10f][%5s][%-5s][%#m][%04m]%%\t\\\101\0' | od -c
find ./d . -maxdepth 0 -printf '%f|%h|%P\n'; find d -type f -fprint out -print0 | od -c; cat out
find d -type f -ls | awk '{print $2, $3, $4, $7, $8, $9, $10, $11}'
#### exec
mkdir -p d/s; echo a >d/1; echo b >'d/s/2 x'
find d -type f -exec echo '<{}>' {} \; | sort; find d -type f -exec sh -c 'echo $#' _ {} +
find d -type f -execdir echo {} \; | sort; find d -name '2*' -execdir cat {} +
find d -type f -exec false \; ; echo $?; find d -type f -exec false {} + ; echo $?
find d -name 1 -exec nope {} \; 2>&1; echo $?; find d -name 1 -print -exec cat {} \; -print
echo y | find d -name 1 -ok cat {} \; 2>&1
find d -name s -exec rm -r {} \; 2>&1; echo $?
mkdir -p d/t/u; find d -name t -delete 2>&1; echo $?; find d -type d -empty -delete; find . -type f -delete; find . -delete; ls
#### mistakes
touch a.c b.c; find nope 2>&1; echo $?
find . -name *.c 2>&1; echo $?
for e in -nope -name '-type x' '-maxdepth x' '-exec ls' '-perm +1' '( -true' '-true -o' '-o -true' '-mtime x' '-newer nope' '-true )' '( )'; do find . $e 2>&1; echo $?; done
mkdir d; ln -s .. d/up; find -L d -name zz 2>&1 | wc -l
