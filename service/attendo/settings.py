"""Each setting is declared once, here: flag, `ATTENDO_` variable, Python argument and help."""

from pathlib import Path
from typing import Annotated

import platformdirs
from pydantic import BeforeValidator, Field
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from attendo.core.bundle import Precision

DEFAULT_MODEL = "google-t5/t5-small"

WIDEST_BEAM = 32
"""The output layer's graphs offer no more candidates than this."""


def _as_list(given: object) -> list[str]:
    """A variable separates its values by commas; a flag may also be repeated."""
    values = given if isinstance(given, list | tuple) else [given]
    return [part.strip() for value in values for part in str(value).split(",") if part.strip()]


Several = Annotated[list[str], NoDecode, BeforeValidator(_as_list)]


class Settings(BaseSettings):
    """What every interface needs."""

    model_config = SettingsConfigDict(env_prefix="ATTENDO_", env_ignore_empty=True, frozen=True)

    model: Several = Field(
        default=[],
        description=f"A hub id, checkpoint folder or bundle folder. {DEFAULT_MODEL} if none.",
    )
    pair: Several = Field(default=[], description="Serve OPUS-MT's model for a pair, like zh-en.")
    glossary: Several = Field(
        default=[], description="A pair and its TSV or CSV file of terms, like en-de=terms.tsv."
    )
    precision: Precision | None = Field(
        default=None, description="To export checkpoints to. int8 for the CPU, float16 for a GPU."
    )
    cache_dir: Path = Field(
        # Looked up only if it is needed, since a service's user may have no home.
        default_factory=lambda: platformdirs.user_cache_path("attendo"),
        description="Where exports are kept. The user's cache folder if not given.",
    )
    device: str = Field(
        default="auto",
        pattern=r"^(auto|cpu|cuda(:\d+)?|webgpu)$",
        description="auto, cpu, cuda, cuda:N or webgpu.",
    )
    threads: int | None = Field(
        default=None, ge=1, description="Workers. One for each core of the CPU quota if not given."
    )
    cache_size: int = Field(
        default=10_000, ge=0, description="Sentences to remember. 0 turns the cache off."
    )
    model_megabytes: int | None = Field(
        default=None,
        ge=1,
        description="Idle models are unloaded to keep their weights within this.",
    )
    max_beam_size: int = Field(
        default=16, ge=4, le=WIDEST_BEAM, description="The widest beam that a request may ask for."
    )
    max_file_bytes: int = Field(default=20 * 2**20, ge=1, description="The largest file.")
    max_file_characters: int = Field(
        default=1_000_000, ge=1, description="The most characters of text in a file."
    )
    max_parts: int = Field(
        default=200_000, ge=1, description="The most elements, cells or messages in a request."
    )
    max_attention_values: int = Field(
        default=2_000_000, ge=0, description="The most attention weights in one response."
    )
