from .resolve import load_scenario as load_scenario
from .resolved import Party as Party
from .resolved import Scenario as Scenario
