#### status-of-a-new-repository
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
git status; echo a > a; git status; git add a; git status; git status -sb; git log; echo $?; git diff --cached; git commit; echo $?
#### status-of-every-kind-of-change
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
mkdir -p d/e; seq 30 > a; echo b > b; echo c > d/c; echo t > t; echo x > 'sp ace'; git add .; git commit -m one
git mv a z; echo 31 >> z; rm b; chmod +x d/c; rm t; ln -s z t; echo n > n; git add n; echo m >> n; echo y >> 'sp ace'
mkdir -p u/v; touch u/v/w é.txt x.log d/e/f.log; echo '*.log' > .gitignore
git status; git status -s --ignored; git status --porcelain=v2 -b -uall; git status -z | tr '\0' '|'; git status -uno
cd d; git status -s; git status --porcelain; git status .; git diff --stat; git diff HEAD --summary; git diff --raw; git diff HEAD
#### diff-forms
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
printf 'def f():\n    a\n    b\n    c\n    d\n    e\n\ndef g():\n    x = 1\n' > p.py; printf 'a\0b' > bin; printf 'no end' > e; git add .; git commit -qm one
sed -i 's/ e$/ E  /; s/x = 1/x  =  2 + y/' p.py; printf 'a\0cd' > bin; echo 'no end' > e
for o in '' -U0 -U1 -W --stat --numstat --shortstat --name-only --name-status '--stat -p' --word-diff -R --no-prefix --full-index --check --compact-summary -w '-w --stat' --diff-filter=d -GE --stat=40; do echo "== $o"; git diff $o; echo $?; done
git diff --quiet; echo $?; git diff --exit-code -s -- nothing; echo $?; git diff nothing; echo $?
#### diff-between-revisions
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
seq 5 > a; git add .; git commit -qm 1; git checkout -qb side; seq 6 > a; git commit -qam 2; git checkout -q main; echo b > b; git add b; git commit -qm 3
for r in 'main side' main..side main...side side 'HEAD^!' '--merge-base side' 'main:a side:a' 'HEAD~ -- b' '--cached side' 'main:a main:b'; do echo "== $r"; git diff $r; done
git diff-tree -r HEAD; git diff-tree --no-commit-id --name-only -r HEAD; git diff-index --quiet HEAD --; echo $?
#### diff-without-an-index
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
mkdir x y; seq 3 > x/a; seq 4 > y/a; echo o > x/only; echo p > y/new
git diff --no-index x/a y/a; echo $?; git diff --no-index x y; git diff --no-index --stat x/a y/a; git diff --no-index /dev/null y/new; git diff --no-index x/a x/a; echo $?
#### renames-and-copies
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
mkdir -p src/old; seq 100 > src/old/a.txt; seq 200 300 > src/b.txt; seq 400 450 > c; : > empty; git add .; git commit -qm 1
mkdir src/new; git mv src/old/a.txt src/new/; git mv src/b.txt src/bb.txt; sed -i 1,20d src/bb.txt; cp c c2; echo 1 >> c; git mv empty void; git add -A; git commit -m 2
for o in --stat --summary --name-status '--name-status -C' '--name-status -M90%' '--name-status --no-renames' --numstat -p; do git show --format= $o; done
git log --follow --oneline --name-status src/bb.txt; git blame -s -L 1,2 src/bb.txt
#### log-formats
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
echo 1 > a; git add a; git commit -qm 'First
line' -m 'Body	tab'; echo 2 >> a; git commit -qam Second --author='B Ä <b@y>' --date='2020-02-03T04:05:06-05:30'; git tag -am note v1; git branch other
for o in '' --oneline --pretty=short --pretty=full --pretty=fuller --pretty=raw --pretty=reference -p --stat '--oneline --stat -p' '--decorate -1' '--decorate=full --oneline' --name-only '--format=%s --name-status' '--pretty=format:%h --stat' '--reverse --oneline --parents'; do echo "== $o"; git log $o; done
git log --format='%H %h %T %t %P %p|%an %ae %al %ad %aD %at %ai %aI %as|%cn %cd|%s|%f|%b|%B|%d|%D%n%%%x41 %C(red)x%Creset %<(8)%an|%>(6,trunc)%s|%+b%q'
for d in iso iso-strict rfc short raw unix local format:%Y/%H; do git log -1 --date=$d --format=%ad; done; git show v1; git show -s --oneline HEAD~; git show HEAD:a HEAD^{tree}
#### log-filters
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
for i in 1 2 3 4 5; do echo "word$i" > f$((i % 2)); git add .; GIT_COMMITTER_DATE="2020-01-0$i 12:00 +0000" git commit -qm "fix $i" --author="P$((i % 2)) <p@x>"; done
for o in -2 '-n 1 --skip=2' --author=P0 '--grep=FIX.[12] -i' '--grep=1 --grep=2 --invert-grep' -Sword2 -Gword[45] '-- f0' HEAD~3..HEAD~ '--since=2020-01-03T00:00:00Z' '--until=2020-01-02T13:00:00Z' --diff-filter=A '--reverse -2' '--no-walk HEAD~2 HEAD'; do echo "== $o"; git log --format=%s $o; done
git shortlog HEAD; git shortlog -sne HEAD; git rev-list --count HEAD; git rev-list --max-parents=0 HEAD; git rev-list --oneline -2 HEAD; git rev-list --format=%s -1 HEAD
echo 'Proper <q@x> P0 <p@x>' > .mailmap; git shortlog -se HEAD; git log -2 --format='%an %aN'
#### revision-syntax
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
mkdir d; for i in 1 2 3; do echo $i > d/a; git add .; git commit -qm "c$i"; done; git tag -am t v1 HEAD~; git checkout -qb side HEAD~2; git checkout -q main
for r in HEAD @ HEAD~2 HEAD^^ v1 'v1^{}' 'v1^{tree}' HEAD:d/a :d/a 'main@{1}' '@{-1}' ':/c2' 'HEAD^{/c1}' side..main side...main 'HEAD^!' 'HEAD^@' HEAD~9 nothing "$(git describe)"; do git rev-parse "$r"; echo $?; done
git rev-parse --short HEAD; git rev-parse --abbrev-ref HEAD '@{-1}'; git rev-parse --symbolic-full-name v1; git rev-parse -q --verify nothing; echo $?
git rev-parse --git-dir --is-inside-work-tree; cd d; git rev-parse --show-prefix --show-cdup HEAD:./a; git reflog; git reflog show main -2; git log -g -1
#### plumbing
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
mkdir -p d/e; echo a > a; echo bb > d/b; echo c > d/e/c; ln -s a l; git add .; git commit -qm 1; git tag -am t v1; echo u > u; rm a; echo x >> d/b
for o in '' -s -o -m -d '-t -c -m' '-o --directory' '*/c' '--error-unmatch u'; do git ls-files $o; echo $?; done
for o in HEAD '-r HEAD' '-rt HEAD' '-d HEAD' '-rl HEAD' 'HEAD d' 'HEAD d/' '--name-only -r HEAD d/e' HEAD:d; do git ls-tree $o; done
git cat-file -p HEAD; git cat-file -p v1; git cat-file -p HEAD:d; git cat-file -t v1; git cat-file -s HEAD:a; git cat-file -e HEAD:no; echo $?; printf 'HEAD:a\nno\n' | git cat-file --batch
git hash-object u; git show-ref -d; git for-each-ref; git for-each-ref --format='%(refname:short) %(subject) %(creatordate:iso) %(*objectname:short)'; git symbolic-ref --short HEAD; git write-tree; cd d; git ls-files; git ls-tree HEAD
#### ignore-rules
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
printf '*.log\n!keep.log\n/top\nbuild/\n**/deep/*.o\n' > .gitignore; mkdir -p build s/deep s/top e; echo x > s/.gitignore; touch a.log keep.log top build/o s/deep/a.o s/x s/top/f
git status -s -uall --ignored; git status -s --ignored; git check-ignore -vn a.log keep.log top s/top build/o s/x other; git check-ignore keep.log; echo $?
git add a.log; echo $?; git add -f a.log; git add -v .; git ls-files -ci --exclude-standard; git ls-files -oi --exclude-standard; touch new e/f; mkdir empty
for o in -n -nd -ndx -ndX -nX '-nd -e new' '-n e'; do echo "== $o"; git clean $o; done; git clean; echo $?; git clean -fdx; ls
#### grep
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
mkdir d; printf 'def one():\n  foo bar\n  x\n  y\n  z\n  Foo foobar\n' > a; printf 'bar\nfoo' > d/b; printf 'foo\0' > bin; git add .; git commit -qm 1; echo foo > u; echo foo2 >> a
for o in foo '-n -i foo' '-w foo' '-c foo' '-l foo' '-L bar' '-v foo -- d' '-n -C1 oo' '-A1 -h bar' '-o fo*' '-E foo|x' '-F .' '-e foo --and -e bar' '-e foo --and --not -e bar' 'foo HEAD' '--cached foo2' '--untracked -l foo' '-I -l foo' '-p -n z' '--heading --break -n bar' '--column bar' '-m1 foo' '-q foo' '-P \d'; do echo "== $o"; (set -f; git grep $o); echo $?; done; cd d; git grep foo; git grep --full-name foo
#### blame
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
seq 12 > a; git add a; git commit -qm 1; sed -i 's/^3$/three/; 7d' a; git commit -qam 2 --author='Longer Name <l@x>'; git mv a b; echo end >> b; git commit -qam 3
for o in '' -s '-L 2,+3' '-e -L3,3' '-l -n -L /three/,4' '--porcelain -L2,4' '--date=short -L1,1' '--root -L1,1' 'HEAD~.. -L2,3'; do git blame $o -- b; done; echo new >> b; git blame -s b | tail -2; git blame nothing; echo $?
#### branches-and-tags
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
git commit -qm 1 --allow-empty; git branch old; git tag v1.9; git commit -qm 2 --allow-empty; git tag -a v1.10 -m 'Ten
more'; git switch -qc feat/x; git commit -qm 3 --allow-empty; git describe; git describe --tags old; git describe --long main; git describe --abbrev=0; git switch -q main
git branch; git branch -v; git branch --merged; git branch --no-merged; git branch --contains old 'f*'; git branch -d feat/x; echo $?; git branch -m old new; git branch -u main feat/x; git branch -vv; git branch feat; echo $?
git checkout feat/x; git status -sb; git checkout -q v1.9; git branch; git status; git switch -; git branch --show-current; git branch -D new; git branch 'a b'; echo $?
git tag -n; git tag --sort=-v:refname; git tag -l 'v1.1*'; git tag --contains main; git tag v1.9; echo $?; git tag -f v1.9; git tag -d v1.9; git reflog; git merge-base --is-ancestor main HEAD; echo $?
#### commit-options
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
echo a > a; echo b > b; git add a; git commit -m one; git commit -m none; echo $?; git add b; echo 2 >> a; git commit -m part a; git status -s; git commit --amend --no-edit
echo 3 >> a; git commit -asm signed --trailer 'Fixes: 1'; git commit --allow-empty --fixup HEAD; printf '\n\nfrom input  \n\n\n# kept\n' | git commit --allow-empty -F -; git commit --allow-empty -m ''; echo $?
echo n > n; git add -N n; git status -s; git diff; git commit -m intent; git commit -qam all; git log --format='%H%n%B'; git reflog
#### rm-mv-restore-reset
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
mkdir d; echo a > a; echo b > d/b; echo c > d/c; git add .; git commit -qm 1; echo x >> a; git rm a; echo $?; git rm d; echo $?; git rm -r --cached d; git status -s; git reset; git mv d e; git mv a e; git mv no x; echo $?; git status -s
git restore --staged .; git status -s; git restore .; git status -s; git add -A; git commit -qm 2; git restore -s HEAD~ e; git status -s; git checkout HEAD -- .; git reset --soft HEAD~; git status -s; git reset -q e/a; git status -s; git reset --hard; git status -s; git reset --hard ORIG_HEAD; git checkout nothing; echo $?
#### switching-keeps-local-changes
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
echo a > a; echo b > b; git add .; git commit -qm 1; git checkout -qb side; echo A > a; echo n > n; git add .; git commit -qm 2; git checkout -q main
echo mine > b; git checkout side; git checkout -; echo mine > a; git checkout side; echo $?; git restore a; echo mine > n; git switch side; echo $?; cat n; git checkout -f side; cat a b n
#### merges
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
seq 20 > a; git add .; git commit -qm 1; git checkout -qb side; sed -i 2s/$/s/ a; echo s > s; git add .; git commit -qm side; git checkout -qb ff main; git merge side; git merge side
git checkout -q main; sed -i 19s/$/m/ a; git commit -qam main; git merge --ff-only side; echo $?; git merge --squash side; git commit --no-edit; git log -1; git reset -q --hard HEAD~; git merge side; git log --graph; git show; git log --graph --oneline --stat; git log -m -1 --stat
#### conflicts
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
seq 20 > a; echo d > d; git add .; git commit -qm 1; git checkout -qb side; sed -i '2s/$/s/; 10s/$/s/; 18s/$/x/' a; echo D > d; echo s > n; git add .; git commit -qm side
git checkout -q main; sed -i '2s/$/m/; 12s/$/m/; 18s/$/x/' a; git rm -q d; echo m > n; git add .; git commit -qm main; git merge side; echo $?; git status; git status -s; git diff; git diff --stat; git diff --cached; git ls-files -u; git diff --name-only --diff-filter=U; cat a n
git commit -m no; echo $?; git checkout --conflict=diff3 n; cat n; git merge --abort; git status -s; git merge -X theirs side; git merge --abort; git -c merge.conflictstyle=zdiff3 merge side; cat a; git checkout --theirs n; sed -i '/^[<=>|]/d' a; git add .; git status; git commit --no-edit; git show; git reflog
#### merges-with-renames
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
mkdir old; for f in old/a old/b c d e; do seq -f "$f %g" 20 > $f; done; echo f > f; git add .; git commit -qm 1; git checkout -qb side; git mv old new; git mv c c1; git mv d d1; git mv e e1; sed -i 1s/$/s/ e1; git rm -q f; mkdir f; echo in > f/in; git add .; git commit -qm side
git checkout -q main; echo more >> old/a; echo n > old/n; git mv c c2; git rm -q d; sed -i 1s/$/m/ e; echo F > f; git add .; git commit -qm main; git merge side; git status -s; git ls-files -s; head -6 e1; ls . new
#### cherry-pick-and-revert
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
seq 9 > a; git add .; git commit -qm 1; git checkout -qb side; echo b > b; git add b; git commit -qm b; sed -i 1s/$/s/ a; git commit -qam a; echo c > c; git add c; git commit -qm c; git checkout -q main; sed -i 1s/$/m/ a; git commit -qam main
git cherry-pick -x main..side; echo $?; git status; head -5 a; git cherry-pick --abort; git log --oneline; git cherry-pick -x main..side; git checkout --theirs a; git add a; git -c core.editor=true cherry-pick --continue; git status
git revert --no-edit HEAD; git revert --no-edit HEAD; git revert -n HEAD~4; git status; git revert --abort; git cherry-pick side; echo $?; git cherry-pick --skip; git log; git reflog
#### stash
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
echo a > a; echo b > b; git add .; git commit -qm 1; git stash; echo 2 >> a; echo n > n; git add n; echo u > u; git stash; git status -s; echo 3 >> b; git stash push -um two; git stash list; git stash show -p 1; git stash show -u; git log --graph --oneline stash
git stash pop 'stash@{1}'; git stash push -q a; git status -s; git stash apply -q; git commit -qam 2; echo 4 > b; git commit -qam 3; git stash drop; git stash pop; echo $?; cat b; git stash clear; git stash pop; echo $?
#### apply
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
seq 30 > a; seq 40 60 > r; printf '\0x' > bin; echo g > gone; git add .; git commit -qm 1; sed -i '5s/$/x/; 25d' a; git mv r q; chmod +x q; printf '\0y' > bin; rm gone; printf new > 'n é'; git add -A; git diff --cached --binary > .git/p; git reset -q --hard
git apply --stat --summary .git/p; git apply --numstat .git/p; git apply --check .git/p; git apply .git/p; git status -s; git apply .git/p; echo $?; git apply -R .git/p; git status -s; sed -i 1i0 a; git apply --index .git/p; echo $?; git commit -qam 2; git apply --index .git/p; git write-tree; git reset -q --hard
sed -i s/^5/five/ a; git commit -qam 3; git apply --reject --include=a .git/p; echo $?; cat a.rej; git reset -q --hard; git apply -3 --include=a .git/p; echo $?; git status -s; sed -n 4,12p a; echo junk | git apply; echo $?
printf -- '--- a/../x\n+++ b/../x\n@@ -0,0 +1 @@\n+x\n' | git apply || echo refused; printf -- '--- r\n+++ r\n@@ -1,9 +1,9 @@\n 40\n-41\n+x\n 42\n' | git apply --recount; head -2 r
#### line-endings
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
printf 'a\r\nb\r\n' > crlf; printf 'a\n' > lf.bat; printf '*.bat eol=crlf\n' > .gitattributes; git config core.autocrlf true; git add . 2> /dev/null; git commit -qm 1; git ls-files -s; rm crlf lf.bat; git checkout -q .; od -c crlf lf.bat; git status -s; printf 'c\r\n' >> crlf; git diff
#### config
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
git config user.name 'A # b'; git config --get user.name; git config --bool core.bare; git config nothing.here; echo $?; git config --get-regexp '^user'; git config --local -l; git config --unset user.name; git config --unset user.name; echo $?; git -c alias.s='status -sb' s; git remote -v; git nothing; echo $?
#### a-local-clone
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
echo a > a; git add a; git commit -qm 1; git branch side; git tag v1; git clone -q . copy; cd copy; git status; git branch -avv; git log --oneline --decorate; git checkout side; git commit -qm 2 --allow-empty; git status; git rev-parse --abbrev-ref '@{u}'; git rev-list --left-right --count '@{u}...'; git remote
#### a-merged-file-whose-new-name-is-a-folder-on-the-other-side
export GIT_{AUTHOR,COMMITTER}_{NAME=Ann,EMAIL=ann@example.com,DATE='1700000000 +0100'}; git init -qb main
seq 30 > a; git add .; git commit -qm 1; git checkout -qb side; git mv a k; echo 31 >> k; git commit -qam 2; git checkout -q main; sed -i 1d a; mkdir k; echo x > k/x; git add .; git commit -qm 3
git merge side; echo $?; git status -s; git ls-files -s; git merge --abort; git checkout -q side; git merge main; git status -s; git ls-files -s
