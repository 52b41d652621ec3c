"""The native messaging host. The browser runs it to learn the daemon's port and secret."""

import json
import struct
import sys

from seamline.errors import SeamlineError
from seamline.service import lifecycle, pairing

# Each message is JSON behind its length, in the machine's own byte order.
_LENGTH = struct.Struct("=I")


def answer(request: bytes) -> dict[str, object]:
    try:
        if json.loads(request) != {"type": "pair", "version": 1}:
            raise SeamlineError("unsupported_version", "This host only answers `pair`, version 1.")
        return {"secret": pairing.secret(), "port": lifecycle.start().port}
    except SeamlineError as error:
        return {"error": error.to_dict()}
    except ValueError:
        return {"error": {"code": "bad_request", "message": "The message is not valid JSON."}}
    except OSError as error:
        return {"error": {"code": "daemon_failed", "message": str(error)}}


def main() -> None:
    while len(header := sys.stdin.buffer.read(_LENGTH.size)) == _LENGTH.size:
        reply = json.dumps(answer(sys.stdin.buffer.read(_LENGTH.unpack(header)[0]))).encode()
        sys.stdout.buffer.write(_LENGTH.pack(len(reply)) + reply)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
