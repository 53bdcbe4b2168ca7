"""`python server.py` is `silab serve`."""

import sys

from silab.cli.main import main

if __name__ == "__main__":
    main(["serve", *sys.argv[1:]])
