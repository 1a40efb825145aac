"""The HTML report, as Chromium shows it."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
EVALUATE = os.environ.get("EVALUATE", ROOT / "target/debug/evaluate")
SETS = "-d pca/scores-dev cnn/scores-dev -e pca/scores-eval cnn/scores-eval"
RUNS = {
    "sets": f"-s testdata/results {SETS} --group-by site --subject-table testdata/subjects.csv",
    "faces": "detections -a testdata/faces/folds -d testdata/faces/cnn.txt",
    "pair": "-s testdata/results -d pca/scores-dev cnn/scores-dev --compare"
    " --group-by site --subject-table testdata/subjects.csv --order cnn --fmr 0.1,0.05,0.01",
    "leaderboard": "collect testdata/results",
}


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which(os.environ.get("CHROMIUM", "chromium")))


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    for name, arguments in RUNS.items():
        subprocess.run([EVALUATE, *arguments.split(), "--report", folder / f"{name}.html"], cwd=ROOT, check=True)
    return folder


@pytest.fixture
def open_page(browser, folder):
    errors, pages = [], []

    def open_page(name, **options):
        page = browser.new_page(**options)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((folder / f"{name}.html").as_uri())
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not errors


def unfold(page):
    page.evaluate("for (const part of document.querySelectorAll('details')) part.open = true")
    page.wait_for_function("[...document.querySelectorAll('figure')].every((each) => each.querySelector('.tools'))")


def figure(page, name):
    unfold(page)
    found = page.locator(f"figure[data-name={name}]").first
    found.scroll_into_view_if_needed()
    settle(page)
    return found


def settle(page):
    """Waits for the events of a scroll."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def middle(part):
    box = part.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def threshold_marker(chart):
    return middle(chart.locator(".view:visible .markers[data-series='0'] path").last)


def table_value(page, metric):
    """Of the first system, in the table that has a row for each metric."""
    cell = page.locator(f"tr:has(td:first-child:text-is('{metric}')) td.number:nth-child(2)").first
    return cell.text_content().split()[0]


def readout(page):
    return page.locator("#tip:visible").inner_text().split("\n")


def test_keys_still_work_after_tab_and_a_click(open_page):
    page = open_page("leaderboard")
    page.keyboard.press("Tab")
    names = page.locator("table").first.locator("td:first-child")
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    assert names.all_inner_texts() == ["pca", "cnn"]
    page.locator("th button").nth(1).click()
    assert names.all_inner_texts() == ["cnn", "pca"]
    page.keyboard.press("PageDown")
    page.wait_for_function("scrollY > 100")


def test_tab_soon_reaches_the_plot_and_then_every_control(open_page):
    page = open_page("leaderboard")
    controls = "button, summary, .view > svg, :checked"
    count = page.locator(controls).locator("visible=true").count()
    page.evaluate("window.seen = new Set(); addEventListener('keyup', () => seen.add(document.activeElement))")
    for _ in range(count + page.locator(".scroll:visible").count()):
        page.keyboard.press("Tab")
    assert page.evaluate("(controls) => [...seen].filter((part) => part.matches(controls)).length", controls) == count
    assert page.evaluate("[...seen].findIndex((part) => part.matches('svg'))") < 8


def test_the_marker_reads_as_the_table_does(open_page):
    page = open_page("pair")
    fmr, fnmr, threshold, eer = (table_value(page, metric) for metric in ["FMR", "FNMR", "Threshold", "EER"])
    expected = [f"False match rate: {fmr}", f"False non-match rate: {fnmr}", f"Threshold: {threshold}", f"EER: {eer}"]
    det = figure(page, "det")
    page.mouse.move(*threshold_marker(det))
    assert readout(page)[2:] == expected
    page.mouse.move(0, 0)
    det.locator(".view:visible svg").focus()
    settle(page)
    page.keyboard.press("ArrowRight")
    assert readout(page)[2:] == expected
    page.keyboard.press("ArrowRight")
    assert readout(page)[2:] != expected


@pytest.mark.parametrize("name", ["det", "roc"])
def test_the_keyboard_visits_the_points_of_the_table_and_none_that_contradicts_them(open_page, name):
    page = open_page("pair")
    figure(page, name).locator(".view:visible svg").focus()
    settle(page)
    seen = []
    for key in ["ArrowLeft"] * 60 + ["ArrowRight"] * 120:
        page.keyboard.press(key)
        seen.append(tuple(readout(page)))
    for metric in (f"FNMR at FMR {rate}%" for rate in (1, 5, 10)):
        value = table_value(page, metric)
        (point,) = {lines for lines in seen if lines[1] == f"{metric}: {value}"}
        assert name == "roc" or point[3] == f"False non-match rate: {value}"
        assert {lines[2] for lines in seen if lines[1] == point[2]} <= {point[3]}
    assert all(len(lines[-1]) < len("Threshold: 0.12345678") for lines in seen if lines[-1].startswith("Threshold"))


@pytest.mark.parametrize(("label", "rate"), [("10", "0.1"), ("100", "0.01"), ("10,000", "0.0001")])
def test_an_operating_point_is_what_the_command_gives_for_that_target(open_page, label, rate):
    page = open_page("sets")
    page.get_by_label(label, exact=True).check()
    command = [EVALUATE, *RUNS["sets"].split(), "--far-value", rate, "--format", "json"]
    results = json.loads(subprocess.run(command, cwd=ROOT, check=True, capture_output=True).stdout)["results"]
    rows = page.locator("[data-target]:visible tbody tr").all()
    for row, result in zip(rows, [result for result in results if result["set"] == "eval"], strict=True):
        name, threshold, accepts, rejects = row.locator("td").all_inner_texts()
        metrics = result["metrics"]
        assert f"{metrics['false_matches']} of {metrics['impostor']:,}" in accepts
        assert f"{metrics['false_non_matches']} of {metrics['genuine']}" in rejects
        assert name == result["group"] or float(threshold.split()[0]) == pytest.approx(metrics["threshold"], rel=1e-5)
        assert ("too few trials" in accepts) == (metrics["impostor"] < 1 / float(rate))


def test_the_readout_answers_all_along_a_curve(open_page):
    page = open_page("leaderboard")
    curve = figure(page, "roc").locator(".view:visible .lines[data-series='0'] path").first
    for share in range(2, 100, 6):
        at = curve.evaluate(
            """(path, share) => {
                const { x, y } = path.getPointAtLength(share * path.getTotalLength());
                return new DOMPoint(x, y).matrixTransform(path.getScreenCTM()).toJSON();
            }""",
            share / 100,
        )
        page.mouse.move(at["x"], at["y"])
        assert "True match rate" in page.locator("#tip:visible").inner_text()


def test_a_bar_gives_its_own_range(open_page):
    page = open_page("pair")
    histogram = figure(page, "hist")
    for label in ["0", "0.2", "0.4"]:
        x, y = middle(histogram.locator(f".view:visible .ticks text[text-anchor=middle]:text-is('{label}')"))
        page.mouse.move(x, y - 30)
        low, high = page.locator("#tip").inner_text().split("\n")[1].removeprefix("Score: ").split(" to ")
        assert float(low) - 0.003 <= float(label) <= float(high) + 0.003


def test_zooming_keeps_the_readout_right(open_page):
    page = open_page("pair")
    det = figure(page, "det")
    page.mouse.move(*threshold_marker(det))
    before, curve = page.locator("#tip").inner_text(), det.locator(".view:visible .lines[data-series='0'] path").last
    width = curve.evaluate("(path) => path.getBBox().width")
    page.mouse.dblclick(*threshold_marker(det))
    det.get_by_label("Zoom in").click()
    assert curve.evaluate("(path) => path.getBBox().width") == pytest.approx(4 * width, rel=0.01)
    settle(page)
    page.mouse.move(*threshold_marker(det))
    assert page.locator("#tip").inner_text() == before
    det.locator(".view:visible svg").press("0")
    assert curve.evaluate("(path) => path.getBBox().width") == pytest.approx(width, rel=0.01)


@pytest.mark.parametrize(("run", "name"), [("pair", "roc"), ("pair", "det"), ("faces", "pr")])
def test_the_buttons_keep_a_curve_in_view_with_round_ticks_outside_the_frame(open_page, run, name):
    page = open_page(run)
    chart = figure(page, name)
    for _ in range(5):
        chart.get_by_label("Zoom in").click()
        is_in_view, ticks = chart.evaluate(
            """(figure) => {
                const chart = charts.find(({ svg }) => figure.contains(svg));
                const { zoom } = chart, [left, , , bottom] = chart.frame;
                const place = nearestOnCurves(chart, zoom.unzoomed(zoom.middle())).place;
                const isOutside = ({ x, y, width }) => x + width < left || y > bottom;
                const texts = [...zoom.ticks.querySelectorAll("text")];
                const ticks = texts.map((text) => [text.textContent, isOutside(text.getBBox())]);
                return [zoom.isInside(zoom.shown(place)), ticks];
            }"""
        )
        assert is_in_view and len(ticks) >= 4
        assert all(
            is_outside and len(text.split("e")[0].replace(".", "").strip("0")) <= 3 for text, is_outside in ticks
        )


def test_zooming_out_reaches_the_start_of_a_curve(open_page):
    page = open_page("faces")
    roc = figure(page, "roc")
    lowest = "(view) => JSON.parse(view.dataset.hints).axes[1].values[0]"
    assert roc.locator(".view:visible").evaluate(lowest) > 0
    roc.get_by_label("Zoom out").click()
    assert roc.locator(".view:visible").evaluate(lowest) == 0
    roc.get_by_label("Reset the zoom").click()
    assert roc.locator(".view:visible").evaluate(lowest) > 0


@pytest.mark.parametrize(("kind", "start"), [("SVG", b"<svg"), ("PNG", b"\x89PNG")])
def test_a_plot_can_be_saved(open_page, kind, start):
    page = open_page("sets")
    with page.expect_download() as download:
        figure(page, "det").get_by_label(f"Save as {kind}").click()
    assert download.value.suggested_filename == f"det-evaluation-set.{kind.lower()}"
    assert Path(download.value.path()).read_bytes().startswith(start)


def test_a_tap_leaves_the_readout_until_the_page_scrolls(open_page):
    page = open_page("pair", has_touch=True, is_mobile=True, viewport={"width": 380, "height": 700})
    page.touchscreen.tap(*threshold_marker(figure(page, "det")))
    settle(page)
    assert table_value(page, "FMR") in page.locator("#tip:visible").inner_text()
    page.evaluate("scrollBy(0, 50)")
    settle(page)
    assert page.locator("#tip").is_hidden()


def test_a_row_keeps_its_name_on_a_phone(open_page):
    page = open_page("leaderboard", viewport={"width": 380, "height": 700})
    unfold(page)
    box = page.locator("details .scroll").first
    assert box.evaluate("(box) => { box.scrollLeft = 400; return box.scrollLeft }") > 300
    assert box.locator("td").first.bounding_box()["x"] >= 0
    assert {"Threshold", "Genuine", "AUC", "FNMR at FMR 1% (%)"} <= set(box.locator("th").all_inner_texts())


def test_a_phone_shows_each_verdict_beside_its_metric_and_has_a_legend_to_tap(open_page):
    page = open_page("pair", has_touch=True, is_mobile=True, viewport={"width": 390, "height": 700})
    entry = figure(page, "det").locator("button[data-legend='0']")
    assert min(entry.bounding_box()[side] for side in ("width", "height")) >= 44
    entry.tap()
    assert entry.get_attribute("aria-pressed") == "false"
    verdict = page.locator(".comparison td:nth-child(2)").first.bounding_box()
    assert verdict["x"] + verdict["width"] <= 390 == page.evaluate("document.documentElement.scrollWidth")


def test_hiding_a_system_hides_its_groups(open_page):
    page = open_page("pair")
    page.locator("button[data-legend='0']").press("Enter")
    unfold(page)
    panels = page.locator("details figure[data-name=det]")
    assert panels.first.locator("[data-series]:visible").count() == 0
    assert panels.last.locator("[data-series]:visible").count() > 0


def test_the_first_screen_has_the_bad_news_then_the_leaderboard_and_the_plot(open_page):
    page = open_page("pair", viewport={"width": 1280, "height": 800})
    verdicts = page.locator("h1 + .verdicts li").all_inner_texts()
    assert verdicts[0].startswith("pca is worse than cnn in") and "EER" in verdicts[0]
    assert any(each.startswith("cnn has the best EER: 2.497%") for each in verdicts)
    assert any("the group south has the highest rate of false rejects: 15.000% (9/60)" in each for each in verdicts)
    for part in (".lead table", ".lead .view:visible"):
        box = page.locator(part).bounding_box()
        assert box["y"] + box["height"] < 800
    assert page.locator("table:has(th:text-is('Metric')):has(td:text-is('Genuine')) button").count() == 0


def test_the_dark_theme_reaches_the_plots(open_page):
    page = open_page("pair", color_scheme="dark")
    back = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert back != "rgb(255, 255, 255)"
    assert page.locator("svg > rect").first.evaluate("(rect) => getComputedStyle(rect).fill") == back
