"""What is timed. A row of the benchmark is one job through one interface."""

from typing import Any, NamedTuple

LIBRARY, COMMAND, TORCHSERVE, DASHBOARD = ALL = ("library", "command", "torchserve", "dashboard")
PEER = "peer"
INTERFACES = (PEER, *ALL)
CROWD = 200  # cameras
STEPS = 150  # of printer training
FLOOR = "floor"  # decoding alone, which is measured beside every row


class Job(NamedTuple):
    """One feature on one input.

    Attributes:
        files: a name in `Inputs`.
        model: the one that the job uses or makes, named as the files it is made from.
        expects: the right answer. A row that gives another counts for no target.
        take: files a run. Of several runs the median counts, after a warm-up. 0 takes all at once.
        like: the job on which the peer does the same to one file, if not this one.
        crowded: in a home with `CROWD` cameras.
    """

    feature: str
    label: str
    through: tuple[str, ...]
    files: str = ""
    model: str = ""
    expects: str = ""
    take: int = 0
    like: Job | None = None
    crowded: bool = False


_LOCAL, _API, _NO_API = ALL[:2], ALL[:3], (LIBRARY, COMMAND, DASHBOARD)

IMPORT, HELP, SERVE, PAGE = (
    Job("start-up", label, (interface,))
    for interface, label in zip(ALL, ("import", "`--help`", "`serve`", "first page"), strict=True)
)
FIRST = Job("start-up", "first upload, 12 MP", (DASHBOARD,), "one", "real", "match")
ENROLL = Job("enroll", "10 × 12 MP", (PEER, *_NO_API), "real", "real")
OTHER = Job("enroll", "10 × 12 MP, the other camera", (), "other", "other")
ENROLL_10 = Job("enroll", "10 × 1 MP, simulated", (PEER, *_LOCAL), "small", "small")
ENROLL_100 = Job("enroll", "100 × 1 MP, simulated", (LIBRARY,), "many", "many")
ENROLL_LARGE = Job("enroll", "5 × 50 MP, simulated", (LIBRARY,), "large", "large")
TRAIN = Job("train", f"2 printers, {STEPS} steps, simulated", _LOCAL, "printers", "printers")
HEICS = Job("enroll", "10 × 12 MP, HEIC", (), "iphone", "iphone")
MAKERS = {job.model: job for job in (ENROLL, OTHER, HEICS, ENROLL_10, ENROLL_LARGE, TRAIN)}

CHECK = Job("verify", "12 MP original", INTERFACES, "genuine", "real", "match", 1)
_CHECK = CHECK._replace(through=_API, like=CHECK)
_SIMULATED = CHECK._replace(label="1 MP, simulated", files="small probes", model="small")
BORROWED = _CHECK._replace(label="12 MP, another make’s", files="other make", expects="mismatch")
HEIC = Job("verify", "12 MP HEIC original", (LIBRARY,), "heic", "iphone", "match", 1)
BATCH_100 = _CHECK._replace(label="100 × 12 MP", files="100 photos", take=0)
BATCH_10 = BATCH_100._replace(label="10 × 12 MP", files="10 photos", through=ALL)
NO_TORCH = Job("imports", "enroll and verify, 1 MP", (COMMAND,), "small", expects="no torch")
SLIDER = Job("slider", "heatmap opacity", (DASHBOARD,), "one", "real", "no request")
SEARCH = Job("search", "a crop", ALL, "genuine copy", "real", "match", like=CHECK)
VAIN = SEARCH._replace(
    label="another camera’s crop, shrunk",
    through=(LIBRARY,),
    files="borrowed copy",
    expects="no match",
)
IDENTIFY = Job("identify", f"12 MP among {CROWD}", ALL, "genuine", "", "match", 1, crowded=True)
EXTRACT_1, EXTRACT_10, EXTRACT_100 = (
    Job("extract", f"{n}-page scan, simulated", via, f"{n} printed", expects=f"{n} found")
    for n, via in ((1, _API), (10, _API), (100, _LOCAL))
)
PRINTER_1, PRINTER_10, PRINTER_100 = (
    Job("printer", f"{n}-page scan, simulated", via, f"{n} printed", "printers", f"{n} found")
    for n, via in ((1, ALL), (10, ALL), (100, (LIBRARY, DASHBOARD)))
)
REPORT_10 = Job("report", "10 × 12 MP", _NO_API, "10 photos", "real")
REPORT_100 = Job("report", "100 × 12 MP", (COMMAND,), "100 photos", "real")

JOBS = (
    *(IMPORT, HELP, SERVE, PAGE, FIRST),
    *(ENROLL, ENROLL_10, ENROLL_100, ENROLL_LARGE, TRAIN),
    TRAIN._replace(label="2 printers, default steps, simulated", through=(DASHBOARD,)),
    _SIMULATED,
    CHECK,
    _SIMULATED._replace(label="50 MP, simulated", files="large probe", model="large", through=ALL),
    *(HEIC, BORROWED, BATCH_10, BATCH_100, NO_TORCH),
    CHECK._replace(feature="heatmap", through=(DASHBOARD,)),
    SLIDER,
    SEARCH,
    VAIN,
    Job("compare", "2 × 12 MP", ALL, "pairs", expects="match", take=2),
    EXTRACT_1._replace(label="1-page office scan", files="scanned"),
    *(EXTRACT_1, EXTRACT_10, EXTRACT_100, PRINTER_1, PRINTER_10, PRINTER_100),
    REPORT_10._replace(label="12 MP original", files="one"),
    *(REPORT_10, REPORT_100),
    Job("start-up", f"`serve` with {CROWD} cameras", (TORCHSERVE,), crowded=True),
    IDENTIFY,
)


def answer(job: Job, results: list[dict[str, Any]]) -> str:
    """What a run's results, as `--json` gives them, come to."""
    if "codes" in results[0]:
        return f"{sum(len(each['codes']) for each in results)} found"
    findings = [each.get("finding", each) or {"verdict": "not identified"} for each in results]
    return verdicts(job, [each["verdict"] for each in findings])


def verdicts(job: Job, given: list[str]) -> str:
    if job.expects == "no match" and set(given) <= {"mismatch", "inconclusive"}:
        return job.expects
    return ", ".join(sorted(set(given)))
