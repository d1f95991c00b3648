"""The Python half of the sandbox: what a real interpreter gets from C and from its host."""
