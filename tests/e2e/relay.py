"""A bad network between a browser and a server."""

import http.server
import threading

import web


class Relay(http.server.ThreadingHTTPServer):
    """Passes requests on. `faults` has a word for what befalls each call of a method:

    "stall": it is neither passed on nor answered. "cut": it is passed on, but its reply is lost.
    "delay": its reply is held for 3 seconds.
    """

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), Handler)
        self.target, self.faults, self.befallen = server, {}, 0
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever).start()

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        super().__exit__(*error)

    def handle_error(self, request, client_address):
        """A browser may hang up at any time."""

    def address_of(self, url):
        return url.replace(self.target.url, f"http://127.0.0.1:{self.server_port}")


class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        fault = self.server.faults.get(self.path.rsplit("/")[-1])
        self.server.befallen += fault is not None
        if fault == "stall":
            self.server.closing.wait()
            return
        reply = web.request(self.server.target, self.command, self.path, body, self.headers)
        if fault == "cut":
            return
        if fault == "delay":
            self.server.closing.wait(3)
        self.send_response(reply.status)
        for name in ("Content-Type", "Content-Length", "Content-Security-Policy"):
            self.send_header(name, reply.getheader(name))
        self.end_headers()
        self.wfile.write(reply.bytes)

    do_GET = do_POST

    def log_message(self, *arguments):
        pass
