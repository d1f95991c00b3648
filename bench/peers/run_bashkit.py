"""Runs a script in bashkit, with its limits lifted. The CPU time of the script alone goes to standard error."""

import sys
import time

from bashkit import Bash, ExecutionProfile  # type: ignore[import-not-found]

limits = {"max_commands": 10**9, "max_loop_iterations": 10**9, "max_memory": 10**9, "timeout_seconds": 3600}
shell = Bash(profile=ExecutionProfile.Interactive, **limits)
start = time.process_time()
result = shell.execute_sync(sys.argv[1])
print(result.stdout, end="")
print(result.stderr, result.error or "", time.process_time() - start, sep="\n", file=sys.stderr)
