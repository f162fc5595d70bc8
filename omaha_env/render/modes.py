"""An environment's render modes. Pillow and pygame are imported only when a picture is wanted."""

import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from omaha_env.checks import one_of, whole_number
from omaha_env.extras import MissingExtraError
from omaha_env.game.display.text import describe_table
from omaha_env.game.hand import Hand
from omaha_env.render.window import NoDisplayError, Window

if TYPE_CHECKING:
    from PIL.Image import Image

RENDER_MODES = ["ansi", "human", "rgb_array"]
RENDER_FPS = 2


class Renderer:
    """Shows hands in one mode, as `viewer` sees them, or with all cards up if that is None."""

    def __init__(self, mode: str | None, viewer: int | None, players: int) -> None:
        self.mode = mode and one_of("render_mode", mode, RENDER_MODES)
        self.viewer = None if viewer is None else whole_number("render_seat", viewer, 0, players - 1)
        self._window: Window | None = None
        self._text_only = False
        self._unfinished: Hand | None = None

    def render(self, hand: Hand) -> Any:
        if self.mode == "rgb_array":
            return np.array(_picture(hand, self.viewer))
        if self.mode != "human":
            return describe_table(hand, self.viewer)
        # A session deals again within the step that ends a hand, whose result would never be seen.
        if self._unfinished and self._unfinished is not hand and self._unfinished.is_over:
            self._show(self._unfinished)
        self._show(hand)
        self._unfinished = None if hand.is_over else hand
        return None

    def close(self) -> None:
        if self._window:
            self._window.close()
        self._window = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_window": None}

    def _show(self, hand: Hand) -> None:
        if self._window is None and not self._text_only:
            try:
                self._window = Window(1 / RENDER_FPS)
            except (MissingExtraError, NoDisplayError) as error:
                self._text_only = True
                warnings.warn(f'render_mode="human" prints text instead of opening a window: {error}', stacklevel=4)
        if self._window:
            self._window.show(_picture(hand, self.viewer))
        else:
            print(describe_table(hand, self.viewer), end="\n\n")


def _picture(hand: Hand, viewer: int | None) -> "Image":
    from omaha_env.game.display.picture import draw_table

    return draw_table(hand, viewer)
