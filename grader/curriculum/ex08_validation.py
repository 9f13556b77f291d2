import math
from typing import Annotated, Any

from grader import symbolic
from grader.curriculum import corners
from grader.curriculum.arguments import ARRAY, NUMBER, Observed, Predicted, TrainingFeatures
from grader.curriculum.data import labels_of, names, observations, rows_of
from grader.curriculum.draw import Draw
from grader.curriculum.exercise import Argument, Chapter, Result
from grader.curriculum.slips import Given, Slip, scaled, through_origin
from grader.language import N_

chapter = Chapter(
    "ex08_validation",
    N_("Validating a model"),
    lesson=N_(
        "A model looks better on the rows that it was fitted to than on new ones. So fit it "
        "to a training set, and measure it on a separate test set $T$.\n\n"
        "$$\\mathrm{MSE}_T = \\frac{1}{|T|} \\sum_{i \\in T} (y_i - \\hat y_i)^2$$\n\n"
        "Split the rows as the model will be used: by time if it is to predict the future, "
        "and by group if it is to meet new groups. Then look at where it is wrong, and at "
        "which rows lie outside all that it has seen."
    ),
)

SPLIT = Result(
    "tuple[np.ndarray, np.ndarray]",
    N_("(train, test): two arrays of row indices, each in any order"),
    ("train", "test"),
    "indices",
)
SPLIT_SLIPS = [
    Slip(
        "wrong-shape",
        lambda c: tuple([row in rows for row in range(c.n)] for rows in c.right),
        N_("You returned masks of True and False, but the row numbers are asked for."),
    ),
    Slip("off-by-one", lambda c: tuple(rows + 1 for rows in c.right)),
    Slip("test-leak", lambda c: (list(range(c.n)), c.right[1])),
]


def _split(in_test: list[bool]) -> tuple[list[int], list[int]]:
    rows = range(len(in_test))
    return [i for i in rows if not in_test[i]], [i for i in rows if in_test[i]]


def _times(draw: Draw) -> list[float]:
    times = draw.column(draw["n"], 10 * draw["y_scale"])
    draw.require(len(set(times)) == len(times) and times[-1] != max(times))
    return times


Times = Annotated[
    Any,
    Argument(ARRAY, N_("shape (n,): each row's time; distinct, unsorted"), _times, per_row=True),
]
TestSize = Annotated[
    int,
    Argument(
        "int",
        N_("how many rows to test on, from 1 to n - 1"),
        lambda draw: draw.random.choice([k for k in range(2, draw["n"]) if 2 * k != draw["n"]]),
        measured=False,
    ),
]


@chapter.exercise(
    task=N_(
        "Split the rows by time, so that a model is tested on its future. The n_test latest rows "
        "are the test set, and all others the training set. Return row numbers, counted from 0."
    ),
    returns=SPLIT,
    by_hand={"times": [30.0, 10.0, 50.0, 20.0, 40.0], "n_test": 2},
    hints=[
        N_("The latest rows may stand anywhere in the array. You need their positions."),
        N_("`np.argsort` gives the row numbers from the earliest to the latest."),
        N_("Cut that list in two, with n_test entries after the cut."),
    ],
    cases={
        "one-test-row": {"n_test": 1},
        "one-training-row": {"n_test": lambda draw: draw["n"] - 1},
        "timestamps": {"times": lambda draw: [1.7e9 + time / 10 for time in _times(draw)]},
    },
    corners={"ends-in-place": {"times": [1e-5, 4e-5, 2e-5, 3e-5, 5e-5], "n_test": 2}},
    skip=["ties-and-zeros"],
    wrong=[
        *SPLIT_SLIPS,
        Slip(
            None,
            lambda c: c.but(times=-c.times),
            N_("You test on the earliest rows, not the latest."),
        ),
        Slip("off-by-one", lambda c: c.but(n_test=c.n_test + 1)),
        Slip("off-by-one", lambda c: c.but(n_test=c.n_test - 1)),
    ],
)
def time_split(times: Times, n_test: TestSize) -> Any:
    return _split([sum(other > time for other in times) < n_test for time in times])


Groups = Annotated[
    Any,
    Argument(
        ARRAY,
        N_("shape (n,): each row's group, a string"),
        lambda draw: labels_of(draw, names(draw, min(draw["n"] - 1, draw["d"] + 1))),
        measured=False,
        per_row=True,
    ),
]


def _some_groups(draw: Draw, count: int = 2) -> list[str]:
    return draw.random.sample(sorted(set(draw["groups"])), count)


TestGroups = Annotated[
    Any,
    Argument(
        "list[str]", N_("the groups to test on; some may not occur"), _some_groups, measured=False
    ),
]


@chapter.exercise(
    task=N_(
        "Split the rows by group, so that no group is on both sides. The rows whose group is in "
        "test_groups are the test set, and all others the training set. Return row numbers, "
        "counted from 0."
    ),
    returns=SPLIT,
    by_hand={"groups": ["ann", "bo", "ann", "cy", "bo"], "test_groups": ["bo"]},
    hints=[
        N_("Ask of each row whether its group is one of the test groups."),
        N_("`np.isin` answers that for all rows at once, with True and False."),
        N_("`np.flatnonzero` turns such a mask into row numbers, and `~` negates a mask."),
    ],
    cases={
        "one-test-group": {"test_groups": lambda draw: _some_groups(draw, 1)},
        "absent-group": {"test_groups": lambda draw: ["nowhere", *_some_groups(draw)]},
        "no-test-rows": {"test_groups": ["nowhere"]},
        "longer-name": {"test_groups": lambda draw: [max(draw["groups"], key=len) + " east"]},
        "shorter-name": {"groups": ["hill 2", "hill", "west", "hill"], "test_groups": ["hill"]},
    },
    corners={
        "awkward-names": {
            "groups": corners.NAMES,
            "test_groups": [*corners.NAMES[1:3], corners.NAMES[4]],
        },
        "as-many-names": {"groups": ["west", "hill", "west"], "test_groups": ["nowhere", "hill"]},
    },
    skip=["small-values", "large-values", "ties-and-zeros"],
    wrong=SPLIT_SLIPS,
)
def group_split(groups: Groups, test_groups: TestGroups) -> Any:
    return _split([group in test_groups for group in groups])


def _test_rows(draw: Draw) -> list[list[float]]:
    m = draw["m"] if "m" in draw else draw["n"] + draw.random.choice((-1, 2))
    return rows_of([draw.column(m, draw["x_scale"]) for _ in range(draw["d"])])


def _targets(about: str, rows: str) -> Argument:
    return Argument(ARRAY, about, lambda draw: observations(draw, draw[rows]))


TrainingTargets = Annotated[Any, _targets(N_("shape (n,): their observed values"), "X_train")]
TestRows = Annotated[Any, Argument(ARRAY, N_("shape (m, d): the test rows"), _test_rows)]
TestTargets = Annotated[Any, _targets(N_("shape (m,): their observed values"), "X_test")]


TWO_ROWS = {"d": 1, "X_train": [[0.5], [2.5]], "y_train": [1.0, 4.0]}


def _test_errors(c: Given, theta: Any) -> Any:
    return c.y_test - symbolic.predictions(c.X_test, theta)


def _fit(c: Given) -> Any:
    fitted = symbolic.Regression.of(c.X_train.tolist(), c.y_train.tolist()).minimisers.shortest
    return list(map(float, fitted))


def _pooled(c: Given) -> Any:
    X, y = c.X_train.tolist() + c.X_test.tolist(), [*c.y_train.tolist(), *c.y_test.tolist()]
    return c.but(X_train=X, y_train=y)


def _scaled_apart(c: Given) -> Any:
    """Each set is standardized by its own means and deviations."""
    scores = (c.X_test - c.X_test.mean(0)) / c.X_test.std(0)
    return c.but(X_test=scores * c.X_train.std(0) + c.X_train.mean(0))


@chapter.exercise(
    task=N_(
        "Measure a model on rows that it has not seen. Fit an intercept and weights to the "
        "training rows by least squares; there is just one solution. Then return the MSE of "
        "that model's predictions for the test rows."
    ),
    returns=NUMBER,
    by_hand={
        "X_train": [[0.0], [1.0], [2.0]],
        "y_train": [1.0, 3.0, 5.0],
        "X_test": [[3.0], [4.0]],
        "y_test": [8.0, 6.0],
    },
    hints=[
        N_("There are three steps: fit, predict, measure. The test rows play no part in the fit."),
        N_("Both sets of rows need the column of ones."),
        N_("Your `solve_normal_equations`, `predict` and `mse` each do one of the steps."),
    ],
    cases={
        "one-test-row": {"m": 1},
        **dict.fromkeys(
            ("fuel", "height-weight"),
            {
                "X_train": lambda draw: draw["X"][:-2],
                "y_train": lambda draw: draw["y"][:-2],
                "X_test": lambda draw: draw["X"][-2:],
                "y_test": lambda draw: draw["y"][-2:],
            },
        ),
    },
    corners={
        "same-rows": {**TWO_ROWS, "y_train": [1.5, 1.5], "X_test": TWO_ROWS["X_train"]},
        "below-zero": {**TWO_ROWS, "X_test": [[-4.0], [2.0]]},
        "only-ones": {**TWO_ROWS, "X_test": [[1.0]]},
    },
    wrong=[
        Slip("test-leak", lambda c: c.but(X_train=c.X_test, y_train=c.y_test)),
        Slip("test-leak", _pooled),
        Slip("test-leak", _scaled_apart),
        Slip("test-leak", lambda c: c.but(X_test=c.X_test - c.X_test.mean(0) + c.X_train.mean(0))),
        *scaled("sum-not-mean", lambda c: len(c.y_test)),
        *scaled(
            "wrong-divisor",
            lambda c: len(c.y_test) / c.n,
            lambda c: len(c.y_test) / (len(c.y_test) - 1),
        ),
        Slip("extra-root", lambda c: c.right**0.5),
        Slip("missing-abs", lambda c: _test_errors(c, _fit(c)).mean() ** 2),
        Slip("missing-intercept", lambda c: (_test_errors(c, [0, *_fit(c)[1:]]) ** 2).mean()),
        Slip(
            "missing-intercept",
            lambda c: (_test_errors(c, [0, *through_origin(c.X_train, c.y_train)]) ** 2).mean(),
        ),
        Slip(
            "swapped-arguments",
            lambda c: c.but(X_train=c.X_test, y_train=c.y_test, X_test=c.X_train, y_test=c.y_train),
        ),
    ],
)
def holdout_mse(
    X_train: TrainingFeatures, y_train: TrainingTargets, X_test: TestRows, y_test: TestTargets
) -> Any:
    theta = symbolic.Regression.of(X_train, y_train).minimisers.shortest
    return symbolic.Regression.of(X_test, y_test).mse(theta)


def _on_a_grid(draw: Draw) -> list[list[float]]:
    """Sums of quarters are exact in binary, so every way to test an end of a range agrees."""
    return [[value if draw.whole else round(value * 4) / 4 for value in row] for row in _rows(draw)]


def _rows(draw: Draw) -> list[list[float]]:
    return rows_of([draw.column(draw["n"], max(1, draw["x_scale"])) for _ in range(draw["d"])])


def _one_sign_each(draw: Draw) -> list[list[float]]:
    """Cutting the fraction off an end then widens the range: upwards in one, downwards in one."""
    rows = [[first - 12, second + 12] for first, second in _on_a_grid(draw)]
    below, above = zip(*rows)
    draw.require(draw.whole or (max(below) % 1 and min(above) % 1))
    return rows


def _probing_rows(draw: Draw) -> list[list[float]]:
    """Rows inside the ranges, at their ends, just past one end, and past two."""
    columns = list(zip(*draw["X_train"]))
    lows, highs = list(map(min, columns)), list(map(max, columns))
    if draw.whole:  # the outermost integers that are inside
        lows, highs = list(map(math.ceil, lows)), list(map(math.floor, highs))
    number = round if draw.whole else float
    margin = 1 if draw.whole else 2**-20 if draw["x_scale"] < 1 else 0.25

    def row(*ends: tuple[int, float]) -> list[float]:
        values = [
            low + (high - low) * draw.random.randint(1, 7) / 8 for low, high in zip(lows, highs)
        ]
        return [number(dict(ends).get(j, value)) for j, value in enumerate(values)]

    first, some, last = 0, draw.random.randrange(len(columns)), len(columns) - 1
    below = [(j, lows[j] - margin) for j in (first, some, last)]
    above = [(j, highs[j] + margin) for j in (first, some, last)]
    rows = [row(), *(row(end) for end in dict.fromkeys(below + above))]
    rows += [row(below[0], above[-1]), row(above[0], above[-1])]
    if "example" not in draw:  # whose data are not on the grid
        rows += [row(*enumerate(lows)), row(*enumerate(highs))]
    draw.random.shuffle(rows)
    return rows


KnownRows = Annotated[Any, Argument(ARRAY, N_("shape (n, d): the training rows"), _on_a_grid)]
RowsToJudge = Annotated[
    Any, Argument(ARRAY, N_("shape (m, d): the rows to judge"), _probing_rows, per_row=True)
]


def _outside(c: Given, axis: int | None = 0) -> Any:
    return (c.X_train.min(axis) > c.X) | (c.X_train.max(axis) < c.X)


@chapter.exercise(
    task=N_(
        "Flag the rows of X at which a prediction would be an extrapolation: some feature lies "
        "below that feature's least value in X_train, or above its greatest. The ends of the "
        "range count as inside."
    ),
    returns=Result(ARRAY, N_("shape (m,): True or False for each row of X"), form="flags"),
    by_hand={"X_train": [[1.0, 10.0], [3.0, 20.0]], "X": [[2.0, 15.0], [3.0, 10.0], [2.0, 5.0]]},
    hints=[
        N_("Each feature has a range of its own, taken over the training rows."),
        N_("Compare all of X with the lows and with the highs. `|` joins two arrays of flags."),
        N_("One feature outside is enough: look up `np.any`, and mind its `axis`."),
    ],
    cases={
        "delivery": {"X": [[10.0], [2.5], [3.0]]},
        "one-row": {"X": lambda draw: _probing_rows(draw)[:1]},
        "constant-and-negative": {
            "X_train": lambda draw: [[2.5, row[0] - 12] for row in _on_a_grid(draw)]
        },
    },
    corners={"zero-outside": {"X_train": [[1.0], [2.5]], "X": [[0.0], [2.0]]}},
    in_examples={"X": _probing_rows},
    in_integers={"X_train": _one_sign_each, "d": 2},
    wrong=[
        Slip("wrong-axis", lambda c: _outside(c, None).any(1)),
        Slip("wrong-axis", lambda c: _outside(c).any(0)),
        Slip("wrong-axis", lambda c: _outside(c).any()),
        Slip("wrong-shape", _outside),
        Slip("wrong-shape", lambda c: c.right.nonzero()[0]),
        Slip("test-leak", lambda c: c.but(X_train=c.X)),
        Slip("swapped-arguments", lambda c: c.but(X_train=c.X, X=c.X_train)),
        Slip(
            None, lambda c: ~c.right, N_("You flag the rows inside the range, not those outside.")
        ),
        Slip(None, lambda c: _outside(c).all(1), N_("One feature outside its range is enough.")),
        Slip(
            None,
            lambda c: ((c.X_train.min(0) >= c.X) | (c.X_train.max(0) <= c.X)).any(1),
            N_("The ends of the range count as inside."),
        ),
    ],
)
def is_extrapolation(X_train: KnownRows, X: RowsToJudge) -> Any:
    columns = list(zip(*X_train))
    return [not all(min(seen) <= x <= max(seen) for x, seen in zip(row, columns)) for row in X]


def _each_group(mistake: str, factor: Any) -> Slip:
    def model(c: Given) -> Any:
        sizes = {group: (c.groups == group).sum() for group in c.right}
        return {group: mean * factor(sizes[group], c) for group, mean in c.right.items()}

    return Slip(mistake, model)


@chapter.exercise(
    task=N_(
        "Find the mean residual, y - y_pred, of each group. A model can be right on average, and "
        "yet too high for one group and too low for another."
    ),
    returns=Result(
        "dict[str, float]", N_("a dict from each group to its mean residual"), form="mapping"
    ),
    by_hand={"y": [5.0, 3.0, 9.0], "y_pred": [4.0, 6.0, 6.0], "groups": ["ann", "bo", "ann"]},
    hints=[
        N_("Find all residuals first, with their signs. Then average them group by group."),
        N_("`np.unique` lists the groups. Comparing groups with one of them gives a mask."),
        N_("Each group is divided by its own number of rows."),
    ],
    cases={
        "one-group": {"groups": lambda draw: names(draw, 2)[:1] * draw["n"]},
        "ties-and-zeros": {  # one group's residuals run 2, -2, 2, 1
            "y": lambda draw: [float(draw.random.randint(-9, 9)) for _ in range(5)],
            "y_pred": lambda draw: [y - r for y, r in zip(draw["y"], (2, 0, -2, 2, 1))],
            "groups": ["west", "east", "west", "west", "west"],
        },
    },
    corners={
        "never-too-low": {**corners.OF_ERRORS["never-too-low"], "groups": ["west", "west", "east"]}
    },
    in_examples={"d": 1},
    wrong=[
        _each_group("sign-flipped", lambda size, c: -1),
        _each_group("sum-not-mean", lambda size, c: size),
        _each_group("wrong-divisor", lambda size, c: size / c.n),
        _each_group("wrong-divisor", lambda size, c: size / len(c.right)),
        Slip("early-return", lambda c: dict([min(c.right.items())])),
    ],
)
def mean_residual_by_group(y: Observed, y_pred: Predicted, groups: Groups) -> Any:
    members: dict[str, list[Any]] = {}
    for group, residual in zip(groups, symbolic.residuals(y, y_pred)):
        members.setdefault(group, []).append(residual)
    return {group: sum(values) / len(values) for group, values in members.items()}
