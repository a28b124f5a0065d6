"""Lines for people. Names from a file can neither break a line nor steer the terminal."""

import re
import sys
from typing import TextIO


def say(line: str, stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    print(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", line).encode(encoding, "replace").decode(encoding), file=stream)


def note(line: str) -> None:
    say(f"plumbray: {line}", sys.stderr)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + ("" if count == 1 else "es" if noun.endswith("sh") else "s")
