"""Print every topic's measurements, or those of the topics named, as Markdown tables."""

import compileall
import importlib
import sys
from pathlib import Path

known = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)
if unknown := set(sys.argv[1:]) - set(known):
    sys.exit(f"unknown topic {unknown.pop()}; choose from {', '.join(known)}")
for package in ("numeric", "proofs_check"):  # as an installation does
    compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
for topic in sys.argv[1:] or known:
    print(f"\n### {topic}\n\n| Case | Figure | Unit | Target |\n|---|--:|---|---|")
    for row in importlib.import_module(f"benchmarks.bench_{topic}").measurements():
        figure = f"{row.figure:,.0f}" if row.figure >= 100 else f"{row.figure:.3g}"
        print(f"| {row.case} | {figure} | {row.unit} | {row.target} |", flush=True)
