"""Files to start from: a scenario, a device, and the schemas with which an editor completes them."""

import json
from pathlib import Path
from typing import Any

from icssim.base.documents import key_of
from icssim.base.errors import InputError, suggest
from icssim.base.files import PathLike, check_writable, write_atomically
from icssim.profiles.channel import Channel
from icssim.profiles.device import Device
from icssim.protocols.schedule_file import ScheduleFile
from icssim.scenario.declaration import Shape
from icssim.scenario.keys import KEYS
from icssim.scenario.request import bundled_scenarios
from icssim.scenario.settings import Settings

_MODELS = {"scenario": Settings, "device": Device, "channel": Channel, "schedule": ScheduleFile}

_SCENARIO = """\
# yaml-language-server: $schema=schemas/scenario.json
format: 1
name: my-scenario
schedule: parallelized    # `icssim run scenario.yaml --schedule all` compares the others
users: 3
validity: 24 h            # how long the contract holds
risk: 4 h                 # the lead that a user grants; together they make 6 prolongations
algorithm: ecdsa-256
device: ./my-device.yaml  # or `devices: [a, b, c]`; `icssim profile list` shows the bundled ones
channel: ble-1m
deadline: 5 s
"""
_DEVICE = """\
# yaml-language-server: $schema=schemas/device.json
format: 1
name: my-device
source: placeholders; replace them, or make this file with `icssim profile import`
provenance: assumed       # make it `measured` once the figures are yours
power: {busy: 20 mW, idle: 1 mW, radio: 15 mW, provenance: assumed, source: placeholders}
states:
  default:
    ecdsa-256:
      create: {mean: 25 ms, sd: 2 ms}
      verify: 50 ms
"""


def json_schema(kind: str) -> dict[str, Any]:
    """The JSON Schema of `scenario`, `sweep`, `device` or `channel` files."""
    if kind == "sweep":
        schema = json_schema("scenario")
        for name, key in KEYS.items():
            one = schema["properties"][name]
            if key.shape is Shape.PATHS:
                schema["properties"][name] = {"type": "object", "description": key.help}
            elif key.shape is not Shape.WHOLE:
                listed = {"type": "array", "items": {"anyOf": [one, {"type": "string"}]}}
                spanned = {"type": "string", "pattern": r"\.\.|,|^all$|^report$"}
                schema["properties"][name] = {"anyOf": [one, listed, spanned]}
        return schema | {
            "title": "icssim sweep",
            "description": "A scenario whose keys may be lists or ranges.",
        }
    if kind not in _MODELS:
        raise InputError(f"there is no schema for {kind!r}; {suggest(kind, [*_MODELS, 'sweep'])}")
    schema = _MODELS[kind].model_json_schema()  # type: ignore[attr-defined]
    schema["required"] = [
        key for key in schema.get("required", ()) if key != "name"
    ]  # the file's name serves
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "title": f"icssim {kind}"}


def _copy_of(name: str) -> str:
    """The text of a bundled scenario, comments and all."""
    bundled = bundled_scenarios()
    paths = {key_of(each): path for each, path in bundled.items()}
    if key_of(name) not in paths:
        raise InputError(f"no bundled scenario is called {name!r}; {suggest(name, bundled)}")
    path = paths[key_of(name)]
    return "# yaml-language-server: $schema=schemas/scenario.json\n" + path.read_text(encoding="utf-8")


def write_starter(folder: PathLike, force: bool = False, copy_of: str | None = None) -> list[Path]:
    """Returns the files written. With `copy_of`, the scenario is that bundled one."""
    scenario = _SCENARIO if copy_of is None else _copy_of(copy_of)
    own = {Path(folder, "scenario.yaml"): scenario, Path(folder, "my-device.yaml"): _DEVICE}
    schemas = {
        Path(folder, "schemas", f"{kind}.json"): json.dumps(json_schema(kind), indent=2) + "\n"
        for kind in (*_MODELS, "sweep")
    }
    files = own | schemas
    check_writable(*files, force=force)
    for path, text in files.items():
        write_atomically(path, text)
    return list(files)
