"""The same as `silab personas generate`."""

import sys

from silab.cli.main import main

if __name__ == "__main__":
    main(["personas", "generate", *sys.argv[1:]])
