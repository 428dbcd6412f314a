"""A run's headline rows as an SVG bar chart."""

import math
from html import escape

from report import row_title
from workers import Message

# Wins and losses alike, one of each kind of work.
HEADLINES = (
    *("double", "fused", "sum", "softmax", "cumulative_sum", "sort", "matmul_f32"),
    *("black_scholes", "wave", "kmeans", "mlp", "monte_carlo_pi", "small_add"),
    *("solve_f32", "fft", "conv_3x3", "csr_vector"),
)
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
WIDTH, LEFT, RIGHT, TOP, BOTTOM = 760, 310, 110, 58, 28
BAR, GAP = 11, 8


def text(x: float, y: float, words: str, anchor: str = "start", size: int = 12) -> str:
    place = f'x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" font-size="{size}"'
    return f"<text {place}>{escape(words)}</text>"


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height}" fill="{colour}"/>'


def svg(results: Message) -> str | None:
    """Bars start at 1 on a logarithmic axis, so that a loss points left. None without ratios."""
    rows = [row for row in results["rows"] if any(v["ratio"] for v in row["verdicts"].values())]
    rows = [row for row in rows if row["name"] in HEADLINES] or rows
    if not rows:
        return None
    devices = list(results["devices"])
    powers = [math.log2(v["ratio"]) for row in rows for v in row["verdicts"].values() if v["ratio"]]
    low, high = math.floor(min(-1, *powers)), math.ceil(max(1, *powers))
    pitch = BAR * len(devices) + GAP
    height = TOP + pitch * len(rows) + BOTTOM

    def position(power: float) -> float:
        return LEFT + (WIDTH - LEFT - RIGHT) * (power - low) / (high - low)

    parts = [box(0, 0, WIDTH, height, "#fff")]
    parts.append(
        text(12, 22, "The fastest peer's time over Ferry's: right of 1×, Ferry wins", size=14)
    )
    for power in range(low, high + 1):
        label = f"{2**power}×" if power >= 0 else f"1/{2**-power}"
        colour = "#ddd" if power else "#444"
        parts.append(box(position(power), TOP - 6, 1, height - TOP - BOTTOM + 6, colour))
        parts.append(text(position(power), height - 12, label, "middle", 11))
    for index, row in enumerate(rows):
        title = row_title(row).replace("`", "")
        parts.append(text(LEFT - 10, TOP + index * pitch + (pitch - GAP) / 2 + 4, title, "end"))
    for lane, device in enumerate(devices):
        colour = COLOURS[lane % len(COLOURS)]
        parts += [
            box(LEFT + 90 * lane, 34, 10, 10, colour),
            text(LEFT + 90 * lane + 14, 43, device),
        ]
        for index, row in enumerate(rows):
            verdict = row["verdicts"].get(device, {})
            if verdict.get("ratio"):
                start, end = sorted((position(0), position(math.log2(verdict["ratio"]))))
                top = TOP + index * pitch + lane * BAR
                parts.append(box(start, top, max(end - start, 1), BAR - 1, colour))
                label = f"{verdict['ratio']:.2f}× {verdict['peer']}"
                parts.append(text(end + 4, top + BAR - 2, label, size=10))
    frame = f'viewBox="0 0 {WIDTH} {height}" width="{WIDTH}" font-family="sans-serif" fill="#222"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', *parts, "</svg>", ""])
