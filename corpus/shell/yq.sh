#### reading
printf 'name: app\nv: "1.0"\nports:\n- 80\n- 443\nenv:\n  a-b: 1 # note\n  c: ~\n' >f.yaml; for e in .name .v '.ports[0]' '.ports[-1]' '.ports[]' .ports .env .env.a-b '.env["c"]' .nope '.nope // "d"' '.ports|length' keys '.env|keys|.[]' 'has("v")' '.v|type' '.ports[1:]' '.["name","v"]' '.env.*' '..|select(tag=="!!int")|path|join(".")'; do yq "$e" f.yaml; done; yq e .name - <f.yaml; yq f.yaml; yq -r .name <f.yaml
#### comments-and-styles-survive
cat >f.yml <<'E'
# top

---
# about
name: app   # trailing
empty:

list:
- a   # ca
# before b
- b
- {x: 1, y: [1,2]}
-   k: v
    l: 'it''s'
map:   # on key
    # head
    a: 1
    # foot

    b: &anc
      c: 0x10
      # last
ref: *anc
lit: |
  one
   two

fold: >-
  a b
  c

  d
plain: a
  b
dq: "a\tb \u00e9
  c"
steps:
  - run: |
      make

  # - run: old
  - uses: x@v1
    if: ${{ a && b }}
t: !Ref x
url: http://a/b#c
# end
E
yq . f.yml; yq -i '.name="new" | .map.b.d += 1' f.yml; cat f.yml; yq -oj -I0 . f.yml
#### assigning
printf 'a:\n  s: "q" # c\n  n: 1\nl: [1, 2]\ne: []\n' >f.yml; for e in '.a.s="x"' '.a.s=5' '.x.y[1].z=true' '.l += [3]' '.e += "v"' '.l[]|=. * 2' '.a.n += 1' 'del(.a.s,.l[0])' '(.l[]|select(.==2))=9' '.a += {"k":1}' '.b=.a' '.l -= [1]' 'with(.a; .p=1|.q=2)' '.a|=keys' '.a.s style="single"' '... comments=""' '.a.n line_comment="hi"' '. head_comment="top"' '.l style=""' 'sort_keys(..)' 'setpath(["a","z"];1)' '.a.n tag="!!str"' '.a.s|=sub("q","r")' '(.a.n|key)="m"'; do yq "$e" f.yml; echo; done
#### quoting
yq -n '.a="true"|.b="1"|.c="a: b"|.d=""|.e="x\ny"|.f="yes"|.g=" a"|.h="#x"|.i=[]|.j={}|.k=null|.l="a #b"|.m=1.0|.n="-"|.o="*a"|.p="x\n"|.q=[1,{"a":[2]}]|.r="1.2.3"|.s="2020-01-01"|.u="é"|.v=7/2|.z="a,b"|.aa="img:1"|.ab="{{x}}"'
#### variables-from-outside
V=1.2 N=3 S='a b' yq -n '.a=strenv(V)|.b=env(N)|.c="x-"+strenv(S)|.d="${N}-${Q:-z}"|.d|=envsubst'; yq -n 'env(NOPE)' 2>&1; echo $?; echo 'k: v' >o.yml; yq -n '.a=load("o.yml")|.b=load_str("o.yml")'; echo 'a: {x: 1}' | K=x yq '.a[strenv(K)], .a.[env(K)]'
#### documents
printf 'kind: A\nm:\n  name: x\n---\n# two\nkind: B\nm:\n  name: y\n' >f.yml; yq . f.yml; yq .kind f.yml; yq -N .m.name f.yml; yq 'select(.kind=="B")' f.yml; yq '(select(.kind=="B")|.m.name)="z"' f.yml; yq 'select(di==1).kind' f.yml; yq ea '[.kind]' f.yml; yq -oj -I0 . f.yml; yq '.kind + "/" + .m.name' f.yml; yq -s .m.name f.yml; cat x.yml; printf -- '---\na: 1\n' | yq '.b=2'; echo '[a, b]' | yq '.[]|split_doc'
#### merging
printf 'a: {x: 1, l: [1]}\nb: 1\n' >1.yml; printf 'a:\n  y: 2\n  l: [2]\nc: 3\n' >2.yml; yq ea 'select(fi==0)*select(fi==1)' 1.yml 2.yml; yq ea '. as $i ireduce ({}; . *+ $i)' 1.yml 2.yml; yq '. *= load("2.yml")' 1.yml; yq '. *? load("2.yml")' 1.yml; yq '. *n load("2.yml")' 1.yml; yq filename 1.yml
#### anchors
printf 'd: &d\n  a: 1\n  b: 2\nx:\n  <<: *d\n  b: 3\ny: *d\n' >f.yml; exec 2>/dev/null; yq '.x.a, .x.b, .y.a, .y' f.yml; yq 'explode(.)' f.yml; yq -oj -I0 . f.yml
#### collections
printf -- '- {n: b, g: x, v: 3}\n- {n: a, g: y, v: 10}\n- {n: c, g: x, v: 2}\n' >f.yml; for e in 'map(.n)' 'sort_by(.v)|map(.n)' '[.[]|select(.v > 2 and .g=="x")|.n]' 'group_by(.g)|map(length)' '[.[].g]|unique' '.[].v as $v ireduce (0; . + $v)' '.[0]|to_entries' '.[0]|with_entries(.key|=upcase)' '.[]|{"name":.n}' 'map({.n:.v})|.[] as $m ireduce({};. * $m)' 'any_c(.v > 5)' '.[0]|pick(["v","n"])' '.[0]|omit(["v"])' 'map(.v)|max' 'reverse|.[0].n' '[[1],[2,[3]]]|flatten' '.[]|select(.n=="a*")|key' 'map(.n)|contains(["a"])' 'filter(.v < 3)' '.[0]|map_values(. + "!")' 'del(.[]|select(.g=="x"))' '.[0].n|parent|.v' '.[1] as $x|$x.v'; do yq -oj -I0 "$e" f.yml; done
#### strings
echo 's: Foo-12.bar' >f.yml; for e in 'split("-")|.[1]' upcase 'test("^F")' 'sub("(\d+)";"<${1}>")' 'capture("(?P<n>\d+)")' 'match("\d+")|.string' length @base64 '@base64|@base64d' '"v\(.)!"' '{"a":.}|to_json(0)' '"{\"a\":1}"|from_json|.a' '[.,1]|@csv' '[.,1]|@tsv' '"12"|to_number+1'; do yq ".s|$e" f.yml 2>/dev/null; done
#### formats
echo '{"a":[1,{"b":"c d"}],"d":"1","e":1.50}' >j.json; yq . j.json; yq -oy . j.json; yq -P <j.json; yq <j.json; yq -p=json -o=yaml -I4 <j.json; yq .d j.json; yq -r .d j.json; yq -o props j.json; yq -o shell j.json; yq -i '.d="2"' j.json; cat j.json; printf 'n,v\na,1\n"b,c",2\n' >t.csv; yq -oj -I0 t.csv; yq -o tsv t.csv; printf 'a.b = 1\n' | yq -p props
#### toml
printf '# c\n[project]\nname = "x"\nversion = "1.0"\ndeps = [\n "a>=1", # c\n "b",\n]\n[tool.r]\nn = 88\nt = {a = true}\n[[bin]]\np = '"'a\\\\b'"'\n[[bin]]\np = """\nl\n"""\n' >p.toml; yq .project.version p.toml; yq -oj -I0 . p.toml; yq -oy '.project.deps[]' p.toml
#### front-matter
printf -- '---\nt: a\n---\nbody\n' >p.md; yq --front-matter=extract .t p.md; yq --front-matter=process '.t="b"' p.md
#### failures
exec 2>/dev/null; echo 'a: 1' >f.yml; yq -e .b f.yml; echo $?; yq -e .a f.yml; echo $?; yq . nope.yml; echo $?; yq nope f.yml; echo $?; for t in 'a: b: c' 'a: [1' 'a: "x' 'a: *x' $'a:\n\t- b' $'a: 1\n b: 2' $'a:\n  b: 1\n c: 2' $'a: 1\n- b' $'a: 1\nb'; do echo "$t" | yq .; echo $?; done; yq -i '.a.b|error("x")' f.yml; yq -i 'error("x")' f.yml; : >e.yml; yq -i '.a=1' e.yml; cat e.yml
#### comments-in-brackets
printf 'a: [x, # one\n  y, z]\nb: [\n  # two\n  p]\n' | yq .
#### which-results-get-separators
printf 'k: a\nl: [1]\n---\nk: b\nl: [2]\n' >f.yml; for e in '[.k]|join("")' '{"a":.k}' '"\(.k)"' 'keys|length' '.k + "x"' '"x" + .k' '.l|length' '.x // 1' 'pick(["k"])|.k'; do yq "$e" f.yml; done; yq ea '[.]|.[]|splitDoc|.k' f.yml; printf 'a: >\n  x\nb: 1\n' | yq .
#### malformed-tables-are-errors
for t in 'a,b\n1,2,3\n' 'a,b\n1\n' 'a,b\n1,"x\n2,3\n' 'a,b\n1,x"y\n' 'a,b\n1,"x"y\n'; do printf "$t" | yq -p csv -oj 2>&1; echo $?; done; printf 'a\tb\n1\t2\t3\n' | yq -p tsv -oj 2>&1; for t in '[[1], 2]' '[{a: 1}, 2]'; do echo "$t" | yq -o csv 2>&1; done
#### cells
printf '\357\273\277a,b,a\r\n\r\n"[1, 2]",x: y, 5 \r\n"l\nm","""q""",\r\n' >f.csv; yq -oj -I0 . f.csv; yq -oj -I0 --csv-auto-parse=false . f.csv; printf 'a;b\n1;"x;y"\n' | yq -p csv -o csv --csv-separator ';' '.[0].a += 1'
#### xml-in
printf '<?xml version="1.0"?>\n<!DOCTYPE r [<!ENTITY e "v">]>\n<r xmlns:x="u" x:b="&lt;&#65;"><i>1</i><e/><i k="v">t</i><x:n>&amp;&e;</x:n><c><![CDATA[<a>]]></c><m>a<b/>c</m></r>' >f.xml; yq -oy . f.xml; yq -oj -I0 --xml-attribute-prefix=_ --xml-content-name=text --xml-keep-namespace=false --xml-skip-directives --xml-skip-proc-inst . f.xml; yq -oy '.r.i[1].+@k' f.xml; yq -oy --xml-strict-mode . f.xml 2>/dev/null; echo $?; printf '<?xml version="1.0" encoding="ISO-8859-1"?><a>\351</a>' | yq -p xml -oy .a
#### xml-out
echo '{a: {+@k: "q\"\n", +content: "<&>", b: [1, {c: 2}], e: {}}}' >f.yml; yq -ox . f.yml; yq -ox -I0 . f.yml; yq '.a.b[1] | to_xml, @xml, (to_xml | from_xml)' f.yml; yq -ox .a.b f.yml 2>&1
#### an-xml-edit-keeps-comments
printf '<?xml version="1.0"?>\n<!-- top -->\n<r>\n<!-- first -->\n<v>1<!-- in --></v>\n<!-- after -->\n<d><g>x</g></d>\n</r>\n' >pom.xml; yq -i '.r.v = "2"' pom.xml; cat pom.xml; yq -oy . pom.xml; yq -n 'load_xml("pom.xml").r.d.g'
#### missing-keys
echo '{a: 1, l: [{v: 2}, {k: y}]}' >f.yml; for e in '.l[] | select(.v | not)' '.l[] | select(.v == null)' '.l[] | select(.v < 3)' '.a = .z' '.b = [.l[].v]' '.b = (.z // 3)' '.a + .z' '.a - .z' '(.z.y, .)' '.z as $x | [$x]' '.l | all_c(.v)' '.l | sort_by(.v)' 'del(.z.y)'; do echo "$e"; yq -oj -I0 "$e" f.yml; done
#### times
printf 'a: 2021-01-01T00:00:00+02:00\nb: 2020-12-31T23:00:00Z\nc: 2021-01-01\n' >f.yml; for e in '.a + "3h10m"' '.c - "90s"' '.a < .b' '[.b, .a] | sort' '.a += "-1h"' '.a + "x"'; do yq "$e" f.yml 2>/dev/null; done
#### tags-that-cannot-be-guessed
printf 'd: &d {a: 1.5}\nx:\n  <<: *d\n' | yq '.d.a *= 2 | .h = 4 / 2' 2>/dev/null
#### properties-with-escapes
printf '%s\n' 'a b' 'c = x\' '  y' 'd\ e=\u00e9\n\\' '# note' | yq -p props -oj -I0; printf '%s\n' '"a b": "x\\y\t"' 'c: " d"' | yq -o props
#### toml numbers and tables out of order
printf 'a = 1_000\nb = 0xFF\nj = 1.5\ns = "\\u00e9"\n[x.y]\nz = 1\n[w]\nk.l = 2\n' >t.toml; yq -oj -I0 . t.toml
#### toml that is not valid
for t in 'a = ' 'a = "x' '[t' 'a = 1 2'; do echo "$t" | yq -p toml -oj 2>/dev/null; echo $?; done
#### csv without a final newline
for t in 'a,b\n1,' 'a,b\n1,"x"' 'a,b\n"é",é'; do printf "$t" | yq -p csv -oj -I0; done
