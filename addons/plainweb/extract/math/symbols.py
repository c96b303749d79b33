"""The LaTeX for the characters of mathematics."""

import unicodedata


def _commands(table: str) -> dict[str, str]:
    """Each entry is a character, then its command's name."""
    return {entry[0]: "\\" + entry[1:] for entry in table.split()}


SYMBOLS = {
    **_commands(
        "αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa λlambda μmu µmu "
        "νnu ξxi πpi ϖvarpi ρrho ϱvarrho σsigma ςvarsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega ΓGamma ΔDelta "
        "ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΥUpsilon ΦPhi ΨPsi ΩOmega "
        "±pm ∓mp ×times ÷div ⋅cdot ·cdot ∘circ ∙bullet ⋆star ⊕oplus ⊗otimes ⊙odot ∩cap ∪cup ∧wedge ∨vee ∖setminus "
        "≤leq ≥geq ⩽leqslant ⩾geqslant ≠neq ≈approx ≡equiv ∼sim ≃simeq ≅cong ∝propto ≪ll ≫gg ≺prec ≻succ ⪯preceq "
        "⪰succeq ∈in ∉notin ∋ni ⊂subset ⊃supset ⊆subseteq ⊇supseteq ⊥perp ∥parallel ∣mid ⊢vdash ⊨models ⊤top "
        "→to ←leftarrow ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↦mapsto ↑uparrow ↓downarrow "
        "⟶longrightarrow ⟹Longrightarrow ⟺Longleftrightarrow ⇌rightleftharpoons "
        "∑sum ∏prod ∐coprod ∫int ∬iint ∭iiint ∮oint ⋃bigcup ⋂bigcap ⨁bigoplus ⨂bigotimes ⋀bigwedge ⋁bigvee "
        "∞infty ∂partial ∇nabla ∀forall ∃exists ¬neg ∅emptyset ℏhbar ℓell ℜRe ℑIm ℵaleph ∠angle △triangle †dagger "
        "…ldots ⋯cdots ⋮vdots ⋱ddots ∴therefore ∵because √surd "
        "⟨langle ⟩rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ‖| {{ }} %% ## && $$ __ \\backslash ~sim"
    ),
    "−": "-", "∗": "*", "′": "'", "″": "''", "‴": "'''", "°": r"^{\circ}", "^": r"\hat{}", "\xa0": "~",
    "\u2009": r"\,", "\u2005": r"\:", "\u2003": r"\quad", "\u0338": r"\not",
    **dict.fromkeys("\u200a\u200b\u2061\u2062\u2063\u2064", ""),
}  # fmt: skip
ACCENTS = _commands(
    "^hat ˆhat \u0302hat ¯bar ˉbar ‾bar \u0304bar ―overline _overline \u0305overline ~tilde ˜tilde \u0303tilde "
    "→vec \u20d7vec ˙dot \u0307dot ¨ddot \u0308ddot ˇcheck ˘breve ´acute ˊacute `grave ˋgrave ⏞overbrace"
)
UNDER_ACCENTS = _commands("_underline ‾underline ¯underline ―underline \u0332underline ⏟underbrace")
FUNCTIONS = frozenset(
    "arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf limsup ln log max "
    "min Pr sec sin sinh sup tan tanh".split()
)
# By MathML's `mathvariant`. Unicode names its letters in the same words.
FONTS = {
    "double-struck": r"\mathbb",
    "fraktur": r"\mathfrak",
    "script": r"\mathcal",
    "sans-serif": r"\mathsf",
    "monospace": r"\mathtt",
    "bold-italic": r"\boldsymbol",
    "bold": r"\mathbf",
}
COMMANDS = frozenset(
    {command[1:] for command in (*SYMBOLS.values(), *ACCENTS.values(), *FONTS.values()) if command[1:].isalpha()}
    | FUNCTIONS
    | set("begin binom ce dfrac displaystyle dots frac ge le left mathrm ne operatorname rightarrow sqrt text".split())
)


def symbol(character: str) -> str:
    if (known := SYMBOLS.get(character)) is not None:
        return known
    if character.isascii() or not unicodedata.decomposition(character).startswith("<font>"):
        return character
    name = unicodedata.name(character).lower().replace("bold italic", "bold-italic").replace("black-letter", "fraktur")
    # NFKC would merge the two forms of epsilon, theta and phi.
    letter = symbol(chr(int(unicodedata.decomposition(character).split()[1], 16)))
    font = next((command for variant, command in FONTS.items() if variant in name), None)
    return f"{font}{{{letter}}}" if font else letter
