"""The settings of topic annotation. `Settings` inherits them."""

import re
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field
from pydantic_settings import NoDecode

# A variable may give a list as plain words.
_WORDS = BeforeValidator(
    lambda names: re.findall(r"\w+", names) if isinstance(names, str) else names
)


class TopicSettings(BaseModel):
    """docs/topics.md and docs/topic-knowledge.md explain each setting."""

    topic_precision: float = Field(default=0.8, gt=0, lt=1)

    # What the monthly refresh downloads.
    topic_dumps: Annotated[list[Literal["zhwiki", "enwiki", "wikidata"]], NoDecode, _WORDS] = []
    # It goes into a header. Without it, no request is made.
    wikimedia_contact: str | None = Field(default=None, pattern=r"^[!-~][ -~]*$")
    wikimedia_requests_per_minute: float = Field(default=60, gt=0, le=200)
    wikimedia_dumps_url: str = Field(default="https://dumps.wikimedia.org", pattern="^https?://")
    wikidata_api_url: str = Field(
        default="https://www.wikidata.org/w/api.php", pattern="^https?://"
    )
    wikipedia_api_url: str = Field(
        default="https://{language}.wikipedia.org/w/api.php", pattern="^https?://"
    )
