"""Shows the terminal's drawing of a game in a notebook."""

import html
import re

_COLOURED = re.compile(r"\x1B\[([\d;]+)m(.*?)\x1B\[m", re.DOTALL)


def _rgb(colour: int) -> str:
    """Of one of the terminal's colours from 16 to 255: a cube of six levels, and then greys."""
    if colour >= 232:
        levels = [8 + 10 * (colour - 232)] * 3
    else:
        steps = [(colour - 16) // size % 6 for size in (36, 6, 1)]
        levels = [55 + 40 * step if step else 0 for step in steps]
    return "#" + bytes(levels).hex()


def _span(found: re.Match[str]) -> str:
    style = {"1": "font-weight:bold", "2": "opacity:0.6"}.get(found[1]) or ";".join(
        f"{'color' if layer == '38' else 'background'}:{_rgb(int(colour))}"
        for layer, colour in re.findall(r"([34]8);5;(\d+)", found[1]))
    return f'<span style="{style}">{found[2]}</span>'


def as_html(drawing: str) -> str:
    return f'<pre style="line-height:1.25">{_COLOURED.sub(_span, html.escape(drawing))}</pre>'
