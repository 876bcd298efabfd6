"""Runs a Python program, and prints its recording as engine/lab/watch/recording.h describes.

    python3 tracer.py main.py

It also runs on PyPy and on old versions of Python.
"""

import os
import re
import runpy
import sys
import threading
from collections import deque
from itertools import islice
from types import FrameType, ModuleType
from typing import Any, Dict, List, Set, Tuple

MOST_ITEMS = (300, 16, 4)  # Of a list, of a list in that, and of one in that.
MOST_STEPS = 100000
MOST_FRAMES = 8
SEQUENCES = (list, tuple, deque, bytearray)
BACKWARD = re.compile("pre|left|back|before")  # How the other link of a node may be named.


def fields(value: Any) -> Dict[str, Any]:
    """Those of an object whose class the program has defined."""
    module = sys.modules.get(type(value).__module__)
    if isinstance(value, ModuleType) or not is_own(getattr(module, "__file__", None) or ""):
        return {}
    names: Any = getattr(value, "__dict__", None) or getattr(value, "__slots__", ())
    return {name: getattr(value, name, None) for name in names}


def table(cells: Dict[Any, Any]) -> Any:
    """A dictionary by index as a list, and one by row and column as a grid."""
    key = next(iter(cells), 0)
    if isinstance(key, int):
        indices = range(min(len(cells) + 2, MOST_ITEMS[0]))
        return [cells.get(i, 0) for i in indices] if all(i in indices for i in cells) else None
    if isinstance(key, tuple) and len(key) == 2:
        side = range(MOST_ITEMS[1])
        return [[cells.get((row, column), 0) for column in side] for row in side]
    return None


def nodes(first: Any) -> List[Any]:
    """Those of a linked list. Empty unless the object has a field that leads on to its like."""
    found: List[Any] = []
    links = [name for name, each in fields(first).items()
             if (each is None or type(each) is type(first)) and not BACKWARD.match(name)]
    node = first
    while links and type(node) is type(first) and len(found) < MOST_ITEMS[0]:
        found.append(node)
        node = getattr(node, links[0], None)
        if node is first:
            break
    return found if len(found) > 1 else []


def snapshot(value: Any, depth: int = 0) -> Any:
    """A number, or tuples of them. None for anything else."""
    if isinstance(value, int):
        return value
    if depth == len(MOST_ITEMS):
        return None
    if isinstance(value, str):
        if not value.isdecimal():
            return None
        return int(value[0]) if depth > 0 else tuple(map(int, value[:MOST_ITEMS[0]]))
    if isinstance(value, dict):
        value = table(value)
    elif type(value).__name__ in ("ndarray", "array"):
        value = value.tolist()
    elif depth > 0 and not isinstance(value, SEQUENCES):
        value = [each for each in fields(value).values() if isinstance(each, int)] or None
    if not isinstance(value, SEQUENCES):
        return None
    items = tuple(islice(value, MOST_ITEMS[depth]))
    if items and isinstance(items[-1], int):
        return items
    return tuple([snapshot(item, depth + 1) for item in items])


def text_of(value: Any) -> str:
    if not isinstance(value, tuple):
        return str(int(value)) if isinstance(value, int) and abs(value) < 1 << 31 else "0"
    words = [text_of(item) for item in value]
    while words and words[-1] in ("0", "[]"):
        words.pop()
    return "[" + " ".join(words) + "]"


def is_own(path: str) -> bool:
    return path.startswith(FOLDER) and path != __file__


class Tracer:
    def __init__(self) -> None:
        self.out = os.fdopen(os.dup(1), "w", encoding="utf-8")
        self.steps = 0
        self.frames: List[FrameType] = []
        self.known: List[Dict[str, Any]] = [{}]  # The globals, and then each frame's locals.
        self.seen: Set[int] = set()

    def note(self, depth: int, name: str, value: Any, nesting: int = 0) -> None:
        if not isinstance(value, (int, str)):
            if id(value) in self.seen:
                return
            self.seen.add(id(value))
        now = snapshot(value)
        linked = nodes(value) if now is None else []
        if linked:
            self.seen.update(map(id, linked))
            now = tuple(row[0] if len(row) == 1 else row
                        for row in (snapshot(node, 1) or (0,) for node in linked))
        if now is None and nesting < 2 and not callable(value):
            for field, each in fields(value).items():
                self.note(depth, name + "." + field, each, nesting + 1)
        elif now is not None and self.known[depth].get(name) != now:
            self.known[depth][name] = now
            self.out.write("set {} {} {}\n".format(depth, name, text_of(now)))

    def note_changes(self) -> None:
        self.seen.clear()
        scopes: List[Tuple[int, Any]] = [(0, frame.f_globals) for frame in self.frames[-1:]]
        scopes += [(depth, frame.f_locals) for depth, frame in enumerate(self.frames, 1)
                   if depth > len(self.frames) - MOST_FRAMES and frame.f_code.co_name[0] != "<"]
        for depth, variables in scopes:
            for name, value in list(variables.items()):
                if not (name.startswith("__") or callable(value) or isinstance(value, ModuleType)):
                    self.note(depth, name, value)

    def enter(self, frame: FrameType, event: str, argument: Any) -> Any:
        code = frame.f_code
        # A comprehension or a lambda is part of the line that has it.
        if not is_own(code.co_filename) or (code.co_name[0] == "<" and code.co_name != "<module>"):
            return None
        self.note_changes()
        self.out.write("call {} {}\n".format(code.co_name, code.co_filename[len(FOLDER):]))
        self.frames.append(frame)
        self.known.append({})
        return self.step

    def step(self, frame: FrameType, event: str, argument: Any) -> Any:
        self.note_changes()
        if event == "line":
            self.out.write("line {}\n".format(frame.f_lineno))
            self.steps += 1
            if self.steps == MOST_STEPS:
                self.out.flush()
                os._exit(0)
        elif event == "return":
            self.seen.clear()
            results = argument if isinstance(argument, tuple) else (argument,)
            for i, result in enumerate(results[:3]):
                self.note(len(self.frames), "return" + "'" * i, result)
            self.out.write("return\n")
            self.frames.pop()
            self.known.pop()
        return self.step


def main() -> None:
    tracer = Tracer()
    os.dup2(2, 1)
    del sys.argv[0]
    threading.settrace(tracer.enter)
    sys.settrace(tracer.enter)
    try:
        runpy.run_path(sys.argv[0], run_name="__main__")
    finally:
        sys.settrace(None)
        for thread in threading.enumerate():
            if thread is not threading.current_thread() and not thread.daemon:
                thread.join()
        tracer.out.write("end\n")
        tracer.out.flush()


FOLDER = os.path.dirname(__file__) + "/"

if __name__ == "__main__":
    main()
