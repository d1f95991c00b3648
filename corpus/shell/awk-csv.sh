#### quoted-commas
printf 'id,"Doe, J",7\n' | awk --csv '{print NF, $2}'
#### doubled-quotes
printf '"say ""hi""",x\n"""",""\n"a"",b",c\n' | awk -k '{print NF, $1, "[" $2 "]"}'
#### line-ends-inside-quotes
printf 'a,"b\nc",d\ne,f\n' | awk --csv '{print NR, NF, $2}'
#### crlf
printf 'a,"b\r\nc"\r\nd\re,f\r\ng,h\r' | awk --csv '{print length($0), length($1), length($2), length(RT)}'
#### empty-fields-and-rows
printf ',\n\na,,\n""\n' | awk --csv '{print NF}'
#### stray-quotes
printf 'a"b,c"d,e\n"a"b,c\n"a" ,"b"x"c",d\n "a,b",c\n' | awk --csv '{for (i = 1; i <= NF; i++) printf "<%s>", $i; print ""}'
#### unclosed-quote-takes-the-rest
printf 'a,b\nc,"d\ne,f\n' | awk --csv '{print NR, NF, "[" $2 "]"}'
#### byte-order-mark-stays
printf '\357\273\277id,n\n' | awk --csv '{print length($1)}'
#### quoted-numbers-compare-as-numbers
echo '"10",9' | awk --csv '{print ($1 > $2), $1 + $2}'
#### assigning-a-field-joins-with-ofs
echo 'a,"b,c",d' | awk --csv -v OFS='|' '{print; $1 = "x"; print; $0 = "\"p,q\",r"; print $1}'
#### split-follows-unless-given-a-separator
awk --csv 'BEGIN {s = "1,\"2,3\""; print split(s, a), a[2], split(s, a, ","), a[2]}'
#### separators-are-not-used
printf 'a;b,c\nd\n' | awk --csv -F';' 'BEGIN {RS = ";"; FPAT = "x"} {print $1}' 2>err; grep -q 'no effect' err
#### ignorecase-keeps-the-fields
printf 'A,"b,c"\nA,"d,e"\n' | awk --csv 'BEGIN {IGNORECASE = 1} $1 ~ /a/ {print $2}'
#### getline
printf 'a,"b\nc"\n' >f; awk --csv 'BEGIN {getline <"f"; print NF, $2; "cat f" | getline line; print line}'
#### procinfo-tells
awk --csv 'BEGIN {print PROCINFO["CSV"]}'; awk 'BEGIN {print ("CSV" in PROCINFO)}'
#### conflicts-with-posix
awk --csv --posix 'BEGIN {print 1}'
#### a-lone-carriage-return-at-the-end
printf 'a\n\r' | awk --csv 'END {print NR}'
