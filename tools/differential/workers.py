"""A child process for all that TensorFlow executes, so that a crash or a hang ends only that."""

import multiprocessing
import os
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from programs import Failure

T = TypeVar("T")
TIMEOUT_SECONDS = 120
CALLS_PER_PROCESS = 500  # TensorFlow never frees some of what a session used.


def serve(connection: Connection, parents_end: Connection) -> None:
    parents_end.close()  # So that the child ends with its parent.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # Each guard that fails is logged.
    while True:
        function, arguments = connection.recv()
        try:
            connection.send(function(*arguments))
        except Failure as failure:
            connection.send(failure)
        except Exception as error:
            connection.send(Failure(f"{type(error).__name__}: {error}"))


class Worker:
    def __init__(self) -> None:
        self.child: tuple[BaseProcess, Connection] | None = None
        self.calls = 0

    def close(self) -> None:
        if self.child:
            process, connection = self.child
            process.kill()
            process.join()
            connection.close()
        self.child, self.calls = None, 0

    def connection(self) -> Connection:
        if self.calls == CALLS_PER_PROCESS:
            self.close()
        if not self.child:
            ours, theirs = multiprocessing.Pipe()
            process = multiprocessing.get_context("fork").Process(target=serve, args=(theirs, ours))
            process.start()
            theirs.close()
            self.child = process, ours
        self.calls += 1
        return self.child[1]

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        connection = self.connection()
        try:
            connection.send((function, arguments))
            if not connection.poll(TIMEOUT_SECONDS):
                self.close()
                raise Failure("TensorFlow hung")
            result: T | Failure = connection.recv()
        except (EOFError, ConnectionError):
            self.close()
            raise Failure("TensorFlow crashed") from None
        if isinstance(result, Failure):
            raise result
        return result
