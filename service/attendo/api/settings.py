"""The settings that only a server has."""

from typing import Literal

from pydantic import Field

from attendo.settings import Settings, Several


class ServerSettings(Settings):
    host: str = Field(default="127.0.0.1", description="0.0.0.0 listens on every interface.")
    port: int = Field(default=8000, ge=0, le=65535, description="0 takes any free port.")
    root_path: str = Field(default="", description="The path prefix that a proxy strips, if any.")
    api_keys: Several = Field(
        default=[], repr=False, description="If any are given, work needs one of them."
    )
    cors_origins: Several = Field(
        default=[], description="Origins whose pages may call the API, or * for all."
    )
    max_body_bytes: int = Field(default=2 * 2**20, ge=1, description="The largest request body.")
    max_texts: int = Field(default=1000, ge=1, description="The most texts in one request.")
    max_characters: int = Field(
        default=100_000, ge=1, description="The most characters in one request."
    )
    queue_seconds: float = Field(
        default=60, gt=0, description="Past this much accepted work, requests get 429."
    )
    deadline_seconds: float = Field(
        default=1800, gt=0, description="After this long, a request is stopped with 504."
    )
    drain_seconds: float = Field(
        default=60, ge=0, description="How long accepted requests may go on after SIGTERM."
    )
    log_level: Literal["debug", "info", "warning", "error"] = Field(
        default="info", description="At info, each request is logged."
    )
