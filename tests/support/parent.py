"""A forward proxy on loopback that wants a password, and records what it was asked."""

import base64
import select
import socket
from urllib.parse import urlsplit

from tests.support.origin import Handler, Origin, Received

CREDENTIALS = "ann:p%40ss"
_AUTHORIZATION = "Basic " + base64.b64encode(b"ann:p@ss").decode()


class _Relay(Handler):
    def relay(self):
        self.server.requests.append(Received(self.command, self.path, self.headers, b""))
        self.close_connection = True
        if self.headers["Proxy-Authorization"] != _AUTHORIZATION:
            return self.reply("", 407)
        del self.headers["Proxy-Authorization"]
        target = urlsplit(f"//{self.path}" if self.command == "CONNECT" else self.path)
        with socket.create_connection(("127.0.0.1", target.port)) as origin:
            if self.command == "CONNECT":
                self.begin()
            else:
                head = "".join(f"{name}: {value}\r\n" for name, value in self.headers.items())
                origin.sendall(f"GET {target.path} HTTP/1.1\r\nConnection: close\r\n{head}\r\n".encode())
            peers = {origin: self.connection, self.connection: origin}
            while data := (ready := select.select(list(peers), [], [])[0][0]).recv(65536):
                peers[ready].sendall(data)
        return None

    do_GET = do_CONNECT = relay


class Parent(Origin):
    def __init__(self, ca=None, host="127.0.0.1"):
        super().__init__(ca, host)
        self.RequestHandlerClass = _Relay
        self.with_password = self.url.replace("://", f"://{CREDENTIALS}@")
