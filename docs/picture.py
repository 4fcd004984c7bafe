#!/usr/bin/env python3
"""picture.py SPRK: types the README's demo into the real shell, and draws the screen as docs/screen.svg. Needs tmux."""
import html
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COLUMNS, ROWS = 132, 21
CELL_WIDTH, CELL_HEIGHT, MARGIN = 8.4, 18, 16
BACKGROUND, FOREGROUND = "#1b1d23", "#dcdfe4"
COLOURS = ["#5c6370", "#f0717a", "#98c379", "#e5c07b", "#61afef", "#c678dd", "#56b6c2", FOREGROUND]

# What is typed, and what the screen then shows.
DEMO = [
    ("", "sprk>"),
    ('val seen = sc.longAccumulator("seen")\n', "val seen:"),
    ("val rows = sc.parallelize(1 to 100, 2).\nrepartition(3).\nmap { x => seen.add(1); x }\n", "val rows:"),
    ("rows.count()\n", "res0"),
    ("rows.sum()\n", "▲"),
    ("rows.collect()", "would add to seen again"),
]


def screen(sprk: Path) -> str:
    with tempfile.TemporaryDirectory() as home:
        environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {"XDG_STATE_HOME": home}

        def tmux(*words: str) -> str:
            command = ["tmux", "-u", "-f", os.devnull, "-S", f"{home}/tmux", *words]
            return subprocess.run(command, env=environment, check=True, capture_output=True, encoding="utf-8").stdout

        tmux("new-session", "-d", "-x", str(COLUMNS), "-y", str(ROWS), str(sprk), "--master", "local[2]")
        try:
            for keys, sign in DEMO:
                tmux("send-keys", "-l", keys)
                deadline = time.monotonic() + 30
                while sign not in (shown := tmux("capture-pane", "-p")):
                    if time.monotonic() > deadline:
                        sys.exit(f"never saw {sign}:\n{shown}")
                    time.sleep(0.05)
            time.sleep(0.3)
            return tmux("capture-pane", "-p", "-e")
        finally:
            tmux("kill-server")


def restyle(style: dict[str, str], parameters: str) -> None:
    codes = iter(int(code or 0) for code in parameters.split(";"))
    for code in codes:
        if code == 0:
            style.clear()
        elif code in (1, 2):
            style.update({"font-weight": "bold"} if code == 1 else {"fill-opacity": "0.6"})
        elif code == 39:
            style.pop("fill", None)
        elif code == 38:
            style["fill"] = COLOURS[[next(codes), next(codes)][1] % 8]
        elif code // 10 in (3, 9):
            style["fill"] = COLOURS[code % 10]


def drawing(shown: str) -> str:
    width, height = round(COLUMNS * CELL_WIDTH) + 2 * MARGIN, ROWS * CELL_HEIGHT + 2 * MARGIN
    parts = [
        (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" '
            f'font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="14" fill="{FOREGROUND}">'
        ),
        f'<rect width="100%" height="100%" rx="8" fill="{BACKGROUND}"/>',
    ]
    style: dict[str, str] = {}
    for row, line in enumerate(shown.splitlines()):
        column, spans = 0, []
        for parameters, text in re.findall(r"\x1b\[([\d;]*)m|([^\x1b ]+| +)", line):
            if not text:
                restyle(style, parameters)
            elif text.strip():
                # Each word is placed by itself, so that the columns hold in any font.
                attributes = "".join(f' {name}="{value}"' for name, value in style.items())
                spans.append(f'<tspan x="{MARGIN + column * CELL_WIDTH:.1f}"{attributes}>{html.escape(text)}</tspan>')
            column += len(text)
        parts.append(f'<text y="{MARGIN + (row + 1) * CELL_HEIGHT - 4}">{"".join(spans)}</text>')
    return "\n".join([*parts, "</svg>\n"])


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    Path(__file__).with_name("screen.svg").write_text(drawing(screen(Path(sys.argv[1]).resolve())), encoding="utf-8")
