"""TLS, and what the server asks for before it listens beyond loopback."""

import http.client
import socket
import ssl
import subprocess

import grpc
import pytest

from programs import DATA, blizzard, finish, start, write
from web import post, request


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    """A folder with NAME.pem and NAME.key of two authorities, and of servers under the first."""
    folder = tmp_path_factory.mktemp("keys")

    def make(name, *arguments):
        subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                        "ec_paramgen_curve:P-256", "-noenc", "-subj", f"/CN={name}",
                        "-keyout", f"{name}.key", "-out", f"{name}.pem", *arguments],
                       cwd=folder, capture_output=True, check=True)

    make("ca")
    make("other-ca")
    for name, names in {"ip": "IP:127.0.0.1", "name": "DNS:localhost",
                        "stranger": "DNS:stranger.example,IP:127.0.0.2"}.items():
        make(name, "-CA", "ca.pem", "-CAkey", "ca.key", "-addext", f"subjectAltName={names}")
    return folder


@pytest.fixture
def start_as(start_server, keys):
    return lambda name, *arguments: start_server(
        "--tls-cert", keys / f"{name}.pem", "--tls-key", keys / f"{name}.key", *arguments)


def test_the_http_port_has_the_same_certificate(start_server, keys):
    server = start_server("--tls-cert", keys / "ip.pem", "--tls-key", keys / "ip.key", http=True)
    trusting = ssl.create_default_context(cafile=keys / "ca.pem")
    assert server.url.startswith("https://")
    assert post(server, "BatchService/ListBatches", tls=trusting) == (200, {})
    with pytest.raises(ssl.SSLCertVerificationError):
        request(server, "GET", "/", tls=ssl.create_default_context(cafile=keys / "other-ca.pem"))
    with pytest.raises((ConnectionError, http.client.BadStatusLine)):
        request(server, "GET", "/")


def test_tls_and_a_token_together(start_as, keys, tmp_path):
    write(tmp_path, {"tokens": "algo 0123456789abcdef"})
    server = start_as("ip", "--tokens", tmp_path / "tokens")
    token = {"BLIZZARD_TOKEN": "0123456789abcdef"}
    server.run("submit", DATA / "traps", "--wait", "--tls-ca", keys / "ca.pem", env=token)
    server.run("judge", DATA / "traps", env={**token, "BLIZZARD_TLS_CA": str(keys / "ca.pem")})
    system = {"GRPC_DEFAULT_SSL_ROOTS_FILE_PATH": str(keys / "ca.pem")}
    server.run("batches", "--tls", env={**token, **system})
    outsider = grpc.ssl_channel_credentials((keys / "ca.pem").read_bytes())
    with grpc.secure_channel(server.address, outsider) as channel:
        assert channel.unary_unary("/grpc.health.v1.Health/Check")(b"") == b"\x08\x01"


def test_the_client_trusts_only_the_right_authority_and_name(start_as, server, keys):
    def why(target, *flags):
        [line] = target.run("batches", *flags, code=3).stderr.splitlines()
        return line

    secure = start_as("ip")
    assert "not trusted" in why(secure, "--tls")
    assert "not trusted" in why(secure, "--tls-ca", keys / "other-ca.pem")
    assert "add --tls" in why(secure)
    assert "leave out --tls" in why(server, "--tls")
    for name in ("stranger", "name"):
        assert "another name" in why(start_as(name), "--tls-ca", keys / "ca.pem")
    assert secure.events("started")  # So its log still parses, after gRPC's complaints.


def test_each_replica_may_have_a_certificate_for_its_own_name(start_as, keys):
    by_name = start_as("name").address.replace("127.0.0.1", "localhost")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        gone = "127.0.0.1:%d" % closed.getsockname()[1]
        trust = ["--tls-ca", keys / "ca.pem"]
        blizzard("batches", f"--server={by_name}", *trust)
        blizzard("batches", f"--server={gone},{by_name}", *trust)
        blizzard("batches", f"--server={gone},{start_as('stranger').address}", *trust, code=3)


def test_the_client_greets_a_proxy_by_its_bare_name(keys):
    names = []
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(keys / "name.pem", keys / "name.key")
    context.sni_callback = lambda _, name, __: names.append(name)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        client = start("batches", "--server=localhost:%d" % listener.getsockname()[1],
                       "--tls-ca", keys / "ca.pem")
        context.wrap_socket(listener.accept()[0], server_side=True).close()
    finish(client, 3)
    assert names == ["localhost"]


@pytest.mark.parametrize("flags, why", [
    ("--tls-cert=ip.pem", "requires --tls-key"), ("--tls-key=ip.key", "requires --tls-cert"),
    ("--tls-cert=ip.key --tls-key=ip.pem", "ip.key: it holds no certificate"),
    ("--tls-cert=ip.pem --tls-key=ip.pem", "ip.pem: it holds no private key"),
    ("--tls-cert=ip.pem --tls-key=name.key", "name.key: it is not the key of"),
    ("--tls-cert=none --tls-key=ip.key", "none: No such file"), ("--tokens=.", "Is a directory"),
    ("--tokens ", "the value is empty")])
def test_bad_files_are_named(keys, flags, why):
    done = blizzard("--listen=127.0.0.1:0", *flags.split(" "), program="blizzard-server", cwd=keys,
                    code=2)
    assert why in done.stderr


@pytest.mark.parametrize("flags, allowed", [
    ("", False), ("--tokens=tokens", False), ("--tls-cert=ip.pem --tls-key=ip.key", False),
    ("--tokens=tokens --tls-cert=ip.pem --tls-key=ip.key", True), ("--insecure", True)])
def test_listening_beyond_loopback_needs_tls_and_tokens_or_a_word(keys, flags, allowed):
    # The address is reserved for examples, so a server that may listen there still cannot.
    done = blizzard("--listen=192.0.2.1:0", *flags.split(), program="blizzard-server", cwd=keys,
                    code=1 if allowed else 2)
    assert ("cannot listen" if allowed else "add --insecure") in done.stderr
