"""The last bits of a matrix product depend on the number of threads, so a run uses one."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any, cast

from threadpoolctl import ThreadpoolController


@cache
def _controller() -> Any:
    return ThreadpoolController()  # kept, since finding the libraries takes milliseconds


def one_thread() -> AbstractContextManager[object]:
    return cast(AbstractContextManager[object], _controller().limit(limits=1, user_api="blas"))
