"""The same as `silab analyze`, whose output holds the paired tests. With no arguments: the surveys in runs/."""

import sys

from silab.cli.main import main

if __name__ == "__main__":
    main(["analyze", *sys.argv[1:]])
