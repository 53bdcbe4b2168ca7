"""`silab survey` or, given --protocols, `silab audit`."""

import sys

from silab.cli.main import main

if __name__ == "__main__":
    arguments = sys.argv[1:]
    is_audit = any(argument.partition("=")[0] == "--protocols" for argument in arguments)
    main(["audit" if is_audit else "survey", *arguments])
