"""For pip: imports the named modules from a folder that is not yet `site-packages`."""

import sys

from _heimdall import packages

sys.path[:] = [sys.argv[1], packages.SITE]
for name in sys.argv[2:]:
    __import__(name)
