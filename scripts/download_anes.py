"""The same as `silab personas fetch`."""

import sys

from silab.cli.main import main

if __name__ == "__main__":
    main(["personas", "fetch", *sys.argv[1:]])
