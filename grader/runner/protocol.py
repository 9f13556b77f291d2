"""What the parent and the child say to each other: plain, bounded data."""

from typing import IO, Any, Literal

import msgspec

MAX_MESSAGE_BYTES = 4 << 20
MEMORY_BYTES = 2 << 30
REPORT_SECONDS = 0.05  # after a step, the child reports if it has been silent for this long

# A result travels as None, flags, numbers, strings, lists and dicts with string keys.
# Anything else is a dict with one of these keys.
SET = 0  # the members, as a list
OTHER = 1  # a description


class Run(msgspec.Struct, tag=0, array_like=True):
    """Run a marshalled statement in one of the student's modules."""

    module: str
    code: bytes


class Call(msgspec.Struct, tag=1, array_like=True):
    module: str
    name: str
    args: list[Any]
    arrays: list[bool]  # which arguments become NumPy arrays
    wants_mapping: bool = False  # a Series then counts by its labels
    patch: Run | None = None  # a changed definition, in force for this call alone
    pickled: bytes | None = None  # in place of `args`: see `typed`
    unknowns: list[int] = []  # the positions of arguments to replace by symbols: see `tracing`


Step = Run | Call


class Request(msgspec.Struct, array_like=True):
    steps: list[Step]
    eager: bool = False  # report after every step, to find the one that ends the child
    modules: list[str] = []  # made first, so that they can import each other
    tidy: bool = False  # end after the reply, if the steps left a thread running


class Failure(msgspec.Struct, array_like=True):
    # "stalled" is the machine's fault: the child was given no time to run.
    kind: Literal["raised", "timeout", "crashed", "stalled"]
    classes: list[str] = []  # the exception's class, then its bases
    text: str = ""
    name: str = ""  # the variable or module that was not found
    frames: list[tuple[str, int]] = []  # the student's own, outermost first: origin and line
    meant: str = ""  # the name that a mistyped one is nearest to


class Outcome(msgspec.Struct, array_like=True):
    value: Any = None
    changed: list[int] = []  # the positions of arguments that were changed
    failure: Failure | None = None


class Hello(msgspec.Struct, array_like=True):
    """The child's first words, said before it has seen any student's code."""

    pid: int
    unconfined_because: str


def send(stream: IO[bytes], message: object) -> None:
    data = msgspec.msgpack.encode(message)
    stream.write(len(data).to_bytes(4) + data)
    stream.flush()


def receive(stream: IO[bytes], limit: int = MAX_MESSAGE_BYTES) -> bytes:
    size = int.from_bytes(stream.read(4))
    if not 0 < size <= limit:
        raise EOFError
    return stream.read(size)
