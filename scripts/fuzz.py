#!/usr/bin/env python3
"""doubletake, run from a checkout."""

import sys

import interpreter

if __name__ == "__main__":
    interpreter.require(*(["tomllib"] if sys.argv[1:2] == ["fingerprint"] else interpreter.HARNESS))
    from doubletake.cli.main import main

    sys.exit(main())
