"""The benchmark behind `scripts/bench`. docs/benchmarks.md gives its method.

What is measured    suites, compilers, peers
Getting it ready    fetch, projects, build, cache, tools
Measuring           measure, passdiff, compile_time, rounds, machine
Reporting           results, summary, table, chart
The command line    options, __main__
"""
