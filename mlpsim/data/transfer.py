"""Fetches a web address, tries again after a temporary fault, and says why it failed."""

import io
import ssl
from collections.abc import Callable, Iterator
from http import HTTPStatus
from http.client import IncompleteRead
from time import sleep

from mlpsim.data.dataset import Report
from mlpsim.data.readers.progress import forward_only

_PAUSES = (1, 3)  # seconds before the second and the third attempt
_STEPS_PER_SECOND = 10  # of a pause; each is a chance to cancel
_TIMEOUT = 15
_CUT_OFF = (IncompleteRead, ConnectionResetError, ConnectionAbortedError, ssl.SSLEOFError)


class TransferError(Exception):
    """The message is the cause, worded to follow a colon."""

    def __init__(self, cause: str, is_temporary: bool = False) -> None:
        super().__init__(cause)
        self.is_temporary = is_temporary


def content_at(url: str, most_bytes: int, report: Report) -> bytes:
    """Return what the server sends, or raise TransferError."""
    progress = _Progress(most_bytes, report)
    pauses = list(_PAUSES)
    while True:
        try:
            return _attempt(url, progress)
        except TransferError as error:
            if not error.is_temporary:
                raise
            if not pauses:
                raise TransferError(f"{error}, on the last of {len(_PAUSES) + 1} attempts") from error
        for _ in range(pauses.pop(0) * _STEPS_PER_SECOND):
            progress.update(0)
            sleep(1 / _STEPS_PER_SECOND)


def downloader(progress: "_Progress | None" = None) -> Callable[[str, io.BytesIO, None], object]:
    """Return a function that writes what an address holds into a stream."""
    import pooch  # slow to import, and seldom needed

    return pooch.HTTPDownloader(progressbar=progress, timeout=_TIMEOUT, chunk_size=16384)  # type: ignore[no-any-return]


def _attempt(url: str, progress: "_Progress") -> bytes:
    content = io.BytesIO()
    progress.reset()
    try:
        downloader(progress)(url, content, None)
    except OSError as error:  # as all errors of the requests library are
        raise _explained(error) from error
    return content.getvalue()


def _explained(error: OSError) -> TransferError:
    status = getattr(getattr(error, "response", None), "status_code", None)
    if status in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
        return TransferError(f"the file was not found at its address (HTTP {status})")
    if status and (status >= 500 or status in (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)):
        return TransferError(f"the server is busy or out of order (HTTP {status})", is_temporary=True)
    if status:
        return TransferError(f"the server refused the request (HTTP {status})")
    for cause in _causes(error):
        if isinstance(cause, ssl.SSLCertVerificationError):
            return TransferError(
                f"the server's certificate is not trusted ({cause.verify_message}), which a wrong date on "
                "this computer or a network that inspects connections can cause"
            )
        if isinstance(cause, TimeoutError):
            return TransferError("the server did not answer in time", is_temporary=True)
        if isinstance(cause, _CUT_OFF):
            return TransferError("the connection was cut off", is_temporary=True)
    return TransferError("the server cannot be reached, so this computer may be offline")


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


class _Progress:
    """This offers as much of a tqdm bar as pooch uses. It never goes back when an attempt begins anew."""

    def __init__(self, most_bytes: int, report: Report) -> None:
        self.total = self._done = 0
        self._most_bytes, self._report = most_bytes, forward_only(report)

    def update(self, count: int) -> None:
        self._done += count
        if self._done > self._most_bytes:
            raise TransferError("the server sent far more than the file holds")
        self._report(self._done / self.total if self.total else 0)

    def reset(self) -> None:
        self._done = 0

    def close(self) -> None:
        self._report(1)
