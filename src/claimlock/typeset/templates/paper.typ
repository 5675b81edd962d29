#let accent = rgb("#1c3f77")
#let warning = rgb("#a32020")
#let horizontalrule = align(center, line(length: 30%, stroke: 0.5pt))
#let tbd(body) = highlight(fill: rgb("#fff0b3"), extent: 1pt, text(fill: warning, body))
#let numbered(body) = {
  set math.equation(numbering: "(1)")
  body
}
#let balanced(body) = layout(room => {
  let height(width) = measure(body, width: width).height
  let widths = range(50, 101, step: 2).map(share => room.width * (share / 100))
  block(width: widths.find(width => height(width) <= height(room.width)), body)
})
#let fitted(size, floats, body) = {
  show table: set text(size: size)
  set figure(placement: if floats { auto } else { none })
  show figure: set block(breakable: not floats)
  body
}

#set document(date: none$if(title)$, title: [$title$]$endif$)
#set page(
  paper: "a4",
  margin: (x: 2.7cm, top: 2.8cm, bottom: 2.6cm),
  header: align(center, text(size: 8.5pt, fill: warning, sys.inputs.notice)),
  footer: context align(center, text(size: 9pt, counter(page).display())),
)
#set text(font: "Libertinus Serif", size: 11pt, lang: "en")
#set par(justify: true, leading: 0.6em, spacing: 0.6em, first-line-indent: 1.3em)
#show math.equation.where(block: true): set block(spacing: 1em)
#set list(indent: 0.8em, spacing: 0.7em)
#set enum(indent: 0.8em, spacing: 0.7em)
#show selector.or(list, enum, terms, raw.where(block: true)): it => block(spacing: 1em, it)
#show link: set text(fill: accent)
#show ref: set text(fill: accent)

#set heading(numbering: "1.1")
#show heading: it => block(
  above: if it.level == 1 { 20pt } else { 15pt },
  below: 9pt,
  sticky: true,
  text(size: if it.level == 1 { 13pt } else { 11pt }, hyphenate: false, {
    if it.numbering != none { counter(heading).display(it.numbering) + h(0.8em) }
    it.body
  }),
)

#set figure(gap: 8pt, placement: auto)
#set place(clearance: 18pt)
#show figure: set block(spacing: 16pt)
#show figure.where(kind: table): set figure.caption(position: top)
#show figure.caption: it => block(sticky: it.kind == table, inset: (x: 1.2em), {
  set text(size: 9.5pt)
  set align(left)
  if it.numbering != none [*#it.supplement #context it.counter.display(it.numbering).* ]
  it.body
})
#set table(stroke: none, inset: (x: 0.6em, y: 0.42em))
#set table.hline(stroke: 0.45pt)
#show table: set par(justify: false, first-line-indent: 0pt, leading: 0.45em)
#show table: it => block(stroke: (y: 0.9pt), inset: (y: 1.5pt), it)

#show <refs>: it => {
  set text(size: 9.5pt)
  set par(justify: false, first-line-indent: 0pt, spacing: 0.8em)
  show block: entry => if entry.at("label", default: <refs>) == <refs> { entry } else {
    block(par(hanging-indent: 1.3em, entry.body))
  }
  it
}

$if(title)$
#place(top + center, float: true, clearance: 22pt, block(width: 100%, {
  set par(justify: false, first-line-indent: 0pt)
  v(8pt)
  balanced(text(size: 18pt, weight: "bold", hyphenate: false)[$title$])
$if(subtitle)$
  block(above: 12pt, text(size: 13pt)[$subtitle$])
$endif$
  let authors = (
$for(author)$
$if(author.name)$
    [$author.name$$for(author.affiliation)$ \ #text(size: 9pt, style: "italic")[$it$]$endfor$],
$else$
    [$author$],
$endif$
$endfor$
  )
  if authors.len() > 0 {
    let each = authors.map(author => box(inset: (x: 1em), baseline: top, author))
    block(above: 18pt, text(size: 11.5pt, each.join(" ")))
  }
$if(date)$
  block(above: 12pt, text(size: 10pt)[$date$])
$endif$
}))
$endif$
#pad(x: 1cm)[
#set text(size: 10pt)
$if(abstract)$
#align(center, block(below: 8pt)[*Abstract*])
$abstract$
$endif$
$if(keywords)$
#block(above: 10pt)[*Keywords:* $for(keywords)$$keywords$$sep$ · $endfor$]
$endif$
]

$body$
