"""Line plots as SVG, with nothing to install."""

import math
from collections.abc import Mapping, Sequence
from html import escape

from artnet.text import printable

Point = tuple[float, float]

# Okabe and Ito's colours, which colour-blind readers can tell apart. Further lines are dashed.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_DASHES = ("none", "7 4", "2 3")
_LEFT, _TOP, _WIDTH, _HEIGHT, _ROW = 64, 44, 520, 300, 20
_MOST_POINTS = 600


def line_plot(
    lines: Mapping[str, Sequence[Point]],
    *,
    title: str,
    x_label: str,
    y_label: str,
    y_max: float | None = None,
) -> str:
    """Return an SVG document that plots each named line of (x, y) points, on axes from zero."""
    points = [point for line in lines.values() for point in line]
    x_ticks = _ticks(max((x for x, _ in points), default=1))
    y_ticks = _ticks(y_max or max((y for _, y in points), default=1))
    right, bottom = _LEFT + _WIDTH, _TOP + _HEIGHT

    def across(x: float) -> float:
        return round(_LEFT + _WIDTH * x / x_ticks[-1], 1)

    def up(y: float) -> float:
        return round(bottom - _HEIGHT * y / y_ticks[-1], 1)

    width = right + 70 + 7 * max(map(len, lines), default=0)
    height = max(bottom + 52, _TOP + _ROW * (len(lines) + 1))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" '
        f'height="{height}" role="img" font-family="sans-serif" font-size="13" fill="#222">',
        f"<title>{escape(printable(title))}</title>",
        '<rect width="100%" height="100%" fill="#fff"/>',
        _label(_LEFT, 24, title, "start", ' font-size="15" font-weight="bold"'),
        _label(_LEFT + _WIDTH / 2, bottom + 40, x_label, "middle"),
        _label(-_TOP - _HEIGHT / 2, 16, y_label, "middle", ' transform="rotate(-90)"'),
    ]
    for y in y_ticks:
        parts.append(f'<path d="M{_LEFT} {up(y)}H{right}" stroke="{"#ddd" if y else "#222"}"/>')
        parts.append(_label(_LEFT - 8, up(y) + 4, f"{y:,.10g}", "end"))
    parts += [_label(across(x), bottom + 18, f"{x:,.10g}", "middle") for x in x_ticks]
    for index, (name, line) in enumerate(lines.items()):
        dash, colour = divmod(index, len(_COLOURS))
        pen = (
            f'fill="none" stroke="{_COLOURS[colour]}" stroke-width="2" '
            f'stroke-dasharray="{_DASHES[dash % len(_DASHES)]}"'
        )
        kept = [*line[: -1 : len(line) // _MOST_POINTS + 1], *line[-1:]]
        path = " ".join(f"{across(x)},{up(y)}" for x, y in kept)
        row = _TOP + _ROW * index + 6
        parts.append(f'<polyline points="{path}" {pen}/>')
        parts.append(f'<path d="M{right + 18} {row}h26" {pen}/>')
        parts.append(_label(right + 50, row + 4, name, "start"))
    return "\n".join([*parts, "</svg>\n"])


def _ticks(highest: float) -> list[float]:
    """Return up to seven round values from zero, the last at or above ``highest``."""
    highest = highest if highest > 0 else 1
    power = 10.0 ** math.floor(math.log10(highest / 6))
    step = next(power * factor for factor in (1, 2, 5, 10) if highest <= 6 * power * factor)
    return [step * index for index in range(math.ceil(highest / step - 1e-9) + 1)]


def _label(x: float, y: float, text: str, anchor: str, extra: str = "") -> str:
    return (
        f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}"{extra}>{escape(printable(text))}</text>'
    )
