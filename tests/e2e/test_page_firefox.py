"""A student's page in Firefox, with a real worker."""

import course
from browser import RIGHT
from firefox import PROGRAM, Firefox
from parts import require
from programs import DATA, wait_until, write
from scripted import server  # noqa: F401 (a fixture)


def test_a_student_keeps_a_draft_and_brings_a_version_back(server, start_worker, tmp_path):
    require("Firefox", PROGRAM)
    server.run("assign", "week", "--tests", DATA / "traps")
    start_worker(*server.flags)
    link = server.link("week", "kim")
    draft = "# include the last run\nprint(0)"
    with Firefox(tmp_path / "profile") as page:
        page.open(link.replace("#", "%23"))
        page.type("#source", draft)
        wait_until(lambda: page.value("#language") == ".py")
        page.review("student-empty")

    write(tmp_path, {"right.py": "# 블리자드\n".encode("cp949") + course.RIGHT[".py"].encode(),
                     "wrong.py": course.MISTAKEN})
    with Firefox(tmp_path / "profile") as page:
        page.open(link)
        assert page.value("#source") == draft
        for name, told in [("right.py", "# 블리자드"), ("wrong.py", "Version #1 had more")]:
            page.type("#files", str(tmp_path / name))
            page.wait_for(name, ".files")
            page.click("#hand-in")
            page.wait_for(told)
        page.wait_for("last written in", ".replay .mistake")
        assert "stack-cascade" in page.text(".mistake")
        before = page.text("#position")
        page.type(".player", RIGHT)
        assert page.text("#position") != before
        page.review("student-wrong")
        page.click("#bring-back")
        page.wait_for("#3", "td a[aria-current]")
        wait_until(lambda: page.text(".points.good"))
        page.click("#typed")
        assert page.value("#source") == draft
