"""The paper's figures, as SVG."""

import base64
import io
import warnings
from collections.abc import Sequence

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from sklearn.metrics import average_precision_score, precision_recall_curve

# Colours that people with any common colour blindness can tell apart.
CLASSES = {True: ("expression", "#0072b2"), False: ("not an expression", "#d55e00")}
CURVES_PER_CLASS = 60
STAR_COLUMNS = 5
LONGEST_STAR_TITLE = 20


def as_data_url(figure: Figure) -> str:
    svg = io.BytesIO()
    # The text stays text, so the browser draws scripts that matplotlib has no font for.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "0"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently")
        figure.savefig(
            svg, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))
        )
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()


def precision_recall(runs: Sequence[tuple[np.ndarray, np.ndarray]]) -> Figure:
    """From the targets and the decisions of each run."""
    figure = Figure((5.5, 4), layout="constrained")
    axes = figure.subplots()
    for number, (targets, decisions) in enumerate(runs, 1):
        precision, recall, _ = precision_recall_curve(targets, decisions, drop_intermediate=True)
        label = f"run {number} (AP {100 * average_precision_score(targets, decisions):.1f})"
        axes.plot(recall, precision, linewidth=1, label=label)
    axes.set(xlabel="recall", ylabel="precision", xlim=(0, 1), ylim=(0, 1.02))
    axes.legend(loc="lower left", frameon=False)
    return figure


def t_ranking(names: Sequence[str], statistics: np.ndarray) -> Figure:
    figure = Figure((5.5, 4), layout="constrained")
    axes = figure.subplots()
    axes.barh(names, abs(statistics), color=[CLASSES[bool(t > 0)][1] for t in statistics])
    axes.invert_yaxis()
    axes.set(xlabel="|t|  (blue: higher in expressions; orange: lower)")
    return figure


def andrews_curves(values: np.ndarray, targets: np.ndarray) -> Figure:
    """Each row's standardised features are the coefficients of a Fourier series."""
    angles = np.linspace(-np.pi, np.pi, 120)
    waves = [np.full_like(angles, 2**-0.5)] + [
        (np.sin if index % 2 else np.cos)((index + 1) // 2 * angles)
        for index in range(1, values.shape[1])
    ]
    curves = values @ np.array(waves)
    figure = Figure((5.5, 4), layout="constrained")
    axes = figure.subplots()
    for target, (label, colour) in CLASSES.items():
        own = curves[targets == target]
        axes.plot(
            angles,
            own[:: -(-len(own) // CURVES_PER_CLASS)].T,
            color=colour,
            alpha=0.12,
            linewidth=0.6,
        )
        axes.plot(
            angles,
            np.median(own, axis=0),
            color=colour,
            linewidth=2.5,
            zorder=3,
            label=f"median: {label}",
        )
    axes.set(xlabel="t", ylabel="f(t)", xlim=(-np.pi, np.pi))
    axes.legend(loc="upper left", frameon=False)
    return figure


def star_plot(values: np.ndarray, targets: np.ndarray, titles: Sequence[str]) -> Figure:
    """A star a row, with a ray for each feature, clockwise from the top."""
    spread = np.ptp(values, axis=0)
    lengths = 0.08 + 0.3 * (values - values.min(0)) / np.where(spread > 0, spread, 1)
    angles = np.linspace(0, 2 * np.pi, values.shape[1], endpoint=False)
    rows = -(-len(values) // STAR_COLUMNS)
    figure = Figure((5.5, 1.1 * rows))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-0.5, STAR_COLUMNS - 0.5), ylim=(0.4 - rows, 0.4))
    axes.set_axis_off()
    for index, (rays, target, title) in enumerate(zip(lengths, targets, titles, strict=True)):
        row, column = divmod(index, STAR_COLUMNS)
        colour = CLASSES[bool(target)][1]
        axes.fill(
            column + rays * np.sin(angles), rays * np.cos(angles) - row, color=colour, alpha=0.55
        )
        shown = "".join(filter(str.isprintable, title))
        shown = shown if len(shown) <= LONGEST_STAR_TITLE else shown[: LONGEST_STAR_TITLE - 1] + "…"
        axes.text(column, -row - 0.5, shown, ha="center", fontsize=7.5, parse_math=False)
    return figure
