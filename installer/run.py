#!/usr/bin/env python3
"""Sets up what is missing, then runs Seamline.

run.py                      install or upgrade for this user, and start the daemon
run.py ARGS                 run `seamline ARGS`
run.py add EXTRA...         add extras to the environment that runs commands
run.py test [PYTEST ARGS]   run the tests
run.py lint                 run the linters and the type checkers
"""

from __future__ import annotations

import sys

import interpreter


def main() -> int:
    if not interpreter.serves():
        return interpreter.hand_over(sys.argv[1:])
    # An old Python could not even parse these.
    import commands
    from steps import SetupError

    try:
        return commands.run(interpreter.arguments())
    except (SetupError, OSError) as error:
        print(f"seamline: {error}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
