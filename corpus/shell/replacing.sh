#### an open reader sees a rewrite
echo old > t; exec 4< t; echo hi > t; cat <&4
#### a reader that has begun goes on at its position
printf 'one\ntwo\n' > t; exec 4< t; read -r a <&4; printf 'uno\ndos\n' > t; read -r b <&4; echo $a $b
#### an open reader keeps the old content after sed -i
echo old > t; exec 4< t; sed -i s/old/new/ t; cat - t <&4
#### an appending writer goes on after a rewrite
echo old > t; exec 4>> t; echo new > t; echo more >&4; cat t
#### two descriptors that truncate one file
echo old > t; { echo aaaaaaaa; echo b >&2; } > t 2> t; cat t
#### a rewrite reaches each hard link
echo old > t; ln t u; echo new > t; cat u; stat -c %h t
#### pwd -P after the folder is renamed
mkdir one; cd one; mv ../one ../two; basename "$(pwd -P)"; basename "$PWD"
#### relative paths after a parent is renamed
mkdir -p a/b; cd a/b; echo here > f; mv ../../a ../../c; cat f; echo more > g; ls; cd ..; basename "$(pwd -P)"
#### a rename in a subshell moves the parent's directory
mkdir a; cd a; touch f; (cd ..; mv a b); ls; basename "$(realpath .)"
#### noclobber refuses a file and takes a device
set -C; echo 1 > f; { echo 2 > f; } 2> /dev/null; echo $?; echo 3 > /dev/null; echo $?; echo 4 >| f; cat f
#### flock on a descriptor excludes another open
exec 8> lock 9> lock; flock 8; flock -n 9; echo $?; flock -u 8; flock -n 9; echo $?
#### shared locks
exec 7> lock 8> lock 9> lock; flock -s 7; flock -sn 8; echo $?; flock -n 9; echo $?
#### sync of files and folders
echo a > f; sync f .; echo $?; sync -d f; echo $?; sync missing 2> /dev/null; echo $?; sync -d 2> /dev/null; echo $?
#### dd flushes a file and cannot flush a pipe
echo a | dd of=f conv=fsync oflag=sync status=none; cat f; echo b | dd conv=fsync status=none 2> /dev/null | cat; echo ${PIPESTATUS[1]}
#### install makes a new file
echo old > t; ln t u; echo new > s; install -m 700 s t; cat t u; stat -c '%a %h' t
#### iconv onto its own input
printf 'caf\351\n' > f; iconv -f latin1 -t utf8 f -o f; cat f
#### sort and shuf onto their own input
seq 3 > f; sort -r -o f f; sort -m -o f f; cat f; shuf -o f f; wc -l < f
#### pwd -P after the folder is removed
mkdir a; cd a; rmdir ../a; pwd > /dev/null; echo $?; pwd -P 2> /dev/null; echo $?
#### another name is written during a rewrite
echo a > t; ln t u; { echo b; cat u >&2; echo c >> u; } 2> seen > t; cat t seen
#### a name is removed during a rewrite
echo a > t; ln t u; { echo b; rm t; } > t; cat u
#### the folder becomes read-only during a rewrite
mkdir d; echo a > d/t; { echo x; chmod 555 d; echo y; } > d/t; cat d/t; chmod 755 d; ls -A d
