#### paths
echo '{"a":{"b":[1,2,3]},"k-y":null,"s":"héllo"}' >f; jq .a f; jq -c '.a.b[1], .a.b[-1], .a.b[1:], ."k-y", .["s"][1:3], .x.y, .a.b[], (.s.x)?, .a["b"][0], .s[]?, [..|numbers], .a."b"' f
#### output-options
echo '{"b":[],"a":{"x":"é\n"},"c":{}}' >f; jq -S . f; jq -c . f; jq --tab .a f; jq --indent 1 .a f; jq -r .a.x f; jq -j '.a.x,1' f; jq -ac . f; jq -C . f | cat -v; jq <f
#### inputs
printf '1 2\n[3]' | jq -c -s .; printf 'a\nb\n' | jq -R .; printf 'a\nb\n' | jq -Rsc 'split("\n")[:-1]'; seq 3 | jq -nc '[inputs]'; seq 4 | jq -c '[., input]'; echo 1 >a; echo 2 >b; jq -c '[., input_filename]' a b; printf 'a,b\n1,2\n' | jq -Rnc '(input|split(",")) as $h | inputs | split(",") | [$h, .] | transpose | map({(.[0]): .[1]}) | add'; echo '{"a":[1]}' | jq -c --stream .
#### arguments
echo '[1]' >f; X=y jq -nc --arg a 1 --argjson b '{"c":2}' --slurpfile s f --rawfile r f '{$a, b: $b.c, $s, $r, e: env.X, f: $ENV.X, n: ($ARGS.named|keys)}'; jq -nc '$ARGS.positional' --args a b; jq -nc '$ARGS.positional' --jsonargs 1 '{}'; echo '.[0] # c' >p; jq -f p f; jq --arg x -1 -n '$x'
#### exit-status
for f in true false null empty 'error("x")' '.a.' 'nope' '$x'; do jq -en "$f" 2>/dev/null; echo $?; done; echo '{' | jq . 2>/dev/null; echo $?; jq . nope 2>/dev/null; echo $?; echo '{}' | jq empty; echo $?; : | jq .; echo $?; jq -n '"bye\n"|halt_error(3)' 2>&1; echo $?
#### error-messages
echo '{"a":1,"s":"x","l":[1]}' >f; for p in '.a.b' '.l.b' '.[0]' '.x[]' '.a+.s' '.s|keys' '.s|tonumber' '.a|test("x")' '{(.a):1}' '.l|join(1)|error' 'error({a:1})' '.a/0' '.|sort' '.s|floor' '.l|has("a")' '.a|ltrimstr("x")|split("")'; do jq "$p" f 2>&1; done; for t in '{a:1}' '[1,]' "{'a':1}" 'nope' '{"a":1' '<html>'; do echo "$t" | jq . 2>&1; done
#### construction
echo '{"n":"a","t":[1,2]}' | jq -c '{n, x: .t[]}, {(.n): 1, "q": 2, "\(.n)b": 3, if: 4}, [.t[]*2], "\(.n)-\(.t)", {a:(1,2),b:(3,4)}, {"n"}, {a: .t | length}, {a: -1}, [(1,2)+(10,20)], @base64 "x\(.n)"'
#### select-and-group
echo '[{"n":"b","g":"x","v":3},{"n":"a","g":"y","v":1},{"n":"c","g":"x","v":2}]' | jq -c 'map(select(.v>1 and .g=="x").n), (group_by(.g)|map({g:.[0].g,s:(map(.v)|add),c:length})), (sort_by(.g,-.v)|map(.n)), max_by(.v).n, min_by(.v).n, (unique_by(.g)|length), (map(.v)|add/length), any(.v>2), all(.[];.v>1), INDEX(.n).a, (map({(.n):.v})|add), first(.[]|select(.g=="x")).n, [limit(2;.[].n)], (map(.g)|unique), (.[0]|to_entries[0]), (reduce .[] as $i ({}; .[$i.g]+=[$i.n])), [foreach .[] as {$v} (0; .+$v)], (.[]|select(.n|IN("a","z")).v)'
#### updates
echo '{"a":{"b":1},"l":[{"i":1},{"i":2}]}' | jq -c '.a.b=2, .a.b+=1, .x.y[1]=0, .l[].i|=.*2, (.l[]|select(.i==2).z)=true, del(.a,.l[0]), del(.l[]|select(.i==1)), .l+=[3], .q//=5, .a*={c:{d:1}}, .+{a:1}, with_entries(.key|=ascii_upcase), map_values(length), .l|=map(.i), setpath(["a","c"];1), delpaths([["l"]]), (.a.b,.c)=7, .l[1:]=[9], walk(if type=="number" then .+1 else . end), (..|numbers)|=tostring, .a.b=.l[0]' 
#### paths-of-values
echo '{"a":[1,{"b":null}],"c":"x"}' | jq -c '[paths], [leaf_paths], [paths(type=="string")], getpath(["a",0]), path(.a[1].b), [tostream], fromstream(tostream), [paths(scalars) as $p | "\($p|map(tostring)|join("."))=\(getpath($p))"], del(..|nulls), keys, has("a"), (.a|has(5)), contains({c:"x"}), ([..|objects|select(has("b"))]|length)'
#### strings
jq -nc '"a,b, c" | split(","), (./", "), ascii_upcase, ltrimstr("a,"), rtrimstr(" c"), startswith("a"), length, index(","), rindex(","), indices(","), contains("b"), explode[0], (.*2), @uri, @html, @sh, @base64, (@base64|@base64d), tojson, utf8bytelength, ([1,null,"a",true]|join("-")), ("12"|tonumber), ([1]|tostring), ("[1]"|fromjson), ([65]|implode), ("<&>\u0001\u007f"|., @html)'
#### regular-expressions
jq -nc '"Foo 12 bar 345" | test("foo";"i"), [scan("\\d+")], [scan("(\\w)(\\d)")], capture("(?<w>[a-z]+) (?<n>\\d+)$"), sub("\\d+";"N"), gsub("\\s+";"_"), gsub("(?<d>\\d)";"<\(.d)>"), [match("a";"g").offset], match("(x)?bar"), [splits(" +")], split("[0-9]+";null), gsub("^F|5$";""), gsub("[^[:alnum:]]";"-"), test("^Foo(?= )")'
#### tables
echo '[["a b",1,null,true,"q\"t\tx"]]' | jq -r '.[] | @csv, @tsv, @sh, @json, @text'; echo '[{"a":1,"b":2}]' | jq -r '(.[0]|keys_unsorted) as $k | $k, (.[]|[.[$k[]]]) | @csv'
#### numbers
jq -nc '[1.0, 1.50, 1e3, 1e17, 1e-5, 0.1+0.2, 10/3, 10/2, 7%3, -7%3, 3e100, 0.0001, -0, (2.5|round,floor,ceil), (16|sqrt), pow(2;10), (1234.5678*100|round/100), (-3|fabs,length), infinite, nan, (100|log10), 1e1000, .5]'; echo '[1.10,100000000000000000000,1E2,9007199254740992]' | jq -c 'map(.+0)'
#### control
jq -nc 'def inc(f): f+1; def fact: if .<=1 then 1 else .*(.-1|fact) end; def add($a;$b): $a+$b; inc(2), (5|fact), add(1;2), (if 1>2 then "a" elif 2>1 then "b" else "c" end), (null//false//3), (try error("x") catch .), [.[]?], (label $o | 1, break $o, 2), ([1,[2]] as [$a,[$b]] | $a+$b), ({a:{b:1}} as {a:{$b}} | $b), [range(0;10;4)], [1|while(.<9;.*2)], (1|until(.>9;.*2)), [limit(3;1|repeat(.*2))], (true and null, (1|not)), isempty(empty), ([3]|.[0] as $x|$x), $__loc__.line, ([[1,2],[3]]|[combinations])'
#### arrays
jq -nc '[3,1,[2,[4]],null,"a",{},true] | sort, flatten, flatten(1), reverse, first, last, nth(1), .-[1,3], index(1), map(type), (map(numbers)|min,max), ([]|add,min,first), to_entries[0], [.[]|scalars], ([[1,2],[3]]|transpose), ([1]|inside([1,2])), ([{name:"a",value:1},{k:"b",v:2}|select(.name)]|from_entries), .[2:4], ([range(5)]|[_nwise(2)]), ([1,2]|tojson), (.[1:]|length), splits("a")?'
#### dates
jq -nc '1700000000 | todate, gmtime, strftime("%Y/%m/%d %a"), (todate|fromdate), ("2024-03-05 10:00"|strptime("%Y-%m-%d %H:%M")|., mktime), ("05/Mar/2024:10:00:00 +0000"|strptime("%d/%b/%Y:%H:%M:%S %z")|mktime), (now|type)'
#### an-error-does-not-end-the-stream
echo '1 {"a":2}' | jq .a 2>/dev/null; printf '{"a":1}\nbad\n' | jq -Rc 'fromjson? // "skipped"'
#### paths-through-functions
echo '{"a":[1,2,3],"b":null}' | jq -c 'path(getpath(["a",0])), (getpath(["a",1])|=9), del(first(.a[])), del(.a[]|select(.>1)), path(.b // .a), ((.b // .a)|=1), del(.a|last), [path(limit(2;.a[]))], path(if .b then .b else .a end), (try path(1) catch "no"), (.a[0]|=empty), (.x.y+=1), del(.a[0,2]), to_entries[0].key, (try path(.a|error) catch .), (.a[]?|=.+1), [paths(..==2)], (.["b","c"]=0), del(recurse|select(.==1))'
#### keywords-and-comments
echo '{"end":1,"from":2,"and":3,"then":{"if":4}}' | jq -c '.end, .from, .and, .then.if, # note
 {"end", from}, (.as // 5), (reduce (1,2) as $x (0; .+$x) | . * 2), (-.end), (. as {end: $e} | $e), ([.[]|numbers]|.[0]?), (try .then[0] catch "no"), (.end as $x | .from as $y | [$x,$y]), (if .end then 1 else 2 end + 1)'
#### debug-and-builtins
jq -nc '1|debug' 2>&1; jq -n 'builtins|length>100'; jq -nc '[splits("a")?], ("a"|ascii_downcase), ({}|to_entries), (null|length), ([1,2]|any,all), ({"a":1}|del(.b)), ("x"|@text), input_line_number'
#### updates-without-one-output
jq -nc 'last(empty), last(1,2), reduce (1,2) as $x (0; select($x<2)), reduce (1,2) as $x (0; ., 5)'
#### dollar-before-a-final-newline
jq -nc '"a\n" | test("a$"), sub("a$"; "x"), test("[$]"), sub("\\s+$"; "")'
