"""The base of everything that is stored or sent as JSON."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """Frozen and validated. Numbers are finite, so the JSON is always valid."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)
