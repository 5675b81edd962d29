"""Tells which numbers are no results of this paper."""

import math
import re

from claimlock.checks.tracer.reading import Reading, is_shared_power
from claimlock.manuscript.model import Passage
from claimlock.manuscript.text import CITATION, OPAQUE

_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:[a-z]{1,6}\b|\b\.?)"
_PART = re.compile(
    r"(?i)(?:\b(?:sec(?:tion)?|fig(?:ure)?|tab(?:le)?|eqn?|equation|appendix|chapter"
    r"|algorithm|theorem"
    r"|lemma|definition|panel|page|pp?\.|line|listing|ref|vol|no\.|note|footnote|item"
    r"|rule|protocol)s?\.?|[§#])"
    r" ?\(?(?:S?[\d.]+[a-z]?(?:,|–|-|,? and| to) ?)*$"
)
_NUMBERED = re.compile(
    r"(?i)\b(?:experiment|study|phase|stage|step|run|model|type|class|level|group|case"
    r"|scenario|grade"
    r"|day|week|wave|round|layer|chromosome|cluster|site|task|version|release|top"
    r"|hypothesis|tier)s?[ -]"
    r"(?:\d+(?:,|–|,? and) ?)*$"
)
_THRESHOLD = re.compile(
    r"(?i)(?:α|alpha|threshold|cut-?off|significance level|level of significance|tolerance)"
    r"(?: (?:level|value|was|is|set|to|at|of))* ?[=<>≤≥]? ?$"
)
_DEFINES = re.compile(
    r"(?i)\b(?:considered|deemed|regarded|defined|denotes?|indicates?|marks?|threshold"
    r"|criterion|set at)\b|\* ?p ?[<≤]"
)
_SETTING = re.compile(
    r"(?i)\b(?:learning rate|batch size|decay|momentum|dropout|seeds?|epochs?|hidden"
    r"|layers?|dimensions?"
    r"|iterations?|timesteps?|steps|folds?|temperature of|set (?:\w+ ){0,4}(?:to|at)"
    r"|fixed|assum\w+|chosen?"
    r"|default|hyper-?parameters?|we (?:use|set|train|sample|split)d?|initiali[sz]\w+"
    r"|cores?|GPUs?|v?CPUs?"
    r"|RAM|resolution|radius|threshold|targets?|budget|scale of|Likert|aged|grant|funded)\b"
)
_SET_TO = re.compile(
    r"(?i)(?:\b(?:learning rate|batch size|decay(?: rate)?|momentum|dropout(?: rate)?"
    r"|random seed)(?: of| was| is|:| ?=)?"
    r"|\b(?:set|fixed) (?:to|at)) ?(?:[\d.]+(?:,| or| and) )*$"
)
_SET_SYMBOL = re.compile(r"[βγεηλτ](?:_?\w{0,3}) ?= ?$")
_DURATION = re.compile(r"[ -](?:week|day|month|year)s?\b")
_RESULT_WORDS = re.compile(
    r"(?i)(?<!\bto )\b(?:achiev|reach|obtain|found|find|observ|yield|result(?:s|ed|ing) in|improv"
    r"|reduc|increas"
    r"|decreas|outperform|took|takes|scor(?:ed|es)|measur(?:ed)|estimat(?:ed|es)|show(?:s"
    r"|ed)|gain|retain"
    r"|exclud|enrol|recruit|includ(?:ed)|accura|faster|slower|correlat|averag|mean\b|median)"
)
_SAMPLED = re.compile(
    r"(?i)\b(?:exclu(?:ded|sions?)|enroll?ed|recruited|retained|leaving|withdrew)\b"
)
_OWN_WORK = re.compile(r"(?i)\b(?:we|our|ours|this (?:paper|work|study)|here)\b")
_BACKGROUND = re.compile(
    r"(?i)introduction|background|related|prior work|literature|motivation|preliminar"
)
_METHODS = re.compile(
    r"(?i)method|set-?up|setting|implementation|material|procedure|protocol|design|configuration"
    r"|parameter|assumption|training details|approach|architecture"
    r"|experimental(?: section| details)?$|apparatus|stimul|synthesis|observations$|user study$"
)
_RESULTS = re.compile(r"(?i)result|abstract|conclu|discussion|finding|summary|evaluation|ablation")
_BACK_MATTER = re.compile(
    r"(?i)acknowledg|funding|availability|contribution[s]? statement|author contrib"
    r"|competing|conflicts? of"
    r"|ethic|licen[cs]e|abbreviations|keywords"
)


def never_a_result(reading: Reading) -> str:
    """Why the way that a number is written rules out a result; "" if it does not."""
    numeral = reading.numeral
    before, after, written = numeral.before, numeral.after, numeral.written
    whole = written.isdecimal()
    if is_shared_power(numeral):
        return "part of another number"
    if re.search(r"\[TBD:[^\[\]]*$", numeral.text.plain[: numeral.start]):
        return "placeholder"  # which is reported as a whole
    if numeral.written.startswith("10.") and re.match(r"/\S*[A-Za-z.]", after):
        return "name"  # a DOI
    if re.match(r"\.\d", after) or re.search(
        r"\d\.$|\b(?i:version|ver\.) $|[A-Za-z] \(?v\.? $", before
    ):
        return "version"
    if _PART.search(before) and not numeral.unit and reading.role != "p":
        return "part of the paper"
    if re.match(
        r"(?i) ?% (?:CI|CrI|HDI|confidence|credible|bootstrap|interval|significance)", after
    ) or (written in ("1", "5", "10") and re.match(r" ?(?:%|per ?cent) level\b", after)):
        return "confidence level"
    if whole and (re.search(rf"{_MONTH} $", before) or re.match(rf" {_MONTH}|:\d\d\b", after)):
        return "date"
    if re.match(r"(?:st|nd|rd|th)\b", after) or re.search(r"\d:$", before):
        return "ordinal"
    glued = re.search(r"(?:[A-Za-z][-_/@]|\w_|[A-Za-z]\d*\.)$", before)
    if glued and reading.head is None and not re.search(r"\d ?\w*[-/]$|%-$", before):
        return "name"
    suffix = re.match(r"[A-Za-z]+", after)
    if suffix and whole and not (numeral.unit or reading.derived or numeral.magnitude != 1):
        return "name"
    if (
        whole
        and int(written) < 30
        and re.search(r"(?:^|[ :;,])\($|^$", before)
        and re.match(r"\) \w", after)
    ):
        listed = re.findall(r"(?:^|[ (])\(?(\d)\) ", numeral.text.plain)
        if len(listed) > 1 or written == "1" or not before.strip("( "):
            return "list item"
    threshold = _THRESHOLD.search(before)
    reliability = (
        re.search(r"(?i)(?:α|alpha)\W*(?:of |was )?$", before)
        and numeral.digits > 1
        and numeral.value > 0.2
    )
    if (threshold and not reliability) or (
        reading.role == "p"
        and reading.bound in ("<", ">")
        and numeral.digits == 1
        and (
            _DEFINES.search(before[-40:] + after[:50]) or re.search(r"n\.?s\.?:? ?p ?[>≥]", before)
        )
    ):
        return "threshold"
    return ""


def is_year(reading: Reading) -> bool:
    numeral = reading.numeral
    counted = re.search(r"\b[nN] ?= ?$", numeral.before)
    return (
        bool(re.fullmatch(r"1[89]\d\d|20\d\d|2100", numeral.written))
        and not (numeral.unit and numeral.unit.dimension != "s")
        and not counted
    )


def likely_no_result(reading: Reading, passage: Passage) -> str:
    """Why a number that traces to nothing is probably no result; "" if it reads as one."""
    numeral = reading.numeral
    plain, before = numeral.text.plain, numeral.before
    section = " ".join(passage.section)
    if is_year(reading):
        return "year"
    if passage.kind in ("heading", "front", "code") or _BACK_MATTER.search(
        passage.section[-1] if passage.section else ""
    ):
        return "not prose"
    if passage.kind == "equation":
        return "formula"
    if (
        numeral.spelled
        and not (numeral.unit and numeral.unit.dimension == "%")
        and not reading.derived
    ):
        return "small count"
    name = re.search(r"(?<=\S) ([A-Z][\w+-]*|[a-z]+[A-Z]\w*) $", before)
    if (
        not numeral.unit
        and reading.role == "value"
        and (
            (_NUMBERED.search(before) and numeral.step == 1)
            or (
                name
                and numeral.value >= 1
                and not _RESULT_WORDS.search(before[-40:])
                and not reading.derived
            )
        )
    ):
        return "name or version"
    if is_cited(passage) or re.match(r"[^,;]{0,30}\breported (?:by|in) [A-Z]", numeral.after):
        return "a cited work's figure"
    reported = reading.symbol in ("t", "F", "z", "d", "r", "M") and numeral.step < 1
    if (
        reading.role in ("p", "spread", "freedom")
        or reading.head
        or reading.end > numeral.end
        or reported
    ):
        return ""
    if _SET_TO.search(before) or (
        _DURATION.match(numeral.after)
        and numeral.step == 1
        and re.search(r"\b(?:after|for|every|within|at) $", before)
    ):
        return "setting"
    result = bool(_RESULT_WORDS.search(before[-60:] + numeral.after[:25])) or reading.derived
    in_results = bool(_RESULTS.search(section)) and not _METHODS.search(passage.section[-1])
    most = 3 if numeral.step >= 1 and (not in_results or _is_power_of_two(numeral.value)) else 2
    if (
        _SETTING.search(before[-35:] + " " + numeral.after[:14])
        and not result
        and numeral.digits <= most
    ):
        return "setting"
    if (
        _METHODS.search(section)
        and not in_results
        and (_SET_SYMBOL.search(before) or (_is_power_of_two(numeral.value) and numeral.step == 1))
    ):
        return "setting"
    in_results |= passage.kind == "caption" or " than " in plain
    if (
        not result
        and not in_results
        and numeral.digits <= 2
        and not (
            reading.unit
            and reading.unit.dimension == "%"
            and 10 < numeral.value < 99
            and numeral.value % 5
        )
        and not (reading.counts and _SAMPLED.search(plain))
        and (_METHODS.search(section) or _BACKGROUND.search(section))
    ):
        return "setting"
    if (
        numeral.step >= 1
        and not result
        and not numeral.unit
        and numeral.value in (0, 1, 2)
        and plain
    ):
        return "small count"
    if (
        numeral.digits == 1
        and not result
        and re.search(r"[=∈×<>≤≥] ?[\[({]?$", before)
        and not re.search(r"\b[nN] ?= ?$", before)
    ):
        return "setting"
    return ""


def _is_power_of_two(value: float) -> bool:
    return value >= 128 and math.log2(value).is_integer()


def is_cited(passage: Passage) -> bool:
    """Whether the sentence reports another work rather than this one."""
    plain = passage.text.plain
    section = " ".join(passage.section)
    attributed = re.search(
        (
            r"(?i)\breport(?:s|ed)\b|according to|et al\.|(?:prior|earlier|recent) (?:work"
            r"|stud)|previous(?:ly)?\b"
        ),
        plain,
    )
    sourced = CITATION in plain or (OPAQUE in plain and passage.kind == "footnote")
    if _OWN_WORK.search(plain):
        return False
    if sourced:
        return (
            bool(attributed and attributed[0] != "et al.")
            or not _RESULTS.search(section)
            or bool(re.search(r"(?i)discussion", section))
        )
    return bool(attributed) and (
        passage.kind == "footnote"
        or bool(_BACKGROUND.search(section))
        or ("et al" in plain and not _RESULTS.search(section))
    )


def describes_setup(caption: str, section: tuple[str, ...]) -> bool:
    """Whether a table lists what went into the study rather than what came out."""
    inputs = re.search(
        r"(?i)parameter|assumption|setting|configuration|specification|notation|grid\b", caption
    )
    return bool(inputs) and not re.search(
        r"(?i)result|estimate|performance|accura|best|error", caption
    )
