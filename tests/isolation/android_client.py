#!/usr/bin/env python3
"""A client of Android's zygote socket that shares no code with the daemon.

Usage: android_client.py SOCKET < REQUESTS

Each line of the input is the shape of the reply to expect, then a request's arguments, separated by tabs. All go over
one connection. Each reply becomes a line of the output.
"""

import re
import socket
import struct
import sys
from typing import BinaryIO


def read(stream: BinaryIO, layout: str) -> tuple[int, ...]:
    data = stream.read(struct.calcsize(layout))
    if not data:
        raise ConnectionResetError
    return struct.unpack(layout, data)


def read_reply(stream: BinaryIO, shape: str) -> str:
    if shape == "text":
        return stream.read(read(stream, ">i")[0]).decode("ascii")
    return " ".join(map(str, read(stream, {"integer": ">i", "spawn": ">iB"}[shape])))


def main() -> None:
    with socket.socket(socket.AF_UNIX) as connection, connection.makefile("rb") as stream:
        connection.connect(re.sub("^@", "\0", sys.argv[1]))
        try:
            for line in sys.stdin:
                shape, *arguments = line.rstrip("\n").split("\t")
                connection.sendall("\n".join([str(len(arguments)), *arguments, ""]).encode())
                print(read_reply(stream, shape), flush=True)
            connection.shutdown(socket.SHUT_WR)
            if extra := stream.read():
                sys.exit(f"bytes after the last reply: {extra!r}")
        except ConnectionError:
            print("closed")


if __name__ == "__main__":
    main()
