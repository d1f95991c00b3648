#### od
printf 'Hello\t\0\377\n world, again and \1again' >f; head -c 70 /dev/zero >z
od f; od -c f; od -a f; od -b f; od -x f; od -An -tx1 f; od -Ad -tu1 -w8 f; od -tx1z -Ax f; od -td2 -td1 f; od -c -tx1 f; od -tx4 -c f; od -tu8 f; od -i f
od -j3 -N4 -c f; od z; od -v -An z; od /dev/null; od -An -tx2 --endian=big f; od -tf4 -N8 f; od -tf8 -N8 f; od -c f z; od -j99 f 2>&1; od -tq f; od nope 2>&1
#### hexdump
printf 'Hello\t\0\377\n world, again and \1agai' >f; head -c 70 /dev/zero >z
hexdump f; for o in C c b d o x; do hexdump -$o f; done; hexdump -C z; hexdump -Cv -n 33 z; hexdump -C -s 4 -n 5 f; hexdump -C /dev/null; hd f
hexdump -ve '1/1 "%02x"' f; hexdump -n8 -e '4/1 "%02X " "\n"' f; hexdump -n4 -e '"%u\n"' f; hexdump -e '"%04_ad: " 8/1 "%_u " "\n"' f; hexdump -ve '/1 "%.2x:"' -n3 f
#### xxd
printf 'Hello\t\0\377\n world, again and \1agai' >f; head -c 100 /dev/zero >z
xxd f; xxd -p f; xxd -ps -c0 f; xxd -u -g1 -c8 f; xxd -b -l8 f; xxd -s 4 -l 6 f; xxd -s -3 f; xxd -g0 f; xxd -g3 f; xxd -e f; xxd -o 0x100 -l2 f; xxd -d f; xxd -i f; xxd -i <f; xxd -a z; xxd -a -l 48 z; xxd -a -l 64 z
xxd f | xxd -r | cmp - f; xxd -p f | xxd -r -p | cmp - f; xxd -a z | xxd -r | cmp - z; echo '48 69 0a' | xxd -r -p; echo '1: 4142' | xxd -r - f; head -c5 f; xxd nope 2>&1; echo $?
#### strings
printf 'abc\0abcd\1hello\tworld\nx\0w\0i\0d\0e\0\0\0tail' >f; strings f; strings -n3 f; strings -5 -tx f; strings -f -td f; strings -el f; strings <f
#### xxd-cannot-revert-every-dump
echo a | xxd -i | xxd -r -i | wc -c
