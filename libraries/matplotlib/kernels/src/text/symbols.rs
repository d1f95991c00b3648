//! TeX's names for symbols.

/// These have a space on either side.
pub const OPERATORS: &[char] = &[
    '+', '−', '=', '<', '>', '±', '∓', '×', '÷', '·', '≤', '≥', '≠', '≈', '∼', '≃', '≡', '∝', '→', '←', '↔', '⇒', '⇐',
    '∈', '∉', '⊂', '∪', '∩', '≪', '≫',
];
/// These are set upright.
pub const FUNCTIONS: &[&str] = &[
    "sin", "cos", "tan", "cot", "sec", "csc", "arcsin", "arccos", "arctan", "sinh", "cosh", "tanh", "exp", "log", "ln",
    "lg", "lim", "max", "min", "sup", "inf", "det", "arg", "deg", "dim", "Pr",
];

#[rustfmt::skip]
const SYMBOLS: &[(&str, char)] = &[
    ("alpha", 'α'), ("beta", 'β'), ("gamma", 'γ'), ("delta", 'δ'), ("epsilon", 'ε'), ("varepsilon", 'ε'),
    ("zeta", 'ζ'), ("eta", 'η'), ("theta", 'θ'), ("vartheta", 'ϑ'), ("iota", 'ι'), ("kappa", 'κ'), ("lambda", 'λ'),
    ("mu", 'μ'), ("nu", 'ν'), ("xi", 'ξ'), ("pi", 'π'), ("rho", 'ρ'), ("sigma", 'σ'), ("tau", 'τ'), ("upsilon", 'υ'),
    ("phi", 'ϕ'), ("varphi", 'φ'), ("chi", 'χ'), ("psi", 'ψ'), ("omega", 'ω'), ("Gamma", 'Γ'), ("Delta", 'Δ'),
    ("Theta", 'Θ'), ("Lambda", 'Λ'), ("Xi", 'Ξ'), ("Pi", 'Π'), ("Sigma", 'Σ'), ("Upsilon", 'Υ'), ("Phi", 'Φ'),
    ("Psi", 'Ψ'), ("Omega", 'Ω'), ("pm", '±'), ("mp", '∓'), ("times", '×'), ("div", '÷'), ("cdot", '·'), ("ast", '∗'),
    ("star", '⋆'), ("circ", '∘'), ("bullet", '∙'), ("degree", '°'), ("le", '≤'), ("leq", '≤'), ("ge", '≥'),
    ("geq", '≥'), ("ne", '≠'), ("neq", '≠'), ("approx", '≈'), ("sim", '∼'), ("simeq", '≃'), ("equiv", '≡'),
    ("propto", '∝'), ("ll", '≪'), ("gg", '≫'), ("to", '→'), ("rightarrow", '→'), ("leftarrow", '←'),
    ("leftrightarrow", '↔'), ("Rightarrow", '⇒'), ("Leftarrow", '⇐'), ("uparrow", '↑'), ("downarrow", '↓'),
    ("in", '∈'), ("notin", '∉'), ("subset", '⊂'), ("cup", '∪'), ("cap", '∩'), ("infty", '∞'), ("partial", '∂'),
    ("nabla", '∇'), ("sum", '∑'), ("prod", '∏'), ("int", '∫'), ("oint", '∮'), ("forall", '∀'), ("exists", '∃'),
    ("emptyset", '∅'), ("hbar", 'ℏ'), ("ell", 'ℓ'), ("AA", 'Å'), ("prime", '′'), ("dots", '…'), ("ldots", '…'),
    ("cdots", '⋯'), ("langle", '⟨'), ("rangle", '⟩'), ("lfloor", '⌊'), ("rfloor", '⌋'), ("lceil", '⌈'),
    ("rceil", '⌉'), ("mid", '|'), ("vert", '|'), ("Vert", '‖'), ("parallel", '∥'), ("perp", '⊥'), ("angle", '∠'),
    ("odot", '⊙'), ("oplus", '⊕'), ("otimes", '⊗'), ("dagger", '†'), ("neg", '¬'), ("wedge", '∧'), ("vee", '∨'),
    ("Re", 'ℜ'), ("Im", 'ℑ'), ("checkmark", '✓'), ("top", '⊤'), ("bot", '⊥'), ("setminus", '∖'), ("subseteq", '⊆'),
    ("supset", '⊃'), ("cong", '≅'), ("lesssim", '≲'), ("gtrsim", '≳'), ("mapsto", '↦'), ("Leftrightarrow", '⇔'),
    ("longrightarrow", '⟶'), ("iint", '∬'), ("varrho", 'ϱ'), ("varsigma", 'ς'), ("aleph", 'ℵ'), ("triangle", '△'),
    ("bigstar", '★'), ("blacksquare", '■'), ("lvert", '|'), ("rvert", '|'), ("lbrace", '{'), ("rbrace", '}'),
    ("leqslant", '≤'), ("geqslant", '≥'),
];

pub fn find(name: &str) -> Option<char> {
    SYMBOLS.iter().find(|(known, _)| *known == name).map(|&(_, symbol)| symbol)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::FONT;
    use crate::text::lay_out;

    #[test]
    fn a_name_matches_only_whole() {
        assert_eq!(["in", "int", "inft"].map(find), [Some('∈'), Some('∫'), None]);
    }

    #[test]
    fn the_font_has_every_symbol() {
        let every: String = SYMBOLS.iter().map(|(_, symbol)| symbol).collect();
        assert_eq!(lay_out(&every, FONT).lacking, None);
    }
}
