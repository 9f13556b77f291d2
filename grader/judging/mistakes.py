"""The mistakes that the judge can name, and what it tells a beginner about each."""

from typing import NamedTuple

from grader.language import N_


class Mistake(NamedTuple):
    title: str
    advice: str  # what happened, why it is wrong and where to look; never the solution


MISTAKES = {
    "sum-not-mean": Mistake(
        N_("A sum where a mean is needed"),
        N_(
            "You add up over the rows but never divide by their number, so the result grows "
            "with the data. Look for the 1/n. The mean of a dot product divides nothing, "
            "because a dot product is one number already."
        ),
    ),
    "mean-not-sum": Mistake(
        N_("A mean where a sum is needed"),
        N_(
            "You divide by a count where the formula has a plain sum, so that term is too "
            "small. Look for a mean, or a division by n, that the task does not ask for."
        ),
    ),
    "wrong-divisor": Mistake(
        N_("Divided by the wrong count"),
        N_(
            "A mean divides once, by the number of values that went into the sum. Yours uses "
            "another count. Check what you divide by, and its brackets: `1/2*n` is not `1/(2*n)`."
        ),
    ),
    "factor-of-two": Mistake(
        N_("A factor of 2 lost or added"),
        N_(
            "A factor of 2 is missing or extra. Some books halve the MSE and others do not, so "
            "their formulas cannot be mixed. Compare each 2 in your code with the task."
        ),
    ),
    "sign-flipped": Mistake(
        N_("A flipped sign"),
        N_(
            "Something points the opposite way. A residual is observed minus predicted, and "
            "descent moves against the gradient. Check each minus sign and each comparison."
        ),
    ),
    "missing-root": Mistake(
        N_("A root is missing"),
        N_(
            "A quantity is still raised to a power, so it has the wrong unit. Look for the "
            "place where the formula takes a root, or has no square."
        ),
    ),
    "extra-root": Mistake(
        N_("A root too many"),
        N_(
            "You take a root where the formula keeps the square. A norm and a standard "
            "deviation each have a root built in. Look for one that the task does not ask for."
        ),
    ),
    "misplaced-root": Mistake(
        N_("The root is in the wrong place"),
        N_(
            "You take the root too early. The root of a sum is not the sum of the roots, nor "
            "can a division move outside it. Check what stands inside the root's brackets."
        ),
    ),
    "missing-abs": Mistake(
        N_("Opposite signs cancel"),
        N_(
            "Negative values keep their sign, so they cancel positive ones. Each value needs "
            "its absolute value or its square before anything is added up or compared."
        ),
    ),
    "caret-power": Mistake(
        N_("`^` is not a power"),
        N_("In Python, `^` combines the bits of two integers. A power is written `**`."),
    ),
    "broadcast-column": Mistake(
        N_("A column met a flat array"),
        N_(
            "An array of shape (n, 1) met one of shape (n,), and NumPy paired every row with "
            "every other in an n-by-n table. Print the shapes, and look for a reshape."
        ),
    ),
    "wrong-shape": Mistake(
        N_("Right values, wrong shape"),
        N_(
            "Your values are right, but they are not arranged as the task asks, so code that "
            "uses them would go wrong. Compare what you return with the task's Returns."
        ),
    ),
    "wrong-axis": Mistake(
        N_("The wrong axis"),
        N_(
            "You work along the rows where the columns are meant, or the reverse, or on the "
            "whole table at once. `axis=0` gives a value for each column, and `axis=1` one for "
            "each row."
        ),
    ),
    "wrong-product": Mistake(
        N_("The wrong kind of product"),
        N_(
            "`*` multiplies element by element, whereas `@` is the matrix product, whose inner "
            "sizes must agree. Write down the shapes in each product, and check each `.T`."
        ),
    ),
    "swapped-outputs": Mistake(
        N_("Results in the wrong order"),
        N_(
            "The right values are in the wrong order, so a caller would take one for another. "
            "Follow the order in the task. The intercept, and its column of ones, come first."
        ),
    ),
    "swapped-arguments": Mistake(
        N_("Two arguments trade places"),
        N_(
            "You use one argument where another belongs, and here their roles differ. Follow "
            "each name from the `def` line through your formula."
        ),
    ),
    "missing-intercept": Mistake(
        N_("The intercept is left out"),
        N_(
            "Your code leaves out the intercept, as if every line went through the origin. "
            "Check that b, or its column of ones, takes part at every step."
        ),
    ),
    "sequential-update": Mistake(
        N_("One parameter moved too early"),
        N_(
            "One parameter's gradient is taken after another has moved, so the two belong to "
            "different points. Find the whole gradient first. Mind that `old = w` is no copy."
        ),
    ),
    "stale-gradient": Mistake(
        N_("The gradient is never renewed"),
        N_(
            "Later steps use a gradient from an earlier point, but the slope changes as you "
            "move. Check that the loop works it out again from the newest b and w."
        ),
    ),
    "accumulator-not-reset": Mistake(
        N_("A running total carries over"),
        N_(
            "A total still holds earlier values when you start adding to it again. Look at "
            "where it is set to zero: that must happen each time a new total begins."
        ),
    ),
    "off-by-one": Mistake(
        N_("One too few, or one too many"),
        N_(
            "A count or a boundary is out by one. `range` and slices start at 0 and stop "
            "before their end. Follow a tiny example by hand, and watch the first and last items."
        ),
    ),
    "early-return": Mistake(
        N_("Returned too early"),
        N_(
            "Only the first round of the loop counts, because `return` ends the whole "
            "function at once. Check how far your `return` is indented."
        ),
    ),
    "ignored-argument": Mistake(
        N_("An argument has no effect"),
        N_(
            "Your result does not follow one of the arguments. Look for a fixed value, or a "
            "variable from outside the function, that stands in its place."
        ),
    ),
    "dropped-batch": Mistake(
        N_("The short last batch is skipped"),
        N_(
            "When the batch size does not divide the number of indices, those left over get "
            "no step. Check where your loop stops: `//` rounds down."
        ),
    ),
    "mutates-input": Mistake(
        N_("An argument was changed"),
        N_(
            "You changed the caller's own data, which would spoil whatever they do next. `-=`, "
            "`.sort()` and assigning to an element all work in place. Work on a new array."
        ),
    ),
    "integer-dtype": Mistake(
        N_("Wrong for integers"),
        N_(
            "It is right for floats, but not for the same numbers as integers. An integer "
            "array cannot hold fractions, and `copy` and `zeros_like` keep that type. Look at "
            "the arrays that you write into."
        ),
    ),
    "inverts-singular": Mistake(
        N_("A singular matrix cannot be inverted"),
        N_(
            "With dependent columns, AᵀA has no inverse. Rounding often hides that, so the "
            "determinant is not exactly 0, and `inv` and `solve` may or may not raise. Use a "
            "method that works for any rank."
        ),
    ),
    "not-minimum-norm": Mistake(
        N_("A best fit, but not the shortest"),
        N_(
            "Your theta has the least loss, but a shorter one fits just as well. Centring the "
            "data or dropping a column picks another one. The intercept counts towards the length."
        ),
    ),
    "penalised-intercept": Mistake(
        N_("The intercept is penalised"),
        N_(
            "Your penalty shrinks b as well as the weights, so the fit would depend on where "
            "y's zero lies. Look at the entry of the penalty matrix that belongs to b."
        ),
    ),
    "test-leak": Mistake(
        N_("The test rows leak in"),
        N_(
            "Something that should be learnt from the training rows is taken from the new "
            "ones, so the model has seen its test. Check which rows each statistic or fit uses."
        ),
    ),
    "sample-deviation": Mistake(
        N_("n - 1 where n is needed"),
        N_(
            "A variance, deviation or covariance divides by n - 1, where n is needed. `np.cov`, "
            "`statistics.stdev` and pandas do so unless told otherwise. Look for `ddof`."
        ),
    ),
    "unhandled-edge": Mistake(
        N_("A special case is not handled"),
        N_(
            "It is right on ordinary data, but not on a special case that the task describes. "
            "Read what should happen then, and test for that case."
        ),
    ),
    "hard-coded": Mistake(
        N_("Right only for particular data"),
        N_(
            "Your code fits particular examples, or their size, and not data in general. Work "
            "out every value and every size from the arguments."
        ),
    ),
    "rounded": Mistake(
        N_("The result is rounded"),
        N_(
            "Rounding throws away digits that later steps need. Return the full value, and "
            "round only when you print."
        ),
    ),
    "no-return": Mistake(
        N_("Nothing is returned"),
        N_(
            "The function ends without returning its result, so the caller gets None. Printing "
            "only shows a value. Check that every way through the function reaches a `return`."
        ),
    ),
    "banned-call": Mistake(
        N_("A call that is ruled out"),
        N_("This assignment asks you to work that step out yourself, not hand it to a library."),
    ),
}

# One of these in a helper can look like another in its caller: a mean for a sum, then n twice.
_OF_SCALE = {
    *("sum-not-mean", "mean-not-sum", "wrong-divisor", "factor-of-two", "sample-deviation"),
    *("missing-root", "extra-root", "misplaced-root"),
}


def are_unrelated(one: str | None, other: str | None) -> bool:
    """Whether both are known, and neither could be a symptom of the other."""
    return bool(one and other) and one != other and not {one, other} <= _OF_SCALE
