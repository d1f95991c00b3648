//! Sizes, times and counts, as people write them.

/// What a setting measures.
pub struct Quantity {
    /// What `--help` calls a value.
    pub name: &'static str,
    /// The spellings of each unit in lower case, and how many of the base unit it is.
    units: &'static [(&'static [&'static str], u64)],
    example: &'static str,
}

/// In bytes. A megabyte is 2^20 of them however it is spelled, as in our messages.
pub const SIZE: Quantity = Quantity {
    name: "SIZE",
    units: &[
        (&["", "b"], 1),
        (&["k", "kb", "ki", "kib"], 1 << 10),
        (&["m", "mb", "mi", "mib"], 1 << 20),
        (&["g", "gb", "gi", "gib"], 1 << 30),
        (&["t", "tb", "ti", "tib"], 1 << 40),
    ],
    example: "a size such as 10MB, 1.5GB or 4096",
};

/// In milliseconds.
pub const TIME: Quantity = Quantity {
    name: "TIME",
    units: &[(&["", "ms"], 1), (&["s", "sec"], 1000), (&["m", "min"], 60_000), (&["h"], 3_600_000)],
    example: "a time such as 30s, 2m or 500ms, where a plain number is milliseconds",
};

pub const COUNT: Quantity = Quantity { name: "COUNT", units: &[(&[""], 1)], example: "a whole number" };
pub const DEPTH: Quantity = Quantity { name: "DEPTH", ..COUNT };

impl Quantity {
    /// Reads a positive amount, in the base unit.
    pub fn read(&self, text: &str) -> Result<u64, String> {
        let text = text.trim().to_ascii_lowercase();
        let (number, unit) =
            text.split_at(text.find(|it: char| !it.is_ascii_digit() && it != '.').unwrap_or(text.len()));
        let factor = self.units.iter().find(|(spellings, _)| spellings.contains(&unit.trim_start())).map(|it| it.1);
        let amount = factor.and_then(|factor| match number.parse::<u64>() {
            Ok(whole) => Some(whole.saturating_mul(factor)),
            // `10.000` bytes is ten thousand to some people, and ten to others.
            Err(_) if factor == 1 && number.contains('.') => None,
            Err(_) => number.parse::<f64>().ok().map(|number| (number * factor as f64).round() as u64),
        });
        match amount {
            Some(0) => Err("it must be more than zero".into()),
            Some(amount) => Ok(amount),
            None => Err(format!("expected {}", self.example)),
        }
    }
}
