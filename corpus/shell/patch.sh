#### each-format-and-back
seq 20 >a; sed 's/^5$/five/;/^12$/d;$a end' a >b; for o in -u -c --normal -U0; do cp a w; diff $o a b >p; patch w p; cmp w b; patch -R w <p; cmp w a; done; ls
#### offset-and-fuzz
seq 20 >a; sed 's/^5$/five/;s/^15$/x/' a >b; diff -u a b >p; { echo 0; sed 's/^12$/y/' a; } >w; patch w p; echo $?; tr '\n' ' ' <w; ls; sed 1d a >v; patch --no-backup-if-mismatch v p; sed 's/^12$/y/' a >u; patch -F0 -r - -s u p; ls
#### rejects
seq 20 >a; sed 's/^5$/five/;s/^15$/x/' a >b; diff -u --label a/w --label b/w a b >p; sed 's/^15$/z/' a >w; patch -p1 --dry-run <p; patch -p1 <p; echo $?; cat w.rej; ls
#### already-applied
seq 5 >a; sed s/3/x/ a >b; diff -u --label w --label w a b >p; cp b w; patch <p; echo $?; patch -N -r - <p; patch -f --dry-run <p; patch -t <p; cat w; patch -R <p
#### trees
mkdir -p a/d b/n; echo 1 >a/f; echo 2 >b/f; echo o >a/d/old; echo n >b/n/new; diff -ruN a b >p; cp -r a w; patch -d w -p1 <p; diff -r w b; cd w; patch -Rsp1 -i ../p; diff -r . ../a
#### git-headers
echo a >old; echo x >gone; echo s >run; patch -p1 <<'E'
From: someone
Subject: change

diff --git a/old b/d/new
similarity index 50%
rename from old
rename to d/new
--- a/old
+++ b/d/new
@@ -1 +1,2 @@
 a
+b
diff --git a/gone b/gone
deleted file mode 100644
index 587be6b..0000000
--- a/gone
+++ /dev/null
@@ -1 +0,0 @@
-x
diff --git a/run b/run
old mode 100644
new mode 100755
diff --git a/made b/made
new file mode 100755
--- /dev/null
+++ b/made
@@ -0,0 +1 @@
+m
\ No newline at end of file
-- 
2.39
E
ls . d; cat d/new made; stat -c %a run made
#### no-such-file
printf -- '--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n' >p; patch <p; echo $?; patch -p1 -t <p; echo junk | patch 2>&1; echo $?; patch </dev/null; echo $?
#### wrong-counts
printf 'a\n\nb\nc\n' >f; printf -- '--- f\n+++ f\n@@ -1,4 +1,4 @@\n a\n\n-b\n+B\n c\n' | patch; cat f; printf -- '--- f\n+++ f\n@@ -1,2 +1,2 @@\n a\noops\n' | patch 2>&1; echo $?; printf -- '--- f\n+++ f\n@@ -1,9 +1,9 @@\n-a\n+b\n' | patch 2>&1 | tail -1;  printf -- '--- f\n+++ f\n@@\n-a\n+b\n' | patch 2>&1
#### backups-and-output
echo a >f; printf -- '--- f\n+++ f\n@@ -1 +1 @@\n-a\n+b\n' >p; patch -o o <p; cat f o; patch -s -o - <p; patch -b -z .bak <p; cat f.bak f; printf 'x  y\n' >g; printf -- '--- g\n+++ g\n@@ -1 +1 @@\n-x y\n+z\n' | patch -l; cat g
#### stays-in-its-folder
mkdir d; cd d; printf -- '--- /dev/null\n+++ ../x\n@@ -0,0 +1 @@\n+x\n' | patch -p0 -t; ls ..
#### rejects-of-a-context-diff
printf 'a\nb\nc\n' >f; printf 'a\nB\nc\nd\n' >g; echo z >h; diff -c --label f --label g f g | patch h; cat h.rej
#### rejects-of-a-normal-diff
printf 'a\nb\nc\nd\n' >f; printf 'B\nc\n' >g; echo z >h; diff f g | patch h; cat h.rej
#### the-last-backup-option-wins
printf 'a\nb\n' >f; printf 'a\nc\n' >g; diff f g >p; sed -i 1ix f; patch -s --no-backup-if-mismatch --backup-if-mismatch f p; ls
#### posix-keeps-an-emptied-file
echo a >f; diff -u f /dev/null | patch --posix; wc -c f
#### a-symlink-is-not-patched
echo a >f; ln -s f l; printf -- '--- l\n+++ l\n@@ -1 +1 @@\n-a\n+b\n' | patch -p0; echo $?; cat f l.rej
