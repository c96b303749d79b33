"""Speed and memory at every door, each beside its target. docs/benchmarks.md gives the method."""
