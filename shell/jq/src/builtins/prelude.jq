# The builtins that are written in jq. Each definition starts a line, and no two may call each other.

def error(message): message | error;
def map_values(f): .[] |= f;

# Types
def values: select(. != null);
def nulls: select(. == null);
def booleans: select(type == "boolean");
def numbers: select(type == "number");
def strings: select(type == "string");
def arrays: select(type == "array");
def objects: select(type == "object");
# Arrays and objects sort after everything else.
def iterables: select(. >= []);
def scalars: select(. < []);
def isfinite: if isinfinite then false else type == "number" end;
def finites: select(isfinite);
def normals: select(isnormal);
def abs: if . >= 0 | not then -. end;
def have_literal_numbers: true;
def have_decnum: true;

# Generators
def range($from; $to): range($from; $to; 1);
def range($to): range(0; $to; 1);
def recurse(f): ., (f | recurse(f));
def recurse(f; condition): recurse(f | select(condition));
def repeat(f): f, repeat(f);
def while(condition; update): select(condition) | ., (update | while(condition; update));
def until(condition; update): if condition | not then update | until(condition; update) end;
def isempty(f): [first(f)] == [];
def first: .[0];
def last: .[-1];
def nth($n): .[$n];
def nth($n; f): if $n >= 0 then first(skip($n; f)) else error("nth doesn't support negative indices") end;

# Tests
def any(f; condition): first(f | select(condition) | true) // false;
def all(f; condition): any(f; condition | not) | not;
def any(condition): any(.[]; condition);
def all(condition): all(.[]; condition);
def any: any(.);
def all: all(.);
def in(container): . as $key | container | has($key);
def inside(container): . as $part | container | contains($part);
def IN(f): . as $wanted | any(f; . == $wanted);
def IN(source; f): any(f as $wanted | source | . == $wanted; .);

# Paths
def paths: skip(1; path(..));
def paths(f): path(.. | select(f)) | select(. != []);
def del(f): delpaths([path(f)]);
def pick(f): . as $whole | reduce path(f) as $path (null; setpath($path; $whole | getpath($path)));
def walk(f): if type == "object" then .[] |= walk(f) elif type == "array" then map(walk(f)) end | f;
def tostream:
    def events($path):
        if . >= [] and length > 0
        then keys_unsorted as $keys | ($keys[] as $key | .[$key] | events($path + [$key])), [$path + $keys[-1:]]
        else [$path, .] end;
    events([]);
# The state is the value so far, and whether it is complete.
def fromstream(f):
    foreach f as $event ([null, false];
        if .[1] then [null, false] end
        | if $event | length == 2
          then .[0] |= setpath($event[0]; $event[1]) | .[1] = ($event[0] == [])
          else .[1] = ($event[0] | length == 1) end;
        select(.[1])[0]);
def truncate_stream(f): . as $depth | null | f | select(.[0] | length > $depth) | .[0] |= .[$depth:];

# Arrays and objects
def add(f): reduce f as $item (null; . + $item);
def flatten: flatten(infinite);
def with_entries(f): to_entries | map(f) | from_entries;
def sort_by(f): _sort_by(map([f]));
def group_by(f): _group_by(map([f]));
def unique_by(f): group_by(f) | map(.[0]);
def min_by(f): _min_by(map([f]));
def max_by(f): _max_by(map([f]));
def index($part): indices($part)[0];
def rindex($part): indices($part)[-1];
def transpose: [range(map(length) | max // 0) as $column | map(.[$column])];
def combinations:
    . as $lists
    | def extend: if length < ($lists | length) then . + ($lists[length][] | [.]) | extend end;
    [] | extend;
def combinations(n): [range(n) as $_ | .] | combinations;
def INDEX(f; key): reduce (f | [(key | tostring), .]) as $entry ({}; .[$entry[:-1][]] = $entry[-1]);
def INDEX(key): INDEX(.[]; key);
def JOIN($index; f; key): f | [., $index[key]];
def JOIN($index; f; key; combine): JOIN($index; f; key) | combine;
def JOIN($index; key): [JOIN($index; .[]; key)];

# Strings
def trimstr($part): ltrimstr($part) | rtrimstr($part);
def match(pattern; flags): _matches(pattern; flags)[];
def match(pattern): _matches(pattern)[];
def capture(pattern; flags): _captures(pattern; flags)[];
def capture(pattern): _captures(pattern)[];
def scan($pattern; $flags): _scan($pattern; "g" + $flags)[];
def scan(pattern): _scan(pattern; "g")[];
def split($pattern; $flags): _split($pattern; $flags + "g");
def splits(pattern; flags): split(pattern; flags)[];
def splits(pattern): _split(pattern; "g")[];
def sub(pattern; f; flags): _substitute(pattern; flags; f);
def sub(pattern; f): _substitute(pattern; null; f);
def gsub(pattern; f; flags): _substitute(pattern; flags + "g"; f);
def gsub(pattern; f): _substitute(pattern; "g"; f);

# Times
def todate: strftime("%FT%TZ");
def todateiso8601: todate;
def fromdate: strptime("%Y-%m-%dT%H:%M:%SZ") | mktime;
def fromdateiso8601: fromdate;

# The outside
def debug(message): [message | debug] as $_ | .;
def halt_error: halt_error(5);

# Other versions of jq have these, and programs that were written for them are common.
def leaf_paths: paths(scalars);
def recurse_down: ..;
def toarray: if type != "array" then [.] end;
def ascii: [.] | implode;
def pow10: exp10;
def _nwise($n): range(0; [length, 1] | max; $n) as $start | .[$start:$start + $n];
