"""The roles that a target may name: ARIA's, plus `window`."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Controls that take a value, which are the ones that `label` can find.
FIELDS = _words(
    "checkbox combobox listbox radio radiogroup searchbox slider spinbutton switch textbox"
)
TOGGLES = _words("checkbox menuitemcheckbox menuitemradio radio switch")
# What a person operates. For a plain-string target these win over static text.
CONTROLS = FIELDS | TOGGLES | _words("button link menuitem option tab treeitem")
ROLES = CONTROLS | _words(
    """alert application article banner blockquote caption cell code columnheader complementary
    contentinfo definition dialog document feed figure form generic group heading img list listitem
    log main math menu menubar meter navigation note paragraph progressbar region row rowgroup
    rowheader scrollbar search separator status table tablist tabpanel term text time timer toolbar
    tooltip tree window"""
)
# ARIA names that a person cannot tell from another. Drivers report only the right-hand side.
SYNONYMS = {
    "alertdialog": "dialog",
    "grid": "table",
    "gridcell": "cell",
    "image": "img",
    "treegrid": "table",
}
