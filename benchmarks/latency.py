"""Plots latency against load, for Attendo and for CTranslate2 behind FastAPI."""

from matplotlib.figure import Figure

from attendo.settings import Settings
from benchmarks import crowd, data
from benchmarks.peer import convert
from benchmarks.speed import peer_server
from tests.support.process import Server

CROWDS = 1, 4, 16, 32, 64


def main():
    parser = data.parser(__doc__)
    parser.add_argument("--output", default="latency.svg")
    given = parser.parse_args()
    texts = data.load(given.data, data.NEWS[0], 320).sources
    peer = peer_server(convert(given.model, Settings().cache_dir), batch_size=8)
    with Server("--model", given.model, "--cache-size", 0) as ours, peer as theirs:
        runs = [
            [crowd.run(s.url, texts[: max(40, 5 * clients)], "de", clients) for s in (ours, theirs)]
            for clients in CROWDS
        ]
    figure = Figure((7, 3.8), layout="constrained")
    axes = figure.subplots()
    for name, outcomes in zip(("Attendo", "CTranslate2"), zip(*runs, strict=True), strict=True):
        rates, medians, tails = zip(*outcomes, strict=True)
        (line,) = axes.plot(rates, medians, "o-", label=f"{name}, median")
        axes.plot(rates, tails, ":", color=line.get_color(), label=f"{name}, p99")
        for clients, *point in zip(CROWDS, rates, medians, strict=True):
            axes.annotate(clients, point, (5, -10), textcoords="offset points")
    axes.set(xlabel="Requests a second (the numbers are clients)", ylabel="Latency (ms)", xlim=0)
    axes.set_yscale("log")
    axes.yaxis.set_major_formatter("{x:.0f}")
    axes.legend()
    figure.savefig(given.output)


if __name__ == "__main__":
    main()
