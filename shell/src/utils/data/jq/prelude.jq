# The builtins that are written in jq. A definition starts its line, and may use only those above it.

def error: _error as $_ | .;
def error(message): message | error;
def select(f): if f then . else empty end;
def map(f): [.[] | f];
def map_values(f): .[] |= f;
def tojson: format("json");

# Types
def values: select(. != null);
def nulls: select(. == null);
def booleans: select(type == "boolean");
def numbers: select(type == "number");
def strings: select(type == "string");
def arrays: select(type == "array");
def objects: select(type == "object");
def iterables: select(type | . == "array" or . == "object");
def scalars: select(type | . != "array" and . != "object");
def isfinite: type == "number" and (isinfinite | not);
def finites: select(isfinite);
def normals: select(isnormal);
def toarray: if type == "array" then . else [.] end;
def toboolean: if . == true or . == "true" then true elif . == false or . == "false" then false
    else error("\(type) (\(tojson)) cannot be parsed as a boolean") end;

# Generators
def range($from; $to): range($from; $to; 1);
def range($to): range(0; $to; 1);
def recurse(f): def descend: _step | ., (f | descend); descend;
def recurse(f; condition): recurse(f | select(condition));
def recurse: ..;
def recurse_down: ..;
def repeat(f): def again: _step | f, again; again;
def while(condition; update): def turn: _step | if condition then ., (update | turn) else empty end; turn;
def until(condition; update): def turn: _step | if condition then . else update | turn end; turn;
def isempty(f): first((f | false), true);
def first: .[0];
def last: .[-1];
def nth($n): .[$n];
def nth($n; f): if $n < 0 then error("Out of bounds negative array index") else first(skip($n; f)) end;
def input: first(inputs, error("No more inputs"));

# Tests
def any(f; condition): isempty(f | select(condition)) | not;
def all(f; condition): isempty(f | select(condition | not));
def any(condition): any(.[]; condition);
def all(condition): all(.[]; condition);
def any: any(.);
def all: all(.);
def in(container): . as $key | container | has($key);
def inside(container): . as $part | container | contains($part);
def IN(f): . as $wanted | any(f; . == $wanted);
def IN(source; f): any(source | IN(f); .);

# Paths
def getpath($path): reduce $path[] as $key (.; .[$key]);
def paths: skip(1; path(..));
def paths(f): skip(1; path_value(..)) | select(.[1] | f) | .[0];
def leaf_paths: paths(scalars);
def del(f): delpaths([path(f)]);
def pick(f): . as $whole | reduce path(f) as $path (null; setpath($path; $whole | getpath($path)));
def walk(f): def visit: (if type == "object" then .[] |= visit elif type == "array" then map(visit) end) | f; visit;
def tostream:
    def events($path):
        if (type | . == "array" or . == "object") and length > 0
        then keys_unsorted as $keys | ($keys[] as $key | .[$key] | events($path + [$key])), [$path + $keys[-1:]]
        else [$path, .] end;
    events([]);
def fromstream(f):
    foreach f as $event ([null, false];
        (if .[1] then null else .[0] end) as $value
        | if $event | length == 2
          then [($value | setpath($event[0]; $event[1])), $event[0] == []]
          else [$value, ($event[0] | length == 1)] end;
        select(.[1]) | .[0]);
def truncate_stream($depth; f): f | select(.[0] | length > $depth) | .[0] |= .[$depth:];
def truncate_stream(f): . as $depth | null | truncate_stream($depth; f);

# Arrays and objects
def add(f): [f] | add;
def flatten: flatten(infinite);
def with_entries(f): to_entries | map(f) | from_entries;
def sort: _sort_by(.);
def sort_by(f): _sort_by(map([f]));
def group_by(f): _group_by(map([f]));
def unique: _group_by(.) | map(.[0]);
def unique_by(f): group_by(f) | map(.[0]);
def min: _min_by(.);
def max: _max_by(.);
def min_by(f): _min_by(map([f]));
def max_by(f): _max_by(map([f]));
def _nwise($n): range(0; [length, 1] | max; $n) as $start | .[$start:$start + $n];
def index($part): indices($part) | .[0];
def rindex($part): indices($part) | .[-1];
def transpose: [range(map(length) | max // 0) as $column | map(.[$column])];
def combinations: reduce .[] as $choices ([]; _step | . + ($choices[] | [.]));
def combinations($n): [range($n) as $_ | .] | combinations;
def INDEX(f; key): [f | {key: (key | tostring), value: .}] | from_entries;
def INDEX(key): INDEX(.[]; key);
def JOIN($index; f; key): f | [., $index[key]];
def JOIN($index; f; key; combine): JOIN($index; f; key) | combine;
def JOIN($index; key): [JOIN($index; .[]; key)];

# Strings
def trim: ltrim | rtrim;
def trimstr($part): ltrimstr($part) | rtrimstr($part);
def ascii: [.] | implode;
def test($pattern): if $pattern | type == "array" then test($pattern[0]; $pattern[1]) else test($pattern; null) end;
def match($pattern; $flags): _matches($pattern; $flags)[];
def match($pattern): if $pattern | type == "array" then match($pattern[0]; $pattern[1]) else match($pattern; null) end;
def _named_groups: [.captures[] | select(.name) | {key: .name, value: .string}] | from_entries;
def capture($pattern; $flags): match($pattern; $flags) | _named_groups;
def capture($pattern): match($pattern) | _named_groups;
def scan($pattern; $flags): match($pattern; "g" + $flags) | if .captures == [] then .string else [.captures[].string] end;
def scan($pattern): scan($pattern; null);
def split($pattern; $flags): _split($pattern; "g" + $flags);
def splits($pattern; $flags): split($pattern; $flags)[];
def splits($pattern): splits($pattern; null);
def sub($pattern; f): sub($pattern; f; "");
def gsub($pattern; f; $flags): sub($pattern; f; "g" + $flags);
def gsub($pattern; f): sub($pattern; f; "g");
def @text: tostring;
def @json: format("json");
def @csv: format("csv");
def @tsv: format("tsv");
def @sh: format("sh");
def @html: format("html");
def @uri: format("uri");
def @urid: format("urid");
def @base64: format("base64");
def @base64d: format("base64d");
def @base32: format("base32");
def @base32d: format("base32d");

# Numbers
def abs: if type == "number" and . < 0 then -. end;
def nearbyint: rint;
def exp10: pow(10; .);
def pow10: exp10;
def logb: fabs | log2 | floor;
def significand: . / pow(2; logb);
def ldexp($mantissa; $exponent): $mantissa * pow(2; $exponent);
def modf: [. - trunc, trunc];
def scalb($mantissa; $exponent): ldexp($mantissa; $exponent);
def remainder($x; $y): $x - ($x / $y | rint) * $y;
def drem($x; $y): remainder($x; $y);
def fdim($x; $y): fmax($x - $y; 0);
def fma($x; $y; $z): $x * $y + $z;

# Times
def todate: strftime("%Y-%m-%dT%H:%M:%SZ");
def todateiso8601: todate;
def date: todate;
def fromdate: strptime("%Y-%m-%dT%H:%M:%SZ") | mktime;
def fromdateiso8601: fromdate;

# The outside
def debug: _print_error("\(["DEBUG:", .])\n");
def debug(message): (message | debug | empty), .;
def stderr: _print_error(tojson);
def halt: _halt(0);
def halt_error($status): _print_error(if type == "string" then . else "\(.)\n" end) | _halt($status);
def halt_error: halt_error(5);
def have_literal_numbers: false;
def have_decnum: false;
