"""Wrong programs, made by changing the right ones."""

from solutions import PROGRAMS

RIGHT = {".c": "c-right.c", ".cpp": "cpp-right.cpp", ".py": "python-right.py",
         ".java": "java-right.java"}


def changed(source, *changes):
    """With each old text replaced by the new."""
    for old, new in changes:
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    return source


def spoilt(folder, *changes, name="a.c"):
    path = folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(changed((PROGRAMS / RIGHT[path.suffix]).read_text(), *changes))
    return path


def line_with(path, text):
    [number] = [i for i, line in enumerate(path.read_text().split("\n"), 1) if text in line]
    return number
