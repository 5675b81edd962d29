"""What LaTeX's commands print, and which of their arguments are only layout."""

import unicodedata


def pairs(table: str) -> dict[str, str]:
    words = table.split()
    return dict(zip(words[::2], words[1::2], strict=True))


def _signatures(table: dict[str, str]) -> dict[str, str]:
    return {name: signature for signature, names in table.items() for name in names.split()}


_GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma
tau upsilon phi chi psi omega""".split()


def _greek(name: str, case: str) -> str:
    return unicodedata.lookup(f"GREEK {case} LETTER {name.upper().replace('LAMBDA', 'LAMDA')}")


SYMBOLS = {
    **{kind + name: _greek(name, "SMALL") for name in _GREEK for kind in ("", "var", "up", "text")},
    **{kind + name.title(): _greek(name, "CAPITAL") for name in _GREEK for kind in ("", "text")},
    **pairs(r"""% % & & $ $ # # _ _ { { } } | ‖ pm ± mp ∓ textpm ± times × texttimes × cdot ·
    div ÷ le ≤ leq ≤ leqslant ≤ leqq ≤ ge ≥ geq ≥ geqslant ≥ geqq ≥ ne ≠ neq ≠ ll ≪ gg ≫ lt < gt >
    textless < textgreater > approx ≈ simeq ≈ approxeq ≈ cong ≈ thickapprox ≈ sim ~ thicksim ~
    textasciitilde ~ texttildelow ~ lesssim ≲ gtrsim ≳ equiv ≡ propto ∝ to → rightarrow →
    longrightarrow → textrightarrow → Rightarrow ⇒ implies ⇒ leftarrow ← gets ← Leftarrow ⇐ iff ⇔
    leftrightarrow ↔ mapsto ↦ uparrow ↑ downarrow ↓ textuparrow ↑ textdownarrow ↓ Uparrow ↑
    Downarrow ↓ infty ∞ in ∈ notin ∉ subset ⊂ subseteq ⊆ supset ⊃ cup ∪ cap ∩ setminus ∖
    emptyset ∅ varnothing ∅ forall ∀ exists ∃ neg ¬ land ∧ wedge ∧ lor ∨ vee ∨ sum ∑ prod ∏ int ∫
    partial ∂ nabla ∇ sqrt √ circ ∘ degree ° textdegree ° celsius °C textcelsius °C prime ′ ast *
    star * textasteriskcentered * dagger † dag † textdagger † ddagger ‡ ddag ‡ S § P ¶ bullet •
    textbullet • ldots … dots … cdots … vdots … ddots … textellipsis … ell ℓ hbar ħ top ⊤ perp ⊥
    odot ⊙ oplus ⊕ otimes ⊗ langle ⟨ rangle ⟩ lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉ lbrace { rbrace }
    lbrack [ rbrack ] mid | vert | lvert | rvert | textbar | Vert ‖ lVert ‖ rVert ‖ parallel ∥
    colon : coloneqq := triangleq ≜ backslash \ textbackslash \ slash / textendash – textemdash —
    textminus − textunderscore _ textpercent % percent % textperthousand ‰ permil ‰ euro € EUR €
    texteuro € officialeuro € pounds £ textsterling £ textdollar $ copyright © textcopyright ©
    textregistered ® texttrademark ™ checkmark ✓ cmark ✓ xmark ✗ textquotesingle ' textquoteleft ‘
    textquoteright ’ textquotedblleft “ textquotedblright ” textquotedbl " textasciicircum ^
    textperiodcentered · ss ß o ø O Ø aa å AA Å ae æ AE Æ oe œ l ł L Ł i i j j LaTeX LaTeX TeX TeX
    eg e.g. ie i.e. etc etc. vs vs. micro µ ohm Ω onedot ."""),
    **{
        name: name
        for name in """log ln lg exp sin cos tan tanh min max arg sup inf lim det dim Pr deg
        mod bmod""".split()
    },
    "etal": "et al.",
    **dict.fromkeys(
        """quad qquad enspace enskip space nobreakspace hfill hfil newline break linebreak and And
        AND sep ; : > dotfill cr""".split(),
        " ",
    ),
    " ": " ",
    "\t": " ",
    "": " ",
}
ACCENTS = pairs(
    "' \u0301 ` \u0300 ^ \u0302 \" \u0308 ~ \u0303 = \u0304 . \u0307 c \u0327 v \u030c u \u0306"
    " H \u030b k \u0328 r \u030a"
)
LIGATURES = {"--": "–", "---": "—", "``": "“", "''": "”", "`": "‘"}

# Arguments to drop, as `Stream.skip` spells them. Any that follow are read as text.
LAYOUT = _signatures(
    {
        "": """relax protect centering noindent indent raggedright raggedleft left right middle big
        Big bigg Bigg bigl bigr Bigl Bigr biggl biggr limits nolimits displaystyle textstyle
        scriptstyle nonumber notag tiny scriptsize footnotesize small normalsize large Large LARGE
        huge Huge it em sc tt sf rm sl itshape scshape ttfamily sffamily rmfamily upshape
        selectfont strut makeatletter makeatother maketitle long global outer protected expandafter
        noexpand ignorespaces unskip leavevmode allowbreak nobreak tightlist arraybackslash
        textit emph textsc textsf textsl textup textmd underline uline ul hl texttt mathrm mathit
        mathsf mathtt mathcal mathbb mathfrak mathscr operatorname mathop mathrel mathbin mathord
        hat widehat bar overline tilde widetilde vec dot ddot underbrace overbrace boxed fbox
        centerline MakeUppercase MakeLowercase uppercase lowercase unboldmath pandocbounded
        passthrough DIFadd DIFaddFL xspace ! - / @""",
        "o": """pagebreak nopagebreak nolinebreak addlinespace printbibliography printglossary
        printglossaries printacronyms linenumbers smash added twocolumn""",
        "m": """vspace addvspace pagestyle thispagestyle pagenumbering setstretch linespread
        bibliographystyle hypersetup sisetup tikzset pgfplotsset pgfplotstableset lstset geometry
        newgeometry phantom hphantom vphantom index stepcounter refstepcounter usetikzlibrary
        noalign arabic roman Roman alph Alph value selectlanguage foreignlanguage fontfamily
        fontseries fontshape markright enlargethispage urlstyle tag hyperlink glsadd glsreset
        glsunset Xhline needspace Needspace cline hhline DIFdel DIFdelFL sout st ding orcidlink
        algsetup IEEEpubid setcitestyle newlength includeonly SetRow fnref corref tnoteref
        thanksref authfn reftitle externalbibliography""",
        "om": """color textcolor colorbox cellcolor arrayrulecolor pagecolor captionsetup
        rotatebox fancyhead fancyfoot fancyhf lhead chead rhead lfoot cfoot rfoot nocite
        PassOptionsToPackage adjustbox verbatiminput includepdf deleted Description
        ccsdesc tikz titlerunning authorrunning markboth setlist""",
        "mm": """setlength addtolength setcounter addtocounter fontsize resizebox fcolorbox
        settowidth numberwithin counterwithin counterwithout addtocontents floatname SetKwInOut
        SetKw""",
        "mo": "scalebox newcounter",
        "moo": "raisebox",
        "oo": "makebox framebox",
        "ooom": "parbox",
        "omm": "rule colorlet inputminted",
        "omoo": "rowcolor",
        "mmm": "definecolor addcontentsline specialrule crefname Crefname",
        "ommm": "rowcolors",
        "opm": "cmidrule",
        "mom": "newcolumntype",
        "momo": "newtheorem newmdtheoremenv",
    }
)
ENVIRONMENT_LAYOUT = _signatures(
    {
        "ooom": "varwidth",
        "m": "adjustbox spacing otherlanguage rotate turn",
        "mm": "adjustwidth list addmargin",
        "mo": "multicols",
        "om": "array subarray alignedat",
        "": "cases matrix pmatrix bmatrix vmatrix split quote quotation small",
    }
)
