//! TeX's names for symbols.

/// These have a space on either side.
pub const OPERATORS: &str = "+−=<>±∓×÷·≤≥≠≈∼≃≡∝→←↔⇒⇐∈∉⊂∪∩≪≫";
/// These are set upright.
pub const FUNCTIONS: &str =
    "sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh exp log ln lg lim max min sup inf det arg deg dim Pr";

/// Each name is followed by its symbol.
const SYMBOLS: &str = "alphaα betaβ gammaγ deltaδ epsilonε varepsilonε zetaζ etaη thetaθ varthetaϑ iotaι kappaκ \
    lambdaλ muμ nuν xiξ piπ rhoρ sigmaσ tauτ upsilonυ phiϕ varphiφ chiχ psiψ omegaω GammaΓ DeltaΔ ThetaΘ LambdaΛ XiΞ \
    PiΠ SigmaΣ UpsilonΥ PhiΦ PsiΨ OmegaΩ pm± mp∓ times× div÷ cdot· ast∗ star⋆ circ∘ bullet∙ degree° le≤ leq≤ ge≥ geq≥ \
    ne≠ neq≠ approx≈ sim∼ simeq≃ equiv≡ propto∝ ll≪ gg≫ to→ rightarrow→ leftarrow← leftrightarrow↔ Rightarrow⇒ \
    Leftarrow⇐ uparrow↑ downarrow↓ in∈ notin∉ subset⊂ cup∪ cap∩ infty∞ partial∂ nabla∇ sum∑ prod∏ int∫ oint∮ forall∀ \
    exists∃ emptyset∅ hbarℏ ellℓ AAÅ prime′ dots… ldots… cdots⋯ langle⟨ rangle⟩ lfloor⌊ rfloor⌋ lceil⌈ rceil⌉ mid| vert| \
    Vert‖ parallel∥ perp⊥ angle∠ odot⊙ oplus⊕ otimes⊗ dagger† neg¬ wedge∧ vee∨ Reℜ Imℑ checkmark✓ \
    top⊤ bot⊥ setminus∖ subseteq⊆ supset⊃ cong≅ lesssim≲ gtrsim≳ mapsto↦ Leftrightarrow⇔ longrightarrow⟶ iint∬ \
    varrhoϱ varsigmaς alephℵ triangle△ bigstar★ blacksquare■ lvert| rvert| lbrace{ rbrace} leqslant≤ geqslant≥";

pub fn find(name: &str) -> Option<char> {
    SYMBOLS
        .split(' ')
        .find_map(|entry| entry.strip_prefix(name)?.parse().ok().filter(|symbol: &char| !symbol.is_ascii_alphabetic()))
}
