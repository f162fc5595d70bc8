"""The released home of `omaha_agents.bots.custom`."""

import sys

from omaha_agents.bots import custom

sys.modules[__name__] = custom
