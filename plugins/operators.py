"""What every Reelpulse task shares: retries, a time-out, and a failure that people can read."""

import functools
from collections.abc import Callable
from datetime import timedelta
from typing import Any, ParamSpec, TypeVar

from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import get_current_context, task
from airflow.sdk.exceptions import AirflowFailException, AirflowSkipException, AirflowTaskTimeout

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
    """A task named after `work`. It is retried if that could help; a last failure is recorded."""
    return task(**{**_DEFAULTS, **task_options})(_explained(work))


def portal_step(work: Callable[[], Any], **task_options: Any) -> Any:
    """A step that uses the members' site's models. Django starts in the task, not when parsing."""

    @functools.wraps(work)
    def with_django() -> Any:
        from portal.bootstrap import start_django

        start_django()
        return work()

    return step(with_django, **task_options)


def end_with_verdict(steps: list[Any]) -> None:
    """A run takes its colour from its last task, so every failure has to reach one."""
    steps >> EmptyOperator(task_id="verdict")


def run_id() -> str:
    return get_current_context()["run_id"]


def _explained(work: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    @functools.wraps(work)
    def explained(*arguments: Parameters.args, **keywords: Parameters.kwargs) -> Result:
        try:
            return work(*arguments, **keywords)
        except AirflowSkipException:
            raise
        except (Exception, AirflowTaskTimeout) as error:
            attempt = get_current_context()["ti"]
            if _may_pass(error) and attempt.try_number <= attempt.max_tries:
                raise
            cause = _cause(work.__name__, error)
            record_failure(Settings(), run_id(), work.__name__, cause)
            raise AirflowFailException(cause) from error

    return explained


def _may_pass(error: BaseException) -> bool:
    return isinstance(error, StoreUnavailableError) or not isinstance(error, ReelpulseError)


def _cause(step_name: str, error: BaseException) -> str:
    if isinstance(error, ReelpulseError):
        return str(error)
    first_line = str(error).partition("\n")[0]
    return (
        f"The step {step_name} failed ({type(error).__name__}: {first_line}): "
        f"see the logs in {Settings().folder('logs')}."
    )
