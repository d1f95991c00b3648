"""Waiting on pipes."""

from _heimdall_system import select as select

error = OSError
PIPE_BUF = 4096
