"""What every Reelpulse task shares: retries, a time-out, and a failure that people can read."""

import functools
from collections.abc import Callable
from datetime import timedelta
from typing import Any, ParamSpec, TypeVar

from airflow.sdk import get_current_context, task
from airflow.sdk.exceptions import AirflowFailException, AirflowSkipException

from storage.errors import ReelpulseError, StoreUnavailableError
from storage.runs import record_failure
from storage.settings import Settings

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

_DEFAULTS = {
    "retries": 2,
    "retry_delay": timedelta(seconds=20),
    "execution_timeout": timedelta(hours=4),
}


def step(work: Callable[..., Any], **task_options: Any) -> Any:
    """A task named after `work`. A failure is recorded, and retried only if that could help."""
    return task(**{**_DEFAULTS, **task_options})(_explained(work))


def run_id() -> str:
    return get_current_context()["run_id"]


def _explained(work: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    @functools.wraps(work)
    def explained(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        try:
            return work(*arguments, **keywords)
        except (AirflowSkipException, StoreUnavailableError):
            raise
        except ReelpulseError as error:
            record_failure(Settings(), run_id(), work.__name__, str(error))
            raise AirflowFailException(str(error)) from None
        except Exception as error:
            first_line = str(error).partition("\n")[0]
            cause = (
                f"The step {work.__name__} failed ({type(error).__name__}: {first_line}): "
                f"see the logs in {Settings().folder('logs')}."
            )
            record_failure(Settings(), run_id(), work.__name__, cause)
            raise

    return explained
