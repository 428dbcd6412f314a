"""A run's results as Markdown. A loss is shown as plainly as a win."""

from workers import Message


def duration(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    value = seconds * scale
    return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2}f} {unit}"


def count(size: int) -> str:
    for unit, scale in ((" M", 10**6), (" K", 10**3)):
        if size >= 0.999 * scale:
            return f"{size / scale:.3g}{unit}"
    return str(size)


def row_title(row: Message) -> str:
    shape = row["shape"] or []
    sizes = list(map(count if len(shape) == 1 and shape[0] >= 10**6 else str, shape))
    return f"{row['title']}, {'×'.join(sizes)}" if sizes else str(row["title"])


def timing(figure: Message | None) -> str:
    if not figure:
        return ""
    spread = "" if figure["spread"] is None else f" ±{50 * figure['spread']:.0f}%"
    return duration(figure["median"]) + spread


def target_text(target: Message) -> str:
    if target["met"] is None:
        return f"{target['needed']:g}× {target['peer']}: not measured"
    word = "met" if target["met"] else "**missed**"
    return f"{target['needed']:g}× {target['peer']}: {word} ({target['ratio']:.2f})"


def table(headings: list[str], lines: list[list[str]]) -> str:
    rule = ["---", *["--:"] * (len(headings) - 1)]
    return "\n".join(f"| {' | '.join(line)} |" for line in [headings, rule, *lines])


def times_table(results: Message) -> str:
    rows = [row for row in results["rows"] if row["figures"]]
    everyone = [*results["peers"], *results["devices"]]
    columns = [who for who in everyone if any(who in row["figures"] for row in rows)]
    lines = [
        [row_title(row), *(timing(row["figures"].get(who)) for who in columns)] for row in rows
    ]
    return table(
        ["Workload", *(f"`{w}`" if w in results["devices"] else w for w in columns)], lines
    )


def ratios_table(results: Message) -> str:
    headings = ["Workload"]
    for device in results["devices"]:
        headings += [f"Ratio, `{device}`", "Of peak", "Target"]
    lines = []
    for row in results["rows"]:
        cells = []
        for device in results["devices"]:
            verdict = row["verdicts"].get(device, {})
            cells += [
                f"{verdict['ratio']:.2f}" if verdict.get("ratio") else "",
                f"{verdict['share']:.0%}" if verdict.get("share") else "",
                "; ".join(map(target_text, verdict.get("targets", []))),
            ]
        if any(cells):
            lines.append([row_title(row), *cells])
    return table(headings, lines)


def row_notes(results: Message) -> str:
    lines = []
    for row in results["rows"]:
        for who, figure in row["figures"].items():
            if "note" in figure:
                word = "**missed**" if figure["note_missed"] else "met"
                lines.append(f"- {row['title']} on `{who}`: {figure['note']}: {word}.")
        lines += [
            f"- {row['title']} is left out on `{who}`: {why}."
            for who, why in row["absent"].items()
            if row["targets"]
        ]
    return "\n".join(lines)


def sweep_table(records: list[Message], device: str) -> str:
    cases: dict[str, dict[str, str]] = {}
    for record in sorted(records, key=lambda record: record["size"]):
        ratio = record["figures"].get(device, {}).get("ratio")
        text = "" if not ratio else f"{ratio:.2f}" if ratio >= 1 else f"**{ratio:.2f}**"
        cases.setdefault(record["name"], {})[count(record["size"])] = text
    sizes = list(dict.fromkeys(map(count, sorted(record["size"] for record in records))))
    lines = [[name, *(cells.get(size, "") for size in sizes)] for name, cells in cases.items()]
    return table([f"NumPy's time over that of `{device}`", *sizes], lines)


def scipy_table(records: list[Message], devices: list[str]) -> str:
    lines = []
    for record in records:
        times = {who: figure["median"] for who, figure in record["figures"].items()}
        own = [duration(times[device]) if device in times else "" for device in devices]
        ratios = [
            f"{times[peer] / times[devices[0]]:.2f}" if {peer, devices[0]} <= set(times) else ""
            for peer in ("SciPy", "OpenCV")
        ]
        lines.append([record["name"], *own, *ratios])
    headings = [f"{peer} over `{devices[0]}`" for peer in ("SciPy", "OpenCV")]
    return table(["Case", *(f"`{device}`" for device in devices), *headings], lines)


def case_text(case: Message) -> str:
    return f"{case['name']} at {count(case['size'])} on `{case['device']}` ({case['value']:.2f})"


def claims_list(claims: list[Message]) -> str:
    lines = []
    for claim in claims:
        total, missed = len(claim["cases"]), sum(not case["met"] for case in claim["cases"])
        outcome = f"**missed** in {missed} of {total} cases" if missed else f"met in {total} cases"
        lines.append(f"- {claim['claim']}: {outcome if total else 'not measured'}.")
    return "\n".join(lines)


def small_calls_table(records: list[Message]) -> str:
    lines = [
        [
            f"`{record['statement']}`",
            *(duration(record["figures"][who]["median"]) for who in ("NumPy", "cpu")),
            f"{record['cost']:.2f}",
            f"{record['limit']}: {'met' if record['met'] else '**missed**'}",
        ]
        for record in records
        if "cost" in record
    ]
    return table(
        ["On 16 elements", "NumPy", "`cpu`", "Ferry's time over NumPy's", "At most"], lines
    )


def startup_table(startup: dict[str, Message]) -> str:
    lines = [
        [
            f"`{device}`",
            *(duration(figures[key]) for key in ("opening", "warm", "cold")),
            f"{duration(figures['limit'])}: {'met' if figures['met'] else '**missed**'}",
        ]
        for device, figures in startup.items()
    ]
    return table(
        ["Start-up", "Opening alone", "First result", "With empty caches", "Target"], lines
    )


def model_figures(results: Message) -> list[tuple[str, str, str, str, bool | None]]:
    """For each a title, Ferry's figure, llama.cpp's, the target, and whether that is met."""
    lines = []
    for model in results["models"]:
        for task in ("writing", "reading"):
            rates = model[task]
            title = f"{model['bits']} bits, {task} {rates['tokens']} tokens"
            own, peer = (f"{rates[who]:.0f}/s" if rates[who] else "" for who in ("cpu", "peer"))
            ratio = f" ({rates['cpu'] / rates['peer']:.2f})" if peer else ""
            lines.append((title, own + ratio, peer, f"{rates['needed']:g}×", rates["met"]))
        peak, limit = (f"{model['memory'][key] / 2**20:.0f} MiB" for key in ("peak", "limit"))
        lines.append(
            (f"{model['bits']} bits, peak memory", peak, "", limit, model["memory"]["met"])
        )
    for first in results["first_tokens"]:
        title = f"{first['bits']} bits, first token on `{first['device']}`"
        lines.append((title, duration(first["seconds"]), "", f"{first['limit']} s", first["met"]))
    return lines


def models_table(results: Message) -> str:
    words = {True: "met", False: "**missed**", None: "not measured"}
    lines = [[*cells, f"{target}: {words[met]}"] for *cells, target, met in model_figures(results)]
    return table(["SmolLM2-135M", "Ferry", "llama.cpp", "Target"], lines)


def misses(results: Message) -> list[str]:
    lines = []
    for row in results["rows"]:
        for device, verdict in row["verdicts"].items():
            figure = row["figures"][device]
            texts = [target_text(target) for target in verdict["targets"] if target["met"] is False]
            texts += [figure["note"]] if figure.get("note_missed") else []
            lines += [f"{row['name']} on `{device}`, {timing(figure)}: {text}" for text in texts]
    for claim in results["claims"] + results["scipy_claims"]:
        if missed := [case_text(case) for case in claim["cases"] if not case["met"]]:
            lines.append(f"{claim['claim']}: {', '.join(missed)}")
    if slow := [call for call in results["python"] if call.get("met") is False]:
        costs = (f"`{call['statement']}` ({call['cost']:.2f})" for call in slow)
        lines.append(f"Small calls from Python: {', '.join(costs)}")
    for device, figures in results["startup"].items():
        if not figures["met"]:
            lines.append(f"Start-up on `{device}`: {duration(figures['warm'])}")
    for title, own, _, target, met in model_figures(results):
        if met is False:
            lines.append(f"SmolLM2-135M at {title}: {own}, for {target}")
    return lines


def markdown(results: Message) -> str:
    devices = [
        f"`{name}` is {about['product']} with {about['units']} compute units."
        for name, about in results["devices"].items()
    ]
    peers = ", ".join(f"{name} {about['version']}" for name, about in results["peers"].items())
    parts = [" ".join([*devices, f"The peers: {peers}." if peers else ""]).strip()]
    if results["small"]:
        parts.append("These sizes only try the set-up: the targets are not meant for them.")
    if results["rows"]:
        parts += ["### Times", times_table(results)]
        parts += ["### Ratios and targets", ratios_table(results), row_notes(results)]
    if results["sweeps"]:
        swept = dict.fromkeys(who for record in results["sweeps"] for who in record["figures"])
        parts += ["### Sweeps", claims_list(results["claims"])]
        parts += [sweep_table(results["sweeps"], who) for who in swept if who != "NumPy"]
    if results["scipy"]:
        parts += ["### ferry.scipy", claims_list(results["scipy_claims"])]
        parts += [scipy_table(results["scipy"], list(results["devices"]))]
    if results["python"]:
        parts += ["### Small calls from Python", small_calls_table(results["python"])]
    if results["startup"]:
        parts += ["### Start-up", startup_table(results["startup"])]
    if model_figures(results):
        parts += ["### Text generation", models_table(results)]
    for heading, lines in (("Missed", misses(results)), ("Failed", results["failures"])):
        if lines:
            parts += [f"### {heading}", "\n".join(f"- {line}" for line in lines)]
    return "\n\n".join(filter(None, parts)) + "\n"
