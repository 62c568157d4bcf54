"""The `faceflux` that pip puts on the PATH. It becomes the program, so signals and launchers reach that."""

import os
import signal
import sys

from faceflux import loader, paths
from faceflux.errors import MachineError

SYSTEM_FAILED = 4


def main() -> None:
    # Python took these over when it started, and a signal that is ignored stays so in the program.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        loader.load()  # the system's own complaint would name one library, and no cure
        os.execv(paths.program(), [str(paths.program()), *sys.argv[1:]])
    except MachineError as reason:
        print(reason, file=sys.stderr)
    except OSError as reason:
        print(f"cannot start {paths.program()}: {reason.strerror}; install faceflux again", file=sys.stderr)
    sys.exit(SYSTEM_FAILED)
