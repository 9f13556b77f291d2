import re

import numpy as np
import pytest

from grader import KitError, explain, verify


@pytest.fixture
def show(page):
    """Opens some HTML, and fails the test if it raises an error or asks for anything."""
    trouble = []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: trouble.append(request.url))
    yield page.set_content
    assert not trouble


def descent(X, y, b, w, lr, steps, factor=2):
    losses = [np.mean((y - b - X @ w) ** 2)]
    for _ in range(steps):
        residuals = y - b - X @ w
        b, w = b + lr * factor * residuals.mean(), w + lr * factor * X.T @ residuals / len(y)
        losses.append(np.mean((y - b - X @ w) ** 2))
    return b, w, losses


def test_the_slider_moves_three_plots_side_by_side(page, show, linreg, tmp_path):
    assert linreg("explain", "fuel", "--html", tmp_path / "fuel.html")[0] == 0
    show((tmp_path / "fuel.html").read_text(encoding="utf-8"))
    assert page.locator("math mfrac").first.is_visible()
    boxes = [plot.bounding_box() for plot in page.locator(".descent svg").all()]
    assert len(boxes) == 3 and len({box["y"] for box in boxes}) == 1

    def drawn():
        return [path.get_attribute("d") for path in page.locator("[data-moving] path").all()]

    before = drawn()
    page.get_by_role("slider").fill("5")
    assert "MSE = 42.1721" in page.locator(".readout").inner_text()
    assert len(before) == 5 and all(old != new for old, new in zip(before, drawn()))
    page.get_by_role("button", name="Play").click()
    page.locator("output", has_not_text=re.compile("^5$")).wait_for()


def test_a_converged_path_ends_on_the_star(page, show):
    show(explain("delivery", steps=1000).to_html())
    page.get_by_role("slider").fill("1000")
    dot = page.locator('[data-moving="path-reference-dot"] path').bounding_box()
    star = page.locator(".descent svg").last.locator("g[clip-path] use").bounding_box()
    for start, size in (("x", "width"), ("y", "height")):
        assert dot[start] + dot[size] / 2 == pytest.approx(star[start] + star[size] / 2, abs=2)


def test_a_diverging_run_leaves_the_plot(page, show):
    show(explain("height-weight", lr=0.01, steps=500).to_html())
    page.get_by_role("slider").press("End")
    assert "off the plot" in page.locator(".readout").inner_text()


def test_the_valley_fits_a_phone(page, show):
    page.set_viewport_size({"width": 360, "height": 700})
    show(explain("three-students").to_html())
    assert page.locator("svg text", has_text="(75, 1, 0)").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_names_stay_text(page, show, linreg, csv):
    names = ["<img src=x>", "$\\frac{$ 身高", "[red]\x1b[2J"]
    path = csv(",".join(names) + "\n1,2,3\n2,4,5\n3,6,9\n")
    show(explain(path)._repr_html_())
    assert page.locator("img").count() == 0
    assert page.locator("svg text", has_text=names[0]).count() == 1
    assert page.locator("math", has_text=names[1]).count() > 0
    output = linreg("explain", path)[1]
    assert "[red]\\x1b[2J" in output and "\x1b" not in output


def test_outputs_in_one_notebook_keep_their_own_sliders(page, show):
    fit = explain("delivery", steps=10)
    outputs = fit, fit.compare(descent), verify("delivery", [1, 2])
    show("".join(output._repr_html_() for output in outputs))
    page.get_by_role("slider").last.fill("3")
    assert page.locator("output").all_inner_texts() == ["1", "3"]
    assert "b = 3.12089" in page.locator(".readout.own").inner_text()


def test_comparing_a_descent():
    fit = explain("fuel", steps=20)
    path, losses = fit.descent.path, fit.descent.losses
    pairs = [(b, np.array(w)) for b, *w in path]
    for own in (descent, path, np.array(path), pairs, losses, (*pairs[-1], losses)):
        assert "follows the reference" in str(fit.compare(own))
    assert "at step 1." in str(fit.compare(lambda *given: descent(*given, factor=1)))
    assert "before any step" in str(fit.compare(losses[1:]))
    with pytest.raises(KitError, match="not a descent"):
        fit.compare(lambda *given: None)


@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([5], [0]),
        ([0, 0], [1, 2]),
        ([1e-90, 2e-90, 4e-90], [1e90, 3e90, 2e90]),
        ([10**30, 10**30 + 1], [7, 7]),
    ],
)
@pytest.mark.filterwarnings("error")
def test_degenerate_data_still_draw(show, page, X, y):
    show(explain(X, y, steps=2).to_html())
    assert page.locator(".descent.ready svg").count() == 3
