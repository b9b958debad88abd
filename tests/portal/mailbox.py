"""An SMTP server on loopback that keeps what it is sent."""

import re
import socket
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller

from storage.connections import LOOPBACK


def free_port():
    with socket.create_server((LOOPBACK, 0)) as listener:
        return listener.getsockname()[1]


def text_of(message, kind="plain"):
    return message.get_body((kind,)).get_content()


def link_in(message, part):
    return re.search(rf"https?://\S*{part}\S*", text_of(message))[0]


class Mailbox:
    def __init__(self):
        self.settings = {"smtp_host": LOOPBACK, "smtp_port": free_port(), "smtp_security": "none"}
        self.received = []
        # The reply to give for an address, instead of accepting it.
        self.refusals = {}
        # The server hangs up once it holds this many.
        self.capacity = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self, **options):
        self._controller = Controller(self, LOOPBACK, self.settings["smtp_port"], **options)
        self._controller.start()

    def stop(self):
        self._controller.stop()

    def to(self, address, subject=""):
        return [
            message
            for recipients, message in self.received
            if recipients == [address] and subject in message["Subject"]
        ]

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if len(self.received) == self.capacity:
            server.transport.abort()
        if address not in self.refusals:
            envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        message = message_from_bytes(envelope.content, policy=policy.default)
        self.received.append((envelope.rcpt_tos, message))
        return "250 OK"
