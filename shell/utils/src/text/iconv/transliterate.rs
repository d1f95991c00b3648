//! ASCII stand-ins for other characters.

/// Small letters; a capital gets the capitals of its small letter's stand-in.
const LETTERS: &[(&str, &str)] = &[
    ("àáâãäåāăąạảấầẩẫậắằẳẵặ", "a"),
    ("æ", "ae"),
    ("çćĉċč", "c"),
    ("ďđð", "d"),
    ("èéêëēĕėęěẹẻẽếềểễệ", "e"),
    ("ĝğġģ", "g"),
    ("ĥħ", "h"),
    ("ìíîïĩīĭįỉịı", "i"),
    ("ĳ", "ij"),
    ("ĵ", "j"),
    ("ķ", "k"),
    ("ĺļľłŀ", "l"),
    ("ñńņň", "n"),
    ("òóôõöōŏőơọỏốồổỗộớờởỡợø", "o"),
    ("œ", "oe"),
    ("ŕŗř", "r"),
    ("śŝşšș", "s"),
    ("ţťțŧ", "t"),
    ("þ", "th"),
    ("ùúûüũūŭůűųưụủứừửữự", "u"),
    ("ŵ", "w"),
    ("ýÿŷỳỵỷỹ", "y"),
    ("źżž", "z"),
];

pub(super) fn transliterate(character: char) -> String {
    let symbol = match character {
        '\u{300}'..='\u{36f}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => "",
        '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' => " ",
        '‘' | '’' | '‛' | '´' | '′' => "'",
        '“' | '”' | '‟' => "\"",
        '‐' | '‑' | '‒' | '–' | '−' | '\u{ad}' => "-",
        '—' | '―' => "--",
        '‚' => ",",
        '„' => ",,",
        '…' => "...",
        '«' => "<<",
        '»' => ">>",
        '‹' => "<",
        '›' => ">",
        '•' => "o",
        '·' => ".",
        '¡' => "!",
        '×' => "x",
        '÷' => "/",
        '±' => "+/-",
        '≤' => "<=",
        '≥' => ">=",
        '≠' => "!=",
        '←' => "<-",
        '→' => "->",
        '©' => "(C)",
        '®' => "(R)",
        '™' => "(TM)",
        '€' => "EUR",
        '£' => "GBP",
        '¥' => "JPY",
        '¢' => "c",
        'µ' => "u",
        'ß' => "ss",
        'ﬁ' => "fi",
        'ﬂ' => "fl",
        '¹' => "1",
        '²' => "2",
        '³' => "3",
        '¼' => " 1/4 ",
        '½' => " 1/2 ",
        '¾' => " 3/4 ",
        'İ' => "I",
        _ => {
            let found =
                LETTERS.iter().find(|(letters, _)| character.to_lowercase().all(|small| letters.contains(small)));
            let plain = found.map_or("?", |(_, plain)| plain);
            return if character.is_uppercase() { plain.to_uppercase() } else { plain.into() };
        }
    };
    symbol.into()
}
