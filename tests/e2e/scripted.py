"""For tests of the pages in which the test is the worker. They can run on release 1.1.0 too."""

import pytest

from api import Api
from programs import SAMPLE, empty_board, write
from relay import Relay

OWNER = "owner-0123456789abcdef"

# A program that always prints 20 passes two of them, and one that prints 0 passes the third.
TESTS = (SAMPLE, SAMPLE + " ", empty_board(1))


@pytest.fixture
def server(start_server, tmp_path):
    tokens = write(tmp_path, {"tokens": f"algo {OWNER}"}) / "tokens"
    server = start_server("--tokens", tokens, http=True)
    server.token = OWNER
    server.flags.append(f"--token-file={write(tmp_path, {'own': OWNER}) / 'own'}")
    return server


@pytest.fixture
def api(server):
    """The assignment "w" has TESTS."""
    api = Api(server)
    api.put(*TESTS)
    return api


@pytest.fixture
def relay(server):
    with Relay(server) as running:
        yield running


def graded(api, student, output, code=None, **attempt):
    """Hands in a new program that always prints `output`."""
    count = api.GetAssignment(assignment_id="w").assignment.submission_count
    submission = api.hand_in(student, code or f"print({output})  # {count}")
    api.work(str(output).encode(), **attempt)
    return api.graded(submission)


def press_hand_in(page, relay, program, fault):
    """As kim, while that befalls the hand-in. It does not wait for the outcome."""
    page.hurry()
    page.open(relay.address_of(relay.target.link("w", "kim")))
    page.paste(program)
    relay.faults["CreateSubmission"] = fault
    page.find("#hand-in").click()


def submit(api, batch_id, names, wrong=lambda index: False, **fields):
    cases = [{"name": name, "text": SAMPLE, "expected_score": 20 + wrong(i)}
             for i, name in enumerate(names)]
    api.SubmitCases(batch_id=batch_id, cases=cases, **fields)
    api.GetBatch(batch_id=batch_id, wait={"seconds": 0 if fields.get("keep_open") else 20})
