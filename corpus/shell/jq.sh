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
echo '{"a":[1,{"b":null}],"c":"x"}' | jq -c '[paths], [paths(type=="string")], getpath(["a",0]), path(.a[1].b), [tostream], fromstream(tostream), [paths(scalars) as $p | "\($p|map(tostring)|join("."))=\(getpath($p))"], del(..|nulls), keys, has("a"), (.a|has(5)), contains({c:"x"}), ([..|objects|select(has("b"))]|length)'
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
jq -nc '[3,1,[2,[4]],null,"a",{},true] | sort, flatten, flatten(1), reverse, first, last, nth(1), .-[1,3], index(1), map(type), (map(numbers)|min,max), ([]|add,min,first), to_entries[0], [.[]|scalars], ([[1,2],[3]]|transpose), ([1]|inside([1,2])), ([{name:"a",value:1},{k:"b",v:2}|select(.name)]|from_entries), .[2:4], ([1,2]|tojson), (.[1:]|length), splits("a")?'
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
#### keeps-untouched-decimals
echo '{"price":19.90,"rate":1.0,"wei":0.123456789012345678,"id":9007199254740993,"n":1}' | jq -c '.n += 1'
#### update-with-empty-on-listed-indices
jq -nc '["a","b","c","d"] | .[0,1] |= empty'
#### uri-escapes-quotes-and-parentheses
jq -rn '"it\u0027s (ok)!*" | @uri'
#### regex-flag-n-ignores-empty-matches
jq -nc '"k" | [test("z*"; "n"), [match("z*"; "gn")]]'
#### destructuring-alternatives
echo '[4] {"n":5}' | jq '. as [$n] ?// {$n} | $n'
#### a-variable-with-a-pattern-in-destructuring
echo '{"p":[6]}' | jq -c '. as {$p:[$h]} | [$p,$h]'
#### reduce-over-an-expression
jq -n 'reduce (1,2) * 3 as $n (0; . + $n)'
#### digits-are-kept-until-a-calculation
echo '[1.10, 1e2, 0.00000012, -0, 100000000000000000001, 1E1000]' | jq -c '., map(-.), map(abs), map(tostring), map(. + 0), (.[4] == 100000000000000000000), (.[4] + 0 == .[4]), sort, ("2.50" | tonumber), [range(1.0; 3)], (.[0] == 1.1)'
#### precedence
jq -nc '(1 + 2 as $x | $x * 10), ({} | .a = .b // 0), (try error("x") catch . + "y"), [-(1, 2)], {a: 1 + 2 | tostring}, ("\ud83d\ude00" | length), 1., {"a\(1, 2)"}'
#### try-catches-only-its-own-errors
jq -nc 'try ((try (1, 2) catch "inner") | if . == 1 then error("later") end) catch "outer: \(.)", [(1, error("x"), 3)?], (try error(null) catch .), [label $a | (label $b | 1, break $a), 2], first(try (1, 2) catch 3), (try ((1 | .a) // 2) catch .)'
#### destructuring-falls-back-on-an-error
jq -nc '([[3]] | . as [$a] ?// [[$b]] | if $a then error("x") else [$a, $b] end), (reduce ([1], {a: 2}, 3) as [$n] ?// {a: $n} ?// $n (0; . + $n)), ({k: "v", v: 7} | . as {(.k): $x, "k": $y} | [$x, $y])'
#### functions-and-closures
jq -nc 'def f($a; g): [$a, a, g]; def twice(f): f | f; def count($n; f): if $n > 0 then f | count($n - 1; f) end; f(1, 2; 3), (1 | twice(. * 2, 0)), (0 | count(500; . + 1)), (5 as $x | def g: $x; 6 as $x | [g, $x]), [range(0, 1; 3, 4)]'
#### long-loops-take-no-stack
jq -nc '(0 | until(. >= 100000; . + 1)), ([0 | while(. < 100000; . + 1)] | length), last(0 | recurse(. + 1; . < 100000)), nth(100000; repeat(1)), (def f: if . > 0 then 1 + (. - 1 | f) end; 2000 | f)'
#### a-value-that-is-replaced-does-not-grow-deeper
jq -nc 'reduce range(12000) as $i ({}; .previous = del(.previous))'
#### edits-do-not-reach-other-holders
jq -nc '({a: [1], s: ("x" * 300)} | . as $old | .a += [2] | .s += "y" | [$old.a, .a, ($old.s, .s | length)]), [foreach (1, 2) as $n ([]; . + [$n])], ([[1]] | [.[] | .[0] = 2], .), ({a: {b: 1}} | . * {a: {c: 2}}, .)'
#### large-objects-keep-their-order
jq -nc '[range(40) | {key: "k\(.)", value: .}] | from_entries | reduce range(35) as $i (.; del(.["k\($i)"])) | .k1 = 1 | .k36 = 0 | ., length, keys, has("k2")'
#### updates-that-overlap-or-delete
jq -nc '({a: {b: 1}} | (.a.b, .a) |= if type == "number" then empty else tojson + "!" | {was: .} end), ({} | .a.b |= empty), ([range(6)] | (.[] |= select(. % 2 == 0)), del(.[1:3], .[-1]), del(.[2:][0]), (.[1:3] |= map(. * 10)), (.[2:4] = ["x"]), pick(.[2]))'
#### invalid-paths
jq -nc '{a: [1]} | (try path(.a | reverse) catch .), (try (map(.)[0] = 1) catch .), (try path(keys[]) catch .), (try getpath(["a", "b"]) catch .), (try setpath(["a", -2]; 1) catch .), (try delpaths([["a", "b"]]) catch .), (try limit(-1; 1) catch .), path(. as $x | $x.a)'
#### newer-builtins
jq -nc '(" a " | trim, ltrim, rtrim), ("xax" | trimstr("x")), ("true" | toboolean), add(1, 2), [skip(1; 7, 8)], ("a%20b" | @urid), (try (1 | ltrimstr("a")) catch .), (try ([{key: 1}] | from_entries) catch .), ("x" * 0), (8 | frexp, significand, logb), (5 | tgamma | round), have_literal_numbers, ([1, 3] | bsearch(2)), ("aéb" | index("b")), ([[1], [2, 3]] | [JOIN(INDEX(.[]; length); .[]; length | tostring)])'; jq -n '1 | debug("m", 2) | empty' 2>&1
#### regex-flags-and-empty-matches
jq -nc '("abc" | gsub("b*"; "-"), gsub(""; "."), match("a|ab|c"; "l").string, sub("(?<x>b)"; "1\(.x)", "2"), test("A B # note"; "xi"), test(["B", "i"])), ("a\nb" | test("a.b"; "m"), test("a.b"; "s")), ("é1" | gsub("[[:alpha:]]"; "_"), match("(x)?(y*)1"))'
#### strptime-as-in-the-c-library
for p in '10:00|%H:%M' '2024-03|%Y-%m' '2024 60|%Y %j' '2024 10 3|%Y %U %w' '3/5/24 1:02 pm|%D %I:%M %p' 'Tue, 05 Mar 2024 10:00:00 GMT|%a, %d %b %Y %T %Z' '2024-02-31 x|%F' '2024-13-01|%F'; do jq -nc --arg p "$p" '$p / "|" as [$t, $f] | try ($t | strptime($f)) catch .'; done; TZ=Asia/Tokyo jq -nc '0 | strftime("%H %Z"), strflocaltime("%H %Z"), ([2024, 1] | mktime)'
#### modules
mkdir -p lib/b; echo 'module {v: 1}; import "b" as b; def f: b::g + 1;' >lib/a.jq; echo 'def g: 41;' >lib/b/b.jq; echo '{"k":1} 2' >lib/d.json; jq -nc -L lib 'import "a" as a; import "d" as $d; include "b"; a::f, g, $d, ("a" | modulemeta)'; echo 'import "b" as b {search: "./"}; b::g' >lib/p; jq -nf lib/p; echo 'def mine: 3;' >.jq; HOME=$PWD jq -n mine; jq -n 'import "none" as n; 1' 2>/dev/null; echo $?
#### compile-errors-name-their-place
jq -n '1 |
  $x, nope(1)' 2>&1; jq -n '[1,' 2>&1; jq -n '' 2>&1; jq -nc '1,
$__loc__'
#### streams-and-sequences
echo '[1,{"a":[]}] 3' | jq -c --stream .; echo '[1,x' | jq -c --stream-errors .; echo '{"a":[1,2],"b":{"c":3}}' | jq -nc --stream 'fromstream(1 | truncate_stream(inputs))'; printf '\0361\n\036[1,\036"a"\n' | jq -c --seq . 2>/dev/null | cat -v
#### files-are-one-stream
printf '[1,' >a; printf '2] 3' >b; printf '4\n5\n' >c; jq -c '[., input_filename, input_line_number]' a b c; jq -R . b c
#### the-last-layout-flag-wins
echo '[1]' >f; jq -c --indent 1 . f; jq --tab -c . f; jq --indent 0 . f; JQ_COLORS=1:::4 jq -Cc '[null, 1]' f | cat -v; jq -n --raw-output0 '"a", "\u0000"' 2>/dev/null | cat -v; jq -n --arg a 1 --arg a 2 '$a'
#### exit-status-over-several-inputs
echo '1 2' | jq -e 'select(. == 1)'; echo $?; : | jq -e .; echo $?; echo '"a" 1' | jq '. + 1' 2>/dev/null; echo $?; jq -n '{} | halt_error' 2>&1; echo $?; echo '1,2' | jq . 2>&1; echo $?
