"""The papers' numbers and figures, printed beside computed."""

from icssim.studies.reproduce.reproduction import Reproduction, reproduce

__all__ = ["Reproduction", "reproduce"]
