"""Runs CPython's own tests of the language, the built-in types and the everyday modules."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from harness import command_line

GROUPS = {
    "language": """
        ast asyncgen augassign binop call class code compile coroutines decorators descr dictcomps except_star
        exception_group exceptions extcall frame fstring funcattrs generators genexps grammar keywordonlyarg listcomps
        metaclass monitoring named_expressions patma positional_only_arg raise richcmp scope string_literals
        subclassinit super syntax sys sys_setprofile sys_settrace tokenize tstring type_aliases type_annotations
        type_params unpack unpack_ex with yield_from
    """,
    "builtins": """
        baseexception bool builtin bytes complex dict dictviews enumerate float format genericalias hash index int
        isinstance iter list long memoryview pow property range set slice sort str tuple types
    """,
    "library": """
        abc annotationlib argparse array base64 binascii bisect codecs collections context contextlib copy dataclasses
        datetime decimal defaultdict deque enum fractions functools gc hashlib heapq inspect itertools json linecache
        locale math operator ordered_dict pickle pprint queue random re statistics struct textwrap threading time
        traceback typing warnings weakref zlib
    """,
    "formats": "csv minidom plistlib pulldom pyexpat sax xml_etree xml_etree_c",
    "system": "glob io logging os pathlib shutil tarfile tempfile zipfile",
}
# It notes each case as failed before it starts, so that a hang or a crash counts against that case alone.
GUEST = """
import _imp, collections, json, sys, types, unittest
from test import support
support.use_resources = {}
support.verbose = 0
def cases(suite):
    return [case for part in suite for case in (cases(part) if isinstance(part, unittest.TestSuite) else [part])]
out = open("/workspace/results", "a", buffering=1)
def note(*row):
    out.write(json.dumps(row) + "\\n")
module, wanted = json.load(open("/workspace/wanted"))
# These ask for sockets only to start asyncio, which needs none here.
support.has_socket_support = module in ("test.test_asyncgen", "test.test_coroutines")
# The tests hide frozen modules to import the library's files afresh. Here the frozen modules are the library.
_imp._override_frozen_modules_for_tests = lambda state: None
# Two modules import CPython's test hooks at their top. Only the cases that call a hook are skipped.
def hook(*args):
    raise unittest.SkipTest("CPython's internals")
hooks = {"test.test_class": "_testinternalcapi", "test.test_bytes": "_testlimitedcapi"}.get(module)
if hooks:
    support.skip_if_huge_c_stack = lambda *args: lambda test: test
    sys.modules[hooks] = types.ModuleType(hooks)
    sys.modules[hooks].__getattr__ = lambda name: object.__getattribute__(hook, name) if "__" in name else hook
__import__(module)
# These skip themselves for want of the C API, but too late to give back a tool id that the later cases need.
if module == "test.test_monitoring":
    unittest.skip("CPython's internals")(sys.modules[module].TestCApiEventGeneration)
found = cases(unittest.defaultTestLoader.loadTestsFromModule(sys.modules[module]))
names, seen = {}, collections.Counter()
for case in found:
    seen[case.id()] += 1
    names[id(case)] = case.id() + "'" * (seen[case.id()] - 1)
if wanted is not None:
    wanted = set(wanted)
    found = [case for case in found if names[id(case)] in wanted]
note("", "listed", [names[id(case)] for case in found])
class Result(unittest.TestResult):
    def startTest(self, case):
        self.before = [len(kind) for kind in (self.errors, self.failures, self.skipped)]
        note(names[id(case)], "failed", "it hung or crashed")
    def stopTest(self, case):
        bad = self.errors[self.before[0]:] + self.failures[self.before[1]:]
        skipped = any(it is case for it, _ in self.skipped[self.before[2]:])
        state = "failed" if bad else "skipped" if skipped else "passed"
        note(names[id(case)], state, "\\n".join(why for _, why in bad[:20]))
result = Result()
unittest.TestSuite(found).run(result)
note("", "ended", [[str(it), why] for it, why in result.errors])
"""
# Two cases write just past 2 GiB, in a sparse file.
VARIABLES = {**os.environ, "HEIMDALL_MAX_FILE_SIZE": "3GB"}
# The state of each case, and why it failed.
States = dict[str, tuple[str, str]]


def run(program: Path, work: Path, limit: float) -> tuple[list[list[Any]], str]:
    """Runs the guest until it ends, or until one case has taken `limit` seconds. Returns its notes and last words."""
    results, errors = work / "results", work / "errors"
    results.write_text("")
    # The tests name their files after the process id, which is always the same here.
    for leftover in work.glob("@test*"):
        shutil.rmtree(leftover, ignore_errors=True) if leftover.is_dir() else leftover.unlink()
    command: list[str | Path] = [program, "python", "-c", GUEST]
    with errors.open("w") as stderr:
        nothing = subprocess.DEVNULL
        guest = subprocess.Popen(command, cwd=work, env=VARIABLES, stdin=nothing, stdout=nothing, stderr=stderr)
    started = time.time()
    while guest.poll() is None:
        time.sleep(0.05)
        if time.time() - max(started, results.stat().st_mtime) > limit:
            guest.kill()
    rows = [json.loads(line) for line in results.read_text().split("\n")[:-1]]
    return rows, f"status {guest.returncode}\n{errors.read_text(errors='replace')[-2000:]}"


def run_module(program: Path, work: Path, module: str, wanted: list[str] | None, limit: float) -> States:
    """Runs the wanted cases, or all. A run that is cut short goes on after the case that cut it."""
    states: States = {}
    while wanted is None or wanted:
        (work / "wanted").write_text(json.dumps([module, wanted]))
        rows, last_words = run(program, work, limit)
        if not rows:
            return dict.fromkeys(wanted or [module], ("failed", f"it cannot be imported: {last_words}")) | states
        ran = {name: (state, why) for name, state, why in rows if name}
        states |= ran
        wanted = [case for case in rows[0][2] if case not in states]
        name, state, why = rows[-1]
        if state == "ended":
            # What never started belongs to a class whose set-up failed or was skipped.
            for case in wanted:
                whys = [text for place, text in why if case.rpartition(".")[0] in place or "setUpModule" in place]
                states[case] = ("failed", whys[0]) if whys else ("skipped", "")
            break
        if not ran:
            states[wanted.pop(0)] = ("failed", f"its set-up hung or crashed: {last_words}")
        elif why == "it hung or crashed":
            states[name] = (state, f"{why}: {last_words}")
    return states


def report(name: str, states: States, remark: str = "") -> None:
    kinds = [state for state, _ in states.values()]
    passed, failed, skipped = (kinds.count(kind) for kind in ("passed", "failed", "skipped"))
    share = passed / max(passed + failed, 1)
    print(f"{name:20} {passed:5} passed {failed:4} failed {skipped:4} skipped {share:7.2%}  {remark}", flush=True)


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("package", type=Path, help="the `test` folder of a CPython 3.14")
    parser.add_argument("modules", nargs="*", default=list(GROUPS), help=f"modules, or groups: {', '.join(GROUPS)}")
    parser.add_argument("--failures", type=Path, help="write each failure's traceback to this JSON file")
    parser.add_argument("--results", type=Path, help="keep each module's results in this folder")
    parser.add_argument("--failed", action="store_true", help="run only the cases that failed in --results")
    parser.add_argument("--limit", type=float, default=60, help="seconds after which a case counts as hung")
    args = parser.parse_args()
    if args.failed and not args.results:
        parser.error("--failed needs --results")
    totals: dict[str, States] = {}
    everything: States = {}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as work:
        shutil.copytree(args.package, Path(work, "test"), ignore_dangling_symlinks=True)
        # The tests start `python3 -I`, which must find the package too.
        (site := Path(work, ".venv/lib/python3.14/site-packages")).mkdir(parents=True)
        (site / "test.pth").write_text("/workspace\n")
        for group in args.modules:
            for name in GROUPS.get(group, group).split():
                module, started = f"test.test_{name}", time.monotonic()
                kept = args.results and args.results / f"{name}.json"
                states: States = json.loads(kept.read_text()) if args.failed and kept.exists() else {}
                # A module that could not be imported has one entry, and is run whole.
                if states.get(module, ("", ""))[1].startswith("it cannot be imported"):
                    states = {}
                wanted = [case for case, (state, _) in states.items() if state == "failed"] if states else None
                states |= run_module(args.heimdall, Path(work), module, wanted, args.limit)
                if kept:
                    kept.parent.mkdir(parents=True, exist_ok=True)
                    kept.write_text(json.dumps(states))
                troubles = [it for it in ("be imported", "hung") if any(it in why[:24] for _, why in states.values())]
                remarks = {"be imported": ", NOT IMPORTED", "hung": ", HUNG OR CRASHED"}
                report(
                    name, states, f"{time.monotonic() - started:.0f} s" + "".join(map(remarks.__getitem__, troubles))
                )
                labelled = {f"{name}: {case}": result for case, result in states.items()}
                everything |= labelled
                if group in GROUPS:
                    totals.setdefault(group, {}).update(labelled)
    for group, states in [*totals.items(), ("all", everything)]:
        report(f"({group})", states)
    if args.failures:
        args.failures.write_text(json.dumps({it: why for it, (state, why) in everything.items() if state == "failed"}))


if __name__ == "__main__":
    main()
