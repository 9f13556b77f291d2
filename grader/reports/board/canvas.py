"""One Matplotlib plot as inline SVG. Its text stays text, and the page gives its colours."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from grader.reports.board.formulas import one_line
from grader.verification.literals import shorten

# Stand-ins, which become the CSS variables of the same names.
_COLOURS = ("ink", "faint", "rule", "paper", "accent", "step", "own")
INK, FAINT, RULE, PAPER, ACCENT, STEP, OWN = (f"#01020{i}" for i in range(len(_COLOURS)))

_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "linreg",
    "text.parse_math": False,
    "font.size": 10,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": RULE,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.limits": (-4, 6),
    "xtick.color": FAINT,
    "ytick.color": FAINT,
    "legend.frameon": False,
    "legend.fontsize": 9,
}
FAR = 3000  # in sides of the plot: well out of view, yet within what a browser can draw


@contextmanager
def drawing() -> Iterator[None]:
    """Our own style, whatever a notebook has set, and no care for which glyphs our fonts have."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        with np.errstate(all="ignore"):
            yield


class Canvas:
    def __init__(self, x_label: str, y_label: str, width: float = 3.6, height: float = 3.3) -> None:
        self.figure = Figure((width, height), dpi=72)  # one pixel is then one unit of the SVG
        left, bottom = 0.74 / width, 0.52 / height
        self.axes = self.figure.add_axes((left, bottom, 0.96 - left, 0.93 - bottom))
        self.axes.set(xlabel=shorten(one_line(x_label)), ylabel=shorten(one_line(y_label)))
        self.axes.locator_params(nbins=5)

    def frame(self, x: ArrayLike, y: ArrayLike, margin: float = 0.08) -> None:
        self.axes.set(xlim=span(x, margin), ylim=span(y, margin))

    @property
    def _limits(self) -> np.ndarray:
        return np.array([self.axes.get_xlim(), self.axes.get_ylim()])

    @property
    def size(self) -> np.ndarray:
        return np.asarray(np.ptp(self._limits, axis=1))

    def distance(self, points: ArrayLike) -> np.ndarray:
        """Of each point from the middle, in sides of the plot: past 0.5 it is out of view."""
        offsets = (np.asarray(points, float) - self._limits.mean(axis=1)) / self.size
        return np.asarray(np.abs(np.nan_to_num(offsets)).max(axis=1))

    def inside(self, points: ArrayLike) -> np.ndarray:
        """The points, with any that are very far off drawn nearer along the same bearing."""
        middle, shrink = self._limits.mean(axis=1), np.maximum(self.distance(points) / FAR, 1)
        return np.asarray(middle + np.nan_to_num(points - middle) / shrink[:, None])

    def plot(self, points: ArrayLike, style: str = "-", **options: Any) -> None:
        self.axes.plot(*self.inside(points).T, style, **options)

    def moving(self, name: str, colour: str, width: float) -> None:
        """A path for the slider to redraw. Of length zero, with its round caps, it is a dot."""
        (x, y), gid = self._limits, f"moving-{name}"
        self.axes.plot(x, y, color=colour, lw=width, solid_capstyle="round", zorder=5, gid=gid)

    def pixels(self, points: ArrayLike) -> list[str]:
        height = self.figure.bbox.height
        placed = self.axes.transData.transform(self.inside(points))
        return [f"{x:.1f} {height - y:.1f}" for x, y in placed]

    def svg(self) -> str:
        output = io.StringIO()
        self.figure.savefig(output, format="svg", transparent=True)
        svg = output.getvalue()
        svg = re.sub(r"<(metadata|style)\b.*?</\1>", "", svg[svg.index("<svg") :], flags=re.DOTALL)
        return re.sub("<[^>]+>", lambda tag: _restyled(tag[0]), svg)


def _restyled(tag: str) -> str:
    tag = re.sub(r'<g id="moving-([\w-]+)"', r'<g data-moving="\1"', tag)
    tag = re.sub(r'(?<=<g) id="[^"]*"| xmlns(:xlink)?="[^"]*"', "", tag)
    return re.sub(r": #01020(\d)", lambda match: f": var(--{_COLOURS[int(match[1])]})", tag)


def span(values: ArrayLike, margin: float) -> tuple[float, float]:
    finite = np.clip(np.nan_to_num(np.asarray(values, float)), -1e300, 1e300)
    low, high = float(finite.min()), float(finite.max())
    size = max(-low, high)
    room = (high - low) * margin if high - low > 1e-13 * size + 1e-280 else (size / 2 or 1)
    return low - room, high + room
