"""Times the review desk with 2,000 numbers, and counts the actions that take a paper to release.

    python benchmarks/desk.py            # the times
    python benchmarks/desk.py PAPER...   # the actions

Each PAPER is a folder whose SOURCE.json lists its `manuscripts` and `evidence`. On a copy, a script
takes every fix, accepts every risk and approves every gate. It reads nothing, so its count is the
least that an owner needs. A click, a key and a typed reason are one action each. Unix only.
"""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright
from speed import invent

# From an event to the first frame in which its result is drawn.
TIMED = """async (act) => {
  const started = performance.now();
  document.querySelector(act).click();
  while (document.querySelector("[aria-busy=true]")) await new Promise((go) => setTimeout(go));
  await new Promise((go) => requestAnimationFrame(() => setTimeout(go)));
  return performance.now() - started;
}"""


@contextmanager
def desk(browser, folder, manuscripts, evidence):
    settings = f"manuscript = {json.dumps(manuscripts)}\nevidence = {json.dumps(evidence)}\n"
    (folder / "claimlock.toml").write_text(f'venue = "generic"\n{settings}')
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "claimlock", "open", "--no-browser"]
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdin=theirs, stdout=theirs)
    os.close(theirs)
    try:
        with os.fdopen(ours) as screen, browser.new_page() as page:
            link = re.search(r"http\S+", screen.readline())[0]
            served = time.perf_counter()
            page.set_default_timeout(300_000)
            page.goto(link)
            page.wait_for_selector("#pane h2")
            print(f"  start {served - started:.1f} s, page {time.perf_counter() - served:.1f} s")
            yield page
    finally:
        process.kill()
        process.wait()


def speed(browser, scratch):
    study = invent(scratch / "many", 2000, 40_000)[0]
    paper = study.folder / "main.tex"
    paper.write_text(paper.read_text().replace(r"\begin{doc", r"\title{Many}\begin{doc"))
    print("A generated paper")
    with desk(browser, study.folder, study.manuscripts, study.evidence) as page:
        print(f"  {page.evaluate('state.view.numbers.length')} numbers")
        clicks = [page.evaluate(TIMED, f'[data-id="{at}"]') for at in range(0, 2000, 40)]
        print(f"  a click: median {statistics.median(clicks):.0f} ms, most {max(clicks):.0f}")
        for at, name in enumerate(page.get_by_role("tab").all_inner_texts(), 1):
            print(
                f"  tab {name.split()[0]}: {page.evaluate(TIMED, f'#tabs :nth-child({at})'):.0f} ms"
            )
        page.keyboard.press("g")
        print(f"  approving a gate: {page.evaluate(TIMED, '.footer .primary'):.0f} ms")
        page.get_by_role("button", name="G1 Scope, approved").wait_for()
        page.get_by_role("button", name=re.compile(r"\d mismatch")).click()
        page.wait_for_selector("[data-key=f]")
        print(f"  a fix, checked again: {page.evaluate(TIMED, '[data-key=f]'):.0f} ms")


def actions(page):
    done, pane, waited = Counter(), page.locator("#pane"), 0.0

    def take(pattern, what):
        nonlocal waited
        found = pane.get_by_role("button", name=re.compile(pattern), disabled=False)
        if not found.count():
            return False
        found.first.click()
        done[what] += 1
        if page.locator("#dialog").is_visible():
            page.get_by_label("Reason").fill("read")
            page.keyboard.press("Enter")
            done[what] += 2
        started = time.perf_counter()
        page.wait_for_selector("[aria-busy=true], #dialog[open]", state="detached")
        waited += time.perf_counter() - started
        return not page.locator("#notice.failed").count()

    take("^Write the evidence", "fixes")
    take("^Open G", "moving")
    steps = {r"^Approve \d": "bindings", r"^Accept \d": "risks by kind"}
    steps |= {"^Accept this": "single risks", "^Approve$": "gates and sections"}
    while any(take(pattern, what) for pattern, what in steps.items()):
        pass
    released = take("^Release$", "release")
    left = "; ".join(
        pane.locator(".group:has(> summary .bad) li p:first-child").all_text_contents()
    )
    print(f"  {done.total()} actions: {dict(done)}; {waited:.0f} s of waiting")
    print("  released" if released else f"  stopped at {pane.locator('h2').inner_text()}: {left}")


def main():
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        if not sys.argv[1:]:
            speed(browser, Path(name))
        for paper in map(Path, sys.argv[1:]):
            print(paper.name)
            copy = Path(
                shutil.copytree(paper, Path(name, paper.name), copy_function=shutil.copyfile)
            )
            for folder in (copy, *(each for each in copy.rglob("*") if each.is_dir())):
                folder.chmod(0o755)
            about = json.loads((copy / "SOURCE.json").read_bytes())
            with desk(browser, copy, about["manuscripts"], about["evidence"]) as page:
                words = len(page.locator("#paper").inner_text().split())
                print(f"  {words} words, {page.evaluate('state.view.numbers.length')} numbers")
                actions(page)


if __name__ == "__main__":
    main()
