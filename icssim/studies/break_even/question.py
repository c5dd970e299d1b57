"""What a break-even study varies, over which range, and whom it compares."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from icssim.base.documents import key_of
from icssim.base.errors import InputError, UnusableError, suggest
from icssim.base.files import PathLike
from icssim.profiles.path_units import worded
from icssim.profiles.quantities import Quantity, quantities_of
from icssim.profiles.uncertainty import ends_of
from icssim.scenario import Scenario
from icssim.scenario.axes import find_axes, label, quantity_written
from icssim.scenario.keys import KEYS
from icssim.scenario.paths import find_path
from icssim.scenario.ranges import ranges_of
from icssim.scenario.request import gather
from icssim.scenario.resolve import resolve
from icssim.scenario.settings import Settings

Vary = str | Mapping[str, Any]
MOST_RIVALS = 12
_NOT_OF_THE_PROTOCOL = ("format", "seed", "replications", "battery")
_NUMERIC_KEYS = {
    key: kind for key, kind in quantities_of(Settings).items() if key not in _NOT_OF_THE_PROTOCOL
}
_EXAMPLE = "such as --vary rtt=10ms..500ms or --vary speed=1..10"


class Question:
    """Checked at both ends of the range, so that bad input is refused before the work."""

    def __init__(self, scenario: PathLike | None, vary: Vary, keys: Mapping[str, Any]) -> None:
        path, low, high = _parts(vary)
        self.text = f"{path}={low}..{high}"
        """As `--vary` takes it."""
        self._axis = key_of(path) if key_of(path) in KEYS else f"set.{path}"
        self._request = gather(scenario, self._with_varied(keys, low))
        if self._axis == "rtt":
            self._check_channel(keys)
        self._find_rivals()
        self.path, self.quantity = self._find_quantity(path)
        # The varied path is a flag's, even where the file names it too.
        self._request = replace(
            self._request, file_paths=self._request.file_paths - {_plain_name(self._axis)}
        )
        self.low, self.high = self._ends(low, high)
        if self.path in self.uncertain_paths:
            raise InputError(f"--vary {path}: this path is also given as uncertain; keep one")
        if self.rival_key and self._axis == "deadline":
            raise InputError(
                f"the values of {self.rival_key} are compared by their means, so a deadline would do "
                f"nothing; leave it out, or give one {self.rival_key} to judge against it"
            )
        if not self.rival_key and "deadline" not in self._request.values:
            raise InputError(
                "break-even needs something to break even with; give two values of one other key, such as "
                "--schedule parallelized,semi-sequential, or a --deadline"
            )

    def scenarios(self, value: float) -> dict[str, Scenario]:
        """By its name, each rival's scenario at this value."""
        return self._resolved(self.quantity.written(value))

    @cached_property
    def uncertain_paths(self) -> list[str]:
        """Those that have a plausible range."""
        ranges = (each for scenario in self.scenarios(self.low).values() for each in ranges_of(scenario))
        return list(dict.fromkeys(each.path.name for each in ranges))

    def _resolved(self, written: Any) -> dict[str, Scenario]:
        request = self._request.with_values(**{self._axis: written})
        return {name: resolve(request.with_values(**point)) for name, point in self._rivals.items()}

    def _with_varied(self, keys: Mapping[str, Any], low: Any) -> dict[str, Any]:
        """As a flag would, the varied key displaces the file's value and its other way of saying it."""
        name, _, path = self._axis.partition(".")
        if not path and name not in _NUMERIC_KEYS:
            raise InputError(f"--vary {name}: is no number of the protocol; {suggest('', _NUMERIC_KEYS)}")
        if key_of(path).startswith("steps."):  # the function may have no default for it
            return {**keys, "set": {path: low} | dict(keys.get("set") or {})}
        return {**keys} if path else {**keys, name: low}

    def _check_channel(self, keys: Mapping[str, Any]) -> None:
        text = "`rtt` replaces the channel by a constant round trip; to keep the channel, vary link.rtt"
        if keys.get("channel") is not None:
            raise InputError(f"--vary rtt: {text}, or leave --channel out")

    def _find_rivals(self) -> None:
        axes = find_axes(self._request)
        if self._axis in _NUMERIC_KEYS:
            del axes[self._axis]
        several = [axis for axis, values in axes.items() if len(values) > 1]
        if len(several) > 1:
            names = " and ".join(map(_plain_name, several))
            raise InputError(
                f"{names} have several values; break-even compares along one key, so keep one list"
            )
        fixed = {axis: values[0] for axis, values in axes.items()}
        self.rival_key = _plain_name(several[0]) if several else None
        """The key whose values are compared, or None where one configuration meets a deadline."""
        self._rivals = {"": fixed}
        for axis in several:
            usable = [value for value in axes[axis] if self._is_usable(fixed | {axis: value})]
            self._rivals = {_rival_name(axis, value): fixed | {axis: value} for value in usable}
            if not 2 <= len(self._rivals) == len(usable) <= MOST_RIVALS:
                raise InputError(
                    f"{self.rival_key}: give from 2 to {MOST_RIVALS} values with different names"
                )

    def _is_usable(self, point: dict[str, Any]) -> bool:
        try:
            resolve(self._request.with_values(**point))
        except InputError as error:
            return not isinstance(error, UnusableError)  # any other is raised later, in its place
        return True

    def _find_quantity(self, written: str) -> tuple[str, Quantity]:
        if self._axis in _NUMERIC_KEYS:
            return self._axis, _NUMERIC_KEYS[self._axis]
        scenarios = [resolve(self._request.with_values(**point)) for point in self._rivals.values()]
        try:
            path, *_ = (find_path(scenario, written) for scenario in scenarios)
        except InputError as error:
            keys = f". Or vary a key of the scenario: {', '.join(_NUMERIC_KEYS)}" * ("." not in written)
            raise InputError(f"--vary {written}: {error}{keys}") from None
        if path.quantity is None:
            raise InputError(f"--vary {written}: holds no number; to compare its values, list them in --set")
        # Another spelling of the path must not win over the varied one.
        for axis in [axis for axis in self._rivals[next(iter(self._rivals))] if axis.startswith("set.")]:
            if find_path(scenarios[0], _plain_name(axis)).name == path.name:
                self._axis = axis
                if _plain_name(axis) == self.rival_key:
                    raise InputError(f"--vary {written}: this path is also listed in --set; keep one")
                for point in self._rivals.values():
                    del point[axis]
        return path.name, path.quantity

    def _ends(self, *written: Any) -> tuple[float, float]:
        """Where only multiples exist, as of BLE's interval, the ends move inwards to the nearest ones."""
        try:
            low, high = map(self.quantity.parse, written)
        except InputError as error:
            raise InputError(f"--vary {self.text}: {error}") from None
        if step := self.quantity.step:
            low, high = -(-low // step) * step, high // step * step
        if not low < high:
            raise InputError(f"--vary {self.text}: the range holds no two values; put the smaller end first")
        self.scenarios(low)
        self.scenarios(high)
        return low, high


def _parts(vary: Vary) -> tuple[str, Any, Any]:
    """The path and the two ends. An end without a unit takes the other's, as in 10..500ms."""
    if isinstance(vary, Mapping) and len(vary) == 1:
        [(path, span)] = vary.items()
    elif isinstance(vary, str):
        path, _, span = vary.partition("=")
    else:
        raise InputError(f"vary: give one path with its range, {_EXAMPLE}")
    ends = ends_of(span)
    if not ends or not str(path).strip():
        raise InputError(f"--vary {path}={span}: write PATH=LOW..HIGH, without a step, {_EXAMPLE}")
    return str(path).strip(), *ends


def _plain_name(axis: str) -> str:
    return axis.removeprefix("set.")


def _rival_name(axis: str, value: Any) -> str:
    """A name stands for itself, and a number or a switch needs its key."""
    shown, name = label(axis, value), _plain_name(axis)
    if isinstance(shown, str) and name == axis:
        return shown
    if name in _NUMERIC_KEYS and isinstance(shown, int | float):
        return f"{name} {_NUMERIC_KEYS[name].worded(shown)}"
    if quantity := quantity_written(name, value):
        return f"{name} {quantity.worded(shown)}"
    return f"{name} {worded(name, shown)}"
