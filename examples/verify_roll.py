#!/usr/bin/env python3
"""Checks a receipt, and rolls its dice again. Needs `pip install ./clients/python`.

Usage: verify_roll.py RECEIPT KEY, where KEY is the server's key from /v1/key, or a file that holds it.
Exits 0 if valid, 1 if not, 2 if it cannot tell.
"""

import os
import sys
from pathlib import Path

from astragal import CouldNotCheckError, InvalidError, verify

NOT_CHECKED = (
    "not checked: that the rules allowed it, that no other roll is hidden, and that the person or post that it names "
    "asked for it; `astragal audit` and `astragal bot discourse --audit` check those"
)


def main(receipt: Path, key: str) -> int:
    try:
        verified = verify(receipt, Path(key) if os.path.isfile(key) else key)
    except InvalidError as error:
        print(f"invalid: {error}", file=sys.stderr)
        return 1
    except (CouldNotCheckError, OSError) as error:
        print(f"cannot tell: {error}", file=sys.stderr)
        return 2
    # The story is worked out from the signed bytes, never read from the receipt's other fields.
    print(f"valid: event {verified['seq']} of {verified['origin']}", *verified["story"], NOT_CHECKED, sep="\n")
    for warning in verified["warnings"]:
        print(f"warning: {warning}", file=sys.stderr)
    return 0


if __name__ == "__main__":
    if len(sys.argv) != 3:
        print(__doc__, file=sys.stderr)
        sys.exit(2)
    sys.exit(main(Path(sys.argv[1]), sys.argv[2]))
