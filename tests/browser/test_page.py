"""The HTML report, as Chromium shows it."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[2]
EVALUATE = os.environ.get("EVALUATE", ROOT / "target/debug/evaluate")
RUNS = {
    "pair": "-s testdata/results -d pca/scores-dev cnn/scores-dev --compare"
    " --group-by site --subject-table testdata/subjects.csv",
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


def figure(page, name):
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
    return middle(chart.locator(".markers[data-series='0'] path").last)


def table_value(page, metric):
    """Of the first system, in the table that has a row for each metric."""
    cell = page.locator(f"tr:has(td:first-child:text-is('{metric}')) td:nth-child(2)").last
    return cell.inner_text().split()[0]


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


def test_tab_reaches_every_control(open_page):
    page = open_page("leaderboard")
    count = page.locator("button, [data-legend], [data-hints] svg").count()
    page.evaluate("window.seen = new Set(); addEventListener('keyup', () => seen.add(document.activeElement))")
    for _ in range(count + page.locator(".scroll").count()):
        page.keyboard.press("Tab")
    assert page.evaluate("[...seen].filter((part) => part.matches('button, [data-legend], svg')).length") == count


def test_the_marker_reads_as_the_table_does(open_page):
    page = open_page("pair")
    fmr, fnmr, threshold = (table_value(page, metric) for metric in ["FMR", "FNMR", "Threshold"])
    expected = [f"False match rate: {fmr}", f"False non-match rate: {fnmr}", f"Threshold: {threshold}"]
    det = figure(page, "det")
    page.mouse.move(*threshold_marker(det))
    assert page.locator("#tip").inner_text().split("\n")[1:] == expected
    page.mouse.move(0, 0)
    det.locator("svg").focus()
    settle(page)
    page.keyboard.press("ArrowRight")
    assert page.locator("#tip").inner_text().split("\n")[1:] == expected
    page.keyboard.press("ArrowRight")
    assert page.locator("#tip").inner_text().split("\n")[1:] != expected


def test_the_readout_answers_all_along_a_curve(open_page):
    page = open_page("leaderboard")
    curve = figure(page, "roc").locator(".lines[data-series='0'] path").first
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
        x, y = middle(histogram.locator(f".ticks text[text-anchor=middle]:text-is('{label}')"))
        page.mouse.move(x, y - 30)
        low, high = page.locator("#tip").inner_text().split("\n")[1].removeprefix("Score: ").split(" to ")
        assert float(low) - 0.003 <= float(label) <= float(high) + 0.003


def test_zooming_keeps_the_readout_right(open_page):
    page = open_page("pair")
    det = figure(page, "det")
    page.mouse.move(*threshold_marker(det))
    before, curve = page.locator("#tip").inner_text(), det.locator(".lines[data-series='0'] path").last
    width = curve.evaluate("(path) => path.getBBox().width")
    page.mouse.dblclick(*threshold_marker(det))
    det.get_by_label("Zoom in").click()
    assert curve.evaluate("(path) => path.getBBox().width") == pytest.approx(4 * width, rel=0.01)
    settle(page)
    page.mouse.move(*threshold_marker(det))
    assert page.locator("#tip").inner_text() == before
    det.locator("svg").press("0")
    assert curve.evaluate("(path) => path.getBBox().width") == pytest.approx(width, rel=0.01)


@pytest.mark.parametrize(("kind", "start"), [("SVG", b"<svg"), ("PNG", b"\x89PNG")])
def test_a_plot_can_be_saved(open_page, kind, start):
    page = open_page("pair")
    with page.expect_download() as download:
        figure(page, "det").get_by_label(f"Save as {kind}").click()
    assert download.value.suggested_filename == f"det.{kind.lower()}"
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
    box = page.locator(".scroll").nth(1)
    assert box.evaluate("(box) => { box.scrollLeft = 400; return box.scrollLeft }") > 300
    assert box.locator("td").first.bounding_box()["x"] >= 0
    assert {"Threshold", "Genuine", "AUC", "FNMR at FMR 1% (%)"} <= set(box.locator("th").all_inner_texts())


def test_hiding_a_system_hides_its_groups(open_page):
    page = open_page("pair")
    det = figure(page, "det")
    det.locator("[data-legend='0']").press("Enter")
    assert det.locator("[data-series]:visible").count() == 0
    assert page.locator("figure[data-name=det]").last.locator("[data-series]:visible").count() > 0


def test_the_page_opens_with_its_verdict(open_page):
    page = open_page("pair")
    assert "cnn is better" in page.locator("h1 + .verdict").inner_text()
    assert "test of significance" in page.locator(".scroll + .caption").first.inner_text()
    assert page.locator("table:has(th:text-is('Metric')):has(td:text-is('Genuine')) button").count() == 0


def test_the_dark_theme_reaches_the_plots(open_page):
    page = open_page("pair", color_scheme="dark")
    back = page.evaluate("getComputedStyle(document.body).backgroundColor")
    assert back != "rgb(255, 255, 255)"
    assert page.locator("svg > rect").first.evaluate("(rect) => getComputedStyle(rect).fill") == back
