#### fields
printf 'a b  c\n  d\te\n\n' | awk '{print NF, $1, $NF}'; echo a:b:c | awk -F: '{print $(NF-1); $2="x"; print; OFS="-"; $1=$1; print; $5="e"; print; NF=2; print}'; echo 'a,b;c' | awk -F'[,;]' '{print $3}'; printf 'a b\tc\n' | awk -F'\t' '{print $2}'; echo 'a|b.c' | awk -F'|' '{print $2}'; echo abc | awk -F '' '{print $2}'; echo 'a, b' | awk -F', *' -v OFS='\t' '{print $2,$1}'; echo 'a b c' | awk '{$1=""; print; sub(/^ /,""); print NF}'; echo 'atb' | awk -Ft '{print $2}'; echo 'a[b]c' | awk -F'[][]' '{print $2}'; echo 'a||b' | awk -F'\\|\\|' '{print $2}'
#### patterns
seq 10 | awk 'NR==2,NR==3; /^9/ {print "nine"; next} $1%5==0 && !/1/ {print "five"} END {print NR, $0}'; printf 'a\nb\na\n' | awk '!s[$0]++'; printf 'a\n\nb\n' | awk NF; seq 5 | awk '/2/{f=1;next}/4/{f=0}f'; echo x | awk 1
#### numbers
awk 'BEGIN{print 1/3, 2^53, 1e6, 1e-5, 100000*100000, 0.1+0.2, int(-3.7), 7%-3, -2^2, 2**3**2, 1e30, 010, 0x1f, "3x"+4, ".5e1"+0, "0x10"+0, +"", -0, 123456.789, 1234567.89; OFMT="%.2f"; print 3.14159, 3.14159 ""; CONVFMT="%.1f"; print 2.55 "", 17 ""; print log(0), sqrt(2), exp(1), atan2(0,-1)}' 2>/dev/null
#### comparisons
echo '10 9 abc 1e1 +10 010' | awk '{print ($1>$2), ($1>"9"), ($3>5), ($1==$4), ($1==$5), ($1==$6), (x==0), (x==""), ($7==0), ($7=="")}'; awk -v n=05 'BEGIN{print n==5, n ""; split("2 10",a); print a[1]<a[2]}'
#### printf
awk 'BEGIN{printf "%5s|%-5s|%.2s|%05d|%+d|%x|%o|%c%c|%e|%G|%5.1f%%|%*d|%i|%s\n","a","b","xyz",42,3,255,8,65,"hey",1234.5,1e-7,99.55,4,7,3.9,1e6; printf("%-4s|%d %d\n","é","12abc",2^53); printf "%'"'"'d %ld %5.2s|\n", 1234567, 3, "abc"; x=sprintf("%3d",5); print length(x)}'; awk 'BEGIN{printf "%s %s\n","a"}' 2>/dev/null; echo $?
#### strings
awk 'BEGIN{s="hello world"; print length(s), substr(s,7), substr(s,0,3), substr(s,-1,4), substr(s,2.7,2.5), substr(s,20) "|", index(s,"wor"), toupper(substr(s,1,1)) substr(s,2); print split("a:b:c",p,":"), p[3], split("",p), length(p); print match(s,/o+ w/), RSTART, RLENGTH, match(s,/z/), RLENGTH; print gsub(/o/,"[&\\&]",s), s; print length("héé"), length(12345); t="a.b"; gsub(".","x",t); print t; t="a.b"; gsub(/\./,"\\.",t); print t; t="  x "; gsub(/^[ \t]+|[ \t]+$/,"",t); print "<" t ">"; t="abc"; gsub(//,"-",t); print t}'
#### gawk-string-functions
echo 'key=val x=12' | awk '{print gensub(/(\w+)=(\w+)/,"\\2:\\1","g"), gensub(/=/,"-",2); if (match($0,/x=([0-9]+)/,m)) print m[0], m[1], m[1,"start"]; n=patsplit($0,w,/[a-z]+/); print n, w[2]; print strtonum("0x1f"), and(6,3), or(1,2), xor(1,3), lshift(1,4), typeof(n), typeof(w), typeof($1); n=split("a1b22c",q,/[0-9]+/,s); print s[2]}'
#### arrays
awk 'BEGIN{a["x"]=1; a[1,2]=3; print ("x" in a), ("y" in a), ((1,2) in a), length(a); for(k in a) if (split(k,p,SUBSEP)==2) print p[2]; delete a["x"]; print length(a); delete a; print length(a); m["a"]["b"]=1; m["a"]["c"]=2; for(i in m) for(j in m[i]) print i,j,m[i][j]; print isarray(m["a"]), length(m["a"])}'
#### order-of-keys
printf '%s\n' GET POST PUT DELETE alice bob carol /api/users 10.0.0.1 ERROR WARN INFO | awk '{c[$1]++} END{for(k in c) printf "%s ",k; print ""}'; printf '%s\n' 404 200 500 301 7 | awk '{c[$1]++} END{for(k in c) printf "%s ",k; print ""}'; seq 100 | awk '{c["k" $1]} END{for(k in c) printf "%s ",k; print ""}'; awk 'BEGIN{a[3];a[-1];a["x"];a[0];a[1.5];a[100000]; for(k in a) printf "%s ",k; print ""}'
#### sorting
awk 'BEGIN{a["x"]=3;a["y"]=10;a["b"]=2; n=asort(a,v); print n,v[1],v[3]; asorti(a,k); print k[1]; PROCINFO["sorted_in"]="@val_num_desc"; for(i in a) print i; PROCINFO["sorted_in"]="@ind_str_asc"; for(i in a) print i; asorti(a,k,"by"); print k[1]} function by(i,x,j,y){return y-x}'
#### functions
awk 'function fib(n){return n<2?n:fib(n-1)+fib(n-2)} function fill(a,  i){for(i=1;i<=3;i++)a[i]=i*i} function nop(){} func abs(x){return x<0?-x:x} BEGIN{print fib(15); fill(z); print z[3], i "|" nop() "|", abs(-2); f="abs"; print @f(-5)}'
#### control
awk 'BEGIN{for(i=0;i<5;i++){if(i==1)continue; else if(i==3)break
 else print i}; do print "d"; while(0); while(j<2) j++; print j; switch(j){case 1: print "one"; case 2: print "two"; case /x/: print "fall"; break; default: print "no"}; for(;;) break; exit 3} END{print "end"}'; echo $?
#### two-files
printf '1 a\n2 b\n' >l; printf '2 x\n3 y\n' >r; awk 'NR==FNR{m[$1]=$2;next} $1 in m{print $0,m[$1]}' l r; awk 'FNR==1{print FILENAME, v, ARGIND; nextfile}' v=1 l v=2 r; awk 'BEGINFILE{print "<" FILENAME} ENDFILE{print FNR ">"}' l r; awk 'BEGIN{print ARGC, ARGV[1]}' a b; awk 1 nope l 2>&1; echo $?
#### getline
seq 4 >f; awk '{getline n; print $0, n, NR}' f; awk 'BEGIN{while((getline l < "f")>0) s+=l; close("f"); getline < "f"; print s, $1, NR, (getline x < "nope"); "echo a b" | getline; print $2, NR; c="seq 2"; while (c | getline v) print v; print close(c); "echo " 5 | getline z; print z}'
#### output
printf 'a 1\nb 2\na 3\n' | awk '{print $2 > ($1 ".txt"); print $2 >> "all"; print $2 | "sort -rn"} END{close("sort -rn"); print "done"; print "e" > "/dev/stderr"}' 2>/dev/null; cat a.txt all; awk 'BEGIN{print "a"; r=system("echo b; exit 3"); print r; printf "x\n" > "o"; close("o"); system("cat o"); print 1 > 2; print (1 > 2); print "z" > "p" ".txt"}'; ls; printf 'b\na\n' | awk 'BEGIN{print "head"} {print | "sort"} END{print "tail"}'
#### records
printf 'a\nb\n\n\nc\nd\n' | awk -v RS= '{print NR": "$1"-"$2}'; printf 'a,b,c' | awk -v RS=, -v ORS='|' 1; echo; printf 'a1b22c' | awk -v RS='[0-9]+' '{print $0, RT}'; printf 'a\r\nb\r\n' | awk 'BEGIN{RS="\r\n"}{print length}'; printf 'x\0y\0' | awk 'BEGIN{RS="\0"}{print}'; printf 'a b\nc\n\nd\n' | awk 'BEGIN{RS="";FS="\n"}{print $1}'; printf 'a\nb\n' | awk -v RS='^$' '{print length}'
#### csv-fields
echo 'a,"b,c",,d' | awk -v FPAT='([^,]*)|("[^"]+")' '{print NF, $2, $4}'; echo 20240115 | awk 'BEGIN{FIELDWIDTHS="4 2 2"}{print $3,$2,$1}'; echo 'Foo' | awk 'BEGIN{IGNORECASE=1} /foo/ && $1=="FOO"'
#### time
awk 'BEGIN{t=mktime("2024 02 30 12 00 00"); print t, strftime("%F %T %a %j",t), strftime("%H",0,1), (systime()>1e9)}'; TZ=Asia/Tokyo awk 'BEGIN{print strftime("%H %Z",0)}'
#### environment-and-assignments
X='a\tb' awk -v y='a\tb' 'BEGIN{print ENVIRON["X"], y}'; echo '{print $2}' >p; echo a b | awk -f p; echo a | awk -- '{print}' -; awk -v re='^a\\.b$' 'BEGIN{print "a.b" ~ re, "axb" ~ re, "x" !~ /y/}'
#### syntax-corners
awk 'BEGIN{print 1 " " -1; print 1-1 "2"; a=b=2; print a b, a++ + ++b, !a, - -1; print length "x"; x["a"]=1; print "a" in x ? "y" : "n"; $0="p q"; i=1; print $i++, $++i, $NF-1; print(1)(2); print 4/2/2; s="a" \
"b"; print s; if (1) print "t"; else print "f"
 print 1==1 ? "a" : "b"; print "\x41\101\/\"" ; n += n == 0; print n; printf("%s %s\n",
 1, 2) # c
 print -3 % 2, 2^-1, !0 + 1, 1 < 2 }'; echo 'a=b/c' | awk '/=/ && /[/]/ && $0 ~ "b/c"'
#### regex-forms
echo 'aaa {x} a+b 2024-01-02' | awk '{print /a{3}/, /{x}/, /a\+b/, /[0-9]{4}-[[:digit:]]{2}/, /\<aaa\>/, /\yx\y/, /\s/, /[\]x]/, /^(a|b)+ /, /[a-z\-]/, /\"/}' 2>/dev/null
#### in-place
seq 2 >f; awk -i inplace '{print $1*2} END{print "end"}' f; cat f
#### errors
echo 0 | awk '{print 1/$1}' 2>&1; echo $?; awk 'BEGIN{' 2>/dev/null; echo $?; awk 'BEGIN{f()}' 2>/dev/null; echo $?; awk 'BEGIN{a[1];a=1}' 2>/dev/null; echo $?; awk '{print $1' </dev/null 2>/dev/null; echo $?; awk 'BEGIN{length=1}' 2>/dev/null; echo $?;  awk 'BEGIN{index=1}' 2>/dev/null; echo $?
#### report
printf 'name,dept,pay\nann,eng,120.5\nbob,ops,80\ncy,eng,99\n' | awk -F, 'NR==1{for(i=1;i<=NF;i++)h[$i]=i;next}{d=$h["dept"];s[d]+=$h["pay"];n[d]++;if($3>max||max==""){max=$3;who=$1}}END{for(d in s)printf "%-6s %8.2f %3d\n",d,s[d]/n[d],n[d];print who,max}'
#### unset-argument-becomes-array-or-scalar
awk 'function f(a){a[1]=1} function g(b){f(b)} function h(c){return length(c)} BEGIN{g(x); print x[1], h(x), h("abc"), h(y); y=2; print y}'
#### stops-early
yes | awk 'NR==2{exit} 1'; awk 'BEGIN{while(1) print "y"}' | head -1
#### random-numbers
awk 'BEGIN{srand(7); a=rand(); print srand(7), a==rand(), a>=0 && a<1}'
#### coprocess
awk 'BEGIN{c="sort"; print "b" |& c; print "a" |& c; close(c,"to"); while((c |& getline l)>0) print l; print close(c)}'
#### keys-that-were-numbers
echo '3 20 100' | awk '{for(i=1;i<=NF;i++)a[$i]; for(k in a) if (k>9) print k; asorti(a,b); print b[1], (b[1]>9)}'; mawk 'BEGIN{print 1}'
#### seeded-random-numbers
awk 'BEGIN {print rand(), rand(); for (s = -1; s < 3; s++) {srand(s * 21); printf "%.17g\n", rand()}; for (i = 0; i < 2000; i++) x += rand(); print x}'
#### procinfo
awk 'BEGIN {print (PROCINFO["pid"] > 0), (PROCINFO["version"] ~ /^5/), PROCINFO["FS"]; FPAT = "x"; print PROCINFO["FS"]; PROCINFO["strftime"] = "now"; print strftime()}'
#### posix-has-no-extensions
for o in --posix --traditional; do awk $o 'BEGIN {print gensub(/a/, "b", 1, "a")}' 2>/dev/null || echo refused; printf 'a;b:c' | awk $o -v RS=';:' '{print NR, $0}'; done
#### traditional-reads-t-as-a-tab
printf 'at\tb\n' | awk --traditional -Ft '{print $1}'
