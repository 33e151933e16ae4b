"""A site's first run, a second after two paragraphs have changed, and a check.

python -m benchmarks.sites [--target pt] [flags of attendo translate]
"""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SITES = Path(os.environ["ATTENDO_DATA"]) / "sites"

CHANGES = {
    "mkdocs/intro.md": ("The last step of the setup process", "The final step of the setup"),
    "hugo/_index.md": ("Feel free to update this content", "Please improve this page"),
}


def run(label, site, flags):
    def cpu():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    command = [sys.executable, "-c", "from attendo.cli import main; main()", "translate"]
    before, start = cpu(), time.perf_counter()
    subprocess.run(
        [*command, site / "en", "--source", "en", "-o", site / "out", *flags],
        check=True,
        capture_output=True,
    )
    print(f"{label}: {time.perf_counter() - start:.2f} s, {cpu() - before:.2f} s of CPU")


def lines(folder):
    pages = (path for path in folder.rglob("*.md*"))
    return {(path, *line) for path in pages for line in enumerate(path.read_text().split("\n"))}


def main():
    with tempfile.TemporaryDirectory() as folder:
        site, flags = Path(folder), sys.argv[1:] or ["--target", "pt"]
        for page in SITES.rglob("*.md*"):
            copy = site / "en" / page.relative_to(SITES)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(page, copy)
        run("First run", site, flags)
        for page in (site / "out").rglob("*.md*"):
            page.write_text(page.read_text().replace(".\n\n", ", corrected.\n\n"))
        corrected = lines(site / "out")
        for name, change in CHANGES.items():
            page = site / "en" / name
            page.write_text(page.read_text().replace(*change))
        run("Two paragraphs changed", site, flags)
        count = sum("corrected" in text for *_, text in corrected)
        print(f"Lines that changed, beside {count} corrections:")
        for *_, text in sorted(lines(site / "out") - corrected):
            print(f"  {text[:90]}")
        run("Check", site, [*flags, "--check"])
        size = sum(page.stat().st_size for page in (site / "out").rglob("*.md*"))
        print(f"Record: {(site / 'out/.attendo.json').stat().st_size:,} bytes for {size:,}")


if __name__ == "__main__":
    main()
