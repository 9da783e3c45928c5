"""Every benchmark of doubletake, behind one command: `scripts/python tests/bench`.

A benchmark is a module with a function `measure(bench)`. It reports its figures to that `Bench`,
which prints each beside its goal and keeps it for a JSON file. A missed goal is a result and no
error, so the command still exits with 0.

`suites.py` lists the benchmarks, and each suite has a folder here and a make target:

    harness/  make bench   The harness's speed and memory, on comedown.
    faults/   make faults  How well planted faults are found and explained.
    games/    make games   Unmodified games, most of them as Debian ships them.
    soak/     make soak    Long campaigns that are killed and resumed.

To add a benchmark, write its module and list it in `suites.py`. Pass each of its sizes through
`bench.size`, so that `--tiny` can show in seconds that it still runs. The harness never imports
this package. docs/benchmarks.md has the methods and the results.
"""
