"""Writing a profile as YAML."""

import uuid
from itertools import chain
from typing import Any

import yaml

_Dumper = getattr(yaml, "CSafeDumper", yaml.SafeDumper)


def as_yaml(data: dict[str, Any]) -> str:
    """A profile's keys in their order. A list of numbers, or a mapping of times, stands on one line.

    Packed samples bypass the emitter, which would take as long over them as reading the CSV did.
    """
    packed: list[str] = []
    marker = f"packed-{uuid.uuid4().hex}"

    def mapping(dumper: Any, value: dict[str, Any]) -> Any:
        if isinstance(value.get("packed_samples"), str):
            packed.append(value["packed_samples"])
            value = value | {"packed_samples": marker}
        short = all(isinstance(each, str) and each.endswith(" ms") for each in value.values())
        return dumper.represent_mapping("tag:yaml.org,2002:map", value.items(), flow_style=short)

    dumper: Any = type("Dumper", (_Dumper,), {})
    dumper.add_representer(dict, mapping)
    text: str = yaml.dump(data, Dumper=dumper, width=110, default_flow_style=None, allow_unicode=True)
    return "".join(chain.from_iterable(zip(text.split(marker), [*packed, ""], strict=True)))
