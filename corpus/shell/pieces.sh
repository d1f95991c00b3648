#### split
seq 10 >f; s() { split "$@" 2>&1; for p in x*; do echo "$p" $(od -An -c <"$p" | tr -d ' \n'); done; rm -f x*; }
s -l 4 f; s -b 8 -d f; s -C 7 f; s -3 -a 3 --additional-suffix=.t f x_; s -l5 --numeric-suffixes=7 --verbose f
s -n 3 f; s -n l/3 f; s -n r/3 f; split -n l/2/3 f; split -n 2/3 f; split -l 6 --filter='wc -l; echo $FILE' f
split -l1 -a1 -d <(seq 11) 2>&1; rm x*; seq 95 | split -l1 -d; ls x* | tail -7 | xargs; split -l0 f; echo $?
#### csplit
printf 'a\n--\nb\nc\n--\nd\n' >f; s() { csplit "$@" 2>&1; echo $?; for p in x*; do echo $p $(cat $p 2>/dev/null); done; rm -f x*; }
s f 3; s f 2 '{1}'; s f /--/ '{*}'; s f /--/+1; s f %--% /d/; s -z f /a/ /c/-1; s --suppress-matched -s f /--/ '{*}'; s -b '%03d.md' -f x_ f 2 4
s f /zz/; s -sk f /--/ '{5}'; s f 99
#### dd
printf 0123456789 >f; d() { dd "$@" 2>&1 | sed 's/copied.*/copied/'; }
d if=f of=g bs=4; d if=/dev/zero of=z bs=1K count=3; d if=/dev/zero of=z bs=1M count=2; d if=f of=g bs=3 skip=1 count=2 status=noxfer; cat g
echo abc | dd conv=ucase status=none; dd if=f conv=swab status=none; dd if=f bs=8 conv=sync status=none | od -c
dd if=/dev/null of=s bs=1 seek=100 status=none; wc -c s; echo x | dd of=f oflag=append conv=notrunc status=none; dd if=f iflag=skip_bytes,count_bytes skip=2 count=3 status=none
d if=nope; d x=1; d bs=0
