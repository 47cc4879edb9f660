"""A child process that answers each line with a line. It knows nothing of what the lines say."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from threading import Event, Thread
from typing import IO, NoReturn, cast

from blockproof.errors import BlockproofError

MAX_LINE_BYTES = 256 * 2**20
_STDERR_BYTES = 4096
_STDERR_LINES = 12
_GRACE_SECONDS = 2.0
_POLL_SECONDS = 0.1


class AdapterTimeoutError(BlockproofError):
    """No reply came in time."""


class AdapterMissingError(BlockproofError):
    """Its program is not installed."""


def split_command(command: str) -> list[str]:
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise BlockproofError(f"the adapter command `{command}` cannot be read: {error}") from None
    if not words:
        raise BlockproofError("the adapter command is empty")
    if not os.path.dirname(words[0]) and not shutil.which(words[0]):  # noqa: PTH120
        # An adapter installed beside blockproof is found even when their environment is not activated.
        words[0] = shutil.which(words[0], path=sysconfig.get_path("scripts")) or words[0]
    return words


class LineProcess:
    """After any failure the process and its children are gone."""

    def __init__(self, command: str, folder: Path, cancelled: Event | None = None) -> None:
        self._cancelled = cancelled or Event()
        self.name = f"the adapter `{command}`"
        pipe = subprocess.PIPE
        try:
            self._process = subprocess.Popen(
                split_command(command),
                cwd=folder,
                stdin=pipe,
                stdout=pipe,
                stderr=pipe,
                start_new_session=True,
            )
        except OSError as error:
            kind = AdapterMissingError if isinstance(error, FileNotFoundError) else BlockproofError
            raise kind(f"{self.name} cannot be started: {error.strerror}") from None
        self._stdin = cast(IO[bytes], self._process.stdin)
        self._stdout = cast(BufferedReader, self._process.stdout)
        self._stderr = cast(BufferedReader, self._process.stderr)
        self._stderr_tail = b""
        self.is_closed = False
        self._threads: dict[IO[bytes], Thread] = {}
        self._in_background(self._stderr, self._keep_stderr_tail)

    def exchange(self, line: bytes, timeout: float) -> bytes:
        """Send one line and wait for one. Writing counts towards the timeout, since it too can block."""
        if len(line) > MAX_LINE_BYTES:
            self._fail(f"cannot be sent a line of over {MAX_LINE_BYTES / 2**20:g} MiB")
        replies: list[bytes] = []
        self._in_background(self._stdin, lambda: self._write(line))
        begun = Event()

        def read() -> None:
            if self._stdout.peek(1):
                begun.set()
            replies.append(self._stdout.readline(MAX_LINE_BYTES + 1))

        reader = self._in_background(self._stdout, read)
        deadline = time.monotonic() + timeout
        while reader.is_alive():
            if self._cancelled.is_set():
                raise KeyboardInterrupt
            if time.monotonic() > deadline:
                hint = "it never ended its line" if begun.is_set() else "is its output flushed? see `timeout`"
                self._fail(f"did not answer within {timeout:g} s ({hint})", AdapterTimeoutError)
            if self._process.poll() is not None:
                # A child that it left behind would hold the pipe open.
                self._kill()
            reader.join(_POLL_SECONDS)
        if not replies[0]:
            self._fail(f"{self._how_it_ended()} before it answered")
        reply = replies[0].removesuffix(b"\n")
        if len(reply) > MAX_LINE_BYTES:
            self._fail(f"sent a line of over {MAX_LINE_BYTES / 2**20:g} MiB")
        return reply

    def close(self, *, gently: bool = True) -> None:
        """Close its input, give it a moment to exit if ``gently``, then end whatever is left."""
        if self.is_closed:
            return
        self.is_closed = True
        try:
            if gently and self._release(self._stdin):
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(_GRACE_SECONDS)
        finally:
            self._kill()
            self._process.wait()
        for pipe in (self._stdin, self._stdout, self._stderr):
            self._release(pipe)

    def _in_background(self, pipe: IO[bytes], work: Callable[[], None]) -> Thread:
        thread = self._threads[pipe] = Thread(target=work, daemon=True)
        thread.start()
        return thread

    def _release(self, pipe: IO[bytes]) -> bool:
        """Close a pipe, unless a thread is still blocked on it."""
        if thread := self._threads.get(pipe):
            try:
                thread.join(_GRACE_SECONDS)
            except RuntimeError:
                # Ctrl-C came while it was starting, so it may yet use the pipe.
                return False
            if thread.is_alive():
                return False
        with suppress(OSError):
            pipe.close()
        return True

    def _write(self, line: bytes) -> None:
        # If it has died, the reader finds out and says how.
        with suppress(OSError):
            self._stdin.write(line + b"\n")
            self._stdin.flush()

    def _keep_stderr_tail(self) -> None:
        while chunk := self._stderr.read1():
            self._stderr_tail = (self._stderr_tail + chunk)[-_STDERR_BYTES:]

    def _kill(self) -> None:
        if sys.platform == "win32":
            self._process.kill()
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)

    def _how_it_ended(self) -> str:
        try:
            status = self._process.wait(_GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            return "closed its output"
        if status < 0:
            return f"was ended by signal {-status} ({signal.strsignal(-status)})"
        return f"exited with status {status}"

    def _fail(self, cause: str, error: type[BlockproofError] = BlockproofError) -> NoReturn:
        self.close(gently=False)
        lines = self._stderr_tail.decode(errors="replace").strip().splitlines()[-_STDERR_LINES:]
        tail = "".join(f"\n  {line}" for line in lines)
        raise error(f"{self.name} {cause}" + (f". Its standard error ends:{tail}" if tail else ""))
