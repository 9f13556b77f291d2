"""The worked examples. They hold data alone: every result is derived."""

from dataclasses import dataclass
from fractions import Fraction

from grader.language import N_


@dataclass(frozen=True)
class Example:
    name: str
    title: str
    columns: tuple[str, ...]  # the features, then the target
    rows: str
    lr: float  # a learning rate at which descent is stable
    digits: int = 8  # how many float64 keeps safely through its normal equations
    credit: str = ""

    @property
    def table(self) -> list[list[Fraction]]:
        return [[Fraction(cell) for cell in row.split()] for row in self.rows.split(",")]

    @property
    def X(self) -> list[list[Fraction]]:
        return [row[:-1] for row in self.table]

    @property
    def y(self) -> list[Fraction]:
        return [row[-1] for row in self.table]


EXAMPLES = {
    example.name: example
    for example in (
        Example(
            "delivery",
            N_("Delivery time by distance"),
            ("km", "minutes"),
            "1 12, 2 17, 3 16",
            lr=0.1,
        ),
        Example(
            "fuel",
            N_("Fuel economy by a car's weight, in thousands of pounds"),
            ("weight", "mpg"),
            "3.5 18, 3.69 15, 3.44 18, 3.43 16, 4.34 15, 4.42 14, 2.37 24",
            lr=0.01,
            credit=N_("Data: Google's Machine Learning Crash Course, CC BY 4.0."),
        ),
        Example(
            "three-students",
            N_("Three students' grades by study hours and homework score"),
            ("hours", "homework", "grade"),
            "10 80 85, 20 90 95, 15 85 90",
            lr=0.0001,
            digits=6,
        ),
        Example(
            "height-weight",
            N_("Body weight by height"),
            ("cm", "kg"),
            "160 56.3, 166 60.6, 172 65.1, 174 68.5, 180 75",
            lr=0.00001,
            digits=6,
        ),
    )
}
