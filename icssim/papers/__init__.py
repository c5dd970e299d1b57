"""The papers' numbers and figures, printed beside computed."""

from icssim.papers.reproduction import Reproduction, reproduce

__all__ = ["Reproduction", "reproduce"]
