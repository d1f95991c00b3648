#### chmod
touch f; mkdir -p d/s; touch d/s/x
for m in 600 +x u-x,g+w a=r u+w,o= go=u -w +X +t =; do chmod $m f 2>/dev/null; stat -c '%a %A' f; done
chmod -v 644 f; chmod -v 644 f; chmod -c 644 f; chmod -R go-rwx d; stat -c %a d d/s d/s/x; chmod --reference=d f; stat -c %a f
for args in 'z f' '644 nope' 644 '-f 644 nope' '888 f'; do chmod $args 2>&1; echo $?; done
chown "$(id -u):$(id -g)" f; chown -R "$(whoami)" d; echo $?
#### stat
echo hello >f; : >e; mkdir d; ln -s f l; touch -d '2020-03-04 05:06:07.25' f
stat -c '%n %s %F %a %A %h %b %B %f' f e l; stat -c %F d; stat -L -c '%N %s' l; stat -c %N l
stat -c '%y|%Y|%x|%.3Y|%.10y|%10s|%-5s|%05a|%%|%q' f; stat --printf='%s\t%n\n' f; stat --format=%s - <f
stat f | sed -n '1,2p;5,6p'; stat l | head -1; stat nope 2>&1; echo $?
#### du
mkdir -p d/s e; head -c 5000 /dev/zero >d/a; echo hi >d/s/b.log; ln d/a d/h
du d; du -s d e; du -sh d; du -sb d; du -ah d/s; du -c d/s e; du -d1 | sort -k2; du -sm d; du -sl d; du -S d; du -sB1K d; du -sBM d
du --apparent-size -k d/a; du --exclude='*.log' -s d; du --inodes -s d; du -t 10K d; du -s d/s d; du nope 2>&1; echo $?
#### df
df . | head -1 | xargs; df -h . | head -1 | xargs; df -P . | head -1 | xargs; df --output=avail -BM . | wc -l; df nope 2>&1
#### touch-and-truncate
touch -t 202001020304.05 a; touch -r a b; touch -c no; touch -m -d @5 c; touch -d '2020-01-01 +1 day' d; stat -c '%n %Y' *; touch x/y 2>&1; touch -d junk a 2>&1
for s in 10 +5 -3 1K '<100' '>200' %64 /100 1KB 0; do truncate -s "$s" t; stat -c %s t; done; truncate -c -s1 no; truncate -r a t; truncate t 2>&1; truncate -s x t 2>&1; ls
#### paths
basename a/b.txt .txt; basename -s .c a.c b/c.c; basename -a / a/ ''; basename .txt .txt; dirname a/b/ a / '' /a; basename 2>&1
mkdir -p a/b; ln -s a/b l; ln -s nope dead; r() { "$@" 2>&1 | sed "s|$(pwd -P)|.|"; }
r realpath l l/.. new dead no/x; r realpath -e new; r realpath -m no/../x/y; r realpath -s l; realpath --relative-to=a/b . l a; r readlink -f l new no/x; r readlink -e dead; readlink -n l; readlink a; echo $?
#### mktemp
m() { mktemp "$@" 2>&1 | sed -E "s/[A-Za-z0-9]{$n}(\.txt)?$/R\1/"; }
n=10; m -u; m -ud; m -u --suffix=.txt; TMPDIR=. m -d; m -p .; n=4; m a.XXXX; m b.XXXX.txt; m -ut c.XXXX; m -u --tmpdir d.XXXX; stat -c %a a.*
mktemp aXX 2>&1; mktemp no/XXX 2>&1; mktemp a b 2>&1; echo $?
#### tree
mkdir -p p/src/lib p/empty p/node_modules/x; echo hello >p/src/a.py; touch p/README.md p/.env p/src/lib/b.js 'p/x y'; ln -s src p/l; chmod +x p/src/a.py
tree p; cd p; tree -L 1; tree -a -I 'node_modules|*.js' --dirsfirst; tree -d
tree -F --noreport; tree -fi src; tree -P '*.py' --prune; tree --charset=ascii -r src; tree empty; tree src empty
tree -s src; tree -hp src; tree --du -h --noreport src; tree -J src; tree nope; echo $?
#### file
printf 'hi there\n' >a; printf 'é x\n' >u; printf 'a b\r\n' >crlf; printf 'ab' >n; : >e; mkdir d; ln -s a l; printf '\0\1\2\3x' >bin; printf 'caf\xe9\n' >lat; printf '\xef\xbb\xbfhi\n' >bom
echo '{"a":1}' >j; printf '{"a":1}\n{"a":2}\n' >jl; printf 'a,b,c\n1,2,3\n4,5,6\n' >csv; printf 'a,b\n1,2\n3,4\n' >csv2; printf '#!/bin/bash\necho\n' >sh; printf '#!/usr/bin/env python3\n' >py; printf '#!/bin/sh\n' >posix; printf '#!/usr/bin/env bash\n' >envsh
printf 'import os\n\ndef f(x):\n    pass\n' >py2; printf '#include <stdio.h>\nint main() {}\n' >c; echo '<!DOCTYPE html><html></html>' >h; echo '<?xml version="1.0"?><a/>' >x; seq -s ' ' 200 >long; printf '\e[1mb\n' >esc; echo hi | iconv -t UTF-16 >w
gzip -n <a >gz; tar cf t a; zip -qj z.zip a; bzip2 <a >bz; printf '\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\2\0\0\0\3\10\6\0\0\0' >png; printf '%%PDF-1.4\n' >pdf
file *
file -i *
file -b a; file --mime-type -b j; file --mime-encoding u; file -L l; file - <a; file nope; echo $?
