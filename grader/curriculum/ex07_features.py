from collections.abc import Callable
from typing import Annotated, Any

from grader.curriculum import corners
from grader.curriculum.arguments import ARRAY, Feature, Features, TrainingFeatures
from grader.curriculum.data import around_the_first, labels_of, names, rows_of
from grader.curriculum.draw import Draw, Scenario
from grader.curriculum.exercise import Argument, Chapter, Result
from grader.curriculum.slips import Given, Slip
from grader.language import N_

chapter = Chapter(
    "ex07_features",
    N_("Preparing features"),
    lesson=N_(
        "A linear model is linear in its weights, and its features can be anything: powers "
        "$x, x^2, x^3$, products $x_1 x_2$, or a column of 0 and 1 for a category.\n\n"
        "Descent is faster when the features have one scale. Standardise them with the mean "
        "$\\mu_j$ and the standard deviation $\\sigma_j$ of the training rows alone.\n\n"
        "$$z_{ij} = \\frac{x_{ij} - \\mu_j}{\\sigma_j}$$"
    ),
)


def _new_rows(draw: Draw) -> list[list[float]]:
    m = draw["m"] if "m" in draw else draw["n"] - 1
    return rows_of([draw.column(m, draw["x_scale"]) for _ in range(draw["d"])])


def _with_constant_columns(draw: Draw) -> list[list[float]]:
    first, last = (draw.random.randint(5, 30) / 4 for _ in range(2))
    return [[first, value, last] for value in draw.column(4)]  # a mean of 4 is always exact


def _scaled(c: Given, centre: Any, spread: Any) -> Any:
    return (c.X - centre) / (spread + (spread == 0))


NewRows = Annotated[
    Any, Argument(ARRAY, N_("shape (m, d): the rows to scale"), _new_rows, per_row=True)
]


@chapter.exercise(
    task=N_(
        "Scale each column of X by the mean and the standard deviation of that column in "
        "X_train. The deviation divides by n, not by n - 1. If a training column is constant, "
        "only subtract its mean. Add no small number to the deviation.\n\n"
        "    result[i, j] = (X[i, j] - mean[j]) / deviation[j]"
    ),
    returns=Result(ARRAY, N_("shape (m, d): the scaled rows")),
    by_hand={"X_train": [[1.0, 10.0], [5.0, 30.0]], "X": [[3.0, 40.0], [7.0, 0.0], [4.0, 20.0]]},
    hints=[
        N_("Both statistics come from the training rows alone. New rows must not shape them."),
        N_("You need a mean and a deviation for each column: look at the `axis` argument."),
        N_("To only centre a column is to divide it by 1. `np.where` can choose the divisor."),
    ],
    cases={
        "one-row": {"m": 1},
        "small-values": {"x_scale": 0.001},
        "mean-first": {"X_train": lambda draw: rows_of([around_the_first(draw)]), "d": 1},
        "far-from-a-dummy": {
            "X_train": lambda draw: rows_of([[0.0, 1.0, 1.0, 0.0, 1.0], draw.column(5, 0.02)]),
            "d": 2,
        },
    },
    corners={
        "balanced": {"X_train": corners.BALANCED["X"], "d": 2},
        "dummy": {"X_train": [[1.0], [1.0], [1.0], [0.0]], "d": 1},
    },
    edges={
        "constant-columns": {"X_train": _with_constant_columns, "d": 3},
        "all-constant": {"X_train": [[2.5]] * 4, "d": 1},
    },
    in_examples={"X": lambda draw: [[value + 1 for value in row] for row in draw["X_train"][:2]]},
    wrong=[
        Slip("sample-deviation", lambda c: c.right * ((c.n - 1) / c.n) ** 0.5),
        Slip("test-leak", lambda c: c.but(X_train=c.X)),
        Slip("test-leak", lambda c: c.but(X_train=c.X_train.tolist() + c.X.tolist())),
        Slip("test-leak", lambda c: _scaled(c, c.X.mean(0), c.X_train.std(0))),
        Slip("test-leak", lambda c: _scaled(c, c.X_train.mean(0), c.X.std(0))),
        Slip("wrong-axis", lambda c: _scaled(c, c.X_train.mean(), c.X_train.std())),
        Slip("wrong-axis", lambda c: _scaled(c, c.X_train.mean(0), c.X_train.std())),
        Slip("wrong-axis", lambda c: _scaled(c, c.X_train.mean(), c.X_train.std(0))),
        Slip("swapped-arguments", lambda c: c.but(X_train=c.X, X=c.X_train)),
        Slip("missing-root", lambda c: _scaled(c, c.X_train.mean(0), c.X_train.var(0))),
        Slip("sum-not-mean", lambda c: c.right / c.n**0.5),
        Slip("misplaced-root", lambda c: c.right * c.n**0.5),
    ],
)
def standardize(X_train: TrainingFeatures, X: NewRows) -> Any:
    columns = []
    for training, new in zip(zip(*X_train), zip(*X)):
        mean = sum(training) / len(training)
        variance = sum((value - mean) ** 2 for value in training) / len(training)
        columns.append([(value - mean) / (variance**0.5 or 1) for value in new])
    return rows_of(columns)


Degree = Annotated[
    int,
    Argument(
        "int",
        N_("the highest power, at least 1"),
        lambda draw: draw.random.choice((2, 3, 5)),
        measured=False,
    ),
]


@chapter.exercise(
    task=N_(
        "Make a column for each power of x, from 1 up to degree, so that a linear model can fit "
        "a curve. Leave out the column of ones.\n\n"
        "    row i = [x[i], x[i]², x[i]³, ...]"
    ),
    returns=Result(ARRAY, N_("shape (n, degree): the lowest power first")),
    by_hand={"x": [2.0, 3.0], "degree": 3},
    hints=[
        N_("Each value of x gives a row, and each power gives a column."),
        N_("The powers start at 1 and include degree, but `range` stops before its end."),
        N_("Make a list of the columns, and join them with `np.column_stack`."),
    ],
    cases={
        "degree-1": {"degree": 1},
        "degree-7": {"degree": 7, "x_scale": 0.2},
        "one-row": {"n": 1},
    },
    corners={"degree-11": {"x": [1.25, -0.75], "degree": 11}},
    in_integers={"x": lambda draw: [draw.tidy(90.5), *draw.column(3)], "degree": 5},  # past int32
    in_examples={"degree": 2},
    wrong=[
        Slip("off-by-one", lambda c: c.right[:, :-1]),
        Slip("off-by-one", lambda c: c.but(degree=c.degree + 1)),
        Slip("off-by-one", lambda c: c.but(degree=c.degree + 1)[:, 1:]),
        Slip("off-by-one", lambda c: [[1, *row] for row in c.right]),
        Slip("off-by-one", lambda c: [[1, *row[:-1]] for row in c.right]),
        Slip(None, lambda c: c.right[:, ::-1], N_("The lowest power must come first.")),
        Slip("early-return", lambda c: c.but(degree=1)),
    ],
)
def polynomial_features(x: Feature, degree: Degree) -> Any:
    return [[value**power for power in range(1, degree + 1)] for value in x]


def _other_column(draw: Draw) -> int:
    return draw.random.choice([j for j in range(draw["d"]) if j != draw["i"]] or [0])


def _column_index(draw: Any) -> Argument:
    return Argument("int", N_("a column's index, counted from 0"), draw, measured=False)


FirstColumn = Annotated[int, _column_index(lambda draw: draw.random.randrange(draw["d"]))]
SecondColumn = Annotated[int, _column_index(_other_column)]


@chapter.exercise(
    task=N_(
        "Append an interaction to X: a new last column that is column i times column j, row by "
        "row. i may equal j."
    ),
    returns=Result(ARRAY, N_("shape (n, d + 1): X, then the new column")),
    by_hand={"X": [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]], "i": 0, "j": 2},
    hints=[
        N_("`X[i]` is a row. A column needs a slice over all rows, and an index."),
        N_("The product is taken element by element, so it has n entries."),
        N_("`np.column_stack` can join a matrix and a vector into a new array."),
    ],
    cases={
        "same-column": {"d": 3, "i": 1, "j": 1},
        "later-column-first": {"d": 4, "i": 3, "j": 1},
        "one-row": {"n": 1},
    },
    corners={"dummy": {"X": [[0.0, 2.5], [1.0, 3.0]], "i": 0, "j": 0}},
    wrong=[
        Slip("swapped-outputs", lambda c: [[row[-1], *row[:-1]] for row in c.right]),
        Slip("off-by-one", lambda c: c.but(i=c.i - 1, j=c.j - 1)),
        Slip("wrong-product", lambda c: [[*row, c.right[:, -1].sum()] for row in c.X]),
        Slip("wrong-axis", lambda c: [*c.X.flat, *c.right[:, -1]]),
    ],
)
def add_interaction(X: Features, i: FirstColumn, j: SecondColumn) -> Any:
    return [[*row, row[i] * row[j]] for row in X]


def _with_unknown(position: int, near_miss: Callable[[str], str]) -> Scenario:
    def labels(draw: Draw) -> list[str]:
        known = labels_of(draw, draw["categories"])
        known[position] = near_miss(max(draw["categories"], key=len))
        draw.require(known[position] not in draw["categories"])
        return known

    return {"labels": labels}


Labels = Annotated[
    Any,
    Argument(
        ARRAY,
        N_("shape (n,): a string for each row"),
        lambda draw: labels_of(draw, draw["categories"]),
        measured=False,
        per_row=True,
    ),
]
Categories = Annotated[
    Any,
    Argument(
        "list[str]",
        N_("the k known labels, at least 2; the first is the baseline"),
        lambda draw: names(draw, draw["d"] + 1),
        measured=False,
    ),
]


def _every_category(c: Given) -> Any:
    return c.but(categories=["", *c.categories])


@chapter.exercise(
    task=N_(
        "Turn labels into columns of 0 and 1: one for each category but the first, in the order "
        "of categories. A row has a 1 in its label's column. The baseline has no column, so its "
        "rows are all 0. If a label is not in categories, raise ValueError."
    ),
    returns=Result(ARRAY, N_("shape (n, k - 1), of 0 and 1")),
    by_hand={"labels": ["bus", "walk", "car", "bus"], "categories": ["walk", "car", "bus"]},
    hints=[
        N_("With a column for every category, they would add up to the intercept's ones."),
        N_("Take the columns from categories as given. Do not sort them or read them off labels."),
        N_("Check for unknown labels first. Then comparing labels with a category gives a column."),
    ],
    cases={
        "two-categories": {"d": 1},
        "absent-category": {
            "d": 3,
            "labels": lambda draw: labels_of(draw, draw["categories"][::2]),
        },
        "absent-baseline": {"labels": lambda draw: labels_of(draw, draw["categories"][1:])},
        "absent-longer-name": {
            "categories": ["west", "hill 2", "hill"],
            "labels": ["hill", "west"],
        },
        "baseline-only": {"labels": lambda draw: draw["categories"][:1] * 3},
        "one-row": {"labels": lambda draw: draw["categories"][-1:]},
    },
    corners={"awkward-names": {"categories": corners.NAMES, "labels": corners.NAMES[::-1]}},
    edges={
        "unknown-label": _with_unknown(2, lambda name: name[:-1]),
        "unknown-first-label": _with_unknown(0, lambda name: name + "0"),
        "unknown-last-label": _with_unknown(-1, str.swapcase),
        "all-unknown": {"labels": ["nowhere", "elsewhere"]},
    },
    skip=["small-values", "large-values", "ties-and-zeros"],
    wrong=[
        Slip("off-by-one", _every_category),
        Slip(
            None,
            lambda c: _every_category(c)[:, :-1],
            N_("You leave out the last category, but the baseline is the first."),
        ),
        Slip(
            None,
            lambda c: c.but(categories=sorted(c.categories)),
            N_("You sort the categories, but their order is given."),
        ),
        Slip("ignored-argument", lambda c: c.but(categories=sorted(set(c.labels)))),
    ],
)
def one_hot(labels: Labels, categories: Categories) -> Any:
    if not set(labels) <= set(categories):
        raise ValueError("unknown label")
    return [[int(label == category) for category in categories[1:]] for label in labels]
