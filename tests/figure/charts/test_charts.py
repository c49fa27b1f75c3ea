"""Density figures: what they show, and that nothing in them collides."""

import random

import pytest

from probtree.errors import ProbtreeError
from probtree.figure import charts as density
from probtree.figure.options import Options
from probtree.figure.scene import Line, Shape, Text
from probtree.render import FORMATS, render
from tests.figure.geometry import collisions
from tests.solve.continuous.models import solver_of

PASTILLES = ("gamma(shape=2, rate=0.2)", "poisson(x)", [7, 8, 19])
SCORES = ("normal(mean=100, sd=15)",)
AREAS = ["P(x < 81)", "P(108 < x < 113)"]


def frames(model, more="", **options):
    return density.draw(solver_of(*model, more=more), Options.read(options))


def texts(scene):
    return [item.string for item in scene.items if isinstance(item, Text)]


def washes(scene):
    return [item.points for item in scene.items if isinstance(item, Shape) and item.kind == "polygon"]


def area(points):
    return (
        abs(sum(a[0] * b[1] - b[0] * a[1] for a, b in zip(points, [*points[1:], points[0]], strict=True))) / 2
    )


def test_shaded_areas_are_labelled_and_in_proportion():
    (scene,) = frames(SCORES, highlight=[*AREAS, "x > 115"])
    assert {"P(x < 81)", "≈ 0.1026", "P(108 < x < 113)", "≈ 0.1038", "P(x > 115)", "≈ 0.1587"} <= set(
        texts(scene)
    )
    first, second, third = map(area, washes(scene))
    assert (second / first, third / first) == pytest.approx((0.10384 / 0.10264, 0.15866 / 0.10264), rel=0.01)
    assert "P(x < 81) ≈ 0.1026" in scene.alt


def test_the_update_names_its_curves_and_marks_the_interval_that_the_file_asks_for():
    (scene,) = frames(PASTILLES, more="questions: ['hdi(x, 90% | data)']")
    expected = {
        "Prior",
        "Likelihood",
        "Posterior",
        "gamma(shape=36, rate=3.2)",
        "90% HDI",
        "≈ 8.166 to 14.275",
    }
    assert {*expected, "mean = 11.25", "Data: 7, 8, 19"} <= set(texts(scene))


def test_a_posterior_with_no_mean_shows_its_median():
    (scene,) = frames(("cauchy(0, 1)", "bernoulli(x / (1 + x))", [1]))
    assert any(text.startswith("median") for text in texts(scene))


def test_steps_add_one_observation_at_a_time_and_nothing_else_moves():
    shown = frames(PASTILLES, steps=True)
    posteriors = [[t for t in texts(scene) if t.startswith("gamma") and "=2," not in t] for scene in shown]
    assert posteriors[:4] == [
        [],
        ["gamma(shape=9, rate=1.2)"],
        ["gamma(shape=17, rate=2.2)"],
        ["gamma(shape=36, rate=3.2)"],
    ]
    assert len({(scene.width, scene.height) for scene in shown}) == 1
    assert all(set(shown[0].items) <= set(scene.items) for scene in shown)
    assert set(shown[3].items) < set(shown[4].items) < set(shown[5].items)


def test_many_observations_come_in_growing_batches():
    shown = frames(("beta(1, 1)", "bernoulli(x)", [1, 0, 1] * 20), steps=True, view="posterior")
    assert [dict(scene.rows)["Posterior"] for scene in shown[:3]] == [
        "beta(2, 1)",
        "beta(2, 2)",
        "beta(4, 3)",
    ]
    assert dict(shown[-1].rows)["Data"] == "60 observations"


def test_bars_have_the_heights_of_the_probabilities():
    (scene,) = frames(("beta(1, 1)", "binomial(n=4, p=x)"), view="likelihood", at="0.5")
    bars = [item.box.height for item in scene.items if isinstance(item, Shape) and item.kind == "rect"]
    assert [bar / bars[0] for bar in bars] == pytest.approx([1, 4, 6, 4, 1])


def test_a_blank_figure_keeps_its_areas_and_gives_nothing_away():
    (sheet,) = frames(PASTILLES, blank="all", highlight=["P(x < 5)", "E(x | data)"])
    assert {"P(x < 5)", "Prior", "Data: 7, 8, 19"} <= set(texts(sheet))
    written = repr((texts(sheet), sheet.alt, sheet.rows))
    assert not any(secret in written for secret in ("0.264", "11.25", "36", "Posterior"))


def test_a_blank_figure_does_not_close_in_on_the_posterior():
    (sheet,) = frames(("normal(mean=0, sd=1)", "normal(mean=x, sd=0.01)", [1000]), blank="all")
    assert not any("999" in text for text in texts(sheet))


def test_print_has_no_colour_and_hatches_its_areas():
    (scene,) = frames(SCORES, highlight=AREAS, theme="print")
    assert {item.colour for item in scene.items if not isinstance(item, Shape)} == {"#000000"}
    assert not washes(scene)
    assert sum(isinstance(item, Line) for item in scene.items) > 40


def test_a_decimal_comma_reaches_every_number():
    (scene,) = frames(PASTILLES, decimal_comma=True)
    assert not any("." in text for text in texts(scene))
    assert "gamma(shape=36; rate=3,2)" in texts(scene)


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_carries_the_figure(format):
    written = render(frames(PASTILLES), format)
    assert written[1:4] in (b"PNG", b"PDF", b"K\x03\x04") or b"Posterior" in written


@pytest.mark.parametrize(
    ("model", "options", "cause"),
    [
        (PASTILLES, {"reverse": True}, "--reverse cannot apply to a density"),
        (PASTILLES, {"at": "2"}, "--at cannot apply"),
        (PASTILLES, {"view": "prior", "cuts": "2"}, "--cuts cannot apply"),
        (PASTILLES, {"view": "prior", "highlight": "E(x | data)"}, "is about the posterior"),
        (PASTILLES, {"view": "likelihood", "at": "-1"}, "not defined at x = -1"),
        (PASTILLES, {"view": "likelihood", "highlight": "x > 1"}, "--highlight cannot apply"),
        (PASTILLES, {"highlight": "P(data)"}, "no area or place"),
        (PASTILLES, {"highlight": "P(x < 0)"}, "probability 0"),
        (PASTILLES, {"range": "5,1"}, "a low end and a high end"),
        (PASTILLES, {"range": "0,5"}, "outside --range"),
        (PASTILLES, {"blank": "joints"}, "no branches or joints"),
        (PASTILLES, {"cuts": "10,5"}, "above the one before"),
        (PASTILLES, {"cuts": "-1"}, "leaves nothing on one side"),
        (PASTILLES, {"cuts": "5,10", "highlight": "P(x > 7 | data)"}, "not made of whole intervals"),
        (SCORES, {"view": "posterior"}, "needs data"),
        (SCORES, {"view": "likelihood"}, "needs a likelihood"),
        (SCORES, {"steps": True}, "nothing to add"),
        (("cauchy(0, 1)",), {"highlight": "E(x)"}, "does not exist"),
    ],
)
def test_an_option_that_cannot_apply_says_so(model, options, cause):
    with pytest.raises(ProbtreeError, match=cause):
        frames(model, **options)


def random_model(rng):
    def size():
        return rng.choice([0.3, 1, 2, 7, 40])

    count = rng.choice([1, 3, 50])
    return rng.choice(
        [
            (
                f"gamma(shape={size()}, rate={size()})",
                "poisson(x)",
                [rng.randrange(30) for _ in range(count)],
            ),
            (f"beta({size()}, {size()})", "binomial(n=8, p=x)", [rng.randrange(9) for _ in range(count)]),
            (
                f"cauchy(0, {size()})",
                f"normal(mean=x, sd={size()})",
                [rng.randrange(-5, 20) for _ in range(count)],
            ),
            (f"uniform(0, {20 + size()})", "uniform(0, x)", [rng.randrange(1, 20) for _ in range(count)]),
            (f"normal(mean=5, sd={size()})", "cauchy(x, 0.3)", [rng.randrange(10) for _ in range(count)]),
        ]
    )


@pytest.mark.parametrize("seed", range(24))
def test_no_text_touches_text_or_a_curve(seed):
    rng = random.Random(seed)
    marks = ["P(x > median(x))", "interval(x, 50% | data)", "median(x | data)", "median(x)"]
    options = [
        {},
        {"highlight": marks},
        {"view": "prior", "highlight": [marks[0], marks[3], "interval(x, 10%)"]},
        {"view": "posterior", "steps": True},
        {"view": "likelihood"},
        {"view": "tree"},
    ][seed % 6]
    more = "title: A title\nlabels: {x: 'The rate $x_1$ of <b>R&D</b>'}"
    look = {"theme": rng.choice(["light", "print"]), "font_size": rng.choice([9, 16, 24])}
    for scene in frames(random_model(rng), more=more, **options, **look):
        assert collisions(scene) == []
