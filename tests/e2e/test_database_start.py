"""Which troubles of PostgreSQL a starting server sits out, and which it exits for."""

import contextlib
import shutil
import socket
import socketserver
import struct
import subprocess
import threading

import pytest

from parts import require
from postgres import ACCOUNT, PASSWORD, PROGRAMS, Cluster
from programs import DATA, blizzard, wait_until, write

PGBOUNCER = shutil.which("pgbouncer", path="/usr/sbin:/usr/bin")


def sits_out(server):
    return "not answering" in server.run("batches", "--retry-for=0", code=3).stderr


@pytest.mark.parametrize("trouble, over", [
    ("SET default_transaction_read_only = on", "RESET ALL"),
    ("CONNECTION LIMIT 0", "CONNECTION LIMIT -1")], ids=["read-only", "full"])
def test_a_database_that_may_yet_serve(cluster, postgres, start_server, trouble, over):
    name = postgres.rsplit("/", 1)[1]
    cluster.sql(f"ALTER DATABASE {name} {trouble}")
    server = start_server("--db", postgres)
    assert sits_out(server)
    cluster.sql(f"ALTER DATABASE {name} {over}")
    server.run("submit", DATA / "traps", "--wait")


@pytest.mark.plain_only
def test_a_standby_until_it_is_promoted(start_server):
    require("PostgreSQL", PROGRAMS)
    with Cluster() as standby:
        url = standby.new_database()
        standby.crash()
        write(standby.folder, {"data/standby.signal": ""})
        standby.start()
        server = start_server("--db", url + "?target_session_attrs=primary")
        assert sits_out(server)
        standby.sql("SELECT pg_promote()")
        server.run("submit", DATA / "traps", "--wait")


@contextlib.contextmanager
def pooler(cluster):
    """Gives the port of a PgBouncer in front of the cluster."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    write(cluster.folder, {"users": f'"blizzard" "{PASSWORD}"', "pooler.ini": f"""
[databases]
* = host=127.0.0.1 port={cluster.port}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
server_login_retry = 1
client_login_timeout = 1
"""})
    process = subprocess.Popen([PGBOUNCER, "-q", "pooler.ini"], cwd=cluster.folder, **ACCOUNT)

    def listening():
        with socket.socket() as trial:
            return trial.connect_ex(("127.0.0.1", port)) == 0

    try:
        wait_until(listening)
        yield port
    finally:
        process.kill()
        process.wait()


@pytest.mark.plain_only
def test_a_pooler_whose_database_is_down(cluster, postgres, start_server):
    require("PgBouncer", PGBOUNCER)
    with pooler(cluster) as port:
        cluster.crash()
        try:
            server = start_server("--db", postgres.replace(f":{cluster.port}/", f":{port}/"))
            assert sits_out(server)
        finally:
            cluster.start()
        server.run("submit", DATA / "traps", "--wait")


@contextlib.contextmanager
def refusing(code, message):
    """Gives the URL of a server that answers as PostgreSQL does when it refuses, in Korean."""
    fields = f"S치명적오류\0VFATAL\0C{code}\0M{message}\0\0".encode()

    class Refuse(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(4096)
            self.request.sendall(b"E" + struct.pack("!I", 4 + len(fields)) + fields)

    with socketserver.TCPServer(("127.0.0.1", 0), Refuse) as listener:
        threading.Thread(target=listener.serve_forever, args=[0.02]).start()
        try:
            port = listener.server_address[1]
            yield f"postgresql://u@127.0.0.1:{port}/x?sslmode=disable&gssencmode=disable"
        finally:
            listener.shutdown()


def test_a_refusal_goes_by_its_code_and_not_its_language(start_server):
    with refusing("53300", "접속자가 너무 많습니다") as url:
        assert sits_out(start_server("--db", url))
    with refusing("28P01", "암호가 틀립니다") as url:
        done = blizzard("--listen=127.0.0.1:0", "--db", url, program="blizzard-server", code=1)
    assert "암호가 틀립니다" in done.stderr
