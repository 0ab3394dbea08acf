"""In Chromium, no page logs an error, scrolls sideways or has a serious axe finding."""

import os

import pytest

from links import pages_of

ENTRIES = "chapters/troubleshooting"
# Short pages where they will do, since axe takes a second for each thousand elements.
SAMPLE = {
    "index.html": "phone served light",
    "chapters/coalescing.html": "phone disk dark",
    f"{ENTRIES}/index.html": "desktop served light",
    f"{ENTRIES}/invalid-global-access.html": "desktop disk light",
    f"{ENTRIES}/sycl-non-uniform-work-groups.html": "phone served dark",
    "docs/teaching.html": "phone disk light",
    "api/reduce.html": "desktop disk dark",
    "search.html?q=exclusive_scan": "desktop served dark",
    "slides/num-items.html": "desktop served light",
}
# A step's folded diff and a figure's steps are checked in books of their own, by
# test_site_changes.py and test_site_frames.py.
COMPONENTS = (
    *("book-listing", "book-explorer", "linenos", "hll", "book-wrong", "book-changed"),
    *("book-terminal", "highlight-console", "book-benchmark", "book-svg"),
    *("book-frames", "book-exercise", "book-timetable", "book-symptom-box"),
    *("sd-dropdown", "sd-tab-set", "sig", "math", "slides"),
)
# Between them, the two ways of a pair cover both widths, both sources and both themes.
PAIRS = (
    ("phone disk dark", "desktop served light"),
    ("phone served light", "desktop disk dark"),
)
SHARES = 8  # so that parallel workers can divide the pages


@pytest.mark.parametrize(("name", "way"), SAMPLE.items())
def test_a_page_of_the_sample_has_no_fault(open_site, faults_of, need, name, way):
    if name.startswith("slides/"):
        need("revealjs")
    assert not (faults := faults_of(open_site(name, way), way)), "\n".join(faults)


def test_the_front_page_fits_a_phone_when_its_speeds_are_stale(open_site, faults_of):
    page = open_site("index.html", "phone")
    speeds = page.locator(".book-speeds strong > .book-value:not(:has(.book-doubt))")
    mark = ' <span class="book-doubt">[stale recording]</span>'
    speeds.evaluate_all("(all, mark) => all.forEach(e => e.innerHTML += mark)", mark)
    assert page.locator(".book-speeds strong .book-doubt").count() >= 6
    assert not (faults := faults_of(page, "phone")), "\n".join(faults)


def test_the_sample_has_every_kind_of_component(whole_site, need):
    need("revealjs")
    text = "".join((whole_site / name.partition("?")[0]).read_text() for name in SAMPLE)
    classes = {
        c for p in text.split(' class="')[1:] for c in p.partition('"')[0].split()
    }
    assert set(COMPONENTS) - classes == set()


@pytest.mark.skipif(
    "WARPBOOK_RELEASE" not in os.environ,
    reason="every page in Chromium needs ./book test --release",
)
@pytest.mark.parametrize("share", range(SHARES))
def test_no_page_has_a_fault(whole_site, visit, faults_of, share):
    names = pages_of(whole_site)[share::SHARES]
    assert names
    faults = []
    for way in PAIRS[share % len(PAIRS)]:
        try:
            with visit("index.html", way) as page:  # a window costs more than a page
                site = page.url.removesuffix("index.html")
                for name in names:
                    page.goto(site + name)
                    faults += [f"{name}, {way}: {f}" for f in faults_of(page, way)]
        except AssertionError as logged:
            faults.append(f"{way}: {logged}")
    assert not faults, "\n".join(faults)


def test_faults_are_found_even_behind_a_fold(open_site, faults_of):
    page = open_site("genindex.html", "phone")
    page.locator("article").evaluate(
        """article => article.innerHTML = `<details><summary>More</summary>
          ${"<p>Dark</p>".repeat(9)}<p style="color: #bbb">Pale</p>
          <p style="width: 350px">Wide</p><img src="_static/favicon.svg">
          <div style="overflow: auto"><nobr>${"Out of reach. ".repeat(9)}</nobr></div>
        </details>`"""
    )
    faults = faults_of(page, "phone")
    assert {fault.split(":")[0].split(" px ")[-1] for fault in faults} == {
        *("too wide at 320", "color-contrast"),
        *("image-alt", "scrollable-region-focusable"),
    }
