"""The recipes for GitHub and GitLab, with a real build and only the packages that they name."""

import pytest

from programs import write
from recipes import GitHub, GitLab, check_pipeline, make_course
from roots import BUILDING


@pytest.mark.parametrize("kind", [GitHub, GitLab])
def test_a_pipeline(kind, checkout, new_root, scratch):
    def new_machine(image):
        user = "runner" if image.startswith("ubuntu") else None
        root = new_root("debian:13" if user else image)
        if user:
            root.install("git", "sudo")
            root.run("useradd --user-group runner && rm -r /var/lib/apt/lists")
            write(root.folder, {"etc/sudoers.d/runner": "runner ALL=(ALL) NOPASSWD: ALL\n"})
            # The real one would change this machine's kernel.
            (root / "/usr/local/sbin/sysctl").symlink_to("/bin/true")

        def run(script, workspace, variables):
            root.mounts["/src"] = workspace
            if user:
                root.run(["chown", "-R", user, "/src"])
            return root.attempt(script, user=user, cwd="/src", env={**BUILDING, **variables})

        return run

    course = make_course(scratch / "course")
    checkout.rename(course / "judge")
    check_pipeline(kind(scratch, new_machine), course)
