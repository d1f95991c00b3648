#### tar-round-trip
mkdir -p p/s o; echo a >p/a; echo b >'p/s/b c'; ln -s a p/l; ln p/a p/h; chmod 750 p/s; touch -h -d 2020-01-01 p/s/* p/*  p; T='--sort=name --owner=0 --group=0'
tar $T -cvf t.tar p; tar tvf t.tar; wc -c <t.tar; tar $T --numeric-owner -cf - p | md5sum
tar xvf t.tar -C o; diff -r p o/p; stat -c '%n %a %h %Y' o/p/a; stat -c '%a %Y' o/p/s; readlink o/p/l
for z in -z -j --zstd; do tar $z -cf c p; tar tf c | wc -l; tar $z -xOf c 'p/s/b c'; done; tar caf a.tgz p; gzip -t a.tgz; tar cz p | tar tz | wc -l; tar -I gzip -cf i p; gunzip <i | wc -c
tar $T -cf - -C p . | tar t; tar cf - -C p a -C s . | tar t; tar cf - p/s/ | tar t; tar cf - ./p/a p/../p/s 2>/dev/null | tar t
n=$(printf 'n%.0s' {1..120}); mkdir -p l/$n; ln -s $n l/k; tar $T --mtime=@0 -cf l.tar l; tar tvf l.tar
#### tar-selection
mkdir -p p/{s,.git,node_modules/x}; touch p/a.txt p/b.log p/s/c.txt p/.git/h; t() { tar --sort=name "$@" | tar t | xargs; }
t -c --exclude='*.log' --exclude=node_modules --exclude-vcs p; t -c --exclude=p/s --exclude='*/.git/*' p; t -c --exclude=./s -C p .; t -c --no-recursion p p/a.txt; printf 'p/a.txt\np/s\n' | t -cT -; printf 'p/a.txt\0' | t -c --null -T -
t -c --transform 's,^p,v1,' p/s; t -c --transform='s/\(.\)\.txt/\1\1.md/;s/s/S/g' p/s
tar --sort=name -cf t p; tar tf t p/s/; tar tf t --wildcards '*.txt'; tar tf t --exclude='*.txt' p/s; tar tf t nope 2>&1; echo $?
mkdir o; tar xvf t -C o --strip-components=2 p/s; ls o; cp t top.tar; tar xf top.tar --one-top-level; ls top
#### tar-changes
echo 1 >a; echo 2 >b; touch -d 2020-01-01 a b; tar cf t a; tar rf t b; tar uf t a; touch a; tar uvf t a b; tar tf t; tar --delete -f t a; tar tf t; tar df t; echo 33 >b; tar df t; echo $?
tar xkf t 2>&1; echo $?; tar xf t --skip-old-files; cat b; tar xf t; cat b; tar cf u --remove-files a; ls
#### tar-mistakes
echo a >a; tar cf t a nope 2>&1; echo $?; tar tf t; tar xf nope 2>&1; echo $?; tar cf e; echo $?; tar xf t -C no 2>&1; echo $?
seq 1000 >j; tar tf j 2>/dev/null; echo $?; tar tzf t 2>/dev/null; echo $?; tar cf t j; head -c 2000 t | tar t 2>/dev/null; echo $?; tar f t 2>/dev/null; echo $?; tar tf /dev/null; echo $?
mkdir d; cd d; tar cPf ../up ../a; rm ../a; tar xf ../up 2>/dev/null; echo $?; ls .. .
#### gzip
seq 100 >a; chmod 640 a; touch -d 2020-01-01 a; gzip a; ls; stat -c '%a %Y' a.gz; zcat a.gz | wc -l; zcat a | wc -l; gzip -t a.gz; gzip -l a.gz | awk '{print $2, $4}'; gunzip -k a.gz; ls; stat -c '%a %Y' a
gzip a 2>&1; echo $?; gzip -f9 a; gzip a.gz 2>&1; echo $?; gzip -d a; gunzip a 2>&1; echo $?; zcat <a 2>/dev/null; echo $?; zcat -f a | wc -l; gzip nope 2>&1; echo $?; mkdir d; gzip d 2>&1; echo $?
cp a d/x; gzip -r d; ls d; gunzip -r d; ls d; gzip -S .z a; ls; gzip -dc a.z | wc -l; head -c 50 a.z | zcat >/dev/null 2>&1; echo $?; echo hi | gzip -n | od -An -tx1; : | gzip | zcat | wc -c
seq 20 | gzip >n.gz; seq 5 >p; zgrep -c 1 n.gz; zgrep -n -e 20 -e '^4' n.gz p; zgrep -l 15 n.gz p; zgrep zz n.gz; echo $?
#### other-compressors
seq 100 >a; bzip2 -k a; bzcat a.bz2 | wc -l; rm a; bunzip2 a.bz2; zstd -q a; ls; zstdcat a.zst a.zst | wc -l; zstd -qd a.zst -o b; cmp a b
echo /Td6WFoAAATm1rRGAgAhARYAAAB0L+WjAQAFaGVsbG8KAAAApWCX8ZT2/eAAAR4GwS+kHR+2830BAAAAAARZWg== | base64 -d >h.xz; xzcat h.xz; unxz h.xz; cat h
#### zip
mkdir -p p/s; echo a >p/s/a; yes | head -1000 >p/y.log; chmod 755 p/s/a; touch -d '2020-01-02 03:04:05' p/s/a p/y.log p/s p
zip z p p/s p/s/a p/y.log; unzip -l z.zip; unzip -t z; unzip -tq z; unzip -Z1 z.zip; unzip -p z p/s/a; unzip -qql z '*.log'
unzip z -d o; diff -r p o/p; stat -c '%a %Y' o/p/s/a; unzip -o z p/s/a -d o; unzip -n z -d o; unzip -q z -d o 2>/dev/null; echo $?; unzip -qj z -x '*.log' -d j; ls j
zip z p/s/a; zip -d z '*.log'; zip -u z p/s/a; echo $?; zip -qr x.zip p -x '*.log'; zipinfo -1 x.zip; zip -j0 j.zip p/y.log; (cd p; zip -qr ../d.zip . -i '*.log'); zipinfo -1 d.zip; echo p/s/a | zip -q l -@; unzip -v l
zip -q - p/s/a >s.zip; unzip -p s.zip; ln -s y.log p/l; zip -qy k p/l; unzip k -d k; readlink k/p/l; zip -qT t p/y.log; zip -qm m p/y.log; ls p
zip -qFSr x.zip p/s; zip -sf x.zip; zip -P pw e p/s/a; unzip -P pw -p e; unzip -P no -p e | grep -ax a; zip n nope; echo $?; unzip nope 2>&1; echo $?; unzip z nope 2>&1; echo $?; seq 100 >bad.zip; unzip -q bad.zip 2>/dev/null; echo $?
#### odd-names
printf x >$'new\nline'; printf y >$'bad\xff'; printf z >' sp'; printf w >'é 日'; mkdir x y; tar cf t new* bad* ' sp' é*; tar tf t; tar xf t -C x; ls -b x; zip -q z é* ' sp'; unzip -q z -d y; ls y
mkdir -p a/b; echo 1 >a/b/f; chmod 444 a/b/f; chmod 555 a/b; tar cf r a; tar xf r -C x; stat -c %a x/a/b x/a/b/f; chmod -R u+w .
#### xz-round-trip
seq 5000 > n; xz -k n; xz -dc n.xz | cmp - n && tar cJf t.txz n && rm n && tar xf t.txz && wc -l n; printf "" | xz | xz -d | wc -c
#### gzip-warns-of-trailing-garbage
{ echo hi | gzip; echo junk; } >a.gz; gzip -t a.gz 2>err; echo $?; grep -c 'trailing garbage' err; zcat a.gz; echo $?; zcat -f a.gz; echo $?; gunzip -q a.gz; echo $?; cat a
#### gzip-takes-trailing-zeros-for-padding
{ echo hi | gzip; head -c 100 /dev/zero; } >a.gz; zcat a.gz; echo $?; echo x >>a.gz; zcat a.gz; echo $?
#### bzip2-warns-of-trailing-garbage
{ echo a | bzip2; echo b | bzip2; echo junk; } | bzcat 2>err; echo $?; grep -c 'trailing garbage' err
#### the-last-of-compress-and-decompress-wins
echo hi | xz -d -z | xz -z -d
#### garbage-after-a-compressed-tar
echo x >f; tar czf a.tgz f; echo junk >>a.tgz; tar tf a.tgz; echo $?; zgrep -c x a.tgz >/dev/null; echo $?
#### tar-formats-byte-for-byte
mkdir d; echo x >d/a; ln -s a d/s; ln d/a d/h; for f in gnu ustar v7 pax; do tar c --format=$f --sort=name --mtime=@5 --owner=u:7 --group=g:8 $([ $f = pax ] && echo --pax-option=delete=atime,delete=ctime) d/a d/h d/s | cksum; done
#### tar-long-names-in-each-format
n=$(printf 'n%.0s' {1..60}); mkdir -p $n/$n; touch $n/$n/é; for f in gnu pax ustar v7; do tar cf a.tar -H $f $n 2>/dev/null; echo $f $? $(tar tf a.tar | wc -lc); done
#### tar-pax-records
touch -d @1700000000.5 é; tar c --posix é | grep -aoE '[0-9]+ (path|mtime|atime)=.*'; tar c --pax-option='exthdr.name=%d/X/%f,delete=?time' é | grep -aoE '\./X/é|time='
#### tar-refuses-unknown-keywords
touch f; for o in --format=zip --sort=size --warning=nope '--format=ustar --pax-option=delete=atime'; do tar cf a.tar $o f 2>/dev/null; echo $?; done
#### tar-warnings-can-be-turned-off
mkdir d; tar cf d/a.tar d 2>&1 | wc -l; tar cf d/a.tar --warning=no-ignore-archive d 2>&1 | wc -l
#### tar-exclude-applies-to-the-names-after-it
mkdir a b; touch {a,b}/x.log; tar c a --exclude='*.log' b | tar t; tar cf t.tar a --exclude='*.log' 2>/dev/null; echo $?; tar tf t.tar
#### tar-recursion-applies-to-the-names-after-it
mkdir a b; touch {a,b}/x; tar c --no-recursion a --recursion b | tar t
#### tar-unpacks-each-name-in-its-own-folder
touch x y z; tar cf t.tar x y z; rm x y z; mkdir a b; tar xf t.tar x -C a y -C ../b z; find . -name '[xyz]' | sort
#### tar-transforms-link-targets
touch a; ln -s a s; ln a h; for f in '' S H R; do tar c --transform "s,^,p/,$f" a h s | tar tv | awk '{print $6, $NF}' | xargs; done
#### tar-packs-pipes
mkfifo p; tar c p | tar tv | cut -c1
#### tar-newer-counts-a-change-of-status
touch -d 2001-01-01 f; tar c --newer=2010-01-01 f | tar t; echo -; tar c --newer-mtime=2010-01-01 f | tar t
#### tar-no-same-permissions-undoes-p
touch f; chmod 777 f; tar cf a.tar f; rm f; tar xpf a.tar --no-same-permissions; stat -c %a f
