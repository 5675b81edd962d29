"""A venue is data: one of the shipped files, or `venues/NAME/venue.toml` with its template."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, ValidationError

from claimlock.core import limits
from claimlock.core.errors import InputError
from claimlock.core.files import read_bytes, read_source, require_version
from claimlock.core.project import Project

FOLDER, DEFINITION, FORMAT = "venues", "venue.toml", 1
SHIPPED = Path(__file__).parent.parent / FOLDER
GENERIC = SHIPPED / "generic.toml"
_IN_BRIEF = re.compile(
    r"(?im)^[-*# \t]*(?:target )?(?:venue|journal|conference)"
    r"\**(?::\**[ \t]*|[ \t\r]*\n\s*)([^#\s].*)"
)
_TexName = Annotated[str, Field(pattern=r"^\w[\w./+-]*$")]
_Headings = tuple[Annotated[str, Field(pattern=r"^[^|]*\w[^|]*(\|[^|]*\w[^|]*)*$")], ...]


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Citations(_Table):
    style: _TexName = "plainnat"
    numeric: bool = False


class Limits(_Table):
    pages: PositiveInt | None = None
    count_references: bool = True
    abstract_words: PositiveInt | None = None
    keywords: PositiveInt | None = None


class Rules(_Table):
    """The content of a venue's file. A heading may list other wordings after `|`."""

    format: int
    name: str
    document_class: _TexName = Field(alias="class")
    options: str = ""
    columns: Literal[1, 2] = 1
    preamble: str = ""
    title_block: str = ""
    sections: _Headings = ()
    statements: _Headings = ()
    citations: Citations = Citations()
    limits: Limits = Limits()


class Venue(Rules):
    path: Path
    template: tuple[tuple[str, bytes], ...] = ()  # the other files in its folder

    @property
    def has_layout(self) -> bool:
        """Without one, each manuscript keeps its own."""
        return self.document_class != "article" or bool(self.options or self.preamble)


def venue_name(project: Project) -> str:
    """As the settings or the brief give it. It may be any text, such as a journal's name."""
    brief = project.root / "brief.md"
    inside = brief.is_file() and not brief.is_symlink()
    text = re.sub(r"(?s)<!--.*?-->", "", read_source(brief).text) if inside else ""
    found = _IN_BRIEF.search(text)
    return (project.setting("venue", "") or (found[1] if found else "")).strip()


def known_venues(root: Path) -> dict[str, Path]:
    """Each venue's file, by its name in lower case. The project's own hide shipped ones."""
    own = sorted((root / FOLDER).glob(f"[!.]*/{DEFINITION}"))
    shipped = {path.stem: path for path in sorted(SHIPPED.glob("*.toml"))}
    return shipped | {path.parent.name.lower(): path for path in own}


def venue_of(project: Project, name: str = "") -> Venue:
    """The venue called `name`, or else the project's, for which any unknown name is generic."""
    known = known_venues(project.root)
    if name and name.lower() not in known:
        help = f"choose from {', '.join(known)}, or use `claimlock venue add`"
        raise InputError(f"there is no venue `{name}`", help=help)
    path = known.get((name or venue_name(project)).lower(), GENERIC)
    return read_venue(path, project.root)


def template_files(project: Project) -> dict[str, bytes]:
    """The files of the project's venue, if it is its own, by their path in the project."""
    path = known_venues(project.root).get(venue_name(project).lower())
    if path is None or path.parent == SHIPPED:
        return {}
    files = _folder(path.parent, project.root)
    return {f"{FOLDER}/{path.parent.name}/{name}": data for name, data in files.items()}


def read_venue(path: Path, root: Path) -> Venue:
    files = {} if path.parent == SHIPPED else _folder(path.parent, root)
    text = read_source(path).text
    try:
        fields = tomllib.loads(text)
        require_version(fields.get("format"), FORMAT, path)
        rules = Rules.model_validate(fields)
    except tomllib.TOMLDecodeError as error:
        at = re.search(r"line (\d+)", str(error))
        help = "correct that line; LaTeX goes between ''' and '''"
        message = f"the venue is not valid TOML: {error}"
        raise InputError(message, file=path, line=at and int(at[1]), help=help) from error
    except ValidationError as error:
        fault = error.errors()[0]
        keys = [key for key in fault["loc"] if isinstance(key, str)]
        at = re.search(rf"(?m)^[ \t\[]*{re.escape(keys[-1])}\b", text)
        raise InputError(
            f"`{'.'.join(keys)}`: {fault['msg'][0].lower()}{fault['msg'][1:]}",
            file=path,
            line=text.count("\n", 0, at.start()) + 1 if at else None,
            help="correct it; docs/venues.md lists the fields",
        ) from error
    template = tuple(each for each in files.items() if each[0] != DEFINITION)
    return Venue(**rules.model_dump(by_alias=True), path=path, template=template)


def _folder(folder: Path, root: Path) -> dict[str, bytes]:
    files = {}
    for path in sorted(folder.rglob("[!.]*")):
        if not path.resolve().is_relative_to(root.resolve()):
            raise InputError("a link leads outside the project", file=path, help="copy the file in")
        if path.is_file():
            name = path.relative_to(folder).as_posix()
            files[name] = read_bytes(path, limits.MANUSCRIPT_BYTES)
    return files
