"""Measures the CPU time of a whole tree of processes."""

import ctypes
import os
import resource
from pathlib import Path

PR_SET_CHILD_SUBREAPER = 36


def children_of(pid):
    return {int(word) for word in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()}


def cpu_seconds(work):
    """Of this process and of all that `work` starts.

    Linux counts a process only for the parent that waits for it, and a kept sandbox may be killed
    together with its parent. So this process adopts orphans, and waits for them too.
    """
    def so_far():
        return sum(sum(resource.getrusage(who)[:2])
                   for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))

    assert ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0
    earlier, before = children_of(os.getpid()), so_far()
    work()
    while orphans := children_of(os.getpid()) - earlier:
        os.waitpid(orphans.pop(), 0)
    return so_far() - before
