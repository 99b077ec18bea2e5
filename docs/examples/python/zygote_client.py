#!/usr/bin/env python3
"""Runs a class through a daemon, with this process's stdio, folder and environment.

Usage: zygote_client.py SOCKET CLASS [ARGUMENT...]
"""

import json
import os
import socket
import struct
import sys
from collections.abc import Sequence
from typing import Any


class DaemonError(Exception):
    """The daemon refused a request, or went away."""


def connect(path: str) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(path)
    # A request hands over our descriptors and environment, so make sure who gets them.
    credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("iII"))
    _pid, uid, _gid = struct.unpack("iII", credentials)
    if uid not in (0, os.geteuid()):
        raise DaemonError(f"{path} belongs to uid {uid}")
    return connection


def send(connection: socket.socket, request: dict[str, Any], descriptors: Sequence[int] = ()) -> None:
    payload = json.dumps({"version": 1, **request}).encode()
    try:
        socket.send_fds(connection, [struct.pack(">I", len(payload))], descriptors)
        connection.sendall(payload)
    except ConnectionError:
        pass  # a daemon that turns us away says why first, and receive() reads that


def receive(connection: socket.socket) -> dict[str, Any]:
    def read(size: int) -> bytes:
        data = connection.recv(size, socket.MSG_WAITALL)
        if len(data) < size:
            raise DaemonError("the daemon closed the connection")
        return data

    (length,) = struct.unpack(">I", read(4))
    reply: dict[str, Any] = json.loads(read(length))
    if reply["type"] == "error":
        raise DaemonError(reply["message"])
    return reply


def as_bytes(text: str) -> dict[str, str]:
    """Arguments and variables need not be UTF-8."""
    return {"hex": os.fsencode(text).hex()}


def run(path: str, main_class: str, arguments: Sequence[str]) -> int:
    """Returns the app's status as a shell would show it."""
    request = {
        "type": "spawn",
        "target": main_class,
        "arguments": [as_bytes(argument) for argument in arguments],
        "environment": [as_bytes(f"{name}={value}") for name, value in os.environ.items()],
        "descriptors": [0, 1, 2],
        "has_directory": True,
    }
    with connect(path) as connection:
        folder = os.open(".", os.O_PATH)
        send(connection, request, [0, 1, 2, folder])
        os.close(folder)
        receive(connection)  # "started"
        exited = receive(connection)
    return int(exited["status"] if "status" in exited else 128 + exited["signal"])


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    try:
        sys.exit(run(sys.argv[1], sys.argv[2], sys.argv[3:]))
    except (DaemonError, OSError) as error:
        print(f"zygote_client.py: {error}", file=sys.stderr)
        sys.exit(125)
