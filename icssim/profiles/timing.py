"""One figure of a profile: a duration as a file gives it, and where it comes from."""

import base64
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import ConfigDict, Field, GetJsonSchemaHandler, model_validator

from icssim.base.arrays import Floats
from icssim.base.documents import AnyCase, Milliseconds, Milliwatts, Model
from icssim.base.errors import InputError
from icssim.base.units import LARGEST_QUANTITY
from icssim.profiles.durations import Bounded, Constant, Duration, Lognormal, Samples, TwoPiece

Provenance = Annotated[Literal["measured", "derived", "assumed"], AnyCase]
_FIGURES = ("min", "median", "mean", "max", "sd", "samples", "packed_samples")
_FORMS = "a constant, {mean, sd}, {min, median, mean}, {min, mean, max} or {samples: [...]}"


def pack_samples(samples_ms: Floats) -> str:
    """The value of `packed_samples`, for series too long to read quickly as text."""
    return base64.b64encode(samples_ms.astype("<f8").tobytes()).decode()


def _unpack_samples(packed: str) -> Floats:
    try:
        values = np.frombuffer(base64.b64decode(packed, validate=True), "<f8")
    except ValueError:
        values = np.empty(0)
    if not len(values) or not ((values >= 0) & (values <= LARGEST_QUANTITY)).all():
        raise InputError("packed_samples is damaged; import the measurements again")
    return values


class Timing(Model):
    """A constant, {mean, sd}, {min, median, mean}, {min, mean, max} or {samples: [...]}."""

    # Older pydantic cannot serialise a deferred model that stands under a key of the user's choosing.
    model_config = ConfigDict(defer_build=False)

    min: Milliseconds | None = None
    median: Milliseconds | None = None
    mean: Milliseconds | None = None
    max: Milliseconds | None = None
    sd: Milliseconds | None = None
    samples: tuple[Milliseconds, ...] | None = None
    packed_samples: str | None = Field(
        default=None, description="Samples in ms as little-endian doubles in Base64."
    )
    power: Milliwatts | None = Field(
        default=None, description="The device's power during this operation, where it differs from `busy`."
    )
    provenance: Provenance | None = None
    source: str | None = None

    @classmethod
    def expand(cls, data: Any) -> Any:
        if isinstance(data, list):
            raise InputError(f"a bare list is no duration; write {_FORMS}")
        return data if isinstance(data, Mapping | Timing) else {"mean": data}

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        described = super().__get_pydantic_json_schema__(schema, handler)
        handler.resolve_ref_schema(described)["type"] = ["object", "number", "string"]
        return described

    @model_validator(mode="after")
    def _has_a_form(self) -> Self:
        _ = self.duration
        return self

    @cached_property
    def duration(self) -> Duration:
        given = {name: value for name in _FIGURES if (value := getattr(self, name)) is not None}
        match tuple(given):
            case ("mean",):
                return Constant(given["mean"])
            case ("mean", "sd"):
                return Lognormal(**given) if self.sd else Constant(given["mean"])
            case ("min", "median", "mean") | ("min", "mean", "max") if len(set(given.values())) == 1:
                return Constant(given["mean"])
            case ("min", "median", "mean"):
                return TwoPiece(*given.values())
            case ("min", "mean", "max"):
                return Bounded(*given.values())
            case ("samples",) if self.samples:
                return Samples(np.array(self.samples, dtype=float))
            case ("packed_samples",):
                return Samples(_unpack_samples(given["packed_samples"]))
        raise InputError(f"these figures do not make a duration; write {_FORMS}")

    def scaled(self, factor: float) -> "Timing":
        """The same shape, with every time multiplied."""
        if factor == 1:
            return self
        keys = {name: value for name, value in self if value is not None}
        for name in keys.keys() & {"min", "median", "mean", "max", "sd"}:
            keys[name] *= factor
        if self.samples:
            keys["samples"] = tuple(sample * factor for sample in self.samples)
        if self.packed_samples:
            keys["packed_samples"] = pack_samples(_unpack_samples(self.packed_samples) * factor)
        return Timing.model_construct(**keys)

    def with_mean(self, mean_ms: float) -> "Timing":
        """The same shape around another mean. The source spoke of the old one, and is dropped."""
        if isinstance(self.duration, Constant) or not mean_ms:
            return Timing.model_validate(mean_ms)
        keys = dict(self.scaled(mean_ms / self.duration.mean)) | {"provenance": None, "source": None}
        return Timing.model_construct(**{name: value for name, value in keys.items() if value is not None})

    @property
    def assumed_shape(self) -> str | None:
        """What sampling this figure assumes beyond what the profile states."""
        match self.duration:
            case TwoPiece():
                return "a minimum, a median and a mean; their tail is assumed to be exponential"
            case Bounded():
                return "a minimum, a mean and a maximum; a truncated exponential is assumed between them"
            case Lognormal():
                return "a mean and a standard deviation; a lognormal shape is assumed"
        return None
