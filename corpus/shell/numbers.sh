#### base64
for s in '' a ab abc 'héllo wörld?>'; do printf "$s" | base64; printf "$s" | base32; done; seq 40 | base64 -w 20; head -c 57 /dev/zero | base64; seq 50000 | base64 | base64 -d | cksum
for s in YQ== YQ YWI 'YW Jj' 'YQ==YQ==' '!!' YR== 'YWJj!' $'YWJj\r'; do echo "$s" | base64 -d 2>&1; echo " $?"; done; echo 'Y!W Jj' | base64 -di; echo MFRGG=== | base32 -d
printf '\xfb\xff' | basenc --base64url; echo hi | basenc --base16; echo 6869 | basenc -d --base16
#### checksums
printf abc >a; : >'b c'; echo x >'n\l'; for t in md5 sha1 sha224 sha256 sha384 sha512; do ${t}sum a; done; md5sum - 'b c' 'n\l' <a; md5sum --tag a; md5sum -b a; md5sum nope . 2>&1
cksum a 'b c'; cksum <a; seq 100000 | cksum; cksum -a sha1 a; shasum a; shasum -a 256 a
md5sum a 'b c' 'n\l' >s; md5sum -c s; echo z >a; rm 'b c'; echo junk >>s; md5sum -c s 2>&1; echo $?; md5sum -c --quiet --ignore-missing s 2>&1; md5sum -c --status s 2>/dev/null; echo $?
sha1sum -c s 2>&1; sha256sum --tag a | sha256sum -c; echo "$(md5sum <a | cut -c1-32) a" | md5sum -c -; shasum -a 256 a | shasum -c
#### numfmt
n='0 1 999 1000 1023 1024 1025 9999 10239 10241 999999 1048575 123456789 1.5 5000000000000'; for u in si iec iec-i; do numfmt --to=$u $n | xargs; done
numfmt --to=si --round=down $n | xargs; numfmt --to=iec --round=nearest $n | xargs; numfmt --to=iec --format=%.2f $n | xargs; numfmt --to=iec --format=%.1f --suffix=B $n | xargs
numfmt --from=iec 1K 1.5M 2; numfmt --from=auto 1K 1Ki; numfmt --from=iec-i 1Gi; numfmt --from-unit=1024 --to=iec 2048; numfmt --to-unit=1M 2500000; numfmt --to=si -- -1500; numfmt --grouping 1234567; numfmt 1.50
numfmt --padding=8 --to=si 1500; numfmt --format='[%-8f]' --to=si 1500; numfmt --format=%06.1f 2; printf 'n size\na   2048 x\nb 10\n' | numfmt --header --field=2 --to=iec; echo a,2000,3000 | numfmt -d, --field=2- --to=si; printf '4096\tdir\n' | numfmt --to=iec
numfmt x 2>&1; echo $?; numfmt 1K 2>&1; numfmt --invalid=ignore x 5; numfmt --from=si 1Q 2>&1
#### factor
factor 0 1 2 12 97 1681 1000000007 600851475143 18446744073709551615 4611686014132420609; echo 6 8 | factor
