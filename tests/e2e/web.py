"""Calls a server's HTTP port, and reads what a saved page holds."""

import base64
import html
import http.client
import json
import re
import socket
import zlib

from programs import TIMEOUT

JSON = {"Content-Type": "application/json"}


def port_of(server):
    return int(server.url.rsplit(":", 1)[1])


def connect(server):
    return socket.create_connection(("127.0.0.1", port_of(server)), timeout=TIMEOUT)


def head(method, length, token="", more=""):
    """The start of a call on a raw socket. `method` is as for post, and `more` has headers."""
    return (f"POST /blizzard.v1.{method} HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            f"Content-Type: application/json\r\nAuthorization: Bearer {token}\r\n"
            f"{more}Content-Length: {length}\r\n\r\n").encode()


def submission_of(source, name="a.py"):
    """The fields of a CreateSubmission with one file."""
    return {"files": [{"name": name, "content": base64.b64encode(source.encode()).decode()}]}


def request(server, method, path, body=None, headers=None, tls=None):
    """Returns the reply, with its body as `text`."""
    where = ("127.0.0.1", port_of(server))
    connection = (http.client.HTTPSConnection(*where, timeout=TIMEOUT, context=tls) if tls else
                  http.client.HTTPConnection(*where, timeout=TIMEOUT))
    try:
        connection.request(method, path, body, headers or {})
        reply = connection.getresponse()
        reply.bytes = reply.read()
        reply.text = reply.bytes.decode(errors="replace")
        return reply
    finally:
        connection.close()


def post(server, method, fields=None, token=None, headers=None, **options):
    """`method` is like "BatchService/GetBatch". Returns the HTTP status and the JSON."""
    headers = {**JSON, **({"Authorization": f"Bearer {token}"} if token else {}), **(headers or {})}
    reply = request(server, "POST", f"/blizzard.v1.{method}", json.dumps(fields or {}), headers,
                    **options)
    return reply.status, json.loads(reply.text)


def saved_replies(path):
    """By key, the last reply that a saved page has for it."""
    lines = re.search(r'<script id="saved".*?\n(.*?)</script>', path.read_text(), re.S)[1]
    return {key: json.loads(text if text[0] == "{" else zlib.decompress(base64.b64decode(text)))
            for key, text in (line.split(" ", 1) for line in lines.split("\n")[:-1])}


def plain_text(path):
    """What a saved page shows where scripts are blocked."""
    return html.unescape(re.search("<noscript><pre>(.*?)</pre>", path.read_text(), re.S)[1])


def all_text(value):
    """Every value in a reply, with those in base64 decoded."""
    if isinstance(value, dict):
        binary = ("output", "standardError", "compilerMessages", "content")
        return all_text([base64.b64decode(inside).decode(errors="replace") if key in binary else
                         inside for key, inside in value.items()])
    return "\n".join(map(all_text, value)) if isinstance(value, list) else str(value)
