"""`Services`: the objects that every view is given."""

from dataclasses import dataclass

from palace_core import Palace
from palace_tui.keys import Keymap
from palace_tui.monitor import Monitor
from palace_tui.recorder import Recorder


@dataclass
class Services:
    palace: Palace
    monitor: Monitor
    keymap: Keymap
    recorder: Recorder
