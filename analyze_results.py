"""The same as `silab analyze`."""

import sys

from silab.cli.main import main

if __name__ == "__main__":
    main(["analyze", *sys.argv[1:]])
