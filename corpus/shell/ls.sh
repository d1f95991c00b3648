#### names
mkdir -p d/s e; touch .h B a 'x y' d/f d/.g v10 v9 c.txt b.md; chmod +x a; ln -s a l; ln -s nope dead; ln -s d ld
ls; ls -a; ls -A d; ls -F; ls -p; ls -r; ls -X; ls -v; ls -d d e; ls -d .*; ls ld; ls -d */
ls d a e; ls -R d e; ls -1aR d; ls --group-directories-first; ls -I '*.*' --hide='v*'
ls -m; ls -C; ls -x -w 30; ls -C -w 30; ls -Q x*; ls -b x*; ls --quoting-style=shell x*; ls --color=always -d d a; TERM=xterm ls --color=always -d d a l B
ls nope a 2>&1; echo $?; ls -L dead 2>&1; echo $?; ls a/ 2>&1; ls -y 2>&1; echo $?
#### long
head -c 5000 /dev/zero >big; echo hi >small; : >empty; truncate -s 1234567 m; ln -s big l; touch -h -d '2020-01-02 03:04:05' *; touch -d 2021-05-06 small
ls -og big small empty l; ls -ogh m big; ls -og --si m; ls -og --block-size=K big; ls -ogL l; ls -ogF l
ls -S; ls -Sr; ls -t; ls -tr; ls --sort=size; ls -s big small; ls -sh big
ls -og --time-style=long-iso big; ls -og --full-time big; ls -og --time-style=+%s big; ls -og --time-style=iso big
rm m; ls -og; mkdir e; ls -l e
#### tree-gitignore-has-negation-and-anchors
mkdir -p d/sub d/out; touch d/{a,keep}.log d/top d/sub/{top,out}; printf '*.log\n!keep.log\n/top\nout/\n' >d/.gitignore; tree -if --noreport --gitignore d
#### tree-json-has-the-asked-details
mkdir d; touch -d 2020-01-02 d/f; tree -Jp --timefmt %F d | grep -o '"name":"f".*'
#### ls-l-reports-a-dangling-link-that-it-should-follow
mkdir d; ln -s none d/l; ls -lL d >/dev/null; echo $?; ls -L d
